"""OpenCompass's files under predictions/."""

from tram_eval.reading.logs.layout import Layout, Record


class OpenCompass(Layout):
    kind = "OpenCompass predictions"
    columns = {"prompt": "origin_prompt"}

    @staticmethod
    def fits(record: Record) -> bool:
        return record.keys() >= {"id", "origin_prompt", "prediction"}

    def flatten(self, record: Record) -> Record:
        return record | self.numbered("id", record["id"], self.path.stem)
