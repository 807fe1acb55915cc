"""Read a response from after the prompt that it repeats."""

from tram_eval.errors import DataError
from tram_eval.reading.places import where
from tram_eval.reading.steps.checking import Batch
from tram_eval.reading.survey.openings import opening_in
from tram_eval.reading.survey.plan import Plan


def remove_prompts(batch: Batch, plan: Plan) -> int:
    """It gives how many responses began with theirs."""
    rows = batch.rows
    if not plan.openings:
        return rows.remove_echoes()
    echoes = 0
    for at, response in enumerate(rows.responses):
        if opening := opening_in(response, plan.openings):
            rows.responses[at] = response.removeprefix(opening)
            rows.prompts[at] = rows.prompts[at] or opening.strip()
            echoes += 1
        elif plan.opens_with_examples and response.strip():
            raise DataError(
                f"{where(batch.file, batch.places[at])}: the responses begin with their prompts, "
                "and this one's cannot be told from it. Add a column of the prompts."
            )
    return echoes
