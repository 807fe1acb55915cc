"""The tools round the metric. The names below are public; the modules are not."""

from tram_eval.api import compare, diagnose, rows, score
from tram_eval.training import reward

__all__ = ["compare", "diagnose", "reward", "rows", "score"]
