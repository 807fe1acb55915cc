"""Read a run: open, flatten, check, join and deduplicate, one batch at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import SpooledTemporaryFile

from tram_eval.core.problems import Problem
from tram_eval.core.rows import refuse_mixed
from tram_eval.errors import DataError
from tram_eval.reading.account import Account
from tram_eval.reading.columns.cells import FileRows
from tram_eval.reading.columns.flattening import FlatBatch, read_flat
from tram_eval.reading.columns.roles import SETTING_OF
from tram_eval.reading.opening import list_files, open_files
from tram_eval.reading.steps.checking import Batch, Step, checked, drop_partial_options
from tram_eval.reading.steps.duplicates import SeenIds
from tram_eval.reading.steps.joining import References
from tram_eval.reading.steps.other_letters import OtherLetters
from tram_eval.reading.steps.repeats import Prompts
from tram_eval.reading.steps.retries import Failures
from tram_eval.reading.steps.samples import one_response_a_row
from tram_eval.reading.steps.unused_columns import check_options, check_references
from tram_eval.settings import MB, Settings


def read_run(paths: Sequence[Path], settings: Settings, account: Account) -> Iterator[Batch]:
    """Rows with one response each. `account` is complete once they have all been read."""
    files, seen = _own_files(paths, settings, account), SeenIds()
    with _references(settings, account) as references:
        join = [references.join] if references else []
        yield from _batches(files, join, seen, settings, account, is_references=False)
    for role in ("group", "options", "labels", "multiple", "prompt"):
        if (asked := getattr(settings, SETTING_OF[role])) and role not in account.columns:
            raise DataError(f"Neither the run nor the references have a column {asked!r}.")
    account.close()
    if references:
        references.count_absent(seen, account)


@contextmanager
def _references(settings: Settings, account: Account) -> Iterator[References | None]:
    if not settings.references:
        yield None
        return
    files = list_files([settings.references], account.warn)
    batches = _batches(files, [], SeenIds(), settings, account, is_references=True)
    with SpooledTemporaryFile(32 * MB) as store:
        yield References((batch.rows for batch in batches), store)


def _own_files(paths: Sequence[Path], settings: Settings, account: Account) -> list[Path]:
    files = list_files(paths, account.warn)
    if settings.references:  # A folder may hold the references beside the results.
        other = settings.references.resolve()
        files = [path for path in files if path in paths or path.resolve() != other]
    if len({path.resolve() for path in files}) < len(files):
        raise DataError("A file is given twice, so its rows would count twice.")
    return files


def _flat_batches(
    paths: Sequence[Path], seen: SeenIds, settings: Settings, account: Account, is_references: bool
) -> Iterator[FlatBatch]:
    failures = Failures()
    for path in paths:
        own = settings.by_file.get(path, settings)
        for opened in open_files(path, settings.shown(path), settings.limits, account.warn):
            file = replace(opened, has_siblings=opened.has_siblings or len(paths) > 1)
            is_empty = True
            for flat in map(failures.hold, read_flat(file, own, account, is_references)):
                is_empty = False
                if flat.records:
                    yield flat
            if is_empty:
                account.warn(f"{file.name} has no rows to score.")
    yield from failures.not_retried(seen)


def _batches(
    paths: Sequence[Path],
    join: Sequence[Step],
    seen: SeenIds,
    settings: Settings,
    account: Account,
    is_references: bool,
) -> Iterator[Batch]:
    def check_letters(rows: FileRows) -> None:
        if not is_references:
            rows.check_references(settings.extractor)
        elif all(rows.options):  # Or the run may bring them.
            rows.check_references(None)

    # The ids come last, so that only those of good rows are remembered.
    steps = [*join, drop_partial_options, check_letters, seen.admit]
    kinds: set[str | None] = set()
    count, limit, prompts = 0, settings.limits.rows, Prompts()
    others = OtherLetters(settings)
    for flat in _flat_batches(paths, seen, settings, account, is_references):
        batch = checked(flat, steps, account)
        kinds |= batch.rows.kinds
        try:
            refuse_mixed(kinds)
        except Problem as error:
            raise DataError(error.message.after(f"{batch.file}: ")) from None
        check_references(flat, batch, account)
        check_options(flat, batch, account)
        if not is_references:
            account.records += len(batch.places)
            prompts.count_repeats(batch)
            batch = one_response_a_row(batch)
            prompts.count_options(batch)
            prompts.remove_echoes(batch)
            others.read(batch)
            account.note_prompt_settings(batch.rows.prompt_settings)
        count += len(batch.places)
        if limit and count > limit:
            raise DataError(f"{batch.file} is over the limit of {limit:,} rows.")
        if batch.places:
            yield batch
    prompts.report(account)
    if not count:
        raise account.nothing_read()
    if not is_references:
        others.report(account)
