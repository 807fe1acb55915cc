"""Tell which languages a reply is in, and where its cues stand, from one pass over its words."""

import functools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Set

from tram_eval.core.robust.words.languages.english import ENGLISH
from tram_eval.core.robust.words.languages.known import LANGUAGES
from tram_eval.core.robust.words.languages.language import Language
from tram_eval.core.robust.words.lexicon import BOX_MACROS, Lexicon, any_of, lexicon_of, vocabulary
from tram_eval.core.robust.words.roles import Role

# A sentence with none of these, and no label that is set off, says nothing of any option.
_CUE_ROLES = Role.ANSWER + Role.BOX + Role.OPTION + Role.COUNTER + Role.CHOOSE + Role.CHOOSE_AFTER
_CUE_ROLES += Role.RIGHT + Role.WRONG + Role.REVISE + Role.RECAP
STATING = frozenset((Role.ANSWER, Role.BOX, Role.CHOOSE, Role.CHOOSE_AFTER))
_SCRIPTS = {
    "greek": re.compile("[\u0386-\u03ce]{4}"),  # Fewer are symbols.
    "cyrillic": re.compile("[\u0400-\u04ff]{2}"),
    "hebrew": re.compile("[\u05d0-\u05ea]"),
    "arabic": re.compile("[\u0620-\u06d3]"),
    "devanagari": re.compile("[\u0900-\u097f]"),
    "bengali": re.compile("[\u0980-\u09ff]"),
    "thai": re.compile("[\u0e00-\u0e7f]"),
    "kana": re.compile("[\u3040-\u30ff]"),
    "han": re.compile("[\u4e00-\u9fff]"),
    "hangul": re.compile("[\uac00-\ud7af]"),
}
_OTHER_SCRIPT = re.compile("[\u0400-\u0e7f\u3040-\ud7af]|[\u0386-\u03ce]{4}")
_TICK = re.compile("[✓✔✅❌✗]")
_LETTERS_ONLY = bytes(code if chr(code).isalpha() or code > 127 else 32 for code in range(256))
# Words of other tables that English has too, and short ones that it has not.
_ALSO_ENGLISH = (
    "exact moment proposition propositions affirmation affirmations finale premier prima "
    "definitive falls premiere primer anterior pardon rectification attends corrects"
)
_COMMON = (
    b"a above all answer answers for high i in large likely long low me my of on out possible "
    b"short small the to was we will with would"
)
_NOT_ENGLISH = "ist est jibu soru opsi donc jadi jest dus niet"


def _words(lowered: str) -> list[bytes]:
    return lowered.encode("utf-8", "replace").translate(_LETTERS_ONLY).split()


@functools.cache
def _markers() -> dict[bytes, list[Language]]:
    """The words that show a language in the Latin script."""
    english = {*" ".join(vocabulary(ENGLISH)).split(), *_ALSO_ENGLISH.split()}
    markers: dict[bytes, list[Language]] = {}
    for language in LANGUAGES:
        known = vocabulary(language) if language.script == "latin" else {}
        for word in set(" ".join(known).split()) - english:
            is_long = len(word) > 4 and word in known if word.isascii() else len(word) > 2
            if is_long or word in _NOT_ENGLISH.split():
                markers.setdefault(word.encode(), []).append(language)
    return markers


@functools.cache
def _english_cues() -> dict[bytes, list[tuple[str, str]]]:
    """Each cue and its role, under the cue's rarest word."""
    roles = vocabulary(ENGLISH) | dict.fromkeys((*BOX_MACROS, "box"), Role.BOX)
    cues: dict[bytes, list[tuple[str, str]]] = {}
    for cue, role in roles.items():
        if role and role in _CUE_ROLES and not cue.startswith("answer"):
            rarest = min(_words(cue), key=lambda word: (word in _COMMON.split(), -len(word)))
            cues.setdefault(rarest, []).append((cue, role))
    return cues


@functools.cache
def _watched() -> frozenset[bytes]:
    return frozenset([*_english_cues(), *_markers()])


def telling_words(lowered: str) -> frozenset[bytes]:
    """The words that belong to a cue, or that show a language."""
    return _watched().intersection(_words(lowered))


def lexicon_for(lowered: str, words: Set[bytes]) -> Lexicon:
    """Take the language of each other script, and the Latin one that most words show."""
    markers, languages = _markers(), []
    if shown := markers.keys() & words:
        votes = Counter(language for word in shown for language in markers[word])
        languages = [each for each in LANGUAGES if votes[each] == max(votes.values())]
    if not lowered.isascii() and _OTHER_SCRIPT.search(lowered):
        scripts = {name for name, pattern in _SCRIPTS.items() if pattern.search(lowered)}
        scripts -= {"han"} if "kana" in scripts else set()
        languages += [each for each in LANGUAGES if each.script in scripts]
    return lexicon_of(tuple(languages))


@functools.cache
def _foreign_cues(languages: tuple[Language, ...]) -> re.Pattern[str]:
    roles = (item for language in languages for item in vocabulary(language).items())
    return re.compile(any_of(cue for cue, role in roles if role and role in _CUE_ROLES))


def cues_in(lowered: str, words: Collection[bytes], lexicon: Lexicon) -> Iterator[tuple[int, str]]:
    """The place and role of each cue. It may find one too many, inside a longer word."""
    english = _english_cues()
    # "answer" may be part of a longer name, as in "finalAnswer".
    for cue, role in (
        ("answer", Role.ANSWER),
        *(each for word in words for each in english.get(word, ())),
    ):
        at = -1
        while (at := lowered.find(cue, at + 1)) >= 0:
            before = lowered[at - 1 : at]
            if cue == "answer" or role == Role.BOX or not (before.isalpha() or before == "\\"):
                yield at, role
    if lexicon.languages:
        for match in _foreign_cues(lexicon.languages).finditer(lowered):
            yield match.start(), lexicon.role_of(match[0])
    if not lowered.isascii():
        yield from ((match.start(), Role.RIGHT) for match in _TICK.finditer(lowered))


@functools.cache
def _only_a_verdict(lexicon: Lexicon) -> re.Pattern[str]:
    """A word such as "correct" that ends its clause, as it never does in a statement."""
    right, filler = (lexicon.words(role) for role in (Role.RIGHT, Role.FILLER))
    return re.compile(rf"{right} ?{filler}?[*_)]*(?:[.。!;,]|\Z)")


@functools.cache
def _own_option(lexicon: Lexicon) -> re.Pattern[str]:
    """As in "my choice is" and the key of {"choice": "B"}."""
    return re.compile(rf"""{lexicon.words(Role.FINAL)}|\w["'] ?:|\w>""")


def could_state(lexicon: Lexicon, lowered: str, at: int, role: str) -> bool:
    """Whether a cue could be part of a statement, such as "the best option is"."""
    if role == Role.RIGHT:
        return not _only_a_verdict(lexicon).match(lowered, at)
    if role == Role.OPTION:
        return bool(_own_option(lexicon).search(lowered, max(0, at - 16), at + 16))
    return role in STATING


@functools.cache
def refusals(lexicon: Lexicon) -> re.Pattern[str]:
    return re.compile(f"(?<![a-z]){lexicon.words(Role.REFUSE, Role.NONE)}")
