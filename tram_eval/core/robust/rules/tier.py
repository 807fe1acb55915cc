"""Try the rules of one rank on a reply, each with its vetoes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.candidates import Candidate, stands
from tram_eval.core.robust.rules.needs import Needs
from tram_eval.core.robust.rules.table import Rule

Scope = Callable[[Reply, Needs, int], Passage | None]  # It may leave out what is before a place.


class Commitment(NamedTuple):
    """A candidate that no veto stopped."""

    found: Candidate
    letters: str  # Empty for a refusal.
    rule: str
    tier: "Tier"


class Tier:
    def __init__(self, title: str, rules: Sequence[Rule], scope: Scope) -> None:
        self.title, self.rules, self.scope = title, rules, scope
        self.needs = Needs(rule.need for rule in rules)

    def commitments(self, reply: Reply, after: int = 0) -> list[Commitment]:
        """Those that end after a place, in order. Each is by the first rule to hold there."""
        if not (passage := self.scope(reply, self.needs, after)):
            return []
        if reply.trace:
            reply.trace.tier = self.title
        by_place: dict[int, Commitment] = {}
        for name, find, vetoes, _ in self.rules:
            for found in find(passage):
                if found.at not in by_place and found.end > after and stands(found, name, vetoes):
                    by_place[found.at] = Commitment(found, found.choice.letters, name, self)
        ordered, listed_until = [], 0  # The later members of a list are no commitments.
        for at, each in sorted(by_place.items()):
            if at > listed_until:
                ordered.append(each)
                listed_until = each.found.last if each.found.choice.mentions[1:] else 0
        return ordered
