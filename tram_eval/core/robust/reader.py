"""The robust extractor: set aside what is not the reply, and decide what the reply chose."""

import functools
import re
import unicodedata
from typing import Any

from tram_eval.core.answer import (
    BROKE_OFF,
    CUT_OFF,
    HEDGE,
    NONE_FOUND,
    NUMBER,
    TAKEN_BACK,
    UNCLOSED,
    UNFINISHED,
    Answer,
    Labels,
    Options,
    no_answer,
)
from tram_eval.core.robust.decide import STATING_TIERS, TIERS, decide
from tram_eval.core.robust.mentions.prefilters import may_name, may_open_with_a_label
from tram_eval.core.robust.other_questions import PREAMBLE, Whose, parts_of, question_starts, whose
from tram_eval.core.robust.question import Form, Question
from tram_eval.core.robust.reply import Reply, Trace, thinks_on
from tram_eval.core.robust.rules.endings import LAST_NAMED
from tram_eval.core.robust.rules.scopes import LIST_REACH
from tram_eval.core.robust.rules.table import FIELD, IMPLIED, LAST, STATED, STATED_TEXT
from tram_eval.core.robust.rules.triggers import Triggers
from tram_eval.core.robust.text.characters import composed, plain_text, span_before_composing
from tram_eval.core.robust.text.reasoning import Block, closes_reasoning, opens_reasoning
from tram_eval.core.robust.text.sentences import (
    Span,
    ends_in_a_loop,
    last_sentence_start,
    point_at,
    sentence_start,
    with_its_lead,
)
from tram_eval.core.robust.words.roles import Role
from tram_eval.core.robust.wrappings import greeting_end, reply_span, unwrapped

_THINK_TAG = "<think>"
_SHORT_SENTENCE = 80
_ENDS_ON_A_LABEL = re.compile(r"\W*(\w)(?!\w)")  # It reads the text backwards.
_STATEMENTS = (FIELD, STATED)
_FINAL_TIERS = (FIELD, STATED, STATED_TEXT, IMPLIED, LAST)
_TRIGGERS = Triggers(rule.trigger for tier in _STATEMENTS for rule in tier.rules)
_ONLY_IN_REASONING = "only in reasoning"
_AFTER_A_CLEAR_CHOICE = 160  # Reasoning that goes on for longer has not ended on it.
_HEADS_ITS_LINE = re.compile(r"[ *#-]*[^\W\d][^:\n\"]{0,20}:")
_OPENS_WITH_A_NUMBER = re.compile(
    r"\W*(?:[^\d\n]{1,40}[:>] ?\W{0,3})?([1-9]\d?)(?:\)|\W*(?:\n|\Z)|</|[.:] (?![^\n]*\n\W*2))"
)
_ENDS_WITH_A_NUMBER = re.compile(
    r"(?:[^\W\d_]|[:>]|boxed\{)[ *(\n]{0,3}(?<![a-z])([1-9]\d?)[.*)}$ \]\\]*(?:</\w+>)?\Z"
)


@functools.lru_cache(maxsize=4096)
def _ending(sentence: str, form: Form) -> tuple[str, str, Span] | None:
    """Most replies end on one of a few statements, which read alike whatever the options are."""
    question = Question.of_form(form)
    answer = decide(Reply(sentence, question), _STATEMENTS)
    if not (answer and answer.letter and answer.span) or answer.doubt or question.were_texts_read:
        return None
    return answer.letter, answer.rule, answer.span


def _could_matter(earlier: Reply, chosen: str) -> bool:
    """Only a statement, or a label that opens the reply, is weighed against the last statement."""
    for at in _TRIGGERS.places(earlier):
        start, end = point_at(earlier.lowered, at)
        if may_name(earlier, start, end) and may_name(earlier, start, end + LIST_REACH, chosen):
            return True
    return may_open_with_a_label(earlier, chosen)


