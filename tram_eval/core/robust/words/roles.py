"""The part that a word or a mark plays. A reply is read as a string of these, one for each token.

So a rule is one pattern over roles, and holds in every language that has a table.
"""

import itertools
import re

# No letter from "À" on has a meaning in a pattern.
_new_code = map(chr, itertools.count(ord("À"))).__next__


class Role:
    """Each role is one character. Roles that a table can fill are listed from the commonest."""

    LABEL = _new_code()  # One or more options, named by label.
    TEXT = _new_code()  # The same, named by their texts.
    BEYOND = _new_code()  # A label past the last option.
    NUMBER = _new_code()
    WORD = _new_code()
    COLON = _new_code()
    COMMA = _new_code()
    OPEN = _new_code()
    CLOSE = _new_code()
    STOP = _new_code()
    ASKS = _new_code()
    LINE = _new_code()
    CARDINALS = NUMBER  # After the word for an option, one is a position.
    FILLER = ""  # It is left out, like markup.

    IS = _new_code()
    ABOUT = _new_code()
    THIS = _new_code()
    AND = _new_code()
    NOT = _new_code()
    PASSING = _new_code()  # What follows it is mentioned in passing.
    OR = _new_code()
    SO = _new_code()
    BECAUSE = _new_code()
    BUT = _new_code()
    IF = _new_code()
    MAYBE = _new_code()
    ALL = _new_code()
    ONE = _new_code()  # As in "the second one".
    THING = _new_code()  # As in "statement B". Unlike "option 2", "statement 2" names no option.
    OTHER = _new_code()
    OPTION = _new_code()
    FINAL = _new_code()
    ORDINALS = _new_code()
    COUNTER = _new_code()  # It makes a position of the number before it.
    EXPLANATION = _new_code()
    QUESTION = _new_code()
    THINK = _new_code()
    UNDECIDED = _new_code()
    WRONG = _new_code()
    RIGHT = _new_code()
    NOT_AFTER = _new_code()  # It follows what it denies.
    REVISE = _new_code()
    NONE = _new_code()
    REFUSE = _new_code()
    RECAP = _new_code()
    CHOOSE = _new_code()
    CHOOSE_AFTER = _new_code()  # It follows what is chosen.
    ANSWER = _new_code()
    BOX = _new_code()  # \boxed, or an answer's tag.
    FIELD = _new_code()  # An answer's key in JSON.


_NAMED = {name.lower(): role for name, role in vars(Role).items() if name.isupper()}
_NOT_CUES = "label text beyond number cardinals word colon comma open close stop asks line"
CUE_ROLES = "".join(role for name, role in _NAMED.items() if name not in _NOT_CUES.split())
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
        opening = "[^" if match[0].startswith("[^") else "["
        return f"{opening}{roles_named(match[0].strip('[^]'))}]"

    return re.compile(re.sub(r"\[[^\]]+\]|[a-z_]{2,}", spelled, pattern).replace(" ", ""))
