"""Put the findings together as complete readings of a file, and keep the best."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import NamedTuple

from tram_eval.reading import column_names as names
from tram_eval.reading.column_roles import ROLES
from tram_eval.reading.survey import doubts, orders
from tram_eval.reading.survey.agreement import ENOUGH_ROWS, Letters
from tram_eval.reading.survey.counting import Counting, countings_of
from tram_eval.reading.survey.keys import Key, best_keys, candidate_keys, key_of
from tram_eval.reading.survey.option_columns import OptionSet
from tram_eval.reading.survey.profile import Asked, Profile, Way
from tram_eval.reading.survey.responses import (
    TOO_FEW_READ,
    by_name,
    response_columns,
)
from tram_eval.reading.survey.sample import Column
from tram_eval.reading.survey.shown import Shown
from tram_eval.reading.survey.told import Told

_USUAL_NAMES = {name for role in ROLES.values() for name in role.usual_names}


class Interpretation(NamedTuple):
    view: "View"
    response: Profile | None  # A file of references has none.
    key: Key
    counting: Counting
    doubt: str | None = None


def _has_a_plain_role(column: Column) -> bool:
    """A sample's number or a task's letter could pass for a choice."""
    is_named = names.plain_spelling(column.name) in _USUAL_NAMES
    return is_named and not any(isinstance(it, str) and " " in it for it in column.cells)


@dataclass
class View:
    """A file's columns, read against one order of its options."""

    told: Told
    shown: Shown
    options: OptionSet | None
    asked: list[Asked]
    references: Letters  # From their own file, if they have one.

    def __post_init__(self) -> None:
        columns = filterfalse(_has_a_plain_role, self.told.free(*self.shown.spent))
        self.profiles = [Profile(column, self.asked) for column in columns]
        self.own_letter: tuple[str, str] | None = None  # A false key, and the mark that shows it.
        self.unordered_key: str | None = None  # One that may count in another order.
        self.told_response = self._told("response")
        self.told_key = self._told("reference")
        if self.told_key and (kind := self._told_kind()):
            self.told_key.key_ways = [self.told_key.way_of(kind)]
        if not self.told.has_keys:
            self.told_key = self._references_as_a_column()
        if check := self._told("check"):
            check.key_rank = names.NO_KEY
            self.profiles.append(check)

    def _told(self, role: str) -> Profile | None:
        if not (name := self.told.column(role)):
            return None
        profile = Profile(self.told.column_at(name), self.asked)
        if role == "reference":
            profile.key_rank = names.RIGHT_ANSWER
        if role == "response" and name == self.told.layout.columns.get(role):
            profile.holds_lines = False
        return profile

    def _told_kind(self) -> str | None:
        dataset = self.told.dataset
        has_numbers = bool(self.told_key and self.told_key.numbers)
        if dataset and dataset.first_index is not None and has_numbers:
            return self.told.reading.reference_as or f"index{dataset.first_index}"
        return self.told.reading.reference_as

    def _references_as_a_column(self) -> Profile:
        column = Column("", list(self.references), [], is_unique=False, has_lists=True)
        profile = Profile(column, self.asked)
        profile.key_rank = names.RIGHT_ANSWER
        profile.key_ways = [Way(None, self.references)]
        return profile

    def allowing_several(self) -> "View":
        return replace(self, asked=[each._replace(multiple=True) for each in self.asked])

    def runs(self) -> list[Profile]:
        if self.told_response:
            return [self.told_response]
        told_ways = self.told_key.key_ways if self.told_key else []
        told_letters = [way.letters for way in told_ways] if self.told_key else None
        unchecked = [each for each in self.profiles if each.name != self.told.column("check")]
        return response_columns(unchecked, told_letters)

    def candidate_keys(self, response: Profile | None) -> list[Key]:
        unchecked = [each for each in self.profiles if each.name != self.told.column("check")]
        if kind := self.told.reading.reference_as:
            for each in unchecked:
                if each.numbers and each.key_rank != names.NO_KEY and self.told.has_keys:
                    each.key_ways = [each.way_of(kind)]
        return candidate_keys(response, unchecked, self.profiles)

    @property
    def other_orders(self) -> list[OptionSet]:
        all_orders = [self.shown.options, *self.shown.other_orders]
        return [each for each in all_orders if each and each is not self.options]

    @property
    def _orders(self) -> tuple[orders.Order, list[orders.Order]]:
        return [each.options for each in self.asked], [each.rows for each in self.other_orders]

    def _keys(self, response: Profile | None, candidates: list[Key]) -> list[Key]:
        if self.told_key:
            return [key_of(self.told_key, response, self.profiles)]
        own = [
            it for it in candidates if not orders.is_of_another_order(it, candidates, *self._orders)
        ]
        # Two orders that mirror each other would fit either key.
        own = own or [key for key in candidates if key.is_related] or candidates
        keys = best_keys(own) or self._last_resorts(response)
        return [key for key in keys if not (response and self._is_own_letter(response, key))]

    def _last_resorts(self, response: Profile | None) -> list[Key]:
        """Checking the rows will say what is wrong with a column that is only called the key."""
        others = [each for each in self.profiles if each is not response]
        named = [it for it in others if it.key_rank >= names.THE_ANSWER and not it.says_response]
        named = [each for each in named if names.is_usual(each.name) and not each.is_named_mark]
        # A column "key" may be the id.
        named = [
            each
            for each in named
            if not (each.column.is_unique and names.words_of(each.name) == ("key",))
        ]
        if named:
            return [key_of(named[0], response, self.profiles)]
        bare = [key_of(each, response, self.profiles) for each in others if each.is_bare]
        return [key for key in bare if key.rank == names.NO_KEY and 0 < key.closeness < 1]

    def _is_own_letter(self, response: Profile, key: Key) -> bool:
        mark = doubts.mark_against(key, doubts.mark_fits(response, key, self.profiles))
        if mark and key.closeness == 1:
            self.own_letter = key.profile.name, mark
        return bool(mark) and key.closeness == 1

    def _doubt(self, response: Profile, key: Key) -> str | None:
        if not self.told_key:
            if mark := doubts.mark_against(key, doubts.mark_fits(response, key, self.profiles)):
                return f"{key.profile.name!r} follows the responses where {mark!r} says wrong."
            if doubt := doubts.about_key(response, key, self.profiles):
                return doubt
        return None if self.told_response else doubts.about_response(response, key, self.profiles)

    def _in_order_shown(self, response: Profile, key: Key, keys: list[Key]) -> Key | None:
        """None where the options were shuffled, and nothing shows how the key counts."""
        if self.told.reading.options_column or not self.told.has_keys:
            return key
        order, others = self._orders
        if not others:
            is_shuffled = any(map(orders.holds_orders, self.told.free()))
            is_borne_out = key.fit or key.is_related or key.way.form == "text" or self.told_key
            return key if is_borne_out or not is_shuffled else None
        if orders.counts_in(key, keys, response.choices, order, others):
            return key
        moved = (
            orders.in_order_shown(key, response.choices, order, it) for it in self.other_orders
        )
        return next(filter(None, moved), None)

    def interpretations(self, response: Profile | None) -> Iterator[Interpretation]:
        is_told = bool(self.told_key) and not self.other_orders
        candidates = [] if is_told else self.candidate_keys(response)
        for found in self._keys(response, candidates):
            key = self._in_order_shown(response, found, candidates) if response else found
            if key is None:
                self.unordered_key = found.profile.name
                continue
            has_one_way = key.counts_in or not key.profile.key_ways
            ways = [key.way] if has_one_way else key.profile.key_ways
            doubt = self._doubt(response, key) if response else None
            for counting in countings_of(response, key.profile, ways, self.profiles):
                is_called_so = (
                    not response or response is self.told_response or response.says_response
                )
                # Numbers in a text that follow no key were no choices after all.
                if is_called_so or any(counting.response.letters):
                    yield Interpretation(self, response, key, counting, doubt)


