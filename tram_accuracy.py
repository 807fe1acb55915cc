"""TRAM Accuracy: read which option a response chose, and score it.

This file is generated, because `evaluate.load` fetches one script alone. Its source is in
tram_eval/core: edit that, then run `python tools/bundle.py`.

The metric is the class TRAMAccuracy, at the end. Above it lies each module that it needs, under
the module's path.
"""

import bisect
import datasets
import evaluate
import functools
import itertools
import json
import logging
import math
import numbers
import os
import re
import reprlib
import socket
import string
import sys
import threading
import time
import unicodedata
import uuid
import weakref
from collections import Counter
from collections.abc import Callable
from collections.abc import Collection
from collections.abc import Iterable
from collections.abc import Iterator
from collections.abc import Mapping
from collections.abc import Sequence
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import field
from enum import Enum
from enum import IntEnum
from fractions import Fraction
from itertools import repeat
from operator import attrgetter
from operator import eq
from operator import itemgetter
from pathlib import Path
from typing import Any
from typing import NamedTuple
from typing import TypeVar

# evaluate's cache ignores what follows a hash sign, even in a string, but sees this.
_SOURCE_DIGEST = "b8e5d79b7754088a6e8e1e5c15e0e240aba3c2ac96a048dce8f373eb28fad7b5"


# --- tram_eval/core/answer.py ---------------------------------------------------------------------
# What an extractor gives.

LETTERS = string.ascii_uppercase
Options = tuple[str, ...] | None
Labels = tuple[str, ...] | None


class _AnswerFields(NamedTuple):
    letter: str | None
    """The chosen option, or None where there is no answer. Several are their letters in order."""
    rule: str
    """The rule that fired, or the reason that none did."""
    span: tuple[int, int] | None
    """The start and end of the evidence in the response as given."""


class Answer(_AnswerFields):
    """What an extractor read in one response. It unpacks to, and equals, its three fields."""

    doubt: str | None = None
    """Why a person should check the letter."""

    def __new__(
        cls, letter: str | None, rule: str, span: tuple[int, int] | None, doubt: str | None = None
    ) -> "Answer":
        answer = tuple.__new__(cls, (letter, rule, span))
        if doubt:
            answer.doubt = doubt
        return answer


_EMPTY = Answer(None, "empty", None)
NONE_FOUND = Answer(None, "none found", None)
NUMBER = Answer(None, "a number", None)
SEVERAL = Answer(None, "several options", None)
UNFINISHED = Answer(None, "unfinished reasoning", None)


def no_answer(response: str) -> Answer:
    return NONE_FOUND if response and not response.isspace() else _EMPTY


# --- tram_eval/core/inputs.py ---------------------------------------------------------------------
# Check one value that a caller gave. A bad one raises ValueError, with its cure.

_LABEL_SEPARATOR = re.compile(r"[\s,;、，،|/]+")
_FLAGS = dict.fromkeys(("true", "yes", "1", "1.0"), True) | dict.fromkeys(
    ("false", "no", "0", "0.0"), False
)


def show(value: object) -> str:
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 60
    return shortener.repr(value)


def is_missing(value: object) -> bool:
    if isinstance(value, numbers.Real):
        return bool(value != value)
    # By name, because pandas is not ours to import.
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def is_blank(value: object) -> bool:
    return not value.strip() if isinstance(value, str) else is_missing(value)


def as_list(name: str, values: Any) -> list[Any]:
    """Copy a column's pointers, not its text."""
    if type(values) is getattr(sys.modules.get("datasets"), "Column", None):
        return list(values[:])  # Iterating would decode one row at a time.
    is_table = hasattr(values, "columns") or getattr(values, "ndim", 1) == 0
    if is_table or isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise ValueError(
            f"{name} must be a list, not the {type(values).__name__} {show(values)}. "
            "Pass one column, or put a single value in a list."
        )
    if isinstance(values, Set):
        raise ValueError(f"{name} is a set, which has no order. Pass a list.")
    for method in ("to_pylist", "tolist"):
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def is_conversation(values: Sequence[Any]) -> bool:
    """Chat messages, of which one at least is the assistant's."""
    roles = [each.get("role") if isinstance(each, Mapping) else None for each in values]
    return all(roles) and "assistant" in roles


def _message_text(message: Mapping[str, Any]) -> str:
    """Thinking blocks and tool calls are not the response."""
    if not isinstance(content := message.get("content"), list):
        return as_response(content)
    parts = (each for each in content if isinstance(each, Mapping))
    return "\n".join(
        as_response(part.get("text"))
        for part in parts
        if part.get("type") in ("text", "output_text")
    )


def as_response(value: object) -> str:
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    messages: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
    if is_conversation(messages):
        replies = [each for each in messages if each["role"] == "assistant"]
        return next(filter(None, map(_message_text, reversed(replies))), "")
    raise ValueError(
        f"The prediction {show(value)} is {type(value).__name__}, not text. "
        "Pass the response as one string, or None where there is none."
    )


def as_options(value: Any) -> Options:
    if type(value) in (list, tuple) and 0 < len(value) <= len(LETTERS):
        try:
            "".join(value)  # The quickest proof that every item is text.
        except TypeError:
            pass
        else:
            return tuple(value)
    if is_missing(value):
        return None
    if isinstance(value, Mapping):
        by_letter = {str(key).strip().upper(): text for key, text in value.items()}
        if sorted(by_letter) != list(LETTERS[: len(value)]):
            raise ValueError(
                f"The options {show(value)} are not keyed A, B, C and so on. "
                "Pass a list of their texts in letter order."
            )
        value = [by_letter[letter] for letter in sorted(by_letter)]
    texts = as_list("A row's options", value)
    while texts and is_missing(texts[-1]):  # Tables pad their shorter rows.
        texts.pop()
    if len(texts) > len(LETTERS):
        raise ValueError(f"There are {len(texts)} options. Pass at most 26, one for each letter.")
    for text in texts:
        if not isinstance(text, str | numbers.Real) and not is_missing(text):
            raise ValueError(f"The option {show(text)} is not text. Pass a string for each.")
    return tuple("" if is_missing(text) else str(text) for text in texts) or None


def as_group(value: object) -> str:
    if isinstance(value, str | numbers.Real) and not is_missing(value):
        return str(value)
    raise ValueError(f"The group {show(value)} is not a name. Give every row a string.")


def are_all_text(values: Iterable[Any]) -> bool:
    """`startswith` checks each item's type four times as fast as a loop, and here matches none."""
    try:
        return not "".startswith(tuple(values), 1)
    except TypeError:
        return False


def as_labels(value: Any) -> Labels:
    """The labels that a model saw: a list, or a string such as "1234", "কখগঘ" or "I,II,III"."""
    if is_blank(value):
        return None
    if isinstance(value, str):
        parts = _LABEL_SEPARATOR.split(value.strip())
        items: Sequence[Any] = parts if parts[1:] else _characters(value.strip())
    else:
        items = as_list("A row's labels", value)
    labels = tuple(str(item).strip().strip("()[].") for item in items if not is_blank(item))
    if not labels:
        return None
    is_distinct = len({label.lower() for label in labels}) == len(labels)
    are_words = all(label and not _LABEL_SEPARATOR.search(label) for label in labels)
    if not (2 <= len(labels) <= len(LETTERS) and is_distinct and are_words):
        raise ValueError(
            f"The labels {show(value)} are not 2 to 26 different labels. Give a row's labels "
            'together, as in "1234" or "I,II,III".'
        )
    return labels


def _characters(text: str) -> list[str]:
    """Each character with its combining marks."""
    characters: list[str] = []
    for each in unicodedata.normalize("NFC", text):
        if characters and unicodedata.category(each).startswith("M"):
            characters[-1] += each
        else:
            characters.append(each)
    return characters


def as_flag(value: object) -> bool:
    """Whether a row allows several options."""
    if is_blank(value):
        return False
    if (flag := _FLAGS.get(str(value).strip().lower())) is None:
        raise ValueError(
            f"{show(value)} does not say whether several options are allowed. Give True or False."
        )
    return flag


# --- tram_eval/core/problems.py -------------------------------------------------------------------
# Errors and warnings that carry their cause, and apart from it the settings that cure them.

class Cure(NamedTuple):
    """A sentence with {} where a front end names the setting: as a flag, a keyword or a control."""

    sentence: str
    setting: str
    value: Any = None


def as_keyword(cure: Cure) -> str:
    return f"{cure.setting}={'' if cure.value is None else repr(cure.value)}"


class Message(str):
    """A cause and its cures. As a string, it names the settings as Python's keywords."""

    cause: str
    cures: tuple[Cure, ...]

    def __new__(cls, cause: str, *cures: Cure) -> "Message":
        if isinstance(cause, Message):
            cures = (*cause.cures, *cures)
            cause = cause.cause
        message = super().__new__(cls, _with_cures(cause, cures, as_keyword))
        message.cause, message.cures = cause, cures
        return message

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.cause, *self.cures

    def after(self, opening: str) -> "Message":
        return Message(opening + self.cause, *self.cures)

    def worded(self, name: Callable[[Cure], str | None]) -> str:
        """`name` gives None for a setting that a front end lacks, whose cure is then left out."""
        return _with_cures(self.cause, self.cures, name)


def _with_cures(cause: str, cures: Iterable[Cure], name: Callable[[Cure], str | None]) -> str:
    sentences = (cure.sentence.replace("{}", named) for cure in cures if (named := name(cure)))
    return " ".join([cause, *sentences])


class Problem(ValueError):
    """An error that the user can cure."""

    def __init__(self, cause: str, *cures: Cure) -> None:
        self.message = Message(cause, *cures)
        super().__init__(self.message)


class UsageError(Problem):
    """The arguments do not make sense."""


def message_of(error: Exception) -> Message:
    return error.message if isinstance(error, Problem) else Message(str(error))


