"""What to call the runs. A name is stored with a run's results, and a title is printed."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tram_eval.core.inputs import show
from tram_eval.errors import UsageError
from tram_eval.pipeline.sources import Source
from tram_eval.reading.formats import SUFFIXES
from tram_eval.reading.opening import STDIN

# A word with the separators after it. The dot of "4.1" separates nothing.
_WORD = re.compile(r"(?:\d\.(?=\d)|[^\s_./\\-])*(?:[\s_./\\-]+|$)")
_SEPARATORS = " _./\\-"
_LETTER = re.compile(r"[^\W\d_]")
_FIRST = 0
_LAST = -1


class GivenRun(NamedTuple):
    name: str | None
    path: Path


def named(run: Path) -> GivenRun:
    """Split NAME=RUN, unless that is itself a file's name."""
    name, _, path = str(run).partition("=")
    if not (name.strip() and path) or os.path.exists(run):
        return GivenRun(None, run)
    return GivenRun(name.strip(), Path(path).expanduser())


def file_name(paths: Sequence[Path]) -> str:
    first, *others = paths
    name = first.name or first.resolve().name
    if first == STDIN:
        name = "standard input"
    for suffix in (".gz", *SUFFIXES):
        name = name.removesuffix(suffix) or name
    return f"{name} and {len(others)} more" if others else name


def _all_differ(names: Sequence[str]) -> bool:
    return len(set(names)) == len(names)


def names_of(sources: Sequence[Source]) -> list[str]:
    """Those given, or the files' names where they differ; else the paths, or else numbers."""
    by_file = [source.name or file_name(source.paths) for source in sources]
    if _all_differ(by_file):
        return by_file
    by_path = [source.name or str(source.paths[0]) for source in sources]
    if _all_differ(by_path) and not sources[0].settings.host.hide_folders:
        return by_path
    return [f"{name} ({number})" for number, name in enumerate(by_file, 1)]


def _share_a_word(names: Sequence[list[str]], end: int) -> bool:
    """Whether all have one word at that end, and another beside it."""
    if any(len(words) < 2 for words in names):
        return False
    return len({words[end].strip(_SEPARATORS) for words in names}) == 1


def _without_shared_words(names: Sequence[str]) -> list[str]:
    in_words = [list(filter(None, _WORD.findall(name))) for name in names]
    for end in (_FIRST, _LAST):
        while _share_a_word(in_words, end):
            for words in in_words:
                del words[end]
    short = ["".join(words).strip(_SEPARATORS) for words in in_words]
    # "run 2" is a name, but "2" is not.
    is_telling = all(short) and any(map(_LETTER.search, short))
    return short if is_telling else list(names)


def titles_of(sources: Sequence[Source]) -> list[str]:
    """Files' names lose the words that they all begin or end with."""
    names = names_of(sources)
    of_files = [name for name, source in zip(names, sources, strict=True) if not source.name]
    if len(of_files) < 2:
        return names
    shortened = dict(zip(of_files, _without_shared_words(of_files), strict=True))
    titles = [shortened.get(name, name) for name in names]
    return titles if _all_differ(titles) else names


def spellings_of(sources: Sequence[Source]) -> dict[str, str]:
    """Map each name that a stored review may have for a run to the name that it has now.

    A review may call it by its title, by its file or by its name. Where two runs claim one
    spelling, the later of these kinds wins.
    """
    names = names_of(sources)
    file_names = [file_name(source.paths) for source in sources]
    name_of_spelling: dict[str, str] = {}
    for spellings in (titles_of(sources), file_names, names):
        if _all_differ(spellings):
            name_of_spelling.update(zip(spellings, names, strict=True))
    return name_of_spelling


def _name_of_baseline(given: str, sources: Sequence[Source]) -> str:
    if name := spellings_of(sources).get(given):
        return name
    named_sources = zip(names_of(sources), sources, strict=True)
    at_path = [name for name, source in named_sources if Path(given) in source.paths]
    if len(at_path) == 1:
        return at_path[0]
    titles = ", ".join(map(show, titles_of(sources)))
    raise UsageError(f"The baseline {show(given)} is none of the runs. They are {titles}.")


def with_baseline_named(sources: Sequence[Source]) -> Sequence[Source]:
    """The user may call the baseline by its name, its title or its path."""
    writing = sources[0].settings.writing
    if writing.baseline is None:
        return sources
    writing = replace(writing, baseline=_name_of_baseline(str(writing.baseline), sources))
    return [each._replace(settings=replace(each.settings, writing=writing)) for each in sources]
