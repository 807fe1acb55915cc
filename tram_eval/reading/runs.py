"""Read a run: open, flatten, survey, check, join and count each question once."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

from tram_eval.core.inputs import show
from tram_eval.core.problems import Problem
from tram_eval.core.rows import refuse_mixed
from tram_eval.errors import DataError
from tram_eval.reading.column_roles import ROLES, Join
from tram_eval.reading.fields import cells_of
from tram_eval.reading.files import Spool
from tram_eval.reading.flattening import FlatBatch, Origin, read_flat
from tram_eval.reading.history.counting_once import held_back, streamed
from tram_eval.reading.history.sightings import FILE
from tram_eval.reading.logs.batches import Batches
from tram_eval.reading.logs.layout import NO_RESPONSE
from tram_eval.reading.opening import distinct_files, list_files, open_files
from tram_eval.reading.read_log import COUNT_MISSING, SKIP_MISSING, ReadLog
from tram_eval.reading.side_files import absent_numbers
from tram_eval.reading.steps.cells import FileRows, ids_in
from tram_eval.reading.steps.checking import (
    Batch,
    Checked,
    Step,
    checked,
    count_responses,
    one_response_a_row,
)
from tram_eval.reading.steps.echoes import remove_prompts
from tram_eval.reading.steps.joining import DistinctIds, References
from tram_eval.reading.steps.script_letters import ScriptLetters
from tram_eval.reading.steps.second_keys import compare_second_keys
from tram_eval.reading.survey.describing import clauses_of
from tram_eval.reading.survey.holding import Surveyor
from tram_eval.reading.survey.plan import Plan
from tram_eval.settings import MB, Reading

_ABSENT = Plan(columns={role: role for role in ("response", "id", "rotation", "finish")})
_ABSENT_AT_ONCE = 1000
_Planned = tuple[FlatBatch, Plan]


def read_run(
    paths: Sequence[Path], reading: Reading, log: ReadLog, may_stream: bool = False
) -> Generator[Batch, None, None]:
    """Rows with one response each. `log` is complete once they have all been read.

    With `may_stream`, no row waits for the others, and a question that repeats raises HasRepeats.
    """
    flats = _flat_batches(_own_files(paths, reading, log), reading, log, False)
    if reading.only:
        flats = _only(flats, *reading.only)
    counted_once = streamed if may_stream else held_back
    with ExitStack() as stores:
        if reading.references:
            references = References(stores.enter_context(SpooledTemporaryFile(32 * MB)))
            for each in reference_rows(reading.references, reading, log):
                references.add(each)
            rows = _joined_rows(flats, references, log)
        else:
            rows = _checked_batches(_planned(flats, Surveyor(False), log), [_completing(log)], log)
        yield from _responses(counted_once(rows, log), log)
    for role in ROLES.values():
        asked = role.setting and getattr(reading, role.setting)
        if asked and role.join != Join.RUN and role.name not in log.roles:
            raise DataError(f"Neither the run nor the references have a column {asked!r}.")
    log.close()


def _joined_rows(
    flats: Iterable[FlatBatch], references: References, log: ReadLog
) -> Iterator[Checked]:
    planned = _planned(flats, Surveyor(False, references), log)
    planned = _with_absent(_numbered(planned, references), references, log.reading, log)
    has_own_keys = False
    for each in _checked_batches(planned, [references.join, _completing(log)], log):
        has_own_keys = has_own_keys or bool(each.plan.second_keys)
        yield each
    log.is_join_unchecked = references.is_by_row and not (references.is_borne_out or has_own_keys)


def _only(flats: Iterable[FlatBatch], column: str, value: str) -> Iterator[FlatBatch]:
    """The records of one run, among those of several."""
    for flat in flats:
        cells = (
            [flat.origin.name] * len(flat.records)
            if column == FILE
            else cells_of(flat.records, column)
        )
        own = [at for at, cell in enumerate(cells) if str(cell).strip() == value]
        if own:
            records, places = [flat.records[at] for at in own], [flat.places[at] for at in own]
            yield FlatBatch(records, places, flat.origin)


def _planned(flats: Iterable[FlatBatch], surveyor: Surveyor, log: ReadLog) -> Iterator[_Planned]:
    noted = None
    for flat, plan in surveyor.planned(flats):
        if plan is not noted:
            _note(plan, flat.origin, log)
            noted = plan
        yield flat, plan


def _note(plan: Plan, origin: Origin, log: ReadLog) -> None:
    is_references = "response" not in plan.columns
    for role, name in plan.named().items():
        log.roles.add(role)
        if ROLES[role].is_reported:
            log.note_column(role, f"{name} (references file)" if is_references else name)
    if mark := plan.columns.get("mark"):
        log.marks[mark] = None
    log.clauses.update(dict.fromkeys(clauses_of(plan, origin.reading.reference_as)))
    log.remarks.update(dict.fromkeys(plan.remarks))
    if origin.layout.kind not in log.formats and not is_references:
        log.formats.append(origin.layout.kind)


def _own_files(paths: Sequence[Path], reading: Reading, log: ReadLog) -> list[Path]:
    files = distinct_files(list_files(paths, log.note_gap), log.host.limits)
    if reading.references:  # A folder may hold the references beside the results.
        other = reading.references.resolve()
        files = [path for path in files if path in paths or path.resolve() != other]
    for cause in absent_numbers([path for path in files if path in paths]):
        log.note_gap(cause)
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
            for flat in read_flat(file, own, log):
                has_rows, is_empty = True, False
                yield flat
            if is_empty and left_out == log.left_out:
                empty.append(f"{file.name} has no rows to score.")
    if not has_rows:
        raise log.nothing_read(*empty[:3])
    # With references, the join finds any missing question, so an empty file needs no notice.
    for cause in empty if is_references or not reading.references else ():
        log.note_gap(cause)


def _numbered(planned: Iterable[_Planned], references: References) -> Iterator[_Planned]:
    """References with no ids can be joined only once all of the run's ids are known."""
    if references.have_ids:
        yield from planned
        return
    with Spool() as spool:
        held, ids = [], set[str]()
        for flat, plan in planned:
            ids.update(filter(None, ids_in(flat.records, plan)))
            spool.add(flat.records)
            held.append((flat._replace(records=[]), plan))
        references.take_ids(held[0][1].columns.get("id", ""), ids)
        for (flat, plan), records in zip(held, spool, strict=True):
            yield flat._replace(records=records), plan


