"""Rows that share an id or a text, and are different questions all the same."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tram_eval.reading import column_names as names
from tram_eval.reading.history.sightings import FILE, Sighting, grouped
from tram_eval.reading.survey.agreement import ENOUGH_ROWS

_GENERIC = 0.1  # Where so many rows ask one thing with different keys, the text is no question.


def conflicts(questions: Sequence[Sequence[Sighting]]) -> list[Sighting]:
    """The rows that ask something else than their question's first row does."""
    return [it for first, *later in questions for it in later if not first.asking.fits(it.asking)]


def are_the_same_questions(questions: Sequence[Sequence[Sighting]]) -> bool:
    """Keys alone show it only if there are many, and they vary."""
    firsts = [each[0].asking for each in questions]
    has_texts = any(asking.text or asking.options for asking in firsts)
    has_varied_keys = len({asking.reference for asking in firsts}) > 1
    is_telling = has_texts or (has_varied_keys and len(firsts) >= ENOUGH_ROWS)
    return is_telling and not conflicts(questions)


def scope_of(sightings: Sequence[Sighting], values: Mapping[str, Counter[str]]) -> str | None:
    """The column, or the file, within which each id is one question.

    `values` counts each column's cells over the whole run.
    """
    for name in sorted(values, key=lambda name: (name == FILE, len(values[name]))):
        counts = values[name]
        is_a_heading = len(counts) > 1 and (name == FILE or 2 * len(counts) <= counts.total() + 1)
        if not is_a_heading or names.REORDERING.are_in(name):
            continue
        parts = grouped(sightings, lambda it, name=name: (it.question, it.traits.get(name)))
        if not conflicts(parts):
            return name
    return None


def texts_tell_apart(questions: Sequence[Sequence[Sighting]]) -> bool:
    """Whether the rows that share an id differ in their texts wherever they differ at all."""
    by_text = (grouped(each, lambda it: it.asking.text or it.detail) for each in questions)
    return not any(map(conflicts, by_text))


def is_generic(keys_by_text: Counter[tuple[int, str]]) -> bool:
    """As "Which picture is brighter?" is, where one text has several keys."""
    kinds_of_key = Counter(text for text, _ in keys_by_text)
    rows = sum(times for (text, _), times in keys_by_text.items() if kinds_of_key[text] > 1)
    return rows > _GENERIC * keys_by_text.total()
