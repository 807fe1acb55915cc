"""TRAM Accuracy: read which option a response chose, and score it.

`evaluate.load` fetches this file alone, so it imports only the standard library, `evaluate` and
`datasets`, one module a line. From top to bottom: extractors, input checks, scoring, the metric.
"""

import json
import logging
import math
import numbers
import re
import reprlib
import string
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from operator import eq
from typing import Any, NamedTuple

import datasets
import evaluate  # Not `from evaluate import Metric`: the loader would take that class for ours.

__all__ = ["Answer", "MultipleChoiceAccuracy", "TRAMAccuracy", "extract_answer"]
__version__ = "0.1.0"

_logger = logging.getLogger("tram_accuracy")

_LETTERS = string.ascii_uppercase
_Options = tuple[str, ...] | None


class Answer(NamedTuple):
    """What an extractor read in one response."""

    letter: str | None
    """The chosen option, or None where there is no answer."""
    rule: str
    """The rule that fired, or the reason that none did."""
    span: tuple[int, int] | None
    """The start and end of the evidence in the response as given."""


_EMPTY = Answer(None, "empty", None)
_NONE_FOUND = Answer(None, "none found", None)


def _no_answer(response: str) -> Answer:
    return _NONE_FOUND if response and not response.isspace() else _EMPTY


# --- strict and cascade: published rules, whose answers never change -------------------------

# The published pattern is `[Tt]he final answer is .([A-D]).`. This one matches the same text but
# opens with a literal, which `re` finds many times faster, and at that literal's rarest letter.
_STRICT = re.compile(r"wer is (?<=[Tt]he final answer is ).([A-D]).")

_CASCADE = {
    "whole response": re.compile(r"\s*([A-Ja-j])\s*\Z").match,
    "answer or choice": re.compile(r"(?i:(?:answer|choice)\s*(?:is|:))\s*([A-Ja-j])").search,
    "parentheses": re.compile(r"\(([A-Ja-j])\)").search,
    "lone letter": re.compile(r"\b([A-Ja-j])\b").search,
}


def _read_strict(response: str, options: _Options) -> Answer:
    if match := _STRICT.search(response):
        start = match.start() - len("The final ans")
        return Answer(match[1], "final answer phrase", (start, match.end()))
    return _no_answer(response)


def _read_cascade(response: str, options: _Options) -> Answer:
    for rule, find in _CASCADE.items():
        if match := find(response):
            return Answer(match[1].upper(), rule, match.span(1))
    return _no_answer(response)


# --- Choosing an extractor -------------------------------------------------------------------


class _Extractor(NamedTuple):
    read: Callable[[str, _Options], Answer]
    letters: str
    letters_with_options: str

    def can_give(self, letter: str, options: _Options) -> bool:
        return letter in (self.letters_with_options if options else self.letters)


_EXTRACTORS = {
    "strict": _Extractor(_read_strict, _LETTERS[:4], _LETTERS[:4]),
    "cascade": _Extractor(_read_cascade, _LETTERS[:10], _LETTERS[:10]),
}


def _extractor_named(name: object) -> _Extractor:
    if not isinstance(name, str) or name not in _EXTRACTORS:
        raise ValueError(f"Unknown extractor {_show(name)}. Use one of: {', '.join(_EXTRACTORS)}.")
    return _EXTRACTORS[name]


def extract_answer(
    response: str | None, extractor: str = "strict", options: Iterable[str] | None = None
) -> Answer:
    """Read which option a response chose. `options` holds the option texts in letter order.

    >>> extract_answer("So the final answer is (B).")
    Answer(letter='B', rule='final answer phrase', span=(3, 26))
    """
    return _extractor_named(extractor).read(_as_response(response), _as_options(options))


def _read_letters(
    responses: Sequence[str], options: Iterable[_Options], extractor: str
) -> list[str | None]:
    if extractor == "strict":  # Building an Answer for each row would double the time.
        return [match and match[1] for match in map(_STRICT.search, responses)]
    return [answer.letter for answer in map(_EXTRACTORS[extractor].read, responses, options)]


