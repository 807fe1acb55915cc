"""Draw a response with its evidence marked, and each line in its own direction."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain, groupby, pairwise

from tram_eval.core.robust.trace import Aside
from tram_eval.reports.render.text import escape
from tram_eval.writing.safe_text import direction_of

Span = tuple[int, int]
_CONTEXT = 90  # Characters on each side of the evidence.
_LONGEST_MARK = 300


def _turns(text: str) -> dict[int, str]:
    """Where the direction changes. A line with no letters goes with the one before."""
    lines = (line for line in re.finditer(r".+", text) if re.search(r"[^\W\d_]", line[0]))
    runs = groupby(lines, lambda line: direction_of(line[0]))
    return {0: "ltr"} | {next(run).start(): direction for direction, run in runs}


def marked(
    text: str, spans: Sequence[Span] = (), asides: Sequence[Aside] = (), shown: Span | None = None
) -> str:
    first, last = shown or (0, len(text))
    starts = sorted(turns := _turns(text))
    edges = {*starts, *chain(*spans, *((each.start, each.end) for each in asides))}
    cuts = sorted({first, last, *(at for at in edges if first < at < last)})

    def kind(piece: Span) -> str:
        return next((what for start, end, what in asides if start <= piece[0] < end), "")

    def direction(piece: Span) -> str:
        return turns[starts[bisect_right(starts, piece[0]) - 1]]

    def drawn(piece: Span) -> str:
        inside = escape(text[slice(*piece)], keep_lines=True)
        if any(start <= piece[0] < end for start, end in spans):
            inside = f"<mark>{inside}</mark>"
        return "…" * (0 < first == piece[0]) + inside + "…" * (piece[1] == last < len(text))

    parts = []
    for what, pieces in groupby(pairwise(cuts), kind):
        inside = "".join(
            f'<span class="lines" dir="{way}">{"".join(map(drawn, run))}</span>'
            for way, run in groupby(pieces, direction)
        )
        label = f'<span class="aside-label">Set aside: {what}</span>'
        parts.append(f'<span class="aside">{label}{inside}</span>' if what else inside)
    return "".join(parts)


def quotation(text: str, spans: Sequence[Span]) -> str:
    """The evidence, with a little on each side."""
    stretches: list[Span] = []
    for start, end in spans:
        start, end = max(0, start - _CONTEXT), min(end, start + _LONGEST_MARK) + _CONTEXT
        if stretches and start <= stretches[-1][1]:
            start = stretches.pop()[0]
        stretches.append((start, min(end, len(text))))
    inside = "".join(marked(text, spans, shown=each) for each in stretches)
    return inside and f"<blockquote>{inside}</blockquote>"
