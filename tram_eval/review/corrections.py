"""Read files of corrections, and find the rows that they are for."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.inputs import is_blank, show
from tram_eval.core.references import as_reference
from tram_eval.core.robust import count_of
from tram_eval.errors import DataError, Faults
from tram_eval.reading.fields import Record
from tram_eval.reading.opening import list_files
from tram_eval.review.stored import stored_rows
from tram_eval.scoring.digest import Digest, SamplingInfo, hashed, row_key
from tram_eval.scoring.scored import Reviewed, Scored, TwoReadings
from tram_eval.settings import Host, Settings
from tram_eval.writing.safe_text import printable

NO_ANSWER = "-"
_DASHES = (NO_ANSWER, "'-", "–", "—", "−", "－")  # As spreadsheets and keyboards respell it.
# An id that a spreadsheet leaves alone: no number, date, truth value or formula, and in ASCII.
_KEPT_AS_TYPED = re.compile(
    r"(?!(?:true|false)$|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d)"
    r"[a-z#][ -~]*",
    re.IGNORECASE,
)
_LIKE_A_VALUE = re.compile(r"(?i)true|false|(?=.*\d)[ -@]{0,20}(?:[a-z]{1,9}[ -@]{0,20})?")
_GARBLED = re.compile("[Â-ï][^\0-~]|\ufffd")  # As UTF-8 looks in another encoding.
_BOTH_READINGS = re.compile(r"first: ([A-Z]+|-); second: ([A-Z]+|-)")
_EDIT = "Edit"
_Response = tuple[str, str]  # The digests of a row and of its response.


def chosen_letters(
    value: Any, options: Options, labels: Labels, multiple: bool, is_letters: bool = False
) -> str | None:
    """What a correction says. One that cannot be raises ValueError.

    With `is_letters`, what could be a letter or a label is the letter.
    """
    if isinstance(value, str) and value.strip() in _DASHES:
        return None
    possible = LETTERS[: count_of(options, labels)]
    for known in (labels, None) if is_letters else (labels,):
        with suppress(ValueError):
            letters = as_reference(value, options, known, multiple)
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


class Correction(NamedTuple):
    digest: Digest
    value: Any  # None for a drawn row that is not filled in.
    id: str
    run: str
    reviewer: str
    sampling: SamplingInfo | None
    place: str
    copy: int = 0  # Which of two reviewers' files it is in.
    response: str | None = None  # As its file shows it.
    is_picked: bool = False  # On the page, where a letter is never a label.
    both_readings: TwoReadings | None = None  # From a file that settles two reviews.


def run_name(name: str) -> str:
    """A run's name, without what a table adds to keep it text."""
    return printable(name).strip().lstrip("'")


def readings_cell(readings: TwoReadings | None) -> str:
    if not readings:
        return ""
    first, second = readings
    return f"first: {first or NO_ANSWER}; second: {second or NO_ANSWER}"


def _both_readings(cell: Any) -> TwoReadings | None:
    if is_blank(cell):
        return None
    if not (match := _BOTH_READINGS.fullmatch(str(cell).strip())):
        raise ValueError("the cell 'readings' is damaged. Fill in only the column 'correction'.")
    first, second = (None if letters == NO_ANSWER else letters for letters in match.groups())
    return first, second


def _correction(record: Record, place: str, copy: int = 0) -> Correction:
    name, run, reviewer, drawn = (
        "" if is_blank(record.get(key)) else str(record[key]).strip()
        for key in ("id", "run", "reviewer", "draw")
    )
    if not (digest := Digest.parse(str(record.get("digest")))):
        raise ValueError(
            "the digest is missing or damaged, so nothing shows which response this corrects. "
            "Copy the row from a review file or a rows file."
        )
    if not (sampling := SamplingInfo.parse(drawn, digest)) and drawn:
        raise ValueError("the cell 'draw' is damaged, or is another row's. Sort whole rows only.")
    value = None if is_blank(record.get("correction")) else record["correction"]
    shown = None if record.get("response") is None else str(record["response"])
    return Correction(
        digest=digest,
        value=value,
        id=name,
        run=run_name(run),
        reviewer=reviewer,
        sampling=sampling,
        place=place,
        copy=copy,
        response=shown,
        both_readings=_both_readings(record.get("readings")),
    )


def _in_file(path: Path, copy: int, host: Host, faults: dict[str, str]) -> Iterator[Correction]:
    if list_files([path]) != [path]:
        raise DataError(f"{path} is a folder. Give one file of corrections.")
    has_column: set[bool] = set()
    name = host.shown(path) + (" (the second)" if copy and host.hide_folders else "")
    for record, place in stored_rows(path, name, host.limits):
        has_column.add("correction" in record)
        if not (is_blank(record.get("correction")) and is_blank(record.get("draw"))):
            try:
                yield _correction(record, place, copy)
            except ValueError as error:
                faults[place] = str(error)
    if has_column == {False}:
        raise DataError(f"{host.shown(path)} has no column 'correction'.")


