"""The robust extractor: segment the response, index the reply, and resolve what the rules find."""

import re

from tram_eval.core.answer import NUMBER, UNFINISHED, Answer, Labels, Options, no_answer
from tram_eval.core.robust.decide import resolve
from tram_eval.core.robust.doubts import CUT_OFF
from tram_eval.core.robust.question import Question, has_own_labels
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.scopes import Index
from tram_eval.core.robust.rules.table import Tier
from tram_eval.core.robust.shortcut import plain_ending
from tram_eval.core.robust.text.characters import plain_text
from tram_eval.core.robust.text.other_questions import may_have_turns, parts_of
from tram_eval.core.robust.text.wrappings import (
    is_wrapped,
    may_open_with_a_greeting,
    reply_span,
    segment,
)
from tram_eval.core.robust.words.cues import refusals

_AFTER_A_CLEAR_CHOICE = 160  # Reasoning that goes on for longer has not ended on it.
_OPENS_WITH_A_NUMBER = re.compile(
    r"\W*(?:[^\d\n]{1,40}[:>] ?\W{0,3})?([1-9]\d?)(?:\)|\W*(?:\n|\Z)|</|[.:] (?![^\n]*\n\W*2))"
)
_ENDS_WITH_A_NUMBER = re.compile(
    r"(?:[^\W\d_]|[:>{])[ *(\n]{0,3}(?<![a-z])([1-9]\d?)[.*)}$ \]\\]*(?:</\w+>)?\Z"
)


def read_robust(response: str, options: Options, labels: Labels, multiple: bool) -> Answer:
    text = plain_text(response)
    # Most responses have nothing to set aside, and end on their answer.
    is_bare = not (
        is_wrapped(text)
        or may_open_with_a_greeting(text)
        or may_have_turns(text)
        or has_own_labels(options)
    )
    if is_bare and (answer := plain_ending(text.rstrip(), options or (), labels, multiple)):
        return answer
    question = Question(options, labels, multiple)
    visible, reasoning, is_unfinished = segment(text)
    for part in parts_of(visible, question):
        weakest = Tier.STATED_TEXT if part.needs_statement else Tier.BARE
        if answer := _read(visible, part.start, part.end, question, weakest, tried=is_bare):
            is_doubtful = part.is_one_of_several and answer.letter
            return Answer(*answer[:3], "several questions") if is_doubtful else answer
    if is_unfinished:
        return UNFINISHED
    ending = reasoning and _end_of_reasoning(text, reasoning, question)
    if ending and not _refuses(Reply(visible, question)):
        return ending
    return NUMBER if not labels and _states_a_number(visible, question) else no_answer(response)


def _read(
    text: str,
    start: int,
    end: int,
    question: Question,
    weakest: Tier = Tier.BARE,
    tried: bool = False,
) -> Answer | None:
    start, end = reply_span(text, start, end, question)
    if not (reply := text[start:end]):
        return None
    answer = (
        None if tried else plain_ending(reply, question.given, question.labels, question.multiple)
    )
    answer = answer or resolve(Index(Reply(reply, question)), weakest)
    if answer and answer.span and start:
        first, last = answer.span
        return Answer(answer.letter, answer.rule, (start + first, start + last), answer.doubt)
    return answer


def _states_a_number(text: str, question: Question) -> bool:
    """Whether the reply gives a number that would be a label, had numbered labels been declared."""
    match = _OPENS_WITH_A_NUMBER.match(text) or _ENDS_WITH_A_NUMBER.search(text.rstrip()[-24:])
    return bool(match and int(match[1]) <= question.count)


def _refuses(reply: Reply) -> bool:
    return bool(refusals(reply.lexicon).search(reply.lowered))


def _end_of_reasoning(text: str, block: tuple[int, int], question: Question) -> Answer | None:
    answer = _read(text, *block, question)
    if not answer or not answer.span or answer.doubt == CUT_OFF:
        return None
    rest = text[answer.span[1] : block[1]].rstrip()
    if len(rest) >= _AFTER_A_CLEAR_CHOICE or "?" in rest:
        return None
    return Answer(
        answer.letter, "end of reasoning", answer.span, answer.doubt or "only in reasoning"
    )
