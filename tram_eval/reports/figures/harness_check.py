"""Our letters against those that a harness read."""

import math
from collections import Counter
from typing import NamedTuple

from tram_eval.core.answer import BROKE_OFF
from tram_eval.reports.figures.counts import Counts, count_rows, shares_of
from tram_eval.reports.figures.results import Check
from tram_eval.scoring.outcomes import Outcome

_ONLY_OURS = "only_ours"
_ONLY_THEIRS = "only_theirs"
_DIFFER = "differ"
_TELLING = 20  # Fewer letters cannot show guessing.
_NEAR = 0.03  # So near to chance is "about as often", however many rows there are.


class _Disagreement(NamedTuple):
    kind: str | None  # None where the two readings agree.
    gain: int  # 1 where only ours is right, and -1 where only theirs is.


def _they_are_right(row: Outcome) -> bool:
    return row.other_answer == row.reference


def _disagreement(row: Outcome) -> _Disagreement:
    if row.answer == row.other_answer:
        kind = None
    elif row.answer and row.other_answer:
        kind = _DIFFER
    elif row.answer:
        kind = _ONLY_OURS
    else:
        kind = _ONLY_THEIRS
    return _Disagreement(kind, row.is_right - _they_are_right(row))


def _guessed(counts: Counts) -> int:
    """Its letters for responses that stopped early, if they are right only by chance."""
    letters_in_use = len(count_rows(counts, lambda row: row.reference))
    right = 0
    by_option_count: Counter[int] = Counter()
    for row, times in count_rows(counts, lambda row: row).items():
        has_stopped_early = row.rule == BROKE_OFF.rule or row.is_cut_off
        if row.other_answer and not row.answer and has_stopped_early:
            by_option_count[row.option_count or letters_in_use] += times
            right += times * _they_are_right(row)

    letters = by_option_count.total()
    expected = sum(times / size for size, times in by_option_count.items())
    variance = sum(times * (size - 1) / size**2 for size, times in by_option_count.items())
    tolerance = max(2 * math.sqrt(variance), _NEAR * letters)
    is_chance = abs(right - expected) <= tolerance
    return letters if letters >= _TELLING and is_chance else 0


def build_check(counts: Counts, column: str, filters: str) -> Check:
    rows = count_rows(counts, _disagreement)
    shares = shares_of(counts, _disagreement)
    by_kind = count_rows(counts, lambda row: _disagreement(row).kind)
    gap = {
        kind: float(shares[kind, 1] - shares[kind, -1])
        for kind in (_ONLY_OURS, _ONLY_THEIRS, _DIFFER)
    }
    return Check(
        column=column,
        differ=by_kind[_DIFFER],
        ours_right=rows[_DIFFER, 1],
        theirs_right=rows[_DIFFER, -1],
        only_ours=by_kind[_ONLY_OURS],
        only_theirs=by_kind[_ONLY_THEIRS],
        their_accuracy=float(shares_of(counts, _they_are_right)[True]),
        only_ours_right=rows[_ONLY_OURS, 1],
        only_theirs_right=rows[_ONLY_THEIRS, -1],
        gap=gap,
        guessed=_guessed(counts),
        filter=filters or None,
    )
