"""What the model was shown: the prompt, the question, and the options in their order."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from statistics import median
from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.chats import is_chat
from tram_eval.core.inputs import as_flag, as_labels
from tram_eval.core.listed_options import Listed, options_listed
from tram_eval.core.robust import read_robust
from tram_eval.core.rows import after_prompt, comparable
from tram_eval.reading import column_names as names
from tram_eval.reading.column_roles import as_prompt_text
from tram_eval.reading.key_cells import numbers_in
from tram_eval.reading.replies import as_chat
from tram_eval.reading.survey.agreement import HALF, NEARLY_ALL, is_varied, share_of
from tram_eval.reading.survey.option_columns import OptionSet, option_set, option_sets, told_options
from tram_eval.reading.survey.profile import Asked
from tram_eval.reading.survey.sample import Column
from tram_eval.reading.survey.told import Told

_ROWS_READ = 30
_FEWEST_WORDS = 4  # Of a text that is more than a name.
_OF_A_PROMPT = names.PROMPT | names.FORM
_OF_A_QUESTION = names.QUESTION | names.Words("text")


class Text:
    """A column that may hold prompts or questions."""

    def __init__(self, column: Column, labels: Labels) -> None:
        self.name = column.name
        self.own_name = column.name.rpartition(".")[2]
        self.texts = list(map(as_prompt_text, column.cells))
        self.is_chat = any(is_chat(as_chat(cell)) for cell in column.filled[:1])
        self._labels = labels
        self._first = list(filter(None, self.texts[:_ROWS_READ]))

    @cached_property
    def words(self) -> float:
        """Scripts with no spaces have a word in about every second character."""
        counts = [len(it.split()) if it.isascii() else len(it) / 2 for it in self._first]
        return median(counts or [0])

    @property
    def is_prose(self) -> bool:
        return self.words >= _FEWEST_WORDS

    def listed(self, may_have_none: bool = False) -> list[Listed | None]:
        return [options_listed(text, self._labels, None, may_have_none) for text in self.texts]

    @cached_property
    def _first_listed(self) -> list[Listed | None]:
        return [options_listed(text, self._labels) for text in self._first]

    @property
    def lists_options(self) -> bool:
        return share_of(self._first_listed) >= HALF

    @property
    def chooses(self) -> bool:
        """A response may list the options too, but it chooses one, and not always the same."""
        choices = []
        for text, listed in zip(self._first, self._first_listed, strict=True):
            options, labels = listed or (None, None)
            tail = text.rpartition(f"{options[-1]}\n")[2] if options else text
            choices.append(read_robust(tail, options, labels, False).letter)
        return is_varied(choices) and share_of(choices) >= HALF

    @property
    def asks(self) -> bool:
        return share_of([text.endswith(("?", "？", "؟")) for text in self._first]) >= HALF

    def is_repeated_in(self, others: Sequence["Text"]) -> bool:
        return self.is_prose and any(self._share_in(other, _repeats) >= HALF for other in others)

    def is_part_of(self, other: "Text") -> bool:
        return is_varied(self._first) and self._share_in(other, str.__contains__) >= NEARLY_ALL

    def leads_to_options(self, prompt: "Text") -> bool:
        """An option's text is part of the prompt too."""
        options = {text for listed in prompt._first_listed if listed for text in listed.options}
        return self.is_part_of(prompt) and options.isdisjoint(self._first)

    def _share_in(self, other: "Text", holds: Callable[[str, str], bool]) -> float:
        pairs = zip(self.texts[:_ROWS_READ], other.texts, strict=False)
        return share_of([own != it and holds(it, own) for own, it in pairs if own and it])


def _repeats(text: str, prompt: str) -> bool:
    return after_prompt(text, prompt) is not None


class Shown(NamedTuple):
    prompt: str | None
    question: str | None
    asked: list[Asked]
    options: OptionSet | None
    other_orders: list[OptionSet]  # The same options, in an order that the model may not have seen.
    is_order_sure: bool
    spent: set[str]  # Columns that belong to the questions, and so hold no answers.


def _is_named(text: Text, meaning: names.Words, whole: names.Words) -> bool:
    if not meaning.are_in(text.own_name) or names.key_rank(text.own_name) != names.UNTOLD:
        return False
    return whole.make_up(text.own_name) or text.is_prose


