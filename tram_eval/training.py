"""A reward for reinforcement learning. It reads a batch of completions as `score` reads a file."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

from tram_eval.core.chats import as_response
from tram_eval.core.inputs import as_list, show
from tram_eval.core.problems import message_of
from tram_eval.core.rows import refuse_mixed
from tram_eval.errors import DataError, UsageError
from tram_eval.reading.columns.cells import to_rows
from tram_eval.reading.columns.finding import Columns
from tram_eval.reading.columns.flattening import FlatBatch
from tram_eval.reading.steps.checking import Batch
from tram_eval.scoring.scored import Scored
from tram_eval.settings import Settings

_COLUMNS = Columns("response", "reference", ("options",), prompt="prompt")


def _text(completion: object) -> str:
    with suppress(ValueError):  # What a policy writes must never stop the training.
        return as_response(completion)
    return ""


@dataclass(frozen=True)
class _Reward:
    settings: Settings
    doubtful: float
    __name__ = "tram_accuracy"  # Trainers name its figures so in their logs.

    def _records(self, completions: Any, given: dict[str, Any]) -> list[dict[str, Any]]:
        columns = {"response": list(map(_text, as_list("completions", completions)))}
        names = {
            "reference": self.settings.reference_column,
            "options": self.settings.options_column,
            "prompt": None if given.get("prompts") is None else "prompts",
        }
        for role, name in names.items():
            if name and name not in given:
                raise DataError(f"The dataset has no column {name!r}. It gave: {', '.join(given)}.")
            if name:
                columns[role] = as_list(f"The column {name!r}", given[name])
                if len(columns[role]) != len(columns["response"]):
                    raise DataError(
                        f"The column {name!r} does not have a cell for each completion."
                    )
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def __call__(self, completions: Iterable[Any], **columns: Any) -> list[float]:
        if not (records := self._records(completions, columns)):
            return []
        places, extractor = range(len(records)), self.settings.extractor
        try:
            rows = to_rows(records, FlatBatch(records, _COLUMNS, "", places, self.settings, True))
            refuse_mixed(rows.kinds)
            rows.take_options()
            rows.check(extractor)
        except ValueError as error:
            names = filter(None, (self.settings.reference_column, self.settings.options_column))
            opening = f"In the column {' or '.join(map(repr, names))}: "
            raise DataError(message_of(error).after(opening)) from None
        rows.take_labels(extractor)
        rows.remove_echoes()
        answers = Scored(Batch(rows, "", places), extractor, "", 0, None).answers
        return [
            0.0 if answer.letter != reference else self.doubtful if answer.doubt else 1.0
            for answer, reference in zip(answers, rows.references, strict=True)
        ]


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

    It pays 1 for the right letter, `doubtful` for a right letter in doubt, and otherwise nothing.
    """
    if not isinstance(doubtful, Real) or not math.isfinite(doubtful):
        raise UsageError(
            f"doubtful is what a letter in doubt earns: a number, not {show(doubtful)}."
        )
    if not reference_column:
        raise UsageError("Name the dataset's column of right answers as reference_column.")
    settings = Settings(
        reference_column=reference_column,
        options_column=options_column,
        extractor=extractor,
        labels=labels,
        multiple=multiple,
        reference_as=reference_as,
    )
    return _Reward(settings, float(doubtful))
