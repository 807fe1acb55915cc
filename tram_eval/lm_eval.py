"""For lm-evaluation-harness: filters for any task, and the loader of the task `tram`.

`python -m tram_eval.lm_eval` prints the folder to give to `--include_path`.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tram_eval.core.extractors import extract_answer
from tram_eval.errors import UsageError
from tram_eval.reading.survey.one_record import question_in
from tram_eval.tram import prompt_files

__all__ = ["robust_filter", "strict_filter"]

_NO_ANSWER = "[invalid]"  # The harness's own mark.
_Responses = Iterable[Iterable[str | None]]
_Docs = Iterable[dict[str, Any]]


def robust_filter(resps: _Responses, docs: _Docs) -> list[list[str]]:
    """Turn each response into its letters, with the doc's options found as `score` finds them.

    A doc may also have the fields `labels` and `multiple`.
    """
    return [
        [extract_answer(text, "robust", **question).letter or _NO_ANSWER for text in texts]
        for texts, question in zip(resps, map(question_in, docs), strict=True)
    ]


def strict_filter(resps: _Responses, docs: _Docs) -> list[list[str]]:
    return [[extract_answer(text).letter or _NO_ANSWER for text in texts] for texts in resps]


def _load_prompts(prompts: str | None = None, **_: Any) -> dict[str, Any]:
    import datasets

    if not prompts:
        raise UsageError("""Name the prompts file: --metadata '{"prompts": "prompts.jsonl"}'.""")
    return {"test": datasets.Dataset.from_list(prompt_files.read(prompts))}


if __name__ == "__main__":
    print(Path(__file__).with_name("lm_eval_tasks"))
