"""The robust extractor: its speed beside other extractors', and its growth in time."""

import argparse
import json
import logging
import math
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType

from benchmarks.common import Record, best_times, load_responses
from benchmarks.textbook import Textbook
from tram_accuracy import TRAMAccuracy, extract_answer

# In one with {}, each turn has another number.
LOOPS = (
    *("answer is ", "(", "*", " ", "1", "\\boxed{{", "The train left at noon. ", "A. Monday\n"),
    *("Q: x?\n", "</think>", "Q: {}?\n", "{}. A\n", "The answer is {}. ", "x{}\nA. y\nB. z\n"),
)
_PARTS = 8
_ROUNDS = 5
Job = Callable[[], object]


def lm_eval_job(texts: list[str], options: list[list[str]]) -> Job:
    """With the settings of "flexible-extract" in lm-eval's zero-shot MMLU and BBH tasks."""
    from lm_eval.filters.extraction import MultiChoiceRegexFilter

    flexible = MultiChoiceRegexFilter(
        r"(\([A-Z]\))", group_select=-1, ignore_case=True, ignore_punctuation=True
    )
    docs = [{"choices": choices} for choices in options]
    return lambda: list(flexible.apply([[text] for text in texts], docs))


def lighteval_job(texts: list[str], options: list[list[str]]) -> Job:
    """With the settings of lighteval's GPQA metric."""
    from lighteval.metrics.utils import extractive_match_utils as matching
    from lighteval.tasks.requests import Doc
    from lighteval.utils.language import Language

    letters = matching.IndicesExtractionConfig("NativeLetters", try_extract_without_anchor=True)
    docs = [Doc(query="", choices=choices, gold_index=0) for choices in options]
    return lambda: [
        matching.extract_target_from_pred(
            text, matching.get_extraction_regexes(doc, [letters], Language.ENGLISH), "first_match"
        )
        for text, doc in zip(texts, docs, strict=True)
    ]


def script_at(commit: str) -> ModuleType:
    """tram_accuracy.py as it was, from the history of this clone."""
    shown = ["git", "show", f"{commit}:tram_accuracy.py"]
    source = subprocess.run(shown, cwd=Path(__file__).parent, capture_output=True, check=True)
    module = sys.modules[commit] = ModuleType(commit)
    exec(source.stdout, vars(module))
    return module


def jobs_for(rows: list[Record], earlier: ModuleType) -> dict[str, Job]:
    texts = [row["response"] for row in rows]
    letters = [row["reference"] for row in rows]
    options = [row["options"] for row in rows]
    jobs: dict[str, Job] = {
        "textbook": partial(Textbook().compute, predictions=texts, references=letters)
    }
    for suffix, metric in (("", TRAMAccuracy), (f" at {earlier.__name__}", earlier.TRAMAccuracy)):
        # Strict refuses a reference past D.
        jobs[f"strict{suffix}"] = partial(
            metric("strict").compute, predictions=texts, references=["A"] * len(rows)
        )
        jobs[f"robust{suffix}"] = partial(
            metric("robust").compute, predictions=texts, references=letters, options=options
        )
    for name, job in (("lm-eval", lm_eval_job), ("lighteval", lighteval_job)):
        with suppress(ImportError):
            jobs[name] = job(texts, options)
    return jobs


def print_speed(rows: list[Record], earlier: ModuleType) -> None:
    """Processor time. The rows go in parts, so that the machine's moods reach all jobs alike."""
    size = math.ceil(len(rows) / _PARTS)
    parts = [jobs_for(rows[start : start + size], earlier) for start in range(0, len(rows), size)]
    # A part comes again only after all the others, or its options would still be cached.
    rounds = [[best_times(jobs, 1, time.process_time) for jobs in parts] for _ in range(_ROUNDS)]
    times: dict[str, float] = dict.fromkeys(parts[0], 0.0)
    for tries in zip(*rounds, strict=True):
        for name in times:
            times[name] += min(each[name] for each in tries)
    for name, seconds in times.items():
        ratio = seconds / times["textbook"]
        print(f"{name:20}{seconds / len(rows) * 1e6:8.1f} µs a response{ratio:7.1f}x the textbook")
    for name in {"lm-eval", "lighteval"} - times.keys():
        print(f'{name} is left out: pip install ".[benchmark]"')


def print_growth() -> None:
    options = ["Monday", "2 hours", "1", "Thursday"]
    for loop in LOOPS:
        whole = "".join(map(loop.format, range(10**6 // len(loop.format(0)))))
        texts = {f"{mb} MB": f"So {whole[: int(mb * 10**6)]}." for mb in (0.1, 1)}
        jobs: dict[str, Job] = {
            size: partial(extract_answer, text, "robust", options) for size, text in texts.items()
        }
        small, large = best_times(jobs, repeats=2).values()
        print(f"{json.dumps(loop):28}1 MB {large:6.3f} s, {large / small:5.1f}x as long as 0.1 MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("responses", nargs="*", type=Path, help="default: made-up responses")
    parser.add_argument("--against", default="b2b9573", help="a commit; default: that of 0.4.0")
    args = parser.parse_args()
    logging.getLogger("tram_accuracy").disabled = True
    earlier = script_at(args.against)
    for path in args.responses or [None]:
        print(path.name if path else "Made-up responses")
        print_speed(load_responses(path), earlier)
    print_growth()


if __name__ == "__main__":
    main()
