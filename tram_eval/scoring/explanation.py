"""The trace of one reading, in words, for the command line and the page."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from tram_eval.core.answer import Answer, Labels, Options
from tram_eval.core.robust import Trace, TracedCandidate, read_robust

_MOST_LINES = 40  # In a section. A loop can have thousands.
_QUOTED = 70


class Explanation(NamedTuple):
    response: str
    answer: Answer
    trace: Trace

    @classmethod
    def of(cls, response: str, options: Options, labels: Labels, multiple: bool) -> "Explanation":
        # The trace counts its places in the composed text.
        response, trace = unicodedata.normalize("NFC", response), Trace()
        return cls(response, read_robust(response, options, labels, multiple, trace), trace)

    def quoted(self, start: int, end: int) -> str:
        text = " ".join(self.response[start:end].split())
        half = _QUOTED // 2
        return f"“{text if len(text) <= _QUOTED else f'{text[:half]}…{text[-half:]}'}”"

    def evidence(self) -> list[tuple[int, int]]:
        """The answer's span, and where its other options are named, if that is elsewhere."""
        if not (span := self.answer.span):
            return []
        chosen = (each for each in self.trace.candidates if each[:2] == span and not each.veto)
        parts = {part for each in chosen for part in each.parts if (self.answer.letter or "")[1:]}
        return sorted({span, *(part for part in parts if part[1] <= span[0] or span[1] <= part[0])})

    def sections(self) -> Iterator[tuple[str, list[str]]]:
        """Each section's title and lines."""
        asides = [f"{what}: {self.quoted(*span)}" for *span, what in sorted(self.trace.asides)]
        if asides:
            yield "Set aside", _shortened(asides)
        # A rule may weigh a candidate in several steps, and any one of them can stop it.
        fates = {
            each[:-2]: each
            for each in sorted(self.trace.candidates, key=lambda each: bool(each.veto))
        }
        candidates = sorted(fates.values(), key=lambda each: each.start)
        yield "Candidates", _shortened(list(map(self._line, candidates))) or ["None."]
        yield (
            "Decision",
            _shortened(self.trace.reasons) or ["Nothing in it states or implies a choice."],
        )

    def _line(self, seen: TracedCandidate) -> str:
        if seen.veto:
            fate = f"ruled out: {seen.veto.replace('_', ' ')}"
        else:
            fate = "chosen" if (seen.start, seen.end) == self.answer.span else "not chosen"
        found = f"{seen.letters or 'No option'} from {self.quoted(seen.start, seen.end)}"
        return f"{found}, by {seen.rule} ({seen.tier}): {fate}"


def _shortened(lines: list[str]) -> list[str]:
    half, more = _MOST_LINES // 2, len(lines) - _MOST_LINES
    return lines if more <= 0 else [*lines[:half], f"… and {more:,} more …", *lines[-half:]]
