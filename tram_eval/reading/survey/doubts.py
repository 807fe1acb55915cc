"""Reasons not to trust the only reading that a file has. Each names its cause."""

from collections.abc import Sequence

from tram_eval.reading import column_names as names
from tram_eval.reading.survey.agreement import (
    ALL_BUT_SLIPS,
    ENOUGH_ROWS,
    HALF,
    MOST,
    NEARLY_ALL,
    agreement,
)
from tram_eval.reading.survey.keys import Key, marks_among, model_choices, script_letters
from tram_eval.reading.survey.profile import Profile
from tram_eval.reading.survey.script_marks import Fit, fits

_LONGEST_KEY = 60  # Characters.


def mark_fits(response: Profile, key: Key, profiles: Sequence[Profile]) -> list[Fit]:
    marks = marks_among(profiles, response, key.profile)
    chosen = model_choices(response, key.profile, profiles) if marks else []
    return fits(marks, chosen, key.way.letters)


def mark_against(key: Key, all_fits: Sequence[Fit]) -> str | None:
    """The name of a mark which shows that the supposed key is the model's own letter."""
    if key.fit or key.closeness < NEARLY_ALL or key.rank == names.RIGHT_ANSWER:
        return None
    if any(fit.says_all_right and fit.mark.is_named_mark for fit in all_fits):
        return None
    return next((fit.mark.name for fit in all_fits if fit.faults_the_right_rows), None)


def _better_named_key(key: Key, response: Profile, profiles: Sequence[Profile]) -> str | None:
    """A column that is called the key, and that we cannot read or that says otherwise."""
    for other in profiles:
        is_called_the_key = other.key_rank >= max(key.rank + 1, names.THE_ANSWER)
        if other is response or not is_called_the_key or other.marks or not other.length:
            continue
        is_unread = other.coverage < HALF and other.length <= _LONGEST_KEY
        differs = other.coverage >= HALF and agreement(other.choices, key.way.letters) < MOST
        if is_unread or differs:
            return other.name
    return None


def _is_borne_out(key: Key, response: Profile, profiles: Sequence[Profile]) -> bool:
    """Whether a column that repeats the responses is more than the script's letter."""
    if any(fit.says_all_right for fit in mark_fits(response, key, profiles)):
        return True
    others = [each for each in script_letters(response, profiles) if each is not key.profile]
    is_written_otherwise = key.way.form is not None and not response.is_bare
    return bool(others) or is_written_otherwise


def about_key(response: Profile, key: Key, profiles: Sequence[Profile]) -> str | None:
    name = key.profile.name
    if key.fit:
        return None
    for fit in mark_fits(response, key, profiles):
        if fit.passes_the_wrong_rows:
            return f"{fit.mark.name!r} marks rows as right whose response is not as in {name!r}."
    if key.closeness >= NEARLY_ALL and (other := _better_named_key(key, response, profiles)):
        return f"{name!r} follows the responses, and {other!r} may be the key instead."
    if key.rank >= names.THE_ANSWER:
        return None
    if key.closeness >= ALL_BUT_SLIPS and not _is_borne_out(key, response, profiles):
        return f"{name!r} repeats the responses, so it may be a script's reading of them."
    is_plain_letters = key.profile.is_bare and not key.profile.numbers
    is_the_only_choice = is_plain_letters and key.rank != names.NO_KEY
    if not (key.is_related or is_the_only_choice or key.rank == names.SOME_ANSWER):
        return f"nothing shows that {name!r} holds the right answers."
    return None


def about_response(response: Profile, key: Key, profiles: Sequence[Profile]) -> str | None:
    """A file of questions alone may have a column that could pass for responses."""
    if response.says_response or key.fit:
        return None
    name = response.name
    has_few_rows = len(response.choices) < ENOUGH_ROWS
    is_called_an_answer = names.SOME_ANSWER <= response.key_rank < key.rank
    is_unlike_a_reply = response.coverage < MOST or names.ASIDE.are_in(name)
    is_unlike_a_reply = is_unlike_a_reply or response.key_rank == names.RIGHT_ANSWER
    repeats_the_key = key.closeness >= (NEARLY_ALL if is_unlike_a_reply else ALL_BUT_SLIPS)
    if repeats_the_key and not _has_a_mark_or_a_letter(response, key, profiles):
        return f"{name!r} repeats the right answers, so it may be no model's."
    if response.is_bare and not (key.is_related or is_called_an_answer):
        return f"nothing shows that {name!r} holds a model's answers."
    if has_few_rows and response.coverage < HALF:
        return f"nothing shows that {name!r} holds a model's responses."
    return None


def _has_a_mark_or_a_letter(response: Profile, key: Key, profiles: Sequence[Profile]) -> bool:
    marks = (fit for fit in mark_fits(response, key, profiles) if fit.says_all_right)
    letters = (each for each in script_letters(response, profiles) if each.says_response)
    return any(fit.mark.is_named_mark for fit in marks) or any(letters)
