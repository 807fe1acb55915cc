"""The strict and cascade extractors: published rules, less their habit of reading words."""

import re
from collections.abc import Iterable

from tram_eval.core.answer import Answer, no_answer

# It opens with a literal, which `re` finds many times faster, and at that literal's rarest letter.
_STRICT = re.compile(r"wer is (?<=[Tt]he final answer is )(?:[^\w\n]|_)([A-D])(?:[^\w\n]|_)")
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
