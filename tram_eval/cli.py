"""The command line."""

import errno
import importlib.util
import io
import os
import signal
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from tram_eval.commands.explain import explain
from tram_eval.commands.prompts import prompts
from tram_eval.commands.review import review
from tram_eval.commands.score import compare, diagnose, score
from tram_eval.commands.terminal import fail
from tram_eval.core.version import __version__


class _EachFlagOnce(TyperCommand):
    """Typer would keep the last value of a flag that is given twice, and say nothing."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for flag in given:
            if given.count(flag) > 1 and not (flag.multiple or getattr(flag, "is_flag", False)):
                ctx.fail(f"{max(flag.opts, key=len)} is given twice, but takes one value.")
        return super().parse_args(ctx, args)


app = typer.Typer(
    help="Read which option a model chose in free-text responses, and score it.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # The boxed help prints Python's types beside the flags.
)
for command in (score, compare, diagnose, review, explain, prompts):
    app.command(cls=_EachFlagOnce)(command)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"tram-accuracy {__version__}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_print_version, help="Print the version.")


@app.callback()
def _before_any_command(_: Annotated[bool, _VERSION] = False) -> None:
    """Typer takes the flags that come before a command from here."""


@app.command("app")
def serve() -> None:
    """Serve the web page on this machine."""
    if not all(map(importlib.util.find_spec, ("gradio", "matplotlib"))):
        fail('The page needs Gradio and matplotlib. In the clone, run: pip install ".[app]"')
        raise typer.Exit(2)
    from tram_eval import page

    page.serve(page.build())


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
        fail(f"The output cannot be written: {error.strerror}.")
        os._exit(1)  # A plain exit would try the same write again.
