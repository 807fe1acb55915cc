"""Finders that go by where a label stands, and so need no word of the reply's language."""

import re
from collections.abc import Iterator

from tram_eval.core.answer import LETTERS
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.rules.candidates import Candidate, one_token, with_listed
from tram_eval.core.robust.rules.vetoes import called_wrong, discussed, rejected, slight
from tram_eval.core.robust.text.sentences import sentence_end
from tram_eval.core.robust.words.roles import Role, grammar

_OPENS = grammar("line (?: open [^close label]+ close (?= label line))? [noun open]{0,2} (label)")
_SET_OFF_AFTER = grammar(
    "[noun counter is]{0,2} [edge colon comma open because answer explanation]"
)
_NOT_NEXT = grammar("is? not")
_SHORT_TEXT = 40
_OWN_WORDS = 15  # So much of its option's text shows a label.
_LATER_PART = re.compile(r"\s\(?(?:b|ii|2)[).] ")
_LINE_LABEL = grammar("(?<= line) noun? (label)")
_LATER_TICK = grammar("[^explanation]{0,80}? line right label")
_KEYED_BY_LABELS = re.compile(r"""\{\s*["']a["']:[^{}]{1,300}["']b["']:""")
_ENDS_LINE = grammar("[stop close]* line")


def opening(passage: Passage) -> Iterator[Candidate]:
    if match := _OPENS.match(passage.roles):
        at = match.start(1)
        is_reply_mark = _is_a_prompts_mark(passage, at) and passage.roles[at + 2] == Role.LABEL
        yield with_listed(one_token(passage, at + 2 * is_reply_mark))


def _is_a_prompts_mark(passage: Passage, at: int) -> bool:
    """The "A:" of a prompt that goes by "Q:" and "A:"."""
    mention = passage.mention(at)
    return not mention.is_marked and passage.reply.lowered.startswith("a: ", mention.start)


def marks_the_reply(found: Candidate) -> bool:
    return found.passage.reply.question.has_texts and _is_a_prompts_mark(found.passage, found.at)


def opens_a_walk(found: Candidate) -> object:
    """It is only judged or discussed, as A is in a walk through the options."""
    passage, at = found.passage, found.at
    is_first = passage.choice(at).letters == "A"
    if (rejected(found) or found.after(_LATER_TICK)) if is_first else called_wrong(found):
        return True
    if not passage.mention(at).has_text:
        return False
    if discussed(found):  # But "(B) Gravity is the cause" chooses.
        walks = is_first and any(passage.choice(each).letters != "A" for each in passage.labels())
        if walks or passage.after(_NOT_NEXT, at):
            return True
    later = is_first and _LINE_LABEL.search(passage.roles, found.last + 1)
    multiple = passage.reply.question.multiple
    return later and multiple and passage.choice(later.start(1)).letters != "A"


def one_key_of_several(found: Candidate) -> object:
    """As in {"A": "Monday", "B": "Tuesday"}."""
    reply = found.passage.reply
    return not reply.question.multiple and _KEYED_BY_LABELS.match(reply.lowered)


def not_set_off(found: Candidate) -> bool:
    passage, at = found.passage, found.at
    mention = passage.choice(at).mentions[-1]
    if mention.letters[1:]:  # It is as often an abbreviation.
        return passage.roles[at + 1] not in (Role.STOP, Role.LINE, Role.COMMA, Role.COLON)
    if passage.mention(at).has_text or passage.after(_SET_OFF_AFTER, at):
        return False
    following = passage.reply.cased[mention.end : mention.end + 9].lstrip()[:1]
    is_bracketed = mention.is_marked and passage.roles[at - 1] == Role.LINE
    is_subject = passage.roles[at + 1] in (Role.IS, Role.NOT, Role.MAYBE, Role.OPTION)
    return is_subject or not (is_bracketed or following.isupper() or following.isdecimal())


def opens_a_step(found: Candidate) -> bool:
    """As in "(a) The first leg takes", "I. If V has" and "1. Add the hours"."""
    reply, mention = found.passage.reply, found.mention
    if mention.has_text or reply.cased[mention.start] not in "aiI1" or found.after(_ENDS_LINE):
        return False
    option = reply.question.option(LETTERS.index(mention.letters[0]))
    opening = reply.lowered[: mention.end + 3 + _OWN_WORDS]
    if len(option) > _OWN_WORDS and option[:_OWN_WORDS] in opening:
        return False
    is_long = sentence_end(reply.lowered, mention.end + 2) - mention.end > _SHORT_TEXT
    # Steps come in twos, so a finished reply with no second is not one of steps.
    is_long = is_long and not (reply.cased[mention.start] == "1" and reply.is_finished)
    return is_long or bool(_LATER_PART.search(reply.lowered, mention.end))


def only_item(passage: Passage) -> Iterator[Candidate]:
    """The only label to start a line, or the only bold one in a list."""
    items = [match.start(1) for match in _LINE_LABEL.finditer(passage.roles)]
    text = passage.reply.lowered
    if len({passage.choice(at).letters for at in items}) > 2:
        items = [at for at in items if text.endswith(("**", "**("), 0, passage.start(at))]
    if len({passage.choice(at).letters for at in items}) != 1:
        return
    found = one_token(passage, items[-1])
    mention, has_texts = found.mention, passage.reply.question.has_texts
    if found.choice.mentions[1:] and mention.has_text:  # The options, all on one line.
        return
    is_plain = found.after(_ENDS_LINE) and not slight(found)
    is_headed = not (has_texts or mention.is_slight or mention.letters in "AI")
    if mention.has_text or is_plain or (is_headed and passage.roles[found.at + 1] == Role.COLON):
        yield found
