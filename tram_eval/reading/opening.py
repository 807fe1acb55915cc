"""Open files, folders, archives and standard input as named streams."""

import gzip
import io
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path, PurePath
from typing import Any

from tram_eval.errors import DataError
from tram_eval.reading.fields import Record
from tram_eval.reading.files import File, Metered, UnpackLimit, ignore, reading, seekable, zipfile
from tram_eval.reading.formats import is_zipped_format
from tram_eval.reading.side_files import first_records, is_hidden, run_files, without_copies
from tram_eval.settings import MB, Limits

STDIN = Path("-")
_OnGap = Callable[[str], object]


def _walk(path: Path, visited: set[Path]) -> Iterator[Path]:
    """A folder's files. Links are followed, and what is reached twice is read once."""
    if (real := path.resolve()) in visited:
        return
    visited.add(real)
    if not path.is_dir():
        yield path
        return
    with reading(str(path)):
        entries = sorted(each for each in path.iterdir() if not is_hidden(PurePath(each.name)))
    for each in entries:
        yield from _walk(each, visited)


def _look(name: PurePath, limits: Limits) -> list[Record]:
    path = Path(name)
    if not path.is_file():  # A pipe can be read only once.
        return []
    return first_records(open_files(path, str(path), limits), path, path.stat().st_size)


def _files_in(folder: Path, on_gap: _OnGap) -> list[Path]:
    names = [each.relative_to(folder) for each in _walk(folder, set())]
    chosen = run_files(names, str(folder), lambda name: _look(folder / name, Limits()), on_gap)
    return [folder / name for name in chosen]


def _in_natural_order(path: Path) -> list[str | Decimal]:
    """Numbers go by their size, so that checkpoint 500 comes before 1000."""
    parts = re.split(r"(\d+(?:\.\d+)?)", path.name)
    return [Decimal(part) if at % 2 else part for at, part in enumerate(parts)]


def list_runs(folder: Path) -> list[Path]:
    """The files and folders that lie directly in a folder, and are runs or hold one."""
    inside = (each.relative_to(folder) for each in _files_in(folder, ignore))
    runs = list(dict.fromkeys(folder / each.parts[0] for each in inside))
    return sorted(distinct_files(runs, Limits()), key=_in_natural_order)


def list_files(paths: Sequence[Path], on_gap: _OnGap = ignore) -> list[Path]:
    """Replace each folder by the files in it that are parts of a run."""
    found = []
    for path in paths:
        if path != STDIN and path.is_dir():
            found += _files_in(path, on_gap)
        elif path == STDIN or path.exists():
            found.append(path)
        else:
            raise DataError(f"There is no file or folder {path}.")
    return found


def distinct_files(files: Sequence[Path], limits: Limits) -> list[Path]:
    return list(map(Path, without_copies(files, lambda name: _look(name, limits))))


def open_files(path: Path, name: str, limits: Limits, on_gap: _OnGap = ignore) -> Iterator[File]:
    """Yield the file, or each file that it packs."""
    with reading(name):
        if path == STDIN:
            unpack_limit = UnpackLimit(0, limits)

            def earn(size: int) -> None:
                unpack_limit.limit += size * limits.unpacked_ratio

            source: Any = sys.stdin.buffer
            stream = io.BufferedReader(Metered(source.readinto, earn), MB)
            yield from _unpack(File("standard input", stream, unpack_limit, limits, on_gap), 0)
        else:
            with path.open("rb", buffering=MB) as opened:
                unpack_limit = UnpackLimit(path.stat().st_size, limits)
                yield from _unpack(File(name, opened, unpack_limit, limits, on_gap), 0)


def text_of(path: Path) -> str:
    with reading(str(path)):
        files = open_files(path, str(path), Limits())
        return "".join(file.whole_text() for file in files)


def _unpack(file: File, depth: int) -> Iterator[File]:
    if not file.starts_with(b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06"):
        yield file
    elif depth == file.limits.archive_depth:
        raise DataError(f"{file.name} has archives more than {depth} deep. Unpack it first.")
    elif file.starts_with(b"PK"):
        with seekable(file) as stream, zipfile.ZipFile(stream) as archive:
            yield from _unpack_zip(replace(file, stream=stream, archive=archive), depth)
    else:
        unpacked = gzip.GzipFile(fileobj=file.stream)
        metered = Metered(unpacked.readinto, lambda size: file.unpack_limit.spend(size, file.name))
        yield from _unpack(replace(file, stream=io.BufferedReader(metered, MB)), depth + 1)


def _unpack_zip(file: File, depth: int) -> Iterator[File]:
    members = file.archive.infolist()
    # zipfile never gives more than a member declares.
    file.unpack_limit.spend(sum(member.file_size for member in members), file.name)
    if any(member.flag_bits & 1 for member in members):
        raise DataError(f"{file.name} has a password. Unpack it first.")
    if is_zipped_format(file):
        yield file
        return
    by_name = {PurePath(member.filename): member for member in members if not member.is_dir()}

    def opened(name: PurePath, has_siblings: bool = False) -> Iterator[File]:
        with file.archive.open(by_name[name]) as member:
            stream = io.BufferedReader(Metered(member.readinto), MB)
            inner = replace(file, name=f"{file.name}/{by_name[name].filename}", archive=None)
            yield from _unpack(replace(inner, stream=stream, has_siblings=has_siblings), depth + 1)

    def look(name: PurePath) -> list[Record]:
        return first_records(opened(name), name, by_name[name].file_size)

    if len(by_name) < sum(not member.is_dir() for member in members):
        raise DataError(f"{file.name} holds two files of one name. Unpack it, and keep both apart.")
    chosen = without_copies(run_files(list(by_name), file.name, look, file.on_gap), look)
    for name in sorted(chosen, key=lambda name: by_name[name].filename):
        yield from opened(name, has_siblings=len(chosen) > 1)
