"""Whether a choice is the only one that its reply allows. A reward pays nothing else."""

import re

from tram_eval.core.answer import Answer, Labels, Options
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.mentions.values import texts_in
from tram_eval.core.robust.question import Question
from tram_eval.core.robust.reader import has_run_on
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.candidates import Candidate, one_token
from tram_eval.core.robust.rules.conclusions import sentence_of
from tram_eval.core.robust.rules.vetoes import negated, rejected, slight
from tram_eval.core.robust.text.characters import composed, plain_text
from tram_eval.core.robust.words.roles import grammar, roles_named
from tram_eval.core.robust.wrappings import reply_span, unwrapped

_SECOND_THOUGHTS = roles_named("revise undecided refuse")
_WAVERS = grammar("[maybe if asks]")
_DENIES = grammar("[not not_after wrong none]")
_DENIES_TWICE = grammar("not [is word think this choice noun]{0,5} wrong")
_CALLS_WRONG = grammar("[^edge but choice]* wrong")
_PRAISED_AFTER = grammar(
    "(?: [and comma]+ noun? choice)* noun? [is maybe so all]* word?(?: right | answer | maybe edge)"
)
_PRAISED_BEFORE = grammar("[answer right maybe choose box] [link maybe noun this think]* $")
_AS_GOOD = re.compile(r"\b(?:also|as well|equally|just as|too[.,!])")
_A_SHORT_SENTENCE = 60  # Characters. In a longer one, "also" is about something else.
_IS_LINKED = grammar("[edge link so] noun? $")
_ENDS_THERE = grammar("close? edge")
_STARTS_AN_ITEM = grammar("line wrong? noun? $")
_ITS_LINE = grammar("[^line]*")
_DISMISSES_THE_OTHERS = grammar(
    "[other explanation] [^edge maybe if right]* [not wrong] | wrong noun | none [^edge]* other"
)
_ALLOWS_THE_OTHERS = grammar(
    "(?<! [none about] ) (?<! not) (?: other | all) [noun answer is about all]* word?"
    "(?: maybe | right)"
)
_ALLOWS_ANY = grammar(
    "edge (?: all about? noun is | [word all] about noun maybe is) right (?= edge)"
)
# "Why not the others?" is a heading, and no second thought.
_ASKS = grammar("(?<! not other) (?<! not other noun) asks")
_COULD_BE_RIGHT = grammar("[^line choice]* maybe is? [right answer] [edge comma]")
_OR_FOLLOWS = grammar("[comma edge open]* or")
_A_FIELD = re.compile(r"\n([^\n:]{1,40}:[^\n]{1,60})\Z")


def _comes_to_an_end(reply: Reply) -> bool:
    """A last line such as "Confidence: 95%" needs no full stop."""
    field = _A_FIELD.search(reply.cased[-120:])
    ending = Reply(field[1], reply.question) if field else reply
    return not ending.breaks_off


def _is_favoured(found: Candidate) -> bool:
    """As in "C is equally correct", "it could be C" and "the answer is Jupiter"."""
    passage = found.passage
    first, last = sentence_of(found)
    if _DENIES_TWICE.search(passage.roles, first, last):
        return True
    if negated(found) or rejected(found):
        return False
    sentence = passage.start(first), passage.end(last - 1)
    is_denied = _DENIES.search(passage.roles, first, last)
    is_short = sentence[1] - sentence[0] < _A_SHORT_SENTENCE
    is_as_good = is_short and not is_denied and _AS_GOOD.search(passage.reply.lowered, *sentence)
    is_praised = found.after(_PRAISED_AFTER) or found.before(_PRAISED_BEFORE)
    return bool(is_as_good or is_praised or found.after(_COULD_BE_RIGHT))


