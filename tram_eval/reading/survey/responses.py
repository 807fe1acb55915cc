"""Find the columns that hold a model's responses."""

from collections.abc import Sequence

from tram_eval.reading import column_names as names
from tram_eval.reading.replies import is_reply
from tram_eval.reading.survey.agreement import (
    ENOUGH_ROWS,
    HALF,
    MOST,
    NEARLY_ALL,
    Letters,
    agreement,
    are_related,
    is_varied,
    seldom_changes,
    share_of,
)
from tram_eval.reading.survey.profile import Profile

TOO_FEW_READ = 1 / 5  # Of the rows in which a script found a letter.
_OF_A_REPLY = names.ANSWER | names.Words("content result results text final")
_OF_A_SCRIPT = names.PREDICTED | names.PARSED
_AS_A_SOLUTION_DOES = 0.95  # We misread a few worked solutions.


def closeness(profile: Profile, letters: Letters) -> float:
    """How far a column follows the letters, in the way that suits it best."""
    return max(agreement(way.letters, letters) for way in profile.response_ways)


def is_related(profile: Profile, letters: Letters) -> bool:
    return any(are_related(way.letters, letters) for way in profile.response_ways)


def follows(profile: Profile, letters: Letters) -> bool:
    """As a script's letters follow the responses, for all its misreadings."""
    close = closeness(profile, letters)
    return close >= NEARLY_ALL or (close >= MOST and is_related(profile, letters))


def hints_at_a_reply(profile: Profile) -> bool:
    """Such a column needs to choose in only a few rows, as a weak model's does."""
    is_a_chat = any(map(is_reply, profile.column.filled[:1]))
    return is_a_chat or _OF_A_REPLY.make_up(profile.name.rpartition(".")[2])


def _may_be_prose_responses(profile: Profile) -> bool:
    if profile.is_bare or not profile.length or names.WRONG.are_in(profile.name):
        return False
    if profile.says_response:
        return profile.coverage > 0 or names.says_only_response(profile.name)
    is_an_object = any(
        isinstance(cell, str) and cell.startswith("{'") for cell in profile.column.filled[:1]
    )
    is_a_setting = not is_varied(profile.texts) and len(profile.texts) > 1
    fewest = TOO_FEW_READ / 2 if hints_at_a_reply(profile) else HALF
    return profile.coverage >= fewest and not is_a_setting and not is_an_object


def _may_be_bare_responses(profile: Profile, keys: Sequence[Letters]) -> bool:
    if not profile.is_bare or profile.is_named_mark or names.WRONG.are_in(profile.name):
        return False
    is_named = profile.says_response or profile.key_rank > names.UNTOLD
    if is_named and names.is_usual(profile.name):
        return True
    if profile.coverage < HALF:
        return False
    if not profile.numbers:
        return is_named or not seldom_changes(profile.choices)
    # Small numbers may count anything, as "output_tokens" does.
    return any(is_related(profile, key) for key in keys)


def _rawness(profile: Profile) -> tuple[bool, bool, bool, bool]:
    is_parsed = names.PARSED.are_in(profile.name)
    is_raw = profile.says_response and names.RAW.are_in(profile.name)
    return not profile.is_bare, not is_parsed, is_raw, profile.says_response


def _is_an_aside(prose: Profile, letters: Profile) -> bool:
    """Whether the model gave its reasons and its answer in two fields."""
    was_parsed_from_it = names.PARSED.are_in(letters.name) and prose.coverage >= NEARLY_ALL
    return names.ASIDE.are_in(prose.name) and letters.says_response and not was_parsed_from_it


def _overlap(first: Profile, second: Profile) -> float:
    pairs = zip(first.texts, second.texts, strict=True)
    texts = [(own.strip().lower(), other.strip().lower()) for own, other in pairs if own and other]
    return share_of([own in other or other in own for own, other in texts])


def _gives_way(own: Profile, other: Profile, is_earlier: bool) -> bool:
    """Whether both are one model's, and the other is nearer to what it wrote."""
    if not own.is_bare and _is_an_aside(own, other):
        return True
    if not other.is_bare and _is_an_aside(other, own):
        return False
    if own.is_bare and not other.is_bare:
        has_few_rows = len(own.choices) < ENOUGH_ROWS
        is_read = other.coverage >= TOO_FEW_READ * own.coverage or has_few_rows
        # In a few rows, or where nothing varies, any text may seem to be followed.
        is_borne_out = other.says_response or is_related(own, other.choices)
        is_called_raw = own.says_response and names.RAW.are_in(own.name)
        return is_read and follows(own, other.choices) and (is_borne_out or not is_called_raw)
    if own.is_bare:
        is_a_copy = own.column.cells == other.column.cells and not is_earlier
        is_less_raw = _rawness(own) < _rawness(other)
        is_alike = _rawness(own) == _rawness(other)
        is_derived = closeness(own, other.choices) >= NEARLY_ALL and other.says_response
        return (is_less_raw and is_derived) or (is_alike and is_a_copy)
    if own.name.startswith(f"{other.name}.") or other.name.startswith(f"{own.name}."):
        outer, inner = sorted((own, other), key=lambda each: len(each.name))
        holds_its_text = not inner.is_bare and len(inner.column.filled) >= len(outer.column.filled)
        return own is (outer if holds_its_text else inner)
    is_aside, is_others_aside = (names.ASIDE.are_in(each.name) for each in (own, other))
    if is_aside != is_others_aside and not other.is_bare and follows(own, other.choices):
        return is_aside
    if other.is_bare or _overlap(own, other) < NEARLY_ALL:
        return False

    def fullness(profile: Profile, is_first: bool) -> tuple[object, ...]:
        is_plain = names.says_only_response(profile.name)
        return _rawness(profile), is_plain, profile.coverage, is_first

    return fullness(own, is_earlier) < fullness(other, not is_earlier)


