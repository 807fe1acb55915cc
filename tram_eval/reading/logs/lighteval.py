"""lighteval's details files, from --save-details."""

from typing import Any

from tram_eval.core.answer import LETTERS
from tram_eval.core.robust import closes_reasoning
from tram_eval.reading.fields import Record
from tram_eval.reading.logs.layout import LOGGED, Layout, unnested


def _responses(output: Record) -> list[str]:
    """lighteval may have been told of marks for reasoning that we do not know."""
    texts = output.get("text") or []
    shortened = output.get("text_post_processed") or texts
    return [
        text if text == short or closes_reasoning(text) else short
        for text, short in zip(texts, shortened, strict=True)
    ]


def _letters_read(specific: Record, samples: int) -> Any:
    """Each letter is logged twice: as it was parsed, and as the text that it was parsed from."""
    found = specific.get("extracted_predictions")
    if not isinstance(found, list):
        return found
    if samples == 1:
        return found[0] if found else None
    if len(found) == 2 * samples:
        return found[::2]
    # A sample with no letter leaves no gap, so the others' cannot be placed.
    return found if len(found) == samples and found[::2] != found[1::2] else None


class Lighteval(Layout):
    kind = "lighteval details"
    columns = {
        "response": "model_response.text",
        "reference": "doc.gold_index",
        "options": "doc.choices",
        "id": "doc.id",
        "prompt": "model_response.input",
        "check": "extracted_predictions",
    }

    @staticmethod
    def fits(record: Record) -> bool:
        doc = record.get("doc")
        return "model_response" in record and isinstance(doc, dict) and "gold_index" in doc

    def flatten(self, record: Record) -> Record | None:
        doc, output = record["doc"], record["model_response"]
        # SGLang logs the chances of what it generates too, so only the lack of a text tells.
        if output.get("logprobs") and not output.get("text"):
            if any("GENERATIVE" in str(each) for each in doc.get("sampling_methods") or ()):
                return None  # The task has both kinds of metric, and another record has the text.
            raise self.no_text("Run a generative task.")
        choices = [str(unnested(each)).strip() for each in doc["choices"]]
        golds = doc["gold_index"] if isinstance(doc["gold_index"], list) else [doc["gold_index"]]
        # A task's choices are the options' texts, their labels, or only the right answer.
        names = "".join(each.strip("().") for each in choices).upper()
        are_texts = not (LETTERS.startswith(names) or "123456789".startswith(names))
        right = [LETTERS[at] for at in golds] if choices[1:] else choices
        task, specific = doc["task_name"].rsplit("|", 1)[0], doc.get("specific") or {}
        return self.numbered("doc.id", doc["id"], task) | {
            "model_response.text": _responses(output) or None,
            LOGGED: output.get("text") or None,
            "model_response.input": output.get("input") or doc["query"],
            "doc.gold_index": unnested(right),
            "doc.choices": choices if choices[1:] and are_texts else None,
            "question": doc["query"],
            "extracted_predictions": _letters_read(specific, len(output.get("text") or ())),
        }
