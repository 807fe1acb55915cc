"""Apply the rules of a tier, each with its vetoes."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.rules.candidates import Candidate
from tram_eval.core.robust.rules.scopes import Index
from tram_eval.core.robust.rules.table import RULES, Rule, Tier
from tram_eval.core.robust.words.roles import Role

_BY_TIER = {tier: [rule for rule in RULES if rule.tier == tier] for tier in Tier}
_PASSAGE_OF: dict[Tier, Callable[[Index], Passage | None]] = {
    Tier.FIELD: lambda index: index.statements,
    Tier.STATED: lambda index: index.statements,
    Tier.OPENING: lambda index: index.opening,
    Tier.STATED_TEXT: lambda index: index.stated_texts,
    Tier.IMPLIED: lambda index: index.labels,
    Tier.LINE: lambda index: index.labels,
    Tier.GUESSED: lambda index: index.statements,
    Tier.CONCLUDED: lambda index: index.ends,
    Tier.LEAD: lambda index: index.lead,
    Tier.BARE: lambda index: None if index.reply.is_english else index.labels,
}


class Commitment(NamedTuple):
    found: Candidate
    rule: Rule
    rivals: tuple[str, ...] = ()  # What the reply chose elsewhere.

    @property
    def letters(self) -> str:
        return self.found.choice.letters


def commitments_in(index: Index, tier: Tier) -> list[Commitment]:
    """In order, and one for each place where options are named: that of the first rule to hold."""
    if not (passage := _PASSAGE_OF[tier](index)):
        return []
    is_by_text = tier == Tier.STATED_TEXT
    by_place: dict[int, Commitment] = {}
    for rule in _BY_TIER[tier]:
        for found in rule.find(passage):
            if found.at in by_place or (is_by_text and passage.roles[found.at] != Role.TEXT):
                continue
            if not any(veto(found) for veto in rule.vetoes):
                by_place[found.at] = Commitment(found, rule)
    ordered: list[Commitment] = []
    listed_until = 0  # The later members of a list are no commitments of their own.
    for at in sorted(by_place):
        if at > listed_until:
            ordered.append(by_place[at])
            listed_until = by_place[at].found.last if by_place[at].found.choice.mentions[1:] else 0
    return ordered


def firmest(index: Index, tiers: Iterable[Tier], after: int = 0) -> list[Commitment]:
    """The commitments of the first tier to have any that end after a position."""
    for tier in tiers:
        if found := [each for each in commitments_in(index, tier) if each.found.end > after]:
            return found
    return []
