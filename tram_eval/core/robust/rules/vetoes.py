"""The reasons for which a candidate is no commitment. Each rule names those that apply to it."""

import re

from tram_eval.core.robust.rules.candidates import Candidate
from tram_eval.core.robust.words.roles import Role, grammar

_NOT_BEFORE = grammar(
    "[not none] [is choose think this right final noun about answer]{0,6} $"
    "| none [prose label]{0,12} $"
)
_NOT_AFTER = grammar("[noun counter right answer is]{0,3} not_after")
_WRONG_BEFORE = grammar("wrong [right final answer noun]{0,2} $ | wrong answer link $")
_IS_WRONG = "(?:wrong | not [is final]* [right answer noun this])"
_CALLED_WRONG = grammar(f"noun? (?: [is maybe]+ {_IS_WRONG} | not is? [right answer])")
_REJECTED = grammar(
    f"noun? [colon comma open stop]? this? noun? [is maybe]* {_IS_WRONG} (?! word | label | text)"
    "| noun? wrong (?! choice)"
)
_IF_BEFORE = grammar("if [^edge but]* $ | other [right final]? colon? $")
_UNVOUCHED = grammar(
    "(?: undecided think? this? | (?<! not) undecided about? word this"
    "| [not wrong] [word about]{0,2} [this think]{1,2})"
    "[right final]? answer is noun? $ | undecided noun? $"
)
_IF_AFTER = grammar(
    "[noun right answer is final]{0,4}"
    "(?: comma? final? if | asks | comma? but this? is (?: wrong | not right? edge))"
)
# In the third person, these verbs give someone else's view.
_REPORTED = re.compile(r"\b(?:says|claims|thinks|believes)(?: \w+){1,3} answer is(?: option)?\W+\Z")
_AN_OBJECT = grammar("[word about] answer noun? choice")
_MAYBE_BEFORE = grammar("maybe [this think is answer right final noun]{0,4} $")
_DISCUSSES = grammar(
    "noun? (?: [is not maybe]+ [^edge comma because] | [word undecided think] | not)"
)
_CLAUSE_END = grammar(
    "[noun counter is close]{0,3}"
    "[edge comma colon open because but not and this about box explanation if choose_after]"
)
_UNIT = grammar("word edge")
_LIST_GOES_ON = grammar("[edge comma and or]")
_VERB_FOLLOWS = grammar("noun? (?: [is maybe]+ [^edge comma because] | not)")
_CLOSES = grammar("is? (?: [edge because open] | comma [because not this think but])")
_EQUALS = re.compile("[=≈]")
_ANY_SIGN = re.compile("[=≈→]|- ")
_AS_AN_EXAMPLE = re.compile(
    r"""(?:(?:\b(?:form|format|template|like)\b|格式)[^.!?"'`\n]{0,30}["'`](?!,)"""
    r"|\bexample\b[\w ]{0,20}:|\be\.g\.|such as|, like|of the form)"
    r""",?[\s*"'`{:]*(?:the )?(?:final |correct )?\Z"""
)
_IN_BRACKETS = grammar("[^edge] open answer noun? $")
_AS_A_NAME = grammar(
    "(?: [word this about explanation] final? answer colon | (?<! [right final]) answer) noun? $"
)
_HAS_A_VERB = grammar("(?: comma [word choice]? comma?)? [noun all]? [is not word maybe]")
_RANKING = grammar(
    "(?: label [colon comma open]{0,2} number [close comma edge]{0,4}){2,} | (?: label line){3,}"
)
_REST_OF_A_NAME = re.compile(r"-\d| [a-z]{2}")
_OTHERS_WEIGHED = 50
ALONE = grammar("stop? line")


def negated(found: Candidate) -> object:
    """As in "I don't think the answer is A" and "答えはAではない"."""
    is_cue_denied = found.passage.before(_NOT_BEFORE, found.first)
    return is_cue_denied or found.before(_NOT_BEFORE) or found.after(_NOT_AFTER)


def of_a_wrong_answer(found: Candidate) -> object:
    """As in "a wrong answer is A"."""
    return found.passage.before(_WRONG_BEFORE, found.first)


def called_wrong(found: Candidate) -> object:
    """As in "A is incorrect". Of an option's own text, that may be what is asked."""
    return not found.mention.has_text and found.after(_CALLED_WRONG)


def rejected(found: Candidate) -> object:
    """As in "A. Monday: incorrect"."""
    return found.after(_REJECTED)


def hypothetical(found: Candidate) -> object:
    """As in "if it were a leap year", "maybe", "is it A?" and "whether the answer is A"."""
    passage = found.passage
    return (
        an_example(found)
        or _is_only_mentioned(found)
        or Role.MAYBE in passage.roles[found.first : found.last]
        or Role.OTHER in passage.roles[found.first : found.at][:2]
        or passage.before(_IF_BEFORE, found.first)
        or passage.before(_MAYBE_BEFORE, found.first)
        or found.before(_UNVOUCHED)
        or found.after(_IF_AFTER)
    )


def _is_only_mentioned(found: Candidate) -> object:
    """As in "the hint says the answer is A" and "now look at answer A"."""
    reply, at = found.passage.reply, found.passage.start(found.at)
    is_an_object = _AN_OBJECT.match(found.passage.roles, found.first - 1)
    if is_an_object and not reply.lexicon.languages and reply.cased[found.start].islower():
        return True
    return _REPORTED.search(reply.lowered, max(0, at - 50), at)


