"""The command line."""

import errno
import functools
import importlib.util
import inspect
import io
import json
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from rich.console import Console
from rich.text import Text

from tram_eval.core.extractors import EXTRACTORS
from tram_eval.core.problems import Cure, Message, Problem
from tram_eval.errors import DataError, UsageError
from tram_eval.pipeline import Outputs, compare_runs, score_run
from tram_eval.reports import render
from tram_eval.reports.latex import to_latex
from tram_eval.reports.layout import lay_out
from tram_eval.reports.results import Comparison, Report
from tram_eval.safe_text import printable
from tram_eval.settings import DATASETS, REFERENCE_KINDS, Settings, labels_setting
from tram_eval.sources import named
from tram_eval.tram import prompt_files, questions
from tram_eval.tram.prompts import make_prompts, read_template
from tram_eval.tram.tasks import SOURCE, TASKS, named_tasks

app = typer.Typer(
    help="Read which option a model chose in free-text responses, and score it.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _as_flag(cure: Cure) -> str:
    flag = "--" + cure.setting.replace("_", "-")
    return flag if cure.value in (None, True) else f"{flag} {cure.value}"


def _say(label: str, message: str, style: str = "bold") -> None:
    line = Text.assemble((label, style), printable(Message(message).worded(_as_flag)))
    Console(stderr=True).print(line, soft_wrap=True)


def _warn(message: str) -> None:
    _say("Warning: ", message, "bold yellow")


@contextmanager
def _clear_errors() -> Iterator[None]:
    try:
        yield
    except Problem as error:
        _say("Error: ", error.message, "bold red")
        raise typer.Exit(2 if isinstance(error, UsageError) else 1) from None


@contextmanager
def _progress() -> Iterator[Callable[[int], object] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), "{task.completed:,.0f} rows", TimeElapsedColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as progress:
        task = progress.add_task("", total=None)
        yield lambda rows: progress.advance(task, rows)


def _print(result: Report | Comparison, style: str) -> None:
    if style == "json":
        print(json.dumps(result.to_dict(), indent=2))
    elif style == "table":
        # Only a terminal has a width to fit.
        render.print_blocks(lay_out(result), Console(width=None if sys.stdout.isatty() else 200))
    elif style == "latex":
        warnings = [each.worded(_as_flag) for each in result.warnings]
        print(to_latex(lay_out(result, for_paper=True), warnings))
    else:
        print(render.to_markdown(lay_out(result)))
    for warning in result.warnings:
        _warn(warning)


def _column(role: str) -> Any:
    return typer.Option(metavar="COLUMN", help=f"The column of {role}.", rich_help_panel="Columns")


def _file(purpose: str) -> Any:
    return typer.Option(metavar="FILE", help=purpose, rich_help_panel="Files")


def _score_or_compare(
    context: typer.Context,
    runs: Annotated[list[Path], typer.Argument(help="Files or folders; - is standard input.")],
    extractor: Annotated[
        str, typer.Option(metavar="NAME", help=f"How to read a response: {', '.join(EXTRACTORS)}.")
    ] = "robust",
    references: Annotated[Path | None, _file("The right answers, joined by id.")] = None,
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"The layout of: {', '.join(DATASETS)}.")
    ] = None,
    group_by: Annotated[str | None, _column("groups")] = None,
    response_column: Annotated[str | None, _column("responses")] = None,
    reference_column: Annotated[str | None, _column("right answers")] = None,
    options_column: Annotated[str | None, _column("options, or the first of them")] = None,
    id_column: Annotated[str | None, _column("ids")] = None,
    sample_column: Annotated[str | None, _column("sample numbers, where ids repeat")] = None,
    prompt_column: Annotated[str | None, _column("prompts, which a response may repeat")] = None,
    reference_as: Annotated[
        str | None, typer.Option(metavar="KIND", help=f"One of: {', '.join(REFERENCE_KINDS)}.")
    ] = None,
    labels: Annotated[
        str | None, typer.Option(metavar="L", help="The labels that the model saw: 1234, I,II,III.")
    ] = None,
    labels_column: Annotated[str | None, _column("each row's labels")] = None,
    multiple: Annotated[bool, typer.Option("--multiple", help="Allow several options.")] = False,
    multiple_column: Annotated[str | None, _column("whether a row allows several")] = None,
    check_against: Annotated[str | None, _column("a harness's own letters")] = None,
    corrections: Annotated[Path | None, _file("Apply a review that was filled in.")] = None,
    skip_invalid: Annotated[
        bool, typer.Option("--skip-invalid", help="Pass over bad records, and count them.")
    ] = False,
    categories: Annotated[
        bool, typer.Option("--categories", help="Show the categories under each group.")
    ] = False,
    style: Annotated[
        Literal["table", "json", "markdown", "latex"], typer.Option("--format", help="The output.")
    ] = "table",
    rows: Annotated[Path | None, _file("Write every row: .csv or .jsonl.")] = None,
    review: Annotated[Path | None, _file("Write the rows to check: .csv, .xlsx or .jsonl.")] = None,
    plot: Annotated[Path | None, _file("Draw the scores: .svg, .pdf or .png.")] = None,
    all_pairs: Annotated[
        bool, typer.Option("--all-pairs", help="Print every pair, not only neighbours.")
    ] = False,
) -> None:
    given = locals()
    flags = {each.name: given[each.name] for each in fields(Settings) if each.name in given}
    result: Report | Comparison
    with _clear_errors(), _progress() as on_progress:
        flags["labels"] = labels_setting(labels)
        settings, outputs = Settings(**flags, on_progress=on_progress), Outputs(rows, review, plot)
        if context.info_name == "compare":
            result = compare_runs(list(map(named, runs)), settings, outputs)
        else:
            result = score_run(runs, settings, outputs)
    _print(result, style)


