"""Lay a diagnosis out: a few sentences, the largest finding first, and then tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import permutations

from tram_eval.reports.figures.pairs import SIGNIFICANT
from tram_eval.reports.figures.results import Change, Diagnosis, LetterUse, Moves, RunDiagnosis
from tram_eval.reports.figures.statistics import holm
from tram_eval.reports.layout.blocks import Block, Line, Row, Table
from tram_eval.reports.layout.table_columns import percent
from tram_eval.writing.safe_text import shortened

_Finding = tuple[float, str]  # The share of the score that it concerns, and its sentence.
LOSSES = {"wrong": "Wrong letter", "cut_off": "Cut off", "unanswered": "Other unanswered"}
_MOVES = ("Fixed", "Broken", "Newly answered", "Newly unanswered", "Net where both answered")
_OF_A_KIND = 2
_QUOTED = 60


def _about_losses(run: RunDiagnosis) -> _Finding:
    wrong, cut_off, other = (f"{100 * share:.1f}" for share in run.lost_shares.values())
    return 1 - run.accuracy, (
        f"{run.title} scores {run.accuracy:.1%}. It loses {wrong} points to wrong letters, "
        f"{cut_off} to responses that were cut off, and {other} to other unanswered ones."
    )


def _about_position(run: RunDiagnosis) -> _Finding:
    chosen = sum(each.chosen for each in run.positions.values())
    keys = sum(each.n for each in run.positions.values())
    shares = {letter: (it.chosen / chosen, it.n / keys) for letter, it in run.positions.items()}
    letter = max(shares, key=lambda each: shares[each][0] - shares[each][1])
    own, due = shares[letter]
    return own - due, (
        f"{run.title} favours some positions. It chooses {letter} in {own:.1%} of its answers, "
        f"and {letter} is the reference in {due:.1%}."
    )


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
    p_values = holm([run.position_p_value or 1 for run in runs])
    biased = (run for run, each in zip(runs, p_values, strict=True) if each < SIGNIFICANT)
    moved = (each for each in diagnosis.changes if each.fixed or each.broken)
    kinds = (
        map(_about_losses, runs),
        map(_about_position, biased),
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
    title = f"Keys to check: the first {len(rows)} of {diagnosis.suspect_keys:,}"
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