def _plain(value: Any) -> str:
    return NO_ANSWER if value in _DASHES else re.sub(r"\W", "", str(value or "")).upper()


def _contested(corrections: Iterable[Correction]) -> set[_Response]:
    """The responses that one file corrects in different ways, for different runs."""
    filled = (each for each in corrections if each.value is not None)
    said = {(each.digest[:2], each.copy, _plain(each.value)) for each in filled}
    return {key for (key, _), times in Counter(each[:2] for each in said).items() if times > 1}


def _edited(stored: list[Correction], records: Iterable[Record]) -> list[Correction]:
    """An edit replaces what the files say of its response. A blank one only withdraws that."""
    made = [_correction(each, f"{_EDIT} {at}") for at, each in enumerate(records, 1)]
    values = {each.digest[:2]: each.value for each in made}
    return [each._replace(is_picked=True) for each in made] + [
        each._replace(value=values[each.digest[:2]], reviewer="", is_picked=True)
        if each.digest[:2] in values
        else each
        for each in stored
    ]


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


def _may_show(written: str, response: str) -> bool:
    """Whether a cell is this response, after whatever a table and a spreadsheet did to it."""
    if written and _LIKE_A_VALUE.fullmatch(response):
        return _may_be(written.strip(), response.strip())
    # Another encoding spoils all but ASCII, so the rest is compared only where it must be.
    is_recoded = written.count("?") > response.count("?") or _GARBLED.search(written)
    is_latin = 2 * len(response.encode("ascii", "ignore")) > len(response)
    unkept = r"[^a-z0-9]+" if is_recoded or is_latin else r"[\W_]+"
    cell, text = (re.sub(unkept, "", printable(it, True).lower()) for it in (written, response))
    start, *end = re.split(r"\d+charactersareleftouthere", cell)
    return text.startswith(start[:-9]) and text.endswith(end[-1]) if end else cell == text


