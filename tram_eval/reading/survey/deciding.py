"""The survey: from a sample of records to a plan, or to a question."""

from collections.abc import Mapping

from tram_eval.core.problems import Message
from tram_eval.reading import column_names as names
from tram_eval.reading.column_roles import ROLES
from tram_eval.reading.marks import as_mark
from tram_eval.reading.replies import api_replies
from tram_eval.reading.survey import asking, doubts
from tram_eval.reading.survey.agreement import ENOUGH_ROWS, NEARLY_ALL, agreement, share_of
from tram_eval.reading.survey.counting import number_labels
from tram_eval.reading.survey.ids import (
    Known,
    Questions,
    distinct_columns,
    id_column,
    ids_of,
    is_sure_id,
    no_id,
)
from tram_eval.reading.survey.interpreting import (
    Interpretation,
    View,
    are_mirrored,
    best_interpretations,
)
from tram_eval.reading.survey.keys import FEWEST_GOOD_KEYS, keys_beside, second_keys
from tram_eval.reading.survey.option_columns import says_options
from tram_eval.reading.survey.plan import (
    LINES,
    NUMBERS,
    REPLIES,
    Ambiguity,
    KeyOrder,
    Plan,
    SecondKey,
)
from tram_eval.reading.survey.profile import Profile
from tram_eval.reading.survey.responses import closeness, follows, is_called_script_letters
from tram_eval.reading.survey.sample import Column, Sample, usual_names
from tram_eval.reading.survey.shown import Shown, Text, what_was_shown
from tram_eval.reading.survey.told import Told

_TELLING_KEYS = 3  # Fewer do not show what the other keys should look like.
_LONGEST_LETTERS = 3  # Characters.
_MOST_OTHER_IDS = 3
_MOST_TRAITS = 20
_OF_A_MARK = names.MARK | names.Words("is was")
_NEEDS = {"sample": {"id", "question", "prompt"}, "rotation": {"id"}}  # Any one of them.
_MIRRORED = "The responses and the references could be the other way round, for the same accuracy."


def _known(told: Told, key: str | None, references: Questions | None) -> list[Known]:
    if not (key and references):
        return [Known()] * told.size
    ids = ids_of(told.column_at(key))
    return [(references.known(key, each) if each else None) or Known() for each in ids]


def _views(told: Told, shown: Shown, known: list[Known]) -> list[View]:
    references = [each.reference for each in known]
    views = [View(told, shown, shown.options, shown.asked, references)]
    for other in () if shown.is_order_sure else shown.other_orders:
        pairs = zip(shown.asked, other.rows, strict=True)
        asked = [each._replace(options=options) for each, options in pairs]
        views.append(View(told, shown, other, asked, references))
    first = views[0]
    keys = [first.told_key] if first.told_key else first.profiles
    may_be_several = any(each.key_rank != names.NO_KEY and each.names_several for each in keys)
    return [view.allowing_several() for view in views] if may_be_several else views


def _plain_roles(told: Told, taken: Mapping[str, str], spent: set[str]) -> dict[str, str]:
    """The roles that only a flag or a name can show."""
    columns: dict[str, str] = {}
    for role in ROLES.values():
        if role.name in (*taken, "options") or not told.is_wanted(role.name):
            continue
        if name := told.column(role.name):
            columns[role.name] = name
            continue
        is_ungrouped = role.name == "subgroup" and (
            "group" not in columns or told.reading.group_by is not None
        )
        lacks_an_id = role.name in _NEEDS and _NEEDS[role.name].isdisjoint(taken)
        if not told.is_open(role.name) or is_ungrouped or lacks_an_id:
            continue
        free = told.free(*taken.values(), *columns.values(), *spent)
        by_spelling = {names.plain_spelling(each.name): each.name for each in reversed(free)}
        if found := [by_spelling[name] for name in role.usual_names if name in by_spelling]:
            columns[role.name] = found[0]
    if "id" not in taken:
        columns.pop("rotation", None)
    return columns


def _check_of(chosen: Interpretation, runs: tuple[str, ...]) -> Profile | None:
    """The script's own reading of the responses."""
    view, response, key = chosen.view, chosen.response, chosen.key
    if not response or not view.told.is_wanted("check"):
        return None
    if name := view.told.column("check"):
        return next(each for each in view.profiles if each.name == name)
    keys = {each.profile.name for each in (key, *key.copies) if each.rank != names.NO_KEY}
    has_enough_rows = len(response.choices) >= ENOUGH_ROWS
    found = []
    for each in view.profiles:
        if each is response or each.name in keys or each.name == key.profile.name:
            continue
        is_named = is_called_script_letters(each.name)
        is_letters = each.is_bare or (is_named and each.length <= _LONGEST_LETTERS)
        if not is_letters or not each.coverage or each.is_named_mark:
            continue
        is_parsed = each.says_response or not response.is_bare
        may_follow = has_enough_rows and is_parsed and each.key_rank < names.RIGHT_ANSWER
        is_a_follower = may_follow and each.name not in runs and follows(each, response.choices)
        if is_a_follower or is_named:
            found.append(each)
    return max(found, key=lambda each: closeness(each, response.choices), default=None)


