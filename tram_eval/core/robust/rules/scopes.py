"""A reply's passages, each made once and only when a rule asks for it."""

import bisect
import functools
import re

from tram_eval.core.answer import LETTERS
from tram_eval.core.robust.mentions.labels import Mention, may_name, possible_label
from tram_eval.core.robust.mentions.paraphrase import nearly_in
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.mentions.times import months
from tram_eval.core.robust.mentions.values import texts_in
from tram_eval.core.robust.reply import Reply, last_sentence_start, sentence_start
from tram_eval.core.robust.text.characters import LAYOUT
from tram_eval.core.robust.words.cues import STATING, could_state, cues_in
from tram_eval.core.robust.words.roles import Role, grammar

_FIRST_WORD = re.compile(rf"(?:{LAYOUT}|\W){{0,40}}(?:(?:an?|the|on|at|in|between|from) )?(\w+)")
_FIRST_WORDS = re.compile(f"^{_FIRST_WORD.pattern}", re.MULTILINE)
_LAST_WORD = re.compile(r"\W{0,12}(\w+)")  # It reads the text backwards.
_NEAR = 60
_BOLD = re.compile(r"\*\*(\S[^*\n]*)\*\*")
_HEADING = 40
_LIST = 600  # How far after its cue a list may reach.
_BEFORE_AN_OPENING = ("", Role.OPTION, Role.THING, Role.ONE, Role.LINE, Role.COLON, Role.STOP)
_LEADING_MARKS = 4
_AWAITS_TEXT = grammar(
    "(?: [answer box field choose] | right [noun link] | option [this is]* right)"
    "(?! [right final]? [link option open line]{0,8} label)"
    "(?= [^stop]{0,12} [word number not beyond])"
)


