"""Lay a diagnosis out: a few sentences, the largest finding first, and then tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import permutations

from tram_eval.phrases import listed
from tram_eval.reports.figures.results import Change, Diagnosis, LetterUse, Moves, RunDiagnosis
from tram_eval.reports.figures.statistics import SIGNIFICANT, holm
from tram_eval.reports.layout.blocks import Block, Line, Row, Table
from tram_eval.reports.layout.table_columns import percent
from tram_eval.writing.safe_text import shortened

_Finding = tuple[float, str]  # The share of the score that it concerns, and its sentence.
LOSSES = {
    "wrong": "Wrong letter",
    "cut_off": "Cut off",
    "broke_off": "Broke off",
    "unanswered": "Other unanswered",
}
_CAUSES = {
    "wrong": "wrong letters",
    "cut_off": "responses that were cut off",
    "broke_off": "responses that broke off",
    "unanswered": "responses with no answer",
}
_MOVES = ("Fixed", "Broken", "Newly answered", "Newly unanswered", "Net where both answered")
_OF_A_KIND = 2
_NAMED = 5
_QUOTED = 60


def _about_losses(run: RunDiagnosis) -> _Finding:
    parts = [
        f"{100 * share:.1f} to {_CAUSES[kind]}" for kind, share in run.lost_shares.items() if share
    ]
    losses = f" In points, it loses {listed(parts)}." if parts else ""
    return 1 - run.accuracy, f"{run.title} scores {run.accuracy:.1%}.{losses}"


def _about_position(run: RunDiagnosis) -> _Finding:
    """Errors that land on neighbouring values skew the letters too, unless the options rotate."""
    answers = sum(use.chosen for use in run.positions.values())
    references = sum(use.n for use in run.positions.values())
    chosen = {letter: use.chosen / answers for letter, use in run.positions.items()}
    due = {letter: use.n / references for letter, use in run.positions.items()}
    letter = max(chosen, key=lambda each: chosen[each] - due[each])
    subject = f"{run.title} favours some positions. It" if run.is_rotated else run.title
    return chosen[letter] - due[letter], (
        f"{subject} chooses {letter} in {chosen[letter]:.1%} of its answers, "
        f"and {letter} is the reference in {due[letter]:.1%}."
    )


def _about_positions(runs: Sequence[RunDiagnosis]) -> list[_Finding]:
    p_values = holm([run.position_p_value or 1 for run in runs])
    uneven = [run for run, p_value in zip(runs, p_values, strict=True) if p_value < SIGNIFICANT]
    uneven.sort(key=_about_position, reverse=True)
    findings = list(map(_about_position, uneven[:_OF_A_KIND]))
    if others := [run.title for run in uneven[_OF_A_KIND:]]:
        named = listed(others) if len(others) <= _NAMED else f"{len(others)} more runs"
        share, sentence = findings.pop()
        findings.append((share, f"{sentence} The letters are uneven in {named} too."))
    return findings


def _about_change(change: Change, titles: Mapping[str, str], n: int) -> _Finding:
    net = change.fixed - change.broken
    return max(change.fixed, change.broken) / n, (
        f"After {titles[change.first]}, {titles[change.second]} fixes {change.fixed:,} of the "
        f"questions and breaks {change.broken:,}: a net {net:+,}. Of that, "
        f"{net - change.net_where_answered:+,} comes from questions that only one of them answered."
    )


def _about_reading(runs: Sequence[RunDiagnosis]) -> Iterator[_Finding]:
    run = max(runs, key=lambda each: abs(each.first_commitment_accuracy - each.accuracy))
    gap = run.first_commitment_accuracy - run.accuracy
    is_reranked = any(
        a.accuracy > b.accuracy and a.first_commitment_accuracy <= b.first_commitment_accuracy
        for a, b in permutations(runs, 2)
    )
    ranking = "The ranking changes." if is_reranked else "The ranking stays the same."
    sentence = (
        f"Where a response states conflicting answers, we take the last. With the first, "
        f"{run.title} would score {run.first_commitment_accuracy:.1%}, not {run.accuracy:.1%}."
    )
    if gap:
        yield abs(gap), f"{sentence} {ranking}" if runs[1:] else sentence


def _findings(diagnosis: Diagnosis) -> list[str]:
    """Only the largest of each kind are told, so that many runs do not make many sentences."""
    runs, titles = diagnosis.runs, {run.name: run.title for run in diagnosis.runs}
    moved = (each for each in diagnosis.changes if each.fixed or each.broken)
    kinds = (
        map(_about_losses, runs),
        _about_positions(runs),
        (_about_change(each, titles, diagnosis.n) for each in moved),
        _about_reading(runs),
    )
    found = [each for kind in kinds for each in sorted(kind, reverse=True)[:_OF_A_KIND]]
    if count := diagnosis.suspect_keys:
        sentence = (
            f"On {count:,} question(s), the runs agree on another option than the reference. These "
            "are questions to read, not proven errors: models share mistakes."
        )
        found.append((count / diagnosis.n, sentence))
    return [sentence for _, sentence in sorted(found, reverse=True)]


def _losses(runs: Sequence[RunDiagnosis]) -> Table:
    rows = []
    for run in runs:
        lost = (f"{run.lost[kind]:,} ({100 * run.lost_shares[kind]:.1f})" for kind in LOSSES)
        first = percent(run.first_commitment_accuracy)
        rows.append(Row([run.title, percent(run.accuracy), *lost, first]))
    header = ["Run", "Accuracy", *LOSSES.values(), "With first answers"]
    return Table("Where the points went: responses (points), in the micro average", header, rows)


def _positions(runs: Sequence[RunDiagnosis]) -> Table:
    letters, rows = sorted({letter for run in runs for letter in run.positions}), []
    for run in runs:
        uses = [run.positions.get(letter, LetterUse(0, None, 0)) for letter in letters]
        rows.append(Row([run.title, "Reference", *(f"{each.n:,}" for each in uses)]))
        rows.append(Row(["", "Chosen", *(f"{each.chosen:,}" for each in uses)]))
        rows.append(Row(["", "Accuracy", *(percent(each.accuracy) for each in uses)]))
    return Table("By letter", ["Run", "Figure", *letters], rows, names=2, may_split=True)


def _changes(change: Change, titles: Mapping[str, str]) -> Table:
    def cells(moves: Moves) -> list[str]:
        *counts, net = (getattr(moves, each.name) for each in fields(Moves))
        return [*(f"{each:,}" for each in counts), f"{net:+,}"]

    rows = [Row([name, *cells(moves)]) for name, moves in change.groups.items()]
    rows.append(Row(["All questions", *cells(change)], "total"))
    title = f"Changes: from {titles[change.first]} to {titles[change.second]}"
    return Table(title, ["Group", *_MOVES], rows)


def _suspects(diagnosis: Diagnosis) -> Table:
    rows = []
    for row in diagnosis.first_suspects:
        question = shortened(row["question"] or "", _QUOTED)
        rows.append(Row([row["id"], question, row["reference"], row["suspect_key"]]))
    title = f"Keys to check: {len(rows)} of {diagnosis.suspect_keys:,}"
    return Table(title, ["Id", "Question", "Reference", "Chosen"], rows, names=2)


def diagnosis_blocks(diagnosis: Diagnosis) -> Iterator[Block]:
    titles = {run.name: run.title for run in diagnosis.runs}
    yield from map(Line, _findings(diagnosis))
    yield _losses(diagnosis.runs)
    yield _positions(diagnosis.runs)
    yield from (_changes(change, titles) for change in diagnosis.changes)
    if diagnosis.first_suspects:
        yield _suspects(diagnosis)
    shared = " that the runs share" if diagnosis.changes else ""
    yield Line(f"All figures are for the {diagnosis.n:,} questions{shared}.", "note")
