"""The baseline: the published pattern in an `evaluate.Metric` written the usual way."""

import re
from typing import Any

import datasets
import evaluate

PATTERN = re.compile(r"[Tt]he final answer is (?![^\W_]).([A-D])(?![^\W_]).")


class Textbook(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        features = datasets.Features({"predictions": text, "references": text})
        return evaluate.MetricInfo(description="", citation="", features=features)

    def _compute(self, *, predictions: list[str], references: list[str]) -> dict[str, Any]:
        matches = map(PATTERN.search, predictions)
        right = [m is not None and m[1] == r for m, r in zip(matches, references, strict=True)]
        return {"accuracy": sum(right) / len(right)}