def _without_derived(candidates: list[Profile]) -> list[Profile]:
    kept = []
    for at, own in enumerate(candidates):
        others = ((place, other) for place, other in enumerate(candidates) if place != at)
        if not any(_gives_way(own, other, at < place) for place, other in others):
            kept.append(own)
    return kept or candidates


def _closest(profile: Profile, keys: Sequence[Letters]) -> float:
    return max((closeness(profile, key) for key in keys), default=0)


def _is_called_a_solution(profile: Profile) -> bool:
    is_named = profile.key_rank == names.RIGHT_ANSWER or names.ASIDE.are_in(profile.name)
    return is_named and not profile.says_response


def _may_be_a_solution(profile: Profile, keys: Sequence[Letters]) -> bool:
    """A dataset's target is often called "output", but by no other name of a response."""
    if profile.says_response and names.words_of(profile.name) != ("output",):
        return False
    closest = _closest(profile, keys)
    if _is_called_a_solution(profile):
        return closest >= NEARLY_ALL
    return closest >= _AS_A_SOLUTION_DOES and profile.coverage >= NEARLY_ALL


def _is_a_solution(
    own: Profile, other: Profile, keys: Sequence[Letters], is_key_sure: bool
) -> bool:
    """Whether it follows the key in every row, beside a column that does not."""
    if not _may_be_a_solution(own, keys):
        return False
    if _is_called_a_solution(own) and (other.says_response or not other.is_bare):
        return True
    if _closest(other, keys) >= _closest(own, keys):
        return False
    if other.says_response:
        return True
    has_enough_rows = len(own.choices) >= ENOUGH_ROWS
    return has_enough_rows and not own.says_response and (is_key_sure or not other.is_bare)


def _likeliest_keys(profiles: Sequence[Profile]) -> list[Profile]:
    bare = [it for it in profiles if it.is_bare and it.key_ways and not it.is_named_mark]
    best = max((each.key_rank for each in bare), default=names.NO_KEY)
    return [each for each in bare if each.key_rank == best != names.NO_KEY]


def response_columns(profiles: Sequence[Profile], told_key: list[Letters] | None) -> list[Profile]:
    """One for each model. The script's letters and worked solutions are left out."""
    keys = _likeliest_keys(profiles) if told_key is None else []

    def letters_of_keys(beside: Profile) -> list[Letters]:
        own = [way.letters for key in keys if key is not beside for way in key.key_ways]
        return own + (told_key or [])

    prose = list(filter(_may_be_prose_responses, profiles))
    bare = [each for each in profiles if _may_be_bare_responses(each, letters_of_keys(each))]
    bare = [each for each in bare if each.key_rank != names.RIGHT_ANSWER]
    if any(each.says_response for each in prose):
        prose = [it for it in prose if it.says_response or it.key_rank != names.RIGHT_ANSWER]
    named_keys = [each for each in keys if each.key_rank > names.UNTOLD]
    bare = [each for each in bare if each not in named_keys] or ([] if prose else bare)

    is_key_named = bool(told_key or named_keys)
    may_all_be_solutions = all(
        _may_be_a_solution(each, letters_of_keys(each))
        and (is_key_named or _is_called_a_solution(each))
        for each in prose
    )
    candidates = prose + [each for each in bare if each.says_response or may_all_be_solutions]
    is_key_sure = bool(told_key) or any(key.key_rank == names.RIGHT_ANSWER for key in keys)
    kept = [
        own
        for own in candidates
        if not any(
            _is_a_solution(own, other, letters_of_keys(own), is_key_sure)
            for other in candidates
            if other != own
        )
    ]
    kept = _without_derived(kept or candidates)
    return kept if any(each.says_response for each in kept) else _empty_responses(profiles) + kept


def is_called_script_letters(name: str) -> bool:
    """As "pred" and "model_answer" are, but not "gpt4_pred", which may be another model's."""
    is_named = _OF_A_SCRIPT.are_in(name) or names.says_only_response(name)
    is_raw = names.RAW.are_in(name) and not _OF_A_SCRIPT.are_in(name)
    is_plain = not is_raw and not names.MODEL_NAME.are_in(name)
    return names.says_response(name) and is_named and is_plain


def by_name(candidates: list[Profile]) -> list[Profile]:
    """A column that is called just "response" goes before those that are called otherwise."""
    plain = [each for each in candidates if names.says_only_response(each.name)]
    raw = [each for each in plain if names.RAW.are_in(each.name) or not each.is_bare]
    best = raw or plain

    def is_outranked(other: Profile) -> bool:
        is_a_scripts = other.is_bare and is_called_script_letters(other.name)
        return not other.says_response or (bool(raw) and is_a_scripts)

    others = (each for each in candidates if each not in best)
    return best if best and all(map(is_outranked, others)) else candidates


def _empty_responses(profiles: Sequence[Profile]) -> list[Profile]:
    """Columns that are called responses, in a run that got none."""
    named = (each for each in profiles if names.says_only_response(each.name))
    return [
        each for each in named if not each.column.filled or any(map(is_reply, each.column.cells))
    ]
