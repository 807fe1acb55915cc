"""Set aside what is not the reply: reasoning, special tokens, fences, greetings and pleasantries.

What is set aside inside the text becomes spaces, so that every position stays where it was.
"""

import functools
import re
from typing import NamedTuple

from tram_eval.core.robust.question import Question
from tram_eval.core.robust.words.languages.known import LANGUAGES
from tram_eval.core.robust.words.lexicon import any_of, spellings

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
