"""OpenCompass's files under predictions/."""

import re

from tram_eval.reading.fields import Record
from tram_eval.reading.logs.layout import QUESTION, Layout


def _has_scores(record: Record) -> bool:
    return "pred_label" in record or any(name.startswith("label: ") for name in record)


class OpenCompass(Layout):
    kind = "OpenCompass predictions"
    columns = {"response": "prediction", "prompt": "origin_prompt"}

    @staticmethod
    def fits(record: Record) -> bool:
        has_prompt = "origin_prompt" in record or _has_scores(record)
        return record.keys() >= {"id", "prediction"} and has_prompt

    def flatten(self, record: Record) -> Record:
        if _has_scores(record):
            raise self.no_text("Run a configuration whose name has _gen.")
        stem, memory = self.path.stem, self.file.memory
        # The shards of NAME are NAME_0, NAME_1 and so on.
        name = re.sub(r"_\d+$", "", stem)
        if stem == f"{name}_0":
            memory[name] = name
        task = memory.get(name, stem)
        flat = record | self.numbered("id", record["id"], stem)
        # With n over 1, the whole set is written n times, under new numbers.
        asked = hash(repr((task, record["origin_prompt"], record.get("gold"))))
        flat[QUESTION] = memory.setdefault(asked, str(flat["id"]))
        return flat | {"task": task} if self.file.has_siblings else flat
