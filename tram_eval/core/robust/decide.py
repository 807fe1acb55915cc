"""All of the policy: which tier decides, which of its commitments, what revises it, and doubt."""

import re
from collections.abc import Sequence

from tram_eval.core.answer import (
    CUT_OFF,
    HEDGE,
    LABEL_AND_TEXT_DISAGREE,
    NONE_FOUND,
    SEVERAL,
    TAKEN_BACK,
    Answer,
)
from tram_eval.core.robust.mentions.mention import Mention
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.mentions.prefilters import may_name, may_open_with_a_label
from tram_eval.core.robust.reply import Reply, thinks_on
from tram_eval.core.robust.rules.candidates import NO_OPTION, Candidate
from tram_eval.core.robust.rules.conclusions import ENDING
from tram_eval.core.robust.rules.endings import had_its_turn
from tram_eval.core.robust.rules.lists import is_half_quoted, may_open_a_search, may_start_a_list
from tram_eval.core.robust.rules.scopes import (
    are_for_parts,
    discussion,
    recap_in,
)
from tram_eval.core.robust.rules.table import (
    AFTERWARDS,
    CONCLUDED,
    DISOWNING,
    FIELD,
    GUESSED,
    IMPLIED,
    JOINED_BY_OR,
    LAST,
    LEAD,
    LINE,
    OPENING,
    STATED,
    STATED_TEXT,
    Commitment,
    Tier,
)
from tram_eval.core.robust.rules.verdicts import JUDGED_RIGHT, judged_right
from tram_eval.core.robust.rules.vetoes import (
    may_be_a_name,
    only_names,
)
from tram_eval.core.robust.text.sentences import last_sentence_start, sentences_at
from tram_eval.core.robust.words.roles import Role, grammar

# The first tier to find a commitment decides, and within it the last commitment.
TIERS = (FIELD, STATED, OPENING, STATED_TEXT, IMPLIED, LINE, GUESSED, CONCLUDED, LEAD, LAST)
STATING_TIERS, _HINT_TIERS = (FIELD, STATED, OPENING, STATED_TEXT), (IMPLIED, LINE, GUESSED)
_FROM_WORDS = "inferred from words"
_A_WHOLE_LIST = 4  # So many options are the question's own, and no answer.

_WORDS_OR_BRACKET = re.compile(r"[\w(]")
_OPENS_A_SENTENCE = re.compile(" (?:is|are|was|would) (?!the|right|correct)")
_BULLET = re.compile(r"\n *[-*] +\W{0,3}\Z")
_ENDS_ITS_SENTENCE = grammar("close? edge")
_DENIES_SOMETHING = grammar("[^edge]* not (?! noun? choice)")  # But "B, not A" only denies A.
_NEARLY_THE_END = grammar("[^edge]* edge+ (?: [^edge]+ edge+){0,2} $")
_AFTER_OR = grammar("choice [comma edge]* or [maybe this is comma final right]{0,3} $")
_UNKNOWN_HEADING = grammar("(?<! field) edge [word question]{1,3} colon line? $")
_TAKES_BACK = grammar("revise | this is (?: wrong | not right)")
_IS_JUDGED = grammar("noun? is? final? right")
_RETRACTS = grammar("revise [comma not stop revise]{0,3} this is? (?: wrong | not is? right)")
_IN_A_CONCLUSION = grammar("so [^edge]* $")
_ENDS_REPLY = grammar("[^edge]{0,12} edge* $")
_ONLY_TEXT = grammar(
    "line (?: [prose so think comma link]* [link so think about])? text stop? line $"
)


