"""`prompts`."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tram_eval.commands.score import as_option
from tram_eval.commands.terminal import clear_errors, progress, say, warn
from tram_eval.errors import DataError, UsageError
from tram_eval.reading.opening import list_files
from tram_eval.reading.read_log import PromptSetting
from tram_eval.settings import Flags, Reading, with_flags
from tram_eval.tram import download, prompt_files, published_files
from tram_eval.tram.own_questions import read_questions
from tram_eval.tram.prompt_files import as_batches, as_lines
from tram_eval.tram.published_files import TaskData, data_files, is_tram
from tram_eval.tram.tasks import PAPER_PER_CATEGORY, SOURCE, TASKS, named_tasks
from tram_eval.tram.wording import digest_of, make_prompts, wording

_TEMPLATE = "Your wording, with {question} and {options}, and if you like {letters} and {shots}."


@contextmanager
def _downloading(name: str, size: int | None) -> Iterator[Callable[[int], object]]:
    say("Downloading: ", f"{name} to {download.cache_folder()}")
    with progress("bytes", size) as advance:
        yield advance


def _load(data: Path | None, named: list[str] | None) -> tuple[list[Path], dict[str, TaskData]]:
    wanted = named_tasks(named) if named else list(TASKS)
    files = data_files(data) if data else download.official_zips(wanted, _downloading)
    tasks = published_files.load(files, wanted, warn)
    if missing := ", ".join(name for name in wanted if name not in tasks):
        message = f"Missing from {data}: {missing}. Get them from {SOURCE}."
        if named or not tasks:
            raise DataError(message)
        warn(message)
    say("Found: ", ", ".join(f"{name} ({len(each.tests):,})" for name, each in tasks.items()))
    return files, tasks


def _temperature(given: str | None, paper: bool, hottest: float) -> float | None:
    if given is None or given.lower() == "none":
        return 0 if paper and given is None else None
    with suppress(ValueError):
        if 0 <= float(given) <= hottest:
            return float(given)
    raise UsageError(f"The temperature is a number from 0 to {hottest:g}, or none, not {given!r}.")


def _flag(purpose: str, value: str | None = None, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=value, help=purpose, **more)


def _switch(name: str, purpose: str) -> Any:
    return typer.Option(name, help=purpose)


def prompts(
    data: Annotated[Path | None, typer.Argument(metavar="DATA", hidden=True)] = None,
    task: Annotated[list[str] | None, _flag(f"Only these, of: {', '.join(TASKS)}.", "T")] = None,
    paper: Annotated[bool, _switch("--paper", "The paper's sample size and temperature.")] = False,
    per_category: Annotated[int | None, _flag("Sample so many a category.", "N", min=1)] = None,
    shots: Annotated[Literal["0", "5"], _flag("Worked examples in a prompt.", "0|5")] = "0",
    cot: Annotated[bool, _switch("--cot", "Ask for reasoning first.")] = False,
    rotate: Annotated[bool, _switch("--rotate", "Ask each rotation of the options.")] = False,
    seed: Annotated[int, _flag("The sample's seed.", "S")] = 0,
    template: Annotated[Path | None, _flag(_TEMPLATE, "FILE", exists=True, dir_okay=False)] = None,
    openai_batch: Annotated[str | None, _flag("Write OpenAI's requests instead.", "MODEL")] = None,
    anthropic_batch: Annotated[str | None, _flag("Or Anthropic's.", "MODEL")] = None,
    temperature: Annotated[str | None, _flag("A number, or none.", "T")] = None,
    max_tokens: Annotated[int | None, _flag("The longest response.", "N", min=1)] = None,
    output: Annotated[Path | None, _flag("Write to this file.", "FILE", "--output", "-o")] = None,
    overwrite: Annotated[bool, _switch("--overwrite", "Replace it, whatever it holds.")] = False,
    question_column: Annotated[str | None, _flag("The column of questions.", "COLUMN")] = None,
    **flags: Any,
) -> None:
    """Write questions as prompts, in JSON Lines.

    DATA is any table of questions, or TRAM's zips or CSVs. Without it, TRAM is downloaded.
    """
    with clear_errors():
        if openai_batch and anthropic_batch:
            raise UsageError("Give one of --openai-batch and --anthropic-batch.")
        model = openai_batch or anthropic_batch or ""
        provider = prompt_files.ANTHROPIC if anthropic_batch else prompt_files.OPENAI
        # Anthropic's API refuses any temperature, so it gets one only on request.
        chosen = _temperature(temperature, paper and not anthropic_batch, provider.hottest)
        asked = prompt_files.Decoding(model, chosen, max_tokens)
        text, size = wording(template, cot), per_category or (PAPER_PER_CATEGORY if paper else None)
        if not data or is_tram(data):
            files, tasks = _load(data, task)
        elif paper or task or shots != "0":
            raise UsageError(f"--paper, --task and --shots are for TRAM, and {data} is not TRAM.")
        else:
            reading = Reading(**flags, question_column=question_column)
            files, tasks = list_files([data]), read_questions(data, reading, warn)
        prompt_setting = PromptSetting(int(shots), cot, size, seed, paper, digest_of(text))
        made = make_prompts(tasks, text, prompt_setting, rotate, warn)
        parts = as_batches(made, provider, asked) if model else [as_lines(made)]
        inputs = [*files, *filter(None, [template])]
        if paths := prompt_files.write(parts, output, inputs, overwrite):
            say("Wrote: ", ", ".join(map(str, paths)))
    if paper or (cot and tasks.keys() <= TASKS.keys()):
        unreasoned = " The shots carry no reasoning." if cot and shots != "0" else ""
        say("Note: ", f"The wording is not the paper's, which we have not seen.{unreasoned}")
    if model:
        for caution in prompt_files.cautions(provider, asked):
            warn(caution)
        say("Next: ", "run this without the batch flag to get the file for --references.")
    elif temperature or max_tokens:
        warn("--temperature and --max-tokens are for batch requests. A harness has its own flags.")


_FLAGS = inspect.signature(Flags).parameters
_OF_A_TABLE = "dataset reference_column reference_as options_column id_column group_by encoding"
with_flags(prompts, (as_option(_FLAGS[name]) for name in _OF_A_TABLE.split()))
