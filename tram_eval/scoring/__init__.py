"""Rows to answers, on all cores; answers to counts."""
