"""All of the policy: which tier decides, which of its commitments, what revises it, and doubt."""

import re
from collections.abc import Sequence

from tram_eval.core.answer import NONE_FOUND, SEVERAL, Answer
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.other_answers import are_for_parts, recap_in
from tram_eval.core.robust.rules.scopes import (
    afterthoughts,
    discussion,
    ends,
    first_words,
    lead,
    may_name,
    may_open_with_a_label,
    outside_english,
    texts_at_cues,
)
from tram_eval.core.robust.rules.search import Commitment, SentenceTier, Tier
from tram_eval.core.robust.rules.table import (
    BARE_LABELS,
    CONCLUSIONS,
    FIELDS,
    HEDGES,
    HINTS,
    JOINED_BY_OR,
    LEADS,
    LINES,
    OPENINGS,
    STATEMENTS,
    as_guesses,
    by_text,
)
from tram_eval.core.robust.rules.verdicts import judged_right
from tram_eval.core.robust.text.endings import breaks_off, thinks_on
from tram_eval.core.robust.text.sentences import last_sentence_start, sentences_at
from tram_eval.core.robust.words.roles import Role, grammar

# From the firmest. The first tier to find a commitment decides, and within it the last one.
TIERS = (
    FIELD := SentenceTier("a field", FIELDS),
    STATED := SentenceTier("a statement", STATEMENTS),
    OPENING := Tier("a label that opens the reply", OPENINGS, first_words),
    STATED_TEXT := Tier(
        "a statement of an option's text", by_text(FIELDS + STATEMENTS), texts_at_cues
    ),
    IMPLIED := Tier("a verdict, or a label that closes a clause", HINTS, discussion),
    LINE := Tier("the only label to start a line", LINES, discussion),
    GUESSED := SentenceTier('a statement under "if" or "maybe"', as_guesses(STATEMENTS)),
    CONCLUDED := Tier(
        "the option that the conclusion or the opening puts forward", CONCLUSIONS, ends
    ),
    LEAD := Tier("first words that are nearly an option's text", LEADS, lead),
    BARE := Tier("outside English, the last or the only label", BARE_LABELS, outside_english),
)
FIRM_TIERS = (FIELD, STATED, OPENING, STATED_TEXT)
ALLOWED = Tier("an option that is allowed as well", HEDGES, afterthoughts)
_HINT_TIERS = (IMPLIED, LINE, GUESSED)
CUT_OFF = "cut off"
_FROM_WORDS = "inferred from words"

_HAS_WORDS = re.compile(r"\w")
_WORDS_OR_BRACKET = re.compile(r"[\w(]")
_AFTER_OR = grammar("or [maybe this is comma final right]{0,3} $")
_NEARBY = 40
_IS_JUDGED = grammar("noun? is? final? right")
_RETRACTS = grammar("revise [comma not stop revise]{0,3} this is? (?: wrong | not is? right)")
_IN_A_CONCLUSION = grammar("so [^edge]* $")
_ENDS_SOON = grammar("[^edge]{0,12} edge* $")
_IS_ALL = grammar("line text stop? line $")


def decide(reply: Reply, tiers: Sequence[Tier] = TIERS) -> Answer | None:
    """None where the reply neither commits nor refuses."""
    if not reply.cased or not (found := _firmest(reply, tiers)):
        return None
    tier = found[0].tier
    if reply.trace:
        reply.note(f"The firmest tier with a commitment is {tier.title}. Its last one counts.")
    recap = recap_in(reply, found) if tier in (STATED, IMPLIED) else None
    if recap:
        reply.note("What follows the reply's own statement is a recap of other answers.")
        found = recap.own
    if found[1:] and tier is STATED and are_for_parts(reply, found):
        reply.note("Its statements answer different parts of a question.")
        return SEVERAL
    *earlier, last = found
    if reply.question.multiple and tier in (FIELD, STATED, OPENING):
        last = _with_verdicts(reply, last)
    rivals = earlier + _outranked(reply, last) + (recap.rivals if recap else [])
    if not recap and (revised := _revised(reply, last)) and revised.letters != last.letters:
        last, rivals = revised, [*rivals, last]
    others = [] if recap else _also_allowed(reply, last)
    if _is_joined_by_or(reply, last, rivals, others):
        reply.note('Its options are joined by "or".')
        return SEVERAL
    return _answer(
        reply, last, _doubt(reply, last, rivals, others, bool(recap)) if last.letters else None
    )


def _firmest(reply: Reply, tiers: Sequence[Tier], after: int = 0) -> list[Commitment]:
    for tier in tiers:
        if found := tier.commitments(reply, after):
            return found
    return []