def _says_question(text: Text) -> bool:
    is_named = _is_named(text, names.QUESTION, _OF_A_QUESTION)
    return is_named and not names.PROMPT.are_in(text.own_name)


def _is_a_prompt(text: Text) -> bool:
    if text.is_chat or _is_named(text, names.PROMPT, _OF_A_PROMPT):
        return True
    is_untold = names.key_rank(text.name) == names.UNTOLD and not names.ASIDE.are_in(text.name)
    return is_untold and not _says_question(text) and text.lists_options and not text.chooses


def _prompts(texts: list[Text], responses: list[Text]) -> list[Text]:
    """The likeliest first."""
    may_repeat = [text for text in texts if not _is_a_prompt(text) and not _says_question(text)]
    may_repeat += responses
    repeated = [
        text
        for text in texts
        if (text not in may_repeat or (text.lists_options and not text.chooses))
        and text.is_repeated_in(may_repeat)
    ]

    def likelihood(text: Text) -> tuple[Any, ...]:
        is_named = "prompt" in names.words_of(text.name)
        return text in repeated, text.lists_options, is_varied(text.texts), is_named, text.words

    found = [text for text in texts if text in repeated or _is_a_prompt(text)]
    return sorted(found, key=likelihood, reverse=True)


def _questions(texts: list[Text], prompts: list[Text]) -> list[Text]:
    """The likeliest first."""

    def is_a_question(text: Text) -> bool:
        if _says_question(text):
            return True
        is_untold = names.key_rank(text.name) == names.UNTOLD and not names.CONTEXT.are_in(
            text.name
        )
        is_asked = text.asks or (text.is_prose and any(map(text.leads_to_options, prompts[:1])))
        return is_untold and is_asked and text not in prompts

    def likelihood(text: Text) -> tuple[Any, ...]:
        return _OF_A_QUESTION.make_up(text.own_name), _says_question(text), text.asks

    return sorted(filter(is_a_question, texts), key=likelihood, reverse=True)


def _compared(first: Sequence[Options], second: Sequence[Options]) -> tuple[float, float]:
    """The shares of rows with the same options in the same order, and in any order."""
    pairs = [(comparable(a), comparable(b)) for a, b in zip(first, second, strict=True) if a and b]
    in_order = share_of([own == other for own, other in pairs])
    return in_order, share_of([sorted(own) == sorted(other) for own, other in pairs])


def _is_reordered(first: Sequence[Options], second: Sequence[Options]) -> bool:
    in_order, in_any_order = _compared(first, second)
    return in_any_order >= HALF and in_order < in_any_order


def _quoted_share(found: OptionSet, column: Column) -> float:
    pairs = list(zip(found.rows, column.cells, strict=True))[:_ROWS_READ]
    return share_of([any(it and it in str(cell) for it in own or ()) for own, cell in pairs])


def _is_borne_out(found: OptionSet, others: Sequence[Column]) -> bool:
    """Whether some column names these options: by their texts, or by as many letters."""
    counts = {len(options) for options in found.rows if options}
    for column in others:
        pairs = zip(found.rows, column.cells, strict=True)
        if share_of([str(cell).strip() in (own or ()) for own, cell in pairs]) >= NEARLY_ALL:
            return True
        labels = {str(cell).strip("[]()' ").upper() for cell in column.filled}
        numbers = {number for cell in column.filled for number in numbers_in(cell)}
        named = labels if labels <= set(LETTERS) else numbers
        if counts == {len(named)} and len(named) > 2:
            return True
    return any(_quoted_share(found, column) >= NEARLY_ALL for column in others)


def _likely_options(free: list[Column], listed: list[Options], told: Told) -> list[OptionSet]:
    """The likeliest first."""
    named = filter(None, map(told.column, ("response", "reference")))
    answers = list(map(told.column_at, named))
    likely = []
    for found in option_sets(free, told.file):
        others = [it for it in (*free, *answers) if not it.name.startswith(found.columns)]
        others = [it for it in others if not found.flag.startswith(f"{it.name}.")]
        in_order, in_any_order = _compared(found.rows, listed)
        if not found.is_named:
            is_listed = in_any_order >= HALF
            if not (is_listed if share_of(listed) >= HALF else _is_borne_out(found, others)):
                continue
        texts = (column for column in others if names.says_response(column.name))
        quoted = max((_quoted_share(found, column) for column in texts), default=0)
        is_shuffled = names.SHUFFLED.are_in(found.flag)
        has_texts = any(len(text) > 1 for options in found.rows for text in options or ())
        likely.append(((in_order, is_shuffled, found.is_named, has_texts, quoted), found))
    return [found for _, found in sorted(likely, key=lambda pair: pair[0], reverse=True)]


