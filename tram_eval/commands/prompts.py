"""`prompts`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from rich.console import Console

from tram_eval.commands.terminal import clear_errors, say, warn
from tram_eval.errors import DataError, UsageError
from tram_eval.reading.read_log import PromptSetting
from tram_eval.tram import download, prompt_files, published_files
from tram_eval.tram.tasks import PAPER_PER_CATEGORY, SOURCE, TASKS, named_tasks
from tram_eval.tram.wording import digest_of, make_prompts, wording


@contextmanager
def _download_progress() -> Iterator[download.Progress]:
    from rich.progress import BarColumn, DownloadColumn, Progress

    columns = (BarColumn(), DownloadColumn())
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task("", visible=False)

        def show(name: str, done: int, size: int | None) -> None:
            if not done:
                say("Downloading: ", f"{name} to {download.cache_folder()}")
                bar.reset(task, visible=True)
            bar.update(task, completed=done, total=size)

        yield show


def _load(
    data: Path | None, named: list[str] | None
) -> tuple[list[Path], dict[str, published_files.TaskData]]:
    wanted = named_tasks(named) if named else list(TASKS)
    if data:
        files = published_files.data_files(data)
    else:
        with _download_progress() as progress:
            files = download.official_zips(wanted, progress)
    tasks = published_files.load(files, wanted, warn)
    if missing := ", ".join(name for name in wanted if name not in tasks):
        message = (
            f"Missing from {data or download.cache_folder()}: {missing}. Get them from {SOURCE}."
        )
        if named or not tasks:
            raise DataError(message)
        warn(message)
    say("Found: ", ", ".join(f"{name} ({len(each.tests):,})" for name, each in tasks.items()))
    return files, tasks


def _temperature(given: str | None, paper: bool, hottest: float) -> float | None:
    if given is None or given.lower() == "none":
        return 0 if paper and given is None else None
    try:
        if 0 <= (value := float(given)) <= hottest:
            return value
    except ValueError:
        pass
    raise UsageError(f"The temperature is a number from 0 to {hottest:g}, or none, not {given!r}.")


def _batch(purpose: str, metavar: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=purpose, **more)


def prompts(
    data: Annotated[Path | None, typer.Argument(metavar="DATA", hidden=True)] = None,
    task: Annotated[
        list[str] | None, typer.Option(metavar="T", help=f"Only these, of: {', '.join(TASKS)}.")
    ] = None,
    paper: Annotated[
        bool, typer.Option("--paper", help=f"{PAPER_PER_CATEGORY} a category, at temperature 0.")
    ] = False,
    per_category: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Sample this many from each category.")
    ] = None,
    shots: Annotated[
        Literal["0", "5"], typer.Option(metavar="0|5", help="Worked examples in a prompt.")
    ] = "0",
    cot: Annotated[bool, typer.Option("--cot", help="Ask for reasoning first.")] = False,
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Ask once for each rotation of the options.")
    ] = False,
    seed: Annotated[int, typer.Option(metavar="S", help="The sample's seed.")] = 0,
    template: Annotated[
        Path | None,
        typer.Option(
            exists=True, dir_okay=False, metavar="FILE", help="Text with {question} and {options}."
        ),
    ] = None,
    openai_batch: Annotated[str | None, _batch("Write OpenAI's requests instead.", "MODEL")] = None,
    anthropic_batch: Annotated[str | None, _batch("Or Anthropic's.", "MODEL")] = None,
    temperature: Annotated[str | None, _batch("A number, or none.", "T")] = None,
    max_tokens: Annotated[int | None, _batch("The longest response.", "N", min=1)] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Not standard output.")
    ] = None,
) -> None:
    """Write TRAM's questions as prompts, in JSON Lines.

    DATA is a zip, or a folder of zips or CSVs. Without it, they are downloaded.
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
        files, tasks = _load(data, task)
        prompt_setting = PromptSetting(int(shots), cot, size, seed, paper, digest_of(text))
        made = make_prompts(tasks, text, prompt_setting, rotate, warn)
        parts = (
            prompt_files.as_batches(made, provider, asked)
            if model
            else [prompt_files.as_lines(made)]
        )
        if paths := prompt_files.write(parts, output, [*files, *filter(None, [template])]):
            say("Wrote: ", ", ".join(map(str, paths)))
    if paper or cot:
        unreasoned = " The shots carry no reasoning." * (cot and shots != "0")
        say("Note: ", f"The wording is not the paper's, which we have not seen.{unreasoned}")
    if model:
        for caution in prompt_files.cautions(provider, asked):
            warn(caution)
        say("Next: ", "run this without the batch flag to get the file for --references.")
    elif temperature or max_tokens:
        warn("--temperature and --max-tokens are for batch requests. A harness has its own flags.")
