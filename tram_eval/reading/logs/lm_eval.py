"""lm-evaluation-harness, with --log_samples. Early versions of lmms-eval write the same."""

import re
from collections import defaultdict
from functools import cached_property
from typing import Any

from tram_eval.core.answer import BROKE_OFF, CUT_OFF
from tram_eval.core.chats import prompt_text
from tram_eval.core.robust import closes_reasoning, opens_reasoning, read_robust
from tram_eval.reading.fields import Record
from tram_eval.reading.files import File
from tram_eval.reading.logs.layout import Layout, unnested

_ONE_LABEL = re.compile(r"\W*\w\W*")
_ENOUGH_REPLIES = 100
_FILE = re.compile(r"samples_(.+)_\d{4}-\d\d-\d\dT[\d.:-]+\.jsonl?(?:\.gz)?")


def generated(requests: list[Any], layout: Layout) -> list[Any]:
    """The texts of a question's one request."""
    first, *more = (each if isinstance(each, list) else [each] for each in requests)
    if more or any(isinstance(each, list | float) for each in first):
        raise layout.no_text("Run a task whose output_type is generate_until.")
    return first


def _prompt(arguments: Any) -> str | None:
    while isinstance(arguments, dict | list) and arguments:
        arguments = arguments[next(iter(arguments)) if isinstance(arguments, dict) else 0]
    return prompt_text(arguments)


class LmEval(Layout):
    kind = "lm-evaluation-harness log"
    columns = {
        "response": "resps",
        "reference": "target",
        "check": "filtered_resps",
        "prompt": "arguments",
    }
    optional = ("prompt",)
    fallback_id = "doc_id"
    revises = True

    def __init__(self, file: File) -> None:
        super().__init__(file)
        match = _FILE.fullmatch(self.path.name)
        self.task = match[1] if match else self.path.stem if file.has_siblings else None
        self.digests: dict[Any, int] = {}
        self.filtered: dict[str, dict[Any, Any]] = defaultdict(dict)  # By filter, then by doc_id.
        self.in_reasoning: list[str] = []  # The first responses whose prompt opened it.
        self.closes_any = False

    @staticmethod
    def fits(record: Record) -> bool:
        return record.keys() >= {"doc_id", "doc", "resps"}

    def flatten(self, record: Record) -> Record | None:
        number, texts = record["doc_id"], generated(record["resps"] or [[]], self)
        doc_id = f"{self.task}/{number}" if self.task else number
        earlier = [name for name, letters in self.filtered.items() if doc_id in letters]
        # Before 0.4.7, a filter's row had no name, and just repeated the responses.
        name = record.get("filter", f"number {len(earlier) + 1}")
        digest = 0 if "filter" in record else hash(repr((record["doc"], texts)))
        is_repeat = self.digests.setdefault(doc_id, digest) == digest and name not in earlier
        self.filtered[name][doc_id] = unnested(record.get("filtered_resps"))
        if earlier and is_repeat:
            return None
        flat: Record = {"task": self.task} if self.task else {}
        flat |= record["doc"] | {"resps": texts, "target": record.get("target"), "doc_id": doc_id}
        if prompt := _prompt(record.get("arguments")):
            flat["arguments"] = prompt
            if opens_reasoning(prompt) and not self.closes_any:
                self.closes_any = any(closes_reasoning(str(text)) for text in texts)
                self.in_reasoning += texts[: max(0, _ENOUGH_REPLIES - len(self.in_reasoning))]
        return flat | {"filtered_resps": self.filtered[name][doc_id]}

    @cached_property
    def best_filter(self) -> dict[Any, Any]:
        """The letters of the filter that reads most."""

        def read(name: str) -> int:
            return sum(bool(_ONE_LABEL.fullmatch(str(it))) for it in self.filtered[name].values())

        name = max(self.filtered, key=read)
        self.filter = name if len(self.filtered) > 1 else None
        return self.filtered[name]

    @cached_property
    def was_stripped(self) -> bool:
        """The log does not say whether `think_end_token` cut the reasoning out of the responses.

        It did if none closes its reasoning, though most come to an end.
        """
        answers = [read_robust(str(text), None, None, False) for text in self.in_reasoning]
        broken = sum(answer == BROKE_OFF or answer.doubt == CUT_OFF for answer in answers)
        return not self.closes_any and 2 * broken < len(answers)

    def revised(self, record: Record) -> Record:
        record["filtered_resps"] = self.best_filter.get(record["doc_id"])
        if self.was_stripped and opens_reasoning(record.get("arguments") or ""):
            record["arguments"] = record["arguments"][:-1]  # This spoils the opening mark.
        return record
