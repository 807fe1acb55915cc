"""HELM's scenario_state.json."""

from typing import Any

from tram_eval.core.answer import LETTERS
from tram_eval.reading.fields import Record
from tram_eval.reading.logs.layout import FAILED, Layout, LeftOut, as_columns, unnested

_LETTER_ALONE = 5  # HELM ends a reply after so few tokens on purpose, so that is no cut.


class Helm(Layout):
    kind = "HELM results"
    columns = {
        "response": "completions",
        "reference": "references",
        "options": "output_mapping",
        "sample": "train_trial_index",
        "labels": "output_mapping's keys",
    }
    optional = ("sample", "labels")
    file_name = "scenario_state.json"  # All other files in its folder repeat it or sum it up.

    @staticmethod
    def rows_in(document: Record) -> Any:
        return document.get("request_states") if "adapter_spec" in document else None

    def flatten(self, record: Record) -> Record:
        method = self.document["adapter_spec"]["method"]
        if method.startswith("multiple_choice_separate"):
            raise self.no_text("Run it with multiple_choice_joint.")
        instance, request, result = record["instance"], record["request"], record["result"]
        if instance.get("perturbation"):
            raise LeftOut("perturbed copies of questions")
        mapping, references = record.get("output_mapping") or {}, instance["references"]
        right = [
            LETTERS[at] if mapping else each["output"]["text"]
            for at, each in enumerate(references)
            if "correct" in each["tags"]
        ]
        may_be_cut = request.get("max_tokens", 0) > _LETTER_ALONE
        replies = [
            (each["text"], (each.get("finish_reason") or {}).get("reason") if may_be_cut else None)
            for each in result["completions"]
        ]
        is_lettered = list(mapping) == list(LETTERS[: len(mapping)])
        return record | {
            **self.numbered("id", instance["id"], self.path.parent.name),
            **as_columns("completions", replies),
            **({} if is_lettered else {self.columns["labels"]: list(mapping)}),
            "references": unnested(right) or None,
            "output_mapping": list(mapping.values()),
            "question": instance["input"].get("text"),
            "prompt": request.get("prompt"),
            "category": instance.get("split"),
            FAILED: not result.get("success", True),
        }
