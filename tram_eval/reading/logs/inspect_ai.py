"""Inspect's logs, as .json or .eval."""

from typing import Any

from tram_eval.core.answer import LETTERS
from tram_eval.core.chats import message_text
from tram_eval.errors import DataError
from tram_eval.reading.fields import Record
from tram_eval.reading.files import File
from tram_eval.reading.logs.layout import FAILED, Layout, as_columns, unnested
from tram_eval.reading.replies import chat_replies


def _order_shown(options: list[str], prompts: list[str]) -> list[int]:
    """Inspect logs shuffled options in their first order, so only the prompt tells the model's.

    It looks for the known texts, since `options_listed` gives up on options of several lines.
    """
    plain = list(range(len(options)))
    for prompt in (each + "\n" for each in reversed(prompts)):
        start = prompt.rfind("\nA) ") + 1
        order: list[int] = []
        for letter in LETTERS[: len(options)]:
            lines = {at: f"{letter}) {options[at]}\n" for at in plain if at not in order}
            fitting = [at for at, line in lines.items() if prompt.startswith(line, start)]
            if not fitting:
                break
            order.append(max(fitting, key=lambda at: len(lines[at])))
            start += len(lines[order[-1]])
        if len(order) == len(options):
            return order
    return plain


def _as_shown(options: list[str], target: Any, prompts: list[str]) -> tuple[list[str], list[str]]:
    """The options in the order that the model saw, and the target's letters in that order."""
    order = _order_shown(options, prompts)
    moved = {LETTERS[at]: letter for at, letter in zip(order, LETTERS, strict=False)}
    targets: list[str] = target if isinstance(target, list) else [target]
    return [options[at] for at in order], [moved.get(it.strip().upper(), it) for it in targets]


def _samples_left(results: Record) -> int:
    """A run that was drained, cancelled gently or stopped early has the status "success"."""
    stopped_early = (results.get("early_stopping") or {}).get("early_stops") or ()
    logged = results.get("logged_samples")
    abandoned = 0 if logged is None else results.get("total_samples", 0) - logged
    return max(abandoned, len(stopped_early))


class Inspect(Layout):
    kind = "Inspect log"
    columns = {
        "response": "output",
        "reference": "target",
        "id": "id",
        "sample": "epoch",
        "prompt": "messages",
        "check": "scorer's answer",
    }

    def __init__(self, file: File, document: Any) -> None:
        super().__init__(file, document)
        if not isinstance(document, dict) or self.rows_in(document) is None:
            raise DataError(f"{file.name} has a damaged Inspect header.")
        status = document.get("status", "started" if file.archive else "success")
        if status != "success":
            file.on_gap(f"{file.name} has the status {status!r}, so its run did not finish.")
        elif left := _samples_left(document.get("results") or {}):
            file.on_gap(f"{file.name} was stopped with {left:,} of its samples still to run.")

    @staticmethod
    def rows_in(document: Record) -> Any:
        is_log = isinstance(document.get("eval"), dict) and "version" in document
        return document.get("samples") or [] if is_log else None

    def flatten(self, record: Record) -> Record:
        attachments = record.get("attachments") or {}

        def whole(text: str) -> str:
            return attachments.get(text.removeprefix("attachment://"), text) if text else text

        output, target, key = record.get("output") or {}, record["target"], record["id"]
        replies = chat_replies(output.get("choices") or [])
        if output.get("completion") and not replies[1:]:
            # Inspect's scorers read this, and an agent puts its submission here.
            replies = [(output["completion"], replies[0][1] if replies else None)]
        task, given = str(self.document["eval"].get("task")), record.get("input")
        flat: Record = {"task": task, "question": given if isinstance(given, str) else None}
        flat |= record.get("metadata") or {}
        turns = (each for each in record.get("messages") or () if each["role"] == "user")
        asked = [whole(message_text(each)) for each in turns]
        if record.get("choices"):
            flat.pop("options", None)
            flat["choices"], target = _as_shown(record["choices"], target, asked)
        scores, error = record.get("scores") or {}, record.get("error") or output.get("error")
        answers = (each.get("answer") for each in scores.values())
        return flat | {
            "id": self.numbered("id", key, task)["id"] if isinstance(key, int) else key,
            **as_columns("output", [(whole(text), reason) for text, reason in replies]),
            "target": unnested(target),
            "messages": "\n\n".join(asked),
            "scores": scores,
            "scorer's answer": next(filter(None, answers), None),
            "epoch": record.get("epoch", 1),
            FAILED: bool(error) and not any(text for text, _ in replies),
        }
