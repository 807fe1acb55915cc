"""Check the columns that were chosen against those that were not."""

from contextlib import suppress

from tram_eval.core.inputs import show
from tram_eval.core.problems import Cure, Message
from tram_eval.core.references import as_reference
from tram_eval.errors import ColumnError, DataError
from tram_eval.reading.account import Account
from tram_eval.reading.columns.flattening import FlatBatch
from tram_eval.reading.columns.roles import may_be_models_own
from tram_eval.reading.formats.records import where
from tram_eval.reading.steps.checking import Batch


def _first_difference(rival: str, flat: FlatBatch, batch: Batch) -> str | None:
    """Cells that name no option, such as a worked solution, are no second opinion."""
    records, rows = dict(zip(flat.places, flat.records, strict=True)), batch.rows
    for at, place in enumerate(batch.places):
        if (value := records[place].get(rival)) != (reference := rows.references[at]):
            with suppress(ValueError):
                question = rows.options[at], rows.labels[at], rows.multiple[at]
                if as_reference(value, *question) != reference:
                    return f"{where(flat.file, place)}: {rival!r} is {show(value)}, not {reference}"
    return None


def check_references(flat: FlatBatch, batch: Batch, account: Account) -> None:
    chosen = flat.columns.reference
    for rival in flat.columns.rivals:
        if not (difference := _first_difference(rival, flat, batch)):
            continue
        if chosen:
            cause = f"{difference} as in {chosen!r}, and either could be the reference."
            raise ColumnError.asking(cause, "reference_column")
        if not may_be_models_own(rival):
            raise DataError(
                f"{difference} as in the references file, so the two conflict. Check that their "
                "ids and the order of their options are the same."
            )
        account.warn(
            f"In {flat.file}, {rival!r} differs from the references file. It was taken for the "
            "model's own letter; if it is the right answer, the two files do not match."
        )


def check_options(flat: FlatBatch, batch: Batch, account: Account) -> None:
    names = ", ".join(map(repr, flat.columns.unused_options))
    if names and flat.columns.options:
        last = flat.columns.options[-1]
        account.warn(f"The options column after {last!r} is missing, so {names} went unused.")
    elif names and not any(batch.rows.options):
        cure = Cure("If so, name it with {}.", "options_column")
        account.warn(Message(f"The column {names} went unused, but may hold the options.", cure))
