"""The parts of a response that are not its reply: reasoning, and other questions."""

from collections.abc import Iterator

from tram_eval.core.answer import Answer
from tram_eval.core.robust.question import Question
from tram_eval.core.robust.text.characters import plain_text
from tram_eval.core.robust.text.other_questions import PREAMBLE, Whose, parts_of, turns_in, whose
from tram_eval.core.robust.text.wrappings import reasoning_in, segment


def run_on_start(response: str, question: Question, answer: Answer) -> int | None:
    text = plain_text(response)
    visible, _, is_unfinished = segment(text)
    lowered = visible.lower()
    for start, has_heading in turns_in(visible, lowered, question):
        owner = whose(lowered, start, len(lowered), question)
        if answer.span:
            is_after = start >= answer.span[1]
        else:
            is_after = len(lowered[:start].strip()) >= (1 if owner == Whose.OTHER else PREAMBLE)
        if is_after and (owner == Whose.OTHER or (has_heading and owner == Whose.UNKNOWN)):
            return start
    # What else `segment` cuts short is the user's next turn.
    return len(visible) if len(visible) < len(text) and not is_unfinished else None


def set_aside(response: str, question: Question, answer: Answer) -> Iterator[tuple[int, int, str]]:
    """Stretches, each with what it is. They may overlap, and the first counts."""
    text = plain_text(response)
    blocks, left_open = reasoning_in(text)
    yield from ((block.start, block.end, "reasoning") for block in blocks)
    if left_open is not None:
        yield left_open, len(text), "reasoning"
    visible, done = segment(text).visible, 0
    for start, end, *_ in (*parts_of(visible, question), (len(visible), 0)):
        if visible[done:start].strip():
            yield done, start, "another question"
        done = end
    if (run_on := run_on_start(response, question, answer)) is not None:
        yield run_on, len(text), "another question"
