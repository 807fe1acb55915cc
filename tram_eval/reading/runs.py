"""Read a run as batches of rows, and account for every record that is not one of them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import tram_accuracy as metric
from tram_eval.errors import DataError
from tram_eval.reading.cells import Options, Rows, to_rows
from tram_eval.reading.columns import Columns, find_columns, is_column
from tram_eval.reading.files import File, list_files, open_files
from tram_eval.reading.formats import read_records
from tram_eval.reading.logs import Log, recognise
from tram_eval.reading.records import Broken, Place, Record, Records, where
from tram_eval.settings import Settings


@dataclass
class Account:
    """What was read from where, and what was passed over."""

    columns: dict[str, list[str]] = field(default_factory=dict)
    formats: list[str] = field(default_factory=list)
    skipped: int = 0
    first_skipped: str | None = None
    no_response: int = 0
    warnings: list[str] = field(default_factory=list)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)


class Batch(NamedTuple):
    """Rows with one response each, and where each came from."""

    rows: Rows
    file: str
    places: Sequence[Place]


class _Question(NamedTuple):
    reference: str
    options: Options
    group: str | None
    subgroup: str | None


class RunReader:
    """Iterate once for the batches; `account` is complete after that."""

    def __init__(self, paths: Sequence[Path], settings: Settings, is_references: bool = False):
        self.settings, self.is_references = settings, is_references
        self.account = Account()
        self.paths = list_files(paths, self.account.warn)
        if settings.references and settings.references.exists() and not is_references:
            # A folder may hold the references beside the results.
            own = settings.references.resolve()
            self.paths = [path for path in self.paths if path in paths or path.resolve() != own]
        if len({path.resolve() for path in self.paths}) < len(self.paths):
            raise DataError("A file is given twice, so its rows would count twice.")
        self.seen: set[Any] = set()
        self.questions: dict[str | None, _Question] | None = None

    def __iter__(self) -> Iterator[Batch]:
        settings, count = self.settings, 0
        if settings.references and not self.is_references:
            self.questions = self.read_references(settings.references)
        for path in self.paths:
            name = path.name if settings.hide_folders else str(path)
            for file in open_files(path, name, settings.limits, self.account.warn):
                before = count
                for batch in self.read_file(file):
                    count += len(batch.places)
                    if settings.limits.rows and count > settings.limits.rows:
                        raise DataError(
                            f"{name} is over the limit of {settings.limits.rows:,} rows."
                        )
                    yield batch
                if count == before:
                    self.account.warn(f"{file.name} has no rows to score.")
        if not count:
            cause = self.account.first_skipped
            cause = f" Every record is invalid. The first: {cause}" if cause else ""
            raise DataError(" ".join(self.account.warnings[-3:]) + cause)
        self.close_account()

    def read_references(self, path: Path) -> dict[str | None, _Question]:
        reader = RunReader([path], self.settings, is_references=True)
        reader.account.warnings += self.account.warnings
        questions: dict[str | None, _Question] = {}
        for rows, _, _ in reader:
            columns = (rows.references, rows.options, rows.groups, rows.subgroups)
            questions.update(zip(rows.ids, map(_Question, *columns), strict=True))
        self.account = reader.account
        return questions

    def close_account(self) -> None:
        account, settings = self.account, self.settings
        if self.is_references:
            return
        for role, asked in (("group", settings.group_by), ("options", settings.options_column)):
            if asked and role not in account.columns:
                raise DataError(f"Neither the run nor the references have a column {asked!r}.")
        if account.skipped:
            account.warn(
                f"{account.skipped:,} invalid record(s) were skipped. "
                f"The first: {account.first_skipped}"
            )
        if self.questions is not None:
            answered = {key[0] if isinstance(key, tuple) else key for key in self.seen}
            absent = [key for key in self.questions if key not in answered]
            account.no_response = len(absent)
            if absent:
                account.warn(
                    f"{len(absent):,} of {len(self.questions):,} references have no response, and "
                    f"are not in the score. The first has the id {metric._show(absent[0])}."
                )

    def reject(self, file: File, place: Place, problem: str) -> None:
        message = f"{where(file.name, place)}: {problem[0].lower()}{problem[1:].rstrip('.')}."
        if not self.settings.skip_invalid:
            raise DataError(f"{message} To pass over such records, use --skip-invalid.")
        self.account.skipped += 1
        self.account.first_skipped = self.account.first_skipped or message

    def read_file(self, file: File) -> Iterator[Batch]:
        log, columns = None, Columns()
        names: dict[str, Any] = {}
        for batch in read_records(file, partial(is_column, settings=self.settings)):
            if log is None and any(isinstance(item, dict) for item in batch.items):
                log = recognise(batch, file.name, file.has_siblings or len(self.paths) > 1)
            records, places = self.flatten(file, batch, log or Log())
            if not records or log is None:
                continue
            # A JSON file may bring a column in only after many rows.
            if not names.keys() >= set().union(*records) or not names:
                names |= dict.fromkeys(itertools.chain.from_iterable(records))
                columns = find_columns(names, file.name, self.settings, log, self.is_references)
                self.note(columns, log)
            try:
                rows = self.check(records, columns)
            except ValueError:
                rows, places = self.check_each(file, records, places, columns)
            if places:
                yield _one_response_a_row(Batch(rows, file.name, places))

    def note(self, columns: Columns, log: Log) -> None:
        for role, name in columns.used().items():
            names = self.account.columns.setdefault(role, [])
            name += " (references file)" if self.is_references else ""
            names += [name] if name not in names else []
        if log.kind not in self.account.formats and not self.is_references:
            self.account.formats.append(log.kind)

    def flatten(self, file: File, batch: Records, log: Log) -> tuple[list[Record], Sequence[Place]]:
        if type(log) is Log and set(map(type, batch.items)) == {dict}:
            return batch.items, batch.places
        records, places = [], []
        for item, place in zip(batch.items, batch.places, strict=True):
            if not isinstance(item, dict):
                stray = f"{metric._show(item)} is not a record with named fields"
                self.reject(file, place, item.problem if isinstance(item, Broken) else stray)
                continue
            try:
                record = log.flatten(item)
            except (LookupError, TypeError, AttributeError) as error:
                self.reject(file, place, f"this record lacks the shape of {log.kind} ({error!r})")
                continue
            if record is not None:
                records.append(record)
                places.append(place)
        return records, places

    def check(self, records: list[Record], columns: Columns) -> Rows:
        """Check a batch, and remember its ids only if all of it is good."""
        rows = to_rows(records, columns)
        if self.questions is not None:
            self.join(rows, self.questions)
        if any(rows.options):
            for letter, count in set(zip(rows.references, map(_count, rows.options), strict=True)):
                if count:
                    metric._check_reference(letter, ("",) * count, None)
        if columns.id:
            keys = (
                rows.ids
                if rows.samples[0] is None
                else zip(rows.ids, map(str, rows.samples), strict=True)
            )
            fresh = set(keys)
            if len(fresh) < len(records) or not self.seen.isdisjoint(fresh):
                raise ValueError(
                    f"The id {metric._show(rows.ids[0])} is a duplicate of an earlier one."
                )
            self.seen |= fresh
        return rows

    def check_each(
        self, file: File, records: list[Record], places: Sequence[Place], columns: Columns
    ) -> tuple[Rows, list[Place]]:
        good, kept = Rows([], [], [], [], [], [], [], [], []), []
        for record, place in zip(records, places, strict=True):
            try:
                row = self.check([record], columns)
            except ValueError as error:
                self.reject(file, place, str(error))
                continue
            kept.append(place)
            for name, values in vars(row).items():
                getattr(good, name).extend(values)
        return good, kept

    def join(self, rows: Rows, questions: dict[str | None, _Question]) -> None:
        for at, key in enumerate(rows.ids):
            if (question := questions.get(key)) is None:
                raise ValueError(
                    f"The id {metric._show(key)} has no reference in the references file."
                )
            own = rows.options[at]
            if (
                own
                and question.options
                and [*map(str.strip, own)] != [*map(str.strip, question.options)]
            ):
                raise ValueError("The options differ from those in the references file.")
            rows.references[at], rows.options[at] = question.reference, question.options or own
            if question.group:
                rows.groups[at], rows.subgroups[at] = question.group, question.subgroup


def _count(options: Options) -> int:
    return len(options) if options else 0


def _one_response_a_row(batch: Batch) -> Batch:
    rows = batch.rows
    if list not in {*map(type, rows.responses), *map(type, rows.finishes)}:
        return batch
    counts = [len(each) if isinstance(each, list) else 1 for each in rows.responses]
    origins = [(at, number) for at, count in enumerate(counts) for number in range(count)]
    spread = Rows(
        **{name: [values[at] for at, _ in origins] for name, values in vars(rows).items()}
    )
    for row, (at, number) in enumerate(origins):
        if isinstance(finishes := rows.finishes[at], list):
            spread.finishes[row] = finishes[number] if number < len(finishes) else None
        if counts[at] > 1:
            spread.responses[row] = rows.responses[at][number]
            spread.samples[row] = ((rows.samples[at] or 1) - 1) * counts[at] + number + 1
    return Batch(spread, batch.file, [batch.places[at] for at, _ in origins])