# --- Input checks ----------------------------------------------------------------------------

_REFERENCE = re.compile(r"[(\[]?\s*([A-Za-z])\s*[)\]]?\.?")
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d*)?")


def _show(value: object) -> str:
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 60
    return shortener.repr(value)


def _is_missing(value: object) -> bool:
    if isinstance(value, numbers.Real):
        return bool(value != value)
    # By name, because pandas is not ours to import.
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _is_blank(value: object) -> bool:
    return not value.strip() if isinstance(value, str) else _is_missing(value)


def _as_list(name: str, values: Any) -> list[Any]:
    """Copy a column's pointers, not its text."""
    if isinstance(values, getattr(datasets, "Column", ())):
        return list(values[:])  # Iterating would decode one row at a time.
    is_table = hasattr(values, "columns") or getattr(values, "ndim", 1) == 0
    if is_table or isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise ValueError(
            f"{name} must be a list, not the {type(values).__name__} {_show(values)}. "
            "Pass one column, or put a single value in a list."
        )
    if isinstance(values, Set):
        raise ValueError(f"{name} is a set, which has no order. Pass a list.")
    for method in ("to_pylist", "tolist"):
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def _as_response(value: object) -> str:
    if isinstance(value, str):
        return value
    if _is_missing(value):
        return ""
    raise ValueError(
        f"The prediction {_show(value)} is {type(value).__name__}, not text. "
        "Pass the response as one string, or None where there is none."
    )


def _as_letter(value: object) -> str:
    if isinstance(value, str) and (match := _REFERENCE.fullmatch(value.strip())):
        return match[1].upper()
    if _is_blank(value):
        problem = "is missing. Give the right option's letter, or leave the row out"
    elif isinstance(value, numbers.Number) or _NUMBER.fullmatch(str(value).strip()):
        problem = (
            "is a number, which could count from 0 or from 1. Convert it to a letter: "
            '"ABCD"[index] for an index from 0'
        )
    else:
        problem = 'is not a letter. Give the right option\'s letter alone, such as "B"'
    raise ValueError(f"The reference {_show(value)} {problem}.")


def _as_options(value: Any) -> _Options:
    if type(value) in (list, tuple) and 0 < len(value) <= len(_LETTERS):
        with suppress(TypeError):
            "".join(value)  # The quickest proof that every item is text.
            return tuple(value)
    if _is_missing(value):
        return None
    if isinstance(value, Mapping):
        by_letter = {str(key).strip().upper(): text for key, text in value.items()}
        if sorted(by_letter) != list(_LETTERS[: len(value)]):
            raise ValueError(
                f"The options {_show(value)} are not keyed A, B, C and so on. "
                "Pass a list of their texts in letter order."
            )
        value = [by_letter[letter] for letter in sorted(by_letter)]
    texts = _as_list("A row's options", value)
    while texts and _is_missing(texts[-1]):  # Tables pad their shorter rows.
        texts.pop()
    if len(texts) > len(_LETTERS):
        raise ValueError(f"There are {len(texts)} options. Pass at most 26, one for each letter.")
    for text in texts:
        if not isinstance(text, str | numbers.Real) and not _is_missing(text):
            raise ValueError(f"The option {_show(text)} is not text. Pass a string for each.")
    return tuple("" if _is_missing(text) else str(text) for text in texts) or None


def _as_group(value: object) -> str:
    if isinstance(value, str | numbers.Real) and not _is_missing(value):
        return str(value)
    raise ValueError(f"The group {_show(value)} is not a name. Give every row a string.")


