"""The marks that models put round their reasoning."""

import re
from typing import NamedTuple

from tram_eval.core.robust.text.sentences import Span


class Family(NamedTuple):
    """Two patterns. One that opens with ^ is plain text, and counts only at the very start."""

    opens: str
    closes: str


_THINK = r"(?i:(?:\w{1,9}:)?(?:think|thinking|thought))"
FAMILIES = {
    "DeepSeek, Qwen and most others": Family(f"<{_THINK}>", f"</{_THINK}>"),
    "Magistral": Family(rf"\[{_THINK}\]", rf"\[/{_THINK}\]"),
    "Kimi-VL": Family("◁think▷", "◁/think▷"),
    "OpenThinker": Family(r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),
    "gpt-oss": Family(r"<\|channel\|>(?:analysis|commentary)", r"<\|channel\|>final"),
    "gpt-oss, special tokens skipped": Family("^(?!)", "assistantfinal"),
    "Gemma 4": Family(r"<\|channel\|?>thought", r"<channel\|>"),
}
_OPENING_MARK = re.compile("|".join(each.opens for each in FAMILIES.values()))
_TAGS = [each.opens for each in FAMILIES.values() if each.opens[0] != "^"]
_ANY_MARK = re.compile("|".join(_TAGS + [each.closes for each in FAMILIES.values()]))


class Block(NamedTuple):
    whole: Span
    inside: Span
    is_closed: bool


def may_have_plain_marks(text: str) -> bool:
    return "assistantfinal" in text or bool(_OPENING_MARK.match(text))


def reasoning_in(text: str) -> list[Block]:
    """A mark may close what the prompt opened. Only the last block can be left open."""
    blocks, done, opened = [], 0, _OPENING_MARK.match(text)
    for mark in _ANY_MARK.finditer(text, opened.end() if opened else 0):
        if _OPENING_MARK.match(mark[0]):
            opened = opened or mark
        else:
            start, inner = opened.span() if opened else (done, done)
            blocks.append(Block((start, mark.end()), (inner, mark.start()), True))
            done, opened = mark.end(), None
    if opened:
        blocks.append(Block((opened.start(), len(text)), (opened.end(), len(text)), False))
    return blocks
