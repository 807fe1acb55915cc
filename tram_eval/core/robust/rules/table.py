"""The table of rules. A pattern is written over the roles in roles.py, and decide.py ranks them.

Where a pattern is looked for follows from the pattern, so a new rule is one entry here.
"""

from collections.abc import Callable
from typing import NamedTuple

from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.candidates import Candidate, Finder, Veto, matching, stands
from tram_eval.core.robust.rules.conclusions import (
    CONCLUDING,
    ENDING,
    concluded,
    last_named,
    only_text,
    undecided,
)
from tram_eval.core.robust.rules.endings import LAST_NAMED, left_unfinished, named_last, superseded
from tram_eval.core.robust.rules.lists import listed, starts_a_list
from tram_eval.core.robust.rules.scopes import (
    afterthoughts,
    at_cues,
    discussion,
    ends,
    first_words,
    last_lines,
    lead,
    texts_at_cues,
)
from tram_eval.core.robust.rules.structure import (
    marks_the_reply,
    not_set_off,
    one_key_of_several,
    only_item,
    opening,
    opens_a_step,
    opens_a_walk,
)
from tram_eval.core.robust.rules.triggers import Trigger, Triggers, trigger_of
from tram_eval.core.robust.rules.verdicts import JUDGED_RIGHT, all_of_them, judged_right
from tram_eval.core.robust.rules.vetoes import (
    an_example,
    called_wrong,
    discussed,
    hypothetical,
    in_a_ranking,
    in_an_equation,
    in_mid_line,
    left_open,
    minor,
    names_a_party,
    names_a_thing,
    negated,
    of_a_wrong_answer,
    opens_a_part,
    rejected,
    runs_on,
    slight,
    starts_a_walk,
    subject_of_a_verb,
    unmarked,
    where_several_count,
)
from tram_eval.core.robust.words.roles import Role, grammar

Scope = Callable[[Reply, Triggers, int], Passage | None]  # It may leave out what is before a place.


class Rule(NamedTuple):
    name: str
    find: Finder
    vetoes: tuple[Veto, ...] = ()
    trigger: Trigger = Trigger()  # What to look for, beside the tier's own scope.


class Commitment(NamedTuple):
    """A candidate that no veto stopped."""

    found: Candidate
    letters: str  # Empty for a refusal.
    rule: str
    tier: "Tier"


class Tier:
    def __init__(self, title: str, scope: Scope, *rules: Rule) -> None:
        self.title, self.rules, self.scope = title, rules, scope
        self.triggers = Triggers(rule.trigger for rule in rules)

    def commitments(self, reply: Reply, after: int = 0) -> list[Commitment]:
        """Those that end after a place, in order. Each is by the first rule to hold there."""
        if not (passage := self.scope(reply, self.triggers, after)):
            return []
        if reply.trace:
            reply.trace.tier = self.title
        by_place: dict[int, Commitment] = {}
        for name, find, vetoes, _ in self.rules:
            for found in find(passage):
                if found.at not in by_place and found.end > after and stands(found, name, vetoes):
                    by_place[found.at] = Commitment(found, found.choice.letters, name, self)
        ordered, listed_until = [], 0  # The later members of a list are no commitments.
        for at, each in sorted(by_place.items()):
            if at > listed_until:
                ordered.append(each)
                listed_until = each.found.last if each.found.choice.mentions[1:] else 0
        return ordered


def rule(name: str, pattern: str, vetoes: list[Veto], at_labels: bool = False) -> Rule:
    """With `at_labels`, it is tried only near a label that is set off, which is quicker."""
    trigger = Trigger(Role.LABEL) if at_labels else trigger_of(grammar(pattern))
    return Rule(name, matching(pattern), tuple(vetoes), trigger)


# What may stand between "is" or a colon and the option that is chosen.
_LEAD = (
    "(?: [link noun open so comma final maybe box all] | (?<= [link box]) line"
    "| right (?= noun? choice)){0,8}"
)
# What a statement is about, as in "the answer to your question is".
_ABOUT = (
    "(?! not) (?: [prose is comma so right final or answer other maybe] | not (?! link* choice))"
    "{0,24}?"
)
_BEST = (
    "(?: right word? noun | final (?: word? option | thing (?= link)) | noun this? is? right"
    "| right (?= link) | noun this word? right)"
)
_SUBJECT = "(choice) (?: [prose comma colon]{1,16}? (?= is))? [noun comma so this maybe]{0,3}"
_DENIED = "(?: not is? noun? choice | noun? choice is? not_after is?)"
_WORST = "(?: wrong noun | noun this? is? (?: wrong | not right) | (?<! answer) wrong (?= link))"
_DECLINES = "([none refuse] | (?<! line) beyond)"
_AT_THE_END = "(?= is? stop? line $)"
_NOT_CHOSEN = (negated, of_a_wrong_answer, called_wrong, hypothetical, listed)

