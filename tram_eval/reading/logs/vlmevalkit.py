"""VLMEvalKit's tables of predictions, and of results."""

from tram_eval.core.answer import LETTERS
from tram_eval.core.inputs import is_blank
from tram_eval.reading.fields import Record
from tram_eval.reading.logs.layout import FAILED, QUESTION, Layout, LeftOut

_FAILURE = "Failed to obtain answer via API"
_ROTATION = "\0rotation"
_ROTATION_STEP = 1_000_000  # MMBench adds it to a question's index for each rotation.


class VlmEvalKit(Layout):
    kind = "VLMEvalKit results"
    columns = {"response": "prediction", "mark": "hit", "rotation": _ROTATION}
    optional = ("mark", "rotation")
    fallback_id = "index"

    @staticmethod
    def fits(record: Record) -> bool:
        return record.keys() >= {"index", "question", "prediction", "A", "B"}

    def flatten(self, record: Record) -> Record:
        options = [str(record[name]) for name in LETTERS if not is_blank(record.get(name))]
        if len(options) < 2:
            raise LeftOut("open question(s)")
        flat = record | self.numbered("index", record["index"], self.path.stem)
        flat[FAILED] = str(record.get("prediction")).startswith(_FAILURE)
        if not str(record["index"]).isdecimal():
            return flat
        rotation, index = divmod(int(record["index"]), _ROTATION_STEP)
        first_id = str(self.numbered("index", index, self.path.stem)["index"])
        # Other datasets have large indices too, so the question must be the same.
        asked = hash((str(record["question"]), *sorted(options)))
        is_same = self.file.memory.setdefault(first_id, asked) == asked
        return flat | {QUESTION: first_id if is_same else str(flat["index"]), _ROTATION: rotation}
