"""Gather what a reply says of each option: that it is right, or that it is wrong."""

from collections.abc import Iterator
from typing import NamedTuple

from tram_eval.core.robust.mentions.mention import Choice, Mention
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.rules.candidates import Candidate, matching, one_token
from tram_eval.core.robust.rules.vetoes import hypothetical, negated, slight
from tram_eval.core.robust.words.roles import Role, grammar

JUDGED_RIGHT = "is correct"
_JUDGEMENT = "(?: (not [is final]* [right answer] | right is? not_after | wrong) | right)"
_GAP = "[noun is maybe so this comma colon open close final all]"
# "B is correct", "B (Tuesday), then, is right", "B正确".
_SAID = grammar(
    f"(choice) (?: {_GAP}{{0,6}}"
    f"| ([prose comma colon is]{{1,24}}? [link comma close]) {_GAP}{{0,3}})"
    f"{_JUDGEMENT}"
)
_AFTER_VERDICT = grammar(
    "[noun answer right is final]{0,3} [edge comma because close and but open if label so]| colon"
)
# Inside an item of a list: "This is correct.", "- Wrong".
_IN_ITEM = grammar(
    f"(?<= [this colon edge open comma so number]) noun? is? {_JUDGEMENT}"
    "(?: colon | [noun answer]? (?= [edge comma because close] | is [stop comma]))"
)
_ITEM = grammar("(?<= line) (?: noun? (label) | ([right wrong]) noun? (label))")
_CONCLUDES = grammar("[so final] [^edge]* $")
_LAST_SENTENCE = grammar("[^edge]* edge* $")


class Verdict(NamedTuple):
    found: Candidate
    is_right: bool


def _said(passage: Passage) -> Iterator[Verdict]:
    for match in _SAID.finditer(passage.roles):
        at, last = match.start(), match.end() - 1
        found = Candidate(passage, at, at, last, passage.choice(at))
        mention, has_aside, is_right = found.mention, bool(match[2]), not match[3]
        # The less a label is set off, the plainer the verdict must be.
        is_plain = bool(passage.after(_AFTER_VERDICT, last))
        if not (is_plain and mention.is_marked if has_aside else is_plain or mention.is_plain):
            continue
        if not mention.is_marked and not passage.reply.is_finished and passage.reply.is_english:
            continue
        if slight(found) and passage.reply.is_english and Role.IS not in match[0]:
            continue
        if not (is_right and (negated(found) or hypothetical(found))):
            yield Verdict(found, is_right)


def _in_items(passage: Passage) -> Iterator[Verdict]:
    roles = passage.roles
    last = len(roles) if passage.reply.is_finished else len(roles) - 2  # A cut word is no verdict.
    items = list(_ITEM.finditer(roles))
    for item, following in zip(items, [*items[1:], None], strict=False):
        at = item.end() - 1
        found = one_token(passage, at)
        end = min(following.start() if following else last, at + 200)
        if found.choice.letters == "I" and not found.mention.is_marked:  # A numeral.
            continue
        if item[2]:
            yield Verdict(found._replace(first=item.start()), item[2] == Role.RIGHT)
            continue
        match = _IN_ITEM.search(roles, at + 1, end + 1)
        if match and Role.LABEL not in roles[at + 1 : match.start()]:
            yield Verdict(found._replace(last=match.end() - 1), not match[1])


def _verdicts(passage: Passage) -> list[Verdict]:
    by_place = {each.found.at: each for each in (*_in_items(passage), *_said(passage))}
    return [by_place[at] for at in sorted(by_place)]


def judged_right(passage: Passage, since: int = 0) -> Iterator[Candidate]:
    """The options whose last verdict is that they are right, or a conclusion that sums those up."""
    if Role.RIGHT not in passage.roles:
        return
    verdicts = [each for each in _verdicts(passage) if each.found.start >= since]
    latest = {it.letters: (it, each) for each in verdicts for it in each.found.choice.mentions}
    right = {mention: verdict.found for mention, verdict in latest.values() if verdict.is_right}
    if not right:
        return
    last = max(right.values(), key=lambda found: found.at)
    is_either = any(found.choice.is_either for found in right.values())
    yield last if _sums_up(last, verdicts) else last._replace(choice=Choice((*right,), is_either))


def _sums_up(last: Candidate, verdicts: list[Verdict]) -> object:
    passage, letters = last.passage, last.choice.letters
    if not passage.reply.question.multiple:
        return last.before(_CONCLUDES) and passage.after(_LAST_SENTENCE, last.last)
    earlier = (found for found, is_right in verdicts if is_right and found.at < last.at)
    repeats = letters[1:] and any(set(letters) & set(each.choice.letters) for each in earlier)
    return repeats or Role.FINAL in passage.roles[max(0, last.at - 2) : last.last]


_all_right = matching(
    "(all) [about noun answer word this number]{0,4} (?: not noun? (label))?"
    "is? right (?= [is comma]? edge)"
    "| answer link+ (all) [about noun word]{0,3} (?= edge)"
)


def all_of_them(passage: Passage) -> Iterator[Candidate]:
    """As in "all are correct" and "all except C are correct"."""
    question = passage.reply.question
    for found in _all_right(passage) if question.multiple and question.has_texts else ():
        letters = "".join(each for each in question.letters if each not in found.choice.letters)
        mention = Mention(letters, found.start, found.end)
        yield found._replace(at=found.first, choice=Choice((mention,)))
