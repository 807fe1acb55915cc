"""Write files whole or not at all, and never over an input."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tram_eval.errors import DataError, UsageError


def refuse_inputs(target: Path, inputs: Iterable[Path]) -> None:
    def is_target(path: Path) -> bool:
        try:  # Standard input may be a file that the shell opened.
            status = os.fstat(sys.stdin.fileno()) if str(path) == "-" else path.stat()
            return os.path.samestat(status, target.stat())
        except (OSError, ValueError):
            return False

    if any(map(is_target, inputs)):
        raise UsageError(f"{target} is one of the inputs. Write to another file.")


@contextmanager
def whole_file(target: Path) -> Iterator[IO[str]]:
    real = target.resolve()
    if real.exists() and not real.is_file():
        raise UsageError(f"{target} is not a plain file. Name a file to write.")
    partial = real.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            if real.exists():  # Before any row is in it.
                shutil.copymode(real, partial)
            yield file
        os.replace(partial, real)
    except OSError as error:
        raise DataError(f"{target} cannot be written: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()
