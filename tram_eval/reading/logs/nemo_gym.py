"""NeMo Gym's rollouts."""

from tram_eval.reading.fields import Record
from tram_eval.reading.logs.layout import FAILED, Layout, as_columns
from tram_eval.reading.replies import responses_reply


class NemoGym(Layout):
    kind = "NeMo Gym rollouts"
    columns = {
        "response": "response.output",
        "reference": "expected_answer",
        "id": "_ng_task_index",
        "sample": "_ng_rollout_index",
        "prompt": "responses_create_params.input",
        "check": "extracted_answer",
    }
    optional = ("reference", "id", "sample", "check")

    @staticmethod
    def fits(record: Record) -> bool:
        return record.keys() >= {"responses_create_params", "response"}

    def flatten(self, record: Record) -> Record:
        response, options = record["response"], record.get("options")
        has_failed = not response or bool(response.get("error"))
        replies = [] if has_failed else [responses_reply(response)]
        flat = record | as_columns("response.output", replies)
        flat[self.columns["prompt"]] = record["responses_create_params"].get("input")
        if options and isinstance(options[0], dict):  # One for each letter, which Arrow may pad.
            pairs = (pair for each in options for pair in each.items())
            flat["options"] = {letter: text for letter, text in pairs if text is not None}
        return flat | {FAILED: has_failed}
