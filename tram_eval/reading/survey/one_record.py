"""The question in one record that a harness hands over, with no file to survey."""

from contextlib import suppress
from typing import Any

from tram_eval.core.inputs import as_labels
from tram_eval.reading.fields import Record
from tram_eval.reading.survey.option_columns import option_sets
from tram_eval.reading.survey.sample import Sample


def _plain(cell: Any) -> Any:
    return cell.tolist() if hasattr(cell, "tolist") else cell


def question_in(record: Record) -> dict[str, Any]:
    """As the keywords of `extract_answer`."""
    sample = Sample(has_lists=True)
    sample.add([{name: _plain(cell) for name, cell in record.items()}])
    found = option_sets(list(sample.columns().values()), "The question")
    options = next((each.rows[0] for each in found if each.is_named), None)
    question: dict[str, Any] = {"options": options}
    # Elsewhere these names may mean something else, such as a mark for each option.
    with suppress(ValueError):
        labels = as_labels(record.get("labels"))
        if labels and "0" not in labels and len(labels) >= len(options or ()):
            question["labels"] = labels
    return question | {"multiple": record.get("multiple") is True}
