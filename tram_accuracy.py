"""TRAM Accuracy: read which option a response chose, and score it.

This file is generated, because `evaluate.load` fetches one script alone. Its source is in
tram_eval/core: edit that, then run `python tools/bundle.py`.

The metric is the class TRAMAccuracy, at the end. Above it lies each module that it needs, under
the module's path.
"""

import ast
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
from fractions import Fraction
from itertools import compress
from itertools import pairwise
from itertools import repeat
from operator import attrgetter
from operator import eq
from operator import itemgetter
from operator import not_
from typing import Any
from typing import NamedTuple
from typing import TypeVar

# evaluate's cache ignores what follows a hash sign, even in a string, but sees this.
_SOURCE_DIGEST = "3b4310f79d91c9636b5faec87c6e3deceaffb4836d1d1c0f201035ec5b3a4e6b"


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
    first: str | None = None  # The letter that it stated first, where that is another.

    def __new__(
        cls,
        letter: str | None,
        rule: str,
        span: tuple[int, int] | None,
        doubt: str | None = None,
        first: str | None = None,
    ) -> "Answer":
        answer = tuple.__new__(cls, (letter, rule, span))
        if doubt:
            answer.doubt = doubt
            answer.first = first
        return answer

    def moved(self, span: tuple[int, int] | None) -> "Answer":
        return Answer(self.letter, self.rule, span, self.doubt, self.first)

    def doubted(self, reason: str) -> "Answer":
        """The same answer with a doubt. One that it has already stays."""
        return Answer(self.letter, self.rule, self.span, self.doubt or reason, self.first)


_EMPTY = Answer(None, "empty", None)
NONE_FOUND = Answer(None, "none found", None)
BROKE_OFF = Answer(None, "broke off", None)
NUMBER = Answer(None, "a number", None)
SEVERAL = Answer(None, "several options", None)
UNFINISHED = Answer(None, "unfinished reasoning", None)
# These are doubts.
CUT_OFF = "cut off"
LABEL_AND_TEXT_DISAGREE = "label and text disagree"
HEDGE = "a hedge"
TAKEN_BACK = "taken back"
UNCLOSED = "unclosed reasoning"


def no_answer(response: str) -> Answer:
    return NONE_FOUND if response and not response.isspace() else _EMPTY


# --- tram_eval/core/robust/text/characters.py -----------------------------------------------------
# Even out the ways in which one character is written.

