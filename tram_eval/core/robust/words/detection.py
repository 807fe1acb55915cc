"""Quick looks at a reply, with no tokens: which languages it is in, and where its cues stand."""

import functools
import re
import string
from collections import Counter

from tram_eval.core.robust.words.languages import BASE_LANGUAGE, LANGUAGES, Language
from tram_eval.core.robust.words.lexicon import (
    KEY,
    ROLE_OF_MARK,
    TAG,
    Lexicon,
    any_of,
    lexicon_of,
    vocabulary,
)
from tram_eval.core.robust.words.roles import Role

# Each script's letters, and how many in a row show a language. Fewer are symbols.
_SCRIPTS = {
    "greek": ("\u0386-\u03ce", 4),
    "cyrillic": ("\u0400-\u04ff", 2),
    "hebrew": ("\u05d0-\u05ea", 1),
    "arabic": ("\u0620-\u06d3", 1),
    "devanagari": ("\u0900-\u097f", 1),
    "bengali": ("\u0980-\u09ff", 1),
    "thai": ("\u0e00-\u0e7f", 1),
    "kana": ("\u3040-\u30ff", 1),
    "han": ("\u4e00-\u9fff", 1),
    "hangul": ("\uac00-\ud7af", 1),
}
_ASCII_LETTERS = bytes(code if 97 <= code <= 122 else 32 for code in range(256))
_ANY_LETTERS = _ASCII_LETTERS[:128] + bytes(range(128, 256))
_COMMON = (
    b"a an and are as at be by for i in is it of on that the this to was we which with".split()
)
_ACCENTED = re.compile("[ß-öø-ɏ\u1e00-\u1eff]")
# Words of other tables that English has too, and short ones that it has not.
_ALSO_ENGLISH = (
    "exact moment proposition propositions affirmation affirmations finale premier prima "
    "definitive falls premiere primer anterior pardon rectification attends corrects"
)
_NOT_ENGLISH = "ist est jibu soru opsi donc jadi jest dus niet"
_LETTERS = frozenset(string.ascii_lowercase)
_IN_A_WORD = _LETTERS | {"\\"}
KEY_END = re.compile(r""":(?:(?<=["'].)|(?<=["'] .))""")  # A colon after a quote.
# Each has a quick look that comes first.
_MARKUP_OF = {Role.FIELD: (KEY_END, re.compile(KEY)), Role.BOX: (re.compile("<"), re.compile(TAG))}


def split(lowered: str) -> list[bytes]:
    """Bytes are split many times as fast as a pattern finds words."""
    return lowered.encode("ascii", "replace").translate(_ASCII_LETTERS).split()


@functools.cache
def english_keys() -> dict[str, bytes]:
    """The rarest word of each entry, unless nearly every reply has it."""
    english = vocabulary(BASE_LANGUAGE)
    uses = Counter(word for entry in english for word in split(entry))
    keys = {
        entry: min(split(entry), key=lambda word: (word in _COMMON, -min(len(word), 4), uses[word]))
        for entry in english
    }
    return {entry: key for entry, key in keys.items() if key not in _COMMON}


@functools.cache
def _watched() -> frozenset[bytes]:
    return frozenset([*english_keys().values(), *language_markers()])


def cue_words(lowered: str) -> frozenset[bytes]:
    """Those that may be part of an English cue, or that show another language."""
    words = _watched().intersection(split(lowered))
    if not lowered.isascii() and _ACCENTED.search(lowered):
        accented = lowered.encode("utf-8", "replace").translate(_ANY_LETTERS).split()
        # A piece of a word shows no language.
        return words.difference(language_markers()) | _watched().intersection(accented)
    return words