def _with_verdicts(reply: Reply, last: Commitment) -> Commitment:
    """Where several options may be right, "A is right" is one verdict among others."""
    is_subject = len(last.wording) == 1
    is_verdict = (is_subject and not last.choice.mentions[1:]) or _IS_JUDGED.match(last.after)
    if last.letters and is_verdict and (passage := discussion(reply, IMPLIED.needs)):
        for gathered in judged_right(passage, 0 if is_subject else last.start):
            if set(last.letters) <= set(gathered.choice.letters):
                reply.note("Its verdicts on the options are taken together.")
                together = last.tier.commitment(last.rule, gathered)
                return together._replace(start=min(last.start, together.start))
    return last


def _outranked(reply: Reply, last: Commitment) -> list[Commitment]:
    """A field is weighed against the last statement, and a statement against the opening."""
    if last.tier is FIELD:
        return STATED.commitments(reply, other_than=last.letters)[-1:]
    if last.tier is STATED and may_open_with_a_label(reply, last.letters):
        return OPENING.commitments(reply)
    return []


def _revised(reply: Reply, last: Commitment) -> Commitment | None:
    """A softer commitment wins after "wait", after a refusal, or as the conclusion."""
    if last.letters and not _HAS_WORDS.search(reply.cased, last.end):
        return None
    if last.tier not in (STATED, OPENING, STATED_TEXT, *_HINT_TIERS):
        return None
    softer: Sequence[Tier] = TIERS[TIERS.index(last.tier) + 1 : TIERS.index(CONCLUDED)]
    if waits := reply.places(Role.REVISE, last.end):
        if (later := _firmest(reply, (*softer, CONCLUDED), waits[0])) and later[-1].letters:
            reply.note("It thinks again, and then commits anew.")
            return later[-1]
        second_thoughts = Passage(reply, sentences_at(reply.lowered, waits)).roles
        if _RETRACTS.search(second_thoughts) or (last.tier is GUESSED and not reply.is_finished):
            reply.note("It takes that back, and commits to nothing else.")
            return last._replace(letters="", wording="")
    if last.tier is GUESSED and reply.places(Role.REFUSE, last.end):
        reply.note("It only guesses, and then refuses.")
        return last._replace(letters="", wording="")
    if not last.letters:
        later = _firmest(reply, softer, last.start)
        if later and later[-1].letters:
            reply.note("It refuses, but then commits after all.")
            return later[-1]
        return None
    # After one firm letter, only another option's text can count before the last sentence.
    start = last.end if last.letters[1:] else max(last.end, last_sentence_start(reply.lowered))
    if not may_name(reply, start, len(reply.cased), last.letters):
        softer = [tier for tier in softer if tier is STATED_TEXT] + [GUESSED]
    if (later := _firmest(reply, softer[:-1], last.end)) and _concludes(reply, last, later[-1]):
        reply.note("A later conclusion has the last word.")
        return later[-1]
    return None


def _ends_the_reply(reply: Reply, found: Commitment) -> bool:
    is_late = found.tier is not GUESSED or found.end >= last_sentence_start(reply.lowered)
    return is_late and bool(_ENDS_SOON.match(found.after))


def _concludes(reply: Reply, last: Commitment, later: Commitment) -> bool:
    is_last, multiple = _ends_the_reply(reply, later), reply.question.multiple
    is_conclusion = is_last and bool(_IN_A_CONCLUSION.search(later.before + later.wording))
    if not later.letters:  # To say that none is right takes back no label.
        return is_conclusion and last.tier not in (STATED, OPENING)
    if last.tier is OPENING and (is_conclusion or (is_last and later.before[-1] == Role.LINE)):
        return (len(later.letters) > 1) == multiple
    if multiple:
        return last.choice.is_either
    is_firm = is_conclusion or later.tier is STATED_TEXT
    return len(later.letters) == 1 and (is_firm or len(last.letters) > 1)


def _also_allowed(reply: Reply, last: Commitment) -> list[Commitment]:
    if not last.letters or not _HAS_WORDS.search(reply.cased, last.end):
        return []
    found = ALLOWED.commitments(reply, last.end)
    return [
        each
        for each in found
        if each.start >= last.end and not set(each.letters) <= set(last.letters)
    ]


def _is_joined_by_or(
    reply: Reply, last: Commitment, rivals: list[Commitment], others: list[Commitment]
) -> bool:
    """As in "A. Or B." and "the answer is A, or the answer is B". In brackets, it is an aside."""
    if others and others[0].rule == JOINED_BY_OR:
        return not _WORDS_OR_BRACKET.search(reply.cased, last.end, others[0].start)
    return bool(rivals and _AFTER_OR.search(last.before)) and any(
        0 <= last.start - each.end < _NEARBY and each.letters != last.letters for each in rivals
    )


