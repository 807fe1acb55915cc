"""Read a file of corrections, and find the rows that they are for."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.inputs import is_blank, show
from tram_eval.core.references import as_reference
from tram_eval.core.robust.question import count_of
from tram_eval.errors import DataError
from tram_eval.reading.logs.layout import Record
from tram_eval.reading.opening import list_files
from tram_eval.review.stored import stored_rows
from tram_eval.scoring.digest import Digest, row_key
from tram_eval.scoring.scored import Scored
from tram_eval.settings import Settings
from tram_eval.writing.safe_text import printable

NO_ANSWER = "-"
_DASHES = (NO_ANSWER, "'-", "–", "—", "−", "－")  # As spreadsheets and keyboards respell it.
# An id that a spreadsheet leaves alone: no number, date, truth value or formula, and in ASCII.
_KEPT_AS_TYPED = re.compile(
    r"(?!(?:true|false)$|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d)"
    r"[a-z#][ -~]*",
    re.IGNORECASE,
)
_Response = tuple[str, str]  # The digests of a row and of its response.


class CorrectionError(DataError):
    """A correction does not fit the run."""


class Correction(NamedTuple):
    digest: Digest
    value: Any
    id: str
    run: str
    place: str
    is_letters: bool = False  # It was picked, not typed, so it is no label.


def _run_name(name: str) -> str:
    """The same, however a table has escaped it."""
    return printable(name).strip().lstrip("'")


def _correction(record: Record, place: str) -> Correction:
    if not (digest := Digest.parse(str(record.get("digest")))):
        raise DataError(
            f"{place}: the digest is missing or damaged, so nothing shows which response this "
            "corrects. Copy the row from a review file or a rows file."
        )
    name, run = ("" if record.get(key) is None else str(record[key]) for key in ("id", "run"))
    return Correction(digest, record["correction"], name.strip(), _run_name(run), place)


def _in_file(settings: Settings) -> Iterator[Correction]:
    if not (path := settings.corrections):
        return
    if list_files([path], warn=lambda _: None) != [path]:
        raise DataError(f"{path} is a folder. Give one file of corrections.")
    has_column: set[bool] = set()
    for record, place in stored_rows(path, settings.shown(path), settings.limits):
        has_column.add("correction" in record)
        if not is_blank(record.get("correction")):
            yield _correction(record, place)
    if has_column == {False}:
        raise DataError(f"{settings.shown(path)} has no column 'correction'.")


def _contested(corrections: Iterable[Correction]) -> set[_Response]:
    said = {(each.digest[:2], str(each.value).strip().lower()) for each in corrections}
    return {key for key, times in Counter(key for key, _ in said).items() if times > 1}


def _given(settings: Settings) -> list[Correction]:
    """An edit replaces what the file says of its response. A blank one only withdraws that."""
    edits = [_correction(each, f"Correction {at}") for at, each in enumerate(settings.edits, 1)]
    stored = list(_in_file(settings))
    contested = _contested(stored)

    def subject(each: Correction) -> tuple[_Response, bool | str]:
        return each.digest[:2], each.digest[:2] in contested and each.run

    edited = set(map(subject, edits))
    made = [each._replace(is_letters=True) for each in edits if not is_blank(each.value)]
    return made + [each for each in stored if subject(each) not in edited]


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


def chosen_letters(
    value: Any, options: Options, labels: Labels, multiple: bool, is_letters: bool = False
) -> str | None:
    """What a correction says. One that cannot be raises ValueError."""
    if isinstance(value, str) and value.strip() in _DASHES:
        return None
    possible = LETTERS[: count_of(options, labels)]
    with suppress(ValueError):
        letters = as_reference(value, options, None if is_letters else labels, multiple)
        if set(letters) <= set(possible):
            return letters
    if str(value).strip().lower() in map(str.lower, (labels or ())[: len(possible)]):
        raise ValueError(
            f"the correction {show(value)} is one option's letter and another's label. Give the "
            "option in the other way, or its text."
        )
    wanted = "letters" if multiple else "one letter"
    raise ValueError(
        f"the correction {show(value)} is impossible. Give {wanted} "
        f"from A to {possible[-1]}, or {NO_ANSWER} for no answer."
    )


def spelled(letters: str | None, options: Options, labels: Labels, multiple: bool) -> str:
    """A correction that reads back as these letters, of which one may look like a label."""
    for names in filter(None, (LETTERS, labels, options)) if letters and labels else ():
        text = ",".join(names[LETTERS.index(letter)] for letter in letters or "")
        with suppress(ValueError):
            if chosen_letters(text, options, labels, multiple) == letters:
                return text
    return letters or NO_ANSWER


class Corrections:
    """Each is a fact about one response, in any run. None may be left unused at the end."""

    def __init__(self, settings: Settings) -> None:
        given = _given(settings)
        self.contested = _contested(given)
        self._unused = {each.place: each for each in given}
        self._met: set[str] = set()
        self._by_row: dict[str, list[Correction]] = {}
        for each in given:
            self._by_row.setdefault(each.digest.row, []).append(each)

    def __bool__(self) -> bool:
        return bool(self._by_row)

    def _fitting(self, scored: Scored, at: int) -> Iterator[Correction]:
        rows, names = scored.batch.rows, [(scored.names[at], scored.batch.rows.samples[at])]
        if rows.ids[at]:  # An earlier release may have found no id, and gone by the row's number.
            names.append((f"#{scored.earlier + at + 1}", None))
        for name, sample in names:
            for each in self._by_row.get(row_key(name, sample), ()):
                if _may_be(each.id, name):
                    self._met.add(each.place)
                    if each.digest.fits(
                        Digest.of(name, sample, rows.responses[at], rows.options[at])
                    ):
                        yield each

    def apply(self, scored: Scored) -> None:
        run = _run_name(scored.run)
        for at in range(len(scored.batch.places) if self else 0):
            fitting = list(self._fitting(scored, at))
            for each in [each for each in fitting if each.run == run] or fitting:
                try:
                    letters = chosen_letters(each.value, *scored.question(at), each.is_letters)
                except ValueError as error:
                    raise CorrectionError(f"{each.place}: {error}") from None
                if scored.corrected.setdefault(at, letters) != letters:
                    raise DataError(
                        f"{each.place}: the id {show(scored.names[at])} has two corrections that "
                        f"differ, and the column 'run' does not say which is for {scored.run!r}."
                    )
            for each in fitting:
                self._unused.pop(each.place, None)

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
