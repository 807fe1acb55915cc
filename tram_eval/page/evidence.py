"""Show why a response was read as it was: the verdict, a quotation, and the whole text once."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from tram_eval.core.answer import (
    LETTERS,
    NONE_FOUND,
    NUMBER,
    SEVERAL,
    UNFINISHED,
    Answer,
    Labels,
    Options,
)
from tram_eval.core.extractors import EXTRACTORS
from tram_eval.core.robust import Aside, without_own_labels
from tram_eval.page import display
from tram_eval.page.display import CONTROLS, framed
from tram_eval.reports.render.text import escape, isolated, sentence
from tram_eval.scoring.explanation import Explanation
from tram_eval.writing.safe_text import direction_of, shortened

Span = tuple[int, int]
_CONTEXT = 90  # Characters on each side of the evidence.
_LONGEST_MARK = 300
_MOST_STRETCHES = 200


def _directions(text: str) -> dict[int, str]:
    """Where the direction changes. A line with no letters goes with the one before."""
    lines = (line for line in re.finditer(r".+", text) if re.search(r"[^\W\d_]", line[0]))
    runs = groupby(lines, lambda line: direction_of(line[0]))
    return {0: "ltr"} | {next(run).start(): direction for direction, run in runs}


def marked(
    text: str, spans: Sequence[Span] = (), asides: Sequence[Aside] = (), shown: Span | None = None
) -> str:
    first, last = shown or (0, len(text))
    directions = _directions(text)
    starts = sorted(directions)
    edges = {*starts, *chain(*spans, *((each.start, each.end) for each in asides))}
    cuts = sorted({first, last, *(at for at in edges if first < at < last)})

    def kind(piece: Span) -> str:
        return next((what for start, end, what in asides if start <= piece[0] < end), "")

    def direction(piece: Span) -> str:
        return directions[starts[bisect_right(starts, piece[0]) - 1]]

    def drawn(piece: Span) -> str:
        inside = escape(text[slice(*piece)], keep_lines=True)
        if any(start <= piece[0] < end for start, end in spans):
            inside = f"<mark>{inside}</mark>"
        inside = f"…{inside}" if 0 < first == piece[0] else inside
        return f"{inside}…" if piece[1] == last < len(text) else inside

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


class Asked(NamedTuple):
    """A response with its question, in the order that an extractor takes them."""

    response: str
    options: Options
    labels: Labels
    multiple: bool

    def read(self, extractor: str) -> Answer:
        return EXTRACTORS[extractor].read(*self)


def _hints(asked: Asked, answer: Answer) -> Iterator[str]:
    if answer.rule == NUMBER.rule:
        yield f"It states a number. If options were numbered, give their “{CONTROLS['labels']}”."
    elif answer.rule == SEVERAL.rule and not asked.multiple:
        yield f"It names several options. If that was allowed, tick “{CONTROLS['multiple']}”."
    elif answer.rule == NONE_FOUND.rule and asked.options:
        beyond = asked._replace(options=None, labels=None).read("robust").letter
        if beyond and beyond[-1] not in LETTERS[: len(asked.options)]:
            yield f"It names {beyond}, but there are only {len(asked.options)} options."


def options_block(asked: Asked, chosen: str) -> str:
    if not asked.options:
        return '<p class="note">There are no options, so an answer in words cannot be read.</p>'
    texts, labels = without_own_labels(asked.options, asked.labels)
    items = []
    for at, (letter, text) in enumerate(zip(LETTERS, texts, strict=False)):
        label = f" (shown as {isolated(labels[at])})" if labels and at < len(labels) else ""
        style = "option chosen" if letter in chosen else "option"
        items.append(
            f'<p class="{style}"><b>{letter}</b>{label} {isolated(shortened(text, 1000))}</p>'
        )
    return f'<p class="caption">Options</p><div class="options">{"".join(items)}</div>'


def _others(asked: Asked, extractor: str) -> str:
    rows = []
    for name, about in display.EXTRACTORS.items():
        if name == extractor:
            continue
        letter, rule, span = asked.read(name)
        step = f", by the rule “{rule}”" if letter else ""
        rows.append(
            f'<p><b>{name}</b> reads <b class="read">{letter or "no answer"}</b>'
            f'{step}. <span class="note">It {about}</span></p>'
            + quotation(asked.response, [span] if span else [])
        )
    return f'<p class="caption">Other extractors</p><div class="others">{"".join(rows)}</div>'


def _steps(explanation: Explanation) -> str:
    parts = []
    for title, lines in explanation.sections():
        items = "".join(f"<li>{sentence(line)}</li>" for line in lines)
        parts.append(f'<p class="caption">{title}</p><ul>{items}</ul>')
    return f'<div class="steps">{"".join(parts)}</div>'


def context_of(
    asked: Asked, question: str | None, response: str, chosen: str | None = "", more: str = ""
) -> str:
    """The response as it was drawn, beside its question. A `chosen` of None leaves options out."""
    asking = f'<p class="caption">Question</p><div class="asked">{marked(question or "")}</div>'
    options = "" if chosen is None else options_block(asked, chosen)
    return framed(
        f'<div class="context"><div><p class="caption">Response</p>{response}</div>'
        f"<div>{asking if question else ''}{options}{more}</div></div>"
    )


def boxed(response: str) -> str:
    return f'<div class="response" tabindex="0">{response or "(empty)"}</div>'


def evidence_of(
    asked: Asked,
    extractor: str,
    answer: Answer,
    question: str | None = None,
    with_options: bool = True,
) -> tuple[str, str]:
    """The letter with its quotation, and the whole response with all that bears on it."""
    text, spans, asides, steps = asked.response, [answer.span] if answer.span else [], [], ""
    if extractor == "robust":
        text, read, trace = explanation = Explanation.of(*asked)
        spans, asides = explanation.evidence() if spans else [], trace.asides[:_MOST_STRETCHES]
        # Where the prompt opened the reasoning, the response alone does not show why.
        steps = "" if read.rule != answer.rule == UNFINISHED.rule else _steps(explanation)
    reason = "by the rule" if answer.letter else "for the reason"
    notes = [f"Doubtful: {answer.doubt}."] if answer.doubt else []
    verdict = framed(
        f'<p><span class="letter">{answer.letter or "No answer"}</span> '
        f"read by {extractor}, {reason} “{answer.rule}”</p>"
        f'<div class="evidence">{quotation(text, spans)}</div>'
        + "".join(
            f'<p class="warning">{escape(each)}</p>' for each in (*notes, *_hints(asked, answer))
        )
    )
    whole, others = boxed(marked(text, spans, asides)) + steps, _others(asked, extractor)
    chosen = (answer.letter or "") if with_options else None
    return verdict, context_of(asked, question, whole, chosen, others)
