"""Compare the other columns with those that were chosen: second keys, and a harness's letters."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.chats import as_response
from tram_eval.core.inputs import as_flag, show
from tram_eval.core.problems import Hint
from tram_eval.core.references import as_reference, options_named
from tram_eval.core.robust import read_robust
from tram_eval.errors import ColumnError, DataError
from tram_eval.reading.columns.cells import by_dataset
from tram_eval.reading.columns.finding import Columns, dotted
from tram_eval.reading.columns.flattening import FlatBatch
from tram_eval.reading.formats.records import where
from tram_eval.reading.logs.layout import Record
from tram_eval.reading.read_log import ReadLog
from tram_eval.reading.steps.checking import FOR_ALL, Batch
from tram_eval.settings import DATASETS, Reading

_LARGEST_SAMPLE = 300
_ALMOST_ALL, _MOST, _A_FEW = 0.9, 0.75, 0.04
# A column's name counts only where its contents leave a tie.
_SOUNDS_LIKE_A_MODELS = re.compile(r"(?i)pred|generat|respon|reply|output|model|extract|pars")
_SOUNDS_LIKE_A_KEY = re.compile(r"(?i)answer|gold|label|key|target|truth|solution|correct")
_SOUNDS_LIKE_NO_KEY = re.compile(r"(?i)incorrect|wrong|distract|level|difficult|score")
_Letters = Sequence[str | None]


def _if_marked(mark: Any, reference: str) -> str | None:
    """A tool that logs only its verdict read the reference where that is "right"."""
    with suppress(ValueError):
        return reference if as_flag(mark) else None
    return None


class OtherLetters:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._has_any = self._has_votes = False

    def _letters(self, cell: Any, options: Options, labels: Labels, multiple: bool) -> str | None:
        """Numbers are read as the references' are."""
        if isinstance(cell, str) and len(cell) == 1 and cell in LETTERS and not labels:
            return cell
        if (kind := self._reading.reference_as) in ("index0", "index1"):
            with suppress(ValueError):
                return as_reference(cell, options, labels, multiple, kind)
        with suppress(ValueError):
            letter = by_dataset(cell, DATASETS.get(self._reading.dataset or ""))
            return letter or as_reference(cell, options, labels, multiple)
        return None

    def read(self, batch: Batch) -> None:
        rows = batch.rows
        self._has_votes = self._has_votes or FOR_ALL in rows.checks
        if rows.checks.count(None) < len(rows):
            question = (rows.options, rows.labels, rows.multiple)
            rows.checks = list(map(self._letters, rows.checks, *question))
        elif rows.marks.count(None) < len(rows):
            rows.checks = list(map(_if_marked, rows.marks, rows.references))
        self._has_any = self._has_any or any(rows.checks)

    def report(self, log: ReadLog) -> None:
        if self._has_any and self._has_votes:
            log.warn(
                "The checked column has one letter for several samples of some questions. Those "
                "count as unread by it, so its score here is too low."
            )
        if self._has_any:
            return
        if column := self._reading.check_against:
            raise DataError(f"The column {column!r} holds no option's letter to check against.")
        log.columns.pop("check", None)


class _Row(NamedTuple):
    record: Record
    place: str
    response: str
    reference: str
    question: tuple[Options, Labels, bool]

    def read(self, cell: Any) -> str | None:
        with suppress(ValueError):
            return read_robust(as_response(cell), *self.question).letter
        return None


def _agreement(first: _Letters, second: _Letters) -> float:
    """Among the rows on which both have a letter."""
    both = [one == other for one, other in zip(first, second, strict=True) if one and other]
    return sum(both) / len(both) if both else 0.0


