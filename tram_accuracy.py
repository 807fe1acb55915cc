"""TRAM Accuracy: read which option a response chose, and score it.

This file is generated, because `evaluate.load` fetches one script alone. Its source is in
tram_eval/core: edit that, then run `python tools/bundle.py`.

The metric is the class TRAMAccuracy, at the end. Above it lies each module that it needs, under
the module's path.
"""

import datasets
import evaluate
import functools
import itertools
import json
import logging
import math
import numbers
import re
import reprlib
import string
import sys
import threading
import unicodedata
from collections import Counter
from collections.abc import Callable
from collections.abc import Iterable
from collections.abc import Iterator
from collections.abc import Mapping
from collections.abc import Sequence
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import field
from operator import attrgetter
from operator import eq
from typing import Any
from typing import NamedTuple
from typing import TypeVar

# evaluate's cache ignores what follows a hash sign, even in a string, but sees this.
_SOURCE_DIGEST = "11b1d6d342092e11881b321485ec7984192f39dc8eba350424d2655bc61ff7fa"


# --- tram_eval/core/answer.py ---------------------------------------------------------------------
# What an extractor gives.

LETTERS = string.ascii_uppercase
Options = tuple[str, ...] | None


class Answer(NamedTuple):
    """What an extractor read in one response."""

    letter: str | None
    """The chosen option, or None where there is no answer."""
    rule: str
    """The rule that fired, or the reason that none did."""
    span: tuple[int, int] | None
    """The start and end of the evidence in the response as given."""


_EMPTY = Answer(None, "empty", None)
NONE_FOUND = Answer(None, "none found", None)
UNFINISHED = Answer(None, "unfinished reasoning", None)


def no_answer(response: str) -> Answer:
    return NONE_FOUND if response and not response.isspace() else _EMPTY


# --- tram_eval/core/inputs.py ---------------------------------------------------------------------
# Check one value that a caller gave. A bad one raises ValueError, with its cure.

_REFERENCE = re.compile(r"[(\[]?\s*([A-Za-z])\s*[)\]]?\.?")
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d*)?")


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


def as_response(value: object) -> str:
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    raise ValueError(
        f"The prediction {show(value)} is {type(value).__name__}, not text. "
        "Pass the response as one string, or None where there is none."
    )


def as_letter(value: object) -> str:
    if isinstance(value, str) and (match := _REFERENCE.fullmatch(value.strip())):
        return match[1].upper()
    if is_blank(value):
        problem = "is missing. Give the right option's letter, or leave the row out"
    elif isinstance(value, numbers.Number) or _NUMBER.fullmatch(str(value).strip()):
        problem = (
            "is a number, which could count from 0 or from 1. Convert it to a letter: "
            '"ABCD"[index] for an index from 0'
        )
    else:
        problem = 'is not a letter. Give the right option\'s letter alone, such as "B"'
    raise ValueError(f"The reference {show(value)} {problem}.")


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

_CASCADE = {
    "whole response": re.compile(r"\s*([A-Ja-j])\s*\Z").match,
    "answer or choice": re.compile(r"(?i:(?:answer|choice)\s*(?:is|:))\s*([A-Ja-j])").search,
    "parentheses": re.compile(r"\(([A-Ja-j])\)").search,
    "lone letter": re.compile(r"\b([A-Ja-j])\b").search,
}


def read_strict(response: str, options: Options) -> Answer:
    if match := _STRICT.search(response):
        start = match.start() - len("The final ans")
        return Answer(match[1], "final answer phrase", (start, match.end()))
    return no_answer(response)


def strict_letters(responses: Iterable[str]) -> list[str | None]:
    """The letters alone: building an Answer for each row would double the time."""
    return [match and match[1] for match in map(_STRICT.search, responses)]


def read_cascade(response: str, options: Options) -> Answer:
    for rule, find in _CASCADE.items():
        if match := find(response):
            return Answer(match[1].upper(), rule, match.span(1))
    return no_answer(response)


# --- tram_eval/core/robust/wordings.py ------------------------------------------------------------
# The cues with which a response states its choice.

# Patterns run on lower-cased text, which is several times faster than re.IGNORECASE. A repeat
# that could run over the next match is bounded, so time stays linear in the response's length.


class Wording(NamedTuple):
    """A cue: the pattern `before`, one of `words`, then the pattern `then`.

    The choice follows the cue, or is its subject. Every example chooses B, and is a test.
    """

    name: str
    example: str
    words: str
    then: str = ""
    before: str = ""
    of_subject: bool = False


_MARKUP = r"""[ \t*_`"'”’$})\]】]{0,8}"""
_ADVERB = r"(?:(?:\w{2,14}ly|also|still|then|thus|therefore|indeed|now|here|most|again),? ){0,2}"
BE = (
    rf"{_ADVERB}(?:is|was|are|remains|becomes|(?:seems|appears|has|turns out) to be"
    rf"|(?:would|should|must|will|could|might|may) {_ADVERB}be)(?![a-z])"
)
_IS = rf"{_MARKUP}(?:,? ?{BE}|['’]s\b|[:=→]|[-–—]{{1,2}}>?\s)"
_ABOUT = r"(?:,? (?:to|for|of|in|from|among|that|which|based|given|out|according|i)\b| \()"
_LETTER_NEXT = r"(?=\W{0,12}(?:option |choice )?\W{0,3}[a-z](?:[^\w ]|\Z))"
# In "the answer that is closest is B", take the verb that a letter follows.
_ABOUT_IS = rf"(?:{_IS}|{_ABOUT}(?:[^.\n]{{0,200}}?{_IS}{_LETTER_NEXT}|[^.\n]{{0,120}}?{_IS}))"
_OPTION = r"(?:option|choice|letter|alternative|selection|statement|response|solution|conclusion)"
_PICK = rf"(?: \w+){{0,2}}? (?:{_OPTION}|one|match|pick|guess|fit)\b"
_BEST = "correct|right|best|closest|most|only"
_SEEMS = rf"(?:\b(?:is|be|seems|appears)(?: like)? {_ADVERB}(?:the |my |our )?|(?<=\W[a-z] )the )"
_I = r"(?:\b(?:i|we)(?:['’](?:d|ll|m))?|\blet['’]s|\byou should)(?: (?!not|never|cannot)\w+){0,3} "
_NOTHING_ELSE = rf"(?={_MARKUP}(?:[.!,;:(<\r\n]|\Z|(?:because|since|as|here|and|given)\b))"
_LATIN_IS = r"[^.\n:]{0,60}?(?::|\b(?:es|est|ist|é|è|lautet|wäre|ser[ií]a|serait|ser[aá])\b)"
_CJK_IS = rf"{_MARKUP}(?:(?:应该|应当|應該|应|就|可能)?[是为為选選は은는:]、?|(?=\W?[a-z]))"

# fmt: off
# Firm statements, of which the last wins.
DECLARED = (
    Wording("answer statement", "The answer is B.", "answer", rf"(?: {_OPTION})?{_ABOUT_IS}"),
    Wording("answer statement", "The answers are: B", "answers", " are"),
    Wording("answer heading", "## Answer\nB", "answer", rf"{_MARKUP}(?=\r?\n|\W?[a-z]\W*\Z)"),
    Wording("answer tag", "<answer>B</answer>", "answer|choice|solution", r"\|?[>\]{]"),
    Wording("answer field", '{"choice": "b"}', "answer|choice|option", r"""\w{0,12}\\?["'] ?:"""),
    Wording("box", r"\boxed{B}", r"\boxed|\fbox|begin_of_box", r"(?:\|>)?"),
    Wording("best option", "The closest option is B.", _BEST, _PICK + _ABOUT_IS),
    Wording("own option", "My choice is B.", "final|my|chosen|selected", _PICK + _ABOUT_IS),
    Wording("own choice", "I would pick B.", "choose|chose|select|pick|prefer", r"\b", _I),
    Wording("own choice", "I'm going with B.", "go with|going with|go for|lean toward", "s?", _I),
    Wording("is the answer", "B is the answer.", "answer", r"\b(?! is)",
             _SEEMS + r"(?<! is )(?<! be )(?:(?!not|an? )\w+ ){0,2}", of_subject=True),
    Wording("is the best", "B is the best option.", _BEST, _PICK, _SEEMS, of_subject=True),
    Wording("Spanish", "La respuesta correcta es la B.", "respuesta|opción correcta", _LATIN_IS),
    Wording("French", "La bonne réponse est B.", "réponse|option correcte|bon choix", _LATIN_IS),
    Wording("German", "Die Antwort lautet B.", "antwort|lösung|richtige option", _LATIN_IS),
    Wording("Portuguese", "A resposta é a letra B.", "resposta|correta", _LATIN_IS),
    Wording("Italian", "La risposta corretta è B.", "risposta", _LATIN_IS),
    Wording("Russian", "Правильный ответ: B", "ответ|правильный вариант|верный вариант",
             r"\b(?:[^.\n:]{0,40}?(?:[:—–-]|это|будет))?"),
    Wording("Chinese", "所以答案是B。", "答案|答|正确选项|正确的选项|正確選項|正确的", _CJK_IS),
    Wording("Chinese", "故选B。", "故选|故選|应选|应该选|我选|所以选|因此选|本题选",
             "(?![项項])[择擇]?"),
    Wording("Japanese", "答えはBです。", "答え|正解", _CJK_IS),
    Wording("Korean", "정답은 B입니다.", "답|답변", _CJK_IS),
    Wording("other languages", "Jawaban: B", "antwoord|jawaban|odpowiedź|đáp án|उत्तर|الإجابة",
             r"[^.\n:]{0,30}?(?::| is| adalah| là| هي)"),
)

# Verdicts on one option. They count only where no other option gets one.
AFFIRMED = (
    Wording("is correct", "Option B is correct.", "correct|right|best|closest",
             r"\b(?! (?:that|in|about|only|for|when|[a-z]+ (?:is|are))\b)", _SEEMS, True),
    Wording("is correct", "Option B seems most likely.", "most",
             " (?:likely|accurate|appropriate|plausible|suitable|reasonable)", _SEEMS, True),
    Wording("fits", "Option B fits best.", "fits|matches", r"(?: best| \w+ly|(?=[.!]))", "", True),
    Wording("fits", "Option B best explains it.", "best", r" \w+s\b", "", True),
    Wording("marked correct", "A. No\nB. Yes (correct)", "correct", f"(?: answer)?{_NOTHING_ELSE}",
             r"(?:(?<=[^\w ])|(?<=[^\w ] )|(?<=\W[a-z] ))", True),
    Wording("is left", "Only B remains.", "remains|survives", _NOTHING_ELSE, of_subject=True),
    Wording("tick", "A ❌\nB ✅", "✓|✔|✅", of_subject=True),
    Wording("is correct", "只有选项B是对的", "正确|正確|是对的|符合题意", of_subject=True),
    Wording("is correct", "Bが正しいです。", "が正解|が正しい|이 정답|가 정답", of_subject=True),
    Wording("is correct", "Also ist B richtig.", "richtig|korrekt|correcta|correcte|correta",
             _NOTHING_ELSE, r"(?:\b(?:ist|es|est|está|é) (?:la |a )?)?", True),
)
# fmt: on