def decide(reply: Reply, tiers: Sequence[Tier] = TIERS) -> Answer | None:
    """None where the reply neither commits nor refuses."""
    if not reply.cased or not (found := _clearest(reply, tiers)):
        return None
    tier, competing = found[0].tier, []
    of_several = " Of several, it takes the last." if len(found) > 1 else ""
    reply.note(f"The clearest sign of its choice is {tier.title}.{of_several}")
    if recap := tier in (STATED, IMPLIED) and recap_in([each.found for each in found]):
        reply.note("What follows the reply's own statement is a recap of other answers.")
        competing = [] if recap.is_announced else found
        found = _without_recap(found, recap.first)
    if tier is STATED and are_for_parts([each.found for each in found]):
        reply.note("Its statements answer different parts of a question.")
        return SEVERAL
    if tier is STATED and any(only_names(each.found) for each in found):
        meant = [each for each in found if not only_names(each.found)]
        found = meant or OPENING.commitments(reply) or found
    last = _with_verdicts(reply, found[-1])
    competing = competing + found[:-1] + _outranked(reply, last)
    if not recap and (revised := _revised(reply, last)) and revised.letters != last.letters:
        last, competing = revised, [*competing, last]
    return _answer(reply, last, competing, has_recap=bool(recap))


def _without_recap(found: list[Commitment], first: int) -> list[Commitment]:
    """A line of the recap that quotes one of this row's options is about this question."""
    recap = ((each, each.found.choice.mentions) for each in found[first:])
    own = [each for each, mentions in recap if mentions and mentions[0].has_text]
    return found[:first] + own[-1:]


def _answer(reply: Reply, last: Commitment, competing: list[Commitment], has_recap: bool) -> Answer:
    if not last.letters:
        return _refusal(reply, last.found)
    undoing = [] if has_recap else _undoing(reply, last)
    if undoing and _replaces(reply, last, undoing[-1]):
        reply.note("It ends on another option, and that has the last word.")
        last, competing, undoing = undoing[-1], [last], []
    if _is_hedged(reply, last, competing, undoing) or _is_several(reply, last):
        reply.note("It names several options, and does not choose among them.")
        return SEVERAL
    if not all(mention.letters for mention in last.found.choice.mentions):
        reply.note("One of its labels is past the last option.")
        return NONE_FOUND
    doubt = _doubt(reply, last, competing, undoing, has_recap)
    stated = (it for it in (*competing, last) if it.letters and not _is_several(reply, it))
    first = min(stated, key=lambda each: each.found.start).letters if competing else None
    span = reply.placed(last.found.start, last.found.end)
    return Answer(last.letters, last.rule, span, doubt, None if first == last.letters else first)


def _clearest(reply: Reply, tiers: Sequence[Tier], after: int = 0) -> list[Commitment]:
    for tier in tiers:
        if found := tier.commitments(reply, after):
            return found
    return []


def _with_verdicts(reply: Reply, last: Commitment) -> Commitment:
    """Where several options may be right, "A is right" is one verdict among others."""
    found, is_subject = last.found, last.found.first == last.found.at
    if not (reply.question.multiple and last.letters and last.tier in (FIELD, STATED, OPENING)):
        return last
    is_verdict = (is_subject and not found.choice.mentions[1:]) or found.after(_IS_JUDGED)
    passage = discussion(reply, IMPLIED.triggers) if is_verdict else None
    for gathered in judged_right(passage, 0 if is_subject else found.start) if passage else ():
        if set(last.letters) <= set(gathered.choice.letters):
            reply.note("Its verdicts on the options are taken together.")
            return last._replace(found=gathered, letters=gathered.choice.letters)
    return last


def _outranked(reply: Reply, last: Commitment) -> list[Commitment]:
    """A field is weighed against the last statement, and a statement against the opening."""
    if last.tier is STATED and may_open_with_a_label(reply, last.letters):
        return OPENING.commitments(reply)
    return STATED.commitments(reply)[-1:] if last.tier is FIELD else []


