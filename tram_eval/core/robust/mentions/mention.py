"""One place where an option is named."""

import re
from typing import NamedTuple

_CLOSING = re.compile(
    r"""(?:[*_`$"'>ªº]|[\\ ]{0,2}[)\]}]|\\right|\^\{?\\circ"""
    r"|</(?:[biu]|strong|em|span|code)>){0,12}"
)


class Mention(NamedTuple):
    letters: str  # Several where they are run together, and none past the last option.
    start: int
    end: int  # Past its closing markup, and past its option's text if that follows.
    is_marked: bool = False  # "(B)", "**B**", "option B", "B. Tuesday".
    is_slight: bool = False  # A small letter or a number, which is as often a part or a value.
    has_text: bool = False
    is_text: bool = False  # Named by its text alone.
    is_uncertain: bool = False  # The label could stand for another place.

    @property
    def is_plain(self) -> bool:
        return self.is_marked and not self.is_slight


def past_markup(text: str, at: int) -> int:
    return match.end() if (match := _CLOSING.match(text, at)) else at
