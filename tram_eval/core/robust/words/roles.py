"""The part that a word or a mark plays. A reply is read as a string of these, one for each token.

So a rule is one pattern over roles, and holds in every language that has a table.
"""

import re


class Role:
    LABEL = "L"  # One or more options, named by label.
    TEXT = "T"  # The same, named by their texts.
    BEYOND = "Z"  # A label past the last option.
    BOX = "B"  # \boxed, or an answer's tag.
    FIELD = "F"  # An answer's key in JSON.
    NUMBER = "9"
    WORD = "w"
    COLON = "="
    COMMA = "c"
    OPEN = "o"
    CLOSE = "z"
    STOP = "S"
    ASKS = "Q"
    LINE = "N"

    # The rest are filled by each language's table.
    ANSWER = "a"
    OPTION = "O"
    THING = (
        "t"  # A noun that a letter may follow, but that a number after it does not make an option.
    )
    ONE = "1"  # As in "the second one".
    COUNTER = "2"  # It makes a position of the number before it.
    ORDINALS = "3"
    CARDINALS = NUMBER  # After the word for an option, one is a position.
    RIGHT = "r"
    FINAL = "f"
    WRONG = "x"
    IS = "i"
    NOT = "n"
    NOT_AFTER = "m"  # It follows what it denies.
    AND = "&"
    OR = "v"
    BUT = "b"
    BECAUSE = "y"
    SO = "s"
    CHOOSE = "C"
    CHOOSE_AFTER = "D"  # It follows what is chosen.
    THINK = "k"
    IF = "I"
    MAYBE = "M"
    REVISE = "R"
    NONE = "0"
    REFUSE = "X"
    UNDECIDED = "U"
    ALL = "A"
    OTHER = "h"
    THIS = "H"
    ABOUT = "u"
    PASSING = "p"  # What follows it is mentioned in passing.
    EXPLANATION = "E"
    RECAP = "K"
    QUESTION = "q"
    FILLER = ""  # It is left out, like markup.


_NAMED = {name.lower(): role for name, role in vars(Role).items() if name.isupper()}
_PROSE = "word number this about passing question thing one option ordinals all open close and"
_GROUPS = {
    "choice": "label text",
    "link": "is colon",
    "noun": "option thing one",
    "edge": "stop asks line",
    # What carries a clause on without changing what it says of an option.
    "prose": f"{_PROSE} counter explanation",
}
_NAMED |= {
    group: f"[{''.join(map(_NAMED.__getitem__, names.split()))}]"
    for group, names in _GROUPS.items()
}


def role_named(name: str) -> str | None:
    return _NAMED.get(name)


def roles_named(names: str) -> str:
    return "".join(dict.fromkeys("".join(_NAMED[name].strip("[]") for name in names.split())))


def grammar(pattern: str) -> re.Pattern[str]:
    """Compile a regular expression that is written with the names of roles and their groups.

    >>> bool(grammar("answer link [label text]").match(Role.ANSWER + Role.IS + Role.LABEL))
    True
    """

    def spelled(match: re.Match[str]) -> str:
        if not match[0].startswith("["):
            return _NAMED[match[0]]
        return f"[{'^' * match[0].startswith('[^')}{roles_named(match[0].strip('[^]'))}]"

    return re.compile(re.sub(r"\[[^\]]+\]|[a-z_]{2,}", spelled, pattern).replace(" ", ""))
