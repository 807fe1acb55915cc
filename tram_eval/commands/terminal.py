"""What the commands say on standard error."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import typer
from rich.console import Console
from rich.text import Text

from tram_eval.core.problems import Hint, Message, Problem
from tram_eval.errors import Faults, UsageError
from tram_eval.reading.files import ignore
from tram_eval.writing.safe_text import printable


def as_flag(hint: Hint) -> str:
    flag = "--" + hint.setting.replace("_", "-")
    return flag if hint.value in (None, True) else f"{flag} {shlex.quote(str(hint.value))}"


def say(label: str, message: str, style: str = "bold") -> None:
    line = Text.assemble((label, style), printable(Message(message).worded(as_flag)))
    Console(stderr=True).print(line, soft_wrap=True)


def warn(message: str) -> None:
    say("Warning: ", message, "bold yellow")


def fail(message: str) -> None:
    say("Error: ", message, "bold red")


@contextmanager
def clear_errors() -> Iterator[None]:
    try:
        yield
    except Problem as error:
        for message in error.each if isinstance(error, Faults) else [error.message]:
            fail(message)
        raise typer.Exit(2 if isinstance(error, UsageError) else 1) from None


@contextmanager
def progress(unit: str, total: int | None = None) -> Iterator[Callable[[int], object]]:
    """It gives a function that takes how much more is done. Only a terminal shows the bar."""
    if not sys.stderr.isatty():
        yield ignore
        return
    from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn

    shape = BarColumn() if total else SpinnerColumn()
    columns = (shape, "{task.completed:,.0f} " + unit, TimeElapsedColumn())
    quiet: dict[str, Any] = {"transient": True, "redirect_stdout": False}
    with Progress(*columns, console=Console(stderr=True), **quiet) as bar:
        yield partial(bar.advance, bar.add_task("", total=total))
