"""Show why a response was read as it was: the verdict, a quotation, and the whole text once."""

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
from tram_eval.page import display
from tram_eval.page.display import CONTROLS, framed, shortened
from tram_eval.page.marked_text import marked, quotation
from tram_eval.reports.render.text import escape, isolated, sentence
from tram_eval.scoring.explanation import Explanation

_MOST_STRETCHES = 200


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


def _options(asked: Asked, chosen: str) -> str:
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
    asked: Asked, question: str | None, response: str, chosen: str = "", more: str = ""
) -> str:
    """The response as it was drawn, beside its question."""
    asking = f'<p class="caption">Question</p><div class="asked">{marked(question or "")}</div>'
    return framed(
        f'<div class="context"><div><p class="caption">Response</p>{response}</div>'
        f"<div>{asking * bool(question)}{_options(asked, chosen)}{more}</div></div>"
    )


def boxed(response: str) -> str:
    return f'<div class="response" tabindex="0">{response or "(empty)"}</div>'


def evidence_of(
    asked: Asked, extractor: str, answer: Answer, question: str | None = None
) -> tuple[str, str]:
    """The letter with its quotation, and the whole response with all that bears on it."""
    text, spans, asides, steps = asked.response, [answer.span] if answer.span else [], [], ""
    if extractor == "robust":
        text, read, trace = explanation = Explanation.of(*asked)
        spans, asides = explanation.evidence() if spans else [], trace.asides[:_MOST_STRETCHES]
        # Where the prompt opened the reasoning, the response alone does not show why.
        steps = "" if read.rule != answer.rule == UNFINISHED.rule else _steps(explanation)
    reason = "by the rule" if answer.letter else "for the reason"
    notes = [f"In doubt: {answer.doubt}."] if answer.doubt else []
    verdict = framed(
        f'<p><span class="letter">{answer.letter or "No answer"}</span> '
        f"read by {extractor}, {reason} “{answer.rule}”</p>"
        f'<div class="evidence">{quotation(text, spans)}</div>'
        + "".join(
            f'<p class="warning">{escape(each)}</p>' for each in (*notes, *_hints(asked, answer))
        )
    )
    whole, others = boxed(marked(text, spans, asides)) + steps, _others(asked, extractor)
    return verdict, context_of(asked, question, whole, answer.letter or "", others)
