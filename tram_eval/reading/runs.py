"""Read a run: open, flatten, check, join and deduplicate, one batch at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePath
from tempfile import SpooledTemporaryFile
from typing import Any

from tram_eval.core.inputs import show
from tram_eval.core.problems import Problem
from tram_eval.core.rows import refuse_mixed
from tram_eval.errors import DataError
from tram_eval.reading.column_names import SETTING_OF
from tram_eval.reading.columns.cells import FileRows, ids_in
from tram_eval.reading.columns.finding import Columns
from tram_eval.reading.columns.flattening import FlatBatch, read_flat
from tram_eval.reading.files import Spool
from tram_eval.reading.logs.batches import Batches
from tram_eval.reading.logs.layout import FAILED, NO_RESPONSE, REQUEST
from tram_eval.reading.opening import distinct_files, list_files, open_files
from tram_eval.reading.read_log import COUNT_MISSING, SKIP_MISSING, ReadLog
from tram_eval.reading.side_files import stem_of
from tram_eval.reading.steps.checking import Batch, SeenQuestions, Step, checked, one_response_a_row
from tram_eval.reading.steps.joining import References
from tram_eval.reading.steps.other_columns import OtherColumns, OtherLetters
from tram_eval.settings import MB, Reading

_ABSENT = Columns("response", id="id", rotation="rotation", finish="finish")
_ABSENT_AT_ONCE = 1000


def read_run(paths: Sequence[Path], reading: Reading, log: ReadLog) -> Iterator[Batch]:
    """Rows with one response each. `log` is complete once they have all been read."""
    flats = _retried(_flat_batches(_own_files(paths, reading, log), reading, log, False))
    with ExitStack() as stores:
        steps: list[Step] = []
        if reading.references:
            store = stores.enter_context(SpooledTemporaryFile(32 * MB))
            references = References(reference_rows(reading.references, reading, log), store)
            flats = _with_absent(_numbered(flats, references), references, reading, log)
            steps.append(references.join)
        yield from _responses(flats, steps, reading, log)
    for role in ("group", "options", "labels", "multiple", "prompt"):
        if (asked := getattr(reading, SETTING_OF[role])) and role not in log.columns:
            raise DataError(f"Neither the run nor the references have a column {asked!r}.")
    log.close()


def _own_files(paths: Sequence[Path], reading: Reading, log: ReadLog) -> list[Path]:
    files = distinct_files(list_files(paths, log.note_gap), log.host.limits)
    if reading.references:  # A folder may hold the references beside the results.
        other = reading.references.resolve()
        files = [path for path in files if path in paths or path.resolve() != other]
    if len({path.resolve() for path in files}) < len(files):
        raise DataError("A file is given twice, so its rows would count twice.")
    return files


def _flat_batches(
    paths: Sequence[Path], reading: Reading, log: ReadLog, is_references: bool
) -> Iterator[FlatBatch]:
    empty, has_rows, memory = [], False, dict[Any, Any]()
    for path in paths:
        own = reading.by_file.get(path, reading)
        for opened in open_files(path, log.host.shown(path), log.host.limits, log.note_gap):
            has_siblings = opened.has_siblings or len(paths) > 1
            file = replace(opened, has_siblings=has_siblings, memory=memory)
            left_out, is_empty = log.left_out, True
            for flat in read_flat(file, own, log, is_references):
                has_rows, is_empty = True, False
                yield flat
            if is_empty and left_out == log.left_out:
                empty.append(f"{file.name} has no rows to score.")
    if not has_rows:
        raise log.nothing_read(*empty[:3])
    # With references, the join finds any missing question, so an empty file needs no notice.
    for cause in empty if is_references or not reading.references else ():
        log.note_gap(cause)


def _retried(flats: Iterable[FlatBatch]) -> Iterator[FlatBatch]:
    """Failed requests come last, since a retry that replaces one may come before or after it."""
    failures: dict[str, FlatBatch] = {}
    succeeded = set()
    for flat in flats:
        if FAILED in flat.records[0]:
            records, places = [], []
            for record, place in zip(flat.records, flat.places, strict=True):
                if record[FAILED] and REQUEST in record:
                    alone = flat._replace(records=[record], places=[place])
                    failures.setdefault(record[REQUEST], alone)
                else:
                    succeeded.add(record.get(REQUEST))
                    records.append(record)
                    places.append(place)
            flat = flat._replace(records=records, places=places)
        if flat.records:
            yield flat
    yield from (flat for request, flat in failures.items() if request not in succeeded)


def _numbered(flats: Iterable[FlatBatch], references: References) -> Iterator[FlatBatch]:
    """References with no ids can be joined only once all of the run's ids are known."""
    if references.have_ids:
        yield from flats
        return
    with Spool() as spool:
        held, ids = [], set[str]()
        for flat in flats:
            ids.update(ids_in(flat))
            spool.add(flat.records)
            held.append(flat._replace(records=[]))
        references.take_ids(ids)
        for flat, records in zip(held, spool, strict=True):
            yield flat._replace(records=records)