def an_example(found: Candidate) -> object:
    """As in: reply in the form "Answer: A"."""
    text, start = found.passage.reply.lowered, found.start
    return start > len("e.g.") and _AS_AN_EXAMPLE.search(text, max(0, start - 60), start)


def discussed(found: Candidate) -> object:
    """As in "A is a day early": the option is the subject of a sentence."""
    return found.after(_DISCUSSES)


def runs_on(found: Candidate) -> object:
    """As in "no longer clear" and "C cells": words follow that make it something else."""
    mention = found.choice.mentions[-1]
    if mention.has_text or (mention.is_marked and not mention.is_slight and not mention.is_text):
        return False
    is_boxed_value = mention.is_slight and found.passage.roles[found.first] == Role.BOX
    return not found.after(_CLAUSE_END) and not (is_boxed_value and found.after(_UNIT))


def unmarked(found: Candidate) -> bool:
    """A letter that is not set off as a label is as often a variable or a name."""
    return not found.mention.is_marked


def slight(found: Candidate) -> bool:
    """A bare small letter or number is as often a variable or a value."""
    return found.mention.is_slight and not found.mention.is_marked


def opens_a_part(found: Candidate) -> object:
    """As in "the answers are (a) 4 hours and (b) 6 hours"."""
    mention, text = found.mention, found.passage.reply.cased
    if not (mention.is_slight and mention.is_marked and mention.letters == "A"):
        return False
    return not found.after(_LIST_GOES_ON) and "b)" in text[mention.end : mention.end + 200]


def minor(found: Candidate) -> bool:
    """Even in brackets, a small letter or a number is as often a part, a step or a state."""
    return found.mention.is_slight


def subject_of_a_verb(found: Candidate) -> object:
    """Like `discussed`, but words that may be the option's text can follow."""
    return found.after(_VERB_FOLLOWS)


def left_open(found: Candidate) -> object:
    """A letter that is not set off as a label must end its sentence, or be given a reason."""
    return unmarked(found) and not found.after(_CLOSES)


def in_an_equation(found: Candidate) -> object:
    """As in "x = B" and "x = [B]"."""
    text, mention = found.passage.reply.lowered, found.mention
    signs = _EQUALS if mention.is_marked else _ANY_SIGN
    return not mention.has_text and signs.search(text, found.start, mention.start)


def starts_a_walk(found: Candidate) -> object:
    """As in "consider each option: (A) ...", where the first label has more said of it."""
    passage, mention = found.passage, found.mention
    if mention.letters != "A" or Role.COLON not in passage.roles[found.first : found.at]:
        return False
    if len(found.choice.mentions) > 2 and found.last > found.at:
        return True
    return passage.reply.question.has_texts and not found.after(ALONE)


def names_a_thing(found: Candidate) -> object:
    """As in "Sides: 3" and "Vitamin: B. That is". In English, an answer's heading is known."""
    passage, is_english = found.passage, found.passage.reply.is_english
    if found.after(ALONE):
        return is_english and slight(found) and passage.roles[found.first] == Role.WORD
    return is_english or slight(found) or starts_a_walk(found) or found.at - found.first > 4


def in_mid_line(found: Candidate) -> bool:
    """A bare small letter or number needs a line of its own."""
    return slight(found) and not found.starts_a_line


def where_several_count(found: Candidate) -> bool:
    """There, the wrong options are named beside the right ones."""
    return found.passage.reply.question.multiple


def names_a_party(found: Candidate) -> bool:
    """As in "B公司向A公司": the word after it follows another letter too."""
    passage, mention = found.passage, found.mention
    if mention.is_marked or passage.roles[found.at + 1] != Role.WORD:
        return False
    text = passage.reply.lowered
    noun = text[mention.end : mention.end + 2 + (text[mention.end] == " ")]
    others = (passage.mention(at) for at in passage.labels()[:_OTHERS_WEIGHED])
    return not noun.isascii() and any(
        each.letters != mention.letters and text.startswith(noun, each.end) for each in others
    )


def only_names(found: Candidate) -> object:
    """As in "(answer C)" and "why this answer: A is early". Any real commitment goes before it."""
    is_an_aside = found.before(_IN_BRACKETS)
    return is_an_aside or (found.before(_AS_A_NAME) and found.after(_HAS_A_VERB))


def in_a_ranking(found: Candidate) -> object:
    """As in "A: 10%, B: 70%", or labels out of their order on one line after another."""
    passage = found.passage
    for match in () if passage.reply.question.multiple else _RANKING.finditer(passage.roles):
        if match.start() <= found.at < match.end():
            order = [it.letters for *_, it in passage.tokens[slice(*match.span())] if it]
            return Role.NUMBER in match[0] or sorted(order) == sorted(set(order)) != order
    return False


def may_be_a_name(found: Candidate) -> object:
    """As in "B-52" and "C major"."""
    mention, text = found.choice.mentions[-1], found.passage.reply.cased
    is_bare = not (mention.is_marked or mention.is_text)
    is_joined = is_bare and _REST_OF_A_NAME.match(text, mention.end)
    return is_joined and (is_joined[0][0] == "-" or found.after(_UNIT))
