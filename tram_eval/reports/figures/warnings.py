"""What a reader of a score must be told before publishing it."""

import math
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from tram_eval.core.advice import about_doubt, about_unanswered
from tram_eval.core.problems import Cure, Message
from tram_eval.reading.prompt_setting import PromptSetting
from tram_eval.reports.figures.results import Check, Score
from tram_eval.tram.tasks import task_of

# The shares of rows that earn a warning.
_MANY_UNANSWERED = 0.1
_MANY_CUT_OFF = 0.05
_MANY_DISPUTED = 0.02
_TOO_MANY_TO_READ = 300
Cures = Sequence[Cure] | None  # None once a drawn review has settled the reading.


def to_review(rows: int) -> list[Cure]:
    """`rows` is how many a full review would hold."""
    sample = f"That makes {rows:,} rows. To read a sample and estimate the rest, add {{}}."
    drawn = [Cure(sample, "review_size", 200)] * (rows > _TOO_MANY_TO_READ)
    return [Cure("To write them out, use {}.", "review"), *drawn]


def about_score(
    score: Score,
    cut_off: int,
    extractor: str,
    reasons: Mapping[str, int],
    has_options: bool,
    cures: Cures,
) -> Iterator[Message]:
    if cures and score.unanswered > _MANY_UNANSWERED * score.n:
        yield Message(about_unanswered(score, extractor, reasons, has_options), *cures)
    yield from (Message(each, *cures) for each in about_doubt(score) if cures)
    if cut_off > _MANY_CUT_OFF * score.n:
        yield Message(
            f"{cut_off:,} of {score.n:,} responses were cut off. Allow the model more tokens."
        )


def about_check(check: Check | None, n: int, cures: Cures) -> Iterator[Message]:
    if cures and check and check.differ > _MANY_DISPUTED * n:
        yield Message(
            f"{check.differ:,} of {n:,} responses ({check.differ / n:.1%}) get another letter than "
            f"in {check.column!r}. Ours is the right answer on {check.ours_right:,} of them, and "
            f"theirs on {check.theirs_right:,}.",
            *cures,
        )
    if cures and check and check.only_theirs > _MANY_DISPUTED * n:
        yield Message(
            f"{check.only_theirs:,} of {n:,} responses are unanswered, but have a letter in "
            f"{check.column!r}.",
            *cures,
        )


def about_letters(letters: Mapping[str, Mapping[str, int]], questions: int) -> Iterator[Message]:
    """Compare the commonest chosen letter with the commonest right one, on the answered rows."""
    chosen: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for reference, answers in letters.items():
        answered = {letter: times for letter, times in answers.items() if letter != "none"}
        chosen.update(answered)
        right[reference] += sum(answered.values())
    if not (n := chosen.total()):
        return
    [(favourite, times)] = chosen.most_common(1)
    share, usual = times / n, max(right.values()) / n
    by_chance = 3 * math.sqrt(usual * (1 - usual) / min(n, questions))
    if share - usual >= max(0.1, usual / 2, by_chance):
        yield Message(
            f"The chosen letters are lopsided: {favourite} is chosen in {share:.0%} of the "
            f"answered rows, and is right in {right[favourite] / n:.0%}. The model may favour a "
            "position, or copy the prompt's example."
        )


def about_prompt_settings(prompt_settings: Sequence[PromptSetting]) -> Iterator[Message]:
    if prompt_settings[1:]:
        yield Message(
            f"The rows mix prompts of different settings: {'; '.join(map(str, prompt_settings))}."
        )


def about_groups(groups: Collection[str]) -> Iterator[Message]:
    others = [name for name in groups if not task_of(name)]
    if 0 < len(others) < len(groups) / 2:
        yield Message(f"There is no TRAM table, as the group {others[0]!r} is none of its tasks.")
    first_spelling: dict[str, str] = {}
    for name in groups:
        plain = unicodedata.normalize("NFKC", name).casefold().strip(" .")
        if (twin := first_spelling.setdefault(plain, name)) != name:
            yield Message(f"The groups {twin!r} and {name!r} look alike, but are counted apart.")
