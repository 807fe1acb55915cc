"""Read a file of corrections, and find the rows that they are for."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.inputs import is_blank, show
from tram_eval.core.references import as_reference
from tram_eval.core.robust.question import count_of
from tram_eval.errors import DataError
from tram_eval.reading.columns.cells import Rows
from tram_eval.reading.formats.known import read_records
from tram_eval.reading.formats.records import Broken, Record, where
from tram_eval.reading.opening import list_files, open_files
from tram_eval.scoring.digest import Digest, row_key
from tram_eval.settings import Limits, Settings

NO_ANSWER = "-"
_DASHES = (NO_ANSWER, "'-", "–", "—", "−", "－")  # As spreadsheets and keyboards respell it.
# An id that a spreadsheet leaves alone: no number, date, truth value or formula, and in ASCII.
_KEPT_AS_TYPED = re.compile(
    r"(?!(?:true|false)$|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d)"
    r"[a-z#][ -~]*",
    re.IGNORECASE,
)


class NoCorrectionColumn(DataError):
    """The file is no review."""


class CorrectionError(DataError):
    """A correction does not fit the run."""


class Correction(NamedTuple):
    digest: Digest
    value: Any
    id: str
    run: str
    place: str


def _plain(name: str) -> str:
    return name.strip().lower()


def filled_rows(path: Path, name: str, limits: Limits) -> Iterator[tuple[Record, str]]:
    """The records that hold a correction, each with its place."""
    for file in open_files(path, name, limits, warn=lambda _: None):
        has_rows = has_column = False
        for batch in read_records(file, lambda cell: _plain(cell) in ("digest", "correction")):
            for item, place in zip(batch.items, batch.places, strict=True):
                if not isinstance(item, dict):
                    problem = item.problem if isinstance(item, Broken) else "this is not a record"
                    raise DataError(f"{where(file.name, place)}: {problem}.")
                record = {_plain(column): cell for column, cell in item.items()}
                has_rows, has_column = True, has_column or "correction" in record
                if not is_blank(record.get("correction")):
                    yield record, where(file.name, place)
        if has_rows and not has_column:
            raise NoCorrectionColumn(f"{file.name} has no column 'correction'.")


def _correction(record: Record, place: str) -> Correction:
    if not (digest := Digest.parse(str(record.get("digest")))):
        raise DataError(
            f"{place}: the digest is missing or damaged, so nothing shows which response this "
            "corrects. Copy the row from a review file or a rows file."
        )
    name, run = ("" if record.get(key) is None else str(record[key]) for key in ("id", "run"))
    return Correction(digest, record["correction"], name.strip(), run.strip(), place)


def _given(settings: Settings, runs: Collection[str]) -> Iterator[Correction]:
    """An edit replaces what the file says of its row. A blank one only withdraws that."""
    edits = [_correction(each, f"Correction {at}") for at, each in enumerate(settings.edits, 1)]
    yield from (each for each in edits if not is_blank(each.value))
    if not (path := settings.corrections):
        return
    if list_files([path], warn=lambda _: None) != [path]:
        raise DataError(f"{path} is a folder. Give one file of corrections.")
    edited = {(each.digest[:2], run) for each in edits for run in (each.run, "")}
    for each in starmap(_correction, filled_rows(path, settings.shown(path), settings.limits)):
        if (each.digest[:2], each.run if each.run in runs else "") not in edited:
            yield each


def _may_be(written: str, name: str) -> bool:
    """Whether an id is the row's, or what a spreadsheet makes of it: 7 of 007, or 1.2E+17."""
    if written in ("", name, f"'{name}"):
        return True
    if not re.fullmatch(r"-?\d+", name):
        return not _KEPT_AS_TYPED.fullmatch(name)
    try:
        number = float(written.lstrip("'").replace(",", "."))
    except ValueError:
        return False
    return math.isclose(number, float(name), rel_tol=0.01 if len(name) > 11 else 0)


def chosen_letters(value: Any, options: Options, labels: Labels, multiple: bool) -> str | None:
    """What a correction says. One that cannot be raises ValueError."""
    if isinstance(value, str) and value.strip() in _DASHES:
        return None
    possible = LETTERS[: count_of(options, labels)]
    try:
        if set(letters := as_reference(value, options, labels, multiple)) <= set(possible):
            return letters
    except ValueError:
        pass
    wanted = "letters" if multiple else "one letter"
    raise ValueError(
        f"the correction {show(value)} is impossible. Give {wanted} "
        f"from A to {possible[-1]}, or {NO_ANSWER} for no answer."
    )


class Corrections:
    """Each must be used by the end, so that none is lost in silence."""

    def __init__(self, settings: Settings, runs: Collection[str]) -> None:
        self._runs = runs
        self._by_row: dict[str, list[Correction]] = {}
        self._unused: dict[str, Correction] = {}
        self._met: set[str] = set()
        for correction in _given(settings, runs):
            self._unused[correction.place] = correction
            self._by_row.setdefault(correction.digest.row, []).append(correction)

    def __bool__(self) -> bool:
        return bool(self._by_row)

    def letters(self, rows: Rows, names: Sequence[str], run: str) -> dict[int, str | None]:
        """The corrected letters, by place in the batch."""
        corrected: dict[int, str | None] = {}
        for at, key in enumerate(map(row_key, names, rows.samples)):
            for each in self._by_row.get(key, ()):
                if not _may_be(each.id, names[at]):
                    continue
                self._met.add(each.place)
                now = Digest.of(names[at], rows.samples[at], rows.responses[at], rows.options[at])
                if not each.digest.fits(now) or (each.run != run and each.run in self._runs):
                    continue
                try:
                    question = rows.options[at], rows.labels[at], rows.multiple[at]
                    letters = chosen_letters(each.value, *question)
                except ValueError as error:
                    raise CorrectionError(f"{each.place}: {error}") from None
                if corrected.setdefault(at, letters) != letters:
                    raise DataError(
                        f"{each.place}: the id {show(names[at])} has two corrections that differ."
                    )
                self._unused.pop(each.place, None)
        return corrected

    def refuse_unused(self) -> None:
        if not (first := next(iter(self._unused.values()), None)):
            return
        cause = (
            f"the response or the options of the id {show(first.id)} have changed since this "
            "correction was made. Review the row again"
            if first.place in self._met
            else f"no scored row has the id {show(first.id)} and this digest. Check that the "
            "corrections are for this run"
        )
        more = f" {len(self._unused):,} corrections fit no row." if len(self._unused) > 1 else ""
        raise CorrectionError(f"{first.place}: {cause}.{more}")