def _mark_of(chosen: Interpretation) -> str | None:
    view, key = chosen.view, chosen.key
    if not chosen.response or view.told.column("mark"):
        return view.told.column("mark")
    if key.fit:
        return key.fit.mark.name
    fits = doubts.mark_fits(chosen.response, key, view.profiles)
    named = [fit for fit in fits if fit.mark.is_named_mark and _OF_A_MARK.make_up(fit.mark.name)]
    is_one_run = not view.told.reading.response_columns
    return min(named, key=lambda fit: fit.misses).mark.name if named and is_one_run else None


def _second_keys(chosen: Interpretation) -> tuple[SecondKey, ...]:
    view = chosen.view
    if view.told.has_keys or not chosen.response:
        return second_keys(chosen.key)
    fixed = view.told.layout.columns.get("reference")
    if fixed and fixed in view.told.columns and fixed != view.told.column("check"):
        return (SecondKey(fixed, None),)
    own_keys = view.candidate_keys(chosen.response)
    return tuple(keys_beside(view.references, chosen.response, own_keys))


def _has_rivals(chosen: Interpretation, columns: Mapping[str, str]) -> bool:
    """A script's letters and marks only bear a plan out, but other choices could overturn it."""
    view = chosen.view
    if view.told_response and view.told_key:
        return False
    spare = (each for each in view.profiles if each.name not in columns.values())
    if view.told.is_references:
        spare = (each for each in spare if each.key_rank != names.NO_KEY)
    return any(each.coverage and not each.marks for each in spare)


def _texts_beside(chosen: Interpretation, columns: Mapping[str, str]) -> list[Text]:
    """The columns of prose that play no role, such as a passage that a question is about."""
    told, shown = chosen.view.told, chosen.view.shown
    texts = {each.name: Text(each, None) for each in told.free() if each.filled}
    question, prompt = texts.get(shown.question or ""), texts.get(shown.prompt or "")
    options = chosen.view.options.columns if chosen.view.options else ()
    used = {*columns.values(), *options}
    if question and prompt and not question.is_part_of(prompt):
        used.remove(prompt.name)
    spare = (text for name, text in texts.items() if name not in used and any(text.texts))
    told_of = (text for text in spare if text.is_prose or names.CONTEXT.make_up(text.own_name))
    return [
        text
        for text in told_of
        if names.key_rank(text.name) == names.UNTOLD and not names.ASIDE.are_in(text.name)
    ]


def _is_a_context(column: Column) -> bool:
    is_named = names.CONTEXT.are_in(column.name) and names.key_rank(column.name) == names.UNTOLD
    holds_texts = any(isinstance(cell, str | list) and len(str(cell)) > 3 for cell in column.filled)
    return is_named and holds_texts and not names.ID.are_in(column.name)


def _holds_pictures(column: Column) -> bool:
    """Their paths or their bytes, and no flag such as "has_image"."""
    holds_flags = all(as_mark(cell) is not None for cell in column.filled)
    return names.PICTURE.are_in(column.name) and not holds_flags


def _traits(columns: list[Column]) -> tuple[str, ...]:
    def is_a_trait(column: Column) -> bool:
        are_short = all(
            type(it) in (str, int, float) and len(str(it)) < 200 for it in column.filled
        )
        is_an_outcome = names.MARK.are_in(column.name) or names.FAILURE.are_in(column.name)
        is_named_as_an_answer = names.key_rank(column.name) != names.UNTOLD
        is_a_choice = is_named_as_an_answer and not names.names_a_model(column.name)
        return are_short and bool(column.filled) and not is_an_outcome and not is_a_choice

    traits = sorted(filter(is_a_trait, columns), key=lambda it: len(set(it.cells)))
    return tuple(column.name for column in traits[:_MOST_TRAITS])


def _response_form(response: Profile | None) -> str | None:
    if response and response.numbers:
        return NUMBERS
    if response and any(map(api_replies, response.column.cells)):
        return REPLIES
    return LINES if response and response.holds_lines else None


