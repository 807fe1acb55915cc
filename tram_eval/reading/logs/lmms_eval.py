"""lmms-eval, with --log_samples."""

import re

from tram_eval.core.robust import closes_reasoning
from tram_eval.reading.fields import Record
from tram_eval.reading.logs.layout import FAILED, LOGGED, Layout, LeftOut, unnested
from tram_eval.reading.logs.lm_eval import generated

_FAILURE = "[LMMS_EVAL_REQUEST_FAILED"


class LmmsEval(Layout):
    kind = "lmms-eval log"
    columns = {
        "response": "resps or filtered_resps",
        "reference": "target",
        "id": "doc_id",
        "prompt": "input",
        "check": "parsed_pred",
    }
    optional = ("reference",)

    @staticmethod
    def fits(record: Record) -> bool:
        return record.keys() >= {"doc_id", "filtered_resps", "input"}

    def flatten(self, record: Record) -> Record:
        # A metric's name differs by task, and even by row.
        metrics = [each for each in record.values() if isinstance(each, dict)]
        if any(each.get("question_type") in ("open", "short-answer") for each in metrics):
            raise LeftOut("open question(s)")
        filtered = unnested(record["filtered_resps"])
        raw = unnested(generated([record.get("resps", filtered)], self))
        # `resps` is there only where it differs: by its reasoning, or as a filter took a letter.
        is_reply = isinstance(raw, str) and isinstance(filtered, str) and closes_reasoning(raw)
        is_reply = is_reply and raw.rstrip().endswith(filtered.strip())
        parsed = (each["parsed_pred"] for each in metrics if "parsed_pred" in each)
        task = re.sub(r"^.*?samples_", "", self.path.stem)
        has_failed = str(raw).lstrip().startswith(_FAILURE)
        return record | {
            FAILED: has_failed,
            LOGGED: raw,
            self.columns["response"]: None if has_failed else filtered if is_reply else raw,
            "parsed_pred": unnested(next(parsed, filtered if "exact_match" in record else None)),
            **self.numbered("doc_id", record["doc_id"], task),
        }