def by_last_sentence(
    text: str, offset: int, question: Question, trace: Trace | None
) -> Answer | None:
    text = text.rstrip()
    if question.multiple or not (label := _ENDS_ON_A_LABEL.match(text[:-12:-1])):
        return None
    start = with_its_lead(text, sentence_start(text, len(text) - label.end()))
    sentence, earlier = text[start:].lstrip(), text[:start].strip()
    if len(sentence) > _SHORT_SENTENCE or question.place_of_text(label[1]) is not None:
        return None
    if not (ending := _ending(sentence, question.form)):
        return None
    (letter, rule, (first, last)), shift = ending, offset + len(text) - len(sentence)
    earlier = earlier[greeting_end(earlier, 0, len(earlier), question) :]
    if earlier and _could_matter(Reply(earlier, question), letter):
        return None
    if trace:  # The cached reading left no trace, so the sentence is read again.
        trace.reasons.append("It ends on a statement, and nothing earlier could state another.")
        return decide(Reply(sentence, question, shift, trace), _STATEMENTS)
    return Answer(letter, rule, (shift + first, shift + last))


def read_robust(
    response: str, options: Options, labels: Labels, multiple: bool, trace: Trace | None = None
) -> Answer:
    if not response.isascii() and not unicodedata.is_normalized("NFC", response):
        read = read_robust(composed(response), options, labels, multiple, trace)
        span = read.span and span_before_composing(response, read.span)
        return read.moved(span)
    text, question = plain_text(response), Question(options, labels, multiple)
    if whole := _as_an_options_text(response, question):
        return whole
    visible, reasoning = unwrapped(text, trace)
    answer, reply = _own_answer(visible, question, trace)
    if not reply:  # Its last sentence settled it.
        return answer or NONE_FOUND
    if reasoning and not reasoning.is_closed:
        return _in_open_reasoning(text, reply, answer, reasoning) or no_answer(response)
    if not answer and reasoning:
        answer = _end_of_reasoning(text, reasoning, reply)
    if answer in (None, NONE_FOUND) and reply.breaks_off:
        return BROKE_OFF
    if answer:
        return answer
    return NUMBER if not labels and _states_a_number(visible, question) else no_answer(response)


def _as_an_options_text(response: str, question: Question) -> Answer | None:
    """A response that is exactly one option's text is that option, unless it is a label."""
    text = response.strip()
    place = question.place_of_text(text) if text else None
    if place is None or question.given.count(text) > 1 or question.is_label(text):
        return None
    start = response.index(text)
    return Answer(question.letters[place], "option text", (start, start + len(text)))


def _in_open_reasoning(
    text: str, reply: Reply, answer: Answer | None, block: Block
) -> Answer | None:
    """An answer before the reasoning counts. If a plain reply may open so, a finished one does."""
    if block.is_sure or (answer and answer.span and answer.span[1] <= block.whole[0]):
        inside = unwrapped(text[block.inside[0] :].rjust(len(text)))[0]
        return answer or _final_answer(_reply(inside, 0, len(inside), reply.question, reply.trace))
    end = answer.span[1] - reply.offset if answer and answer.span else 0
    if end < len(reply.cased) - 3 and reply.breaks_off:
        return UNFINISHED
    if answer and answer.letter and thinks_on(reply, end):
        return answer.doubted(_ONLY_IN_REASONING)
    return answer


def _final_answer(reasoning: Reply) -> Answer:
    """The model may have finished, and left out only the closing mark."""
    reasoning.note("Its reasoning is never closed, so only an answer that ends it can count.")
    answer, text = decide(reasoning, _FINAL_TIERS), reasoning.lowered
    if not (answer and answer.span) or answer.doubt in (CUT_OFF, HEDGE, TAKEN_BACK):
        return UNFINISHED
    if answer.rule == LAST_NAMED and reasoning.is_english:  # Thoughts name options all the time.
        return UNFINISHED
    start, end = (at - reasoning.offset for at in answer.span)
    if thinks_on(reasoning, end) or ends_in_a_loop(text):
        return UNFINISHED
    last_line = text.rfind("\n") + 1
    # The rest of a line such as "Answer: B" is the option's text, in whatever words.
    if start >= last_line and _HEADS_ITS_LINE.match(text, last_line, end):
        return Answer(*answer[:3], UNCLOSED)
    goes_on = end <= last_sentence_start(text)
    is_quoted = text[end - 1] == '"' and text[end - 3] != '"' and answer.rule != "answer field"
    is_broken = end < len(text) and reasoning.breaks_off
    return UNFINISHED if goes_on or is_quoted or is_broken else Answer(*answer[:3], UNCLOSED)


