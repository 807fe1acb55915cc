"""Bytes to text: the one place."""

import codecs
import io
import json
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from tram_eval.errors import DataError
from tram_eval.settings import MB

_met_windows_1252 = ContextVar[bool]("met_windows_1252")


def _as_windows_1252(error: Any) -> tuple[str, int]:
    """The first such byte may come late in a stream, so no look at its start could choose."""
    if error.encoding != "utf-8":
        raise error
    _met_windows_1252.set(True)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("tram-windows-1252", _as_windows_1252)


def text_blocks(
    stream: Any, name: str, longest: int, warn: Callable[[str], object]
) -> Iterator[str]:
    """Blocks that end at a line's end, or past the longest line allowed."""
    # It goes by marks and zero bytes. A statistical detector takes some clean UTF-8 for another.
    encoding = json.detect_encoding(stream.peek(4)[:4])
    text = io.TextIOWrapper(stream, encoding, "tram-windows-1252", newline="")
    text._CHUNK_SIZE = MB // 4  # type: ignore[attr-defined]
    while True:
        _met_windows_1252.set(False)
        try:
            block = text.read(MB // 4) + text.readline(longest)
        except UnicodeError:
            raise DataError(
                f"{name} is no text, or is not valid {encoding}. Save it as UTF-8."
            ) from None
        if _met_windows_1252.get():
            warn(f"{name} is not UTF-8, and was read as Windows-1252.")
        if not block:
            return
        yield block
