"""Responses in, score out. tools/bundle.py joins these modules into tram_accuracy.py.

So they import only each other, by `from tram_eval.core.x import name`, and the standard library.
Only metric.py imports `evaluate` and `datasets`. No top-level name may stand in two modules.
"""