def _with_absent(
    planned: Iterable[_Planned], references: References, reading: Reading, log: ReadLog
) -> Iterator[_Planned]:
    """The run's records, and then whatever is to become of the references that it lacks."""
    yield from planned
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
        yield FlatBatch(records, places, Origin("the run", reading)), _ABSENT


def _checked_batches(
    planned: Iterable[_Planned], steps: Sequence[Step], log: ReadLog
) -> Iterator[Checked]:
    kinds, count, limit = set[str | None](), 0, log.host.limits.rows
    for flat, plan in planned:
        each = checked(flat, plan, steps, log)
        batch = each.batch
        kinds |= batch.rows.kinds
        try:
            refuse_mixed(kinds)
        except Problem as error:
            raise DataError(error.message.after(f"{batch.file}: ")) from None
        compare_second_keys(each)
        count += count_responses(batch.rows)
        if limit and count > limit:
            raise DataError(f"{batch.file} is over the limit of {limit:,} rows.")
        log.records += len(batch.places) if "response" in plan.columns else 0
        yield each
    if not count:
        raise log.nothing_read()


def reference_rows(path: Path, reading: Reading, log: ReadLog) -> Iterator[Checked]:
    def check(rows: FileRows) -> None:
        if all(rows.options):  # Other rows may still get options from the run.
            rows.check(None)

    files = distinct_files(list_files([path], log.note_gap), log.host.limits)
    planned = _planned(_flat_batches(files, reading, log, True), Surveyor(True), log)
    # The ids come last, so that only those of good rows are remembered.
    return _checked_batches(planned, [check, DistinctIds().admit], log)


def _completing(log: ReadLog) -> Step:
    def complete(rows: FileRows) -> None:
        if rows.take_options():
            log.note_column("options", "taken from the prompts")
            log.clauses["the options from the prompts"] = None
        rows.check(log.reading.extractor)

    return complete


def _responses(planned: Iterable[tuple[Batch, Plan]], log: ReadLog) -> Iterator[Batch]:
    echoes, script_letters = 0, ScriptLetters()
    for whole, plan in planned:
        batch = one_response_a_row(whole)
        rows = batch.rows
        if plan.shows_prompts and any(rows.prompts):
            rows.questions = [it or at for it, at in zip(rows.questions, rows.prompts, strict=True)]
        echoes += remove_prompts(batch, plan)
        rows.take_labels(log.reading.extractor)
        script_letters.read(rows, plan)
        log.note_prompt_settings(rows.prompt_settings)
        yield batch
    script_letters.report(log)
    if echoes:
        log.warn(f"{echoes:,} response(s) begin with their prompt, and were read after it.")
