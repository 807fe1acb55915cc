"""Set aside what is not the reply: reasoning, special tokens, fences, greetings and pleasantries.

What is set aside inside the text becomes spaces, so that every position stays where it was.
"""

import functools
import re
from collections.abc import Iterable

from tram_eval.core.robust.question import Question
from tram_eval.core.robust.reply import Trace
from tram_eval.core.robust.text.reasoning import Block, may_have_plain_marks, reasoning_in
from tram_eval.core.robust.text.sentences import Span, repeats_in
from tram_eval.core.robust.words.lexicon import any_of, in_every_language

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