def _check_reference(letter: str, options: _Options, extractor: str | None) -> None:
    """Refuse a reference that would make its row wrong whatever the response said."""
    if options and _LETTERS.index(letter) >= len(options):
        raise ValueError(
            f"The reference {letter!r} is beyond the row's {len(options)} options. "
            "Pass all of the options, or correct the reference."
        )
    able = [name for name, each in _EXTRACTORS.items() if each.can_give(letter, options)]
    if not able:
        raise ValueError(
            f"The reference {letter!r} is beyond J. Pass the row's options, and use the robust "
            "extractor."
        )
    if extractor and extractor not in able:
        raise ValueError(
            f"The reference {letter!r} can never be given by the {extractor} extractor, which "
            f"reads A to {_EXTRACTORS[extractor].letters[-1]}. Use the {' or '.join(able)} "
            "extractor."
        )


def _convert_rows(convert: Callable[..., Any], *columns: Iterable[Any], of: str = "") -> list[Any]:
    converted = []
    try:
        for values in zip(*columns, strict=True):
            converted.append(convert(*values))
    except ValueError as error:
        raise ValueError(f"Row {len(converted)}{of} (counting from 0): {error}") from None
    return converted


def _convert_labels(convert: Callable[[Any], str], values: list[Any]) -> list[str]:
    """Convert a column of few distinct strings by looking at each string once."""
    with suppress(TypeError, ValueError):  # The slow way below names the row.
        distinct = set(values)
        if all(isinstance(value, str) for value in distinct):
            return list(map({value: convert(value) for value in distinct}.__getitem__, values))
    return _convert_rows(convert, values)


@dataclass
class _Rows:
    """Checked rows, by column. `groups` is empty where the rows have none."""

    responses: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    options: list[_Options] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)

    @classmethod
    def checked(
        cls, predictions: Any, references: Any, options: Any, groups: Any, extractor: str | None
    ) -> "_Rows":
        given = {"predictions": predictions, "references": references}
        given |= {"options": options} if options is not None else {}
        given |= {"groups": groups} if groups is not None else {}
        columns = {name: _as_list(name, values) for name, values in given.items()}
        if len({len(column) for column in columns.values()}) > 1:
            lengths = ", ".join(f"{len(column)} {name}" for name, column in columns.items())
            raise ValueError(f"The lengths differ: {lengths}. Pass one of each for every row.")
        responses = columns["predictions"]
        if set(map(type, responses)) != {str}:
            responses = _convert_rows(_as_response, responses)
        rows = cls(
            responses,
            _convert_labels(_as_letter, columns["references"]),
            _convert_rows(_as_options, columns.get("options", ())) or [None] * len(responses),
            _convert_labels(_as_group, columns.get("groups", [])),
        )
        rows.check_references(extractor)
        return rows

    def check_references(self, extractor: str | None, of: str = "") -> None:
        # A row's verdict depends only on its letter and how many options it has.
        cases: Iterable[tuple[str, _Options]]
        if any(self.options):
            pairs = zip(self.references, self.options, strict=True)
            cases = {(pair[0], len(pair[1] or ())): pair for pair in pairs}.values()
        else:
            cases = [(letter, None) for letter in set(self.references)]
        with suppress(ValueError):  # The slow way below names the row.
            for letter, options in cases:
                _check_reference(letter, options, extractor)
            return
        extractors = [extractor] * len(self)
        _convert_rows(_check_reference, self.references, self.options, extractors, of=of)

    def extend(self, later: "_Rows") -> None:
        if self and later and bool(self.groups) != bool(later.groups):
            raise ValueError(
                f"Rows 0 to {len(self) - 1} came {'with' if self.groups else 'without'} groups, "
                "unlike the rows after them. Give groups for every row or for none."
            )
        self.responses += later.responses
        self.references += later.references
        self.options += later.options
        self.groups += later.groups

    def __len__(self) -> int:
        return len(self.responses)


# --- Scoring ---------------------------------------------------------------------------------

_Z_95 = 1.959963984540054


def _wilson(accuracy: float, n: float) -> list[float]:
    pull = _Z_95**2 / n
    centre = (accuracy + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * accuracy * (1 - accuracy) + pull**2 / 4) / (1 + pull)
    # At the ends, rounding could leave the accuracy outside its own interval.
    return [centre - reach if accuracy > 0 else 0.0, centre + reach if accuracy < 1 else 1.0]


