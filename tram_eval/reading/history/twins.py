"""Several runs in rows that have neither ids nor texts to show it."""

from collections import Counter
from pathlib import PurePath

from tram_eval.errors import DataError
from tram_eval.reading import column_names as names
from tram_eval.reading.fields import cells_of
from tram_eval.reading.history.repeats import Run, several_runs
from tram_eval.reading.history.sightings import FILE
from tram_eval.reading.side_files import stem_of
from tram_eval.reading.steps.checking import Checked
from tram_eval.reading.survey.agreement import ENOUGH_ROWS

_KEYS_COMPARED = 1000


class Twins:
    def __init__(self) -> None:
        self._keys: dict[tuple[str, str], list[str]] = {}  # The first, by a column and its value.
        self._models: dict[str, Counter[str]] = {}
        self._by_stem: dict[str, str] = {}
        self._file = ""

    def add(self, checked: Checked) -> None:
        plan, rows = checked.plan, checked.batch.rows
        self._file = checked.batch.file
        twin = self._by_stem.setdefault(stem_of(PurePath(self._file)), self._file)
        if twin != self._file:
            raise DataError(f"{twin} and {self._file} may be one run in two formats. Give one.")
        self._note_keys(FILE, self._file, rows.references)
        if "task" in plan.traits:
            for task, reference in zip(rows.groups, rows.references, strict=True):
                self._note_keys("task", task or "", [reference])
        for name in filter(names.names_a_model, plan.traits):
            cells = filter(None, cells_of(checked.sound_records, name))
            self._models.setdefault(name, Counter()).update(str(cell).strip() for cell in cells)

    def _note_keys(self, column: str, value: str, references: list[str]) -> None:
        keys = self._keys.setdefault((column, value), [])
        keys += references[: _KEYS_COMPARED - len(keys)]

    def refuse(self) -> None:
        parts: dict[tuple[str, ...], Counter[str]] = {}
        for (column, value), keys in self._keys.items():
            if len(keys) >= ENOUGH_ROWS and len(set(keys)) > 1:
                parts.setdefault((column, *keys), Counter())[value] += 1
        alike = [(column, values) for (column, *_), values in parts.items()]
        for column, values in (*self._models.items(), *alike):
            if len(values) > 1:
                run = Run(values.total(), values.total(), False, {column: values})
                raise several_runs(column, run, self._file, is_sure=column in self._models)
