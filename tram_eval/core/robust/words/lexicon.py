"""Cut a reply into tokens, and give each its role in the languages at hand."""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from tram_eval.core.robust.text.characters import (
    LATIN,
    LAYOUT,
    SPACED,
    UNSPACED,
    composed,
    plain_text,
)
from tram_eval.core.robust.words.languages import BASE_LANGUAGE, LANGUAGES, Language
from tram_eval.core.robust.words.roles import Role, role_named

_TOKENS_KEPT = 50_000
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").search
_PLAIN_WORD = re.compile(f"[{LATIN}]+(?:'t)?|[{SPACED}]+")
# Short classes, since `re` compiles each afresh, and long ones slowly.
_ANY_ENDING = r"[\w\u064b-\u065f\u0900-\u09ff\u200c]*"
_WORD_ENDS = r"(?![^\W\d_]|[\u0300-\u036f\u0900-\u09ff])"

_MARKS = {
    Role.STOP: "。!;",
    Role.ASKS: "?",
    Role.COLON: ":=→⇒➡👉≈–—",
    Role.COMMA: ",、|",
    Role.AND: "&",
    Role.OR: "/",
    Role.OPEN: "(",
    Role.CLOSE: ")",
    Role.RIGHT: "✓✔✅☑⭕○〇",
    Role.WRONG: "❌✗✘✕",
    Role.NUMBER: "+^×<",
}
ROLE_OF_MARK = {mark: role for role, marks in _MARKS.items() for mark in marks}
ROLE_OF_MARK |= dict.fromkeys(("no.", "nr."), Role.FILLER)
_NUMBER_SIGN = r"n[or]\.(?= ?\d)"
_STYLE_TAG = re.compile(r"</?(?:[biu]|strong|em|span|code|mark|font|sub|sup)\b")
_NAMES_A_BOX = re.compile("begin_of_box|conclusion|decision|<final>")
_NOT_AN_ANSWER = re.compile("reason|expla|analy|confid|think|justif|wrong|incorrect|other|option?s")
KEY = r"""["'][^\W\d][\w -]{1,30}\\?["'] ?:"""  # In JSON.
TAG = r"<(?:[biup]>(?=[^<]{0,300}</)|[/|]?[^\W\d][\w|:-]{1,30}(?: \w+=[^<>]{1,60})?/?>|/\w>)"
_MARKUP = (
    rf"(?:[{{,\n]\s*|^)\\?{KEY}|\n\s*|\\[a-z]+|\.\.+|\.(?![a-z\d])|-+>|(?<!\S)-+ |{TAG}"
    r"|\[x\](?= \W{0,3}\w[.)])|\[/\w{1,20}\]|\d+(?:[.:]\d+|,\d{3}(?!\d))*"
)


def _unaccented(word: str) -> str:
    decomposed = unicodedata.normalize("NFD", word)
    return re.sub("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]", "", decomposed)


def spellings(entry: str) -> set[str]:
    """An entry as it may be typed: where that is safe, with no accents too."""
    entry = plain_text(composed(entry)).lower()
    is_safe = not _IS_UNSPACED(entry) and len(_unaccented(entry)) > 3
    return {entry, _unaccented(entry)} if is_safe else {entry}


def in_every_language(kind: str) -> Iterator[str]:
    """All spellings of the tables' entries of one kind."""
    for language in LANGUAGES:
        for _, entry in language.entries(kind):
            yield from spellings(entry)


def _longest_of(texts: list[str]) -> str:
    """A pattern that branches at each letter, since `re` tries a list's members one by one."""
    if len(texts) == 1:
        return re.escape(texts[0])
    rests: dict[str, list[str]] = {}
    for text in filter(None, texts):
        rests.setdefault(text[0], []).append(text[1:])
    branches = "|".join(re.escape(first) + _longest_of(rest) for first, rest in rests.items())
    return f"(?:{branches})?" if "" in texts else f"(?:{branches})"


def any_of(entries: Iterable[str]) -> str:
    """A pattern for whole entries, longest first, and grouped by first letter for speed."""
    by_letter: dict[tuple[str, str], list[str]] = {}
    for entry in sorted(set(entries), key=lambda each: (-len(each), each)):
        ending = _WORD_ENDS if _PLAIN_WORD.fullmatch(entry[-1]) else ""
        ending = _ANY_ENDING if entry[-1] == "*" else ending
        by_letter.setdefault((entry[0], ending), []).append(entry[1:].removesuffix("*"))
    groups = (
        f"{re.escape(first)}{_longest_of(rests)}{ending}"
        for (first, ending), rests in sorted(by_letter.items(), key=lambda group: bool(group[0][1]))
    )
    return f"(?:{'|'.join(groups) or '(?!)'})"