def _by_mark(found: list[Interpretation]) -> list[Interpretation]:
    """Each model may have a mark of its own, and one mark may nearly fit several models."""
    fewest: dict[str, int] = {}
    for fit in (each.key.fit for each in found if each.key.fit):
        fewest[fit.mark.name] = min(fit.misses, fewest.get(fit.mark.name, fit.misses))
    best = set(fewest.items())
    confirmed = [
        it for it in found if it.key.fit and (it.key.fit.mark.name, it.key.fit.misses) in best
    ]
    return confirmed or found


def _by_name(found: list[Interpretation]) -> list[Interpretation]:
    responses = list(dict.fromkeys(each.response for each in found if each.response))
    if len(responses) < 2:
        return found
    best = by_name(responses)
    has_enough_rows = len(responses[0].choices) >= ENOUGH_ROWS
    most_read = max(each.coverage for each in responses)
    lacks_options = not any(asked.options for asked in responses[0].asked)
    # The text may answer in words that only the script had the options for.
    may_be_unread = lacks_options or not any(each.length for each in best)
    is_unread = all(each.coverage < TOO_FEW_READ * most_read for each in best)
    if has_enough_rows and may_be_unread and is_unread:
        return found
    return [each for each in found if each.response in best]


def _prose_first(found: list[Interpretation]) -> list[Interpretation]:
    """Letters that are the key for some text are no model's."""
    with_prose = (each for each in found if each.response and not each.response.is_bare)
    keys = {
        each.key.profile for each in with_prose if each.response and each.response.says_response
    }
    return [each for each in found if each.response not in keys]


def are_mirrored(found: list[Interpretation]) -> bool:
    """Whether one reading's responses are the other's keys, so that both give one accuracy."""
    if len(found) != 2 or any(each.doubt for each in found):
        return False
    first, second = (each.counting for each in found)
    if any(each.response and each.response.holds_samples for each in found):
        return False
    is_swapped = first.response.letters == second.key.letters
    is_swapped = is_swapped and second.response.letters == first.key.letters
    # Two columns of letters with no mark may be two models'.
    are_texts = all(each.response and not each.response.is_bare for each in found)
    return is_swapped and (are_texts or bool(found[0].key.fit))


def best_interpretations(views: list[View]) -> list[Interpretation]:
    found: list[Interpretation] = []
    for view in views:
        responses: list[Profile | None] = [None] if view.told.is_references else [*view.runs()]
        own = [each for response in responses for each in view.interpretations(response)]
        found += _by_name(_by_mark(_prose_first(own)))
    if views[1:]:
        found = [each for each in found if each.key.fit or each.key.is_related] or found
    return found
