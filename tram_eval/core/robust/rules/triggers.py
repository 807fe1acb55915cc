"""Work out from a pattern which words to look for, so that no rule can be passed over."""

import bisect
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.text.characters import UNSPACED
from tram_eval.core.robust.words.detection import cues_for
from tram_eval.core.robust.words.lexicon import lexicon_of
from tram_eval.core.robust.words.roles import CUE_ROLES, Role, roles_named

_ONE_ROLE = re.compile(r"\[\^?[^\]]+\]|\{[\d,]+\}|[^()|?*+!:<]")
_INNERMOST = re.compile(r"\((\?<?!|\?:)?([^()]*)\)")
_OPTIONAL = re.compile(r"[yn](?:[?*]|\{0[\d,]*\})")


_A_TERM = re.compile(r"(?:\[[^\]]+\]|.)(?:[?*+]|\{[\d,]+\})*")
_IS_WIDE = re.compile(f"[{roles_named('choice beyond line')}^<!]")
_PLAIN_WORDS = re.compile(f"{Role.WORD}{Role.WORD}+")
_AROUND = 32  # Characters on each side of a cue.


class Trigger(NamedTuple):
    """A match has one of these roles, as part of this short wording if there is one."""

    roles: str = ""
    wording: str = ""


def _can_match_without(pattern: str, absent: str) -> bool:
    """Reduce each part of the pattern to y, where it could match, or else to n."""

    def role(match: re.Match[str]) -> str:
        if match[0][0] == "{":
            return match[0]
        return "n" if set(match[0].strip("[]")) <= set(absent) else "y"

    def group(match: re.Match[str]) -> str:
        ways = _OPTIONAL.sub("y", match[2]).split("|")
        return "y" if "!" in (match[1] or "") or any("n" not in way for way in ways) else "n"

    reduced = _ONE_ROLE.sub(role, re.sub(r"\(\?<?=", "(?:", f"({pattern})"))
    while len(reduced) > 1:
        reduced = _INNERMOST.sub(group, reduced)
    return reduced == "y"


def _outermost(pattern: str) -> Iterator[str]:
    depth, start = 0, 0
    for match in _A_TERM.finditer(pattern):
        depth += (match[0][0] == "(") - (match[0][0] == ")")
        if not depth:
            yield pattern[start : match.end()]
            start = match.end()


def trigger_of(pattern: re.Pattern[str]) -> Trigger:
    """The rarest roles of which each match has one. With no word, only a label is left to find."""
    cues = CUE_ROLES
    if _can_match_without(pattern.pattern, cues):
        return Trigger(Role.LABEL)
    for role in CUE_ROLES:
        if not _can_match_without(pattern.pattern, cues.replace(role, "")):
            cues = cues.replace(role, "")
    terms = list(_outermost(pattern.pattern))
    short = (each for each in terms if "|" not in terms and not _IS_WIDE.search(each))
    return Trigger(cues, next((each for each in short if not _can_match_without(each, cues)), ""))


class Triggers:
    """Finds the places where any of some rules could fire."""

    def __init__(self, triggers: Iterable[Trigger]) -> None:
        pairs = sorted({(role, wording) for roles, wording in triggers for role in roles})
        self.roles = "".join(dict(pairs))
        alone = (role for role, wording in pairs if re.fullmatch(wording or role, role))
        self._enough = "".join(dict.fromkeys(alone))  # These need no words round them.
        self._others = "".join(role for role in self.roles if role not in self._enough)
        wordings = {wording for role, wording in pairs if role in self._others}
        self._wording = re.compile("|".join(sorted(wordings)))
        self._cues = cues_for(lexicon_of(()), self.roles)
        self._key = f"{self.roles} {self._wording.pattern}"

    def places(self, reply: Reply, after: int = 0) -> list[int]:
        if reply.is_prose and self._cues.go_by_words and self._cues.rarest.isdisjoint(reply.words):
            return []
        if (found := reply.passages.get(self._key)) is None:
            found = reply.passages[self._key] = self._all_places(reply)
        return found[bisect.bisect_left(found, after) :] if after else found

    def _all_places(self, reply: Reply) -> list[int]:
        found = reply.places(self._enough)
        if self._others and (others := reply.places(self._others)):
            found += (at for at in others if self._is_worded(reply, at))
            found.sort()
        return found

    def _is_worded(self, reply: Reply, at: int) -> bool:
        lexicon = reply.lexicon
        around = _AROUND if reply.lowered[at] < UNSPACED[0] else _AROUND // 4
        words = lexicon.token.findall(reply.lowered, max(0, at - around), at + around + 6)
        roles = _PLAIN_WORDS.sub(Role.WORD, "".join(map(lexicon.role_of, words)))
        return bool(self._wording.search(roles))
