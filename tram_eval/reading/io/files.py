"""An open file: its bytes, its text, and how much it may unpack to."""

import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import IO, Any

from tram_eval.errors import DataError
from tram_eval.reading.io.decoding import text_blocks
from tram_eval.settings import MB, Limits

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:  # Inspect's logs have zstd members, which the standard zipfile reads only from 3.14.
    from backports.zstd import ZstdError, zipfile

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


@dataclass(frozen=True)
class File:
    """An open file. `archive` is set for the zips that are formats: xlsx and Inspect's .eval."""

    name: str
    stream: Any
    allowance: Allowance
    limits: Limits
    warn: Callable[[str], object]
    archive: Any = None
    has_siblings: bool = False  # In its archive or its run.
    sheet: str | None = None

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
        blocks = text_blocks(self.stream, self.name, self.limits.record, self.warn)
        return next(blocks, ""), blocks

    def whole_text(self) -> str:
        first, rest = self.text
        return "".join([first, *rest])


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
