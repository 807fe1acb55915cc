"""The text that is read, with its language, its labels and its sentences."""

import functools
import re

from tram_eval.core.robust.mentions.labelling import labelling_for
from tram_eval.core.robust.question import Question
from tram_eval.core.robust.words.cues import lexicon_for, telling_words
from tram_eval.core.robust.words.languages.greek import GREEK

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
