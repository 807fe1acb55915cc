"""The time and memory of `diagnose`, against `compare`, on three runs. For Linux."""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks.common import TRAM_SIZE, load_responses
from benchmarks.scale import measure, write


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("responses", nargs="?", type=Path, help="default: made-up responses")
    parser.add_argument("--rows", type=int, default=TRAM_SIZE)
    args = parser.parse_args()
    records, draw = load_responses(args.responses), random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        runs = []
        for name in "abc":
            # Each run answers a third of the questions otherwise.
            own = [
                each | {"response": f"Answer: {draw.choice('AB')}"}
                if draw.random() < 1 / 3
                else each
                for each in records
            ]
            columns = ("response", "options", "reference")
            runs.append(write(Path(folder, f"{name}.jsonl"), own, args.rows, columns))
        base, base_memory, _ = measure("compare", *runs)
        seconds, memory, _ = measure("diagnose", *runs)
    print(f"compare  {base:6.1f} s {base_memory:5.0f} MB")
    print(f"diagnose {seconds:6.1f} s {memory:5.0f} MB  {seconds / base:.2f}x the time")


if __name__ == "__main__":
    main()
