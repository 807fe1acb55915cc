"""For Inspect: the task `tram_eval/tram` and the scorer `tram_eval/tram_accuracy`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    NOANSWER,
    Score,
    Scorer,
    Target,
    accuracy,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState, generate
from inspect_ai.util import registry_info

from tram_eval.core.extractors import check_reference, extract_answer, extractor_named
from tram_eval.core.inputs import as_letter
from tram_eval.reading.cells import options_in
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


@_registered(partial(scorer, metrics=[accuracy(), stderr()]))
def tram_accuracy(extractor: str = "robust") -> Scorer:
    """Read the chosen letter from the completion, with the sample's choices as the options."""
    extractor_named(extractor)  # Refuse an unknown one before any model runs.

    async def score(state: TaskState, target: Target) -> Score:
        options = tuple(choice.value for choice in state.choices) or options_in(state.metadata)
        reference = as_letter(target[0] if len(target) == 1 else list(target))
        check_reference(reference, options, extractor)
        letter, rule, _ = extract_answer(state.output.completion, extractor, options)
        value = NOANSWER if letter is None else CORRECT if letter == reference else INCORRECT
        return Score(value=value, answer=letter, explanation=rule)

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
            metadata={"task": each["task"], "category": each["category"]},
        )
        for each in prompt_files.read(prompts)
    ]
    scorers = [tram_accuracy("robust"), tram_accuracy("strict")]
    return Task(dataset=samples, solver=generate(), scorer=scorers)
