"""The text that is read: its language, how it ends, and any record of the reading."""

import functools
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tram_eval.core.robust.question import Question, labelling_for
from tram_eval.core.robust.text.sentences import (
    Span,
    ends_in_a_loop,
    is_finished,
    last_sentence_start,
)
from tram_eval.core.robust.words.detection import KEY_END, cue_words, cues_for, lexicon_for
from tram_eval.core.robust.words.roles import Role, roles_named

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
