"""Finders that go by where a label stands, and so need no word of the reply's language."""

import re
from collections.abc import Iterator

from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.rules.candidates import Candidate, matching, with_listed
from tram_eval.core.robust.rules.vetoes import called_wrong, discussed, rejected
from tram_eval.core.robust.words.roles import Role, grammar

_OPENS = grammar("line (?: open [^close label]+ close (?= label line))? [noun open]{0,2} (label)")
_SET_OFF_AFTER = grammar(
    "[noun counter is]{0,2} [edge colon comma open because answer explanation]"
)
_NOT_NEXT = grammar("is? not")
_SHORT_TEXT = 40
_LATER_PART = re.compile(r"\s\(?(?:b|ii|2)[).] ")
_LINE_LABEL = grammar("(?<= line) noun? (label)")
_ENDS_LINE = grammar("[stop close]* line")
_HAS_WORDS = grammar("[word number]")


def opening(passage: Passage) -> Iterator[Candidate]:
    if not (match := _OPENS.match(passage.roles)):
        return
    at, reply = match.start(1), passage.reply
    mention = passage.mention(at)
    # The "A:" of a prompt that goes by "Q:" and "A:".
    if not mention.is_marked and reply.lowered.startswith("a: ", mention.start):
        if passage.roles[at + 2] == Role.LABEL:
            at += 2
        elif reply.question.given:
            return
    found = Candidate(passage, at, at, at, passage.choice(at))
    is_first = found.choice.letters == "A"  # A walk through the options would start from it.
    if rejected(found) if is_first else called_wrong(found):
        return
    if not passage.mention(at).has_text:
        if not _is_set_off(found) or _opens_a_step(found):
            return
    elif discussed(found):  # "(B) Gravity is the cause" chooses.
        walks = is_first and any(passage.choice(each).letters != "A" for each in passage.labels())
        if walks or passage.after(_NOT_NEXT, at):
            return
    found = with_listed(found)
    if not (reply.question.multiple and is_first and _walks_on(found)):
        yield found


def _walks_on(found: Candidate) -> bool:
    """Whether the options that open the reply are the first items of a walk through them."""
    passage = found.passage
    later = _LINE_LABEL.finditer(passage.roles, found.last + 1)
    letters = [passage.choice(match.start(1)).letters for match in later]
    return found.choice.mentions[0].has_text and bool(letters) and letters[0] != "A"


def _is_set_off(found: Candidate) -> bool:
    passage, at, mention = found.passage, found.at, found.choice.mentions[-1]
    if mention.letters[1:]:  # Otherwise it is as often an abbreviation.
        return passage.roles[at + 1] in (Role.STOP, Role.LINE, Role.COMMA, Role.COLON)
    if passage.after(_SET_OFF_AFTER, at):
        return True
    following = passage.reply.cased[mention.end : mention.end + 9].lstrip()[:1]
    is_bracketed = mention.is_marked and passage.roles[at - 1] == Role.LINE
    is_subject = passage.roles[at + 1] in (Role.IS, Role.NOT, Role.MAYBE, Role.OPTION)
    return not is_subject and (is_bracketed or following.isupper() or following.isdecimal())


def _opens_a_step(found: Candidate) -> bool:
    """As in "(a) The first leg takes", "I. If V has" and "1. Add the hours"."""
    reply, mention = found.passage.reply, found.choice.mentions[0]
    if reply.cased[mention.start] not in "aiI1" or found.passage.after(_ENDS_LINE, found.at):
        return False
    is_long = reply.sentence_end(mention.end + 2) - mention.end > _SHORT_TEXT
    # Steps come in twos, so a finished reply with no second is not one of steps.
    is_long = is_long and not (reply.cased[mention.start] == "1" and reply.is_finished)
    return is_long or bool(_LATER_PART.search(reply.lowered, mention.end))


def only_item(passage: Passage) -> Iterator[Candidate]:
    """The only label to start a line, or the only bold one in a list."""
    items = [match.start(1) for match in _LINE_LABEL.finditer(passage.roles)]
    text = passage.reply.lowered
    if len({passage.choice(at).letters for at in items}) > 2:
        items = [at for at in items if text.endswith(("**", "**("), 0, passage.start(at))]
    if len({passage.choice(at).letters for at in items}) == 1:
        at = items[-1]
        mention = passage.mention(at)
        is_plain = passage.after(_ENDS_LINE, at) and (mention.is_marked or not mention.is_slight)
        is_headed = (
            not passage.reply.question.given
            and not mention.is_slight
            and mention.letters not in "AI"
        )
        if passage.choice(at).mentions[1:] and mention.has_text:  # The options, all on one line.
            return
        if mention.has_text or is_plain or (is_headed and passage.roles[at + 1] == Role.COLON):
            yield Candidate(passage, at, at, at, passage.choice(at))


_last_label = matching("(label) [noun counter is close stop]{0,4} line $")


def in_other_language(passage: Passage) -> Iterator[Candidate]:
    """With no known word to go by: the label that ends the reply, or the only one in it."""
    reply = passage.reply
    if not _HAS_WORDS.search(passage.roles):
        return
    labels = [
        at
        for at in passage.labels()
        if not passage.mention(at).is_slight or passage.mention(at).is_marked
    ]
    if closing := list(_last_label(passage)):
        yield from closing
    elif labels and len({passage.choice(at).letters for at in labels}) == 1:
        at = labels[-1]
        if passage.after(_NOT_NEXT, at) or not (reply.is_finished or _OPENS.match(passage.roles)):
            return
        is_last = reply.sentence_end(passage.end(at)) >= len(reply.lowered)
        if (
            is_last
            or passage.mention(at).is_marked
            or passage.roles[at + 1] in Role.STOP + Role.LINE
        ):
            yield Candidate(passage, at, at, at, passage.choice(at))
