"""What one column holds, with the reader as the probe."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from statistics import median
from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.inputs import is_blank
from tram_eval.core.references import as_reference, options_named
from tram_eval.core.robust import count_of, read_robust
from tram_eval.core.rows import after_prompt
from tram_eval.reading import column_names as names
from tram_eval.reading.key_cells import as_key, numbers_in
from tram_eval.reading.marks import as_mark
from tram_eval.reading.replies import api_replies, joined, texts_in
from tram_eval.reading.survey.agreement import (
    ENOUGH_ROWS,
    HALF,
    MOST,
    NEARLY_ALL,
    UNLIKELY,
    Letters,
    share_of,
)
from tram_eval.reading.survey.openings import shared_openings, without_opening
from tram_eval.reading.survey.sample import Column

COUNTINGS = {"index0": 0, "index1": 1}
_LONGEST_BARE = 24  # As "<answer>B</answer>" or "Option (B)".
_LONGEST_LABEL = 8
_GAIN_BY_NUMBERS = 1 / 4  # The share of rows that only numbered labels make readable.
_LONGEST_OPTION = 200  # Where the options are not known.
_LONGEST_NUMBER = 4
_NUMBERS = tuple(map(str, range(11)))
_FEWEST_LISTS = 3  # Fewer cannot show where in a list the answer stands.
_LISTS_READ = 20
_CELLS_TRIED = 12
_Numbers = list[tuple[int, ...]]


class Asked(NamedTuple):
    """What is known of one row's question."""

    options: Options = None
    labels: Labels = None
    multiple: bool = False
    prompt: str | None = None

    def read(self, text: str) -> str | None:
        return read_robust(text, self.options, self.labels, self.multiple).letter

    @property
    def size(self) -> int:
        return len(self.options or self.labels or ())


class Way(NamedTuple):
    """One way to read a column's cells as options."""

    form: str | None  # A kind of reference, or None for letters and whatever else names an option.
    letters: Letters
    is_shown: bool = True  # For numbers: whether the column itself shows that they count so.


def _read(text: str, asked: Asked) -> str | None:
    return asked.read(text) if text else None


def _read_by_number(text: str, asked: Asked) -> str | None:
    return _read(text, Asked(None, _NUMBERS, asked.multiple))


def _is_short(cell: Any) -> bool:
    text = str(cell).strip()
    return len(text) <= _LONGEST_BARE and len(text.split()) <= 2


def _letters_alone(cell: Any, asked: Asked) -> str | None:
    longest = max(map(len, asked.options or ()), default=_LONGEST_OPTION) + _LONGEST_LABEL
    if is_blank(cell) or len(str(cell)) > max(longest, _LONGEST_BARE):
        return None
    if letters := options_named(cell, asked.options, asked.labels, True):
        return letters
    with suppress(ValueError):
        return as_reference(cell, asked.options, asked.labels) if _is_short(cell) else None
    return None


def _named_letters(cell: Any, asked: Asked) -> str | None:
    """What a cell names by a label or an option's text, with nothing said around it."""
    letters = _letters_alone(cell, asked)
    is_inside = letters and letters[-1] in LETTERS[: count_of(asked.options, asked.labels)]
    return letters if is_inside else None


def _counted(numbers: tuple[int, ...], first: int, count: int) -> str | None:
    places = sorted(number - first for number in numbers)
    are_inside = all(0 <= place < (count or len(LETTERS)) for place in places)
    if not places or not are_inside or len(set(places)) < len(places):
        return None
    return "".join(LETTERS[place] for place in places)