def _revised(reply: Reply, last: Commitment) -> Commitment | None:
    """A commitment of a lower tier wins after "wait", after a refusal, or as the conclusion."""
    end, softer = last.found.end, TIERS[TIERS.index(last.tier) + 1 : TIERS.index(CONCLUDED)]
    if last.tier in (FIELD, CONCLUDED, LEAD, LAST):
        return None
    if len(last.letters) == 1 and not reply.has_words_after(end):
        return None
    waits = reply.places(Role.REVISE, end)
    if waits and (later := _clearest(reply, (*softer, CONCLUDED), waits[0])) and later[-1].letters:
        reply.note("But it thinks again, and the choice that follows counts instead.")
        return later[-1]
    if _is_taken_back(reply, last, waits):
        reply.note("It takes that back, and commits to nothing else.")
        return last._replace(found=last.found._replace(choice=NO_OPTION), letters="")
    if not last.letters:
        if (later := _clearest(reply, softer, last.found.start)) and later[-1].letters:
            reply.note("It refuses, but then commits after all.")
        return later[-1] if later and later[-1].letters else None
    # After one letter, a label can count only in the last sentence.
    start = end if last.letters[1:] else max(end, last_sentence_start(reply.lowered))
    has_label = may_name(reply, start, len(reply.cased), last.letters)
    tiers = [tier for tier in softer if tier is STATED_TEXT or (has_label and tier is not GUESSED)]
    if (later := _clearest(reply, tiers, end)) and _concludes(reply, last, later[-1]):
        reply.note("A later conclusion has the last word.")
        return _ending_instead(reply, later[-1]) or later[-1]
    return _ending_instead(reply, last)


def _ending_instead(reply: Reply, last: Commitment) -> Commitment | None:
    """The option that ends a reply replaces a guess, a list, or a hint from amid a discussion."""
    if not last.letters:
        return None
    is_several = _is_several(reply, last)
    is_a_hedge = last.found.choice.is_either and len(last.letters) == 2
    if is_a_hedge or not (is_several or last.tier in _HINT_TIERS):
        return None
    are_verdicts = is_several and last.rule == JUDGED_RIGHT
    since = last.found.start if are_verdicts else last.found.end
    if not (endings := LAST.commitments(reply, since)):
        return None
    [ending] = endings
    if not is_several and ending.found.after(_DENIES_SOMETHING):
        return None
    # After "the answer is B and D" or "B is right", what is said of D is a reason.
    may_be_a_reason = not ending.found.after(_ENDS_ITS_SENTENCE) and not had_its_turn(ending.found)
    is_weak = last.tier is GUESSED or (len(last.letters) >= _A_WHOLE_LIST and not are_verdicts)
    is_a_list = is_several and not are_verdicts and last.tier in _HINT_TIERS
    is_the_end = ending.found.after(_NEARLY_THE_END) and not may_be_a_reason
    if not (is_weak or is_a_list or is_the_end):
        return None
    reply.note("That settles nothing, so the option that it names last counts.")
    return ending


def _is_taken_back(reply: Reply, last: Commitment, waits: list[int]) -> object:
    if waits and _RETRACTS.search(Passage(reply, sentences_at(reply.lowered, waits)).roles):
        return True
    is_dropped = waits and not reply.is_finished
    return last.tier is GUESSED and (is_dropped or reply.places(Role.REFUSE, last.found.end))


def _ends_the_reply(found: Candidate) -> bool:
    return bool(found.passage.after(_ENDS_REPLY, found.last))


def _concludes(reply: Reply, last: Commitment, later: Commitment) -> bool:
    found, is_last, multiple = later.found, _ends_the_reply(later.found), reply.question.multiple
    is_conclusion = is_last and bool(found.before(_IN_A_CONCLUSION))
    if not later.letters:  # To say that none is right takes back no label.
        return is_conclusion and last.tier not in (STATED, OPENING)
    if last.tier is OPENING and (is_conclusion or (is_last and found.starts_a_line)):
        return (len(later.letters) > 1) == multiple
    if multiple:
        return last.found.choice.is_either
    is_clear = is_conclusion or later.tier is STATED_TEXT
    return len(later.letters) == 1 and (is_clear or len(last.letters) > 1)


