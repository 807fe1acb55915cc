"""Whether a response had gone on to another question, so that losing its end lost nothing."""

from tram_eval.core.answer import Answer
from tram_eval.core.robust.question import Question
from tram_eval.core.robust.text.characters import plain_text
from tram_eval.core.robust.text.other_questions import PREAMBLE, Whose, turns_in, whose
from tram_eval.core.robust.text.wrappings import unwrapped


def has_run_on(response: str, question: Question, answer: Answer) -> bool:
    text = plain_text(response)
    visible = unwrapped(text)[0]
    lowered = visible.lower()
    for start, has_heading, _ in turns_in(visible, lowered, question):
        owner = whose(lowered, start, len(lowered), question)
        if answer.span:
            is_after = start >= answer.span[1]
        else:
            is_after = len(lowered[:start].strip()) >= (1 if owner == Whose.OTHER else PREAMBLE)
        if is_after and (owner == Whose.OTHER or (has_heading and owner == Whose.UNKNOWN)):
            return True
    # What else is cut short is the user's next turn.
    return len(visible) < len(text)
