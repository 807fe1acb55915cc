"""Find the runs in what a user gave. A folder or a file may hold several."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PurePath

from tram_eval.errors import DataError, SeveralRuns, UsageError
from tram_eval.pipeline.run_names import GivenRun, file_name, titles_of
from tram_eval.pipeline.sources import Source
from tram_eval.reading.history.sightings import FILE
from tram_eval.reading.opening import list_files, list_runs
from tram_eval.reading.preview import Preview, parts_of, preview
from tram_eval.reading.read_log import ReadLog
from tram_eval.reading.runs import read_run
from tram_eval.settings import Reading, Settings


def _first_look(source: Source) -> Preview | None:
    """None for a file with a fault, which reading the run will name."""
    try:
        return preview(
            source.paths[0], source.first_reading, source.settings.host, is_references=False
        )
    except DataError:
        return None


def _name_within(whole: str | None, part: str) -> str:
    return f"{whole}: {part}" if whole else part


def _by_provider(source: Source) -> list[Source]:
    """The source itself, or a run for each provider and prompt in its file."""
    paths, settings, name = source
    if len(paths) > 1:
        return [source]
    parts = parts_of(paths[0], settings.reading, settings.host)
    if len(parts) < 2:
        return [source]
    providers_differ = len({provider for provider, _ in parts}) == len(parts)
    runs = []
    for provider, prompt in parts:
        title = provider if providers_differ else f"{provider}, prompt {prompt + 1}"
        own = settings.read_with(part=(provider, prompt))
        runs.append(Source(paths, own, _name_within(name, title)))
    return runs


def _models_columns(source: Source, wants_several: bool) -> Sequence[str]:
    """Those that were named, or else those that the survey finds in a file with several."""
    named = source.settings.reading.response_columns
    if named or source.first_reading.response_column or not source.paths[0].is_file():
        return named
    seen = _first_look(source)
    if seen is None or len(seen.runs) < 2:
        return ()
    return seen.runs if wants_several or not seen.is_one_run else ()


def _by_column(source: Source, is_alone: bool, wants_several: bool) -> list[Source]:
    """A run for each column of responses. A file that is not alone puts its name in front."""
    paths, settings, name = source
    columns = _models_columns(source, wants_several and is_alone)
    if len(set(columns)) < len(columns):
        raise UsageError("A column of responses is named twice. Name each once.")
    if not name and not is_alone:
        name = file_name(paths)
    runs = []
    for column in columns:
        own = settings.read_with(response_column=column, response_columns=columns)
        runs.append(Source(paths, own, _name_within(name, column)))
    return runs or [source]


def _several_runs_in(source: Source) -> SeveralRuns | None:
    reading = source.settings.reading
    log = ReadLog(reading, source.settings.host)
    try:
        with closing(read_run(source.paths, reading, log)) as batches:
            next(batches, None)  # The first row comes only once all have been looked over.
    except SeveralRuns as found:
        return found
    return None


def runs_apart(source: Source) -> list[Source]:
    """The source itself, or each of the runs that a column, its files or its sheets tell apart."""
    found = _several_runs_in(source) if source.can_be_read_twice else None
    if found is None:
        return [source]
    runs = []
    for value in found.values:
        title = PurePath(value).name if found.column == FILE else value
        own = source.settings.read_with(only=(found.column, value))
        runs.append(Source(source.paths, own, _name_within(source.name, title)))
    return runs


def _without_ids(reading: Reading) -> Reading:
    by_file = {path: _without_ids(own) for path, own in reading.by_file.items()}
    return replace(reading, without=reading.without | {"id"}, by_file=by_file)


def _must_pair_by_questions(sources: Sequence[Source]) -> bool:
    """Where one run has no ids, the others' are of no use for pairing."""
    files = {source.paths[0] for source in sources}
    if len(files) < 2 or not all(file.is_file() for file in files):
        return False
    if sources[0].settings.reading.references:
        return False
    all_have_ids = True
    for source in sources:
        seen = _first_look(source)
        if seen is None or "question" not in seen.guesses:
            return False
        all_have_ids &= "id" in seen.guesses
    return not all_have_ids


def each_run_in(given: Sequence[Source], wants_several: bool = False) -> list[Source]:
    """What was given as one run may have a column, or a provider, for each of several."""
    names = [source.name for source in given if source.name]
    for name in names:
        if names.count(name) > 1:
            raise UsageError(f"Two runs are named {name!r}. Give each a name of its own.")
    runs = []
    for source in given:
        for column in _by_column(source, len(given) == 1, wants_several):
            runs += _by_provider(column)
    if _must_pair_by_questions(runs):
        for at, run in enumerate(runs):
            settings = replace(run.settings, reading=_without_ids(run.settings.reading))
            runs[at] = run._replace(settings=settings)
    return runs


def _mixes_models(folder: Path, settings: Settings) -> bool:
    """Then its files are parts of every run, and no run each."""
    seen = _first_look(Source(list_files([folder]), settings))
    return seen is not None and seen.names_several_models


def _runs_in_folder(folder: Path, settings: Settings) -> list[Source]:
    beside = [settings.reading.references, *(settings.reading.corrections or ())]
    no_runs = {path.resolve() for path in beside if path}
    paths = [path for path in list_runs(folder) if path.resolve() not in no_runs]
    sources = [Source([path], settings) for path in paths]
    if len(sources) < 2:
        return sources
    titles = titles_of(sources)
    return [source._replace(name=title) for source, title in zip(sources, titles, strict=True)]


def runs_of(
    runs: Sequence[GivenRun], settings: Settings, wants_several: bool = False
) -> list[Source]:
    given = [Source([run.path], settings, run.name) for run in runs]
    if len(runs) == 1:
        [only] = runs
        if only.path.is_dir() and not _mixes_models(only.path, settings):
            given = _runs_in_folder(only.path, settings)
    return each_run_in(given, wants_several)
