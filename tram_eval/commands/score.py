"""`score` and `compare`."""

import functools
import inspect
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from rich.console import Console

from tram_eval.commands.terminal import as_flag, clear_errors, warn
from tram_eval.core.extractors import EXTRACTORS
from tram_eval.pipeline.jobs import Outputs, compare_runs, score_run
from tram_eval.pipeline.sources import named
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.layout.any_result import lay_out
from tram_eval.reports.render import text
from tram_eval.reports.render.latex import to_latex
from tram_eval.settings import DATASETS, REFERENCE_KINDS, Settings, labels_setting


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
        text.print_blocks(lay_out(result), Console(width=None if sys.stdout.isatty() else 200))
    elif style == "latex":
        warnings = [each.worded(as_flag) for each in result.warnings]
        print(to_latex(lay_out(result, for_paper=True), warnings))
    else:
        print(text.to_markdown(lay_out(result)))
    for warning in result.warnings:
        warn(warning)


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
    with clear_errors(), _progress() as on_progress:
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


score = _without(_score_or_compare, "all_pairs")
compare = _score_or_compare
