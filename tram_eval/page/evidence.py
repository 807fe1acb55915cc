"""What the page shows of why a response was read as it was."""

from collections.abc import Iterator, Sequence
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
from tram_eval.page.display import CONTROLS
from tram_eval.page.marking import Stretch, marked, quotation
from tram_eval.scoring.explanation import Explanation

_MOST_ASIDES = 200


class Asked(NamedTuple):
    """A response with its question, in the order that an extractor takes them."""

    response: str
    options: Options
    labels: Labels
    multiple: bool

    def read(self, extractor: str) -> Answer:
        return EXTRACTORS[extractor].read(*self)


class ShownOption(NamedTuple):
    letter: str
    label: str | None
    text: str
    is_chosen: bool


class OtherReading(NamedTuple):
    extractor: str
    about: str
    answer: Answer
    quotation: list[Stretch]


class Context(NamedTuple):
    """The whole response, with all that bears on it."""

    response: list[Stretch]
    question: list[Stretch]
    options: list[ShownOption]
    steps: Sequence[tuple[str, list[str]]] = ()
    others: Sequence[OtherReading] = ()


class Evidence(NamedTuple):
    extractor: str
    answer: Answer
    quotation: list[Stretch]
    warnings: list[str]
    context: Context


def _warnings(asked: Asked, answer: Answer) -> Iterator[str]:
    if answer.doubt:
        yield f"Doubtful: {answer.doubt}."
    if answer.rule == NUMBER.rule:
        yield f"It states a number. If options were numbered, give their “{CONTROLS['labels']}”."
    elif answer.rule == SEVERAL.rule and not asked.multiple:
        yield f"It names several options. If that was allowed, tick “{CONTROLS['multiple']}”."
    elif answer.rule == NONE_FOUND.rule and asked.options:
        beyond = asked._replace(options=None, labels=None).read("robust").letter
        if beyond and beyond[-1] not in LETTERS[: len(asked.options)]:
            yield f"It names {beyond}, but there are only {len(asked.options)} options."


def _options(asked: Asked, chosen: str) -> list[ShownOption]:
    if not asked.options:
        return []
    texts, labels = without_own_labels(asked.options, asked.labels)
    label_of = dict(zip(LETTERS, labels or (), strict=False))
    return [
        ShownOption(letter, label_of.get(letter), text, is_chosen=letter in chosen)
        for letter, text in zip(LETTERS, texts, strict=False)
    ]


def _other_readings(asked: Asked, extractor: str) -> Iterator[OtherReading]:
    for name, about in display.EXTRACTORS.items():
        if name != extractor:
            answer = asked.read(name)
            spans = [answer.span] if answer.span else []
            yield OtherReading(name, about, answer, quotation(asked.response, spans))


def blind_context(asked: Asked, question: str | None) -> Context:
    """Nothing in it shows how we read the response."""
    return Context(marked(asked.response), marked(question or ""), _options(asked, chosen=""))


def evidence_of(
    asked: Asked, extractor: str, answer: Answer, question: str | None = None
) -> Evidence:
    text = asked.response
    spans = [answer.span] if answer.span else []
    asides: list[Aside] = []
    steps = []
    if extractor == "robust":
        explanation = Explanation.of(*asked)
        text = explanation.response
        asides = explanation.trace.asides[:_MOST_ASIDES]
        if spans:
            spans = explanation.evidence()
        # Where the prompt opened the reasoning, the response alone does not show why.
        if answer.rule != UNFINISHED.rule or explanation.answer.rule == UNFINISHED.rule:
            steps = list(explanation.sections())
    context = Context(
        response=marked(text, spans, asides),
        question=marked(question or ""),
        options=_options(asked, answer.letter or ""),
        steps=steps,
        others=list(_other_readings(asked, extractor)),
    )
    return Evidence(
        extractor=extractor,
        answer=answer,
        quotation=quotation(text, spans),
        warnings=list(_warnings(asked, answer)),
        context=context,
    )