@functools.cache
def language_markers() -> dict[bytes, list[Language]]:
    """The words that show a language in the Latin script."""
    english = {*" ".join(vocabulary(BASE_LANGUAGE)).split(), *_ALSO_ENGLISH.split()}
    markers: dict[bytes, list[Language]] = {}
    for language in LANGUAGES:
        known = vocabulary(language) if language.script == "latin" else {}
        for word in set(" ".join(known).split()) - english:
            is_long = len(word) > 4 and word in known if word.isascii() else len(word) > 2
            if is_long or word in _NOT_ENGLISH.split():
                markers.setdefault(word.encode(), []).append(language)
    return markers


@functools.lru_cache(maxsize=64)
def _other_script(seen: tuple[str, ...]) -> re.Pattern[str]:
    unseen = {name: each for name, each in _SCRIPTS.items() if name not in seen}
    runs = (
        f"(?P<{name}>(?<=[{chars}])[{chars}]{{{n - 1}}})" for name, (chars, n) in unseen.items()
    )
    return re.compile(
        f"[\uffff{''.join(chars for chars, _ in unseen.values())}](?:{'|'.join(runs)})"
    )


def _scripts_in(lowered: str) -> set[str]:
    seen: tuple[str, ...] = ()
    at = 0
    while (match := _other_script(seen).search(lowered, at)) and match.lastgroup:
        seen, at = (*seen, match.lastgroup), match.end()
    return {*seen} - {"han"} if "kana" in seen else {*seen}


def lexicon_for(lowered: str, words: frozenset[bytes]) -> Lexicon:
    """Take the Latin language that most words show, and the language of each other script."""
    languages: tuple[Language, ...] = ()
    if words and (shown := language_markers().keys() & words):
        votes = Counter(language for word in shown for language in language_markers()[word])
        most = max(votes.values())
        languages = tuple(each for each in LANGUAGES if votes.get(each) == most)
    if not lowered.isascii() and (scripts := _scripts_in(lowered)):
        languages += tuple(each for each in LANGUAGES if each.script in scripts)
    return lexicon_of(languages)


class Cues:
    def __init__(self, lexicon: Lexicon, roles: str) -> None:
        self.roles, self.role_of, keys = roles, lexicon.role_of, english_keys()
        wanted = [word for word, role in lexicon.roles.items() if role and role in roles]
        # An English cue is looked for only in a reply that has its rarest word.
        self.english: dict[bytes, list[str]] = {}
        for cue in filter(keys.__contains__, wanted):
            self.english.setdefault(keys[cue], []).append(cue)
        self.rarest = frozenset(self.english)
        others = [cue for cue in wanted if cue not in keys]
        others += [mark for mark, role in ROLE_OF_MARK.items() if role and role in roles]
        # In an unspaced script, a cue may be the start of another word: 选 of 选项.
        longer = [
            each for each in lexicon.roles if not each.isascii() and each.startswith(tuple(others))
        ]
        self.others = re.compile(any_of(others + longer)) if others else None
        self.has_ascii_others = any(map(str.isascii, others))
        self.go_by_words = not self.has_ascii_others and Role.LABEL not in roles
        self.markup = [(role, *each) for role, each in _MARKUP_OF.items() if role in roles]

    def places(self, lowered: str, words: frozenset[bytes], after: int) -> list[int]:
        found = []
        for word in self.rarest & words:
            for cue in self.english[word]:
                at = after - 1
                while (at := lowered.find(cue, at + 1)) >= 0:
                    end = at + len(cue)
                    is_inside = lowered[at - 1 : at] in _IN_A_WORD and cue[0] != "\\"
                    if not is_inside and lowered[end : end + 1] not in _LETTERS:
                        found.append(at)
        if self.others and (self.has_ascii_others or not lowered.isascii()):
            matches = self.others.finditer(lowered, after)
            found += [
                each.start() for each in matches if (self.role_of(each[0]) or "?") in self.roles
            ]
        for role, sign, pattern in self.markup:
            if sign.search(lowered):
                matches = pattern.finditer(lowered, after)
                found += (each.start() for each in matches if role in self.role_of(each[0]))
        return found


cues_for = functools.lru_cache(maxsize=512)(Cues)
