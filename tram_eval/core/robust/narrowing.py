"""Reading starts from the last sentence, and takes in the rest only where that could matter."""

import functools
import re

from tram_eval.core.answer import Answer
from tram_eval.core.robust.decide import FIELD, STATED, decide
from tram_eval.core.robust.mentions.glances import may_name, may_open_with_a_label
from tram_eval.core.robust.question import Form, Question
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.needs import Needs
from tram_eval.core.robust.text.sentences import Span, point_at, sentence_start, with_its_lead
from tram_eval.core.robust.text.wrappings import greeting_end
from tram_eval.core.robust.trace import Trace

_SHORT_SENTENCE = 80
_ENDS_ON_A_LABEL = re.compile(r"\W*(\w)(?!\w)")  # It reads the text backwards.
_STATEMENTS = (FIELD, STATED)
_NEEDS = Needs(rule.need for tier in _STATEMENTS for rule in tier.rules)


@functools.lru_cache(maxsize=4096)
def _ending(sentence: str, form: Form) -> tuple[str, str, Span] | None:
    """Most replies end on one of a few statements, which read alike whatever the options are."""
    answer = decide(Reply(sentence, question := Question.of_form(form)), _STATEMENTS)
    if not (answer and answer.letter and answer.span) or answer.doubt or question.were_texts_read:
        return None
    return answer.letter, answer.rule, answer.span


def _could_matter(earlier: Reply, chosen: str) -> bool:
    """Only a statement, or a label that opens the reply, is weighed against the last statement."""
    for at in _NEEDS.places(earlier):
        if may_name(earlier, *point_at(earlier.lowered, at), chosen):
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
    if trace:  # What is remembered has none.
        trace.reasons.append("It ends on a statement, and nothing earlier could state another.")
        return decide(Reply(sentence, question, shift, trace), _STATEMENTS)
    return Answer(letter, rule, (shift + first, shift + last))
