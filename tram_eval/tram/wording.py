"""Sample TRAM's questions, and word them as prompts."""

import hashlib
import heapq
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from tram_eval.core.answer import LETTERS
from tram_eval.errors import DataError, UsageError
from tram_eval.reading.opening import text_of
from tram_eval.reading.read_log import PromptSetting
from tram_eval.reading.steps.cells import rotated_id
from tram_eval.tram.published_files import Question, TaskData
from tram_eval.tram.references_to_options import movable
from tram_eval.tram.tasks import TASKS, UNDIVIDED_TASKS

# It shows no sample letter, which small models copy.
DEFAULT_TEMPLATE = (
    'Answer the multiple-choice question. End your reply with "The final answer is" and the letter '
    "of your choice in parentheses.\n\n{shots}{question}\n{options}"
)
# After the question, since the shots before it show no reasoning.
_REASON_FIRST = "\n\nThink step by step, and write out your reasoning before the final answer."
_FIELDS = ("question", "options", "letters", "shots")
# Braces round anything else, or after a macro as in \\boxed{letter}, are the template's own text.
_FIELD = re.compile(r"\\[A-Za-z]+\{[^{}]*\}|\{([a-z_]{2,})\}")


def rotations(question: Question) -> Iterator[tuple[int, Question]]:
    count, right = movable(question.options), LETTERS.index(question.reference)
    for steps in range(count):
        order = [*range(steps, count), *range(steps), *range(count, len(question.options))]
        options = tuple(question.options[at] for at in order)
        name, reference = rotated_id(question.id, steps, count), LETTERS[order.index(right)]
        yield steps, question._replace(id=name, options=options, reference=reference)


def read_template(path: Path | None) -> str:
    if path is None:
        return DEFAULT_TEMPLATE
    template = text_of(path).replace("\r\n", "\n").removesuffix("\n")  # An editor's last line end.
    names = set(filter(None, _FIELD.findall(template)))
    known = ", ".join(f"{{{name}}}" for name in _FIELDS)
    if unknown := sorted(names - set(_FIELDS)):
        raise UsageError(f"The template has an unknown field {{{unknown[0]}}}. Use: {known}.")
    if not names >= {"question", "options"}:
        raise UsageError("The template needs both {question} and {options}.")
    return template


def _fields(question: Question) -> dict[str, str]:
    parts = (*question.context, ("Question", question.question))
    options = dict(zip(LETTERS, question.options, strict=False))
    *others, last = options
    return {
        "question": "\n".join(f"{label}: {text}" for label, text in parts if text),
        "options": "\n".join(f"({letter}) {text}" for letter, text in options.items()),
        "letters": f"{', '.join(others)} or {last}",
    }


def _worked(shot: Question) -> str:
    fields = _fields(shot)
    return f"{fields['question']}\n{fields['options']}\nThe final answer is ({shot.reference}).\n\n"


def word(question: Question, shots: str, template: str) -> str:
    fields = _fields(question) | {"shots": shots}
    template = template if "{shots}" in template else "{shots}" + template
    return _FIELD.sub(lambda match: fields[match[1]] if match[1] else match[0], template)


def _by_category(questions: Iterable[Question]) -> dict[str, list[Question]]:
    categories: dict[str, list[Question]] = {}
    for question in questions:
        categories.setdefault(question.category, []).append(question)
    return categories


def sample(questions: list[Question], per_category: int, seed: int) -> list[Question]:
    """Rank by a hash, so a sample is the same on every Python and lies inside every larger one."""

    def rank(question: Question) -> bytes:
        return hashlib.sha256(f"{seed}:{question.id}".encode()).digest()

    categories = _by_category(questions).values()
    chosen = {it.id for each in categories for it in heapq.nsmallest(per_category, each, rank)}
    return [question for question in questions if question.id in chosen]


def _content(question: Question) -> tuple[Any, ...]:
    return question.context, question.question, frozenset(question.options)


def _unseen(
    name: str, tests: list[Question], shots: list[Question], warn: Callable[[str], object]
) -> list[Question]:
    """Leave out questions that a shot gives away, such as its mirror, which has its options."""
    if not shots:
        return tests
    shown, options = set(map(_content, shots)), {frozenset(shot.options) for shot in shots}
    kept = [
        each
        for each in tests
        if _content(each) not in shown
        and not ("/mirrored-" in each.id and frozenset(each.options) in options)
    ]
    if left_out := len(tests) - len(kept):
        warn(f"{left_out:,} question(s) of {name} repeat or mirror a shot, and were left out.")
    return kept


def _in_one_category(questions: list[Question], title: str) -> list[Question]:
    return [each._replace(category=title) for each in questions]


def _plan(
    name: str, task: TaskData, prompt_setting: PromptSetting, warn: Callable[[str], object]
) -> tuple[list[Question], dict[str, str]]:
    """A task's questions, and the worked shots of each category."""
    if prompt_setting.paper and name in UNDIVIDED_TASKS:
        title = TASKS[name].title
        task = TaskData(_in_one_category(task.tests, title), _in_one_category(task.shots, title))
    shots, examples = prompt_setting.shots, _by_category(task.shots)
    for category in _by_category(task.tests):
        if name in UNDIVIDED_TASKS and len(examples.get(category, ())) < shots:
            examples[category] = task.shots
        if (count := len(examples.get(category, ()))) < shots:
            raise DataError(
                f"{name} has {count} shots for the category {category!r}, not {shots}. "
                f"Add {name}_shots_mcq.csv, or use --shots 0."
            )
    shown = [shot for each in examples.values() for shot in each[:shots]]
    tests = _unseen(name, task.tests, shown, warn)
    if prompt_setting.per_category:
        tests = sample(tests, prompt_setting.per_category, prompt_setting.seed)
    return tests, {key: "".join(map(_worked, each[:shots])) for key, each in examples.items()}


def wording(template: Path | None, cot: bool) -> str:
    return read_template(template) + (_REASON_FIRST if cot else "")


def digest_of(template: str) -> str:
    return hashlib.sha256(template.encode("utf-8", "replace")).hexdigest()[:8]


def make_prompts(
    tasks: Mapping[str, TaskData],
    template: str,
    setting: PromptSetting,
    rotate: bool,
    warn: Callable[[str], object],
) -> Iterator[dict[str, Any]]:
    """Check every task's shots at once, so that no error comes after the first prompt."""
    plans = [_plan(name, task, setting, warn) for name, task in tasks.items()]
    options = (each.options for tests, _ in plans for each in tests if rotate)
    if held := sum(movable(each) < len(each) for each in options):
        warn(f"{held:,} question(s) have an option that refers to others, and so fewer rotations.")
    return (
        {
            "id": question.id,
            "task": question.task,
            "category": question.category,
            "prompt": word(question, worked.get(question.category, ""), template),
            "options": list(question.options),
            "reference": question.reference,
            "setting": setting._asdict(),
            **({"rotation": steps} if rotate else {}),
        }
        for tests, worked in plans
        for test in tests
        for steps, question in (rotations(test) if rotate else [(0, test)])
    )
