"""Choose among what the rules find: by tier, by recency and by revision."""

import bisect
from operator import itemgetter

from tram_eval.core.answer import NONE_FOUND, SEVERAL, Answer
from tram_eval.core.robust.doubts import FROM_WORDS, doubt_about
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.rules.candidates import NO_OPTION, Candidate
from tram_eval.core.robust.rules.other_answers import are_for_parts, recap_in
from tram_eval.core.robust.rules.scopes import Index
from tram_eval.core.robust.rules.search import Commitment, commitments_in, firmest
from tram_eval.core.robust.rules.table import Tier
from tram_eval.core.robust.rules.verdicts import judged_right
from tram_eval.core.robust.words.roles import Role, grammar

_ALL_TIERS = tuple(Tier)
_MAY_COMMIT = grammar("[label answer box revise right]")
_RETRACTS = grammar("revise [comma not stop revise]{0,3} this is? (?: wrong | not is? right)")
_IN_A_CONCLUSION = grammar("so [^edge]* $")
_IS_LAST_SENTENCE = grammar("[^edge]{0,12} edge* $")
_AFTER_A_LINE_END = grammar("line $")
_IS_JUDGED = grammar("noun? is? final? right")


def resolve(index: Index, weakest: Tier = Tier.BARE) -> Answer | None:
    """None where the reply neither commits nor refuses."""
    # With no cue and no label, only an option's text can count.
    firmest_possible = Tier.FIELD if index.places else Tier.CONCLUDED
    if not (commitments := firmest(index, _ALL_TIERS[firmest_possible : weakest + 1])):
        return None
    recap = None
    statements = [each.found for each in commitments]
    if commitments[0].rule.tier in (Tier.STATED, Tier.IMPLIED):
        if recap := recap_in(statements):
            # A line of the recap that quotes one of this row's options is about this question.
            own = [each for each in commitments[recap.first :] if _quotes_its_option(each.found)]
            commitments = commitments[: recap.first] + own[-1:]
        if commitments[0].rule.tier == Tier.STATED and are_for_parts(
            [each.found for each in commitments]
        ):
            return SEVERAL
    last = _with_verdicts(commitments[-1])
    rivals = [each.letters for each in (*commitments[:-1], *_outranked(index, last))]
    if recap and not recap.is_announced:
        rivals += [each.choice.letters for each in statements]
    last = last._replace(rivals=tuple(rivals))
    return _answer(last if recap else _revised(index, last))


def _quotes_its_option(found: Candidate) -> bool:
    return any(mention.has_text for mention in found.choice.mentions)


def _outranked(index: Index, last: Commitment) -> list[Commitment]:
    """The firm commitment of the next tier down."""
    if last.rule.tier > Tier.STATED:
        return []
    return commitments_in(index, _ALL_TIERS[last.rule.tier + 1])[-1:]


def _with_verdicts(last: Commitment) -> Commitment:
    """Where several options may be right, "A is right" is one verdict among others."""
    found = last.found
    if (
        not (found.passage.reply.question.multiple and last.letters)
        or last.rule.tier > Tier.OPENING
    ):
        return last
    is_subject = found.first == found.at
    if (is_subject and not found.choice.mentions[1:]) or found.passage.after(_IS_JUDGED, found.at):
        for gathered in judged_right(found.passage, 0 if is_subject else found.at):
            if set(last.letters) <= set(gathered.choice.letters):
                return last._replace(
                    found=gathered._replace(first=min(found.first, gathered.first))
                )
    return last


def _revised(index: Index, last: Commitment) -> Commitment:
    """A softer commitment wins after "wait", after a refusal, or as a conclusion."""
    tier = last.rule.tier
    if tier == Tier.FIELD or tier > Tier.GUESSED:
        return last
    if (last.letters and max(index.places) < last.found.end) or not (labels := index.labels):
        return last
    rest = bisect.bisect_left(labels.tokens, last.found.end, key=itemgetter(1))
    if last.letters and not _MAY_COMMIT.search(labels.roles, rest):
        return last
    softer = _ALL_TIERS[tier + 1 : Tier.GUESSED + 1]
    if (revision := labels.roles.find(Role.REVISE, rest)) >= 0:
        later = firmest(index, (*softer, Tier.CONCLUDED), labels.start(revision))
        if later and later[-1].letters:
            return _replaced(last, later[-1])
        is_dropped = tier == Tier.GUESSED and not index.reply.is_finished
        if is_dropped or _RETRACTS.search(labels.roles, revision):
            return last._replace(found=last.found._replace(choice=NO_OPTION))
    if not last.letters:
        later = firmest(index, softer, last.found.start)
        return later[-1] if later and later[-1].letters else last
    later = firmest(index, softer[:-1], last.found.end)
    return _replaced(last, later[-1]) if later and _concludes(labels, last, later[-1]) else last


def _concludes(labels: Passage, last: Commitment, later: Commitment) -> bool:
    found, multiple = later.found, labels.reply.question.multiple
    is_last = found.passage.after(_IS_LAST_SENTENCE, found.last)
    is_conclusion = bool(is_last and found.passage.before(_IN_A_CONCLUSION, found.at))
    if not later.letters:  # To say that none is right takes back no label.
        return is_conclusion and last.rule.tier >= Tier.STATED_TEXT
    if last.rule.tier == Tier.OPENING and (
        is_conclusion or (is_last and found.passage.before(_AFTER_A_LINE_END, found.first))
    ):
        return (len(later.letters) > 1) == multiple
    if multiple:
        return last.found.choice.is_either
    is_firm = is_conclusion or later.rule.tier == Tier.STATED_TEXT
    return len(later.letters) == 1 and (is_firm or len(last.letters) > 1)


def _replaced(last: Commitment, later: Commitment) -> Commitment:
    if later.letters == last.letters:
        return last
    return later._replace(rivals=(*last.rivals, last.letters))


def _answer(last: Commitment) -> Answer:
    found, letters = last.found, last.letters
    span, choice = (found.start, found.end), found.choice
    if not letters:
        letter = _none_of_these(found)
        return Answer(letter, "option text", span, FROM_WORDS) if letter else NONE_FOUND
    if not all(mention.letters for mention in choice.mentions):  # One is past the last option.
        return NONE_FOUND
    is_twins = choice.mentions[0].is_text and choice.mentions[0].is_uncertain
    if letters[1:] and (choice.is_either or is_twins or not found.passage.reply.question.multiple):
        return SEVERAL
    return Answer(letters, last.rule.name, span, doubt_about(last))


def _none_of_these(refusal: Candidate) -> str | None:
    """To choose none is to choose the option that says so."""
    reply = refusal.passage.reply
    if refusal.passage.roles[refusal.at] != Role.NONE:
        return None
    words = map(reply.lexicon.token.match, reply.question.options)
    roles = [word and reply.lexicon.role_of(word[0]) for word in words]
    return reply.question.letters[roles.index(Role.NONE)] if roles.count(Role.NONE) == 1 else None