def _conflict(row: _Row, name: str, columns: Columns, kind: str | None = None) -> ColumnError:
    difference = f"{row.place}: {name!r} is {show(row.record[name])}, not {row.reference} as in"
    if not columns.reference:
        return ColumnError(
            f"{difference} the references file, so the two conflict. Check that their ids and the "
            "order of their options are the same.",
            Hint(f"If {name!r} is a model's own letter, use {{}}.", "check_against", name),
        )
    return ColumnError(
        f"{difference} {columns.reference!r}, and either could be the reference.",
        Hint(f"If {name!r} holds the right answers, use {{}}.", "reference_column", name),
        *([Hint("It then also needs {}.", "reference_as", kind)] if kind else []),
        Hint(f"If {columns.reference!r} does, use {{}}.", "reference_column", columns.reference),
    )


def _as_keys(name: str, rows: list[_Row]) -> Iterator[tuple[str | None, _Letters]]:
    """Each way to read a column as right answers: by letters and texts, or as indices."""
    fewest = min(len({row.reference for row in rows}), 2)  # What never changes is a setting.
    letters = [options_named(row.record.get(name), *row.question) for row in rows]
    if sum(map(bool, letters)) >= _ALMOST_ALL * len(rows) and len(set(letters)) >= fewest:
        yield None, letters
    yield from _as_indices(name, rows)


def _as_indices(name: str, rows: list[_Row]) -> Iterator[tuple[str, _Letters]]:
    texts = [str(row.record.get(name)).removesuffix(".0") for row in rows]
    references = {row.reference for row in rows}
    if not all(re.fullmatch(r"\d\d?", text) for text in texts):
        return
    numbers, most = list(map(int, texts)), max(4, LETTERS.index(max("".join(references))) + 1)
    counts_rows, is_a_flag = numbers == sorted(set(numbers)), set(numbers) == {0, 1}
    if len(set(numbers)) < 2 or (is_a_flag and name.lower().endswith("correct")):
        return
    is_unlike_a_key = counts_rows or (is_a_flag and max(references) > "B")
    if is_unlike_a_key and not _SOUNDS_LIKE_A_KEY.search(name):
        return
    for first in (0, 1):
        sizes = (len(row.question[0] or ()) or most for row in rows)
        if all(0 <= number - first < size for number, size in zip(numbers, sizes, strict=True)):
            yield f"index{first}", [LETTERS[number - first] for number in numbers]


def _could_be_responses(name: str, rows: list[_Row], columns: Columns) -> bool:
    """Whether the column chooses options as a model does, and not as the references do."""
    is_proposed = bool(_SOUNDS_LIKE_A_MODELS.search(name)) and name != columns.check
    is_bare = all(options_named(row.record.get(name), *row.question) for row in rows)
    if is_bare and not is_proposed and not options_named(rows[0].response, *rows[0].question):
        return False
    letters = [row.read(row.record.get(name)) for row in rows]
    is_varied = len(set(letters) - {None}) > 1 and 2 * sum(map(bool, letters)) >= len(rows)
    chooses = is_varied or (is_proposed and any(letters) and (is_bare or name != "model"))
    return chooses and _agreement(letters, [row.reference for row in rows]) < _ALMOST_ALL


def _check_keys(
    rows: list[_Row], names: Iterable[str], columns: Columns, read: _Letters
) -> list[str]:
    """Stop at another key that differs. It gives the columns that repeat the references."""
    references = [row.reference for row in rows]
    agreeing, conflicts = {}, []
    for name in names:
        if _SOUNDS_LIKE_A_MODELS.search(name) or _SOUNDS_LIKE_NO_KEY.search(name):
            continue
        ways = sorted(_as_keys(name, rows), key=lambda way: -_agreement(way[1], references))
        if not ways:
            continue
        (kind, letters), is_proposed = ways[0], _SOUNDS_LIKE_A_KEY.search(name)
        differing = [row for at, row in enumerate(rows) if letters[at] not in (None, row.reference)]
        if not differing:
            agreeing[name] = kind
        elif columns.reference:
            is_far_off = len(differing) > _A_FEW * len(rows)
            # A harness's own letters may follow the responses only loosely.
            is_closer = _agreement(read, references) > max(_MOST, _agreement(read, letters))
            signs = (_is_perfect(read, rows), is_proposed and is_closer, is_far_off)
            if rows[1:] and sum(map(bool, signs)) >= 2:
                raise _conflict(differing[0], name, columns, None if ways[1:] else kind)
        else:
            # Small numbers may be anything, so they count only where they follow some letters.
            follows = max(_agreement(it, other) for _, it in ways for other in (references, read))
            if not kind or is_proposed or follows > 2 / 3:
                conflicts.append(_conflict(differing[0], name, columns))
    if conflicts and not agreeing:
        raise conflicts[0]
    return [name for name, kind in agreeing.items() if not kind]


