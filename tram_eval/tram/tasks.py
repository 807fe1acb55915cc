"""TRAM's ten tasks in their published order, and the names that they go by."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tram_eval.errors import UsageError

SOURCE = "https://github.com/EternityYW/TRAM-Benchmark"


class Task(NamedTuple):
    name: str
    title: str
    family: str
    rows: int  # As published, with the shots.
    category_stems: str  # How the Hub's spellings of its categories begin.


_FOUNDATIONS = "Foundational temporal understanding"
_COMPUTATION = "Temporal interpretation and computation"
_ADVANCED = "Advanced temporal and conceptual understanding"
_ALL = (
    Task("ordering", "Ordering", _FOUNDATIONS, 29_462, "com fac"),
    Task("frequency", "Frequency", _FOUNDATIONS, 4_658, "app com fac rea"),
    Task("duration", "Duration", _FOUNDATIONS, 7_232, "ana com dir fac mul rea"),
    Task("typical_time", "Typical time", _FOUNDATIONS, 13_018, "com fac rea"),
    Task("ambiguity_resolution", "Ambiguity resolution", _COMPUTATION, 3_649, "int shi cal"),
    Task("arithmetic", "Arithmetic", _COMPUTATION, 15_629, "app dat hou mon tim wee yea"),
    Task("relation", "Relation", _ADVANCED, 102_462, "tem"),
    Task("nli", "NLI", _ADVANCED, 282_144, "mnl snl"),
    Task("causality", "Causality", _ADVANCED, 1_200, "cau eff mir"),
    Task("storytelling", "Storytelling", _ADVANCED, 67_214, "roc sct"),
)
TASKS = {task.name: task for task in _ALL}
F1_TASKS = ("relation", "nli")
UNDIVIDED_TASKS = ("nli", "storytelling")  # Their files name sources, which are no categories.
# As a review of the paper gives them.
PAPER_PER_CATEGORY = 200
PAPER_AVERAGES = {
    "GPT-4 (five shots, chain of thought; the best of several runs)": 0.874,
    "human experts": 0.952,
}


@lru_cache(maxsize=1024)
def split_name(group: str) -> tuple[str | None, str | None]:
    """The task and category in a name such as "Typical Time" or "typical_time_comparsion"."""
    name = re.sub(r"[\s-]", "_", group.lower())
    start = len("temporal_") if name.startswith("temporal_") else 0
    for task in _ALL:
        if name[start:] == task.name:
            return task.name, None
        rest = start + len(task.name) + 1
        # Other benchmarks have names such as "arithmetic_2da".
        if (
            name[start:rest] == f"{task.name}_"
            and name[rest : rest + 3] in task.category_stems.split()
        ):
            return task.name, group[rest:]
    return None, None


def task_of(group: str) -> str | None:
    return split_name(group)[0]


def named_tasks(names: Iterable[str]) -> list[str]:
    """The tasks that a user named, one by one or with commas."""
    wanted = []
    for name in ",".join(names).split(","):
        task, category = split_name(name.strip())
        if not task or category:
            raise UsageError(f"Unknown task {name!r}. Use: {', '.join(TASKS)}.")
        wanted.append(task)
    return wanted