def _refusal(reply: Reply, found: Candidate) -> Answer:
    """To choose none is to choose the option that says so."""
    words = map(reply.lexicon.token.match, reply.question.options)
    roles = [word and reply.lexicon.role_of(word[0]) for word in words]
    if found.passage.roles[found.at] != Role.NONE or roles.count(Role.NONE) != 1:
        reply.note("It chooses none of the options.")
        return NONE_FOUND
    reply.note("It chooses none of the options, and one of them says so.")
    letter = reply.question.letters[roles.index(Role.NONE)]
    return Answer(letter, "option text", reply.placed(found.start, found.end))


def _undoing(reply: Reply, last: Commitment) -> list[Commitment]:
    """What allows another option after a commitment, ends on another, or disowns the choice."""
    end, chosen = last.found.end, set(last.letters)
    if not reply.has_words_after(end):
        return []
    found = AFTERWARDS.commitments(reply, end)
    later = [each for each in found if each.found.start >= end]
    if last.tier is FIELD and reply.cased.endswith("}"):  # Its other fields hold other things.
        later = [each for each in later if each.rule != ENDING]
    others = [each for each in later if each.rule != DISOWNING and set(each.letters) - chosen]
    return others or [it for it in later if it.rule == DISOWNING and _is_about(it.found, last)]


def _replaces(reply: Reply, last: Commitment, later: Commitment) -> bool:
    """The option that ends a reply replaces its choice if it follows "wait", or "that is wrong"."""
    passage, is_one = later.found.passage, len(later.letters) == 1 and not reply.question.multiple
    signs = _TAKES_BACK.finditer(passage.roles, 0, later.found.at)
    is_taken_back = any(passage.start(sign.start()) >= last.found.end for sign in signs)
    return later.rule == ENDING and is_one and is_taken_back and _ends_the_reply(later.found)


def _is_about(found: Candidate, last: Commitment) -> bool:
    """Whether no other option was named since the choice, and the choice is not named again."""
    passage = found.passage
    named = [
        (at, token[3]) for at, token in enumerate(passage.tokens) if token[1] >= last.found.end
    ]
    return all((it.letters == last.letters) == (at <= found.at) for at, it in named if it)


def _is_hedged(
    reply: Reply, last: Commitment, competing: list[Commitment], undoing: list[Commitment]
) -> object:
    """As in "A. Or B." and "the answer is A, or the answer is B". In brackets, it is an aside."""
    found = last.found
    if undoing and undoing[0].rule == JOINED_BY_OR:
        return not _WORDS_OR_BRACKET.search(reply.cased, found.end, undoing[0].found.start)
    return _conflicts(reply, last, competing) and found.passage.before(_AFTER_OR, found.first)


def _is_several(reply: Reply, last: Commitment) -> bool:
    mentions, is_either = last.found.choice
    are_twins = mentions[0].is_text and mentions[0].is_uncertain
    return len(last.letters) > 1 and (is_either or are_twins or not reply.question.multiple)


def _doubt(
    reply: Reply,
    last: Commitment,
    competing: list[Commitment],
    undoing: list[Commitment],
    has_recap: bool,
) -> str | None:
    """Why a person should check the letter. The first reason that holds is given."""
    found, tier, mentions = last.found, last.tier, last.found.choice.mentions
    # An unknown heading may name any field, as "Difficulty" does.
    is_any_field = tier is IMPLIED and found.before(_UNKNOWN_HEADING) and not mentions[0].has_text
    is_unstated_text = mentions[0].is_text and tier not in (STATED_TEXT, LEAD)
    reasons = {
        "conflicting statements": _conflicts(reply, last, competing),
        HEDGE: undoing and undoing[0].rule not in (ENDING, DISOWNING),
        CUT_OFF: not has_recap and _is_cut_off(reply, last),
        _FROM_WORDS: is_unstated_text and not _is_all_it_says(found),
        "inferred from a discussion": tier in (IMPLIED, LINE) and _is_one_hint_of_several(last),
        "a guess": tier is GUESSED,
        "no cue": not mentions[0].is_text and (tier in (CONCLUDED, LEAD, LAST) or is_any_field),
        "ambiguous label": any(each.is_uncertain for each in mentions) or may_be_a_name(found),
        LABEL_AND_TEXT_DISAGREE: not mentions[1:] and _disagrees(reply, mentions[0]),
        TAKEN_BACK: undoing,
    }
    return next(filter(reasons.get, reasons), None)


