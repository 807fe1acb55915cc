"""A reward for reinforcement learning. It reads a batch of completions as `compute` does."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

from tram_eval.core.answer import Answer
from tram_eval.core.chats import as_response, prompt_text
from tram_eval.core.inputs import as_list, show
from tram_eval.core.problems import message_of
from tram_eval.core.robust import is_only_choice
from tram_eval.core.rows import Rows
from tram_eval.errors import DataError, UsageError
from tram_eval.settings import Reading


def _text(completion: object) -> str:
    with suppress(ValueError):  # What a policy writes must never stop the training.
        return as_response(completion)
    return ""


@dataclass(frozen=True)
class _Reward:
    reading: Reading
    doubtful: float
    __name__ = "tram_accuracy"  # Trainers name its figures so in their logs.

    def __call__(self, completions: Iterable[Any], **columns: Any) -> list[float]:
        reading, prompts = self.reading, columns.get("prompts")
        names = list(filter(None, (reading.reference_column, reading.options_column)))
        if absent := [name for name in names if name not in columns]:
            raise DataError(
                f"The dataset has no column {absent[0]!r}. It gave: {', '.join(columns)}."
            )
        try:
            rows = Rows.checked(
                list(map(_text, as_list("completions", completions))),
                columns[names[0]],
                reading.reference_as,
                options=columns[names[1]] if names[1:] else None,
                labels=",".join(reading.labels or ()),
                multiple=reading.multiple,
                prompts=None if prompts is None else map(prompt_text, as_list("prompts", prompts)),
            )
            rows.check(reading.extractor)
        except ValueError as error:
            opening = f"In the column {' or '.join(map(repr, names))}: "
            raise DataError(message_of(error).after(opening)) from None
        rows.use_prompts(reading.extractor)
        asked = zip(rows.responses, rows.options, rows.labels, rows.multiple, strict=True)
        return list(map(self._pay, rows.answers(reading.extractor), rows.references, asked))

    def _pay(self, answer: Answer, reference: str, asked: tuple[Any, ...]) -> float:
        if answer.letter != reference:
            return 0.0
        return 1.0 if not answer.doubt and is_only_choice(answer, *asked) else self.doubtful


def reward(
    reference_column: str = "answer",
    options_column: str | None = None,
    *,
    extractor: str = "robust",
    labels: str | Iterable[str | int] | None = None,
    multiple: bool = False,
    reference_as: str | None = None,
    doubtful: float = 0.0,
) -> Callable[..., list[float]]:
    """A function of the completions and the dataset's columns, as TRL's `GRPOTrainer` calls one.

    A right letter earns 1 if its reply allows no other, and else `doubtful`.
    """
    if not isinstance(doubtful, Real) or not math.isfinite(doubtful):
        raise UsageError(
            f"doubtful is what a letter in doubt earns: a number, not {show(doubtful)}."
        )
    if not reference_column:
        raise UsageError("Name the dataset's column of right answers as reference_column.")
    reading = Reading(
        reference_column=reference_column,
        options_column=options_column,
        extractor=extractor,
        labels=labels,
        multiple=multiple,
        reference_as=reference_as,
    )
    return _Reward(reading, float(doubtful))
