"""How `tram-accuracy score` uses more cores, and how its memory grows. For Linux."""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.common import TRAM_SIZE, Record, load_responses


def write(path: Path, records: list[Record], n: int, names: Iterable[str]) -> str:
    with path.open("w") as file:
        for number, record in enumerate(itertools.islice(itertools.cycle(records), n)):
            row = {"id": f"question/{number}"} | {name: record[name] for name in names}
            file.write(json.dumps(row) + "\n")
    return str(path)


def measure(*arguments: str, cores: int | None = None) -> tuple[float, float, bytes]:
    """Seconds, the peak megabytes of all its processes together, and the report."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    command = [sys.executable, "-m", "tram_eval", *arguments, "--format", "json"]
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        process.cpu_affinity(allowed)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)
        if process.returncode:
            sys.exit(f"This failed: {' '.join(command)}")
        output.seek(0)
        return time.perf_counter() - start, peak / 1e6, output.read()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("responses", nargs="?", type=Path, help="default: made-up responses")
    parser.add_argument("--rows", type=int, default=TRAM_SIZE)
    args = parser.parse_args()
    records, n = load_responses(args.responses), args.rows
    with tempfile.TemporaryDirectory() as folder:
        whole = ("response", "options", "reference")
        run = write(Path(folder, "run.jsonl"), records, n, whole)
        turns = [(measure("score", run, cores=1), measure("score", run)) for _ in range(3)]
        (alone, base, report), (seconds, memory, same) = map(min, zip(*turns, strict=True))
        print(f"one core        {alone:6.1f} s {base:5.0f} MB")
        if same != report:
            sys.exit("The reports differ.")
        print(
            f"all cores       {seconds:6.1f} s {memory:5.0f} MB  {alone / seconds:.2f}x the speed"
        )
        answers = write(Path(folder, "answers.jsonl"), records, n, ["response"])
        jobs = {"--references": [answers, "--references", run]}
        jobs["10 times the rows"] = [write(Path(folder, "large.jsonl"), records, 10 * n, whole)]
        for name, arguments in jobs.items():
            seconds, more, _ = measure("score", *arguments)
            print(f"{name:17}{seconds:5.1f} s {more:5.0f} MB  {more / memory:.2f}x the memory")


if __name__ == "__main__":
    main()