# --- tram_eval/core/robust/context.py -------------------------------------------------------------
# The words round a choice.

# A pattern that ends in $ looks at the text just before a position; most others, just after.

_LAYOUT = r"\\(?:boxed|text[a-z]*|math[a-z]+|bf|left|right|large|underline|displaystyle|quad)"
# From a cue to its choice: markup, and words that add nothing.
LEAD = re.compile(
    rf"""(?:\s+|[*_`"'“”‘«$(\[{{}}【「『:,>#~=→➡👉✅️•]+|[-–—]+(?=\s)|\.\.\.|…"""
    rf"|{_LAYOUT}|\\[n(\[ ,]"
    r"|<(?:strong|em|span|p|code|[biu])\b[^<>]{0,60}>(?=[^<]{0,200}</)|<(?=[a-z]>)"
    r"|(?:option|choice|letter|answer|alternative|statement|the|\w{3,12}ly|most|indeed|therefore"
    r"|thus|then|still|now|again|either|both|to be|also|la|el|die|opción|opção|letra|lettre|donc"
    r"|alternativa|opzione|вариант|l['’]option|a(?= (?:opção|letra|alternativa|[b-e]\b)))\b"
    r"|选[项择]?|選項|選択肢){0,24}"
)
TEXT_LEAD = re.compile(
    r"(?:(?:an?|about|around|that|it is|it['’]s|on|at|in|equal to)\s|[\s$*\"€£≈{]|\\[a-z]*){0,8}"
)
CLOSE = re.compile(r"""(?:[*_`$"'”’»>】」』]|[\\ ]{0,2}[)\]}]|\\right|</\w{1,9}>){0,12}""")
SEPARATOR = re.compile(r"""[ \t.:,*_()"“$=–—-]{0,8}(?:\\text\{ ?)?""")
DECORATION = re.compile(
    r"(?:\s*(?:<\|\w{1,20}\|>(?:assistant\b)?|<s>|assistant[:\n])){0,4}\s*"
    r"(?:(?!\.\d)[^\w(\[$\\<−-]){0,24}"
    r"(?:a: (?=\(?[a-z](?:[.)]|\Z)))?"  # The "A:" of a "Q:" and "A:" prompt.
)

# A letter that is no part of a word, an abbreviation or a formula.
LETTER = re.compile(
    r"[a-z](?![a-zà-ɏ\d°^+]|_[a-z\d{]|['’][a-z]|\.[a-z]\.|[-/][a-z]{2}|\((?:\w|\d+)[),]"
    r"|\$? ?(?:[+×≈]|= ?\S|\\(?:c[ua]p|times|cdot|[lg]eq?|sub|in|approx|to|rightarrow)))"
)
STOP = re.compile(r"[ \t]*(?:[^\w \t\"“$]|[^\0-ɏ]|\Z)|  ")
# Before these, "A" is not the article, nor "I" the pronoun.
CONNECTIVE = re.compile(
    r" (?:because|since|as|and|or|is|which|but|for|given|based|due|with|in|if|here|seems"
    r"|correct|the|porque|car|weil|ist|es|est)\b"
)
LATIN = re.compile(r"[a-zà-ɏ\d]")
CAPITAL = re.compile(r"[A-Z](?<![A-Za-z\d\\^_°].)(?![A-Za-z\d])")
SMALL_LABEL = re.compile(r"(?:\((?<![\w$}]\()|ption )([a-z])(?![^\s).,:])")
# A cheap first look for a label that could close a clause.
LABEL_ENDS = (
    re.compile(r"[.:)*\]](?<=\W([A-Za-z]).)(?:(?<=[A-Z].)|(?<=\W[(\[*]..))"),
    re.compile(r"ption ([A-Za-z])\b"),
)
LAST_LETTER = re.compile(r"([a-z])(?<![a-z/].)(?:[\W_]|</\w+>)*$")
LABEL_WORD = re.compile(r"(?:\b(?:option|choice|answer|letter)|选项|選項)[ *(\[\"']{0,4}$")
LETTER_RUN = re.compile(r"(?=[A-J]{2})A?B?C?D?E?F?G?H?I?J?\b")
OPENS = re.compile(
    r"""[*_`$"'} ]{0,6}(?:[.):,;\]】。、\r\n(<–—-]|\\[)\]]|\Z|です|입니다|(?<= )[A-Z\d“])"""
    r"| because| since| ?[^\w\0-\x7f]"
)

# Lists and hedges.
FIRST_ITEM = re.compile(
    r"[ \t*•#-]{0,9}(?:\d\d?\. \**)?(?:option |choice )?\(?([a-z])(?:[.):](?![a-z]\.)|\*\*"
    r"| [-–❌✅]|(?=[ \r]*(?:\n|\Z)))"
)
ITEM = re.compile(r"\n" + FIRST_ITEM.pattern)
INLINE_B = re.compile(r"\. B[.)] ")
LATER_PART = re.compile(r"\s\(?(?:b|ii)\) ")
EXPLAINS = re.compile(r"[^\n]{0,99}\n\W*(?:explanation|reason|why|the other|\n\s*\w[^\n]{30})")
ALSO = re.compile(
    r"[ \t]*(?:[,(] ?)?(?:(?:and/or|or|and|ou|oder|und|[yoe]|или|и)\b|[/&,、和或と]者?|または|또는)"
    r"(?: (?:maybe|perhaps))?[ \t]*| (?=\([a-z]\) )"
)
OR_LATER = re.compile(r"(?:(?!because|since|not|than)[^.\n(]){1,60}? or(?= \([a-z]\))")
AFTER_AND = re.compile(r"\b[a-z](?:,|,? and|,? or) $")
JOINED = re.compile(
    r"[^\w,/]*(?:[,/]|,? ?(?:or|and|nor|[和或、]))\W*(?:(?:option|choice|an?|the|on|at|in)\b\W*)?"
)
VERB = re.compile(
    r",? (?:is|are|was|were|being|would|can|does|do|ha(?:s|ve)|both|(?:seem|refer|describe|suggest"
    r"|mean|state|say|ignore|give|fail|come|fall|lack|assume|claim|talk|mention|look|contradict)s?"
    r"|implies|focuses|misses)(?:n['’]t|not)?\b"
    r"(?! (?:both |all |equally )?(?:correct|right|valid|possible|true))"
)

# From a subject to its verdict: "B, then, would be correct", "B (Tuesday) is", "B. ... This is".
SUBJECT_GAP = re.compile(
    r"(?:\W|[_是选项也]|\b(?:\w+ly|would|must|should|will|seems|appears|to|which|that|then|therefore"
    r"|thus)\b)*|[^\w(]*\([^()]*\)\W*"
)
ASIDE = re.compile(r"""[ *]*[.:,("“–—-]""")
PRONOUN = re.compile(
    r"(?:\b(?:this|that|it|which)(?: (?:option|choice|statement|one|answer))?"
    r"(?: \w+ly| would| seems to| appears to)? |[^\w\s]\s*)$"
)
# From a subject to its value: "it is", "corresponds to", "so".
_FIRM_LINK = (
    r"\b(?:is|be|so|thus|therefore|hence|leav(?:es|ing)|makes? (?:it|that)|mean|think|believe|say"
    r"|guess|left with|choose|select|but|yes)\b|['’]s|[是为]"
)
LINK = re.compile(
    rf"(?:(?P<firm>{_FIRM_LINK})|\b(?:are|was|were|matches|gives|get|equals|takes|lasts|means"
    r"|(?:correspond|close|near|point|lead|equal|round|align|chang)\w*(?: \w+){0,2} (?:to|with))\b"
    rf"|(?<!options)(?<!choices):|[=≈→⇒]|\\approx)(?:[^\w.!?\\]|_|{_LAYOUT}|\\[(\[$]|<\w+(?=>)"
    r"|\b(?:\w+ly|an?|the|on|at|in|about|therefore|thus|then|more|most|option|choice|answer|letter)"
    r"\b)*$"
)
IT_IS = re.compile(
    r"(?:\b(?:it|that|this)(?:['’]s| is| (?:must|should|has to) be)(?: \w+ly)?"
    r"|\b(?:so|therefore|thus|hence|leaves|mean|say|think),?"
    r"|\b(?:ans|choice|option|output|response|solution|result|prediction|conclusion|verdict):) $"
)
IN_PASSING = re.compile(
    r"\b(?:after|before|between|since|from|past|until|like|including|such as)\W+$"
)

