"""The strict and cascade extractors, the table of all three, and context-bench's evaluator."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS, Answer, Labels, Options, no_answer
from tram_eval.core.chats import as_response
from tram_eval.core.inputs import as_flag, as_labels, as_options, is_blank, show
from tram_eval.core.problems import Hint, Problem, UsageError
from tram_eval.core.references import NAME_THE_KIND, as_reference
from tram_eval.core.robust import read_robust

# It opens with a literal, which `re` finds many times faster, and at that literal's rarest letter.
_STRICT = re.compile(r"wer is (?<=[Tt]he final answer is )[\W_]([A-D])[\W_](?<=[^\n]{3})")
STRICT_RULE = "final answer phrase"

_NO_MORE_WORD = r"\b(?!['’]\w)"
_PRONOUN = r"I,? +(?!is\b)[^\W\d]"
_CASCADE = {
    "whole response": re.compile(r"\s*([A-Ja-j])\s*\Z").match,
    "answer or choice": re.compile(
        rf"(?i:(?:answer|choice)\s*(?:is|:))\s*\b([A-Ja-j]){_NO_MORE_WORD}"
    ).search,
    "parentheses": re.compile(r"\(([A-Ja-j])\)").search,
    "lone letter": re.compile(rf"\b(?!{_PRONOUN})([A-J]){_NO_MORE_WORD}").search,
}


def read_strict(response: str, *_: object) -> Answer:
    if match := _STRICT.search(response):
        start = match.start() - len("The final ans")
        return Answer(match[1], STRICT_RULE, (start, match.end()))
    return no_answer(response)


def strict_letters(responses: Iterable[str]) -> list[str | None]:
    """The letters alone: building an Answer for each row would double the time."""
    return [match and match[1] for match in map(_STRICT.search, responses)]


def read_cascade(response: str, *_: object) -> Answer:
    for rule, find in _CASCADE.items():
        if match := find(response):
            return Answer(match[1].upper(), rule, match.span(1))
    return no_answer(response)


def strict_rules(letters: list[str | None], responses: list[str]) -> list[str]:
    pairs = zip(letters, responses, strict=True)
    return [STRICT_RULE if letter else no_answer(response).rule for letter, response in pairs]


class _Extractor(NamedTuple):
    read: Callable[[str, Options, Labels, bool], Answer]
    letters: str
    reads_the_question: bool = False  # Its options, its labels and how many may be chosen.

    def can_give(self, letter: str, count: int) -> bool:
        return letter in (LETTERS if count and self.reads_the_question else self.letters)


EXTRACTORS = {
    "strict": _Extractor(read_strict, LETTERS[:4]),
    "cascade": _Extractor(read_cascade, LETTERS[:10]),
    "robust": _Extractor(read_robust, LETTERS[:10], reads_the_question=True),
}


def extractor_named(name: object) -> _Extractor:
    if not isinstance(name, str) or name not in EXTRACTORS:
        raise UsageError(f"Unknown extractor {show(name)}. Use one of: {', '.join(EXTRACTORS)}.")
    return EXTRACTORS[name]


def check_settings(extractor: str, has_labels: bool, has_multiple: bool) -> None:
    if not extractor_named(extractor).reads_the_question and (has_labels or has_multiple):
        raise UsageError(
            f"The {extractor} extractor reads one Latin letter, so it cannot take "
            f"{'labels' if has_labels else 'multiple'}.",
            Hint("Use {}.", "extractor", "robust"),
        )


def extract_answer(
    response: str | None,
    extractor: str = "strict",
    options: Iterable[str] | None = None,
    *,
    labels: str | Iterable[str | int] | None = None,
    multiple: bool = False,
) -> Answer:
    """Read which option a response chose. `options` holds the option texts in letter order.

    `labels` are those that the model saw, and `multiple` allows several options. Both need robust.

    >>> extract_answer("So the final answer is (B).")
    Answer(letter='B', rule='final answer phrase', span=(3, 26))
    >>> extract_answer("Ответ: Б и Г", "robust", labels="АБВГ", multiple=True).letter
    'BD'
    """
    texts = as_options(options)
    seen = as_labels(labels)
    is_multiple = as_flag(multiple)
    check_settings(extractor, bool(seen), is_multiple)
    check_labels(texts, seen)
    return EXTRACTORS[extractor].read(as_response(response), texts, seen, is_multiple)


def check_labels(options: Options, labels: Labels) -> None:
    if options and labels and len(labels) < len(options):
        raise ValueError(
            f"There are {len(options)} options, but {len(labels)} labels. Give a label for each."
        )


class UnreadableReference(Problem):
    """A reference that the extractor can never give. Skipping such rows would bias the score."""


def check_reference(letters: str, options: Options, labels: Labels, extractor: str | None) -> None:
    """Refuse a row that would be wrong whatever the response said."""
    check_labels(options, labels)
    letter = letters[-1]
    count = len(options or labels or ())
    if count and LETTERS.index(letter) >= count:
        kind = "options" if options else "labels"
        hints = [NAME_THE_KIND] if options else []
        raise Problem(
            f"The reference {letters!r} is beyond the row's {count} {kind}. "
            f"Pass all of the {kind}, or correct the reference.",
            *hints,
        )
    if not EXTRACTORS["robust"].can_give(letter, count):
        raise UnreadableReference(
            f"The reference {letters!r} is beyond J. Pass the row's options, and use the robust "
            "extractor."
        )
    if extractor and not EXTRACTORS[extractor].can_give(letter, count):
        raise UnreadableReference(
            f"The reference {letters!r} can never be given by the {extractor} extractor, which "
            f"reads A to {EXTRACTORS[extractor].letters[-1]}.",
            Hint("Use {}.", "extractor", "robust"),
        )


class MultipleChoiceAccuracy:
    """A drop-in for context-bench's evaluator of the same name.

    >>> MultipleChoiceAccuracy().score({"correct_letter": "B"}, {"response": "The answer is B."})
    {'mc_accuracy': 1.0}
    """

    name = "multiple_choice"

    def __init__(self, extractor: str = "cascade") -> None:
        extractor_named(extractor)
        self._extractor = extractor

    def score(self, original: Mapping[str, Any], processed: Mapping[str, Any]) -> dict[str, float]:
        """Score `processed["response"]` against `original["correct_letter"]`."""
        reference = original.get("correct_letter")
        response = processed.get("response")
        if is_blank(reference) or is_blank(response):
            return {"mc_accuracy": 0.0}
        options = as_options(original.get("choices")) if self._extractor == "robust" else None
        letter = as_reference(reference)
        check_reference(letter, options, None, self._extractor)
        answer = extract_answer(response, self._extractor, options)
        return {"mc_accuracy": float(answer.letter == letter)}
