"""How well a run was read: by a drawn review, and against a harness's letters."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tram_eval.core.answer import BROKE_OFF
from tram_eval.core.tally import Z_95, Interval, wilson
from tram_eval.reports.figures import statistics
from tram_eval.reports.figures.counts import Counts, count_rows, shares_of
from tram_eval.reports.figures.pairs import SIGNIFICANT, Contrast
from tram_eval.reports.figures.results import (
    Audit,
    Check,
    Pair,
    PairAudit,
    Report,
    Score,
    TramScore,
)
from tram_eval.scoring.outcomes import Outcome

_DRAWS = 20_000
_JEFFREYS = 0.5
_KINDS = ("only_ours", "only_theirs", "differ")
_TELLING = 20  # Fewer letters cannot show guessing.
_NEAR = 0.03  # So near to chance is "about as often", however many rows there are.
_Reach = tuple[float, float]  # How far an interval goes below its figure, and above.


class Checked(NamedTuple):
    stratum: int
    chance: float  # That it would be drawn.
    weight: float  # Its share of the headline.
    gain: int  # 1 where the reviewer's letter is right and ours was not, -1 for the reverse.
    had_letter: bool

    @property
    def unread(self) -> float:
        """The weight of the unread rows that it stands for."""
        return self.weight * (1 / self.chance - 1)


def _unread_gains(rows: Sequence[Checked], random: Any) -> Any:
    """Draws of what a stratum's unread rows would add. It varies even where no read row did.

    Where weights differ, both the read and the unread rows count at Kish's effective number.
    """
    weight = math.fsum(row.unread for row in rows)
    read = weight**2 / math.fsum(row.unread**2 for row in rows)
    unread = max(1, round(weight**2 / math.fsum(row.unread * row.weight for row in rows)))
    gains = (-1, 0, 1) if any(row.had_letter for row in rows) else (0, 1)
    seen = [sum(row.unread for row in rows if row.gain == gain) / weight * read for gain in gains]
    rates = random.dirichlet([count + _JEFFREYS for count in seen], _DRAWS)
    return random.multinomial(unread, rates) @ gains * (weight / unread)


def estimated_gain(checked: Iterable[Checked]) -> tuple[float, Interval]:
    """The change in the headline, with its 95% interval."""
    import numpy

    rows, random = sorted(checked), numpy.random.default_rng(0)
    gain = math.fsum(row.weight * row.gain / row.chance for row in rows)
    draws = numpy.full(_DRAWS, math.fsum(row.weight * row.gain for row in rows))
    for stratum in sorted({row.stratum for row in rows if row.unread}):
        own = [row for row in rows if row.stratum == stratum and row.unread]
        draws += _unread_gains(own, random)
    low, high = map(float, numpy.quantile(draws, [0.025, 0.975]))
    return gain, (min(low, gain), max(high, gain))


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


def _reach(figure: float, interval: Interval) -> _Reach:
    return figure - interval[0], interval[1] - figure


def _within(figure: float, lowest: float, *reaches: _Reach) -> Interval:
    """Independent uncertainties add by their squares, on each side apart (Zou and Donner)."""
    below, above = (math.hypot(*side) for side in zip(*reaches, strict=True))
    return max(lowest, figure - below), min(1.0, figure + above)


def _by_choice_of_questions(accuracy: float, headline: Score | TramScore, size: float) -> _Reach:
    """The headline's own interval, unless the review moved the score far enough to change it."""
    spread, own = (each * (1 - each) for each in (accuracy, headline.accuracy))
    if math.isclose(spread, own, rel_tol=0.1):
        return _reach(headline.accuracy, headline.confidence_interval)
    return _reach(accuracy, wilson(accuracy, size))


def build_audit(parts: Sequence[Counts], headline: Score | TramScore, draw: int) -> Audit:
    """The headline is the mean over the `parts`, with the corrections in it."""
    checked, changed, gains = [], 0, list[float]()
    sizes = [sum(part.values()) for part in parts]
    for part, questions in zip(parts, sizes, strict=True):
        for samples, times in part.items():
            weight = 1 / (len(parts) * questions * len(samples))
            for row in samples:
                if not (was := row.reviewed):
                    continue
                gain = row.is_right - (was.by_rule == row.reference)
                gains.append(weight * gain * times)
                for _, stratum, chance in (each for each in was.samplings if each.draw.key == draw):
                    checked += [Checked(stratum, chance, weight, gain, bool(was.by_rule))] * times
                    changed += times * (was.by_rule != row.answer)
    estimate, interval = estimated_gain(checked)
    # The corrected rows' own gain is in the headline already.
    by_rule, accuracy, low, high = (
        min(1.0, max(0.0, headline.accuracy + (each - math.fsum(gains))))
        for each in (0, estimate, *interval)
    )
    size = len(parts) ** 2 / sum(1 / each for each in sizes)
    reaches = _reach(accuracy, (low, high)), _by_choice_of_questions(accuracy, headline, size)
    return Audit(
        len(checked), changed, by_rule, accuracy, (low, high), _within(accuracy, 0, *reaches)
    )


def with_audits(pairs: Sequence[Pair], reports: Sequence[Report]) -> list[Pair]:
    audits = {report.name: report.audit for report in reports}
    found, p_values = {}, []
    for at, pair in enumerate(pairs):
        if not ((first := audits[pair.first]) and (second := audits[pair.second])):
            continue
        difference = first.accuracy - second.accuracy
        plain = Contrast.of(pair, bool(reports[0].tram))
        ours, (below, above) = (_reach(it.accuracy, it.reading_interval) for it in (first, second))
        reading = _within(difference, -1, ours, (above, below))
        by_chance = _reach(plain.difference, plain.interval)
        interval = _within(difference, -1, ours, (above, below), by_chance)
        towards_zero = _reach(difference, interval)[difference < 0]
        z = Z_95 * abs(difference) / max(towards_zero, 1e-12)
        # With no doubt left of the reading, the pair's own exact test has the say.
        is_read = reading[0] == reading[1]
        p_values.append(float(not plain.is_clear) if is_read else math.erfc(z / math.sqrt(2)))
        found[at] = difference, reading, interval
    audited = {
        at: PairAudit(*figures, p_value < SIGNIFICANT)
        for (at, figures), p_value in zip(found.items(), statistics.holm(p_values), strict=True)
    }
    return [replace(pair, audit=audited.get(at)) for at, pair in enumerate(pairs)]