class Index:
    def __init__(self, reply: Reply) -> None:
        self.reply = reply
        self._cues = list(cues_in(reply.lowered, reply.telling, reply.lexicon))
        self._signs = self._find_signs()
        roles = {role for _, role in self._cues}
        can_state = not roles.isdisjoint(STATING) or {Role.OPTION, Role.RIGHT} <= roles
        cues = [at for at, _ in self._cues]
        is_telling = self._signs or can_state or any(map(self._has_label_near, cues))
        self.places = self._signs + cues if is_telling else []  # Of all cues and labels.

    def _find_signs(self) -> list[int]:
        """Where labels stand that need no cue: set off, or at either end of the reply."""
        reply, text = self.reply, self.reply.lowered
        signs = [match.end() - 1 for match in reply.labelling.sign.finditer(reply.cased)]
        ends = [first.span(1)] if (first := _FIRST_WORD.match(text)) else []
        if last := _LAST_WORD.match(text[:-25:-1]):
            ends.append((len(text) - last.end(1), len(text) - last.start(1)))
        return signs + [start for start, end in ends if self._could_be_labels(start, end)]

    def _has_label_near(self, at: int) -> bool:
        reply = self.reply
        label = possible_label(reply.lexicon, reply.question.labels)
        beyond = LETTERS[reply.question.count :] * (not reply.question.labels)
        return may_name(reply.cased, max(0, at - _NEAR), at + _NEAR, label, beyond)

    def _could_be_labels(self, start: int, end: int) -> bool:
        reply = self.reply
        word, places = reply.lowered[start:end], reply.labelling.places
        if word in places:
            return places[word] < reply.question.count
        is_run = reply.question.multiple or reply.cased[start:end].isupper()
        return is_run and all(map(places.__contains__, word))

    @functools.cached_property
    def labels(self) -> Passage | None:
        """The sentences with a cue or a label."""
        return Passage(self.reply, self.reply.sentences_at(self.places)) if self.places else None

    @functools.cached_property
    def statements(self) -> Passage | None:
        """Of those, the ones that could state a choice, and any list that follows them."""
        reply = self.reply
        if reply.question.multiple:  # There, a statement is weighed with the verdicts.
            return self.labels
        cues = [
            at for at, role in self._cues if could_state(reply.lexicon, reply.lowered, at, role)
        ]
        if not cues or not self.places:
            return None
        cues.sort()
        near = [at for at in self._signs if 0 <= at - cues[bisect.bisect(cues, at) - 1] < _LIST]
        near += [at for at, role in self._cues if role in (Role.REVISE, Role.RECAP)]
        if len(cues) + len(near) == len(self.places):
            return self.labels
        return Passage(reply, reply.sentences_at(cues + near))

    @functools.cached_property
    def stated_texts(self) -> Passage | None:
        """The sentences with a cue that no label follows, if an option's text is in them."""
        if not self.reply.question.given or not (passage := self.statements):
            return None
        cues = _AWAITS_TEXT.finditer(passage.roles)
        return self._with_texts([passage.start(cue.start()) for cue in cues])

    @property
    def opening(self) -> Passage | None:
        reply = self.reply
        for token in reply.lexicon.token.findall(reply.lowered, 0, _NEAR) if self.places else ():
            role = reply.lexicon.role_of(token)
            is_label = token in reply.labelling.places or reply.labelling.shape.fullmatch(token)
            if (is_label and role) or role in (Role.ORDINALS, Role.OPEN):
                return self.labels
            if role not in _BEFORE_AN_OPENING:
                break
        return self.labels if self._signs and min(self._signs) < _LEADING_MARKS else None

    @functools.cached_property
    def ends(self) -> Passage | None:
        """The first sentences and the last two, if an option's text or a label is in them."""
        reply, text = self.reply, self.reply.lowered
        if reply.is_finished:
            last = last_sentence_start(text)
            places = [0, sentence_start(text, max(0, last - 3)), last]
            named = [
                at
                for option in reply.question.options
                if option[:1].isalpha() and (at := text.find(option)) >= 0
            ]
            places += named if len(named) == 1 else []
        else:  # It was cut off before any conclusion, so only its opening words can count.
            word = match[1] if (match := _FIRST_WORD.match(text)) else " "
            is_value = word[0].isdecimal() or word in months()
            is_text = word[:4] in reply.question.all_text and any(
                start.startswith(word[:4])
                for start in _FIRST_WORDS.findall(reply.question.all_text)
            )
            places = [0] if is_value or is_text else []
        return self._with_texts(list(map(reply.next_words, places)), reply.is_finished)

    @property
    def lead(self) -> Passage | None:
        """The first sentence, if its bold words, or it alone, are nearly an option's text."""
        reply = self.reply
        if not reply.question.given:
            return None
        first = reply.next_words(0)
        if reply.lowered[(end := reply.sentence_end(first)) - 1] in ":\n" and end < _HEADING:
            end = reply.sentence_end(first := reply.next_words(end))
        bold = [
            match.span(1)
            for match in _BOLD.finditer(reply.lowered, max(0, first - 2), end + 200)
            if match.start() < end
        ]
        found: list[Mention] = []
        for span in bold:
            found += texts_in(reply, [span]) or nearly_in(reply, span, is_bold=True)
        if not bold and end >= len(reply.lowered):
            found += nearly_in(reply, (first, end), is_bold=False)
        return Passage(reply, [(0, max(end, found[-1].end))], found) if found else None

    def _with_texts(self, places: list[int], or_labels: bool = False) -> Passage | None:
        if not places:
            return None
        reply, labels = self.reply, self.labels
        spans = reply.sentences_at(places)
        texts = texts_in(reply, spans) if reply.question.given else []
        marked = (labels.mention(at) for at in labels.labels()) if labels and or_labels else ()
        starts = [each.start for each in marked if each.is_marked and not each.is_slight]
        if any(first <= at < last for first, last in spans for at in starts):
            # The other labels show whether one at an end is part of a list.
            return Passage(reply, reply.sentences_at(places + self.places), texts)
        return Passage(reply, spans, texts) if texts else None
