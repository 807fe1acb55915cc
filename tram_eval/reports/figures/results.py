"""The typed results of the commands. Their fields are the keys of the stored JSON, and public."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from tram_eval.core.problems import Message
from tram_eval.core.tally import Interval, Summary

FORMAT_VERSION = 1
MANY_SKIPPED = 0.02  # Past this share, a score is no longer that of the whole run.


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
    circular_accuracy: float | None  # With rotations: right in every one.
    consistency: float | None  # The same option's text chosen in every one.


@dataclass(frozen=True)
class Position:
    n: int
    accuracy: float
    chance: float | None


@dataclass(frozen=True)
class Rotations:
    lacking: int  # Questions that lack one.
    circular_chance: float | None
    consistency_chance: float | None
    positions: dict[str, Position]  # By the right option's letter.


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
class Check:
    """Our letters against those in another column."""

    column: str
    differ: int  # Both have a letter.
    ours_right: int  # Of those that differ.
    theirs_right: int
    only_ours: int
    only_theirs: int
    their_accuracy: float  # Weighed as `accuracy` is.
    only_ours_right: int
    only_theirs_right: int
    gap: dict[str, float]  # The parts of our accuracy less theirs, by the three kinds of row.
    guessed: int  # Its letters for responses that broke off, if they are right only by chance.
    filter: str | None  # The harness's filter that gave the letters, where it has several.


@dataclass(frozen=True)
class MarkAgreement:
    """Our verdicts against the marks of right and wrong that the file holds."""

    column: str
    marked: int
    agreeing: int


@dataclass(frozen=True)
class Audit:
    """What a drawn review shows of the headline."""

    checked: int
    changed: int
    by_rule: float
    accuracy: float
    reading_interval: Interval  # What reading every row might give.
    confidence_interval: Interval  # That, and the choice of questions.
    reviewer_agreement: float | None  # These two need two reviewers.
    reviewer_kappa: float | None
    checked_twice: int


@dataclass(frozen=True)
class PairAudit:
    """The difference in the headline between two runs that both have an audit."""

    difference: float
    reading_interval: Interval
    confidence_interval: Interval
    survives: bool  # Neither chance nor misreading is a likely cause. Holm-corrected.
    p_value: float  # Holm-corrected too.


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
    rules: dict[str, int]
    corrected: int
    strict_answered: int
    finished_accuracy: float | None
    majority_accuracy: float | None
    pass_at_k: dict[str, float] | None
    check: Check | None
    conflicts: int  # Records skipped for conflicting references. `skipped` counts the others.
    skipped_share: float  # Of all records, with both kinds.
    prompt_settings: list[dict[str, Any]]  # Those that the rows carry: none, or as a rule one.
    reviewers: dict[str, int]  # The corrections that name who made them.
    audit: Audit | None
    rotations: Rotations | None
    missing: str | None  # What became of the references with no response: wrong or skip.
    gaps: list[str]  # Why the run may lack further questions, which were left out.
    repeated: int  # Rows that were left out as retries or copies.
    understood: str  # How the files were read, in plain words.
    marks: MarkAgreement | None

    @property
    def headline(self) -> Score | TramScore:
        """The score of the rows as they stand. A review's estimate is an estimate of it."""
        return self.tram or self


def are_all_reviewed(reports: Iterable[Report]) -> bool:
    return all(report.audit for report in reports)


def ranking_figure(report: Report, among: Iterable[Report]) -> Score | TramScore | Audit:
    """Estimates are ranked only against estimates."""
    return report.audit if report.audit and are_all_reviewed(among) else report.headline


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
    # In the mean over TRAM's tasks, or else over the groups.
    macro_difference: float | None
    macro_confidence_interval: Interval | None
    macro_p_value: float | None  # Holm-corrected too.
    audit: PairAudit | None = None


@dataclass(frozen=True)
class Standing:
    """A run's line on the leaderboard."""

    name: str
    title: str  # As it is printed.
    marks: str  # Runs that share a letter cannot be told apart.
    full_accuracy: float  # The headline figure on all of the run's own questions.
    full_questions: int


@dataclass(frozen=True)
class Comparison(Result):
    n: int
    runs: list[Report]  # Each on the shared questions alone.
    pairs: list[Pair]
    left_out: dict[str, int]  # For each run, its questions that are not compared.
    conflicts: int
    warnings: list[Message]
    leaderboard: list[Standing]  # The best first.
    all_questions: int  # Those that any run has.
    reordered: int  # Shared questions whose right option stands in different places.
    show_all_pairs: bool
    baseline: str | None
    margin: float | None  # In points.
    regressions: list[str] | None  # The runs that are surely worse than the baseline allows.

    def ranked(self) -> list[tuple[Standing, Report]]:
        by_name = {run.name: run for run in self.runs}
        return [(each, by_name[each.name]) for each in self.leaderboard]


@dataclass(frozen=True)
class LetterUse:
    n: int  # The responses whose right letter it is.
    accuracy: float | None  # On those.
    chosen: int


@dataclass(frozen=True)
class RunDiagnosis:
    name: str
    title: str
    accuracy: float
    lost: dict[str, int]  # Responses: wrong, cut_off, broke_off and unanswered.
    lost_shares: dict[str, float]  # The same, weighed as the accuracy is.
    positions: dict[str, LetterUse]
    position_p_value: float | None
    first_commitment_accuracy: float
    is_rotated: bool  # Only then does the test of positions show a liking.


@dataclass(frozen=True)
class Moves:
    """Questions that fare otherwise in the second run."""

    fixed: int
    broken: int
    newly_answered: int
    newly_unanswered: int
    net_where_answered: int  # Fixed less broken, among the questions that both runs answered.


@dataclass(frozen=True)
class Change(Moves):
    first: str
    second: str
    groups: dict[str, Moves]


@dataclass(frozen=True)
class Diagnosis(Result):
    n: int  # The questions that all runs share.
    runs: list[RunDiagnosis]
    changes: list[Change]
    suspect_keys: int
    first_suspects: list[dict[str, Any]]  # Their rows, the strongest evidence first.
    warnings: list[Message]