def _with_absent(
    flats: Iterable[FlatBatch], references: References, reading: Reading, log: ReadLog
) -> Iterator[FlatBatch]:
    """The run's records, and then whatever is to become of the references that it lacks."""
    yield from flats
    absent = references.unanswered()
    log.no_response = len(absent)
    if not log.records:
        raise log.nothing_read()
    if absent and not reading.missing:
        cause = (
            f"{len(absent):,} of {len(references):,} references have no response. The first has "
            f"the id {show(absent[0]['id'])}."
        )
        if Batches.kind in log.formats:
            cause += " OpenAI puts failed requests in an error file: score it with the results."
        raise DataError(cause, COUNT_MISSING, SKIP_MISSING)
    for start in range(0, len(absent) if reading.missing == "wrong" else 0, _ABSENT_AT_ONCE):
        part = absent[start : start + _ABSENT_AT_ONCE]
        records = [each | {"response": "", "finish": NO_RESPONSE} for each in part]
        places = [f"absent row {start + number}" for number in range(1, len(part) + 1)]
        yield FlatBatch(records, _ABSENT, "the run", places, reading, has_lists=True)


def _checked_batches(
    flats: Iterable[FlatBatch], steps: Sequence[Step], reading: Reading, log: ReadLog
) -> Iterator[tuple[FlatBatch, Batch]]:
    seen, kinds = SeenQuestions(), set[str | None]()
    count, limit, by_stem = 0, log.host.limits.rows, dict[str, str]()
    for flat in flats:
        # The ids come last, so that only those of good rows are remembered.
        batch = checked(flat, [*steps, seen.admit], log)
        kinds |= batch.rows.kinds
        try:
            refuse_mixed(kinds)
        except Problem as error:
            raise DataError(error.message.after(f"{batch.file}: ")) from None
        twin = by_stem.setdefault(stem_of(PurePath(batch.file)), batch.file)
        if twin != batch.file and not flat.columns.id:
            raise DataError(f"{twin} and {batch.file} may be one run in two formats. Give one.")
        if batch.places:
            spread = one_response_a_row(batch)
            count += len(spread.places)
            if limit and count > limit:
                raise DataError(f"{batch.file} is over the limit of {limit:,} rows.")
            log.records += len(batch.places) if flat.columns.response else 0
            yield flat, spread
    if not count:
        raise log.nothing_read()
    seen.refuse_repeated_set()


def reference_rows(path: Path, reading: Reading, log: ReadLog) -> Iterator[FileRows]:
    def check(rows: FileRows) -> None:
        if all(rows.options):  # Other rows may still get options from the run.
            rows.check(None)

    files = distinct_files(list_files([path], log.note_gap), log.host.limits)
    flats = _flat_batches(files, reading, log, True)
    other_columns = OtherColumns()
    for flat, batch in _checked_batches(flats, [check], reading, log):
        other_columns.add(flat, batch)
        batch.rows.records = flat.records
        yield batch.rows


def _responses(
    flats: Iterable[FlatBatch], steps: Sequence[Step], reading: Reading, log: ReadLog
) -> Iterator[Batch]:
    def complete(rows: FileRows) -> None:
        if rows.take_options():
            log.note_column("options", "taken from the prompts")
        rows.check(reading.extractor)

    echoes, other_columns, other_letters = 0, OtherColumns(), OtherLetters(reading)
    for flat, batch in _checked_batches(flats, [*steps, complete], reading, log):
        rows = batch.rows
        echoes += rows.remove_echoes()
        other_columns.add(flat, batch)
        other_letters.read(batch)
        rows.take_labels(reading.extractor)
        if "question" not in flat.reading.without and any(rows.prompts):
            rows.questions = [it or at for it, at in zip(rows.questions, rows.prompts, strict=True)]
        log.note_prompt_settings(rows.prompt_settings)
        yield batch
    other_columns.close()
    other_letters.report(log)
    if echoes:
        log.warn(f"{echoes:,} response(s) begin with their prompt, and were read after it.")
