"""Find the right answers, for one column of responses."""

from collections.abc import Sequence
from typing import NamedTuple

from tram_eval.reading import column_names as names
from tram_eval.reading.survey.agreement import (
    ALL_BUT_SLIPS,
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
from tram_eval.reading.survey.option_columns import OptionSet
from tram_eval.reading.survey.plan import SecondKey
from tram_eval.reading.survey.profile import Profile, Way
from tram_eval.reading.survey.responses import follows
from tram_eval.reading.survey.script_marks import Fit, best_confirming, fits

FEWEST_GOOD_KEYS = 1 / 3  # A test set's keys may be withheld, and some questions may be open.

_TARGET = names.Words("target targets label labels")


class Key(NamedTuple):
    """A column that could hold the right answers, as it stands to the responses."""

    profile: Profile
    way: Way  # Its likeliest.
    closeness: float  # To the responses.
    is_related: bool
    fit: Fit | None  # Of the mark that confirms it.
    copies: tuple["Key", ...] = ()
    counts_in: OptionSet | None = None  # Where that is not the order that the model saw.

    @property
    def rank(self) -> int:
        """The best that its name, or a copy's, says. A shuffled key may be the one that counts."""
        own = self.profile.key_rank
        # A name that says only "permutation" may number the orders, and hold no key at all.
        is_a_key = own > names.UNTOLD or (own == names.UNTOLD and self.is_related)
        if is_a_key and names.SHUFFLED.are_in(self.profile.name):
            return names.RIGHT_ANSWER
        return max([own, *(copy.rank for copy in self.copies)])

    @property
    def has_few_rows(self) -> bool:
        return len(self.way.letters) < ENOUGH_ROWS

    @property
    def is_well_named(self) -> bool:
        """A script's letter is not called the right answer, nor the answer in two columns."""
        ranks = [each.profile.key_rank for each in (self, *self.copies)]
        return self.rank == names.RIGHT_ANSWER or sum(it >= names.THE_ANSWER for it in ranks) > 1

    def as_second_key(self) -> SecondKey:
        return SecondKey(self.profile.name, self.way.form)


def script_letters(response: Profile, profiles: Sequence[Profile]) -> list[Profile]:
    bare = (each for each in profiles if each.is_bare and each is not response)
    return [each for each in bare if not each.is_named_mark and follows(each, response.choices)]


def model_choices(response: Profile, key: Profile, profiles: Sequence[Profile]) -> list[Letters]:
    """The script marked its own reading of the responses, which may be far from ours."""
    own = script_letters(response, profiles)
    if not response.is_bare:
        named = (each for each in profiles if each.key_rank != names.UNTOLD and each.is_bare)
        own += [each for each in named if each not in own and not each.is_named_mark]
    own = [each for each in own if each is not key and each.key_rank != names.RIGHT_ANSWER]
    return [way.letters for each in (response, *own) for way in each.response_ways]


def marks_among(profiles: Sequence[Profile], *taken: Profile) -> list[Profile]:
    return [each for each in profiles if each.marks and each not in taken]


def key_of(profile: Profile, response: Profile | None, profiles: Sequence[Profile]) -> Key:
    ways = profile.key_ways or [profile.way_of(None)]
    if response is None:
        return Key(profile, max(ways, key=lambda way: way.is_shown), 0, False, None)
    marks = marks_among(profiles, profile, response)
    chosen = model_choices(response, profile, profiles) if marks else []
    keys = [
        Key(
            profile=profile,
            way=way,
            closeness=agreement(way.letters, response.choices),
            is_related=are_related(way.letters, response.choices),
            fit=best_confirming(fits(marks, chosen, way.letters)),
        )
        for way in ways
    ]
    return max(keys, key=lambda key: (bool(key.fit), key.way.is_shown, key.closeness))


def _may_be_a_key(profile: Profile) -> bool:
    if not profile.key_ways or profile.is_named_mark or names.WRONG.are_in(profile.name):
        return False
    letters = profile.key_ways[0].letters
    if profile.key_rank >= names.THE_ANSWER and profile.is_bare:
        return share_of(letters) >= FEWEST_GOOD_KEYS
    is_a_setting = len(letters) >= ENOUGH_ROWS and not is_varied(letters)
    return share_of(letters) >= NEARLY_ALL and not is_a_setting


def _is_likely(key: Key) -> bool:
    """Small numbers and the names of sections may be anything, so they must show more."""
    if key.fit or key.is_related:
        return True
    if key.profile.numbers:
        return key.rank == names.THE_ANSWER or (
            key.rank == names.RIGHT_ANSWER and not names.TOTAL.make_up(key.profile.name)
        )
    return key.rank > names.UNTOLD or not seldom_changes(key.way.letters)


def _is_called_output(key: Key) -> bool:
    """A dataset's target is often called so."""
    return names.RAW.make_up(key.profile.name.partition(".")[0])


def _may_be_the_scripts(key: Key) -> bool:
    return key.closeness >= ALL_BUT_SLIPS and key.rank < names.RIGHT_ANSWER


def _names_every_option(key: Key) -> bool:
    most = max(asked.size for asked in key.profile.asked)
    named = len(set(key.way.letters))
    return key.way.is_shown and (named == most if most else named > 2)


def _is_a_copy(key: Key, of: Key) -> bool:
    """A benchmark may have a few indices that miss their letters, and we misread a few texts."""
    is_rough = bool(key.profile.numbers) != bool(of.profile.numbers) or not key.profile.is_bare
    ways = key.profile.key_ways
    closest = max(agreement(way.letters, of.way.letters) for way in ways)
    is_the_scripts = key.closeness > of.closeness or of.closeness > max(key.closeness, NEARLY_ALL)
    return closest == 1 or (is_rough and closest >= 0.95 and not is_the_scripts)


def _merged(keys: list[Key]) -> list[Key]:
    """Columns that agree are one key. The one that is read most surely stands for them."""

    def sureness(key: Key) -> tuple[object, ...]:
        has_one_way = len(key.profile.key_ways) == 1
        is_plain = key.profile.is_bare and not key.profile.numbers
        is_named = key.rank > names.UNTOLD
        return share_of(key.way.letters), has_one_way, is_named, is_plain, key.rank

    merged: list[Key] = []
    for key in sorted(keys, key=sureness, reverse=True):
        at = next((at for at, other in enumerate(merged) if _is_a_copy(key, other)), None)
        if at is None:
            merged.append(key)
        else:
            merged[at] = merged[at]._replace(copies=(*merged[at].copies, key))
    return merged


def _by_mark(keys: list[Key]) -> list[Key]:
    fitting = [key.fit for key in keys if key.fit]
    if not fitting:
        return keys
    best = min(fitting, key=lambda fit: fit.distance)
    confirmed = [key for key in keys if key.fit and key.fit.distance == best.distance]
    is_overruled = not best.mark.is_named_mark and all(
        key.rank < names.RIGHT_ANSWER == max(other.rank for other in keys) for key in confirmed
    )
    return keys if is_overruled else confirmed


def _is_script_letter(key: Key, other: Key) -> bool:
    """Whether it follows the responses as a script's letters do, beside a column that does not."""
    if key.is_well_named and key.rank >= other.rank:
        return False
    if key.closeness <= other.closeness or key.closeness < MOST:
        return False
    if key.rank < other.rank:
        return True
    if key.has_few_rows:
        return False
    # A script finds no letter in some responses, but every question has its key.
    has_gaps = share_of(key.way.letters) < share_of(other.way.letters) == 1
    is_a_target = _TARGET.are_in(other.profile.name) and not _TARGET.are_in(key.profile.name)
    if key.rank == other.rank and (is_a_target or (has_gaps and not other.profile.numbers)):
        return True
    if key.closeness < ALL_BUT_SLIPS:
        return False
    is_confirmed = other.is_related or bool(other.fit)
    return is_confirmed or (key.rank == other.rank and not other.profile.numbers)


def _outranks(key: Key, other: Key) -> bool:
    """Whether the names settle it, and the contents do not speak against them."""
    if key.rank <= other.rank:
        return False
    if key.rank == names.RIGHT_ANSWER:
        may_be_the_scripts = key.closeness >= ALL_BUT_SLIPS and other.is_related
        return other.rank < names.THE_ANSWER and not may_be_the_scripts
    if other.profile.numbers and not other.is_related and key.rank == names.THE_ANSWER:
        return other.rank == names.UNTOLD or key.closeness < MOST
    if key.is_well_named or (key.has_few_rows and other.rank <= names.UNTOLD):
        return True
    is_beaten = other.is_related and not key.is_related
    return key.closeness < MOST and not is_beaten


def candidate_keys(
    response: Profile | None, columns: Sequence[Profile], profiles: Sequence[Profile]
) -> list[Key]:
    """Those that are called a model's come in only where a mark, or the lack of others, says so."""
    others = (each for each in columns if each is not response and _may_be_a_key(each))
    keys = [key_of(each, response, profiles) for each in others]
    plausible = [key for key in keys if key.rank != names.NO_KEY]
    likely = list(filter(_is_likely, plausible))
    unlike_the_model = [key for key in keys if key.rank == names.NO_KEY and key.closeness < 1]
    targets = [key for key in unlike_the_model if _is_called_output(key)]
    if not any(key.fit for key in likely):
        likely += [key for key in unlike_the_model if key.fit]
    if all(map(_may_be_the_scripts, likely)):
        is_borne_out = len(likely) > 1 or any(key.fit for key in likely)
        numbers = [key for key in plausible if _names_every_option(key) and not is_borne_out]
        likely += [key for key in targets or numbers if key not in likely and not key.has_few_rows]
    return _merged(likely if response else likely or plausible)


def best_keys(candidates: list[Key]) -> list[Key]:
    keys = _by_mark(candidates)
    keys = [key for key in keys if not any(_is_script_letter(key, other) for other in keys)]
    return [key for key in keys if not any(_outranks(other, key) for other in keys)]


def second_keys(key: Key) -> tuple[SecondKey, ...]:
    """A copy that follows a nearly perfect model may be the script's letter, and is let be."""
    copies = [each for each in key.copies if each.profile.is_bare and not each.profile.numbers]
    return tuple(
        each.as_second_key()
        for each in copies
        if each.rank >= names.THE_ANSWER or each.closeness < NEARLY_ALL
    )


def keys_beside(references: Letters, response: Profile, candidates: list[Key]) -> list[SecondKey]:
    """A run's own keys, which must agree with those in the file of references."""
    own = []
    for key in (each for merged in candidates for each in (merged, *merged.copies)):
        way = max(key.profile.key_ways, key=lambda way: agreement(way.letters, references))
        own.append((key._replace(way=way, copies=()), agreement(way.letters, references)))
    has_a_copy = any(likeness == 1 for _, likeness in own)
    is_above_chance = are_related(response.choices, references)
    compared = []
    for key, likeness in own:
        is_the_scripts = key.closeness >= max(MOST, likeness) and is_above_chance
        if key.rank == names.NO_KEY or (is_the_scripts and key.rank < names.RIGHT_ANSWER):
            continue
        if key.profile.numbers and (likeness >= NEARLY_ALL or not any(references)):
            continue
        # Any column of small numbers may match half of a few references by luck.
        may_be_luck = key.profile.numbers and not are_related(key.way.letters, references)
        is_alike = likeness >= HALF and not (may_be_luck and key.rank == names.UNTOLD)
        is_a_key = key.rank >= names.THE_ANSWER or key.is_related or is_alike
        if likeness >= NEARLY_ALL or key.rank == names.RIGHT_ANSWER or is_a_key > has_a_copy:
            compared.append(key.as_second_key())
    return compared
