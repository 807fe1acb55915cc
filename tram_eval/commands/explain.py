"""`explain`."""

import sys
from typing import Annotated

import typer

from tram_eval.commands.terminal import clear_errors
from tram_eval.core.extractors import check_labels
from tram_eval.core.inputs import as_labels, as_options
from tram_eval.errors import UsageError
from tram_eval.scoring.explanation import Explanation
from tram_eval.writing.safe_text import printable


def explain(
    text: Annotated[str, typer.Argument(metavar="TEXT", hidden=True)],
    option: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="An option. Give each, in order.")
    ] = None,
    labels: Annotated[
        str | None, typer.Option(metavar="L", help="The labels that the model saw: 1234, I,II,III.")
    ] = None,
    multiple: Annotated[bool, typer.Option("--multiple", help="Allow several options.")] = False,
) -> None:
    """Show how one response is read. The TEXT - is standard input."""
    with clear_errors():
        try:
            options, seen = as_options(option), as_labels(labels)
            check_labels(options, seen)
            response = sys.stdin.read() if text == "-" else text
        except ValueError as error:
            raise UsageError(str(error)) from None
    explanation = Explanation.of(response, options, seen, multiple)
    (letter, rule, span), doubt = explanation.answer, explanation.answer.doubt
    said = (
        f"{letter}, by {rule}, from {explanation.quoted(*span)}" if span else f"No answer: {rule}"
    )
    lines = [said, f"Doubtful: {doubt}"] if doubt else [said]
    for title, items in explanation.sections():
        lines += ["", title, *(f"  {item}" for item in items)]
    print(*map(printable, lines), sep="\n")