def _without(command: Callable[..., None], flag: str) -> Callable[..., None]:
    narrowed: Any = functools.wraps(command)(lambda **flags: command(**flags))
    whole = inspect.signature(command)
    kept = [each for each in whole.parameters.values() if each.name != flag]
    narrowed.__signature__ = whole.replace(parameters=kept)
    return narrowed


app.command("score", help="Score one run: a file, several files or a folder.")(
    _without(_score_or_compare, "all_pairs")
)
app.command(
    "compare", help="Rank runs on the questions that they share. Give a folder, or RUN or NAME=RUN."
)(_score_or_compare)


@app.command()
def prompts(
    data: Annotated[Path, typer.Argument(help="One of TRAM's zips, or a folder of zips or CSVs.")],
    task: Annotated[
        list[str] | None, typer.Option(metavar="T", help=f"Only these, of: {', '.join(TASKS)}.")
    ] = None,
    per_category: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Sample this many from each category.")
    ] = None,
    shots: Annotated[Literal["0", "5"], typer.Option(help="Worked examples in a prompt.")] = "0",
    seed: Annotated[int, typer.Option(help="The sample's seed.")] = 0,
    template: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Text with {question} and {options}."),
    ] = None,
    openai_batch: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Write OpenAI batch requests instead.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Not standard output.")
    ] = None,
) -> None:
    """Write TRAM's questions as prompts, in JSON Lines."""
    with _clear_errors():
        wanted = named_tasks(task) if task else list(TASKS)
        wording = read_template(template)
        tasks = questions.load(data, wanted, _warn)
        if missing := ", ".join(name for name in wanted if name not in tasks):
            message = f"Missing from {data}: {missing}. Get them from {SOURCE}."
            if task or not tasks:
                raise DataError(message)
            _warn(message)
        _say("Found: ", ", ".join(f"{name} ({len(each.tests):,})" for name, each in tasks.items()))
        made = make_prompts(tasks, wording, int(shots), per_category, seed, _warn)
        parts = (
            prompt_files.as_batches(made, openai_batch)
            if openai_batch
            else [prompt_files.as_lines(made)]
        )
        inputs = [*questions.data_files(data), *filter(None, [template])]
        if paths := prompt_files.write(parts, output, inputs):
            _say("Wrote: ", ", ".join(map(str, paths)))
        if openai_batch:
            _say("Next: ", "run this without --openai-batch to get the file for --references.")


@app.command("app")
def serve() -> None:
    """Serve the web page on this machine."""
    if not importlib.util.find_spec("gradio"):
        _say(
            "Error: ", 'The page needs Gradio. In the clone, run: pip install ".[app]"', "bold red"
        )
        raise typer.Exit(2)
    from tram_eval import page

    page.serve()


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may not fit the console's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    # An exit unwinds, and so removes a file that is half written.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        try:
            app(prog_name="tram-accuracy")
        finally:
            sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        _say("Error: ", f"The output cannot be written: {error.strerror}.", "bold red")
        os._exit(1)  # A plain exit would try the same write again.
