"""The one guard of every output: it replaces no input, and nothing of the user's."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tram_eval.core.inputs import is_blank
from tram_eval.core.problems import Hint
from tram_eval.errors import DataError, UsageError
from tram_eval.reading import own_files
from tram_eval.reading.fields import Record
from tram_eval.reading.formats import read_records
from tram_eval.reading.opening import STDIN, open_files
from tram_eval.settings import Limits
from tram_eval.writing.seals import is_as_sealed

PLOT = "plot"
_OVERWRITE = Hint("Write to another file, or replace it with {}.", "overwrite", True)


class Output(NamedTuple):
    path: Path
    kind: str
    # For a kind that has no seal, or had none in an earlier release: whether a record is ours.
    is_unsealed_own: Callable[[Record], bool] | None = None


def _is_same_file(target: Path, path: Path) -> bool:
    try:  # Standard input may be a file that the shell opened.
        status = os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat()
        return os.path.samestat(status, target.stat())
    except (OSError, ValueError):
        return False


def _records(path: Path) -> Iterator[Any]:
    for file in open_files(path, str(path), Limits()):
        for batch in read_records(file, own_files.is_our_column):
            yield from batch.items


def _is_of_its_kind(output: Output) -> bool:
    first = next(_records(output.path), None)
    return first is None or own_files.kind_of(first) == output.kind


def _has_no_rows(path: Path) -> bool:
    """A review of a run with nothing to review is only its header."""
    with path.open("rb") as file:
        header, rest = file.readline(10_000), file.read(1)
    names = header.decode("utf-8-sig", "replace").strip().split(",")
    return not rest and own_files.kind_of(names) is not None and "seal" in names


def _holds_corrections(path: Path) -> bool:
    """We carry corrections over into a new review, so one that we sealed may hold them too."""
    records = (each for each in _records(path) if isinstance(each, Mapping))
    return not all(is_blank(each.get("correction")) for each in records)


def _loss(output: Output) -> str | None:
    """Why replacing the file would lose something."""
    path, is_own = output.path, output.is_unsealed_own
    if not path.stat().st_size or _has_no_rows(path):
        return None
    foreign = f"is no {output.kind} file of ours, or has been changed since we wrote it"
    if output.kind == PLOT:
        return None if is_as_sealed(path) else foreign
    try:
        if output.kind == own_files.REVIEW and _holds_corrections(path):
            return "holds corrections"
        if is_as_sealed(path):
            return None if _is_of_its_kind(output) else foreign
        are_own = (
            [isinstance(each, dict) and is_own(each) for each in _records(path)] if is_own else []
        )
    except DataError:
        return foreign
    return None if are_own and all(are_own) else foreign


def guard(outputs: Sequence[Output], inputs: Iterable[Path], may_overwrite: bool) -> None:
    if len({output.path.resolve() for output in outputs}) < len(outputs):
        raise UsageError("Two outputs have one name. Give each a file of its own.")
    files = list(inputs)
    for output in outputs:
        if any(_is_same_file(output.path, path) for path in files):
            raise UsageError(f"{output.path} is one of the inputs. Write to another file.")
        if output.path.is_file() and not may_overwrite and (loss := _loss(output)):
            raise UsageError(f"{output.path} {loss}.", _OVERWRITE)
