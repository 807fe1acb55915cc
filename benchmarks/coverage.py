"""How often a drawn review's interval holds the score that reading every row would give."""

import argparse
import functools
import math
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.common import load_responses
from tram_eval.core.extractors import extract_answer
from tram_eval.core.tally import wilson
from tram_eval.reports.figures.misreading import Checked, estimated_gain
from tram_eval.review import sampling

# Each stratum's share of a run, and how many times as often as a firm row it is misread.
_STRATA = {
    ("firm", sampling.NO_DOUBT): (0.8, 1),
    ("conflict", sampling.DOUBTFUL): (0.07, 10),
    ("hedge", sampling.DOUBTFUL): (0.005, 10),
    ("disputed", sampling.DISPUTED): (0.025, 15),
    ("none found", sampling.UNANSWERED): (0.04, 10),
    ("none: broke off", sampling.UNANSWERED): (0.06, 2),
}


class Row(NamedTuple):
    cell: sampling.Cell
    has_letter: bool
    is_right: bool
    is_truly_right: bool


class Trials(NamedTuple):
    covered: float
    width: float
    plain_width: float  # Of as many plain random rows, read with no help from the rules.
    bias: float


def made_up(misread: float, is_even: bool, tasks: Sequence[int] = (4000,)) -> list[Row]:
    """`misread` is the share of all rows. With `is_even`, the strata tell nothing of it."""
    chance, rows = random.Random(0), []
    usual = sum(share * times for share, times in _STRATA.values())
    for task, size in enumerate(tasks):
        for name in chance.choices(list(_STRATA), [each for each, _ in _STRATA.values()], k=size):
            has_letter = not name[0].startswith("none")
            is_right = is_truly_right = has_letter and chance.random() < 0.55
            if chance.random() < misread * (1 if is_even else _STRATA[name][1] / usual):
                is_truly_right = not is_right and chance.random() < 0.6
            cell = sampling.Cell(*name, str(task) if tasks[1:] else "")
            rows.append(Row(cell, has_letter, is_right, is_truly_right))
    return rows


def labelled(paths: Sequence[Path], extractor: str) -> list[Row]:
    rows = []
    for row in (row for path in paths for row in load_responses(path)):
        if row.get("reference") and not row.get("labels") and not row.get("multiple"):
            answer = extract_answer(row["response"], extractor, row["options"])
            cell = sampling.Cell(*sampling.stratum_of(answer, None, row["response"]), "")
            verdicts = (letter == row["reference"] for letter in (answer.letter, row["label"]))
            rows.append(Row(cell, bool(answer.letter), *verdicts))
    return rows


def try_out(rows: Sequence[Row], size: int, times: int) -> Trials:
    cells: dict[sampling.Cell, list[Row]] = {}
    for row in rows:
        cells.setdefault(row.cell, []).append(row)
    tasks = {cell.task for cell in cells}
    weights = {task: 1 / len(tasks) / sum(row.cell.task == task for row in rows) for task in tasks}
    truth = sum(weights[row.cell.task] * (row.is_truly_right - row.is_right) for row in rows)
    results = []
    for seed in range(times):
        chance = random.Random(seed)
        quotas = sampling.quotas({cell: len(each) for cell, each in cells.items()}, size, chance)
        gain, (low, high) = estimated_gain(
            Checked(*quota[:2], weights[cell.task], it.is_truly_right - it.is_right, it.has_letter)
            for cell, quota in quotas.items()
            for it in chance.sample(cells[cell], quota.rows)
        )
        results.append((low - 1e-9 <= truth <= high + 1e-9, high - low, gain - truth))
    covered, width, bias = map(fmean, zip(*results, strict=True))
    low, high = wilson(fmean(row.is_truly_right for row in rows), size)
    return Trials(covered, width, high - low, bias)


def exact(rows: int, size: int, gains: int, losses: int) -> float:
    """The coverage in one stratum, summed over all that a draw could find."""
    covered = 0.0
    for gained in range(min(gains, size) + 1):
        for lost in range(min(losses, size - gained) + 1):
            rest = math.comb(rows - gains - losses, size - gained - lost)
            chance = (
                math.comb(gains, gained) * math.comb(losses, lost) * rest / math.comb(rows, size)
            )
            if chance > 1e-6:
                low, high = _interval(rows, size, gained, lost)
                covered += chance * (low - 1e-9 <= (gains - losses) / rows <= high + 1e-9)
    return covered


@functools.cache
def _interval(rows: int, size: int, gained: int, lost: int) -> tuple[float, float]:
    found = [1] * gained + [-1] * lost + [0] * (size - gained - lost)
    return estimated_gain(Checked(0, size / rows, 1 / rows, each, True) for each in found)[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "labelled", nargs="*", type=Path, help="JSON Lines with label and reference"
    )
    parser.add_argument("--times", type=int, default=500)
    given = parser.parse_args()
    for size in (50, 200, 1000):
        one_way = min(exact(4000, size, misread, 0) for misread in range(1201))
        print(f"Exactly, {size} of 4,000 rows, 0 to 30% misread one way: {one_way:.1%} or more")
    both = min(exact(4000, 200, each, each // part) for each in range(0, 200, 4) for part in (1, 3))
    print(f"Exactly, 200 rows, up to 10% misread both ways: {both:.1%} or more")
    runs = {
        f"{share:.1%} misread, {'evenly' if is_even else 'most in doubt'}": made_up(share, is_even)
        for share in (0, 0.005, 0.011, 0.02, 0.05, 0.1, 0.3)
        for is_even in (False, True)[: 1 + bool(share)]
    }
    runs["5% misread, tasks of 60 to 30,000"] = made_up(0.05, False, (60, 500, 3000, 30_000))
    for name in ("robust", "cascade", "strict") if given.labelled else ():
        runs[f"Labelled, read by {name}"] = labelled(given.labelled, name)
    sizes = (50, 100, 200, 500, 1000)
    print(
        "| Run |", " | ".join(f"Covered at {size}" for size in sizes), "| Width at 200 | Of plain |"
    )
    for name, rows in runs.items():
        trials = {size: try_out(rows, size, given.times) for size in sizes}
        covered = " | ".join(f"{each.covered:.1%}" for each in trials.values())
        _, width, plain, _ = trials[200]
        print(f"| {name} | {covered} | {width * 100:.1f} | {width / plain:.2f} |", flush=True)


if __name__ == "__main__":
    main()