_SAME_AS = {
    " ": "\u00a0\u1680\u202f\u205f\u2060\u3000\ufeff\u061c\u200b\u200e\u200f▁"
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
# A tokenizer writes Ġ for a space and Ċ for a new line. In Maltese they start words.
_NOT_MALTESE = re.compile(r"[a-z\d.][ĠĊ]|^[ĠĊ](?![a-z]{2}|[A-Z]{3})")
_BENGALI_COLON = re.compile(r"ঃ(?![\u0980-\u09ff])")

LATIN = "a-zß-öø-ɏ\u0300-\u036f\u1e00-\u1eff"
# Words in these scripts are not spaced, or take their particles on.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3130-\u318f\u3400-\u9fff\uac00-\ud7af"
# With their combining marks, which `\w` leaves out.
SPACED = (
    "\u0370-\u05bd\u05c1-\u05f2\u0610-\u0669\u066e-\u0dff\u0e80-\u1dff\u1f00-\u1fff\u200c\u200d"
)
LAYOUT = (
    r"\\(?:text[a-z]*|math(?:rm|bf|it|sf)|mbox|bf|left|right|large|underline|displaystyle|q?quad)"
)


def plain_text(text: str) -> str:
    """Every character stays in its place."""
    if text.isascii():
        return text
    if ("Ġ" in text or "Ċ" in text) and _NOT_MALTESE.search(text):
        text = text.replace("Ġ", " ").replace("Ċ", "\n")
    text = _ODD.sub(lambda match: _PLAIN[match[0]], text)
    return _BENGALI_COLON.sub(":", text) if "ঃ" in text else text


def composed(text: str) -> str:
    """An accent as part of its letter. Unlike `plain_text`, this moves what follows."""
    return unicodedata.normalize("NFC", text)


def span_before_composing(text: str, span: tuple[int, int]) -> tuple[int, int]:
    places = range(len(text) + 1)
    start, end = (bisect.bisect(places, at, key=lambda to: len(composed(text[:to]))) for at in span)
    return start - 1, end - 1


# --- tram_eval/core/robust/question.py ------------------------------------------------------------
# What is known of the question: its options' texts, their labels, and how many may be chosen.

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
FIRST_WORD = re.compile(rf"(?:{LAYOUT}|\W){{0,40}}(?:(?:an?|the|on|at|in|between|from) )?(\w+)")
LAST_WORD = re.compile(r"\W{0,12}(\w+)")  # It reads the text backwards.
_UNKNOWN_COUNT = 10  # With no options and no labels, letters run to J.
_OWN_LABEL = re.compile(
    r"\s*(?:[(\[](\w{1,3})[)\]]|(\w{1,3})(?:[)、]|[.:](?!\d))|([①-⑮]))[.:]?\s*(?=[^\s,;])"
)
_CUT_TEXT = 6  # This much of an option shows it, where the reply breaks off.
_BEFORE_TEXT = re.compile(r"""[ \t.:,*_()"$=–—、-]{0,8}(?:\\text\{ ?)?""")
_WORD_OR_LAYOUT = re.compile(rf"{LAYOUT}|([^\W_]+)")
_WORD_GOES_ON = re.compile(r"(?<=[a-z\d])(?:[a-z\d]|[.:,]\d)")


class Labelling(NamedTuple):
    size: int
    places: dict[str, int]  # By token, in lower case. A place may lie past the last option.
    declared: Collection[str]
    uncertain: Collection[str]  # These look like a label of another place.
    characters: str  # A token with no others may be a position, or several labels run together.
    sign: re.Pattern[str]  # It finds a label that needs no cue, in text that keeps its case.

    def set_off(self, cased: str, start: int, end: int, multiple: bool = False) -> list[int]:
        """Where labels stand that need no cue: marked, or at either end of the reply."""
        found = [match.end() - 1 for match in self.sign.finditer(cased, start, end)]
        ends = [first.span(1)] if (first := FIRST_WORD.match(cased[:80].lower())) else []
        if last := LAST_WORD.match(cased[:-25:-1]):
            ends.append((len(cased) - last.end(1), len(cased) - last.start(1)))
        inside = (each for each in ends if start <= each[0] < end)
        return found + [at for at, to in inside if self._is_label(cased[at:to], multiple)]

    def _is_label(self, word: str, multiple: bool) -> bool:
        if (lowered := word.lower()) in self.places:
            return self.places[lowered] < self.size
        return (multiple or word.isupper()) and all(map(self.places.__contains__, lowered))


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
    sign = _sign(places, declared, count)
    return Labelling(count, places, declared, uncertain, inside + string.digits, sign)


def _sign(places: Collection[str], declared: Collection[str], count: int) -> re.Pattern[str]:
    small = f"a-{string.ascii_lowercase[count - 1]}"
    foreign = "".join(each + each.upper() for each in places if not each[1:] and not each.isascii())
    # One class comes first, which `re` scans for quickly. Each of these then looks back at it.
    capital = (
        r"(?<=[A-Z])(?<![A-Za-z\d\\^°].)(?<![\w}][_(\[].)(?<![_^]\{.)(?<!\d .)"
        r"(?:(?=[)\]:*]|[.!,](?!\w)|[ \r]*(?:\n|\Z|</)| because| ?[^\0-\u036f\u2000-\u2bff])"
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
    return re.compile(rf"{signs}|(?<![A-Za-z\d])(?i:{own})(?![A-Za-z\d])" if own else signs)


def without_own_labels(options: tuple[str, ...], labels: Labels) -> tuple[tuple[str, ...], Labels]:
    """Take the labels off options such as "B. Tuesday". They are the labels, if none are given."""
    second = options[1][:9] if len(options) > 1 else ""  # A look at one spares most rows the rest.
    if second[:4].isalpha() or not _OWN_LABEL.match(plain_text(second)):
        return options, labels
    matches = [_OWN_LABEL.match(plain_text(option)) for option in options]
    own = tuple(match[match.lastindex or 0].lower() for match in matches if match)
    places = labelling_for(labels, len(options), True).places
    in_order = [places.get(label) for label in own] == list(range(len(options)))
    if not in_order and own != tuple(str(number + 1) for number in range(len(options))):
        return options, labels
    texts = tuple(options[at][match.end() :] for at, match in enumerate(matches) if match)
    is_latin = own[1] == "b"
    return texts, labels or (None if is_latin else own)


def texts_of(options: Options, labels: Labels) -> list[str]:
    return [text.strip() for text in (without_own_labels(options, labels)[0] if options else ())]


def count_of(options: Options, labels: Labels) -> int:
    return len(options or labels or ()) or _UNKNOWN_COUNT


@functools.lru_cache(maxsize=64)  # One reading asks for an option many times.
def _as_in_a_reply(text: str) -> str:
    plain = text if text.isascii() else plain_text(composed(text))
    return plain.lower().rstrip(' .。$*_"').lstrip(' $*_"')


Form = tuple[int, Labels, bool, bool]  # All of a question but its options' texts.


class Question:
    def __init__(self, options: Options, labels: Labels, multiple: bool) -> None:
        self._given, labels = without_own_labels(options or (), labels)
        self.count = count = count_of(options, labels)
        self.labels, self.letters = labels and labels[:count], LETTERS[:count]
        self.multiple, self.has_texts = multiple, bool(options)
        self.form = (count, self.labels, multiple, self.has_texts)
        self.were_texts_read = False

    @classmethod
    def of_form(cls, form: Form) -> "Question":
        count, labels, multiple, has_texts = form
        return cls(("",) * count if has_texts else None, labels, multiple)

    def place_of_text(self, label: str) -> int | None:
        """The place of an option that is spelled like a label. Such a reading is never cached."""
        return self._given.index(label) if label in self._given else None

    def is_label(self, text: str) -> bool:
        places = labelling_for(self.labels, self.count, False).places
        return places.get(text.lower().strip("()."), self.count) < self.count

    @property
    def given(self) -> tuple[str, ...]:
        """The options' texts. A reading that never asks for them can be cached for any options."""
        self.were_texts_read = True
        return self._given

    def option(self, place: int) -> str:
        """An option's text as it would stand in a reply in lower case; empty if not known."""
        return _as_in_a_reply(self.given[place]) if place < len(self._given) else ""

    @functools.cached_property
    def options(self) -> list[str]:
        return list(map(_as_in_a_reply, self.given))

    @functools.cached_property
    def all_text(self) -> str:
        """For a cheap look that spares most replies any work on each option."""
        return _as_in_a_reply("\n".join(self.given) + "\n")

    @property
    def are_lettered(self) -> bool:
        """As "Point A" and "Point B" are, so that a bare letter names one."""
        named = zip(self.given, self.letters, strict=False)
        return self.has_texts and all(text.endswith(f" {letter}") for text, letter in named)

    def end_of_text(self, place: int, lowered: str, at: int, exactly: bool = False) -> int | None:
        """Where an option's text ends, if it follows the label that ends at `at`."""
        lead = _BEFORE_TEXT.match(lowered, at)
        start = lead.end() if lead else at
        if lowered[start : start + 1] in "\r\n" or not (option := self.option(place)):
            return None
        if (found := lowered.find(option, at, start + len(option))) >= 0:
            end = found + len(option)
            return None if _WORD_GOES_ON.match(lowered, end) else end
        if exactly or (option[0] != lowered[start] and (option[0] + lowered[start]).isalnum()):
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


# --- tram_eval/core/robust/text/sentences.py ------------------------------------------------------
# Where sentences start and end, and where they only repeat themselves.

Span = tuple[int, int]
_REACH = 400  # Of a longer sentence, this much is weighed on each side. It keeps time linear.
_SENTENCE_END = re.compile(
    r"[.!?\n。](?:(?<![.])|(?<![^\W\d]\.[^\W\d]\.|..\.\.)"
    r"(?!(?<=\b[a-z]{3}\.) \d|(?<=\bn[or]\.) \d)"
    r"""(?=["')*\]$\\]{0,3}(?:\s|\Z)))|",\s?(?="[^"]{1,32}" ?:)"""
)
# The greedy start makes `re` go backwards from the end.
_EARLIER_SENTENCES = re.compile(
    r"""(?s:.*)[ \n。"](?:(?<=[\n。])|(?<=[.?!] )(?<!\b[^\W\d]\.[^\W\d]\. |..\.\. )"""
    r"""|(?<=")(?=,)|(?<=\.(?:\$\$|\\\]) ))"""
)
_NOT_WORDS = re.compile(r"\W*")
_CLOSING_MARKS = ".!?。*$\\]})\"' \r\n"
_FINISHED = re.compile(r"(?:[.!。]|\*\*|\\\]|\$\$|>)[^\w=]{0,6}$|\}(?:[$\s\"]|\\\))*$")
_SHORT_REPLY = 160
_SHORT_GAP = 24  # A line this short between two sentences may be a heading.
_PROBE = 60
_LONGEST_TURN = 1000  # Of a loop.
_STEP = 600


def sentence_start(text: str, at: int) -> int:
    floor = at - _REACH if at > _REACH else 0
    return match.end() if (match := _EARLIER_SENTENCES.match(text, floor, at)) else floor


def sentence_end(text: str, at: int) -> int:
    match = _SENTENCE_END.search(text, at, at + _REACH)
    return match.end() if match else min(len(text), at + _REACH)


def last_sentence_start(text: str) -> int:
    return sentence_start(text, len(text.rstrip(_CLOSING_MARKS)))


def next_words(text: str, at: int) -> int:
    return gap.end() if (gap := _NOT_WORDS.match(text, at, at + _REACH)) else at


def is_finished(text: str) -> bool:
    """Whether it surely ends where it meant to. One short sentence needs no full stop."""
    tail = text[-_SHORT_REPLY:]
    if _FINISHED.search(tail[-9:]) and tail.rfind("{") <= tail.rfind("}"):
        return True
    return len(text) < _SHORT_REPLY and last_sentence_start(text) == 0


def _end_of_point(text: str, at: int) -> int:
    """After a heading, a colon or a label's own dot, the point comes in the next sentence."""
    end = sentence_end(text, at)
    if end < len(text) and (text[end - 1] == "\n" or end - at < 5):
        end = sentence_end(text, next_words(text, end))
        end = sentence_end(text, end) if text[end - 3 : end - 2] in "\n (*" else end
    return end


def with_its_lead(text: str, start: int) -> int:
    """What starts a sentence may finish one that ended in a colon."""
    lead = text[start - 9 : start].rstrip(" *\r\n")
    return sentence_start(text, start - 10 + len(lead)) if lead.endswith(":") else start


def point_at(text: str, at: int) -> Span:
    start = sentence_start(text, at)
    return with_its_lead(text, start) if at < start + 12 else start, _end_of_point(text, at)


def sentences_at(text: str, places: list[int]) -> list[Span]:
    """The sentences at these places, which are in order."""
    spans: list[Span] = []
    done = read = 0
    for at in places:
        if at >= read:
            start, end = point_at(text, at)
            if start <= done + _SHORT_GAP:
                start = spans.pop()[0] if spans else 0
            spans.append((start, end))
            done = end
            read = min(done - 8, at + _REACH // 2)  # A long sentence may not have been taken whole.
    return spans


def repeats_in(text: str) -> Iterator[Span]:
    """The middle of each loop, from the last. Its first and last turns are left to be read."""
    at = len(text) - 2 * _PROBE
    while at > _STEP:
        earlier = text.rfind(text[at : at + _PROBE], max(0, at - _LONGEST_TURN), at + _PROBE - 1)
        if earlier >= 0:
            turn, end = text[earlier:at] * (1 + _PROBE // (at - earlier)), at
            while text.endswith(turn, 0, at):
                at -= len(turn)
            # Cut between sentences, where the loop has any.
            shift = (sentence_end(text, at) - at) % len(turn)
            if end - at > 4 * len(turn):
                yield at + len(turn) + shift, end - 3 * len(turn) + shift
        at -= _STEP


def ends_in_a_loop(text: str) -> bool:
    earlier = text.rfind(text[-_PROBE // 2 :], -_LONGEST_TURN, -1)
    turn = text[earlier + _PROBE // 2 :]
    return earlier > 0 and text.endswith(turn * max(3, _PROBE // len(turn)))


# --- tram_eval/core/robust/words/languages/arabic.py ----------------------------------------------
#

ARABIC = """Arabic, arabic
answer: الإجابة إجابة فالإجابة والإجابة الإجابات إجابتي الجواب جواب فالجواب والجواب الإجابتان
answer: الأجوبة
answers: الإجابات الأجوبة كل_إجابة
option: الخيار خيار فالخيار والخيار الخيارات الخياران الخيارين الاختيار اختيار البديل الحرف
option: اختياري
thing: العبارة العبارات البيان البيانات الحل الفقرة النتيجة
right: الصحيح* صحيح* الأصح الأنسب الأفضل الأدق الأقرب المناسب* صواب
final: النهائي* فقط
wrong: خاطئ* الخاطئ* خطأ الخطأ غير_صحيح* غير_الصحيح* مستبعد*
is: هي هو هما تكون يكون ستكون سيكون
not: ليس ليست وليس وليست لا غير لم لن لا_يمكن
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
"""


# --- tram_eval/core/robust/words/languages/bengali.py ---------------------------------------------
#

BENGALI = """Bengali, bengali
answer: উত্তর* জবাব*
answers: উত্তরগুল* প্রতিটি_উত্তর
option: বিকল্প* অপশন* পছন্দ
thing: বিবৃতি* উক্তি* সমাধান
right: সঠিক* ঠিক সত্য উপযুক্ত শুদ্ধ
final: চূড়ান্ত আমার শুধু কেবল
wrong: ভুল অসত্য মিথ্যা বেঠিক অশুদ্ধ
is: হল হলো হবে হচ্ছে হয়
not_after: নয় না নহে হতে_পারে_না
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
"""


# --- tram_eval/core/robust/words/languages/chinese.py ---------------------------------------------
#

CHINESE = """Chinese, han
answer: 答案 回答 答 答案选项 答案選項
answers: 每个答案 各个答案 各答案 这些答案 每個答案 各個答案
option: 选项 選項 项 項 备选项 序号 序號
thing: 说法 說法 表述 陈述 陳述 叙述 敘述 结论 結論
right: 正确 正確 对的 對的 对 對 最佳 最合适 最合適 最恰当 最恰當 最接近 最符合 最准确 最合理
right: 符合题意 符合題意 当选 當選 应选项 成立 无误
final: 最终 最終 只有 仅有 我的
wrong: 错误 錯誤 错 錯 有误 有誤 不正确 不正確 不符合 不准确 不恰当 不合适 不当选 不成立 不当
wrong: 不选 不選 说法不对 是不对的
wrong: 不对 不對
is: 是 为 為 即 对应 對應 有 包括
not: 不 并非 並非 非 排除 不能 不会 不會 不可能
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
"""


# --- tram_eval/core/robust/words/languages/dutch.py -----------------------------------------------
#

DUTCH = """Dutch, latin
answer: antwoord//en eindantwoord
answers: antwoorden elk_antwoord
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
"""


# --- tram_eval/core/robust/words/languages/english.py ---------------------------------------------
#

ENGLISH = r"""English, latin
answer: answer//s ans ans. verdict
answers: answers each_answer every_answer options choices
box: \boxed \fbox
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
wrong: fits_/nothing/none/neither/no/poorly/badly/less/least/worst rejected
wrong: least_likely trap_answer//s
is: is are was were be being 's seem//s appear//s becomes matches equals corresponds_to
is: corresponding_to correspond_to points_to leads_to leads_us_to aligns_with rounds_to
is: turns_out
not: not no never neither nor cannot isn't aren't wasn't doesn't don't can't couldn't wouldn't
not: shouldn't won't didn't rather_than instead_of unlike except rule_out rules_out ruling_out
not: eliminat/e/es/ing exclud/e/es/ing hardly scarcely by_no_means in_no_way far_from nowhere_near
not: anything_but in_no_case_is in_neither_case_is under_no_circumstances_is
not: no_way i_doubt not_mean doesn't_mean cannot_possibly can't_possibly
not: cannot_conclude can't_conclude discard dismiss
not_after: in_no_case in_neither_case under_no_circumstance//s
and: and as_well_as plus
or: or or_else or_even alternatively
but: but however although though while whereas yet
because: because since as given due based considering
so: so thus therefore hence consequently accordingly overall finally ultimately in_conclusion
so: in_summary in_short to_conclude to_summarize conclude leaves leaving left_with as_a_result
so: i.e i.e. this_means which_means that_means that_makes this_makes making
choose: choose chose select i_pick i'd_pick i'll_pick would_pick will_pick we_pick prefer
choose: go_with going_with go_for lean_toward//s opt_for settle_on stick_with vote_for
think: think believe say i_mean i_guess i'd_guess
if: if unless suppose supposing assuming otherwise at_first initially for_example
if: for_instance e.g e.g. such_as end_with might_think may_think some_people
if: tempted might_expect may_expect had_/it/there were_it was_going_to was_about_to
if: almost_/chose/picked/said/answered/selected/went_with nearly_/chose/picked/said/answered
maybe: maybe perhaps possibly could might may either could_argue might_argue arguably
maybe: also_possible a_possibility can_also cannot_rule_out can't_rule_out
maybe: cannot_exclude can't_exclude
maybe: equally_/likely/possible/plausible just_as_/likely/plausible
maybe: you_/said/say/think/claim/claimed user_/says/said/thinks/claims i_thought first_thought
maybe: people_/think/say/believe/assume often_/think/assume originally_said
revise: wait actually no, in_fact my_mistake my_apologies i_apologi/ze/se sorry oops correction
revise: hang_on hold_on on_second_thought//s on_reflection upon_reflection upon_review on_closer
revise: upon_closer upon_further scratch_that i_was_wrong i_made_a_mistake i_made_an_error
revise: or_rather take_that_back take_it_back ignore_that disregard_that just_kidding
revise: never_mind nope
revise: let_me_reconsider let_me_correct reconsidering on_reconsideration upon_reconsideration
none: none neither_of no_correct no_valid no_option no_answer not_among not_listed not_one_of
none: not_in_the not_provided not_given not_available
refuse: i_don't_know i_do_not_know cannot_be_determined can't_be_determined cannot_determine
refuse: can't_determine cannot_tell can't_tell cannot_say can't_say cannot_answer can't_answer
refuse: cannot_be_answered unable_to impossible_to not_enough_information insufficient no_idea
refuse: cannot_choose cannot_select cannot_provide can't_help cannot_help not_possible_to
refuse: have_no_idea
undecided: whether depends unclear not_sure not_clear difficult_to hard_to let's let_me let_us
undecided: hmm hm double-check double_check i_should we_should need_to
undecided: we_need i_need we_want
all: all
other: other//s another second_best next previous earlier initial original common possible
other: example remaining runner-up second-best naive draft alternative_answer//s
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
filler: approximately about exactly undoubtedly no_doubt without_doubt without_a_doubt
filler: none_other_than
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
"""


# --- tram_eval/core/robust/words/languages/french.py ----------------------------------------------
#

FRENCH = """French, latin
answer: réponse//s reponse//s
answers: réponses chaque_réponse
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
"""


# --- tram_eval/core/robust/words/languages/german.py ----------------------------------------------
#

GERMAN = """German, latin
answer: antwort//en lösung//en endantwort
answers: antworten jede_antwort
option: option//en antwortoption//en antwortmöglichkeit//en möglichkeit auswahl wahl buchstabe
thing: aussage//n ergebnis
right: richtig//e/en/er korrekt//e/en/er beste//n zutreffend//e/en wahr//e stimmt passendste
right: trifft_zu wahrscheinlichste
final: meine endgültige finale nur
wrong: falsch//e/en/er inkorrekt//e unzutreffend//e ausgeschlossen
is: ist sind lautet lauten wäre sein entspricht
not: nicht kein//e weder statt auf_keinen_fall keinesfalls nicht,_dass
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
"""


# --- tram_eval/core/robust/words/languages/greek.py -----------------------------------------------
#

GREEK = """Greek, greek
answer: απάντηση απαντήσεις
answers: απαντήσεις κάθε_απάντηση
option: επιλογή επιλογές γράμμα
thing: πρόταση προτάσεις δήλωση λύση
right: σωστ* ορθ* καλύτερ* καταλληλότερ* αληθής
final: τελική μόνο
wrong: λάθος λανθασμέν* εσφαλμέν* ψευδής
is: είναι ήταν
not: δεν όχι ούτε μη δεν_μπορεί_να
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
"""


# --- tram_eval/core/robust/words/languages/hebrew.py ----------------------------------------------
#

HEBREW = """Hebrew, hebrew
answer: תשובה התשובה תשובות התשובות שהתשובה והתשובה תשובתי
answers: תשובות כל_תשובה
option: אפשרות האפשרות אפשרויות האפשרויות אופציה האופציה סעיף
thing: טענה הטענה היגד ההיגד הפתרון
right: נכון נכונה הנכונה הנכון נכונות הנכונות נכונים המתאימה הטובה
final: הסופית סופית רק
wrong: שגוי שגויה השגויה שגויות מוטעית
is: היא הוא הן הם הינה
not: לא אינה אינו אינן איננה ולא לא_יכולה_להיות לא_יכול_להיות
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
"""


# --- tram_eval/core/robust/words/languages/hindi.py -----------------------------------------------
#

HINDI = """Hindi, devanagari
answer: उत्तर जवाब
answers: उत्तरों प्रत्येक_उत्तर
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
"""


# --- tram_eval/core/robust/words/languages/indonesian.py ------------------------------------------
#

INDONESIAN = """Indonesian, latin
answer: jawaban//nya jawab jawapan//nya
answers: setiap_jawaban tiap_jawaban jawaban-jawaban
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
"""


# --- tram_eval/core/robust/words/languages/italian.py ---------------------------------------------
#

ITALIAN = """Italian, latin
answer: rispost/a/e
answers: risposte ogni_risposta ciascuna_risposta
option: opzion/e/i scelta lettera alternativa
thing: affermazion/e/i soluzione
right: corrett/a/o/e/i giust/a/o/e esatt/a/o/e ver/a/e migliore appropriata
final: finale definitiva mia solo
wrong: sbagliat/a/o/e errat/a/o/e fals/a/o/e scorrett/a/o
is: è sono sarebbe sarà essere corrisponde_a
not: non né anziché non_può non_potrebbe non_deve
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
"""


# --- tram_eval/core/robust/words/languages/japanese.py --------------------------------------------
#

JAPANESE = """Japanese, kana
answer: 答え 回答 解答 正答 答 正解
answers: 各回答 各解答
option: 選択肢
thing: 記述 もの 結論
right: 正しい 正しく 適切 適当 妥当 該当 最適 最も近い
final: 最終 最終的な のみ
wrong: 誤り 誤って 誤った 間違 間違った 間違い 不正解 不適切 不適当 不正確 誤答
wrong: 誤っている 正しくない 正しくありません
is: は が です である だ となります になります となる でしょう
not_after: ではない ではなく ではありません でない じゃない しない しません
not_after: ではあり得 ではありえ とは限ら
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
"""


# --- tram_eval/core/robust/words/languages/korean.py ----------------------------------------------
#

KOREAN = """Korean, hangul
answer: 정답 답 답변 해답 답안
answers: 각_답변 각_답안
option: 선택지 보기 옵션 선지 항목
thing: 것 진술 결론
right: 옳은 옳다 옳습니다 맞는 맞다 맞습니다 올바른 올바릅니다 적절 알맞은 정확 적합 타당
final: 최종 오직
wrong: 틀린 틀렸 틀립니다 오답 잘못 부적절 옳지_않 맞지_않 적절하지_않 올바르지_않
is: 은 는 이 가 입니다 이다 예요 이에요 됩니다 일_것
not_after: 아니 아닙니다 아닌 않 일_수_없 될_수_없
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
"""


# --- tram_eval/core/robust/words/languages/persian.py ---------------------------------------------
#

PERSIAN = """Persian, arabic
answer: پاسخ* جواب*
answers: پاسخ‌ها هر_پاسخ
option: گزینه*
thing: عبارت جمله
right: صحیح درست مناسب* بهترین
final: نهایی فقط تنها
wrong: نادرست غلط اشتباه ناصحیح
is: است هست هستند می‌باشد میباشد باشد
not: نمی‌تواند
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
"""


# --- tram_eval/core/robust/words/languages/polish.py ----------------------------------------------
#

POLISH = """Polish, latin
answer: odpowied/ź/zi/zią/z
answers: każdą_odpowiedź możliwe_odpowiedzi poszczególne_odpowiedzi
option: opcj/a/e/ę/ą/i wariant litera wybór
thing: stwierdzeni/e/a zdanie rozwiązanie
right: poprawn/a/e/y/ą prawidłow/a/e/y/ą właściw/a/e/y/ą najlepsz/a/ą prawdziw/a/e prawda
final: ostateczn/a/ą moja tylko
wrong: błędn/a/e/y/ą niepoprawn/a/e/y/ą nieprawidłow/a/e/y/ą fałszyw/a/e zła fałsz
is: jest są to brzmi będzie
not: nie ani nie_może_być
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
"""


# --- tram_eval/core/robust/words/languages/portuguese.py ------------------------------------------
#

PORTUGUESE = """Portuguese, latin
answer: resposta//s gabarito
answers: respostas cada_resposta
option: opção opções alternativa//s letra//s escolha item
thing: afirmação afirmações afirmativa//s assertiva//s solução
right: corret/a/o/as/os cert/a/o/as verdadeir/a/o/as melhor adequada apropriada
final: final minha apenas somente
wrong: incorret/a/o/as/os errad/a/o/as/os fals/a/o/as inadequada
is: é seja são seria será está estão ser corresponde_à
not: não nem em_vez_de não_pode//ria não_deve//ria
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
"""


# --- tram_eval/core/robust/words/languages/russian.py ---------------------------------------------
#

RUSSIAN = """Russian, cyrillic
answer: ответ ответы ответом ответа ответами
answers: ответы ответов каждый_ответ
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
"""


# --- tram_eval/core/robust/words/languages/spanish.py ---------------------------------------------
#

SPANISH = """Spanish, latin
answer: respuesta//s
answers: respuestas cada_respuesta
option: opción opcion opciones alternativa//s letra//s inciso//s elección
thing: afirmación afirmaciones enunciado//s solución
right: correct/a/o/as/os verdader/a/o/as ciert/a/o/as mejor adecuad/a/o acertada apropiada
right: más_probable
final: final definitiva mi solo sólo
wrong: incorrect/a/o/as/os fals/a/o/as erróne/a/o/as equivocad/a/o descartad/a/o
is: es sea son sería será está ser corresponde_a
not: no ni en_lugar_de descartamos no_puede no_podría no_debe//ría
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
"""


# --- tram_eval/core/robust/words/languages/swahili.py ---------------------------------------------
#

SWAHILI = """Swahili, latin
answer: jibu majibu jawabu
answers: majibu kila_jibu
option: chaguo machaguo herufi
thing: kauli
right: sahihi kweli bora linalofaa
final: mwisho langu pekee
wrong: kosa makosa uongo lisilo_sahihi batili
is: ni ndilo ndio ndiyo litakuwa
not: si sio siyo silo wala haliwezi_kuwa haiwezi_kuwa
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
"""


# --- tram_eval/core/robust/words/languages/thai.py ------------------------------------------------
#

THAI = """Thai, thai
answer: คำตอบ ตอบ เฉลย
answers: แต่ละคำตอบ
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
"""


# --- tram_eval/core/robust/words/languages/turkish.py ---------------------------------------------
#

TURKISH = """Turkish, latin
answer: cevap//lar cevab/ı/ım/ımız yanıt//lar/ı/ım cevaptır yanıttır
answers: cevaplar* yanıtlar* her_cevabı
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
"""


# --- tram_eval/core/robust/words/languages/ukrainian.py -------------------------------------------
#

UKRAINIAN = """Ukrainian, cyrillic
answer: відповід*
answers: кожну_відповідь можливі_відповіді відповідей
option: варіант* літер* вибір
thing: твердженн* розв'язок
right: правильн* вірн* коректн* найкращ*
final: остаточн* моя лише тільки
wrong: неправильн* невірн* помилков* хибн*
is: це є буде відповідає
not: не ні не_може_бути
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
"""


# --- tram_eval/core/robust/words/languages/vietnamese.py ------------------------------------------
#

VIETNAMESE = """Vietnamese, latin
answer: đáp_án câu_trả_lời trả_lời
answers: các_đáp_án từng_đáp_án các_câu_trả_lời
option: phương_án lựa_chọn tùy_chọn
thing: phát_biểu câu ý kết_quả
right: đúng chính_xác phù_hợp hợp_lý
final: cuối_cùng chỉ_có
wrong: sai bị_loại
is: là
not: không không_phải chẳng chưa loại không_thể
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
"""


# --- tram_eval/core/robust/words/languages/yoruba.py ----------------------------------------------
#

YORUBA = """Yoruba, latin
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
"""


# --- tram_eval/core/robust/words/languages/__init__.py --------------------------------------------
# The languages whose words are known, and the form of a table. English is read in any response.

class Language:
    """A table opens with its name and script. Each other line is a role or a list, and its entries.

    In an entry `_` is a space, `correct/a/o` is a stem with each ending (`//` adds the bare stem),
    and a last `*` allows any ending. `ordinals`, `cardinals` and `months` are in order, with commas
    between the spellings of one. A `greeting` may open a reply, and a `pleasantry` begins its
    last sentence. `answers` speak of several answers or options, as a heading above a list does.
    """

    def __init__(self, table: str) -> None:
        heading, *self._lines = table.splitlines()
        self.name, self.script = heading.split(", ")

    def entries(self, *kinds: str) -> Iterator[tuple[str, str]]:
        """Each kind and entry, of the given kinds or else of all."""
        for line in self._lines:
            kind, _, entries = line.partition(": ")
            for entry in entries.split() if not kinds or kind in kinds else ():
                stem, *endings = entry.replace("_", " ").split("/")
                yield from ((kind, stem + ending) for ending in endings or [""])

    def in_order(self, kind: str) -> dict[str, int]:
        """Each spelling in a list such as `months`, with its place from 0."""
        listed = (entry.split(",") for _, entry in self.entries(kind))
        return {spelling: place for place, spellings in enumerate(listed) for spelling in spellings}


_TABLES = (
    *(ENGLISH, ARABIC, BENGALI, CHINESE, DUTCH, FRENCH, GERMAN),
    *(GREEK, HEBREW, HINDI, INDONESIAN, ITALIAN, JAPANESE, KOREAN),
    *(PERSIAN, POLISH, PORTUGUESE, RUSSIAN, SPANISH, SWAHILI, THAI),
    *(TURKISH, UKRAINIAN, VIETNAMESE, YORUBA),
)
LANGUAGES = tuple(map(Language, _TABLES))
BASE_LANGUAGE = LANGUAGES[0]


# --- tram_eval/core/robust/words/roles.py ---------------------------------------------------------
# The part that a word or a mark plays. A reply is read as a string of these, one for each token.
#
# So a rule is one pattern over roles, and holds in every language that has a table.

# No letter from "À" on has a meaning in a pattern.
_new_code = map(chr, itertools.count(ord("À"))).__next__


class Role:
    """Each role is one character. Roles that a table can fill are listed from the commonest."""

    LABEL = _new_code()  # One or more options, named by label.
    TEXT = _new_code()  # The same, named by their texts.
    BEYOND = _new_code()  # A label past the last option.
    NUMBER = _new_code()
    WORD = _new_code()
    COLON = _new_code()
    COMMA = _new_code()
    OPEN = _new_code()
    CLOSE = _new_code()
    STOP = _new_code()
    ASKS = _new_code()
    LINE = _new_code()
    CARDINALS = NUMBER  # After the word for an option, one is a position.
    FILLER = ""  # It is left out, like markup.

    IS = _new_code()
    ABOUT = _new_code()
    THIS = _new_code()
    AND = _new_code()
    NOT = _new_code()
    PASSING = _new_code()  # What follows it is mentioned in passing.
    OR = _new_code()
    SO = _new_code()
    BECAUSE = _new_code()
    BUT = _new_code()
    IF = _new_code()
    MAYBE = _new_code()
    ALL = _new_code()
    ONE = _new_code()  # As in "the second one".
    THING = _new_code()  # As in "statement B". Unlike "option 2", "statement 2" names no option.
    OTHER = _new_code()
    OPTION = _new_code()
    FINAL = _new_code()
    ORDINALS = _new_code()
    COUNTER = _new_code()  # It makes a position of the number before it.
    EXPLANATION = _new_code()
    QUESTION = _new_code()
    THINK = _new_code()
    UNDECIDED = _new_code()
    WRONG = _new_code()
    RIGHT = _new_code()
    NOT_AFTER = _new_code()  # It follows what it denies.
    REVISE = _new_code()
    NONE = _new_code()
    REFUSE = _new_code()
    RECAP = _new_code()
    CHOOSE = _new_code()
    CHOOSE_AFTER = _new_code()  # It follows what is chosen.
    ANSWER = _new_code()
    BOX = _new_code()  # \boxed, or an answer's tag.
    FIELD = _new_code()  # An answer's key in JSON.


_NAMED = {name.lower(): role for name, role in vars(Role).items() if name.isupper()}
_NOT_CUES = "label text beyond number cardinals word colon comma open close stop asks line"
CUE_ROLES = "".join(role for name, role in _NAMED.items() if name not in _NOT_CUES.split())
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


def roles_named(names: str) -> str:
    return "".join(dict.fromkeys("".join(_NAMED[name].strip("[]") for name in names.split())))


def grammar(pattern: str) -> re.Pattern[str]:
    """Compile a regular expression that is written with the names of roles and their groups.

    >>> bool(grammar("answer link [label text]").match(Role.ANSWER + Role.IS + Role.LABEL))
    True
    """

    def spelled(match: re.Match[str]) -> str:
        if not match[0].startswith("["):
            return _NAMED[match[0]]
        opening = "[^" if match[0].startswith("[^") else "["
        return f"{opening}{roles_named(match[0].strip('[^]'))}]"

    return re.compile(re.sub(r"\[[^\]]+\]|[a-z_]{2,}", spelled, pattern).replace(" ", ""))


# --- tram_eval/core/robust/words/lexicon.py -------------------------------------------------------
# Cut a reply into tokens, and give each its role in the languages at hand.

_TOKENS_KEPT = 50_000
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
ROLE_OF_MARK = {mark: role for role, marks in _MARKS.items() for mark in marks}
ROLE_OF_MARK |= dict.fromkeys(("no.", "nr."), Role.FILLER)
_NUMBER_SIGN = r"n[or]\.(?= ?\d)"
_STYLE_TAG = re.compile(r"</?(?:[biu]|strong|em|span|code|mark|font|sub|sup)\b")
_NAMES_A_BOX = re.compile("begin_of_box|conclusion|decision|<final>")
_NOT_AN_ANSWER = re.compile("reason|expla|analy|confid|think|justif|wrong|incorrect|other|option?s")
KEY = r"""["'][^\W\d][\w -]{1,30}\\?["'] ?:"""  # In JSON.
TAG = r"<(?:[biup]>(?=[^<]{0,300}</)|[/|]?[^\W\d][\w|:-]{1,30}(?: \w+=[^<>]{1,60})?/?>|/\w>)"
_MARKUP = (
    rf"(?:[{{,\n]\s*|^)\\?{KEY}|\n\s*|\\[a-z]+|\.\.+|\.(?![a-z\d])|-+>|(?<!\S)-+ |{TAG}"
    r"|\[x\](?= \W{0,3}\w[.)])|\[/\w{1,20}\]|\d+(?:[.:]\d+|,\d{3}(?!\d))*"
)


def _unaccented(word: str) -> str:
    decomposed = unicodedata.normalize("NFD", word)
    return re.sub("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]", "", decomposed)


def spellings(entry: str) -> set[str]:
    """An entry as it may be typed: where that is safe, with no accents too."""
    entry = plain_text(composed(entry)).lower()
    is_safe = not _IS_UNSPACED(entry) and len(_unaccented(entry)) > 3
    return {entry, _unaccented(entry)} if is_safe else {entry}


def in_every_language(kind: str) -> Iterator[str]:
    """All spellings of the tables' entries of one kind."""
    for language in LANGUAGES:
        for _, entry in language.entries(kind):
            yield from spellings(entry)


def _longest_of(texts: list[str]) -> str:
    """A pattern that branches at each letter, since `re` tries a list's members one by one."""
    if len(texts) == 1:
        return re.escape(texts[0])
    rests: dict[str, list[str]] = {}
    for text in filter(None, texts):
        rests.setdefault(text[0], []).append(text[1:])
    branches = "|".join(re.escape(first) + _longest_of(rest) for first, rest in rests.items())
    return f"(?:{branches})?" if "" in texts else f"(?:{branches})"


def any_of(entries: Iterable[str]) -> str:
    """A pattern for whole entries, longest first, and grouped by first letter for speed."""
    by_letter: dict[tuple[str, str], list[str]] = {}
    for entry in sorted(set(entries), key=lambda each: (-len(each), each)):
        ending = _WORD_ENDS if _PLAIN_WORD.fullmatch(entry[-1]) else ""
        ending = _ANY_ENDING if entry[-1] == "*" else ending
        by_letter.setdefault((entry[0], ending), []).append(entry[1:].removesuffix("*"))
    groups = (
        f"{re.escape(first)}{_longest_of(rests)}{ending}"
        for (first, ending), rests in sorted(by_letter.items(), key=lambda group: bool(group[0][1]))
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
        self.is_greek = any(each.script == "greek" for each in languages)
        self.roles: dict[str, str] = {}
        self.places: dict[str, int] = {}  # The words for a position.
        for language in (BASE_LANGUAGE, *languages):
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
            rf"(?![ *_`$#}}])(?:{_NUMBER_SIGN}|{any_of(phrases)}|[{LATIN}][{LATIN}\d]*(?:'t\b)?"
            rf"|{_MARKUP}|[{SPACED}]+|{unknown}[^\s{{])"
        )
        self.role_of = _Remembered(self._role_of).__getitem__

    def words(self, *roles: str) -> str:
        """A pattern for any word of these roles."""
        return any_of(word for word, role in self.roles.items() if role in roles)

    def _role_of(self, token: str) -> str:
        if (role := self.roles.get(token, ROLE_OF_MARK.get(token))) is not None:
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
            return Role.FILLER if re.fullmatch(rf"{LAYOUT}|\\[dt]?frac", token) else Role.NUMBER
        if token[-1] == ":":
            return Role.LINE + (Role.FIELD if self._names_answer(token) else Role.WORD + Role.COLON)
        if token == "[x]":  # A ticked box before a label.
            return Role.RIGHT
        if token[0] in "<[" and token[1:]:
            if _STYLE_TAG.match(token):
                return Role.FILLER
            is_a_box = _NAMES_A_BOX.search(token) or self._names_answer(token)
            return Role.BOX if is_a_box and token[1] != "/" else Role.LINE
        if token[0] == "-" and token[1:]:
            return Role.COLON
        return Role.LINE if token[0] == "\n" else Role.STOP if token == "." else Role.FILLER

    def _names_answer(self, key: str) -> bool:
        name = re.sub(r"[\W_]+", " ", key)
        roles = set(map(self.role_of, self.token.findall(name)))
        is_named = roles & {Role.ANSWER, Role.OPTION} or "answer" in name or "solution" in name
        is_another = roles & {Role.OTHER, Role.WRONG, Role.NOT} or _NOT_AN_ANSWER.search(name)
        return bool(is_named and not is_another)


lexicon_of = functools.lru_cache(maxsize=32)(Lexicon)


# --- tram_eval/core/robust/words/detection.py -----------------------------------------------------
# Quick looks at a reply, with no tokens: which languages it is in, and where its cues stand.

# Each script's letters, and how many in a row show a language. Fewer are symbols.
_SCRIPTS = {
    "greek": ("\u0386-\u03ce", 4),
    "cyrillic": ("\u0400-\u04ff", 2),
    "hebrew": ("\u05d0-\u05ea", 1),
    "arabic": ("\u0620-\u06d3", 1),
    "devanagari": ("\u0900-\u097f", 1),
    "bengali": ("\u0980-\u09ff", 1),
    "thai": ("\u0e00-\u0e7f", 1),
    "kana": ("\u3040-\u30ff", 1),
    "han": ("\u4e00-\u9fff", 1),
    "hangul": ("\uac00-\ud7af", 1),
}
_ASCII_LETTERS = bytes(code if 97 <= code <= 122 else 32 for code in range(256))
_ANY_LETTERS = _ASCII_LETTERS[:128] + bytes(range(128, 256))
_COMMON = (
    b"a an and are as at be by for i in is it of on that the this to was we which with".split()
)
_ACCENTED = re.compile("[ß-öø-ɏ\u1e00-\u1eff]")
# Words of other tables that English has too, and short ones that it has not.
_ALSO_ENGLISH = (
    "exact moment proposition propositions affirmation affirmations finale premier prima "
    "definitive falls premiere primer anterior pardon rectification attends corrects"
)
_NOT_ENGLISH = "ist est jibu soru opsi donc jadi jest dus niet"
_LETTERS = frozenset(string.ascii_lowercase)
_IN_A_WORD = _LETTERS | {"\\"}
KEY_END = re.compile(r""":(?:(?<=["'].)|(?<=["'] .))""")  # A colon after a quote.
# Each has a quick look that comes first.
_MARKUP_OF = {Role.FIELD: (KEY_END, re.compile(KEY)), Role.BOX: (re.compile("<"), re.compile(TAG))}


def split(lowered: str) -> list[bytes]:
    """Bytes are split many times as fast as a pattern finds words."""
    return lowered.encode("ascii", "replace").translate(_ASCII_LETTERS).split()


@functools.cache
def english_keys() -> dict[str, bytes]:
    """The rarest word of each entry, unless nearly every reply has it."""
    english = vocabulary(BASE_LANGUAGE)
    uses = Counter(word for entry in english for word in split(entry))
    keys = {
        entry: min(split(entry), key=lambda word: (word in _COMMON, -min(len(word), 4), uses[word]))
        for entry in english
    }
    return {entry: key for entry, key in keys.items() if key not in _COMMON}


@functools.cache
def _watched() -> frozenset[bytes]:
    return frozenset([*english_keys().values(), *language_markers()])


def cue_words(lowered: str) -> frozenset[bytes]:
    """Those that may be part of an English cue, or that show another language."""
    words = _watched().intersection(split(lowered))
    if not lowered.isascii() and _ACCENTED.search(lowered):
        accented = lowered.encode("utf-8", "replace").translate(_ANY_LETTERS).split()
        # A piece of a word shows no language.
        return words.difference(language_markers()) | _watched().intersection(accented)
    return words


@functools.cache
def language_markers() -> dict[bytes, list[Language]]:
    """The words that show a language in the Latin script."""
    english = {*" ".join(vocabulary(BASE_LANGUAGE)).split(), *_ALSO_ENGLISH.split()}
    markers: dict[bytes, list[Language]] = {}
    for language in LANGUAGES:
        known = vocabulary(language) if language.script == "latin" else {}
        for word in set(" ".join(known).split()) - english:
            is_long = len(word) > 4 and word in known if word.isascii() else len(word) > 2
            if is_long or word in _NOT_ENGLISH.split():
                markers.setdefault(word.encode(), []).append(language)
    return markers


@functools.lru_cache(maxsize=64)
def _other_script(seen: tuple[str, ...]) -> re.Pattern[str]:
    unseen = {name: each for name, each in _SCRIPTS.items() if name not in seen}
    runs = (
        f"(?P<{name}>(?<=[{chars}])[{chars}]{{{n - 1}}})" for name, (chars, n) in unseen.items()
    )
    return re.compile(
        f"[\uffff{''.join(chars for chars, _ in unseen.values())}](?:{'|'.join(runs)})"
    )


def _scripts_in(lowered: str) -> set[str]:
    seen: tuple[str, ...] = ()
    at = 0
    while (match := _other_script(seen).search(lowered, at)) and match.lastgroup:
        seen, at = (*seen, match.lastgroup), match.end()
    return {*seen} - {"han"} if "kana" in seen else {*seen}


def lexicon_for(lowered: str, words: frozenset[bytes]) -> Lexicon:
    """Take the Latin language that most words show, and the language of each other script."""
    languages: tuple[Language, ...] = ()
    if words and (shown := language_markers().keys() & words):
        votes = Counter(language for word in shown for language in language_markers()[word])
        most = max(votes.values())
        languages = tuple(each for each in LANGUAGES if votes.get(each) == most)
    if not lowered.isascii() and (scripts := _scripts_in(lowered)):
        languages += tuple(each for each in LANGUAGES if each.script in scripts)
    return lexicon_of(languages)


class Cues:
    def __init__(self, lexicon: Lexicon, roles: str) -> None:
        self.roles, self.role_of, keys = roles, lexicon.role_of, english_keys()
        wanted = [word for word, role in lexicon.roles.items() if role and role in roles]
        # An English cue is looked for only in a reply that has its rarest word.
        self.english: dict[bytes, list[str]] = {}
        for cue in filter(keys.__contains__, wanted):
            self.english.setdefault(keys[cue], []).append(cue)
        self.rarest = frozenset(self.english)
        others = [cue for cue in wanted if cue not in keys]
        others += [mark for mark, role in ROLE_OF_MARK.items() if role and role in roles]
        # In an unspaced script, a cue may be the start of another word: 选 of 选项.
        longer = [
            each for each in lexicon.roles if not each.isascii() and each.startswith(tuple(others))
        ]
        self.others = re.compile(any_of(others + longer)) if others else None
        self.has_ascii_others = any(map(str.isascii, others))
        self.go_by_words = not self.has_ascii_others and Role.LABEL not in roles
        self.markup = [(role, *each) for role, each in _MARKUP_OF.items() if role in roles]

    def places(self, lowered: str, words: frozenset[bytes], after: int) -> list[int]:
        found = []
        for word in self.rarest & words:
            for cue in self.english[word]:
                at = after - 1
                while (at := lowered.find(cue, at + 1)) >= 0:
                    end = at + len(cue)
                    is_inside = lowered[at - 1 : at] in _IN_A_WORD and cue[0] != "\\"
                    if not is_inside and lowered[end : end + 1] not in _LETTERS:
                        found.append(at)
        if self.others and (self.has_ascii_others or not lowered.isascii()):
            matches = self.others.finditer(lowered, after)
            found += [
                each.start() for each in matches if (self.role_of(each[0]) or "?") in self.roles
            ]
        for role, sign, pattern in self.markup:
            if sign.search(lowered):
                matches = pattern.finditer(lowered, after)
                found += (each.start() for each in matches if role in self.role_of(each[0]))
        return found


cues_for = functools.lru_cache(maxsize=512)(Cues)


# --- tram_eval/core/robust/reply.py ---------------------------------------------------------------
# The text that is read: its language, how it ends, and any record of the reading.

_MOST_PLACES = 4000  # Only a loop that counts has more, and its middle says nothing new.
_LONGEST_CUE = 60
_COMMON_ENGLISH = re.compile(
    r"\b(?:the|is|of|and|to|are|that|it|this|for|with|was|be|by|from|has|thus|then|let|we)\b"
)
# A mark that ends a sentence, with its closing markup; or a picture, such as a smile.
_HAS_ENDED = re.compile(r"""(?:[.!?。…]|\*\*|\w\|?>|[☀-➿🌀-🫿])[\s*_"'$)\]}\ufe0f]*\Z""")
_LEFT_HANGING = re.compile(
    r"(?:[,:=+\\^、→-]|[-=]>|\([^()]*|\{[^{}]*|\[[^\[\]]*"
    r"|\b(?:an?|[Tt]he(?: \w+)? answer|[Tt]he|[Ww]e))\Z"
)
_A_RESULT = re.compile(r"[^\w\n]{0,4}(?:[^\W_a-z]\S{0,24}|\d.{0,24})")  # On a line of its own.
_A_LETTER = re.compile(r"\w")
_CANNOT_END = roles_named("is and or but because so if about passing")
_DELIBERATION = roles_named("revise undecided")
_A_SENTENCE = 80  # Characters. A shorter reply is often left without a full stop.
_AT_ONCE = 120


class Aside(NamedTuple):
    start: int
    end: int
    what: str


class TracedCandidate(NamedTuple):
    """What one rule found in one place."""

    start: int
    end: int
    tier: str
    rule: str
    letters: str  # Empty for a refusal.
    parts: tuple[tuple[int, int], ...]  # Where it names each option.
    veto: str | None


@dataclass
class Trace:
    asides: list[Aside] = field(default_factory=list)
    candidates: list[TracedCandidate] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # The steps of the decision, in order.
    tier: str = ""  # The one whose rules are being tried.

    def set_aside(self, start: int, end: int, what: str) -> None:
        if start < end:
            self.asides.append(Aside(start, end, what))


class Reply:
    """`offset` is where it starts in the response."""

    def __init__(
        self, cased: str, question: Question, offset: int = 0, trace: Trace | None = None
    ) -> None:
        self.cased, self.question, self.offset, self.trace = cased, question, offset, trace
        self.lowered = lowered = cased.lower()
        self.words = cue_words(lowered)
        self.lexicon = lexicon = lexicon_for(lowered, self.words)
        self.labelling = labelling_for(question.labels, question.count, lexicon.is_greek)
        has_markup = "<" in cased or (":" in cased and KEY_END.search(cased))
        # In plain English prose, every cue is a word, so `words` shows whether one can be there.
        self.is_prose = not lexicon.languages and cased.isascii() and not has_markup
        self.passages: dict[object, Any] = {}  # Tiers share what has been cut into tokens.

    def placed(self, start: int, end: int) -> Span:
        return self.offset + start, self.offset + end

    def places(self, roles: str, after: int = 0, before: int | None = None) -> list[int]:
        """Where these roles stand, in order. Of labels, it finds those that are set off."""
        text = self.lowered if before is None else self.lowered[: before + _LONGEST_CUE]
        found = cues_for(self.lexicon, roles).places(text, self.words, after)
        if before is not None:
            found = [at for at in found if at < before]
        if Role.LABEL in roles:
            end, multiple = len(self.cased), self.question.multiple
            found += self.labelling.set_off(self.cased, after, end, multiple)
        found.sort()
        del found[_MOST_PLACES // 2 : -_MOST_PLACES // 2]
        return found

    def has_words_after(self, place: int) -> bool:
        return bool(_A_LETTER.search(self.cased, place))

    def note(self, reason: str) -> None:
        if self.trace:
            self.trace.reasons.append(reason)

    @functools.cached_property
    def is_english(self) -> bool:
        return not self.lexicon.languages and bool(_COMMON_ENGLISH.search(self.lowered))

    @functools.cached_property
    def has_numerals(self) -> bool:
        """Whether Roman numerals number its statements, so that "I" is one of them."""
        return "ii" not in self.labelling.declared and bool(re.search(r"\bii\b", self.lowered))

    @functools.cached_property
    def is_finished(self) -> bool:
        return is_finished(self.lowered)

    @functools.cached_property
    def breaks_off(self) -> bool:
        """Whether it surely stops in mid-sentence, or loops."""
        return _breaks_off(self)


def _breaks_off(reply: Reply) -> bool:
    text, lexicon = reply.lowered, reply.lexicon
    if ends_in_a_loop(text):
        return True
    if not text or _HAS_ENDED.search(text[-12:]):
        return False
    last_role = not lexicon.languages and lexicon.roles.get(text.rpartition(" ")[2])
    if (last_role and last_role in _CANNOT_END) or _LEFT_HANGING.search(reply.cased[-20:]):
        return True
    start = last_sentence_start(text)
    if text[start - 1] == "\n" and _A_RESULT.fullmatch(reply.cased, start):
        return False
    is_whole = reply.places(Role.ANSWER + Role.BOX + Role.REFUSE, start)
    has_full_stops = all(each.script != "thai" for each in lexicon.languages)
    return has_full_stops and not is_whole and (start > 0 or len(text) > _A_SENTENCE)


def thinks_on(reply: Reply, after: int) -> bool:
    """Whether it goes on to weigh the matter after a place, rather than to explain it."""
    objections = reply.places(Role.BUT, after)
    is_objected_to = objections and objections[0] - after < _AT_ONCE
    asks = "?" in reply.lowered[after:]
    return bool(is_objected_to or asks or reply.places(_DELIBERATION, after))


# --- tram_eval/core/robust/mentions/mention.py ----------------------------------------------------
# Where options are named: one alone, or a list such as "A, C or D".

_CLOSING = re.compile(
    r"""(?:[*_`$"'>ªº]|[\\ ]{0,2}[)\]}]|\\right|\^\{?\\circ"""
    r"|</(?:[biu]|strong|em|span|code)>){0,12}"
)


class Mention(NamedTuple):
    letters: str  # Several where they are run together, and none past the last option.
    start: int
    end: int  # Past its closing markup, and past its option's text if that follows.
    is_marked: bool = False  # "(B)", "**B**", "option B", "B. Tuesday".
    is_slight: bool = False  # A small letter or a number, which is as often a part or a value.
    has_text: bool = False
    is_text: bool = False  # Named by its text alone.
    is_uncertain: bool = False  # The label could stand for another place.

    @property
    def is_plain(self) -> bool:
        return self.is_marked and not self.is_slight


def past_markup(text: str, at: int) -> int:
    return match.end() if (match := _CLOSING.match(text, at)) else at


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

_ASIDE = "(?: open prose{1,5} close)?"
_JOINT = f"{_ASIDE}(?: [comma and or noun]{{0,4}} | answer colon)"
_LISTS = grammar(
    f"(?<= box) label (?: {_ASIDE} [comma and or line]{{0,2}} box label)+"
    f"| label (?: {_JOINT} label | [comma and or]{{1,2}} beyond)+"
    "| text (?: [comma and or about]{0,3} text)+"
)
_FILLER_WORD = re.compile(r"\s[a-z]{2}")
_THEN_AN_OPTION = Role.COMMA + Role.OPTION
_CHOSEN_BEFORE = grammar("[link choose box field] noun? $")
_IS_DENIED = grammar("noun? is? [not wrong]")
_IS_CALLED_WRONG = grammar("noun? (?: is? wrong | is not [right answer])")
_SAYS_MORE = grammar("noun? is? [word undecided not wrong]")


def with_lists_joined(reply: Reply, tokens: list[Token], roles: str) -> list[Token]:
    joined, done = [], 0
    for match in _LISTS.finditer(roles):
        members = [at for at in range(*match.span()) if tokens[at][3]]
        for group in _without_a_new_clause(reply, roles, *_lists_in(reply, roles, tokens, members)):
            first, last = group[0], group[-1]
            choices = filter(None, (tokens[at][3] for at in group))
            mentions = tuple(each for one in choices for each in one.mentions)
            is_either = _is_either(reply, roles[first:last], mentions)
            choice = Choice(mentions, is_either)
            token: Token = (roles[first], tokens[first][1], tokens[last][2], choice)
            if choice.is_either and _are_all(reply, choice.letters):  # The prompt's "A/B/C/D".
                token = (Role.WORD, token[1], token[2], None)
            joined += [*tokens[done:first], token]
            done = last + 1
    return joined + tokens[done:] if done else tokens


def _is_either(reply: Reply, roles: str, mentions: tuple[Mention, ...]) -> bool:
    """So is a range. Where several options may be chosen, a slash only parts them."""
    pairs = itertools.pairwise(mentions)
    joints = [reply.lowered[first.end : second.start] for first, second in pairs]
    if reply.question.multiple and {joint.strip() for joint in joints} == {"/"}:
        return False
    return Role.OR in roles or joints in (["-"], ["~"])


def _are_all(reply: Reply, letters: str) -> bool:
    question = reply.question
    is_whole = letters == question.letters or not (question.has_texts or question.labels)
    return is_whole and len(letters) > 2 and question.letters.startswith(letters)


def _starts_a_text(tokens: list[Token], earlier: int, at: int) -> bool:
    """As the small letter does in "(C) a is true"."""
    label, following = tokens[earlier][3], tokens[at][3]
    if not label or not following:
        return False
    letter = following.mentions[0]
    return label.mentions[0].is_plain and letter.is_slight and not letter.is_marked


def _lists_in(
    reply: Reply, roles: str, tokens: list[Token], members: list[int]
) -> tuple[list[list[int]], list[int]]:
    """Split a run of options into lists. It also gives where the last list has commas."""
    groups, has_word, has_joint = [members[:1]], False, False
    commas: list[int] = []
    for earlier, at in itertools.pairwise(members):
        joint, gap = roles[earlier + 1 : at], reply.lowered[tokens[earlier][2] : tokens[at][1]]
        has_comma = "," in gap or ";" in gap
        is_word = Role.AND in joint or Role.OR in joint or "、" in gap
        is_closed = not joint and ")" in gap + reply.lowered[tokens[earlier][2] - 1]
        is_apart = not joint and (_FILLER_WORD.search(gap) or _starts_a_text(tokens, earlier, at))
        # "Unlike A, option D".
        is_apart = is_apart or (joint == _THEN_AN_OPTION and roles[earlier - 1] == Role.NOT)
        # "Of A and B, B is later"; "(A/B/C) B"; "(C) both A and B".
        if (has_word and has_comma and not is_word) or (has_joint and is_closed) or is_apart:
            groups.append([])
            has_word, has_joint, commas = False, False, []
        else:
            has_word, has_joint = has_word or is_word, has_joint or bool(joint)
            commas += [len(groups[-1])] if has_comma else []
        groups[-1].append(at)
    return groups, commas


def _without_a_new_clause(
    reply: Reply, roles: str, groups: list[list[int]], commas: list[int]
) -> list[list[int]]:
    """As in "The answer is B, and C is too late"."""
    members = groups[0]
    if groups[1:] or not _CHOSEN_BEFORE.search(roles, max(0, members[0] - 2), members[0]):
        return groups
    goes_on = commas and len(members) == 2 and not reply.question.multiple
    clause = _SAYS_MORE if goes_on else _IS_DENIED if commas else _IS_CALLED_WRONG
    cut = commas[0] if commas else 1
    return [members[:cut], members[cut:]] if clause.match(roles, members[-1] + 1) else groups


# --- tram_eval/core/robust/mentions/labels.py -----------------------------------------------------
# Tell a label from a word, a variable or a value that is spelled like one.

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


_FORMULA_BEFORE = re.compile(
    rf"(?:[{LATIN}\d\\^°]|[a-z\d}}]_|[_^]\{{|frac\{{[^{{}}]*\}}\{{"
    rf"|(?!{LAYOUT}|\\boxed|\\fbox)\\[a-z]+\{{|[\w)] ?[+×] ?)\Z"
)
_JOINED_BEFORE = re.compile(r"[a-z\d}$][-/.(\[']\Z")
_ABBREVIATION_BEFORE = re.compile(  # As in "B.C." and "Fig. B".
    r"(?:(?<![\w'])(?:[a-z]|ph)\.-?|(?:\d ?[abd]|\b(?:fig|eq|sec|app|ch|tab|vol|vit|[dm]r))\. )\Z"
)
_FORMULA_AFTER = re.compile(
    r"[°%²³♯♭]|(?<!#.)#(?!#|[a-z]\b)|['\]][$ ]{0,2}=|_[a-z\d{]|'(?![dt][ıiuü]r|[yn]?[ıiuü])[a-z]"
    r"|\.[a-z]\.|[-/][a-z]{2}| - [a-z] ?=|\((?:\w|\d+)[),;|]"
    r"|[$}]{0,2} ?(?:<\s|[+×≈]|= ?\S|\\(?:c[ua]p|times|cdot|[lg]eq?|sub|in\b|approx|to|rightarrow))"
)
_LINE_ENDS = re.compile(r"[^\w\n]*(?:\n|\Z)")
_SUM_AFTER = re.compile(r"[-/:]\d| [-*/x] \d")
_SET_OFF = re.compile(rf"""[ \t]*(?:[^\w \t"$\\{SPACED}]|\Z)|  """)
_SAME_WORD = re.compile(f"[{SPACED}{UNSPACED}]")
_CIRCLED = re.compile("[①-⓿❶-➓㉠-㉻]")
MAY_FOLLOW = roles_named("is because and or but if option not_after counter choose_after")
_BEFORE_A_RUN = roles_named(
    "link box field answer choose line option right stop comma so and but final thing"
)
_BEFORE_UNSPACED = roles_named("is answer option and or choose")
_BEFORE_A_CHOICE = roles_named("option link box field")
_MARKED_CAPITAL = re.compile(r" [(*\[]{1,3}[A-Z]\b")
_WORD_OR_SIGN = re.compile(r" ([a-z]{3,})|_[a-z\d{]|\^| ?[+×]| = ")
_PLACEHOLDERS = "xyz"


def _next_token(reply: Reply, at: int) -> tuple[str, str, int]:
    """The next token, its role and its end."""
    match = reply.lexicon.token.search(reply.lowered, at, at + 40)
    if not match:
        return "", Role.LINE, at
    return match[0], reply.lexicon.role_of(match[0]), match.end()


def label_at(reply: Reply, start: int, end: int, before: str) -> Mention | None:
    """Read a token as a label. `before` is the role before it, or before its bracket."""
    text = reply.lowered
    token = text[start:end]
    if (place := reply.labelling.places.get(token)) is None:
        return _number_at(reply, start, end, before) or _run_at(reply, start, end, before)
    is_small = token.isdecimal() or reply.cased[start].islower()
    if is_small and (place >= reply.question.count or _is_plainly_no_label(reply, token, end)):
        return None
    if _ends_a_formula(text, start, before) or text.startswith("^", end):
        return None
    closed = past_markup(text, end)
    if place >= reply.question.count:
        return _beyond(reply, start, end, closed, before)
    # In "a dog", the option's text follows an article.
    is_article = is_small and token in reply.lexicon.roles and not _is_punctuated(text, end, closed)
    if not is_article and (mention := _with_its_text(reply, place, start, closed)):
        return None if _is_in_an_option(reply, start, end, closed, before) else mention
    spot = _Spot(token, start, end, closed, is_small, before, *_next_token(reply, closed))
    return _bare(reply, place, spot)


def _is_plainly_no_label(reply: Reply, token: str, end: int) -> object:
    """Most small letters are the article or a variable, and are not worth a closer look."""
    if not (match := _WORD_OR_SIGN.match(reply.lowered, end)) or not match[1]:
        return match
    return token == "a" and reply.lexicon.role_of(match[1]) == Role.WORD


def _beyond(reply: Reply, start: int, end: int, closed: int, before: str) -> Mention | None:
    """A label past the last option."""
    text = reply.lowered
    may_be_one = reply.question.has_texts and text[start] not in _PLACEHOLDERS
    if not (may_be_one and _SET_OFF.match(text, closed)):
        return None
    is_a_word = _is_in_an_option(reply, start, end, closed, before)
    return None if is_a_word else Mention("", start, closed)


def _number_at(reply: Reply, start: int, end: int, before: str) -> Mention | None:
    """Where the labels are not numbers, one may still be a position: "option 2", "2. Tuesday"."""
    text, token = reply.lowered, reply.lowered[start:end]
    if before not in _BEFORE_A_CHOICE and not _SAME_WORD.match(text, end):
        return None
    is_position = token.isdecimal() and len(token) < 3 and 0 < int(token) <= reply.question.count
    if not is_position or "1" in reply.labelling.declared or _ends_a_formula(text, start, before):
        return None
    place, closed = int(token) - 1, past_markup(text, end)
    may_have_text = before in (Role.COLON, Role.IS) and _is_punctuated(text, end, closed)
    if may_have_text and (mention := _with_its_text(reply, place, start, closed)):
        return mention
    spot = _Spot(token, start, end, closed, True, before, *_next_token(reply, closed))
    return _bare(reply, place, spot) if spot.is_named and text[end : end + 1] != "^" else None


def _is_punctuated(text: str, end: int, closed: int) -> bool:
    return closed > end or text[end : end + 1] in ".:、"


def _with_its_text(reply: Reply, place: int, start: int, closed: int) -> Mention | None:
    if not (end := reply.question.end_of_text(place, reply.lowered, closed)):
        return None
    return Mention(LETTERS[place], start, past_markup(reply.lowered, end), True, has_text=True)


def _bare(reply: Reply, place: int, spot: _Spot) -> Mention | None:
    """A label with no text of its own, unless it is something else."""
    text, (token, start, end, closed, is_small, *_) = reply.lowered, spot
    is_usual = text[start - 1 : end + 1] == f"({token})" and token.isascii() and not is_small
    if not is_usual and (
        _starts_a_formula(text, spot) or _is_in_a_word(reply, spot) or _is_a_word(reply, spot)
    ):
        return None
    if _is_a_numeral(reply, spot) or _is_in_an_option(reply, start, end, closed, spot.before):
        return None
    is_marked = spot.is_named or _is_bracketed(text, start, end, closed) or _CIRCLED.match(token)
    return Mention(
        LETTERS[place],
        start,
        spot.next_end if spot.after == Role.COUNTER and not is_usual else closed,
        is_marked=bool(is_marked) or text.endswith("**", 0, start),
        is_slight=is_small and not spot.is_named,
        is_uncertain=token in reply.labelling.uncertain,
    )


def _is_a_numeral(reply: Reply, spot: _Spot) -> bool:
    return spot.token == "i" and spot.before not in _BEFORE_A_CHOICE and reply.has_numerals


def _starts_a_formula(text: str, spot: _Spot) -> bool:
    is_sum = spot.token.isdecimal() and _SUM_AFTER.match(text, spot.end)
    return bool(is_sum or _FORMULA_AFTER.match(text, spot.end))


def _ends_a_formula(text: str, start: int, before: str) -> bool:
    if text[start - 1 : start] in "\n*":
        return False
    if text[start - 1] == " " and text[start - 2 : start - 1] not in "+×.":
        return False
    near = max(0, start - 16)
    may_be_joined = before in (Role.WORD, Role.NUMBER)
    return bool(
        _FORMULA_BEFORE.search(text, near, start)
        or _ABBREVIATION_BEFORE.search(text, near, start)
        or (may_be_joined and _JOINED_BEFORE.search(text, near, start))
    )


def _is_a_word(reply: Reply, spot: _Spot) -> bool:
    """As in "A calendar", "I think", "a letra B", "b e c", and "3 days" under numbered labels."""
    own_role = reply.lexicon.roles.get(spot.token)
    is_closed = spot.closed > spot.end
    if spot.token in reply.lexicon.articles and spot.after == Role.OPTION and not is_closed:
        return True
    if own_role is not None and spot.is_small and _MARKED_CAPITAL.match(reply.cased, spot.end):
        return True
    if is_closed or _SET_OFF.match(reply.lowered, spot.end):
        return False
    is_known = spot.token.isascii() or spot.token in reply.labelling.declared
    if own_role is None and (spot.is_named or (is_known and not spot.is_small)):
        return False
    is_next_label = spot.next in reply.labelling.places and len(spot.next) == len(spot.token)
    is_next_capital = reply.cased[spot.next_end - 1].isupper()
    if own_role is not None and spot.is_small:
        is_joint = own_role in (Role.AND, Role.OR) and spot.before == Role.LABEL
        if is_joint or spot.after == Role.OPTION or (is_next_label and is_next_capital):
            return True
    is_listed = is_next_label and is_next_capital != spot.is_small
    return not is_listed and not _stands_as_a_label_does(reply, spot)


def _stands_as_a_label_does(reply: Reply, spot: _Spot) -> bool:
    """Whether what is round a letter is unusual for a word: "A is", "A选项", "and A then"."""
    if spot.after and spot.after in (MAY_FOLLOW if spot.is_small else MAY_FOLLOW + Role.ABOUT):
        return True
    if spot.token.isalpha() and spot.token.isascii() and _SAME_WORD.match(spot.next):
        return True
    if spot.after == Role.ANSWER and spot.before == Role.COLON and not reply.lexicon.languages:
        return True
    # In mid-sentence, the article would not be a capital.
    is_capital = spot.token != "i" and not spot.is_small
    return is_capital and spot.before in (Role.IS, Role.OPTION, Role.AND)


def _is_bracketed(text: str, start: int, end: int, closed: int) -> bool:
    """True of "(B)", "[B]" and "B)", but not of "(O - E)"."""
    if ")" not in text[end:closed] and "]" not in text[end:closed]:
        return False
    earlier = text[max(0, start - 40) : start]
    is_inside = earlier.rfind("(") > earlier.rfind(")") or earlier.rfind("[") > earlier.rfind("]")
    return not is_inside or earlier.rstrip(' *"$').endswith(("(", "["))


def _is_in_a_word(reply: Reply, spot: _Spot) -> bool:
    """Whether a label of another script is part of a word, or a name in the options."""
    text, token = reply.lowered, spot.token
    if token.isascii():
        return False
    options = "" if token in reply.labelling.declared else reply.question.all_text
    if token in options and (not token.isalpha() or token in re.findall(r"\w+", options)):
        return True
    if not _SAME_WORD.match(token):
        return False
    # Korean is spaced, and its third label ends most sentences.
    may_touch = spot.before in _BEFORE_UNSPACED and not "가" <= token <= "힣"
    if spot.start and _SAME_WORD.match(text, spot.start - 1) and not may_touch:
        return True
    return bool(_SAME_WORD.match(text, spot.end)) and not (spot.after and spot.after in MAY_FOLLOW)


def _is_in_an_option(reply: Reply, start: int, end: int, closed: int, before: str) -> bool:
    """As in "B cells" and "both A and B". A label that ends its statement is always a label."""
    text, question = reply.lowered, reply.question
    follows_a_word = before in (Role.WORD, Role.AND)
    if not question.has_texts or (not follows_a_word and _LINE_ENDS.match(text, closed)):
        return False
    options = question.all_text
    if text[start : end + 2] not in options and text[start - 2 : end] not in options:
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
    if before not in _BEFORE_A_RUN or not 2 <= len(token) == len(set(token)):
        return None
    places = [reply.labelling.places.get(each, question.count) for each in token]
    if max(places) >= question.count or token in question.options:
        return None
    in_order, closed = places == sorted(places), past_markup(text, end)
    if not reply.cased[start:end].isupper() and not (question.multiple and in_order):
        return None
    may_follow = MAY_FOLLOW + Role.RIGHT + Role.WRONG
    is_set_off = _SET_OFF.match(text, closed) or _next_token(reply, closed)[1] in may_follow
    if not is_set_off or _FORMULA_AFTER.match(text, end):
        return None
    return Mention("".join(LETTERS[place] for place in places), start, closed, is_slight=True)


# --- tram_eval/core/robust/mentions/passage.py ----------------------------------------------------
# Stretches of a reply as a string of roles, in which a position or a list is one role.

_JOINTS = roles_named("and or comma")
_OPTION_IS = grammar("option [right final]? link+ $")
_VALUES = re.compile(r"^\W*\d", re.MULTILINE)
_ANOTHER_NUMBER = re.compile(r"\d\d?(?! ?(?!are\b|is\b|and\b|or\b)[a-z%])")
_role = itemgetter(0)


def numbered_at(reply: Reply, tokens: list[Token], start: int, end: int) -> Mention | None:
    """A number after "the right option is", unless that is a value, or after "options 2 and"."""
    question, text = reply.question, reply.lowered
    if not _ANOTHER_NUMBER.match(text, start):
        return None
    if tokens[-1][0] in _JOINTS:
        follows_one = tokens[-2][0] == Role.LABEL and text[tokens[-2][1]].isdecimal()
        is_position = follows_one and not question.labels
    else:
        is_named = bool(_OPTION_IS.search("".join([token[0] for token in tokens[-4:]])))
        is_position = is_named and question.has_texts and not _VALUES.search(question.all_text)
    return label_at(reply, start, end, Role.OPTION) if is_position else None


def ordinal_at(
    reply: Reply, tokens: list[Token], role: str, start: int, end: int
) -> Mention | None:
    """The token before, which is an ordinal or the word for an option, becomes part of it."""
    (before, first, last, _), text = tokens[-1], reply.lowered
    if before == Role.ORDINALS and role not in (Role.OPTION, Role.ONE):
        return None
    word = text[first:last] if before == Role.ORDINALS else text[start:end]
    if mention := _at_place(reply, word, first, end):
        tokens.pop()
        if tokens[-1][0] in _JOINTS and tokens[-2][0] == Role.ORDINALS:  # "Second or third option".
            _, first, last, _ = tokens[-2]
            if earlier := _at_place(reply, text[first:last], first, last):
                tokens[-2] = (Role.LABEL, first, last, Choice((earlier,)))
    return mention


def _at_place(reply: Reply, word: str, start: int, end: int) -> Mention | None:
    question = reply.question
    place = reply.lexicon.places.get(word, question.count)
    if place >= question.count or (place < 0 and not question.has_texts):
        return None
    return Mention(question.letters[place], start, end, is_marked=True)


class Passage:
    """`roles` has one character for each token, and starts and ends with a line's end."""

    def __init__(self, reply: Reply, spans: Iterable[Span], texts: Sequence[Mention] = ()) -> None:
        self.reply = reply
        tokens = _tokens(reply, spans, list(reversed(texts)))
        roles = "".join(map(_role, tokens))
        self.tokens = with_lists_joined(reply, tokens, roles)
        self.roles = roles if self.tokens is tokens else "".join(map(_role, self.tokens))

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


_BULLETS = set(roles_named("colon comma stop line"))
_RUNS = {Role.WORD, Role.NUMBER}  # Of these, several in a row are one token.
_REFUSALS = {Role.REFUSE, Role.NONE}
_BEFORE_A_NUMBER = set(roles_named("link and or comma open"))
_TELLING = set(roles_named("line label option ordinals"))  # They change how the next token reads.
_NOTHING_MORE = re.compile(r"[ *\r]*(?:\n|</|\Z)")
_ONLY_MARKUP_LEFT = re.compile(r"[ *\r]*\n")
_NUMBERING = re.compile(r"\d\d?[.)] ")


def _tokens(reply: Reply, spans: Iterable[Span], texts: list[Mention]) -> list[Token]:
    text, at = reply.lowered, 0
    tokens: list[Token] = [(Role.LINE, 0, 0, None)]
    for first, last in spans:
        if first > at:  # What lies between says nothing of any option.
            if at and tokens[-1][0] != Role.LINE and _ONLY_MARKUP_LEFT.match(text, at):
                tokens.append((Role.LINE, at, at, None))
            edge = Role.LINE if text[first - 1] == "\n" else Role.STOP
            tokens += [(Role.WORD, at, first, None), (edge, first, first, None)]
        at = max(last, _add_stretch(reply, tokens, max(at, first), last, texts))
    if at < len(text):
        tokens.append((Role.WORD, at, len(text), None))
    if tokens[-1][0] != Role.LINE:
        tokens.append((Role.LINE, len(text), len(text), None))
    return tokens


def _add_stretch(
    reply: Reply, tokens: list[Token], at: int, last: int, texts: list[Mention]
) -> int:
    """Add a stretch's tokens, and give their end. `texts` is a stack of options' texts ahead."""
    role_of, before = reply.lexicon.role_of, tokens[-1][0]
    places, characters = reply.labelling.places, reply.labelling.characters
    counts_plainly = not reply.lexicon.languages and not reply.question.labels
    for match in reply.lexicon.token.finditer(reply.lowered, at, last):
        token = match[0]
        role = role_of(token)
        is_idle = not role or (role == before and role in _RUNS)
        is_plain = token not in places and not (texts and texts[-1].start < match.end())
        if (is_idle and is_plain) or (start := match.start()) < at:
            continue
        at = match.end()
        if role == Role.NUMBER and counts_plainly:
            is_plain = is_plain and before not in _BEFORE_A_NUMBER
        elif is_plain:
            is_plain = len(role) == 1 and bool(token.strip(characters))
        if is_plain and before not in _TELLING:
            tokens.append((role, start, at, None))  # Most tokens go no further.
            before = role
            continue
        mention = _label(reply, tokens, role, token, start, at)
        while texts and texts[-1].start < at:
            named = texts.pop()
            is_whole = named.end >= at or role not in _REFUSALS  # The "no" of "no idea" is not.
            if is_whole and not (mention and mention.letters) and named.start >= tokens[-1][2]:
                mention = named
        if mention:
            _add_mention(tokens, mention)
            if at > mention.end and token[-1] == ",":  # "No," is one token.
                tokens.append((Role.COMMA, mention.end, at, None))
            at = mention.end
        elif not is_idle:
            at = _add_word(reply.lowered, tokens, role, start, at)
        before = tokens[-1][0]
    return at


def _label(
    reply: Reply, tokens: list[Token], role: str, token: str, start: int, end: int
) -> Mention | None:
    before, labelling = tokens[-1][0], reply.labelling
    may_be_a_position = before in (Role.OPTION, Role.ORDINALS)
    if may_be_a_position and (found := ordinal_at(reply, tokens, role, start, end)):
        return found
    may_be_a_run = role in _RUNS or reply.cased[start:end].isupper()  # As the "BE" of "is BE".
    if token not in labelling.places and (not may_be_a_run or token.strip(labelling.characters)):
        return None
    may_be_numbered = role == Role.NUMBER and before in _BEFORE_A_NUMBER
    if may_be_numbered and (found := numbered_at(reply, tokens, start, end)):
        return found
    return label_at(reply, start, end, tokens[-2][0] if before == Role.OPEN else before)


def _add_mention(tokens: list[Token], mention: Mention) -> None:
    if tokens[-1][0] == Role.OPEN and tokens[-1][2] >= mention.start - 3:
        tokens.pop()
    role = Role.TEXT if mention.is_text else Role.LABEL if mention.letters else Role.BEYOND
    tokens.append((role, mention.start, mention.end, Choice((mention,))))


def _add_word(text: str, tokens: list[Token], role: str, start: int, end: int) -> int:
    before = tokens[-1][0]
    if before == Role.LINE and (role in _BULLETS or _NUMBERING.match(text, start)):
        return end + (role == Role.NUMBER)
    if role == Role.STOP and before == Role.LABEL:
        if text[start] == ";":
            role = Role.COMMA
        elif _heads_an_item(text, tokens, end):
            role = Role.COLON
    if role[1:]:  # A key in JSON has several roles, and starts at its quote.
        start = end - len(text[start:end].lstrip("{, \r\n\t"))
        tokens += [(each, start, end, None) for each in role]
    else:
        tokens.append((role, start, end, None))
    return end


def _heads_an_item(text: str, tokens: list[Token], end: int) -> bool:
    """The dot of "B. It takes a day" ends no sentence, where the label starts a line."""
    role, _, label_end, choice = tokens[-1]
    if role != Role.LABEL or not choice or choice.mentions[0].has_text or label_end != end - 1:
        return False
    before = tokens[-3][0] if tokens[-2][0] == Role.OPTION else tokens[-2][0]
    return before == Role.LINE and not _NOTHING_MORE.match(text, end)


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
    return {name: at + 1 for each in LANGUAGES for name, at in each.in_order("months").items()}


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


def has_a_time(text: str, words: Iterable[str]) -> bool:
    return bool(_TIME_SIGN.search(text)) or not months().keys().isdisjoint(words)


@functools.lru_cache(maxsize=2048)
def may_be_a_time(option: str) -> bool:
    return has_a_time(option, re.findall(r"[^\W\d]{3,}", option))


def order_of(options: Iterable[str]) -> str:
    """The orders of day and month that all of the options' dates allow."""
    pairs = [(int(a), int(b)) for text in options for a, _, b, _ in _NUMERIC_DATE.findall(text)]
    month_at = {_MONTH_FIRST: 0, _DAY_FIRST: 1}
    return "".join(order for order, at in month_at.items() if all(it[at] <= 12 for it in pairs))


def _date(orders: dict[str, tuple[int, int]], year: str | None) -> list[Value]:
    """A reading names the order that it assumes, so two numeric dates never match crosswise."""
    day = frozenset(f"@{order}{m}-{d}" for order, (m, d) in orders.items() if m <= 12 and d <= 31)
    if not year:
        return [day]
    return [day, frozenset((f"19{year}", f"20{year}")) if len(year) == 2 else year.lstrip("0")]


def _clock(hour: int, rest: str, half: str | None, is_padded: bool) -> Value:
    if half and hour <= 12:
        is_early = (half[0] == "a" and half != "at night") or "morning" in half
        return f"@{hour % 12 + (0 if is_early else 12)}:{rest}"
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
        second = "" if match["second"] in (None, "00") else f":{match['second']}"
        rest = (match["minute"] or "00") + second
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
# Find options' texts in a reply, respelled or nearly word for word. No unit is converted.

# A number, a word that is long enough to carry meaning, or two characters of an unspaced script.
_TERM = re.compile(rf"(\d+(?:[.,]\d+)*)|([{LATIN}{SPACED}]{{4,}})|(?=([{UNSPACED}]{{2}}))")
_STEM = 6
_FEW_TERMS = 3  # Where no more words than this set an option apart, all must be there.
_LEAST_SHARE = 0.6
_LEAST_LEAD = 0.3
_DENIALS = (Role.NOT, Role.NOT_AFTER, Role.WRONG, Role.NONE)
_NUMBER = r"(?<=frac)\d|\d+(?:(?:,|\{,\}|\\,)\d{3}(?!\d))*(?:\.\d+)*|(?<!\w)\.\d+"
_DEGREES = r"\^ ?\{? ?\\circ(?: ?\}(?<=\{\\circ\}))?|°"
_POWER = r"\^ ?(?:\{ ?[-−]?\d+ ?\}|[-−]?\d+)|⁻?[⁰¹²³⁴-⁹]+"
_INITIALS = r"[a-z](?:\.[a-z]\b)+"
_PIECE = re.compile(
    rf"{_INITIALS}|[{LATIN}]+(?:'s\b)?|{_NUMBER}|{_DEGREES}|{_POWER}"
    rf"|[α-ω](?![{SPACED}])|[{SPACED}]+|[{UNSPACED}]"
    r"|\\[a-z]+|[+=<>^×·√∞±≤≥①-⑮¼-¾⅐-⅞]|(?<![\w)}])(?<![\d}] )[-−](?=\\?\$?[\d\\√π])"
)
_SMALL_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_TENS = "thirty forty fifty sixty seventy eighty ninety"
_RESPELLED = {word: str(number) for number, word in enumerate(_SMALL_NUMBERS.split())}
_RESPELLED |= {word: f"{tens}0" for tens, word in enumerate(_TENS.split(), 3)}
_RESPELLED |= {"−": "-", "the": "", "percent": "", "dollars": "", "degree": "°", "degrees": "°"}
_RESPELLED |= {r"\times": "×", r"\cdot": "×", "·": "×", r"\pm": "±", r"\degree": "°"}
_RESPELLED |= {r"\sqrt": "√", "sqrt": "√", r"\pi": "π", "pi": "π", r"\infty": "∞"}
_RESPELLED |= {r"\le": "≤", r"\leq": "≤", r"\ge": "≥", r"\geq": "≥", r"\lt": "<", r"\gt": ">"}
_RESPELLED |= {"bce": "bc", "ce": "ad"}
_RESPELLED |= {each: unicodedata.name(each).split()[-1].lower() for each in "αβγδεθμρστφω"}
_SILENT_MACRO = re.compile(rf"{LAYOUT}|\\(?:boxed|[dt]?frac|circ|operatorname)")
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
_FIRST_NUMBER = re.compile(rf"\D*?({_NUMBER})")
_UNSTEADY = {"", "and", "between", "from", "1", *_UNITS, *_UNIT_OF, *_BETWEEN_VALUES}
_STEADY_WORD = re.compile(rf"(?<![\\{LATIN}])[{LATIN}]{{3,}}|[{SPACED}]{{2,}}|[{UNSPACED}]")
# Part of a longer value is another value: "2 hours 15 minutes", "5 million", "10-12".
_VALUE_GOES_ON = re.compile(
    r"(?:(?<=[a-z]),? and | to |\}? ?(?:[-–+×x*/^=]|\\times|\\cdot) ?| "
    r"|(?<=[a-z]), (?=\d+ ?[hms]))[($\\{]{0,3}\d"
    r"|\}? ?(?:[-+×*/]|\\times|\\cdot) ?(?:\\(?!text|math)[a-z]|[b-z]\b|[√π])"
    r"|(?:[ \\,]{0,2}\\[a-z]+\{ ?| )(?:hundred|thousand|[mb]illion|and a half|b\.?c(?:\.?e)?\b)"
    r"|:\d|\}?[{^²³](?!\{?\\circ)"
    r"|\.\\(?:overline|bar|dot)| ?[¼-¾⅐-⅞]|(?<=\d{3}0)'?s\b"
    r"|\}? ?(?:[√π]|\\(?:sqrt|pi|[dt]?frac|ln|log)\b)"
)
_VALUE_BEGAN = re.compile(
    r"(?:(?:\d|\W[a-z]|\)) ?(?:[-–+×/^]|\\times|\\cdot)|[_^}]\{|\w[_^]|sqrt[{(]?|√|\d:(?=\Z)"
    r"|[≤≥±]|\w >|\b(?:minus|negative|half|twice|(?:twen|thir|for|fif)ty-?)"
    r"|\d(?: to| ?(?:hour|day|week|month|year|minute|h|hr|min)s?,?(?: and)?)?(?= )) ?[($]?\Z"
)
# So is part of a longer list.
_IS_A_LIST = re.compile(r"\S(?:[,;] | and | ?(?:→|->) ?)\S|\d,\d(?!\d\d)")
_TUPLE = re.compile(r"[(\[{]-?\d+(?:,(?!\d{3}) ?-?\d+)+[)\]}]")
_NEXT_ITEM_OF = re.compile(r"[)\]]? ?(?:(?:[,;]|→|->) ?(?:and )?|and )[(\[]?-?(\w+)")
_ITEM_BEFORE = re.compile(r"(\w+)[)\]]? ?(?:[,;]|→|->) ?[(\[]?\Z")
_A_AS_A_LETTER = re.compile(r"(?<![^\W\d])[aA]\b(?! (?!is |and |or )\w|'|\.m)|\w A\b")
_UNSAID_UNIT = re.compile(r" (?:percent|dollars)\b")  # As signs, these are no pieces.
_NO_UNIT_FOLLOWS = re.compile(r"\s*(?:[^\w\s%°]|\Z|\n|because|since|which)")


def _terms(text: str) -> set[str]:
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
        text = unicodedata.normalize("NFC", text)
    found = _TERM.findall(text)
    return {number or word.removesuffix("s")[:_STEM] or pair for number, word, pair in found}


def _denies(reply: Reply, text: str) -> bool:
    roles = map(reply.lexicon.role_of, reply.lexicon.token.findall(text))
    return any(role in _DENIALS for role in roles)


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


class _Spelling(NamedTuple):
    """What the options show of how to read a text."""

    orders: str | None  # Those of day and month that a date may have. None if no option is a time.
    has_letter_a: bool  # As in "Route A", where it is no article.


class Piece(NamedTuple):
    value: Value
    start: int
    end: int


@functools.lru_cache(maxsize=8192)
def _respelled(word: str) -> str:
    if word[0] == "^" or word[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
        power = re.sub(r"[^\d-]", "", unicodedata.normalize("NFKC", word).replace("−", "-"))
        return "°" if "circ" in word else f"^{power}"
    if word[-1].isdecimal():
        number = re.sub(r"[,{}\\]", "", word)
        number = number.rstrip("0").rstrip(".") if number.count(".") == 1 else number
        return number.lstrip("0") or "0"
    if word[0] == "\\" and _SILENT_MACRO.match(word):
        return ""
    word = word.replace(".", "")  # Initials are the same with or without their stops.
    if word in _RESPELLED:
        return _RESPELLED[word]
    return word.lstrip("\\").removesuffix("'s").removesuffix("s") if len(word) > 3 else word


def _is_value(value: Value) -> bool:
    return not isinstance(value, str) or value[0] in "@.0123456789π√∞"


def _raw_pieces(text: str, start: int, end: int, orders: str | None) -> Iterator[Piece]:
    times = times_in(text, start, end, orders) if orders is not None else ()
    for values, first, last in itertools.chain(times, [([], end, end)]):
        for match in _PIECE.finditer(text, start, first):
            if value := _respelled(match[0]):
                yield Piece(value, *match.span())
        yield from (Piece(value, first, last) for value in values)
        start = last


def _pieces(text: str, start: int, end: int, spelling: _Spelling) -> list[Piece]:
    """Spell a text so that "between 8am and 11am" equals "8:00 AM to 11:00 AM"."""
    raw = list(_raw_pieces(text, start, end, spelling.orders))
    pieces: list[Piece] = []
    opened, is_span = None, False
    for piece, following in zip(raw, [*(each.value for each in raw[1:]), "."], strict=False):
        value = piece.value
        earlier = pieces[-1].value if pieces else "-"
        value_follows = following != "." and _is_value(following)
        if value == "an" or (value == "a" and not spelling.has_letter_a):
            if following in _UNITS:
                pieces.append(piece._replace(value="1"))
        elif value in ("between", "from") and value_follows:
            opened, is_span = piece.start, True
        elif value == "and" and value_follows and (is_span or earlier in _UNITS):
            is_span = False
        elif not (value in _BETWEEN_VALUES and value_follows and _is_value(earlier)):
            if isinstance(value, str) and _is_value(earlier):
                unit = pieces[-2].value if len(pieces) > 1 else ""
                value = _UNIT_OF.get(value) or _SMALLER_UNIT.get((str(unit), value), value)
            is_whole_span = following in ("and", "to", "until", "till")
            first = opened if is_whole_span and opened is not None else piece.start
            pieces.append(Piece(value, first, piece.end))
            opened = None
    return pieces if spelling.orders is None else _date_before_time(pieces)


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
def _key(option: str, spelling: _Spelling) -> tuple[Value, ...]:
    values = [piece.value for piece in _pieces(option, 0, len(option), spelling)] if option else []
    has_preposition = values[1:] and values[0] in ("at", "on") and _is_value(values[1])
    return tuple(values[1:] if has_preposition else values)


def _are_equal(first: Value, second: Value) -> bool:
    if isinstance(first, str):
        return first == second if isinstance(second, str) else first in second
    return second in first if isinstance(second, str) else not first.isdisjoint(second)


def _bare_numbers(keys: Sequence[tuple[Value, ...]], options: Sequence[str]) -> dict[int, Value]:
    """The number that alone sets an option apart, as in "15 km" and "Week 34"."""
    frames = {re.sub(_NUMBER, "", option) for option in options}
    numbers = {}
    for place, key in enumerate(keys):
        values = [value for value in key if _is_value(value)]
        if len(values) != 1 or len(key) == 1 or "-" in key:
            continue
        unit = key[key.index(values[0]) + 1 :]
        is_a_unit = not unit or unit[0] == "°" or str(unit[0]).isalpha()
        if is_a_unit and (len(frames) == 1 or (_is_value(key[0]) and len(key) <= 3)):
            numbers[place] = values[0]
    return numbers


def _could_be_among(option: str, said: set[str]) -> bool:
    """Whether the pieces that any spelling of an option has are there. Few need be respelled."""
    if (number := _FIRST_NUMBER.match(option.partition("^")[0])) and number[1] != "1":
        return _respelled(number[1]) in said
    for match in _STEADY_WORD.finditer(option):
        if (word := _respelled(match[0])) not in said and word not in _UNSTEADY:
            return False
    return not number or not said.isdisjoint(("1", "a", "an"))


def may_open_with_a_text(reply: Reply) -> bool:
    word = match[1] if (match := FIRST_WORD.match(reply.lowered)) else " "
    if word[0].isdecimal() or word in months():
        return True
    options = reply.question.options if word[:4] in reply.question.all_text else ()
    return any(match[1].startswith(word[:4]) for match in map(FIRST_WORD.match, options) if match)


def _has_letter_a(options: Sequence[str]) -> bool:
    twins = (f"B{option[1:]}" for option in options if option.startswith("A "))
    return any(map(_A_AS_A_LETTER.search, options)) or any(twin in options for twin in twins)


def texts_in(reply: Reply, spans: Sequence[Span]) -> list[Mention]:
    """Each place where one option's text stands whole, in order. Twins give both their letters."""
    text, options = reply.lowered, reply.question.options
    stretches = "\n".join([text[start:end] for start, end in spans])
    said = set(map(_respelled, set(_PIECE.findall(stretches))))
    has_time = any(map(may_be_a_time, options)) and has_a_time(stretches, said)
    likely = [_could_be_among(each, said) or (has_time and may_be_a_time(each)) for each in options]
    if not any(likely):
        return []
    orders = order_of(options) if any(map(may_be_a_time, options)) else None
    spelling = _Spelling(orders, _has_letter_a(reply.question.given))
    keys = [_key(option, spelling) if likely[at] else () for at, option in enumerate(options)]
    found: dict[Span, list[int]] = {}
    numbers = _bare_numbers(keys, options)
    for span in spans:
        pieces = _pieces(text, *span, spelling)
        for place, key in enumerate(keys):
            for where in _places_of(key, pieces) if key else ():
                found.setdefault(where, []).append(place)
        for place, number in numbers.items():
            for where in _places_of((number,), pieces):
                is_bare = _NO_UNIT_FOLLOWS.match(text, past_markup(text, where[1]))
                if is_bare and all(len(keys[each]) > 1 for each in found.get(where, ())):
                    found.setdefault(where, []).append(place)
    return list(_whole(reply, found, keys))


def _places_of(key: Sequence[Value], pieces: Sequence[Piece]) -> Iterator[Span]:
    for at, (value, start, _) in enumerate(pieces[: len(pieces) - len(key) + 1]):
        if value == key[0] or (not isinstance(value, str) or not isinstance(key[0], str)):
            stretch = pieces[at : at + len(key)]
            is_whole = len(stretch) == len(key) and not (at and pieces[at - 1].value == "-")
            if is_whole and all(map(_are_equal, key, (each.value for each in stretch))):
                yield start, stretch[-1].end


def _is_part_of_more(reply: Reply, start: int, end: int, place: int, is_value: bool) -> object:
    text, question, near = reply.lowered, reply.question, max(0, start - 24)
    if is_value and (_VALUE_GOES_ON.match(text, end) or _VALUE_BEGAN.search(text, near, start)):
        return True
    if question.multiple:
        return False
    if not _IS_A_LIST.search(question.options[place]):
        tuples = _TUPLE.finditer(text, near, end + 24)
        return is_value and any(each.start() < start < each.end() for each in tuples)
    items = (_NEXT_ITEM_OF.match(text, end), _ITEM_BEFORE.search(text, near, start))
    lists = filter(_IS_A_LIST.search, question.options)
    known = {word for each in lists for word in re.findall(r"(?:^|[,;→>] ?| and )\W?(\w+)", each)}
    return any(item[1].isdecimal() or item[1] in known for item in items if item)


def _whole(
    reply: Reply, found: dict[Span, list[int]], keys: Sequence[tuple[Value, ...]]
) -> Iterator[Mention]:
    """Leave out what is part of a longer value or option. Of twins, take one that is exact."""
    text, done = reply.lowered, 0
    for (start, end), places in sorted(found.items(), key=lambda item: (item[0][0], -item[0][1])):
        is_value = any(map(_is_value, keys[places[0]]))
        if end <= done or _is_part_of_more(reply, start, end, places[0], is_value):
            continue
        done = end = unit.end() if (unit := _UNSAID_UNIT.match(text, end)) else end
        exactness = {place: _exactness(reply, place, start, end) for place in places}
        best = [place for place in exactness if exactness[place] == max(exactness.values())]
        letters = "".join(LETTERS[place] for place in best)
        mention = Mention(letters, start, past_markup(text, end), is_slight=is_value, is_text=True)
        yield mention._replace(is_marked=bool(exactness[best[0]][0]), is_uncertain=len(best) > 1)


def _exactness(reply: Reply, place: int, start: int, end: int) -> tuple[int, bool]:
    """The option's length if it stands there letter for letter, and whether its case fits too."""
    option, near = reply.question.options[place], slice(max(0, start - 4), end + 3)
    is_cased_alike = reply.question.given[place] in reply.cased[near]
    return len(option) if option in reply.lowered[near] else 0, is_cased_alike


# --- tram_eval/core/robust/mentions/prefilters.py -------------------------------------------------
# Tell at a glance where no option can be named, so that such text need not be cut into tokens.

_NAMING = roles_named("option ordinals none refuse")
_BEFORE_AN_OPENING = ("", *roles_named("noun line colon stop open"))
_FIRST_WORDS = re.compile(r"(?:(?:The|We) )?([A-Za-z][a-z]+) [a-z]")
_CAPITAL_BEFORE_TEXT = re.compile(r"\b([A-Z])\b[)\]}*$\"\\]*")
_NEAR = 60


@functools.lru_cache(maxsize=2048)  # Enough for a run that mixes all the languages.
def _possible_label(
    lexicon: Lexicon, labels: Labels, count: int, other_than: str
) -> re.Pattern[str]:
    """For text that keeps its case. It starts before the label, where `re` finds it soonest."""
    inside = "".join(each for each in LETTERS[:count] if labels or [each] != list(other_than))
    capital = f"[{inside}]" if other_than and inside and not labels else "[A-Z]"
    follows = lexicon.words(*MAY_FOLLOW, Role.ABOUT)
    own = "".join(f"|(?i:{re.escape(label)})" for label in labels or ())
    return re.compile(
        rf"[^A-Za-z\d\\^~](?:(?<![a-z]')(?<!\d )(?![aI] (?!{follows})[a-z]{{2}})"
        rf"(?:{capital}|[{inside.lower()}{FOREIGN_LABELS}]|[A-{LETTERS[count - 1]}]{{2,}})"
        rf"(?![A-Za-z^]|_[a-z\d{{]| ?[=+])|\d\d?[번番]|(?<=[:s] )\d\d?[.):](?: \w|\Z){own})"
    )


@functools.lru_cache(maxsize=64)
def _position_or_refusal(lexicon: Lexicon) -> re.Pattern[str]:
    place, option = any_of(lexicon.places), lexicon.words(Role.OPTION)
    return re.compile(
        rf"{place}(?=.{{0,20}}{lexicon.words(Role.OPTION, Role.ONE)})"
        rf"|{option}\W*(?:\w{{1,6}}\W+)?(?:\d|{place})|{lexicon.words(Role.NONE, Role.REFUSE)}"
    )


def may_name(reply: Reply, start: int, end: int, other_than: str = "") -> bool:
    """Whether a stretch could name an option or refuse to. If not, it need not be read."""
    question, lexicon = reply.question, reply.lexicon
    label = _possible_label(lexicon, question.labels, question.count, other_than)
    stretch = reply.cased[start - 1 : end] if start else " " + reply.cased[:end]
    if question.multiple or label.search(stretch):
        return True  # Where several may be chosen, any word may be letters run together.
    has_words = lexicon.languages or not cues_for(lexicon, _NAMING).rarest.isdisjoint(reply.words)
    return bool(has_words and _position_or_refusal(lexicon).search(reply.lowered, start, end))


def may_stop_on_a_label(reply: Reply) -> bool:
    """Whether an English reply's last words could be a label, with or without its option's text."""
    text, question = reply.cased, reply.question
    last_word = match[1][::-1] if (match := LAST_WORD.match(text[:-40:-1])) else ""
    role = reply.lexicon.role_of(last_word.lower()) if last_word else Role.WORD
    if (
        (last_word.isupper() and last_word in question.letters)
        or question.labels
        or (role and role in _NAMING + Role.ONE)
    ):
        return True
    if reply.places(Role.OPTION, max(0, len(text) - _NEAR)):
        return True
    start = max(0, len(text) - 3 * max(map(len, question.given), default=0) - _NEAR)
    labels = _CAPITAL_BEFORE_TEXT.finditer(text, start)
    places = ((LETTERS.index(label[1]), label.end()) for label in labels)
    ends = (question.end_of_text(place, reply.lowered, at) for place, at in places)
    return any(end and not reply.has_words_after(end) for end in ends)


def may_open_with_a_label(reply: Reply, other_than: str = "") -> bool:
    lexicon, labelling, before = reply.lexicon, reply.labelling, Role.LINE
    words = _FIRST_WORDS.match(reply.cased)
    if words and lexicon.role_of(words[1].lower()) == Role.WORD:
        return reply.question.multiple or words[1].lower() in labelling.places
    for match in lexicon.token.finditer(reply.lowered, 0, _NEAR):
        token, role = match[0], lexicon.role_of(match[0])
        may_be_one = token in labelling.places or not token.strip(labelling.characters)
        if may_be_one and (mention := label_at(reply, *match.span(), before)):
            is_a_part = other_than and mention.is_slight and mention.letters == "A"  # "(a) First".
            return mention.letters != other_than and not is_a_part
        if role not in _BEFORE_AN_OPENING and not (role == Role.NUMBER and before == Role.LINE):
            is_position = role == Role.ORDINALS or (before == Role.OPTION and role == Role.NUMBER)
            return reply.cased[0] == "(" or (is_position and may_name(reply, 0, _NEAR))
        before = role if role and role != Role.OPEN else before
    return False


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

    @property
    def mention(self) -> Mention:
        """Where it names its first option."""
        return self.choice.mentions[0]

    @property
    def starts_a_line(self) -> bool:
        return self.passage.roles[self.first - 1] == Role.LINE

    def before(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """What stands before its choice."""
        return self.passage.before(pattern, self.at)

    def after(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.passage.roles, self.at + 1)


Finder = Callable[[Passage], Iterable[Candidate]]
Veto = Callable[[Candidate], object]
NO_OPTION = Choice(())

# Words of the option that are not quite its text may lie between the labels of a list.
_NEXT_IN_SENTENCE = grammar("[prose colon comma is]{0,24}? ([comma and or]{1,2}) noun? (label)")
_NEXT_DOTTED = grammar("[stop colon] prose{1,24}? ([comma and or]{1,2}) (label) (?= stop [^line])")
_NEXT_IN_ROW = grammar("word () (label)")
_NEXT_IN_LINES = grammar("[^line label]{0,80} (line) (?:right | noun)? (label)")
_STARTS_LINE = grammar("line (?:right | noun)? $")
_IS_DISCUSSED = grammar("noun? (?: is? [not wrong not_after] | is [word undecided maybe] | maybe)")
_ENDS_WRONG = grammar("[^line label]{0,60} [wrong not_after] [is stop close]{0,3} line")


def one_token(passage: Passage, at: int) -> Candidate:
    return Candidate(passage, at, at, at, passage.choice(at))


def stands(found: Candidate, rule: str, vetoes: Iterable[Veto]) -> bool:
    """Whether no veto stops it. Every candidate passes here, and so into the trace."""
    stopped_by = None
    for veto in vetoes:
        if veto(found):
            stopped_by = veto.__name__
            break
    reply = found.passage.reply
    if trace := reply.trace:
        span = reply.placed(found.start, found.end)
        parts = tuple(reply.placed(each.start, each.end) for each in found.choice.mentions)
        letters = found.choice.letters
        trace.candidates.append(
            TracedCandidate(*span, trace.tier, rule, letters, parts, stopped_by)
        )
    return not stopped_by


def matching(pattern: str) -> Finder:
    """Find a pattern over roles, whose last group that matches is the choice.

    A choice that follows its cue takes in the options that are listed after it.
    """
    compiled = grammar(pattern)

    def find(passage: Passage) -> list[Candidate]:
        first = compiled.search(passage.roles)
        if not first:  # Most rules find nothing in most replies.
            return []
        return [_candidate(passage, it) for it in compiled.finditer(passage.roles, first.start())]

    return find


def _candidate(passage: Passage, match: re.Match[str]) -> Candidate:
    at = match.start(match.lastindex or 0)
    first = min(at, match.start() + (match[0][0] in Role.LINE + Role.STOP + Role.ASKS))
    found = Candidate(passage, first, at, match.end() - 1, passage.tokens[at][3] or NO_OPTION)
    return with_listed(found) if first < at and passage.roles[at] == Role.LABEL else found


def with_listed(found: Candidate) -> Candidate:
    """Take in the options that are listed after it, in its sentence or on the next lines."""
    passage, at, choice = found.passage, found.at, found.choice
    if passage.roles.find(Role.LABEL, at + 1) < 0:
        return found
    while step := _next_in_sentence(passage, at, choice) or _next_in_lines(found, at):
        following = step.end() - 1
        later = passage.choice(following)
        if later.letters <= choice.letters[-1] or passage.after(_IS_DISCUSSED, following):
            break
        is_either = choice.is_either or later.is_either or Role.OR in step[1]
        at, choice = following, Choice(choice.mentions + later.mentions, is_either)
    return found._replace(last=max(at, found.last), choice=choice) if at != found.at else found


def _next_in_sentence(passage: Passage, at: int, choice: Choice) -> re.Match[str] | None:
    step = passage.after(_NEXT_IN_SENTENCE, at) or passage.after(_NEXT_IN_ROW, at)
    if step and choice.mentions[-1].is_marked:
        return step if passage.mention(step.end() - 1).is_marked else None
    return passage.after(_NEXT_DOTTED, at) if passage.reply.question.multiple else None


def _next_in_lines(found: Candidate, at: int) -> re.Match[str] | None:
    """The next line's label, if it is written alike and neither line ends on "wrong"."""
    passage, has_text = found.passage, found.mention.has_text
    multiple = passage.reply.question.multiple
    is_an_item = found.before(_STARTS_LINE) or (multiple and has_text)
    if not is_an_item or not (step := passage.after(_NEXT_IN_LINES, at)):
        return None
    if found.after(_ENDS_WRONG) or passage.after(_ENDS_WRONG, step.end() - 1):
        return None
    is_announced = multiple and found.first < found.at and passage.roles[found.at - 1] == Role.LINE
    return step if is_announced or passage.mention(step.end() - 1).has_text == has_text else None


# --- tram_eval/core/robust/rules/vetoes.py --------------------------------------------------------
# The reasons for which a candidate is no commitment. Each rule names those that apply to it.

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
_IF_BEFORE = grammar("if [^edge but]* $ | other [right final]? colon? $")
_UNVOUCHED = grammar(
    "(?: undecided think? this? | (?<! not) undecided about? word this"
    "| [not wrong] [word about]{0,2} [this think]{1,2})"
    "[right final]? answer is noun? $ | undecided noun? $"
)
_IF_AFTER = grammar(
    "[noun right answer is final]{0,4}"
    "(?: comma? final? if | asks | comma? but this? is (?: wrong | not right? edge))"
)
# In the third person, these verbs give someone else's view.
_REPORTED = re.compile(r"\b(?:says|claims|thinks|believes)(?: \w+){1,3} answer is(?: option)?\W+\Z")
_AN_OBJECT = grammar("[word about] answer noun? choice")
_MAYBE_BEFORE = grammar("maybe [this think is answer right final noun]{0,4} $")
_DISCUSSES = grammar(
    "noun? (?: [is not maybe]+ [^edge comma because] | [word undecided think] | not)"
)
_CLAUSE_END = grammar(
    "[noun counter is close]{0,3}"
    "[edge comma colon open because but not and this about box explanation if choose_after]"
)
_UNIT = grammar("word edge")
_LIST_GOES_ON = grammar("[edge comma and or]")
_VERB_FOLLOWS = grammar("noun? (?: [is maybe]+ [^edge comma because] | not)")
_CLOSES = grammar("is? (?: [edge because open] | comma [because not this think but])")
_EQUALS = re.compile("[=≈]")
_ANY_SIGN = re.compile("[=≈→]|- ")
_AS_AN_EXAMPLE = re.compile(
    r"""(?:(?:\b(?:form|format|template|like)\b|格式)[^.!?"'`\n]{0,30}["'`](?!,)"""
    r"|\bexample\b[\w ]{0,20}:|\be\.g\.|such as|, like|of the form)"
    r""",?[\s*"'`{:]*(?:the )?(?:final |correct )?\Z"""
)
_IN_BRACKETS = grammar("[^edge] open answer noun? $")
_AS_A_NAME = grammar(
    "(?: [word this about explanation] final? answer colon | (?<! [right final]) answer) noun? $"
)
_HAS_A_VERB = grammar("(?: comma [word choice]? comma?)? [noun all]? [is not word maybe]")
_RANKING = grammar(
    "(?: label [colon comma open]{0,2} number [close comma edge]{0,4}){2,} | (?: label line){3,}"
)
_REST_OF_A_NAME = re.compile(r"-\d| [a-z]{2}")
_OTHERS_WEIGHED = 50
ALONE = grammar("stop? line")


def negated(found: Candidate) -> object:
    """As in "I don't think the answer is A" and "答えはAではない"."""
    is_cue_denied = found.passage.before(_NOT_BEFORE, found.first)
    return is_cue_denied or found.before(_NOT_BEFORE) or found.after(_NOT_AFTER)


def of_a_wrong_answer(found: Candidate) -> object:
    """As in "a wrong answer is A"."""
    return found.passage.before(_WRONG_BEFORE, found.first)


def called_wrong(found: Candidate) -> object:
    """As in "A is incorrect". Of an option's own text, that may be what is asked."""
    return not found.mention.has_text and found.after(_CALLED_WRONG)


def rejected(found: Candidate) -> object:
    """As in "A. Monday: incorrect"."""
    return found.after(_REJECTED)


def hypothetical(found: Candidate) -> object:
    """As in "if it were a leap year", "maybe", "is it A?" and "whether the answer is A"."""
    passage = found.passage
    return (
        an_example(found)
        or _is_only_mentioned(found)
        or Role.MAYBE in passage.roles[found.first : found.last]
        or Role.OTHER in passage.roles[found.first : found.at][:2]
        or passage.before(_IF_BEFORE, found.first)
        or passage.before(_MAYBE_BEFORE, found.first)
        or found.before(_UNVOUCHED)
        or found.after(_IF_AFTER)
    )


def _is_only_mentioned(found: Candidate) -> object:
    """As in "the hint says the answer is A" and "now look at answer A"."""
    reply, at = found.passage.reply, found.passage.start(found.at)
    is_an_object = _AN_OBJECT.match(found.passage.roles, found.first - 1)
    if is_an_object and not reply.lexicon.languages and reply.cased[found.start].islower():
        return True
    return _REPORTED.search(reply.lowered, max(0, at - 50), at)


def an_example(found: Candidate) -> object:
    """As in: reply in the form "Answer: A"."""
    text, start = found.passage.reply.lowered, found.start
    return start > len("e.g.") and _AS_AN_EXAMPLE.search(text, max(0, start - 60), start)


def discussed(found: Candidate) -> object:
    """As in "A is a day early": the option is the subject of a sentence."""
    return found.after(_DISCUSSES)


def runs_on(found: Candidate) -> object:
    """As in "no longer clear" and "C cells": words follow that make it something else."""
    mention = found.choice.mentions[-1]
    if mention.has_text or (mention.is_marked and not mention.is_slight and not mention.is_text):
        return False
    is_boxed_value = mention.is_slight and found.passage.roles[found.first] == Role.BOX
    return not found.after(_CLAUSE_END) and not (is_boxed_value and found.after(_UNIT))


def unmarked(found: Candidate) -> bool:
    """A letter that is not set off as a label is as often a variable or a name."""
    return not found.mention.is_marked


def slight(found: Candidate) -> bool:
    """A bare small letter or number is as often a variable or a value."""
    return found.mention.is_slight and not found.mention.is_marked


def opens_a_part(found: Candidate) -> object:
    """As in "the answers are (a) 4 hours and (b) 6 hours"."""
    mention, text = found.mention, found.passage.reply.cased
    if not (mention.is_slight and mention.is_marked and mention.letters == "A"):
        return False
    return not found.after(_LIST_GOES_ON) and "b)" in text[mention.end : mention.end + 200]


def minor(found: Candidate) -> bool:
    """Even in brackets, a small letter or a number is as often a part, a step or a state."""
    return found.mention.is_slight


def subject_of_a_verb(found: Candidate) -> object:
    """Like `discussed`, but words that may be the option's text can follow."""
    return found.after(_VERB_FOLLOWS)


def left_open(found: Candidate) -> object:
    """A letter that is not set off as a label must end its sentence, or be given a reason."""
    return unmarked(found) and not found.after(_CLOSES)


def in_an_equation(found: Candidate) -> object:
    """As in "x = B" and "x = [B]"."""
    text, mention = found.passage.reply.lowered, found.mention
    signs = _EQUALS if mention.is_marked else _ANY_SIGN
    return not mention.has_text and signs.search(text, found.start, mention.start)


def starts_a_walk(found: Candidate) -> object:
    """As in "consider each option: (A) ...", where the first label has more said of it."""
    passage, mention = found.passage, found.mention
    if mention.letters != "A" or Role.COLON not in passage.roles[found.first : found.at]:
        return False
    if len(found.choice.mentions) > 2 and found.last > found.at:
        return True
    return passage.reply.question.has_texts and not found.after(ALONE)


def names_a_thing(found: Candidate) -> object:
    """As in "Sides: 3" and "Vitamin: B. That is". In English, an answer's heading is known."""
    passage, is_english = found.passage, found.passage.reply.is_english
    if found.after(ALONE):
        return is_english and slight(found) and passage.roles[found.first] == Role.WORD
    return is_english or slight(found) or starts_a_walk(found) or found.at - found.first > 4


def in_mid_line(found: Candidate) -> bool:
    """A bare small letter or number needs a line of its own."""
    return slight(found) and not found.starts_a_line


def where_several_count(found: Candidate) -> bool:
    """There, the wrong options are named beside the right ones."""
    return found.passage.reply.question.multiple


def names_a_party(found: Candidate) -> bool:
    """As in "B公司向A公司": the word after it follows another letter too."""
    passage, mention = found.passage, found.mention
    if mention.is_marked or passage.roles[found.at + 1] != Role.WORD:
        return False
    text = passage.reply.lowered
    noun = text[mention.end : mention.end + 2 + (text[mention.end] == " ")]
    others = (passage.mention(at) for at in passage.labels()[:_OTHERS_WEIGHED])
    return not noun.isascii() and any(
        each.letters != mention.letters and text.startswith(noun, each.end) for each in others
    )


def only_names(found: Candidate) -> object:
    """As in "(answer C)" and "why this answer: A is early". Any real commitment goes before it."""
    is_an_aside = found.before(_IN_BRACKETS)
    return is_an_aside or (found.before(_AS_A_NAME) and found.after(_HAS_A_VERB))


def in_a_ranking(found: Candidate) -> object:
    """As in "A: 10%, B: 70%", or labels out of their order on one line after another."""
    passage = found.passage
    for match in () if passage.reply.question.multiple else _RANKING.finditer(passage.roles):
        if match.start() <= found.at < match.end():
            order = [it.letters for *_, it in passage.tokens[slice(*match.span())] if it]
            return Role.NUMBER in match[0] or sorted(order) == sorted(set(order)) != order
    return False


def may_be_a_name(found: Candidate) -> object:
    """As in "B-52" and "C major"."""
    mention, text = found.choice.mentions[-1], found.passage.reply.cased
    is_bare = not (mention.is_marked or mention.is_text)
    is_joined = is_bare and _REST_OF_A_NAME.match(text, mention.end)
    return is_joined and (is_joined[0][0] == "-" or found.after(_UNIT))


# --- tram_eval/core/robust/rules/lists.py ---------------------------------------------------------
# Tell a choice from an item of a list, or of a walk through the options.

_NEXT_ITEM = grammar("[^label explanation]{0,200}? [line stop] noun? (label) (?! is)")
_EARLIER_ITEM = grammar(
    "line noun? (label) (?: [^line] | line (?! noun? label))* (?<! link) line noun? $"
)
_STARTS_ITEM = grammar("[line] noun? $")
_IS_RIGHT = grammar("noun? is final? [right answer]")
# The nearest cue before a list's first line speaks of the options or of weighing them.
_ANNOUNCES_A_LIST = grammar(
    "(?: (?<! [right final choose]) (?<! [right final] answer) option | all | undecided"
    "| explanation) [^right final choose is answer so edge label]* "
    "(?: stop | (?<! is) colon)? line+ noun? $"
    "| (?: answer option [^edge]+ | option about answer) colon? line+ noun? $"
)
_NAMES_ITS_CHOICE = re.compile(r"(?:\A|\n)\W*(?:answer )?(?:option|choice|selection)\**:\W*\Z")
_STATED_ABOVE = grammar("(?: is | answer | right noun | box | choose) colon? line+ noun? $")
_ASKED_ABOVE = re.compile(r"\?\s*\n\W*\Z")
_ANSWER_ABOVE = grammar("[answer right choose] [^edge]* line+ noun? $")
_CONCLUDES_NOTHING = grammar("edge [^edge right final so choose]* line+ noun? $")
# A heading that sets out to find the answer. One that ends on "is" gives it.
_SEEKS_THE_ANSWER = grammar(
    "(?: undecided | about [word choose] (?= right [answer noun] | [answer noun] right))"
    "[^edge so final]* [^edge so final is colon] colon? line+ noun? $"
)
# An unknown verb may seek the answer or give it, as "determine" and "voici" do.
_HANDLES_THE_ANSWER = grammar(
    "[word choose] (?: right [answer noun] | [answer noun] right) [^edge is]* line+ noun? $"
)
_HEADING_REACH = 80  # Characters.
_LED_TO = grammar("colon line+ noun? $")


def listed(found: Candidate) -> bool:
    """The label heads a list of the options or a walk through them, or it ends such a list."""
    passage, mention = found.passage, found.mention
    inline = passage.choice(found.at)
    if inline.mentions[1:] or mention.letters[1:]:
        is_whole = inline.letters == passage.reply.question.letters
        return is_whole and found.first == found.at and mention.has_text
    if mention.is_text or not found.before(_STARTS_ITEM):
        return False
    return starts_a_list(found) or _follows_an_item(found) or _leads_to_an_item(found)


def is_half_quoted(reply: Reply, mention: Mention) -> bool:
    """The reply stops inside the text of the option that it has just named."""
    if not mention.has_text or mention.end < len(reply.lowered):
        return False
    option = reply.question.option(LETTERS.index(mention.letters))
    return _alphanumeric(option) not in _alphanumeric(reply.lowered[mention.start :])


def _alphanumeric(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _is_a_first_item(found: Candidate) -> bool:
    mention = found.mention
    is_the_first_option = mention.letters == "A" and not mention.is_text
    return is_the_first_option and found.at > 2 and bool(found.before(_STARTS_ITEM))


def _breaks_off_later(found: Candidate) -> bool:
    """A reply that stops on the option's text may only lack its full stop."""
    reply = found.passage.reply
    return reply.has_words_after(found.mention.end) and reply.breaks_off


@functools.cache
def _speaks_of_several_answers() -> re.Pattern[str]:
    words = any_of(in_every_language("answers"))
    return re.compile(rf"{words}[^\n.:]*:\W*(?:\w+ \W*)?\Z")


def _is_one_of_the_answers(found: Candidate) -> bool:
    """Where only one may be chosen, "let us check each answer:" means the options."""
    reply, start = found.passage.reply, found.mention.start
    if reply.question.multiple or not found.before(_CONCLUDES_NOTHING):
        return False
    near = max(0, start - _HEADING_REACH)
    return bool(_speaks_of_several_answers().search(reply.lowered, near, start))


def _is_announced_as_an_item(found: Candidate) -> bool:
    """As in "let us look at the options:", or a question, and then A on the next line."""
    if not _is_a_first_item(found):
        return False
    text, start = found.passage.reply.lowered, found.mention.start
    near = max(0, start - 40)
    if found.before(_ANNOUNCES_A_LIST):
        return not _NAMES_ITS_CHOICE.search(text, near, start)
    if found.mention.has_text and _ASKED_ABOVE.search(text, near, start):
        return True
    # Unless its text is known, the words after the label may be that text, and no more.
    opens_a_search = found.mention.has_text and found.before(_SEEKS_THE_ANSWER)
    is_announced = opens_a_search or _is_one_of_the_answers(found)
    return bool(is_announced) and _breaks_off_later(found)


def starts_a_list(found: Candidate) -> bool:
    """The first option starts a line, where the others would have followed had there been room."""
    if not _is_a_first_item(found) or found.after(_IS_RIGHT):
        return False
    if _is_announced_as_an_item(found):
        return True
    reply = found.passage.reply
    says_more = not found.after(ALONE) or is_half_quoted(reply, found.mention)
    return says_more and not reply.is_finished and not found.before(_STATED_ABOVE)


def may_start_a_list(found: Candidate) -> bool:
    """It may as well be a choice, but no other option is named, and the reply stops in its line."""
    passage, reply = found.passage, found.passage.reply
    if not found.choice.mentions or found.choice.letters != "A" or not found.before(_STARTS_ITEM):
        return False
    if any(passage.choice(at).letters != "A" for at in passage.labels()):
        return False
    if _is_announced_as_an_item(found):
        return True
    mention = found.mention
    rest = reply.cased[mention.end :]
    if reply.has_words_after(mention.end):
        heads_an_item = mention.has_text or mention.is_slight or rest.startswith(":")
        return heads_an_item and "\n" not in rest and reply.breaks_off
    # "(A)" or "A." alone is also how an item starts.
    is_punctuated = mention.end - mention.start > 1 or rest.startswith(".") or mention.is_slight
    is_led_to = found.before(_LED_TO) or reply.cased.endswith((")", "1."))
    is_bare_item = is_punctuated and not mention.has_text and found.at > 2
    return bool(is_bare_item and is_led_to and not found.before(_ANSWER_ABOVE))


def may_open_a_search(found: Candidate) -> bool:
    """As under "Choose the correct answer:", where the reply breaks off in the first option."""
    if not (found.choice.mentions and _is_a_first_item(found)):
        return False
    return bool(found.before(_HANDLES_THE_ANSWER)) and _breaks_off_later(found)


def _follows_an_item(found: Candidate) -> bool:
    passage, at, mention = found.passage, found.at, found.mention
    earlier = _EARLIER_ITEM.search(passage.roles, max(0, at - 200), at)
    previous = passage.mention(earlier.start(1)) if earlier else None
    if not previous or previous.letters >= mention.letters:
        return False
    is_next = ord(previous.letters[-1]) + 1 == ord(mention.letters)
    return is_next or (previous.has_text and mention.has_text and found.first == at)


def _leads_to_an_item(found: Candidate) -> bool:
    passage, at, mention = found.passage, found.at, found.mention
    question = passage.reply.question
    if not (item := passage.after(_NEXT_ITEM, at)):
        return False
    if question.multiple and found.last > at:
        # The whole list was taken in. Only lines that say no more than the options choose them.
        return found.first == at and found.choice.letters == question.letters
    following, is_alone = item.start(1), passage.after(ALONE, at)
    is_explained = passage.mention(following).has_text or rejected(one_token(passage, following))
    stands_apart = is_alone and not passage.after(ALONE, following)
    if stands_apart and (is_explained or mention.letters != "A"):
        return False  # A choice, and then a walk through the options.
    later = passage.choice(following).letters
    is_next_line = passage.roles.count(Role.LINE, at, following) <= 1
    if is_next_line and question.has_texts and not mention.has_text and not is_alone:
        return later != mention.letters
    return later > mention.letters and (is_next_line or mention.letters + later == "AB")


# --- tram_eval/core/robust/rules/conclusions.py ---------------------------------------------------
# With no statement to go by: the one option that the opening or the conclusion puts forward.

CONCLUDING, ENDING = "concluding text", "last word"
# A sentence runs on past a colon at the end of a line.
_SENTENCE = grammar("(?: [^edge] | (?<= link) line)+ asks?")
_EARLIER = grammar(".* (?: [stop asks] | (?<! link) line)")
_LONGEST = 400  # Roles.
_UNDECIDED = grammar("[asks undecided refuse none]")
_SUMS_UP = grammar("[so answer right]")
_LINKED = grammar("[link so think choose] [about noun open line maybe]{0,3} $")
_SO_CLAUSE = grammar("so [^edge number colon]* $")
_IN_PASSING = grammar("(?: passing | ordinals [and or]) $")
_COMPARED = grammar("passing noun? $")
_FAULTED = grammar("[^edge but because label]* [wrong not_after] | [prose is maybe]{0,4} not")
_AMONG_THE_WRONG = grammar("wrong [noun answer is]+ $")
_DENIED_BEFORE = grammar("not [^comma but]* $")
_DENIED_AFTER = grammar("is? not")
_VALUE_ENDS = grammar("word? close? [edge because this not open comma]")
_SET_APART = grammar("[edge comma is close]")
_OPENING = grammar("line [about so]? (text) (?: [edge comma colon open because] | is edge)")
_NEXT_IS_LISTED = grammar("edge+ (text) [edge colon]")
_ENDS_A_CLAUSE = grammar(
    "noun? close? (?: this is | is? right)? (?: [edge because open]| comma [^word about all label])"
)
_ENDS_A_SENTENCE = grammar("edge+ $ | comma not")
_with_any_cue = matching("(?: [answer field box] link*)? (choice)")
_SET_ASIDE = grammar("[because wrong other not] [^edge comma but colon]* colon? $")
_NAMES = grammar("choice")
_COMPARES = re.compile(r"\b(?:more|most|better|best|closer|closest|same|\w+er than)\b")
_FAVOURS = re.compile(r"\b(?:also|as well|equally|too[.,!]|too$|better|more sense)")
_DIGIT = re.compile(r"\d")
_SUMS = re.compile(r"[=\\^_<>]")


def sentence_of(found: Candidate) -> tuple[int, int]:
    roles = found.passage.roles
    earlier = _EARLIER.match(roles, max(0, found.at - _LONGEST), found.at)
    rest = _SENTENCE.match(roles, found.at, found.at + _LONGEST)
    return earlier.end() if earlier else 0, rest.end() if rest else found.at + 1


def undecided(found: Candidate) -> object:
    """As in "I cannot tell whether it is Monday"."""
    return _UNDECIDED.search(found.passage.roles, *sentence_of(found))


def denied(found: Candidate) -> object:
    """As in "it is not Monday". A conclusion is exempt, as the question may ask what is not."""
    passage, (first, _) = found.passage, sentence_of(found)
    if _SUMS_UP.search(passage.roles, first, found.at):
        return False
    is_linked = found.before(_LINKED)
    is_denied = not is_linked and _DENIED_BEFORE.search(passage.roles, first, found.at)
    return is_denied or found.after(_DENIED_AFTER)


def faulted(found: Candidate) -> object:
    """As in "option B seems to me too late" and "the wrong options are A and C"."""
    is_bare_label = not (found.mention.is_text or found.mention.has_text)
    return is_bare_label and (found.after(_FAULTED) or found.before(_AMONG_THE_WRONG))


def in_passing(found: Candidate) -> object:
    """It follows a word such as "after" or "than", or is a text that is too short to tell."""
    mention = found.mention
    if not mention.is_text:
        return found.before(_COMPARED)
    size = mention.end - mention.start
    is_short = size <= 3 and not mention.is_slight
    is_lost = is_short and not (size > 1 and found.after(_SET_APART))
    return is_lost or found.before(_IN_PASSING)


def in_a_calculation(found: Candidate) -> bool:
    """A value counts where it is the sentence's point, or its last number."""
    passage, mention, (first, last) = found.passage, found.mention, sentence_of(found)
    size = mention.end - mention.start
    if not (mention.is_text and mention.is_slight) or size > 24:
        return False
    text, start, end = passage.reply.lowered, passage.start(first), passage.end(last - 1)
    is_point = found.before(_LINKED) and found.after(_VALUE_ENDS)
    is_last = not _DIGIT.search(text, found.end, end)
    if "=" in text[start:end]:
        return not (is_last and (is_point or found.before(_SO_CLAUSE)))
    is_telling = size > 2 or _SUMS_UP.search(passage.roles, first, last)
    return not (is_point or (is_last and is_telling and not _SUMS.search(text, start, end)))


def is_symbol(found: Candidate) -> bool:
    """In "the energy (E)", the letter stands for the word before it."""
    passage, mention = found.passage, found.mention
    text = passage.reply.lowered
    word = text[max(0, mention.start - 30) : mention.start].rstrip("( ").rpartition(" ")[2]
    is_initial = len(word) > 3 and word[0] == text[mention.start] and not mention.has_text
    return is_initial and passage.roles[found.at - 1] in Role.WORD + Role.NUMBER


_OF_THE_SENTENCE = (undecided, hypothetical, listed)
_OF_ONE_MENTION = (negated, rejected, of_a_wrong_answer, denied, in_passing, in_a_calculation)


def _named_in(passage: Passage, first: int, last: int) -> list[Candidate]:
    """A sentence's marked labels, or else its options' texts, or else its bare letters."""
    places = _NAMES.finditer(passage.roles, first, last)
    named = [one_token(passage, match.start()) for match in places]
    texts = [each for each in named if each.mention.is_text]
    labels = [each for each in named if each not in texts and not is_symbol(each)]
    marked = [each for each in labels if each.mention.is_plain]
    if marked or texts or not passage.reply.question.are_lettered:
        return marked or texts
    return [each for each in labels if not each.mention.is_slight and len(each.choice.letters) == 1]


def _put_forward(passage: Passage, first: int, last: int) -> Candidate | None:
    """The one option that a sentence puts forward."""
    named = _named_in(passage, first, last)
    if not all(stands(each, CONCLUDING, _OF_THE_SENTENCE) for each in named[:1] + named[1:][-1:]):
        return None
    kept = [each for each in named if stands(each, CONCLUDING, (*_OF_ONE_MENTION, faulted))]
    if len({each.choice.letters for each in kept}) > 1:
        kept = [each for each in kept if each.before(_LINKED)]
    return kept[-1] if len({each.choice.letters for each in kept}) == 1 else None


def _is_incidental(found: Candidate) -> object:
    """As in "a trap is C", and the "(2)" of a citation."""
    is_a_number = minor(found) and not found.after(_ENDS_A_SENTENCE)
    is_a_symbol = not found.mention.is_text and is_symbol(found)
    return is_a_number or is_a_symbol or found.before(_SET_ASIDE)


def last_named(passage: Passage) -> Iterator[Candidate]:
    """The option on which a reply ends: the last that it names, and does not dismiss."""
    named = reversed(list(_with_any_cue(passage)))
    vetoes = (_is_incidental, *_OF_ONE_MENTION, hypothetical, listed)
    if found := next((each for each in named if not any(it(each) for it in vetoes)), None):
        text = passage.reply.lowered
        is_alone = len(_NAMES.findall(passage.roles, *sentence_of(found))) == 1
        is_the_point = (is_alone or found.before(_LINKED)) and found.after(_ENDS_A_CLAUSE)
        if is_the_point or _FAVOURS.search(text, found.end, sentence_end(text, found.end)):
            yield found


def _has_no_rival(found: Candidate) -> bool:
    passage, reply, mention = found.passage, found.passage.reply, found.mention
    if mention.is_slight:  # Later working may supersede a value.
        return not _DIGIT.search(reply.lowered, found.end)
    if found.before(_LINKED):
        return True
    if not mention.is_text:
        is_alone = all(passage.choice(at).letters == mention.letters for at in passage.labels())
        return is_alone and bool(
            mention.has_text or reply.question.are_lettered or found.after(_SET_APART)
        )
    options = zip(reply.question.letters, reply.question.options, strict=True)
    return all(
        letter in mention.letters for letter, text in options if text and text in reply.lowered
    )


def _opening_text(passage: Passage) -> Candidate | None:
    """An option's text as the first words: "Tuesday. The post takes a day."."""
    if not (match := _OPENING.match(passage.roles)):
        return None
    at = match.start(1)
    found = one_token(passage, at)
    second = passage.after(_NEXT_IS_LISTED, at)
    if second and passage.choice(second.start(1)).letters != found.choice.letters:
        return None
    return None if rejected(found) else found


def only_text(passage: Passage) -> Iterator[Candidate]:
    texts = [at for at, role in enumerate(passage.roles) if role == Role.TEXT]
    if len({passage.choice(at).letters for at in texts}) == 1:
        yield one_token(passage, texts[0])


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
    concludes = _SUMS_UP.search(roles, *sentences[-1])
    if closing and concludes and (concludes[0] != Role.SO or concludes.start() < closing.at):
        return closing
    if opening or (not closing and _UNDECIDED.search(roles, *sentences[-1])):
        return opening
    # A conclusion that gives a value of its own leaves no room for an earlier one.
    if concludes and Role.NUMBER in roles[slice(*sentences[-1])]:
        return None
    if _SUMS_UP.search(roles, *sentences[-2]) and (found := _put_forward(passage, *sentences[-2])):
        return found
    return _only_one_put_forward(passage, sentences, closing)


def _only_one_put_forward(
    passage: Passage, sentences: list[tuple[int, int]], closing: Candidate | None
) -> Candidate | None:
    """Where nothing is marked as the conclusion, the reply must speak for one option alone."""
    end_of_first = passage.end(sentences[0][1] - 1)
    if "**" in passage.reply.lowered[:end_of_first]:
        return None  # What the first sentence sets in bold weighs more than a passing mention.
    first = _put_forward(passage, *sentences[0])
    if first and first.at == 1 and _COMPARES.search(passage.reply.lowered, first.end, end_of_first):
        return first  # As in "Box B fits more closely. Box A is too small".
    alone = [each for each in (closing, first) if each and _has_no_rival(each)]
    if not alone and passage.roles.count(Role.TEXT) == 1:
        inner = (_put_forward(passage, *sentence) for sentence in sentences[1:-1])
        alone = [each for each in inner if each and each.mention.is_text and _has_no_rival(each)]
    return alone[0] if len({each.choice.letters for each in alone}) == 1 else None


# --- tram_eval/core/robust/rules/endings.py -------------------------------------------------------
# Where nothing else decides: the option that a finished reply names last, in any language.

LAST_NAMED = "named last"
_CLOSE_TO_THE_END = 160  # Characters. A bare letter that is farther off is seldom a choice.
_WORD_BEFORE = re.compile(r"([^\W\d]+) \W{0,3}\Z")
# In English, a word before a bare letter is a noun, as in "plan B", unless it has a verb's form.
_VERB_BEFORE = re.compile(
    r"(?:(?:\b(?:i|we|will|shall|would|should|must|just)|'ll|'d|let's) \w+"
    r"|\w\w[^\Wsuia]s|\w{3}ing|\w{3}ed) \W{0,3}\Z"
)
_IN_LABEL_MARKS = re.compile(r"(?<![\w)(])\(\w\)|\s\w\)(?!\()|\*\*\w\*\*|<\w>")
_LINE_STARTS = re.compile(r"(?:\A|\n)\W*\Z")
_A_WORD = re.compile(r"(?<![\\\w])[^\W\d]{3}")
_FORMULA = re.compile(r"[=^_$∴⊃≤≥≅]|\\\S|[A-Z]/\W|\w\[")
_CLAUSE_ENDS = grammar("[noun counter is close]{0,3} [edge comma because open]")
_AN_ITEM = grammar("line option? (label)")
_IS = grammar("is")
_LEADS_TO_IT = grammar("[word is about option] $")
_CANNOT_TELL = grammar("[undecided refuse none]")
_CONFIRMED = grammar("asks line? [word right]{1,2} edge* $")
_OPENS_ITS_SENTENCE = grammar("[edge colon] (?: [so but and answer] comma?)? option? $")
_FOLLOWS_ONE_WORD = grammar("edge [word thing] $")
_PRAISED = grammar("[^edge not]* right")
_IS_THE_ONLY_OPENING = grammar("line noun? label [^label]* $")
_GIVES_A_VALUE = grammar("[so answer box] [^edge]* [number text]")
_ARE_WRONG = grammar("noun is (?: not right | wrong) edge")
_EVERY_ONE = re.compile(r"\b(?:both|all)(?: of)?(?: the)? \Z")


def _is_called_an_option(found: Candidate) -> bool:
    """As in "option B", "the second one" and "B. Tuesday"."""
    passage, mention = found.passage, found.mention
    is_named = Role.OPTION in passage.roles[found.at - 1 : found.at + 2]
    has_words = mention.is_marked and _A_WORD.search(
        passage.reply.cased, mention.start, mention.end
    )
    return not mention.is_slight and bool(is_named or has_words)


def _follows_its_noun(found: Candidate) -> bool:
    """The word before the letter is what it is the name of, as in "plan B"."""
    reply, start = found.passage.reply, found.mention.start
    near = max(0, start - 40)
    if not (word := _WORD_BEFORE.search(reply.cased, near, start)):
        return False
    if reply.lexicon.role_of(word[1].lower()) != Role.WORD:
        return False
    opens_a_line = _LINE_STARTS.search(reply.cased, max(0, word.start() - 12), word.start())
    is_a_proper_name = word[1].istitle() and not opens_a_line
    if is_a_proper_name and found.after(_CLAUSE_ENDS):
        return True
    if reply.is_english:
        return not _VERB_BEFORE.search(reply.lowered, near, start)
    letters_after = re.findall(rf"(?i:\b{word[1]}) ([A-Z])\b", reply.cased)
    return len(set(letters_after)) > 1


def had_its_turn(found: Candidate) -> bool:
    """It headed an item of an earlier list, so the reply has come back to it."""
    passage = found.passage
    items = (match.start(1) for match in _AN_ITEM.finditer(passage.roles, 0, found.at))
    own = (at for at in items if passage.choice(at).letters == found.choice.letters)
    return any(passage.mention(at).is_marked or passage.roles[at + 1] == Role.COLON for at in own)


def _is_a_variable(found: Candidate) -> bool:
    """It stands in a formula, or is spoken of in a reply that has any."""
    passage, text = found.passage, found.passage.reply.cased
    if passage.roles[found.at - 1] == Role.NUMBER:
        return True
    if not found.after(_CLAUSE_ENDS) and not had_its_turn(found):
        return bool(_FORMULA.search(text))
    first, last = sentence_of(found)
    return bool(_FORMULA.search(text, passage.start(first), passage.end(last - 1)))


def _is_another_word(found: Candidate) -> bool:
    """As in "A man", "C'est" and the "A:" that answers a "Q:"."""
    reply, mention = found.passage.reply, found.mention
    if reply.cased[mention.end - 1] == "'" and reply.cased[mention.end : mention.end + 1].isalpha():
        return True
    may_be_one = reply.is_english and reply.lowered[mention.start] in reply.lexicon.roles
    return may_be_one and not found.after(_CLAUSE_ENDS) and not found.after(_IS)


def _names_an_option(found: Candidate) -> bool:
    """A letter may also be a unit, a variable, a name or a word."""
    reply, mention = found.passage.reply, found.mention
    if _is_called_an_option(found) or (reply.question.are_lettered and not mention.is_slight):
        return True
    is_set_off = _IN_LABEL_MARKS.search(reply.cased, max(0, mention.start - 2), mention.end + 1)
    if is_symbol(found) or (mention.is_slight and (reply.is_english or not is_set_off)):
        return False
    if is_set_off:
        return True
    if _is_another_word(found):
        return False
    if found.at == 1 and not reply.is_english:
        return True
    is_far_off = reply.is_english and len(reply.cased) - mention.end > _CLOSE_TO_THE_END
    return not (is_far_off or _is_a_variable(found) or _follows_its_noun(found))


def left_undecided(found: Candidate) -> object:
    """As in "I cannot tell if it is B". A question counts if one plain word then answers it."""
    roles = found.passage.roles
    first, last = sentence_of(found)
    if roles[last - 1] == Role.ASKS:
        return not _CONFIRMED.match(roles, last - 1)
    return _CANNOT_TELL.search(roles, first) or hypothetical(found)


def superseded(found: Candidate) -> object:
    """A later conclusion gives a value and no option's label, or rejects all the options."""
    roles = found.passage.roles
    _, end = sentence_of(found)
    if _GIVES_A_VALUE.search(roles, end):
        return True
    text = found.passage.reply.lowered
    starts = (found.passage.start(each.start()) for each in _ARE_WRONG.finditer(roles, end))
    return any(_EVERY_ONE.search(text, max(0, start - 20), start) for start in starts)


def _opens_its_sentence(found: Candidate) -> bool:
    """As "Option B" does, and "Image (B)"."""
    may_be_a_subject = found.mention.is_marked or not found.after(_CLAUSE_ENDS)
    is_a_name = may_be_a_subject and found.before(_FOLLOWS_ONE_WORD)
    return bool(is_a_name or found.before(_OPENS_ITS_SENTENCE))


def _is_a_step_of_a_walk(found: Candidate, earlier: list[Candidate]) -> bool:
    """It opens its sentence, as the options before it did, and has not had its turn yet."""
    if found.choice.mentions[1:]:
        return listed(found)
    letter = found.choice.letters[0]
    if not _opens_its_sentence(found):
        return False
    subjects = [each for each in earlier if _opens_its_sentence(each)]
    steps = [each for each in subjects if each.mention.is_marked >= found.mention.is_marked]
    if not steps or steps[-1].choice.letters[-1] >= letter:
        return starts_a_list(found)
    if found.mention.has_text or found.passage.roles[found.at + 1] == Role.COLON:
        return True
    is_next = ord(steps[-1].choice.letters[-1]) + 1 == ord(letter)
    # The others' faults leave the last option, or one that is praised.
    is_left = letter == found.passage.reply.question.letters[-1] or found.after(_PRAISED)
    return is_next and not (is_left and faulted(steps[-1]))


def left_unfinished(found: Candidate) -> bool:
    """A reply that breaks off has no ending, though a label may open it and have no rival."""
    reply = found.passage.reply
    is_plain = found.mention.is_marked or found.before(_LEADS_TO_IT)
    if (is_plain and not reply.has_words_after(found.end)) or not reply.breaks_off:
        return False
    return reply.is_english or not _IS_THE_ONLY_OPENING.match(found.passage.roles)


_DISMISSED = (negated, rejected, of_a_wrong_answer, denied, faulted, in_passing, left_undecided)


def named_last(passage: Passage) -> Iterator[Candidate]:
    """The one option that is not dismissed in the last sentence that names any."""
    labels = (one_token(passage, at) for at in passage.labels())
    named = list(filter(_names_an_option, labels))
    if not named:
        return
    start, _ = sentence_of(named[-1])
    earlier = [each for each in named if each.at < start]
    in_sentence = named[len(earlier) :]
    kept = [each for each in in_sentence if stands(each, LAST_NAMED, _DISMISSED)]
    chosen = {each.choice.letters for each in kept}
    is_one = len(chosen) == 1 and (len(chosen.pop()) == 1 or passage.reply.question.multiple)
    if is_one and not _is_a_step_of_a_walk(kept[0], earlier):
        yield kept[-1]


# --- tram_eval/core/robust/rules/triggers.py ------------------------------------------------------
# Work out from a pattern which words to look for, so that no rule can be passed over.

_ONE_ROLE = re.compile(r"\[\^?[^\]]+\]|\{[\d,]+\}|[^()|?*+!:<]")
_INNERMOST = re.compile(r"\((\?<?!|\?:)?([^()]*)\)")
_OPTIONAL = re.compile(r"[yn](?:[?*]|\{0[\d,]*\})")


_A_TERM = re.compile(r"(?:\[[^\]]+\]|.)(?:[?*+]|\{[\d,]+\})*")
_IS_WIDE = re.compile(f"[{roles_named('choice beyond line')}^<!]")
_PLAIN_WORDS = re.compile(f"{Role.WORD}{Role.WORD}+")
_AROUND = 32  # Characters on each side of a cue.


class Trigger(NamedTuple):
    """A match has one of these roles, as part of this short wording if there is one."""

    roles: str = ""
    wording: str = ""


def _can_match_without(pattern: str, absent: str) -> bool:
    """Reduce each part of the pattern to y, where it could match, or else to n."""

    def role(match: re.Match[str]) -> str:
        if match[0][0] == "{":
            return match[0]
        return "n" if set(match[0].strip("[]")) <= set(absent) else "y"

    def group(match: re.Match[str]) -> str:
        ways = _OPTIONAL.sub("y", match[2]).split("|")
        return "y" if "!" in (match[1] or "") or any("n" not in way for way in ways) else "n"

    reduced = _ONE_ROLE.sub(role, re.sub(r"\(\?<?=", "(?:", f"({pattern})"))
    while len(reduced) > 1:
        reduced = _INNERMOST.sub(group, reduced)
    return reduced == "y"


def _outermost(pattern: str) -> Iterator[str]:
    depth, start = 0, 0
    for match in _A_TERM.finditer(pattern):
        depth += (match[0][0] == "(") - (match[0][0] == ")")
        if not depth:
            yield pattern[start : match.end()]
            start = match.end()


def trigger_of(pattern: re.Pattern[str]) -> Trigger:
    """The rarest roles of which each match has one. With no word, only a label is left to find."""
    cues = CUE_ROLES
    if _can_match_without(pattern.pattern, cues):
        return Trigger(Role.LABEL)
    for role in CUE_ROLES:
        if not _can_match_without(pattern.pattern, cues.replace(role, "")):
            cues = cues.replace(role, "")
    terms = list(_outermost(pattern.pattern))
    short = (each for each in terms if "|" not in terms and not _IS_WIDE.search(each))
    return Trigger(cues, next((each for each in short if not _can_match_without(each, cues)), ""))


class Triggers:
    """Finds the places where any of some rules could fire."""

    def __init__(self, triggers: Iterable[Trigger]) -> None:
        pairs = sorted({(role, wording) for roles, wording in triggers for role in roles})
        self.roles = "".join(dict(pairs))
        alone = (role for role, wording in pairs if re.fullmatch(wording or role, role))
        self._enough = "".join(dict.fromkeys(alone))  # These need no words round them.
        self._others = "".join(role for role in self.roles if role not in self._enough)
        wordings = {wording for role, wording in pairs if role in self._others}
        self._wording = re.compile("|".join(sorted(wordings)))
        self._cues = cues_for(lexicon_of(()), self.roles)
        self._key = f"{self.roles} {self._wording.pattern}"

    def places(self, reply: Reply, after: int = 0) -> list[int]:
        if reply.is_prose and self._cues.go_by_words and self._cues.rarest.isdisjoint(reply.words):
            return []
        if (found := reply.passages.get(self._key)) is None:
            found = reply.passages[self._key] = self._all_places(reply)
        return found[bisect.bisect_left(found, after) :] if after else found

    def _all_places(self, reply: Reply) -> list[int]:
        found = reply.places(self._enough)
        if self._others and (others := reply.places(self._others)):
            found += (at for at in others if self._is_worded(reply, at))
            found.sort()
        return found

    def _is_worded(self, reply: Reply, at: int) -> bool:
        lexicon = reply.lexicon
        around = _AROUND if reply.lowered[at] < UNSPACED[0] else _AROUND // 4
        words = lexicon.token.findall(reply.lowered, max(0, at - around), at + around + 6)
        roles = _PLAIN_WORDS.sub(Role.WORD, "".join(map(lexicon.role_of, words)))
        return bool(self._wording.search(roles))


# --- tram_eval/core/robust/rules/scopes.py --------------------------------------------------------
# The stretches of a reply on which a tier's rules are tried and those that recap others.

_STARTS_STATEMENT = grammar("line (?: [label beyond] [colon stop])? final? $")
_STARTS_HEADING = grammar("line word $")
_PART = re.compile(
    r"\s\(?(?:[b-f]|ii|iii|iv)\)\s|\b[Pp]art \(?(?:[b-fB-F2-6]|ii|II)\b|\b[Ss]econd\b"
)
# A question that shows no second thoughts, with or without its options.
_NEW_QUESTION = grammar(
    "stop? line [^edge revise but so right wrong label]+ asks line (?: label [^line]* line)* word?"
)
_KEY_LINES = 3
# A sentence with one of these speaks of options, and shows what their labels elsewhere mean.
_OF_OPTIONS = roles_named("answer box option counter choose choose_after right wrong revise")
_WITHOUT_THOSE = str.maketrans("", "", _OF_OPTIONS + Role.LABEL)
_DOTTED = re.compile(r"\W\w\. +\w")
LIST_REACH = 600  # How far after its cue a list may reach.
_AFTERTHOUGHT, _ENDING = 120, 60  # Characters.
_LAST_LINES = 600
_BOLD = re.compile(r"\*\*(\S[^*\n]*)\*\*")
_HEADING = 40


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
        and not a.mention.is_slight
        and not {Role.REVISE, Role.BUT} & set(passage.roles[a.last : b.first])
        and _PART.search(passage.reply.cased, a.end, b.start)
        for a, b in itertools.pairwise(statements)
    )


def _statements(reply: Reply, cues: list[int]) -> list[Span]:
    """The sentences at these cues. A list that follows is taken in, as is the rest of "E. coli"."""
    text, more = reply.lowered, []
    spans = sentences_at(text, cues)
    for start, end in spans:
        if reply.question.multiple or "\n" in text[start : end - 1]:
            more += reply.labelling.set_off(reply.cased, end, end + LIST_REACH)
        if _DOTTED.match(text, end - 3):
            more.append(end + 1)
    return sentences_at(text, sorted(cues + more)) if more else spans


def at_cues(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    """The sentences with a cue that could name an option, and those that part them."""
    if reply.question.multiple:  # There, a statement is weighed with the verdicts.
        return discussion(reply, triggers) if triggers.places(reply) else None
    if (cues := tuple(triggers.places(reply))) and cues not in reply.passages:
        naming = [at for at in cues if may_name(reply, *point_at(reply.lowered, at))]
        parting = reply.places(Role.RECAP + Role.REVISE, naming[0]) if naming else []
        spans = _statements(reply, sorted(naming + parting))
        reply.passages[cues] = Passage(reply, spans) if spans else None
    return reply.passages.get(cues)


def discussion(reply: Reply, triggers: Triggers, after: int = 0) -> Passage | None:
    """The sentences with a cue or a label that is set off."""
    if (roles := _OF_OPTIONS + triggers.roles.translate(_WITHOUT_THOSE)) not in reply.passages:
        labels = reply.places(Role.LABEL)
        spans = sentences_at(reply.lowered, sorted(reply.places(roles) + labels))
        is_telling = labels or any(may_name(reply, *each) for each in spans)
        reply.passages[roles] = Passage(reply, spans) if is_telling else None
    return reply.passages[roles]


def last_lines(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    """How a reply ends, and the sentences before that in which a label is set off."""
    text, end = reply.lowered, len(reply.lowered)
    if reply.is_english and reply.breaks_off and not may_stop_on_a_label(reply):
        return None
    start = sentence_start(text, max(0, end - _LAST_LINES))
    earlier = sentences_at(text, [at for at in reply.places(Role.LABEL) if at < start])
    if not earlier and not may_name(reply, start, end):
        return None
    spans = [(first, min(last, start)) for first, last in earlier]
    return Passage(reply, [*spans, (start, end)])


def first_words(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    return discussion(reply, triggers) if may_open_with_a_label(reply) else None


def texts_at_cues(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    """The sentences with a cue, if an option's text is in them."""
    if not reply.question.has_texts or not (places := triggers.places(reply, after)):
        return None
    spans = _statements(reply, places)
    texts = texts_in(reply, spans)
    return Passage(reply, spans, texts) if texts else None


def afterthoughts(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    """The sentences that end the reply, and those with a cue that follow a place closely."""
    end = len(reply.lowered)
    close_end = after + _AFTERTHOUGHT
    far_start = max(close_end, end - _AFTERTHOUGHT + 1)
    places = reply.places(triggers.roles, after, close_end)
    if far_start < end:
        places += reply.places(triggers.roles, far_start)
    has_cues = bool(places)
    if end - after < _AFTERTHOUGHT or not reply.breaks_off:  # A long run-on has no conclusion.
        places += [max(after, end - _ENDING), end - 1]
    spans = sentences_at(reply.lowered, sorted(places))
    texts = texts_in(reply, spans) if spans and reply.question.has_texts else []
    is_telling = has_cues or (texts and texts[-1].start >= after)
    is_telling = is_telling or any(may_name(reply, max(start, after), to) for start, to in spans)
    return Passage(reply, spans, texts) if is_telling else None


def ends(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    """The first sentence and the last two, if an option's text or a label is in them."""
    text = reply.lowered
    if not reply.is_finished:  # It came to no conclusion, so only its opening words can count.
        places = [0] if may_open_with_a_text(reply) else []
    else:
        last = last_sentence_start(text)
        named = [text.find(option) for option in reply.question.options if option[:1].isalpha()]
        named = [at for at in named if at >= 0]
        places = [0, sentence_start(text, max(0, last - 3)), last, *([] if named[1:] else named)]
    places = sorted(next_words(text, at) for at in places)
    spans = sentences_at(text, places)
    texts = texts_in(reply, spans) if spans and reply.question.has_texts else []
    if spans and reply.question.are_lettered:
        return Passage(reply, spans, texts)
    labels = discussion(reply, triggers) if reply.is_finished else None
    for mention in map(labels.mention, labels.labels()) if labels else ():
        if mention.is_plain and any(first <= mention.start < last for first, last in spans):
            # The other labels show whether one at an end is part of a list.
            places += reply.places(_OF_OPTIONS + Role.LABEL)
            return Passage(reply, sentences_at(text, sorted(places)), texts)
    return Passage(reply, spans, texts) if texts else None


def lead(reply: Reply, triggers: Triggers, after: int) -> Passage | None:
    """The first sentence, if its bold words, or it alone, are nearly an option's text."""
    if not reply.question.has_texts:
        return None
    text = reply.lowered
    first = next_words(text, 0)
    end = sentence_end(text, first)
    if text[end - 1] in ":\n" and end < _HEADING:
        first = next_words(text, end)
        end = sentence_end(text, first)
    matches = _BOLD.finditer(text, max(0, first - 2), end + 200)
    bold = [match.span(1) for match in matches if match.start() < end]
    found: list[Mention] = []
    for span in bold:
        found += texts_in(reply, [span]) or nearly_in(reply, span, is_bold=True)
    if not bold and end >= len(text):
        found += nearly_in(reply, (first, end), is_bold=False)
    return Passage(reply, [(0, max(end, found[-1].end))], found) if found else None


# --- tram_eval/core/robust/rules/structure.py -----------------------------------------------------
# Finders that go by where a label stands, and so need no word of the reply's language.

_OPENS = grammar("line (?: open [^close label]+ close (?= label line))? [noun open]{0,2} (label)")
_SET_OFF_AFTER = grammar(
    "[noun counter is]{0,2} [edge colon comma open because answer explanation]"
)
_NOT_NEXT = grammar("is? not")
_SHORT_TEXT = 40
_OWN_WORDS = 15  # So much of its option's text shows a label.
_LATER_PART = re.compile(r"\s\(?(?:b|ii|2)[).] ")
_LINE_LABEL = grammar("(?<= line) noun? (label)")
_LATER_TICK = grammar("[^explanation]{0,80}? line right label")
_KEYED_BY_LABELS = re.compile(r"""\{\s*["']a["']:[^{}]{1,300}["']b["']:""")
_ENDS_LINE = grammar("[stop close]* line")


def opening(passage: Passage) -> Iterator[Candidate]:
    if match := _OPENS.match(passage.roles):
        at = match.start(1)
        is_reply_mark = _is_a_prompts_mark(passage, at) and passage.roles[at + 2] == Role.LABEL
        yield with_listed(one_token(passage, at + 2 * is_reply_mark))


def _is_a_prompts_mark(passage: Passage, at: int) -> bool:
    """The "A:" of a prompt that goes by "Q:" and "A:"."""
    mention = passage.mention(at)
    return not mention.is_marked and passage.reply.lowered.startswith("a: ", mention.start)


def marks_the_reply(found: Candidate) -> bool:
    return found.passage.reply.question.has_texts and _is_a_prompts_mark(found.passage, found.at)


def opens_a_walk(found: Candidate) -> object:
    """It is only judged or discussed, as A is in a walk through the options."""
    passage, at = found.passage, found.at
    is_first = passage.choice(at).letters == "A"
    if (rejected(found) or found.after(_LATER_TICK)) if is_first else called_wrong(found):
        return True
    if not passage.mention(at).has_text:
        return False
    if discussed(found):  # But "(B) Gravity is the cause" chooses.
        walks = is_first and any(passage.choice(each).letters != "A" for each in passage.labels())
        if walks or passage.after(_NOT_NEXT, at):
            return True
    later = is_first and _LINE_LABEL.search(passage.roles, found.last + 1)
    multiple = passage.reply.question.multiple
    return later and multiple and passage.choice(later.start(1)).letters != "A"


def one_key_of_several(found: Candidate) -> object:
    """As in {"A": "Monday", "B": "Tuesday"}."""
    reply = found.passage.reply
    return not reply.question.multiple and _KEYED_BY_LABELS.match(reply.lowered)


def not_set_off(found: Candidate) -> bool:
    passage, at = found.passage, found.at
    mention = passage.choice(at).mentions[-1]
    if mention.letters[1:]:  # It is as often an abbreviation.
        return passage.roles[at + 1] not in (Role.STOP, Role.LINE, Role.COMMA, Role.COLON)
    if passage.mention(at).has_text or passage.after(_SET_OFF_AFTER, at):
        return False
    following = passage.reply.cased[mention.end : mention.end + 9].lstrip()[:1]
    is_bracketed = mention.is_marked and passage.roles[at - 1] == Role.LINE
    is_subject = passage.roles[at + 1] in (Role.IS, Role.NOT, Role.MAYBE, Role.OPTION)
    return is_subject or not (is_bracketed or following.isupper() or following.isdecimal())


def opens_a_step(found: Candidate) -> bool:
    """As in "(a) The first leg takes", "I. If V has" and "1. Add the hours"."""
    reply, mention = found.passage.reply, found.mention
    if mention.has_text or reply.cased[mention.start] not in "aiI1" or found.after(_ENDS_LINE):
        return False
    option = reply.question.option(LETTERS.index(mention.letters[0]))
    opening = reply.lowered[: mention.end + 3 + _OWN_WORDS]
    if len(option) > _OWN_WORDS and option[:_OWN_WORDS] in opening:
        return False
    is_long = sentence_end(reply.lowered, mention.end + 2) - mention.end > _SHORT_TEXT
    # Steps come in twos, so a finished reply with no second is not one of steps.
    is_long = is_long and not (reply.cased[mention.start] == "1" and reply.is_finished)
    return is_long or bool(_LATER_PART.search(reply.lowered, mention.end))


def only_item(passage: Passage) -> Iterator[Candidate]:
    """The only label to start a line, or the only bold one in a list."""
    items = [match.start(1) for match in _LINE_LABEL.finditer(passage.roles)]
    text = passage.reply.lowered
    if len({passage.choice(at).letters for at in items}) > 2:
        items = [at for at in items if text.endswith(("**", "**("), 0, passage.start(at))]
    if len({passage.choice(at).letters for at in items}) != 1:
        return
    found = one_token(passage, items[-1])
    mention, has_texts = found.mention, passage.reply.question.has_texts
    if found.choice.mentions[1:] and mention.has_text:  # The options, all on one line.
        return
    is_plain = found.after(_ENDS_LINE) and not slight(found)
    is_headed = not (has_texts or mention.is_slight or mention.letters in "AI")
    if mention.has_text or is_plain or (is_headed and passage.roles[found.at + 1] == Role.COLON):
        yield found


# --- tram_eval/core/robust/rules/verdicts.py ------------------------------------------------------
# Gather what a reply says of each option: that it is right, or that it is wrong.

JUDGED_RIGHT = "is correct"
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
        mention, has_aside, is_right = found.mention, bool(match[2]), not match[3]
        # The less a label is set off, the plainer the verdict must be.
        is_plain = bool(passage.after(_AFTER_VERDICT, last))
        if not (is_plain and mention.is_marked if has_aside else is_plain or mention.is_plain):
            continue
        if not mention.is_marked and not passage.reply.is_finished and passage.reply.is_english:
            continue
        if slight(found) and passage.reply.is_english and Role.IS not in match[0]:
            continue
        if not (is_right and (negated(found) or hypothetical(found))):
            yield Verdict(found, is_right)


def _in_items(passage: Passage) -> Iterator[Verdict]:
    roles = passage.roles
    last = len(roles) if passage.reply.is_finished else len(roles) - 2  # A cut word is no verdict.
    items = list(_ITEM.finditer(roles))
    for item, following in zip(items, [*items[1:], None], strict=False):
        at = item.end() - 1
        found = one_token(passage, at)
        end = min(following.start() if following else last, at + 200)
        if found.choice.letters == "I" and not found.mention.is_marked:  # A numeral.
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
    verdicts = [each for each in _verdicts(passage) if each.found.start >= since]
    latest = {it.letters: (it, each) for each in verdicts for it in each.found.choice.mentions}
    right = {mention: verdict.found for mention, verdict in latest.values() if verdict.is_right}
    if not right:
        return
    last = max(right.values(), key=lambda found: found.at)
    is_either = any(found.choice.is_either for found in right.values())
    yield last if _sums_up(last, verdicts) else last._replace(choice=Choice((*right,), is_either))


def _sums_up(last: Candidate, verdicts: list[Verdict]) -> object:
    passage, letters = last.passage, last.choice.letters
    if not passage.reply.question.multiple:
        return last.before(_CONCLUDES) and passage.after(_LAST_SENTENCE, last.last)
    earlier = (found for found, is_right in verdicts if is_right and found.at < last.at)
    repeats = letters[1:] and any(set(letters) & set(each.choice.letters) for each in earlier)
    return repeats or Role.FINAL in passage.roles[max(0, last.at - 2) : last.last]


_all_right = matching(
    "(all) [about noun answer word this number]{0,4} (?: not noun? (label))?"
    "is? right (?= [is comma]? edge)"
    "| answer link+ (all) [about noun word]{0,3} (?= edge)"
)


def all_of_them(passage: Passage) -> Iterator[Candidate]:
    """As in "all are correct" and "all except C are correct"."""
    question = passage.reply.question
    for found in _all_right(passage) if question.multiple and question.has_texts else ():
        letters = "".join(each for each in question.letters if each not in found.choice.letters)
        mention = Mention(letters, found.start, found.end)
        yield found._replace(at=found.first, choice=Choice((mention,)))


# --- tram_eval/core/robust/rules/table.py ---------------------------------------------------------
# The table of rules. A pattern is written over the roles in roles.py, and decide.py ranks them.
#
# Where a pattern is looked for follows from the pattern, so a new rule is one entry here.

Scope = Callable[[Reply, Triggers, int], Passage | None]  # It may leave out what is before a place.


class Rule(NamedTuple):
    name: str
    find: Finder
    vetoes: tuple[Veto, ...] = ()
    trigger: Trigger = Trigger()  # What to look for, beside the tier's own scope.


class Commitment(NamedTuple):
    """A candidate that no veto stopped."""

    found: Candidate
    letters: str  # Empty for a refusal.
    rule: str
    tier: "Tier"


class Tier:
    def __init__(self, title: str, scope: Scope, *rules: Rule) -> None:
        self.title, self.rules, self.scope = title, rules, scope
        self.triggers = Triggers(rule.trigger for rule in rules)

    def commitments(self, reply: Reply, after: int = 0) -> list[Commitment]:
        """Those that end after a place, in order. Each is by the first rule to hold there."""
        if not (passage := self.scope(reply, self.triggers, after)):
            return []
        if reply.trace:
            reply.trace.tier = self.title
        by_place: dict[int, Commitment] = {}
        for name, find, vetoes, _ in self.rules:
            for found in find(passage):
                if found.at not in by_place and found.end > after and stands(found, name, vetoes):
                    by_place[found.at] = Commitment(found, found.choice.letters, name, self)
        ordered, listed_until = [], 0  # The later members of a list are no commitments.
        for at, each in sorted(by_place.items()):
            if at > listed_until:
                ordered.append(each)
                listed_until = each.found.last if each.found.choice.mentions[1:] else 0
        return ordered


def rule(name: str, pattern: str, vetoes: list[Veto], at_labels: bool = False) -> Rule:
    """With `at_labels`, it is tried only near a label that is set off, which is quicker."""
    trigger = Trigger(Role.LABEL) if at_labels else trigger_of(grammar(pattern))
    return Rule(name, matching(pattern), tuple(vetoes), trigger)


# What may stand between "is" or a colon and the option that is chosen.
_LEAD = (
    "(?: [link noun open so comma final maybe box all] | (?<= [link box]) line"
    "| right (?= noun? choice)){0,8}"
)
# What a statement is about, as in "the answer to your question is".
_ABOUT = (
    "(?! not) (?: [prose is comma so right final or answer other maybe] | not (?! link* choice))"
    "{0,24}?"
)
_BEST = (
    "(?: right word? noun | final (?: word? option | thing (?= link)) | noun this? is? right"
    "| right (?= link) | noun this word? right)"
)
_SUBJECT = "(choice) (?: [prose comma colon]{1,16}? (?= is))? [noun comma so this maybe]{0,3}"
_DENIED = "(?: not is? noun? choice | noun? choice is? not_after is?)"
_WORST = "(?: wrong noun | noun this? is? (?: wrong | not right) | (?<! answer) wrong (?= link))"
_DECLINES = "([none refuse] | (?<! line) beyond)"
_AT_THE_END = "(?= is? stop? line $)"
_NOT_CHOSEN = (negated, of_a_wrong_answer, called_wrong, hypothetical, listed)

# {"answer": "B"}
FIELD = Tier(
    "an answer field",
    at_cues,
    rule("answer field", f"field {_LEAD} (choice)", [an_example]),
    rule("refusal", f"field {_DECLINES}", []),
)

STATED = Tier(
    "an answer stated outright",
    at_cues,
    # \boxed{B}, <answer>B</answer>
    rule("box", f"box line? {_LEAD} (choice)", [negated, hypothetical, called_wrong]),
    # The answer is B.
    rule(
        "answer statement",
        f"answer [right final]? [noun maybe so comma]{{0,3}} link {_LEAD} (choice)",
        [*_NOT_CHOSEN, opens_a_part, names_a_party],
    ),
    # The answer to your question is B.
    rule(
        "answer statement",
        f"answer {_ABOUT} link {_LEAD} (choice)",
        [*_NOT_CHOSEN, runs_on, opens_a_part],
    ),
    # Respuesta B. Doğru seçenek B.
    rule(
        "answer heading",
        "(?: answer [right final]? | right noun) line? [noun open]{0,2} (choice)",
        [*_NOT_CHOSEN, discussed, runs_on],
    ),
    # The answer is 9:30 (B).
    rule(
        "answer statement",
        "answer link [prose comma text is]{1,16} (label) (?= close? edge)",
        [*_NOT_CHOSEN, unmarked],
    ),
    # The answer is not A, but B.
    rule(
        "answer statement",
        f"answer link* {_DENIED} comma? [but is this]{{0,3}} noun? (choice)",
        [called_wrong, discussed, hypothetical],
    ),
    # The closest option is B.
    rule("best option", f"{_BEST} {_ABOUT} link {_LEAD} (choice)", [*_NOT_CHOSEN, runs_on]),
    # I choose B.
    rule(
        "own choice",
        f"choose {_LEAD} (choice) | (choice) noun? choose_after",
        [*_NOT_CHOSEN, runs_on],
    ),
    # B is the best option.
    rule(
        "is the answer",
        f"{_SUBJECT} (?: is [final maybe]{{0,2}} right? answer"
        "| (?: is [final maybe]{0,2})? (?: right answer | right one | [right final] option))"
        "(?! link noun? choice)",
        [negated, hypothetical, slight],
    ),
    # The answer is none of these.
    rule("refusal", f"(?: answer link {_LEAD} | answer | box) {_DECLINES}", [hypothetical]),
)

_NO_OPENING = (
    marks_the_reply,
    one_key_of_several,
    in_a_ranking,
    opens_a_walk,
    not_set_off,
    opens_a_step,
)
_FIRST = Rule("opening letter", opening, (*_NO_OPENING, listed, negated))
OPENING = Tier("a label that opens the reply", first_words, _FIRST)

IMPLIED = Tier(
    "a verdict, or a label that closes a clause",
    discussion,
    Rule(JUDGED_RIGHT, judged_right),
    Rule("all are correct", all_of_them, (negated, hypothetical)),
    # None of the options is correct.
    rule(
        "refusal",
        "(none) [about noun word open close label]{0,8} is? right"
        "[noun answer]? (?= [edge comma because])",
        [hypothetical],
        at_labels=True,
    ),
    # So it's B.
    rule(
        "implied letter",
        "(?: [so think revise] | this is | (?<= [label comma]) but | thing link"
        f"| (?<= [comma edge]) right) {_LEAD} (label)",
        [*_NOT_CHOSEN, slight, rejected, discussed, runs_on, left_open, in_an_equation],
        at_labels=True,
    ),
    # The day is (B) Tuesday.
    rule(
        "implied letter",
        f"(?: link | because (?= label stop? line $)) {_LEAD} (label)",
        [*_NOT_CHOSEN, unmarked, minor, rejected, subject_of_a_verb, starts_a_walk, in_an_equation],
        at_labels=True,
    ),
    # The day is B.
    rule(
        "implied letter",
        f"link {_LEAD} (label) {_AT_THE_END}",
        [*_NOT_CHOSEN, slight, in_an_equation],
        at_labels=True,
    ),
    # Only option B has two days.
    rule(
        "implied letter",
        "final option (label) (?! is? not)",
        [negated, hypothetical, rejected],
        at_labels=True,
    ),
    # Vastaus: B
    rule(
        "heading",
        "line [word noun final right number]{1,4} colon line? noun? (label)"
        "(?= [line stop colon word open comma])",
        [listed, in_an_equation, names_a_thing],
    ),
    rule(
        "closing letter", f"edge noun? (label) {_AT_THE_END}", [listed, in_mid_line, in_a_ranking]
    ),
    # The false statement is B.
    rule(
        "is the wrong one",
        f"{_WORST} [about word]{{0,3}} link {_LEAD} (label)",
        [called_wrong, listed, hypothetical, runs_on, where_several_count],
    ),
)

_LINE = Rule(
    "letter on its own line", only_item, (rejected, discussed, one_key_of_several, starts_a_list)
)
LINE = Tier("the only label to start a line", discussion, _LINE)
CONCLUDED = Tier("the option that its start or end puts forward", ends, Rule(CONCLUDING, concluded))
# The likely day is **Tuesday**, since ...
_UNMEANT = (undecided, negated, rejected, hypothetical)
_LEADING = Rule("leading text", only_text, (*_UNMEANT, of_a_wrong_answer))
LEAD = Tier("first words that are nearly an option's text", lead, _LEADING)
# I will provide B.
_LAST = Rule(
    LAST_NAMED,
    named_last,
    (left_unfinished, superseded, in_a_ranking, opens_a_step),
)
LAST = Tier("the option that it names last", last_lines, _LAST)

# These choose nothing. They find what puts an earlier commitment in doubt.
JOINED_BY_OR, DISOWNING = "or", "disowning"
_ALSO = "[maybe this is noun answer right final think comma colon but]{0,6}"
_DISOWNS = (
    "[revise refuse] (?= [^edge]* edge* $) | all? other (?= word? noun? is right)"
    "| [this label] (?= answer? is? (?: wrong (?! about) | not is? right))"
)
_AND_NO_MORE = "(?= [is word]? close? (?: [edge close or and because] | comma (?! but [^edge])))"
AFTERWARDS = Tier(
    "what follows its choice",
    afterthoughts,
    # The answer is A. Or B.
    rule(
        JOINED_BY_OR,
        f"(?<= [choice comma colon edge open]) or {_ALSO} (choice)",
        [negated, rejected, subject_of_a_verb],
    ),
    # The answer is A, but it could be B. B is also possible.
    rule(
        "hedge",
        f"maybe {_ALSO} (choice) (?: {_AND_NO_MORE} | (?= if))"
        f"| (choice) noun? is? maybe is? [right answer this]{{0,2}} {_AND_NO_MORE}",
        [negated, rejected, slight],
    ),
    # The answer is A. I meant B.
    Rule(ENDING, last_named),
    # The answer is A. B is right too.
    rule(
        "hedge", f"(choice) noun? is [right answer]{{1,2}} {_AND_NO_MORE}", [hypothetical, negated]
    ),
    # The answer is A. That is wrong.
    rule(DISOWNING, f"(?<= [edge comma colon but]) ({_DISOWNS})", []),
)


def _of_texts(find: Finder) -> Finder:
    return lambda passage: (each for each in find(passage) if passage.roles[each.at] == Role.TEXT)


# The statements again: for an option that is named by its text, and under "if" or "maybe".
_TEXTS = [
    Rule("option text", _of_texts(find), (*vetoes, runs_on), trigger)
    for name, find, vetoes, trigger in FIELD.rules + STATED.rules
    if name != "refusal"
]
_GUESSES = [
    Rule(name, find, tuple(veto for veto in vetoes if veto is not hypothetical), trigger)
    for name, find, vetoes, trigger in STATED.rules
    if name != "refusal"
]


STATED_TEXT = Tier("an option's text, stated as the answer", texts_at_cues, *_TEXTS)
GUESSED = Tier('an answer stated under "if" or "maybe"', at_cues, *_GUESSES)


# --- tram_eval/core/robust/decide.py --------------------------------------------------------------
# All of the policy: which tier decides, which of its commitments, what revises it, and doubt.

# The first tier to find a commitment decides, and within it the last commitment.
TIERS = (FIELD, STATED, OPENING, STATED_TEXT, IMPLIED, LINE, GUESSED, CONCLUDED, LEAD, LAST)
STATING_TIERS, _HINT_TIERS = (FIELD, STATED, OPENING, STATED_TEXT), (IMPLIED, LINE, GUESSED)
_FROM_WORDS = "inferred from words"
_A_WHOLE_LIST = 4  # So many options are the question's own, and no answer.

_WORDS_OR_BRACKET = re.compile(r"[\w(]")
_OPENS_A_SENTENCE = re.compile(" (?:is|are|was|would) (?!the|right|correct)")
_BULLET = re.compile(r"\n *[-*] +\W{0,3}\Z")
_ENDS_ITS_SENTENCE = grammar("close? edge")
_DENIES_SOMETHING = grammar("[^edge]* not (?! noun? choice)")  # But "B, not A" only denies A.
_NEARLY_THE_END = grammar("[^edge]* edge+ (?: [^edge]+ edge+){0,2} $")
_AFTER_OR = grammar("choice [comma edge]* or [maybe this is comma final right]{0,3} $")
_UNKNOWN_HEADING = grammar("(?<! field) edge [word question]{1,3} colon line? $")
_TAKES_BACK = grammar("revise | this is (?: wrong | not right)")
_IS_JUDGED = grammar("noun? is? final? right")
_RETRACTS = grammar("revise [comma not stop revise]{0,3} this is? (?: wrong | not is? right)")
_IN_A_CONCLUSION = grammar("so [^edge]* $")
_ENDS_REPLY = grammar("[^edge]{0,12} edge* $")
_ONLY_TEXT = grammar(
    "line (?: [prose so think comma link]* [link so think about])? text stop? line $"
)


def decide(reply: Reply, tiers: Sequence[Tier] = TIERS) -> Answer | None:
    """None where the reply neither commits nor refuses."""
    if not reply.cased or not (found := _clearest(reply, tiers)):
        return None
    tier, competing = found[0].tier, []
    of_several = " Of several, it takes the last." if len(found) > 1 else ""
    reply.note(f"The clearest sign of its choice is {tier.title}.{of_several}")
    if recap := tier in (STATED, IMPLIED) and recap_in([each.found for each in found]):
        reply.note("What follows the reply's own statement is a recap of other answers.")
        competing = [] if recap.is_announced else found
        found = _without_recap(found, recap.first)
    if tier is STATED and are_for_parts([each.found for each in found]):
        reply.note("Its statements answer different parts of a question.")
        return SEVERAL
    if tier is STATED and any(only_names(each.found) for each in found):
        meant = [each for each in found if not only_names(each.found)]
        found = meant or OPENING.commitments(reply) or found
    last = _with_verdicts(reply, found[-1])
    competing = competing + found[:-1] + _outranked(reply, last)
    if not recap and (revised := _revised(reply, last)) and revised.letters != last.letters:
        last, competing = revised, [*competing, last]
    return _answer(reply, last, competing, has_recap=bool(recap))


def _without_recap(found: list[Commitment], first: int) -> list[Commitment]:
    """A line of the recap that quotes one of this row's options is about this question."""
    recap = ((each, each.found.choice.mentions) for each in found[first:])
    own = [each for each, mentions in recap if mentions and mentions[0].has_text]
    return found[:first] + own[-1:]


def _answer(reply: Reply, last: Commitment, competing: list[Commitment], has_recap: bool) -> Answer:
    if not last.letters:
        return _refusal(reply, last.found)
    undoing = [] if has_recap else _undoing(reply, last)
    if undoing and _replaces(reply, last, undoing[-1]):
        reply.note("It ends on another option, and that has the last word.")
        last, competing, undoing = undoing[-1], [last], []
    if _is_hedged(reply, last, competing, undoing) or _is_several(reply, last):
        reply.note("It names several options, and does not choose among them.")
        return SEVERAL
    if not all(mention.letters for mention in last.found.choice.mentions):
        reply.note("One of its labels is past the last option.")
        return NONE_FOUND
    doubt = _doubt(reply, last, competing, undoing, has_recap)
    stated = (it for it in (*competing, last) if it.letters and not _is_several(reply, it))
    first = min(stated, key=lambda each: each.found.start).letters if competing else None
    span = reply.placed(last.found.start, last.found.end)
    return Answer(last.letters, last.rule, span, doubt, None if first == last.letters else first)


def _clearest(reply: Reply, tiers: Sequence[Tier], after: int = 0) -> list[Commitment]:
    for tier in tiers:
        if found := tier.commitments(reply, after):
            return found
    return []


def _with_verdicts(reply: Reply, last: Commitment) -> Commitment:
    """Where several options may be right, "A is right" is one verdict among others."""
    found, is_subject = last.found, last.found.first == last.found.at
    if not (reply.question.multiple and last.letters and last.tier in (FIELD, STATED, OPENING)):
        return last
    is_verdict = (is_subject and not found.choice.mentions[1:]) or found.after(_IS_JUDGED)
    passage = discussion(reply, IMPLIED.triggers) if is_verdict else None
    for gathered in judged_right(passage, 0 if is_subject else found.start) if passage else ():
        if set(last.letters) <= set(gathered.choice.letters):
            reply.note("Its verdicts on the options are taken together.")
            return last._replace(found=gathered, letters=gathered.choice.letters)
    return last


def _outranked(reply: Reply, last: Commitment) -> list[Commitment]:
    """A field is weighed against the last statement, and a statement against the opening."""
    if last.tier is STATED and may_open_with_a_label(reply, last.letters):
        return OPENING.commitments(reply)
    return STATED.commitments(reply)[-1:] if last.tier is FIELD else []


def _revised(reply: Reply, last: Commitment) -> Commitment | None:
    """A commitment of a lower tier wins after "wait", after a refusal, or as the conclusion."""
    end, softer = last.found.end, TIERS[TIERS.index(last.tier) + 1 : TIERS.index(CONCLUDED)]
    if last.tier in (FIELD, CONCLUDED, LEAD, LAST):
        return None
    if len(last.letters) == 1 and not reply.has_words_after(end):
        return None
    waits = reply.places(Role.REVISE, end)
    if waits and (later := _clearest(reply, (*softer, CONCLUDED), waits[0])) and later[-1].letters:
        reply.note("But it thinks again, and the choice that follows counts instead.")
        return later[-1]
    if _is_taken_back(reply, last, waits):
        reply.note("It takes that back, and commits to nothing else.")
        return last._replace(found=last.found._replace(choice=NO_OPTION), letters="")
    if not last.letters:
        if (later := _clearest(reply, softer, last.found.start)) and later[-1].letters:
            reply.note("It refuses, but then commits after all.")
        return later[-1] if later and later[-1].letters else None
    # After one letter, a label can count only in the last sentence.
    start = end if last.letters[1:] else max(end, last_sentence_start(reply.lowered))
    has_label = may_name(reply, start, len(reply.cased), last.letters)
    tiers = [tier for tier in softer if tier is STATED_TEXT or (has_label and tier is not GUESSED)]
    if (later := _clearest(reply, tiers, end)) and _concludes(reply, last, later[-1]):
        reply.note("A later conclusion has the last word.")
        return _ending_instead(reply, later[-1]) or later[-1]
    return _ending_instead(reply, last)


def _ending_instead(reply: Reply, last: Commitment) -> Commitment | None:
    """The option that ends a reply replaces a guess, a list, or a hint from amid a discussion."""
    if not last.letters:
        return None
    is_several = _is_several(reply, last)
    is_a_hedge = last.found.choice.is_either and len(last.letters) == 2
    if is_a_hedge or not (is_several or last.tier in _HINT_TIERS):
        return None
    are_verdicts = is_several and last.rule == JUDGED_RIGHT
    since = last.found.start if are_verdicts else last.found.end
    if not (endings := LAST.commitments(reply, since)):
        return None
    [ending] = endings
    if not is_several and ending.found.after(_DENIES_SOMETHING):
        return None
    # After "the answer is B and D" or "B is right", what is said of D is a reason.
    may_be_a_reason = not ending.found.after(_ENDS_ITS_SENTENCE) and not had_its_turn(ending.found)
    is_weak = last.tier is GUESSED or (len(last.letters) >= _A_WHOLE_LIST and not are_verdicts)
    is_a_list = is_several and not are_verdicts and last.tier in _HINT_TIERS
    is_the_end = ending.found.after(_NEARLY_THE_END) and not may_be_a_reason
    if not (is_weak or is_a_list or is_the_end):
        return None
    reply.note("That settles nothing, so the option that it names last counts.")
    return ending


def _is_taken_back(reply: Reply, last: Commitment, waits: list[int]) -> object:
    if waits and _RETRACTS.search(Passage(reply, sentences_at(reply.lowered, waits)).roles):
        return True
    is_dropped = waits and not reply.is_finished
    return last.tier is GUESSED and (is_dropped or reply.places(Role.REFUSE, last.found.end))


def _ends_the_reply(found: Candidate) -> bool:
    return bool(found.passage.after(_ENDS_REPLY, found.last))


def _concludes(reply: Reply, last: Commitment, later: Commitment) -> bool:
    found, is_last, multiple = later.found, _ends_the_reply(later.found), reply.question.multiple
    is_conclusion = is_last and bool(found.before(_IN_A_CONCLUSION))
    if not later.letters:  # To say that none is right takes back no label.
        return is_conclusion and last.tier not in (STATED, OPENING)
    if last.tier is OPENING and (is_conclusion or (is_last and found.starts_a_line)):
        return (len(later.letters) > 1) == multiple
    if multiple:
        return last.found.choice.is_either
    is_clear = is_conclusion or later.tier is STATED_TEXT
    return len(later.letters) == 1 and (is_clear or len(last.letters) > 1)


def _refusal(reply: Reply, found: Candidate) -> Answer:
    """To choose none is to choose the option that says so."""
    words = map(reply.lexicon.token.match, reply.question.options)
    roles = [word and reply.lexicon.role_of(word[0]) for word in words]
    if found.passage.roles[found.at] != Role.NONE or roles.count(Role.NONE) != 1:
        reply.note("It chooses none of the options.")
        return NONE_FOUND
    reply.note("It chooses none of the options, and one of them says so.")
    letter = reply.question.letters[roles.index(Role.NONE)]
    return Answer(letter, "option text", reply.placed(found.start, found.end))


def _undoing(reply: Reply, last: Commitment) -> list[Commitment]:
    """What allows another option after a commitment, ends on another, or disowns the choice."""
    end, chosen = last.found.end, set(last.letters)
    if not reply.has_words_after(end):
        return []
    found = AFTERWARDS.commitments(reply, end)
    later = [each for each in found if each.found.start >= end]
    if last.tier is FIELD and reply.cased.endswith("}"):  # Its other fields hold other things.
        later = [each for each in later if each.rule != ENDING]
    others = [each for each in later if each.rule != DISOWNING and set(each.letters) - chosen]
    return others or [it for it in later if it.rule == DISOWNING and _is_about(it.found, last)]


def _replaces(reply: Reply, last: Commitment, later: Commitment) -> bool:
    """The option that ends a reply replaces its choice if it follows "wait", or "that is wrong"."""
    passage, is_one = later.found.passage, len(later.letters) == 1 and not reply.question.multiple
    signs = _TAKES_BACK.finditer(passage.roles, 0, later.found.at)
    is_taken_back = any(passage.start(sign.start()) >= last.found.end for sign in signs)
    return later.rule == ENDING and is_one and is_taken_back and _ends_the_reply(later.found)


def _is_about(found: Candidate, last: Commitment) -> bool:
    """Whether no other option was named since the choice, and the choice is not named again."""
    passage = found.passage
    named = [
        (at, token[3]) for at, token in enumerate(passage.tokens) if token[1] >= last.found.end
    ]
    return all((it.letters == last.letters) == (at <= found.at) for at, it in named if it)


def _is_hedged(
    reply: Reply, last: Commitment, competing: list[Commitment], undoing: list[Commitment]
) -> object:
    """As in "A. Or B." and "the answer is A, or the answer is B". In brackets, it is an aside."""
    found = last.found
    if undoing and undoing[0].rule == JOINED_BY_OR:
        return not _WORDS_OR_BRACKET.search(reply.cased, found.end, undoing[0].found.start)
    return _conflicts(reply, last, competing) and found.passage.before(_AFTER_OR, found.first)


def _is_several(reply: Reply, last: Commitment) -> bool:
    mentions, is_either = last.found.choice
    are_twins = mentions[0].is_text and mentions[0].is_uncertain
    return len(last.letters) > 1 and (is_either or are_twins or not reply.question.multiple)


def _doubt(
    reply: Reply,
    last: Commitment,
    competing: list[Commitment],
    undoing: list[Commitment],
    has_recap: bool,
) -> str | None:
    """Why a person should check the letter. The first reason that holds is given."""
    found, tier, mentions = last.found, last.tier, last.found.choice.mentions
    # An unknown heading may name any field, as "Difficulty" does.
    is_any_field = tier is IMPLIED and found.before(_UNKNOWN_HEADING) and not mentions[0].has_text
    is_unstated_text = mentions[0].is_text and tier not in (STATED_TEXT, LEAD)
    reasons = {
        "conflicting statements": _conflicts(reply, last, competing),
        HEDGE: undoing and undoing[0].rule not in (ENDING, DISOWNING),
        CUT_OFF: not has_recap and _is_cut_off(reply, last),
        _FROM_WORDS: is_unstated_text and not _is_all_it_says(found),
        "inferred from a discussion": tier in (IMPLIED, LINE) and _is_one_hint_of_several(last),
        "a guess": tier is GUESSED,
        "no cue": not mentions[0].is_text and (tier in (CONCLUDED, LEAD, LAST) or is_any_field),
        "ambiguous label": any(each.is_uncertain for each in mentions) or may_be_a_name(found),
        LABEL_AND_TEXT_DISAGREE: not mentions[1:] and _disagrees(reply, mentions[0]),
        TAKEN_BACK: undoing,
    }
    return next(filter(reasons.get, reasons), None)


def _is_all_it_says(found: Candidate) -> bool:
    """One sentence that ends on an option's exact text, as "It is Friday." does."""
    return found.mention.is_marked and bool(_ONLY_TEXT.match(found.passage.roles))


def _conflicts(reply: Reply, last: Commitment, competing: list[Commitment]) -> bool:
    chosen, multiple = set(last.letters), reply.question.multiple
    others = [set(each.letters) for each in competing if each.letters]
    return any(not each <= chosen if multiple else each != chosen for each in others)


def _stops_on_it(reply: Reply, found: Candidate) -> bool:
    """Its last words are the choice, whole, and could not be the start of a sentence."""
    if not found.choice.mentions:
        return _ends_the_reply(found)
    mention = found.choice.mentions[-1]
    if reply.has_words_after(found.end) or is_half_quoted(reply, mention):
        return False
    if _BULLET.search(reply.cased, max(0, mention.start - 12), mention.start):
        return False
    is_a_word = mention.is_slight or reply.lowered[mention.start :] in reply.lexicon.roles
    return not (is_a_word and found.passage.roles[found.at - 1] == Role.STOP)


def _is_cut_off(reply: Reply, last: Commitment) -> object:
    """The reply breaks off while it is still thinking, or after no more than a hint."""
    found, waits = last.found, [] if reply.is_finished else reply.places(Role.REVISE)
    if last.tier in (OPENING, *_HINT_TIERS) and may_start_a_list(found):
        return True
    if last.tier is STATED and may_open_a_search(found):
        return True
    if last.tier is LEAD and not reply.is_finished:
        return True
    is_last_word = _stops_on_it(reply, found) and (not waits or found.starts_a_line)
    if reply.is_finished or (last.tier in _HINT_TIERS and not is_last_word):
        return not reply.is_finished
    goes_on = last.tier is not OPENING and len(reply.cased[found.end :].split(None, 3)) > 3
    is_thinking = goes_on and (waits or thinks_on(reply, found.end)) and reply.breaks_off
    return is_thinking or (waits and waits[-1] >= found.end)


def _is_one_hint_of_several(last: Commitment) -> bool:
    """No statement was made, other options are named, and the reply does not end on this one."""
    found, passage = last.found, last.found.passage
    is_gathered = found.mention.start < found.start
    if last.rule == "heading" or (_ends_the_reply(found) and not is_gathered):
        return False
    return any(passage.choice(at).letters != last.letters for at in passage.labels())


def _disagrees(reply: Reply, mention: Mention) -> object:
    """Another option's text is spelled like the label, or follows it and starts no sentence."""
    question, (letters, start, end, *_) = reply.question, mention
    if mention.has_text or mention.is_text:
        return False
    if (place := question.place_of_text(reply.cased[start:end].rstrip("*)]}$"))) is not None:
        return question.letters[place] != letters
    others = (at for at, letter in enumerate(question.letters) if letter not in letters)
    ends = (question.end_of_text(at, reply.lowered, end, exactly=True) for at in others)
    return reply.has_words_after(end) and any(
        at and not _OPENS_A_SENTENCE.match(reply.lowered, at) for at in ends
    )


# --- tram_eval/core/robust/other_questions.py -----------------------------------------------------
# Part a reply where it takes up a question, and tell the row's own question from others.

_LISTED = re.compile(r"(?<!\S)\**[(\[]?(\w\w?)[.)\]、] ?")
_ASKED_BEFORE = re.compile(r"(?:\?|\n\W*(?:options|choices):)\W*$")
_SHORT_ITEMS = re.compile(
    r"((?:\s{0,9}\n[ \t(*]{0,9}\w[.)\]][^\n]{1,120}){2,26})(?:\s{0,9}\n([^\n]{0,24})|\s{0,40}\Z)"
)
_BEFORE_A_WALK = set(roles_named("answer option revise explanation undecided"))
_IN_A_WALK = set(roles_named("answer option right wrong because"))
_OPTIONS_REACH = 1500
_MOST_QUESTIONS = 1000  # Later ones are not looked for, which keeps the time linear.
PREAMBLE = 80  # After no more than this, a question is being restated.


class Whose(Enum):
    OWN = "own"
    OTHER = "other"
    UNKNOWN = "unknown"


class _QuestionStart(NamedTuple):
    """Where a question begins. One with no heading is known by its list of options alone."""

    start: int
    has_heading: bool
    is_asked: bool = True  # If not, only its layout shows it, and it must follow a statement.


class Part(NamedTuple):
    start: int
    end: int
    needs_statement: bool = False  # It may be cut from its end, or be about another question.
    is_one_of_several: bool = False  # Nothing shows which of the questions was asked.


@functools.cache
def _heading(in_mid_line: bool) -> re.Pattern[str]:
    words = any_of(in_every_language("question"))
    line = rf"\n[ \t#*>\[]{{0,9}}{words}(?: ?#?\d{{1,4}})?\** ?(?:[:\]]|(?<=\d)\.|\r?\n)"
    # A pattern with one first character is found several times as fast.
    return re.compile(rf"{line}|\. q(?:uestion)?: " if in_mid_line else line)


@functools.lru_cache(maxsize=64)
def _first_item(labels: Labels) -> re.Pattern[str]:
    label = re.escape(labels[0].lower()) if labels else "a"
    return re.compile(rf"\n[ \t#*]{{0,9}}[(\[]?{label}[.)\]]")


def question_starts(text: str, lowered: str, question: Question) -> Iterator[_QuestionStart]:
    done = 0
    # The line end in front lets a heading open the text, and moves each place past its own.
    for match in _heading(". Q" in text).finditer("\n" + lowered):
        if match[0][0] == "\n" or text[match.start() + 1] == "Q":
            yield from _lists_of_options(text, lowered, done, match.start(), question)
            done = match.start()
            yield _QuestionStart(done, has_heading=True)
    yield from _lists_of_options(text, lowered, done, len(lowered), question)


def _lists_of_options(
    text: str, lowered: str, start: int, end: int, question: Question
) -> Iterator[_QuestionStart]:
    for item in _first_item(question.labels).finditer(lowered, start, end):
        at = item.start()
        is_asked = _ASKED_BEFORE.search(lowered, max(0, at - 40), at)
        is_a_part = text[item.end() - 2].islower()
        if not is_asked and (is_a_part or not _is_set_like_a_question(lowered, at, question)):
            continue
        if len(list(_listed(lowered, at, at + _OPTIONS_REACH, question))) > 1:
            yield _QuestionStart(at, False, bool(is_asked))


def _is_set_like_a_question(lowered: str, at: int, question: Question) -> bool:
    """A stem that leads on, short options that are not the row's own, and a line for the answer."""
    if not (lines := _SHORT_ITEMS.match(lowered, at)) or not question.has_texts:
        return False
    stem = lowered[lowered.rfind("\n", 0, max(0, at - 2)) + 1 : at]
    lexicon = lexicon_for(lowered[at - len(stem) : lines.end()], cue_words(stem + lines[0]))
    asked, items, answered = (
        {*map(lexicon.role_of, lexicon.token.findall(each))} for each in (stem, *lines.groups(""))
    )
    is_own = 2 * sum(option in lines[1] for option in question.options) > question.count
    is_a_walk = asked & _BEFORE_A_WALK or items & _IN_A_WALK
    has_answer_line = Role.ANSWER in answered or len((lines[2] or "").strip()) < 4
    return has_answer_line and not (is_own or is_a_walk)


def _listed(lowered: str, start: int, end: int, question: Question) -> Iterator[tuple[int, int]]:
    """The place and the end of the first two labels of a list."""
    places, wanted = labelling_for(question.labels, question.count, False).places, 0
    for match in _LISTED.finditer(lowered, start, min(end, start + _OPTIONS_REACH)):
        if places.get(match[1]) == wanted:
            yield wanted, match.end(1)
            if (wanted := wanted + 1) == 2:
                return


def whose(lowered: str, start: int, end: int, question: Question) -> Whose:
    """Whether the question that starts here is the row's own, by the options that it lists."""
    listed = list(_listed(lowered, start, end, question))
    if len(listed) < 2 or not question.has_texts:
        return Whose.UNKNOWN
    for place, at in listed:
        opening = question.option(place)[:20]
        opens_alike = len(opening) == 20 and opening in lowered[at : at + 30]
        if opens_alike or question.end_of_text(place, lowered, at + 1):
            return Whose.OWN
    return Whose.OTHER


def parts_of(text: str, question: Question) -> Iterable[Part]:
    """The stretches that may answer the row's own question, in the order in which to try them.

    With nothing chosen yet, a question is the one that was asked, unless its options differ. Past
    such a question, only one that lists the row's own options counts.
    """
    if "\n" in text.rstrip() or ". Q" in text:
        lowered = text.lower()
        rest = question_starts(text, lowered, question)
        if first := next(rest, None):
            return _parts(lowered, first, rest, question)
    return [Part(0, len(text))]


def _parts(
    lowered: str, first: _QuestionStart, rest: Iterable[_QuestionStart], question: Question
) -> Iterator[Part]:
    # What stands before the first heading usually settles it, whatever the questions are.
    if is_passed_over := first.has_heading:
        yield Part(0, first.start)
    starts = [first, *itertools.islice(rest, _MOST_QUESTIONS)]
    ends = [each.start for each in starts[1:] if each.has_heading] + [len(lowered)]
    owners = [whose(lowered, at, ends[bisect.bisect(ends, at)], question) for at, *_ in starts]
    start, is_sure, shows_own, is_unknown, has_strayed = 0, True, Whose.OWN in owners, False, False
    for (at, has_heading, is_asked), owner in zip(starts, owners, strict=True):
        if owner == Whose.OWN and not has_heading and not is_passed_over:
            continue
        if not is_passed_over:
            is_whole = has_heading or (owner == Whose.OTHER and is_asked)
            yield Part(start, at, not (is_sure and is_whole), is_unknown)
        has_strayed |= owner == Whose.OTHER and (has_heading or (shows_own and is_asked))
        is_passed_over, is_unknown = has_strayed and owner != Whose.OWN, owner == Whose.UNKNOWN
        is_restated = not has_heading or len(lowered[start:at].strip()) < PREAMBLE
        start, is_sure = at, owner == Whose.OWN or is_restated
    if not is_passed_over:
        yield Part(start, len(lowered), not is_sure)


# --- tram_eval/core/robust/text/reasoning.py ------------------------------------------------------
# The marks that models put round their reasoning.

class Family(NamedTuple):
    """Two patterns. One that opens with ^ is plain text, and counts only at the very start."""

    opens: str
    closes: str
    is_sure: bool = True  # If not, a whole reply may open in the same way, and never close.


_THINK = r"(?i:(?:\w{1,9}[:_])?(?:think|thinking|thought))"
FAMILIES = {
    "DeepSeek, Qwen, LongCat and most others": Family(f"<{_THINK}>", f"</{_THINK}>"),
    "Prompts that ask for it": Family("<(?i:reason(?:ing)?)>", "</(?i:reason(?:ing)?)>", False),
    "Magistral": Family(r"\[(?i:think)\]", r"\[/(?i:think)\]"),
    "Kimi-VL": Family("◁think▷", "◁/think▷"),
    "Kimi K3": Family(r"<\|open\|>think(?:<\|sep\|>)?", r"<\|close\|>think(?:<\|sep\|>)?"),
    "OpenThinker": Family(r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),
    "s1": Family(r"<\|im_start\|>think", r"<\|im_start\|>answer"),
    "Cohere": Family(r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),
    "Apertus": Family(r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),
    "MedGemma": Family("<unused94>(?:thought)?", "<unused95>"),
    "gpt-oss": Family(
        r"<\|channel\|>(?:analysis|commentary)(?:<\|message\|>)?", r"<\|channel\|>final"
    ),
    "gpt-oss, its special tokens skipped": Family(r"^\s*analysis(?![\sa-z:,.])", "assistantfinal"),
    "Inkling": Family(r"<\|content_thinking\|>", r"<\|content_text\|>"),
    "Muse": Family(r"to=self<\|message\|>", r"to=user<\|message\|>"),
    "Gemma 4": Family(r"<\|channel\|?>thought", r"<channel\|>"),
    "Gemma 4, its first token skipped": Family(r"^\s*thought\r?\n", r"<channel\|>", is_sure=False),
    "Granite": Family(r"^\s*Here is my thought process:", "Here is my response:", is_sure=False),
}
_OPENING_MARK = re.compile("|".join(each.opens for each in FAMILIES.values()))
_UNSURE = re.compile("|".join(each.opens for each in FAMILIES.values() if not each.is_sure))
_TAGS = "|".join(each.opens for each in FAMILIES.values() if each.opens[0] != "^")
_ANY_MARK = re.compile("|".join([_TAGS, *(each.closes for each in FAMILIES.values())]))
_ONLY_MARKS = re.compile(r"(?:\s*[<\[◁][^<>\[\]▷]{1,30}[>\]▷]){0,40}[\s`]*\Z")
_OPENS_AT_THE_END = re.compile(rf"(?:{_TAGS})\s*\Z")


class Block(NamedTuple):
    whole: Span
    inside: Span
    is_closed: bool
    is_sure: bool = True


def may_have_plain_marks(text: str) -> bool:
    return "assistantfinal" in text or bool(_OPENING_MARK.match(text))


def reasoning_in(text: str) -> list[Block]:
    """A mark may close what the prompt opened. Only the last block can be left open."""
    blocks, done, opened = list[Block](), 0, _OPENING_MARK.match(text)
    for mark in _ANY_MARK.finditer(text, opened.end() if opened else 0):
        if _OPENING_MARK.match(mark[0]):
            opened = opened or mark
        # Plain words close only what was opened. So does a stray mark after the reply.
        elif opened or not (" " in mark[0] or (blocks and _ONLY_MARKS.match(text, mark.end()))):
            start, inner = opened.span() if opened else (done, done)
            blocks.append(Block((start, mark.end()), (inner, mark.start()), True))
            done, opened = mark.end(), None
    if opened:
        is_sure = not _UNSURE.match(opened[0])
        whole = (opened.start(), len(text)) if is_sure else opened.span()
        blocks.append(Block(whole, (opened.end(), len(text)), False, is_sure))
    return blocks


def opens_reasoning(prompt: str) -> bool:
    """Whether a prompt ends on an opening mark, as a chat template may."""
    return bool(_OPENS_AT_THE_END.search(plain_text(prompt[-80:])))


def closes_reasoning(response: str) -> bool:
    return any(block.is_closed for block in reasoning_in(plain_text(response)))


# --- tram_eval/core/robust/wrappings.py -----------------------------------------------------------
# Set aside what is not the reply: reasoning, special tokens, fences, greetings and pleasantries.
#
# What is set aside inside the text becomes spaces, so that every position stays where it was.

_NEXT_TURN = re.compile(
    r"<(?:\|(?:im_start\|>user|endoftext|user\||start_header_id\|>user)|/s>|start_of_turn>user)"
)
_SPECIAL = re.compile(
    r"<(?:(?:\|(?:im_start|start|start_header_id)\|>|start_of_turn>)(?:assistant|model)"
    r"|\|(?:open|close)\|>\w{1,20}<\|sep\|>|\|(?!(?:begin|end)_of_box)[\w ]{1,30}\|>"
    r"|/?(?:s|pad|unk|[be]os|eo[aet]|(?:start|end)_of_turn|(?:extra_id_|unused)\d+)>)"
    r"|\[(?:/?INST|PAD|SEP|CLS|[BE]OS)\]|```(?:[\w+-]{1,20}(?=[ \r]*\n))?|~~~"
)
_TAG_START, _BRACKET_START = re.compile("<[/|A-Za-z]"), re.compile(r"\[(?:/|[A-Za-z]{3})")
_STRUCK_OUT = re.compile(
    r"(?<![^\s*(])~~(?![\s~])[^~\n]{1,300}(?<!\s)~~|<(del|strike)>[^<]{1,300}</\1>"
)
_TICKED = re.compile(r"(?<!\S)\[[xX]\] ")
_NOT_TICKED = re.compile(r"(?<!\S)(?:[-*] {1,4})?\[ \] (?:(?!\[[xX]\]).)*\n?")
_SPACE_IN_HTML = re.compile("&(?:nbsp|ensp|emsp|thinsp|#160|#x[aA]0);")
_JSON = re.compile(r'\{\s*"\w')
_ESCAPED_LINE = re.compile(r"\\n(?!eq|abla|u\b|ot\b)")
_HAS_CONTENT = re.compile(r"[\d:]|(?<![A-Za-z])(?:[B-H]|[AI](?![ '][a-z])|\([a-z]\))(?![A-Za-z])")
_PLEASANTRY_REACH = 200
_SHORT = 720  # Too short for a loop to cost much.


def _blanked(text: str, spans: Iterable[Span], what: str, trace: Trace | None) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        pieces += [text[done:start], " " * (end - start)]
        done = end
        if trace:
            trace.set_aside(start, end, what)
    return "".join([*pieces, text[done:]]) if pieces else text


def unwrapped(text: str, trace: Trace | None = None) -> tuple[str, Block | None]:
    """The text without its reasoning, special tokens and loops, and its last block of reasoning."""
    blocks: list[Block] = []
    if "\\n" in text and _JSON.search(text):
        text = _ESCAPED_LINE.sub(" \n", text)
    if "&" in text:
        text = _SPACE_IN_HTML.sub(lambda match: " " * len(match[0]), text)
    if len(text) > _SHORT:
        text = _blanked(text, repeats_in(text), "a loop", trace)
    has_tags = (
        ("<" in text and _TAG_START.search(text)) or "◁" in text or "`" in text or "~" in text
    )
    if has_tags or ("[" in text and _BRACKET_START.search(text)) or may_have_plain_marks(text):
        found = reasoning_in(text)
        blocks = [it for it in found if not it.is_closed or text[slice(*it.inside)].strip()]
        text = _blanked(text, (each.whole for each in found), "reasoning", trace)
        text = _without_tokens(text, trace)
    if "~~" in text or "</" in text:
        text = _blanked(text, map(re.Match.span, _STRUCK_OUT.finditer(text)), "struck out", trace)
    if "[ ]" in text and _TICKED.search(text):
        text = _blanked(text, map(re.Match.span, _NOT_TICKED.finditer(text)), "not ticked", trace)
    return text, blocks[-1] if blocks else None


def _without_tokens(text: str, trace: Trace | None) -> str:
    cleared = _SPECIAL.sub(lambda match: " " * len(match[0]), text)
    if not (turn := _NEXT_TURN.search(text, len(cleared) - len(cleared.lstrip()))):
        return cleared
    if trace and cleared[turn.start() :].strip():
        trace.set_aside(turn.start(), len(text), "another question")
    return cleared[: turn.start()]


@functools.cache
def _courtesies() -> tuple[re.Pattern[str], re.Pattern[str]]:
    greetings = in_every_language("greeting")
    pleasantries = in_every_language("pleasantry")
    greeting = (
        rf"assistant(?::|\s*\n)\s*|[¡\s]*{any_of(greetings)}"
        r"(?:[^.!。:\n]{0,60}[.!。:\n]|,|(?<=[,、]))[\s!☺😀-🙏]*"
    )
    capitalised = (each[0].upper() + each[1:] for each in pleasantries)
    return re.compile(greeting), re.compile(any_of(capitalised))


def greeting_end(text: str, start: int, end: int, question: Question) -> int:
    while greeting := _courtesies()[0].match(text[start : min(end, start + 120)].lower()):
        said = text[start : start + greeting.end()]
        is_option = not set(re.findall(r"\w+", said.lower())).isdisjoint(question.options)
        if is_option or start + len(said) >= end or _HAS_CONTENT.search(said.rstrip().rstrip(":")):
            break
        start += len(said)
    return start


def _pleasantry_start(text: str, start: int, end: int) -> int:
    if _HAS_CONTENT.search(text, max(start, end - 3), end):
        return end
    at = max(start, end - _PLEASANTRY_REACH)
    while match := _courtesies()[1].search(text, at + 1, end):
        at = match.start()
        if not _HAS_CONTENT.search(text, at, end):
            return start + len(text[start:at].rstrip())
    return end


def reply_span(text: str, start: int, end: int, question: Question, trace: Trace | None) -> Span:
    """Narrow a stretch to the reply itself."""
    stretch = text[start:end]
    start, end = end - len(stretch.lstrip()), start + len(stretch.rstrip())
    first = greeting_end(text, start, end, question)
    last = _pleasantry_start(text, first, end)
    if trace and start < end:
        trace.set_aside(start, start + len(text[start:first].rstrip()), "a greeting")
        trace.set_aside(last, end, "a pleasantry")
    return first, last


# --- tram_eval/core/robust/reader.py --------------------------------------------------------------
# The robust extractor: set aside what is not the reply, and decide what the reply chose.

_THINK_TAG = "<think>"
_SHORT_SENTENCE = 80
_ENDS_ON_A_LABEL = re.compile(r"\W*(\w)(?!\w)")  # It reads the text backwards.
_STATEMENTS = (FIELD, STATED)
_FINAL_TIERS = (FIELD, STATED, STATED_TEXT, IMPLIED, LAST)
_TRIGGERS = Triggers(rule.trigger for tier in _STATEMENTS for rule in tier.rules)
_ONLY_IN_REASONING = "only in reasoning"
_AFTER_A_CLEAR_CHOICE = 160  # Reasoning that goes on for longer has not ended on it.
_HEADS_ITS_LINE = re.compile(r"[ *#-]*[^\W\d][^:\n\"]{0,20}:")
_OPENS_WITH_A_NUMBER = re.compile(
    r"\W*(?:[^\d\n]{1,40}[:>] ?\W{0,3})?([1-9]\d?)(?:\)|\W*(?:\n|\Z)|</|[.:] (?![^\n]*\n\W*2))"
)
_ENDS_WITH_A_NUMBER = re.compile(
    r"(?:[^\W\d_]|[:>]|boxed\{)[ *(\n]{0,3}(?<![a-z])([1-9]\d?)[.*)}$ \]\\]*(?:</\w+>)?\Z"
)


@functools.lru_cache(maxsize=4096)
def _ending(sentence: str, form: Form) -> tuple[str, str, Span] | None:
    """Most replies end on one of a few statements, which read alike whatever the options are."""
    question = Question.of_form(form)
    answer = decide(Reply(sentence, question), _STATEMENTS)
    if not (answer and answer.letter and answer.span) or answer.doubt or question.were_texts_read:
        return None
    return answer.letter, answer.rule, answer.span


def _could_matter(earlier: Reply, chosen: str) -> bool:
    """Only a statement, or a label that opens the reply, is weighed against the last statement."""
    for at in _TRIGGERS.places(earlier):
        start, end = point_at(earlier.lowered, at)
        if may_name(earlier, start, end) and may_name(earlier, start, end + LIST_REACH, chosen):
            return True
    return may_open_with_a_label(earlier, chosen)


def by_last_sentence(
    text: str, offset: int, question: Question, trace: Trace | None
) -> Answer | None:
    text = text.rstrip()
    if question.multiple or not (label := _ENDS_ON_A_LABEL.match(text[:-12:-1])):
        return None
    start = with_its_lead(text, sentence_start(text, len(text) - label.end()))
    sentence, earlier = text[start:].lstrip(), text[:start].strip()
    if len(sentence) > _SHORT_SENTENCE or question.place_of_text(label[1]) is not None:
        return None
    if not (ending := _ending(sentence, question.form)):
        return None
    (letter, rule, (first, last)), shift = ending, offset + len(text) - len(sentence)
    earlier = earlier[greeting_end(earlier, 0, len(earlier), question) :]
    if earlier and _could_matter(Reply(earlier, question), letter):
        return None
    if trace:  # The cached reading left no trace, so the sentence is read again.
        trace.reasons.append("It ends on a statement, and nothing earlier could state another.")
        return decide(Reply(sentence, question, shift, trace), _STATEMENTS)
    return Answer(letter, rule, (shift + first, shift + last))


def read_robust(
    response: str, options: Options, labels: Labels, multiple: bool, trace: Trace | None = None
) -> Answer:
    if not response.isascii() and not unicodedata.is_normalized("NFC", response):
        read = read_robust(composed(response), options, labels, multiple, trace)
        span = read.span and span_before_composing(response, read.span)
        return read.moved(span)
    text, question = plain_text(response), Question(options, labels, multiple)
    if whole := _as_an_options_text(response, question):
        return whole
    visible, reasoning = unwrapped(text, trace)
    answer, reply = _own_answer(visible, question, trace)
    if not reply:  # Its last sentence settled it.
        return answer or NONE_FOUND
    if reasoning and not reasoning.is_closed:
        return _in_open_reasoning(text, reply, answer, reasoning) or no_answer(response)
    if not answer and reasoning:
        answer = _end_of_reasoning(text, reasoning, reply)
    if answer in (None, NONE_FOUND) and reply.breaks_off:
        return BROKE_OFF
    if answer:
        return answer
    return NUMBER if not labels and _states_a_number(visible, question) else no_answer(response)


def _as_an_options_text(response: str, question: Question) -> Answer | None:
    """A response that is exactly one option's text is that option, unless it is a label."""
    text = response.strip()
    place = question.place_of_text(text) if text else None
    if place is None or question.given.count(text) > 1 or question.is_label(text):
        return None
    start = response.index(text)
    return Answer(question.letters[place], "option text", (start, start + len(text)))


def _in_open_reasoning(
    text: str, reply: Reply, answer: Answer | None, block: Block
) -> Answer | None:
    """An answer before the reasoning counts. If a plain reply may open so, a finished one does."""
    if block.is_sure or (answer and answer.span and answer.span[1] <= block.whole[0]):
        inside = unwrapped(text[block.inside[0] :].rjust(len(text)))[0]
        return answer or _final_answer(_reply(inside, 0, len(inside), reply.question, reply.trace))
    end = answer.span[1] - reply.offset if answer and answer.span else 0
    if end < len(reply.cased) - 3 and reply.breaks_off:
        return UNFINISHED
    if answer and answer.letter and thinks_on(reply, end):
        return answer.doubted(_ONLY_IN_REASONING)
    return answer


def _final_answer(reasoning: Reply) -> Answer:
    """The model may have finished, and left out only the closing mark."""
    reasoning.note("Its reasoning is never closed, so only an answer that ends it can count.")
    answer, text = decide(reasoning, _FINAL_TIERS), reasoning.lowered
    if not (answer and answer.span) or answer.doubt in (CUT_OFF, HEDGE, TAKEN_BACK):
        return UNFINISHED
    if answer.rule == LAST_NAMED and reasoning.is_english:  # Thoughts name options all the time.
        return UNFINISHED
    start, end = (at - reasoning.offset for at in answer.span)
    if thinks_on(reasoning, end) or ends_in_a_loop(text):
        return UNFINISHED
    last_line = text.rfind("\n") + 1
    # The rest of a line such as "Answer: B" is the option's text, in whatever words.
    if start >= last_line and _HEADS_ITS_LINE.match(text, last_line, end):
        return Answer(*answer[:3], UNCLOSED)
    goes_on = end <= last_sentence_start(text)
    is_quoted = text[end - 1] == '"' and text[end - 3] != '"' and answer.rule != "answer field"
    is_broken = end < len(text) and reasoning.breaks_off
    return UNFINISHED if goes_on or is_quoted or is_broken else Answer(*answer[:3], UNCLOSED)


def _own_answer(
    text: str, question: Question, trace: Trace | None
) -> tuple[Answer | None, Reply | None]:
    """The answer in the first stretch that is about the row's question, and commits or refuses."""
    done, reply = 0, None
    for start, end, needs_statement, is_one_of_several in parts_of(text, question):
        if trace and text[done:start].strip():
            trace.set_aside(done, start, "another question")
        done = end
        if not (answer := by_last_sentence(text[start:end], start, question, trace)):
            reply = _reply(text, start, end, question, trace)
            answer = decide(reply, STATING_TIERS if needs_statement else TIERS)
        if answer:
            if is_one_of_several and answer.letter:
                answer = Answer(*answer[:3], "several questions")
            break
    if trace:
        trace.set_aside(done, len(text), "another question")
    return answer, reply


def _reply(text: str, start: int, end: int, question: Question, trace: Trace | None) -> Reply:
    start, end = reply_span(text, start, end, question, trace)
    return Reply(text[start:end], question, start, trace)


def _states_a_number(text: str, question: Question) -> bool:
    """Whether the reply gives a number that would be a label, had numbered labels been declared."""
    match = _OPENS_WITH_A_NUMBER.match(text) or _ENDS_WITH_A_NUMBER.search(text.rstrip()[-24:])
    return bool(match and int(match[1]) <= question.count)


def _end_of_reasoning(text: str, block: Block, reply: Reply) -> Answer | None:
    if reply.places(Role.REFUSE + Role.NONE):
        return None
    reply.note("The reply neither commits nor refuses, so its reasoning is read.")
    answer = decide(_reply(text, *block.inside, reply.question, reply.trace))
    if not answer or not answer.span or answer.doubt == CUT_OFF:
        return None
    rest = text[answer.span[1] : block.inside[1]].rstrip()
    if len(rest) >= _AFTER_A_CLEAR_CHOICE or "?" in rest:
        return None
    doubt = answer.doubt or _ONLY_IN_REASONING
    return Answer(answer.letter, "end of reasoning", answer.span, doubt)


def read_after_prompt(prompt: str | None, response: str, *question: Any) -> Answer:
    """A prompt may open the reasoning. If the response never closes it, that is as its own."""
    if not (prompt and opens_reasoning(prompt) and response.strip()) or closes_reasoning(response):
        return read_robust(response, *question)
    read = read_robust(_THINK_TAG + response, *question)
    span = read.span and (read.span[0] - len(_THINK_TAG), read.span[1] - len(_THINK_TAG))
    return read.moved(span)


def has_run_on(
    answer: Answer, response: str, options: Options, labels: Labels, multiple: bool
) -> bool:
    """Whether the reply was over, and the response had gone on to another question or turn."""
    text, question = plain_text(response), Question(options, labels, multiple)
    visible = unwrapped(text)[0]
    lowered = visible.lower()
    for start, has_heading, _ in question_starts(visible, lowered, question):
        owner = whose(lowered, start, len(lowered), question)
        if answer.span:
            is_after = start >= answer.span[1]
        else:
            is_after = len(lowered[:start].strip()) >= (1 if owner == Whose.OTHER else PREAMBLE)
        if is_after and (owner == Whose.OTHER or (has_heading and owner == Whose.UNKNOWN)):
            return True
    return len(visible) < len(text)  # Only a user's next turn makes the visible text shorter.


# --- tram_eval/core/robust/certainty.py -----------------------------------------------------------
# Whether a choice is the only one that its reply allows. A reward pays nothing else.

_SECOND_THOUGHTS = roles_named("revise undecided refuse")
_WAVERS = grammar("[maybe if asks]")
_DENIES = grammar("[not not_after wrong none]")
_DENIES_TWICE = grammar("not [is word think this choice noun]{0,5} wrong")
_CALLS_WRONG = grammar("[^edge but choice]* wrong")
_PRAISED_AFTER = grammar(
    "(?: [and comma]+ noun? choice)* noun? [is maybe so all]* word?(?: right | answer | maybe edge)"
)
_PRAISED_BEFORE = grammar("[answer right maybe choose box] [link maybe noun this think]* $")
_AS_GOOD = re.compile(r"\b(?:also|as well|equally|just as|too[.,!])")
_A_SHORT_SENTENCE = 60  # Characters. In a longer one, "also" is about something else.
_IS_LINKED = grammar("[edge link so] noun? $")
_ENDS_THERE = grammar("close? edge")
_STARTS_AN_ITEM = grammar("line wrong? noun? $")
_ITS_LINE = grammar("[^line]*")
_DISMISSES_THE_OTHERS = grammar(
    "[other explanation] [^edge maybe if right]* [not wrong] | wrong noun | none [^edge]* other"
)
_ALLOWS_THE_OTHERS = grammar(
    "(?<! [none about] ) (?<! not) (?: other | all) [noun answer is about all]* word?"
    "(?: maybe | right)"
)
_ALLOWS_ANY = grammar(
    "edge (?: all about? noun is | [word all] about noun maybe is) right (?= edge)"
)
# "Why not the others?" is a heading, and no second thought.
_ASKS = grammar("(?<! not other) (?<! not other noun) asks")
_COULD_BE_RIGHT = grammar("[^line choice]* maybe is? [right answer] [edge comma]")
_OR_FOLLOWS = grammar("[comma edge open]* or")
_A_FIELD = re.compile(r"\n([^\n:]{1,40}:[^\n]{1,60})\Z")


def _comes_to_an_end(reply: Reply) -> bool:
    """A last line such as "Confidence: 95%" needs no full stop."""
    field = _A_FIELD.search(reply.cased[-120:])
    ending = Reply(field[1], reply.question) if field else reply
    return not ending.breaks_off


def _is_favoured(found: Candidate) -> bool:
    """As in "C is equally correct", "it could be C" and "the answer is Jupiter"."""
    passage = found.passage
    first, last = sentence_of(found)
    if _DENIES_TWICE.search(passage.roles, first, last):
        return True
    if negated(found) or rejected(found):
        return False
    sentence = passage.start(first), passage.end(last - 1)
    is_denied = _DENIES.search(passage.roles, first, last)
    is_short = sentence[1] - sentence[0] < _A_SHORT_SENTENCE
    is_as_good = is_short and not is_denied and _AS_GOOD.search(passage.reply.lowered, *sentence)
    is_praised = found.after(_PRAISED_AFTER) or found.before(_PRAISED_BEFORE)
    return bool(is_as_good or is_praised or found.after(_COULD_BE_RIGHT))


def _is_rejected(found: Candidate) -> bool:
    """Plainly, in its sentence, or in its line of a list."""
    roles = found.passage.roles
    first, last = sentence_of(found)
    if _is_favoured(found) or _WAVERS.search(roles, first, last):
        return False
    if found.before(_STARTS_AN_ITEM) and (line := found.after(_ITS_LINE)):
        return bool(_DENIES.search(roles, found.at - 2, line.end()))
    return bool(rejected(found) or negated(found) or found.after(_CALLS_WRONG))


def _is_open_before(others: list[Candidate], nearest: Candidate | None) -> bool:
    """Whether an option that was favoured, or concluded on, was never rejected."""
    stands: dict[str, bool] = {}
    for found in others:
        is_concluded = found is nearest and found.before(_IS_LINKED)
        if _is_rejected(found):
            stands.update(dict.fromkeys(found.choice.letters, False))
        elif _is_favoured(found) or (is_concluded and found.after(_ENDS_THERE)):
            stands.update(dict.fromkeys(found.choice.letters, True))
    return any(stands.values())


def _is_open_after(others: list[Candidate], choice_at: int) -> bool:
    """A heading such as "why the others are wrong" rejects all that follow it."""
    for found in others:
        roles = found.passage.roles
        is_dismissed = _DISMISSES_THE_OTHERS.search(roles, choice_at, found.at)
        if not (_is_rejected(found) or (is_dismissed and not _is_favoured(found))):
            return True
    return False


def _allows_another(passage: Passage, chosen: str, start: int, end: int, courtesy: int) -> bool:
    """The choice runs from `start` to `end`, and any closing courtesy starts at `courtesy`."""
    named = []
    choice_at = 0  # The first token after the choice.
    courtesy_at = 0
    for at, (_, token_start, _, choice) in enumerate(passage.tokens):
        if choice:
            named.append(one_token(passage, at))
        choice_at += token_start < end
        courtesy_at += token_start < courtesy

    roles = passage.roles
    if _OR_FOLLOWS.match(roles, choice_at) or _ALLOWS_ANY.search(roles):
        return True
    if _ALLOWS_THE_OTHERS.search(roles, choice_at, courtesy_at):
        return True
    if _ASKS.search(roles, choice_at, courtesy_at):
        return True

    is_own = {found.at: set(found.choice.letters or "?") <= set(chosen) for found in named}
    earlier = [each for each in named if each.end <= start]
    before = [each for each in earlier if each.choice.letters and not slight(each)]
    after = [each for each in named if each.end > end]
    if any(negated(each) or rejected(each) for each in after if is_own[each.at]):
        return True
    others_before = [each for each in before if not is_own[each.at]]
    others_after = [each for each in after if not is_own[each.at]]
    nearest = before[-1] if before else None
    return _is_open_before(others_before, nearest) or _is_open_after(others_after, choice_at)


def is_only_choice(
    answer: Answer, response: str, options: Options, labels: Labels, multiple: bool
) -> bool:
    """The text comes to an end, opens nothing new, and leaves no other option standing."""
    start, end = (len(composed(response[:at])) for at in answer.span or (0, 0))
    text = plain_text(composed(response))
    question = Question(options, labels, multiple)
    visible, reasoning = unwrapped(text)
    reasons_again = reasoning and reasoning.whole[1] > end
    ends_its_turn = not unwrapped(text[len(visible) :])[0].strip()
    own_turn = text[: len(visible)] if ends_its_turn else text
    if reasons_again or has_run_on(answer, own_turn, options, labels, multiple):
        return False
    _, courtesy = reply_span(visible, start, len(visible), question, None)
    reply = Reply(visible[: max(end, courtesy)], question)
    if reply.places(_SECOND_THOUGHTS, end):
        return False
    if reply.has_words_after(end) and not _comes_to_an_end(reply):
        return False
    whole = Reply(visible.rstrip(), question)
    everything = [(0, len(whole.cased))]
    passage = Passage(whole, everything, texts_in(whole, everything) if options else [])
    return not _allows_another(passage, answer.letter or "", start, end, courtesy)


# --- tram_eval/core/robust/__init__.py ------------------------------------------------------------
# The robust extractor. Other code uses it only through the names below.




# --- tram_eval/core/listed_options.py -------------------------------------------------------------
# Find the options that a prompt or a question lists, by their labels.

_Series = Sequence[str]
_Run = list[re.Match[str]]
_COUNTING = [str(number) for number in range(27)]
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
# Of two series that a text holds, the earlier is likelier to label its options.
_USUAL_SERIES: Sequence[_Series] = (
    *(LETTERS, LETTERS.lower(), _COUNTING, _COUNTING[1:]),
    *(*USUAL_ORDERS, "АБВГД", "أبجده"),
)
# In a prompt, Roman numerals count statements unless they are declared as the labels.
ANY_SERIES = (*_USUAL_SERIES, _ROMAN, [each.upper() for each in _ROMAN])

# As "(a)", "A." or "Option A:", but not the 1 of "1:30" or the a of "a.m.". A circle needs no mark.
_LABEL_MARK = r"""\**(?P<word>(?i:option|choice)[ ]|选项)?(?P<bracket>[(\[（])?
    (?P<label>[①-⓿❶-➓㉠-㉻]|\w{1,4})\**
    (?P<end> [)\]）、][.:]? | (?<!\d)[.:．：](?![^\W\d]\.) | (?<=\d)[.:．：](?!\d) | [ ][-–—][ ]
    | (?<=[①-⓿❶-➓㉠-㉻]) )(?:\*\*(?=\s))?"""
_OPENING_A_LINE = re.compile(rf"\n[ \t]*(?:[-*•][ \t])?{_LABEL_MARK}", re.VERBOSE)
_ANYWHERE = re.compile(rf"(?:[\s,;|，；：:？]|(?=（)){_LABEL_MARK}", re.VERBOSE)
_USUAL_FORMS = ("\n{}. {}", "\n({}) {}", "\n{}) {}")
_JOINING = ("", "or", "and")  # As between the labels of "Reply with (A), (B) or (C)."
_LONGEST_PROMPT = 20_000  # Only its end is read.

_QUESTION_MARK = re.compile("[?？؟]")
_LEADS_TO_OPTIONS = re.compile(
    r"(?i)(?:[?？؟]|options|choices|alternatives|answers|选项|選択肢|선택지|보기|opciones|варианты)\W*\Z"
)
_ASKS_TO_CHOOSE = re.compile(r"(?i)\b(?:which|choose|select)\b")
_OPENS_AN_ANSWER = re.compile(r"\W*(?:Answer|A|Solution|Explanation)\W*:")
_GIVES_A_HINT = re.compile(
    r"""(?i)["“`{例]|e\.g|格式|\b(?:example|format|such as|as in|like|letter|your|write|reply)"""
)
_TURN_MARK = r"<[|｜][^<>]*>|<\w+_\w+>|\[/INST\]|</s>"
_AFTER_THE_LAST = re.compile(rf"\n|{_TURN_MARK}|\s(?:Answer|ANSWER)\s*:|\sA:\s*\Z|答案[:：]")
_NEXT_SENTENCE = re.compile(r"(?<=\w\w)[.!?] +(?=[A-Z])| (?=Answer |Reply |Respond )")


class Listed(NamedTuple):
    """A prompt's options."""

    options: tuple[str, ...]
    labels: Labels  # Only where they are not Latin letters.


class Listing(NamedTuple):
    labels: tuple[str, ...]
    options: tuple[str, ...]
    before: str
    after: str
    is_on_lines: bool
    is_set_off: bool  # Its first label opens a line, follows a heading or has brackets.
    may_be_speech: bool  # It is marked as the speakers of a dialogue are.

    @property
    def own_labels(self) -> Labels:
        return None if self.labels[0] in ("A", "a") else self.labels

    @property
    def follows_a_question(self) -> bool:
        return bool(_LEADS_TO_OPTIONS.search(self.before[-30:]))

    @property
    def is_sure(self) -> bool:
        """Whether it lists options, where others may list steps, statements or speeches."""
        if self.follows_a_question:
            return True
        if self.may_be_speech or self.own_labels:
            return False
        return self.labels[0] == "A" or not self.before.endswith((":", "："))

    @property
    def may_be_parts(self) -> bool:
        """As in "Find (a) the speed and (b) the time", which asks two things."""
        is_apart = self.is_sure and (self.is_on_lines or self.follows_a_question)
        asks = _QUESTION_MARK.search("".join(self.options))
        return not (self.is_sure and self.labels[0] == "A") and (not is_apart or bool(asks))

    @property
    def may_be_options(self) -> bool:
        heading = self.before.rpartition("\n")[2]
        is_announced = heading.endswith((":", "："))
        is_to_choose = _ASKS_TO_CHOOSE.search(heading) or "number" in self.after
        return (bool(is_to_choose) or not is_announced) and not _QUESTION_MARK.search(self.after)


def _may_be_speech(mark: re.Match[str]) -> bool:
    return mark["end"] in (":", "：") and not mark["word"]


def _runs(marks: _Run, series: _Series) -> Iterator[_Run]:
    run: _Run = []
    for mark in marks:
        is_next = 0 < len(run) < len(series) and mark["label"] == series[len(run)]
        if is_next and _may_be_speech(mark) == _may_be_speech(run[0]):
            run.append(mark)
        elif mark["label"] == series[0]:
            # On one line, an option may itself say "both a) and b)".
            may_start_anew = len(run) < 2 or mark.string.find("\n", run[-1].end(), mark.end()) >= 0
            if may_start_anew:
                yield run
                run = [mark]
    yield run


def _lists_among(marks: _Run, series: _Series) -> Iterator[_Run]:
    """The lists, from the last back. Labels that take turns, as speakers do, make no list."""
    for run in reversed(list(_runs(marks, series))):
        if len(run) < 2:
            continue
        first = run[0]
        *_, line_before = first.string[: first.start()].rstrip().rpartition("\n")
        takes_turns = _may_be_speech(first) and line_before.startswith(f"{series[1]}:")
        if not takes_turns:
            yield run


def _listing(run: _Run) -> Listing:
    first = run[0]
    text = first.string
    options = [text[mark.end() : later.start()] for mark, later in pairwise(run)]
    rest = text[run[-1].end() :].lstrip()
    last = _AFTER_THE_LAST.split(rest, maxsplit=1)[0]
    is_on_lines = text[run[-1].start()] == "\n"
    if not is_on_lines and not any(map(_NEXT_SENTENCE.search, options)):
        last = _NEXT_SENTENCE.split(last, maxsplit=1)[0]
    lead = text[: first.start() + 1].rstrip(" \t")
    return Listing(
        labels=tuple(mark["label"] for mark in run),
        options=tuple(option.strip().rstrip(" ,;|，；") for option in (*options, last)),
        before=lead.strip(),
        after=rest[len(last) :],
        is_on_lines=is_on_lines,
        is_set_off=bool(first["bracket"] or first["word"]) or lead.endswith(tuple("\n:：?？")),
        may_be_speech=_may_be_speech(first),
    )


def listings(text: str, all_series: Sequence[_Series]) -> Iterator[Listing]:
    """By series, and from the last back. Labels that open lines go before any inside them."""
    text = "\n" + text
    on_lines = list(_OPENING_A_LINE.finditer(text))
    anywhere = None  # These are slow to find, and seldom needed.
    for series in all_series:
        if anywhere is not None and len(anywhere) < 2:
            return
        for run in _lists_among(on_lines, series):
            rest = text[run[-1].end() :].partition("\n")[0]
            following = series[len(run) : len(run) + 1]
            if any(mark["label"] in following for mark in _ANYWHERE.finditer(rest)):
                break
            yield _listing(run)
        if anywhere is None:
            anywhere = list(_ANYWHERE.finditer(text))
        for run in _lists_among(anywhere, series):
            found = _listing(run)
            if found.options[0] not in _JOINING:
                yield found


def _is_worked_example(found: Listing) -> bool:
    """Whether a line after it gives its answer, and then another question comes."""
    lines = re.sub(_TURN_MARK, "\n", found.after).strip().split("\n")
    for at, line in enumerate(lines):
        words = re.findall(r"[A-Za-z]+|\w", line[-30:])
        labels = [word for word in words if word in found.labels]
        ends_on_its_only_label = len(labels) == 1 and words[-1] in labels
        *_, after_the_colon = line.rpartition(":")
        if ends_on_its_only_label or after_the_colon.strip(" .") in found.options:
            told = "\n".join(lines[: at + 1])
            rest = "\n".join(lines[at + 1 :])
            is_hint = _GIVES_A_HINT.search(told) and not _OPENS_AN_ANSWER.match(told)
            return not is_hint and (len(rest.split()) > 3 or bool(_QUESTION_MARK.search(rest)))
    return False


def _is_whole_and_last(found: Listing, labels: Labels) -> bool:
    if not all(found.options) or "\n" in "".join(found.options) or _is_worked_example(found):
        return False
    later = {mark["label"] for mark in _OPENING_A_LINE.finditer(found.after)}
    unused_labels = (labels or LETTERS)[len(found.options) :]
    if later.intersection(unused_labels[:2]):  # A label was skipped.
        return False
    return not later or not any(each.is_sure for each in listings(found.after, _USUAL_SERIES))


def _lists_plainly(text: str, options: tuple[str, ...]) -> bool:
    """Whether the last list is these options in a usual form. It spares most prompts a parse."""
    start, form = max((text.rfind(form.format("A", "")), form) for form in _USUAL_FORMS)
    block = "".join(map(form.format, LETTERS, options))
    return text.startswith(block, start) and not _QUESTION_MARK.search(text, start + len(block))


def options_listed(
    text: str | None, labels: Labels, expected: Options = None, may_have_none: bool = False
) -> Listed | None:
    """Those of the text's last question, or None where they cannot be told surely.

    A prompt lists its options somewhere, but a bare question `may_have_none`.
    """
    if not text:
        return None
    if expected and _lists_plainly(text, expected):
        return Listed(expected, None)
    unsure = []
    failed_at = -1
    for found in listings(text[-_LONGEST_PROMPT:], [labels] if labels else _USUAL_SERIES):
        # After a list that would not do, only a later question's can.
        is_later = len(found.before) > failed_at and (failed_at < 0 or found.follows_a_question)
        if not found.is_set_off or not is_later or (may_have_none and found.may_be_parts):
            continue
        if not (labels or found.is_sure):
            unsure.append(found)
        elif _is_whole_and_last(found, labels):
            return Listed(found.options, found.own_labels)
        else:
            failed_at = len(found.before)
    for found in unsure:
        if found.may_be_options and _is_whole_and_last(found, labels):
            return Listed(found.options, found.own_labels)
    return None


# --- tram_eval/core/inputs.py ---------------------------------------------------------------------
# Check one value that a caller gave, or that a table printed. A bad one raises ValueError.

_QUOTED_ITEM = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# NumPy prints no commas, and Python would join such strings into one.
_PRINTED_ARRAY = re.compile(rf"\[(?:(?:{_QUOTED_ITEM})\s*)+\]")
_INNER_ARRAY = re.compile(r"array\((?=\[)|(?<=\]),\s+dtype=object\)")  # As pandas prints it.
_BETWEEN_DICTS = re.compile(r"(?<=\})\r?\n *(?=\{)")
_ESCAPE = re.compile(r"""(\\[\n\r\\'"abfnrtv0-7xNuU])|\\""")
_LABEL_SEPARATOR = re.compile(r"[\s,;、，،|/]+")
_TRUE = ("true", "yes", "1", "1.0")
_FALSE = ("false", "no", "0", "0.0")


def parse_literal(value: Any) -> Any:
    """What JSON, Python or NumPy printed. Any other value comes back as it is."""
    if not isinstance(value, str):
        return value
    with suppress(ValueError, RecursionError):
        return json.loads(value, strict=False)
    # Python warns of an unknown escape, such as LaTeX's, but keeps it as it is written.
    text = _ESCAPE.sub(lambda match: match[1] or r"\\", value.strip())
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if _PRINTED_ARRAY.fullmatch(text):
            return list(map(ast.literal_eval, re.findall(_QUOTED_ITEM, text)))
        return ast.literal_eval(_BETWEEN_DICTS.sub(",", _INNER_ARRAY.sub("", text)))
    return value


def show(value: object) -> str:
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 60
    return shortener.repr(value)


def is_missing(value: object) -> bool:
    if isinstance(value, numbers.Real):
        return bool(value != value)
    # pandas' types are known by name, because the script cannot import pandas.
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


def _in_order_of(labels: Sequence[Any], texts: Sequence[Any]) -> Sequence[Any]:
    """Where options carry labels, those give the order."""
    names = [str(label).strip().upper() for label in labels]
    from_a = list(LETTERS[: len(texts)])
    from_one = [str(at + 1) for at in range(len(texts))]
    for order in (from_a, from_one):
        if sorted(order) == sorted(names):
            return [texts[names.index(name)] for name in order]
    return texts


def as_options(value: Any) -> Options:
    is_plain = type(value) in (list, tuple) and 0 < len(value) <= len(LETTERS)
    if is_plain and are_all_text(value):
        return tuple(value)
    return tuple(_option_texts(value)) or None


def _in_letter_order(value: Any) -> Any:
    """Turn ARC's layout, a labelled text or a dict by letter into a list. A list stays one."""
    if isinstance(value, list) and all(isinstance(it, Mapping) and "text" in it for it in value):
        value = {key: [each.get(key) for each in value] for key in ("label", "text")}
    if isinstance(value, str):
        if listed := options_listed(value, None):
            return listed.options
        raise ValueError(
            f'The options must be a list such as ["first", "second"], not {show(value)}.'
        )
    if not isinstance(value, Mapping):
        return value
    if not isinstance(value.get("text", ""), str):
        labels = () if is_missing(value.get("label")) else as_list("label", value["label"])
        return _in_order_of(labels, as_list("A row's options", value["text"]))
    by_letter = {str(key).strip().upper(): text for key, text in value.items()}
    if sorted(by_letter) != list(LETTERS[: len(value)]):
        raise ValueError(
            f"The options {show(value)} are not keyed A, B, C and so on. "
            "Pass a list of their texts in letter order."
        )
    return [by_letter[letter] for letter in sorted(by_letter)]


def _option_texts(cell: Any) -> list[str]:
    value = parse_literal(cell)
    texts = [] if is_blank(value) else as_list("A row's options", _in_letter_order(value))
    while texts and is_missing(texts[-1]):  # Tables pad their shorter rows.
        texts.pop()
    if len(texts) > len(LETTERS):
        raise ValueError(f"There are {len(texts)} options. Pass at most 26, one for each letter.")
    for text in texts:
        if not isinstance(text, str | numbers.Real) and not is_missing(text):
            raise ValueError(f"The option {show(text)} is not text. Pass a string for each.")
    return ["" if is_missing(text) else str(text) for text in texts]


def as_group(value: object) -> str | None:
    if is_missing(value):
        return None
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise ValueError(f"The group {show(value)} is not a name. Give every row a string.")
    return str(value)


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
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = parse_literal(value)
    if isinstance(value, str | int):
        parts = _LABEL_SEPARATOR.split(str(value).strip())
        items: Sequence[Any] = parts if len(parts) > 1 else _characters(parts[0])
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
    word = str(value).strip().lower()
    if word not in _TRUE + _FALSE:
        raise ValueError(
            f"{show(value)} does not say whether several options are allowed. Give True or False."
        )
    return word in _TRUE


# --- tram_eval/core/chats.py ----------------------------------------------------------------------
# The text in a prompt or a response, which may be a chat or a pipeline's output.

PRINTED_OPENINGS = ("[{", "{'", '{"role"', '{"content"')  # Of a chat that a table holds as text.
_PRINTED_CONTENT = re.compile(r"""["'](?:content|parts|generated_text)["']:""")
_MODEL_ROLES = ("assistant", "model", "bot", "ai")
_TEXT_PARTS = (None, "text", "input_text", "output_text")


def _as_items(value: Any) -> list[Any]:
    if isinstance(value, str) and value.startswith(PRINTED_OPENINGS):
        value = parse_literal(value) if _PRINTED_CONTENT.search(value) else value
    if hasattr(value, "tolist"):
        value = value.tolist()
    return list(value) if isinstance(value, list | tuple) else [value]


def is_chat(value: Any) -> bool:
    turns = _as_items(value)
    return bool(turns) and all(isinstance(each, Mapping) and each.get("role") for each in turns)


def _is_models(message: Mapping[str, Any]) -> bool:
    return str(message["role"]).lower() in _MODEL_ROLES


def message_text(message: Mapping[str, Any]) -> str:
    """Thinking blocks and tool calls are not the response."""
    content = next((message[key] for key in ("content", "parts", "prompt") if key in message), None)
    if isinstance(content, str):
        return content
    texts = []
    for part in _as_items(content):
        if not isinstance(part, Mapping):
            texts.append(as_response(part))
        elif part.get("type") in _TEXT_PARTS and not part.get("thought"):
            texts.append(as_response(part.get("text")))
    # Gemini may break one sentence into parts.
    joint = "" if "parts" in message else "\n"
    return joint.join(filter(None, texts))


def as_response(value: object) -> str:
    """Only a chat's last turn is its reply: an earlier one may answer an example."""
    if isinstance(value, str) and not value.startswith(PRINTED_OPENINGS):
        return value
    if is_missing(value):
        return ""
    items = _as_items(value)
    if not items:
        return ""
    if is_chat(items):
        return message_text(items[-1]) if _is_models(items[-1]) else ""
    if len(items) == 1 and isinstance(items[0], Mapping) and "generated_text" in items[0]:
        return as_response(items[0]["generated_text"])
    if isinstance(value, str):
        return value
    raise ValueError(
        f"The prediction {show(value)} is {type(value).__name__}, not text. "
        "Pass the response as one string, or None where there is none."
    )


def prompt_text(prompt: Any) -> str | None:
    """A text as it is, or a chat up to its reply. None for anything else."""
    is_text = isinstance(prompt, str)
    if is_text and not prompt.startswith(PRINTED_OPENINGS):
        return prompt.strip() or None
    turns = _as_items(prompt)
    if not is_chat(turns):
        return prompt.strip() if is_text else None
    # A chat may end with the model's first words, which matter only if they open its reasoning.
    while turns and _is_models(turns[-1]) and not opens_reasoning(message_text(turns[-1])):
        turns.pop()
    return "\n\n".join(map(message_text, turns)).strip() or None


def as_prompt(value: Any) -> str | None:
    if not (isinstance(value, str) or is_missing(value) or is_chat(value)):
        raise ValueError(f"The prompt {show(value)} is neither text nor a chat.")
    return prompt_text(value)


# --- tram_eval/core/problems.py -------------------------------------------------------------------
# Errors and warnings that carry their cause, and apart from it the settings that would help.

class Hint(NamedTuple):
    """A sentence with {} where a front end names the setting: as a flag, a keyword or a control."""

    sentence: str
    setting: str
    value: Any = None
    along: tuple["Hint", ...] = ()  # Further settings that must be given with it.


def as_keyword(hint: Hint) -> str:
    return f"{hint.setting}={'' if hint.value is None else repr(hint.value)}"


class Message(str):
    """A cause and its hints. As a string, it names the settings as Python's keywords."""

    cause: str
    hints: tuple[Hint, ...]

    def __new__(cls, cause: str, *hints: Hint) -> "Message":
        if isinstance(cause, Message):
            hints = (*cause.hints, *hints)
            cause = cause.cause
        message = super().__new__(cls, _with_hints(cause, hints, as_keyword, ", "))
        message.cause = cause
        message.hints = hints
        return message

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.cause, *self.hints

    def after(self, opening: str) -> "Message":
        return Message(opening + self.cause, *self.hints)

    def worded(self, name: Callable[[Hint], str | None], joint: str = " ") -> str:
        """`name` gives None for a setting that a front end lacks, whose hint is then left out."""
        return _with_hints(self.cause, self.hints, name, joint)


def _with_hints(
    cause: str, hints: Iterable[Hint], name: Callable[[Hint], str | None], joint: str
) -> str:
    sentences = [cause]
    for hint in hints:
        names = [name(each) for each in (hint, *hint.along)]
        # A column's name, which comes earlier in the sentence, may hold braces too.
        before, _, after = hint.sentence.rpartition("{}")
        if all(names):
            sentences.append(before + joint.join(map(str, names)) + after)
    return " ".join(sentences)


class Problem(ValueError):
    """An error that the user can mend."""

    def __init__(self, cause: str, *hints: Hint) -> None:
        self.message = Message(cause, *hints)
        super().__init__(self.message)


class DataError(Problem):
    """A file cannot be scored as it stands."""


class Conflict(DataError):
    """Two places are sound, but disagree on a question."""


class UsageError(Problem):
    """The arguments do not make sense."""


def message_of(error: Exception) -> Message:
    return error.message if isinstance(error, Problem) else Message(str(error))


def refuse_keywords(given: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    if names := ", ".join(repr(name) for name in given if name not in known):
        raise UsageError(f"Unknown keyword {names}. Use: {', '.join(known)}.")


# --- tram_eval/core/references.py -----------------------------------------------------------------
# Read a right answer: a letter, a label, several of them, an option's text or a statement.

_BRACKETED = re.compile(r"[(\[]?\s*(.*?)\s*[)\]]?\.?", re.DOTALL)
_LABEL_AND_TEXT = re.compile(r"\(?[A-Z][.):] ")
_IS_NUMBER = re.compile(r"[-+]?\d+(?:\.\d*)?").fullmatch
_REFERENCE_SEPARATOR = re.compile(r"""(?:[\s,;、，،|/&+'"\[\]]|\band\b)+""")
REFERENCE_KINDS = ("letter", "label", "text", "index0", "index1")
NAME_THE_KIND = Hint("Or say what the references are with {}.", "reference_as")
_LONGEST_STATEMENT = 300  # Characters. A worked solution could be misread.
_NUMBERS = [str(number) for number in range(len(LETTERS) + 1)]


def check_kind(kind: object) -> None:
    if kind is not None and kind not in REFERENCE_KINDS:
        kinds = ", ".join(REFERENCE_KINDS)
        raise UsageError(f"Unknown kind of reference {show(kind)}. Use: {kinds}.")


def as_reference(
    value: Any,
    options: Options = None,
    labels: Labels = None,
    multiple: bool = False,
    kind: str | None = None,
) -> str:
    """The letters of the right options, in order. With a `kind`, it is read as that alone."""
    if kind == "letter":
        return as_reference(value, multiple=multiple)
    value = _out_of_its_list(value, options)
    if is_blank(value):
        raise ValueError(
            f"The reference {show(value)} is missing. Give the right option's letter, or leave "
            "the row out."
        )
    if kind:
        return _of_kind(kind, value, options if kind == "text" else labels, multiple)
    if letter := _one(value, options, labels):
        return letter
    if multiple and (letters := _several(value, options, labels)):
        return letters
    if _is_number(value):
        raise Problem(
            f"The reference {show(value)} is a number, which could count from 0 or from 1. "
            "Convert it to a letter.",
            NAME_THE_KIND,
            Hint("If the model saw numbered options, give their labels with {}.", "labels"),
        )
    if len(_several(value, options, labels)) > 1:
        raise Problem(
            f"The reference {show(value)} is not a letter, but several.",
            Hint("If several options may be right, use {}.", "multiple", True),
        )
    if stated := _stated(value, options, labels, multiple):
        return stated
    raise ValueError(
        f"The reference {show(value)} is not a letter. Give the right option's letter alone, "
        'such as "B".'
    )


def options_named(value: Any, options: Options, labels: Labels, multiple: bool) -> str | None:
    """The letters that a cell gives alone, or by an option's text, or None."""
    with suppress(ValueError):
        value = _out_of_its_list(value, options)
        if letter := _one(value, options, labels):
            return letter
        if isinstance(value, str) and _LABEL_AND_TEXT.match(value):
            return _stated(value, options, labels, multiple)
        if multiple:
            return _several(value, options, labels) or None
    return None


def as_bare_letter(value: Any) -> str:
    if not (letter := _one(value, None, None)):
        raise ValueError
    return letter


def _out_of_its_list(value: Any, options: Options) -> Any:
    is_printed = isinstance(value, str) and value.startswith("[") and value not in (options or ())
    items = parse_literal(value) if is_printed else value
    is_list = isinstance(items, list | tuple) or getattr(items, "ndim", 0) == 1
    return items[0] if is_list and len(items) == 1 else value


def _stated(value: Any, options: Options, labels: Labels, multiple: bool) -> str | None:
    """As in "A. Monday" or "The answer is (A).". A reading in doubt will not do."""
    if not isinstance(value, str) or len(value) > _LONGEST_STATEMENT + len("".join(options or ())):
        return None
    answer = read_robust(value, options, labels, multiple)
    if answer.doubt == LABEL_AND_TEXT_DISAGREE:
        raise ValueError(
            f"The reference {show(value)} has one option's label and another's text. "
            "Check the order of the options."
        )
    return None if answer.doubt else answer.letter


def _of_kind(kind: str, value: Any, shown: Options, multiple: bool) -> str:
    numbered = {"index0": _NUMBERS[:-1], "index1": _NUMBERS[1:]}
    known = numbered.get(kind) or [each.strip() for each in shown or ()]
    if isinstance(value, str) and multiple and kind != "text":
        value = re.findall(r"[^\s,;\[\]'\"]+", value)
    is_one = isinstance(value, str) or not isinstance(value, Iterable)
    texts = (str(part).strip() for part in ([value] if is_one else value))
    names = [text if text in known else text.removesuffix(".0") for text in texts]
    if kind in numbered and len(set(names)) < len(names):
        raise ValueError(
            f"The reference {show(value)} repeats an index, so it holds a mark for each option, "
            "and not indices. Give the right options' numbers or letters."
        )
    has_a_right_count = len(names) == 1 or (multiple and len(names) > 1)
    if not has_a_right_count or any(known.count(name) != 1 for name in names):
        wanted = f"number, from {known[0]}," if kind in numbered else kind
        raise ValueError(f"The reference {show(value)} is not the {wanted} of one option.")
    return "".join(sorted({LETTERS[known.index(name)] for name in names}))


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Number) or bool(_IS_NUMBER(str(value).strip()))


def _places_of_text(text: str, options: tuple[str, ...]) -> list[int]:
    exact = [at for at, option in enumerate(options) if option.strip() == text]
    return exact or [at for at, it in enumerate(options) if it.strip().lower() == text.lower()]


def _one(value: Any, options: Options, labels: Labels) -> str:
    if not isinstance(value, str | numbers.Real) or isinstance(value, bool):
        return ""
    text = str(value).strip()
    bracketed = _BRACKETED.fullmatch(text)
    inside = bracketed[1] if bracketed else text
    bare = inside.removesuffix(".0").lower()
    count = len(options or labels or LETTERS)
    is_letter = len(bare) == 1 and bare.isascii() and bare.isalpha()
    by_label = [at for at, label in enumerate((labels or ())[:count]) if label.lower() == bare]
    if is_letter:  # It is never an option's text, though an option may be a letter.
        place = LETTERS.index(bare.upper())
        by_other = [place] if place < count or not by_label else []
    elif _is_number(value) and not by_label:
        return ""
    else:
        by_other = _places_of_text(text, options or ())
    places = sorted({*by_label, *by_other})
    if len(places) > 1:
        meanings = " or ".join(LETTERS[at] for at in places)
        hint = "Give the option's text" if is_letter else "Give its letter, A for the first"
        raise Problem(
            f"The reference {show(value)} could mean option {meanings}. {hint}.", NAME_THE_KIND
        )
    return LETTERS[places[0]] if places else ""


def _several(value: Any, options: Options, labels: Labels) -> str:
    if isinstance(value, str | numbers.Real):
        parts = list(filter(None, _REFERENCE_SEPARATOR.split(str(value))))
        parts = list(parts[0]) if len(parts) == 1 else parts
        # A word such as "bad" is no set, and "BAD" is none where there are three options.
        may_be_a_word = len(parts) == len(str(value).strip()) and not str(value).isupper()
        if may_be_a_word and not (options or labels) and parts != sorted(parts):
            return ""
    else:
        parts = sorted(value) if isinstance(value, Set) else as_list("A reference", value)
    letters = [_one(part, options, labels) for part in parts]
    is_a_set = all(letters) and len(set(letters)) == len(letters)
    count = count_of(options, labels)
    is_inside = all(letter in LETTERS[:count] for letter in letters)
    return "".join(sorted(letters)) if is_a_set and is_inside else ""


# --- tram_eval/core/extractors.py -----------------------------------------------------------------
# The strict and cascade extractors, the table of all three, and context-bench's evaluator.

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


# --- tram_eval/core/rows.py -----------------------------------------------------------------------
# Check whole columns, and name the row that fails. `compute` and files both come this way.

_TEXT_ALONE = "an option's text"
_LETTER_OR_TEXT = "a letter that is another option's text"
# What a chat template puts before a prompt: its tokens, its roles' names and a system's turn.
_TOKENS = r"(?:\s|<[^<>\s]{1,40}>|\[INST\])*"
_USER = rf"(?:user|human)\b:?{_TOKENS}"
_BEFORE_A_PROMPT = re.compile(rf"(?is){_TOKENS}(?:(?:system\b.*?)?{_USER})?")
_LONGEST_LEAD = 2000
_AnyRows = TypeVar("_AnyRows", bound="Rows")


class RowProblem(Problem):
    def __init__(self, error: ValueError, row: str = "") -> None:
        super().__init__(message_of(error).after(row))
        self.error = error  # For a file, which names its own line.


def convert_rows(convert: Callable[..., Any], *columns: Iterable[Any], of: str = "") -> list[Any]:
    converted: list[Any] = []
    try:
        converted.extend(map(convert, *columns))  # It keeps the rows before one that fails.
    except ValueError as error:
        raise RowProblem(error, f"Row {len(converted)}{of} (counting from 0): ") from None
    return converted


def convert_distinct(convert: Callable[[Any], Any], values: list[Any]) -> list[Any]:
    """Convert a column of few distinct strings by looking at each string once."""
    with suppress(TypeError, ValueError):  # The slow way below names the row.
        # A set takes 1, 1.0 and True for one value.
        distinct = set(values)
        if are_all_text(distinct - {None}):
            converted = {value: convert(value) for value in distinct}
            is_same = all(value == result for value, result in converted.items())
            return values if is_same else list(map(converted.__getitem__, values))
    return convert_rows(convert, values)


def are_plain_texts(values: list[Any], openings: tuple[str, ...] = PRINTED_OPENINGS) -> bool:
    with suppress(TypeError):
        return not any(map(str.startswith, values, repeat(openings)))
    return False


def _column(name: str, values: Any, n: int) -> list[Any]:
    column = as_list(name, values)
    if len(column) != n:
        for_all = {"labels": ", or one string for all", "multiple": ", or one value for all"}
        raise ValueError(
            f"The lengths differ: {n} predictions, {len(column)} {name}. "
            f"Give one entry for each row{for_all.get(name, '')}."
        )
    return column


def _for_each_row(convert: Callable[[Any], Any], name: str, value: Any, n: int) -> list[Any]:
    """One value for all rows, or one for each."""
    if isinstance(value, str) or not isinstance(value, Iterable) or not getattr(value, "ndim", 1):
        return [convert(value)] * n
    return convert_distinct(convert, _column(name, value, n))


def _kind_shown(given: Any, letters: str, options: Options) -> str | None:
    """Whether a reference shows that its column holds texts, or could hold letters or texts."""
    if not options or not isinstance(given, str):
        return None
    text = given.strip()
    if text not in options:
        return None
    if text.upper() != letters:
        return _TEXT_ALONE
    return None if LETTERS[options.index(text)] == letters else _LETTER_OR_TEXT


def refuse_mixed(kinds: set[str | None]) -> None:
    if {_TEXT_ALONE, _LETTER_OR_TEXT} <= kinds:
        raise Problem(
            f"One reference is {_TEXT_ALONE}, and another is {_LETTER_OR_TEXT}, so that one "
            "could mean either.",
            Hint("If all are texts, use {}.", "reference_as", "text"),
        )


def comparable(options: Options) -> list[str]:
    """Spacing never tells options apart, and letter case only where two differ in nothing else."""
    texts = [re.sub(r"[\s*$]+", "", text).rstrip(".。") for text in texts_of(options, None)]
    folded = [text.casefold() for text in texts]
    return folded if len(set(folded)) == len(set(texts)) else texts


def after_prompt(response: str, prompt: str | None) -> str | None:
    """What follows the prompt, in a response that repeats it. None for any other response."""
    if not prompt:
        return None
    start = response.find(prompt, 0, _LONGEST_LEAD + len(prompt))
    if start < 0 or not _BEFORE_A_PROMPT.fullmatch(response, 0, start):
        return None
    return response[start + len(prompt) :]


def check_order(listed: Listed | None, options: Options) -> None:
    """Refuse options that the prompt listed in another order. Reworded ones are let through."""
    if not listed or not options or listed.options == options:
        return
    shown = comparable(listed.options)
    given = comparable(options)
    for at, text in enumerate(shown):
        if text in given and given[at : at + 1] != [text]:
            raise Conflict(
                f"The prompt lists {show(listed.options[at])} as option {LETTERS[at]}, but the "
                f"options have it as {LETTERS[given.index(text)]}. Give the options and the "
                "reference in the order that the model saw."
            )


@dataclass
class Rows:
    """Checked rows, by column. `groups` is empty where the rows have none."""

    responses: list[Any] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    options: list[Options] = field(default_factory=list)
    groups: list[str | None] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    multiple: list[bool] = field(default_factory=list)
    prompts: list[str | None] = field(default_factory=list)
    listed: list[Listed | None] = field(default_factory=list)  # The options in each prompt.
    # This is no column. It holds what the references were said to be, and what they look like.
    kinds: set[str | None] = field(default_factory=set)

    @classmethod
    def checked(cls, predictions: Any, references: Any, reference_as: Any, **about: Any) -> "Rows":
        texts = as_list("predictions", predictions)
        rows = cls(texts if are_plain_texts(texts) else convert_rows(as_response, texts))
        rows.describe(**about)
        rows.refer(references, reference_as)
        refuse_mixed(rows.kinds)
        rows.take_options()
        return rows

    def describe(
        self,
        options: Any = None,
        groups: Any = None,
        labels: Any = None,
        multiple: Any = False,
        prompts: Any = None,
    ) -> None:
        n = len(self)
        self.options = [None] * n
        self.prompts = [None] * n
        self.listed = [None] * n
        if options is not None:
            self.options = convert_rows(as_options, _column("options", options, n))
        if groups is not None:
            self.groups = convert_distinct(as_group, _column("groups", groups, n))
        self.labels = _for_each_row(as_labels, "labels", labels, n)
        self.multiple = _for_each_row(as_flag, "multiple", multiple, n)
        if prompts is not None:
            self.set_prompts(convert_rows(as_prompt, _column("prompts", prompts, n)))

    def set_prompts(self, texts: list[str | None]) -> None:
        self.prompts = texts
        self.listed = list(map(options_listed, texts, self.labels, self.options))

    def refer(self, references: Any, kind: str | None) -> None:
        """Read the references, once the rows are described."""
        check_kind(kind)
        given = _column("references", references, len(self))
        options = self.options_or_listed()
        letters = []
        if not kind and not any(self.labels):
            with suppress(ValueError):  # Nearly always, each is a letter and needs no more.
                letters = convert_distinct(as_bare_letter, given)
        question = (options, self.labels, self.multiple, repeat(kind))
        self.references = letters or convert_rows(as_reference, given, *question)
        self.kinds = {kind or "unsaid"} if self else set()
        if not kind and any(options):
            self.kinds.update(map(_kind_shown, given, self.references, options))

    def options_or_listed(self) -> list[Options]:
        if not any(self.listed):
            return self.options
        pairs = zip(self.options, self.listed, strict=True)
        return [listed.options if listed and not own else own for own, listed in pairs]

    def take_options(self) -> bool:
        """Give rows that have no options their prompt's. It tells whether any got them."""
        if not any(self.listed):
            return False
        has_taken = False
        for at, listed in enumerate(self.listed):
            if not listed or self.options[at]:
                continue
            # A list that does not reach the reference was not found whole.
            last_right_letter = self.references[at][-1]
            if last_right_letter in LETTERS[: len(listed.options)]:
                self.options[at] = listed.options
                has_taken = True
        return has_taken

    def take_labels(self, extractor: str) -> None:
        """Give rows the labels that their prompt put before their options."""
        if not any(self.listed) or not EXTRACTORS[extractor].reads_the_question:
            return
        for at, (listed, options) in enumerate(zip(self.listed, self.options, strict=True)):
            if listed and listed.labels and comparable(listed.options) == comparable(options):
                self.labels[at] = self.labels[at] or listed.labels

    def remove_echoes(self) -> int:
        """Take its prompt off each response that begins with it. It gives how many did."""
        echoes = 0
        for at, prompt in enumerate(self.prompts if any(self.prompts) else ()):
            if (rest := after_prompt(self.responses[at], prompt)) is not None:
                self.responses[at] = rest
                echoes += 1
        return echoes

    def answers(self, extractor: str) -> Iterator[Answer]:
        columns = (self.responses, self.options, self.labels, self.multiple)
        if extractor == "robust" and any(self.prompts):
            return map(read_after_prompt, self.prompts, *columns)
        return map(EXTRACTORS[extractor].read, *columns)

    def use_prompts(self, extractor: str) -> None:
        self.take_labels(extractor)
        self.remove_echoes()

    def check(self, extractor: str | None, of: str = "") -> None:
        """Refuse rows that would be scored wrongly whatever their responses said."""
        if any(self.listed):
            convert_rows(check_order, self.listed, self.options, of=of)
        if extractor:
            check_settings(extractor, any(self.labels), any(self.multiple))
        # A row's verdict depends only on its letters, and on how many options and labels it has.
        cases: Iterable[tuple[str, Options, Labels]]
        if any(self.options) or any(self.labels):
            rows = zip(self.references, self.options, self.labels, strict=True)
            by_shape = {
                (letters, len(options or ()), labels): (letters, options, labels)
                for letters, options, labels in rows
            }
            cases = by_shape.values()
        else:
            cases = [(letter, None, None) for letter in set(self.references)]
        with suppress(ValueError):  # The slow way below names the row.
            for case in cases:
                check_reference(*case, extractor)
            return
        columns = (self.references, self.options, self.labels, repeat(extractor))
        convert_rows(check_reference, *columns, of=of)

    @property
    def columns(self) -> dict[str, list[Any]]:
        return {name: each for name, each in vars(self).items() if isinstance(each, list)}

    def picked(self: _AnyRows, places: Sequence[int]) -> _AnyRows:
        some: dict[str, Any] = {}
        for name, column in self.columns.items():
            some[name] = [column[at] for at in places] if column else []
        return type(self)(**some)

    def extend(self, later: "Rows") -> None:
        for name, column in self.columns.items():
            column += getattr(later, name)
        self.kinds |= later.kinds

    def check_fit(self, later: "Rows") -> None:
        if self and later and bool(self.groups) != bool(later.groups):
            raise ValueError(
                f"Rows 0 to {len(self) - 1} came {'with' if self.groups else 'without'} groups, "
                "unlike the rows after them. Give groups for every row or for none."
            )
        refuse_mixed(self.kinds | later.kinds)

    def described(self, reference_as: str | None = None, **late: Any) -> "Rows":
        """A copy of rows that were added earlier, with the columns that `compute` was given."""
        if reference_as and self and (reference_as not in self.kinds or "unsaid" in self.kinds):
            raise ValueError("The added rows' references are read. Give reference_as with them.")
        given = {name: each for name, each in late.items() if not (each is None or each is False)}
        if twice := [name for name in given if any(getattr(self, name))]:
            raise ValueError(f"The added rows have their own {twice[0]}. Give them once.")
        copy = Rows()
        copy.extend(self)
        described = Rows(self.responses)
        described.describe(**given)
        vars(copy).update({name: getattr(described, name) for name in given})
        if "prompts" in given or "labels" in given:
            copy.listed = list(map(options_listed, copy.prompts, copy.labels))
            copy.take_options()
        return copy

    def __len__(self) -> int:
        return len(self.responses)


# --- tram_eval/core/version.py --------------------------------------------------------------------
# The version, which rises whenever an extractor changes an answer.

__version__ = "0.6.0"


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
            samples=1,
            right=is_right,
            unanswered=letter is None,
            doubtful_right=is_doubtful and is_right,
            doubtful_wrong=is_doubtful and not is_right,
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


def wilson(accuracy: float, n: float) -> Interval:
    pull = Z_95**2 / n
    centre = (accuracy + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * accuracy * (1 - accuracy) + pull**2 / 4) / (1 + pull)
    # At the ends, rounding could leave the accuracy outside its own interval.
    low = centre - reach if accuracy > 0 else 0.0
    high = centre + reach if accuracy < 1 else 1.0
    return low, high


def summarise(counts: Mapping[_Question, int], mark: Callable[[_Question], Marks]) -> Summary:
    """Each question weighs the same, however many samples it has.

    The interval is Wilson's, at the size that the error clustered on questions implies.
    """
    questions: Counter[Marks] = Counter()
    for question, times in counts.items():
        questions[mark(question)] += times

    def total(count: Callable[[Marks], int]) -> int:
        return sum(count(marks) * times for marks, times in questions.items())

    def mean(count: Callable[[Marks], int]) -> float:
        shares = (Fraction(count(each) * times, each.samples) for each, times in questions.items())
        return float(sum(shares) / questions.total())

    n = total(lambda marks: marks.samples)
    accuracy = mean(lambda marks: marks.right)
    stderr, size = _error_and_size(questions, accuracy, n)
    return Summary(
        accuracy=accuracy,
        n=n,
        correct=total(lambda marks: marks.right),
        unanswered=total(lambda marks: marks.unanswered),
        stderr=stderr,
        confidence_interval=wilson(accuracy, size),
        doubtful=total(lambda marks: marks.doubtful_right + marks.doubtful_wrong),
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
    squares = math.fsum(
        times * (marks.right / marks.samples - accuracy) ** 2 for marks, times in questions.items()
    )
    variance = squares / count**2
    stderr = math.sqrt(variance * count / (count - 1))
    # The size if all samples were independent: n, or less where questions have unequal numbers.
    inverse_sizes = sum(Fraction(times, marks.samples) for marks, times in questions.items())
    most = float(count**2 / inverse_sizes)
    if not variance:
        return stderr, most
    return stderr, min(most, effective_size(accuracy, stderr, count))


def effective_size(accuracy: float, stderr: float, questions: int) -> float:
    """How many independent answers the samples of some questions are worth: one each, or more.

    As in Korn and Graubard's interval, they are worth less where few questions gave the error.
    """
    freedom = questions - 1
    # The series of Student's quantile, since scipy is too heavy for a plain score.
    first_term = (Z_95**3 + Z_95) / (4 * freedom)
    second_term = (5 * Z_95**5 + 16 * Z_95**3 + 3 * Z_95) / (96 * freedom**2)
    student = Z_95 + first_term + second_term
    return max(questions, accuracy * (1 - accuracy) / stderr**2 * (Z_95 / student) ** 2)


def by_group(
    counts: Mapping[_Question, int], group: Callable[[_Question], str | None]
) -> dict[str, Counter[_Question]]:
    """Part counts of questions by group. There are no parts where no question has one.

    Outer spaces, Unicode's composed forms and the ".0" of a whole number make no other group. A
    group's name is the shortest spelling that it was given.
    """
    spellings = {spelling for spelling in map(group, counts) if spelling is not None}
    if not spellings:
        return {}
    shortest_last = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    names = {_group_key(spelling): spelling for spelling in shortest_last}
    parts: dict[str, Counter[_Question]] = {}
    for question, times in counts.items():
        spelling = group(question)
        name = NO_GROUP if spelling is None else names[_group_key(spelling)]
        parts.setdefault(name, Counter())[question] += times
    return parts


def _group_key(spelling: str) -> str:
    return re.sub(r"^(-?\d+)\.0$", r"\1", unicodedata.normalize("NFC", spelling.strip()))


def macro_average(parts: Iterable[Summary]) -> float:
    accuracies = [part.accuracy for part in parts]
    return math.fsum(accuracies) / len(accuracies)


def signature(
    extractor: str, n: int, with_options: int, labels: Set[Labels], multiple: int, **more: object
) -> str:
    """`labels` are those of the rows, and `multiple` is how many rows allow several options."""

    def share(count: int) -> str:
        if count == 0:
            return "no"
        return "yes" if count == n else "some"

    parts = {"extractor": extractor, "options": share(with_options)}
    if labels - {None}:
        longest = max(filter(None, labels), key=len)
        are_alike = all(each and each == longest[: len(each)] for each in labels)
        parts["labels"] = ",".join(longest) if are_alike else "mixed"
    if multiple:
        parts["multiple"] = share(multiple)
    parts |= {name: str(value) for name, value in more.items() if value}
    parts["version"] = __version__
    return "|".join(f"{name}:{value}" for name, value in parts.items())


# --- tram_eval/core/result.py ---------------------------------------------------------------------
# From checked rows to the dict that `compute` returns, and the warnings that a score needs.

_WIDE_RANGE = 0.02
_TELLING_SHARE = 0.3  # Of the unanswered rows.
_SAMPLE_SIZE = 100
_HINTS = {
    NUMBER.rule: Hint(
        "Many state a number: if the options were numbered, set {} to 1234.", "labels"
    ),
    SEVERAL.rule: Hint("Many name several options: if that was allowed, use {}.", "multiple", True),
}


def is_common(rule: str, reasons: Mapping[str, int], unanswered: int) -> bool:
    return reasons.get(rule, 0) >= _TELLING_SHARE * unanswered


def more_tokens_advice(reasons: Mapping[str, int]) -> str:
    count = reasons[BROKE_OFF.rule]
    return f"{count:,} stop in mid-sentence or loop: allow the model more tokens."


def unanswered_warning(
    summary: Summary, extractor: str, reasons: Mapping[str, int], has_options: bool
) -> Message:
    """`reasons` counts the unanswered rows by rule."""
    count = summary.unanswered
    n = summary.n
    opening = f"{count:,} of {n:,} responses ({count / n:.1%}) are unanswered"
    if extractor != "robust":
        return Message(
            f"{opening} under the {extractor} extractor, and count as wrong. The expected phrase "
            'is "The final answer is (A)."',
            Hint("If the responses word it otherwise, use {}.", "extractor", "robust"),
        )
    cause = f"{opening}, and count as wrong. Read some of them before you publish the score."
    hints = [hint for rule, hint in _HINTS.items() if is_common(rule, reasons, count)]
    if reasons.get(UNFINISHED.rule) == n:
        cause += (
            " None closes its reasoning. Allow the model more tokens; or, if a server removed the"
            " reasoning, take its opening mark off the prompts."
        )
    elif is_common(BROKE_OFF.rule, reasons, count):
        cause += f" {more_tokens_advice(reasons)}"
    if not has_options:
        cause += " Without the options, no answer in words can be read, so pass the options."
    return Message(cause, *hints)


def doubt_warnings(summary: Summary, figure: str = "accuracy") -> Iterator[Message]:
    low, high = summary.accuracy_range
    if summary.doubtful > _WIDE_RANGE * summary.n:
        yield Message(
            f"{summary.doubtful:,} of {summary.n:,} responses are doubtful, so the {figure} could "
            f"lie anywhere from {low:.1%} to {high:.1%}. Check them before you publish the score."
        )


class _Case(NamedTuple):
    group: str | None
    marks: Marks


class _Read(NamedTuple):
    letters: list[str | None]
    doubts: list[str | None]  # Empty where the extractor has none.
    rules: list[str]  # Empty under strict, where they are seldom wanted.


def _read_rows(rows: Rows, extractor: str) -> _Read:
    if extractor == "strict":
        return _Read(strict_letters(rows.responses), [], [])
    result = _Read([], [], [])
    for answer in rows.answers(extractor):
        result.letters.append(answer.letter)
        result.doubts.append(answer.doubt)
        result.rules.append(answer.rule)
    return result


def _count_cases(rows: Rows, read: _Read) -> Counter[_Case]:
    counts: Counter[_Case] = Counter()
    if rows.groups or read.doubts:
        groups = rows.groups or repeat(None)
        doubts = read.doubts or repeat(None)
        cases = Counter(zip(groups, read.letters, rows.references, doubts, strict=False))
        for (group, letter, reference, doubt), times in cases.items():
            counts[_Case(group, Marks.of(letter, reference, bool(doubt)))] += times
        return counts
    # Twice as fast as counting pairs, which matters beside the strict extractor.
    right = sum(map(eq, read.letters, rows.references))
    unanswered = read.letters.count(None)
    counts[_Case(None, Marks(samples=1, right=1, unanswered=0))] = right
    counts[_Case(None, Marks(samples=1, right=0, unanswered=1))] = unanswered
    counts[_Case(None, Marks(samples=1, right=0, unanswered=0))] = len(rows) - right - unanswered
    return counts


def _as_dict(summary: Summary) -> dict[str, Any]:
    """An interval is a list, as in JSON."""
    return {key: list(each) if type(each) is tuple else each for key, each in vars(summary).items()}


def _warnings(
    rows: Rows, read: _Read, overall: Summary, extractor: str
) -> Iterator[tuple[str, str]]:
    """Each warning comes with its kind, so that a metric object can give it only once."""
    # Under half is worth a warning only where a setting, or more tokens, would help.
    if overall.unanswered > overall.n / 10:
        reasons = Counter(compress(read.rules, map(not_, read.letters)))
        warning = unanswered_warning(overall, extractor, reasons, any(rows.options))
        has_hint = warning.hints or is_common(BROKE_OFF.rule, reasons, overall.unanswered)
        if overall.unanswered > overall.n / 2 or (extractor == "robust" and has_hint):
            yield f"unanswered under {extractor}", warning
    yield from (("doubt", warning) for warning in doubt_warnings(overall))


def second_opinion(rows: Rows) -> str | None:
    """A warning, where robust reads a sample of the rows otherwise than strict does."""
    step = math.ceil(len(rows) / _SAMPLE_SIZE)
    sample = rows.picked(range(0, len(rows), step))
    sample.use_prompts("robust")
    strict = _read_rows(sample, "strict").letters
    robust = _read_rows(sample, "robust").letters
    differing = [at for at in range(len(sample)) if strict[at] != robust[at]]
    if not differing:
        return None
    first = differing[0]
    return (
        'The default extractor, strict, reads only "The final answer is (A)." The robust extractor '
        f"reads {len(differing)} of {len(sample)} sampled responses differently. In "
        f"{show(sample.responses[first])}, strict finds {strict[first] or 'no answer'} and robust "
        f"{robust[first] or 'no answer'}. To score what the model chose, call "
        'compute(..., extractor="robust"). To keep the published metric, pass extractor="strict".'
    )


def _details(rows: Rows, read: _Read, extractor: str) -> dict[str, Any]:
    return {
        "answers": read.letters,
        "signature": signature(
            extractor,
            n=len(rows),
            with_options=len(rows) - rows.options.count(None),
            labels=set(rows.labels),
            multiple=sum(rows.multiple),
        ),
        "rules": read.rules or strict_rules(read.letters, rows.responses),
        "doubts": read.doubts or [None] * len(rows),
    }


def score_rows(
    rows: Rows, extractor: str, average: bool, details: bool, warn: Callable[[str, str], object]
) -> dict[str, Any]:
    rows.use_prompts(extractor)
    read = _read_rows(rows, extractor)
    cases = _count_cases(rows, read)
    mark = attrgetter("marks")
    overall = summarise(cases, mark)
    for kind, warning in _warnings(rows, read, overall, extractor):
        warn(kind, warning)
    result: dict[str, Any] = _as_dict(overall) if details else {"accuracy": overall.accuracy}
    if not average:
        result["accuracy"] = list(map(int, map(eq, read.letters, rows.references)))
    if details:
        result |= _details(rows, read, extractor)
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
    references: the right letters. A label, an option's text or "A. Monday" will also do.
    reference_as: what every reference is: "letter", "label", "text", "index0" or "index1".
    return_average: False gives "accuracy" as a list of 0 and 1.
    extractor: "strict", "cascade" or "robust". None takes the configuration's.
    options: for each row, its option texts in letter order.
    prompts: for each row, its prompt. It gives the options, and is taken off an echo.
    groups: for each row, a name. Adds "groups" and "macro_accuracy".
    labels: the labels that the model saw, such as "1234": one string, or an entry for each row.
    multiple: True allows several options, for all rows or for each. It and labels need "robust".
    return_details: True adds "n", "correct", "unanswered", "stderr", "confidence_interval"
        (Wilson, 95%), "doubtful", "accuracy_range", "signature", and for each row its
        "answers", "rules" and "doubts".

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
_NO_EXPERIMENT = "default_experiment"
_ABOUT_ROWS = ("options", "groups", "labels", "multiple", "prompts", "reference_as")
_COLUMNS = ("predictions", "references", *_ABOUT_ROWS)


def _launched_job(ranks: int) -> str:
    """A name that all ranks of a torchrun, accelerate, DeepSpeed or srun job share, or nothing."""
    told = os.environ.get
    if told("MASTER_PORT") and told("WORLD_SIZE") == str(ranks):
        host = told("MASTER_ADDR", "localhost")
        # Machines that share a cache may each use their own loopback address and the same port.
        is_loopback = host in ("localhost", "::1") or host.startswith("127.")
        return f"-{socket.gethostname() if is_loopback else host}-{told('MASTER_PORT')}"
    if told("SLURM_STEP_ID") and told("SLURM_NTASKS") == str(ranks):
        return f"-{told('SLURM_JOB_ID')}-{told('SLURM_STEP_ID')}"
    return ""


def _as_lines(rows: Rows) -> Iterator[str]:
    """Each row as JSON, for another rank."""
    for at in range(len(rows)):
        columns = [column[at : at + 1] for column in rows.columns.values()]
        yield json.dumps([*columns, list(rows.kinds)])


def _from_lines(lines: Iterable[list[Any]]) -> Rows:
    rows = Rows()
    for line in lines:
        row = Rows(*line)
        # JSON has no tuples and no sets.
        row.describe(row.options, None, row.labels, row.multiple, row.prompts)
        row.kinds = set(row.kinds)
        rows.check_fit(row)
        rows.extend(row)
    return rows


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
        self._warned: set[str] = set()
        self._lock = threading.Lock()
        super().__init__(config_name, **kwargs)
        self._may_advise = config_name in (None, "default")
        self._round = 0
        self._job = self.experiment_id
        # A given id stands alone, since nodes may spell the launcher's address differently.
        if self._job == _NO_EXPERIMENT:
            self._job += re.sub(r"[^\w.-]", "_", _launched_job(self.num_process))
        if self.num_process > 1 and self._job == _NO_EXPERIMENT:
            raise ValueError(
                "Jobs that share a cache could mix their rows. Give load() an experiment_id that "
                "all ranks of this job share, and no other job has."
            )

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation=_CITATION,
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": text, "references": text}),
            reference_urls=["https://arxiv.org/abs/2310.00835"],
        )

    def _feature_names(self) -> list[str]:
        """The keywords that `evaluate.combine` passes on from `add` and `add_batch`.

        It drops all others in silence, and fails on a name that its caller did not give. So the
        names are those of the call at hand, which only its frame shows.
        """
        caller = sys._getframe(1).f_locals
        is_combined = isinstance(caller.get("self"), evaluate.CombinedEvaluations)
        given = caller["kwargs"] if is_combined else {}
        ours = [name for name in given if name in _ABOUT_ROWS or f"{name}s" in _ABOUT_ROWS]
        return [*super()._feature_names(), *ours]

    def __len__(self) -> int:
        return len(self._pending)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _lock=threading.Lock())

    def add(
        self,
        *,
        options: Any = None,
        labels: Any = None,
        multiple: Any = False,
        reference_as: str | None = None,
        **row: Any,
    ) -> None:
        """Add a `prediction` and `reference`, with any `group`, `prompt` and named keywords."""
        # `evaluate.combine` passes one row under the plural names.
        columns = {name.removesuffix("s") + "s": [value] for name, value in row.items()}
        known = ("prediction", "reference", "group", "prompt", "options", "labels", "multiple")
        refuse_keywords(
            (name for name in row if name.removesuffix("s") not in known), (*known, "reference_as")
        )
        if len(columns) < len(row) or not {"predictions", "references"} <= columns.keys():
            raise ValueError("add() takes one prediction and one reference. Give each once.")
        if columns.get("groups", [""])[0] is None:
            del columns["groups"]
        columns |= {"options": [options], "labels": [labels], "multiple": [multiple]}
        self.add_batch(reference_as=reference_as, **columns)

    def add_batch(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        options: Any = None,
        groups: Any = None,
        labels: Any = None,
        multiple: Any = False,
        prompts: Any = None,
        reference_as: str | None = None,
        **unknown: Any,
    ) -> None:
        """Add rows for a later `compute`. A call that fails adds nothing."""
        refuse_keywords(unknown, _COLUMNS)
        given = (options, groups, labels, multiple, prompts, reference_as)
        about = dict(zip(_ABOUT_ROWS, given, strict=True))
        rows = Rows.checked(predictions, references, **about)
        rows.check(None)  # `compute` may name another extractor.
        with self._lock:
            self._pending.check_fit(rows)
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
        prompts: Any = None,
        reference_as: str | None = None,
        return_details: bool = False,
        **unknown: Any,
    ) -> dict[str, Any] | None:
        """Score the pending rows, then this call's own. A call that fails changes nothing.

        In a call with no rows of its own, the other columns describe the pending rows. Ranks other
        than 0 of a distributed run get None.
        """
        refuse_keywords(unknown, (*_COLUMNS, "return_average", "extractor", "return_details"))
        is_default = extractor is None
        extractor = self._extractor if extractor is None else extractor
        extractor_named(extractor)
        given = (options, groups, labels, multiple, prompts, reference_as)
        about = dict(zip(_ABOUT_ROWS, given, strict=True))
        own = None
        if predictions is not None or references is not None:
            own = Rows.checked(predictions, references, **about)
            own.check(extractor)
        with self._lock:
            about_pending = about if own is None else {}
            rows = self._pending.described(**about_pending)
            rows.check(extractor, of=" of those added earlier")
            if rows and own:
                rows.check_fit(own)
                rows.extend(own)
            elif own:
                rows = own
            if self.num_process > 1:
                rows = self._gather(rows, extractor)
            if rows and is_default and self._may_advise:
                self._may_advise = False
                if advice := second_opinion(rows):
                    self._warn_once("unanswered under strict", advice)
            result = None
            if rows:
                warn = self._warn_once
                result = score_rows(rows, extractor, return_average, return_details, warn)
            self._pending = Rows()
            self._round += 1
        if result is None and self.process_id == 0:
            raise ValueError("There are no rows. Pass predictions and references, or add() some.")
        return result

    def _warn_once(self, kind: str, warning: str) -> None:
        """A training loop calls `compute` at every step."""
        if kind not in self._warned:
            self._warned.add(kind)
            logging.getLogger("tram_accuracy").warning(warning)

    def _gather(self, rows: Rows, extractor: str) -> Rows:
        """Bring every rank's rows to rank 0, through evaluate's own files and locks."""
        # The last line gives an idle rank something to send, and shows a rank that died writing.
        sent = [*_as_lines(rows), "null"]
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
        if received and received["ended"] != self.num_process:
            raise ValueError(
                f"Only {received['ended']} of {self.num_process} ranks handed over all their rows: "
                "one quit early. Run the evaluation again."
            )
        gathered = _from_lines(received["rows"] if received else ())
        gathered.check(extractor)
        return gathered

    def _compute(self, *, predictions: Iterable[str], references: Any) -> dict[str, Any]:
        """Hand `_gather` what the ranks sent. evaluate calls this on rank 0, while they wait."""
        lines = list(map(json.loads, predictions))
        return {"rows": list(filter(None, lines)), "ended": lines.count(None)}
