"""The tools round the metric. `score` and `compare` are public; the modules are not."""

from tram_eval.api import compare, score

__all__ = ["compare", "score"]