def _own_answer(
    text: str, question: Question, trace: Trace | None
) -> tuple[Answer | None, Reply | None]:
    """The answer in the first stretch that is about the row's question, and commits or refuses."""
    done, reply = 0, None
    for start, end, needs_statement, is_one_of_several in parts_of(text, question):
        if trace and text[done:start].strip():
            trace.set_aside(done, start, "another question")
        done = end
        if not (answer := by_last_sentence(text[start:end], start, question, trace)):
            reply = _reply(text, start, end, question, trace)
            answer = decide(reply, STATING_TIERS if needs_statement else TIERS)
        if answer:
            if is_one_of_several and answer.letter:
                answer = Answer(*answer[:3], "several questions")
            break
    if trace:
        trace.set_aside(done, len(text), "another question")
    return answer, reply


def _reply(text: str, start: int, end: int, question: Question, trace: Trace | None) -> Reply:
    start, end = reply_span(text, start, end, question, trace)
    return Reply(text[start:end], question, start, trace)


def _states_a_number(text: str, question: Question) -> bool:
    """Whether the reply gives a number that would be a label, had numbered labels been declared."""
    match = _OPENS_WITH_A_NUMBER.match(text) or _ENDS_WITH_A_NUMBER.search(text.rstrip()[-24:])
    return bool(match and int(match[1]) <= question.count)


def _end_of_reasoning(text: str, block: Block, reply: Reply) -> Answer | None:
    if reply.places(Role.REFUSE + Role.NONE):
        return None
    reply.note("The reply neither commits nor refuses, so its reasoning is read.")
    answer = decide(_reply(text, *block.inside, reply.question, reply.trace))
    if not answer or not answer.span or answer.doubt == CUT_OFF:
        return None
    rest = text[answer.span[1] : block.inside[1]].rstrip()
    if len(rest) >= _AFTER_A_CLEAR_CHOICE or "?" in rest:
        return None
    doubt = answer.doubt or _ONLY_IN_REASONING
    return Answer(answer.letter, "end of reasoning", answer.span, doubt)


def read_after_prompt(prompt: str | None, response: str, *question: Any) -> Answer:
    """A prompt may open the reasoning. If the response never closes it, that is as its own."""
    if not (prompt and opens_reasoning(prompt) and response.strip()) or closes_reasoning(response):
        return read_robust(response, *question)
    read = read_robust(_THINK_TAG + response, *question)
    span = read.span and (read.span[0] - len(_THINK_TAG), read.span[1] - len(_THINK_TAG))
    return read.moved(span)


def has_run_on(
    answer: Answer, response: str, options: Options, labels: Labels, multiple: bool
) -> bool:
    """Whether the reply was over, and the response had gone on to another question or turn."""
    text, question = plain_text(response), Question(options, labels, multiple)
    visible = unwrapped(text)[0]
    lowered = visible.lower()
    for start, has_heading, _ in question_starts(visible, lowered, question):
        owner = whose(lowered, start, len(lowered), question)
        if answer.span:
            is_after = start >= answer.span[1]
        else:
            is_after = len(lowered[:start].strip()) >= (1 if owner == Whose.OTHER else PREAMBLE)
        if is_after and (owner == Whose.OTHER or (has_heading and owner == Whose.UNKNOWN)):
            return True
    return len(visible) < len(text)  # Only a user's next turn makes the visible text shorter.
