"""Time a one-shot strict compute() at TRAM's size, beside a textbook metric and a bare scan."""

import argparse
import logging
import sys
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from benchmarks.common import TRAM_SIZE, best_times, load_responses, strict_rows
from benchmarks.textbook import Textbook
from tram_accuracy import TRAMAccuracy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("responses", nargs="?", type=Path, help="default: made-up responses")
    parser.add_argument("--rows", type=int, default=TRAM_SIZE)
    args = parser.parse_args()
    logging.getLogger("tram_accuracy").disabled = True
    rows = list(strict_rows(load_responses(args.responses), args.rows))
    texts, letters = [row["response"] for row in rows], [row["reference"] for row in rows]

    jobs: dict[str, Callable[[], object]] = {
        "textbook": lambda: Textbook().compute(predictions=texts, references=letters),
        "ours": lambda: TRAMAccuracy().compute(predictions=texts, references=letters),
        "substring scan": lambda: sum("he final answer is " in text for text in texts),
    }
    if (ours := jobs["ours"]()) != (textbook := jobs["textbook"]()):
        sys.exit(f"The scores differ: {ours} and {textbook}.")
    times = best_times(jobs)
    print(f"{len(rows):,} responses, {ours}")
    for name, seconds in times.items():
        print(f"{name:15}{seconds:7.2f} s{times['textbook'] / seconds:7.1f}x the textbook's speed")

    tracemalloc.start()
    jobs["ours"]()
    peak, size = tracemalloc.get_traced_memory()[1], sum(map(sys.getsizeof, texts))
    print(
        f"ours allocates {peak / 1e6:.0f} MB, {peak / size:.0%} of the text's {size / 1e6:.0f} MB"
    )


if __name__ == "__main__":
    main()
