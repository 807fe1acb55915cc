"""What a drawn review shows of a run's headline, and of the difference between two."""

import math
from collections.abc import Sequence
from dataclasses import replace

from tram_eval.core.tally import Z_95, Interval, wilson
from tram_eval.reports.figures import statistics
from tram_eval.reports.figures.counts import Counts
from tram_eval.reports.figures.pairs import SIGNIFICANT, Contrast
from tram_eval.reports.figures.results import Audit, Pair, PairAudit, Report, Score, TramScore
from tram_eval.review.estimate import Checked, estimated_gain

_Reach = tuple[float, float]  # How far an interval goes below its figure, and above.


def _reach(figure: float, interval: Interval) -> _Reach:
    return figure - interval[0], interval[1] - figure


def _within(figure: float, lowest: float, *reaches: _Reach) -> Interval:
    """Independent uncertainties add by their squares, on each side apart (Zou and Donner)."""
    below, above = (math.hypot(*side) for side in zip(*reaches, strict=True))
    return max(lowest, figure - below), min(1.0, figure + above)


def _by_choice_of_questions(accuracy: float, headline: Score | TramScore, size: float) -> _Reach:
    """The headline's own, unless the review has moved the score to where it varies otherwise."""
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
                for _, stratum, chance in (each for each in was.tickets if each.draw.key == draw):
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
        difference, plain = (
            first.accuracy - second.accuracy,
            Contrast.of(pair, bool(reports[0].tram)),
        )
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
