"""lm-evaluation-harness, with --log_samples. Early versions of lmms-eval write the same."""

import re
from typing import Any

from tram_eval.core.printed import unprinted
from tram_eval.core.robust.text.reasoning import opens_reasoning
from tram_eval.errors import DataError
from tram_eval.reading.io.files import File
from tram_eval.reading.logs.layout import Layout, Record, unnested
from tram_eval.reading.logs.messages import prompt_text

_FILE = re.compile(r"samples_(.+)_\d{4}-\d\d-\d\dT[\d.:-]+\.jsonl?(?:\.gz)?")


def generated(requests: list[Any], file: File) -> list[Any]:
    """The texts of a question's one request."""
    first, *more = (each if isinstance(each, list) else [each] for each in requests)
    if more or any(isinstance(each, list | float) for each in first):
        raise DataError(
            f"{file.name} is a log-likelihood run: it holds scores for the options, and no "
            "text to read. Run a task whose output_type is generate_until."
        )
    return first


def _prompt(arguments: Any) -> str | None:
    while isinstance(arguments, dict | list) and arguments:
        arguments = arguments[next(iter(arguments)) if isinstance(arguments, dict) else 0]
    is_chat = isinstance(arguments, str) and arguments.startswith("[{")
    text = prompt_text(unprinted(arguments) if is_chat else arguments)
    # The harness may have cut the reasoning out of the response, which is then not unfinished.
    return text.rstrip()[:-1] if text and opens_reasoning(text.strip()) else text


class LmEval(Layout):
    kind = "lm-evaluation-harness log"
    columns = {
        "response": "resps",
        "reference": "target",
        "check": "filtered_resps",
        "prompt": "arguments",
    }
    fallback_id = "doc_id"
    summaries = ("results_????-??-??T*.json",)

    def __init__(self, file: File) -> None:
        super().__init__(file)
        match = _FILE.fullmatch(self.path.name)
        self.task = match[1] if match else self.path.stem if file.has_siblings else None
        self.first_filter: dict[Any, Any] = {}
        self.digests: dict[Any, int] = {}

    @staticmethod
    def fits(record: Record) -> bool:
        return record.keys() >= {"doc_id", "doc", "resps"}

    def flatten(self, record: Record) -> Record | None:
        doc_id, filter_name = record["doc_id"], record.get("filter")
        if "filter" not in record:  # Before 0.4.7, a filter's row just repeated the responses.
            digest = hash(repr((record["doc"], record["resps"])))
            if self.digests.get(doc_id) == digest:
                return None
            self.digests[doc_id] = digest
        if self.first_filter.setdefault(doc_id, filter_name) != filter_name:
            return None
        flat: Record = {"task": self.task} if self.task else {}
        flat |= record["doc"] | {
            "resps": generated(record["resps"] or [[]], self.file),
            "target": record.get("target"),
            "filtered_resps": unnested(record.get("filtered_resps")),
            "doc_id": f"{self.task}/{doc_id}" if self.task else doc_id,
        }
        prompt = _prompt(record.get("arguments"))
        return flat | {"arguments": prompt} if prompt else flat
