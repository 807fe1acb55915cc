"""Check whole columns, and name the row that fails. `compute` and files both come this way."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, TypeVar

from tram_eval.core.answer import LETTERS, Answer, Labels, Options
from tram_eval.core.chats import PRINTED_OPENINGS, as_prompt, as_response
from tram_eval.core.extractors import EXTRACTORS, check_reference, check_settings
from tram_eval.core.inputs import (
    are_all_text,
    as_flag,
    as_group,
    as_labels,
    as_list,
    as_options,
    show,
)
from tram_eval.core.listed_options import Listed, options_listed
from tram_eval.core.problems import Conflict, Hint, Problem, message_of
from tram_eval.core.references import as_bare_letter, as_reference, check_kind
from tram_eval.core.robust import read_after_prompt, texts_of

_TEXT_ALONE = "an option's text"
_LETTER_OR_TEXT = "a letter that is another option's text"
# What a chat template puts before a prompt: its tokens, its roles' names and a system's turn.
_TOKENS = r"(?:\s|<[^<>\s]{1,40}>|\[INST\])*"
_USER = rf"(?:user|human)\b:?{_TOKENS}"
_BEFORE_A_PROMPT = re.compile(rf"(?is){_TOKENS}(?:(?:system\b.*?)?{_USER})?")
_LONGEST_LEAD = 2000
_AnyRows = TypeVar("_AnyRows", bound="Rows")


class RowProblem(Problem):
    def __init__(self, error: ValueError, row: str = "") -> None:
        super().__init__(message_of(error).after(row))
        self.error = error  # For a file, which names its own line.


def convert_rows(convert: Callable[..., Any], *columns: Iterable[Any], of: str = "") -> list[Any]:
    converted: list[Any] = []
    try:
        converted.extend(map(convert, *columns))  # It keeps the rows before one that fails.
    except ValueError as error:
        raise RowProblem(error, f"Row {len(converted)}{of} (counting from 0): ") from None
    return converted


def convert_distinct(convert: Callable[[Any], Any], values: list[Any]) -> list[Any]:
    """Convert a column of few distinct strings by looking at each string once."""
    with suppress(TypeError, ValueError):  # The slow way below names the row.
        # A set takes 1, 1.0 and True for one value.
        distinct = set(values)
        if are_all_text(distinct - {None}):
            converted = {value: convert(value) for value in distinct}
            is_same = all(value == result for value, result in converted.items())
            return values if is_same else list(map(converted.__getitem__, values))
    return convert_rows(convert, values)


def are_plain_texts(values: list[Any], openings: tuple[str, ...] = PRINTED_OPENINGS) -> bool:
    with suppress(TypeError):
        return not any(map(str.startswith, values, repeat(openings)))
    return False


def _column(name: str, values: Any, n: int) -> list[Any]:
    column = as_list(name, values)
    if len(column) != n:
        for_all = {"labels": ", or one string for all", "multiple": ", or one value for all"}
        raise ValueError(
            f"The lengths differ: {n} predictions, {len(column)} {name}. "
            f"Give one entry for each row{for_all.get(name, '')}."
        )
    return column


def _for_each_row(convert: Callable[[Any], Any], name: str, value: Any, n: int) -> list[Any]:
    """One value for all rows, or one for each."""
    if isinstance(value, str) or not isinstance(value, Iterable) or not getattr(value, "ndim", 1):
        return [convert(value)] * n
    return convert_distinct(convert, _column(name, value, n))


def _kind_shown(given: Any, letters: str, options: Options) -> str | None:
    """Whether a reference shows that its column holds texts, or could hold letters or texts."""
    if not options or not isinstance(given, str):
        return None
    text = given.strip()
    if text not in options:
        return None
    if text.upper() != letters:
        return _TEXT_ALONE
    return None if LETTERS[options.index(text)] == letters else _LETTER_OR_TEXT


def refuse_mixed(kinds: set[str | None]) -> None:
    if {_TEXT_ALONE, _LETTER_OR_TEXT} <= kinds:
        raise Problem(
            f"One reference is {_TEXT_ALONE}, and another is {_LETTER_OR_TEXT}, so that one "
            "could mean either.",
            Hint("If all are texts, use {}.", "reference_as", "text"),
        )


def comparable(options: Options) -> list[str]:
    """Spacing never tells options apart, and letter case only where two differ in nothing else."""
    texts = [re.sub(r"[\s*$]+", "", text).rstrip(".。") for text in texts_of(options, None)]
    folded = [text.casefold() for text in texts]
    return folded if len(set(folded)) == len(set(texts)) else texts


def after_prompt(response: str, prompt: str | None) -> str | None:
    """What follows the prompt, in a response that repeats it. None for any other response."""
    if not prompt:
        return None
    start = response.find(prompt, 0, _LONGEST_LEAD + len(prompt))
    if start < 0 or not _BEFORE_A_PROMPT.fullmatch(response, 0, start):
        return None
    return response[start + len(prompt) :]


def check_order(listed: Listed | None, options: Options) -> None:
    """Refuse options that the prompt listed in another order. Reworded ones are let through."""
    if not listed or not options or listed.options == options:
        return
    shown = comparable(listed.options)
    given = comparable(options)
    for at, text in enumerate(shown):
        if text in given and given[at : at + 1] != [text]:
            raise Conflict(
                f"The prompt lists {show(listed.options[at])} as option {LETTERS[at]}, but the "
                f"options have it as {LETTERS[given.index(text)]}. Give the options and the "
                "reference in the order that the model saw."
            )


@dataclass
class Rows:
    """Checked rows, by column. `groups` is empty where the rows have none."""

    responses: list[Any] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    options: list[Options] = field(default_factory=list)
    groups: list[str | None] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    multiple: list[bool] = field(default_factory=list)
    prompts: list[str | None] = field(default_factory=list)
    listed: list[Listed | None] = field(default_factory=list)  # The options in each prompt.
    # This is no column. It holds what the references were said to be, and what they look like.
    kinds: set[str | None] = field(default_factory=set)

    @classmethod
    def checked(cls, predictions: Any, references: Any, reference_as: Any, **about: Any) -> "Rows":
        texts = as_list("predictions", predictions)
        rows = cls(texts if are_plain_texts(texts) else convert_rows(as_response, texts))
        rows.describe(**about)
        rows.refer(references, reference_as)
        refuse_mixed(rows.kinds)
        rows.take_options()
        return rows

    def describe(
        self,
        options: Any = None,
        groups: Any = None,
        labels: Any = None,
        multiple: Any = False,
        prompts: Any = None,
    ) -> None:
        n = len(self)
        self.options = [None] * n
        self.prompts = [None] * n
        self.listed = [None] * n
        if options is not None:
            self.options = convert_rows(as_options, _column("options", options, n))
        if groups is not None:
            self.groups = convert_distinct(as_group, _column("groups", groups, n))
        self.labels = _for_each_row(as_labels, "labels", labels, n)
        self.multiple = _for_each_row(as_flag, "multiple", multiple, n)
        if prompts is not None:
            self.set_prompts(convert_rows(as_prompt, _column("prompts", prompts, n)))

    def set_prompts(self, texts: list[str | None]) -> None:
        self.prompts = texts
        self.listed = list(map(options_listed, texts, self.labels, self.options))

    def refer(self, references: Any, kind: str | None) -> None:
        """Read the references, once the rows are described."""
        check_kind(kind)
        given = _column("references", references, len(self))
        options = self.options_or_listed()
        letters = []
        if not kind and not any(self.labels):
            with suppress(ValueError):  # Nearly always, each is a letter and needs no more.
                letters = convert_distinct(as_bare_letter, given)
        question = (options, self.labels, self.multiple, repeat(kind))
        self.references = letters or convert_rows(as_reference, given, *question)
        self.kinds = {kind or "unsaid"} if self else set()
        if not kind and any(options):
            self.kinds.update(map(_kind_shown, given, self.references, options))

    def options_or_listed(self) -> list[Options]:
        if not any(self.listed):
            return self.options
        pairs = zip(self.options, self.listed, strict=True)
        return [listed.options if listed and not own else own for own, listed in pairs]

    def take_options(self) -> bool:
        """Give rows that have no options their prompt's. It tells whether any got them."""
        if not any(self.listed):
            return False
        has_taken = False
        for at, listed in enumerate(self.listed):
            if not listed or self.options[at]:
                continue
            # A list that does not reach the reference was not found whole.
            last_right_letter = self.references[at][-1]
            if last_right_letter in LETTERS[: len(listed.options)]:
                self.options[at] = listed.options
                has_taken = True
        return has_taken

    def take_labels(self, extractor: str) -> None:
        """Give rows the labels that their prompt put before their options."""
        if not any(self.listed) or not EXTRACTORS[extractor].reads_the_question:
            return
        for at, (listed, options) in enumerate(zip(self.listed, self.options, strict=True)):
            if listed and listed.labels and comparable(listed.options) == comparable(options):
                self.labels[at] = self.labels[at] or listed.labels

    def remove_echoes(self) -> int:
        """Take its prompt off each response that begins with it. It gives how many did."""
        echoes = 0
        for at, prompt in enumerate(self.prompts if any(self.prompts) else ()):
            if (rest := after_prompt(self.responses[at], prompt)) is not None:
                self.responses[at] = rest
                echoes += 1
        return echoes

    def answers(self, extractor: str) -> Iterator[Answer]:
        columns = (self.responses, self.options, self.labels, self.multiple)
        if extractor == "robust" and any(self.prompts):
            return map(read_after_prompt, self.prompts, *columns)
        return map(EXTRACTORS[extractor].read, *columns)

    def use_prompts(self, extractor: str) -> None:
        self.take_labels(extractor)
        self.remove_echoes()

    def check(self, extractor: str | None, of: str = "") -> None:
        """Refuse rows that would be scored wrongly whatever their responses said."""
        if any(self.listed):
            convert_rows(check_order, self.listed, self.options, of=of)
        if extractor:
            check_settings(extractor, any(self.labels), any(self.multiple))
        # A row's verdict depends only on its letters, and on how many options and labels it has.
        cases: Iterable[tuple[str, Options, Labels]]
        if any(self.options) or any(self.labels):
            rows = zip(self.references, self.options, self.labels, strict=True)
            by_shape = {
                (letters, len(options or ()), labels): (letters, options, labels)
                for letters, options, labels in rows
            }
            cases = by_shape.values()
        else:
            cases = [(letter, None, None) for letter in set(self.references)]
        with suppress(ValueError):  # The slow way below names the row.
            for case in cases:
                check_reference(*case, extractor)
            return
        columns = (self.references, self.options, self.labels, repeat(extractor))
        convert_rows(check_reference, *columns, of=of)

    @property
    def columns(self) -> dict[str, list[Any]]:
        return {name: each for name, each in vars(self).items() if isinstance(each, list)}

    def picked(self: _AnyRows, places: Sequence[int]) -> _AnyRows:
        some: dict[str, Any] = {}
        for name, column in self.columns.items():
            some[name] = [column[at] for at in places] if column else []
        return type(self)(**some)

    def extend(self, later: "Rows") -> None:
        for name, column in self.columns.items():
            column += getattr(later, name)
        self.kinds |= later.kinds

    def check_fit(self, later: "Rows") -> None:
        if self and later and bool(self.groups) != bool(later.groups):
            raise ValueError(
                f"Rows 0 to {len(self) - 1} came {'with' if self.groups else 'without'} groups, "
                "unlike the rows after them. Give groups for every row or for none."
            )
        refuse_mixed(self.kinds | later.kinds)

    def described(self, reference_as: str | None = None, **late: Any) -> "Rows":
        """A copy of rows that were added earlier, with the columns that `compute` was given."""
        if reference_as and self and (reference_as not in self.kinds or "unsaid" in self.kinds):
            raise ValueError("The added rows' references are read. Give reference_as with them.")
        given = {name: each for name, each in late.items() if not (each is None or each is False)}
        if twice := [name for name in given if any(getattr(self, name))]:
            raise ValueError(f"The added rows have their own {twice[0]}. Give them once.")
        copy = Rows()
        copy.extend(self)
        described = Rows(self.responses)
        described.describe(**given)
        vars(copy).update({name: getattr(described, name) for name in given})
        if "prompts" in given or "labels" in given:
            copy.listed = list(map(options_listed, copy.prompts, copy.labels))
            copy.take_options()
        return copy

    def __len__(self) -> int:
        return len(self.responses)