def _or_none(convert: Callable[[Any], Any], cell: Any) -> Any:
    """Checking the rows will name a bad cell."""
    with suppress(ValueError):
        return convert(cell)
    return None


def _by_row(told: Told, role: str, convert: Callable[[Any], Any], for_all: Any) -> list[Any]:
    if not (name := told.column(role)):
        return [for_all] * told.size
    return [_or_none(convert, cell) for cell in told.column_at(name).cells]


def _text_of(told: Told, role: str, found: list[Text]) -> Text | None:
    if name := told.column(role):
        return Text(told.column_at(name), told.labels)
    return found[0] if found and told.is_open(role) else None


def _listed(prompt: Text | None, question: Text | None, size: int) -> list[Listed | None]:
    in_prompts = prompt.listed() if prompt else [None] * size
    in_questions = question.listed(may_have_none=True) if question else [None] * size
    return [own or other for own, other in zip(in_prompts, in_questions, strict=True)]


def _told_options(told: Told) -> OptionSet | None:
    columns = told_options(told) if told.is_wanted("options") else ()
    if not columns:
        return None
    return option_set([told.column_at(name) for name in columns], is_named=True)


def what_was_shown(told: Told, known: Sequence[Asked]) -> Shown:
    """`known` is what a file of references says of each row's question."""
    given = _told_options(told)
    free = told.free(*(given.columns if given else ()))
    blocks = [it for it in free if names.OPTIONS.make_up(it.name)]
    texts = [Text(it, told.labels) for it in free if it.filled and it not in blocks]
    texts = [text for text in texts if any(text.texts)]
    responses = [Text(told.column_at(it), None) for it in filter(None, [told.column("response")])]
    prompts = _prompts(texts + [each for each in responses if each.is_chat], responses)
    questions = _questions(texts, prompts)
    prompt = _text_of(told, "prompt", prompts)
    question = _text_of(told, "question", questions)
    named = filter(_says_question, questions)
    spent = {text.name for text in (*prompts, *named, *questions[:1]) if not text.is_chat}

    listed = _listed(prompt, question, len(known))
    listed_options = [each[0] if each else None for each in listed]
    likely = [given] if given else []
    if not given and told.is_wanted("options") and not told.reading.options_column:
        unspent = [column for column in free if column.name not in spent]
        likely = _likely_options(unspent, listed_options, told)
    spent.update(name for found in likely for name in found.columns)
    source = prompt if prompt and prompt.lists_options else question
    if source and likely and not given and _is_reordered(likely[0].rows, listed_options):
        in_text = OptionSet((source.name,), listed_options, is_named=False, is_listed=True)
        # A prompt is what the model saw, but a question's list may be stale.
        likely.insert(0 if source is prompt else 1, in_text)
    options = likely[0] if likely else None
    rows = options.rows if options else listed_options
    other_orders = [found for found in likely[1:] if _is_reordered(found.rows, rows)]
    is_listed = options is not None and _compared(rows, listed_options)[0] == 1
    is_named = options is not None and names.SHUFFLED.are_in(options.flag)

    labels = _by_row(told, "labels", as_labels, told.labels)
    multiple = _by_row(told, "multiple", as_flag, told.reading.multiple)
    asked = [
        Asked(
            options=rows[at] or theirs.options or listed_options[at],
            labels=labels[at] or theirs.labels or (listed[at] or (None, None))[1],
            multiple=bool(multiple[at]) or theirs.multiple,
            prompt=(prompt.texts[at] if prompt else None) or theirs.prompt,
        )
        for at, theirs in enumerate(known)
    ]
    return Shown(
        prompt=prompt.name if prompt else None,
        question=question.name if question else None,
        asked=asked,
        options=options,
        other_orders=other_orders,
        is_order_sure=is_listed or is_named or not other_orders,
        spent=spent,
    )
