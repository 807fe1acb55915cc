"""Whether anything after a choice could undo it. A reward asks this, and doubts all else."""

import re

from tram_eval.core.answer import Answer, Labels, Options
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.mentions.values import texts_in
from tram_eval.core.robust.question import Question
from tram_eval.core.robust.reader import has_run_on
from tram_eval.core.robust.reply import Reply, breaks_off
from tram_eval.core.robust.rules.candidates import Candidate, one_token
from tram_eval.core.robust.rules.conclusions import sentence_of
from tram_eval.core.robust.rules.vetoes import negated, rejected
from tram_eval.core.robust.text.characters import composed, plain_text
from tram_eval.core.robust.words.roles import Role, grammar, roles_named
from tram_eval.core.robust.wrappings import reply_span, unwrapped

_SECOND_THOUGHTS = roles_named("revise undecided refuse")
_WAVERS = grammar("[maybe if asks]")


def _is_plainly_rejected(found: Candidate) -> bool:
    """Two denials cancel out, as in "I would not say that C is wrong"."""
    roles, (first, last) = found.passage.roles, sentence_of(found)
    is_denied = Role.NOT in roles[first : found.at]
    is_rejected = not is_denied if rejected(found) else negated(found)
    return bool(is_rejected and not _WAVERS.search(roles, first, last))


def is_last_word(
    answer: Answer, response: str, options: Options, labels: Labels, multiple: bool
) -> bool:
    """The text comes to an end, opens nothing new, and names another option only to reject it."""
    start, end = (len(composed(response[:at])) for at in answer.span or (0, 0))
    text, question = plain_text(composed(response)), Question(options, labels, multiple)
    visible, reasoning = unwrapped(text)
    if (reasoning and reasoning.whole[1] > end) or has_run_on(
        answer, text, options, labels, multiple
    ):
        return False
    whole = Reply(visible.rstrip(), question)
    if not re.search(r"[\w?]", visible[end:]):
        return True
    reply = Reply(visible[: reply_span(visible, end, len(visible), question, None)[1]], question)
    if "?" in reply.cased[end:] or reply.places(_SECOND_THOUGHTS, end) or breaks_off(reply):
        return False
    size = len(whole.cased)
    passage = Passage(whole, [(start, size)], texts_in(whole, [(end, size)]) if options else [])
    later = (at for at, token in enumerate(passage.tokens) if token[3] and token[2] > end)
    named = (one_token(passage, at) for at in later)
    return all(
        set(it.choice.letters or "?") <= set(answer.letter or "") or _is_plainly_rejected(it)
        for it in named
    )
