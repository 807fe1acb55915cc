"""Account for the gap between our score and a harness's."""

import math
from collections import Counter

from tram_eval.core.answer import BROKE_OFF
from tram_eval.reports.figures.counts import Counts, count_rows, shares_of
from tram_eval.reports.figures.results import Check
from tram_eval.scoring.outcomes import Outcome

_KINDS = ("only_ours", "only_theirs", "differ")
_TELLING = 20  # Fewer letters cannot show guessing.
_NEAR = 0.03  # So near to chance is "about as often", however many rows there are.


def _case(row: Outcome) -> tuple[str | None, int]:
    """How the two readings differ, and whether ours gains by it."""
    ours, theirs = row.answer, row.other_answer
    kind = "differ" if ours and theirs else "only_ours" if ours else "only_theirs"
    return kind if ours != theirs else None, row.is_right - (theirs == row.reference)


def _guessed(counts: Counts) -> int:
    letters = len(count_rows(counts, lambda row: row.reference))  # For rows with no options.
    cases: Counter[tuple[bool, int]] = Counter()
    for row, times in count_rows(counts, lambda row: row).items():
        if row.other_answer and not row.answer and (row.rule == BROKE_OFF.rule or row.is_cut_off):
            cases[row.other_answer == row.reference, row.option_count or letters] += times
    excess = sum(times * (is_right - 1 / size) for (is_right, size), times in cases.items())
    variance = sum(times * (size - 1) / size**2 for (_, size), times in cases.items())
    is_chance = abs(excess) <= max(2 * math.sqrt(variance), _NEAR * cases.total())
    return cases.total() if cases.total() >= _TELLING and is_chance else 0


def build_check(counts: Counts, column: str, filters: str) -> Check:
    rows, shares = count_rows(counts, _case), shares_of(counts, _case)
    return Check(
        column=column,
        **{kind: sum(rows[kind, gain] for gain in (-1, 0, 1)) for kind in _KINDS},
        ours_right=rows["differ", 1],
        theirs_right=rows["differ", -1],
        their_accuracy=float(shares_of(counts, lambda it: it.other_answer == it.reference)[True]),
        only_ours_right=rows["only_ours", 1],
        only_theirs_right=rows["only_theirs", -1],
        gap={kind: float(shares[kind, 1] - shares[kind, -1]) for kind in _KINDS},
        guessed=_guessed(counts),
        filter=filters or None,
    )