# Refusal, rejection, doubt and second thoughts.
NO_OPTION = re.compile(
    r"none\b|neither\b|not (?:among|listed|one of|in the|provided|given|available)|无正确|没有正确"
    r"|(?:can(?:not|['’]t)|unable to|impossible to) (?:be )?(?:determin|work|answer|tell|say)"
)
_WRONG = (
    r"incorrect|wrong|unlikely|irrelevant|implausible|impossible|invalid|ruled out|eliminated"
    r"|excluded|distractor|tempting|too \w+|less \w+|(?:not|n['’]t) (?:\w+ ){0,2}?(?:correct|right"
    r"|answer|best|likely|fit|match|work|apply|valid|option|choice|it\b)"
)
REJECTED = re.compile(
    rf"(?:[^\w\n]{{1,6}}(?:this|that|it|which))?,? (?:{BE}|seems|does|can)(?: also| an?)? ?"
    rf"(?:be )?(?:false|{_WRONG})|[^\w\n]{{1,6}}(?:(?:{_WRONG})(?![ ,]{{1,2}}\w)|[❌✗✘])"
)
NOT = re.compile(r"(?:\bnot|n['’]t) [^,;]*$")
IS_NOT = re.compile(r"\W{0,4}(?:is|are|was|were|does|do|did|would|can|has)(?: ?not|n['’]t)\b")
NEGATED = re.compile(
    r"(?:\b(?:not|cannot|never|neither|nor|than|instead of|unlike|except|eliminat\w+|exclud\w+"
    r"|rul\w+ out|nicht)|n['’]t|不是?|排除)(?: (?:be|on|in|at|an?|the|option|choice"
    r"|think|say|that|choose|select|pick"
    r"""|believe|mean|sure|correct|right|best|final|answer|it['’]s|is))*[ *_"'“(\[]*$"""
)
DOUBTED = re.compile(
    r"\b(?:if(?! i (?:had|have|must|were))|unless|whether|suppos\w+|otherwise|tempt\w+|at first"
    r"|i initially|(?:might|may|could|some(?: \w+)?) (?:think|say|argue|believe|assume))\b"
    r"(?!.*\bbut\b)|\b(?:wrong|incorrect|other|another|second|next|previous|earlier|initial"
    r"|original|first|your|common|possible|example)\b[ -]*(?:(?:best|most \w+) )?$"
)
DOUBTFUL_CUE = re.compile(r"\b(?:other|wrong|incorrect|tempting|common|could|might|may)\b")
DOUBTED_AFTER = re.compile(r",? (?:only )?(?:if|had)\b(?! (?:we|i|you)\b)|\?")
UNDECIDED = re.compile(
    r"\?|\b(?:whether|depends|can(?:not|['’]t) (?:be )?(?:determin|tell|say|answer|choose)|unable"
    r"|insufficient|not (?:enough|possible|sure|clear)|unclear|(?:difficult|hard|impossible) to"
    r"|let['’]s|let (?:me|us)|(?:we|i) (?:need|want)|none of)"
)
REVISION = re.compile(
    r"[.!?…\n,—][\s*]{0,9}(?:(?:but|however|oh|hmm),? )?(?:in fact|my (?:mistake|apolog)"
    r"|i apologi|wait|actually|no[,:—]|hang on|hold on|sorry|oops"
    r"|correction|(?:up)?on (?:\w+ )?(?:thought|reflection|review|recon\w+|inspection)|scratch that"
    r"|i (?:was wrong|made an? (?:mistake|error))|let me (?:reconsider|correct)|等等|不对|更正"
    r"|(?=i mean))"
)
RETRACTION = re.compile(
    rf"\W{{0,6}}(?:no\W{{1,3}})?(?:that|this)(?:['’]s| is| was| can| does) ?(?:{_WRONG})"
)
CONCLUDING = re.compile(
    r"\b(?:therefore|thus|hence|so|consequently|in (?:conclusion|summary|short)|overall|answer"
    r"|conclude|leav(?:es|ing)|(?:this|which|that) (?:means|gives|makes)|as a result|based on"
    r"|most|closest|best|correct)\b|所以|因此|综上|したがって|따라서"
)

# Sentences. One runs on past "B." and past a colon at the end of a line.
SENTENCE_END = re.compile(
    r"[.!?。\n](?:(?<=[.!?])(?<![\s(*.][a-z]\.)[*\"”)]{0,3}\s+|(?<=。)"
    r"|(?:(?<=[^:\r\n]\n)(?<!\$\$\n)(?<!\\\[\n)|(?<=[^:\n]\r\n))\s*)"
)
CLAUSE_END = re.compile(
    r"[ \t%]*(?:\.(?!\d)|[!;:(。\r\n<]|\Z|,? ?(?:because|since|as|which|not)\b)"
)
NOTHING_MORE = re.compile(r"[\W_]{0,40}(?:<[^<>]{1,20}>\s*){0,3}\Z")
NEW_SENTENCE = re.compile(
    rf"(?:\n|[.!。] )(?:[\s*_`$(\[{{>#\"]|{_LAYOUT}|\\[(\[]|<\w+>|option|choice)*$"
)
FINISHED = re.compile(r"(?:[.!。](?<!\d\.\d\.)|\*\*)[^\w=]{0,6}$")

# Reasoning, and whatever follows the response proper.
_THINK = r"(?:\w{1,9}:)?(?:think|thinking|thought)"
REASONING = re.compile(
    rf"[<\[◁](?:(?P<open>{_THINK}[>\]▷]|\|begin_of_thought\|>"
    r"|\|channel\|?>(?:analysis|commentary|thought))"
    rf"|/{_THINK}[>\]▷]|\|end_of_thought\|>|\|channel\|>final|channel\|>)"
)
BARE_CHANNEL = "assistantfinal"  # The final channel's marker, with its special tokens skipped.
TAG = re.compile(rf"[<\[◁](?i:[|/]|start_of|channel|{_THINK})")
END_OF_TURN = re.compile(r"<(?:\|(?:im_start\|>user|endoftext|user\|)|/s>|start_of_turn>user)")
_BARE_ANSWER = r"(?:[a-z]\. )?the answer is [(. ]{0,5}[a-z]\b[^\n]{0,60}"
NEW_QUESTION = re.compile(
    r"\n[ \t#*>\[]{0,9}(?=[nafqpuehвt问题問(]|[a-z]\. )"  # The look ahead saves time.
    r"(?:(?:(?:next|new|another|follow-up) )?"
    r"(?:question|q|problem|exercise|user|human|pregunta|frage|вопрос|问题|题目|問題)"
    r"(?: ?#?\d{1,4})?\**(?:[:\]]|(?<=\d)\.|\r?\n)"
    rf"|(?P<key>(?=(?:{_BARE_ANSWER}\n){{2}}{_BARE_ANSWER}))"  # An answer key to other questions.
    r"|(?P<list>(?=\(?a[.)][^\n]{0,400}\s\(?b[.)] )))"
)
ASKS = re.compile(r"(?:\?|\n\W*(?:options|choices):)\W*$")
LISTED = re.compile(r"\s\(?[ab][.)] ((?:(?! \(?[bc][.)] )[^\n]){1,80})")

# The commonest endings by far, in their usual case.
PLAIN_ENDING = re.compile(
    r"(?:(?<=[.?\n] The )|(?<=\nThe )|(?<=^The )|(?<=^ The )|(?<=\nTherefore, the correct )"
    r"|(?<=\. Therefore, the )|(?<=\nTherefore, the )"
    r"|(?<=\. So the )|(?<=Answer: The )|(?<=[.\n] The final )|(?<=\nThe final )|(?<=\.  The ))"
    r"answer is \(?(?P<stated>[A-J])\)?(?=\.?\s*\Z)"
    r'|(?<=", ")answer_\w{1,9}": "(?P<field>[A-J])"(?=}\s*\Z)'
)

# Full-width forms, odd spaces, and Cyrillic capitals that stand in for Latin labels.
LOOKALIKE = re.compile(
    r"[！-～\u3000\u00a0\u202f\u200b\u2060\ufeffİАВС](?:(?<![АВС])|(?<!\w.)(?=[).*]|\s*\Z))"
)
PLAIN = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
PLAIN |= {"А": "A", "В": "B", "С": "C", "İ": "I"}  # İ would lower-case to two characters.

# Options' texts are compared token by token, so that "9:30 a.m." equals "9:30 AM".
TOKEN = re.compile(
    r"[ap]\.m\b|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+|\d+(?:,\d{3}(?!\d))*(?:[.:]\d+)*"
    r"|(?<!\w)\.\d+|\\[a-z]+|(?<![\w)])[-−](?=\\?\$?[\d\\])|[+=<>^×]"
)
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
SPELLINGS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split())}
SPELLINGS |= {"a.m": "am", "p.m": "pm", "−": "-", "\\times": "×", "percent": "", "dollars": ""}
SILENT_MACRO = re.compile(rf"{_LAYOUT}|\\(?:[dt]?frac|circ)")
DIGIT = re.compile(r"\d")
OPENING_WORDS = re.compile(r"[a-z]+(?: (?!because|since|as|which|not)[a-z]+){0,4}")
LONG_WORD = re.compile(
    r"\b(?<!\\)(?!percent|dollars|times|three|seven|eight|eleven|twelve)[a-z]{5,}\b"
)
MATHS = re.compile(r"[\\^_<>]")
PROSE = re.compile(r"[a-z]{4} [a-z]+ [a-z]{4}")
BARE_NUMBER = re.compile(r"(-?\d[\d,]{0,20}(?:\.\d{1,20})?)[*$}\\)\] ]{0,6}(?:\.(?!\d)|\r?\n|\Z)")
UNIT = re.compile(r"(?: [^\W\d]{1,12}){0,2}")
# Part of a longer value is another value: "2 hours 15 minutes", "5 million", "10-12".
VALUE_GOES_ON = re.compile(
    r"(?:,? (?:and|to) |\}? ?(?:[-–+×x*/^=]|\\times|\\cdot) ?| |(?<=\d), )[($\\{]{0,3}\d"
    r"| (?:hundred|thousand|[mb]illion|and a half)|\}?[{^]"
)
VALUE_BEGAN = re.compile(
    r"(?:(?:\d|\W[a-z]|\)) ?(?:[-–+×/^]|\\times|\\cdot)|[_^}]\{|\w[_^]"
    r"|\d(?: [a-z]{3,}(?<!was)(?<!are))?(?: and| to)?(?= )) ?[($]?$"
)


# --- tram_eval/core/robust/text.py ----------------------------------------------------------------
# Find letters and options' texts in one response.

SEVERAL = Answer(None, "several options", None)
NEAR = 48  # How far before a letter the words that qualify it may start.
CLAUSE = 160
SENTENCE = 700  # Of a longer sentence, this much is weighed at once.
_ONLY_LETTERS = bytes(code if chr(code) in string.ascii_lowercase else 32 for code in range(256))


class Found(NamedTuple):
    """A mention of an option, or a commitment. One with no letter commits to no single option."""

    letter: str
    start: int
    end: int
    rule: str = ""

    def named(self, rule: str) -> "Found":
        return Found(self.letter, self.start, self.end, rule)

    def void(self, reason: Answer) -> "Found":
        return Found("", self.start, self.end, reason.rule)


def plain_text(text: str) -> str:
    """Replace look-alike characters one for one, so that positions stay the same."""
    if text.isascii():
        return text
    return LOOKALIKE.sub(lambda match: PLAIN.get(match[0], " "), text.replace("，", ","))


def lowered(text: str) -> str:
    """Lower the case, and start a new line for a question that begins in mid-line."""
    if ". Q" in text:
        text = text.replace(". Question: ", ".\nQuestion: ").replace(". Q: ", ".\nQ: ")
    return text.lower()


@functools.lru_cache(maxsize=8192)
def _respelled(token: str) -> str:
    if token[-1].isdecimal():
        token = token.replace(",", "")
        if token.count(".") == 1:
            token = token.rstrip("0").rstrip(".")
        return token.lstrip("0") or "0"
    if token[0] == "\\" and SILENT_MACRO.match(token):
        return ""
    return SPELLINGS.get(token) or ("" if token in SPELLINGS else token.lstrip("\\"))


