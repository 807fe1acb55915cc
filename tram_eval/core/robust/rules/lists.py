"""Tell a choice from an item of a list, or of a walk through the options."""

import functools
import re

from tram_eval.core.answer import LETTERS
from tram_eval.core.robust.mentions.mention import Mention
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.candidates import Candidate, one_token
from tram_eval.core.robust.rules.vetoes import ALONE, rejected
from tram_eval.core.robust.words.lexicon import any_of, in_every_language
from tram_eval.core.robust.words.roles import Role, grammar

_NEXT_ITEM = grammar("[^label explanation]{0,200}? [line stop] noun? (label) (?! is)")
_EARLIER_ITEM = grammar(
    "line noun? (label) (?: [^line] | line (?! noun? label))* (?<! link) line noun? $"
)
_STARTS_ITEM = grammar("[line] noun? $")
_IS_RIGHT = grammar("noun? is final? [right answer]")
# The nearest cue before a list's first line speaks of the options or of weighing them.
_ANNOUNCES_A_LIST = grammar(
    "(?: (?<! [right final choose]) (?<! [right final] answer) option | all | undecided"
    "| explanation) [^right final choose is answer so edge label]* "
    "(?: stop | (?<! is) colon)? line+ noun? $"
    "| (?: answer option [^edge]+ | option about answer) colon? line+ noun? $"
)
_NAMES_ITS_CHOICE = re.compile(r"(?:\A|\n)\W*(?:answer )?(?:option|choice|selection)\**:\W*\Z")
_STATED_ABOVE = grammar("(?: is | answer | right noun | box | choose) colon? line+ noun? $")
_ASKED_ABOVE = re.compile(r"\?\s*\n\W*\Z")
_ANSWER_ABOVE = grammar("[answer right choose] [^edge]* line+ noun? $")
_CONCLUDES_NOTHING = grammar("edge [^edge right final so choose]* line+ noun? $")
# A heading that sets out to find the answer. One that ends on "is" gives it.
_SEEKS_THE_ANSWER = grammar(
    "(?: undecided | about [word choose] (?= right [answer noun] | [answer noun] right))"
    "[^edge so final]* [^edge so final is colon] colon? line+ noun? $"
)
# An unknown verb may seek the answer or give it, as "determine" and "voici" do.
_HANDLES_THE_ANSWER = grammar(
    "[word choose] (?: right [answer noun] | [answer noun] right) [^edge is]* line+ noun? $"
)
_HEADING_REACH = 80  # Characters.
_LED_TO = grammar("colon line+ noun? $")


def listed(found: Candidate) -> bool:
    """The label heads a list of the options or a walk through them, or it ends such a list."""
    passage, mention = found.passage, found.mention
    inline = passage.choice(found.at)
    if inline.mentions[1:] or mention.letters[1:]:
        is_whole = inline.letters == passage.reply.question.letters
        return is_whole and found.first == found.at and mention.has_text
    if mention.is_text or not found.before(_STARTS_ITEM):
        return False
    return starts_a_list(found) or _follows_an_item(found) or _leads_to_an_item(found)


def is_half_quoted(reply: Reply, mention: Mention) -> bool:
    """The reply stops inside the text of the option that it has just named."""
    if not mention.has_text or mention.end < len(reply.lowered):
        return False
    option = reply.question.option(LETTERS.index(mention.letters))
    return _alphanumeric(option) not in _alphanumeric(reply.lowered[mention.start :])