def _is_all_it_says(found: Candidate) -> bool:
    """One sentence that ends on an option's exact text, as "It is Friday." does."""
    return found.mention.is_marked and bool(_ONLY_TEXT.match(found.passage.roles))


def _conflicts(reply: Reply, last: Commitment, competing: list[Commitment]) -> bool:
    chosen, multiple = set(last.letters), reply.question.multiple
    others = [set(each.letters) for each in competing if each.letters]
    return any(not each <= chosen if multiple else each != chosen for each in others)


def _stops_on_it(reply: Reply, found: Candidate) -> bool:
    """Its last words are the choice, whole, and could not be the start of a sentence."""
    if not found.choice.mentions:
        return _ends_the_reply(found)
    mention = found.choice.mentions[-1]
    if reply.has_words_after(found.end) or is_half_quoted(reply, mention):
        return False
    if _BULLET.search(reply.cased, max(0, mention.start - 12), mention.start):
        return False
    is_a_word = mention.is_slight or reply.lowered[mention.start :] in reply.lexicon.roles
    return not (is_a_word and found.passage.roles[found.at - 1] == Role.STOP)


def _is_cut_off(reply: Reply, last: Commitment) -> object:
    """The reply breaks off while it is still thinking, or after no more than a hint."""
    found, waits = last.found, [] if reply.is_finished else reply.places(Role.REVISE)
    if last.tier in (OPENING, *_HINT_TIERS) and may_start_a_list(found):
        return True
    if last.tier is STATED and may_open_a_search(found):
        return True
    if last.tier is LEAD and not reply.is_finished:
        return True
    is_last_word = _stops_on_it(reply, found) and (not waits or found.starts_a_line)
    if reply.is_finished or (last.tier in _HINT_TIERS and not is_last_word):
        return not reply.is_finished
    goes_on = last.tier is not OPENING and len(reply.cased[found.end :].split(None, 3)) > 3
    is_thinking = goes_on and (waits or thinks_on(reply, found.end)) and reply.breaks_off
    return is_thinking or (waits and waits[-1] >= found.end)


def _is_one_hint_of_several(last: Commitment) -> bool:
    """No statement was made, other options are named, and the reply does not end on this one."""
    found, passage = last.found, last.found.passage
    is_gathered = found.mention.start < found.start
    if last.rule == "heading" or (_ends_the_reply(found) and not is_gathered):
        return False
    return any(passage.choice(at).letters != last.letters for at in passage.labels())


def _disagrees(reply: Reply, mention: Mention) -> object:
    """Another option's text is spelled like the label, or follows it and starts no sentence."""
    question, (letters, start, end, *_) = reply.question, mention
    if mention.has_text or mention.is_text:
        return False
    if (place := question.place_of_text(reply.cased[start:end].rstrip("*)]}$"))) is not None:
        return question.letters[place] != letters
    others = (at for at, letter in enumerate(question.letters) if letter not in letters)
    ends = (question.end_of_text(at, reply.lowered, end, exactly=True) for at in others)
    return reply.has_words_after(end) and any(
        at and not _OPENS_A_SENTENCE.match(reply.lowered, at) for at in ends
    )
