"""Ask once: show a cell of each candidate, and give the complete flags for each reading."""

from collections.abc import Iterator, Sequence

from tram_eval.core.inputs import show
from tram_eval.core.problems import Hint, Message
from tram_eval.phrases import listed
from tram_eval.reading.survey.counting import number_labels
from tram_eval.reading.survey.interpreting import Interpretation, View
from tram_eval.reading.survey.orders import holds_orders
from tram_eval.reading.survey.plan import Ambiguity
from tram_eval.reading.survey.profile import COUNTINGS
from tram_eval.reading.survey.sample import Column
from tram_eval.reading.survey.told import Told, names_shown

_MOST_READINGS = 24
_GIVE_REFERENCES = "give the right answers in a file, with {}."
NAME_THE_BENCHMARK = Hint("Or name the benchmark with {}.", "dataset")
_FORMS = {"index0": "counted from 0", "index1": "counted from 1", "text": "as the options' texts"}


def _parts(one: Interpretation, all_found: Sequence[Interpretation]) -> Iterator[Hint]:
    """Each has a clause for its sentence."""
    view, key = one.view, one.key.profile
    if one.response and not view.told_response:
        name = one.response.name
        yield Hint(f"{name!r} holds the responses", "response_column", name)
    if not view.told_key:
        yield Hint(f"{key.name!r} holds the references", "reference_column", key.name)
    form = one.counting.key.form
    if key.numbers and form and not view.told.reading.reference_as:
        yield Hint(f"they are {_FORMS[form]}", "reference_as", form)
    alike = (each for each in all_found if each.response is one.response)
    is_counting_open = len({each.counting.response.form for each in alike}) > 1
    if one.response and is_counting_open and (labels := number_labels(one.counting, one.response)):
        yield Hint(f"the model's numbers start at {labels[0]}", "labels", ",".join(labels))
    if view.options and view.shown.other_orders:
        flag = view.options.flag
        clause = f"the model saw the options as in {flag!r}"
        yield Hint(clause, "options_column", flag)


def _as_hint(parts: Sequence[Hint]) -> Hint:
    first, *along = parts
    condition = listed([part.sentence for part in parts])
    return Hint(f"If {condition}, use {{}}.", first.setting, first.value, tuple(along))


def _candidates(found: Sequence[Interpretation]) -> Iterator[Column]:
    for each in found:
        if each.response:
            yield each.response.column
        if each.view.told.has_keys:
            yield each.key.profile.column
        if each.view.options and each.view.shown.other_orders:
            yield each.view.told.column_at(each.view.options.columns[0])


def _cells(found: Sequence[Interpretation]) -> str:
    columns = {column.name: column for column in _candidates(found) if column.filled}
    return ", ".join(f"{name!r} is {show(column.filled[0])}" for name, column in columns.items())


def _by_role(one: Interpretation) -> dict[str, str]:
    return {
        "response": one.response.name if one.response else "",
        "reference": one.key.profile.name,
        "options": one.view.options.flag if one.view.options else "",
    }


def which_reading(found: Sequence[Interpretation], runs: tuple[str, ...]) -> Ambiguity:
    told, first = found[0].view.told, _by_role(found[0])
    differing = {role for each in found for role, it in _by_role(each).items() if it != first[role]}
    shown = found[:_MOST_READINGS]
    if found[1:]:
        cause = f"{told.file} can be read in {len(found):,} ways."
    else:
        cause = f"In {told.file}, {found[0].doubt}"
    cause += f" For example, {_cells(shown)}."
    if "response" in differing and runs[1:]:
        cause += " To rank a column for each model, give the file to compare."
    hints = [_as_hint(parts) for each in shown if (parts := list(_parts(each, found)))]
    if len({each.counting.key.form for each in found} & COUNTINGS.keys()) > 1:
        hints.append(NAME_THE_BENCHMARK)
    open_roles = frozenset(differing if found[1:] else {"response", "reference"})
    return Ambiguity(
        question=Message(cause, *dict.fromkeys(hints)),
        open_roles=open_roles,
        settled={role: name for role, name in first.items() if name and role not in open_roles},
        runs=runs,
    )


def unreadable_options(told: Told, column: Column) -> Message:
    return Message(
        f"In {told.file}, many responses name no letter, and {column.name!r} is no list of "
        f'options: {show(column.filled[0])}. Write them as a list, such as ["first", "second"].'
    )


def _how_to_give_keys(told: Told) -> list[Hint]:
    hints = [Hint("Name the references with {}.", "reference_column")]
    if not told.is_references:
        hints.append(Hint(f"Or {_GIVE_REFERENCES}", "references"))
    return hints


def _unknown_order(view: View, key: str) -> Ambiguity:
    """No flag can mend it, since only the file's author knows how the key counts."""
    orders = [each.flag for each in (view.options, *view.other_orders) if each]
    shuffles = [each.name for each in view.told.free() if holds_orders(each)]
    where = " and ".join(map(repr, orders if orders[1:] else shuffles))
    cause = (
        f"In {view.told.file}, the options were shuffled (see {where}), and nothing shows in which "
        f"order {key!r} counts. Keep only the order that the model saw, and give the references "
        "in it."
    )
    return Ambiguity(question=Message(cause), open_roles=frozenset({"options"}))


def what_is_lacking(view: View) -> Ambiguity:
    """For a file that has no reading at all."""
    told = view.told
    runs = [] if told.is_references else view.runs()
    if view.own_letter:
        column, mark = view.own_letter
        cause = f"{told.file} has no right answers: {column!r} is the model's own letter, as "
        cause += f"{mark!r} shows."
        hint = Hint(_GIVE_REFERENCES.capitalize(), "references")
        return Ambiguity(question=Message(cause, hint), open_roles=frozenset({"reference"}))
    if view.unordered_key:
        return _unknown_order(view, view.unordered_key)
    lacks_responses = not (runs or told.is_references)
    keys = view.told_key or view.candidate_keys(None)
    lacks_keys = not (lacks_responses and keys)
    lacking = {"response": lacks_responses, "reference": lacks_keys}
    roles = [role for role, is_lacking in lacking.items() if is_lacking]
    columns = " and no ".join(f"{role} column" for role in roles)
    cause = f"{told.file} has no {columns} that we can tell. It has: {names_shown(told.columns)}."
    hints = [Hint("Name the responses with {}.", "response_column")] if lacks_responses else []
    hints += _how_to_give_keys(told) if lacks_keys else []
    return Ambiguity(
        question=Message(cause, *hints),
        open_roles=frozenset(roles),
        settled={"response": runs[0].name} if len(runs) == 1 else {},
    )
