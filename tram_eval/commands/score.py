"""`score` and `compare`."""

import inspect
import json
import sys
from collections.abc import Callable
from dataclasses import Field, fields
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer
from rich.console import Console

from tram_eval.commands.terminal import as_flag, clear_errors, progress, warn
from tram_eval.pipeline.jobs import compare_runs, score_run
from tram_eval.pipeline.sources import named
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.layout.leaderboard import lay_out
from tram_eval.reports.render import text
from tram_eval.reports.render.latex import to_latex
from tram_eval.settings import CompareFlags, Flags, Settings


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


def _option(flag: Field[Any]) -> inspect.Parameter:
    declared, about = get_args(flag.type)
    kind = Path if about.value == "FILE" else int if int in (declared, *get_args(declared)) else str
    option = typer.Option(
        "--" + flag.name.replace("_", "-"),
        help=about.text,
        metavar=about.value,
    )
    typed: Any = kind | None if about.value else bool
    return inspect.Parameter(
        flag.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=flag.default,
        annotation=Annotated[typed, option],
    )


def _command(
    job: Callable[[list[Path], Settings], Report | Comparison], flags: type[Flags]
) -> Callable[..., None]:
    def command(
        runs: Annotated[list[Path], typer.Argument(metavar="RUN", hidden=True)],
        style: Annotated[
            Literal["table", "json", "markdown", "latex"],
            typer.Option("--format", metavar="KIND", help="table, json, markdown or latex."),
        ] = "table",
        **given: Any,
    ) -> None:
        with clear_errors(), progress("rows") as on_progress:
            result = job(runs, Settings(**given, on_progress=on_progress))
        _print(result, style)

    *own, _ = inspect.signature(command).parameters.values()
    parameters = [*own, *map(_option, fields(flags))]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


score = _command(score_run, Flags)
compare = _command(lambda runs, given: compare_runs(list(map(named, runs)), given), CompareFlags)
