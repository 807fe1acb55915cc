"""Time and memory of `tram-accuracy score` on large files, beside pandas and the textbook."""

import argparse
import csv
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.common import TRAM_SIZE, Record, best_times, load_responses, strict_rows

SCORE = [sys.executable, "-m", "tram_eval", "score", "--extractor", "strict", "--format", "json"]
PANDAS = """
import json, sys, pandas
from benchmarks.textbook import Textbook
table = pandas.read_json(sys.argv[1], lines=True)
columns = {"predictions": table["response"].tolist(), "references": table["reference"].tolist()}
print(json.dumps(Textbook().compute(**columns)))
"""


def write(path: Path, rows: Iterator[Record]) -> None:
    if path.suffix == ".parquet":
        import pyarrow.parquet

        schema = pyarrow.schema(dict.fromkeys(("id", "response", "reference"), pyarrow.string()))
        with pyarrow.parquet.ParquetWriter(path, schema) as writer:
            while chunk := list(itertools.islice(rows, TRAM_SIZE)):
                writer.write_table(pyarrow.Table.from_pylist(chunk, schema))
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerow(("id", "response", "reference"))
            csv.writer(file).writerows(row.values() for row in rows)
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)


def measure(command: list[str]) -> tuple[float, float, str]:
    """Seconds, peak megabytes (on Linux) and output."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"This failed: {' '.join(command)}")
        output.seek(0)
        return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, output.read()


def print_start_up() -> None:
    commands = {
        "import evaluate": [sys.executable, "-c", "import evaluate"],
        "score the example": [sys.executable, "-m", "tram_eval", "score", "examples/model_a.jsonl"],
    }
    times = best_times({name: partial(measure, each) for name, each in commands.items()}, repeats=5)
    for name, seconds in times.items():
        print(f"{name:18}{seconds:6.2f} s  {seconds / times['import evaluate']:.2f}x the import")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("responses", nargs="?", type=Path, help="default: made-up responses")
    parser.add_argument("--rows", type=int, default=TRAM_SIZE)
    parser.add_argument("--no-baseline", action="store_true", help="pandas needs 5 MB a 1,000 rows")
    parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.write:
        write(args.write, strict_rows(load_responses(args.responses), args.rows))
        return
    print_start_up()
    baseline = None
    for suffix in ("jsonl", "csv", "parquet"):
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/run.{suffix}"
            # In a process of its own, since a child starts with its parent's peak memory.
            measure([sys.executable, "-m", "benchmarks.files", *sys.argv[1:], "--write", path])
            repeats = 1 if args.no_baseline else 3
            if suffix == "jsonl" and not args.no_baseline:
                baseline = min(
                    measure([sys.executable, "-c", PANDAS, path]) for _ in range(repeats)
                )
                print(f"pandas      {baseline[0]:6.2f} s {baseline[1]:6.0f} MB")
            seconds, memory, output = min(measure([*SCORE, path]) for _ in range(repeats))
        line = f"ours {suffix:7}{seconds:6.2f} s {memory:6.0f} MB"
        if baseline:
            if json.loads(output)["accuracy"] != json.loads(baseline[2])["accuracy"]:
                sys.exit(f"The scores differ on {suffix}.")
            line += (
                f"  {seconds / baseline[0]:.2f}x the time, {memory / baseline[1]:.2f}x the memory"
            )
        print(line)


if __name__ == "__main__":
    main()
