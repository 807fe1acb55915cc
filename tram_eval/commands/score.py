"""`score`, `compare` and `diagnose`."""

import inspect
import json
import sys
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer
from rich.console import Console

from tram_eval.commands.terminal import as_flag, clear_errors, fail, progress, warn
from tram_eval.pipeline.jobs import compare_runs, diagnose_runs, score_run
from tram_eval.pipeline.run_names import named
from tram_eval.reports.figures.results import Comparison, Diagnosis, Report
from tram_eval.reports.layout.leaderboard import lay_out, verdict_of_gate
from tram_eval.reports.render import text
from tram_eval.reports.render.latex import to_latex
from tram_eval.settings import CompareFlags, DiagnoseFlags, Flags, Host, Settings, with_flags

_REGRESSED = 3  # Bad data exits with 1, and bad usage with 2.
_Runs = Annotated[list[Path], typer.Argument(metavar="RUN", hidden=True)]
_Style = Annotated[
    Literal["table", "json", "markdown", "latex"],
    typer.Option("--format", metavar="KIND", help="table, json, markdown or latex."),
]


def _print(result: Report | Comparison | Diagnosis, style: str) -> None:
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


def as_option(keyword: inspect.Parameter) -> inspect.Parameter:
    declared, about = get_args(keyword.annotation)
    first_type, *_ = get_args(declared) or [declared]
    name = "--" + keyword.name.replace("_", "-")
    option = typer.Option(name, help=about.text, metavar=about.value)
    return keyword.replace(annotation=Annotated[first_type, option])


def score(runs: _Runs, style: _Style = "table", **flags: Any) -> None:
    """Score one run: files, a folder, or - for standard input."""
    with clear_errors(), progress("rows") as on_progress:
        report = score_run(runs, Settings.of(flags, Host(on_progress=on_progress)))
    _print(report, style)


def compare(runs: _Runs, style: _Style = "table", **flags: Any) -> None:
    """Rank runs on their shared questions: a folder, or [NAME=]RUN ..."""
    with clear_errors(), progress("rows") as on_progress:
        settings = Settings.of(flags, Host(on_progress=on_progress))
        comparison = compare_runs(list(map(named, runs)), settings)
    _print(comparison, style)
    if comparison.regressions:
        if style != "table":  # The report then goes to a file, as a rule.
            fail(verdict_of_gate(comparison))
        raise typer.Exit(_REGRESSED)


def diagnose(runs: _Runs, style: _Style = "table", **flags: Any) -> None:
    """Say why the scores are what they are, for one run or for several in their order."""
    with clear_errors(), progress("rows") as on_progress:
        settings = Settings.of(flags, Host(on_progress=on_progress))
        diagnosis, _ = diagnose_runs(list(map(named, runs)), settings)
    _print(diagnosis, style)


for command, taken in ((score, Flags), (compare, CompareFlags), (diagnose, DiagnoseFlags)):
    with_flags(command, map(as_option, inspect.signature(taken).parameters.values()))
