"""Work out from a pattern which words to look for, so that no rule can be passed over."""

import re

from tram_eval.core.robust.words.roles import Role, roles_named

# The roles that can be looked for, from the commonest.
_BY_FREQUENCY = roles_named(
    "is about this and not passing or so because but if maybe all one thing other final option"
    " ordinals counter explanation question think undecided wrong right not_after revise none"
    " refuse recap choose choose_after answer box field"
)
_ONE_ROLE = re.compile(r"\[\^?[^\]]+\]|\{[\d,]+\}|[^()|?*+!:<]")
_INNERMOST = re.compile(r"\((\?<?!|\?:)?([^()]*)\)")
_OPTIONAL = re.compile(r"[yn](?:[?*]|\{0[\d,]*\})")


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


def cues_of(pattern: re.Pattern[str]) -> str:
    """The rarest roles of which each match has one. With no word, only a label is left to find."""
    cues = _BY_FREQUENCY
    if _can_match_without(pattern.pattern, cues):
        return Role.LABEL
    for role in _BY_FREQUENCY:
        if not _can_match_without(pattern.pattern, fewer := cues.replace(role, "")):
            cues = fewer
    return cues
