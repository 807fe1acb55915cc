"""What a reading set aside, found, vetoed and chose. A plain reading keeps none."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Aside(NamedTuple):
    start: int
    end: int
    what: str


class Sighting(NamedTuple):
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
    sightings: list[Sighting] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # The steps of the decision, in order.
    tier: str = ""  # The one whose rules are being tried.

    def set_aside(self, start: int, end: int, what: str) -> None:
        if start < end:
            self.asides.append(Aside(start, end, what))
