"""From checked rows to the dict that `compute` returns, and the warnings that a score needs."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import compress, repeat
from operator import attrgetter, eq, not_
from typing import Any, NamedTuple

from tram_eval.core.answer import BROKE_OFF, NUMBER, SEVERAL, UNFINISHED
from tram_eval.core.extractors import strict_letters, strict_rules
from tram_eval.core.inputs import show
from tram_eval.core.problems import Hint, Message
from tram_eval.core.rows import Rows
from tram_eval.core.tally import Marks, Summary, by_group, macro_average, signature, summarise

_WIDE_RANGE = 0.02
_TELLING_SHARE = 0.3  # Of the unanswered rows.
_SAMPLE_SIZE = 100
_HINTS = {
    NUMBER.rule: Hint(
        "Many state a number: if the options were numbered, set {} to 1234.", "labels"
    ),
    SEVERAL.rule: Hint("Many name several options: if that was allowed, use {}.", "multiple", True),
}


def is_common(rule: str, reasons: Mapping[str, int], unanswered: int) -> bool:
    return reasons.get(rule, 0) >= _TELLING_SHARE * unanswered


def more_tokens_advice(reasons: Mapping[str, int]) -> str:
    count = reasons[BROKE_OFF.rule]
    return f"{count:,} stop in mid-sentence or loop: allow the model more tokens."


def unanswered_warning(
    summary: Summary, extractor: str, reasons: Mapping[str, int], has_options: bool
) -> Message:
    """`reasons` counts the unanswered rows by rule."""
    count = summary.unanswered
    n = summary.n
    opening = f"{count:,} of {n:,} responses ({count / n:.1%}) are unanswered"
    if extractor != "robust":
        return Message(
            f"{opening} under the {extractor} extractor, and count as wrong. The expected phrase "
            'is "The final answer is (A)."',
            Hint("If the responses word it otherwise, use {}.", "extractor", "robust"),
        )
    cause = f"{opening}, and count as wrong. Read some of them before you publish the score."
    hints = [hint for rule, hint in _HINTS.items() if is_common(rule, reasons, count)]
    if reasons.get(UNFINISHED.rule) == n:
        cause += (
            " None closes its reasoning. Allow the model more tokens; or, if a server removed the"
            " reasoning, take its opening mark off the prompts."
        )
    elif is_common(BROKE_OFF.rule, reasons, count):
        cause += f" {more_tokens_advice(reasons)}"
    if not has_options:
        cause += " Without the options, no answer in words can be read, so pass the options."
    return Message(cause, *hints)


def doubt_warnings(summary: Summary, figure: str = "accuracy") -> Iterator[Message]:
    low, high = summary.accuracy_range
    if summary.doubtful > _WIDE_RANGE * summary.n:
        yield Message(
            f"{summary.doubtful:,} of {summary.n:,} responses are doubtful, so the {figure} could "
            f"lie anywhere from {low:.1%} to {high:.1%}. Check them before you publish the score."
        )


class _Case(NamedTuple):
    group: str | None
    marks: Marks


class _Read(NamedTuple):
    letters: list[str | None]
    doubts: list[str | None]  # Empty where the extractor has none.
    rules: list[str]  # Empty under strict, where they are seldom wanted.


def _read_rows(rows: Rows, extractor: str) -> _Read:
    if extractor == "strict":
        return _Read(strict_letters(rows.responses), [], [])
    result = _Read([], [], [])
    for answer in rows.answers(extractor):
        result.letters.append(answer.letter)
        result.doubts.append(answer.doubt)
        result.rules.append(answer.rule)
    return result


def _count_cases(rows: Rows, read: _Read) -> Counter[_Case]:
    counts: Counter[_Case] = Counter()
    if rows.groups or read.doubts:
        groups = rows.groups or repeat(None)
        doubts = read.doubts or repeat(None)
        cases = Counter(zip(groups, read.letters, rows.references, doubts, strict=False))
        for (group, letter, reference, doubt), times in cases.items():
            counts[_Case(group, Marks.of(letter, reference, bool(doubt)))] += times
        return counts
    # Twice as fast as counting pairs, which matters beside the strict extractor.
    right = sum(map(eq, read.letters, rows.references))
    unanswered = read.letters.count(None)
    counts[_Case(None, Marks(samples=1, right=1, unanswered=0))] = right
    counts[_Case(None, Marks(samples=1, right=0, unanswered=1))] = unanswered
    counts[_Case(None, Marks(samples=1, right=0, unanswered=0))] = len(rows) - right - unanswered
    return counts


def _as_dict(summary: Summary) -> dict[str, Any]:
    """An interval is a list, as in JSON."""
    return {key: list(each) if type(each) is tuple else each for key, each in vars(summary).items()}


def _warnings(
    rows: Rows, read: _Read, overall: Summary, extractor: str
) -> Iterator[tuple[str, str]]:
    """Each warning comes with its kind, so that a metric object can give it only once."""
    # Under half is worth a warning only where a setting, or more tokens, would help.
    if overall.unanswered > overall.n / 10:
        reasons = Counter(compress(read.rules, map(not_, read.letters)))
        warning = unanswered_warning(overall, extractor, reasons, any(rows.options))
        has_hint = warning.hints or is_common(BROKE_OFF.rule, reasons, overall.unanswered)
        if overall.unanswered > overall.n / 2 or (extractor == "robust" and has_hint):
            yield f"unanswered under {extractor}", warning
    yield from (("doubt", warning) for warning in doubt_warnings(overall))


def second_opinion(rows: Rows) -> str | None:
    """A warning, where robust reads a sample of the rows otherwise than strict does."""
    step = math.ceil(len(rows) / _SAMPLE_SIZE)
    sample = rows.picked(range(0, len(rows), step))
    sample.use_prompts("robust")
    strict = _read_rows(sample, "strict").letters
    robust = _read_rows(sample, "robust").letters
    differing = [at for at in range(len(sample)) if strict[at] != robust[at]]
    if not differing:
        return None
    first = differing[0]
    return (
        'The default extractor, strict, reads only "The final answer is (A)." The robust extractor '
        f"reads {len(differing)} of {len(sample)} sampled responses differently. In "
        f"{show(sample.responses[first])}, strict finds {strict[first] or 'no answer'} and robust "
        f"{robust[first] or 'no answer'}. To score what the model chose, call "
        'compute(..., extractor="robust"). To keep the published metric, pass extractor="strict".'
    )


def _details(rows: Rows, read: _Read, extractor: str) -> dict[str, Any]:
    return {
        "answers": read.letters,
        "signature": signature(
            extractor,
            n=len(rows),
            with_options=len(rows) - rows.options.count(None),
            labels=set(rows.labels),
            multiple=sum(rows.multiple),
        ),
        "rules": read.rules or strict_rules(read.letters, rows.responses),
        "doubts": read.doubts or [None] * len(rows),
    }


def score_rows(
    rows: Rows, extractor: str, average: bool, details: bool, warn: Callable[[str, str], object]
) -> dict[str, Any]:
    rows.use_prompts(extractor)
    read = _read_rows(rows, extractor)
    cases = _count_cases(rows, read)
    mark = attrgetter("marks")
    overall = summarise(cases, mark)
    for kind, warning in _warnings(rows, read, overall, extractor):
        warn(kind, warning)
    result: dict[str, Any] = _as_dict(overall) if details else {"accuracy": overall.accuracy}
    if not average:
        result["accuracy"] = list(map(int, map(eq, read.letters, rows.references)))
    if details:
        result |= _details(rows, read, extractor)
    if parts := by_group(cases, attrgetter("group")):
        groups = {name: summarise(part, mark) for name, part in parts.items()}
        result["groups"] = {name: _as_dict(summary) for name, summary in groups.items()}
        result["macro_accuracy"] = macro_average(groups.values())
    return result
