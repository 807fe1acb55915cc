"""The reward for verl, which imports this file by its path."""

from collections.abc import Mapping
from typing import Any

from tram_eval.reading.survey.one_record import question_in
from tram_eval.training import reward

__all__ = ["compute_score"]

_SETTINGS = ("extractor", "labels", "multiple", "reference_as", "doubtful")
_PROMPT_NAMES = ("prompt", "raw_prompt", "question")


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: Any,
    extra_info: Mapping[str, Any] | None = None,
    **more: Any,
) -> float:
    """Pay as `tram_eval.reward` does. `more` may hold its settings, and anything else."""
    extra = dict(extra_info or {})
    question = question_in(extra)
    options = question.pop("options")
    prompt = next((extra[name] for name in _PROMPT_NAMES if extra.get(name) is not None), None)
    settings = question | {name: more[name] for name in _SETTINGS if name in more}
    pay = reward("ground_truth", "options", **settings)
    return pay([solution_str], ground_truth=[ground_truth], options=[options], prompts=[prompt])[0]
