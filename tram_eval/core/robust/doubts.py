"""Why a person should check a letter. The first reason that holds is given."""

from collections.abc import Callable

from tram_eval.core.robust.rules.search import Commitment
from tram_eval.core.robust.rules.table import Tier
from tram_eval.core.robust.words.roles import Role, grammar

CUT_OFF = "cut off"
FROM_WORDS = "inferred from words"
_ONLY_TEXT = grammar("line text stop? line $")
_ENDS_REPLY = grammar("[^edge]{0,12} edge* $")


def _conflicts(last: Commitment) -> bool:
    multiple = last.found.passage.reply.question.multiple
    return any(
        rival and rival != last.letters and not (multiple and set(rival) <= set(last.letters))
        for rival in last.rivals
    )


def _is_cut_off(last: Commitment) -> bool:
    """The reply breaks off while it checks a statement, or after no more than a hint."""
    passage = last.found.passage
    is_hint = Tier.IMPLIED <= last.rule.tier <= Tier.GUESSED
    goes_on = is_hint and not passage.after(_ENDS_REPLY, last.found.last)
    return (
        goes_on or passage.roles.find(Role.REVISE, last.found.last) > 0
    ) and not passage.reply.is_finished


def _is_inferred(last: Commitment) -> bool:
    """An option's exact text, as the stated answer or the whole reply, is not inferred."""
    mention = last.found.choice.mentions[0]
    is_given = last.rule.tier == Tier.STATED_TEXT or _ONLY_TEXT.match(last.found.passage.roles)
    return mention.is_text and not (mention.is_marked and is_given)


def _is_one_hint_of_several(last: Commitment) -> bool:
    """No statement was made, other options are named, and the reply does not end on this one."""
    found, passage = last.found, last.found.passage
    if last.rule.tier not in (Tier.IMPLIED, Tier.LINE) or last.rule.name == "heading":
        return False
    is_gathered = found.choice != passage.tokens[found.at][3]
    is_last = passage.after(_ENDS_REPLY, found.last) and not is_gathered
    return not is_last and any(
        passage.choice(at).letters != last.letters for at in passage.labels()
    )


def _disagrees(last: Commitment) -> bool:
    """Another option's text follows the label, or is spelled like it."""
    reply, (mention, *others) = last.found.passage.reply, last.found.choice.mentions
    question = reply.question
    if others or mention.has_text or mention.is_text:
        return False
    label = reply.cased[mention.start : mention.end].rstrip("*)]}$")
    if label in question.given:
        return question.letters[question.given.index(label)] != mention.letters
    places = range(len(question.given) if mention.end + 1 < len(reply.lowered) else 0)
    return any(question.end_of_text(at, reply.lowered, mention.end, exactly=True) for at in places)


_DOUBTS: dict[str, Callable[[Commitment], object]] = {
    "conflicting statements": _conflicts,
    CUT_OFF: _is_cut_off,
    FROM_WORDS: _is_inferred,
    "inferred from a discussion": _is_one_hint_of_several,
    "a guess": lambda last: last.rule.tier == Tier.GUESSED,
    "no cue": lambda last: (
        last.rule.tier > Tier.GUESSED and not last.found.choice.mentions[0].is_text
    ),
    "ambiguous label": lambda last: any(each.is_uncertain for each in last.found.choice.mentions),
    "label and text disagree": _disagrees,
}


def doubt_about(last: Commitment) -> str | None:
    return next((reason for reason, holds in _DOUBTS.items() if holds(last)), None)