def _alphanumeric(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _is_a_first_item(found: Candidate) -> bool:
    mention = found.mention
    is_the_first_option = mention.letters == "A" and not mention.is_text
    return is_the_first_option and found.at > 2 and bool(found.before(_STARTS_ITEM))


def _breaks_off_later(found: Candidate) -> bool:
    """A reply that stops on the option's text may only lack its full stop."""
    reply = found.passage.reply
    return reply.has_words_after(found.mention.end) and reply.breaks_off


@functools.cache
def _speaks_of_several_answers() -> re.Pattern[str]:
    words = any_of(in_every_language("answers"))
    return re.compile(rf"{words}[^\n.:]*:\W*(?:\w+ \W*)?\Z")


def _is_one_of_the_answers(found: Candidate) -> bool:
    """Where only one may be chosen, "let us check each answer:" means the options."""
    reply, start = found.passage.reply, found.mention.start
    if reply.question.multiple or not found.before(_CONCLUDES_NOTHING):
        return False
    near = max(0, start - _HEADING_REACH)
    return bool(_speaks_of_several_answers().search(reply.lowered, near, start))


def _is_announced_as_an_item(found: Candidate) -> bool:
    """As in "let us look at the options:", or a question, and then A on the next line."""
    if not _is_a_first_item(found):
        return False
    text, start = found.passage.reply.lowered, found.mention.start
    near = max(0, start - 40)
    if found.before(_ANNOUNCES_A_LIST):
        return not _NAMES_ITS_CHOICE.search(text, near, start)
    if found.mention.has_text and _ASKED_ABOVE.search(text, near, start):
        return True
    # Unless its text is known, the words after the label may be that text, and no more.
    opens_a_search = found.mention.has_text and found.before(_SEEKS_THE_ANSWER)
    is_announced = opens_a_search or _is_one_of_the_answers(found)
    return bool(is_announced) and _breaks_off_later(found)


def starts_a_list(found: Candidate) -> bool:
    """The first option starts a line, where the others would have followed had there been room."""
    if not _is_a_first_item(found) or found.after(_IS_RIGHT):
        return False
    if _is_announced_as_an_item(found):
        return True
    reply = found.passage.reply
    says_more = not found.after(ALONE) or is_half_quoted(reply, found.mention)
    return says_more and not reply.is_finished and not found.before(_STATED_ABOVE)


def may_start_a_list(found: Candidate) -> bool:
    """It may as well be a choice, but no other option is named, and the reply stops in its line."""
    passage, reply = found.passage, found.passage.reply
    if not found.choice.mentions or found.choice.letters != "A" or not found.before(_STARTS_ITEM):
        return False
    if any(passage.choice(at).letters != "A" for at in passage.labels()):
        return False
    if _is_announced_as_an_item(found):
        return True
    mention = found.mention
    rest = reply.cased[mention.end :]
    if reply.has_words_after(mention.end):
        heads_an_item = mention.has_text or mention.is_slight or rest.startswith(":")
        return heads_an_item and "\n" not in rest and reply.breaks_off
    # "(A)" or "A." alone is also how an item starts.
    is_punctuated = mention.end - mention.start > 1 or rest.startswith(".") or mention.is_slight
    is_led_to = found.before(_LED_TO) or reply.cased.endswith((")", "1."))
    is_bare_item = is_punctuated and not mention.has_text and found.at > 2
    return bool(is_bare_item and is_led_to and not found.before(_ANSWER_ABOVE))


def may_open_a_search(found: Candidate) -> bool:
    """As under "Choose the correct answer:", where the reply breaks off in the first option."""
    if not (found.choice.mentions and _is_a_first_item(found)):
        return False
    return bool(found.before(_HANDLES_THE_ANSWER)) and _breaks_off_later(found)


def _follows_an_item(found: Candidate) -> bool:
    passage, at, mention = found.passage, found.at, found.mention
    earlier = _EARLIER_ITEM.search(passage.roles, max(0, at - 200), at)
    previous = passage.mention(earlier.start(1)) if earlier else None
    if not previous or previous.letters >= mention.letters:
        return False
    is_next = ord(previous.letters[-1]) + 1 == ord(mention.letters)
    return is_next or (previous.has_text and mention.has_text and found.first == at)


def _leads_to_an_item(found: Candidate) -> bool:
    passage, at, mention = found.passage, found.at, found.mention
    question = passage.reply.question
    if not (item := passage.after(_NEXT_ITEM, at)):
        return False
    if question.multiple and found.last > at:
        # The whole list was taken in. Only lines that say no more than the options choose them.
        return found.first == at and found.choice.letters == question.letters
    following, is_alone = item.start(1), passage.after(ALONE, at)
    is_explained = passage.mention(following).has_text or rejected(one_token(passage, following))
    stands_apart = is_alone and not passage.after(ALONE, following)
    if stands_apart and (is_explained or mention.letters != "A"):
        return False  # A choice, and then a walk through the options.
    later = passage.choice(following).letters
    is_next_line = passage.roles.count(Role.LINE, at, following) <= 1
    if is_next_line and question.has_texts and not mention.has_text and not is_alone:
        return later != mention.letters
    return later > mention.letters and (is_next_line or mention.letters + later == "AB")
