"""Write files whole or not at all, and never over an input."""

import os
import shutil
import stat
import sys
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tram_eval.errors import DataError, UsageError
from tram_eval.reading.opening import STDIN


def refuse_inputs(target: Path, inputs: Iterable[Path]) -> None:
    def is_target(path: Path) -> bool:
        try:  # Standard input may be a file that the shell opened.
            status = os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat()
            return os.path.samestat(status, target.stat())
        except (OSError, ValueError):
            return False

    if any(map(is_target, inputs)):
        raise UsageError(f"{target} is one of the inputs. Write to another file.")


@contextmanager
def whole_path(target: Path) -> Iterator[Path]:
    """An empty file to write, which takes the target's place if all goes well."""
    real = target.resolve()
    if real.exists() and not real.is_file():
        raise UsageError(f"{target} is not a plain file. Name a file to write.")
    partial = real.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.touch()
        if real.exists():  # Before any row is in it.
            partial.chmod(real.stat().st_mode | stat.S_IWUSR)
        yield partial
        if real.exists():
            shutil.copymode(real, partial)
        os.replace(partial, real)
    except OSError as error:
        raise DataError(f"{target} cannot be written: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()


@contextmanager
def whole_file(target: Path) -> Iterator[IO[str]]:
    with (
        whole_path(target) as path,
        path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        yield file


def suffix_among(target: Path, kind: str, suffixes: Sequence[str]) -> str:
    if (suffix := target.suffix.lower()) not in suffixes:
        known = f"{', '.join(suffixes[:-1])} or {suffixes[-1]}"
        raise UsageError(f"The {kind} file must end in {known}, and {target} does not.")
    return suffix
