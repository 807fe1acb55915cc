"""What the commands say on standard error."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.text import Text

from tram_eval.core.problems import Hint, Message, Problem
from tram_eval.errors import Faults, UsageError
from tram_eval.writing.safe_text import printable


def as_flag(hint: Hint) -> str:
    flag = "--" + hint.setting.replace("_", "-")
    return flag if hint.value in (None, True) else f"{flag} {shlex.quote(str(hint.value))}"


def say(label: str, message: str, style: str = "bold") -> None:
    line = Text.assemble((label, style), printable(Message(message).worded(as_flag)))
    Console(stderr=True).print(line, soft_wrap=True)


def warn(message: str) -> None:
    say("Warning: ", message, "bold yellow")


@contextmanager
def clear_errors() -> Iterator[None]:
    try:
        yield
    except Problem as error:
        for message in error.each if isinstance(error, Faults) else [error.message]:
            say("Error: ", message, "bold red")
        raise typer.Exit(2 if isinstance(error, UsageError) else 1) from None


@contextmanager
def progress(unit: str, total: int | None = None) -> Iterator[Callable[[int], object] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn

    columns = (
        BarColumn() if total else SpinnerColumn(),
        "{task.completed:,.0f} " + unit,
        TimeElapsedColumn(),
    )
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda rows: bar.advance(task, rows)
