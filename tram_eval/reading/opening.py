"""Open files, folders, archives and standard input as named streams."""

import gzip
import io
import sys
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatch
from itertools import filterfalse
from pathlib import Path, PurePath
from typing import Any

from tram_eval.errors import DataError
from tram_eval.reading.formats.known import SUFFIXES, is_zipped_format, read_records
from tram_eval.reading.io.files import Allowance, File, reading, seekable, suffix_of, zipfile
from tram_eval.reading.logs.known import LAYOUTS
from tram_eval.settings import MB, Limits

STDIN = Path("-")
# Columns that only `--rows` and `--review` write.
_OUR_COLUMNS = ({"subgroup", "evidence", "verdict"}, {"digest", "correction"})


class _Metered(io.RawIOBase):
    """Read a stream through a callback that sees the size of every read."""

    def __init__(self, stream: Any, meter: Callable[[int], object]) -> None:
        self.stream, self.meter = stream, meter

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self.stream.readinto(buffer)
        self.meter(size)
        return size


def is_run_file(name: PurePath) -> bool:
    return suffix_of(name.name) in SUFFIXES


def _is_summary(name: PurePath, names: Container[PurePath]) -> bool:
    return any(
        any(fnmatch(name.name, pattern) for pattern in each.summaries)
        or (each.sole_file not in (None, name.name) and name.parent / str(each.sole_file) in names)
        for each in LAYOUTS
    )


def is_hidden(name: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in name.parts)


def _choose(names: Sequence[PurePath], where: str, warn: Callable[[str], object]) -> list[PurePath]:
    known = set(names)
    visible = [name for name in sorted(names) if not (is_hidden(name) or _is_summary(name, known))]
    if others := [str(name) for name in visible if not is_run_file(name)]:
        more = f" and {len(others) - 3} more" if len(others) > 3 else ""
        warn(f"In {where}, these are not runs and were not read: {', '.join(others[:3])}{more}.")
    if len(others) == len(visible):
        raise DataError(
            f"{where} holds no file of responses that ends in {', '.join(sorted(SUFFIXES))}."
        )
    return list(filter(is_run_file, visible))


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """A folder's files. Links are followed, and a folder reached twice is read once."""
    if (real := folder.resolve()) not in visited:
        visited.add(real)
        with reading(str(folder)):
            entries = sorted(
                each for each in folder.iterdir() if not is_hidden(PurePath(each.name))
            )
        for each in entries:
            yield from _walk(each, visited) if each.is_dir() else [each]


def _is_our_output(path: Path) -> bool:
    """Whether it is a rows or a review file, which is a result and no part of a run."""
    if path.suffix.lower() not in (".csv", ".jsonl", ".xlsx") or not path.is_file():
        return False
    with suppress(DataError):  # Reading the run will name the fault.
        for file in open_files(path, str(path), Limits(), warn=lambda _: None):
            batch = next(read_records(file, set().union(*_OUR_COLUMNS).__contains__), None)
            first = batch and batch.items[0]
            return isinstance(first, dict) and any(each <= first.keys() for each in _OUR_COLUMNS)
    return False


def list_runs(folder: Path) -> list[Path]:
    """The files and folders that lie directly in a folder, and are runs or hold one."""
    inside = (each.relative_to(folder) for each in list_files([folder], warn=lambda _: None))
    return list(dict.fromkeys(folder / each.parts[0] for each in inside))


def list_files(paths: Sequence[Path], warn: Callable[[str], object]) -> list[Path]:
    """Replace each folder by the files in it."""
    found = []
    for path in paths:
        if path != STDIN and path.is_dir():
            files = filterfalse(_is_our_output, _walk(path, set()))
            inside = [each.relative_to(path) for each in files]
            found += [path / name for name in _choose(inside, str(path), warn)]
        elif path == STDIN or path.exists():
            found.append(path)
        else:
            raise DataError(f"There is no file or folder {path}.")
    return found


def open_files(
    path: Path, name: str, limits: Limits, warn: Callable[[str], object]
) -> Iterator[File]:
    """Yield the file, or each file that it packs."""
    with reading(name):
        if path == STDIN:
            allowance = Allowance(0, limits)

            def earn(size: int) -> None:
                allowance.limit += size * limits.unpacked_ratio

            stream = io.BufferedReader(_Metered(sys.stdin.buffer, earn), MB)
            yield from _unpack(File("standard input", stream, allowance, limits, warn), 0)
        else:
            with path.open("rb", buffering=MB) as opened:
                allowance = Allowance(path.stat().st_size, limits)
                yield from _unpack(File(name, opened, allowance, limits, warn), 0)


def text_of(path: Path) -> str:
    with reading(str(path)):
        files = open_files(path, str(path), Limits(), warn=lambda _: None)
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
        metered = _Metered(unpacked, lambda size: file.allowance.spend(size, file.name))
        yield from _unpack(replace(file, stream=io.BufferedReader(metered, MB)), depth + 1)


def _unpack_zip(file: File, depth: int) -> Iterator[File]:
    members = file.archive.infolist()
    # zipfile never gives more than a member declares.
    file.allowance.spend(sum(member.file_size for member in members), file.name)
    if any(member.flag_bits & 1 for member in members):
        raise DataError(f"{file.name} has a password. Unpack it first.")
    if is_zipped_format(file):
        yield file
        return
    names = [PurePath(member.filename) for member in members if not member.is_dir()]
    chosen = set(_choose(names, file.name, file.warn))
    for member in sorted(members, key=lambda member: member.filename):
        if PurePath(member.filename) in chosen:
            with file.archive.open(member) as opened:
                stream = io.BufferedReader(_Metered(opened, lambda size: None), MB)
                inner = replace(file, name=f"{file.name}/{member.filename}", archive=None)
                yield from _unpack(
                    replace(inner, stream=stream, has_siblings=len(chosen) > 1), depth + 1
                )
