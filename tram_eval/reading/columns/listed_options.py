"""Find options in running text, by their labels: as people type them, and as prompts show them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.robust.mentions.labelling import USUAL_ORDERS

_Series = Sequence[str]
_LETTERED: Sequence[_Series] = (LETTERS, LETTERS.lower())
_OTHERS: Sequence[_Series] = (
    [str(number) for number in range(1, 27)],
    ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"),
    *(*USUAL_ORDERS, "أبجده"),
)
_ANY_SERIES = (*_LETTERED, *_OTHERS, *([each.upper() for each in order] for order in _OTHERS[1:]))
# As "(a)", "a)" or "A.", but not the 1 of "1:30" or the a of "a.m.". A circle needs no mark.
_MARK = r"""\**(?P<bracket>[(\[（])?(?P<label>[①-⓿❶-➓㉠-㉻]|\w{1,4})\**
    (?: [)\]）、][.:]? | (?<!\d)[.:．：](?![^\W\d]\.) | [.:．：](?!\d) | (?<=[①-⓿❶-➓㉠-㉻]) )
    (?:\*\*(?=\s))?"""
_OPENING_A_LINE = re.compile(rf"\n[ \t]*(?:[-*•][ \t])?{_MARK}", re.VERBOSE)
_ANYWHERE = re.compile(rf"(?:[\s,;|，；：:？]|(?=（)){_MARK}", re.VERBOSE)
_NEXT_TURN = re.compile(r"<[|｜]|<\w+_\w+>|\[/INST\]|</s>")
_JOINING = ("", "or", "and")  # As between the labels of "Reply with (A), (B) or (C)."
_LONGEST_PROMPT = 20_000  # Only its end is read.


class Listing(NamedTuple):
    labels: tuple[str, ...]
    options: tuple[str, ...]  # The last runs on to the text's end.
    before: str
    is_set_off: bool  # Its first label opens a line, follows a heading or has brackets.


def _runs(marks: list[re.Match[str]], series: _Series) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for mark in marks:
        if run and len(run) < len(series) and mark["label"] == series[len(run)]:
            run.append(mark)
        # On one line, an option may itself say "both a) and b)".
        elif mark["label"] == series[0] and (
            not run[1:] or mark.string.find("\n", run[-1].end(), mark.end()) >= 0
        ):
            yield run
            run = [mark]
    yield run


def _listing(run: list[re.Match[str]]) -> Listing:
    text, first = run[0].string, run[0]
    ends = [*(mark.start() for mark in run[1:]), len(text)]
    options = (text[mark.end() : end] for mark, end in zip(run, ends, strict=True))
    before = text[: first.start() + 1]
    return Listing(
        tuple(mark["label"] for mark in run),
        tuple(option.strip().rstrip(" ,;|，；") for option in options),
        text[: first.start()].strip(),
        bool(first["bracket"]) or before.rstrip(" \t").endswith(tuple("\n:：?？")),
    )


def last_listing(text: str, orders: Sequence[_Series] = _ANY_SERIES) -> Listing | None:
    """In the first of the series that has one. Labels that open lines go before any inside them."""
    text = "\n" + text
    on_lines, anywhere = list(_OPENING_A_LINE.finditer(text)), None
    for series in orders:
        if run := next((each for each in [*_runs(on_lines, series)][::-1] if each[1:]), None):
            rest = text[run[-1].end() :].partition("\n")[0]
            following = series[len(run) : len(run) + 1]
            if not any(mark["label"] in following for mark in _ANYWHERE.finditer(rest)):
                return _listing(run)
        anywhere = list(_ANYWHERE.finditer(text)) if anywhere is None else anywhere
        for run in [*_runs(anywhere, series)][::-1]:
            if run[1:] and (found := _listing(run)).options[0] not in _JOINING:
                return found
    return None


def _is_worked(line: str, labels: Sequence[str]) -> bool:
    """Whether it ends by giving one of the labels, as an example's answer does."""
    words = re.findall(r"[A-Za-z]+|\w", line[-30:])
    return bool(words) and words[-1] in labels and sum(word in labels for word in words) == 1


def options_in_prompt(prompt: str, labels: Labels) -> Options:
    """Those of the last question, or None where they cannot be told surely."""
    # Numbers and other labels also count steps and statements, so they need declaring.
    found = last_listing(prompt[-_LONGEST_PROMPT:], [labels] if labels else _LETTERED)
    if not found or not found.is_set_off:
        return None
    *others, rest = found.options
    last, _, after = rest.partition("\n")
    options = (*others, _NEXT_TURN.split(last)[0].strip())
    # What follows the last option on its line may be an instruction.
    runs_on = len(options[-1]) > 3 * max(map(len, others)) + 30
    if runs_on or not all(options) or any("\n" in each for each in others):
        return None
    is_example = any(_is_worked(line, found.labels) for line in after.split("\n"))
    marks = (mark["label"] for mark in _OPENING_A_LINE.finditer("\n" + after))
    unmet = set((labels or LETTERS)[len(options) :][:2])
    goes_on = not unmet.isdisjoint(marks)
    return None if is_example or goes_on or last_listing(after) else options
