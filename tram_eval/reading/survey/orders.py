"""Where options stand in two orders, see which of them a key counts in."""

from collections.abc import Sequence

from tram_eval.core.answer import LETTERS, Options
from tram_eval.core.rows import comparable
from tram_eval.reading.key_cells import moved_letters, numbers_in
from tram_eval.reading.survey.agreement import NEARLY_ALL, Letters, agreement, are_related, share_of
from tram_eval.reading.survey.keys import Key
from tram_eval.reading.survey.option_columns import OptionSet
from tram_eval.reading.survey.sample import Column

Order = Sequence[Options]  # Each row's options.


def _texts_named(letters: Letters, order: Order) -> list[str | None]:
    by_letter = (dict(zip(LETTERS, comparable(options), strict=False)) for options in order)
    return [texts.get(letter or "") for letter, texts in zip(letters, by_letter, strict=True)]


def _name_the_same(own: Key, own_order: Order, other: Key, other_order: Order) -> bool:
    texts = _texts_named(own.way.letters, own_order)
    other_texts = _texts_named(other.way.letters, other_order)
    differ = agreement(own.way.letters, other.way.letters) < 1
    return differ and agreement(texts, other_texts) == 1


def is_of_another_order(
    key: Key, keys: Sequence[Key], order: Order, others: Sequence[Order]
) -> bool:
    """Whether it names there the option that another key names here."""
    if key.way.form == "text":
        return False
    pairs = ((other_order, own) for other_order in others for own in keys)
    return any(_name_the_same(key, other_order, own, order) for other_order, own in pairs)


def _follows_where_moved(own: Letters, rival: Letters, chosen: Letters) -> bool:
    """Only the rows whose right option has moved can tell."""
    moved = [letter if letter != other else None for letter, other in zip(own, rival, strict=True)]
    return are_related(moved, chosen)


def _moved(letters: Letters, source: Order, target: Order) -> Letters:
    return list(map(moved_letters, letters, source, target))


def counts_in(
    key: Key, keys: Sequence[Key], chosen: Letters, order: Order, others: Sequence[Order]
) -> bool:
    """Whether something shows that the key counts in this order, and not in another."""
    if key.way.form == "text" or key.fit:
        return True
    if any(_name_the_same(key, order, twin, other) for other in others for twin in keys):
        return True
    own = key.way.letters
    rivals = (_moved(own, other, order) for other in others)
    return all(agreement(own, it) == 1 or _follows_where_moved(own, it, chosen) for it in rivals)


def in_order_shown(key: Key, chosen: Letters, order: Order, other: OptionSet) -> Key | None:
    """The key moved from the other order, where the responses follow it only then."""
    letters = _moved(key.way.letters, other.rows, order)
    if not _follows_where_moved(letters, key.way.letters, chosen):
        return None
    return key._replace(way=key.way._replace(letters=letters), is_related=True, counts_in=other)


def holds_orders(column: Column) -> bool:
    """Whether its cells are as [2, 0, 3, 1], by which a script shuffled the options."""
    orders = [numbers for numbers in map(numbers_in, column.cells) if numbers[2:]]
    are_orders = [sorted(it) == list(range(min(it), min(it) + len(it))) for it in orders]
    are_in_most_rows = len(orders) >= NEARLY_ALL * len(column.cells)
    return are_in_most_rows and share_of(are_orders) == 1 and len(set(orders)) > 2
