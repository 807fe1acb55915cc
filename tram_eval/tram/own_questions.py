"""Read any table of questions, as `--references` does, to make prompts of it."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tram_eval.core.inputs import is_blank
from tram_eval.core.listed_options import ANY_SERIES, listings
from tram_eval.core.problems import Hint
from tram_eval.core.robust import texts_of
from tram_eval.errors import ColumnError
from tram_eval.reading.column_names import words_of
from tram_eval.reading.fields import Record, field_of
from tram_eval.reading.read_log import ReadLog
from tram_eval.reading.runs import reference_rows
from tram_eval.reading.survey.plan import Plan
from tram_eval.settings import Host, Reading
from tram_eval.tram.published_files import Question, TaskData

_ASKS_FOR_THE_ANSWER = ("answer", "a", "答案")


def _without_its_list(text: str, options: tuple[str, ...]) -> str:
    """A prompt lists the options itself, and perhaps in another order."""
    for found in listings(text, ANY_SERIES):
        if found.options == options:
            after = found.after.strip()
            is_a_cue = after.rstrip(":： ").lower() in _ASKS_FOR_THE_ANSWER
            return found.before if is_a_cue else f"{found.before}\n{after}".strip()
    return text


def _context(record: Record, plan: Plan, question: str) -> tuple[tuple[str, str], ...]:
    """Each passage that the question does not hold itself, under its column's name."""
    cells = {name: field_of(record, name) for name in plan.contexts}
    passages = []
    for name, cell in cells.items():
        text = "\n".join(map(str, cell)) if isinstance(cell, list) else str(cell).strip()
        if not is_blank(cell) and text not in question:
            label = " ".join(words_of(name.rpartition(".")[2]))
            passages.append((label.capitalize(), text))
    return tuple(passages)


def read_questions(
    path: Path, reading: Reading, warn: Callable[[str], object]
) -> dict[str, TaskData]:
    """By group. A row with no id gets its number from 0, by which `--references` joins it."""
    tasks: dict[str, TaskData] = {}
    unused: dict[str, None] = {}
    numbers = itertools.count()
    log = ReadLog(reading, Host(keeps_records=True))
    for _, plan, batch, _ in reference_rows(path, replace(reading, references=path), log):
        rows = batch.rows
        rows.take_options()
        unused.update(dict.fromkeys(plan.unused_texts))
        for at, number in zip(range(len(rows)), numbers, strict=False):
            name, options = rows.ids[at] or str(number), rows.options[at]
            text = rows.questions[at] or rows.prompts[at]
            if not text or not options or not options[1:]:
                role = "options" if text else "question"
                hint = Hint("Name one with {}.", f"{role}_column")
                raise ColumnError(f"In {path}, {name!r} has no {role}.", hint)
            question = Question(
                id=name,
                task=rows.groups[at] or "",
                category=rows.subgroups[at] or "",
                context=_context(rows.records[at], plan, text),
                question=_without_its_list(text, options),
                options=tuple(texts_of(options, None)),
                reference=rows.references[at],
            )
            tasks.setdefault(question.task, TaskData()).tests.append(question)
    for name in unused:
        warn(f"The text in {name!r} is not in the prompts. To put it there, name it 'context'.")
    return tasks
