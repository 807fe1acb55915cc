"""Open files, folders, archives and standard input as named streams."""

import codecs
import gzip
import io
import shutil
import sys
import tempfile
import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path, PurePath
from typing import IO, Any

from tram_eval.errors import DataError
from tram_eval.settings import MB, Limits

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:  # Inspect's logs have zstd members, which the standard zipfile reads only from 3.14.
    from backports.zstd import ZstdError, zipfile

STDIN = Path("-")
SUFFIXES = (".zip", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet", ".xlsx", ".eval")
# The harnesses put summaries beside their logs.
_SUMMARIES = ("results_????-??-??T*.json", "logs.json", "listing.json", "eval-set.json")
_DAMAGE = (OSError, EOFError, zlib.error, ZstdError, zipfile.BadZipFile, NotImplementedError)


class Allowance:
    """How much more one file may unpack to, over all its layers."""

    def __init__(self, packed: int, limits: Limits) -> None:
        self.limit = max(limits.unpacked, packed * limits.unpacked_ratio)
        self.limit = min(self.limit, limits.unpacked_at_most or self.limit)
        self.spent = 0

    def spend(self, size: int, name: str) -> None:
        self.spent += size
        if self.spent > self.limit:
            raise DataError(f"{name} unpacks to more than the limit of {self.limit / MB:,.0f} MB.")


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


@dataclass(frozen=True)
class File:
    """An open file. `archive` is set for the zips that are formats: xlsx and Inspect's .eval."""

    name: str
    stream: Any
    allowance: Allowance
    limits: Limits
    warn: Callable[[str], object]
    archive: Any = None
    has_siblings: bool = False  # In its archive.

    @property
    def suffix(self) -> str:
        return _suffix(self.name)

    def starts_with(self, *magic: bytes) -> bool:
        return bool(self.stream.peek(8).startswith(magic))


def _suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def is_run_file(name: PurePath) -> bool:
    return _suffix(name.name) in SUFFIXES


def _is_summary(name: PurePath) -> bool:
    return any(fnmatch(name.name, pattern) for pattern in _SUMMARIES)


def is_hidden(name: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in name.parts)


def _choose(names: Sequence[PurePath], where: str, warn: Callable[[str], object]) -> list[PurePath]:
    visible = [name for name in sorted(names) if not is_hidden(name) and not _is_summary(name)]
    if others := [str(name) for name in visible if not is_run_file(name)]:
        more = f" and {len(others) - 3} more" if len(others) > 3 else ""
        warn(f"In {where}, these are not runs and were not read: {', '.join(others[:3])}{more}.")
    if len(others) == len(visible):
        raise DataError(
            f"{where} holds no file of responses that ends in {', '.join(sorted(SUFFIXES))}."
        )
    return list(filter(is_run_file, visible))


def list_files(paths: Sequence[Path], warn: Callable[[str], object]) -> list[Path]:
    """Replace each folder by the files in it."""
    found = []
    for path in paths:
        if path != STDIN and path.is_dir():
            inside = [each.relative_to(path) for each in path.rglob("*") if not each.is_dir()]
            found += [path / name for name in _choose(inside, str(path), warn)]
        elif path == STDIN or path.exists():
            found.append(path)
        else:
            raise DataError(f"There is no file or folder {path}.")
    return found


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or error
        raise DataError(f"{name} cannot be read, or is damaged: {cause}.") from None


@contextmanager
def seekable(file: File) -> Iterator[IO[bytes]]:
    if file.stream.seekable():
        yield file.stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file.stream, copy)
        copy.seek(0)
        yield copy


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


def is_workbook(archive: Any) -> bool:
    return "xl/workbook.xml" in archive.NameToInfo


def _unpack_zip(file: File, depth: int) -> Iterator[File]:
    members = file.archive.infolist()
    # zipfile never gives more than a member declares.
    file.allowance.spend(sum(member.file_size for member in members), file.name)
    if any(member.flag_bits & 1 for member in members):
        raise DataError(f"{file.name} has a password. Unpack it first.")
    if is_workbook(file.archive) or {"header.json", "_journal/start.json"} & {
        *file.archive.namelist()
    }:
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


_fallback = threading.local()


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    _fallback.used = True
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("tram-windows-1252", _as_windows_1252)


def _encoding(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(head) >= 4 and head[0:4:2].count(0) + head[1:4:2].count(0) == 2:  # UTF-16 with no BOM.
        return "utf-16-le" if head[0] else "utf-16-be"
    return "utf-8-sig"


def text_blocks(file: File) -> Iterator[str]:
    """Decode a file into blocks that end at a line's end, or past the limit on a record."""
    encoding = _encoding(file.stream.peek(4))
    errors = "tram-windows-1252" if encoding == "utf-8-sig" else "strict"
    text = io.TextIOWrapper(file.stream, encoding, errors, newline="")
    text._CHUNK_SIZE = MB // 4  # type: ignore[attr-defined]
    while True:
        _fallback.used = False
        try:
            block = text.read(MB // 4) + text.readline(file.limits.record)
        except UnicodeError:
            raise DataError(f"{file.name} is not valid {encoding}. Save it as UTF-8.") from None
        if _fallback.used:
            file.warn(f"{file.name} is not UTF-8, and was read as Windows-1252.")
        if not block:
            return
        yield block