def _summarise(n: int, correct: int, unanswered: int) -> dict[str, Any]:
    accuracy = correct / n
    return {
        "accuracy": accuracy,
        "n": n,
        "correct": correct,
        "unanswered": unanswered,
        "stderr": math.sqrt(accuracy * (1 - accuracy) / (n - 1)) if n > 1 else None,
        "confidence_interval": _wilson(accuracy, n),
    }


def _signature(extractor: str, n: int, with_options: int) -> str:
    options = "no" if not with_options else "yes" if with_options == n else "some"
    return f"extractor:{extractor}|options:{options}|version:{__version__}"


def _unanswered_warning(unanswered: int, n: int, extractor: str) -> str:
    others = " or ".join(f'"{name}"' for name in _EXTRACTORS if name != extractor)
    return (
        f"{unanswered:,} of {n:,} responses ({unanswered / n:.1%}) are unanswered under the "
        f'{extractor} extractor, and count as wrong. The expected phrase is "The final answer is '
        f'(A)." If the responses word it otherwise, try the extractor {others}.'
    )


def _score(rows: _Rows, extractor: str, average: bool, details: bool) -> dict[str, Any]:
    letters = _read_letters(rows.responses, rows.options, extractor)
    verdicts = list(map(eq, letters, rows.references))
    n, unanswered = len(rows), letters.count(None)
    if unanswered > n / 2:
        _logger.warning(_unanswered_warning(unanswered, n, extractor))
    summary = _summarise(n, verdicts.count(True), unanswered)
    result = {"accuracy": summary["accuracy"] if average else list(map(int, verdicts))}
    if details:
        signature = _signature(extractor, n, n - rows.options.count(None))
        result = summary | result | {"answers": letters, "signature": signature}
    if rows.groups:
        right = Counter(group for group, ok in zip(rows.groups, verdicts, strict=True) if ok)
        blank = Counter(group for group, got in zip(rows.groups, letters, strict=True) if not got)
        groups = {
            name: _summarise(size, right[name], blank[name])
            for name, size in Counter(rows.groups).items()
        }
        macro = math.fsum(group["accuracy"] for group in groups.values()) / len(groups)
        result |= {"groups": groups, "macro_accuracy": macro}
    return result


# --- The metric ------------------------------------------------------------------------------

_DESCRIPTION = """\
Accuracy on multiple-choice questions, where the chosen option is read from a free-text response.
Made for the TRAM temporal-reasoning benchmark, and fit for any multiple-choice benchmark.
"""

_INPUTS = """
Args:
    predictions: the responses. None, NaN and empty text are unanswered, and so wrong.
    references: the right letters.
    return_average: False gives "accuracy" as a list of 0 and 1.
    extractor: "strict", "cascade" or "robust". None takes the configuration's.
    options: for each row, its option texts in letter order.
    groups: for each row, a name. Adds "groups" and "macro_accuracy".
    return_details: True adds "n", "correct", "unanswered", "stderr", "confidence_interval"
        (Wilson, 95%), "answers" and "signature".

Examples:
    >>> metric = TRAMAccuracy()
    >>> responses = [f"The final answer is ({letter})." for letter in "ABC"]
    >>> metric.compute(predictions=responses, references=["A", "B", "D"])
    {'accuracy': 0.6666666666666666}
    >>> metric.compute(predictions=responses, references=["A", "B", "D"], return_average=False)
    {'accuracy': [1, 1, 0]}
"""

_CITATION = """\
@misc{wang2024tram,
  title = {{TRAM}: Benchmarking Temporal Reasoning for Large Language Models},
  author = {Wang, Yuqing and Zhao, Yun},
  year = {2024},
  note = {arXiv:2310.00835}
}
@misc{abbood2025tram,
  title = {{TRAM} Accuracy},
  author = {Abbood, Auss},
  year = {2025},
  url = {https://huggingface.co/spaces/aauss/tram_accuracy}
}
"""

