"""The evaluator that context-bench's users know."""

from collections.abc import Mapping
from typing import Any

from tram_eval.core.extractors import check_reference, extract_answer, extractor_named
from tram_eval.core.inputs import as_options, is_blank
from tram_eval.core.references import as_reference


class MultipleChoiceAccuracy:
    """A drop-in for context-bench's evaluator of the same name.

    >>> MultipleChoiceAccuracy().score({"correct_letter": "B"}, {"response": "The answer is B."})
    {'mc_accuracy': 1.0}
    """

    name = "multiple_choice"

    def __init__(self, extractor: str = "cascade") -> None:
        extractor_named(extractor)
        self._extractor = extractor

    def score(self, original: Mapping[str, Any], processed: Mapping[str, Any]) -> dict[str, float]:
        """Score `processed["response"]` against `original["correct_letter"]`."""
        reference, response = original.get("correct_letter"), processed.get("response")
        if is_blank(reference) or is_blank(response):
            return {"mc_accuracy": 0.0}
        options = as_options(original.get("choices")) if self._extractor == "robust" else None
        letter = as_reference(reference)
        check_reference(letter, options, None, self._extractor)
        answer = extract_answer(response, self._extractor, options)
        return {"mc_accuracy": float(answer.letter == letter)}
