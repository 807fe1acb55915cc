"""`review`."""

from pathlib import Path
from typing import Annotated

import typer

from tram_eval.commands.terminal import clear_errors, progress, say, warn
from tram_eval.errors import DataError, UsageError


def review(
    file: Annotated[Path, typer.Argument(metavar="FILE", hidden=True)],
    model: Annotated[str, typer.Option(metavar="NAME", help="The model that reads.")],
    base_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="An OpenAI-compatible server. Default: OpenAI."),
    ] = None,
) -> None:
    """Have a model fill in the blank corrections of a review."""
    from tram_eval.review.model_reviewer import FAILED, FILLED, UNCLEAR, ModelReviewer, open_rows

    with clear_errors():
        if not model.strip():
            raise UsageError("Name the model, so that its reading is not taken for a person's.")
        if not (rows := open_rows(file)):
            say("Done: ", f"{file} has no blank correction.")
            return
        reviewer = ModelReviewer(file, model, base_url)
        say("Sending: ", f"{len(rows):,} row(s) to {model} at {reviewer.address}")
        try:
            with progress(f"of {len(rows):,} rows", len(rows)) as on_progress:
                reviewer.fill(rows, on_progress)
        except KeyboardInterrupt:
            say("Stopped: ", f"{reviewer.counts[FILLED]:,} are saved. The same command goes on.")
            raise
        counts = reviewer.counts
        say("Filled: ", f"{counts[FILLED]:,} of {len(rows):,} in {file}")
        if counts[UNCLEAR]:
            warn(f"{counts[UNCLEAR]:,} replies were neither a letter nor -. Their rows stay blank.")
        if counts[FAILED]:
            unsent = len(rows) - counts.total()
            rest = f", and {unsent:,} were not sent" if unsent else ""
            raise DataError(
                f"{counts[FAILED]:,} request(s) failed{rest}. The same command goes on with the "
                f"blank rows. The last cause: {reviewer.last_failure}"
            )