@functools.lru_cache(maxsize=1024)
def spelling_key(text: str) -> str:
    """Spell lower-cased text so that trivial differences vanish."""
    words = list(filter(None, map(_respelled, TOKEN.findall(text))))
    has_article = len(words) > 1 and words[0] in ("a", "an", "the")
    return " ".join(words[1:] if has_article and words[1] not in ("and", "or") else words)


def ascii_tokens(text: str) -> list[bytes]:
    return text.encode("ascii", "replace").translate(_ONLY_LETTERS).split()


_CUE_TOKENS = frozenset(
    ascii_tokens(word)[0]
    for wording in DECLARED + AFFIRMED
    for word in filter(str.isascii, wording.words.split("|"))
)


class Text:
    """One response and its options. Methods look between positions, and copy little."""

    def __init__(self, cased: str, options: Options) -> None:
        self.cased = cased
        self.text = lowered(cased)
        self.given = options or ()
        self.letters = LETTERS[: len(self.given) or 10]
        self._cue_tokens: dict[tuple[int, int], list[bytes]] = {}

    def cue_tokens(self, start: int, end: int) -> list[bytes]:
        """One pass over the text's words is quicker than a search for each wording's."""
        if (tokens := self._cue_tokens.get((start, end))) is None:
            stretch = self.text[start:end]
            # "answer" may be part of a longer name, as in "finalAnswer".
            words = ascii_tokens(stretch.replace("\\right", "")) + [b"answer"] * (
                "answer" in stretch
            )
            tokens = self._cue_tokens[start, end] = sorted(_CUE_TOKENS.intersection(words))
        return tokens

    def option(self, letter: str) -> str:
        index = LETTERS.index(letter)
        given = self.given[index] if index < len(self.given) else ""
        return plain_text(given).lower().rstrip(' .$*_"').lstrip(' $*_"')

    @functools.cached_property
    def options(self) -> dict[str, str]:
        return {letter: self.option(letter) for letter in LETTERS[: len(self.given)]}

    @functools.cached_property
    def long_words(self) -> dict[str, str]:
        matches = {letter: LONG_WORD.search(text) for letter, text in self.options.items()}
        return {letter: match[0] if match else "" for letter, match in matches.items()}

    def could_be_in_an_option(self, *fragments: str) -> bool:
        """A cheap look that spares most responses the respelling of every option."""
        return all(map(plain_text(" ".join(self.given)).lower().__contains__, fragments))

    def keys(self) -> dict[str, str]:
        return {letter: spelling_key(option) for letter, option in self.options.items()}

    def before(self, pattern: re.Pattern[str], at: int, start: int = 0) -> re.Match[str] | None:
        return pattern.search(self.text, max(start, at - NEAR), at)

    def after(self, pattern: re.Pattern[str], at: int, end: int) -> re.Match[str] | None:
        return pattern.match(self.text, at, end)

    def skip(self, pattern: re.Pattern[str], at: int, end: int) -> int:
        return match.end() if (match := pattern.match(self.text, at, end)) else at

    def clause_start(self, start: int, at: int) -> int:
        start = max(start, at - CLAUSE)
        marks = (". ", "\n", "? ", "; ", '",')  # The last ends a JSON field.
        return max(start, *(self.text.rfind(mark, start, at) for mark in marks))

    def sentence_start(self, start: int, at: int) -> int:
        start = max(start, at - SENTENCE)
        for boundary in SENTENCE_END.finditer(self.text, start, at):
            start = boundary.end()
        return start

    def sentence_end(self, at: int, end: int) -> int:
        end = min(end, at + SENTENCE)
        return match.start() + 1 if (match := SENTENCE_END.search(self.text, at, end)) else end

    def items(self, start: int, end: int) -> Iterator[re.Match[str]]:
        """The labels that start lines."""
        if not self.text[start - 1 : start].strip() and (
            first := self.after(FIRST_ITEM, start, end)
        ):
            yield first
        yield from ITEM.finditer(self.text, start, end)

    def past(self, mention: Found, end: int) -> int:
        """Where a mention ends, with closing markup and, after a label, its option's own text."""
        at = self.skip(CLOSE, mention.end, end)
        if at + 1 < end and (option := self.option(mention.letter)):
            reach = min(end, self.skip(SEPARATOR, at, end) + len(option))
            stop = self.text.find(option, at, reach) + len(option)
            if stop >= len(option) and not self.text[stop : stop + 1].isalnum():
                return self.skip(CLOSE, stop, end)
        return at

    def letter_at(self, at: int, end: int) -> Found | None:
        """Read the letter at a position, unless it is a word or a variable."""
        letter = self.cased[at : at + 1]
        if at >= end or not letter.isascii() or not letter.isalpha():
            return None
        label = Found(letter.upper(), at, self.skip(CLOSE, at + 1, end))
        if not self.after(LETTER, at, end):
            has_text = not self.text[at + 1].isalnum() and self.past(label, end) > at + 2
            return label if has_text else None
        is_label = (
            label.end > at + 1
            or letter not in "AI" + string.ascii_lowercase
            or self.after(STOP, label.end, end)
            or self.after(CONNECTIVE, label.end, end)
            or self.before(LABEL_WORD, at)
            or self.past(label, end) > label.end
            # In mid-sentence, the article would not be a capital.
            or (letter == "A" and self.cased.endswith((" is ", " be "), 0, at))
        )
        return label if is_label else None

    def labels(self, start: int, end: int) -> list[Found]:
        places = [match.start() for match in CAPITAL.finditer(self.cased, start, end)]
        places += [match.start(1) for match in SMALL_LABEL.finditer(self.cased, start, end)]
        labels: list[Found] = []
        for at in sorted(places):
            label = self.letter_at(at, end)
            # The J of "Option B, 172 J" belongs to option B's text.
            is_text = label and labels and at < self.past(labels[-1], end)
            if label and label.letter in self.letters and not is_text:
                labels.append(label)
        return labels

    def is_marked(self, label: Found, end: int) -> bool:
        """Whether a letter is set off as a label: "(B)", "**B", "option B", "B. Tuesday"."""
        at = label.start
        opener, closer = self.text[max(0, at - 2) : at], self.text[at + 1 : at + 2]
        if opener[-1:] + closer in ("()", "[]"):
            return not opener[:-1].isalnum() and not self.is_symbol(label)
        if opener == "**" or closer == "选" or self.before(LABEL_WORD, at):
            return True
        if self.given:
            return closer in (".", ")", ":") and self.past(label, end) > label.end
        return closer == ")" and not opener[-1:].strip() and not self.before(AFTER_AND, at)

    def marked_labels(self, start: int, end: int) -> list[Found]:
        return [label for label in self.labels(start, end) if self.is_marked(label, end)]

    def is_only_label(self, label: Found, start: int, end: int) -> bool:
        return all(each.letter == label.letter for each in self.marked_labels(start, end))

    def is_symbol(self, label: Found) -> bool:
        """In "the energy (E)", the letter stands for the word before it."""
        at = label.start
        word = self.text[max(0, at - NEAR) : at - 1].rstrip().rpartition(" ")[2]
        if len(word) < 4 or word[0] != self.text[at] or word in self.option(label.letter):
            return False
        return not (self.before(LINK, at) or self.before(LABEL_WORD, at))

    def is_rejected(self, mention: Found, end: int) -> bool:
        return bool(self.after(REJECTED, self.past(mention, end), end))

    def is_called_wrong(self, label: Found, end: int) -> bool:
        """True of "D is false", but not of "D. This is false", which answers "which is false?"."""
        return bool(self.after(VERB, self.past(label, end), end)) and self.is_rejected(label, end)

    def is_dismissed(self, mention: Found, start: int, end: int) -> bool:
        return bool(self.before(NEGATED, mention.start, start)) or self.is_rejected(mention, end)

    def is_doubted(self, start: int, first: int, last: int, end: int) -> bool:
        doubt = DOUBTED.search(self.text, self.clause_start(start, first), first)
        return bool(doubt or self.after(DOUBTED_AFTER, last, end))

    def is_hedged(self, label: Found, end: int) -> bool:
        """Whether other letters are offered with this one, as in "(A) or (B)"."""
        others, at = set(), self.past(label, end)
        for _ in self.letters:
            joint = self.after(ALSO, at, end) or self.after(OR_LATER, at, end)
            other = joint and self.letter_at(self.skip(LEAD, joint.end(), end), end)
            if not other or self.cased[other.start].islower() != self.cased[label.start].islower():
                break
            others.add(other.letter)
            at = self.past(other, end)
        others = others.intersection(self.letters) - {label.letter}
        # In "B, and C is wrong", C is the subject of another clause.
        return bool(others) and not self.after(VERB, at, end)

    def heads_a_list(self, label: Found, end: int) -> bool:
        """Whether a label starts a list of the options, or a walk through them."""
        at = self.past(label, end)
        successor = chr(ord(self.cased[label.start]) + 1)
        same_line = self.cased.find(f" ({successor}) ", at, min(end, at + NEAR))
        if same_line == at or (same_line > at and self.cased[at:same_line].istitle()):
            return True
        reach = min(end, at + 3 * SENTENCE)
        if successor == "B" and (inline := INLINE_B.search(self.cased, at, reach)):
            return not self.after(EXPLAINS, at, inline.start())
        item = ITEM.search(self.text, at, reach)
        if not item or not label.letter < item[1].upper() <= self.letters[-1]:
            return False
        if self.after(EXPLAINS, at, item.start() + 1):
            return False
        is_next_line = self.text[at : item.start()].strip().count("\n") == 0
        following = Found(item[1].upper(), item.start(1), item.end(1))
        is_alone = not self.text[at : item.start()].strip(" .*\r\n")
        if is_alone and self.is_rejected(following, end):
            return False
        return is_next_line or label.letter + following.letter == "AB"

    def is_in_an_option(self, lead: int, at: int, end: int) -> bool:
        """Whether a letter is part of an option's text, as in "B cells" and "both A and B"."""
        return self.could_be_in_an_option(self.text[at : at + 3]) and any(
            self.text.find(option, lead, min(end, at + len(option))) + len(option) > at + 2
            for option in self.options.values()
            if len(option) > 3 and option in self.text[lead : at + len(option)]
        )

    def texts(self, start: int, end: int) -> list[Found]:
        """Each place where an option's text stands whole, in order."""
        # Respelling is slow, so first look for a word of each option that has only one spelling.
        stretch = self.text[start:end]
        likely = [each for each, word in self.long_words.items() if word in stretch]
        if not likely:
            return []
        tokens = list(map(_respelled, TOKEN.findall(self.text, start, end)))
        line = f" {' '.join(filter(None, tokens))} "
        keys = ((letter, spelling_key(self.options[letter])) for letter in likely)
        present = {letter: key for letter, key in keys if key and f" {key} " in line}
        if not present:
            return []
        spans = list(itertools.compress(TOKEN.finditer(self.text, start, end), tokens))
        found = []
        for letter, key in present.items():
            at = -1
            while (at := line.find(f" {key} ", at + 1)) >= 0:
                first = line.count(" ", 0, at)
                last = first + key.count(" ")
                found.append(Found(letter, spans[first].start(), spans[last].end(), "option text"))
        whole = (mention for mention in found if self.is_whole(mention, found))
        return sorted(whole, key=lambda mention: mention.start)

    def is_whole(self, mention: Found, found: list[Found]) -> bool:
        """False for part of a longer value or option, and where a twin is spelled more exactly."""
        if DIGIT.search(spelling_key(self.options[mention.letter])) and (
            VALUE_GOES_ON.match(self.text, mention.end) or self.before(VALUE_BEGAN, mention.start)
        ):
            return False
        return not any(
            other[1:] != mention[1:] or self.exactness(other) > self.exactness(mention)
            for other in found
            if other.start <= mention.start and mention.end <= other.end
        )

    def exactness(self, mention: Found) -> tuple[int, bool]:
        near = slice(max(0, mention.start - 3), mention.end + 3)
        option, given = self.options[mention.letter], self.given[self.letters.index(mention.letter)]
        return len(option) * (option in self.text[near]), given in self.cased[near]

    def text_at(self, lead: int, at: int, end: int) -> Found | None:
        """Read an option's text that starts between `lead` and `at`."""
        if not self.given:
            return None
        at = self.skip(TEXT_LEAD, at, end)
        end = min(end, at + NEAR + 2 * max(map(len, self.given)))
        mentions = self.texts(lead, end)
        if not mentions or mentions[0].start > at:
            return self.number_at(at, end)
        chosen, after = mentions[0], self.skip(CLOSE, mentions[0].end, end)
        for other in mentions[1:2]:
            is_joined = other.start == chosen.start or self.are_joined(chosen, other)
            if is_joined and not self.after(VERB, other.end, end):
                return chosen.void(SEVERAL)
        # "No" in "no longer clear" is not the option.
        runs_on = not (self.after(STOP, after, end) or self.after(CONNECTIVE, after, end))
        is_word = self.text[chosen.start : after].isalpha()
        return None if (is_word and runs_on) or self.is_rejected(chosen, end) else chosen

    def number_at(self, at: int, end: int) -> Found | None:
        """Read a number that one option gives with a unit."""
        if not (number := self.after(BARE_NUMBER, at, end)):
            return None
        value = spelling_key(number[1]) + " "
        fits = [
            letter
            for letter, key in self.keys().items()
            if key.startswith(value) and UNIT.fullmatch(key, len(value) - 1)
            if not VALUE_GOES_ON.match(key, len(value) - 1)
        ]
        return Found(fits[0], *number.span(1), "option text") if len(fits) == 1 else None

    def are_joined(self, first: Found, second: Found) -> bool:
        gap = second.start - first.end
        return 0 < gap < NEAR and bool(JOINED.fullmatch(self.text, first.end, second.start))