class Corrections:
    """A correction holds for its response in every run. `close` raises those that are bad."""

    def __init__(self, given: list[Correction], runs: set[str], faults: dict[str, str]) -> None:
        self._given, self.runs, self._faults = given, runs, faults  # Faults are by place.
        self._contested = _contested(given)
        self._unused = {each.place: each for each in given if each.value is not None}
        self.draws = {each.sampling.draw: each.run for each in given if each.sampling}
        self.has_two_readings = any(each.copy or each.both_readings for each in given)
        self._is_empty = False
        self._met: set[str] = set()
        self._by_row: dict[str, list[Correction]] = {}
        for each in given:
            self._by_row.setdefault(each.digest.row, []).append(each)

    @classmethod
    def read(cls, settings: Settings, spellings: Mapping[str, str]) -> "Corrections":
        """`spellings` gives each run's name by all that a file may call it."""
        names = {run_name(key): run_name(it) for key, it in spellings.items()}
        faults: dict[str, str] = {}
        given = [
            each._replace(run=names.get(each.run, each.run))
            for copy, path in enumerate(settings.reading.corrections or ())
            for each in _in_file(path, copy, settings.host, faults)
        ]
        corrections = cls(given, set(names.values()), faults)
        corrections._is_empty = bool(settings.reading.corrections and not given)
        return corrections

    def edited(self, edits: Iterable[Record], drawn: Sequence[Record]) -> "Corrections":
        """With what was done on the page. A new draw takes the place of its run's earlier one."""
        blanks = [_correction(each, f"Drawn row {at}") for at, each in enumerate(drawn)]
        redrawn = {each.run for each in blanks} | ({""} if blanks else set())
        kept = [it._replace(sampling=None) if it.run in redrawn else it for it in self._given]
        return Corrections(_edited(kept + blanks, edits), self.runs, {})

    def overridden_by(self, digest: Digest, value: str) -> Correction | None:
        """One of these corrections that an edit would replace with something else."""
        own = (it for it in self._by_row.get(digest.row, ()) if it.digest.fits(digest))
        return next((it for it in own if it.value and _plain(it.value) != _plain(value)), None)

    def digest(self) -> str:
        return hashed(repr(sorted(repr((*each[:2], each.sampling)) for each in self._given)), 6)

    def misfits(self) -> set[str]:
        """The digests of the edits that have found no row so far, or could not be applied to it."""
        places = self._unused.keys() | self._faults
        edits = (each for each in self._given if each.place.startswith(_EDIT))
        return {str(each.digest) for each in edits if each.place in places}

    def is_contested(self, digest: str) -> bool:
        return bool(self._contested) and (Digest.parse(digest) or ())[:2] in self._contested

    def _fitting(self, scored: Scored, at: int) -> Iterator[Correction]:
        rows = scored.batch.rows
        variant, number = scored.variants[at], f"#{rows.numbers[at]}"
        # Each gives the id that a review shows beside it, where that can be checked.
        names: dict[tuple[str, Any], str | None] = {(rows.anchors[at], variant): None}
        if key := rows.ids[at]:
            names[key, variant] = names[key, rows.samples[at]] = key
        # A stored review may be from a release that saw no rotation or no id, and went by number.
        names[number, variant] = names[number, None] = number
        # That release may also have taken the whole cell for the response.
        texts = [it for it in (rows.responses[at], rows.logged[at]) if isinstance(it, str)]
        for (name, sample), shown in names.items():
            for each in self._by_row.get(row_key(name, sample), ()):
                if shown is None or _may_be(each.id, shown):
                    self._met.add(each.place)
                    for text in dict.fromkeys(texts):
                        if each.digest.fits(Digest.of(name, sample, text, rows.options[at])):
                            self._check_response(each, text)
                            yield each

    def _check_response(self, each: Correction, text: str) -> None:
        if each.value and each.response is not None and not _may_show(each.response, text):
            self._faults[each.place] = (
                "the response is not the one that this row's digest is for. Sort whole rows only, "
                "and do not edit the responses."
            )

    def _readings(self, own: list[Correction], scored: Scored, at: int) -> tuple[str | None, ...]:
        """Each reviewer's letter for a row. One reviewer's corrections must agree."""
        said: dict[int, str | None] = {}
        for each in own:
            try:
                letters = chosen_letters(each.value, *scored.question(at), each.is_picked)
            except ValueError as error:
                self._faults[each.place] = str(error)
                continue
            if said.setdefault(each.copy, letters) != letters:
                self._faults[each.place] = (
                    f"the id {show(scored.names[at])} has two corrections that differ, and the "
                    f"column 'run' does not say which is for {scored.run!r}."
                )
        return tuple(said[copy] for copy in sorted(said))

    def apply(self, scored: Scored) -> Scored:
        """The same rows, with their corrections and their places in drawn reviews."""
        corrected, reviewed, samplings = {}, {}, {}
        for at in range(len(scored.batch.places) if self._by_row else 0):
            fitting = list(self._fitting(scored, at))
            filled = [each for each in fitting if each.value is not None]
            own = [each for each in filled if each.run == run_name(scored.run)] or filled
            for each in filled:
                self._unused.pop(each.place, None)
            if drawn := tuple(sorted({each.sampling for each in fitting if each.sampling})):
                samplings[at] = drawn
            if readings := self._readings(own, scored, at):
                names = {each.copy: each.reviewer for each in own if each.reviewer}
                reviewer = " and ".join(sorted(set(names.values())))
                both = next((each.both_readings for each in fitting if each.both_readings), None)
                if not both and len(readings) == 2:
                    both = readings[0], readings[1]
                by_rule = scored.uncorrected[at].letter
                reviewed[at] = Reviewed(by_rule, readings, reviewer, drawn, both)
                if len(set(readings)) == 1:
                    corrected[at] = readings[0]
        return replace(scored, corrected=corrected, reviewed=reviewed, samplings=samplings)

    def close(self) -> Iterator[str]:
        """Raise all faults at once, or count the corrections that are for runs not given."""
        elsewhere = Counter[str]()
        for place, each in self._unused.items():
            if each.run and each.run not in self.runs:
                elsewhere[each.run] += 1
            elif place in self._met:
                self._faults[place] = (
                    f"the response or the options of the id {show(each.id)} have changed since "
                    "this correction was made. Review the row again."
                )
            else:
                self._faults[place] = (
                    f"no scored row has the id {show(each.id)} and this digest. Check that the "
                    "corrections are for this run."
                )
        if elsewhere and len(self._unused) == sum(it.value is not None for it in self._given):
            raise DataError(
                f"No correction fits a given run. They are for {', '.join(map(show, elsewhere))}."
            )
        if self._faults:
            raise Faults.of([f"{place}: {fault}" for place, fault in self._faults.items()])
        if self._is_empty:
            yield "The file of corrections holds none. Was it saved?"
        if elsewhere:
            yield (
                f"{elsewhere.total():,} correction(s) fit no row, and were taken to be for other "
                f"runs: {', '.join(map(show, elsewhere))}."
            )
