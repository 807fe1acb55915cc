"""Tell a record of settings or totals from a question that lacks its response."""

from tram_eval.core.inputs import is_blank
from tram_eval.reading.fields import Record, field_of
from tram_eval.reading.marks import is_a_total, tells_of_a_failure
from tram_eval.reading.survey.plan import Plan


def is_no_row(record: Record, plan: Plan) -> bool:
    """It is asked only of a record that cannot be scored."""
    if is_a_total(record.values()):
        return True

    def has(role: str) -> bool:
        return role in plan.columns and not is_blank(field_of(record, plan.columns[role]))

    if tells_of_a_failure(record) or any(map(has, ("reference", "id", "question"))):
        return False
    foreign = record.keys() - plan.usual_names
    # A script's settings may have a "prompt" or an "output" of their own.
    is_mostly_foreign = 2 * len(foreign) > len(record)
    return is_mostly_foreign or (bool(foreign) and not has("response") and not has("prompt"))
