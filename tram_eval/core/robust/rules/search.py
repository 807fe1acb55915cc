"""Try a tier's rules on a reply, each with its vetoes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tram_eval.core.robust.mentions.choices import Choice
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.candidates import Candidate, stands
from tram_eval.core.robust.rules.scopes import discussion, may_name, one_sentence, statements
from tram_eval.core.robust.rules.table import Rule
from tram_eval.core.robust.text.sentences import Span

_CONTEXT = 40  # Roles.
_SHORT_SENTENCE = 80
_SENTENCES_KEPT = 4096


class Commitment(NamedTuple):
    """A candidate that no veto stopped. It holds nothing of the reply, and so can be kept."""

    start: int
    end: int
    offset: int  # What to add to a mention's place.
    letters: str  # Empty for a refusal.
    choice: Choice
    rule: str
    tier: "Tier"
    before: str  # The roles before it,
    wording: str  # its own, up to and with its choice,
    after: str  # and those after it.


class Tier:
    """Rules of one rank. `scope` gives the passage for them, from their cues and a first place."""

    def __init__(
        self, title: str, rules: Sequence[Rule], scope: Callable[[Reply, str, int], Passage | None]
    ) -> None:
        self.title, self.rules, self.scope = title, rules, scope
        self.cues = "".join(sorted({role for rule in rules for role in rule.cues}))

    def commitments(self, reply: Reply, after: int = 0, other_than: str = "") -> list[Commitment]:
        """Those that end after a place, in order. Those to `other_than` may be left out."""
        passage = self.scope(reply, self.cues, after)
        return [each for each in self.applied(passage) if each.end > after] if passage else []

    def applied(self, passage: Passage) -> list[Commitment]:
        """One for each place where options are named: that of the first rule to hold."""
        if passage.reply.trace:
            passage.reply.trace.tier = self.title
        by_place: dict[int, tuple[Rule, Candidate]] = {}
        for rule in self.rules:
            for found in rule.find(passage):
                if found.at not in by_place and stands(found, rule.name, rule.vetoes):
                    by_place[found.at] = rule, found
        ordered, listed_until = [], 0  # The later members of a list are no commitments.
        for at, (rule, found) in sorted(by_place.items()):
            if at > listed_until:
                ordered.append(self.commitment(rule.name, found))
                listed_until = found.last if found.choice.mentions[1:] else 0
        return ordered

    def commitment(self, rule: str, found: Candidate) -> Commitment:
        (passage, first, at, last, choice), roles = found, found.passage.roles
        return Commitment(
            *(passage.start(first), passage.end(last), 0, choice.letters, choice, rule, self),
            *(roles[max(0, first - _CONTEXT) : first], roles[first : at + 1]),
            roles[last + 1 : last + _CONTEXT],
        )


class SentenceTier(Tier):
    """Rules that need only their cue's sentence, so that reading can start from the last cue."""

    def __init__(self, title: str, rules: Sequence[Rule]) -> None:
        super().__init__(title, rules, discussion)
        self._known: dict[tuple[object, ...], list[Commitment]] = {}

    def commitments(self, reply: Reply, after: int = 0, other_than: str = "") -> list[Commitment]:
        if not (places := reply.places(self.cues, after)):
            return []
        spans = statements(reply, places)
        last: list[Commitment] = []
        while spans and not last:
            last = self._in_sentence(reply, spans.pop(), other_than)
        if last and last[0].end <= after:
            return [each for each in last if each.end > after]
        # Earlier sentences matter only if one of them could name another option.
        chosen = last[0].letters if len(last) == 1 else ""
        if spans and not other_than and any(may_name(reply, *span, chosen) for span in spans):
            return [each for span in spans for each in self._in_sentence(reply, span)] + last
        return last

    def _in_sentence(self, reply: Reply, span: Span, other_than: str = "") -> list[Commitment]:
        """Most statements are worded alike, so what the options had no part in is remembered."""
        start, end = span
        key = reply.cased[start:end], reply.lexicon, reply.question.form
        if reply.trace or (found := self._known.get(key)) is None:
            if not (passage := one_sentence(reply, span, other_than)):
                return []
            found = self.applied(passage)
            if end - start <= _SHORT_SENTENCE and not passage.reply.question.were_texts_read:
                if len(self._known) >= _SENTENCES_KEPT:
                    self._known.clear()
                self._known[key] = found
        return [Commitment(each[0] + start, each[1] + start, start, *each[3:]) for each in found]
