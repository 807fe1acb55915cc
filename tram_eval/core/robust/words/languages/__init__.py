"""The languages whose words are known, and the form of a table. English is read in any response."""

from collections.abc import Iterator

from tram_eval.core.robust.words.languages.arabic import ARABIC
from tram_eval.core.robust.words.languages.bengali import BENGALI
from tram_eval.core.robust.words.languages.chinese import CHINESE
from tram_eval.core.robust.words.languages.dutch import DUTCH
from tram_eval.core.robust.words.languages.english import ENGLISH
from tram_eval.core.robust.words.languages.french import FRENCH
from tram_eval.core.robust.words.languages.german import GERMAN
from tram_eval.core.robust.words.languages.greek import GREEK
from tram_eval.core.robust.words.languages.hebrew import HEBREW
from tram_eval.core.robust.words.languages.hindi import HINDI
from tram_eval.core.robust.words.languages.indonesian import INDONESIAN
from tram_eval.core.robust.words.languages.italian import ITALIAN
from tram_eval.core.robust.words.languages.japanese import JAPANESE
from tram_eval.core.robust.words.languages.korean import KOREAN
from tram_eval.core.robust.words.languages.persian import PERSIAN
from tram_eval.core.robust.words.languages.polish import POLISH
from tram_eval.core.robust.words.languages.portuguese import PORTUGUESE
from tram_eval.core.robust.words.languages.russian import RUSSIAN
from tram_eval.core.robust.words.languages.spanish import SPANISH
from tram_eval.core.robust.words.languages.swahili import SWAHILI
from tram_eval.core.robust.words.languages.thai import THAI
from tram_eval.core.robust.words.languages.turkish import TURKISH
from tram_eval.core.robust.words.languages.ukrainian import UKRAINIAN
from tram_eval.core.robust.words.languages.vietnamese import VIETNAMESE
from tram_eval.core.robust.words.languages.yoruba import YORUBA


class Language:
    """A table opens with its name and script. Each other line is a role or a list, and its entries.

    In an entry `_` is a space, `correct/a/o` is a stem with each ending (`//` adds the bare stem),
    and a last `*` allows any ending. `ordinals`, `cardinals` and `months` are in order, with commas
    between the spellings of one. A `greeting` may open a reply, and a `pleasantry` begins its
    last sentence. `answers` speak of several answers or options, as a heading above a list does.
    """

    def __init__(self, table: str) -> None:
        heading, *self._lines = table.splitlines()
        self.name, self.script = heading.split(", ")

    def entries(self, *kinds: str) -> Iterator[tuple[str, str]]:
        """Each kind and entry, of the given kinds or else of all."""
        for line in self._lines:
            kind, _, entries = line.partition(": ")
            for entry in entries.split() if not kinds or kind in kinds else ():
                stem, *endings = entry.replace("_", " ").split("/")
                yield from ((kind, stem + ending) for ending in endings or [""])

    def in_order(self, kind: str) -> dict[str, int]:
        """Each spelling in a list such as `months`, with its place from 0."""
        listed = (entry.split(",") for _, entry in self.entries(kind))
        return {spelling: place for place, spellings in enumerate(listed) for spelling in spellings}


_TABLES = (
    *(ENGLISH, ARABIC, BENGALI, CHINESE, DUTCH, FRENCH, GERMAN),
    *(GREEK, HEBREW, HINDI, INDONESIAN, ITALIAN, JAPANESE, KOREAN),
    *(PERSIAN, POLISH, PORTUGUESE, RUSSIAN, SPANISH, SWAHILI, THAI),
    *(TURKISH, UKRAINIAN, VIETNAMESE, YORUBA),
)
LANGUAGES = tuple(map(Language, _TABLES))
BASE_LANGUAGE = LANGUAGES[0]
