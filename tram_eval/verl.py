"""The reward for verl, which imports this file by its path."""

from collections.abc import Mapping, Sequence
from typing import Any

from tram_eval.reading.survey.one_record import question_in
from tram_eval.training import reward

__all__ = ["compute_score"]

_SETTINGS = ("extractor", "labels", "multiple", "reference_as", "doubtful")
_PROMPT_NAMES = ("prompt", "raw_prompt", "question")


def _score(
    solution: str, ground_truth: Any, extra_info: Mapping[str, Any] | None, more: Mapping[str, Any]
) -> float:
    extra = dict(extra_info or {})
    question = question_in(extra)
    options = question.pop("options")
    prompt = next((extra[name] for name in _PROMPT_NAMES if extra.get(name) is not None), None)
    settings = question | {name: more[name] for name in _SETTINGS if name in more}
    pay = reward("ground_truth", "options", **settings)
    return pay([solution], ground_truth=[ground_truth], options=[options], prompts=[prompt])[0]


def compute_score(
    data_source: str | None = None,
    solution_str: str | None = None,
    ground_truth: Any = None,
    extra_info: Mapping[str, Any] | None = None,
    *,
    solution_strs: Sequence[str] | None = None,
    ground_truths: Sequence[Any] = (),
    extra_infos: Sequence[Mapping[str, Any] | None] | None = None,
    **more: Any,
) -> float | list[float]:
    """Pay as `tram_eval.reward` does. `more` may hold its settings, and anything else.

    verl's `batch` manager passes the plural keywords, and gets a list.
    """
    if solution_strs is not None:
        extras = [None] * len(solution_strs) if extra_infos is None else extra_infos
        rows = zip(solution_strs, ground_truths, extras, strict=True)
        return [_score(solution, truth, extra, more) for solution, truth, extra in rows]
    if solution_str is None:
        raise TypeError("compute_score() needs solution_str, or solution_strs for a batch.")
    return _score(solution_str, ground_truth, extra_info, more)
