"""Data and timing for the benchmarks."""

import gzip
import itertools
import json
import math
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

TRAM_SIZE = 526_668
Record = dict[str, Any]

_SENTENCES = (
    "First work out how long the earlier event lasted.",
    "The meeting starts at 9:15 and runs for 45 minutes.",
    "Option (B) ignores the change of the clocks.",
    "Adding the two spans gives a little under a week.",
    "That leaves only one day on which both could have happened.",
)


def load_responses(path: Path | None) -> list[Record]:
    """Read JSON Lines with response, options and reference, or make 20,000 such rows."""
    if path:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
            return [json.loads(line) for line in lines]
    draw = random.Random(0)
    return [
        {
            "response": " ".join(draw.choices(_SENTENCES, k=draw.randint(1, 16)))
            + f" The answer is ({draw.choice('ABCD')}).",
            "options": [f"{hours} hours" for hours in draw.sample(range(2, 99), 4)],
            "reference": draw.choice("ABCD"),
        }
        for _ in range(20_000)
    ]


def strict_rows(records: list[Record], n: int) -> Iterator[Record]:
    """Repeat the records up to n rows, worded for the strict extractor, each a new string."""
    for number, record in enumerate(itertools.islice(itertools.cycle(records), n)):
        reworded = record["response"].replace("answer is", "the final answer is")
        reference = record["reference"] if record["reference"] in "ABCD" else "ABCD"[number % 4]
        yield {"id": f"q{number}", "response": reworded + "\n", "reference": reference}


def best_times(
    jobs: dict[str, Callable[[], object]],
    repeats: int = 3,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """Take turns, so that a busy spell on the machine slows every job alike."""
    best = dict.fromkeys(jobs, math.inf)
    for _ in range(repeats):
        for name, job in jobs.items():
            start = clock()
            job()
            best[name] = min(best[name], clock() - start)
    return best