def _is_rejected(found: Candidate) -> bool:
    """Plainly, in its sentence, or in its line of a list."""
    roles = found.passage.roles
    first, last = sentence_of(found)
    if _is_favoured(found) or _WAVERS.search(roles, first, last):
        return False
    if found.before(_STARTS_AN_ITEM) and (line := found.after(_ITS_LINE)):
        return bool(_DENIES.search(roles, found.at - 2, line.end()))
    return bool(rejected(found) or negated(found) or found.after(_CALLS_WRONG))


def _is_open_before(others: list[Candidate], nearest: Candidate | None) -> bool:
    """Whether an option that was favoured, or concluded on, was never rejected."""
    stands: dict[str, bool] = {}
    for found in others:
        is_concluded = found is nearest and found.before(_IS_LINKED)
        if _is_rejected(found):
            stands.update(dict.fromkeys(found.choice.letters, False))
        elif _is_favoured(found) or (is_concluded and found.after(_ENDS_THERE)):
            stands.update(dict.fromkeys(found.choice.letters, True))
    return any(stands.values())


def _is_open_after(others: list[Candidate], choice_at: int) -> bool:
    """A heading such as "why the others are wrong" rejects all that follow it."""
    for found in others:
        roles = found.passage.roles
        is_dismissed = _DISMISSES_THE_OTHERS.search(roles, choice_at, found.at)
        if not (_is_rejected(found) or (is_dismissed and not _is_favoured(found))):
            return True
    return False


def _allows_another(passage: Passage, chosen: str, start: int, end: int, courtesy: int) -> bool:
    """The choice runs from `start` to `end`, and any closing courtesy starts at `courtesy`."""
    named = []
    choice_at = 0  # The first token after the choice.
    courtesy_at = 0
    for at, (_, token_start, _, choice) in enumerate(passage.tokens):
        if choice:
            named.append(one_token(passage, at))
        choice_at += token_start < end
        courtesy_at += token_start < courtesy

    roles = passage.roles
    if _OR_FOLLOWS.match(roles, choice_at) or _ALLOWS_ANY.search(roles):
        return True
    if _ALLOWS_THE_OTHERS.search(roles, choice_at, courtesy_at):
        return True
    if _ASKS.search(roles, choice_at, courtesy_at):
        return True

    is_own = {found.at: set(found.choice.letters or "?") <= set(chosen) for found in named}
    earlier = [each for each in named if each.end <= start]
    before = [each for each in earlier if each.choice.letters and not slight(each)]
    after = [each for each in named if each.end > end]
    if any(negated(each) or rejected(each) for each in after if is_own[each.at]):
        return True
    others_before = [each for each in before if not is_own[each.at]]
    others_after = [each for each in after if not is_own[each.at]]
    nearest = before[-1] if before else None
    return _is_open_before(others_before, nearest) or _is_open_after(others_after, choice_at)


def is_only_choice(
    answer: Answer, response: str, options: Options, labels: Labels, multiple: bool
) -> bool:
    """The text comes to an end, opens nothing new, and leaves no other option standing."""
    start, end = (len(composed(response[:at])) for at in answer.span or (0, 0))
    text = plain_text(composed(response))
    question = Question(options, labels, multiple)
    visible, reasoning = unwrapped(text)
    reasons_again = reasoning and reasoning.whole[1] > end
    ends_its_turn = not unwrapped(text[len(visible) :])[0].strip()
    own_turn = text[: len(visible)] if ends_its_turn else text
    if reasons_again or has_run_on(answer, own_turn, options, labels, multiple):
        return False
    _, courtesy = reply_span(visible, start, len(visible), question, None)
    reply = Reply(visible[: max(end, courtesy)], question)
    if reply.places(_SECOND_THOUGHTS, end):
        return False
    if reply.has_words_after(end) and not _comes_to_an_end(reply):
        return False
    whole = Reply(visible.rstrip(), question)
    everything = [(0, len(whole.cased))]
    passage = Passage(whole, everything, texts_in(whole, everything) if options else [])
    return not _allows_another(passage, answer.letter or "", start, end, courtesy)
