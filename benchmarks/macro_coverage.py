"""How often the interval of a macro difference holds the true difference."""

import random
from collections import Counter
from collections.abc import Sequence

from tram_eval.reports.figures.statistics import padded_difference

Group = tuple[int, float, float]  # Its size, and the chances of a win and of a loss.
DESIGNS: dict[str, list[Group]] = {
    "Eight small groups, no difference": [(8, 0.2, 0.2)] * 8,
    "Eight small groups": [(8, 0.25, 0.1)] * 8,
    "Four large groups": [(200, 0.15, 0.1)] * 4,
    "Two groups that disagree": [(20, 0.5, 0.05), (300, 0.05, 0.5)],
    "A tiny group among large ones": [(4, 0.3, 0.1), *[(100, 0.1, 0.1)] * 3],
    "Rare wins": [(50, 0.02, 0)] * 10,
}


def coverage(groups: Sequence[Group], times: int) -> float:
    draw, covered = random.Random(0), 0
    truth = sum(win - loss for _, win, loss in groups) / len(groups)
    for _ in range(times):
        gaps = [
            Counter(draw.choices([1.0, -1.0, 0.0], [win, loss, 1 - win - loss], k=size))
            for size, win, loss in groups
        ]
        _, (low, high), _ = padded_difference(gaps)
        covered += low <= truth <= high
    return covered / times


if __name__ == "__main__":
    for name, design in DESIGNS.items():
        print(f"{name}: {coverage(design, 5000):.1%}")
