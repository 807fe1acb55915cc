"""Cut a text into pieces, by its evidence, by what was set aside and by its direction."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from tram_eval.core.robust import Aside
from tram_eval.writing.safe_text import direction_of

Span = tuple[int, int]
_CONTEXT = 90  # Characters on each side of the evidence.
_LONGEST_MARK = 300
_LETTER = re.compile(r"[^\W\d_]")


class Piece(NamedTuple):
    text: str
    is_marked: bool
    follows_a_cut: bool
    precedes_a_cut: bool


class Lines(NamedTuple):
    direction: str
    pieces: list[Piece]


class Stretch(NamedTuple):
    aside: str  # What it was set aside as. It is empty for text that was read.
    lines: list[Lines]


def _turns(text: str) -> dict[int, str]:
    """The new direction, by where it begins. A line with no letters goes with the one before."""
    turns = {0: "ltr"}
    lines = [line for line in re.finditer(r".+", text) if _LETTER.search(line.group())]
    for direction, run in groupby(lines, lambda line: direction_of(line.group())):
        turns[next(run).start()] = direction
    return turns


def marked(
    text: str, spans: Sequence[Span] = (), asides: Sequence[Aside] = (), shown: Span | None = None
) -> list[Stretch]:
    first, last = shown or (0, len(text))
    turns = _turns(text)
    turn_places = sorted(turns)
    edges = set(turns)
    for span in spans:
        edges.update(span)
    for aside in asides:
        edges.update((aside.start, aside.end))
    cuts = sorted({first, last, *(at for at in edges if first < at < last)})

    def aside_at(place: Span) -> str:
        at, _ = place
        return next((what for start, end, what in asides if start <= at < end), "")

    def direction_at(place: Span) -> str:
        at, _ = place
        latest_turn = turn_places[bisect_right(turn_places, at) - 1]
        return turns[latest_turn]

    def piece_at(place: Span) -> Piece:
        at, until = place
        return Piece(
            text=text[at:until],
            is_marked=any(start <= at < end for start, end in spans),
            follows_a_cut=at == first and first > 0,
            precedes_a_cut=until == last and last < len(text),
        )

    stretches = []
    for what, places in groupby(pairwise(cuts), aside_at):
        lines = []
        for direction, run in groupby(places, direction_at):
            lines.append(Lines(direction, list(map(piece_at, run))))
        stretches.append(Stretch(what, lines))
    return stretches


def quotation(text: str, spans: Sequence[Span]) -> list[Stretch]:
    """The evidence, with a little on each side."""
    excerpts: list[Span] = []
    for start, end in spans:
        first = max(0, start - _CONTEXT)
        last = min(min(end, start + _LONGEST_MARK) + _CONTEXT, len(text))
        if excerpts:
            earlier_first, earlier_last = excerpts[-1]
            if first <= earlier_last:
                excerpts.pop()
                first = earlier_first
        excerpts.append((first, last))
    return [each for excerpt in excerpts for each in marked(text, spans, shown=excerpt)]
