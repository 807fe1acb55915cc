"""lighteval's details files, from --save-details."""

from tram_eval.core.answer import LETTERS
from tram_eval.reading.fields import Record
from tram_eval.reading.logs.layout import Layout, unnested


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

    def flatten(self, record: Record) -> Record:
        doc, output = record["doc"], record["model_response"]
        if output.get("logprobs") and not any(output.get("text") or ()):
            raise self.no_text("Run a generative task.")
        choices = [str(unnested(each)).strip() for each in doc["choices"]]
        golds = doc["gold_index"] if isinstance(doc["gold_index"], list) else [doc["gold_index"]]
        # A task's choices are the options' texts, their labels, or only the right answer.
        names = "".join(each.strip("().") for each in choices).upper()
        are_texts = not (LETTERS.startswith(names) or "123456789".startswith(names))
        right = [LETTERS[at] for at in golds] if choices[1:] else choices
        task, specific = doc["task_name"].rsplit("|", 1)[0], doc.get("specific") or {}
        return self.numbered("doc.id", doc["id"], task) | {
            "model_response.text": output.get("text") or None,
            "model_response.input": output.get("input") or doc["query"],
            "doc.gold_index": unnested(right),
            "doc.choices": choices if choices[1:] and are_texts else None,
            "question": doc["query"],
            "extracted_predictions": unnested(specific.get("extracted_predictions")),
        }
