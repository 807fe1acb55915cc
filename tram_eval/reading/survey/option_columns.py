"""Find the options: a list, an object, a block of text, or a column for each."""

import re
import string
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS, Options
from tram_eval.core.inputs import as_options, is_blank, parse_literal
from tram_eval.core.problems import Hint
from tram_eval.core.robust import USUAL_ORDERS, read_robust, texts_of
from tram_eval.errors import ColumnError
from tram_eval.reading import column_names as names
from tram_eval.reading.option_text import SEPARATORS, split_options
from tram_eval.reading.survey.agreement import HALF, NEARLY_ALL, share_of
from tram_eval.reading.survey.sample import Column
from tram_eval.reading.survey.told import Told

_COUNTING = [str(number) for number in range(len(LETTERS) + 1)]
_SERIES: Sequence[Sequence[str]] = (string.ascii_lowercase, _COUNTING, _COUNTING[1:], *USUAL_ORDERS)
_ROWS_READ = 20
_LOOK_PAST_A_GAP = 3  # Bare letters far on, such as "n", are not options.
_OF_OPTIONS = names.OPTIONS | names.ANSWER
_NAME_THEM_ALL = Hint("Name all of the options' columns with {}.", "options_column")


class OptionSet(NamedTuple):
    columns: tuple[str, ...]
    rows: list[Options]
    is_named: bool  # Whether its name says what it is.
    separator: str | None = None
    is_listed: bool = False  # Inside a prompt or a question.

    @property
    def flag(self) -> str:
        return ",".join(self.columns)


def options_cell(cells: Sequence[Any], separator: str | None = None) -> Any:
    """A row's options as one cell, from that row's cell in each of their columns."""
    if cells[1:]:
        return [None if is_blank(cell) else cell for cell in cells]
    cell = parse_literal(cells[0]) if separator else cells[0]
    if separator and isinstance(cell, str):
        return split_options(cell, separator)
    return cell


def _parsed(cells: Sequence[Any], separator: str | None) -> Options:
    with suppress(ValueError):
        return as_options(options_cell(cells, separator))
    return None


def option_set(columns: Sequence[Column], is_named: bool) -> OptionSet:
    """Options that are neither a list nor labelled may stand between separators."""
    cells = list(zip(*(column.cells for column in columns), strict=True))
    own_names = tuple(column.name for column in columns)
    rows = [_parsed(row, None) for row in cells]
    may_be_plain_text = is_named and not any(rows)
    for separator in SEPARATORS if may_be_plain_text else ():
        split = [_parsed(row, separator) for row in cells]
        counts = [len(options or ()) for options in split]
        # A comma or a semicolon may be part of an option, which the counts would show.
        is_sure = len(set(counts)) == 1 or separator in "\n\t|"
        if is_sure and share_of([count > 1 for count in counts]) >= NEARLY_ALL:
            return OptionSet(own_names, split, is_named, separator)
    return OptionSet(own_names, rows, is_named)


def _following(first: str, all_names: Sequence[str]) -> Iterator[list[str]]:
    """Each series of names that counts on from `first`, with "" for those that are missing."""
    by_spelling = {names.plain_spelling(name): name for name in all_names}
    spelled = names.plain_spelling(first)
    for series in _SERIES:
        label = rf"(?<!\d){re.escape(series[0])}(?![^\W_])"
        for match in re.finditer(label, spelled):
            before, after = spelled[: match.start()], spelled[match.end() :]
            if series[0] != "1" or f"{before}0{after}" not in by_spelling:
                yield [by_spelling.get(f"{before}{each}{after}", "") for each in series]


def _names_options(series: Sequence[str]) -> bool:
    """As "A", "A Bn", "opa", "Option 1" and "answer_a" do, but not "Answer 1" or "Res 1"."""
    first = series[0]
    if names.key_rank(first) in (names.NO_KEY, names.RIGHT_ANSWER):
        return False
    words = names.words_of(first)
    stem = names.plain_spelling(first).removesuffix("a")
    is_lettered = names.words_of(series[1]) != words
    if is_lettered and len(words[0]) == 1:
        return True
    return (_OF_OPTIONS if is_lettered else names.OPTIONS).are_in(stem)


