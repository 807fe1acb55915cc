"""The text that is read, with its language and its labels."""

import functools
import re
from typing import Any

from tram_eval.core.robust.mentions.labelling import labelling_for
from tram_eval.core.robust.question import Question
from tram_eval.core.robust.text.sentences import Span, is_finished
from tram_eval.core.robust.trace import Trace
from tram_eval.core.robust.words.cues import cues_for
from tram_eval.core.robust.words.detection import lexicon_for, telling_words
from tram_eval.core.robust.words.roles import Role

_KEY_END = re.compile(r"""["'] ?:""")
_MOST_PLACES = 4000  # Only a loop that counts has more, and its middle says nothing new.
_COMMON_ENGLISH = re.compile(
    r"\b(?:the|is|of|and|to|are|that|it|this|for|with|was|be|by|from|has|thus|then|let|we)\b"
)


class Reply:
    """`offset` is where it starts in the response."""

    def __init__(
        self, cased: str, question: Question, offset: int = 0, trace: Trace | None = None
    ) -> None:
        self.cased, self.question, self.offset, self.trace = cased, question, offset, trace
        self.lowered = lowered = cased.lower()
        self.words = telling_words(lowered)
        self.lexicon = lexicon = lexicon_for(lowered, self.words)
        self.labelling = labelling_for(question.labels, question.count, lexicon.is_greek)
        # Such a text has a cue only if it has one of the cue's words.
        self.is_prose = (
            not lexicon.languages
            and cased.isascii()
            and "<" not in cased
            and (":" not in cased or not _KEY_END.search(cased))
        )
        self.passages: dict[object, Any] = {}  # Tiers share what has been cut into tokens.

    def placed(self, start: int, end: int) -> Span:
        return self.offset + start, self.offset + end

    def places(self, roles: str, after: int = 0) -> list[int]:
        """Where these roles stand, in order. Of labels, it finds those that are set off."""
        found = cues_for(self.lexicon, roles).places(self.lowered, self.words, after)
        if Role.LABEL in roles:
            found += self.labelling.set_off(
                self.cased, after, len(self.cased), self.question.multiple
            )
        found.sort()
        del found[_MOST_PLACES // 2 : -_MOST_PLACES // 2]
        return found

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
