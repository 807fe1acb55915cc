"""An open file: its bytes, its text, and how much it may unpack to."""

import io
import pickle
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import IO, Any

from tram_eval.errors import DataError
from tram_eval.settings import MB, Limits

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:  # Inspect's logs have zstd members, which the standard zipfile reads only from 3.14.
    from backports.zstd import ZstdError, zipfile

_DAMAGE = (OSError, EOFError, zlib.error, ZstdError, zipfile.BadZipFile, NotImplementedError)
_BLOCK = MB // 4


def ignore(_: object) -> None:
    pass


class Metered(io.RawIOBase):
    """A stream that is read through a function, with a callback that sees each read's size."""

    def __init__(self, read: Callable[[Any], int], meter: Callable[[int], object] = ignore) -> None:
        self._read, self._meter = read, meter

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._read(buffer)
        self._meter(size)
        return size


class Spool(AbstractContextManager["Spool"]):
    """Items that wait in a temporary file until all of them have been seen."""

    def __init__(self) -> None:
        self._store, self._count = tempfile.TemporaryFile(), 0  # noqa: SIM115

    def add(self, item: Any) -> None:
        try:
            pickle.dump(item, self._store)
        except RecursionError:
            raise DataError("A record is nested past the limit of some hundred levels.") from None
        self._count += 1

    def __iter__(self) -> Iterator[Any]:
        self._store.seek(0)
        return (pickle.load(self._store) for _ in range(self._count))

    def __exit__(self, *_: object) -> None:
        self._store.close()


class UnpackLimit:
    """How much more one file may unpack to, over all its layers."""

    def __init__(self, packed: int, limits: Limits) -> None:
        self.limit = max(limits.unpacked, packed * limits.unpacked_ratio)
        self.limit = min(self.limit, limits.unpacked_at_most or self.limit)
        self.spent = 0

    def spend(self, size: int, name: str) -> None:
        self.spent += size
        if self.spent > self.limit:
            raise DataError(f"{name} unpacks to more than the limit of {self.limit / MB:,.0f} MB.")


@dataclass(frozen=True)
class File:
    """An open file. `archive` is set for the zips that are formats: xlsx and Inspect's .eval."""

    name: str
    stream: Any
    unpack_limit: UnpackLimit
    limits: Limits
    on_gap: Callable[[str], object]  # It is told why the run may lack questions.
    archive: Any = None
    has_siblings: bool = False  # In its archive or its run.
    sheet: str | None = None
    encoding: str | None = None  # Of text that is not Unicode.
    on_encoding: Callable[[str], object] = ignore  # It is told of any other than Unicode.
    memory: dict[Any, Any] = field(default_factory=dict)  # What a layout keeps between files.

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    def starts_with(self, *magic: bytes) -> bool:
        return bool(self.stream.peek(8).startswith(magic))

    def has_member(self, *names: str) -> bool:
        return bool(self.archive) and any(name in self.archive.NameToInfo for name in names)

    @cached_property
    def text(self) -> tuple[str, Iterator[str]]:
        """The first block of text, and the later ones."""
        blocks = self._text_blocks()
        return next(blocks, ""), blocks

    def _text_blocks(self) -> Iterator[str]:
        """Each ends at a line's end, or past the longest line allowed."""
        longest = self.limits.record
        while block := self.stream.read(_BLOCK) + self.stream.readline(longest):
            if not block.isascii() or b"\0" in block:
                break
            yield block.decode("ascii")
        else:
            return
        encoding = _guessed_encoding(block)
        if not encoding.lower().startswith("utf"):
            encoding = self.encoding or encoding
            self.on_encoding(encoding)
        ahead = io.BytesIO(block)
        whole = Metered(lambda buffer: ahead.readinto(buffer) or self.stream.readinto(buffer))
        text = io.TextIOWrapper(io.BufferedReader(whole, MB), encoding, newline="")
        text._CHUNK_SIZE = _BLOCK  # type: ignore[attr-defined]
        try:
            while part := text.read(_BLOCK) + text.readline(longest):
                yield part
        except UnicodeError:
            raise DataError(
                f"{self.name} is no text in {encoding}, or mixes encodings. Save it as UTF-8."
            ) from None

    def whole_text(self) -> str:
        first, rest = self.text
        return "".join([first, *rest])


def _guessed_encoding(block: bytes) -> str:
    import chardet

    # ASCII says nothing of the encoding, so the evidence is the lines that hold other bytes.
    lines = (line for line in block.splitlines(True) if not line.isascii())
    evidence = block if b"\0" in block else b"".join(lines)
    # With Mac Roman among the candidates, "Café" from Windows would be read as "CafÈ".
    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(evidence, encoding_era=era, prefer_superset=True)["encoding"] or "utf-8"


def suffix_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or error
        raise DataError(f"{name} cannot be read, or is damaged: {cause}.") from None
    except MemoryError:
        raise DataError(f"{name} does not fit in memory. Save it as JSON Lines.") from None


@contextmanager
def seekable(file: File) -> Iterator[IO[bytes]]:
    if file.stream.seekable():
        yield file.stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file.stream, copy)
        copy.seek(0)
        yield copy