def series_from(first: str, all_names: Sequence[str], file: str) -> tuple[str, ...]:
    """The columns "Option A", "Option B" and so on. It is empty where `first` starts none."""
    for series in _following(first, all_names):
        found = tuple(takewhile(bool, series))
        if len(found) < 2:
            continue
        after_a_gap = list(filter(None, series[len(found) :][:_LOOK_PAST_A_GAP]))
        after_a_gap = [name for name in after_a_gap if name.isupper() == first.isupper()]
        if after_a_gap and _names_options(found):
            raise ColumnError(
                f"{file} has the options {found[-1]!r} and {after_a_gap[0]!r}, but no column for "
                "those between them.",
                _NAME_THEM_ALL,
            )
        return found
    return ()


def told_options(told: Told) -> tuple[str, ...]:
    asked, dataset = told.reading.options_column, told.dataset
    if dataset and not asked:
        return tuple(told.require("options", name) for name in dataset.options)
    with_commas = asked.split(",") if asked and not told.find(asked) else []
    several = told.reading.option_columns or with_commas
    if several[1:] and (told.find(several[0]) or not told.is_join):
        return tuple(told.require("options", name) for name in several)
    if not (column := told.column("options")):
        return ()
    is_whole = column in told.columns and any(option_set([told.columns[column]], False).rows)
    return (
        (column,) if is_whole else series_from(column, list(told.columns), told.file) or (column,)
    )


def _are_replies(rows: Sequence[Options]) -> bool:
    """Samples and lines choose options, but an option at most names itself."""
    choose = []
    for texts in list(filter(None, rows))[:_ROWS_READ]:
        letters = [read_robust(text, None, None, False).letter for text in texts]
        pairs = zip(letters, LETTERS, strict=False)
        choose.append(any(letter not in (None, own) for letter, own in pairs))
    return share_of(choose) >= HALF


def says_options(name: str) -> bool:
    """As "choices" and "choices.text" do, but not "option_scores" or "correct_options"."""
    last_word = "".join(names.words_of(name)[-1:])
    is_plain = names.key_rank(name) not in (names.NO_KEY, names.RIGHT_ANSWER)
    is_about_them = (names.OPTIONS | names.SHUFFLED | names.FORM).are_in(last_word)
    return is_plain and names.OPTIONS.are_in(name) and is_about_them


def _may_be_options(found: OptionSet) -> bool:
    if found.is_named and not found.columns[1:]:
        return any(options and options[1:] for options in found.rows)
    filled = list(filter(None, found.rows))
    if not filled or names.says_response(found.columns[0]) or _are_replies(filled):
        return False
    if found.is_named:
        return True
    are_distinct = [len(set(texts)) == len(texts) > 1 and all(texts) for texts in filled]
    return share_of(found.rows) >= NEARLY_ALL and share_of(are_distinct) >= NEARLY_ALL


def _holds_a_collection(column: Column) -> bool:
    cell = next(iter(column.filled), None)
    return isinstance(cell, list | dict) or (isinstance(cell, str) and cell.startswith(("[", "{")))


def _is_labelled(column: Column) -> bool:
    """Texts that carry their own labels need no name to show what they are."""
    cell = parse_literal(column.filled[0])
    options = _parsed([cell], None)
    if not options or names.says_response(column.name) or _are_replies([options]):
        return False
    if isinstance(cell, dict):
        return all(isinstance(each, str | list | None) for each in cell.values())
    return isinstance(cell[0], dict) or texts_of(options, None) != list(map(str.strip, options))


def option_sets(columns: Sequence[Column], file: str) -> list[OptionSet]:
    """All that could be the options."""
    by_name: Mapping[str, Column] = {column.name: column for column in columns}
    found: list[OptionSet] = []
    for name, column in by_name.items():
        if any(name.startswith(f"{each.flag}.") for each in found):
            continue
        candidates = []
        if says_options(name) or _holds_a_collection(column):
            is_named = says_options(name) or _is_labelled(column)
            candidates.append(option_set([column], is_named))
        if series := series_from(name, list(by_name), file):
            candidates.append(option_set([by_name[it] for it in series], _names_options(series)))
        found += list(filter(_may_be_options, candidates))[:1]
    return found
