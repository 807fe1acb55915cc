"""Try a tier's rules on a reply, each with its vetoes."""

import bisect
import functools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tram_eval.core.robust.mentions.choices import Choice
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.question import Form, Question
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.candidates import Candidate, stands
from tram_eval.core.robust.rules.needs import Needs
from tram_eval.core.robust.rules.scopes import discussion, may_differ, one_sentence, statements
from tram_eval.core.robust.rules.table import Rule
from tram_eval.core.robust.text.sentences import Span
from tram_eval.core.robust.words.lexicon import Lexicon

_CONTEXT = 40  # Roles.
SHORT_SENTENCE = 80
ENDS_ON_A_LABEL = re.compile(r"\W*(\w)(?!\w)")  # It reads the text backwards.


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
    """Rules of one rank. `scope` gives the passage for them, from their needs and a first place."""

    def __init__(
        self,
        title: str,
        rules: Sequence[Rule],
        scope: Callable[[Reply, Needs, int], Passage | None],
    ) -> None:
        self.title, self.rules, self.scope = title, rules, scope
        self.needs = Needs(rule.need for rule in rules)

    def commitments(self, reply: Reply, after: int = 0, other_than: str = "") -> list[Commitment]:
        """Those that end after a place, in order. Those to `other_than` may be left out."""
        passage = self.scope(reply, self.needs, after)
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
        self._under_any_options = functools.lru_cache(maxsize=4096)(self._read_alone)

    def commitments(self, reply: Reply, after: int = 0, other_than: str = "") -> list[Commitment]:
        places = self.needs.places(reply, after)
        if other_than:
            places = [at for at in places if may_differ(reply, at, other_than)]
        if not places:
            return []
        spans = statements(reply, places)
        last: list[Commitment] = []
        while spans and not last:
            last = [each for each in self._in_sentence(reply, spans.pop()) if each.end > after]
        if other_than or not spans or not self._have_a_rival(reply, spans, places, last):
            return last
        return [each for span in spans for each in self._in_sentence(reply, span)] + last

    def _have_a_rival(
        self, reply: Reply, spans: list[Span], places: list[int], last: list[Commitment]
    ) -> bool:
        """Earlier sentences matter only if one of them commits to something else."""
        chosen = last[0].letters
        for start, end in spans if chosen and not last[1:] else ():
            cues = places[bisect.bisect_left(places, start) : bisect.bisect_left(places, end)]
            if any(may_differ(reply, at, chosen) for at in cues) and any(
                each.letters != chosen for each in self._in_sentence(reply, (start, end))
            ):
                return True
        return not chosen or bool(last[1:])

    def _in_sentence(self, reply: Reply, span: Span) -> list[Commitment]:
        start, end = span
        found, text = None, reply.cased[start:end]
        if not reply.trace and len(text) <= SHORT_SENTENCE and ENDS_ON_A_LABEL.match(text[::-1]):
            found = self._under_any_options(text, reply.lexicon, reply.question.form)
        if found is None:
            found = self.applied(passage) if (passage := one_sentence(reply, span)) else []
        return [Commitment(each[0] + start, each[1] + start, start, *each[3:]) for each in found]

    def _read_alone(self, text: str, lexicon: Lexicon, form: Form) -> list[Commitment] | None:
        """Most statements are worded alike, so what the options have no part in is remembered."""
        sentence = Reply(text, question := Question.of_form(form), lexicon=lexicon)
        found = self.applied(Passage(sentence, [(0, len(text))]))
        return None if question.were_texts_read else found
