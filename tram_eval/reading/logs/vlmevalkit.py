"""VLMEvalKit's tables of predictions, and of results."""

from tram_eval.reading.logs.layout import FAILED, Layout, Record

_FAILURE = "Failed to obtain answer via API"


class VlmEvalKit(Layout):
    kind = "VLMEvalKit results"
    columns = {"mark": "hit"}
    fallback_id = "index"

    @staticmethod
    def fits(record: Record) -> bool:
        return record.keys() >= {"index", "question", "prediction", "A", "B"}

    def flatten(self, record: Record) -> Record:
        flat = record | {FAILED: str(record.get("prediction")).startswith(_FAILURE)}
        return flat | self.numbered("index", record["index"], self.path.stem)
