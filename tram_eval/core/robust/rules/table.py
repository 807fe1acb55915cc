"""The table of rules. A pattern is written over the roles in roles.py."""

from enum import IntEnum
from typing import NamedTuple

from tram_eval.core.robust.rules.candidates import Finder, matching
from tram_eval.core.robust.rules.conclusions import concluded, only_text
from tram_eval.core.robust.rules.structure import in_other_language, only_item, opening
from tram_eval.core.robust.rules.verdicts import all_of_them, judged_right
from tram_eval.core.robust.rules.vetoes import (
    Veto,
    called_wrong,
    discussed,
    hypothetical,
    in_an_equation,
    in_english,
    in_mid_line,
    left_open,
    listed,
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


class Tier(IntEnum):
    """From the firmest. The first tier to find a commitment decides, and in it the last one."""

    FIELD = 0
    STATED = 1
    OPENING = 2
    STATED_TEXT = 3
    IMPLIED = 4
    LINE = 5
    GUESSED = 6
    CONCLUDED = 7
    LEAD = 8
    BARE = 9


class Rule(NamedTuple):
    name: str
    tier: Tier
    find: Finder
    vetoes: tuple[Veto, ...] = ()


# From a link to its choice.
_LEAD = (
    "(?: [link noun open so comma final maybe box all] | (?<= [link box]) line"
    "| right (?= noun? choice)){0,8}"
)
# What a statement is about, as in "the answer to your question is".
_ABOUT = "(?: [prose is comma so right final or answer other maybe] | not (?! link* choice)){0,24}?"
_BEST = (
    "(?: [right final] word? noun | noun this? is? right | right (?= link) | noun this word? right)"
)
_SUBJECT = "(choice) (?: [prose comma colon]{1,16}? (?= is))? [noun comma so this maybe]{0,3}"
_DENIED = "(?: not is? noun? choice | noun? choice is? not_after is?)"
_WORST = "(?: wrong noun | noun this? is? (?: wrong | not right) | (?<! answer) wrong (?= link))"
_DECLINES = "([none refuse beyond])"
_AT_THE_END = "(?= is? stop? line $)"
_NOT_CHOSEN = (
    negated,
    of_a_wrong_answer,
    called_wrong,
    hypothetical,
    listed,
    opens_a_part,
    names_a_party,
)

# Each of these reads labels and, in a lower tier, options' texts.
_STATEMENTS = (
    Rule("answer field", Tier.FIELD, matching(f"field {_LEAD} (choice)")),
    # \boxed{B}, <answer>B</answer>
    Rule("box", Tier.STATED, matching(f"box line? {_LEAD} (choice)"), (negated, hypothetical)),
    # The answer is B.
    Rule(
        "answer statement",
        Tier.STATED,
        matching(f"answer [right final]? [noun maybe so comma]{{0,3}} link {_LEAD} (choice)"),
        _NOT_CHOSEN,
    ),
    # The answer to your question is B.
    Rule(
        "answer statement",
        Tier.STATED,
        matching(f"answer {_ABOUT} link {_LEAD} (choice)"),
        (*_NOT_CHOSEN, runs_on),
    ),
    # Respuesta B
    Rule(
        "answer heading",
        Tier.STATED,
        matching("answer [right final]? line? [noun open]{0,2} (choice)"),
        (*_NOT_CHOSEN, discussed, runs_on),
    ),
    # The answer is 9:30 (B).
    Rule(
        "answer statement",
        Tier.STATED,
        matching("answer link [prose comma text is]{1,16} (label) (?= close? edge)"),
        (*_NOT_CHOSEN, unmarked),
    ),
    # The answer is not A, but B.
    Rule(
        "answer statement",
        Tier.STATED,
        matching(f"answer link* {_DENIED} comma? [but is this]{{0,3}} noun? (choice)"),
        (called_wrong, discussed, hypothetical),
    ),
    # The closest option is B.
    Rule(
        "best option",
        Tier.STATED,
        matching(f"{_BEST} {_ABOUT} link {_LEAD} (choice)"),
        (*_NOT_CHOSEN, runs_on),
    ),
    # Doğru seçenek B.
    Rule(
        "best option",
        Tier.STATED,
        matching("right noun line? (choice)"),
        (*_NOT_CHOSEN, discussed, runs_on),
    ),
    # I choose B.
    Rule(
        "own choice",
        Tier.STATED,
        matching(f"choose {_LEAD} (choice) | (choice) noun? choose_after"),
        (*_NOT_CHOSEN, runs_on),
    ),
    # B is the best option.
    Rule(
        "is the answer",
        Tier.STATED,
        matching(
            f"{_SUBJECT} (?: is [final maybe]{{0,2}} right? | final? right)"
            "(?: answer | (?<= [right final]) [option one]) (?! link noun? choice)"
        ),
        (negated, hypothetical, slight),
    ),
)

RULES = (
    *_STATEMENTS,
    Rule("refusal", Tier.FIELD, matching(f"field {_DECLINES}")),
    # The answer is none of these.
    Rule(
        "refusal",
        Tier.STATED,
        matching(f"(?: answer link {_LEAD} | answer | box) {_DECLINES}"),
        (hypothetical,),
    ),
    Rule("opening letter", Tier.OPENING, opening, (listed, negated)),
    *(
        Rule("option text", Tier.STATED_TEXT, find, (*vetoes, runs_on))
        for _, _, find, vetoes in _STATEMENTS
    ),
    Rule("is correct", Tier.IMPLIED, judged_right),
    Rule("all are correct", Tier.IMPLIED, all_of_them, (negated, hypothetical)),
    # None of the options is correct.
    Rule(
        "refusal",
        Tier.IMPLIED,
        matching(
            "(none) [about noun word open close label]{0,8} is? right"
            "[noun answer]? (?= [edge comma because])"
        ),
        (hypothetical,),
    ),
    # So it's B.
    Rule(
        "implied letter",
        Tier.IMPLIED,
        matching(
            f"(?: [so think revise] | this is | (?<= [label comma]) but | thing link"
            f"| (?<= [comma edge]) right) {_LEAD} (label)"
        ),
        (*_NOT_CHOSEN, slight, rejected, discussed, runs_on, left_open, in_an_equation),
    ),
    # The day is (B) Tuesday.
    Rule(
        "implied letter",
        Tier.IMPLIED,
        matching(f"(?: link | because (?= label stop? line $)) {_LEAD} (label)"),
        (*_NOT_CHOSEN, unmarked, minor, rejected, subject_of_a_verb, starts_a_walk, in_an_equation),
    ),
    # The day is B.
    Rule(
        "implied letter",
        Tier.IMPLIED,
        matching(f"link {_LEAD} (label) {_AT_THE_END}"),
        (*_NOT_CHOSEN, slight, in_an_equation),
    ),
    # Only option B has two days.
    Rule(
        "implied letter",
        Tier.IMPLIED,
        matching("final option (label) (?! is? not)"),
        (negated, hypothetical, rejected),
    ),
    # Vastaus: B
    Rule(
        "heading",
        Tier.IMPLIED,
        matching(
            "line [word noun final right number]{1,4} colon line? noun? (label) (?= stop? line)"
        ),
        (listed, in_an_equation, names_a_thing),
    ),
    # Vastaus: B. Tiistai
    Rule(
        "heading",
        Tier.IMPLIED,
        matching(
            "line [word noun right]{1,3} colon line? (label) (?= [stop colon word open comma])"
        ),
        (in_english, listed, in_an_equation, slight, starts_a_walk),
    ),
    Rule(
        "closing letter",
        Tier.IMPLIED,
        matching(f"edge noun? (label) {_AT_THE_END}"),
        (listed, in_mid_line),
    ),
    # The false statement is B.
    Rule(
        "is the wrong one",
        Tier.IMPLIED,
        matching(f"{_WORST} [about word]{{0,3}} link {_LEAD} (label)"),
        (called_wrong, listed, hypothetical, runs_on, where_several_count),
    ),
    Rule("letter on its own line", Tier.LINE, only_item, (rejected, discussed)),
    *(
        Rule(name, Tier.GUESSED, find, tuple(veto for veto in vetoes if veto is not hypothetical))
        for name, _, find, vetoes in _STATEMENTS
        if hypothetical in vetoes
    ),
    # The likely day is **Tuesday**, since ...
    Rule(
        "leading text", Tier.LEAD, only_text, (negated, rejected, hypothetical, of_a_wrong_answer)
    ),
    Rule("concluding text", Tier.CONCLUDED, concluded),
    Rule(
        "only letter",
        Tier.BARE,
        in_other_language,
        (negated, rejected, hypothetical, listed, slight),
    ),
)
