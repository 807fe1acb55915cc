"""EvalScope's files under reviews/ and predictions/."""

from tram_eval.reading.fields import Record
from tram_eval.reading.logs.layout import FAILED, Layout, as_columns, unnested
from tram_eval.reading.replies import chat_replies


class EvalScope(Layout):
    kind = "EvalScope results"
    columns = {
        "response": "prediction",
        "reference": "target",
        "id": "index",
        "sample": "generation_index",
        "prompt": "prompt",
        "check": "extracted_prediction",
    }
    optional = ("reference", "sample", "check")

    @staticmethod
    def fits(record: Record) -> bool:
        output = record.get("model_output")
        has_output = isinstance(output, dict) and "choices" in output
        return "index" in record and (has_output or isinstance(record.get("sample_score"), dict))

    def flatten(self, record: Record) -> Record:
        flat: Record = {"prompt": record.get("messages") or record.get("input")}
        key = None
        if "sample_score" not in record:
            output = record["model_output"]
            replies = chat_replies(output["choices"])
            flat |= as_columns("prediction", replies)
            flat[FAILED] = bool(output.get("error")) and not any(text for text, _ in replies)
        else:
            review = record["sample_score"]
            if (key := review.get("group_id")) is not None:  # Repeats of a question share it.
                flat["generation_index"] = review.get("generation_index", record["index"])
            flat["prediction"] = review["score"]["prediction"]
            flat["extracted_prediction"] = review["score"].get("extracted_prediction")
            flat["target"] = unnested(record["target"])
        key = record["index"] if key is None else key
        return record | flat | self.numbered("index", key, self.path.stem)
