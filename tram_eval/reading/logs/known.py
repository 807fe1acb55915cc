"""Flatten the records of harness logs and batch results, so that they read like any table."""

import re
from pathlib import PurePath
from typing import Any

from tram_eval.core.answer import LETTERS
from tram_eval.errors import DataError
from tram_eval.reading.formats.records import Record, Records
from tram_eval.tram.tasks import usual_id

# Keys that no user's column can collide with.
FAILED = "\0failed"
EPOCH = "\0epoch"
_LM_EVAL_FILE = re.compile(r"samples_(.+)_\d{4}-\d\d-\d\dT[\d.:-]+\.jsonl?(?:\.gz)?")


def _text(content: Any) -> Any:
    """A message's text. Thinking blocks and tool calls are not the response."""
    if not isinstance(content, list):
        return content
    return "\n".join(part["text"] for part in content if part["type"] in ("text", "output_text"))


class Log:
    """A plain table, and the base of the logs. `columns` names what a log keeps in set places."""

    kind = "table"
    columns: dict[str, str] = {}  # noqa: RUF012
    fallback_id: str | None = None

    def flatten(self, record: Record) -> Record | None:
        """None for a record that repeats another."""
        return record


def _extracted(filtered: Any) -> Any:
    while isinstance(filtered, list) and len(filtered) == 1:
        filtered = filtered[0]
    return filtered


class LmEvalLog(Log):
    kind = "lm-evaluation-harness log"
    columns = {"response": "resps", "reference": "target", "check": "filtered_resps"}  # noqa: RUF012
    fallback_id = "doc_id"

    def __init__(self, name: str, has_siblings: bool) -> None:
        self.name = name
        file = PurePath(name)
        match = _LM_EVAL_FILE.fullmatch(file.name)
        self.task = match[1] if match else file.stem if has_siblings else None
        self.first_filter: dict[Any, Any] = {}
        self.digests: dict[Any, int] = {}

    def flatten(self, record: Record) -> Record | None:
        doc_id, filter_name = record["doc_id"], record.get("filter")
        if "filter" not in record:  # Before 0.4.7, a filter's row just repeated the responses.
            digest = hash(repr((record["doc"], record["resps"])))
            if self.digests.get(doc_id) == digest:
                return None
            self.digests[doc_id] = digest
        if self.first_filter.setdefault(doc_id, filter_name) != filter_name:
            return None
        requests = [each if isinstance(each, list) else [each] for each in record["resps"]]
        if len(requests) > 1 or any(isinstance(each, list | float) for each in requests[0]):
            raise DataError(
                f"{self.name} is a log-likelihood run: it holds scores for the options, and no "
                "text to read. Run a task whose output_type is generate_until."
            )
        flat = {"task": self.task} if self.task else {}
        flat |= record["doc"] | {"resps": requests[0], "target": record.get("target")}
        flat["filtered_resps"] = _extracted(record.get("filtered_resps"))
        return flat | {"doc_id": f"{self.task}/{doc_id}" if self.task else doc_id}


def _order_shown(options: list[str], prompts: list[str]) -> list[int]:
    """Inspect logs shuffled options in their first order, so only the prompt tells the model's."""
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


