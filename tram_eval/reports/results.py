"""The typed results of `score` and `compare`. Their fields are the keys of the stored JSON."""

from dataclasses import asdict, dataclass
from typing import Any

from tram_eval.core.problems import Message
from tram_eval.core.tally import Interval, Summary

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Result:
    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return {"format_version": FORMAT_VERSION} | _as_json(asdict(self))


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    return str(value) if isinstance(value, Message) else value


@dataclass(frozen=True)
class Score(Summary):
    wrong: int
    questions: int
    chance: float | None
    strict_accuracy: float | None


@dataclass(frozen=True)
class TaskScore(Score):
    family: str
    categories: dict[str, Score]
    macro_f1: float | None
    weighted_f1: float | None


@dataclass(frozen=True)
class TramScore:
    """TRAM's own table. `accuracy` is the mean over the tasks that the run has."""

    accuracy: float
    confidence_interval: Interval
    tasks: dict[str, TaskScore]
    missing_tasks: list[str]


@dataclass(frozen=True)
class Report(Result, Score):
    name: str
    signature: str
    extractor: str
    unanswered_reasons: dict[str, int]
    cut_off: int
    skipped: int
    no_response: int
    groups: dict[str, Score]
    macro_accuracy: float | None
    macro_confidence_interval: Interval | None
    subgroups: dict[str, dict[str, Score]]
    tram: TramScore | None
    letters: dict[str, dict[str, int]]  # For each right letter, how often each was chosen.
    formats: list[str]
    columns: dict[str, str]
    warnings: list[Message]
    show_categories: bool


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    difference: float  # The first run less the second.
    confidence_interval: Interval
    p_value: float  # Holm-corrected over all pairs.
    p_value_uncorrected: float
    first_better: int
    second_better: int
    from_unanswered: float  # The part of the difference made where the other run gave no answer.


@dataclass(frozen=True)
class Comparison(Result):
    n: int
    runs: list[Report]  # Each on the shared questions alone.
    pairs: list[Pair]
    left_out: dict[str, int]  # For each run, its questions that are not compared.
    conflicts: int
    warnings: list[Message]
