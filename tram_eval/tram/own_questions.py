"""Read any table of questions, as `--references` does, to make prompts of it."""

import itertools
from dataclasses import replace
from pathlib import Path

from tram_eval.core.listed_options import ANY_SERIES, listings
from tram_eval.core.robust import texts_of
from tram_eval.errors import ColumnError
from tram_eval.reading.read_log import ReadLog
from tram_eval.reading.runs import reference_rows
from tram_eval.settings import Host, Reading
from tram_eval.tram.published_files import Question, TaskData


def _without_its_list(text: str, options: tuple[str, ...]) -> str:
    """A prompt lists the options itself, and perhaps in another order."""
    own = (found for found in listings(text, ANY_SERIES) if found.options == options)
    return next((found.before for found in own), text)


def read_questions(path: Path, reading: Reading) -> dict[str, TaskData]:
    """By group. A row with no id gets its number from 0, by which `--references` joins it."""
    tasks: dict[str, TaskData] = {}
    numbers = itertools.count()
    for rows in reference_rows(path, replace(reading, references=path), ReadLog(reading, Host())):
        rows.take_options()
        for at, number in zip(range(len(rows)), numbers, strict=False):
            name, options = rows.ids[at] or str(number), rows.options[at]
            text = rows.questions[at] or rows.prompts[at]
            if not text or not options or not options[1:]:
                role = "options" if text else "question"
                raise ColumnError.asking(f"In {path}, {name!r} has no {role}.", f"{role}_column")
            text, texts = _without_its_list(text, options), tuple(texts_of(options, None))
            group, category = rows.groups[at] or "", rows.subgroups[at] or ""
            question = Question(name, group, category, (), text, texts, rows.references[at])
            tasks.setdefault(group, TaskData()).tests.append(question)
    return tasks
