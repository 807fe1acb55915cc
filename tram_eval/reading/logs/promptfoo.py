"""promptfoo's results, as JSON or JSON Lines."""

import json
import re
from functools import cached_property
from typing import Any

from tram_eval.core.printed import unprinted
from tram_eval.reading.logs.layout import FAILED, PART, Layout, Record
from tram_eval.reading.logs.messages import prompt_text

_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_REQUEST_FAILED = 2  # `error` is also set for an answer that is merely wrong.


class Promptfoo(Layout):
    kind = "promptfoo results"
    columns = {
        "response": "response.output",
        "reference": "equals",
        "id": "testIdx",
        "sample": "repeat",
        "prompt": "prompt.raw",
        "mark": "success",
    }

    @staticmethod
    def fits(record: Record) -> bool:
        return record.keys() >= {"testIdx", "promptIdx", "testCase"}

    @staticmethod
    def rows_in(document: Record) -> Any:
        summary = document.get("results")
        is_ours = isinstance(summary, dict) and summary.keys() >= {"version", "stats"}
        return document["results"].get("results") if is_ours else None

    @cached_property
    def first_tests(self) -> dict[str, Any]:
        """Under --repeat, each repeat of a test has a number of its own."""
        return {}

    def flatten(self, record: Record) -> Record:
        case, response = record["testCase"], record.get("response") or {}
        given = record.get("vars") or case.get("vars") or {}
        # Options in one block of text are read from the prompt.
        flat = {
            name: cell
            for name, cell in given.items()
            if name not in ("options", "choices") or not isinstance(unprinted(cell), str)
        }
        for each in case.get("assert") or ():
            if each["type"] == "equals":
                flat["equals"] = _VARIABLE.sub(lambda at: str(given[at[1]]), str(each["value"]))
        output, raw, provider = response.get("output"), record["prompt"]["raw"], record["provider"]
        return flat | {
            "response.output": json.dumps(output) if isinstance(output, dict | list) else output,
            "finish_reason": response.get("finishReason"),
            "prompt.raw": prompt_text(unprinted(raw) if raw.startswith("[") else raw),
            "testIdx": self.first_tests.setdefault(
                repr((given, flat.get("equals"))) if given else raw, record["testIdx"]
            ),
            "repeat": record["testIdx"],
            "success": record.get("success"),
            FAILED: record.get("failureReason") == _REQUEST_FAILED and not output,
            PART: (provider.get("label") or provider["id"], record["promptIdx"]),
        }