@functools.cache
def vocabulary(language: Language) -> dict[str, str]:
    return {
        spelling: role
        for kind, entry in language.entries()
        if (role := role_named(kind)) is not None
        for word in (entry.split(",") if kind in ("ordinals", "cardinals") else [entry])
        for spelling in spellings(word)
    }


class _Remembered(dict[str, str]):
    """A cache that is as quick as a dict, since it is asked for every token."""

    def __init__(self, work_out: Callable[[str], str]) -> None:
        self.work_out = work_out

    def __missing__(self, token: str) -> str:
        if len(self) > _TOKENS_KEPT:
            self.clear()
        role = self[token] = self.work_out(token)
        return role


class Lexicon:
    """The words of English, and of the languages that a reply shows. A later language wins."""

    def __init__(self, languages: tuple[Language, ...]) -> None:
        self.languages = languages
        self.is_greek = any(each.script == "greek" for each in languages)
        self.roles: dict[str, str] = {}
        self.places: dict[str, int] = {}  # The words for a position.
        for language in (BASE_LANGUAGE, *languages):
            self.roles |= vocabulary(language)
            for kind in ("ordinals", "cardinals"):
                for word, place in language.in_order(kind).items():
                    self.places |= dict.fromkeys(spellings(word), place)
        self.places["last"] = -1
        # Unlike the English "a", these stand before the word for an option: "A alternativa".
        self.articles = {
            word for each in languages for word, role in vocabulary(each).items() if not role
        }
        stems = [entry for entry in self.roles if entry[-1] == "*"]
        self._stems = sorted((stem[:-1] for stem in stems), key=len, reverse=True)
        phrases = [each for each in self.roles if not _PLAIN_WORD.fullmatch(each.removesuffix("*"))]
        # In an unspaced script, three or more characters that start no known word are one token.
        starts = "".join({each[0] for each in phrases if _IS_UNSPACED(each[0])})
        unknown = f"(?:(?![{starts}])[{UNSPACED}]){{3,}}|" if starts else ""
        self.token = re.compile(
            rf"(?![ *_`$#}}])(?:{_NUMBER_SIGN}|{any_of(phrases)}|[{LATIN}][{LATIN}\d]*(?:'t\b)?"
            rf"|{_MARKUP}|[{SPACED}]+|{unknown}[^\s{{])"
        )
        self.role_of = _Remembered(self._role_of).__getitem__

    def words(self, *roles: str) -> str:
        """A pattern for any word of these roles."""
        return any_of(word for word, role in self.roles.items() if role in roles)

    def _role_of(self, token: str) -> str:
        if (role := self.roles.get(token, ROLE_OF_MARK.get(token))) is not None:
            return role
        if token[0].isdigit():
            return Role.NUMBER
        if token[0].isalpha():
            word = token if token.isascii() else _unaccented(token)
            stem = next((stem for stem in self._stems if token.startswith(stem)), None)
            if stem:
                return self.roles[stem + "*"]
            return self.roles.get(word, Role.WORD) if len(word) > 3 else Role.WORD
        return self._role_of_markup(token)

    def _role_of_markup(self, token: str) -> str:
        if token[0] == "\\" and token[1:]:
            return Role.FILLER if re.fullmatch(rf"{LAYOUT}|\\[dt]?frac", token) else Role.NUMBER
        if token[-1] == ":":
            return Role.LINE + (Role.FIELD if self._names_answer(token) else Role.WORD + Role.COLON)
        if token == "[x]":  # A ticked box before a label.
            return Role.RIGHT
        if token[0] in "<[" and token[1:]:
            if _STYLE_TAG.match(token):
                return Role.FILLER
            is_a_box = _NAMES_A_BOX.search(token) or self._names_answer(token)
            return Role.BOX if is_a_box and token[1] != "/" else Role.LINE
        if token[0] == "-" and token[1:]:
            return Role.COLON
        return Role.LINE if token[0] == "\n" else Role.STOP if token == "." else Role.FILLER

    def _names_answer(self, key: str) -> bool:
        name = re.sub(r"[\W_]+", " ", key)
        roles = set(map(self.role_of, self.token.findall(name)))
        is_named = roles & {Role.ANSWER, Role.OPTION} or "answer" in name or "solution" in name
        is_another = roles & {Role.OTHER, Role.WRONG, Role.NOT} or _NOT_AN_ANSWER.search(name)
        return bool(is_named and not is_another)


lexicon_of = functools.lru_cache(maxsize=32)(Lexicon)