def _answer(reply: Reply, last: Commitment, doubt: str | None) -> Answer:
    span, mentions = (reply.offset + last.start, reply.offset + last.end), last.choice.mentions
    if not last.letters:
        letter = _none_of_these(reply) if last.wording.endswith(Role.NONE) else None
        reply.note("It chooses none of the options" + (", as one says." if letter else "."))
        return Answer(letter, "option text", span, _FROM_WORDS) if letter else NONE_FOUND
    if mentions[1:] and not all(mention.letters for mention in mentions):
        reply.note("One of its labels is past the last option.")
        return NONE_FOUND
    are_twins = mentions[0].is_text and mentions[0].is_uncertain
    if last.letters[1:] and (last.choice.is_either or are_twins or not reply.question.multiple):
        reply.note("It names several options, and does not choose among them.")
        return SEVERAL
    return Answer(last.letters, last.rule, span, doubt)


def _none_of_these(reply: Reply) -> str | None:
    """To choose none is to choose the option that says so."""
    words = map(reply.lexicon.token.match, reply.question.options)
    roles = [word and reply.lexicon.role_of(word[0]) for word in words]
    return reply.question.letters[roles.index(Role.NONE)] if roles.count(Role.NONE) == 1 else None


def _doubt(
    reply: Reply,
    last: Commitment,
    rivals: list[Commitment],
    others: list[Commitment],
    has_recap: bool,
) -> str | None:
    """Why a person should check the letter. The first reason that holds is given."""
    mention, tier = last.choice.mentions[0], last.tier
    if rivals and _conflicts(reply, last, rivals):
        return "conflicting statements"
    if others:
        return "a hedge"
    if (
        (tier in _HINT_TIERS or last.end < len(reply.cased) - 3)
        and not has_recap
        and _is_cut_off(reply, last)
    ):
        return CUT_OFF
    if mention.is_text and _is_inferred(last):
        return _FROM_WORDS
    if tier in (IMPLIED, LINE) and _is_one_hint_of_several(reply, last):
        return "inferred from a discussion"
    if tier is GUESSED:
        return "a guess"
    if tier in (CONCLUDED, LEAD, BARE) and not mention.is_text:
        return "no cue"
    if any(each.is_uncertain for each in last.choice.mentions):
        return "ambiguous label"
    return "label and text disagree" if _disagrees(reply, last) else None


def _conflicts(reply: Reply, last: Commitment, rivals: list[Commitment]) -> bool:
    chosen, multiple = set(last.letters), reply.question.multiple
    others = (set(each.letters) for each in rivals if each.letters)
    return any(not each <= chosen if multiple else each != chosen for each in others)


def _is_cut_off(reply: Reply, last: Commitment) -> bool:
    """The reply breaks off while it is still thinking, or after no more than a hint."""
    if reply.is_finished:
        return False
    waits = reply.places(Role.REVISE)
    is_last_word = _ends_the_reply(reply, last) and (not waits or last.before[-1] == Role.LINE)
    is_passing = last.tier in _HINT_TIERS and not is_last_word
    if is_passing or (waits and waits[-1] >= last.end):
        return True
    goes_on = last.tier is not OPENING and len(reply.cased[last.end :].split(None, 3)) > 3
    return bool(goes_on and (waits or thinks_on(reply, last.end)) and breaks_off(reply))


def _is_inferred(last: Commitment) -> bool:
    """An option's exact text, as the stated answer or the whole reply, is not inferred."""
    is_given = last.tier is STATED_TEXT or _IS_ALL.match(last.before + last.wording + last.after)
    return not (last.choice.mentions[0].is_marked and is_given)


def _is_one_hint_of_several(reply: Reply, last: Commitment) -> bool:
    """No statement was made, other options are named, and the reply does not end on this one."""
    is_gathered = last.choice.mentions[0].start < last.start
    if last.rule == "heading" or (_ends_the_reply(reply, last) and not is_gathered):
        return False
    passage = discussion(reply, last.tier.needs)
    return bool(
        passage and any(passage.choice(at).letters != last.letters for at in passage.labels())
    )


def _disagrees(reply: Reply, last: Commitment) -> bool:
    """Another option's text follows the label, or is spelled like it."""
    question, mention = reply.question, last.choice.mentions[0]
    if last.choice.mentions[1:] or mention.has_text or mention.is_text:
        return False
    end = last.offset + mention.end
    label = reply.cased[last.offset + mention.start : end].rstrip("*)]}$")
    if (place := question.place_of_text(label)) is not None:
        return question.letters[place] != mention.letters
    return bool(_HAS_WORDS.search(reply.cased, end)) and question.has_text_at(
        reply.lowered, end, mention.letters
    )