class InspectLog(Log):
    kind = "Inspect log"
    columns = {"response": "output", "reference": "target", "id": "id", "check": "scorer's answer"}  # noqa: RUF012

    def __init__(self, header: Record, has_siblings: bool) -> None:
        self.task = str(header.get("task"))
        self.has_siblings = has_siblings

    def flatten(self, record: Record) -> Record:
        output, target, sample_id = record.get("output") or {}, record["target"], record["id"]
        choices = output.get("choices") or []
        texts = [_text(choice["message"]["content"]) for choice in choices]
        attached = {
            f"attachment://{key}": text for key, text in (record.get("attachments") or {}).items()
        }
        if output.get("completion") and not texts[1:]:
            texts = [output["completion"]]  # What scorers read. An agent puts its submission here.
        given = record.get("input")
        flat: Record = {"task": self.task, "question": given if isinstance(given, str) else None}
        flat |= record.get("metadata") or {}
        if options := record.get("choices"):
            asked = (
                _text(each["content"])
                for each in record.get("messages") or ()
                if each["role"] == "user"
            )
            order = _order_shown(options, [attached.get(text, text) for text in asked])
            flat = {name: value for name, value in flat.items() if name != "options"}
            flat["choices"] = [options[at] for at in order]
            moved = {LETTERS[at]: letter for at, letter in zip(order, LETTERS, strict=False)}
            targets = target if isinstance(target, list) else [target]
            target = [moved.get(each.strip().upper(), each) for each in targets]
        scores = record.get("scores") or {}
        answers = (each.get("answer") for each in scores.values())
        flat |= {"scores": scores, "scorer's answer": next(filter(None, answers), None)}
        # Every task numbers its samples from 1.
        is_shared = self.has_siblings and isinstance(sample_id, int)
        return flat | {
            "id": f"{self.task}/{sample_id}" if is_shared else sample_id,
            "output": [attached.get(text, text) for text in texts] or None,
            "target": target[0] if isinstance(target, list) and len(target) == 1 else target,
            "finish_reason": [choice.get("stop_reason") for choice in choices],
            EPOCH: record.get("epoch", 1),
            FAILED: bool(record.get("error") or output.get("error")) and not any(texts),
        }


class BatchResults(Log):
    kind = "batch results"
    columns = {"response": "response", "id": "custom_id"}  # noqa: RUF012

    def flatten(self, record: Record) -> Record:
        is_gemini = "custom_id" not in record
        read = self.gemini if is_gemini else self.anthropic if "result" in record else self.openai
        samples = read(record)
        return {
            "custom_id": usual_id(record["key" if is_gemini else "custom_id"]),
            "response": [text for text, _ in samples] or None,
            "finish_reason": [reason for _, reason in samples],
            FAILED: not samples,
        }

    @staticmethod
    def gemini(record: Record) -> list[tuple[Any, Any]]:
        response = record.get("response") or {}
        if (response.get("promptFeedback") or {}).get("blockReason"):
            return [("", "content_filter")]
        samples = []
        for each in response.get("candidates") or ():
            parts = (each.get("content") or {}).get("parts") or ()
            text = "".join(part.get("text") or "" for part in parts if not part.get("thought"))
            samples.append((text, each.get("finishReason") or each.get("finish_reason")))
        return samples

    @staticmethod
    def anthropic(record: Record) -> list[tuple[Any, Any]]:
        if (result := record["result"])["type"] != "succeeded":
            return []
        return [(_text(result["message"]["content"]), result["message"].get("stop_reason"))]

    @staticmethod
    def openai(record: Record) -> list[tuple[Any, Any]]:
        if record.get("error") or (response := record["response"]) is None:
            return []
        body = response.get("body", response)  # Early vLLM gave the body alone.
        if response.get("status_code", 200) != 200 or not body or body.get("error"):
            return []
        if "output" in body:  # The Responses API.
            messages = [item["content"] for item in body["output"] if item["type"] == "message"]
            reason = (body.get("incomplete_details") or {}).get("reason")
            if any(part["type"] == "refusal" for parts in messages for part in parts):
                reason = "refusal"
            elif body.get("status") == "incomplete" and reason != "content_filter":
                reason = "length"
            return [("\n".join(map(_text, messages)), reason)]
        return [
            (
                _text(each["message"].get("content")) if "message" in each else each["text"],
                "refusal" if each.get("message", {}).get("refusal") else each.get("finish_reason"),
            )
            for each in body["choices"]
        ]


def recognise(batch: Records, name: str, has_siblings: bool) -> Log:
    if batch.log is not None:
        return InspectLog(batch.log, has_siblings)
    first = next((item for item in batch.items if isinstance(item, dict)), {})
    if {"doc_id", "doc", "resps"} <= first.keys():
        return LmEvalLog(name, has_siblings)
    outcome = first.get("result") or first.get("response")
    if "custom_id" in first and (isinstance(outcome, dict) or (not outcome and first.get("error"))):
        return BatchResults()
    is_gemini = isinstance(outcome, dict) and outcome.keys() & {"candidates", "promptFeedback"}
    if "key" in first and (is_gemini or (not outcome and isinstance(first.get("error"), dict))):
        return BatchResults()
    return Log()
