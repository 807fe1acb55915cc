"""What the commands say on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.text import Text

from tram_eval.core.problems import Cure, Message, Problem
from tram_eval.errors import UsageError
from tram_eval.writing.safe_text import printable


def as_flag(cure: Cure) -> str:
    flag = "--" + cure.setting.replace("_", "-")
    return flag if cure.value in (None, True) else f"{flag} {cure.value}"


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
        say("Error: ", error.message, "bold red")
        raise typer.Exit(2 if isinstance(error, UsageError) else 1) from None