# {"answer": "B"}
FIELD = Tier(
    "an answer field",
    at_cues,
    rule("answer field", f"field {_LEAD} (choice)", [an_example]),
    rule("refusal", f"field {_DECLINES}", []),
)

STATED = Tier(
    "an answer stated outright",
    at_cues,
    # \boxed{B}, <answer>B</answer>
    rule("box", f"box line? {_LEAD} (choice)", [negated, hypothetical, called_wrong]),
    # The answer is B.
    rule(
        "answer statement",
        f"answer [right final]? [noun maybe so comma]{{0,3}} link {_LEAD} (choice)",
        [*_NOT_CHOSEN, opens_a_part, names_a_party],
    ),
    # The answer to your question is B.
    rule(
        "answer statement",
        f"answer {_ABOUT} link {_LEAD} (choice)",
        [*_NOT_CHOSEN, runs_on, opens_a_part],
    ),
    # Respuesta B. Doğru seçenek B.
    rule(
        "answer heading",
        "(?: answer [right final]? | right noun) line? [noun open]{0,2} (choice)",
        [*_NOT_CHOSEN, discussed, runs_on],
    ),
    # The answer is 9:30 (B).
    rule(
        "answer statement",
        "answer link [prose comma text is]{1,16} (label) (?= close? edge)",
        [*_NOT_CHOSEN, unmarked],
    ),
    # The answer is not A, but B.
    rule(
        "answer statement",
        f"answer link* {_DENIED} comma? [but is this]{{0,3}} noun? (choice)",
        [called_wrong, discussed, hypothetical],
    ),
    # The closest option is B.
    rule("best option", f"{_BEST} {_ABOUT} link {_LEAD} (choice)", [*_NOT_CHOSEN, runs_on]),
    # I choose B.
    rule(
        "own choice",
        f"choose {_LEAD} (choice) | (choice) noun? choose_after",
        [*_NOT_CHOSEN, runs_on],
    ),
    # B is the best option.
    rule(
        "is the answer",
        f"{_SUBJECT} (?: is [final maybe]{{0,2}} right? answer"
        "| (?: is [final maybe]{0,2})? (?: right answer | right one | [right final] option))"
        "(?! link noun? choice)",
        [negated, hypothetical, slight],
    ),
    # The answer is none of these.
    rule("refusal", f"(?: answer link {_LEAD} | answer | box) {_DECLINES}", [hypothetical]),
)

_NO_OPENING = (
    marks_the_reply,
    one_key_of_several,
    in_a_ranking,
    opens_a_walk,
    not_set_off,
    opens_a_step,
)
_FIRST = Rule("opening letter", opening, (*_NO_OPENING, listed, negated))
OPENING = Tier("a label that opens the reply", first_words, _FIRST)