# --- tram_eval/core/robust/statements.py ----------------------------------------------------------
# Firm statements, and a letter that opens the response.

_Cue = tuple[int, int, Wording]  # Its start, its end and its wording.


class _Cues:
    """Wordings, compiled. Each word gets its own pattern, as `re` finds a literal start fastest."""

    def __init__(self, wordings: Iterable[Wording]) -> None:
        self.by_word: dict[str, list[tuple[re.Pattern[str], re.Pattern[str], Wording]]] = {}
        for wording in wordings:
            before = re.compile(wording.before + r"\Z")
            for word in wording.words.split("|"):
                literal = re.escape(word)
                is_word = re.match("[a-zа-я]", word) and word != "answer"
                whole = rf"(?<![a-zа-я]{literal})" if is_word else ""
                pattern = re.compile(literal + whole + wording.then)
                self.by_word.setdefault(word, []).append((pattern, before, wording))
        self.by_token: dict[bytes, list[str]] = {}
        for word in filter(str.isascii, self.by_word):
            self.by_token.setdefault(ascii_tokens(word)[0], []).append(word)
        self.non_ascii = [word for word in self.by_word if not word.isascii()]

    def find(self, response: Text, start: int, end: int) -> list[_Cue]:
        """The cues in a stretch, from the last to the first."""
        text = response.text
        words: list[str] = []
        for token in response.cue_tokens(start, end):
            words += self.by_token.get(token, ())
        if not text.isascii() and not (stretch := text[start:end]).isascii():
            words += filter(stretch.__contains__, self.non_ascii)
        found = []
        for word in words:
            for pattern, before, wording in self.by_word[word]:
                for match in pattern.finditer(text, start, end):
                    at = match.start()
                    if not wording.before:
                        found.append((at, match.end(), wording))
                    elif opening := before.search(text, max(0, at - NEAR), at):
                        found.append((opening.start(), match.end(), wording))
        return sorted(found, key=lambda cue: -cue[0])


@functools.cache
def compiled_cues() -> tuple[_Cues, _Cues]:
    """Compile on first use, so that the other extractors never wait for it."""
    return _Cues(DECLARED), _Cues(AFFIRMED)


class Statements(Text):
    def declarations(self, start: int, end: int) -> tuple[Found | None, ...]:
        """The last firm statement of a letter, of an option's text, and in doubt."""
        by_text = doubted = None
        for cues in self.cues_from_the_end(start, end):
            for found, in_doubt in self.statements(cues, start, end):
                if in_doubt:
                    doubted = doubted or found
                elif found.rule == "option text":
                    by_text = by_text or found
                else:
                    return found, by_text, doubted
        return None, by_text, doubted

    def cues_from_the_end(self, start: int, end: int) -> Iterator[list[_Cue]]:
        """The last statement is usually at the last "answer", so the rest can often be spared."""
        cues = compiled_cues()[0]
        late = max(self.text.rfind("answer", start, end), self.text.rfind("答案", start, end))
        if tail := cues.find(self, late, end) if late - start > NEAR else []:
            yield tail
        yield [cue for cue in cues.find(self, start, end) if not tail or cue[0] < late]

    def statements(self, cues: list[_Cue], start: int, end: int) -> Iterator[tuple[Found, bool]]:
        """What each statement chooses, and whether it is in doubt, from the last to the first."""
        for index, (first, last, wording) in enumerate(cues):
            # In a loop of cues, each reads only as far as its fourth neighbour.
            if wording.of_subject:
                limit = cues[index + 4][0] if index + 4 < len(cues) else start
                found = self.subject(limit, first, end)
            else:
                found = self.choice(last, max(last, cues[index - 4][0]) if index >= 4 else end)
            if not found or self.before(NEGATED, first):
                continue
            in_doubt = bool(DOUBTFUL_CUE.search(self.text, first, last))
            first, last = min(first, found.start), max(last, found.end)
            in_doubt = in_doubt or self.is_doubted(start, first, last, end)
            yield Found(found.letter, first, last, found.rule or wording.name), in_doubt

    def choice(self, lead: int, end: int) -> Found | None:
        """Read what follows a cue such as "the answer is"."""
        at = self.skip(LEAD, lead, end)
        label = self.letter_at(at, end)
        if label and label.end + 1 < end and self.is_in_an_option(lead, at, end):
            label = None
        if label and label.letter in self.letters:
            if self.is_hedged(label, end):
                return label.void(SEVERAL)
            is_list = "\n" in self.text[lead:at] and self.heads_a_list(label, end)
            return None if is_list or self.is_called_wrong(label, end) else label
        if at >= end:
            return None
        if found := self.trailing_label(at, end) or self.text_at(lead, at, end):
            return found
        if label and self.given and self.cased[at] in LETTERS[:23]:  # X to Z are placeholders.
            return label.void(NONE_FOUND)
        if refusal := self.after(NO_OPTION, at, end):
            nones = [letter for letter, key in self.keys().items() if key.startswith("none of")]
            if len(nones) == 1 and refusal[0] == "none":
                return Found(nones[0], *refusal.span(), "option text")
            return Found("", *refusal.span(), NONE_FOUND.rule)
        run = LETTER_RUN.match(self.cased, at, end)
        return Found("", *run.span(), SEVERAL.rule) if run and len(run[0]) > 1 else None

    def trailing_label(self, at: int, end: int) -> Found | None:
        """The label in "the answer is 9:30, which is option C"."""
        end = self.sentence_end(at, end)
        marked = self.marked_labels(at, end)
        if len(marked) != 1 or self.is_dismissed(marked[0], at, end):
            return None
        label = marked[0]
        if self.is_in_an_option(at, label.start, end) or self.heads_a_list(label, len(self.text)):
            return None
        return label if self.ends_clause(label, end) else None

    def subject(self, start: int, cue: int, end: int) -> Found | None:
        """Read what comes before a cue such as "is the answer"."""
        start = max(start, cue - SENTENCE)
        clause = self.sentence_start(start, cue)
        # The labels see a little past the cue, to tell "A is" from the article.
        labels = [each for each in self.labels(clause, min(end, cue + 9)) if each.end <= cue]
        if labels:
            label, gap = labels[-1], self.past(labels[-1], cue)
            has_aside = len(labels) == 1 and self.is_marked(label, end)
            has_aside = has_aside and bool(not self.given or self.after(ASIDE, gap, cue))
            if has_aside or SUBJECT_GAP.fullmatch(self.text, gap, cue):
                if self.before(NEGATED, label.start, clause):
                    return None
                is_pair = len(labels) > 1 and self.are_joined(labels[-2], label)
                return label.void(SEVERAL) if is_pair else label
        # A verdict inside a list's item is about that item.
        items = list(self.items(start, cue))
        if items and (letter := items[-1][1].upper()) in self.letters:
            is_inside = self.text[items[-1].end() : cue].replace("\r", "").count("\n\n") == 0
            if is_inside and self.before(PRONOUN, cue):
                return Found(letter, *items[-1].span(1))
        for mention in self.texts(clause, cue)[-1:]:
            if SUBJECT_GAP.fullmatch(self.text, mention.end, cue):
                return None if self.before(NEGATED, mention.start, clause) else mention
        return None

    def opening_letter(self, start: int, end: int) -> Found | None:
        lead = self.skip(DECORATION, start, end)
        label = self.letter_at(self.skip(LEAD, lead, end), end)
        if not label or label.letter not in self.letters:
            return None
        if self.is_in_an_option(lead, label.start, end):
            return None
        if self.is_hedged(label, end):
            return label.void(SEVERAL)
        past = self.past(label, end)
        if past == label.end and not OPENS.match(self.cased, label.start + 1, end):
            return None
        if self.given and past == label.end and self.text.startswith("a: ", label.start):
            return None  # The "A:" of a "Q:" and "A:" prompt, as option A's text does not follow.
        # "(B) Gravity is the cause" chooses; a walk through the options would start from A.
        chooses = past > label.end and not self.after(IS_NOT, past, end)
        chooses = chooses and (label.letter != "A" or self.is_only_label(label, start, end))
        is_rejected = self.is_rejected if label.letter == "A" else self.is_called_wrong
        is_discussed = is_rejected(label, end) or (self.after(VERB, past, end) and not chooses)
        # "(a) The first leg takes ..." opens the answer to a question in parts.
        is_part = self.cased[label.start] in "ai" and (
            self.sentence_end(past, end) - past > NEAR or LATER_PART.search(self.text, past, end)
        )
        if is_discussed or (is_part and past == label.end) or self.heads_a_list(label, end):
            return None
        return label.named("opening letter")

    def ends_clause(self, label: Found, end: int) -> bool:
        past = self.past(label, end)
        has_text = past > label.end or (not self.given and self.is_marked(label, end))
        return bool(self.after(CLAUSE_END, past, end)) or (
            has_text and not self.after(VERB, past, end)
        )


