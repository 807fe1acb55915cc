"""A first look at a file: its sheets, its first records, and what the survey makes of it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tram_eval.errors import ColumnError, DataError
from tram_eval.reading.column_names import names_a_model
from tram_eval.reading.column_roles import SETTING_OF, is_column
from tram_eval.reading.fields import Record, cells_of, dotted
from tram_eval.reading.files import suffix_of
from tram_eval.reading.flattening import FlatBatch, flat_records, read_flat
from tram_eval.reading.formats import workbooks
from tram_eval.reading.logs.layout import PART
from tram_eval.reading.opening import open_files
from tram_eval.reading.read_log import ReadLog
from tram_eval.reading.survey.holding import Surveyor, opening_of
from tram_eval.reading.survey.plan import Ambiguity, Plan
from tram_eval.settings import Host, Reading

_ROLE_OF = {setting: role for role, setting in SETTING_OF.items()}
_SHOWN_RECORDS = 3


class Preview(NamedTuple):
    sheets: list[str]
    names: list[str]
    records: list[Record]
    guesses: dict[str, str]  # By role, and for "sheet".
    questions: set[str]  # The roles that a person must settle.
    runs: tuple[str, ...]  # The columns that each hold a model's responses.
    is_one_run: bool
    names_several_models: bool  # In a column of the models' names.


def _forgiving_log(reading: Reading, host: Host) -> ReadLog:
    """Bad records are passed over here, since scoring the file will name them."""
    return ReadLog(replace(reading, skip_invalid=True), host)


def _outcome(batches: list[FlatBatch], is_references: bool) -> Plan | Ambiguity:
    try:
        return Surveyor(is_references).first_look(batches)
    except ColumnError as error:
        role = _ROLE_OF[error.message.hints[0].setting]
        return Ambiguity(question=error.message, open_roles=frozenset({role}))


def _names_several_models(batches: list[FlatBatch]) -> bool:
    records = [record for batch in batches for record in batch.records]
    columns = filter(names_a_model, records[0]) if records else ()
    return any(len(set(map(str, filter(None, cells_of(records, it))))) > 1 for it in columns)


def preview(path: Path, reading: Reading, host: Host, is_references: bool) -> Preview:
    if len(parts := parts_of(path, reading, host)) > 1:
        reading = replace(reading, part=parts[0])
    for file in open_files(path, host.shown(path), host.limits):
        sheets: list[str] = []
        likely = [[""]]
        if file.has_member(workbooks.MEMBER):
            sheets, likely = workbooks.sheets_of(file, partial(is_column, reading=reading))
        on_a_sheet = replace(reading, sheet=reading.sheet or likely[0][0])
        batches = list(opening_of(read_flat(file, on_a_sheet, _forgiving_log(reading, host))))
        if not batches and not sheets:
            continue
        records = [dotted(record) for batch in batches[:1] for record in batch.records]
        names = dict.fromkeys(name for record in records for name in record if name[:1] not in "\0")
        outcome = _outcome(batches, is_references) if batches else Plan(columns={})
        questions = set(outcome.open_roles) if isinstance(outcome, Ambiguity) else set()
        guesses = outcome.named() if isinstance(outcome, Plan) else dict(outcome.settled)
        return Preview(
            sheets=sheets,
            names=list(names),
            records=records[:_SHOWN_RECORDS],
            guesses=guesses | {"sheet": ", ".join(likely[0])},
            questions=questions | ({"sheet"} if likely[1:] else set()),
            runs=outcome.runs,
            names_several_models=_names_several_models(batches),
            is_one_run="response" not in questions,
        )
    raise DataError(f"{host.shown(path)} has no rows to score.")


def parts_of(path: Path, reading: Reading, host: Host) -> list[tuple[str, int]]:
    """The runs in a file whose layout may hold several."""
    parts: set[tuple[str, int]] = set()
    if suffix_of(path.name) not in (".json", ".jsonl") or not path.is_file():
        return []
    for file in open_files(path, host.shown(path), host.limits):
        for batch, _ in flat_records(file, reading, _forgiving_log(reading, host)):
            if PART not in batch.items[0]:
                return []
            parts.update(record[PART] for record in batch.items)
    return sorted(parts, key=lambda part: part[1])
