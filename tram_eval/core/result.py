"""From checked rows to the dict that `compute` returns."""

import logging
from collections import Counter
from operator import attrgetter, eq
from typing import Any, NamedTuple

from tram_eval.core.extractors import EXTRACTORS, read_letters
from tram_eval.core.problems import Cure, Message
from tram_eval.core.rows import Rows
from tram_eval.core.tally import Marks, Summary, by_group, macro_average, signature, summarise


def unanswered_warning(unanswered: int, n: int, extractor: str) -> Message:
    others = " or ".join(name for name in EXTRACTORS if name != extractor)
    return Message(
        f"{unanswered:,} of {n:,} responses ({unanswered / n:.1%}) are unanswered under the "
        f'{extractor} extractor, and count as wrong. The expected phrase is "The final answer is '
        '(A)."',
        Cure(f"If the responses word it otherwise, set {{}} to {others}.", "extractor"),
    )


class _Case(NamedTuple):
    group: str | None
    marks: Marks


def _count_cases(rows: Rows, letters: list[str | None]) -> Counter[_Case]:
    counts: Counter[_Case] = Counter()
    if rows.groups:
        cases = Counter(zip(rows.groups, letters, rows.references, strict=True))
        for (group, letter, reference), times in cases.items():
            counts[_Case(group, Marks(1, letter == reference, letter is None))] += times
        return counts
    # Twice as fast as counting pairs, which matters beside the strict extractor.
    right, blank = sum(map(eq, letters, rows.references)), letters.count(None)
    sizes = {
        Marks(1, 1, 0): right,
        Marks(1, 0, 1): blank,
        Marks(1, 0, 0): len(rows) - right - blank,
    }
    return Counter({_Case(None, marks): size for marks, size in sizes.items()})


def _as_dict(summary: Summary) -> dict[str, Any]:
    return {key: list(each) if type(each) is tuple else each for key, each in vars(summary).items()}


def score_rows(rows: Rows, extractor: str, average: bool, details: bool) -> dict[str, Any]:
    letters = read_letters(rows.responses, rows.options, extractor)
    cases, mark = _count_cases(rows, letters), attrgetter("marks")
    overall = summarise(cases, mark)
    if overall.unanswered > overall.n / 2:
        warning = unanswered_warning(overall.unanswered, overall.n, extractor)
        logging.getLogger("tram_accuracy").warning(warning)
    result: dict[str, Any] = _as_dict(overall) if details else {"accuracy": overall.accuracy}
    if not average:
        result["accuracy"] = list(map(int, map(eq, letters, rows.references)))
    if details:
        with_options = len(rows) - rows.options.count(None)
        result |= {"answers": letters, "signature": signature(extractor, len(rows), with_options)}
    if parts := by_group(cases, attrgetter("group")):
        groups = {name: summarise(part, mark) for name, part in parts.items()}
        result["groups"] = {name: _as_dict(summary) for name, summary in groups.items()}
        result["macro_accuracy"] = macro_average(groups.values())
    return result
