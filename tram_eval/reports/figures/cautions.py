"""The warnings that a report's figures call for."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator

from tram_eval.core.problems import Hint, Message
from tram_eval.core.result import doubt_warnings, unanswered_warning
from tram_eval.reading.read_log import ReadSummary
from tram_eval.reports.figures.counts import Counts, count_where, ungrouped_absent
from tram_eval.reports.figures.positions import LOPSIDED, position_p_value
from tram_eval.reports.figures.results import Check, Report
from tram_eval.reports.figures.statistics import SIGNIFICANT
from tram_eval.scoring.outcomes import Outcome
from tram_eval.scoring.scored import is_to_review
from tram_eval.tram.tasks import task_of

# The shares of rows that earn a warning.
_MANY_UNANSWERED = 0.1
_MANY_CUT_OFF = 0.05
_MANY_DIFFERING = 0.02
_TOO_MANY_TO_READ = 300


def _review_hints(rows: int) -> list[Hint]:
    """`rows` is how many a full review would hold."""
    hints = [Hint("To review them, use {}.", "review")]
    if rows > _TOO_MANY_TO_READ:
        sample = f"That makes {rows:,} rows. To read a sample and estimate the rest, add {{}}."
        hints.append(Hint(sample, "review_size", 200))
    return hints


def _about_reading(report: Report, counts: Counts) -> Iterator[Message]:
    if report.unanswered > _MANY_UNANSWERED * report.n:
        has_options = count_where(counts, lambda row: row.option_count) > 0
        yield unanswered_warning(report, report.extractor, report.unanswered_reasons, has_options)
    yield from doubt_warnings(report, "micro average" if report.tram else "accuracy")


def _about_check(check: Check, n: int) -> Iterator[str]:
    if check.differ > _MANY_DIFFERING * n:
        yield (
            f"{check.differ:,} of {n:,} responses ({check.differ / n:.1%}) get another letter than "
            f"in {check.column!r}. Ours is the right answer on {check.ours_right:,} of them, and "
            f"theirs on {check.theirs_right:,}."
        )
    if check.only_theirs > _MANY_DIFFERING * n:
        yield (
            f"{check.only_theirs:,} of {n:,} responses are unanswered, but have a letter in "
            f"{check.column!r}."
        )


def _about_letters(report: Report, counts: Counts) -> Iterator[Message]:
    """Compare the commonest chosen letter with the commonest right one, on the answered rows."""
    chosen: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for reference, answers in report.letters.items():
        answered = {letter: times for letter, times in answers.items() if letter != "none"}
        chosen.update(answered)
        right[reference] += sum(answered.values())
    if not (n := chosen.total()):
        return
    [(letter, times)] = chosen.most_common(1)
    share = times / n
    usual = max(right.values()) / n
    is_large = share - usual >= max(0.1, usual / 2)
    if is_large and (position_p_value(counts) or 1) < SIGNIFICANT:
        yield Message(
            f"{LOPSIDED}: {letter} is chosen in {share:.0%} of the answered rows, and is right in "
            f"{right[letter] / n:.0%}. Check that the model does not copy the prompt's example."
        )


def _about_groups(groups: Collection[str]) -> Iterator[Message]:
    others = [name for name in groups if not task_of(name)]
    if 0 < len(others) < len(groups) / 2:
        yield Message(f"There is no TRAM table, as the group {others[0]!r} is none of its tasks.")
    first_spelling: dict[str, str] = {}
    for name in groups:
        plain = unicodedata.normalize("NFKC", name).casefold().strip(" .")
        if (twin := first_spelling.setdefault(plain, name)) != name:
            yield Message(f"The groups {twin!r} and {name!r} look alike, but are counted apart.")


def _needs_review(row: Outcome) -> bool:
    return is_to_review(row.answer, row.doubt, row.other_answer)


def warnings_for(
    report: Report, counts: Counts, read: ReadSummary, has_a_draw: bool
) -> Iterator[Message]:
    yield from read.warnings
    if has_a_draw and not report.audit:
        yield Message("The review was drawn from other rows than these, so there is no estimate.")
    if ungrouped := ungrouped_absent(counts):
        yield Message(
            f"The groups of {ungrouped:,} missing question(s) are not known, so there are no "
            "scores by group. Give the references a column of groups.",
            Hint("If they have one, name it with {}.", "group_by"),
        )
    yield from _about_groups(report.groups)
    if len(read.prompt_settings) > 1:
        settings = "; ".join(map(str, read.prompt_settings))
        yield Message(f"The rows mix prompts of different settings: {settings}.")

    # A drawn review has settled the reading.
    needs_review = report.audit is None
    hints = _review_hints(count_where(counts, _needs_review))
    if needs_review:
        yield from (Message(cause, *hints) for cause in _about_reading(report, counts))
    if report.cut_off > _MANY_CUT_OFF * report.n:
        yield Message(
            f"{report.cut_off:,} of {report.n:,} responses were cut off. "
            "Allow the model more tokens."
        )
    if needs_review and report.check:
        yield from (Message(cause, *hints) for cause in _about_check(report.check, report.n))
    yield from _about_letters(report, counts)
