"""Reading starts from the last sentence, and takes in the rest only where that could matter."""

import functools

from tram_eval.core.answer import Answer
from tram_eval.core.robust.decide import FIELD, STATED, decide
from tram_eval.core.robust.question import Form, Question
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.needs import Needs
from tram_eval.core.robust.rules.scopes import may_differ, may_open_with_a_label
from tram_eval.core.robust.rules.search import ENDS_ON_A_LABEL, SHORT_SENTENCE
from tram_eval.core.robust.text.sentences import sentence_start, with_its_lead
from tram_eval.core.robust.trace import Trace

_STATEMENTS = (FIELD, STATED)
_NEEDS = Needs(rule.need for tier in _STATEMENTS for rule in tier.rules)


@functools.lru_cache(maxsize=4096)
def _ending(sentence: str, form: Form) -> Answer | None:
    """Most replies end on one of a few statements, which read alike whatever the options are."""
    answer = decide(Reply(sentence, question := Question.of_form(form)), _STATEMENTS)
    is_firm = answer and answer.letter and not answer.doubt
    return answer if is_firm and not question.were_texts_read else None


def _could_matter(earlier: Reply, chosen: str) -> bool:
    """Only a statement, or a label that opens the reply, is weighed against the last statement."""
    for at in _NEEDS.places(earlier, 0):
        if may_differ(earlier, at, chosen):
            return True
    return may_open_with_a_label(earlier, chosen)


def by_last_sentence(
    text: str, offset: int, question: Question, trace: Trace | None
) -> Answer | None:
    text = text.rstrip()
    if question.multiple or not (label := ENDS_ON_A_LABEL.match(text[:-12:-1])):
        return None
    start = with_its_lead(text, sentence_start(text, len(text) - label.end()))
    sentence, earlier = text[start:].lstrip(), text[:start].strip()
    if len(sentence) > SHORT_SENTENCE or question.place_of_text(label[1]) is not None:
        return None
    answer = _ending(sentence, question.form)
    if not answer or (earlier and _could_matter(Reply(earlier, question), answer.letter)):
        return None
    offset += len(text) - len(sentence)
    if trace:
        return decide(Reply(sentence, question, offset, trace), _STATEMENTS)
    letter, rule, (first, last) = answer
    return Answer(letter, rule, (offset + first, offset + last))
