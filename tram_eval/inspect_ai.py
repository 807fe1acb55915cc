"""For Inspect: the task `tram_eval/tram` and the scorer `tram_eval/tram_accuracy`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from inspect_ai import Task, scorer, task
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig
from inspect_ai.solver import TaskState, generate
from inspect_ai.util import registry_info

from tram_eval.core.answer import LETTERS
from tram_eval.core.extractors import check_reference, check_settings, extract_answer
from tram_eval.core.inputs import as_labels
from tram_eval.core.references import as_reference
from tram_eval.reading.survey.one_record import question_in
from tram_eval.tram import prompt_files

__all__ = ["tram", "tram_accuracy"]


def _registered(register: Callable[..., Any]) -> Callable[[Any], Any]:
    """Inspect leaves the package out of a name in an editable install. Keep the name the same."""

    def decorate(function: Any) -> Any:
        registered = register(name=function.__name__)(function)
        if "/" in registry_info(registered).name:
            return registered
        return register(name=f"tram_eval/{function.__name__}")(function)

    return decorate


@_registered(partial(scorer.scorer, metrics=[scorer.accuracy(), scorer.stderr()]))
def tram_accuracy(
    extractor: str = "robust", labels: str | list[str] | None = None, multiple: bool = False
) -> scorer.Scorer:
    """Read the chosen letter from the completion, with the sample's choices as the options.

    `labels` and `multiple` hold for all samples. A sample's metadata may have its own.
    """
    seen = as_labels(labels)
    check_settings(extractor, bool(seen), multiple)  # Before any model runs.

    async def score(state: TaskState, target: scorer.Target) -> scorer.Score:
        own = question_in(state.metadata)
        first_order = sorted(state.choices, key=lambda choice: choice.original_position)
        options = tuple(choice.value for choice in first_order) or own["options"]
        row_labels, several = seen or own.get("labels"), multiple or own["multiple"]
        right = target[0] if len(target) == 1 else list(target)
        reference = as_reference(right, options, row_labels, several)
        check_reference(reference, options, row_labels, extractor)
        # Inspect undoes a shuffle only where its own parser read the reply and marked a choice.
        if first_order != list(state.choices) and not any(each.correct for each in state.choices):
            options = tuple(choice.value for choice in state.choices)
            first = (LETTERS[choice.original_position] for choice in state.choices)
            moved = zip(LETTERS, first, strict=False)
            reference = "".join(now for now, was in moved if was in reference)
        text = state.output.completion
        read = extract_answer(text, extractor, options, labels=row_labels, multiple=several)
        value = {None: scorer.NOANSWER, reference: scorer.CORRECT}.get(
            read.letter, scorer.INCORRECT
        )
        about = {"doubt": read.doubt}
        return scorer.Score(value=value, answer=read.letter, explanation=read.rule, metadata=about)

    return score


@_registered(task)
def tram(prompts: str) -> Task:
    """Run a file from `tram-accuracy prompts`, and report the robust and the strict score."""
    samples = [
        Sample(
            input=each["prompt"],
            choices=each["options"],
            target=each["reference"],
            id=each["id"],
            metadata={name: each[name] for name in ("task", "category", "setting") if name in each},
        )
        for each in prompt_files.read(prompts)
    ]
    scorers = [tram_accuracy("robust"), tram_accuracy("strict")]
    greedy = GenerateConfig(temperature=0)
    return Task(dataset=samples, solver=generate(), scorer=scorers, config=greedy)
