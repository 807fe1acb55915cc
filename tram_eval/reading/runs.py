"""Read a run: open, flatten, check, join and deduplicate, one batch at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePath
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from tram_eval.core.inputs import show
from tram_eval.core.problems import Problem
from tram_eval.core.rows import refuse_mixed
from tram_eval.errors import DataError
from tram_eval.reading.column_roles import ROLES, Join
from tram_eval.reading.files import Spool
from tram_eval.reading.flattening import FlatBatch, Origin, read_flat
from tram_eval.reading.logs.batches import Batches
from tram_eval.reading.logs.layout import FAILED, NO_RESPONSE, REQUEST
from tram_eval.reading.opening import distinct_files, list_files, open_files
from tram_eval.reading.read_log import COUNT_MISSING, SKIP_MISSING, ReadLog
from tram_eval.reading.side_files import stem_of
from tram_eval.reading.steps.cells import FileRows, ids_in
from tram_eval.reading.steps.checking import Batch, SeenQuestions, Step, checked, one_response_a_row
from tram_eval.reading.steps.echoes import remove_prompts
from tram_eval.reading.steps.joining import References
from tram_eval.reading.steps.script_letters import ScriptLetters
from tram_eval.reading.steps.second_keys import compare_second_keys
from tram_eval.reading.survey.describing import clauses_of
from tram_eval.reading.survey.holding import Surveyor
from tram_eval.reading.survey.plan import Plan
from tram_eval.settings import MB, Reading

_ABSENT = Plan(columns={role: role for role in ("response", "id", "rotation", "finish")})
_ABSENT_AT_ONCE = 1000
_Planned = tuple[FlatBatch, Plan]


class Checked(NamedTuple):
    """A batch of records, how they were read, and the rows of those that were sound."""

    flat: FlatBatch
    plan: Plan
    batch: Batch


def read_run(paths: Sequence[Path], reading: Reading, log: ReadLog) -> Iterator[Batch]:
    """Rows with one response each. `log` is complete once they have all been read."""
    flats = _retried(_flat_batches(_own_files(paths, reading, log), reading, log, False))
    with ExitStack() as stores:
        if reading.references:
            references = References(stores.enter_context(SpooledTemporaryFile(32 * MB)))
            for each in reference_rows(reading.references, reading, log):
                references.add(*each)
            planned = _planned(flats, Surveyor(False, references), log)
            planned = _with_absent(_numbered(planned, references), references, reading, log)
            yield from _responses(planned, [references.join], reading, log)
        else:
            yield from _responses(_planned(flats, Surveyor(False), log), [], reading, log)
    for role in ROLES.values():
        asked = role.setting and getattr(reading, role.setting)
        if asked and role.join != Join.RUN and role.name not in log.roles:
            raise DataError(f"Neither the run nor the references have a column {asked!r}.")
    log.close()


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
    seen, kinds = SeenQuestions(), set[str | None]()
    count, limit, by_stem = 0, log.host.limits.rows, dict[str, str]()
    for flat, plan in planned:
        # The ids come last, so that only those of good rows are remembered.
        batch = checked(flat, plan, [*steps, seen.admit], log)
        kinds |= batch.rows.kinds
        try:
            refuse_mixed(kinds)
        except Problem as error:
            raise DataError(error.message.after(f"{batch.file}: ")) from None
        twin = by_stem.setdefault(stem_of(PurePath(batch.file)), batch.file)
        if twin != batch.file and "id" not in plan.columns:
            raise DataError(f"{twin} and {batch.file} may be one run in two formats. Give one.")
        compare_second_keys(flat, plan, batch)
        spread = one_response_a_row(batch)
        count += len(spread.places)
        if limit and count > limit:
            raise DataError(f"{batch.file} is over the limit of {limit:,} rows.")
        log.records += len(batch.places) if "response" in plan.columns else 0
        yield Checked(flat, plan, spread)
    if not count:
        raise log.nothing_read()
    seen.refuse_repeated_set()


def reference_rows(path: Path, reading: Reading, log: ReadLog) -> Iterator[Checked]:
    def check(rows: FileRows) -> None:
        if all(rows.options):  # Other rows may still get options from the run.
            rows.check(None)

    files = distinct_files(list_files([path], log.note_gap), log.host.limits)
    planned = _planned(_flat_batches(files, reading, log, True), Surveyor(True), log)
    return _checked_batches(planned, [check], log)


def _responses(
    planned: Iterable[_Planned], steps: Sequence[Step], reading: Reading, log: ReadLog
) -> Iterator[Batch]:
    def complete(rows: FileRows) -> None:
        if rows.take_options():
            log.note_column("options", "taken from the prompts")
            log.clauses["the options from the prompts"] = None
        rows.check(reading.extractor)

    echoes, script_letters = 0, ScriptLetters()
    for flat, plan, batch in _checked_batches(planned, [*steps, complete], log):
        if not (rows := batch.rows):
            continue
        if "question" not in flat.origin.reading.without and any(rows.prompts):
            rows.questions = [it or at for it, at in zip(rows.questions, rows.prompts, strict=True)]
        echoes += remove_prompts(batch, plan)
        rows.take_labels(reading.extractor)
        script_letters.read(rows, plan)
        log.note_prompt_settings(rows.prompt_settings)
        yield batch
    script_letters.report(log)
    if echoes:
        log.warn(f"{echoes:,} response(s) begin with their prompt, and were read after it.")
