"""Turns of phrase that messages and reports share."""

from collections.abc import Sequence


def listed(parts: Sequence[str], joint: str = "and") -> str:
    """As in "a, b and c"."""
    *others, last = parts
    return f"{', '.join(others)} {joint} {last}" if others else last
