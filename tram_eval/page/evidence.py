"""Show why a response was read as it was: the verdict, a quotation, and the whole text once."""

import itertools
from collections.abc import Iterator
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
from tram_eval.core.robust.question import without_own_labels
from tram_eval.core.robust.trace import Aside
from tram_eval.page import display
from tram_eval.page.display import CONTROLS, framed, shortened
from tram_eval.reports.render.text import escape
from tram_eval.scoring.explanation import Explanation

_CONTEXT = 90  # Characters on each side of the evidence.
_MOST_STRETCHES = 200


class Asked(NamedTuple):
    """A response with its question, in the order that an extractor takes them."""

    response: str
    options: Options
    labels: Labels
    multiple: bool

    def read(self, extractor: str) -> Answer:
        return EXTRACTORS[extractor].read(*self)


def _lines(text: str) -> str:
    return escape(text, keep_lines=True)


def _quotation(response: str, span: tuple[int, int] | None) -> str:
    if not span:
        return ""
    start, end = span
    first, last = max(0, start - _CONTEXT), end + _CONTEXT
    before = "…" * (first > 0) + response[first:start]
    after = response[end:last] + "…" * (last < len(response))
    marked = shortened(response[start:end], 300)
    return f"<blockquote>{_lines(before)}<mark>{marked}</mark>{_lines(after)}</blockquote>"


def _whole(response: str, span: tuple[int, int] | None, aside: list[Aside]) -> str:
    start, end = span or (0, 0)
    cuts = sorted({0, len(response), start, end, *(at for each in aside for at in each[:2])})

    def kind(piece: tuple[int, int]) -> str:
        return next((what for first, last, what in aside if first <= piece[0] < last), "")

    parts = []
    for what, pieces in itertools.groupby(itertools.pairwise(cuts), kind):
        inside = "".join(
            ("<mark>{}</mark>" if start <= first < end else "{}").format(
                _lines(response[first:last])
            )
            for first, last in pieces
        )
        label = f'<span class="aside-label">Set aside: {what}</span>'
        parts.append(f'<span class="aside">{label}{inside}</span>' if what else inside)
    return f'<div class="response" tabindex="0">{"".join(parts) or "(empty)"}</div>'


def _hints(asked: Asked, answer: Answer) -> Iterator[str]:
    if answer.rule == NUMBER.rule:
        yield f"It states a number. If options were numbered, give their “{CONTROLS['labels']}”."
    elif answer.rule == SEVERAL.rule and not asked.multiple:
        yield f"It names several options. If that was allowed, tick “{CONTROLS['multiple']}”."
    elif answer.rule == NONE_FOUND.rule and asked.options:
        beyond = asked._replace(options=None, labels=None).read("robust").letter
        if beyond and beyond[-1] not in LETTERS[: len(asked.options)]:
            yield f"It names {beyond}, but there are only {len(asked.options)} options."


def _options(asked: Asked, chosen: str) -> str:
    if not asked.options:
        return '<p class="note">There are no options, so an answer in words cannot be read.</p>'
    texts, labels = without_own_labels(asked.options, asked.labels)
    items = []
    for at, (letter, text) in enumerate(zip(LETTERS, texts, strict=False)):
        label = f" (shown as {escape(labels[at])})" if labels and at < len(labels) else ""
        style = "option chosen" if letter in chosen else "option"
        items.append(f'<p class="{style}"><b>{letter}</b>{label} {shortened(text, 400)}</p>')
    return f'<p class="caption">Options</p><div class="options">{"".join(items)}</div>'


def _others(asked: Asked, extractor: str) -> str:
    rows = []
    for name, about in display.EXTRACTORS.items():
        if name == extractor:
            continue
        letter, _, span = asked.read(name)
        quoted = f" from “{shortened(asked.response[slice(*span)], 60)}”" if span else ""
        rows.append(
            f'<p><b>{name}</b> reads <b class="read">{letter or "no answer"}</b>{quoted}. '
            f'<span class="note">It {about}</span></p>'
        )
    return f'<p class="caption">Other extractors</p>{"".join(rows)}'


def _steps(explanation: Explanation) -> str:
    parts = []
    for title, lines in explanation.sections():
        items = "".join(f"<li>{escape(line)}</li>" for line in lines)
        parts.append(f'<p class="caption">{title}</p><ul>{items}</ul>')
    return f'<div class="steps">{"".join(parts)}</div>'


def verdict_of(asked: Asked, extractor: str, answer: Answer) -> str:
    """The letter and its evidence, which go at the top."""
    reason = "by the rule" if answer.letter else "for the reason"
    notes = [f"In doubt: {answer.doubt}."] if answer.doubt else []
    return framed(
        f'<p><span class="letter">{answer.letter or "No answer"}</span> '
        f"read by {extractor}, {reason} “{answer.rule}”</p>"
        + _quotation(asked.response, answer.span)
        + "".join(
            f'<p class="warning">{escape(each)}</p>' for each in (*notes, *_hints(asked, answer))
        )
    )


def context_of(asked: Asked, extractor: str, answer: Answer, question: str | None = None) -> str:
    whole = _whole(asked.response, answer.span, [])
    if extractor == "robust":
        text, read, trace = explanation = Explanation.of(*asked)
        whole = _whole(text, answer.span and read.span, trace.asides[:_MOST_STRETCHES])
        # Where the prompt opened the reasoning, the response alone does not show why.
        whole += "" if read.rule != answer.rule == UNFINISHED.rule else _steps(explanation)
    asking = (
        f'<p class="caption">Question</p><div class="asked">{_lines(question)}</div>'
        if question
        else ""
    )
    return framed(
        f'<div class="context"><div><p class="caption">Response</p>'
        f"{whole}</div>"
        f"<div>{asking}{_options(asked, answer.letter or '')}"
        f"{_others(asked, extractor)}</div></div>"
    )
