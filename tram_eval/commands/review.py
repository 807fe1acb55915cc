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
    api_key_env: Annotated[
        str | None, typer.Option(metavar="NAME", help="The variable that holds that server's key.")
    ] = None,
) -> None:
    """Have a model fill in the blank corrections of a review."""
    from tram_eval.review.model_reviewer import FAILED, FILLED, ModelReviewer
    from tram_eval.review.reviewer_prompts import open_rows

    with clear_errors():
        if not model.strip():
            raise UsageError("Name the model, so that its reading is not taken for a person's.")
        if not (rows := open_rows(file)):
            say("Done: ", f"{file} has no blank correction.")
            return
        reviewer = ModelReviewer(file, model, base_url, api_key_env)
        say("Sending: ", f"{len(rows):,} row(s) to {model} at {reviewer.address}")
        try:
            with progress(f"of {len(rows):,} rows", len(rows)) as on_progress:
                reviewer.fill(rows, on_progress)
        except KeyboardInterrupt:
            say("Stopped: ", f"{reviewer.counts[FILLED]:,} are saved. The same command goes on.")
            raise
        counts = reviewer.counts
        say("Filled: ", f"{counts[FILLED]:,} of {len(rows):,} in {file}")
        for reason in sorted(counts.keys() - {FILLED, FAILED}):
            warn(f"{counts[reason]:,} row(s) stay blank, as {reason}.")
        if reviewer.last_refusal:
            say("The last refusal: ", reviewer.last_refusal)
        if counts[FAILED]:
            unsent = len(rows) - counts.total()
            rest = f", and {unsent:,} were not sent" if unsent else ""
            raise DataError(
                f"{counts[FAILED]:,} request(s) failed{rest}. The same command goes on with the "
                f"blank rows. The last cause: {reviewer.last_failure}"
            )
        if not counts[FILLED]:
            raise DataError(f"No row could be filled in, mostly as {counts.most_common(1)[0][0]}.")
