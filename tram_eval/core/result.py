"""From checked rows to the dict that `compute` returns."""

import logging
from collections import Counter
from itertools import repeat
from operator import attrgetter, eq
from typing import Any, NamedTuple

from tram_eval.core.advice import about_doubt, about_unanswered, broke_off_often
from tram_eval.core.extractors import EXTRACTORS
from tram_eval.core.published import strict_letters
from tram_eval.core.rows import Rows
from tram_eval.core.tally import Marks, Summary, by_group, macro_average, signature, summarise


class _Case(NamedTuple):
    group: str | None
    marks: Marks


class _Read(NamedTuple):
    letters: list[str | None]
    doubts: list[str | None]  # Empty where the extractor has none.
    reasons: Counter[str]  # Why rows are unanswered.


def _read_rows(rows: Rows, extractor: str) -> _Read:
    if extractor == "strict":
        return _Read(strict_letters(rows.responses), [], Counter())
    read, columns = EXTRACTORS[extractor].read, (rows.options, rows.labels, rows.multiple)
    result = _Read([], [], Counter())
    for answer in map(read, rows.responses, *columns):
        result.letters.append(answer.letter)
        result.doubts.append(answer.doubt)
        if not answer.letter:
            result.reasons[answer.rule] += 1
    return result


def _count_cases(rows: Rows, read: _Read) -> Counter[_Case]:
    counts: Counter[_Case] = Counter()
    if rows.groups or read.doubts:
        groups, doubts = rows.groups or repeat(None), read.doubts or repeat(None)
        cases = Counter(zip(groups, read.letters, rows.references, doubts, strict=False))
        for (group, letter, reference, doubt), times in cases.items():
            counts[_Case(group, Marks.of(letter, reference, bool(doubt)))] += times
        return counts
    # Twice as fast as counting pairs, which matters beside the strict extractor.
    right, blank = sum(map(eq, read.letters, rows.references)), read.letters.count(None)
    wrong = len(rows) - right - blank
    sizes = {Marks(1, 1, 0): right, Marks(1, 0, 1): blank, Marks(1, 0, 0): wrong}
    return Counter({_Case(None, marks): size for marks, size in sizes.items()})


def _as_dict(summary: Summary) -> dict[str, Any]:
    return {key: list(each) if type(each) is tuple else each for key, each in vars(summary).items()}


def score_rows(rows: Rows, extractor: str, average: bool, details: bool) -> dict[str, Any]:
    read = _read_rows(rows, extractor)
    letters, cases, mark = read.letters, _count_cases(rows, read), attrgetter("marks")
    overall = summarise(cases, mark)
    warnings = list(about_doubt(overall))
    # Fewer are worth a warning where a setting, or more tokens, would cure them.
    if overall.unanswered > overall.n / 10:
        warning = about_unanswered(overall, extractor, read.reasons, any(rows.options))
        has_cure = warning.cures or broke_off_often(read.reasons, overall.unanswered)
        if overall.unanswered > overall.n / 2 or (extractor == "robust" and has_cure):
            warnings.insert(0, warning)
    for warning in warnings:
        logging.getLogger("tram_accuracy").warning(warning)
    result: dict[str, Any] = _as_dict(overall) if details else {"accuracy": overall.accuracy}
    if not average:
        result["accuracy"] = list(map(int, map(eq, letters, rows.references)))
    if details:
        with_options = len(rows) - rows.options.count(None)
        signed = signature(extractor, len(rows), with_options, set(rows.labels), sum(rows.multiple))
        result |= {"answers": letters, "signature": signed}
    if parts := by_group(cases, attrgetter("group")):
        groups = {name: summarise(part, mark) for name, part in parts.items()}
        result["groups"] = {name: _as_dict(summary) for name, summary in groups.items()}
        result["macro_accuracy"] = macro_average(groups.values())
    return result