def _plan(
    chosen: Interpretation, key_column: str | None, runs: tuple[str, ...], sample: Sample
) -> Plan:
    view, response, key = chosen.view, chosen.response, chosen.key
    told, options = view.told, view.options
    check = _check_of(chosen, runs)
    by_contents = {
        "response": response.name if response else None,
        "reference": key.profile.name if told.has_keys else None,
        "id": key_column,
        "prompt": view.shown.prompt,
        "question": view.shown.question,
        "check": check.name if check else None,
        "mark": _mark_of(chosen),
    }
    columns = {role: name for role, name in by_contents.items() if name}
    columns |= _plain_roles(told, columns, view.shown.spent)
    is_listed = bool(options and options.is_listed)
    if options and is_listed:
        columns["prompt"] = options.columns[0]
    check_way = (
        response
        and check
        and max(check.response_ways, key=lambda way: agreement(way.letters, response.choices))
    )
    order = key.counts_in
    in_roles = {name for role, name in columns.items() if role not in ("group", "subgroup")}
    spare = told.free(*in_roles, *runs, *(options.columns if options else ()))
    good_keys = sum(map(bool, chosen.counting.key.letters))
    beside = _texts_beside(chosen, columns) if told.is_references else []
    other_ids = distinct_columns(told) if told.is_references and not key_column else []
    has_own_labels = told.dataset and (told.dataset.labels or told.dataset.fixed_labels)
    is_numbered = response and not has_own_labels
    return Plan(
        columns=columns,
        options=options.columns if options and not is_listed else (),
        separator=options.separator if options else None,
        dataset=told.dataset,
        response_form=_response_form(response),
        openings=response.openings if response else (),
        labels=number_labels(chosen.counting, response) if response and is_numbered else None,
        key_order=KeyOrder(order.columns, order.separator) if order else None,
        key_form=None if told.dataset else chosen.counting.key.form,
        multiple=told.has_keys and key.profile.names_several and "multiple" not in columns,
        check_form=check_way.form if check_way else None,
        second_keys=_second_keys(chosen),
        most_keys_are_good=good_keys >= max(_TELLING_KEYS, FEWEST_GOOD_KEYS * told.size),
        usual_names=usual_names(sample.rows()),
        other_ids=tuple(column.name for column in other_ids[:_MOST_OTHER_IDS]),
        contexts=tuple(column.name for column in spare if _is_a_context(column)),
        pictures=tuple(column.name for column in spare if _holds_pictures(column)),
        shows_prompts=told.is_wanted("question"),
        traits=_traits(spare),
        has_sure_ids=bool(key_column) and is_sure_id(told, key_column),
        unused_texts=tuple(text.name for text in beside if not names.CONTEXT.are_in(text.name)),
        runs=runs,
        has_rivals=_has_rivals(chosen, columns),
        is_unread=bool(response) and not (response and response.coverage),
    )


def _unread_options(chosen: Interpretation) -> Message | None:
    """Options that we cannot make out matter only if responses answer in words."""
    view, response = chosen.view, chosen.response
    has_options = any(asked.options for asked in view.asked)
    if has_options or not response or not view.told.is_wanted("options"):
        return None
    is_read = [
        bool(letters)
        for letters, text in zip(response.choices, response.texts, strict=True)
        if text
    ]
    named = (each.column for each in view.profiles if says_options(each.name) and each.length)
    if share_of(is_read) >= NEARLY_ALL or not (column := next(named, None)):
        return None
    return asking.unreadable_options(view.told, column)


def survey(sample: Sample, told: Told, references: Questions | None = None) -> Plan | Ambiguity:
    """A flag that names no column raises ColumnError."""
    key_column = id_column(told, references)
    told = told.with_id(key_column)
    known = _known(told, key_column, references)
    shown = what_was_shown(told, [each.asked for each in known])
    views = _views(told, shown, known)
    if told.by_flag("sample") and not (key_column or shown.question or shown.prompt):
        raise no_id(told, "to tell whose samples the rows are")
    found = best_interpretations(views)
    if not found:
        return asking.what_is_lacking(views[0])
    keys = {each.key.profile.name for each in found}
    all_runs = [] if told.is_references else views[0].runs()
    runs = tuple(each.name for each in all_runs if each.name not in keys)
    if are_mirrored(found):
        return _plan(found[0], key_column, runs, sample).remarked(_MIRRORED)
    if found[1:] or found[0].doubt:
        return asking.which_reading(found, runs)
    if question := _unread_options(found[0]):
        return Ambiguity(question=question, open_roles=frozenset({"options"}))
    return _plan(found[0], key_column, runs, sample)
