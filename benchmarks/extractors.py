"""The robust extractor: its speed beside two harnesses' extractors, and linear time."""

import argparse
import json
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.common import Record, best_times, load_responses
from benchmarks.textbook import Textbook
from tram_accuracy import TRAMAccuracy, extract_answer

# In one with {}, each turn has another number.
LOOPS = (
    *("answer is ", "(", "*", " ", "1", "\\boxed{{", "The train left at noon. ", "A. Monday\n"),
    *("Q: x?\n", "</think>", "Q: {}?\n", "{}. A\n", "The answer is {}. ", "x{}\nA. y\nB. z\n"),
)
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


def print_speed(rows: list[Record]) -> None:
    texts, letters, options = (
        [r[key] for r in rows] for key in ("response", "reference", "options")
    )
    jobs: dict[str, Job] = {
        "textbook": lambda: Textbook().compute(predictions=texts, references=letters),
        "robust": lambda: TRAMAccuracy("robust").compute(
            predictions=texts, references=letters, options=options
        ),
    }
    for name, job in (("lm-eval", lm_eval_job), ("lighteval", lighteval_job)):
        try:
            jobs[name] = job(texts, options)
        except ImportError:
            print(f'{name} is left out: pip install ".[benchmark]"')
    times = best_times(jobs, repeats=5)
    for name, seconds in times.items():
        ratio = seconds / times["textbook"]
        print(f"{name:14}{seconds / len(rows) * 1e6:8.1f} µs a response{ratio:7.1f}x the textbook")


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
    parser.add_argument("responses", nargs="?", type=Path, help="default: made-up responses")
    args = parser.parse_args()
    logging.getLogger("tram_accuracy").disabled = True
    print_speed(load_responses(args.responses))
    print_growth()


if __name__ == "__main__":
    main()