IMPLIED = Tier(
    "a verdict, or a label that closes a clause",
    discussion,
    Rule(JUDGED_RIGHT, judged_right),
    Rule("all are correct", all_of_them, (negated, hypothetical)),
    # None of the options is correct.
    rule(
        "refusal",
        "(none) [about noun word open close label]{0,8} is? right"
        "[noun answer]? (?= [edge comma because])",
        [hypothetical],
        at_labels=True,
    ),
    # So it's B.
    rule(
        "implied letter",
        "(?: [so think revise] | this is | (?<= [label comma]) but | thing link"
        f"| (?<= [comma edge]) right) {_LEAD} (label)",
        [*_NOT_CHOSEN, slight, rejected, discussed, runs_on, left_open, in_an_equation],
        at_labels=True,
    ),
    # The day is (B) Tuesday.
    rule(
        "implied letter",
        f"(?: link | because (?= label stop? line $)) {_LEAD} (label)",
        [*_NOT_CHOSEN, unmarked, minor, rejected, subject_of_a_verb, starts_a_walk, in_an_equation],
        at_labels=True,
    ),
    # The day is B.
    rule(
        "implied letter",
        f"link {_LEAD} (label) {_AT_THE_END}",
        [*_NOT_CHOSEN, slight, in_an_equation],
        at_labels=True,
    ),
    # Only option B has two days.
    rule(
        "implied letter",
        "final option (label) (?! is? not)",
        [negated, hypothetical, rejected],
        at_labels=True,
    ),
    # Vastaus: B
    rule(
        "heading",
        "line [word noun final right number]{1,4} colon line? noun? (label)"
        "(?= [line stop colon word open comma])",
        [listed, in_an_equation, names_a_thing],
    ),
    rule(
        "closing letter", f"edge noun? (label) {_AT_THE_END}", [listed, in_mid_line, in_a_ranking]
    ),
    # The false statement is B.
    rule(
        "is the wrong one",
        f"{_WORST} [about word]{{0,3}} link {_LEAD} (label)",
        [called_wrong, listed, hypothetical, runs_on, where_several_count],
    ),
)

_LINE = Rule(
    "letter on its own line", only_item, (rejected, discussed, one_key_of_several, starts_a_list)
)
LINE = Tier("the only label to start a line", discussion, _LINE)
CONCLUDED = Tier("the option that its start or end puts forward", ends, Rule(CONCLUDING, concluded))
# The likely day is **Tuesday**, since ...
_UNMEANT = (undecided, negated, rejected, hypothetical)
_LEADING = Rule("leading text", only_text, (*_UNMEANT, of_a_wrong_answer))
LEAD = Tier("first words that are nearly an option's text", lead, _LEADING)
# I will provide B.
_LAST = Rule(
    LAST_NAMED,
    named_last,
    (left_unfinished, superseded, in_a_ranking, opens_a_step),
)
LAST = Tier("the option that it names last", last_lines, _LAST)

# These choose nothing. They find what puts an earlier commitment in doubt.
JOINED_BY_OR, DISOWNING = "or", "disowning"
_ALSO = "[maybe this is noun answer right final think comma colon but]{0,6}"
_DISOWNS = (
    "[revise refuse] (?= [^edge]* edge* $) | all? other (?= word? noun? is right)"
    "| [this label] (?= answer? is? (?: wrong (?! about) | not is? right))"
)
_AND_NO_MORE = "(?= [is word]? close? (?: [edge close or and because] | comma (?! but [^edge])))"
AFTERWARDS = Tier(
    "what follows its choice",
    afterthoughts,
    # The answer is A. Or B.
    rule(
        JOINED_BY_OR,
        f"(?<= [choice comma colon edge open]) or {_ALSO} (choice)",
        [negated, rejected, subject_of_a_verb],
    ),
    # The answer is A, but it could be B. B is also possible.
    rule(
        "hedge",
        f"maybe {_ALSO} (choice) (?: {_AND_NO_MORE} | (?= if))"
        f"| (choice) noun? is? maybe is? [right answer this]{{0,2}} {_AND_NO_MORE}",
        [negated, rejected, slight],
    ),
    # The answer is A. I meant B.
    Rule(ENDING, last_named),
    # The answer is A. B is right too.
    rule(
        "hedge", f"(choice) noun? is [right answer]{{1,2}} {_AND_NO_MORE}", [hypothetical, negated]
    ),
    # The answer is A. That is wrong.
    rule(DISOWNING, f"(?<= [edge comma colon but]) ({_DISOWNS})", []),
)


def _of_texts(find: Finder) -> Finder:
    return lambda passage: (each for each in find(passage) if passage.roles[each.at] == Role.TEXT)


# The statements again: for an option that is named by its text, and under "if" or "maybe".
_TEXTS = [
    Rule("option text", _of_texts(find), (*vetoes, runs_on), trigger)
    for name, find, vetoes, trigger in FIELD.rules + STATED.rules
    if name != "refusal"
]
_GUESSES = [
    Rule(name, find, tuple(veto for veto in vetoes if veto is not hypothetical), trigger)
    for name, find, vetoes, trigger in STATED.rules
    if name != "refusal"
]


STATED_TEXT = Tier("an option's text, stated as the answer", texts_at_cues, *_TEXTS)
GUESSED = Tier('an answer stated under "if" or "maybe"', at_cues, *_GUESSES)
