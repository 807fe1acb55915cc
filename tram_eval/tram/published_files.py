"""Read TRAM's questions from its official zips or the files that they unpack to."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import NamedTuple

from tram_eval.core.answer import LETTERS
from tram_eval.errors import DataError
from tram_eval.reading.files import reading
from tram_eval.reading.opening import open_files
from tram_eval.reading.side_files import is_hidden
from tram_eval.settings import Limits
from tram_eval.tram.tasks import SOURCE, TASKS

# Early releases have no "_mcq". The "_saq" files are short-answer questions.
_FILE = re.compile(rf"({'|'.join(TASKS)})(_mirrored|_shots)?(?:_mcq)?\.csv")
_ZIP = re.compile(rf"(?i)(?:{'|'.join(TASKS)}).*\.zip$")
_CONTEXT = ("Story", "Premise", "Hypothesis")


class Question(NamedTuple):
    id: str
    task: str
    category: str
    context: tuple[tuple[str, str], ...]  # Such as (("Premise", "..."),).
    question: str
    options: tuple[str, ...]
    reference: str


@dataclass
class TaskData:
    tests: list[Question] = field(default_factory=list)
    shots: list[Question] = field(default_factory=list)


def is_tram(data: Path) -> bool:
    """Whether it is one of TRAM's files, or a folder or a zip that holds one."""
    if data.is_dir() or not data.exists():
        return bool(data_files(data))
    names = (PurePath(file.name).name for file in open_files(data, str(data), Limits()))
    return any(_FILE.fullmatch(name.lower()) for name in names)


def data_files(data: Path) -> list[Path]:
    if not data.exists():
        raise DataError(f"There is no file or folder {data}. TRAM's zips are at {SOURCE}.")
    if not data.is_dir():
        return [data]
    inside = (path for path in sorted(data.rglob("*")) if not is_hidden(path.relative_to(data)))
    return [path for path in inside if _FILE.fullmatch(path.name.lower()) or _ZIP.match(path.name)]


def _parse(name: str, text: str, task: str, part: str) -> Iterator[Question]:
    reader = csv.reader(io.StringIO(text, newline=""), strict=True)
    try:
        header = [cell.strip() for cell in next(reader, [])]
        letters = [each for each in LETTERS if f"Option {each}" in header]
        category = "Category" if "Category" in header else "Source"
        needed = ["Option A", "Option B", "Answer", category]
        needed += [] if set(header) & set(_CONTEXT) else ["Question"]
        if missing := [column for column in needed if column not in header]:
            raise DataError(f"{name} has no column {missing[0]!r}. Is it one of TRAM's files?")
        for number, cells in enumerate(filter(any, reader)):
            if len(cells) != len(header):
                raise csv.Error(f"the row has {len(cells)} cells, and the header {len(header)}")
            row = dict(zip(header, cells, strict=True))
            if (reference := row["Answer"].strip()) not in letters:
                raise csv.Error(f"the answer {reference!r} is not an option's letter")
            yield Question(
                id=f"{task}/{part}-{number}" if part else f"{task}/{number}",
                task=task,
                category=row[category].strip(),
                context=tuple((column, row[column]) for column in _CONTEXT if column in row),
                question=row.get("Question", ""),
                options=tuple(row[f"Option {letter}"] for letter in letters),
                reference=reference,
            )
    except csv.Error as error:
        raise DataError(f"{name}, line {reader.line_num}: {error}.") from None


def load(
    files: Iterable[Path], wanted: Collection[str], warn: Callable[[str], object]
) -> dict[str, TaskData]:
    """The wanted tasks that the files hold, in the published order."""
    parts: dict[tuple[str, str], tuple[str, list[Question]]] = {}
    for path in files:
        for file in open_files(path, str(path), Limits()):
            match = _FILE.fullmatch(PurePath(file.name).name.lower())
            if not match or match[1] not in wanted:
                continue
            task, part = match[1], (match[2] or "").lstrip("_")
            with reading(file.name):
                questions = list(_parse(file.name, file.whole_text(), task, part))
            # A zip and its unpacked copy often lie side by side.
            earlier, same = parts.setdefault((task, part), (file.name, questions))
            if same != questions:
                raise DataError(f"{earlier} and {file.name} are one file, but differ. Keep one.")

    tasks = {name: TaskData() for name in TASKS if (name, "") in parts}
    for (task, part), (name, questions) in sorted(parts.items()):
        if task not in tasks:
            warn(f"{name} was not used, because {task}_mcq.csv is missing.")
        else:
            (tasks[task].shots if part == "shots" else tasks[task].tests).extend(questions)
    for name, each in tasks.items():
        if (count := len(each.tests) + len(each.shots)) != TASKS[name].rows:
            warn(f"{name} has {count:,} rows with its shots; TRAM published {TASKS[name].rows:,}.")
    return tasks