# --- tram_eval/core/robust/softer.py --------------------------------------------------------------
# Verdicts, implied letters and conclusions.

class Softer(Statements):
    def softer(self, start: int, end: int) -> Found | None:
        """The later of a verdict and an implied letter."""
        found = [each for each in (self.affirmed(start, end), self.implied(start, end)) if each]
        latest = max(found, key=lambda each: (bool(each.letter), each.end), default=None)
        return latest or self.only_item(start, end)

    def only_item(self, start: int, end: int) -> Found | None:
        """The only label to start a line, or the only bold one in a list."""
        items = list(self.items(start, end))
        chosen = items if len(items) < 3 else [item for item in items if "**" in item[0]]
        label = self.letter_at(chosen[0].start(1), end) if len(chosen) == 1 else None
        if not label or label.letter not in self.letters or self.is_rejected(label, end):
            return None
        if len(items) == 1 and self.heads_a_list(label, end):
            return None
        past = self.past(label, end)
        if not self.after(CLAUSE_END, past, end):
            return None
        other_text = self.text[past : self.sentence_end(past, end)].strip(" .\r\n")
        if past == label.end and ((self.given and other_text) or self.cased[label.start].islower()):
            return None
        return label.named("letter on its own line")

    def affirmed(self, start: int, end: int) -> Found | None:
        statements = self.statements(compiled_cues()[1].find(self, start, end), start, end)
        verdicts = [found for found, in_doubt in statements if not in_doubt]
        if not verdicts:
            return None
        last = verdicts[0]
        concludes = CONCLUDING.search(self.text, self.clause_start(start, last.start), last.start)
        if concludes and self.after(NOTHING_MORE, self.sentence_end(last.end, end), end):
            return last
        return last if all(each.letter == last.letter for each in verdicts) else last.void(SEVERAL)

    def implied(self, start: int, end: int) -> Found | None:
        """The last label that closes a clause such as "so (b)", or that ends the response."""
        matches = (match for each in LABEL_ENDS for match in each.finditer(self.cased, start, end))
        last = LAST_LETTER.search(self.text, max(start, end - NEAR // 3), end)
        places = {match.start(1) for match in (*matches, last) if match}
        for at in sorted(places, reverse=True):
            if self.text[at].upper() not in self.letters:
                continue
            label = not LATIN.match(self.text[at - 1 : at]) and self.letter_at(at, end)
            if label and (found := self.implies(label, start, end)):
                return found
        return None

    def implies(self, label: Found, start: int, end: int) -> Found | None:
        is_marked = self.is_marked(label, end)
        if not is_marked and self.cased[label.start].islower():
            return None
        past = self.past(label, end)
        is_last = self.after(NOTHING_MORE, past, end)
        if is_last and self.before(NEW_SENTENCE, label.start, start):
            return None if self.ends_a_list(label, start) else label.named("closing letter")
        if not (link := self.before(LINK, label.start, start)):
            return None
        # An unmarked capital is as often a variable or a name.
        is_set_apart = link["firm"] and (is_last or ":" in link[0] or not self.given)
        if not (is_marked or is_set_apart or self.before(IT_IS, label.start, start)):
            return None
        if self.is_doubted(start, label.start, past, end) or self.is_dismissed(label, start, end):
            return None
        if self.is_hedged(label, end):
            return label.void(SEVERAL)
        if not self.ends_clause(label, end) or (":" in link[0] and self.heads_a_list(label, end)):
            return None
        return Found(label.letter, link.start(), label.end, "implied letter")

    def ends_a_list(self, label: Found, start: int) -> bool:
        items = list(self.items(max(start, label.start - SENTENCE), label.start))
        if not items:
            return False
        is_apart = self.text[items[-1].end() : label.start].count("\n") > 1
        return not is_apart or ord(items[-1][1].upper()) + 1 == ord(label.letter)

    # No statement: what the sentences say

    def described(self, start: int, end: int) -> Found | None:
        """The option that a conclusion, the opening words or the response as a whole states."""
        if quoted := self.whole_option(start, end):
            return quoted
        start = self.skip(DECORATION, start, end)
        tail = self.text[max(start, end - NEAR) : end]
        body_end = end - len(tail) + len(tail.rstrip(".!。*$\\]} \r\n"))
        first_end = self.sentence_end(start, end)
        is_short = first_end >= body_end and end - start < CLAUSE
        if not (is_short or FINISHED.search(tail[-9:])):  # Cut off before any conclusion.
            return self.opening_text(start, first_end, end)
        last = self.sentence_start(start, body_end)
        closing = self.stated(last, end)
        if closing and (last == start or CONCLUDING.search(self.text, last, end)):
            return closing
        if opening := self.opening_text(start, first_end, end):
            return opening
        if last == start or (not closing and UNDECIDED.search(self.text, last, end)):
            return None
        earlier = self.sentence_start(start, max(start, last - 3))
        if CONCLUDING.search(self.text, earlier, last) and (found := self.stated(earlier, last)):
            return found
        # Nothing is marked as the conclusion, so the response must speak for one option alone.
        candidates = (closing, self.stated(start, first_end))
        firm = [each for each in candidates if each and self.has_no_rival(each, start, end)]
        if len({each.letter for each in firm}) > 1:
            return firm[0].void(SEVERAL)
        return firm[0] if firm else self.only_mention(start, end)

    def whole_option(self, start: int, end: int) -> Found | None:
        """A response that is one option's text, which may have several sentences or parts."""
        if end - start > max(map(len, self.given), default=0) + 1:
            return None
        words = self.text[start:end].rstrip(".")
        same = [letter for letter, option in self.options.items() if option == words]
        return Found(same[0], start, end, "option text") if len(same) == 1 and words else None

    def has_no_rival(self, found: Found, start: int, end: int) -> bool:
        if not found.letter:
            return False
        if DIGIT.search(self.text, found.start, found.end):  # Later sums may supersede it.
            return self.text.find("=", found.end, end) < 0
        if self.before(LINK, found.start, start):
            return True
        if found.rule == "only letter":
            return self.ends_clause(found, end) and self.is_only_label(found, start, end)
        return self.named_options(start, end).keys() <= {found.letter}

    def named_options(self, start: int, end: int) -> dict[str, int]:
        places = {letter: self.text.find(text, start, end) for letter, text in self.options.items()}
        return {letter: at for letter, at in places.items() if at >= 0 and self.options[letter]}

    def opening_text(self, start: int, first_end: int, end: int) -> Found | None:
        """An option's text as the first words: "Tuesday. The post takes a day."."""
        at = self.skip(LEAD, start, end)
        first = self.skip(TEXT_LEAD, at, end)
        words = self.after(OPENING_WORDS, first, end)
        if words and not self.could_be_in_an_option(*words[0].split()):
            return None
        found = self.text_at(start, at, first_end)
        if not found or not found.letter:
            return found
        after = self.skip(CLOSE, found.end, end)
        if not (self.after(CLAUSE_END, after, end) or self.text.startswith(", ", after)):
            return None
        at = self.skip(LEAD, first_end, end)
        second_end = self.sentence_end(at, end)
        second = self.text_at(first_end, at, second_end)
        if second and second.letter != found.letter:
            after_second = self.text[second.end : second_end].lstrip("*")
            if after_second[:1] in ("", *".:\r\n"):  # A list of the options.
                return found.void(SEVERAL)
        return found.named("opening text")

    def only_mention(self, start: int, end: int) -> Found | None:
        """The only option that the response names at all, unless that is a mere number."""
        named = list(self.named_options(start, end).values())
        if len(named) != 1 or not self.text[named[0]].isalpha():
            return None
        at = named[0]
        return self.stated(self.sentence_start(start, at), self.sentence_end(at, end))

    def stated(self, start: int, end: int) -> Found | None:
        """The one option that a sentence puts forward, by label or else by text."""
        # A small letter in brackets is as often a question's part, or a state such as "(g)".
        labels = [
            label
            for label in self.marked_labels(start, end)
            if self.cased[label.start].isupper()
            or self.past(label, end) > label.end
            or self.before(LABEL_WORD, label.start)
        ]
        mentions = labels or self.texts(start, end)
        if not mentions or self.after(FIRST_ITEM, start, end):
            return None
        first, last = mentions[0].start, self.past(mentions[-1], end)
        frame = f"{self.text[start:first]} {self.text[last:end]}"
        if UNDECIDED.search(frame) or self.is_doubted(start, first, last, end):
            return None
        if (
            labels
            and "\n" in self.text[start:first]
            and self.heads_a_list(labels[0], len(self.text))
        ):
            return None
        kept = [each for each in mentions if not self.is_dismissed(each, start, end)]
        # "So (C) is not a prime" answers a question that asks which is not.
        if not CONCLUDING.search(self.text, start, first):
            kept = [each for each in kept if not self.is_denied(each, start, end)]
        if any(self.are_joined(*pair) for pair in itertools.pairwise(kept)):
            return kept[0].void(SEVERAL)
        if not labels:
            kept = [each for each in kept if self.stands_out(each, start, end)]
        if len({each.letter for each in kept}) > 1:
            kept = [each for each in kept if self.before(LINK, each.start, start)]
        if len({each.letter for each in kept}) != 1:
            return None
        return kept[-1].named("only letter" if labels else "concluding text")

    def is_denied(self, mention: Found, start: int, end: int) -> bool:
        if self.after(IS_NOT, self.past(mention, end), end):
            return True
        is_value = self.before(LINK, mention.start, start)
        return not is_value and bool(NOT.search(self.text, start, mention.start))

    def stands_out(self, mention: Found, start: int, end: int) -> bool:
        """Whether an option's text is put forward, not met in passing or in a calculation."""
        key, after = spelling_key(self.options[mention.letter]), self.skip(CLOSE, mention.end, end)
        if self.before(IN_PASSING, mention.start, start):
            return False
        if not DIGIT.search(key) or PROSE.search(key):
            is_apart = self.after(STOP, after, end) or self.text.startswith(" is ", after)
            return len(key) > 3 or (len(key) > 1 and bool(after > mention.end or is_apart))
        is_linked = self.before(LINK, mention.start, start)
        is_value = is_linked and self.after(CLAUSE_END, self.skip(UNIT, after, end), end)
        is_last_number = not DIGIT.search(self.text, after, end)
        if "=" in self.text[start:end]:
            return bool(is_value and is_last_number)
        sentence = self.text[start:end]
        is_telling = len(self.options[mention.letter]) > 2 or CONCLUDING.search(sentence)
        return bool(is_value or (is_last_number and is_telling and not MATHS.search(sentence)))


# --- tram_eval/core/robust/reader.py --------------------------------------------------------------
# Apply the rules in order, round reasoning and new questions.

def _new_questions(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    for match in NEW_QUESTION.finditer(text, start, end):
        at = match.start()
        if match.lastgroup != "list" or ASKS.search(text, max(0, at - NEAR), at):
            yield match


class _Reader(Softer):
    """The rules. Each returns None where it finds no commitment."""

    def read(self) -> Found | None:
        """Read up to the first new question of the response's own making."""
        start, end = len(self.text) - len(self.text.lstrip()), len(self.text)
        if "<" in self.text and (turn := END_OF_TURN.search(self.text, start + 1)):
            end = turn.start()
        for question in _new_questions(self.text, start, end):
            at, is_heading = question.start(), question.lastgroup is None
            if question.lastgroup == "list" and self.lists_own_options(at, end):
                continue
            if found := self.commitment(start, at, firm_only=not is_heading):
                return found
            # With nothing chosen yet, the question is the one asked, unless its options differ.
            if is_heading and self.lists_own_options(at, end) is False:
                return None
            start = at
        return self.commitment(start, end)

    def lists_own_options(self, start: int, end: int) -> bool | None:
        """Whether a question lists this row's options; None where there is no telling."""
        listed = LISTED.findall(self.text, start, min(end, start + SENTENCE))[:2]
        if len(listed) < 2 or not self.given:
            return None
        pairs = zip(listed, self.options.values(), strict=False)
        return any(spelling_key(seen).startswith(spelling_key(own)[:20]) for seen, own in pairs)

    def commitment(self, start: int, end: int, firm_only: bool = False) -> Found | None:
        """Apply the rules in order, from the firmest."""
        stretch = self.text[start:end]
        start, end = end - len(stretch.lstrip()), start + len(stretch.rstrip())
        if start >= end:
            return None
        by_letter, by_text, doubted = self.declarations(start, end)
        if firm := by_letter or self.opening_letter(start, end) or by_text:
            return self.revised(firm, by_text, end)
        if firm_only:
            return None
        return self.softer(start, end) or doubted or self.described(start, end)

    def revised(self, firm: Found, by_text: Found | None, end: int) -> Found:
        """After "wait" or "actually", a softer commitment replaces a firm one."""
        if not (revision := REVISION.search(self.text, firm.end, end)):
            return firm
        start = revision.end()
        if by_text and by_text.start >= start:
            return by_text
        later = self.softer(start, end) or self.opening_letter(start, end)
        if later and later.letter:
            return later
        return firm.void(NONE_FOUND) if self.after(RETRACTION, start, end) else firm


def _without_reasoning(cased: str, text: str) -> tuple[str, tuple[int, int] | None, bool]:
    """Blank out reasoning. Also give the last finished block, and whether one is left open."""
    pieces, done, opened, block = [], 0, None, None
    text = text.replace(BARE_CHANNEL, "<channel|>".rjust(len(BARE_CHANNEL)))
    for tag in REASONING.finditer(text):
        if tag["open"]:
            opened = opened or tag
            continue
        start = opened.start() if opened else done
        pieces += [cased[done:start], " " * (tag.end() - start)]
        block = (opened.end() if opened else done, tag.start())
        done, opened = tag.end(), None
    pieces.append(cased[done : opened.start() if opened else None])
    return "".join(pieces), block, opened is not None


def _read_round_reasoning(reader: _Reader) -> Found | None:
    visible, block, is_unfinished = _without_reasoning(reader.cased, reader.text)
    if found := _Reader(visible, reader.given).read():
        return found
    if is_unfinished:
        return Found("", 0, 0, UNFINISHED.rule)
    if not block or not (found := reader.commitment(*block)) or not found.letter:
        return None
    rest = reader.text[found.end : block[1]].rstrip()
    is_clear = len(rest) < CLAUSE and "?" not in rest and not REVISION.search(rest)
    return found.named("end of reasoning") if is_clear else None


def _has_tags(text: str) -> bool:
    could_have = "<" in text or "[" in text or "◁" in text
    return (could_have and bool(TAG.search(text))) or BARE_CHANNEL in text


def read_robust(response: str, options: Options) -> Answer:
    """Settle the commonest endings with a cheap check, which gives what the rules would."""
    own = response.partition("\nQuestion:")[0]
    ending = PLAIN_ENDING.match(own, own.rfind("answer"))
    if not ending or _has_tags(response):
        return _read_by_rules(response, options)
    letter = ending["stated"] or ending["field"]
    text = lowered(plain_text(own)) if "\n" in own.strip() or ". Q" in own else ""
    if letter not in LETTERS[: len(options or ()) or 10] or (text and _runs_on(text)):
        return _read_by_rules(response, options)
    return Answer(letter, "answer statement" if ending["stated"] else "answer field", ending.span())


def _runs_on(text: str) -> bool:
    return "\n" in text and any(_new_questions(text, 0, len(text)))


def _read_by_rules(response: str, options: Options) -> Answer:
    reader = _Reader(plain_text(response), options)
    found = _read_round_reasoning(reader) if _has_tags(reader.cased) else reader.read()
    if not found:
        return no_answer(response)
    if not found.letter:
        return Answer(None, found.rule, None)
    return Answer(found.letter, found.rule, (found.start, found.end))


# --- tram_eval/core/extractors.py -----------------------------------------------------------------
# The table of extractors.

class _Extractor(NamedTuple):
    read: Callable[[str, Options], Answer]
    letters: str
    letters_with_options: str

    def can_give(self, letter: str, options: Options) -> bool:
        return letter in (self.letters_with_options if options else self.letters)


EXTRACTORS = {
    "strict": _Extractor(read_strict, LETTERS[:4], LETTERS[:4]),
    "cascade": _Extractor(read_cascade, LETTERS[:10], LETTERS[:10]),
    "robust": _Extractor(read_robust, LETTERS[:10], LETTERS),
}


def extractor_named(name: object) -> _Extractor:
    if not isinstance(name, str) or name not in EXTRACTORS:
        raise UsageError(f"Unknown extractor {show(name)}. Use one of: {', '.join(EXTRACTORS)}.")
    return EXTRACTORS[name]


def extract_answer(
    response: str | None, extractor: str = "strict", options: Iterable[str] | None = None
) -> Answer:
    """Read which option a response chose. `options` holds the option texts in letter order.

    >>> extract_answer("So the final answer is (B).")
    Answer(letter='B', rule='final answer phrase', span=(3, 26))
    """
    return extractor_named(extractor).read(as_response(response), as_options(options))


def read_letters(
    responses: Sequence[str], options: Iterable[Options], extractor: str
) -> list[str | None]:
    if extractor == "strict":
        return strict_letters(responses)
    return [answer.letter for answer in map(EXTRACTORS[extractor].read, responses, options)]


def check_reference(letter: str, options: Options, extractor: str | None) -> None:
    """Refuse a reference that would make its row wrong whatever the response said."""
    if options and LETTERS.index(letter) >= len(options):
        raise ValueError(
            f"The reference {letter!r} is beyond the row's {len(options)} options. "
            "Pass all of the options, or correct the reference."
        )
    able = [name for name, each in EXTRACTORS.items() if each.can_give(letter, options)]
    if not able:
        raise ValueError(
            f"The reference {letter!r} is beyond J. Pass the row's options, and use the robust "
            "extractor."
        )
    if extractor and extractor not in able:
        raise Problem(
            f"The reference {letter!r} can never be given by the {extractor} extractor, which "
            f"reads A to {EXTRACTORS[extractor].letters[-1]}.",
            Cure(f"Set {{}} to {' or '.join(able)}.", "extractor"),
        )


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
        letter = as_letter(reference)
        check_reference(letter, options, self._extractor)
        answer = extract_answer(response, self._extractor, options)
        return {"mc_accuracy": float(answer.letter == letter)}


# --- tram_eval/core/rows.py -----------------------------------------------------------------------
# Check whole columns, and name the row that fails.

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


def _convert_names(convert: Callable[[Any], str], values: list[Any]) -> list[str]:
    with suppress(ValueError):  # The slow way below names the row.
        return convert_distinct(convert, values)
    return convert_rows(convert, values)


@dataclass
class Rows:
    """Checked rows, by column. `groups` is empty where the rows have none."""

    responses: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    options: list[Options] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)

    @classmethod
    def checked(
        cls, predictions: Any, references: Any, options: Any, groups: Any, extractor: str | None
    ) -> "Rows":
        given = {"predictions": predictions, "references": references}
        given |= {"options": options} if options is not None else {}
        given |= {"groups": groups} if groups is not None else {}
        columns = {name: as_list(name, values) for name, values in given.items()}
        if len({len(column) for column in columns.values()}) > 1:
            lengths = ", ".join(f"{len(column)} {name}" for name, column in columns.items())
            raise ValueError(f"The lengths differ: {lengths}. Pass one of each for every row.")
        responses = columns["predictions"]
        if not are_all_text(responses):
            responses = convert_rows(as_response, responses)
        rows = cls(
            responses,
            _convert_names(as_letter, columns["references"]),
            convert_rows(as_options, columns.get("options", ())) or [None] * len(responses),
            _convert_names(as_group, columns.get("groups", [])),
        )
        rows.check_references(extractor)
        return rows

    def check_references(self, extractor: str | None, of: str = "") -> None:
        # A row's verdict depends only on its letter and how many options it has.
        cases: Iterable[tuple[str, Options]]
        if any(self.options):
            pairs = zip(self.references, self.options, strict=True)
            cases = {(pair[0], len(pair[1] or ())): pair for pair in pairs}.values()
        else:
            cases = [(letter, None) for letter in set(self.references)]
        with suppress(ValueError):  # The slow way below names the row.
            for letter, options in cases:
                check_reference(letter, options, extractor)
            return
        extractors = [extractor] * len(self)
        convert_rows(check_reference, self.references, self.options, extractors, of=of)

    def extend(self, later: "Rows") -> None:
        if self and later and bool(self.groups) != bool(later.groups):
            raise ValueError(
                f"Rows 0 to {len(self) - 1} came {'with' if self.groups else 'without'} groups, "
                "unlike the rows after them. Give groups for every row or for none."
            )
        self.responses += later.responses
        self.references += later.references
        self.options += later.options
        self.groups += later.groups

    def __len__(self) -> int:
        return len(self.responses)


# --- tram_eval/core/version.py --------------------------------------------------------------------
# The version, which rises whenever the robust extractor changes an answer.

__version__ = "0.1.0"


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


@dataclass(frozen=True)
class Summary:
    accuracy: float
    n: int
    correct: int
    unanswered: int
    stderr: float | None
    confidence_interval: Interval


def _wilson(accuracy: float, n: float) -> Interval:
    pull = Z_95**2 / n
    centre = (accuracy + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * accuracy * (1 - accuracy) + pull**2 / 4) / (1 + pull)
    # At the ends, rounding could leave the accuracy outside its own interval.
    return centre - reach if accuracy > 0 else 0.0, centre + reach if accuracy < 1 else 1.0


def summarise(counts: Mapping[_Question, int], mark: Callable[[_Question], Marks]) -> Summary:
    """The interval is Wilson's, at the size that the error clustered on questions implies."""
    questions: Counter[Marks] = Counter()
    for question, times in counts.items():
        questions[mark(question)] += times
    count = questions.total()
    n, correct, unanswered = (
        sum(marks[at] * times for marks, times in questions.items()) for at in range(3)
    )
    accuracy = correct / n
    if n == count:
        stderr = math.sqrt(accuracy * (1 - accuracy) / (n - 1)) if n > 1 else None
        return Summary(accuracy, n, correct, unanswered, stderr, _wilson(accuracy, n))
    squares = (times * (m.right - accuracy * m.samples) ** 2 for m, times in questions.items())
    variance = math.fsum(squares) / n**2
    if correct in (0, n) or count == 1:  # Nothing shows how alike samples are, so assume wholly.
        effective = float(count)
    else:
        effective = min(n, accuracy * (1 - accuracy) / variance) if variance else n
    stderr = math.sqrt(variance * count / (count - 1)) if count > 1 else None
    return Summary(accuracy, n, correct, unanswered, stderr, _wilson(accuracy, effective))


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


def signature(extractor: str, n: int, with_options: int) -> str:
    options = "no" if not with_options else "yes" if with_options == n else "some"
    return f"extractor:{extractor}|options:{options}|version:{__version__}"


# --- tram_eval/core/result.py ---------------------------------------------------------------------
# From checked rows to the dict that `compute` returns.

def unanswered_warning(unanswered: int, n: int, extractor: str) -> Message:
    others = " or ".join(name for name in EXTRACTORS if name != extractor)
    return Message(
        f"{unanswered:,} of {n:,} responses ({unanswered / n:.1%}) are unanswered under the "
        f'{extractor} extractor, and count as wrong. The expected phrase is "The final answer is '
        '(A)."',
        Cure(f"If the responses word it otherwise, set {{}} to {others}.", "extractor"),
    )


class _Case(NamedTuple):
    group: str | None
    marks: Marks


def _count_cases(rows: Rows, letters: list[str | None]) -> Counter[_Case]:
    counts: Counter[_Case] = Counter()
    if rows.groups:
        cases = Counter(zip(rows.groups, letters, rows.references, strict=True))
        for (group, letter, reference), times in cases.items():
            counts[_Case(group, Marks(1, letter == reference, letter is None))] += times
        return counts
    # Twice as fast as counting pairs, which matters beside the strict extractor.
    right, blank = sum(map(eq, letters, rows.references)), letters.count(None)
    sizes = {
        Marks(1, 1, 0): right,
        Marks(1, 0, 1): blank,
        Marks(1, 0, 0): len(rows) - right - blank,
    }
    return Counter({_Case(None, marks): size for marks, size in sizes.items()})


def _as_dict(summary: Summary) -> dict[str, Any]:
    return {key: list(each) if type(each) is tuple else each for key, each in vars(summary).items()}


def score_rows(rows: Rows, extractor: str, average: bool, details: bool) -> dict[str, Any]:
    letters = read_letters(rows.responses, rows.options, extractor)
    cases, mark = _count_cases(rows, letters), attrgetter("marks")
    overall = summarise(cases, mark)
    if overall.unanswered > overall.n / 2:
        warning = unanswered_warning(overall.unanswered, overall.n, extractor)
        logging.getLogger("tram_accuracy").warning(warning)
    result: dict[str, Any] = _as_dict(overall) if details else {"accuracy": overall.accuracy}
    if not average:
        result["accuracy"] = list(map(int, map(eq, letters, rows.references)))
    if details:
        with_options = len(rows) - rows.options.count(None)
        result |= {"answers": letters, "signature": signature(extractor, len(rows), with_options)}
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
    references: the right letters.
    return_average: False gives "accuracy" as a list of 0 and 1.
    extractor: "strict", "cascade" or "robust". None takes the configuration's.
    options: for each row, its option texts in letter order.
    groups: for each row, a name. Adds "groups" and "macro_accuracy".
    return_details: True adds "n", "correct", "unanswered", "stderr", "confidence_interval"
        (Wilson, 95%), "answers" and "signature".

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
_END_OF_RANK = "end"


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
        self._round = 0
        super().__init__(config_name, **kwargs)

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
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _lock=threading.Lock())

    def add(self, *, options: Any = None, **row: Any) -> None:
        """Add one row: `prediction`, `reference` and, if wanted, its `options` and `group`."""
        # `evaluate.combine` passes one row under the plural names.
        columns = {name.removesuffix("s") + "s": [value] for name, value in row.items()}
        known = ("prediction", "reference", "options", "group")
        refuse_keywords((name for name in row if name.removesuffix("s") not in known), known)
        if len(columns) < len(row) or not {"predictions", "references"} <= columns.keys():
            raise ValueError("add() takes one prediction and one reference. Give each once.")
        if columns.get("groups", [""])[0] is None:
            del columns["groups"]
        self.add_batch(options=[options], **columns)

    def add_batch(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        options: Any = None,
        groups: Any = None,
        **unknown: Any,
    ) -> None:
        """Add rows for a later `compute`. A call that fails adds nothing."""
        refuse_keywords(unknown, ("predictions", "references", "options", "groups"))
        # No extractor yet: `compute` may name another than the configuration's.
        rows = Rows.checked(predictions, references, options, groups, extractor=None)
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
        return_details: bool = False,
        **unknown: Any,
    ) -> dict[str, Any] | None:
        """Score the pending rows, then this call's own. A call that fails changes nothing.

        In a call with no rows of its own, `options` and `groups` describe the pending rows.
        Ranks other than 0 of a distributed run get None.
        """
        known = ("predictions", "references", "return_average", "extractor", "options", "groups")
        refuse_keywords(unknown, (*known, "return_details"))
        extractor = self._extractor if extractor is None else extractor
        extractor_named(extractor)
        own = None
        if predictions is not None or references is not None:
            own = Rows.checked(predictions, references, options, groups, extractor)
        with self._lock:
            rows = self._pending_with(options, groups) if own is None else self._pending_with()
            rows.check_references(extractor, of=" of those added earlier")
            if rows:
                rows.extend(own or Rows())
            elif own:
                rows = own
            if self.num_process > 1:
                rows = self._gather(rows, extractor)
            result = score_rows(rows, extractor, return_average, return_details) if rows else None
            self._pending = Rows()
            self._round += 1
        if result is None and self.process_id == 0:
            raise ValueError("There are no rows. Pass predictions and references, or add() some.")
        return result

    def _pending_with(self, options: Any = None, groups: Any = None) -> Rows:
        """Copy the pending rows, giving them the options or groups that they came without."""
        held = self._pending
        if (options is not None and any(held.options)) or (groups is not None and held.groups):
            raise ValueError("The added rows have their own options or groups. Give them once.")
        options = held.options if options is None else options
        groups = (held.groups or None) if groups is None else groups
        return Rows.checked(held.responses, held.references, options, groups, extractor=None)

    def _gather(self, rows: Rows, extractor: str) -> Rows:
        """Bring every rank's rows to rank 0, through evaluate's own files and locks."""
        groups: Sequence[str | None] = rows.groups or [None] * len(rows)
        columns = zip(rows.responses, rows.references, rows.options, groups, strict=True)
        # The marker gives an idle rank something to send, and shows a rank that died writing.
        sent = [*map(json.dumps, columns), _END_OF_RANK]
        experiment = self.experiment_id
        # The round number keeps a fast rank's next rows out of this round.
        self.info.experiment_id = f"{experiment}-round{self._round}"
        try:
            super().add_batch(predictions=sent, references=[""] * len(sent))
            received = super().compute()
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
        lines = received["lines"] if received else []
        if lines and (finished := lines.count(_END_OF_RANK)) != self.num_process:
            raise ValueError(
                f"Only {finished} of {self.num_process} ranks handed over all their rows: one "
                "quit early. Run the evaluation again."
            )
        gathered = [json.loads(line) for line in lines if line != _END_OF_RANK]
        if not gathered:
            return Rows()
        responses, references, options, names = zip(*gathered, strict=True)
        grouped = any(name is not None for name in names)
        return Rows.checked(responses, references, options, names if grouped else None, extractor)

    def _compute(self, *, predictions: Iterable[str], references: Any) -> dict[str, list[str]]:
        """Hand `_gather` what the ranks sent; evaluate calls this on rank 0."""
        return {"lines": list(predictions)}
