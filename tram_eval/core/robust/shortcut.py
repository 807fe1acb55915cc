"""Settle the commonest case without indexing the reply: one short statement at its end.

Nothing here knows a wording. The rules read the last sentence alone, once for each distinct one.
Their answer stands where it could not depend on the options, and nothing before it could count.
"""

import functools
import re
from typing import NamedTuple

from tram_eval.core.answer import LETTERS, Answer, Labels
from tram_eval.core.robust.decide import resolve
from tram_eval.core.robust.mentions.labels import may_name, possible_label
from tram_eval.core.robust.question import Question
from tram_eval.core.robust.reply import Reply, last_sentence_start, sentence_end, sentence_start
from tram_eval.core.robust.rules.scopes import Index
from tram_eval.core.robust.rules.search import firmest
from tram_eval.core.robust.rules.table import Tier
from tram_eval.core.robust.words.cues import could_state, cues_in, lexicon_for, telling_words
from tram_eval.core.robust.words.lexicon import Lexicon
from tram_eval.core.robust.words.roles import Role, grammar

_LONGEST_ENDING = 60
_CAPITALS = re.compile("[A-Z]{2}")
_NEXT_LINE = 24  # A cue at the end of a line has its label this near.
_ENDS_ON_ITS_LABEL = grammar("line (?: [^label]* [link box field line option])? label stop? line $")
# Read backwards, a lone letter or digit. It keeps other endings out of the cache.
_LAST_TOKEN = re.compile(r"\W*[A-Za-z\d](?![A-Za-z\d.^/])")


class _Ending(NamedTuple):
    answer: Answer
    label: str
    is_statement: bool
    lexicon: Lexicon
    label_like: re.Pattern[str]
    harmless: str  # The letters that name no other option.
    prose: re.Pattern[str]  # It matches a start that no label opens.

    def may_differ(self, text: str, start: int, end: int) -> bool:
        return may_name(text, start, end, self.label_like, self.harmless)


@functools.cache
def _prose_start(lexicon: Lexicon) -> re.Pattern[str]:
    nouns = lexicon.words(Role.FILLER, Role.THING, Role.OPTION, Role.ONE, Role.ORDINALS)
    return re.compile(rf"(?:{lexicon.words(Role.FILLER)} )*(?!{nouns})[^\W\d]{{2}}")


@functools.lru_cache(maxsize=4096)
def _alone(sentence: str, count: int, labels: Labels, multiple: bool) -> _Ending | None:
    index = Index(Reply(sentence, Question(("",) * count, labels, multiple)))
    if not index.labels or not _ENDS_ON_ITS_LABEL.match(index.labels.roles):
        return None
    commitments, answer = firmest(index, (Tier.FIELD, Tier.STATED, Tier.OPENING)), resolve(index)
    if len(commitments) != 1 or not answer or not answer.letter or answer.doubt:
        return None
    (found, rule, _), reply = commitments[0], index.reply
    label = sentence[found.passage.start(found.at) : found.passage.end(found.at)].rstrip("*)]}$")
    if len(label) > 2 or len(answer.letter) > 1 or not label.isascii():
        return None
    harmless = (answer.letter + LETTERS[reply.question.count :]) * (not labels)
    is_statement = rule.tier <= Tier.STATED and found.first < found.at and not multiple
    return _Ending(
        answer,
        label,
        is_statement,
        reply.lexicon,
        possible_label(reply.lexicon, labels),
        harmless,
        _prose_start(reply.lexicon),
    )


def plain_ending(
    text: str, options: tuple[str, ...], labels: Labels, multiple: bool
) -> Answer | None:
    start = last_sentence_start(text)
    sentence = text[start:].lstrip()
    if len(sentence) > _LONGEST_ENDING or not _LAST_TOKEN.match(sentence[::-1]):
        return None
    ending = _alone(sentence, len(options), labels, multiple)
    if not ending or ending.label in options:
        return None
    earlier = text[:start].lstrip()
    if earlier and (not ending.is_statement or _could_count(earlier, ending)):
        return None
    (letter, rule, span), shift = ending.answer, len(text) - len(sentence)
    return Answer(letter, rule, span and (shift + span[0], shift + span[1]))


def _could_count(earlier: str, ending: _Ending) -> bool:
    """Whether earlier text could hold another choice, or change how the ending reads."""
    lowered = earlier.lower()
    is_prose = ending.prose.match(lowered) and not _CAPITALS.search(earlier, 0, _NEXT_LINE)
    if not is_prose and ending.may_differ(earlier, 0, sentence_end(lowered, 0) + 2):
        return True
    words = telling_words(lowered)
    if not words and "answer" not in lowered and lowered.isascii():
        return False
    lexicon, done = lexicon_for(lowered, words), 0
    if lexicon.languages and lexicon is not ending.lexicon:
        return True
    for at, role in sorted(cues_in(lowered, words, lexicon)):
        if role == Role.RECAP:
            return True
        if at >= done and could_state(lexicon, lowered, at, role):
            done = sentence_end(lowered, at)
            end = done + _NEXT_LINE * (lowered[done - 1] == "\n")
            if ending.may_differ(earlier, sentence_start(lowered, at), end):
                return True
    return False