_LOAD_KEYWORDS = (
    *("keep_in_memory", "cache_dir", "num_process", "process_id", "seed", "experiment_id"),
    *("hash", "max_concurrent_cache_files", "timeout"),
)
_END_OF_RANK = "end"


def _refuse_keywords(unknown: Iterable[str], known: Iterable[str]) -> None:
    if names := ", ".join(map(repr, unknown)):
        raise ValueError(f"Unknown keyword {names}. Use: {', '.join(known)}.")


class TRAMAccuracy(evaluate.Metric):
    """Multiple-choice accuracy. The configuration names the extractor; the default is strict."""

    # Pending rows stay in memory, not in evaluate's Arrow file. That file reorders rows, turns
    # bad values into strings, loses rows on failure and takes most of the time.

    def __init__(self, config_name: str | None = None, **kwargs: Any) -> None:
        if "extractor" in kwargs:
            raise ValueError(
                "load() does not take extractor=. Name the extractor as the configuration: "
                f"evaluate.load(path, {_show(kwargs['extractor'])})."
            )
        _refuse_keywords((name for name in kwargs if name not in _LOAD_KEYWORDS), _LOAD_KEYWORDS)
        self._extractor = "strict" if config_name in (None, "default") else str(config_name)
        _extractor_named(self._extractor)
        self._pending = _Rows()
        self._lock = threading.Lock()
        self._round = 0
        super().__init__(config_name, **kwargs)

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation=_CITATION,
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": text, "references": text}),
            reference_urls=["https://arxiv.org/abs/2310.00835"],
        )

    def __len__(self) -> int:
        return len(self._pending)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _lock=threading.Lock())

    def add(self, *, options: Any = None, **row: Any) -> None:
        """Add one row: `prediction`, `reference` and, if wanted, its `options` and `group`."""
        # `evaluate.combine` passes one row under the plural names.
        columns = {name.removesuffix("s") + "s": [value] for name, value in row.items()}
        known = ("prediction", "reference", "options", "group")
        _refuse_keywords((name for name in row if name.removesuffix("s") not in known), known)
        if len(columns) < len(row) or not {"predictions", "references"} <= columns.keys():
            raise ValueError("add() takes one prediction and one reference. Give each once.")
        if columns.get("groups", [""])[0] is None:
            del columns["groups"]
        self.add_batch(options=[options], **columns)

    def add_batch(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        options: Any = None,
        groups: Any = None,
        **unknown: Any,
    ) -> None:
        """Add rows for a later `compute`. A call that fails adds nothing."""
        _refuse_keywords(unknown, ("predictions", "references", "options", "groups"))
        # No extractor yet: `compute` may name another than the configuration's.
        rows = _Rows.checked(predictions, references, options, groups, extractor=None)
        with self._lock:
            self._pending.extend(rows)

    def compute(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        return_average: bool = True,
        extractor: str | None = None,
        options: Any = None,
        groups: Any = None,
        return_details: bool = False,
        **unknown: Any,
    ) -> dict[str, Any] | None:
        """Score the pending rows, then this call's own. A call that fails changes nothing.

        In a call with no rows of its own, `options` and `groups` describe the pending rows.
        Ranks other than 0 of a distributed run get None.
        """
        known = ("predictions", "references", "return_average", "extractor", "options", "groups")
        _refuse_keywords(unknown, (*known, "return_details"))
        extractor = self._extractor if extractor is None else extractor
        _extractor_named(extractor)
        own = None
        if predictions is not None or references is not None:
            own = _Rows.checked(predictions, references, options, groups, extractor)
        with self._lock:
            rows = self._pending_with(options, groups) if own is None else self._pending_with()
            rows.check_references(extractor, of=" of those added earlier")
            if rows:
                rows.extend(own or _Rows())
            elif own:
                rows = own
            if self.num_process > 1:
                rows = self._gather(rows, extractor)
            result = _score(rows, extractor, return_average, return_details) if rows else None
            self._pending = _Rows()
            self._round += 1
        if result is None and self.process_id == 0:
            raise ValueError("There are no rows. Pass predictions and references, or add() some.")
        return result

    def _pending_with(self, options: Any = None, groups: Any = None) -> _Rows:
        """Copy the pending rows, giving them the options or groups that they came without."""
        held = self._pending
        if (options is not None and any(held.options)) or (groups is not None and held.groups):
            raise ValueError("The added rows have their own options or groups. Give them once.")
        options = held.options if options is None else options
        groups = (held.groups or None) if groups is None else groups
        return _Rows.checked(held.responses, held.references, options, groups, extractor=None)

    def _gather(self, rows: _Rows, extractor: str) -> _Rows:
        """Bring every rank's rows to rank 0, through evaluate's own files and locks."""
        groups: Sequence[str | None] = rows.groups or [None] * len(rows)
        columns = zip(rows.responses, rows.references, rows.options, groups, strict=True)
        # The marker gives an idle rank something to send, and shows a rank that died writing.
        sent = [*map(json.dumps, columns), _END_OF_RANK]
        experiment = self.experiment_id
        # The round number keeps a fast rank's next rows out of this round.
        self.info.experiment_id = f"{experiment}-round{self._round}"
        try:
            super().add_batch(predictions=sent, references=[""] * len(sent))
            received = super().compute()
        except (ValueError, OSError, StopIteration) as error:
            raise ValueError(
                f"Not all {self.num_process} ranks reached compute() within {self.timeout} s and "
                "handed over their rows. Every rank must call it, with rows or without; for slow "
                f"ranks, raise timeout= in load(). The cause: {error}"
            ) from error
        finally:
            self.info.experiment_id = experiment
            for lock in (self.filelock, self.rendez_vous_lock, *(self.filelocks or ())):
                if lock is not None:
                    lock.release(force=True)
            self.__dict__.update(writer=None, filelock=None, filelocks=None, rendez_vous_lock=None)
        lines = received["lines"] if received else []
        if lines and (finished := lines.count(_END_OF_RANK)) != self.num_process:
            raise ValueError(
                f"Only {finished} of {self.num_process} ranks handed over all their rows: one "
                "quit early. Run the evaluation again."
            )
        gathered = [json.loads(line) for line in lines if line != _END_OF_RANK]
        if not gathered:
            return _Rows()
        responses, references, options, names = zip(*gathered, strict=True)
        grouped = any(name is not None for name in names)
        return _Rows.checked(responses, references, options, names if grouped else None, extractor)

    def _compute(self, *, predictions: Iterable[str], references: Any) -> dict[str, list[str]]:
        """Hand `_gather` what the ranks sent; evaluate calls this on rank 0."""
        return {"lines": list(predictions)}


class MultipleChoiceAccuracy:
    """A drop-in for context-bench's evaluator of the same name.

    >>> MultipleChoiceAccuracy().score({"correct_letter": "B"}, {"response": "The answer is B."})
    {'mc_accuracy': 1.0}
    """

    name = "multiple_choice"

    def __init__(self, extractor: str = "cascade") -> None:
        _extractor_named(extractor)
        self._extractor = extractor

    def score(self, original: Mapping[str, Any], processed: Mapping[str, Any]) -> dict[str, float]:
        """Score `processed["response"]` against `original["correct_letter"]`."""
        reference, response = original.get("correct_letter"), processed.get("response")
        if _is_blank(reference) or _is_blank(response):
            return {"mc_accuracy": 0.0}
        options = _as_options(original.get("choices")) if self._extractor == "robust" else None
        letter = _as_letter(reference)
        _check_reference(letter, options, self._extractor)
        answer = extract_answer(response, self._extractor, options)
        return {"mc_accuracy": float(answer.letter == letter)}