class Profile:
    def __init__(self, column: Column, asked: Sequence[Asked]) -> None:
        self.column = column
        self.name = column.name
        self.asked = asked
        self.key_rank = names.key_rank(column.name)

    @cached_property
    def says_response(self) -> bool:
        """By its name, or as only a model's column holds an API's replies or repeats the prompt."""
        if names.says_response(self.name):
            return True
        cells = self.column.filled[:_CELLS_TRIED]
        if names.ASIDE.are_in(self.name) or not cells:
            return False
        pairs = zip(self.column.cells[:_CELLS_TRIED], self.asked, strict=False)
        echoes = [after_prompt(str(cell), asked.prompt) for cell, asked in pairs]
        return max(share_of(echoes), share_of(list(map(api_replies, cells)))) >= HALF

    @cached_property
    def marks(self) -> list[bool | None] | None:
        """None for a column that holds anything else."""
        are_marks = [as_mark(cell) is not None for cell in self.column.filled]
        return list(map(as_mark, self.column.cells)) if share_of(are_marks) >= NEARLY_ALL else None

    @property
    def is_named_mark(self) -> bool:
        if self.marks is None or not names.MARK.are_in(self.name):
            return False
        # Of two options, "correct_answer" may hold 0 and 1, and so may "answer_correct".
        return not self.numbers or names.MARK.are_in(names.words_of(self.name)[-1])

    @cached_property
    def _lists(self) -> list[list[str]]:
        lists = []
        for cell in self.column.cells:
            try:
                lists.append(texts_in(cell, self.column.has_lists))
            except ValueError:
                lists.append([""])
        return lists

    @cached_property
    def holds_lines(self) -> bool:
        """Each sample gives an answer, but of a reply's lines only the first or the last does."""
        pairs = zip(self._lists, self.asked, strict=True)
        several = [(texts, asked) for texts, asked in pairs if texts[1:]][:_LISTS_READ]
        if len(several) < _FEWEST_LISTS:
            return False
        read = [list(map(asked.read, texts)) for texts, asked in several]
        for end in (0, -1):
            at_the_end = share_of([letters[end] for letters in read])
            others = [it for letters in read for it in (letters[:-1] if end else letters[1:])]
            if at_the_end >= HALF and share_of(others) < at_the_end / 2:
                return True
        are_uneven = len({len(texts) for texts, _ in several}) > 2
        return are_uneven and share_of([each for letters in read for each in letters]) < HALF

    @property
    def holds_samples(self) -> bool:
        return not self.holds_lines and any(texts[1:] for texts in self._lists)

    @cached_property
    def whole_texts(self) -> list[str]:
        """One for each row: its first sample, or all of its lines."""
        return [joined(texts) if self.holds_lines else texts[0] for texts in self._lists]

    @cached_property
    def openings(self) -> tuple[str, ...]:
        pairs = zip(self.whole_texts, self.asked, strict=True)
        unprompted = [text for text, asked in pairs if after_prompt(text, asked.prompt) is None]
        return shared_openings(unprompted) if len(unprompted) == len(self.asked) else ()

    @cached_property
    def texts(self) -> list[str]:
        """What the model wrote, after any prompt that it repeats."""
        texts = []
        for text, asked in zip(self.whole_texts, self.asked, strict=True):
            own = after_prompt(text, asked.prompt)
            texts.append(without_opening(text, self.openings) if own is None else own)
        return texts

    @cached_property
    def length(self) -> float:
        return median(map(len, filter(None, self.texts))) if any(self.texts) else 0

    def _probed(self, probe: Callable[[Any, Asked], str | None], cells: Sequence[Any]) -> Letters:
        """Most columns name no option, and a few of their cells show that."""
        step = len(cells) // _CELLS_TRIED + 1
        is_told = self.key_rank != names.UNTOLD
        if is_told or any(map(probe, cells[::step], self.asked[::step])):
            return list(map(probe, cells, self.asked))
        return [None] * len(cells)

    @cached_property
    def read(self) -> Letters:
        return self._probed(_read, self.texts)

    @cached_property
    def _named(self) -> Letters:
        return self._probed(_named_letters, self.column.cells)

    @cached_property
    def numbers(self) -> _Numbers | None:
        """None for a column that holds anything but the numbers of options."""
        numbers = list(map(numbers_in, self.column.cells))
        small = [each for each in numbers if each and max(each) <= len(LETTERS)]
        are_few = len(small) < HALF * len(self.column.filled)
        counts_the_rows = self.column.is_unique and len(numbers) >= ENOUGH_ROWS
        return None if are_few or not small or counts_the_rows else numbers

    @property
    def _holds_bare_samples(self) -> bool:
        samples = [text for texts in self._lists if texts[1:] for text in texts if text]
        return share_of(list(map(_is_a_letter, samples))) >= MOST

    @cached_property
    def is_bare(self) -> bool:
        """Whether its cells name options, and say nothing else."""
        if self.numbers or self._holds_bare_samples:
            return True
        pairs = zip(self.column.cells, self._named, strict=True)
        wordy = sum(not letters and bool(cell) and not _is_short(cell) for cell, letters in pairs)
        return any(self._named) and wordy <= (1 - NEARLY_ALL) * len(self.column.filled)

    def _as_keys(self, form: str | None) -> Letters:
        letters: list[str | None] = []
        for cell, asked in zip(self.column.cells, self.asked, strict=True):
            try:
                letters.append(as_key(cell, form, asked.options, asked.labels, True))
            except ValueError:
                letters.append(None)
        return letters

    def way_of(self, form: str | None) -> Way:
        return Way(form, self._as_keys(form))

    def _counted_ways(self, numbers: _Numbers) -> list[Way]:
        """A 0 shows how numbers count. So do the last option's number, and many rows with no 0."""
        seen = {number for each in numbers for number in each}
        seen.update(number for value in self.column.values for number in numbers_in(value))
        counts = [asked.size for asked in self.asked]
        pairs = zip(numbers, counts, strict=True)
        reaches_the_count = any(count in each for each, count in pairs if count)
        highest = max(number for number in seen if number <= len(LETTERS))
        chance_of_no_zero = (1 - 1 / (highest + 1)) ** sum(map(bool, numbers))
        lacks_zero = 0 not in seen and not any(counts) and chance_of_no_zero < UNLIKELY
        is_shown = {"index0": 0 in seen, "index1": reaches_the_count or lacks_zero}
        return [
            Way(form, [_counted(*row) for row in zip(numbers, firsts, counts, strict=True)], shown)
            for form, shown in is_shown.items()
            for firsts in [[COUNTINGS[form]] * len(numbers)]
        ]

    @property
    def _holds_option_texts(self) -> bool:
        pairs = zip(self.column.cells, self.asked, strict=True)
        are_texts = [str(cell).strip() in (asked.options or ()) for cell, asked in pairs]
        return share_of(are_texts) >= NEARLY_ALL

    @cached_property
    def key_ways(self) -> list[Way]:
        """The ways that read most of its cells as right answers."""
        may_state_it = self.key_rank > names.UNTOLD and not self.says_response
        if not self.is_bare and not may_state_it:
            return []
        plain = self.way_of(None)
        if self.numbers:
            ways = self._counted_ways(self.numbers)
            if self._holds_option_texts:
                ways.append(self.way_of("text")._replace(is_shown=len(self.asked) >= ENOUGH_ROWS))
            # Numbers that the options were labelled with are those labels.
            is_labels = share_of(plain.letters) >= max(share_of(way.letters) for way in ways)
            ways = [plain] if is_labels else ways
        elif self._holds_option_texts and not all(map(_is_a_letter, self.column.filled)):
            ways = [self.way_of("text")]
        else:
            ways = [plain]
        most = max(share_of(way.letters) for way in ways)
        return [way for way in ways if share_of(way.letters) == most > 0]

    @cached_property
    def spoken_numbers(self) -> _Numbers | None:
        """For responses that choose by number, where nothing says how the options were labelled."""
        if any(asked.labels for asked in self.asked):
            return None
        if self.numbers:
            return None if self._holds_option_texts else self.numbers
        if share_of(self.read) > 1 - _GAIN_BY_NUMBERS or self.length <= _LONGEST_NUMBER:
            return None
        read = self._probed(_read_by_number, self.texts)
        gained = [letters and not own for letters, own in zip(read, self.read, strict=True)]
        if share_of(read) < MOST or share_of(gained) < _GAIN_BY_NUMBERS:
            return None
        return [
            tuple(map(LETTERS.index, letters or "")) if letters != own else ()
            for letters, own in zip(read, self.read, strict=True)
        ]

    @cached_property
    def response_ways(self) -> list[Way]:
        if self.spoken_numbers:
            return self._counted_ways(self.spoken_numbers)
        as_keys = self.key_ways[:1] if self.is_bare else []
        return [max([*as_keys, Way(None, self.read)], key=lambda way: share_of(way.letters))]

    @cached_property
    def choices(self) -> Letters:
        """By the likeliest way."""
        return max(reversed(self.response_ways), key=lambda way: way.is_shown).letters

    @property
    def coverage(self) -> float:
        return share_of(self.choices)

    @property
    def names_several(self) -> bool:
        """Whether some cell names several options, even in a row that was not sampled."""
        if any(letters and letters[1:] for way in self.key_ways for letters in way.letters):
            return True
        if share_of(list(map(_is_a_letter, self.column.filled))) < HALF:
            return False
        widest = max(self.asked, key=lambda asked: asked.size)
        named = (_named_letters(value, widest) for value in self.column.values)
        return any(letters and letters[1:] for letters in named)


def _is_a_letter(cell: Any) -> bool:
    return bool(re.fullmatch(r"\W*[A-Za-z]\W*", str(cell)))
