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
        response = unicodedata.normalize("NFC", response)
        trace = Trace()
        answer = read_robust(response, options, labels, multiple, trace)
        return cls(response, answer, trace)

    def quoted(self, start: int, end: int) -> str:
        text = " ".join(self.response[start:end].split())
        if len(text) > _QUOTED:
            half = _QUOTED // 2
            text = f"{text[:half]}…{text[-half:]}"
        return f"“{text}”"

    def evidence(self) -> list[tuple[int, int]]:
        """The answer's span, and where its other options are named, if that is elsewhere."""
        span = self.answer.span
        if not span:
            return []
        if len(self.answer.letter or "") < 2:
            return [span]
        first, last = span
        spans = {span}
        for candidate in self.trace.candidates:
            if (candidate.start, candidate.end) == span and not candidate.veto:
                for start, end in candidate.parts:
                    if end <= first or last <= start:
                        spans.add((start, end))
        return sorted(spans)

    def _candidates(self) -> list[TracedCandidate]:
        """A rule may weigh a candidate in several steps, and any one of them can stop it."""
        vetoed_last = sorted(self.trace.candidates, key=lambda each: bool(each.veto))
        fates = {each._replace(veto=None, parts=()): each for each in vetoed_last}
        return sorted(fates.values(), key=lambda each: each.start)

    def sections(self) -> Iterator[tuple[str, list[str]]]:
        """Each section's title and lines."""
        asides = sorted(self.trace.asides)
        if asides:
            lines = [f"{what}: {self.quoted(start, end)}" for start, end, what in asides]
            yield "Set aside", _shortened(lines)
        candidates = list(map(self._line, self._candidates()))
        yield "Candidates", _shortened(candidates or ["None."])
        reasons = self.trace.reasons or ["Nothing in it states or implies a choice."]
        yield "Decision", _shortened(reasons)

    def _line(self, seen: TracedCandidate) -> str:
        if seen.veto:
            fate = f"ruled out: {seen.veto.replace('_', ' ')}"
        else:
            fate = "chosen" if (seen.start, seen.end) == self.answer.span else "not chosen"
        found = f"{seen.letters or 'No option'} from {self.quoted(seen.start, seen.end)}"
        return f"{found}, by {seen.rule} ({seen.tier}): {fate}"


def _shortened(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    if more <= 0:
        return lines
    half = _MOST_LINES // 2
    return [*lines[:half], f"… and {more:,} more …", *lines[-half:]]
