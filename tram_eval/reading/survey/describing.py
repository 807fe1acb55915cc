"""Say in plain words what a plan is."""

from collections.abc import Iterator

from tram_eval.reading.survey.plan import LINES, Plan

KEY_FORMS = {
    "index0": "as numbers from 0",
    "index1": "as numbers from 1",
    "text": "as the options' texts",
    "label": "as the options' labels",
}


def _with_notes(clause: str, notes: list[str | None]) -> str:
    told = ", ".join(filter(None, notes))
    return f"{clause} ({told})" if told else clause


def _responses(plan: Plan) -> str:
    notes = [
        "each as its lines" if plan.response_form == LINES else None,
        f"choosing by numbers from {plan.labels[0]}" if plan.labels else None,
    ]
    return _with_notes(f"the responses from {plan.columns['response']!r}", notes)


def _references(plan: Plan, kind: str | None) -> str:
    dataset = plan.dataset
    if dataset and dataset.first_index is not None and not dataset.labels:
        kind = kind or f"index{dataset.first_index}"
    order = plan.key_order
    notes = [
        None if "response" in plan.columns else "in their own file",
        KEY_FORMS.get(kind or plan.key_form or ""),
        "some naming several options" if plan.multiple else None,
        f"moved from the order in {order.columns[0]!r} to the one shown" if order else None,
    ]
    return _with_notes(f"the references from {plan.columns['reference']!r}", notes)


def clauses_of(plan: Plan, kind: str | None) -> Iterator[str]:
    """Each can follow "We read". `kind` is what the user said that the references are."""
    if "response" in plan.columns:
        yield _responses(plan)
    if "reference" in plan.columns:
        yield _references(plan, kind)
    if plan.options[1:]:
        yield f"the options from {plan.options[0]!r} to {plan.options[-1]!r}"
    elif plan.options:
        yield f"the options from {plan.options[0]!r}"
