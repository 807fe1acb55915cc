"""promptfoo's results, as JSON or JSON Lines."""

import json
import re
from typing import Any

from tram_eval.core.chats import prompt_text
from tram_eval.core.inputs import parse_literal
from tram_eval.core.listed_options import options_listed
from tram_eval.core.robust import read_robust
from tram_eval.reading.fields import Record
from tram_eval.reading.logs.layout import FAILED, LOGGED, PART, Layout

_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_REQUEST_FAILED = 2  # `error` is also set for an answer that is merely wrong.
_SIGNED_THINKING = re.compile(
    r"(?s:Thinking: .*\nSignature: \S*\s*)?(?:Redacted Thinking: \S*\s*)*"
)
_LONGEST_REPLY = 20  # Paragraphs.


def _reply(output: Any, prompt: str | None) -> Any:
    """promptfoo puts "Thinking: ..." and a blank line before the reply, but either may hold more.

    So the reply is the fewest last paragraphs that surely choose, or else all but the first.
    """
    if not isinstance(output, str):
        return json.dumps(output) if isinstance(output, dict | list) else output
    output = _SIGNED_THINKING.sub("", output, count=1)
    if not output.startswith("Thinking: ") or "\n\n" not in output:
        return output
    paragraphs = output.split("\n\n")[1:]
    options, labels = options_listed(prompt, None) or (None, None)
    for count in range(1, min(len(paragraphs), _LONGEST_REPLY)):
        reply = "\n\n".join(paragraphs[-count:])
        answer = read_robust(reply, options, labels, False)
        if not reply or (answer.letter and not answer.doubt):
            return reply
    return "\n\n".join(paragraphs)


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
    optional = ("reference",)

    @staticmethod
    def fits(record: Record) -> bool:
        return record.keys() >= {"testIdx", "promptIdx", "testCase"}

    @staticmethod
    def rows_in(document: Record) -> Any:
        summary = document.get("results")
        is_ours = isinstance(summary, dict) and summary.keys() >= {"version", "stats"}
        return document["results"].get("results") if is_ours else None

    def flatten(self, record: Record) -> Record:
        case, response = record["testCase"], record.get("response") or {}
        given = record.get("vars") or case.get("vars") or {}
        # Options in one block of text are read from the prompt.
        flat = {
            name: cell
            for name, cell in given.items()
            if name not in ("options", "choices") or not isinstance(parse_literal(cell), str)
        }
        for each in case.get("assert") or ():
            if each["type"] == "equals":
                flat["equals"] = _VARIABLE.sub(lambda at: str(given[at[1]]), str(each["value"]))
        output, raw, provider = response.get("output"), record["prompt"]["raw"], record["provider"]
        prompt = prompt_text(parse_literal(raw) if raw.startswith("[") else raw)
        # Under --repeat, each repeat of a test has a number of its own.
        test = repr((given, flat.get("equals"))) if given else raw
        return flat | {
            "response.output": _reply(output, prompt),
            LOGGED: output,
            "finish_reason": response.get("finishReason"),
            "prompt.raw": prompt,
            "testIdx": self.file.memory.setdefault((self.file.name, test), record["testIdx"]),
            "repeat": record["testIdx"],
            "success": record.get("success"),
            FAILED: record.get("failureReason") == _REQUEST_FAILED and not output,
            PART: (provider.get("label") or provider["id"], record["promptIdx"]),
        }