def _is_perfect(read: _Letters, rows: list[_Row]) -> bool:
    return len(rows) > 1 and _agreement(read, [row.reference for row in rows]) >= _ALMOST_ALL


def _judge(rows: list[_Row], columns: Columns) -> list[str]:
    """Stop where another column could play a role. It gives those that repeat the references."""
    names = dict.fromkeys(name for row in rows for name in row.record if columns.is_spare(name))
    if not names or not columns.guessed & {"response", "reference"}:
        return []
    read = [row.read(row.response) for row in rows]
    copies = _check_keys(rows, names, columns, read) if "reference" in columns.guessed else []
    for name in names if "response" in columns.guessed and _is_perfect(read, rows) else ():
        if _could_be_responses(name, rows, columns):
            taken = columns.response
            raise ColumnError(
                f"{rows[0].place}: {taken!r} agrees with the references almost everywhere, and "
                f"{name!r} does not, so {taken!r} may be the dataset's target.",
                Hint(f"If {name!r} holds the responses, use {{}}.", "response_column", name),
                Hint(f"If {taken!r} does, use {{}}.", "response_column", taken),
            )
    return copies


@dataclass
class _Sample:
    """Rows at random from the whole run, since its first subject may be unusual."""

    rows: list[_Row] = field(default_factory=list)
    share: float = 1
    copies: list[str] = field(default_factory=list)


class OtherColumns:
    """A sample shows what each column holds. A second key is then compared on every row."""

    def __init__(self) -> None:
        self._samples: dict[Columns, _Sample] = defaultdict(_Sample)
        self._random = Random(0)

    def _some(self, size: int, share: float) -> list[int]:
        return sorted(self._random.sample(range(size), int(size * share + self._random.random())))

    def add(self, flat: FlatBatch, batch: Batch) -> None:
        columns, rows, sample = flat.columns, batch.rows, self._samples[flat.columns]
        records = dict(zip(flat.places, flat.records, strict=True))

        def row(at: int) -> _Row:
            place = batch.places[at]
            question = rows.options[at], rows.labels[at], rows.multiple[at]
            record, response = dotted(records[place]), rows.responses[at]
            return _Row(record, where(flat.file, place), response, rows.references[at], question)

        if columns.response:
            sample.rows += map(row, self._some(len(rows), sample.share))
        while len(sample.rows) > _LARGEST_SAMPLE:
            if sample.share == 1:
                sample.copies = _judge(sample.rows[:_LARGEST_SAMPLE], columns)
            sample.rows = [sample.rows[at] for at in self._some(len(sample.rows), 1 / 2)]
            sample.share /= 2
        for name in dict.fromkeys([*columns.other_reference_columns, *sample.copies]):
            for at, place in enumerate(batch.places):
                if records[place].get(name) != rows.references[at]:
                    _compare(row(at), name, columns)

    def close(self) -> None:
        for columns, sample in self._samples.items():
            _judge(sample.rows, columns)


def _compare(row: _Row, name: str, columns: Columns) -> None:
    try:
        letters = as_reference(row.record.get(name), *row.question)
    except ValueError:  # A cell that names no option, such as a worked solution, says nothing.
        return
    if letters != row.reference:
        raise _conflict(row, name, columns)
