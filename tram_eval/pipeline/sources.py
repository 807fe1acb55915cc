"""The runs that a user gave, and what to call them."""

import os
import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from tram_eval.core.inputs import show
from tram_eval.errors import DataError, SeveralRuns, UsageError
from tram_eval.reading.formats import SUFFIXES
from tram_eval.reading.history.sightings import FILE
from tram_eval.reading.opening import STDIN, list_files, list_runs
from tram_eval.reading.preview import parts_of, preview
from tram_eval.reading.read_log import ReadLog
from tram_eval.reading.runs import read_run
from tram_eval.settings import Reading, Settings

# A word with the separators after it. The dot of "4.1" separates nothing.
_WORD = re.compile(r"(?:\d\.(?=\d)|[^\s_./\\-])*(?:[\s_./\\-]+|$)")
_SEPARATORS = " _./\\-"


class Source(NamedTuple):
    """One run's files, and how to read them."""

    paths: Sequence[Path]
    settings: Settings
    name: str | None = None

    @property
    def can_be_read_twice(self) -> bool:
        """Standard input and pipes cannot."""
        paths = filter(None, (*self.paths, self.settings.reading.references))
        return all(path != STDIN and (path.is_file() or path.is_dir()) for path in paths)


def _file_name(paths: Sequence[Path]) -> str:
    name = "standard input" if paths[0] == STDIN else paths[0].name or paths[0].resolve().name
    for suffix in (".gz", *SUFFIXES):
        name = name.removesuffix(suffix) or name
    return name + (f" and {len(paths) - 1} more" if paths[1:] else "")


def names_of(sources: Sequence[Source]) -> list[str]:
    """Those given, or the files' names where they differ; else the paths, or else numbers."""
    short = [each.name or _file_name(each.paths) for each in sources]
    long = [each.name or str(each.paths[0]) for each in sources]
    for names in (short, short if sources[0].settings.host.hide_folders else long):
        if len(set(names)) == len(sources):
            return names
    return [f"{name} ({number})" for number, name in enumerate(short, 1)]


def _without_shared_words(names: Sequence[str]) -> list[str]:
    words = [list(filter(None, _WORD.findall(name))) for name in names]
    for end in (0, -1):
        while min(map(len, words)) > 1 and len({it[end].strip(_SEPARATORS) for it in words}) == 1:
            words = [each[:-1] if end else each[1:] for each in words]
    short = ["".join(each).strip(_SEPARATORS) for each in words]
    # "run 2" is a name, but "2" is not.
    is_telling = all(short) and any(re.search(r"[^\W\d_]", each) for each in short)
    return short if is_telling else list(names)


def titles_of(sources: Sequence[Source]) -> list[str]:
    """The names to print: files' names lose the words that they all begin or end with."""
    names = names_of(sources)
    own = [name for name, source in zip(names, sources, strict=True) if not source.name]
    short = dict(zip(own, _without_shared_words(own), strict=True)) if own[1:] else {}
    titles = [short.get(name, name) for name in names]
    return titles if len(set(titles)) == len(titles) else names


def spellings_of(sources: Sequence[Source]) -> dict[str, str]:
    """Map each name that a stored review may have for a run to the name that it has now."""
    names, spellings = names_of(sources), dict[str, str]()
    for each in (titles_of(sources), [_file_name(source.paths) for source in sources], names):
        spellings |= zip(each, names, strict=True) if len(set(each)) == len(each) else ()
    return spellings


def with_baseline_named(sources: Sequence[Source]) -> Sequence[Source]:
    """The user may call the baseline by its name, its title or its path."""
    writing = sources[0].settings.writing
    if writing.baseline is None:
        return sources
    given = str(writing.baseline)
    named_sources = zip(names_of(sources), sources, strict=True)
    at_path = [name for name, source in named_sources if Path(given) in source.paths]
    name = spellings_of(sources).get(given) or (at_path[0] if len(at_path) == 1 else None)
    if name is None:
        titles = ", ".join(map(show, titles_of(sources)))
        raise UsageError(f"The baseline {show(given)} is none of the runs. They are {titles}.")
    writing = replace(writing, baseline=name)
    return [each._replace(settings=replace(each.settings, writing=writing)) for each in sources]


def named(run: Path) -> tuple[str | None, Path]:
    """Split NAME=RUN, unless that is itself a file's name."""
    name, _, path = str(run).partition("=")
    if not (name.strip() and path) or os.path.exists(run):
        return None, run
    return name.strip(), Path(path).expanduser()


def _runs_in_file(source: Source) -> list[Source]:
    """The source itself, or each of the runs that its file holds."""
    [path, *others], settings, name = source
    parts = [] if others else parts_of(path, settings.reading, settings.host)
    if len(parts) < 2:
        return [source]
    are_told_apart = len({model for model, _ in parts}) == len(parts)
    names = [model if are_told_apart else f"{model}, prompt {at + 1}" for model, at in parts]
    return [
        Source([path], settings.read_with(part=part), f"{name}: {own}" if name else own)
        for part, own in zip(parts, names, strict=True)
    ]


