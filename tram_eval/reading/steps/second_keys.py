"""A key that stands in two places is compared in every row."""

from tram_eval.core.inputs import show
from tram_eval.core.problems import Hint
from tram_eval.errors import ColumnError
from tram_eval.reading.fields import cells_of
from tram_eval.reading.key_cells import as_key
from tram_eval.reading.places import where
from tram_eval.reading.steps.checking import Checked
from tram_eval.reading.survey.plan import Plan


def _conflict(difference: str, name: str, plan: Plan) -> ColumnError:
    if not (first := plan.columns.get("reference")):
        return ColumnError(
            f"{difference} the references file, so the two conflict. Check that their ids and the "
            "order of their options are the same.",
            Hint(f"If {name!r} is a model's own letter, use {{}}.", "check_against", name),
        )
    return ColumnError(
        f"{difference} {first!r}, and either could be the reference.",
        Hint(f"If {name!r} holds the right answers, use {{}}.", "reference_column", name),
        Hint(f"If {first!r} does, use {{}}.", "reference_column", first),
    )


def compare_second_keys(checked: Checked) -> None:
    plan, batch = checked.plan, checked.batch
    rows = batch.rows
    for name, form in plan.second_keys:
        cells = cells_of(checked.sound_records, name)
        for at, place in enumerate(batch.places):
            cell, reference = cells[at], rows.references[at]
            if cell == reference:
                continue
            try:
                letters = as_key(cell, form, rows.options[at], rows.labels[at], rows.multiple[at])
            except ValueError:  # A cell that names no option says nothing.
                continue
            if letters != reference:
                told = (
                    f"{where(batch.file, place)}: {name!r} is {show(cell)}, not {reference} as in"
                )
                raise _conflict(told, name, plan)
