"""The marks that models put round their reasoning."""

import re
from typing import NamedTuple

from tram_eval.core.robust.text.characters import plain_text
from tram_eval.core.robust.text.sentences import Span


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
