"""Find the rows that corrections are for, and apply them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tram_eval.core.inputs import show
from tram_eval.errors import DataError, Faults
from tram_eval.reading.fields import Record
from tram_eval.review.correction_cells import chosen_letters, plain_correction
from tram_eval.review.correction_files import (
    Correction,
    correction_in,
    corrections_in_file,
    run_name,
)
from tram_eval.review.respelling import may_be_id, may_be_response
from tram_eval.scoring.digest import Digest, SamplingInfo, hashed, row_key
from tram_eval.scoring.scored import Reviewed, Scored, TwoReadings
from tram_eval.settings import Settings

_EDIT = "Edit"
_Response = tuple[str, str]  # The digests of a row and of its response.


class _Alias(NamedTuple):
    """A way in which a review may know a row."""

    name: str
    sample: Any
    is_shown: bool  # Whether the review shows this name as the row's id, so that it can be checked.


def _aliases(scored: Scored, at: int) -> list[_Alias]:
    rows = scored.batch.rows
    variant = scored.variants[at]
    shown = []
    if key := rows.ids[at]:
        shown += [_Alias(key, variant, True), _Alias(key, rows.samples[at], True)]
    # A stored review may be from a release that saw no rotation or no id, and went by number.
    number = f"#{rows.numbers[at]}"
    shown += [_Alias(number, variant, True), _Alias(number, None, True)]
    anchor = _Alias(rows.anchors[at], variant, is_shown=False)
    distinct = {(alias.name, alias.sample): alias for alias in (anchor, *shown)}
    return list(distinct.values())


def _texts_of_response(scored: Scored, at: int) -> list[str]:
    """An earlier release may have taken the whole cell for the response."""
    response = scored.batch.rows.responses[at]
    cell = scored.batch.rows.logged[at]
    return [response, cell] if isinstance(cell, str) and cell != response else [response]


def _filled(corrections: Iterable[Correction]) -> list[Correction]:
    return [each for each in corrections if each.value is not None]


def _contested(corrections: Iterable[Correction]) -> set[_Response]:
    """The responses that one file corrects in different ways, for different runs."""
    values: dict[tuple[_Response, int], set[str]] = defaultdict(set)
    for each in _filled(corrections):
        values[each.digest.without_options, each.copy].add(plain_correction(each.value))
    return {response for (response, _), said in values.items() if len(said) > 1}


def _with_edits(stored: list[Correction], records: Iterable[Record]) -> list[Correction]:
    """An edit replaces what the files say of its response. A blank one only withdraws that."""
    corrections = []
    for number, record in enumerate(records, 1):
        edit = correction_in(record, f"{_EDIT} {number}")
        corrections.append(edit._replace(is_picked=True))
    edited_values = {edit.digest.without_options: edit.value for edit in corrections}
    for each in stored:
        response = each.digest.without_options
        if response in edited_values:
            each = each._replace(value=edited_values[response], reviewer="", is_picked=True)
        corrections.append(each)
    return corrections


def _reviewer_of(corrections: Iterable[Correction]) -> str:
    by_copy = {each.copy: each.reviewer for each in corrections if each.reviewer}
    return " and ".join(sorted(set(by_copy.values())))


def _both_readings(
    fitting: Iterable[Correction], readings: Sequence[str | None]
) -> TwoReadings | None:
    """A file that settles two reviews remembers what they said."""
    for each in fitting:
        if each.both_readings:
            return each.both_readings
    if len(readings) == 2:
        first, second = readings
        return first, second
    return None


class Corrections:
    """A correction holds for its response in every run. `close` raises those that are bad."""

    def __init__(
        self,
        given: Sequence[Correction] = (),
        runs: Iterable[str] = (),
        faults: Mapping[str, str] | None = None,
        has_files: bool = False,
    ) -> None:
        self.runs = set(runs)
        self.draws = {each.sampling.draw: each.run for each in given if each.sampling}
        self.has_two_readings = any(each.copy or each.both_readings for each in given)
        self._given = given
        self._has_files = has_files
        self._contested = _contested(given)
        self._by_row: dict[str, list[Correction]] = {}
        for each in given:
            self._by_row.setdefault(each.digest.row, []).append(each)
        # These three go by a correction's place, and change as the rows go by.
        self._faults = dict(faults or {})
        self._unused = {each.place: each for each in _filled(given)}
        self._met: set[str] = set()  # Its row was seen, perhaps with another response.

    @classmethod
    def read(cls, settings: Settings, spellings: Mapping[str, str]) -> "Corrections":
        """`spellings` gives each run's name by all that a file may call it."""
        names = {run_name(spelling): run_name(name) for spelling, name in spellings.items()}
        paths = settings.reading.corrections or ()
        given = []
        faults: dict[str, str] = {}
        for copy, path in enumerate(paths):
            for each in corrections_in_file(path, copy, settings.host, faults):
                given.append(each._replace(run=names.get(each.run, each.run)))
        return cls(given, names.values(), faults, has_files=bool(paths))

    def edited(self, edits: Iterable[Record], drawn: Sequence[Record]) -> "Corrections":
        """With what was done on the page. A new draw takes the place of its run's earlier one."""
        blanks = [correction_in(row, f"Drawn row {at}") for at, row in enumerate(drawn)]
        redrawn = {each.run for each in blanks}
        if blanks:
            redrawn.add("")  # A review of one run does not name it.
        kept = [
            each._replace(sampling=None) if each.run in redrawn else each for each in self._given
        ]
        return Corrections(_with_edits(kept + blanks, edits), self.runs)

    def overridden_by(self, digest: Digest, value: str) -> Correction | None:
        """One of these corrections that an edit would replace with something else."""
        for each in self._by_row.get(digest.row, ()):
            differs = plain_correction(each.value) != plain_correction(value)
            if each.value and differs and each.digest.fits(digest):
                return each
        return None

    def digest(self) -> str:
        contents = sorted(repr((each.digest, each.value, each.sampling)) for each in self._given)
        return hashed(repr(contents), 6)

    def misfits(self) -> set[str]:
        """The digests of the edits that have found no row so far, or could not be applied to it."""
        places = self._unused.keys() | self._faults
        edits = (each for each in self._given if each.place.startswith(_EDIT))
        return {str(each.digest) for each in edits if each.place in places}

    def is_contested(self, digest: str) -> bool:
        parsed = Digest.parse(digest) if self._contested else None
        return parsed is not None and parsed.without_options in self._contested

    def _fitting(self, scored: Scored, at: int) -> Iterator[Correction]:
        options = scored.batch.rows.options[at]
        for alias in _aliases(scored, at):
            for each in self._by_row.get(row_key(alias.name, alias.sample), ()):
                if alias.is_shown and not may_be_id(each.id, alias.name):
                    continue
                self._met.add(each.place)
                for text in _texts_of_response(scored, at):
                    if each.digest.fits(Digest.of(alias.name, alias.sample, text, options)):
                        self._check_response(each, text)
                        yield each

    def _check_response(self, each: Correction, text: str) -> None:
        if each.value and each.response is not None and not may_be_response(each.response, text):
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

    def _review(
        self, fitting: list[Correction], drawn: tuple[SamplingInfo, ...], scored: Scored, at: int
    ) -> Reviewed | None:
        filled = _filled(fitting)
        for each in filled:
            self._unused.pop(each.place, None)
        # Those that were made for this run go before those made for another.
        own = [each for each in filled if each.run == run_name(scored.run)] or filled
        readings = self._readings(own, scored, at)
        if not readings:
            return None
        return Reviewed(
            by_rule=scored.uncorrected[at].letter,
            readings=readings,
            reviewer=_reviewer_of(own),
            samplings=drawn,
            both_readings=_both_readings(fitting, readings),
        )

    def apply(self, scored: Scored) -> Scored:
        """The same rows, with their corrections and their places in drawn reviews."""
        corrected = {}
        reviewed = {}
        samplings = {}
        rows = len(scored.batch.places) if self._given else 0
        for at in range(rows):
            fitting = list(self._fitting(scored, at))
            drawn = tuple(sorted({each.sampling for each in fitting if each.sampling}))
            if drawn:
                samplings[at] = drawn
            if review := self._review(fitting, drawn, scored, at):
                reviewed[at] = review
                if review.is_agreed:
                    corrected[at] = review.readings[0]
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
        if elsewhere and len(self._unused) == len(_filled(self._given)):
            raise DataError(
                f"No correction fits a given run. They are for {', '.join(map(show, elsewhere))}."
            )
        if self._faults:
            raise Faults.of([f"{place}: {fault}" for place, fault in self._faults.items()])
        if self._has_files and not self._given:
            yield "The file of corrections holds none. Was it saved?"
        if elsewhere:
            yield (
                f"{elsewhere.total():,} correction(s) fit no row, and were taken to be for other "
                f"runs: {', '.join(map(show, elsewhere))}."
            )