def refuse_keywords(given: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    if names := ", ".join(repr(name) for name in given if name not in known):
        raise UsageError(f"Unknown keyword {names}. Use: {', '.join(known)}.")


# --- tram_eval/core/published.py ------------------------------------------------------------------
# The strict and cascade extractors: published rules, whose answers never change.

# The published pattern is `[Tt]he final answer is .([A-D]).`. This one matches the same text but
# opens with a literal, which `re` finds many times faster, and at that literal's rarest letter.
_STRICT = re.compile(r"wer is (?<=[Tt]he final answer is ).([A-D]).")
STRICT_RULE = "final answer phrase"

_CASCADE = {
    "whole response": re.compile(r"\s*([A-Ja-j])\s*\Z").match,
    "answer or choice": re.compile(r"(?i:(?:answer|choice)\s*(?:is|:))\s*([A-Ja-j])").search,
    "parentheses": re.compile(r"\(([A-Ja-j])\)").search,
    "lone letter": re.compile(r"\b([A-Ja-j])\b").search,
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


# --- tram_eval/core/robust/text/characters.py -----------------------------------------------------
# Even out the ways in which one character is written, without moving any.

_SAME_AS = {
    " ": "\u00a0\u1680\u202f\u205f\u2060\u3000\ufeff\u061c\u200b\u200e\u200f"
    + "".join(map(chr, [*range(0x2000, 0x200B), *range(0x202A, 0x202F), *range(0x2066, 0x206A)])),
    "'": "’‘ʼ׳",
    '"': "“”„«»「」『』",
    "[": "【〔",
    "]": "】〕",
    ",": "،",
    "?": "؟",
    ";": "؛",
    ":": "∶",
    "。": "।۔։።။",
    "I": "İ",  # It would lower-case to two characters.
    "ا": "أإآ",
    "ي": "ی",
    "ك": "ک",
}
_PLAIN = {odd: usual for usual, odds in _SAME_AS.items() for odd in odds}
_PLAIN |= {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # Full width.
_ZEROS = (0x660, 0x6F0, 0x966, 0x9E6, 0xA66, 0xAE6, 0xBE6, 0xC66, 0xCE6, 0xD66, 0xE50, 0x1040)
_PLAIN |= {chr(zero + digit): str(digit) for zero in _ZEROS for digit in range(10)}
_ODD = re.compile(f"[{''.join(_PLAIN)}]")
_BENGALI_COLON = re.compile(r"ঃ(?![\u0980-\u09ff])")

LATIN = "a-zß-öø-ɏ\u0300-\u036f\u1e00-\u1eff"
# Words in these scripts are not spaced, or take their particles on.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3130-\u318f\u3400-\u9fff\uac00-\ud7af"
# With their combining marks, which `\w` leaves out.
SPACED = (
    "\u0370-\u05bd\u05c1-\u05f2\u0610-\u0669\u066e-\u0dff\u0e80-\u1dff\u1f00-\u1fff\u200c\u200d"
)
LAYOUT = r"\\(?:text[a-z]*|math(?:rm|bf|it|sf)|bf|left|right|large|underline|displaystyle|q?quad)"


def plain_text(text: str) -> str:
    if text.isascii():
        return text
    text = _ODD.sub(lambda match: _PLAIN[match[0]], text)
    return _BENGALI_COLON.sub(":", text) if "ঃ" in text else text


# --- tram_eval/core/robust/mentions/labelling.py --------------------------------------------------
# The labels that the model saw, and the place that each stands for.

# Labels in their script's usual order. With none declared, each is read by its place here.
USUAL_ORDERS = (
    *("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮", "❶❷❸❹❺❻❼❽❾❿", "➀➁➂➃➄", "⑴⑵⑶⑷⑸", "ⓐⓑⓒⓓⓔⓕⓖⓗⓘⓙ", "абвгд", "אבגדה"),
    *("কখগঘঙ", "कखगघङ", "अबसद", "กขคงจ", "가나다라마", "㉠㉡㉢㉣㉤", "アイウエオ", "ابجده"),
    ("الف", "ب", "ج", "د", "هـ"),
)
_GREEK_ORDER = "αβγδε"  # Outside Greek text these are symbols.
# Cyrillic and Greek capitals, and the Latin ones that they look like, all in lower case.
_LOOKS_LIKE = dict(zip("авсеαβε", "abceabe", strict=True))
_FOREIGN = "".join(each for order in USUAL_ORDERS for each in order if len(each) == 1) + "се"
FOREIGN_LABELS = _FOREIGN + _FOREIGN.upper() + _GREEK_ORDER.upper()


class Labelling(NamedTuple):
    places: dict[str, int]  # By token, in lower case. A place may lie past the last option.
    declared: frozenset[str]
    uncertain: frozenset[str]  # These look like a label of another place.
    shape: re.Pattern[str]  # A token that may be a position, or several labels run together.
    sign: re.Pattern[str]  # It finds a label that needs no cue, in text that keeps its case.


@functools.lru_cache(maxsize=256)
def labelling_for(labels: Labels, count: int, is_greek: bool) -> Labelling:
    """`count` is the number of options."""
    places = {letter: place for place, letter in enumerate(string.ascii_lowercase)}
    for order in (*USUAL_ORDERS, _GREEK_ORDER * is_greek):
        places |= {label: place for place, label in enumerate(order)}
    places |= {twin: places[_LOOKS_LIKE[twin]] for twin in "все"}
    declared = {plain_text(label).lower(): place for place, label in enumerate(labels or ())}
    uncertain = set() if "в" in declared else {"в"}
    for foreign, latin in _LOOKS_LIKE.items():
        if foreign in declared and latin not in declared and places[latin] != declared[foreign]:
            places[latin] = declared[foreign]
            uncertain.add(latin)
    if all(map(str.isdecimal, declared)) and declared:  # Numbers may come in circles.
        places |= {each: declared.get(str(n), count) for n, each in enumerate(USUAL_ORDERS[0], 1)}
    places |= declared
    inside = "".join(each for each, place in places.items() if len(each) == 1 and place < count)
    shape = re.compile(rf"[1-9]\d?|[{re.escape(inside)}]{{2,{max(count, 2)}}}")
    return Labelling(
        places, frozenset(declared), frozenset(uncertain), shape, _sign(places, declared, count)
    )


def _sign(places: Collection[str], declared: Collection[str], count: int) -> re.Pattern[str]:
    small = f"a-{string.ascii_lowercase[count - 1]}"
    foreign = "".join(each + each.upper() for each in places if not each[1:] and not each.isascii())
    # One class comes first, which `re` scans for quickly. Each of these then looks back at it.
    capital = (
        r"(?<=[A-Z])(?<![A-Za-z\d\\^°].)(?<![\w}][_(\[].)(?<![_^]\{.)"
        r"(?:(?=[)\]:*]|[.!,](?!\w)|[ \r]*(?:\n|\Z)| because| ?[^\0-\u036f\u2000-\u2bff])"
        r"|(?<=[\n*(\[>].)(?![\w ^]{2}))"
    )
    bracketed = rf"(?:(?<=[\s*][{small}]\))|(?<=\W\([{small}]\)))(?! [\w$\\])"
    item = (
        rf"(?<=\n)[ *#(-]{{0,6}}(?:[{small}](?:[.:*)]| ?[^\0-\u036f]|\s*\n)"
        rf"|[{small.upper()}]\b(?! [a-z=]))"
    )
    other_script = rf"(?<=[{foreign}])(?<![^\W\d].)(?![^\W\d]{{4}})"
    signs = rf"[{small.upper()})\n{foreign}](?:{capital}|{bracketed}|{item}|{other_script})"
    own = "|".join(map(re.escape, declared))
    return re.compile(signs + rf"|(?<![A-Za-z\d])(?i:{own})(?![A-Za-z\d])" * bool(own))


# --- tram_eval/core/robust/question.py ------------------------------------------------------------
# What is known of the question: its options' texts, their labels, and how many may be chosen.

_UNKNOWN_COUNT = 10  # With no options and no labels, letters run to J.
_OWN_LABEL = re.compile(
    r"\s*(?:[(\[](\w{1,3})[)\]]|(\w{1,3})(?:[)、]|[.:](?!\d))|([①-⑮]))[.:]?\s*(?=[^\s,;])"
)
_CUT_TEXT = 6  # This much of an option shows it, where the reply breaks off.
_BEFORE_TEXT = re.compile(r"""[ \t.:,*_()"$=–—、-]{0,8}(?:\\text\{ ?)?""")
_WORD_OR_LAYOUT = re.compile(rf"{LAYOUT}|([^\W_]+)")
_WORD_GOES_ON = re.compile(r"(?<=[a-z\d])(?:[a-z\d]|[.:,]\d)")


def has_own_labels(options: Options) -> bool:
    """A first look, at the second option."""
    second = options[1][:9] if options and len(options) > 1 else ""
    return not second[:4].isalpha() and bool(_OWN_LABEL.match(plain_text(second)))


def without_own_labels(options: tuple[str, ...], labels: Labels) -> tuple[tuple[str, ...], Labels]:
    """Take the labels off options such as "B. Tuesday". They are the labels, if none are given."""
    if not has_own_labels(options):
        return options, labels
    matches = [_OWN_LABEL.match(plain_text(option)) for option in options]
    own = tuple(match[match.lastindex or 0].lower() for match in matches if match)
    places = labelling_for(labels, len(options), True).places
    in_order = [places.get(label) for label in own] == list(range(len(options)))
    if not in_order and own != tuple(str(number + 1) for number in range(len(options))):
        return options, labels
    texts = tuple(
        text[match.end() :] for text, match in zip(options, matches, strict=True) if match
    )
    is_latin = own[1] == "b"
    return texts, labels or (None if is_latin else own)


def count_of(options: Options, labels: Labels) -> int:
    return len(options or labels or ()) or _UNKNOWN_COUNT


class Question:
    def __init__(self, options: Options, labels: Labels, multiple: bool) -> None:
        self.given, labels = without_own_labels(options or (), labels)
        self.count = count_of(options, labels)
        self.labels = labels and labels[: self.count]
        self.letters = LETTERS[: self.count]
        self.multiple = multiple

    def option(self, place: int) -> str:
        """An option's text as it would stand in a reply in lower case; empty if not known."""
        if place >= len(self.given):
            return ""
        return plain_text(self.given[place]).lower().rstrip(' .。$*_"').lstrip(' $*_"')

    @functools.cached_property
    def options(self) -> list[str]:
        return list(map(self.option, range(len(self.given))))

    @functools.cached_property
    def all_text(self) -> str:
        """For a cheap look that spares most replies any work on each option."""
        return plain_text("\n".join(self.given)).lower()

    def end_of_text(self, place: int, lowered: str, at: int, exactly: bool = False) -> int | None:
        """Where an option's text ends, if it follows the label that ends at `at`."""
        lead = _BEFORE_TEXT.match(lowered, at)
        start = lead.end() if lead else at
        if lowered[start : start + 1] in "\r\n" or not (option := self.option(place)):
            return None
        if (found := lowered.find(option, at, start + len(option))) >= 0:
            end = found + len(option)
            return None if _WORD_GOES_ON.match(lowered, end) else end
        if exactly or (
            option[0].isalnum() and lowered[start].isalnum() and option[0] != lowered[start]
        ):
            return None
        rest = lowered[start : start + len(option)]
        is_cut_off = _CUT_TEXT <= len(rest) < len(option) and option.startswith(rest)
        return len(lowered) if is_cut_off else _end_of_words(option, lowered, start)


def _end_of_words(option: str, lowered: str, start: int) -> int | None:
    """Compare the letters and digits alone, since spacing and markup differ."""
    rest = "".join(_WORD_OR_LAYOUT.findall(option))
    for match in _WORD_OR_LAYOUT.finditer(lowered, start, start + 3 * len(option) + 20):
        word = match[1] or ""
        if not rest or not rest.startswith(word) or "\n" in lowered[start : match.start()]:
            return None
        if not (rest := rest[len(word) :]):
            return None if _WORD_GOES_ON.match(lowered, match.end()) else match.end()
    return None


# --- tram_eval/core/robust/words/languages/language.py --------------------------------------------
# The form of a language's table.

@dataclass(frozen=True, eq=False)
class Language:
    """Each line of `words` is a role from roles.py, or a list named below, and its entries.

    In an entry `_` is a space, `correct/a/o` is a stem with each ending (`//` adds the bare stem),
    and a last `*` allows any ending. `ordinals`, `cardinals` and `months` are in order, with commas
    between the spellings of one. A `greeting` may open a reply, and a `pleasantry` begins its
    last sentence.
    """

    name: str
    script: str
    words: str

    def entries(self, *kinds: str) -> Iterator[tuple[str, str]]:
        """Each kind and entry, of the given kinds or else of all."""
        for line in self.words.strip().splitlines():
            kind, _, entries = line.strip().partition(": ")
            for entry in entries.split() if not kinds or kind in kinds else ():
                stem, *endings = entry.replace("_", " ").split("/")
                yield from ((kind, stem + ending) for ending in endings or [""])

    def in_order(self, kind: str) -> dict[str, int]:
        """Each spelling in a list such as `months`, with its place from 0."""
        listed = (entry.split(",") for _, entry in self.entries(kind))
        return {spelling: place for place, spellings in enumerate(listed) for spelling in spellings}


# --- tram_eval/core/robust/words/languages/english.py ---------------------------------------------
#

ENGLISH = Language(
    "English",
    script="latin",
    words="""
    answer: answer//s ans verdict
    option: option//s choice//s alternative//s selection//s
    thing: letter//s
    thing: statement//s solution response conclusion result output prediction assertion//s item//s
    thing: match pick guess fit
    cardinals: one two three four five
    one: one ones
    right: correct right best closest nearest true accurate appropriate suitable valid plausible
    right: better most_likely most_probable most_reasonable most_fitting only_possible fits_best
    right: fits_perfectly fits fits_well stands_out remains survives correctly
    final: final my our chosen selected only
    wrong: incorrect wrong false unlikely irrelevant implausible impossible invalid inaccurate
    wrong: ruled_out eliminated excluded distractor tempting untrue inappropriate fails incorrectly
    wrong: too_early too_late too_high too_low too_small too_large too_short too_long too_broad
    wrong: too_narrow too_vague less_likely less_accurate less_appropriate less_plausible
    is: is are was were be being 's seem//s appear//s becomes matches equals corresponds_to
    is: corresponding_to correspond_to points_to leads_to leads_us_to aligns_with rounds_to
    is: turns_out
    not: not no never neither nor cannot isn't aren't wasn't doesn't don't can't couldn't wouldn't
    not: shouldn't won't didn't rather_than instead_of unlike except rule_out rules_out ruling_out
    not: eliminat/e/es/ing exclud/e/es/ing
    and: and as_well_as plus
    or: or
    but: but however although though while whereas yet
    because: because since as given due based considering
    so: so thus therefore hence consequently accordingly overall finally ultimately in_conclusion
    so: in_summary in_short to_conclude to_summarize conclude leaves leaving left_with as_a_result
    so: this_means which_means that_means that_makes this_makes making
    choose: choose chose select i_pick i'd_pick i'll_pick would_pick will_pick we_pick prefer
    choose: go_with going_with go_for lean_toward//s opt_for settle_on stick_with vote_for
    think: think believe say i_mean i_guess i'd_guess
    if: if unless suppose supposing assuming otherwise at_first initially for_example
    if: for_instance e.g such_as end_with might_think may_think could_argue might_argue some_people
    if: tempted
    maybe: maybe perhaps possibly could might may either
    revise: wait actually no, in_fact my_mistake my_apologies i_apologi/ze/se sorry oops correction
    revise: hang_on hold_on on_second_thought//s on_reflection upon_reflection upon_review on_closer
    revise: upon_closer upon_further scratch_that i_was_wrong i_made_a_mistake i_made_an_error
    revise: let_me_reconsider let_me_correct reconsidering on_reconsideration upon_reconsideration
    none: none neither_of no_correct no_valid no_option no_answer not_among not_listed not_one_of
    none: not_in_the not_provided not_given not_available
    refuse: i_don't_know i_do_not_know cannot_be_determined can't_be_determined cannot_determine
    refuse: can't_determine cannot_tell can't_tell cannot_say can't_say cannot_answer can't_answer
    refuse: cannot_be_answered unable_to impossible_to not_enough_information insufficient no_idea
    refuse: cannot_choose cannot_select cannot_provide can't_help cannot_help not_possible_to
    undecided: whether depends unclear not_sure not_clear difficult_to hard_to let's let_me let_us
    undecided: we_need i_need we_want
    all: all
    other: other//s another second_best next previous earlier initial original common possible
    other: example remaining runner-up
    this: this that it which these those they
    about: to for of in among according with here on at by out
    passing: after before between from past until like including than
    explanation: explanation reason//s reasoning rationale justification why analysis
    recap: all_the_answers all_answers all_the_above_answers all_the_previous_answers
    recap: all_the_questions all_questions answers_to_all answer_for_all answers_for_all
    recap: summary_of_answers answer_key summary_of_the_answers summarize_the_answers
    recap: summarize_the_final_answers previous_questions
    question: question q problem exercise user human next_question new_question another_question
    question: follow-up_question
    filler: the a an also still then indeed now most more likely probably clearly obviously
    filler: definitely certainly simply just really actual would should must will can do does has_to
    filler: have_to to_be going_to both i we 'd 'll 'm please again very number single apparently
    filler: presumably surely if_i_had_to if_i_must if_i_were_to if_we_must if_forced_to
    filler: approximately about exactly
    word: to_answer correct_me as_an_ai right_now right_angle//d right_side right_hand true_value
    word: no_longer so_that so_far not_only too_much
    ordinals: first,1st second,2nd third,3rd fourth,4th fifth,5th sixth seventh eighth ninth tenth
    ordinals: last
    months: january,jan february,feb march,mar april,apr may june,jun july,jul august,aug
    months: september,sep,sept october,oct november,nov december,dec
    greeting: sure sure_thing certainly of_course absolutely okay ok alright all_right hello hi hey
    greeting: hello_there hi_there great_question good_question that's_a_great_question no_problem
    greeting: great happy_to_help i'd_be_happy_to i'm_happy_to i_can_help glad_to_help thank_you
    greeting: thanks got_it here's_my here_is_my here's_what here_you_go here_goes good_morning
    greeting: greetings
    pleasantry: i_hope hope_this hope_that hope_it let_me_know please_let_me_know feel_free
    pleasantry: please_feel_free if_you_have_any if_you_need if_you'd_like if_you_would_like
    pleasantry: is_there_anything good_luck would_you_like do_you_have_any do_you_want happy_to_help
    pleasantry: glad_to thank_you thanks have_a_great have_a_nice have_a_good best_regards cheers
    pleasantry: does_that_help happy_studying
    """,
)


# --- tram_eval/core/robust/words/languages/arabic.py ----------------------------------------------
#

ARABIC = Language(
    "Arabic",
    script="arabic",
    words="""
    answer: الإجابة إجابة فالإجابة والإجابة الإجابات إجابتي الجواب جواب فالجواب والجواب الإجابتان
    answer: الأجوبة
    option: الخيار خيار فالخيار والخيار الخيارات الخياران الخيارين الاختيار اختيار البديل الحرف
    option: اختياري
    thing: العبارة العبارات البيان البيانات الحل الفقرة النتيجة
    right: الصحيح* صحيح* الأصح الأنسب الأفضل الأدق الأقرب المناسب* صواب
    final: النهائي* فقط
    wrong: خاطئ* الخاطئ* خطأ الخطأ غير_صحيح* غير_الصحيح* مستبعد*
    is: هي هو هما تكون يكون ستكون سيكون
    not: ليس ليست وليس وليست لا غير لم لن
    and: و
    or: أو أم
    but: لكن ولكن بل وإنما بينما
    because: لأن لأنه لأنها حيث بسبب
    so: لذا لذلك إذن إذاً وبالتالي بالتالي وعليه ومنه
    choose: أختار نختار سأختار
    if: إذا لو مثلا
    maybe: ربما قد
    revise: انتظر مهلا عذرا في_الواقع تصحيح آسف
    none: لا_يوجد لا_توجد لا_شيء
    refuse: لا_أعرف لا_أعلم لا_يمكن_تحديد لا_يمكنني لا_أستطيع
    all: جميع كل جميعها كلها
    other: الأخرى الآخر السابقة باقي
    this: هذا هذه وهو وهي ذلك التي الذي
    explanation: الشرح التفسير السبب
    question: السؤال سؤال
    filler: رقم فإن أن
    ordinals: الأول,الأولى الثاني,الثانية الثالث,الثالثة الرابع,الرابعة الخامس,الخامسة
    greeting: بالتأكيد مرحبا حسنا
    pleasantry: آمل أتمنى
    """,
)


# --- tram_eval/core/robust/words/languages/bengali.py ---------------------------------------------
#

BENGALI = Language(
    "Bengali",
    script="bengali",
    words="""
    answer: উত্তর* জবাব*
    option: বিকল্প* অপশন* পছন্দ
    thing: বিবৃতি* উক্তি* সমাধান
    right: সঠিক* ঠিক সত্য উপযুক্ত শুদ্ধ
    final: চূড়ান্ত আমার শুধু কেবল
    wrong: ভুল অসত্য মিথ্যা বেঠিক অশুদ্ধ
    is: হল হলো হবে হচ্ছে হয়
    not_after: নয় না নহে
    and: এবং ও আর
    or: বা অথবা কিংবা
    but: কিন্তু বরং তবে
    because: কারণ যেহেতু কেননা
    so: সুতরাং অতএব তাই অর্থাৎ কাজেই তাহলে
    if: যদি
    maybe: সম্ভবত হয়তো
    revise: দাঁড়ান আসলে দুঃখিত সংশোধন
    none: কোনটিই কোনোটিই কোনটি_নয়
    refuse: জানি_না বলা_সম্ভব_নয় নির্ণয়_করা_সম্ভব_নয়
    all: সব সবগুলো সবগুলি
    other: অন্য অন্যান্য বাকি
    this: এটি এটা এই যা
    explanation: ব্যাখ্যা বিশ্লেষণ
    question: প্রশ্ন
    filler: নম্বর নং সবচেয়ে
    ordinals: প্রথম দ্বিতীয় তৃতীয় চতুর্থ পঞ্চম
    greeting: অবশ্যই নমস্কার
    pleasantry: আশা_করি ধন্যবাদ
    """,
)


# --- tram_eval/core/robust/words/languages/chinese.py ---------------------------------------------
#

CHINESE = Language(
    "Chinese",
    script="han",
    words="""
    answer: 答案 回答 答 答案选项 答案選項
    option: 选项 選項 项 項 备选项 序号 序號
    thing: 说法 說法 表述 陈述 陳述 叙述 敘述 结论 結論
    right: 正确 正確 对的 對的 对 對 最佳 最合适 最合適 最恰当 最恰當 最接近 最符合 最准确 最合理
    right: 符合题意 符合題意 当选 當選 应选项 成立 无误
    final: 最终 最終 只有 仅有 我的
    wrong: 错误 錯誤 错 錯 有误 有誤 不正确 不正確 不符合 不准确 不恰当 不合适 不当选 不成立 不当
    wrong: 不选 不選 说法不对 是不对的
    wrong: 不对 不對
    is: 是 为 為 即 对应 對應 有 包括
    not: 不 并非 並非 非 排除 不能
    and: 和 与 與 及 以及 跟
    or: 或 或者 还是 還是
    but: 但 但是 而 然而 不过 不過
    because: 因为 因為 由于 由於
    so: 所以 因此 故 综上 綜上 综上所述 綜上所述 于是 可见 总之 總之
    choose: 选 選 选择 選擇
    think: 认为 認為 觉得
    if: 如果 假如 假设 假設 若 例如
    maybe: 可能 也许 也許 或许
    revise: 等等 等一下 不对，应该 不對，應該 更正 抱歉 其实 其實 重新考虑 我错了
    none: 没有正确 沒有正確 无正确 没有一个 没有选项 以上都不 都不正确 均不正确
    refuse: 不知道 无法确定 無法確定 无法回答 無法回答 无法判断 無法判斷 无法给出
    all: 所有 全部
    other: 其他 其它 其余 其餘 之前 另一个
    this: 这 這 该 該 此
    explanation: 解析 解释 解釋 理由 原因 分析
    recap: 总结以上 總結以上 总结所有 所有答案 所有问题的答案
    question: 问题 問題 题目 題目 问 問 下一题
    filler: 的 应 應 应该 應該 应当 應當 就 都 均 也 最 更 个 個 一 本题 本題 此题 该题 了 我
    word: 不同 不仅 对于 對於 相对 绝对 针对 对象 对方 项目 事项 作为 行为 成为 非常 非法 故意 事故
    word: 选举 选用 选取 选择题 单选 多选 单项 多项 答复 答应 答辩 若干 过错 有关 具有 没有 所有权
    ordinals: 第一,第1 第二,第2 第三,第3 第四,第4 第五,第5 第六,第6
    greeting: 好的 当然 當然 你好 您好
    pleasantry: 希望这 希望這 希望对 希望能 希望以上 如有 如果您还有 如果你还有 谢谢
    """,
)


# --- tram_eval/core/robust/words/languages/dutch.py -----------------------------------------------
#

DUTCH = Language(
    "Dutch",
    script="latin",
    words="""
    answer: antwoord//en eindantwoord
    option: optie//s keuze//s alternatief antwoordoptie
    thing: stelling//en uitspraak bewering oplossing
    right: juist//e correct//e goed//e beste klopt waar
    final: mijn uiteindelijke definitieve alleen
    wrong: fout//e foutief onjuist//e verkeerd//e incorrect//e onwaar
    is: is zijn luidt wordt
    not: niet geen
    and: en
    or: of
    but: maar echter
    because: omdat want aangezien
    so: dus daarom kortom
    choose: kies kiezen
    if: als indien bijvoorbeeld
    maybe: misschien mogelijk
    revise: wacht eigenlijk correctie bij_nader_inzien
    none: geen_van geen_enkele
    refuse: ik_weet_het_niet niet_te_bepalen
    other: andere overige vorige
    this: dit dat deze
    explanation: uitleg toelichting
    question: vraag
    filler: de het een ik voor meest nummer ook zou moet
    ordinals: eerste tweede derde vierde vijfde
    months: januari februari maart april mei juni juli augustus september oktober november december
    greeting: natuurlijk zeker hallo
    pleasantry: ik_hoop hopelijk laat_het_me_weten
    """,
)


# --- tram_eval/core/robust/words/languages/french.py ----------------------------------------------
#

FRENCH = Language(
    "French",
    script="latin",
    words="""
    answer: réponse//s reponse//s
    option: option//s choix lettre//s proposition//s
    thing: affirmation//s énoncé//s solution
    right: correct//e/s/es bon//ne/nes/s exact//e/es juste//s vrai//e/es meilleur//e approprié//e
    final: finale définitive ma mon seul//e/es
    wrong: faux fausse//s incorrect//e/s/es mauvais//e/es erroné//e/es inexact//e
    is: est sont serait sera être semble correspond_à s'agit_de
    not: pas ni non jamais plutôt_que
    and: et ainsi_que
    or: ou
    but: mais cependant toutefois
    because: car parce_que puisque
    so: donc ainsi alors par_conséquent en_conclusion
    choose: choisis choisir choisirais opte_pour retiens
    think: pense crois
    if: si par_exemple
    maybe: peut-être pourrait
    revise: attendez attends en_fait pardon désolé rectification
    none: aucun//e
    refuse: je_ne_sais_pas impossible_de je_ne_peux_pas
    all: toutes tous
    other: autre//s précédente
    this: ce c' cette cela qui
    about: à de parmi pour
    explanation: explication raisonnement
    question: question exercice
    filler: le la les l' un une ne n' je j' plus bien que numéro doit probablement
    ordinals: premier,première deuxième,seconde troisième quatrième cinquième
    months: janvier février mars avril mai juin juillet août septembre octobre novembre décembre
    greeting: bien_sûr bonjour d'accord
    pleasantry: j'espère n'hésitez_pas n'hésite_pas
    """,
)


# --- tram_eval/core/robust/words/languages/german.py ----------------------------------------------
#

GERMAN = Language(
    "German",
    script="latin",
    words="""
    answer: antwort//en lösung//en endantwort
    option: option//en antwortoption//en antwortmöglichkeit//en möglichkeit auswahl wahl buchstabe
    thing: aussage//n ergebnis
    right: richtig//e/en/er korrekt//e/en/er beste//n zutreffend//e/en wahr//e stimmt passendste
    right: trifft_zu wahrscheinlichste
    final: meine endgültige finale nur
    wrong: falsch//e/en/er inkorrekt//e unzutreffend//e ausgeschlossen
    is: ist sind lautet lauten wäre sein entspricht
    not: nicht kein//e weder statt
    and: und sowie
    or: oder bzw
    but: aber sondern jedoch
    because: weil da denn
    so: also daher deshalb somit folglich damit demnach zusammenfassend
    choose: wähle wählen entscheide_mich_für
    think: denke glaube
    if: wenn falls zum_beispiel
    maybe: vielleicht könnte möglicherweise
    revise: moment warte eigentlich korrektur entschuldigung nein,
    none: keine_der keiner_der keines_der
    refuse: ich_weiß_es_nicht ich_weiß_nicht nicht_bestimmen nicht_beantworten
    all: alle
    other: andere//n übrigen vorherige
    this: dies diese es
    about: auf für von
    explanation: erklärung begründung erläuterung
    question: frage aufgabe
    filler: der die das ein eine ich am auch hier nummer nr muss wohl wahrscheinlich
    ordinals: erste zweite dritte vierte fünfte
    months: januar februar märz april mai juni juli august september oktober november dezember
    greeting: natürlich gerne klar
    pleasantry: ich_hoffe lass_mich_wissen
    """,
)


# --- tram_eval/core/robust/words/languages/greek.py -----------------------------------------------
#

GREEK = Language(
    "Greek",
    script="greek",
    words="""
    answer: απάντηση απαντήσεις
    option: επιλογή επιλογές γράμμα
    thing: πρόταση προτάσεις δήλωση λύση
    right: σωστ* ορθ* καλύτερ* καταλληλότερ* αληθής
    final: τελική μόνο
    wrong: λάθος λανθασμέν* εσφαλμέν* ψευδής
    is: είναι ήταν
    not: δεν όχι ούτε μη
    and: και
    or: ή
    but: αλλά όμως ωστόσο
    because: γιατί επειδή διότι καθώς
    so: άρα επομένως συνεπώς οπότε λοιπόν
    choose: επιλέγω επιλέγουμε διαλέγω
    if: αν εάν
    maybe: ίσως
    revise: περίμενε περιμένετε συγγνώμη διόρθωση
    none: καμία κανένα
    refuse: δεν_ξέρω δεν_γνωρίζω δεν_μπορώ
    other: άλλη άλλες υπόλοιπες
    this: αυτό αυτή που
    explanation: εξήγηση αιτιολόγηση
    question: ερώτηση
    filler: η το ο οι την τη μια θα πιο μου
    ordinals: πρώτη δεύτερη τρίτη τέταρτη πέμπτη
    greeting: φυσικά βεβαίως
    pleasantry: ελπίζω
    """,
)


# --- tram_eval/core/robust/words/languages/hebrew.py ----------------------------------------------
#

HEBREW = Language(
    "Hebrew",
    script="hebrew",
    words="""
    answer: תשובה התשובה תשובות התשובות שהתשובה והתשובה תשובתי
    option: אפשרות האפשרות אפשרויות האפשרויות אופציה האופציה סעיף
    thing: טענה הטענה היגד ההיגד הפתרון
    right: נכון נכונה הנכונה הנכון נכונות הנכונות נכונים המתאימה הטובה
    final: הסופית סופית רק
    wrong: שגוי שגויה השגויה שגויות מוטעית
    is: היא הוא הן הם הינה
    not: לא אינה אינו אינן איננה ולא
    and: ו וגם
    or: או
    but: אבל אלא אך
    because: כי מכיוון משום
    so: לכן ולכן לפיכך לסיכום
    choose: בוחר אבחר נבחר
    if: אם למשל
    maybe: אולי ייתכן
    revise: רגע בעצם סליחה תיקון
    none: אף_אחת אף_תשובה
    refuse: לא_יודע לא_ניתן_לקבוע
    other: אחרת האחרות שאר
    this: זו זה זאת
    explanation: הסבר נימוק
    question: שאלה השאלה
    filler: ביותר מספר אני שלי
    ordinals: הראשונה השנייה השלישית הרביעית החמישית
    greeting: בוודאי שלום
    pleasantry: מקווה אני_מקווה
    """,
)


# --- tram_eval/core/robust/words/languages/hindi.py -----------------------------------------------
#

HINDI = Language(
    "Hindi",
    script="devanagari",
    words="""
    answer: उत्तर जवाब
    option: विकल्प विकल्पों ऑप्शन पर्याय
    thing: कथन वाक्य समाधान
    right: सही सत्य उचित उपयुक्त ठीक सटीक सर्वोत्तम
    final: अंतिम मेरा केवल
    wrong: गलत ग़लत असत्य अनुचित
    is: है हैं होगा होगी होंगे
    not_after: नहीं
    and: और तथा एवं व
    or: या अथवा
    but: लेकिन बल्कि परंतु किंतु जबकि
    because: क्योंकि चूंकि
    so: इसलिए अतः अत इस_प्रकार तो
    if: यदि अगर
    maybe: शायद संभवतः
    revise: रुकिए रुको दरअसल वास्तव_में क्षमा माफ़ सुधार
    none: कोई_नहीं कोई_भी
    refuse: नहीं_पता नहीं_जानता पता_नहीं
    all: सभी
    other: अन्य बाकी शेष
    this: यह ये जो
    explanation: व्याख्या स्पष्टीकरण कारण
    question: प्रश्न सवाल
    filler: ही भी सबसे संख्या
    ordinals: पहला,पहले दूसरा,दूसरे तीसरा,तीसरे चौथा,चौथे पांचवां,पाँचवाँ
    greeting: ज़रूर जरूर नमस्ते बिल्कुल
    pleasantry: आशा_है मुझे_आशा उम्मीद_है धन्यवाद
    """,
)


# --- tram_eval/core/robust/words/languages/indonesian.py ------------------------------------------
#

INDONESIAN = Language(
    "Indonesian",
    script="latin",
    words="""
    answer: jawaban//nya jawab jawapan//nya
    option: pilihan//nya opsi huruf
    thing: pernyataan
    right: benar tepat betul sesuai terbaik
    final: akhir hanya
    wrong: salah keliru kurang_tepat
    is: adalah ialah yaitu yakni merupakan
    not: bukan//lah tidak//lah
    and: dan serta
    or: atau
    but: tetapi tapi melainkan namun
    because: karena sebab kerana
    so: jadi maka sehingga oleh_karena_itu dengan_demikian
    choose: memilih pilih
    if: jika kalau apabila misalnya
    maybe: mungkin
    revise: tunggu sebenarnya maaf ralat koreksi
    none: tidak_ada
    refuse: tidak_tahu tidak_dapat_ditentukan tidak_bisa_menjawab
    all: semua
    other: lain lainnya sebelumnya
    this: ini itu
    explanation: penjelasan pembahasan alasan
    question: pertanyaan soal soalan
    filler: yang paling saya nomor seharusnya
    word: salah_satu
    ordinals: pertama kedua ketiga keempat kelima
    months: januari februari maret april mei juni juli agustus september oktober november desember
    greeting: tentu baik halo
    pleasantry: semoga terima_kasih
    """,
)


# --- tram_eval/core/robust/words/languages/italian.py ---------------------------------------------
#

ITALIAN = Language(
    "Italian",
    script="latin",
    words="""
    answer: rispost/a/e
    option: opzion/e/i scelta lettera alternativa
    thing: affermazion/e/i soluzione
    right: corrett/a/o/e/i giust/a/o/e esatt/a/o/e ver/a/e migliore appropriata
    final: finale definitiva mia solo
    wrong: sbagliat/a/o/e errat/a/o/e fals/a/o/e scorrett/a/o
    is: è sono sarebbe sarà essere corrisponde_a
    not: non né anziché
    and: e ed
    or: o oppure
    but: ma però bensì tuttavia
    because: perché poiché in_quanto
    so: quindi dunque pertanto perciò in_conclusione
    choose: scelgo sceglierei scegliere
    think: penso credo
    if: se ad_esempio
    maybe: forse potrebbe
    revise: aspetta anzi in_realtà scusa correzione
    none: nessuna nessuno
    refuse: non_lo_so non_posso non_è_possibile
    all: tutte
    other: altr/a/e precedente
    this: questa questo che
    about: a di tra per alla
    explanation: spiegazione motivazione
    question: domanda quesito
    filler: la il le lo l' un una un' più numero quella probabilmente
    ordinals: prima seconda terza quarta quinta
    months: gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre
    months: dicembre
    greeting: certo certamente ciao
    pleasantry: spero fammi_sapere
    """,
)


# --- tram_eval/core/robust/words/languages/japanese.py --------------------------------------------
#

JAPANESE = Language(
    "Japanese",
    script="kana",
    words="""
    answer: 答え 回答 解答 正答 答 正解
    option: 選択肢
    thing: 記述 もの 結論
    right: 正しい 正しく 適切 適当 妥当 該当 最適 最も近い
    final: 最終 最終的な のみ
    wrong: 誤り 誤って 誤った 間違 間違った 間違い 不正解 不適切 不適当 不正確 誤答
    wrong: 誤っている 正しくない 正しくありません
    is: は が です である だ となります になります となる でしょう
    not_after: ではない ではなく ではありません でない じゃない しない しません
    and: と および 及び ならびに ・
    or: または 又は か もしくは あるいは
    but: しかし ですが だが ただし
    because: なぜなら ので ため から
    so: したがって 従って よって ゆえに つまり 以上より 以上から 以上のことから そのため
    choose_after: を選びます を選ぶ を選択します を選択する
    if: もし 仮に 例えば
    maybe: おそらく たぶん かもしれ
    revise: 待って いや、 訂正 すみません やはり 失礼
    none: 該当なし 正解なし どれも いずれも
    refuse: わかりません 分かりません 判断できません 答えられません 回答できません
    all: すべて 全て
    other: 他の その他 残りの
    this: これ この それ
    explanation: 解説 理由 説明
    question: 問題 質問 問
    filler: な の 最も も 私 番目 つ目 目
    ordinals: 1番目,一番目,1つ目,最初 2番目,二番目,2つ目 3番目,三番目,3つ目 4番目,四番目,4つ目
    ordinals: 5番目,五番目,5つ目
    counter: 番
    greeting: はい、 承知しました もちろん こんにちは
    pleasantry: お役に立て ご参考に 参考になれば 他にご質問
    """,
)


# --- tram_eval/core/robust/words/languages/korean.py ----------------------------------------------
#

KOREAN = Language(
    "Korean",
    script="hangul",
    words="""
    answer: 정답 답 답변 해답 답안
    option: 선택지 보기 옵션 선지 항목
    thing: 것 진술 결론
    right: 옳은 옳다 옳습니다 맞는 맞다 맞습니다 올바른 올바릅니다 적절 알맞은 정확 적합 타당
    final: 최종 오직
    wrong: 틀린 틀렸 틀립니다 오답 잘못 부적절 옳지_않 맞지_않 적절하지_않 올바르지_않
    is: 은 는 이 가 입니다 이다 예요 이에요 됩니다 일_것
    not_after: 아니 아닙니다 아닌 않
    and: 와 과 및 그리고
    or: 또는 혹은 이나
    but: 하지만 그러나 반면
    because: 왜냐하면 때문 이므로
    so: 따라서 그러므로 그래서 결론적으로 즉
    choose_after: 을_선택 를_선택 을_고르 를_고르
    if: 만약 만일 예를_들어
    maybe: 아마 어쩌면
    revise: 잠깐 잠시만 정정 죄송 다시_생각
    none: 정답_없음 정답이_없 답이_없
    refuse: 모르겠 알_수_없 판단할_수_없 답변할_수_없
    all: 모든
    other: 다른 나머지
    this: 이것 이는
    explanation: 해설 설명 이유 풀이
    question: 문제 질문
    filler: 가장 한 합니다 하다 바로 모두 제
    word: 응답 대답 이유는 이후 이전 이상 이하 가능 결과
    ordinals: 첫_번째,첫번째 두_번째,두번째 세_번째,세번째 네_번째,네번째 다섯_번째
    counter: 번
    greeting: 네, 물론입니다 안녕하세요
    pleasantry: 도움이_되 감사합니다 궁금한_점
    """,
)


# --- tram_eval/core/robust/words/languages/persian.py ---------------------------------------------
#

PERSIAN = Language(
    "Persian",
    script="arabic",
    words="""
    answer: پاسخ* جواب*
    option: گزینه*
    thing: عبارت جمله
    right: صحیح درست مناسب* بهترین
    final: نهایی فقط تنها
    wrong: نادرست غلط اشتباه ناصحیح
    is: است هست هستند می‌باشد میباشد باشد
    not_after: نیست نیستند نمی‌باشد
    and: و
    or: یا
    but: اما ولی بلکه
    because: زیرا چون چراکه
    so: بنابراین پس لذا در_نتیجه
    choose_after: را_انتخاب
    if: اگر مثلا
    maybe: شاید احتمالا
    revise: صبر_کنید ببخشید در_واقع اصلاح
    none: هیچکدام هیچ‌کدام هیچ_کدام هیچ_یک
    refuse: نمی‌دانم نمیدانم نمی‌توانم
    all: همه
    other: دیگر سایر بقیه
    this: این آن که
    explanation: توضیح توضیحات دلیل
    question: سوال سؤال پرسش
    filler: شماره من ی
    ordinals: اول دوم سوم چهارم پنجم
    cardinals: یک دو سه چهار پنج
    greeting: حتما البته سلام
    pleasantry: امیدوارم
    """,
)


# --- tram_eval/core/robust/words/languages/polish.py ----------------------------------------------
#

POLISH = Language(
    "Polish",
    script="latin",
    words="""
    answer: odpowied/ź/zi/zią/z
    option: opcj/a/e/ę/ą/i wariant litera wybór
    thing: stwierdzeni/e/a zdanie rozwiązanie
    right: poprawn/a/e/y/ą prawidłow/a/e/y/ą właściw/a/e/y/ą najlepsz/a/ą prawdziw/a/e prawda
    final: ostateczn/a/ą moja tylko
    wrong: błędn/a/e/y/ą niepoprawn/a/e/y/ą nieprawidłow/a/e/y/ą fałszyw/a/e zła fałsz
    is: jest są to brzmi będzie
    not: nie ani
    and: i oraz
    or: lub albo czy
    but: ale lecz jednak tylko_że
    because: bo ponieważ gdyż
    so: więc zatem dlatego stąd podsumowując ostatecznie
    choose: wybieram wybrać wybieramy
    if: jeśli jeżeli gdyby na_przykład
    maybe: może
    revise: chwila czekaj właściwie przepraszam poprawka
    none: żadna żaden żadne
    refuse: nie_wiem nie_można_określić nie_mogę
    all: wszystkie
    other: inn/a/e pozostałe
    this: ta która
    explanation: wyjaśnienie uzasadnienie
    question: pytanie zadanie
    filler: numer nr najbardziej
    ordinals: pierwsza druga trzecia czwarta piąta
    months: stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października
    months: listopada grudnia
    greeting: oczywiście jasne cześć
    pleasantry: mam_nadzieję daj_znać
    """,
)


# --- tram_eval/core/robust/words/languages/portuguese.py ------------------------------------------
#

PORTUGUESE = Language(
    "Portuguese",
    script="latin",
    words="""
    answer: resposta//s gabarito
    option: opção opções alternativa//s letra//s escolha item
    thing: afirmação afirmações afirmativa//s assertiva//s solução
    right: corret/a/o/as/os cert/a/o/as verdadeir/a/o/as melhor adequada apropriada
    final: final minha apenas somente
    wrong: incorret/a/o/as/os errad/a/o/as/os fals/a/o/as inadequada
    is: é são seria será está estão ser corresponde_à
    not: não nem em_vez_de
    and: e
    or: ou
    but: mas porém contudo entretanto e_sim
    because: porque pois já_que
    so: portanto logo assim então dessa_forma desse_modo
    choose: escolho escolheria escolher marcar
    think: acho acredito
    if: se caso por_exemplo
    maybe: talvez poderia
    revise: espere espera na_verdade desculpe correção
    none: nenhum//a
    refuse: não_sei não_é_possível não_posso
    all: todas
    other: outr/a/as demais anterior
    this: esta essa isso que
    about: de da do para entre no na
    explanation: explicação justificativa
    question: pergunta questão
    filler: a o as os um uma mais eu número sim
    ordinals: primeira segunda terceira quarta quinta
    months: janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
    greeting: claro olá com_certeza
    pleasantry: espero_ter espero_que
    """,
)


# --- tram_eval/core/robust/words/languages/russian.py ---------------------------------------------
#

RUSSIAN = Language(
    "Russian",
    script="cyrillic",
    words="""
    answer: ответ ответы ответом ответа ответами
    option: вариант* букв* пункт* выбор опция
    thing: утверждени* суждени* решение
    right: правильн* верн* верен корректн* подходит подходящ* лучший истинн*
    final: окончательн* итогов* мой только
    wrong: неправильн* неверн* неверен ошибочн* некорректн* ложн*
    is: это является являются будет есть соответствует
    not: не ни нет
    and: и а_также
    or: или либо
    but: но а однако
    because: потому так_как поскольку
    so: поэтому следовательно итак значит таким_образом
    choose: выбираю выбираем выбрать выберу
    think: думаю считаю
    if: если например
    maybe: возможно может_быть наверное
    revise: подождите стоп на_самом_деле извините исправление нет,
    none: ни_один нет_правильного нет_верного
    refuse: не_знаю невозможно_определить не_могу
    all: все
    other: друг/ой/ие остальные предыдущий
    about: в на из для с
    this: этот который что
    explanation: объяснение пояснение обоснование
    question: вопрос задание задача
    filler: наиболее самый номер номером под я
    ordinals: первый второй третий четвертый,четвёртый пятый
    months: января февраля марта апреля мая июня июля августа сентября октября ноября декабря
    greeting: конечно здравствуйте привет хорошо
    pleasantry: надеюсь если_у_вас_есть
    """,
)


# --- tram_eval/core/robust/words/languages/spanish.py ---------------------------------------------
#

SPANISH = Language(
    "Spanish",
    script="latin",
    words="""
    answer: respuesta//s
    option: opción opcion opciones alternativa//s letra//s inciso//s elección
    thing: afirmación afirmaciones enunciado//s solución
    right: correct/a/o/as/os verdader/a/o/as ciert/a/o/as mejor adecuad/a/o acertada apropiada
    right: más_probable
    final: final definitiva mi solo sólo
    wrong: incorrect/a/o/as/os fals/a/o/as erróne/a/o/as equivocad/a/o descartad/a/o
    is: es son sería será está ser corresponde_a
    not: no ni en_lugar_de descartamos
    and: y e
    or: o u
    but: pero sino sin_embargo aunque
    because: porque ya_que pues puesto_que dado_que
    so: por_lo_tanto por_tanto entonces así_que en_conclusión por_ello en_resumen
    choose: elijo escojo elegir elegiría selecciono marcaría
    think: creo pienso
    if: si por_ejemplo
    maybe: quizá//s tal_vez podría
    revise: espera un_momento en_realidad perdón disculpa corrección
    none: ninguna ninguno
    refuse: no_lo_sé no_sé no_se_puede_determinar no_puedo
    all: todas
    other: otr/a/as demás anterior
    this: esta esto que
    about: a de para entre en
    explanation: explicación justificación razonamiento
    question: pregunta ejercicio
    filler: la el las los un una lo más número nº yo probablemente
    ordinals: primera,primer segunda,segundo tercera,tercer cuarta,cuarto quinta,quinto
    months: enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
    greeting: claro por_supuesto hola
    pleasantry: espero_que espero_haber si_tienes_alguna
    """,
)


# --- tram_eval/core/robust/words/languages/swahili.py ---------------------------------------------
#

SWAHILI = Language(
    "Swahili",
    script="latin",
    words="""
    answer: jibu majibu jawabu
    option: chaguo machaguo herufi
    thing: kauli
    right: sahihi kweli bora linalofaa
    final: mwisho langu pekee
    wrong: kosa makosa uongo lisilo_sahihi batili
    is: ni ndilo ndio ndiyo litakuwa
    not: si sio siyo silo wala
    and: na
    or: au ama
    but: lakini bali ila
    because: kwa_sababu kwani kwa_kuwa
    so: kwa_hivyo kwa_hiyo hivyo basi
    choose: nachagua ninachagua chagua
    if: ikiwa kama kwa_mfano
    maybe: labda huenda
    revise: subiri ngoja samahani kwa_kweli
    none: hakuna
    refuse: sijui siwezi haiwezekani
    all: yote
    other: lingine mengine
    this: hili hii
    explanation: maelezo ufafanuzi
    question: swali
    filler: la ya zaidi lililo namba
    ordinals: kwanza pili tatu nne tano
    greeting: hakika sawa habari
    pleasantry: natumaini natumai asante
    """,
)


# --- tram_eval/core/robust/words/languages/thai.py ------------------------------------------------
#

THAI = Language(
    "Thai",
    script="thai",
    words="""
    answer: คำตอบ ตอบ เฉลย
    option: ตัวเลือก ข้อ
    thing: ข้อความ
    right: ถูกต้อง ถูก เหมาะสม ดีที่สุด
    final: สุดท้าย เท่านั้น
    wrong: ผิด ไม่ถูกต้อง ไม่ถูก ไม่เหมาะสม
    is: คือ เป็น ได้แก่
    not: ไม่ใช่ ไม่
    and: และ กับ
    or: หรือ
    but: แต่
    because: เพราะ เนื่องจาก
    so: ดังนั้น เพราะฉะนั้น จึง สรุป
    choose: เลือก
    if: ถ้า หาก เช่น
    maybe: อาจ
    revise: เดี๋ยว ขอโทษ ขออภัย ที่จริง แก้ไข
    none: ไม่มีข้อใด ไม่มีคำตอบ ไม่มีตัวเลือก
    refuse: ไม่ทราบ ไม่รู้ ไม่สามารถ
    all: ทุกข้อ
    other: อื่น
    this: นี้ ซึ่ง
    explanation: คำอธิบาย เหตุผล อธิบาย
    question: คำถาม โจทย์
    filler: ที่ ที่สุด ครับ ค่ะ ก็ น่าจะ ควร จะ
    word: ข้อมูล ตอบสนอง
    cardinals: แรก,หนึ่ง สอง สาม สี่ ห้า
    greeting: แน่นอน สวัสดี
    pleasantry: หวังว่า
    """,
)


# --- tram_eval/core/robust/words/languages/turkish.py ---------------------------------------------
#

TURKISH = Language(
    "Turkish",
    script="latin",
    words="""
    answer: cevap//lar cevab/ı/ım/ımız yanıt//lar/ı/ım cevaptır yanıttır
    option: seçenek//ler/tir seçeneğ/i/idir seçenekleri//dir şık şıkk/ı/ıdır şıkları//dır
    thing: ifade//si/ler sonuç
    right: doğru//dur/su uygun//dur en_iyi
    final: nihai son sadece yalnızca
    wrong: yanlış//tır hatalı//dır
    is: 'dir 'dır 'dur 'dür 'tir 'tır 'tür dir dır olur olacaktır olmalıdır şudur
    not_after: değil//dir olamaz
    and: ve ile
    or: veya ya_da yahut
    but: ama fakat ancak
    because: çünkü zira
    so: dolayısıyla bu_nedenle bu_yüzden o_halde sonuç_olarak yani
    choose_after: seçiyorum seçerim seçilmelidir
    if: eğer örneğin
    maybe: belki olabilir
    revise: bekle bir_dakika aslında pardon düzeltme
    none: hiçbiri
    refuse: bilmiyorum belirlenemez cevaplayamam
    all: hepsi tüm
    other: diğer önceki
    this: bu
    explanation: açıklama gerekçe
    question: soru
    filler: en olan ise 'yi 'yı 'i numaralı
    ordinals: birinci,ilk ikinci üçüncü dördüncü beşinci
    months: ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık
    greeting: elbette tabii merhaba
    pleasantry: umarım
    """,
)


# --- tram_eval/core/robust/words/languages/ukrainian.py -------------------------------------------
#

UKRAINIAN = Language(
    "Ukrainian",
    script="cyrillic",
    words="""
    answer: відповід*
    option: варіант* літер* вибір
    thing: твердженн* розв'язок
    right: правильн* вірн* коректн* найкращ*
    final: остаточн* моя лише тільки
    wrong: неправильн* невірн* помилков* хибн*
    is: це є буде відповідає
    not: не ні
    and: і та й
    or: або чи
    but: але а проте однак
    because: бо тому_що оскільки
    so: отже тому таким_чином
    choose: обираю вибираю обираємо
    if: якщо наприклад
    maybe: можливо мабуть
    revise: зачекайте насправді вибачте виправлення
    none: жоден жодна
    refuse: не_знаю неможливо_визначити не_можу
    all: усі всі
    other: інш*
    about: в на з для
    this: цей ця який що
    explanation: пояснення обґрунтування
    question: питання запитання завдання
    filler: найбільш номер під я
    ordinals: перший другий третій четвертий п'ятий
    months: січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня
    greeting: звичайно звісно привіт
    pleasantry: сподіваюся сподіваюсь
    """,
)


# --- tram_eval/core/robust/words/languages/vietnamese.py ------------------------------------------
#

VIETNAMESE = Language(
    "Vietnamese",
    script="latin",
    words="""
    answer: đáp_án câu_trả_lời trả_lời
    option: phương_án lựa_chọn tùy_chọn
    thing: phát_biểu câu ý kết_quả
    right: đúng chính_xác phù_hợp hợp_lý
    final: cuối_cùng chỉ_có
    wrong: sai bị_loại
    is: là
    not: không không_phải chẳng chưa loại
    and: và
    or: hoặc hay
    but: nhưng mà tuy_nhiên
    because: vì bởi_vì
    so: vậy vì_vậy do_đó nên như_vậy tóm_lại
    choose: chọn
    if: nếu ví_dụ
    maybe: có_lẽ có_thể
    revise: khoan thực_ra xin_lỗi đính_chính
    none: không_có_đáp_án không_có_phương_án
    refuse: không_biết không_thể_xác_định không_thể_trả_lời
    all: tất_cả
    other: khác còn_lại
    this: này đây đó
    explanation: giải_thích lý_do
    question: câu_hỏi
    filler: nhất các số tôi sẽ chính phải
    ordinals: thứ_nhất,đầu_tiên thứ_hai thứ_ba thứ_tư thứ_năm
    greeting: chắc_chắn_rồi xin_chào
    pleasantry: hy_vọng hi_vọng
    """,
)


# --- tram_eval/core/robust/words/languages/yoruba.py ----------------------------------------------
#

YORUBA = Language(
    "Yoruba",
    script="latin",
    words="""
    answer: ìdáhùn èsì
    option: àṣàyàn ẹ̀yàn lẹ́tà
    thing: gbólóhùn
    right: tọ́ tọ̀nà tọna péye yẹ òtítọ́ dára_jù
    final: ìkẹyìn nìkan
    wrong: àṣìṣe àìtọ́ irọ́ tí_kò_tọ́ ti_ko_to
    is: ni jẹ́ je
    not: kì_í_ṣe kìí_ṣe kii_se kò ko
    not_after: kọ́
    and: àti ati
    or: tàbí àbí
    but: ṣùgbọ́n àmọ́ bí_kò_ṣe
    because: nítorí
    so: nítorí_náà torí_náà
    choose: yan
    if: bí tí_ó_bá
    maybe: bóyá
    revise: dúró má_bínú ní_tòótọ́
    none: kò_sí
    refuse: èmi_kò_mọ̀ n_kò_mọ̀
    all: gbogbo
    other: mìíràn yòókù
    this: èyí yìí
    explanation: àlàyé
    question: ìbéèrè
    filler: tí ti ó o tó to náà naa mo àwọn
    ordinals: àkọ́kọ́,kìíní kejì kẹta kẹrin karùn-ún
    greeting: ẹ_n_lẹ́ dájúdájú
    pleasantry: mo_nírètí ẹ_ṣé
    """,
)


# --- tram_eval/core/robust/words/languages/known.py -----------------------------------------------
# The languages whose words are known. English is read in every response.

LANGUAGES = (
    ENGLISH,
    ARABIC,
    BENGALI,
    CHINESE,
    DUTCH,
    FRENCH,
    GERMAN,
    GREEK,
    HEBREW,
    HINDI,
    INDONESIAN,
    ITALIAN,
    JAPANESE,
    KOREAN,
    PERSIAN,
    POLISH,
    PORTUGUESE,
    RUSSIAN,
    SPANISH,
    SWAHILI,
    THAI,
    TURKISH,
    UKRAINIAN,
    VIETNAMESE,
    YORUBA,
)


# --- tram_eval/core/robust/words/roles.py ---------------------------------------------------------
# The part that a word or a mark plays. A reply is read as a string of these, one for each token.
#
# So a rule is one pattern over roles, and holds in every language that has a table.

class Role:
    LABEL = "L"  # One or more options, named by label.
    TEXT = "T"  # The same, named by their texts.
    BEYOND = "Z"  # A label past the last option.
    BOX = "B"  # \boxed, or an answer's tag.
    FIELD = "F"  # An answer's key in JSON.
    NUMBER = "9"
    WORD = "w"
    COLON = "="
    COMMA = "c"
    OPEN = "o"
    CLOSE = "z"
    STOP = "S"
    ASKS = "Q"
    LINE = "N"

    # The rest are filled by each language's table.
    ANSWER = "a"
    OPTION = "O"
    THING = (
        "t"  # A noun that a letter may follow, but that a number after it does not make an option.
    )
    ONE = "1"  # As in "the second one".
    COUNTER = "2"  # It makes a position of the number before it.
    ORDINALS = "3"
    CARDINALS = NUMBER  # After the word for an option, one is a position.
    RIGHT = "r"
    FINAL = "f"
    WRONG = "x"
    IS = "i"
    NOT = "n"
    NOT_AFTER = "m"  # It follows what it denies.
    AND = "&"
    OR = "v"
    BUT = "b"
    BECAUSE = "y"
    SO = "s"
    CHOOSE = "C"
    CHOOSE_AFTER = "D"  # It follows what is chosen.
    THINK = "k"
    IF = "I"
    MAYBE = "M"
    REVISE = "R"
    NONE = "0"
    REFUSE = "X"
    UNDECIDED = "U"
    ALL = "A"
    OTHER = "h"
    THIS = "H"
    ABOUT = "u"
    PASSING = "p"  # What follows it is mentioned in passing.
    EXPLANATION = "E"
    RECAP = "K"
    QUESTION = "q"
    FILLER = ""  # It is left out, like markup.


_NAMED = {name.lower(): role for name, role in vars(Role).items() if name.isupper()}
_PROSE = "word number this about passing question thing one option ordinals all open close and"
_GROUPS = {
    "choice": "label text",
    "link": "is colon",
    "noun": "option thing one",
    "edge": "stop asks line",
    # What carries a clause on without changing what it says of an option.
    "prose": f"{_PROSE} counter explanation",
}
_NAMED |= {
    group: f"[{''.join(map(_NAMED.__getitem__, names.split()))}]"
    for group, names in _GROUPS.items()
}


def role_named(name: str) -> str | None:
    return _NAMED.get(name)


def grammar(pattern: str) -> re.Pattern[str]:
    """Compile a regular expression that is written with the names of roles and their groups.

    >>> bool(grammar("answer link [label text]").match(Role.ANSWER + Role.IS + Role.LABEL))
    True
    """

    def spelled(match: re.Match[str]) -> str:
        if not match[0].startswith("["):
            return _NAMED[match[0]]
        members = "".join(_NAMED[name].strip("[]") for name in match[0].strip("[^]").split())
        return f"[{'^' * match[0].startswith('[^')}{''.join(dict.fromkeys(members))}]"

    return re.compile(re.sub(r"\[[^\]]+\]|[a-z_]{2,}", spelled, pattern).replace(" ", ""))


# --- tram_eval/core/robust/words/lexicon.py -------------------------------------------------------
# Cut a reply into tokens, and give each its role in the languages at hand.

_TOKENS_KEPT = 50_000
BOX_MACROS = ("boxed", "fbox")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").search
_PLAIN_WORD = re.compile(f"[{LATIN}]+(?:'t)?|[{SPACED}]+")
# Short classes, since `re` compiles each afresh, and long ones slowly.
_ANY_ENDING = r"[\w\u064b-\u065f\u0900-\u09ff\u200c]*"
_WORD_ENDS = r"(?![^\W\d_]|[\u0300-\u036f\u0900-\u09ff])"

_MARKS = {
    Role.STOP: "。!;",
    Role.ASKS: "?",
    Role.COLON: ":=→⇒➡👉≈–—",
    Role.COMMA: ",、|",
    Role.AND: "&",
    Role.OR: "/",
    Role.OPEN: "(",
    Role.CLOSE: ")",
    Role.RIGHT: "✓✔✅☑⭕○〇",
    Role.WRONG: "❌✗✘✕",
    Role.NUMBER: "+^×<",
}
_ROLE_OF_MARK = {mark: role for role, marks in _MARKS.items() for mark in marks}
_ROLE_OF_MARK |= dict.fromkeys(("no.", "nr."), Role.FILLER)
_NUMBER_SIGN = r"n[or]\.(?= ?\d)"
_STYLE_TAG = re.compile(r"</?(?:[biu]|strong|em|span|code|mark|font|sub|sup)\b")
_NOT_AN_ANSWER = re.compile(
    r"reason|expla|analy|confid|think|justif|wrong|incorrect|other|option?s"
)
_MARKUP = (
    r"""(?:[{,\n]\s*|^)\\?["'][^\W\d][\w -]{1,30}\\?["'] ?:"""  # A key in JSON.
    r"|\n\s*|\\[a-z]+|\.\.+|\.(?![a-z\d])|-+>|(?<!\S)-+ "
    r"""|<(?:[biup]>(?=[^<]{0,300}</)|[/|]?[^\W\d][\w|:-]{1,30}(?: \w+=[^<>]{1,60})?/?>|/\w>)"""
    r"|\[/\w{1,20}\]|\d+(?:[.:]\d+|,\d{3}(?!\d))*"
)


def _unaccented(word: str) -> str:
    return re.sub(
        "[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]", "", unicodedata.normalize("NFD", word)
    )


def spellings(entry: str) -> set[str]:
    """An entry as it may be typed: composed or not and, where that is safe, with no accents."""
    entry = plain_text(entry).lower()
    forms = {unicodedata.normalize(form, entry) for form in ("NFC", "NFD")}
    if _IS_UNSPACED(entry):
        return {entry}
    return forms | {_unaccented(entry)} if len(_unaccented(entry)) > 3 else forms


def any_of(entries: Iterable[str]) -> str:
    """A pattern for whole entries, longest first, and grouped by first letter for speed."""
    by_letter: dict[tuple[str, str], list[str]] = {}
    for entry in sorted(set(entries), key=lambda each: (-len(each), each)):
        ending = (
            _ANY_ENDING if entry[-1] == "*" else _WORD_ENDS * bool(_PLAIN_WORD.fullmatch(entry[-1]))
        )
        by_letter.setdefault((entry[0], ending), []).append(re.escape(entry[1:].removesuffix("*")))
    groups = (
        f"{re.escape(first)}(?:{'|'.join(rests)}){ending}"
        for (first, ending), rests in by_letter.items()
    )
    return f"(?:{'|'.join(groups) or '(?!)'})"


@functools.cache
def vocabulary(language: Language) -> dict[str, str]:
    return {
        spelling: role
        for kind, entry in language.entries()
        if (role := role_named(kind)) is not None
        for word in (entry.split(",") if kind in ("ordinals", "cardinals") else [entry])
        for spelling in spellings(word)
    }


class _Remembered(dict[str, str]):
    """A cache that is as quick as a dict, since it is asked for every token."""

    def __init__(self, work_out: Callable[[str], str]) -> None:
        self.work_out = work_out

    def __missing__(self, token: str) -> str:
        if len(self) > _TOKENS_KEPT:
            self.clear()
        role = self[token] = self.work_out(token)
        return role


class Lexicon:
    """The words of English, and of the languages that a reply shows. A later language wins."""

    def __init__(self, languages: tuple[Language, ...]) -> None:
        self.languages = languages
        self.roles: dict[str, str] = {}
        self.places: dict[str, int] = {}  # The words for a position.
        for language in (ENGLISH, *languages):
            self.roles |= vocabulary(language)
            for kind in ("ordinals", "cardinals"):
                for word, place in language.in_order(kind).items():
                    self.places |= dict.fromkeys(spellings(word), place)
        self.places["last"] = -1
        # Unlike the English "a", these stand before the word for an option: "A alternativa".
        self.articles = {
            word for each in languages for word, role in vocabulary(each).items() if not role
        }
        stems = [entry for entry in self.roles if entry[-1] == "*"]
        self._stems = sorted((stem[:-1] for stem in stems), key=len, reverse=True)
        phrases = [each for each in self.roles if not _PLAIN_WORD.fullmatch(each.removesuffix("*"))]
        # In an unspaced script, three or more characters that start no known word are one token.
        starts = "".join({each[0] for each in phrases if _IS_UNSPACED(each[0])})
        unknown = f"(?:(?![{starts}])[{UNSPACED}]){{3,}}|" if starts else ""
        self.token = re.compile(
            f"{_NUMBER_SIGN}|{any_of(phrases)}|[{LATIN}][{LATIN}\\d]*(?:'t\\b)?|{_MARKUP}|[{SPACED}]+|{unknown}[^\\s*_`$#{{}}]"
        )
        self.role_of = _Remembered(self._role_of).__getitem__

    def words(self, *roles: str) -> str:
        """A pattern for any word of these roles."""
        return any_of(word for word, role in self.roles.items() if role in roles)

    def _role_of(self, token: str) -> str:
        if (role := self.roles.get(token, _ROLE_OF_MARK.get(token))) is not None:
            return role
        if token[0].isdigit():
            return Role.NUMBER
        if token[0].isalpha():
            word = token if token.isascii() else _unaccented(token)
            stem = next((stem for stem in self._stems if token.startswith(stem)), None)
            if stem:
                return self.roles[stem + "*"]
            return self.roles.get(word, Role.WORD) if len(word) > 3 else Role.WORD
        return self._role_of_markup(token)

    def _role_of_markup(self, token: str) -> str:
        if token[0] == "\\" and token[1:]:
            if token[1:] in BOX_MACROS:
                return Role.BOX
            return Role.FILLER if re.fullmatch(rf"{LAYOUT}|\\[dt]?frac", token) else Role.NUMBER
        if token[-1] == ":":
            return Role.LINE + (Role.FIELD if self._names_answer(token) else Role.WORD + Role.COLON)
        if token[0] in "<[" and token[1:]:
            if _STYLE_TAG.match(token):
                return Role.FILLER
            opens_box = token[1] != "/" and ("begin_of_box" in token or self._names_answer(token))
            return Role.BOX if opens_box else Role.LINE
        if token[0] == "-" and token[1:]:
            return Role.COLON
        return Role.LINE if token[0] == "\n" else Role.STOP if token == "." else Role.FILLER

    def _names_answer(self, key: str) -> bool:
        name = re.sub(r"[\W_]+", " ", key)
        roles = set(map(self.role_of, self.token.findall(name)))
        is_named = (
            bool(roles & {Role.ANSWER, Role.OPTION}) or "answer" in name or "solution" in name
        )
        return is_named and not _NOT_AN_ANSWER.search(name)


lexicon_of = functools.cache(Lexicon)


# --- tram_eval/core/robust/words/cues.py ----------------------------------------------------------
# Tell which languages a reply is in, and where its cues stand, from one pass over its words.

# A sentence with none of these, and no label that is set off, says nothing of any option.
_CUE_ROLES = Role.ANSWER + Role.BOX + Role.OPTION + Role.COUNTER + Role.CHOOSE + Role.CHOOSE_AFTER
_CUE_ROLES += Role.RIGHT + Role.WRONG + Role.REVISE + Role.RECAP
STATING = frozenset((Role.ANSWER, Role.BOX, Role.CHOOSE, Role.CHOOSE_AFTER))
_SCRIPTS = {
    "greek": re.compile("[\u0386-\u03ce]{4}"),  # Fewer are symbols.
    "cyrillic": re.compile("[\u0400-\u04ff]{2}"),
    "hebrew": re.compile("[\u05d0-\u05ea]"),
    "arabic": re.compile("[\u0620-\u06d3]"),
    "devanagari": re.compile("[\u0900-\u097f]"),
    "bengali": re.compile("[\u0980-\u09ff]"),
    "thai": re.compile("[\u0e00-\u0e7f]"),
    "kana": re.compile("[\u3040-\u30ff]"),
    "han": re.compile("[\u4e00-\u9fff]"),
    "hangul": re.compile("[\uac00-\ud7af]"),
}
_OTHER_SCRIPT = re.compile("[\u0400-\u0e7f\u3040-\ud7af]|[\u0386-\u03ce]{4}")
_TICK = re.compile("[✓✔✅❌✗]")
_LETTERS_ONLY = bytes(code if chr(code).isalpha() or code > 127 else 32 for code in range(256))
# Words of other tables that English has too, and short ones that it has not.
_ALSO_ENGLISH = (
    "exact moment proposition propositions affirmation affirmations finale premier prima "
    "definitive falls premiere primer anterior pardon rectification attends corrects"
)
_COMMON = (
    b"a above all answer answers for high i in large likely long low me my of on out possible "
    b"short small the to was we will with would"
)
_NOT_ENGLISH = "ist est jibu soru opsi donc jadi jest dus niet"


def _words(lowered: str) -> list[bytes]:
    return lowered.encode("utf-8", "replace").translate(_LETTERS_ONLY).split()


@functools.cache
def _markers() -> dict[bytes, list[Language]]:
    """The words that show a language in the Latin script."""
    english = {*" ".join(vocabulary(ENGLISH)).split(), *_ALSO_ENGLISH.split()}
    markers: dict[bytes, list[Language]] = {}
    for language in LANGUAGES:
        known = vocabulary(language) if language.script == "latin" else {}
        for word in set(" ".join(known).split()) - english:
            is_long = len(word) > 4 and word in known if word.isascii() else len(word) > 2
            if is_long or word in _NOT_ENGLISH.split():
                markers.setdefault(word.encode(), []).append(language)
    return markers


@functools.cache
def _english_cues() -> dict[bytes, list[tuple[str, str]]]:
    """Each cue and its role, under the cue's rarest word."""
    roles = vocabulary(ENGLISH) | dict.fromkeys((*BOX_MACROS, "box"), Role.BOX)
    cues: dict[bytes, list[tuple[str, str]]] = {}
    for cue, role in roles.items():
        if role and role in _CUE_ROLES and not cue.startswith("answer"):
            rarest = min(_words(cue), key=lambda word: (word in _COMMON.split(), -len(word)))
            cues.setdefault(rarest, []).append((cue, role))
    return cues


@functools.cache
def _watched() -> frozenset[bytes]:
    return frozenset([*_english_cues(), *_markers()])


def telling_words(lowered: str) -> frozenset[bytes]:
    """The words that belong to a cue, or that show a language."""
    return _watched().intersection(_words(lowered))


def lexicon_for(lowered: str, words: Set[bytes]) -> Lexicon:
    """Take the language of each other script, and the Latin one that most words show."""
    markers, languages = _markers(), []
    if shown := markers.keys() & words:
        votes = Counter(language for word in shown for language in markers[word])
        languages = [each for each in LANGUAGES if votes[each] == max(votes.values())]
    if not lowered.isascii() and _OTHER_SCRIPT.search(lowered):
        scripts = {name for name, pattern in _SCRIPTS.items() if pattern.search(lowered)}
        scripts -= {"han"} if "kana" in scripts else set()
        languages += [each for each in LANGUAGES if each.script in scripts]
    return lexicon_of(tuple(languages))


@functools.cache
def _foreign_cues(languages: tuple[Language, ...]) -> re.Pattern[str]:
    roles = (item for language in languages for item in vocabulary(language).items())
    return re.compile(any_of(cue for cue, role in roles if role and role in _CUE_ROLES))


def cues_in(lowered: str, words: Collection[bytes], lexicon: Lexicon) -> Iterator[tuple[int, str]]:
    """The place and role of each cue. It may find one too many, inside a longer word."""
    english = _english_cues()
    # "answer" may be part of a longer name, as in "finalAnswer".
    for cue, role in (
        ("answer", Role.ANSWER),
        *(each for word in words for each in english.get(word, ())),
    ):
        at = -1
        while (at := lowered.find(cue, at + 1)) >= 0:
            before = lowered[at - 1 : at]
            if cue == "answer" or role == Role.BOX or not (before.isalpha() or before == "\\"):
                yield at, role
    if lexicon.languages:
        for match in _foreign_cues(lexicon.languages).finditer(lowered):
            yield match.start(), lexicon.role_of(match[0])
    if not lowered.isascii():
        yield from ((match.start(), Role.RIGHT) for match in _TICK.finditer(lowered))


@functools.cache
def _only_a_verdict(lexicon: Lexicon) -> re.Pattern[str]:
    """A word such as "correct" that ends its clause, as it never does in a statement."""
    right, filler = (lexicon.words(role) for role in (Role.RIGHT, Role.FILLER))
    return re.compile(rf"{right} ?{filler}?[*_)]*(?:[.。!;,]|\Z)")


@functools.cache
def _own_option(lexicon: Lexicon) -> re.Pattern[str]:
    """As in "my choice is" and the key of {"choice": "B"}."""
    return re.compile(rf"""{lexicon.words(Role.FINAL)}|\w["'] ?:|\w>""")


def could_state(lexicon: Lexicon, lowered: str, at: int, role: str) -> bool:
    """Whether a cue could be part of a statement, such as "the best option is"."""
    if role == Role.RIGHT:
        return not _only_a_verdict(lexicon).match(lowered, at)
    if role == Role.OPTION:
        return bool(_own_option(lexicon).search(lowered, max(0, at - 16), at + 16))
    return role in STATING


@functools.cache
def refusals(lexicon: Lexicon) -> re.Pattern[str]:
    return re.compile(f"(?<![a-z]){lexicon.words(Role.REFUSE, Role.NONE)}")


# --- tram_eval/core/robust/reply.py ---------------------------------------------------------------
# The text that is read, with its language, its labels and its sentences.

Span = tuple[int, int]
_REACH = 400  # Of a longer sentence, this much is weighed on each side. It keeps time linear.
_SENTENCE_END = re.compile(
    r"""[.!?\n。](?:(?<![.])|(?<!\w\.\w\.)(?!(?<=\b[a-z]{3}\.) \d|(?<=\bn[or]\.) \d)"""
    r"""(?=["')*\]$\\]{0,3}(?:\s|\Z)))|",\s?(?=")"""
)
_SENTENCE_MARKS = (". ", "\n", "。", "? ", "! ", '",', ".$$ ", ".\\] ")
_NOT_WORDS = re.compile(r"\W*")
_CLOSING_MARKS = ".!?。*$\\]})\"' \r\n"
_FINISHED = re.compile(r"(?:[.!。]|\*\*|\\\]|\$\$|>)[^\w=]{0,6}$|\}(?:[$\s\"]|\\\))*$")
_SHORT_REPLY = 160
_SHORT_GAP = 24  # A line this short between two sentences may be a heading.
_COMMON_ENGLISH = re.compile(
    r"\b(?:the|is|of|and|to|are|that|it|this|for|with|was|be|by|from|has|thus|then|let|we)\b"
)


def sentence_start(text: str, at: int) -> int:
    floor = max(0, at - _REACH)
    for mark in _SENTENCE_MARKS:
        if (found := text.rfind(mark, floor, at)) >= 0:
            floor = found + len(mark) - (mark == '",')
    return floor


def sentence_end(text: str, at: int) -> int:
    match = _SENTENCE_END.search(text, at, at + _REACH)
    return match.end() if match else min(len(text), at + _REACH)


def last_sentence_start(text: str) -> int:
    tail = text[-20:]
    return sentence_start(text, len(text) - len(tail) + len(tail.rstrip(_CLOSING_MARKS)))


class Reply:
    def __init__(self, cased: str, question: Question) -> None:
        self.cased, self.lowered, self.question = cased, cased.lower(), question
        self.telling = telling_words(self.lowered)
        self.lexicon = lexicon_for(self.lowered, self.telling)
        is_greek = GREEK in self.lexicon.languages
        self.labelling = labelling_for(question.labels, question.count, is_greek)

    @functools.cached_property
    def is_english(self) -> bool:
        return not self.lexicon.languages and bool(_COMMON_ENGLISH.search(self.lowered))

    @functools.cached_property
    def has_numerals(self) -> bool:
        """Whether Roman numerals number its statements, so that "I" is one of them."""
        return "ii" not in self.labelling.declared and bool(re.search(r"\bii\b", self.lowered))

    @functools.cached_property
    def is_finished(self) -> bool:
        """False where it seems cut off. One short sentence needs no full stop."""
        text = self.lowered
        is_short = len(text) < _SHORT_REPLY and last_sentence_start(text) == 0
        tail = text[-_SHORT_REPLY:]
        is_open = tail.rfind("{") > tail.rfind("}")
        return is_short or (bool(_FINISHED.search(tail[-9:])) and not is_open)

    def sentence_end(self, at: int) -> int:
        return sentence_end(self.lowered, at)

    def next_words(self, at: int) -> int:
        gap = _NOT_WORDS.match(self.lowered, at, at + _REACH)
        return gap.end() if gap else at

    def sentences_at(self, places: list[int]) -> list[Span]:
        """The stretches that hold the sentences at these places, in order."""
        text, spans = self.lowered, [(0, 0)]
        for at in sorted(places):
            if at < spans[-1][1] - 8:
                continue
            end = self.sentence_end(at)
            # After a heading, a colon or a label's own dot, the point comes next.
            if text[end - 1 : end] == "\n" or end - at < 5:
                end = self.sentence_end(self.next_words(end))
                end = self.sentence_end(end) if text[end - 3 : end - 2] in "\n (*" else end
            start = sentence_start(text, at) if at > spans[-1][1] else at
            if at - start < 12 and (
                lead := text[max(0, start - 9) : start].rstrip(" *\r\n")
            ).endswith(":"):
                start = sentence_start(text, max(0, start - 9) + len(lead) - 1)
            if start <= spans[-1][1] + _SHORT_GAP:
                start = spans.pop()[0]
            spans.append((start, end))
        return spans


# --- tram_eval/core/robust/mentions/labels.py -----------------------------------------------------
# Tell a label from a word, a variable or a value that is spelled like one.

class Mention(NamedTuple):
    """One place where an option is named. It has several letters where they are run together."""

    letters: str
    start: int
    end: int  # Past its closing markup, and past its option's text if that follows.
    is_marked: bool = False  # "(B)", "**B**", "option B", "B. Tuesday".
    is_slight: bool = False  # A small letter or a number, which is as often a part or a value.
    has_text: bool = False
    is_text: bool = False  # Named by its text alone.
    is_uncertain: bool = False  # The label could stand for another place.


class _Spot(NamedTuple):
    """A token that may be a label, and what stands round it."""

    token: str
    start: int
    end: int
    closed: int  # The end of its closing markup.
    is_small: bool
    before: str  # The role before it.
    next: str
    after: str  # The role of the next token.
    next_end: int

    @property
    def is_named(self) -> bool:
        """As in "option B", "B选项" and "3번"."""
        is_called_option = self.after == Role.OPTION and not self.token.isdecimal()
        return self.before == Role.OPTION or self.after == Role.COUNTER or is_called_option


CLOSING = re.compile(
    r"""(?:[*_`$"'>ªº]|[\\ ]{0,2}[)\]}]|\\right|</(?:[biu]|strong|em|span|code)>){0,12}"""
)
_FORMULA_BEFORE = re.compile(
    rf"(?:[{LATIN}\d\\^°]|[a-z\d}}]_|[_^]\{{"
    rf"|(?!{LAYOUT}|\\boxed|\\fbox)\\[a-z]+\{{|[\w)] ?[+×] ?)\Z"
)
_JOINED_BEFORE = re.compile(r"[a-z\d}$][-/.(\[']\Z")
_FORMULA_AFTER = re.compile(
    r"[°%²³]|['\]][$ ]{0,2}=|_[a-z\d{]|'(?![dt][ıiuü]r|[yn]?[ıiuü])[a-z]|\.[a-z]\."
    r"|[-/][a-z]{2}| - [a-z] ?=|\((?:\w|\d+)[),;|]"
    r"|[$}]{0,2} ?(?:<\s|[+×≈]|= ?\S|\\(?:c[ua]p|times|cdot|[lg]eq?|sub|in\b|approx|to|rightarrow))"
)
_LINE_ENDS = re.compile(r"[^\w\n]*(?:\n|\Z)")
_SUM_AFTER = re.compile(r"[-/:]\d| [-*/x] \d")
_SET_OFF = re.compile(rf"""[ \t]*(?:[^\w \t"$\\{SPACED}]|\Z)|  """)
_SAME_WORD = re.compile(f"[{SPACED}{UNSPACED}]")
_CIRCLED = re.compile("[①-⓿❶-➓㉠-㉻]")
_MAY_FOLLOW = Role.IS + Role.BECAUSE + Role.AND + Role.OR + Role.BUT + Role.IF + Role.OPTION
_MAY_FOLLOW += Role.NOT_AFTER + Role.COUNTER + Role.CHOOSE_AFTER
_BEFORE_A_RUN = Role.IS + Role.COLON + Role.BOX + Role.FIELD + Role.ANSWER + Role.CHOOSE + Role.LINE
_BEFORE_A_RUN += Role.OPTION + Role.RIGHT + Role.STOP + Role.COMMA
_BEFORE_A_RUN += Role.SO + Role.AND + Role.BUT + Role.FINAL + Role.THING
_BEFORE_UNSPACED = Role.IS + Role.ANSWER + Role.OPTION + Role.AND + Role.OR + Role.CHOOSE
_MARKED_CAPITAL = re.compile(r" [(*\[]{1,3}[A-Z]\b")
_BEFORE_A_POSITION = (Role.OPTION, Role.COLON, Role.IS)
_BEFORE_A_CHOICE = (*_BEFORE_A_POSITION, Role.BOX, Role.FIELD)
_PLACEHOLDERS = "xyz"


def skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    return match.end() if (match := pattern.match(text, at)) else at


def _next_token(reply: Reply, at: int) -> tuple[str, str, int]:
    """The next token, its role and its end."""
    match = reply.lexicon.token.search(reply.lowered, at, at + 40)
    return (
        (match[0], reply.lexicon.role_of(match[0]), match.end()) if match else ("", Role.LINE, at)
    )


def label_at(reply: Reply, start: int, end: int, before: str) -> Mention | None:
    """Read a token as a label. `before` is the role before it, or before its bracket."""
    text, question = reply.lowered, reply.question
    token = text[start:end]
    place = reply.labelling.places.get(token)
    # Where the labels are not numbers, a number may still be a position, as in "option 2".
    is_position = place is None and token.isdecimal() and len(token) < 3 and int(token) > 0
    is_position = is_position and "1" not in reply.labelling.declared
    if place is None and not is_position:
        return _run_at(reply, start, end, before)
    place = int(token) - 1 if place is None else place
    is_small = token.isdecimal() or reply.cased[start].islower()
    if place >= question.count and (is_small or token in _PLACEHOLDERS or not question.given):
        return None
    if is_position and before not in _BEFORE_A_POSITION and not _SAME_WORD.match(text, end):
        return None
    if text[end : end + 1] == "^" or _ends_a_formula(text, start, before):
        return None
    closed = skip(CLOSING, text, end)
    if place >= question.count:
        return Mention("", start, closed) if _SET_OFF.match(text, closed) else None

    is_punctuated = closed > end or text[end : end + 1] in ".:、"
    if is_position:
        may_have_text = is_punctuated and before in (Role.COLON, Role.IS)
    else:  # In "a dog", the option's text follows an article.
        may_have_text = is_punctuated or not (is_small and token in reply.lexicon.roles)
    if may_have_text and (text_end := question.end_of_text(place, text, closed)):
        return Mention(LETTERS[place], start, skip(CLOSING, text, text_end), True, has_text=True)
    is_uncertain = token in reply.labelling.uncertain
    if token == "i" and before not in _BEFORE_A_CHOICE and reply.has_numerals:
        return None
    # The commonest form leaves little to ask.
    bracketed = text[start - 1 : end + 1]
    if (
        bracketed == f"({token})"
        and token.isascii()
        and not is_small
        and bracketed not in question.all_text
    ):
        return Mention(LETTERS[place], start, closed, is_marked=True, is_uncertain=is_uncertain)
    if _FORMULA_AFTER.match(text, end) or (token.isdecimal() and _SUM_AFTER.match(text, end)):
        return None
    spot = _Spot(token, start, end, closed, is_small, before, *_next_token(reply, closed))
    if is_position and not spot.is_named:
        return None
    if not _stands_alone(reply, spot) or _is_a_word(reply, spot) or _is_in_an_option(reply, spot):
        return None
    is_marked = spot.is_named or _is_bracketed(text, start, end, closed) or _CIRCLED.match(token)
    return Mention(
        LETTERS[place],
        start,
        spot.next_end if spot.after == Role.COUNTER else closed,
        is_marked=bool(is_marked) or text.endswith("**", 0, start),
        is_slight=is_small and not spot.is_named,
        is_uncertain=is_uncertain,
    )


def _ends_a_formula(text: str, start: int, before: str) -> bool:
    if text[start - 1 : start] in "\n*":
        return False
    if text[start - 1] == " " and text[start - 2 : start - 1] not in "+×":
        return False
    near = max(0, start - 16)
    may_be_joined = before in (Role.WORD, Role.NUMBER)
    return bool(
        _FORMULA_BEFORE.search(text, near, start)
        or (may_be_joined and _JOINED_BEFORE.search(text, near, start))
    )


def _is_a_word(reply: Reply, spot: _Spot) -> bool:
    """As in "A calendar", "I think", "a letra B", "b e c", and "3 days" under numbered labels."""
    own_role = reply.lexicon.roles.get(spot.token)
    is_known = spot.token.isascii() or spot.token in reply.labelling.declared
    if (
        spot.token in reply.lexicon.articles
        and spot.after == Role.OPTION
        and spot.closed == spot.end
    ):
        return True
    if own_role is not None and spot.is_small and _MARKED_CAPITAL.match(reply.cased, spot.end):
        return True
    if spot.closed > spot.end or _SET_OFF.match(reply.lowered, spot.end):
        return False
    if own_role is None and (spot.is_named or (is_known and not spot.is_small)):
        return False
    is_next_label = spot.next in reply.labelling.places and len(spot.next) == len(spot.token)
    is_next_capital = reply.cased[spot.next_end - 1].isupper()
    if own_role is not None and spot.is_small:
        is_joint = own_role in (Role.AND, Role.OR) and spot.before == Role.LABEL
        if is_joint or spot.after == Role.OPTION or (is_next_label and is_next_capital):
            return True
    if spot.after and spot.after in _MAY_FOLLOW + Role.ABOUT * (not spot.is_small):
        return False
    if spot.token.isalpha() and spot.token.isascii() and _SAME_WORD.match(spot.next):
        return False
    if spot.after == Role.ANSWER and spot.before == Role.COLON and not reply.lexicon.languages:
        return False
    # In mid-sentence, the article would not be a capital.
    if spot.token != "i" and not spot.is_small and spot.before in (Role.IS, Role.OPTION, Role.AND):
        return False
    return not (is_next_label and is_next_capital != spot.is_small)


def _is_bracketed(text: str, start: int, end: int, closed: int) -> bool:
    """True of "(B)", "[B]" and "B)", but not of "(O - E)"."""
    if ")" not in text[end:closed] and "]" not in text[end:closed]:
        return False
    earlier = text[max(0, start - 40) : start]
    is_inside = earlier.rfind("(") > earlier.rfind(")") or earlier.rfind("[") > earlier.rfind("]")
    return not is_inside or earlier.rstrip(' *"$').endswith(("(", "["))


def _stands_alone(reply: Reply, spot: _Spot) -> bool:
    """Whether a label of another script is neither part of a word nor a name in the options."""
    text, token = reply.lowered, spot.token
    if token.isascii():
        return True
    options = "" if token in reply.labelling.declared else reply.question.all_text
    if token in options and (not token.isalpha() or token in re.findall(r"\w+", options)):
        return False
    if not _SAME_WORD.match(token):
        return True
    # Korean is spaced, and its third label ends most sentences.
    may_touch = spot.before in _BEFORE_UNSPACED and not "가" <= token <= "힣"
    if spot.start and _SAME_WORD.match(text, spot.start - 1) and not may_touch:
        return False
    return not _SAME_WORD.match(text, spot.end) or bool(spot.after and spot.after in _MAY_FOLLOW)


def _is_in_an_option(reply: Reply, spot: _Spot) -> bool:
    """As in "B cells" and "both A and B". A label that ends its statement is always a label."""
    text, question, start, end = reply.lowered, reply.question, spot.start, spot.end
    ends_statement = _LINE_ENDS.match(text, spot.closed) and spot.before != Role.WORD
    if not question.given or (ends_statement and spot.before != Role.AND):
        return False
    if all(
        near not in question.all_text for near in (text[start : end + 2], text[start - 2 : end])
    ):
        return False
    return any(
        text.find(option, max(0, end - len(option)), start + len(option)) >= 0
        for option in question.options
        if len(option) > end - start + 2
    )


def _run_at(reply: Reply, start: int, end: int, before: str) -> Mention | None:
    """Labels run together, as in "ACD"."""
    text, question = reply.lowered, reply.question
    token = text[start:end]
    if before not in _BEFORE_A_RUN or len(set(token)) < len(token):
        return None
    places = [reply.labelling.places.get(each, question.count) for each in token]
    if max(places) >= question.count or token in question.options:
        return None
    in_order, closed = places == sorted(places), skip(CLOSING, text, end)
    if not reply.cased[start:end].isupper() and not (question.multiple and in_order):
        return None
    is_set_off = (
        _SET_OFF.match(text, closed)
        or _next_token(reply, closed)[1] in _MAY_FOLLOW + Role.RIGHT + Role.WRONG
    )
    if not is_set_off or _FORMULA_AFTER.match(text, end):
        return None
    return Mention("".join(LETTERS[place] for place in places), start, closed, is_slight=True)


@functools.lru_cache(maxsize=256)
def possible_label(lexicon: Lexicon, labels: Labels) -> re.Pattern[str]:
    """Find, in text that keeps its case, all that could be read as a label or a position.

    It finds more, but where it finds nothing the text need not be cut into tokens.
    """
    follows = lexicon.words(*_MAY_FOLLOW, Role.ABOUT)
    place, option = any_of(lexicon.places), lexicon.words(Role.OPTION, Role.ONE)
    own = "".join(f"|{re.escape(label)}" for label in labels or ())
    return re.compile(
        rf"(?<![A-Za-z\d\\^])(?<![a-z]')"
        rf"(?:(?![aI] (?!{follows})[a-z]{{2}})(?:[A-Z]+|[a-z{FOREIGN_LABELS}])"
        rf"(?![A-Za-z^]|_[a-z\d{{]| ?[=+])|(?<=[:s] )\d\d?[.):] \w|\d[번番]"
        rf"|(?i:{place}.{{0,20}}{option}|{option}\W*(?:\w+\W+)?(?:\d|{place}){own}))"
    )


def may_name(cased: str, start: int, end: int, label: re.Pattern[str], ignored: str) -> bool:
    """Whether a stretch could name an option, other than by one of the `ignored` Latin letters."""
    return any(
        len(match[0]) > 1 or match[0].upper() not in ignored
        for match in label.finditer(cased, start, end)
    )


# --- tram_eval/core/robust/mentions/passage.py ----------------------------------------------------
# Stretches of a reply as a string of roles, in which a list of options is one role.

class Choice(NamedTuple):
    """The options that are named together, and whether "or" joins them."""

    mentions: tuple[Mention, ...]
    is_either: bool = False

    @property
    def letters(self) -> str:
        if len(self.mentions) == 1:
            return "".join(sorted(self.mentions[0].letters))
        return "".join(sorted({letter for each in self.mentions for letter in each.letters}))


# A role, a start, an end and any options named. A plain tuple is built five times as fast.
Token = tuple[str, int, int, Choice | None]
_role = itemgetter(0)


class Passage:
    """`roles` has one character for each token, and starts and ends with a line's end."""

    def __init__(self, reply: Reply, spans: Iterable[Span], texts: Sequence[Mention] = ()) -> None:
        self.reply = reply
        self.tokens = _tokens(reply, spans, texts)
        self.roles = "".join(map(_role, self.tokens))
        if _LISTS.search(self.roles):
            self.tokens = _joined(reply, self.tokens, self.roles)
            self.roles = "".join(map(_role, self.tokens))

    def choice(self, at: int) -> Choice:
        choice = self.tokens[at][3]
        assert choice
        return choice

    def start(self, at: int) -> int:
        return self.tokens[at][1]

    def end(self, at: int) -> int:
        return self.tokens[at][2]

    def labels(self) -> list[int]:
        return [at for at, role in enumerate(self.roles) if role == Role.LABEL]

    def mention(self, at: int) -> Mention:
        return self.choice(at).mentions[0]

    def before(self, pattern: re.Pattern[str], at: int) -> re.Match[str] | None:
        """`pattern` ends in $."""
        return pattern.search(self.roles, max(0, at - 40), at)

    def after(self, pattern: re.Pattern[str], at: int) -> re.Match[str] | None:
        return pattern.match(self.roles, at + 1)


_BULLETS = (Role.COLON, Role.COMMA, Role.STOP, Role.LINE)
_JOINTS = (Role.AND, Role.OR, Role.COMMA)
_MAY_LEAD_TO_A_POSITION = frozenset((Role.OPTION, Role.ORDINALS, *_JOINTS))
_FILLS_A_SENTENCE = (Role.WORD, Role.NUMBER)
_LINKS = (Role.IS, Role.COLON)
_OPTION_IS = grammar("option [right final]? link+ $")
_VALUES = re.compile(r"^\W*\d", re.MULTILINE)
_NUMBERING = re.compile(r"\d\d?[.)] ")
_ANOTHER_NUMBER = re.compile(r"\d\d?(?! ?(?!are\b|is\b|and\b|or\b)[a-z%])")


def _tokens(reply: Reply, spans: Iterable[Span], texts: Sequence[Mention]) -> list[Token]:
    text, places = reply.lowered, reply.labelling.places
    find_tokens, role_of = reply.lexicon.token.finditer, reply.lexicon.role_of
    tokens: list[Token] = [(Role.LINE, 0, 0, None)]
    could_be_labels = reply.labelling.shape.fullmatch
    waiting = list(reversed(texts))
    at, before = 0, Role.LINE
    for first, last in spans:
        if first > at:  # What lies between says nothing of any option.
            before = Role.LINE if text[first - 1] == "\n" else Role.STOP
            tokens += [(Role.WORD, at, first, None), (before, first, first, None)]
            at = first
        for match in find_tokens(text, at, last):
            role = role_of(token := match[0])
            # Most tokens are plain words and sums, of which a run is one token.
            if (
                (not role or (role == before and role in _FILLS_A_SENTENCE))
                and token not in places
                and not waiting
            ):
                continue
            start, end = match.span()
            if start < at:  # It lies in what was read as a mention.
                continue
            at, mention = end, None
            if before in _MAY_LEAD_TO_A_POSITION or (role == Role.NUMBER and before in _LINKS):
                mention = _position(reply, tokens, role, start, at)
            if not mention and (
                token in places or (role in _FILLS_A_SENTENCE and could_be_labels(token))
            ):
                mention = label_at(
                    reply, start, at, tokens[-2][0] if before == Role.OPEN else before
                )
            while waiting and waiting[-1].start < at:
                named = waiting.pop()
                if not (mention and mention.letters) and named.start >= tokens[-1][2]:
                    mention = named
            if mention:
                before, at = _add_mention(tokens, mention), mention.end
                if end > at and token[-1] == ",":  # "No," is one token.
                    tokens.append((before := Role.COMMA, at, end, None))
            elif not role or (role == before and role in _FILLS_A_SENTENCE):
                continue
            elif before == Role.LINE and (role in _BULLETS or _NUMBERING.match(text, start)):
                at += role == Role.NUMBER
            else:
                if role == Role.STOP and before == Role.LABEL:
                    role = (
                        Role.COMMA
                        if token == ";"
                        else Role.COLON
                        if _heads_an_item(text, tokens, at)
                        else role
                    )
                if role[1:]:  # A key in JSON starts at its quote.
                    start = at - len(token.lstrip("{, \r\n\t"))
                for before in role:
                    tokens.append((before, start, at, None))
        at = max(at, last)
    if at < len(text):
        tokens.append((Role.WORD, at, len(text), None))
    if tokens[-1][0] != Role.LINE:
        tokens.append((Role.LINE, len(text), len(text), None))
    return tokens


def _add_mention(tokens: list[Token], mention: Mention) -> str:
    if tokens[-1][0] == Role.OPEN and tokens[-1][2] >= mention.start - 3:
        tokens.pop()
    role = Role.TEXT if mention.is_text else Role.LABEL if mention.letters else Role.BEYOND
    tokens.append((role, mention.start, mention.end, Choice((mention,))))
    return role


def _heads_an_item(text: str, tokens: list[Token], end: int) -> bool:
    """The dot of "B. It takes a day" ends no sentence, where the label starts a line."""
    role, _, label_end, choice = tokens[-1]
    if role != Role.LABEL or not choice or choice.mentions[0].has_text or label_end != end - 1:
        return False
    starts_line = tokens[-2][0] == Role.LINE or (
        tokens[-2][0] == Role.OPTION and tokens[-3][0] == Role.LINE
    )
    return starts_line and bool(text[end : end + 40].partition("\n")[0].strip(" *\r"))


def _position(reply: Reply, tokens: list[Token], role: str, start: int, end: int) -> Mention | None:
    """Read "the second option", "opción segunda", and the 3 of "options 2 and 3"."""
    before, first, last, _ = tokens[-1]
    text = reply.lowered
    if before in _LINKS:  # "The right option is 2", unless that is a value.
        is_named = _OPTION_IS.search("".join(map(_role, tokens[-4:])))
        is_position = (
            is_named
            and _ANOTHER_NUMBER.match(text, start)
            and not _VALUES.search(reply.question.all_text)
        )
        return (
            label_at(reply, start, end, Role.OPTION)
            if is_position and reply.question.given
            else None
        )
    if before in _JOINTS:
        follows_number = (
            role == Role.NUMBER and tokens[-2][0] == Role.LABEL and text[tokens[-2][1]].isdecimal()
        )
        is_next = (
            follows_number and not reply.question.labels and _ANOTHER_NUMBER.match(text, start)
        )
        return label_at(reply, start, end, Role.OPTION) if is_next else None
    if before == Role.ORDINALS and role in (Role.OPTION, Role.ONE):
        mention = _at_place(reply, text[first:last], first, end)
    else:
        mention = _at_place(reply, text[start:end], first, end) if before == Role.OPTION else None
    if mention:
        tokens.pop()
        # "The second or third option".
        if tokens[-1][0] in _JOINTS and tokens[-2][0] == Role.ORDINALS:
            _, first, last, _ = tokens[-2]
            if earlier := _at_place(reply, text[first:last], first, last):
                tokens[-2] = (Role.LABEL, first, last, Choice((earlier,)))
    return mention


def _at_place(reply: Reply, word: str, start: int, end: int) -> Mention | None:
    question = reply.question
    place = reply.lexicon.places.get(word, question.count)
    if place >= question.count or (place < 0 and not question.given):
        return None
    return Mention(question.letters[place], start, end, is_marked=True)


_JOINT = (
    "(?: open prose{1,5} close)?"
    "(?: [comma and or noun]{0,4} | [comma and or line]{0,2} box | answer colon)"
)
_LISTS = grammar(
    f"label (?: {_JOINT} label | [comma and or]{{1,2}} beyond)+"
    "| text (?: [comma and or about]{0,3} text)+"
)
_FILLER_WORD = re.compile(r"\s[a-z]{2}")
_CHOSEN_BEFORE = grammar("[link answer choose box field] noun? $")
_IS_DENIED = grammar("noun? is? [not wrong]")
_IS_CALLED_WRONG = grammar("noun? (?: is? wrong | is not [right answer])")
_SAYS_MORE = grammar("noun? is? [word undecided not wrong]")


def _joined(reply: Reply, tokens: list[Token], roles: str) -> list[Token]:
    """Make one token of each list, such as "A, C or D"."""
    joined, done = [], 0
    for match in _LISTS.finditer(roles):
        members = [at for at in range(*match.span()) if tokens[at][3]]
        for group in _split(reply, roles, tokens, members):
            first, last = group[0], group[-1]
            mentions = tuple(
                each for at in group if (one := tokens[at][3]) for each in one.mentions
            )
            is_either = Role.OR in roles[first:last] or _is_range(reply, mentions)
            choice = Choice(mentions, is_either)
            token: Token = (roles[first], tokens[first][1], tokens[last][2], choice)
            if choice.is_either and _are_all(reply, choice.letters):  # The prompt's "A/B/C/D".
                token = (Role.WORD, token[1], token[2], None)
            joined += [*tokens[done:first], token]
            done = last + 1
    return joined + tokens[done:]


def _is_range(reply: Reply, mentions: tuple[Mention, ...]) -> bool:
    return len(mentions) == 2 and reply.lowered[mentions[0].end : mentions[1].start] in ("-", "~")


def _are_all(reply: Reply, letters: str) -> bool:
    question = reply.question
    is_whole = letters == question.letters or not (question.given or question.labels)
    return is_whole and len(letters) > 2 and question.letters.startswith(letters)


def _split(reply: Reply, roles: str, tokens: list[Token], members: list[int]) -> list[list[int]]:
    """Part a run of options where a new clause begins."""
    groups, has_word, has_joint = [members[:1]], False, False
    commas: list[int] = []
    for earlier, at in itertools.pairwise(members):
        joint, gap = roles[earlier + 1 : at], reply.lowered[tokens[earlier][2] : tokens[at][1]]
        has_comma = "," in gap or ";" in gap
        is_word = Role.AND in joint or Role.OR in joint or "、" in gap
        is_closed = not joint and ")" in gap + reply.lowered[tokens[earlier][2] - 1]
        is_apart = not joint and _FILLER_WORD.search(gap)
        # "Of A and B, B is later"; "(A/B/C) B"; "(C) both A and B".
        if (has_word and has_comma and not is_word) or (has_joint and is_closed) or is_apart:
            groups.append([])
            has_word, has_joint, commas = False, False, []
        else:
            has_word, has_joint = has_word or is_word, has_joint or bool(joint)
            commas += [len(groups[-1])] * has_comma
        groups[-1].append(at)
    last = groups[-1]
    # "The answer is B, and C is too late".
    if len(groups) == 1 and _CHOSEN_BEFORE.search(roles, max(0, last[0] - 2), last[0]):
        goes_on = commas and len(last) == 2 and not reply.question.multiple
        clause = _SAYS_MORE if goes_on else _IS_DENIED if commas else _IS_CALLED_WRONG
        if clause.match(roles, last[-1] + 1):
            cut = commas[0] if commas else 1
            return [last[:cut], last[cut:]]
    return groups


# --- tram_eval/core/robust/rules/candidates.py ----------------------------------------------------
# What a rule finds, and the finder that most rules use.

class Candidate(NamedTuple):
    """A possible commitment. `first`, `at` and `last` are tokens; `at` names the options."""

    passage: Passage
    first: int
    at: int
    last: int
    choice: Choice  # With no mention, it is a refusal.

    @property
    def start(self) -> int:
        return self.passage.start(self.first)

    @property
    def end(self) -> int:
        return self.passage.end(self.last)


Finder = Callable[[Passage], Iterable[Candidate]]
NO_OPTION = Choice(())

# Words of the option that are not quite its text may lie between the labels of a list.
_NEXT_IN_SENTENCE = grammar("[prose colon comma is]{0,24}? ([comma and or]{1,2}) noun? (label)")
_NEXT_DOTTED = grammar("[stop colon] prose{1,24}? ([comma and or]{1,2}) (label) (?= stop [^line])")
_NEXT_IN_ROW = grammar("word () (label)")
_NEXT_IN_LINES = grammar("[^line label]{0,80} line (?:right | noun)? (label)")
_STARTS_LINE = grammar("line (?:right | noun)? $")
_IS_DISCUSSED = grammar("noun? (?: is? [not wrong not_after] | is [word undecided maybe] | maybe)")
_ENDS_WRONG = grammar("[^line label]{0,60} [wrong not_after] [is stop close]{0,3} line")


def matching(pattern: str) -> Finder:
    """Find a pattern over roles, whose last group that matches is the choice.

    A choice that follows its cue takes in the options that are listed after it.
    """
    compiled = grammar(pattern)

    def find(passage: Passage) -> list[Candidate]:
        if not compiled.search(passage.roles):  # Most rules find nothing in most replies.
            return []
        return [_candidate(passage, match) for match in compiled.finditer(passage.roles)]

    return find


def _candidate(passage: Passage, match: re.Match[str]) -> Candidate:
    at = match.start(match.lastindex or 0)
    first = min(at, match.start() + (match[0][0] in Role.LINE + Role.STOP + Role.ASKS))
    found = Candidate(passage, first, at, match.end() - 1, passage.tokens[at][3] or NO_OPTION)
    return with_listed(found) if first < at and passage.roles[at] == Role.LABEL else found


def with_listed(found: Candidate) -> Candidate:
    passage, at, choice = found.passage, found.at, found.choice
    if passage.roles.find(Role.LABEL, at + 1) < 0:
        return found
    multiple = passage.reply.question.multiple
    in_lines = passage.before(_STARTS_LINE, at) or (multiple and choice.mentions[0].has_text)
    in_lines = in_lines and not passage.after(_ENDS_WRONG, at)
    while True:
        joint = passage.after(_NEXT_IN_SENTENCE, at) or passage.after(_NEXT_IN_ROW, at)
        joint = joint if choice.mentions[-1].is_marked else None
        if is_dotted := multiple and not joint and passage.roles[at + 1] in Role.STOP + Role.COLON:
            joint = passage.after(_NEXT_DOTTED, at)
        if not (match := joint or (passage.after(_NEXT_IN_LINES, at) if in_lines else None)):
            break
        following = match.end() - 1
        later = passage.choice(following)
        if later.letters <= choice.letters[-1] or passage.after(_IS_DISCUSSED, following):
            break
        if joint and not (is_dotted or later.mentions[0].is_marked):
            break
        is_unlike = later.mentions[0].has_text != choice.mentions[0].has_text
        is_announced = (
            multiple and found.first < found.at and passage.roles[found.at - 1] == Role.LINE
        )
        if not joint and (
            passage.after(_ENDS_WRONG, following) or (is_unlike and not is_announced)
        ):
            break
        is_either = choice.is_either or later.is_either or bool(joint and Role.OR in joint[1])
        at, choice = following, Choice(choice.mentions + later.mentions, is_either)
    return found._replace(last=max(at, found.last), choice=choice) if at != found.at else found


# --- tram_eval/core/robust/mentions/paraphrase.py -------------------------------------------------
# The option that a sentence puts nearly word for word. No value is ever matched roughly.

# A number, a word that is long enough to carry meaning, or two characters of an unspaced script.
_TERM = re.compile(rf"(\d+(?:[.,]\d+)*)|([{LATIN}{SPACED}]{{4,}})|(?=([{UNSPACED}]{{2}}))")
_STEM = 6
_FEW_TERMS = 3  # That set the option apart. With so few, each of them matters.
_LEAST_SHARE = 0.6
_LEAST_LEAD = 0.3
_DENIALS = (Role.NOT, Role.NOT_AFTER, Role.WRONG, Role.NONE)


def _terms(text: str) -> set[str]:
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
        text = unicodedata.normalize("NFC", text)
    return {
        number or word.removesuffix("s")[:_STEM] or pair
        for number, word, pair in _TERM.findall(text)
    }


def _denies(reply: Reply, text: str) -> bool:
    return any(
        reply.lexicon.role_of(token) in _DENIALS for token in reply.lexicon.token.findall(text)
    )


def nearly_in(reply: Reply, span: Span, is_bold: bool) -> Iterator[Mention]:
    """The option whose words a stretch mostly has, weighing each by how few options share it.

    Unless it is bold, the stretch must also have few other words.
    """
    stretch, options = reply.lowered[slice(*span)], reply.question.options
    said, terms = _terms(stretch), list(map(_terms, options))
    holders = Counter(term for each in terms for term in each)
    weights = {term: 1 / count if count < len(options) else 0.1 for term, count in holders.items()}
    shares = [
        sum(map(weights.__getitem__, each & said)) / (sum(map(weights.__getitem__, each)) or 1)
        for each in terms
    ]
    *_, second, best = sorted([0.0, *shares])
    place = shares.index(best)
    if best < _LEAST_SHARE or best - second < _LEAST_LEAD:
        return
    telling = [term for term in terms[place] if holders[term] < len(options)]
    has_numbers = all(term in said for term in terms[place] if term[0].isdecimal())
    words = [term for term in telling if not term[0].isdecimal()]
    is_prose = len(words) > _FEW_TERMS or (len(words) > 1 and said.issuperset(words))
    is_prose = is_prose and (is_bold or len(said & terms[place]) > _LEAST_SHARE * len(said))
    if is_prose and has_numbers and _denies(reply, stretch) == _denies(reply, options[place]):
        yield Mention(reply.question.letters[place], *span, is_text=True)


# --- tram_eval/core/robust/mentions/times.py ------------------------------------------------------
# Read dates and times of day as values, however they are spelled.

# A value that could be several, such as "9:30" or "03/04", is the set of them.
Value = str | frozenset[str]
_ORDINAL_DAYS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_DAYS = {word: number for number, word in enumerate(_ORDINAL_DAYS.split(), 1)}
_DAYS |= {f"twenty-{word}": 20 + number for word, number in list(_DAYS.items())[:9]}
_DAYS |= {"thirtieth": 30, "thirty-first": 31}
_NUMERIC_DATE = re.compile(r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d/-]|\.\d)")
_HALF = r"[ap]\.?\s?m\b\.?|in the (?:morning|afternoon|evening)|at night"
_TIME_SIGN = re.compile(
    rf"\d(?::\d|[-/.]\d\d?[-/.]\d|[月월]| ?(?:{_HALF}|o'clock|uhr))|noon|mid[dn]"
)
_MONTH_FIRST, _DAY_FIRST = "m", "d"


@functools.cache
def months() -> dict[str, int]:
    return {
        name: place + 1 for each in LANGUAGES for name, place in each.in_order("months").items()
    }


@functools.cache
def _pattern() -> re.Pattern[str]:
    month = rf"(?:{'|'.join(sorted(months(), key=len, reverse=True))})\b\.?"
    day = rf"(?:\d\d?(?:st|nd|rd|th|er|º)?|{'|'.join(reversed(_DAYS))})\b"
    year = r"\d{3,4}\b(?![:.]\d)"
    return re.compile(
        r"(?<![a-z\d:.,])(?:"
        r"(?P<iso>\d{4})[-/.](?P<iso_month>\d\d?)[-/.](?P<iso_day>\d\d?)(?![\d/-])"
        r"|(?:(?P<east>\d{3,4})[年년] ?)?(?P<east_month>\d\d?)[月월] ?(?P<east_day>\d\d?)[日일号]"
        r"|(?P<one>\d\d?)(?P<mark>[-/.])(?P<two>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)(?![\d/-]|\.\d)"
        rf"|(?P<day>{day})(?:\.? |-| of | de )(?P<month>{month})"
        rf"(?:(?:,? | de | of )(?P<late>{year})|-(?P<short>\d\d\d?\d?)\b)?"
        rf"|(?P<named>{month}) (?:the )?(?P<nth>{day})(?![:.]\d| ?[ap]\.?m\b)"
        rf"(?:,? (?P<last>{year}))?"
        rf"|(?P<hour>\d\d?)(?:(?::|[.h](?=\d\d ?(?:[ap]\.?m\b|uhr)))"
        r"(?P<minute>\d\d)(?::(?P<second>\d\d))?(?!\d)"
        rf"|(?P<sharp> o'clock| uhr)|(?= ?(?:{_HALF}))"
        r"|(?= ?(?:[-–]|to|and|until) ?\d\d?(?::\d\d)? ?[ap]\.?m\b))"
        rf"(?: ?(?P<half>{_HALF})| uhr| noon)?"
        r"|(?:12 )?(?P<noon>noon|midday|midnight)\b)"
    )


@functools.lru_cache(maxsize=2048)
def may_be_a_time(option: str) -> bool:
    if _TIME_SIGN.search(option):
        return True
    return not months().keys().isdisjoint(re.findall(r"[^\W\d]{3,}", option))


def order_of(options: Iterable[str]) -> str:
    """The orders of day and month that all of the options' dates allow."""
    pairs = [(int(a), int(b)) for text in options for a, _, b, _ in _NUMERIC_DATE.findall(text)]
    month_first = _MONTH_FIRST * all(first <= 12 for first, _ in pairs)
    return month_first + _DAY_FIRST * all(second <= 12 for _, second in pairs)


def _date(orders: dict[str, tuple[int, int]], year: str | None) -> list[Value]:
    """A reading names the order that it assumes, so two numeric dates never match crosswise."""
    day = frozenset(f"@{order}{m}-{d}" for order, (m, d) in orders.items() if m <= 12 and d <= 31)
    if not year:
        return [day]
    return [day, frozenset((f"19{year}", f"20{year}")) if len(year) == 2 else year.lstrip("0")]


def _clock(hour: int, rest: str, half: str | None, is_padded: bool) -> Value:
    if half and hour <= 12:
        is_early = (half[0] == "a" and half != "at night") or "morning" in half
        return f"@{hour % 12 + 12 * (not is_early)}:{rest}"
    if hour > 12 or hour == 0 or is_padded:
        return f"@{hour}:{rest}"
    return frozenset((f"@{hour}:{rest}", f"@{(hour + 12) % 24}:{rest}"))


def times_in(
    text: str, start: int, end: int, orders: str
) -> Iterator[tuple[list[Value], int, int]]:
    """Each date or time, as one value or as a day and its year, with its start and end."""
    for match in _pattern().finditer(text, start, end):
        yield _values(match, orders), *match.span()


def _values(match: re.Match[str], orders: str) -> list[Value]:
    if match["noon"]:
        return ["@0:00" if match["noon"] == "midnight" else "@12:00"]
    if hour := match["hour"]:
        rest = (match["minute"] or "00") + f":{match['second']}" * (
            match["second"] not in (None, "00")
        )
        return [_clock(int(hour), rest, match["half"], hour[0] == "0")]
    if match["one"]:
        one, two = int(match["one"]), int(match["two"])
        readings = {_MONTH_FIRST: (one, two), _DAY_FIRST: (two, one)}
        if max(one, two) <= 12:
            return _date({order: readings[order] for order in orders or readings}, match["year"])
        month, day, year = min(one, two), max(one, two), match["year"]
    elif number := match["iso_month"] or match["east_month"]:
        month, day = int(number), int(match["iso_day"] or match["east_day"])
        year = match["iso"] or match["east"]
    else:
        spelled = match["day"] or match["nth"]
        month = months()[(match["month"] or match["named"]).rstrip(".")]
        day = _DAYS.get(spelled) or int(spelled.rstrip("stndrhe" + "º"))
        year = match["late"] or match["short"] or match["last"]
    return _date(dict.fromkeys((_MONTH_FIRST, _DAY_FIRST), (month, day)), year)


# --- tram_eval/core/robust/mentions/values.py -----------------------------------------------------
# Find options' texts in a reply, across trivial respellings. No unit is ever converted.

_NUMBER = r"\d+(?:,\d{3}(?!\d))*(?:[.:]\d+)*|(?<!\w)\.\d+"
_PIECE = re.compile(
    rf"[{LATIN}]+(?:'s\b)?|{_NUMBER}|[{SPACED}]+|[{UNSPACED}]|\\[a-z]+|[+=<>^×①-⑮]"
    r"|(?<![\w)])(?<!\d )[-−](?=\\?\$?[\d\\])"
)
_SMALL_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_TENS = "thirty forty fifty sixty seventy eighty ninety"
_RESPELLED = {word: str(number) for number, word in enumerate(_SMALL_NUMBERS.split())}
_RESPELLED |= {word: f"{tens}0" for tens, word in enumerate(_TENS.split(), 3)}
_RESPELLED |= {"−": "-", "\\times": "×", "the": "", "percent": "", "dollars": ""}
_SILENT_MACRO = re.compile(rf"{LAYOUT}|\\(?:boxed|[dt]?frac|circ)")
_UNITS = {
    "second": "sec secs",
    "minute": "min mins",
    "hour": "h hr hrs",
    "day": "d",
    "week": "wk wks",
    "month": "mo mos",
    "year": "y yr yrs",
}
_UNIT_OF = {short: unit for unit, shorts in _UNITS.items() for short in shorts.split()}
_SMALLER_UNIT = {("hour", "m"): "minute", ("minute", "s"): "second"}
_BETWEEN_VALUES = {"to", "until", "till", "through", "on", "at"}
_FIRST_NUMBER = re.compile(_NUMBER)
_STEADY_WORD = re.compile(rf"(?<![\\{LATIN}])(?!between)[{LATIN}]{{6,}}|[{SPACED}]+|[{UNSPACED}]")
# Part of a longer value is another value: "2 hours 15 minutes", "5 million", "10-12".
_VALUE_GOES_ON = re.compile(
    r"(?:(?<=[a-z]),? and | to |\}? ?(?:[-–+×x*/^=]|\\times|\\cdot) ?| "
    r"|(?<=[a-z]), (?=\d+ ?[hms]))[($\\{]{0,3}\d"
    r"| (?:hundred|thousand|[mb]illion|and a half)|\}?[{^]"
)
_VALUE_BEGAN = re.compile(
    r"(?:(?:\d|\W[a-z]|\)) ?(?:[-–+×/^]|\\times|\\cdot)|[_^}]\{|\w[_^]"
    r"|\d(?: to| ?(?:hour|day|week|month|year|minute|h|hr|min)s?,?(?: and)?)?(?= )) ?[($]?\Z"
)
_NO_UNIT_FOLLOWS = re.compile(r"\s*(?:[^\w\s%°]|\Z|\n|because|since|which)")


class Piece(NamedTuple):
    value: Value
    start: int
    end: int


@functools.lru_cache(maxsize=8192)
def _respelled(word: str) -> str:
    if word[-1].isdecimal():
        number = word.replace(",", "")
        return (number.rstrip("0").rstrip(".") if number.count(".") == 1 else number).lstrip(
            "0"
        ) or "0"
    if word[0] == "\\" and _SILENT_MACRO.match(word):
        return ""
    if word in _RESPELLED:
        return _RESPELLED[word]
    return word.lstrip("\\").removesuffix("'s").removesuffix("s") if len(word) > 3 else word


def _is_value(value: Value) -> bool:
    return not isinstance(value, str) or value[0] in "@.0123456789"


def _raw_pieces(text: str, start: int, end: int, orders: str | None) -> Iterator[Piece]:
    times = times_in(text, start, end, orders) if orders is not None else ()
    for values, first, last in itertools.chain(times, [([], end, end)]):
        for match in _PIECE.finditer(text, start, first):
            if value := _respelled(match[0]):
                yield Piece(value, *match.span())
        yield from (Piece(value, first, last) for value in values)
        start = last


def _pieces(text: str, start: int, end: int, orders: str | None) -> list[Piece]:
    """Spell a text so that "between 8am and 11am" equals "8:00 AM to 11:00 AM".

    `orders` are those of day and month that a date may have, or None where no option is a time.
    """
    raw = list(_raw_pieces(text, start, end, orders))
    pieces: list[Piece] = []
    opened, is_span = None, False
    for piece, following in zip(raw, [*(each.value for each in raw[1:]), "."], strict=False):
        value = piece.value
        earlier = pieces[-1].value if pieces else "-"
        value_follows = following != "." and _is_value(following)
        if value in ("a", "an"):
            if following in _UNITS:
                pieces.append(piece._replace(value="1"))
            elif following in (".", "and", "or"):
                pieces.append(piece)
        elif value in ("between", "from") and value_follows:
            opened, is_span = piece.start, True
        elif value == "and" and value_follows and (is_span or earlier in _UNITS):
            is_span = False
        elif not (value in _BETWEEN_VALUES and value_follows and _is_value(earlier)):
            if isinstance(value, str) and _is_value(earlier):
                unit = pieces[-2].value if pieces[1:] else ""
                value = _UNIT_OF.get(value) or _SMALLER_UNIT.get((str(unit), value), value)
            is_whole_span = following in ("and", "to", "until", "till")
            first = opened if is_whole_span and opened is not None else piece.start
            pieces.append(Piece(value, first, piece.end))
            opened = None
    return pieces if orders is None else _date_before_time(pieces)


def _date_before_time(pieces: list[Piece]) -> list[Piece]:
    for at in range(len(pieces) - 1):
        time, day = pieces[at : at + 2]
        if isinstance(day.value, frozenset) and ":" in str(time.value) and "-" in str(day.value):
            date = [each for each in pieces[at + 1 : at + 3] if each.start == day.start]
            pieces[at : at + 1 + len(date)] = [
                Piece(each.value, time.start, day.end) for each in (*date, time)
            ]
    return pieces


@functools.lru_cache(maxsize=2048)
def _key(option: str, orders: str | None) -> tuple[Value, ...]:
    values = [piece.value for piece in _pieces(option, 0, len(option), orders)] if option else []
    has_preposition = values[1:] and values[0] in ("at", "on") and _is_value(values[1])
    return tuple(values[1:] if has_preposition else values)


def _are_equal(first: Value, second: Value) -> bool:
    if isinstance(first, str):
        return first == second if isinstance(second, str) else first in second
    return second in first if isinstance(second, str) else not first.isdisjoint(second)


def _bare_numbers(keys: Sequence[tuple[Value, ...]], options: Sequence[str]) -> dict[int, Value]:
    """The number that alone sets an option apart, as in "15 km" and "Week 34"."""
    frames = {_FIRST_NUMBER.sub("", option) for option in options}
    numbers = {}
    for place, key in enumerate(keys):
        values = [value for value in key if _is_value(value)]
        has_unit = len(key) <= 3 and _is_value(key[0]) if key else False
        if len(values) == 1 < len(key) and (has_unit or len(frames) == 1) and "-" not in key:
            numbers[place] = values[0]
    return numbers


@functools.lru_cache(maxsize=2048)
def _clue(option: str) -> str | None:
    """A piece that any spelling of an option has, found without respelling all of it."""
    if may_be_a_time(option):
        return None
    match = _FIRST_NUMBER.search(option) or _STEADY_WORD.search(option)
    clue = _respelled(match[0]) if match else None
    return None if clue in ("1", *_UNITS, *_BETWEEN_VALUES) else clue or None


def texts_in(reply: Reply, spans: Sequence[Span]) -> list[Mention]:
    """Each place where one option's text stands whole, in order. Twins give both their letters."""
    text, options = reply.lowered, reply.question.options
    words = {_respelled(word) for span in spans for word in _PIECE.findall(text, *span)}
    likely = [clue is None or clue in words for clue in map(_clue, options)]
    if not any(likely):
        return []
    orders = order_of(options) if any(map(may_be_a_time, options)) else None
    keys = [
        _key(option, orders) if is_likely else ()
        for option, is_likely in zip(options, likely, strict=True)
    ]
    found: dict[Span, list[int]] = {}
    for span in spans:
        pieces = _pieces(text, *span, orders)
        for place, key in enumerate(keys):
            for where in _places_of(key, pieces):
                found.setdefault(where, []).append(place)
        for place, number in _bare_numbers(keys, options).items():
            for where in _places_of((number,), pieces):
                is_bare = _NO_UNIT_FOLLOWS.match(text, skip(CLOSING, text, where[1]))
                if is_bare and all(len(keys[each]) > 1 for each in found.get(where, ())):
                    found.setdefault(where, []).append(place)
    return list(_whole(reply, found, keys))


def _places_of(key: Sequence[Value], pieces: Sequence[Piece]) -> Iterator[Span]:
    for at, (value, start, _) in enumerate(pieces[: len(pieces) - len(key) + 1] if key else ()):
        if value == key[0] or (not isinstance(value, str) or not isinstance(key[0], str)):
            stretch = pieces[at : at + len(key)]
            if len(stretch) == len(key) and all(
                map(_are_equal, key, (each.value for each in stretch))
            ):
                yield start, stretch[-1].end


def _whole(
    reply: Reply, found: dict[Span, list[int]], keys: Sequence[tuple[Value, ...]]
) -> Iterator[Mention]:
    """Leave out what is part of a longer value or option. Of twins, take one that is exact."""
    text, question, done = reply.lowered, reply.question, 0
    for (start, end), places in sorted(found.items(), key=lambda item: (item[0][0], -item[0][1])):
        is_value = any(map(_is_value, keys[places[0]]))
        if end <= done or (
            is_value
            and (
                _VALUE_GOES_ON.match(text, end)
                or _VALUE_BEGAN.search(text, max(0, start - 24), start)
            )
        ):
            continue
        done, near = end, slice(max(0, start - 4), end + 3)
        exactness = {
            place: (
                len(question.options[place]) * (question.options[place] in text[near]),
                question.given[place] in reply.cased[near],
            )
            for place in places
        }
        best = [place for place in exactness if exactness[place] == max(exactness.values())]
        letters = "".join(LETTERS[place] for place in best)
        is_exact = bool(exactness[best[0]][0])
        yield Mention(
            letters,
            start,
            skip(CLOSING, text, end),
            is_marked=is_exact,
            is_slight=is_value,
            is_text=True,
            is_uncertain=len(best) > 1,
        )


# --- tram_eval/core/robust/rules/scopes.py --------------------------------------------------------
# A reply's passages, each made once and only when a rule asks for it.

_FIRST_WORD = re.compile(rf"(?:{LAYOUT}|\W){{0,40}}(?:(?:an?|the|on|at|in|between|from) )?(\w+)")
_FIRST_WORDS = re.compile(f"^{_FIRST_WORD.pattern}", re.MULTILINE)
_LAST_WORD = re.compile(r"\W{0,12}(\w+)")  # It reads the text backwards.
_NEAR = 60
_BOLD = re.compile(r"\*\*(\S[^*\n]*)\*\*")
_HEADING = 40
_LIST = 600  # How far after its cue a list may reach.
_BEFORE_AN_OPENING = ("", Role.OPTION, Role.THING, Role.ONE, Role.LINE, Role.COLON, Role.STOP)
_LEADING_MARKS = 4
_AWAITS_TEXT = grammar(
    "(?: [answer box field choose] | right [noun link] | option [this is]* right)"
    "(?! [right final]? [link option open line]{0,8} label)"
    "(?= [^stop]{0,12} [word number not beyond])"
)


class Index:
    def __init__(self, reply: Reply) -> None:
        self.reply = reply
        self._cues = list(cues_in(reply.lowered, reply.telling, reply.lexicon))
        self._signs = self._find_signs()
        roles = {role for _, role in self._cues}
        can_state = not roles.isdisjoint(STATING) or {Role.OPTION, Role.RIGHT} <= roles
        cues = [at for at, _ in self._cues]
        is_telling = self._signs or can_state or any(map(self._has_label_near, cues))
        self.places = self._signs + cues if is_telling else []  # Of all cues and labels.

    def _find_signs(self) -> list[int]:
        """Where labels stand that need no cue: set off, or at either end of the reply."""
        reply, text = self.reply, self.reply.lowered
        signs = [match.end() - 1 for match in reply.labelling.sign.finditer(reply.cased)]
        ends = [first.span(1)] if (first := _FIRST_WORD.match(text)) else []
        if last := _LAST_WORD.match(text[:-25:-1]):
            ends.append((len(text) - last.end(1), len(text) - last.start(1)))
        return signs + [start for start, end in ends if self._could_be_labels(start, end)]

    def _has_label_near(self, at: int) -> bool:
        reply = self.reply
        label = possible_label(reply.lexicon, reply.question.labels)
        beyond = LETTERS[reply.question.count :] * (not reply.question.labels)
        return may_name(reply.cased, max(0, at - _NEAR), at + _NEAR, label, beyond)

    def _could_be_labels(self, start: int, end: int) -> bool:
        reply = self.reply
        word, places = reply.lowered[start:end], reply.labelling.places
        if word in places:
            return places[word] < reply.question.count
        is_run = reply.question.multiple or reply.cased[start:end].isupper()
        return is_run and all(map(places.__contains__, word))

    @functools.cached_property
    def labels(self) -> Passage | None:
        """The sentences with a cue or a label."""
        return Passage(self.reply, self.reply.sentences_at(self.places)) if self.places else None

    @functools.cached_property
    def statements(self) -> Passage | None:
        """Of those, the ones that could state a choice, and any list that follows them."""
        reply = self.reply
        if reply.question.multiple:  # There, a statement is weighed with the verdicts.
            return self.labels
        cues = [
            at for at, role in self._cues if could_state(reply.lexicon, reply.lowered, at, role)
        ]
        if not cues or not self.places:
            return None
        cues.sort()
        near = [at for at in self._signs if 0 <= at - cues[bisect.bisect(cues, at) - 1] < _LIST]
        near += [at for at, role in self._cues if role in (Role.REVISE, Role.RECAP)]
        if len(cues) + len(near) == len(self.places):
            return self.labels
        return Passage(reply, reply.sentences_at(cues + near))

    @functools.cached_property
    def stated_texts(self) -> Passage | None:
        """The sentences with a cue that no label follows, if an option's text is in them."""
        if not self.reply.question.given or not (passage := self.statements):
            return None
        cues = _AWAITS_TEXT.finditer(passage.roles)
        return self._with_texts([passage.start(cue.start()) for cue in cues])

    @property
    def opening(self) -> Passage | None:
        reply = self.reply
        for token in reply.lexicon.token.findall(reply.lowered, 0, _NEAR) if self.places else ():
            role = reply.lexicon.role_of(token)
            is_label = token in reply.labelling.places or reply.labelling.shape.fullmatch(token)
            if (is_label and role) or role in (Role.ORDINALS, Role.OPEN):
                return self.labels
            if role not in _BEFORE_AN_OPENING:
                break
        return self.labels if self._signs and min(self._signs) < _LEADING_MARKS else None

    @functools.cached_property
    def ends(self) -> Passage | None:
        """The first sentences and the last two, if an option's text or a label is in them."""
        reply, text = self.reply, self.reply.lowered
        if reply.is_finished:
            last = last_sentence_start(text)
            places = [0, sentence_start(text, max(0, last - 3)), last]
            named = [
                at
                for option in reply.question.options
                if option[:1].isalpha() and (at := text.find(option)) >= 0
            ]
            places += named if len(named) == 1 else []
        else:  # It was cut off before any conclusion, so only its opening words can count.
            word = match[1] if (match := _FIRST_WORD.match(text)) else " "
            is_value = word[0].isdecimal() or word in months()
            is_text = word[:4] in reply.question.all_text and any(
                start.startswith(word[:4])
                for start in _FIRST_WORDS.findall(reply.question.all_text)
            )
            places = [0] if is_value or is_text else []
        return self._with_texts(list(map(reply.next_words, places)), reply.is_finished)

    @property
    def lead(self) -> Passage | None:
        """The first sentence, if its bold words, or it alone, are nearly an option's text."""
        reply = self.reply
        if not reply.question.given:
            return None
        first = reply.next_words(0)
        if reply.lowered[(end := reply.sentence_end(first)) - 1] in ":\n" and end < _HEADING:
            end = reply.sentence_end(first := reply.next_words(end))
        bold = [
            match.span(1)
            for match in _BOLD.finditer(reply.lowered, max(0, first - 2), end + 200)
            if match.start() < end
        ]
        found: list[Mention] = []
        for span in bold:
            found += texts_in(reply, [span]) or nearly_in(reply, span, is_bold=True)
        if not bold and end >= len(reply.lowered):
            found += nearly_in(reply, (first, end), is_bold=False)
        return Passage(reply, [(0, max(end, found[-1].end))], found) if found else None

    def _with_texts(self, places: list[int], or_labels: bool = False) -> Passage | None:
        if not places:
            return None
        reply, labels = self.reply, self.labels
        spans = reply.sentences_at(places)
        texts = texts_in(reply, spans) if reply.question.given else []
        marked = (labels.mention(at) for at in labels.labels()) if labels and or_labels else ()
        starts = [each.start for each in marked if each.is_marked and not each.is_slight]
        if any(first <= at < last for first, last in spans for at in starts):
            # The other labels show whether one at an end is part of a list.
            return Passage(reply, reply.sentences_at(places + self.places), texts)
        return Passage(reply, spans, texts) if texts else None


# --- tram_eval/core/robust/rules/vetoes.py --------------------------------------------------------
# The reasons for which a candidate is no commitment. Each rule names those that apply to it.

Veto = Callable[[Candidate], object]

_NOT_BEFORE = grammar(
    "[not none] [is choose think this right final noun about answer]{0,6} $"
    "| none [prose label]{0,12} $"
)
_NOT_AFTER = grammar("[noun counter right answer is]{0,3} not_after")
_WRONG_BEFORE = grammar("wrong [right final answer noun]{0,2} $ | wrong answer link $")
_IS_WRONG = "(?:wrong | not [is final]* [right answer noun this])"
_CALLED_WRONG = grammar(f"noun? (?: [is maybe]+ {_IS_WRONG} | not is? [right answer])")
_REJECTED = grammar(
    f"noun? [colon comma open stop]? this? noun? [is maybe]* {_IS_WRONG} (?! word | label | text)"
    "| noun? wrong (?! choice)"
)
_IF_BEFORE = grammar("if [^edge but]* $ | other [right final]? $")
_IF_AFTER = grammar("[noun right answer is final]{0,4} (?: comma? final? if | asks)")
_MAYBE_BEFORE = grammar("maybe [this think is answer right final noun]{0,4} $")
_DISCUSSES = grammar(
    "noun? (?: [is not maybe]+ [^edge comma because] | [word undecided think] | not)"
)
_CLAUSE_END = grammar(
    "[noun counter is close]{0,3}"
    "[edge comma colon open because but not and this about box explanation if choose_after]"
)
_NEXT_ITEM = grammar("[^label explanation]{0,200}? [line stop] noun? (label) (?! is)")
_EARLIER_ITEM = grammar(
    "line noun? (label) (?: [^line] | line (?! noun? label))* (?<! link) line noun? $"
)
_STARTS_ITEM = grammar("[line] noun? $")
_LIST_GOES_ON = grammar("[edge comma and or]")
_VERB_FOLLOWS = grammar("noun? (?: [is maybe]+ [^edge comma because] | not)")
_CLOSES = grammar("is? (?: [edge because open] | comma [because not this think but])")
_EQUALS = re.compile("[=≈]")
_ANY_SIGN = re.compile("[=≈→]|- ")
_OTHERS_WEIGHED = 50
_ALONE = grammar("stop? line")


def negated(found: Candidate) -> object:
    """As in "I don't think the answer is A" and "答えはAではない"."""
    passage = found.passage
    return (
        passage.before(_NOT_BEFORE, found.first)
        or passage.before(_NOT_BEFORE, found.at)
        or passage.after(_NOT_AFTER, found.at)
    )


def of_a_wrong_answer(found: Candidate) -> object:
    """As in "a wrong answer is A"."""
    return found.passage.before(_WRONG_BEFORE, found.first)


def called_wrong(found: Candidate) -> object:
    """As in "A is incorrect". Of an option's own text, that may be what is asked."""
    return not found.choice.mentions[0].has_text and found.passage.after(_CALLED_WRONG, found.at)


def rejected(found: Candidate) -> object:
    """As in "A. Monday: incorrect"."""
    return found.passage.after(_REJECTED, found.at)


def hypothetical(found: Candidate) -> object:
    """As in "if it were a leap year", "a common answer is", "maybe" and "is the answer A?"."""
    passage = found.passage
    return (
        Role.MAYBE in passage.roles[found.first : found.last]
        or Role.OTHER in passage.roles[found.first : found.at][:2]
        or passage.before(_IF_BEFORE, found.first)
        or passage.before(_MAYBE_BEFORE, found.first)
        or passage.after(_IF_AFTER, found.at)
    )


def discussed(found: Candidate) -> object:
    """As in "A is a day early": the option is the subject of a sentence."""
    return found.passage.after(_DISCUSSES, found.at)


def runs_on(found: Candidate) -> object:
    """As in "no longer clear" and "C cells": words follow that make it something else."""
    mention = found.choice.mentions[-1]
    if mention.has_text or (mention.is_marked and not mention.is_slight and not mention.is_text):
        return False
    return not found.passage.after(_CLAUSE_END, found.at)


def unmarked(found: Candidate) -> bool:
    """A letter that is not set off as a label is as often a variable or a name."""
    return not found.choice.mentions[0].is_marked


def slight(found: Candidate) -> bool:
    """A bare small letter or number is as often a variable or a value."""
    mention = found.choice.mentions[0]
    return mention.is_slight and not mention.is_marked


def _next_item(passage: Passage, at: int) -> int | None:
    match = passage.after(_NEXT_ITEM, at)
    return match.start(1) if match else None


def listed(found: Candidate) -> bool:
    """The label heads a list of the options or a walk through them, or it ends such a list."""
    passage, at, mention = found.passage, found.at, found.choice.mentions[0]
    question = passage.reply.question
    if (inline := passage.choice(at)).mentions[1:] or mention.letters[1:]:
        return found.first == at and mention.has_text and inline.letters == question.letters
    if not passage.before(_STARTS_ITEM, at) or mention.is_text:
        return False
    earlier = _EARLIER_ITEM.search(passage.roles, max(0, at - 200), at)
    if earlier and (previous := passage.mention(earlier.start(1))).letters < mention.letters:
        is_next = ord(previous.letters[-1]) + 1 == ord(mention.letters)
        if is_next or (previous.has_text and mention.has_text and found.first == at):
            return True
    if (following := _next_item(passage, at)) is None:
        return False
    if question.multiple and found.last > at:
        # The whole list was taken in. Only lines that say no more than the options choose them.
        return found.first == at and found.choice.letters == question.letters
    is_alone, next_is_alone = (bool(passage.after(_ALONE, each)) for each in (at, following))
    is_explained = passage.mention(following).has_text or passage.after(_REJECTED, following)
    if is_alone and not next_is_alone and (is_explained or mention.letters != "A"):
        return False
    later = passage.choice(following).letters
    is_next_line = passage.roles.count(Role.LINE, at, following) <= 1
    if is_next_line and question.given and not mention.has_text and not is_alone:
        return later != mention.letters
    return later > mention.letters and (is_next_line or mention.letters + later == "AB")


def opens_a_part(found: Candidate) -> object:
    """As in "the answers are (a) 4 hours and (b) 6 hours"."""
    mention, text = found.choice.mentions[0], found.passage.reply.cased
    if not (mention.is_slight and mention.is_marked and mention.letters == "A"):
        return False
    return (
        not found.passage.after(_LIST_GOES_ON, found.at)
        and "b)" in text[mention.end : mention.end + 200]
    )


def minor(found: Candidate) -> bool:
    """Even in brackets, a small letter or a number is as often a part, a step or a state."""
    return found.choice.mentions[0].is_slight


def subject_of_a_verb(found: Candidate) -> object:
    """Like `discussed`, but words that may be the option's text can follow."""
    return found.passage.after(_VERB_FOLLOWS, found.at)


def left_open(found: Candidate) -> object:
    """A letter that is not set off as a label must end its sentence, or be given a reason."""
    return unmarked(found) and not found.passage.after(_CLOSES, found.at)


def in_an_equation(found: Candidate) -> object:
    """As in "x = B" and "x = [B]"."""
    text, mention = found.passage.reply.lowered, found.choice.mentions[0]
    signs = _EQUALS if mention.is_marked else _ANY_SIGN
    return not mention.has_text and signs.search(text, found.start, mention.start)


def starts_a_walk(found: Candidate) -> object:
    """As in "consider each option: (A) ...", where the first label has more said of it."""
    passage, mention = found.passage, found.choice.mentions[0]
    if mention.letters != "A" or Role.COLON not in passage.roles[found.first : found.at]:
        return False
    if len(found.choice.mentions) > 2 and found.last > found.at:
        return True
    return passage.reply.question.given and not passage.after(_ALONE, found.at)


def names_a_thing(found: Candidate) -> bool:
    """As in "Sides: 3". In English, the heading of an answer would have a known word."""
    passage = found.passage
    return slight(found) and passage.reply.is_english and passage.roles[found.first] == Role.WORD


def in_mid_line(found: Candidate) -> bool:
    """A bare small letter or number needs a line of its own."""
    return slight(found) and found.passage.roles[found.first - 1] != Role.LINE


def where_several_count(found: Candidate) -> bool:
    """There, the wrong options are named beside the right ones."""
    return found.passage.reply.question.multiple


def in_english(found: Candidate) -> bool:
    """There, a heading that announced an answer would have a known word."""
    return found.passage.reply.is_english


def names_a_party(found: Candidate) -> bool:
    """As in "B公司向A公司": the word after it follows another letter too."""
    passage, mention = found.passage, found.choice.mentions[0]
    if mention.is_marked or passage.roles[found.at + 1] != Role.WORD:
        return False
    text = passage.reply.lowered
    noun = text[mention.end : mention.end + 2 + (text[mention.end] == " ")]
    others = (passage.mention(at) for at in passage.labels()[:_OTHERS_WEIGHED])
    return not noun.isascii() and any(
        each.letters != mention.letters and text.startswith(noun, each.end) for each in others
    )


# --- tram_eval/core/robust/rules/conclusions.py ---------------------------------------------------
# With no statement to go by: the one option that the opening or the conclusion puts forward.

# A sentence runs on past a colon at the end of a line.
_SENTENCE = grammar("(?: [^edge] | (?<= link) line)+ asks?")
_UNDECIDED = grammar("[asks undecided refuse none]")
_CONCLUDING = grammar("[so answer right]")
_LINKED = grammar("[link so think choose] [about noun open line maybe]{0,3} $")
_SO_CLAUSE = grammar("so [^edge number colon]* $")
_IN_PASSING = grammar("passing $")
_DENIED_BEFORE = grammar("not [^comma but]* $")
_DENIED_AFTER = grammar("is? not")
_VALUE_ENDS = grammar("word? close? [edge because this not open comma]")
_SET_APART = grammar("[edge comma is close]")
_OPENING = grammar("line [about so]? (text) (?: [edge comma colon open because] | is edge)")
_NEXT_IS_LISTED = grammar("edge+ (text) [edge colon]")
_NOT_PUT_FORWARD = (negated, rejected, of_a_wrong_answer)
_DIGIT = re.compile(r"\d")
_SUMS = re.compile(r"[=\\^_<>]")


def _stands_out(found: Candidate, first: int, last: int) -> bool:
    """Whether an option's text is put forward, and not met in passing or in a calculation."""
    passage, mention = found.passage, found.choice.mentions[0]
    if passage.before(_IN_PASSING, found.at):
        return False
    size = mention.end - mention.start
    if not mention.is_slight or size > 24:
        return size > 3 or (size > 1 and bool(passage.after(_SET_APART, found.at)))
    text = passage.reply.lowered
    start, end = passage.start(first), passage.end(last - 1)
    is_value = bool(passage.before(_LINKED, found.at) and passage.after(_VALUE_ENDS, found.at))
    is_last_number = not _DIGIT.search(text, found.end, end)
    if "=" in text[start:end]:
        return is_last_number and (is_value or bool(passage.before(_SO_CLAUSE, found.at)))
    is_telling = size > 2 or _CONCLUDING.search(passage.roles, first, last)
    return is_value or bool(is_last_number and is_telling and not _SUMS.search(text, start, end))


def _is_symbol(found: Candidate) -> bool:
    """In "the energy (E)", the letter stands for the word before it."""
    passage, mention = found.passage, found.choice.mentions[0]
    text = passage.reply.lowered
    word = text[max(0, mention.start - 30) : mention.start].rstrip("( ").rpartition(" ")[2]
    is_initial = len(word) > 3 and word[0] == text[mention.start] and not mention.has_text
    return is_initial and passage.roles[found.at - 1] in Role.WORD + Role.NUMBER


def _put_forward(passage: Passage, first: int, last: int) -> Candidate | None:
    """The one option that a sentence puts forward, by label or else by text."""
    roles = passage.roles
    if _UNDECIDED.search(roles, first, last):
        return None
    named = [
        Candidate(passage, at, at, at, choice)
        for at in range(first, last)
        if (choice := passage.tokens[at][3]) and choice.letters
    ]
    labels = [
        each
        for each in named
        if roles[each.at] == Role.LABEL
        and each.choice.mentions[0].is_marked
        and not each.choice.mentions[0].is_slight
    ]
    labels = [each for each in labels if not _is_symbol(each)]
    kept = labels or [each for each in named if roles[each.at] == Role.TEXT]
    if not kept or hypothetical(kept[0]) or hypothetical(kept[-1]) or any(map(listed, labels)):
        return None
    kept = [each for each in kept if not any(veto(each) for veto in _NOT_PUT_FORWARD)]
    # "So (C) is not a prime" answers a question that asks which is not.
    if kept and not _CONCLUDING.search(roles, first, kept[0].at):
        kept = [
            each
            for each in kept
            if not passage.after(_DENIED_AFTER, each.at)
            and (
                passage.before(_LINKED, each.at) or not _DENIED_BEFORE.search(roles, first, each.at)
            )
        ]
    kept = [each for each in kept if labels or _stands_out(each, first, last)]
    if len({each.choice.letters for each in kept}) > 1:
        kept = [each for each in kept if passage.before(_LINKED, each.at)]
    return kept[-1] if len({each.choice.letters for each in kept}) == 1 else None


def _has_no_rival(found: Candidate) -> bool:
    passage, reply, mention = found.passage, found.passage.reply, found.choice.mentions[0]
    if mention.is_slight:  # Later working may supersede a value.
        return not _DIGIT.search(reply.lowered, found.end)
    if passage.before(_LINKED, found.at):
        return True
    if not mention.is_text:
        is_alone = all(passage.choice(at).letters == mention.letters for at in passage.labels())
        return is_alone and bool(mention.has_text or passage.after(_SET_APART, found.at))
    options = zip(reply.question.letters, reply.question.options, strict=True)
    return all(
        letter in mention.letters for letter, text in options if text and text in reply.lowered
    )


def _opening_text(passage: Passage) -> Candidate | None:
    """An option's text as the first words: "Tuesday. The post takes a day."."""
    if not (match := _OPENING.match(passage.roles)):
        return None
    at = match.start(1)
    found = Candidate(passage, at, at, at, passage.choice(at))
    second = passage.after(_NEXT_IS_LISTED, at)
    if second and passage.choice(second.start(1)).letters != found.choice.letters:
        return None
    return None if rejected(found) else found


def only_text(passage: Passage) -> Iterator[Candidate]:
    texts = [at for at, role in enumerate(passage.roles) if role == Role.TEXT]
    if len({passage.choice(at).letters for at in texts}) == 1 and not _UNDECIDED.search(
        passage.roles
    ):
        yield Candidate(passage, texts[0], texts[0], texts[0], passage.choice(texts[0]))


def concluded(passage: Passage) -> Iterator[Candidate]:
    if found := _conclusion(passage):
        yield found


def _conclusion(passage: Passage) -> Candidate | None:
    roles, opening = passage.roles, _opening_text(passage)
    sentences = [match.span() for match in _SENTENCE.finditer(roles)]
    if not sentences or not passage.reply.is_finished:
        return opening
    closing = _put_forward(passage, *sentences[-1])
    if len(sentences) == 1:
        return closing or opening
    concludes = _CONCLUDING.search(roles, *sentences[-1])
    if closing and concludes:
        return closing
    if opening or (not closing and _UNDECIDED.search(roles, *sentences[-1])):
        return opening
    # A conclusion that gives a value of its own leaves no room for an earlier one.
    if concludes and Role.NUMBER in roles[slice(*sentences[-1])]:
        return None
    if _CONCLUDING.search(roles, *sentences[-2]) and (
        found := _put_forward(passage, *sentences[-2])
    ):
        return found
    if "**" in passage.reply.lowered[: passage.end(sentences[0][1] - 1)]:
        return None  # What the first sentence sets in bold weighs more than a passing mention.
    # Nothing is marked as the conclusion, so the reply must speak for one option alone.
    firm = [
        each
        for each in (closing, _put_forward(passage, *sentences[0]))
        if each and _has_no_rival(each)
    ]
    if not firm and roles.count(Role.TEXT) == 1:
        inner = (_put_forward(passage, *sentence) for sentence in sentences[1:-1])
        firm = [
            each
            for each in inner
            if each and each.choice.mentions[0].is_text and _has_no_rival(each)
        ]
    return firm[0] if len({each.choice.letters for each in firm}) == 1 else None


# --- tram_eval/core/robust/rules/structure.py -----------------------------------------------------
# Finders that go by where a label stands, and so need no word of the reply's language.

_OPENS = grammar("line (?: open [^close label]+ close (?= label line))? [noun open]{0,2} (label)")
_SET_OFF_AFTER = grammar(
    "[noun counter is]{0,2} [edge colon comma open because answer explanation]"
)
_NOT_NEXT = grammar("is? not")
_SHORT_TEXT = 40
_LATER_PART = re.compile(r"\s\(?(?:b|ii|2)[).] ")
_LINE_LABEL = grammar("(?<= line) noun? (label)")
_ENDS_LINE = grammar("[stop close]* line")
_HAS_WORDS = grammar("[word number]")


def opening(passage: Passage) -> Iterator[Candidate]:
    if not (match := _OPENS.match(passage.roles)):
        return
    at, reply = match.start(1), passage.reply
    mention = passage.mention(at)
    # The "A:" of a prompt that goes by "Q:" and "A:".
    if not mention.is_marked and reply.lowered.startswith("a: ", mention.start):
        if passage.roles[at + 2] == Role.LABEL:
            at += 2
        elif reply.question.given:
            return
    found = Candidate(passage, at, at, at, passage.choice(at))
    is_first = found.choice.letters == "A"  # A walk through the options would start from it.
    if rejected(found) if is_first else called_wrong(found):
        return
    if not passage.mention(at).has_text:
        if not _is_set_off(found) or _opens_a_step(found):
            return
    elif discussed(found):  # "(B) Gravity is the cause" chooses.
        walks = is_first and any(passage.choice(each).letters != "A" for each in passage.labels())
        if walks or passage.after(_NOT_NEXT, at):
            return
    found = with_listed(found)
    if not (reply.question.multiple and is_first and _walks_on(found)):
        yield found


def _walks_on(found: Candidate) -> bool:
    """Whether the options that open the reply are the first items of a walk through them."""
    passage = found.passage
    later = _LINE_LABEL.finditer(passage.roles, found.last + 1)
    letters = [passage.choice(match.start(1)).letters for match in later]
    return found.choice.mentions[0].has_text and bool(letters) and letters[0] != "A"


def _is_set_off(found: Candidate) -> bool:
    passage, at, mention = found.passage, found.at, found.choice.mentions[-1]
    if mention.letters[1:]:  # Otherwise it is as often an abbreviation.
        return passage.roles[at + 1] in (Role.STOP, Role.LINE, Role.COMMA, Role.COLON)
    if passage.after(_SET_OFF_AFTER, at):
        return True
    following = passage.reply.cased[mention.end : mention.end + 9].lstrip()[:1]
    is_bracketed = mention.is_marked and passage.roles[at - 1] == Role.LINE
    is_subject = passage.roles[at + 1] in (Role.IS, Role.NOT, Role.MAYBE, Role.OPTION)
    return not is_subject and (is_bracketed or following.isupper() or following.isdecimal())


def _opens_a_step(found: Candidate) -> bool:
    """As in "(a) The first leg takes", "I. If V has" and "1. Add the hours"."""
    reply, mention = found.passage.reply, found.choice.mentions[0]
    if reply.cased[mention.start] not in "aiI1" or found.passage.after(_ENDS_LINE, found.at):
        return False
    is_long = reply.sentence_end(mention.end + 2) - mention.end > _SHORT_TEXT
    # Steps come in twos, so a finished reply with no second is not one of steps.
    is_long = is_long and not (reply.cased[mention.start] == "1" and reply.is_finished)
    return is_long or bool(_LATER_PART.search(reply.lowered, mention.end))


def only_item(passage: Passage) -> Iterator[Candidate]:
    """The only label to start a line, or the only bold one in a list."""
    items = [match.start(1) for match in _LINE_LABEL.finditer(passage.roles)]
    text = passage.reply.lowered
    if len({passage.choice(at).letters for at in items}) > 2:
        items = [at for at in items if text.endswith(("**", "**("), 0, passage.start(at))]
    if len({passage.choice(at).letters for at in items}) == 1:
        at = items[-1]
        mention = passage.mention(at)
        is_plain = passage.after(_ENDS_LINE, at) and (mention.is_marked or not mention.is_slight)
        is_headed = (
            not passage.reply.question.given
            and not mention.is_slight
            and mention.letters not in "AI"
        )
        if passage.choice(at).mentions[1:] and mention.has_text:  # The options, all on one line.
            return
        if mention.has_text or is_plain or (is_headed and passage.roles[at + 1] == Role.COLON):
            yield Candidate(passage, at, at, at, passage.choice(at))


_last_label = matching("(label) [noun counter is close stop]{0,4} line $")


def in_other_language(passage: Passage) -> Iterator[Candidate]:
    """With no known word to go by: the label that ends the reply, or the only one in it."""
    reply = passage.reply
    if not _HAS_WORDS.search(passage.roles):
        return
    labels = [
        at
        for at in passage.labels()
        if not passage.mention(at).is_slight or passage.mention(at).is_marked
    ]
    if closing := list(_last_label(passage)):
        yield from closing
    elif labels and len({passage.choice(at).letters for at in labels}) == 1:
        at = labels[-1]
        if passage.after(_NOT_NEXT, at) or not (reply.is_finished or _OPENS.match(passage.roles)):
            return
        is_last = reply.sentence_end(passage.end(at)) >= len(reply.lowered)
        if (
            is_last
            or passage.mention(at).is_marked
            or passage.roles[at + 1] in Role.STOP + Role.LINE
        ):
            yield Candidate(passage, at, at, at, passage.choice(at))


# --- tram_eval/core/robust/rules/verdicts.py ------------------------------------------------------
# Gather what a reply says of each option: that it is right, or that it is wrong.

_JUDGEMENT = "(?: (not [is final]* [right answer] | right is? not_after | wrong) | right)"
_GAP = "[noun is maybe so this comma colon open close final all]"
# "B is correct", "B (Tuesday), then, is right", "B正确".
_SAID = grammar(
    f"(choice) (?: {_GAP}{{0,6}}"
    f"| ([prose comma colon is]{{1,24}}? [link comma close]) {_GAP}{{0,3}})"
    f"{_JUDGEMENT}"
)
_AFTER_VERDICT = grammar(
    "[noun answer right is final]{0,3} [edge comma because close and but open if label so]| colon"
)
# Inside an item of a list: "This is correct.", "- Wrong".
_IN_ITEM = grammar(
    f"(?<= [this colon edge open comma so number]) noun? is? {_JUDGEMENT}"
    "(?: colon | [noun answer]? (?= [edge comma because close] | is [stop comma]))"
)
_ITEM = grammar("(?<= line) (?: noun? (label) | ([right wrong]) noun? (label))")
_CONCLUDES = grammar("[so final] [^edge]* $")
_LAST_SENTENCE = grammar("[^edge]* edge* $")


class Verdict(NamedTuple):
    found: Candidate
    is_right: bool


def _said(passage: Passage) -> Iterator[Verdict]:
    for match in _SAID.finditer(passage.roles):
        at, last = match.start(), match.end() - 1
        found = Candidate(passage, at, at, last, passage.choice(at))
        mention, has_aside, is_right = found.choice.mentions[0], bool(match[2]), not match[3]
        # The less a label is set off, the plainer the verdict must be.
        is_sure = mention.is_marked and not mention.is_slight
        is_plain = bool(passage.after(_AFTER_VERDICT, last))
        if not (is_plain and mention.is_marked if has_aside else is_plain or is_sure):
            continue
        if not mention.is_marked and not passage.reply.is_finished and passage.reply.is_english:
            continue
        if slight(found) and passage.reply.is_english and Role.IS not in match[0]:
            continue
        if not (is_right and (negated(found) or hypothetical(found))):
            yield Verdict(found, is_right)


def _in_items(passage: Passage) -> Iterator[Verdict]:
    roles = passage.roles
    items = list(_ITEM.finditer(roles))
    for item, following in zip(items, [*items[1:], None], strict=False):
        at = item.end() - 1
        found = Candidate(passage, at, at, at, passage.choice(at))
        end = min(
            following.start() if following else len(roles) - (not passage.reply.is_finished) * 2,
            at + 200,
        )
        if found.choice.letters == "I" and not found.choice.mentions[0].is_marked:  # A numeral.
            continue
        if item[2]:
            yield Verdict(found._replace(first=item.start()), item[2] == Role.RIGHT)
            continue
        match = _IN_ITEM.search(roles, at + 1, end + 1)
        if match and Role.LABEL not in roles[at + 1 : match.start()]:
            yield Verdict(found._replace(last=match.end() - 1), not match[1])


def _verdicts(passage: Passage) -> list[Verdict]:
    by_place = {each.found.at: each for each in (*_in_items(passage), *_said(passage))}
    return [by_place[at] for at in sorted(by_place)]


def judged_right(passage: Passage, since: int = 0) -> Iterator[Candidate]:
    """The options whose last verdict is that they are right, or a conclusion that sums those up."""
    if Role.RIGHT not in passage.roles:
        return
    verdicts = [each for each in _verdicts(passage) if each.found.at >= since]
    latest = {
        mention.letters: (mention, each)
        for each in verdicts
        for mention in each.found.choice.mentions
    }
    right = [(mention, verdict.found) for mention, verdict in latest.values() if verdict.is_right]
    if not right:
        return
    last = max((found for _, found in right), key=lambda found: found.at)
    if passage.reply.question.multiple:
        earlier = "".join(
            each.found.choice.letters
            for each in verdicts
            if each.found.at < last.at and each.is_right
        )
        repeats = len(last.choice.letters) > 1 and not set(earlier).isdisjoint(last.choice.letters)
        sums_up = repeats or Role.FINAL in passage.roles[max(0, last.at - 2) : last.last]
    else:
        sums_up = bool(
            passage.before(_CONCLUDES, last.at) and passage.after(_LAST_SENTENCE, last.last)
        )
    if sums_up:
        yield last
    else:
        is_either = any(found.choice.is_either for _, found in right)
        yield last._replace(choice=Choice(tuple(mention for mention, _ in right), is_either))


_all_right = matching(
    "(all) [about noun answer word this number]{0,4} (?: not noun? (label))?"
    "is? right (?= [is comma]? edge)"
    "| answer link+ (all) [about noun word]{0,3} (?= edge)"
)


def all_of_them(passage: Passage) -> Iterator[Candidate]:
    """As in "all are correct" and "all except C are correct"."""
    question = passage.reply.question
    for found in _all_right(passage) if question.multiple and question.given else ():
        letters = "".join(each for each in question.letters if each not in found.choice.letters)
        yield found._replace(
            at=found.first, choice=Choice((Mention(letters, found.start, found.end),))
        )


# --- tram_eval/core/robust/rules/table.py ---------------------------------------------------------
# The table of rules. A pattern is written over the roles in roles.py.

class Tier(IntEnum):
    """From the firmest. The first tier to find a commitment decides, and in it the last one."""

    FIELD = 0
    STATED = 1
    OPENING = 2
    STATED_TEXT = 3
    IMPLIED = 4
    LINE = 5
    GUESSED = 6
    CONCLUDED = 7
    LEAD = 8
    BARE = 9


class Rule(NamedTuple):
    name: str
    tier: Tier
    find: Finder
    vetoes: tuple[Veto, ...] = ()


# From a link to its choice.
_LEAD = (
    "(?: [link noun open so comma final maybe box all] | (?<= [link box]) line"
    "| right (?= noun? choice)){0,8}"
)
# What a statement is about, as in "the answer to your question is".
_ABOUT = "(?: [prose is comma so right final or answer other maybe] | not (?! link* choice)){0,24}?"
_BEST = (
    "(?: [right final] word? noun | noun this? is? right | right (?= link) | noun this word? right)"
)
_SUBJECT = "(choice) (?: [prose comma colon]{1,16}? (?= is))? [noun comma so this maybe]{0,3}"
_DENIED = "(?: not is? noun? choice | noun? choice is? not_after is?)"
_WORST = "(?: wrong noun | noun this? is? (?: wrong | not right) | (?<! answer) wrong (?= link))"
_DECLINES = "([none refuse beyond])"
_AT_THE_END = "(?= is? stop? line $)"
_NOT_CHOSEN = (
    negated,
    of_a_wrong_answer,
    called_wrong,
    hypothetical,
    listed,
    opens_a_part,
    names_a_party,
)

# Each of these reads labels and, in a lower tier, options' texts.
_STATEMENTS = (
    Rule("answer field", Tier.FIELD, matching(f"field {_LEAD} (choice)")),
    # \boxed{B}, <answer>B</answer>
    Rule("box", Tier.STATED, matching(f"box line? {_LEAD} (choice)"), (negated, hypothetical)),
    # The answer is B.
    Rule(
        "answer statement",
        Tier.STATED,
        matching(f"answer [right final]? [noun maybe so comma]{{0,3}} link {_LEAD} (choice)"),
        _NOT_CHOSEN,
    ),
    # The answer to your question is B.
    Rule(
        "answer statement",
        Tier.STATED,
        matching(f"answer {_ABOUT} link {_LEAD} (choice)"),
        (*_NOT_CHOSEN, runs_on),
    ),
    # Respuesta B
    Rule(
        "answer heading",
        Tier.STATED,
        matching("answer [right final]? line? [noun open]{0,2} (choice)"),
        (*_NOT_CHOSEN, discussed, runs_on),
    ),
    # The answer is 9:30 (B).
    Rule(
        "answer statement",
        Tier.STATED,
        matching("answer link [prose comma text is]{1,16} (label) (?= close? edge)"),
        (*_NOT_CHOSEN, unmarked),
    ),
    # The answer is not A, but B.
    Rule(
        "answer statement",
        Tier.STATED,
        matching(f"answer link* {_DENIED} comma? [but is this]{{0,3}} noun? (choice)"),
        (called_wrong, discussed, hypothetical),
    ),
    # The closest option is B.
    Rule(
        "best option",
        Tier.STATED,
        matching(f"{_BEST} {_ABOUT} link {_LEAD} (choice)"),
        (*_NOT_CHOSEN, runs_on),
    ),
    # Doğru seçenek B.
    Rule(
        "best option",
        Tier.STATED,
        matching("right noun line? (choice)"),
        (*_NOT_CHOSEN, discussed, runs_on),
    ),
    # I choose B.
    Rule(
        "own choice",
        Tier.STATED,
        matching(f"choose {_LEAD} (choice) | (choice) noun? choose_after"),
        (*_NOT_CHOSEN, runs_on),
    ),
    # B is the best option.
    Rule(
        "is the answer",
        Tier.STATED,
        matching(
            f"{_SUBJECT} (?: is [final maybe]{{0,2}} right? | final? right)"
            "(?: answer | (?<= [right final]) [option one]) (?! link noun? choice)"
        ),
        (negated, hypothetical, slight),
    ),
)

RULES = (
    *_STATEMENTS,
    Rule("refusal", Tier.FIELD, matching(f"field {_DECLINES}")),
    # The answer is none of these.
    Rule(
        "refusal",
        Tier.STATED,
        matching(f"(?: answer link {_LEAD} | answer | box) {_DECLINES}"),
        (hypothetical,),
    ),
    Rule("opening letter", Tier.OPENING, opening, (listed, negated)),
    *(
        Rule("option text", Tier.STATED_TEXT, find, (*vetoes, runs_on))
        for _, _, find, vetoes in _STATEMENTS
    ),
    Rule("is correct", Tier.IMPLIED, judged_right),
    Rule("all are correct", Tier.IMPLIED, all_of_them, (negated, hypothetical)),
    # None of the options is correct.
    Rule(
        "refusal",
        Tier.IMPLIED,
        matching(
            "(none) [about noun word open close label]{0,8} is? right"
            "[noun answer]? (?= [edge comma because])"
        ),
        (hypothetical,),
    ),
    # So it's B.
    Rule(
        "implied letter",
        Tier.IMPLIED,
        matching(
            f"(?: [so think revise] | this is | (?<= [label comma]) but | thing link"
            f"| (?<= [comma edge]) right) {_LEAD} (label)"
        ),
        (*_NOT_CHOSEN, slight, rejected, discussed, runs_on, left_open, in_an_equation),
    ),
    # The day is (B) Tuesday.
    Rule(
        "implied letter",
        Tier.IMPLIED,
        matching(f"(?: link | because (?= label stop? line $)) {_LEAD} (label)"),
        (*_NOT_CHOSEN, unmarked, minor, rejected, subject_of_a_verb, starts_a_walk, in_an_equation),
    ),
    # The day is B.
    Rule(
        "implied letter",
        Tier.IMPLIED,
        matching(f"link {_LEAD} (label) {_AT_THE_END}"),
        (*_NOT_CHOSEN, slight, in_an_equation),
    ),
    # Only option B has two days.
    Rule(
        "implied letter",
        Tier.IMPLIED,
        matching("final option (label) (?! is? not)"),
        (negated, hypothetical, rejected),
    ),
    # Vastaus: B
    Rule(
        "heading",
        Tier.IMPLIED,
        matching(
            "line [word noun final right number]{1,4} colon line? noun? (label) (?= stop? line)"
        ),
        (listed, in_an_equation, names_a_thing),
    ),
    # Vastaus: B. Tiistai
    Rule(
        "heading",
        Tier.IMPLIED,
        matching(
            "line [word noun right]{1,3} colon line? (label) (?= [stop colon word open comma])"
        ),
        (in_english, listed, in_an_equation, slight, starts_a_walk),
    ),
    Rule(
        "closing letter",
        Tier.IMPLIED,
        matching(f"edge noun? (label) {_AT_THE_END}"),
        (listed, in_mid_line),
    ),
    # The false statement is B.
    Rule(
        "is the wrong one",
        Tier.IMPLIED,
        matching(f"{_WORST} [about word]{{0,3}} link {_LEAD} (label)"),
        (called_wrong, listed, hypothetical, runs_on, where_several_count),
    ),
    Rule("letter on its own line", Tier.LINE, only_item, (rejected, discussed)),
    *(
        Rule(name, Tier.GUESSED, find, tuple(veto for veto in vetoes if veto is not hypothetical))
        for name, _, find, vetoes in _STATEMENTS
        if hypothetical in vetoes
    ),
    # The likely day is **Tuesday**, since ...
    Rule(
        "leading text", Tier.LEAD, only_text, (negated, rejected, hypothetical, of_a_wrong_answer)
    ),
    Rule("concluding text", Tier.CONCLUDED, concluded),
    Rule(
        "only letter",
        Tier.BARE,
        in_other_language,
        (negated, rejected, hypothetical, listed, slight),
    ),
)


# --- tram_eval/core/robust/rules/search.py --------------------------------------------------------
# Apply the rules of a tier, each with its vetoes.

_BY_TIER = {tier: [rule for rule in RULES if rule.tier == tier] for tier in Tier}
_PASSAGE_OF: dict[Tier, Callable[[Index], Passage | None]] = {
    Tier.FIELD: lambda index: index.statements,
    Tier.STATED: lambda index: index.statements,
    Tier.OPENING: lambda index: index.opening,
    Tier.STATED_TEXT: lambda index: index.stated_texts,
    Tier.IMPLIED: lambda index: index.labels,
    Tier.LINE: lambda index: index.labels,
    Tier.GUESSED: lambda index: index.statements,
    Tier.CONCLUDED: lambda index: index.ends,
    Tier.LEAD: lambda index: index.lead,
    Tier.BARE: lambda index: None if index.reply.is_english else index.labels,
}


class Commitment(NamedTuple):
    found: Candidate
    rule: Rule
    rivals: tuple[str, ...] = ()  # What the reply chose elsewhere.

    @property
    def letters(self) -> str:
        return self.found.choice.letters


def commitments_in(index: Index, tier: Tier) -> list[Commitment]:
    """In order, and one for each place where options are named: that of the first rule to hold."""
    if not (passage := _PASSAGE_OF[tier](index)):
        return []
    is_by_text = tier == Tier.STATED_TEXT
    by_place: dict[int, Commitment] = {}
    for rule in _BY_TIER[tier]:
        for found in rule.find(passage):
            if found.at in by_place or (is_by_text and passage.roles[found.at] != Role.TEXT):
                continue
            if not any(veto(found) for veto in rule.vetoes):
                by_place[found.at] = Commitment(found, rule)
    ordered: list[Commitment] = []
    listed_until = 0  # The later members of a list are no commitments of their own.
    for at in sorted(by_place):
        if at > listed_until:
            ordered.append(by_place[at])
            listed_until = by_place[at].found.last if by_place[at].found.choice.mentions[1:] else 0
    return ordered


def firmest(index: Index, tiers: Iterable[Tier], after: int = 0) -> list[Commitment]:
    """The commitments of the first tier to have any that end after a position."""
    for tier in tiers:
        if found := [each for each in commitments_in(index, tier) if each.found.end > after]:
            return found
    return []


# --- tram_eval/core/robust/doubts.py --------------------------------------------------------------
# Why a person should check a letter. The first reason that holds is given.

CUT_OFF = "cut off"
FROM_WORDS = "inferred from words"
_ONLY_TEXT = grammar("line text stop? line $")
_ENDS_REPLY = grammar("[^edge]{0,12} edge* $")


def _conflicts(last: Commitment) -> bool:
    multiple = last.found.passage.reply.question.multiple
    return any(
        rival and rival != last.letters and not (multiple and set(rival) <= set(last.letters))
        for rival in last.rivals
    )


def _is_cut_off(last: Commitment) -> bool:
    """The reply breaks off while it checks a statement, or after no more than a hint."""
    passage = last.found.passage
    is_hint = Tier.IMPLIED <= last.rule.tier <= Tier.GUESSED
    goes_on = is_hint and not passage.after(_ENDS_REPLY, last.found.last)
    return (
        goes_on or passage.roles.find(Role.REVISE, last.found.last) > 0
    ) and not passage.reply.is_finished


def _is_inferred(last: Commitment) -> bool:
    """An option's exact text, as the stated answer or the whole reply, is not inferred."""
    mention = last.found.choice.mentions[0]
    is_given = last.rule.tier == Tier.STATED_TEXT or _ONLY_TEXT.match(last.found.passage.roles)
    return mention.is_text and not (mention.is_marked and is_given)


def _is_one_hint_of_several(last: Commitment) -> bool:
    """No statement was made, other options are named, and the reply does not end on this one."""
    found, passage = last.found, last.found.passage
    if last.rule.tier not in (Tier.IMPLIED, Tier.LINE) or last.rule.name == "heading":
        return False
    is_gathered = found.choice != passage.tokens[found.at][3]
    is_last = passage.after(_ENDS_REPLY, found.last) and not is_gathered
    return not is_last and any(
        passage.choice(at).letters != last.letters for at in passage.labels()
    )


def _disagrees(last: Commitment) -> bool:
    """Another option's text follows the label, or is spelled like it."""
    reply, (mention, *others) = last.found.passage.reply, last.found.choice.mentions
    question = reply.question
    if others or mention.has_text or mention.is_text:
        return False
    label = reply.cased[mention.start : mention.end].rstrip("*)]}$")
    if label in question.given:
        return question.letters[question.given.index(label)] != mention.letters
    places = range(len(question.given) if mention.end + 1 < len(reply.lowered) else 0)
    return any(question.end_of_text(at, reply.lowered, mention.end, exactly=True) for at in places)


_DOUBTS: dict[str, Callable[[Commitment], object]] = {
    "conflicting statements": _conflicts,
    CUT_OFF: _is_cut_off,
    FROM_WORDS: _is_inferred,
    "inferred from a discussion": _is_one_hint_of_several,
    "a guess": lambda last: last.rule.tier == Tier.GUESSED,
    "no cue": lambda last: (
        last.rule.tier > Tier.GUESSED and not last.found.choice.mentions[0].is_text
    ),
    "ambiguous label": lambda last: any(each.is_uncertain for each in last.found.choice.mentions),
    "label and text disagree": _disagrees,
}


def doubt_about(last: Commitment) -> str | None:
    return next((reason for reason, holds in _DOUBTS.items() if holds(last)), None)


# --- tram_eval/core/robust/rules/other_answers.py -------------------------------------------------
# Answers to other questions that no heading sets apart: a recap, or one for each part.

_STARTS_STATEMENT = grammar("line (?: label colon)? final? $")
_STARTS_HEADING = grammar("line word $")
_PART = re.compile(
    r"\s\(?(?:[b-f]|ii|iii|iv)\)\s|\b[Pp]art \(?(?:[b-fB-F2-6]|ii|II)\b|\b[Ss]econd\b"
)
# A question that shows no second thoughts, with or without its options.
_NEW_QUESTION = grammar(
    "stop? line [^edge revise but so right wrong label]+ asks line (?: label [^line]* line)* word?"
)
_KEY_LINES = 3


class Recap(NamedTuple):
    first: int  # Which statement begins it.
    is_announced: bool


def _is_bare(found: Candidate) -> bool:
    """A line that is a statement and no more."""
    passage = found.passage
    starts_line = _STARTS_HEADING if passage.roles[found.first] == Role.COLON else _STARTS_STATEMENT
    return found.first < found.at and bool(passage.before(starts_line, found.first))


def recap_in(statements: Sequence[Candidate]) -> Recap | None:
    """Find where bare statements follow the reply's own: "Now all the answers:", or an answer key.

    A key that opens the reply is the prompt's examples, answered first, and its last line counts.
    """
    roles = statements[0].passage.roles
    heading = roles.find(Role.RECAP, statements[0].last)
    if heading < 0 and len(statements) < 2:
        return None
    first_bare = len(statements) - len(list(itertools.takewhile(_is_bare, reversed(statements))))
    if heading >= 0:
        first = sum(each.at < heading for each in statements)
        if first_bare <= first + 1:
            return Recap(first, is_announced=True)
    words = roles.find(Role.WORD)
    key = [at for at in range(first_bare, len(statements)) if 0 <= words < statements[at].first]
    changes = itertools.groupby(statements[at].choice.letters for at in key)
    if len(list(changes)) >= _KEY_LINES:
        return Recap(max(key[0], 1), is_announced=False)
    for at, (a, b) in enumerate(itertools.pairwise(statements), 1):
        if _is_bare(a) and _is_bare(b) and _NEW_QUESTION.fullmatch(roles, a.last + 1, b.first):
            return Recap(at, is_announced=False)
    return None


def are_for_parts(statements: Sequence[Candidate]) -> bool:
    """As in "(a) ... The answer is B. (b) ... The answer is D."."""
    passage, last = statements[0].passage, statements[-1]
    is_final = Role.FINAL in passage.roles[last.first - 1 : last.at]
    if is_final or any(each.is_slight for each in last.choice.mentions):
        return False
    return any(
        "" != a.choice.letters != b.choice.letters != ""
        and not a.choice.mentions[0].is_slight
        and not {Role.REVISE, Role.BUT} & set(passage.roles[a.last : b.first])
        and _PART.search(passage.reply.cased, a.end, b.start)
        for a, b in itertools.pairwise(statements)
    )


# --- tram_eval/core/robust/decide.py --------------------------------------------------------------
# Choose among what the rules find: by tier, by recency and by revision.

_ALL_TIERS = tuple(Tier)
_MAY_COMMIT = grammar("[label answer box revise right]")
_RETRACTS = grammar("revise [comma not stop revise]{0,3} this is? (?: wrong | not is? right)")
_IN_A_CONCLUSION = grammar("so [^edge]* $")
_IS_LAST_SENTENCE = grammar("[^edge]{0,12} edge* $")
_AFTER_A_LINE_END = grammar("line $")
_IS_JUDGED = grammar("noun? is? final? right")


def resolve(index: Index, weakest: Tier = Tier.BARE) -> Answer | None:
    """None where the reply neither commits nor refuses."""
    # With no cue and no label, only an option's text can count.
    firmest_possible = Tier.FIELD if index.places else Tier.CONCLUDED
    if not (commitments := firmest(index, _ALL_TIERS[firmest_possible : weakest + 1])):
        return None
    recap = None
    statements = [each.found for each in commitments]
    if commitments[0].rule.tier in (Tier.STATED, Tier.IMPLIED):
        if recap := recap_in(statements):
            # A line of the recap that quotes one of this row's options is about this question.
            own = [each for each in commitments[recap.first :] if _quotes_its_option(each.found)]
            commitments = commitments[: recap.first] + own[-1:]
        if commitments[0].rule.tier == Tier.STATED and are_for_parts(
            [each.found for each in commitments]
        ):
            return SEVERAL
    last = _with_verdicts(commitments[-1])
    rivals = [each.letters for each in (*commitments[:-1], *_outranked(index, last))]
    if recap and not recap.is_announced:
        rivals += [each.choice.letters for each in statements]
    last = last._replace(rivals=tuple(rivals))
    return _answer(last if recap else _revised(index, last))


def _quotes_its_option(found: Candidate) -> bool:
    return any(mention.has_text for mention in found.choice.mentions)


def _outranked(index: Index, last: Commitment) -> list[Commitment]:
    """The firm commitment of the next tier down."""
    if last.rule.tier > Tier.STATED:
        return []
    return commitments_in(index, _ALL_TIERS[last.rule.tier + 1])[-1:]


def _with_verdicts(last: Commitment) -> Commitment:
    """Where several options may be right, "A is right" is one verdict among others."""
    found = last.found
    if (
        not (found.passage.reply.question.multiple and last.letters)
        or last.rule.tier > Tier.OPENING
    ):
        return last
    is_subject = found.first == found.at
    if (is_subject and not found.choice.mentions[1:]) or found.passage.after(_IS_JUDGED, found.at):
        for gathered in judged_right(found.passage, 0 if is_subject else found.at):
            if set(last.letters) <= set(gathered.choice.letters):
                return last._replace(
                    found=gathered._replace(first=min(found.first, gathered.first))
                )
    return last


def _revised(index: Index, last: Commitment) -> Commitment:
    """A softer commitment wins after "wait", after a refusal, or as a conclusion."""
    tier = last.rule.tier
    if tier == Tier.FIELD or tier > Tier.GUESSED:
        return last
    if (last.letters and max(index.places) < last.found.end) or not (labels := index.labels):
        return last
    rest = bisect.bisect_left(labels.tokens, last.found.end, key=itemgetter(1))
    if last.letters and not _MAY_COMMIT.search(labels.roles, rest):
        return last
    softer = _ALL_TIERS[tier + 1 : Tier.GUESSED + 1]
    if (revision := labels.roles.find(Role.REVISE, rest)) >= 0:
        later = firmest(index, (*softer, Tier.CONCLUDED), labels.start(revision))
        if later and later[-1].letters:
            return _replaced(last, later[-1])
        is_dropped = tier == Tier.GUESSED and not index.reply.is_finished
        if is_dropped or _RETRACTS.search(labels.roles, revision):
            return last._replace(found=last.found._replace(choice=NO_OPTION))
    if not last.letters:
        later = firmest(index, softer, last.found.start)
        return later[-1] if later and later[-1].letters else last
    later = firmest(index, softer[:-1], last.found.end)
    return _replaced(last, later[-1]) if later and _concludes(labels, last, later[-1]) else last


def _concludes(labels: Passage, last: Commitment, later: Commitment) -> bool:
    found, multiple = later.found, labels.reply.question.multiple
    is_last = found.passage.after(_IS_LAST_SENTENCE, found.last)
    is_conclusion = bool(is_last and found.passage.before(_IN_A_CONCLUSION, found.at))
    if not later.letters:  # To say that none is right takes back no label.
        return is_conclusion and last.rule.tier >= Tier.STATED_TEXT
    if last.rule.tier == Tier.OPENING and (
        is_conclusion or (is_last and found.passage.before(_AFTER_A_LINE_END, found.first))
    ):
        return (len(later.letters) > 1) == multiple
    if multiple:
        return last.found.choice.is_either
    is_firm = is_conclusion or later.rule.tier == Tier.STATED_TEXT
    return len(later.letters) == 1 and (is_firm or len(last.letters) > 1)


def _replaced(last: Commitment, later: Commitment) -> Commitment:
    if later.letters == last.letters:
        return last
    return later._replace(rivals=(*last.rivals, last.letters))


def _answer(last: Commitment) -> Answer:
    found, letters = last.found, last.letters
    span, choice = (found.start, found.end), found.choice
    if not letters:
        letter = _none_of_these(found)
        return Answer(letter, "option text", span, FROM_WORDS) if letter else NONE_FOUND
    if not all(mention.letters for mention in choice.mentions):  # One is past the last option.
        return NONE_FOUND
    is_twins = choice.mentions[0].is_text and choice.mentions[0].is_uncertain
    if letters[1:] and (choice.is_either or is_twins or not found.passage.reply.question.multiple):
        return SEVERAL
    return Answer(letters, last.rule.name, span, doubt_about(last))


def _none_of_these(refusal: Candidate) -> str | None:
    """To choose none is to choose the option that says so."""
    reply = refusal.passage.reply
    if refusal.passage.roles[refusal.at] != Role.NONE:
        return None
    words = map(reply.lexicon.token.match, reply.question.options)
    roles = [word and reply.lexicon.role_of(word[0]) for word in words]
    return reply.question.letters[roles.index(Role.NONE)] if roles.count(Role.NONE) == 1 else None


# --- tram_eval/core/robust/shortcut.py ------------------------------------------------------------
# Settle the commonest case without indexing the reply: one short statement at its end.
#
# Nothing here knows a wording. The rules read the last sentence alone, once for each distinct one.
# Their answer stands where it could not depend on the options, and nothing before it could count.

_LONGEST_ENDING = 60
_CAPITALS = re.compile("[A-Z]{2}")
_NEXT_LINE = 24  # A cue at the end of a line has its label this near.
_ENDS_ON_ITS_LABEL = grammar("line (?: [^label]* [link box field line option])? label stop? line $")
# Read backwards, a lone letter or digit. It keeps other endings out of the cache.
_LAST_TOKEN = re.compile(r"\W*[A-Za-z\d](?![A-Za-z\d.^/])")


class _Ending(NamedTuple):
    answer: Answer
    label: str
    is_statement: bool
    lexicon: Lexicon
    label_like: re.Pattern[str]
    harmless: str  # The letters that name no other option.
    prose: re.Pattern[str]  # It matches a start that no label opens.

    def may_differ(self, text: str, start: int, end: int) -> bool:
        return may_name(text, start, end, self.label_like, self.harmless)


@functools.cache
def _prose_start(lexicon: Lexicon) -> re.Pattern[str]:
    nouns = lexicon.words(Role.FILLER, Role.THING, Role.OPTION, Role.ONE, Role.ORDINALS)
    return re.compile(rf"(?:{lexicon.words(Role.FILLER)} )*(?!{nouns})[^\W\d]{{2}}")


@functools.lru_cache(maxsize=4096)
def _alone(sentence: str, count: int, labels: Labels, multiple: bool) -> _Ending | None:
    index = Index(Reply(sentence, Question(("",) * count, labels, multiple)))
    if not index.labels or not _ENDS_ON_ITS_LABEL.match(index.labels.roles):
        return None
    commitments, answer = firmest(index, (Tier.FIELD, Tier.STATED, Tier.OPENING)), resolve(index)
    if len(commitments) != 1 or not answer or not answer.letter or answer.doubt:
        return None
    (found, rule, _), reply = commitments[0], index.reply
    label = sentence[found.passage.start(found.at) : found.passage.end(found.at)].rstrip("*)]}$")
    if len(label) > 2 or len(answer.letter) > 1 or not label.isascii():
        return None
    harmless = (answer.letter + LETTERS[reply.question.count :]) * (not labels)
    is_statement = rule.tier <= Tier.STATED and found.first < found.at and not multiple
    return _Ending(
        answer,
        label,
        is_statement,
        reply.lexicon,
        possible_label(reply.lexicon, labels),
        harmless,
        _prose_start(reply.lexicon),
    )


def plain_ending(
    text: str, options: tuple[str, ...], labels: Labels, multiple: bool
) -> Answer | None:
    start = last_sentence_start(text)
    sentence = text[start:].lstrip()
    if len(sentence) > _LONGEST_ENDING or not _LAST_TOKEN.match(sentence[::-1]):
        return None
    ending = _alone(sentence, len(options), labels, multiple)
    if not ending or ending.label in options:
        return None
    earlier = text[:start].lstrip()
    if earlier and (not ending.is_statement or _could_count(earlier, ending)):
        return None
    (letter, rule, span), shift = ending.answer, len(text) - len(sentence)
    return Answer(letter, rule, span and (shift + span[0], shift + span[1]))


def _could_count(earlier: str, ending: _Ending) -> bool:
    """Whether earlier text could hold another choice, or change how the ending reads."""
    lowered = earlier.lower()
    is_prose = ending.prose.match(lowered) and not _CAPITALS.search(earlier, 0, _NEXT_LINE)
    if not is_prose and ending.may_differ(earlier, 0, sentence_end(lowered, 0) + 2):
        return True
    words = telling_words(lowered)
    if not words and "answer" not in lowered and lowered.isascii():
        return False
    lexicon, done = lexicon_for(lowered, words), 0
    if lexicon.languages and lexicon is not ending.lexicon:
        return True
    for at, role in sorted(cues_in(lowered, words, lexicon)):
        if role == Role.RECAP:
            return True
        if at >= done and could_state(lexicon, lowered, at, role):
            done = sentence_end(lowered, at)
            end = done + _NEXT_LINE * (lowered[done - 1] == "\n")
            if ending.may_differ(earlier, sentence_start(lowered, at), end):
                return True
    return False


# --- tram_eval/core/robust/text/other_questions.py ------------------------------------------------
# Part a reply where it takes up a question, and tell the row's own question from others.

_LISTED = re.compile(r"(?<!\S)\**[(\[]?(\w\w?)[.)\]、] ?")
_ASKED_BEFORE = re.compile(r"(?:\?|\n\W*(?:options|choices):)\W*$")
_ASKS = re.compile(r"\?[^\w\n]*\n")
_IN_MID_LINE = re.compile(r"\. Q(?:uestion)?: ")
_LIST_REACH = 1500
PREAMBLE = 80  # After no more than this, a question is being restated.


class Whose(Enum):
    OWN = "own"
    OTHER = "other"
    UNKNOWN = "unknown"


class _Turn(NamedTuple):
    """Where a question begins. One with no heading is known by its list of options alone."""

    start: int
    has_heading: bool


class Part(NamedTuple):
    start: int
    end: int
    needs_statement: bool  # It may be cut from its end, or be about another question.
    is_one_of_several: bool = False  # Nothing shows which of the questions was asked.


@functools.cache
def _heading() -> re.Pattern[str]:
    words = any_of(
        form
        for each in LANGUAGES
        for _, entry in each.entries("question")
        for form in spellings(entry)
    )
    return re.compile(
        rf"\n[ \t#*>\[]{{0,9}}(?:{words}|(?P<list>options|choices))"
        r"(?: ?#?\d{1,4})?\** ?(?:[:\]]|(?<=\d)\.|\r?\n)"
    )


@functools.lru_cache(maxsize=64)
def _first_item(label: str) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t#*]{{0,9}}[(\[]?{re.escape(label)}[.)\]]")


def may_have_turns(text: str) -> bool:
    """A first look for a heading, or for a question with a line under it."""
    if ". Q" in text or "\n" not in text:
        return ". Q" in text
    return bool(("?" in text and _ASKS.search(text)) or _heading().search("\n" + text.lower()))


def turns_in(text: str, lowered: str, question: Question) -> list[_Turn]:
    # The line end in front lets a heading open the text, and moves each place past its own.
    found = [
        _Turn(match.start(), True)
        for match in _heading().finditer("\n" + lowered)
        if not match["list"]
    ]
    found += [_Turn(match.start() + 1, True) for match in _IN_MID_LINE.finditer(text)]
    for item in _first_item(question.labels[0].lower() if question.labels else "a").finditer(
        lowered
    ):
        at = item.start()
        is_asked = _ASKED_BEFORE.search(lowered, max(0, at - 40), at)
        if is_asked and len(list(_listed(lowered, at, at + _LIST_REACH, question))) > 1:
            found.append(_Turn(at, False))
    return sorted(found)


def _listed(lowered: str, start: int, end: int, question: Question) -> Iterator[tuple[int, int]]:
    """The place and the end of the first two labels of a list."""
    places, wanted = labelling_for(question.labels, question.count, False).places, 0
    for match in _LISTED.finditer(lowered, start, min(end, start + _LIST_REACH)):
        if places.get(match[1]) == wanted:
            yield wanted, match.end(1)
            if (wanted := wanted + 1) == 2:
                return


def whose(lowered: str, start: int, end: int, question: Question) -> Whose:
    """Go by the options that a question lists."""
    listed = list(_listed(lowered, start, end, question))
    if len(listed) < 2 or not question.given:
        return Whose.UNKNOWN
    for place, at in listed:
        opening = question.option(place)[:20]
        if question.end_of_text(place, lowered, at + 1) or (
            len(opening) == 20 and opening in lowered[at : at + 30]
        ):
            return Whose.OWN
    return Whose.OTHER


def parts_of(text: str, question: Question) -> Iterator[Part]:
    """The stretches that may answer the row's own question, in the order in which to try them.

    With nothing chosen yet, a question is the one that was asked, unless its options differ. Past
    such a question, only one that lists the row's own options counts.
    """
    if not may_have_turns(text):
        yield Part(0, len(text), needs_statement=False)
        return
    lowered = text.lower()
    turns = turns_in(text, lowered, question)
    ends = [turn.start for turn in turns[1:] if turn.has_heading] + [len(lowered)]
    start, is_sure = 0, True
    # What stands before the first heading usually settles it, whatever the questions are.
    is_passed_over = bool(turns) and turns[0].has_heading
    if is_passed_over:
        yield Part(0, turns[0].start, needs_statement=False)
    owners = [whose(lowered, at, ends[bisect.bisect(ends, at)], question) for at, _ in turns]
    shows_own, is_unknown, has_strayed = Whose.OWN in owners, False, False
    for (at, has_heading), owner in zip(turns, owners, strict=True):
        if owner == Whose.OWN and not has_heading and not is_passed_over:
            continue
        if not is_passed_over:
            is_whole = has_heading or owner == Whose.OTHER
            yield Part(start, at, not (is_sure and is_whole), is_unknown)
        has_strayed = has_strayed or (owner == Whose.OTHER and (has_heading or shows_own))
        is_passed_over, is_unknown = has_strayed and owner != Whose.OWN, owner == Whose.UNKNOWN
        is_restated = not has_heading or len(lowered[start:at].strip()) < PREAMBLE
        start, is_sure = at, owner == Whose.OWN or is_restated
    if not is_passed_over:
        yield Part(start, len(lowered), not is_sure)


# --- tram_eval/core/robust/text/wrappings.py ------------------------------------------------------
# Set aside what is not the reply: reasoning, special tokens, fences, greetings and pleasantries.
#
# What is set aside inside the text becomes spaces, so that every position stays where it was.

_THINK = r"(?:\w{1,9}:)?(?:think|thinking|thought)"
_REASONING = re.compile(
    rf"[<\[◁](?:(?P<open>{_THINK}[>\]▷]|\|begin_of_thought\|>"
    r"|\|channel\|?>(?:analysis|commentary|thought))"
    rf"|/{_THINK}[>\]▷]|\|end_of_thought\|>|\|channel\|>final|channel\|>)",
    re.IGNORECASE,
)
_BARE_CHANNEL = "assistantfinal"  # The final channel's marker, with its special tokens skipped.
_NEXT_TURN = re.compile(
    r"<(?:\|(?:im_start\|>user|endoftext|user\||start_header_id\|>user)|/s>|start_of_turn>user)"
)
_SPECIAL = re.compile(
    r"<(?:(?:\|(?:im_start|start|start_header_id)\|>|start_of_turn>)(?:assistant|model)"
    r"|\|(?!(?:begin|end)_of_box)[\w▁ ]{1,30}\|>"
    r"|/?(?:s|pad|unk|[be]os|eo[aet]|(?:start|end)_of_turn|extra_id_\d+)>)"
    r"|\[(?:/?INST|PAD|SEP|CLS|[BE]OS)\]|```(?:[\w+-]{1,20}(?=[ \r]*\n))?|~~~"
)
_MARK = re.compile(r"<[/|A-Za-z]|\[(?:/|[A-Za-z]{3})|```|~~~|◁")
_JSON = re.compile(r'\{\s*"\w')
_ESCAPED_LINE = re.compile(r"\\n(?!eq|abla|u\b|ot\b)")
_ROLE_NAME = re.compile(r"\s*(?i:assistant)(?::|\s*\n)")
_HAS_CONTENT = re.compile(r"[\d:]|(?<![A-Za-z])(?:[B-H]|[AI](?![ '][a-z])|\([a-z]\))(?![A-Za-z])")
_PLEASANTRY_REACH = 200


class Segments(NamedTuple):
    visible: str
    reasoning: tuple[int, int] | None  # The last block that was closed.
    is_unfinished: bool


class _Block(NamedTuple):
    start: int
    end: int
    inside: tuple[int, int]  # Without its tags.


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def is_wrapped(text: str) -> bool:
    """Whether it may hold a tag, a token, a fence, or lines inside JSON's strings."""
    may_have_marks = "<" in text or "[" in text or "`" in text or "~" in text or "◁" in text
    if may_have_marks and _MARK.search(text):
        return True
    return _BARE_CHANNEL in text or ("\\n" in text and bool(_JSON.search(text)))


def reasoning_in(text: str) -> tuple[list[_Block], int | None]:
    """The closed blocks, and the start of one that is left open."""
    marked = text.replace(_BARE_CHANNEL, "<channel|>".rjust(len(_BARE_CHANNEL)))
    blocks, done, opened = [], 0, None
    for tag in _REASONING.finditer(marked):
        if tag["open"]:
            opened = opened or tag
            continue
        start, inner = opened.span() if opened else (done, done)
        blocks.append(_Block(start, tag.end(), (inner, tag.start())))
        done, opened = tag.end(), None
    return blocks, opened.start() if opened else None


def segment(text: str) -> Segments:
    if not is_wrapped(text):
        return Segments(text, None, False)
    (blocks, left_open), pieces, done = reasoning_in(text), [], 0
    for start, end, _ in blocks:
        pieces += [text[done:start], " " * (end - start)]
        done = end
    visible = "".join([*pieces, text[done:left_open]])
    cleared = _SPECIAL.sub(_spaces, visible)
    if "\\n" in cleared and _JSON.search(cleared):
        cleared = _ESCAPED_LINE.sub(" \n", cleared)
    turn = _NEXT_TURN.search(visible, len(cleared) - len(cleared.lstrip()))
    last = blocks[-1].inside if blocks else None
    return Segments(cleared[: turn.start() if turn else None], last, left_open is not None)


@functools.cache
def _courtesies() -> tuple[re.Pattern[str], re.Pattern[str]]:
    greetings, pleasantries = (
        [form for each in LANGUAGES for _, entry in each.entries(kind) for form in spellings(entry)]
        for kind in ("greeting", "pleasantry")
    )
    greeting = rf"[¡\s]*{any_of(greetings)}(?:[^.!。:\n]{{0,60}}[.!。:\n]|,|(?<=[,、]))[\s!☺😀-🙏]*"
    return re.compile(greeting), re.compile(
        any_of(each[0].upper() + each[1:] for each in pleasantries)
    )


def _pleasantry_start(text: str, start: int, end: int) -> int:
    at = max(start, end - _PLEASANTRY_REACH)
    while match := _courtesies()[1].search(text, at + 1, end):
        at = match.start()
        if not _HAS_CONTENT.search(text, at, end):
            return at
    return end


def may_open_with_a_greeting(text: str) -> bool:
    return bool(_courtesies()[0].match(text[:120].lower()) or _ROLE_NAME.match(text))


def reply_span(text: str, start: int, end: int, question: Question) -> tuple[int, int]:
    """Narrow a stretch to the reply itself."""
    start, end = _trimmed(text, start, end)
    if role := _ROLE_NAME.match(text, start, end):
        start = role.end()
    while greeting := _courtesies()[0].match(text[start : min(end, start + 120)].lower()):
        said = text[start : start + greeting.end()]
        is_option = not set(re.findall(r"\w+", said.lower())).isdisjoint(question.options)
        if is_option or start + len(said) >= end or _HAS_CONTENT.search(said.rstrip().rstrip(":")):
            break
        start += len(said)
    return _trimmed(text, start, _pleasantry_start(text, start, end))


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    stretch = text[start:end]
    return end - len(stretch.lstrip()), start + len(stretch.rstrip())


# --- tram_eval/core/robust/reader.py --------------------------------------------------------------
# The robust extractor: segment the response, index the reply, and resolve what the rules find.

_AFTER_A_CLEAR_CHOICE = 160  # Reasoning that goes on for longer has not ended on it.
_OPENS_WITH_A_NUMBER = re.compile(
    r"\W*(?:[^\d\n]{1,40}[:>] ?\W{0,3})?([1-9]\d?)(?:\)|\W*(?:\n|\Z)|</|[.:] (?![^\n]*\n\W*2))"
)
_ENDS_WITH_A_NUMBER = re.compile(
    r"(?:[^\W\d_]|[:>{])[ *(\n]{0,3}(?<![a-z])([1-9]\d?)[.*)}$ \]\\]*(?:</\w+>)?\Z"
)


def read_robust(response: str, options: Options, labels: Labels, multiple: bool) -> Answer:
    text = plain_text(response)
    # Most responses have nothing to set aside, and end on their answer.
    is_bare = not (
        is_wrapped(text)
        or may_open_with_a_greeting(text)
        or may_have_turns(text)
        or has_own_labels(options)
    )
    if is_bare and (answer := plain_ending(text.rstrip(), options or (), labels, multiple)):
        return answer
    question = Question(options, labels, multiple)
    visible, reasoning, is_unfinished = segment(text)
    for part in parts_of(visible, question):
        weakest = Tier.STATED_TEXT if part.needs_statement else Tier.BARE
        if answer := _read(visible, part.start, part.end, question, weakest, tried=is_bare):
            is_doubtful = part.is_one_of_several and answer.letter
            return Answer(*answer[:3], "several questions") if is_doubtful else answer
    if is_unfinished:
        return UNFINISHED
    ending = reasoning and _end_of_reasoning(text, reasoning, question)
    if ending and not _refuses(Reply(visible, question)):
        return ending
    return NUMBER if not labels and _states_a_number(visible, question) else no_answer(response)


def _read(
    text: str,
    start: int,
    end: int,
    question: Question,
    weakest: Tier = Tier.BARE,
    tried: bool = False,
) -> Answer | None:
    start, end = reply_span(text, start, end, question)
    if not (reply := text[start:end]):
        return None
    answer = (
        None if tried else plain_ending(reply, question.given, question.labels, question.multiple)
    )
    answer = answer or resolve(Index(Reply(reply, question)), weakest)
    if answer and answer.span and start:
        first, last = answer.span
        return Answer(answer.letter, answer.rule, (start + first, start + last), answer.doubt)
    return answer


def _states_a_number(text: str, question: Question) -> bool:
    """Whether the reply gives a number that would be a label, had numbered labels been declared."""
    match = _OPENS_WITH_A_NUMBER.match(text) or _ENDS_WITH_A_NUMBER.search(text.rstrip()[-24:])
    return bool(match and int(match[1]) <= question.count)


def _refuses(reply: Reply) -> bool:
    return bool(refusals(reply.lexicon).search(reply.lowered))


def _end_of_reasoning(text: str, block: tuple[int, int], question: Question) -> Answer | None:
    answer = _read(text, *block, question)
    if not answer or not answer.span or answer.doubt == CUT_OFF:
        return None
    rest = text[answer.span[1] : block[1]].rstrip()
    if len(rest) >= _AFTER_A_CLEAR_CHOICE or "?" in rest:
        return None
    return Answer(
        answer.letter, "end of reasoning", answer.span, answer.doubt or "only in reasoning"
    )


# --- tram_eval/core/extractors.py -----------------------------------------------------------------
# The table of extractors.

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
            Cure("Use {}.", "extractor", "robust"),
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
    texts, seen, is_multiple = as_options(options), as_labels(labels), as_flag(multiple)
    check_settings(extractor, bool(seen), is_multiple)
    check_labels(texts, seen)
    return EXTRACTORS[extractor].read(as_response(response), texts, seen, is_multiple)


def check_labels(options: Options, labels: Labels) -> None:
    if options and labels and len(labels) < len(options):
        raise ValueError(
            f"There are {len(options)} options, but {len(labels)} labels. Give a label for each."
        )


def check_reference(letters: str, options: Options, labels: Labels, extractor: str | None) -> None:
    """Refuse a row that would be wrong whatever the response said."""
    check_labels(options, labels)
    letter, count = letters[-1], len(options or labels or ())
    if count and LETTERS.index(letter) >= count:
        kind = "options" if options else "labels"
        raise ValueError(
            f"The reference {letters!r} is beyond the row's {count} {kind}. "
            f"Pass all of the {kind}, or correct the reference."
        )
    able = [name for name, each in EXTRACTORS.items() if each.can_give(letter, count)]
    if not able:
        raise ValueError(
            f"The reference {letters!r} is beyond J. Pass the row's options, and use the robust "
            "extractor."
        )
    if extractor and extractor not in able:
        raise Problem(
            f"The reference {letters!r} can never be given by the {extractor} extractor, which "
            f"reads A to {EXTRACTORS[extractor].letters[-1]}.",
            Cure(f"Set {{}} to {' or '.join(able)}.", "extractor"),
        )


# --- tram_eval/core/references.py -----------------------------------------------------------------
# Read a right answer: a letter, a label, several of them, or one option's text.

_BRACKETED = re.compile(r"[(\[]?\s*(.*?)\s*[)\]]?\.?", re.DOTALL)
_IS_NUMBER = re.compile(r"[-+]?\d+(?:\.\d*)?").fullmatch
_REFERENCE_SEPARATOR = re.compile(r"""(?:[\s,;、，،|/&+'"\[\]]|\band\b)+""")


class AmbiguousReference(Problem):
    """The reference could mean two options. Rows like it would all be at fault."""


def as_reference(
    value: Any, options: Options = None, labels: Labels = None, multiple: bool = False
) -> str:
    """The letters of the right options, in order."""
    if is_blank(value):
        problem = "is missing. Give the right option's letter, or leave the row out"
    elif letters := _one(value, options, labels) or (multiple and _several(value, options, labels)):
        return letters
    elif _is_number(value):
        raise AmbiguousReference(
            f"The reference {show(value)} is a number, which could count from 0 or from 1. "
            "Convert it to a letter.",
            Cure("If the model saw numbered options, give their labels with {}.", "labels"),
        )
    elif _several(value, options, labels)[1:]:
        raise Problem(
            f"The reference {show(value)} is not a letter, but several.",
            Cure("If several options may be right, use {}.", "multiple", True),
        )
    else:
        problem = 'is not a letter. Give the right option\'s letter alone, such as "B"'
    raise ValueError(f"The reference {show(value)} {problem}.")


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Number) or bool(_IS_NUMBER(str(value).strip()))


def _one(value: Any, options: Options, labels: Labels) -> str:
    if not isinstance(value, str | numbers.Real) or isinstance(value, bool):
        return ""
    text = str(value).strip()
    bare = (match[1] if (match := _BRACKETED.fullmatch(text)) else text).removesuffix(".0").lower()
    count = len(options or labels or LETTERS)
    is_letter = len(bare) == 1 and bare.isascii() and bare.isalpha()
    by_label = [at for at, label in enumerate((labels or ())[:count]) if label.lower() == bare]
    if is_letter:  # It is never an option's text, though an option may be a letter.
        place = LETTERS.index(bare.upper())
        by_other = [place] if place < count or not by_label else []
    elif _is_number(value) and not by_label:
        return ""
    else:
        texts = [option.strip() for option in options or ()]
        by_other = [at for at, option in enumerate(texts) if option == text]
        by_other = by_other or [at for at, each in enumerate(texts) if each.lower() == text.lower()]
    if len(places := sorted({*by_label, *by_other})) > 1:
        meanings = " or ".join(LETTERS[at] for at in places)
        cure = "Give the option's text" if is_letter else "Give its letter, A for the first"
        raise AmbiguousReference(
            f"The reference {show(value)} could mean option {meanings}. {cure}."
        )
    return LETTERS[places[0]] if places else ""


def _several(value: Any, options: Options, labels: Labels) -> str:
    if isinstance(value, str | numbers.Real):
        parts = list(filter(None, _REFERENCE_SEPARATOR.split(str(value))))
        parts = list(parts[0]) if len(parts) == 1 else parts
        # A word such as "bad" is no set, and "BAD" is none where there are three options.
        if len(parts) == len(str(value).strip()) and not (
            options or labels or str(value).isupper()
        ):
            parts = parts if parts == sorted(parts) else []
    else:
        parts = (
            sorted(value) if isinstance(value, set | frozenset) else as_list("A reference", value)
        )
    letters = [_one(part, options, labels) for part in parts]
    is_a_set = all(letters) and len(set(letters)) == len(letters)
    is_inside = all(letter in LETTERS[: len(options or labels or ()) or 10] for letter in letters)
    return "".join(sorted(letters)) if is_a_set and is_inside else ""


# --- tram_eval/core/context_bench.py --------------------------------------------------------------
# The evaluator that context-bench's users know.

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
        reference, response = original.get("correct_letter"), processed.get("response")
        if is_blank(reference) or is_blank(response):
            return {"mc_accuracy": 0.0}
        options = as_options(original.get("choices")) if self._extractor == "robust" else None
        letter = as_reference(reference)
        check_reference(letter, options, None, self._extractor)
        answer = extract_answer(response, self._extractor, options)
        return {"mc_accuracy": float(answer.letter == letter)}


# --- tram_eval/core/ranks.py ----------------------------------------------------------------------
# Tell the ranks of one distributed job from those of another that shares its cache.

class Sender(NamedTuple):
    """What a rank says of itself, after its rows."""

    rank: str
    origin: str

    @classmethod
    def here(cls, rank: int) -> "Sender":
        host = socket.gethostname()
        launched = os.environ.get("MASTER_PORT") or os.environ.get("SLURM_JOB_ID")
        return cls(f"rank{rank}-{host}-{os.getpid()}", launched or f"{host}-{os.getppid()}")


def launcher_job(ranks: int) -> str:
    """A name that all ranks of a torchrun, accelerate or DeepSpeed job share, or nothing."""
    port = os.environ.get("MASTER_PORT", "")
    return f"-port{port}" if port.isdecimal() and os.environ.get("WORLD_SIZE") == str(ranks) else ""


class Claim:
    """A locked file which says that a live process means to join a round."""

    def __init__(self, round_: Path, sender: Sender, lock_type: Callable[[str], Any]) -> None:
        self._round, self._lock_type = round_, lock_type
        round_.parent.mkdir(exist_ok=True)
        path = round_.with_name(f"{round_.name}-{sender.rank}.{uuid.uuid4().hex}")
        lock = lock_type(str(path))
        lock.acquire()
        self.withdraw = weakref.finalize(self, _withdraw, lock, path, os.getpid())

    def is_met_by(self, senders: Sequence[Sender]) -> bool:
        """Whether those who sent rows for this round are just those who meant to."""
        name = self._round.name
        live = list(filter(self._is_held, self._round.parent.glob(f"{name}-*")))
        if {path.stem for path in live} == {f"{name}-{each.rank}" for each in senders}:
            return True
        for path in live:  # Then the ranks that are left cannot make up a round either.
            with suppress(OSError):
                path.unlink()
        return False

    def _is_held(self, path: Path) -> bool:
        try:
            with self._lock_type(str(path)).acquire(timeout=0):
                pass
        except OSError:  # A time-out, or another user's file.
            return True
        path.unlink(missing_ok=True)
        return False


def _withdraw(lock: Any, path: Path, owner: int) -> None:
    if os.getpid() == owner:  # Not in a forked child, such as a data loader's worker.
        lock.release()
        with suppress(OSError):
            path.unlink()


# --- tram_eval/core/version.py --------------------------------------------------------------------
# The version, which rises whenever the robust extractor changes an answer.

__version__ = "0.2.0"


# --- tram_eval/core/tally.py ----------------------------------------------------------------------
# The one tally, from which both `compute` and the reports take every accuracy and interval.

Interval = tuple[float, float]
Z_95 = 1.959963984540054
NO_GROUP = "(none)"
_Question = TypeVar("_Question")


class Marks(NamedTuple):
    """How the samples of one question fared."""

    samples: int
    right: int
    unanswered: int
    doubtful_right: int = 0
    doubtful_wrong: int = 0

    @classmethod
    def of(cls, letter: str | None, reference: str, is_doubtful: bool) -> "Marks":
        is_right = letter == reference
        return cls(
            1, is_right, letter is None, is_doubtful and is_right, is_doubtful and not is_right
        )


@dataclass(frozen=True)
class Summary:
    accuracy: float
    n: int
    correct: int
    unanswered: int
    stderr: float | None
    confidence_interval: Interval
    doubtful: int
    accuracy_range: Interval  # With every doubtful row wrong, and with every one right.


def _wilson(accuracy: float, n: float) -> Interval:
    pull = Z_95**2 / n
    centre = (accuracy + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * accuracy * (1 - accuracy) + pull**2 / 4) / (1 + pull)
    # At the ends, rounding could leave the accuracy outside its own interval.
    return centre - reach if accuracy > 0 else 0.0, centre + reach if accuracy < 1 else 1.0


def summarise(counts: Mapping[_Question, int], mark: Callable[[_Question], Marks]) -> Summary:
    """Each question weighs the same, however many samples it has.

    The interval is Wilson's, at the size that the error clustered on questions implies.
    """
    questions: Counter[Marks] = Counter()
    for question, times in counts.items():
        questions[mark(question)] += times
    n, correct, unanswered, doubtful_right, doubtful_wrong = (
        sum(marks[at] * times for marks, times in questions.items()) for at in range(5)
    )

    def mean(count: Callable[[Marks], int]) -> float:
        shares = (Fraction(count(each) * times, each.samples) for each, times in questions.items())
        return float(sum(shares) / questions.total())

    accuracy = mean(lambda marks: marks.right)
    stderr, size = _error_and_size(questions, accuracy, n)
    return Summary(
        accuracy=accuracy,
        n=n,
        correct=correct,
        unanswered=unanswered,
        stderr=stderr,
        confidence_interval=_wilson(accuracy, size),
        doubtful=doubtful_right + doubtful_wrong,
        accuracy_range=(
            mean(lambda marks: marks.right - marks.doubtful_right),
            mean(lambda marks: marks.right + marks.doubtful_wrong),
        ),
    )


def _error_and_size(
    questions: Counter[Marks], accuracy: float, n: int
) -> tuple[float | None, float]:
    count = questions.total()
    if count == 1:
        return None, 1
    if n == count:
        return math.sqrt(accuracy * (1 - accuracy) / (n - 1)), n
    if accuracy in (0, 1):  # Nothing shows how alike samples are, so assume wholly.
        return 0.0, count
    squares = (times * (m.right / m.samples - accuracy) ** 2 for m, times in questions.items())
    variance = math.fsum(squares) / count**2
    # The size if all samples were independent: n, or less where questions have unequal numbers.
    most = float(count**2 / sum(Fraction(times, m.samples) for m, times in questions.items()))
    size = min(most, accuracy * (1 - accuracy) / variance) if variance else most
    return math.sqrt(variance * count / (count - 1)), size


def by_group(
    counts: Mapping[_Question, int], group: Callable[[_Question], str | None]
) -> dict[str, Counter[_Question]]:
    """Part counts of questions by group. There are no parts where no question has one.

    Outer spaces, Unicode's composed forms and the ".0" of a whole number make no other group. A
    group's name is the shortest spelling that it was given.
    """
    if not (spellings := set(map(group, counts)) - {None}):
        return {}
    names = {
        _group_key(spelling): spelling
        for spelling in sorted(map(str, spellings), key=lambda each: (-len(each), each))
    }
    parts: dict[str, Counter[_Question]] = {}
    for question, times in counts.items():
        name = NO_GROUP if (spelling := group(question)) is None else names[_group_key(spelling)]
        parts.setdefault(name, Counter())[question] += times
    return parts


def _group_key(spelling: str) -> str:
    return re.sub(r"^(-?\d+)\.0$", r"\1", unicodedata.normalize("NFC", spelling.strip()))


def macro_average(parts: Iterable[Summary]) -> float:
    accuracies = [part.accuracy for part in parts]
    return math.fsum(accuracies) / len(accuracies)


def signature(
    extractor: str, n: int, with_options: int, labels: Set[Labels], multiple: int, **counts: int
) -> str:
    """`labels` are those of the rows, and `multiple` is how many rows allow several options."""

    def share(count: int) -> str:
        return "no" if not count else "yes" if count == n else "some"

    parts = {"extractor": extractor, "options": share(with_options)}
    if labels - {None}:
        longest = max(filter(None, labels), key=len)
        are_alike = all(each and each == longest[: len(each)] for each in labels)
        parts["labels"] = ",".join(longest) if are_alike else "mixed"
    if multiple:
        parts["multiple"] = share(multiple)
    parts |= {name: str(count) for name, count in counts.items() if count}
    return "|".join(f"{name}:{value}" for name, value in (parts | {"version": __version__}).items())


# --- tram_eval/core/advice.py ---------------------------------------------------------------------
# Warnings that a score needs, each with its likely cure.

_WIDE_RANGE = 0.02
_TELLING_SHARE = 0.3  # Of the unanswered rows.


def about_unanswered(
    summary: Summary, extractor: str, reasons: Mapping[str, int], has_options: bool
) -> Message:
    """`reasons` counts the unanswered rows by rule."""
    count, n = summary.unanswered, summary.n
    opening = f"{count:,} of {n:,} responses ({count / n:.1%}) are unanswered"
    if extractor != "robust":
        others = " or ".join(name for name in EXTRACTORS if name != extractor)
        return Message(
            f"{opening} under the {extractor} extractor, and count as wrong. The expected phrase "
            'is "The final answer is (A)."',
            Cure(f"If the responses word it otherwise, set {{}} to {others}.", "extractor"),
        )
    cause = f"{opening}, and count as wrong. Read some of them before you publish the score."
    cures = []
    if reasons.get(NUMBER.rule, 0) >= _TELLING_SHARE * count:
        cures.append(
            Cure("Many state a number: if the options were numbered, set {} to 1234.", "labels")
        )
    if reasons.get(SEVERAL.rule, 0) >= _TELLING_SHARE * count:
        cures.append(
            Cure("Many name several options: if that was allowed, use {}.", "multiple", True)
        )
    if not has_options:
        cause += " Without the options, no answer in words can be read, so pass the options."
    return Message(cause, *cures)


def about_doubt(summary: Summary) -> Iterator[Message]:
    low, high = summary.accuracy_range
    if summary.doubtful > _WIDE_RANGE * summary.n:
        yield Message(
            f"{summary.doubtful:,} of {summary.n:,} responses are doubtful, so the accuracy could "
            f"lie anywhere from {low:.1%} to {high:.1%}. Check them before you publish the score."
        )


# --- tram_eval/core/rows.py -----------------------------------------------------------------------
# Check whole columns, and name the row that fails.

_ONE_FOR_ALL: dict[str, Callable[[Any], Any]] = {"labels": as_labels, "multiple": as_flag}


def convert_rows(convert: Callable[..., Any], *columns: Iterable[Any], of: str = "") -> list[Any]:
    converted: list[Any] = []
    try:
        converted.extend(map(convert, *columns))  # It keeps the rows before one that fails.
    except ValueError as error:
        row = f"Row {len(converted)}{of} (counting from 0): "
        raise Problem(message_of(error).after(row)) from None
    return converted


def convert_distinct(convert: Callable[[Any], Any], values: list[Any]) -> list[Any]:
    """Convert a column of few distinct strings by looking at each string once."""
    try:
        distinct = set(values)
    except TypeError:
        return list(map(convert, values))
    if not are_all_text(distinct - {None}):  # A set takes 1, 1.0 and True for one value.
        return list(map(convert, values))
    converted = {value: convert(value) for value in distinct}
    if all(value == result for value, result in converted.items()):
        return values
    return list(map(converted.__getitem__, values))


def _convert_names(convert: Callable[[Any], Any], values: list[Any]) -> list[Any]:
    with suppress(ValueError):  # The slow way below names the row.
        return convert_distinct(convert, values)
    return convert_rows(convert, values)


def _for_each_row(convert: Callable[[Any], Any], value: Any, name: str, n: int) -> list[Any]:
    """One value for all rows, or one for each."""
    is_one = (
        isinstance(value, str) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0
    )
    if is_one:
        return [convert(value)] * n
    if len(values := as_list(name, value)) != n:
        raise ValueError(
            f"The lengths differ: {n} predictions, {len(values)} entries in {name}. Give one entry "
            f"for each row, or one {'string' if name == 'labels' else 'value'} for all."
        )
    return _convert_names(convert, values)


@dataclass
class Rows:
    """Checked rows, by column. `groups` is empty where the rows have none."""

    responses: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    options: list[Options] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    multiple: list[bool] = field(default_factory=list)

    @classmethod
    def checked(
        cls,
        predictions: Any,
        references: Any,
        options: Any = None,
        groups: Any = None,
        labels: Any = None,
        multiple: Any = False,
    ) -> "Rows":
        given = {"predictions": predictions, "references": references}
        given |= {"options": options} if options is not None else {}
        given |= {"groups": groups} if groups is not None else {}
        columns = {name: as_list(name, values) for name, values in given.items()}
        if len({len(column) for column in columns.values()}) > 1:
            lengths = ", ".join(f"{len(column)} {name}" for name, column in columns.items())
            raise ValueError(f"The lengths differ: {lengths}. Pass one of each for every row.")
        responses, n = columns["predictions"], len(columns["predictions"])
        rows = cls(
            responses if are_all_text(responses) else convert_rows(as_response, responses),
            columns["references"],
            convert_rows(as_options, columns.get("options", ())) or [None] * n,
            _convert_names(as_group, columns.get("groups", [])),
            _for_each_row(as_labels, labels, "labels", n),
            _for_each_row(as_flag, multiple, "multiple", n),
        )
        rows.references = rows._letters()
        return rows

    def _letters(self) -> list[str]:
        if not any(self.labels):
            with suppress(ValueError):  # Nearly always, each is a letter and needs no more.
                return convert_distinct(as_reference, self.references)
        return convert_rows(as_reference, self.references, self.options, self.labels, self.multiple)

    def check_references(self, extractor: str | None, of: str = "") -> None:
        if extractor:
            check_settings(extractor, any(self.labels), any(self.multiple))
        # A row's verdict depends only on its letters, and on how many options and labels it has.
        cases: Iterable[tuple[str, Options, Labels]]
        if any(self.options) or any(self.labels):
            rows = zip(self.references, self.options, self.labels, strict=True)
            cases = {(row[0], len(row[1] or ()), row[2]): row for row in rows}.values()
        else:
            cases = [(letter, None, None) for letter in set(self.references)]
        with suppress(ValueError):  # The slow way below names the row.
            for case in cases:
                check_reference(*case, extractor)
            return
        columns = (self.references, self.options, self.labels, [extractor] * len(self))
        convert_rows(check_reference, *columns, of=of)

    def extend(self, later: "Rows") -> None:
        if self and later and bool(self.groups) != bool(later.groups):
            raise ValueError(
                f"Rows 0 to {len(self) - 1} came {'with' if self.groups else 'without'} groups, "
                "unlike the rows after them. Give groups for every row or for none."
            )
        for name, column in vars(self).items():
            column += getattr(later, name)

    def described(self, **late: Any) -> "Rows":
        """A copy, with the options, groups, labels or `multiple` that the rows came without."""
        given = {
            name: value for name, value in late.items() if value is not None and value is not False
        }
        if twice := [name for name in given if any(getattr(self, name))]:
            raise ValueError(f"The added rows have their own {twice[0]}. Give them once.")
        n, copy = len(self), Rows(*map(list, vars(self).values()))
        for name, value in given.items():
            if name in _ONE_FOR_ALL:
                setattr(copy, name, _for_each_row(_ONE_FOR_ALL[name], value, name, n))
            else:
                setattr(
                    copy,
                    name,
                    getattr(Rows.checked(self.responses, ["A"] * n, **{name: value}), name),
                )
        return copy

    def __len__(self) -> int:
        return len(self.responses)


# --- tram_eval/core/result.py ---------------------------------------------------------------------
# From checked rows to the dict that `compute` returns.

class _Case(NamedTuple):
    group: str | None
    marks: Marks


class _Read(NamedTuple):
    letters: list[str | None]
    doubts: list[str | None]  # Empty where the extractor has none.
    reasons: Counter[str]  # Why rows are unanswered.


def _read_rows(rows: Rows, extractor: str) -> _Read:
    if extractor == "strict":
        return _Read(strict_letters(rows.responses), [], Counter())
    read, columns = EXTRACTORS[extractor].read, (rows.options, rows.labels, rows.multiple)
    result = _Read([], [], Counter())
    for answer in map(read, rows.responses, *columns):
        result.letters.append(answer.letter)
        result.doubts.append(answer.doubt)
        if not answer.letter:
            result.reasons[answer.rule] += 1
    return result


def _count_cases(rows: Rows, read: _Read) -> Counter[_Case]:
    counts: Counter[_Case] = Counter()
    if rows.groups or read.doubts:
        groups, doubts = rows.groups or repeat(None), read.doubts or repeat(None)
        cases = Counter(zip(groups, read.letters, rows.references, doubts, strict=False))
        for (group, letter, reference, doubt), times in cases.items():
            counts[_Case(group, Marks.of(letter, reference, bool(doubt)))] += times
        return counts
    # Twice as fast as counting pairs, which matters beside the strict extractor.
    right, blank = sum(map(eq, read.letters, rows.references)), read.letters.count(None)
    wrong = len(rows) - right - blank
    sizes = {Marks(1, 1, 0): right, Marks(1, 0, 1): blank, Marks(1, 0, 0): wrong}
    return Counter({_Case(None, marks): size for marks, size in sizes.items()})


def _as_dict(summary: Summary) -> dict[str, Any]:
    return {key: list(each) if type(each) is tuple else each for key, each in vars(summary).items()}


def score_rows(rows: Rows, extractor: str, average: bool, details: bool) -> dict[str, Any]:
    read = _read_rows(rows, extractor)
    letters, cases, mark = read.letters, _count_cases(rows, read), attrgetter("marks")
    overall = summarise(cases, mark)
    warnings = list(about_doubt(overall))
    # Fewer are worth a warning where a setting would cure them.
    if overall.unanswered > overall.n / 10:
        warning = about_unanswered(overall, extractor, read.reasons, any(rows.options))
        if overall.unanswered > overall.n / 2 or (extractor == "robust" and warning.cures):
            warnings.insert(0, warning)
    for warning in warnings:
        logging.getLogger("tram_accuracy").warning(warning)
    result: dict[str, Any] = _as_dict(overall) if details else {"accuracy": overall.accuracy}
    if not average:
        result["accuracy"] = list(map(int, map(eq, letters, rows.references)))
    if details:
        with_options = len(rows) - rows.options.count(None)
        signed = signature(extractor, len(rows), with_options, set(rows.labels), sum(rows.multiple))
        result |= {"answers": letters, "signature": signed}
    if parts := by_group(cases, attrgetter("group")):
        groups = {name: summarise(part, mark) for name, part in parts.items()}
        result["groups"] = {name: _as_dict(summary) for name, summary in groups.items()}
        result["macro_accuracy"] = macro_average(groups.values())
    return result


# --- tram_eval/core/metric.py ---------------------------------------------------------------------
# The `evaluate` metric, and the names that tram_accuracy.py offers.

__all__ = ["Answer", "MultipleChoiceAccuracy", "TRAMAccuracy", "extract_answer"]

_DESCRIPTION = """\
Accuracy on multiple-choice questions, where the chosen option is read from a free-text response.
Made for the TRAM temporal-reasoning benchmark, and fit for any multiple-choice benchmark.
"""

_INPUTS = """
Args:
    predictions: the responses. None, NaN and empty text are unanswered, and so wrong.
    references: the right letters. A label, or one option's text, will also do.
    return_average: False gives "accuracy" as a list of 0 and 1.
    extractor: "strict", "cascade" or "robust". None takes the configuration's.
    options: for each row, its option texts in letter order.
    groups: for each row, a name. Adds "groups" and "macro_accuracy".
    labels: the labels that the model saw, such as "1234": one string, or an entry for each row.
    multiple: True allows several options, for all rows or for each. It and labels need "robust".
    return_details: True adds "n", "correct", "unanswered", "stderr", "confidence_interval"
        (Wilson, 95%), "doubtful", "accuracy_range", "answers" and "signature".

Examples:
    >>> metric = TRAMAccuracy()
    >>> responses = [f"The final answer is ({letter})." for letter in "ABC"]
    >>> metric.compute(predictions=responses, references=["A", "B", "D"])
    {'accuracy': 0.6666666666666666}
    >>> metric.compute(predictions=responses, references=["A", "B", "D"], return_average=False)
    {'accuracy': [1, 1, 0]}
"""

_CITATION = """\
@misc{wang2024tram,
  title = {{TRAM}: Benchmarking Temporal Reasoning for Large Language Models},
  author = {Wang, Yuqing and Zhao, Yun},
  year = {2024},
  note = {arXiv:2310.00835}
}
@misc{abbood2025tram,
  title = {{TRAM} Accuracy},
  author = {Abbood, Auss},
  year = {2025},
  url = {https://huggingface.co/spaces/aauss/tram_accuracy}
}
"""

_LOAD_KEYWORDS = (
    *("keep_in_memory", "cache_dir", "num_process", "process_id", "seed", "experiment_id"),
    *("hash", "max_concurrent_cache_files", "timeout"),
)
_COLUMNS = ("predictions", "references", "options", "groups", "labels", "multiple")
_OWN_EXPERIMENT = "Give each job an experiment_id of its own in load()."


class TRAMAccuracy(evaluate.Metric):
    """Multiple-choice accuracy. The configuration names the extractor; the default is strict."""

    # Pending rows stay in memory, not in evaluate's Arrow file. That file reorders rows, turns
    # bad values into strings, loses rows on failure and takes most of the time.

    def __init__(self, config_name: str | None = None, **kwargs: Any) -> None:
        if "extractor" in kwargs:
            raise ValueError(
                "load() does not take extractor=. Name the extractor as the configuration: "
                f"evaluate.load(path, {show(kwargs['extractor'])})."
            )
        refuse_keywords(kwargs, _LOAD_KEYWORDS)
        self._extractor = "strict" if config_name in (None, "default") else str(config_name)
        extractor_named(self._extractor)
        self._pending = Rows()
        self._lock = threading.Lock()
        super().__init__(config_name, **kwargs)
        self._sender = Sender.here(self.process_id)
        self._job = f"{self.experiment_id}{launcher_job(self.num_process)}"
        self._claim: Claim | None = None
        self._enter_round(0)

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation=_CITATION,
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": text, "references": text}),
            reference_urls=["https://arxiv.org/abs/2310.00835"],
        )

    def __len__(self) -> int:
        return len(self._pending)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None, "_claim": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _lock=threading.Lock())
        self._enter_round(self._round)

    def add(
        self, *, options: Any = None, labels: Any = None, multiple: Any = False, **row: Any
    ) -> None:
        """Add a `prediction` and `reference`, with any `options`, `group`, `labels`, `multiple`."""
        # `evaluate.combine` passes one row under the plural names.
        columns = {name.removesuffix("s") + "s": [value] for name, value in row.items()}
        known = ("prediction", "reference", "options", "group", "labels", "multiple")
        refuse_keywords((name for name in row if name.removesuffix("s") not in known), known)
        if len(columns) < len(row) or not {"predictions", "references"} <= columns.keys():
            raise ValueError("add() takes one prediction and one reference. Give each once.")
        if columns.get("groups", [""])[0] is None:
            del columns["groups"]
        self.add_batch(options=[options], labels=[labels], multiple=[multiple], **columns)

    def add_batch(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        options: Any = None,
        groups: Any = None,
        labels: Any = None,
        multiple: Any = False,
        **unknown: Any,
    ) -> None:
        """Add rows for a later `compute`. A call that fails adds nothing."""
        refuse_keywords(unknown, _COLUMNS)
        rows = Rows.checked(predictions, references, options, groups, labels, multiple)
        rows.check_references(
            extractor=None
        )  # `compute` may name another than the configuration's.
        with self._lock:
            self._pending.extend(rows)

    def compute(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        return_average: bool = True,
        extractor: str | None = None,
        options: Any = None,
        groups: Any = None,
        labels: Any = None,
        multiple: Any = False,
        return_details: bool = False,
        **unknown: Any,
    ) -> dict[str, Any] | None:
        """Score the pending rows, then this call's own. A call that fails changes nothing.

        In a call with no rows of its own, `options`, `groups`, `labels` and `multiple` describe the
        pending rows. Ranks other than 0 of a distributed run get None.
        """
        refuse_keywords(unknown, (*_COLUMNS, "return_average", "extractor", "return_details"))
        extractor = self._extractor if extractor is None else extractor
        extractor_named(extractor)
        about, own = (
            {"options": options, "groups": groups, "labels": labels, "multiple": multiple},
            None,
        )
        if predictions is not None or references is not None:
            own = Rows.checked(predictions, references, **about)
            own.check_references(extractor)
        with self._lock:
            rows = self._pending.described(**about if own is None else {})
            rows.check_references(extractor, of=" of those added earlier")
            if rows:
                rows.extend(own or Rows())
            elif own:
                rows = own
            if self.num_process > 1:
                rows = self._gather(rows, extractor)
            result = score_rows(rows, extractor, return_average, return_details) if rows else None
            self._pending = Rows()
            self._enter_round(self._round + 1)
        if result is None and self.process_id == 0:
            raise ValueError("There are no rows. Pass predictions and references, or add() some.")
        return result

    def _enter_round(self, number: int) -> None:
        self._round = number
        if self._claim:
            self._claim.withdraw()
        if self.num_process > 1:
            round_ = Path(self.data_dir, f"{self._job}-{self.num_process}-ranks", f"round{number}")
            self._claim = Claim(round_, self._sender, evaluate.module.FileLock)

    def _gather(self, rows: Rows, extractor: str) -> Rows:
        """Bring every rank's rows to rank 0, through evaluate's own files and locks."""
        groups: Sequence[str | None] = rows.groups or [None] * len(rows)
        columns = zip(*(vars(rows) | {"groups": groups}).values(), strict=True)
        # The last line gives an idle rank something to send, and shows a rank that died writing.
        sent = [*map(json.dumps, columns), json.dumps(self._sender._asdict())]
        experiment = self.experiment_id
        # The round number keeps a fast rank's next rows out of this round.
        self.info.experiment_id = f"{self._job}-round{self._round}"
        try:
            super().add_batch(predictions=sent, references=[""] * len(sent))
            handed_over = self.cache_file_name
            received = super().compute()
            # Wait for rank 0 to take the rows: a new object counts rounds anew, and reuses files.
            deadline = time.monotonic() + self.timeout
            while self.process_id and os.path.exists(handed_over) and time.monotonic() < deadline:
                time.sleep(0.05)
        except (ValueError, OSError, StopIteration) as error:
            raise ValueError(
                f"Not all {self.num_process} ranks reached compute() within {self.timeout} s and "
                "handed over their rows. Every rank must call it, with rows or without; for slow "
                f"ranks, raise timeout= in load(). The cause: {error}"
            ) from error
        finally:
            self.info.experiment_id = experiment
            for lock in (self.filelock, self.rendez_vous_lock, *(self.filelocks or ())):
                if lock is not None:
                    lock.release(force=True)
            self.__dict__.update(writer=None, filelock=None, filelocks=None, rendez_vous_lock=None)
        if received and received["problem"]:
            raise ValueError(received["problem"])
        gathered = Rows()
        for line in received["rows"] if received else ():
            response, reference, options, group, labels, multiple = line
            options, labels = (each and tuple(each) for each in (options, labels))
            names = [] if group is None else [group]
            gathered.extend(Rows([response], [reference], [options], names, [labels], [multiple]))
        gathered.check_references(extractor)
        return gathered

    def _compute(self, *, predictions: Iterable[str], references: Any) -> dict[str, Any]:
        """Hand `_gather` what the ranks sent. evaluate calls this on rank 0, while they wait."""
        lines = list(map(json.loads, predictions))
        senders = [Sender(**line) for line in lines if isinstance(line, dict)]
        problem = None
        if len(senders) != self.num_process:
            problem = (
                f"Only {len(senders)} of {self.num_process} ranks handed over all their rows: one "
                "quit early. Run the evaluation again."
            )
        elif self._claim and not self._claim.is_met_by(senders):
            problem = (
                "Another job uses this cache and experiment_id, so the rows of the two could mix. "
                + _OWN_EXPERIMENT
            )
        elif len({each.origin for each in senders}) > 1 and self._job == "default_experiment":
            logging.getLogger("tram_accuracy").warning(
                "These ranks were not started together, so they may be of different jobs. "
                + _OWN_EXPERIMENT
            )
        return {"rows": [line for line in lines if isinstance(line, list)], "problem": problem}
