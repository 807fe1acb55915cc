"""The labels that the model saw, and the place that each stands for."""

import functools
import re
import string
from collections.abc import Collection
from typing import NamedTuple

from tram_eval.core.answer import Labels
from tram_eval.core.robust.text.characters import LAYOUT, plain_text

# Labels in their script's usual order. With none declared, each is read by its place here.
USUAL_ORDERS = (
    *("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮", "❶❷❸❹❺❻❼❽❾❿", "➀➁➂➃➄", "⑴⑵⑶⑷⑸", "ⓐⓑⓒⓓⓔⓕⓖⓗⓘⓙ", "абвгд", "אבגדה"),
    *("কখগঘঙ", "कखगघङ", "अबसद", "กขคงจ", "가나다라마", "㉠㉡㉢㉣㉤", "アイウエオ", "ابجده"),
    ("الف", "ب", "ج", "د", "هـ"),
)
_GREEK_ORDER = "αβγδε"  # Outside Greek text these are symbols.
# Cyrillic and Greek capitals, and the Latin ones that they look like, all in lower case.
_LOOKS_LIKE = dict(zip("авсеαβε", "abceabe", strict=True))
_FOREIGN = "".join(each for order in USUAL_ORDERS for each in order if len(each) == 1) + "се"
FOREIGN_LABELS = _FOREIGN + _FOREIGN.upper() + _GREEK_ORDER.upper()
FIRST_WORD = re.compile(rf"(?:{LAYOUT}|\W){{0,40}}(?:(?:an?|the|on|at|in|between|from) )?(\w+)")
_LAST_WORD = re.compile(r"\W{0,12}(\w+)")  # It reads the text backwards.


class Labelling(NamedTuple):
    size: int
    places: dict[str, int]  # By token, in lower case. A place may lie past the last option.
    declared: frozenset[str]
    uncertain: frozenset[str]  # These look like a label of another place.
    characters: str  # A token with no others may be a position, or several labels run together.
    sign: re.Pattern[str]  # It finds a label that needs no cue, in text that keeps its case.

    def set_off(self, cased: str, start: int, end: int, multiple: bool = False) -> list[int]:
        """Where labels stand that need no cue: marked, or at either end of the reply."""
        found = [match.end() - 1 for match in self.sign.finditer(cased, start, end)]
        ends = [first.span(1)] if (first := FIRST_WORD.match(cased[:80].lower())) else []
        if last := _LAST_WORD.match(cased[:-25:-1]):
            ends.append((len(cased) - last.end(1), len(cased) - last.start(1)))
        inside = (each for each in ends if start <= each[0] < end)
        return found + [at for at, to in inside if self._is_label(cased[at:to], multiple)]

    def _is_label(self, word: str, multiple: bool) -> bool:
        if (lowered := word.lower()) in self.places:
            return self.places[lowered] < self.size
        return (multiple or word.isupper()) and all(map(self.places.__contains__, lowered))


@functools.lru_cache(maxsize=256)
def labelling_for(labels: Labels, count: int, is_greek: bool) -> Labelling:
    """`count` is the number of options."""
    places = {letter: place for place, letter in enumerate(string.ascii_lowercase)}
    for order in (*USUAL_ORDERS, _GREEK_ORDER * is_greek):
        places |= {label: place for place, label in enumerate(order)}
    places |= {twin: places[_LOOKS_LIKE[twin]] for twin in "все"}
    declared = {plain_text(label).lower(): place for place, label in enumerate(labels or ())}
    uncertain = set() if "в" in declared else {"в"}
    for foreign, latin in _LOOKS_LIKE.items():
        if foreign in declared and latin not in declared and places[latin] != declared[foreign]:
            places[latin] = declared[foreign]
            uncertain.add(latin)
    if all(map(str.isdecimal, declared)) and declared:  # Numbers may come in circles.
        places |= {each: declared.get(str(n), count) for n, each in enumerate(USUAL_ORDERS[0], 1)}
    places |= declared
    inside = "".join(each for each, place in places.items() if len(each) == 1 and place < count)
    return Labelling(
        count,
        places,
        frozenset(declared),
        frozenset(uncertain),
        inside + string.digits,
        _sign(places, declared, count),
    )


def _sign(places: Collection[str], declared: Collection[str], count: int) -> re.Pattern[str]:
    small = f"a-{string.ascii_lowercase[count - 1]}"
    foreign = "".join(each + each.upper() for each in places if not each[1:] and not each.isascii())
    # One class comes first, which `re` scans for quickly. Each of these then looks back at it.
    capital = (
        r"(?<=[A-Z])(?<![A-Za-z\d\\^°].)(?<![\w}][_(\[].)(?<![_^]\{.)(?<!\d .)"
        r"(?:(?=[)\]:*]|[.!,](?!\w)|[ \r]*(?:\n|\Z|</)| because| ?[^\0-\u036f\u2000-\u2bff])"
        r"|(?<=[\n*(\[>].)(?![\w ^]{2}))"
    )
    bracketed = rf"(?:(?<=[\s*][{small}]\))|(?<=\W\([{small}]\)))(?! [\w$\\])"
    item = (
        rf"(?<=\n)[ *#(-]{{0,6}}(?:[{small}](?:[.:*)]| ?[^\0-\u036f]|\s*\n)"
        rf"|[{small.upper()}]\b(?! [a-z=]))"
    )
    other_script = rf"(?<=[{foreign}])(?<![^\W\d].)(?![^\W\d]{{4}})"
    signs = rf"[{small.upper()})\n{foreign}](?:{capital}|{bracketed}|{item}|{other_script})"
    own = "|".join(map(re.escape, declared))
    return re.compile(signs + rf"|(?<![A-Za-z\d])(?i:{own})(?![A-Za-z\d])" * bool(own))