def _reading_of(source: Source) -> Reading:
    """That of its first file, which on the page has columns of its own."""
    reading = source.settings.reading
    return reading.by_file.get(source.paths[0], reading)


def _models_columns(source: Source, wants_several: bool) -> Sequence[str]:
    """Those that were named, or else those that the survey finds in a file with several."""
    path, reading = source.paths[0], source.settings.reading
    own = _reading_of(source)
    if reading.response_columns or own.response_column or not path.is_file():
        return reading.response_columns
    try:
        seen = preview(path, own, source.settings.host, is_references=False)
    except DataError:  # Reading the run will name the fault.
        return ()
    return seen.runs if seen.runs[1:] and (wants_several or not seen.is_one_run) else ()


def _by_column(source: Source, is_alone: bool, wants_several: bool = False) -> list[Source]:
    """A run for each column of responses. A file that is not alone puts its name in front."""
    paths, settings, name = source
    columns = _models_columns(source, wants_several and is_alone)
    if len(set(columns)) < len(columns):
        raise UsageError("A column of responses is named twice. Name each once.")
    opening = "" if is_alone and not name else f"{name or _file_name(paths)}: "
    runs = []
    for column in columns:
        own = settings.read_with(response_column=column, response_columns=columns)
        runs.append(Source(paths, own, opening + column))
    return runs or [source]


def runs_apart(source: Source) -> list[Source]:
    """The source itself, or each of the runs that a column, its files or its sheets tell apart."""
    paths, settings, name = source
    if not source.can_be_read_twice:
        return [source]
    try:
        # The first row comes only once all have been looked over.
        with closing(
            read_run(paths, settings.reading, ReadLog(settings.reading, settings.host))
        ) as rows:
            next(rows, None)
    except SeveralRuns as found:
        column, values = found.column, found.values
    else:
        return [source]
    titles = [PurePath(value).name if column == FILE else value for value in values]
    opening = f"{name}: " if name else ""
    return [
        Source(paths, settings.read_with(only=(column, value)), opening + title)
        for value, title in zip(values, titles, strict=True)
    ]


def _without_ids(settings: Settings) -> Settings:
    reading = settings.reading
    by_file = {
        path: replace(own, without=own.without | {"id"}) for path, own in reading.by_file.items()
    }
    reading = replace(reading, without=reading.without | {"id"}, by_file=by_file)
    return replace(settings, reading=reading)


def _paired_by_questions(sources: list[Source]) -> list[Source]:
    """Where one run has no ids, the others' are of no use for pairing."""
    reading, host = sources[0].settings.reading, sources[0].settings.host
    are_files = all(each.paths[0].is_file() for each in sources)
    if len({each.paths[0] for each in sources}) < 2 or reading.references or not are_files:
        return sources
    try:
        roles = [preview(it.paths[0], _reading_of(it), host, False).guesses for it in sources]
    except DataError:  # Reading the run will name the fault.
        return sources
    if all("id" in each for each in roles) or not all("question" in each for each in roles):
        return sources
    return [it._replace(settings=_without_ids(it.settings)) for it in sources]


def _mixes_models(folder: Source) -> bool:
    """Then its files are parts of every run, and no run each."""
    [first, *_] = list_files(folder.paths)
    try:
        seen = preview(first, folder.settings.reading, folder.settings.host, is_references=False)
    except DataError:  # Reading the run will name the fault.
        return False
    return seen.names_several_models


def _runs_in_folder(folder: Path, settings: Settings) -> list[Source]:
    beside = [settings.reading.references, *(settings.reading.corrections or ())]
    others = {each.resolve() for each in beside if each}
    sources = [Source([it], settings) for it in list_runs(folder) if it.resolve() not in others]
    titles = titles_of(sources) if sources[1:] else [None]
    return [each._replace(name=title) for each, title in zip(sources, titles, strict=False)]


def each_run_in(given: Sequence[Source], wants_several: bool = False) -> list[Source]:
    """What was given as one run may have a column, or a provider, for each of several."""
    names = [source.name for source in given if source.name]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"Two runs are named {twice[0]!r}. Give each a name of its own.")
    is_alone = len(given) == 1
    columns = (each for source in given for each in _by_column(source, is_alone, wants_several))
    sources = [each for source in columns for each in _runs_in_file(source)]
    return _paired_by_questions(sources) if sources else []


def runs_of(
    runs: Sequence[tuple[str | None, Path]], settings: Settings, wants_several: bool = False
) -> list[Source]:
    given = [Source([path], settings, name) for name, path in runs]
    if len(runs) == 1 and runs[0][1].is_dir() and not _mixes_models(given[0]):
        given = _runs_in_folder(runs[0][1], settings)
    return each_run_in(given, wants_several)
