"""The robust extractor: speed beside lm-eval's filter, and linear time."""

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.common import Record, best_times, load_responses
from benchmarks.textbook import Textbook
from tram_accuracy import TRAMAccuracy, extract_answer

LOOPS = ("answer is ", "(", "*", " ", "1", "\\boxed{", "The train left at noon. ", "A. Monday\n")


def print_speed(rows: list[Record]) -> None:
    texts, letters, options = (
        [r[key] for r in rows] for key in ("response", "reference", "options")
    )
    jobs: dict[str, Callable[[], object]] = {
        "textbook": lambda: Textbook().compute(predictions=texts, references=letters),
        "robust": lambda: TRAMAccuracy("robust").compute(
            predictions=texts, references=letters, options=options
        ),
    }
    try:
        from lm_eval.filters.extraction import MultiChoiceRegexFilter
    except ImportError:
        print('lm-eval is left out: pip install ".[benchmark]"')
    else:
        # The settings of "flexible-extract" in lm-eval's zero-shot MMLU and BBH tasks.
        flexible = MultiChoiceRegexFilter(
            r"(\([A-Z]\))", group_select=-1, ignore_case=True, ignore_punctuation=True
        )
        docs = [{"choices": choices} for choices in options]
        jobs["lm-eval"] = lambda: list(flexible.apply([[text] for text in texts], docs))
    times = best_times(jobs, repeats=5)
    for name, seconds in times.items():
        ratio = seconds / times["textbook"]
        print(f"{name:14}{seconds / len(rows) * 1e6:8.1f} µs a response{ratio:7.1f}x the textbook")


def print_growth() -> None:
    options = ["Monday", "2 hours", "1", "Thursday"]
    for loop in LOOPS:
        texts = {f"{mb} MB": "So " + loop * (int(mb * 10**6) // len(loop)) + "." for mb in (0.1, 1)}
        jobs: dict[str, Callable[[], object]] = {
            size: partial(extract_answer, text, "robust", options) for size, text in texts.items()
        }
        small, large = best_times(jobs, repeats=2).values()
        print(f"{json.dumps(loop):28}1 MB {large:6.3f} s, {large / small:5.1f}x as long as 0.1 MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("responses", nargs="?", type=Path, help="default: made-up responses")
    args = parser.parse_args()
    print_speed(load_responses(args.responses))
    print_growth()


if __name__ == "__main__":
    main()
