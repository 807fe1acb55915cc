"""Read a file of corrections, and find the rows that they are for."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from tram_eval.core.inputs import is_blank, show
from tram_eval.errors import DataError, Faults
from tram_eval.reading.account import Account
from tram_eval.reading.logs.layout import Record
from tram_eval.reading.opening import list_files
from tram_eval.review.letters import chosen_letters
from tram_eval.review.stored import stored_rows
from tram_eval.review.tickets import Draw, Ticket
from tram_eval.scoring.digest import Digest, row_key
from tram_eval.scoring.scored import Reviewed, Scored
from tram_eval.settings import Settings
from tram_eval.writing.safe_text import printable

# An id that a spreadsheet leaves alone: no number, date, truth value or formula, and in ASCII.
_KEPT_AS_TYPED = re.compile(
    r"(?!(?:true|false)$|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d)"
    r"[a-z#][ -~]*",
    re.IGNORECASE,
)
_Response = tuple[str, str]  # The digests of a row and of its response.


class CorrectionError(Faults):
    """Some corrections do not fit the run."""


class Correction(NamedTuple):
    digest: Digest
    value: Any  # None for a drawn row that is not filled in.
    id: str
    run: str
    reviewer: str
    ticket: Ticket | None
    place: str
    is_picked: bool = False  # On the page, where a letter is never a label.


def _run_name(name: str) -> str:
    """The same, however a table has escaped it."""
    return printable(name).strip().lstrip("'")


def _correction(record: Record, place: str) -> Correction:
    name, run, reviewer, drawn = (
        "" if is_blank(record.get(key)) else str(record[key]).strip()
        for key in ("id", "run", "reviewer", "draw")
    )
    if not (digest := Digest.parse(str(record.get("digest")))):
        raise ValueError(
            "the digest is missing or damaged, so nothing shows which response this corrects. "
            "Copy the row from a review file or a rows file."
        )
    if not (ticket := Ticket.parse(drawn, digest)) and drawn:
        raise ValueError("the cell 'draw' is damaged, or is another row's. Sort whole rows only.")
    value = None if is_blank(record.get("correction")) else record["correction"]
    return Correction(digest, value, name, _run_name(run), reviewer, ticket, place)


def _in_file(settings: Settings, faults: dict[str, str]) -> Iterator[Correction]:
    if not (path := settings.corrections):
        return
    if list_files([path], warn=lambda _: None) != [path]:
        raise DataError(f"{path} is a folder. Give one file of corrections.")
    has_column: set[bool] = set()
    for record, place in stored_rows(path, settings.shown(path), settings.limits):
        has_column.add("correction" in record)
        if not (is_blank(record.get("correction")) and is_blank(record.get("draw"))):
            try:
                yield _correction(record, place)
            except ValueError as error:
                faults[place] = str(error)
    if has_column == {False}:
        raise DataError(f"{settings.shown(path)} has no column 'correction'.")


def _contested(corrections: Iterable[Correction]) -> set[_Response]:
    filled = (each for each in corrections if each.value is not None)
    said = {(each.digest[:2], str(each.value).strip().lower()) for each in filled}
    return {key for key, times in Counter(key for key, _ in said).items() if times > 1}


def _edited(stored: list[Correction], records: Iterable[Record]) -> list[Correction]:
    """An edit replaces what the file says of its response. A blank one only withdraws that."""
    contested = _contested(stored)

    def subject(each: Correction) -> tuple[_Response, bool | str]:
        return each.digest[:2], each.digest[:2] in contested and each.run

    made = [_correction(each, f"Correction {at}") for at, each in enumerate(records, 1)]
    values = {subject(each): each.value for each in made}
    return [each._replace(is_picked=True) for each in made] + [
        each._replace(value=values[subject(each)], reviewer="", is_picked=True)
        if subject(each) in values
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


class Corrections:
    """Each is a fact about one response, in any run. Bad ones are gathered for `close`."""

    def __init__(self, settings: Settings) -> None:
        self._faults: dict[str, str] = {}  # By place.
        given = _edited(list(_in_file(settings, self._faults)), settings.edits)
        self._contested = _contested(given)
        self._unused = {each.place: each for each in given if each.value is not None}
        self._count = len(self._unused)
        self.draws = {each.ticket.draw: each.run for each in given if each.ticket}
        self._is_empty = bool(settings.corrections and not self._count and not self.draws)
        self._met: set[str] = set()
        self._filled: Counter[Draw] = Counter()  # In the run at hand.
        self._by_row: dict[str, list[Correction]] = {}
        for each in self._unused.values():
            self._by_row.setdefault(each.digest.row, []).append(each)

    def is_contested(self, digest: str) -> bool:
        return bool(self._contested) and (Digest.parse(digest) or ())[:2] in self._contested

    def _fitting(self, scored: Scored, at: int) -> Iterator[Correction]:
        rows = scored.batch.rows
        names = {(scored.names[at], scored.variants[at]): None}
        if rows.ids[at]:  # An earlier release may have seen no rotation, or no id.
            names |= {(scored.names[at], rows.samples[at]): None}
            names |= {(f"#{scored.earlier + at + 1}", None): None}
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
        for at in range(len(scored.batch.places) if self._by_row else 0):
            fitting = list(self._fitting(scored, at))
            for each in (own := [each for each in fitting if each.run == run] or fitting):
                try:
                    letters = chosen_letters(each.value, *scored.question(at), each.is_picked)
                    if scored.corrected.setdefault(at, letters) != letters:
                        raise ValueError(
                            f"the id {show(scored.names[at])} has two corrections that differ, and "
                            f"the column 'run' does not say which is for {scored.run!r}."
                        )
                except ValueError as error:
                    self._faults[each.place] = str(error)
            for each in fitting:
                self._unused.pop(each.place, None)
            if at in scored.corrected:
                tickets = tuple(sorted({each.ticket for each in fitting if each.ticket}))
                self._filled.update({each.draw for each in tickets})
                reviewer = max(each.reviewer for each in own)
                scored.reviewed[at] = Reviewed(scored.uncorrected[at].letter, reviewer, tickets)

    def end_run(self, name: str, rows: int, account: Account) -> None:
        """Note the drawn review that is complete for this run, or why there is none."""
        filled, self._filled = self._filled, Counter()
        if self._is_empty:
            account.warn("The file of corrections holds none. Was it saved?")
        draw = max(
            (each for each in self.draws if each.population == rows),
            key=lambda it: (filled[it] == it.size, self.draws[it] == _run_name(name), filled[it]),
            default=None,
        )
        if draw and filled[draw] == draw.size:
            account.draw = draw.key
        elif draw:
            account.warn(
                f"{draw.size - filled[draw]:,} of the {draw.size:,} drawn rows are missing or not "
                "filled in, so there is no estimate. Give each a letter, or - for no answer."
            )
        elif self.draws:
            account.warn(
                f"The review was not drawn from this run's {rows:,} rows, so there is no estimate."
            )

    def close(self, runs: Collection[str]) -> Iterator[str]:
        """Raise all faults at once, or count the corrections that are for runs not given."""
        here, is_any_used = {"", *map(_run_name, runs)}, len(self._unused) < self._count
        elsewhere = 0
        for place, each in self._unused.items():
            if each.run not in here and is_any_used:
                elsewhere += 1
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
        if self._faults:
            raise CorrectionError.of([f"{place}: {fault}" for place, fault in self._faults.items()])
        if elsewhere:
            yield f"{elsewhere:,} correction(s) fit no row, and were taken to be for other runs."
