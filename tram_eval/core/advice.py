"""Warnings that a score needs, each with its likely cure."""

from collections.abc import Iterator, Mapping

from tram_eval.core.answer import BROKE_OFF, NUMBER, SEVERAL, UNFINISHED
from tram_eval.core.problems import Cure, Message
from tram_eval.core.tally import Summary

_WIDE_RANGE = 0.02
_TELLING_SHARE = 0.3  # Of the unanswered rows.


def broke_off_often(reasons: Mapping[str, int], unanswered: int) -> bool:
    return reasons.get(BROKE_OFF.rule, 0) >= _TELLING_SHARE * unanswered


def about_breaking_off(reasons: Mapping[str, int]) -> str:
    count = reasons[BROKE_OFF.rule]
    return f"{count:,} broke off in mid-sentence or in a loop: allow the model more tokens."


def about_unanswered(
    summary: Summary, extractor: str, reasons: Mapping[str, int], has_options: bool
) -> Message:
    """`reasons` counts the unanswered rows by rule."""
    count, n = summary.unanswered, summary.n
    opening = f"{count:,} of {n:,} responses ({count / n:.1%}) are unanswered"
    if extractor != "robust":
        return Message(
            f"{opening} under the {extractor} extractor, and count as wrong. The expected phrase "
            'is "The final answer is (A)."',
            Cure("If the responses word it otherwise, use {}.", "extractor", "robust"),
        )
    cause = f"{opening}, and count as wrong. Read some of them before you publish the score."
    cures = []
    if reasons.get(NUMBER.rule, 0) >= _TELLING_SHARE * count:
        cures.append(
            Cure("Many state a number: if the options were numbered, set {} to 1234.", "labels")
        )
    if reasons.get(SEVERAL.rule, 0) >= _TELLING_SHARE * count:
        cures.append(
            Cure("Many name several options: if that was allowed, use {}.", "multiple", True)
        )
    if reasons.get(UNFINISHED.rule) == n:
        cause += (
            " None closes its reasoning. Allow the model more tokens; or, if a server removed the"
            " reasoning, take its opening mark off the prompts."
        )
    elif broke_off_often(reasons, count):
        cause += f" {about_breaking_off(reasons)}"
    if not has_options:
        cause += " Without the options, no answer in words can be read, so pass the options."
    return Message(cause, *cures)


def about_doubt(summary: Summary) -> Iterator[Message]:
    low, high = summary.accuracy_range
    if summary.doubtful > _WIDE_RANGE * summary.n:
        yield Message(
            f"{summary.doubtful:,} of {summary.n:,} responses are doubtful, so the accuracy could "
            f"lie anywhere from {low:.1%} to {high:.1%}. Check them before you publish the score."
        )
