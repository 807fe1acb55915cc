"""Find the options that name other options, and so would mean something else if any moved."""

import itertools
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from tram_eval.core.answer import LETTERS
from tram_eval.core.robust import LANGUAGES


class _AllBefore(NamedTuple):
    """The two halves of "all of the above" or "none of the above", as patterns."""

    how_many: str
    above: str


# A word's start is enough, as most of these languages inflect.
_ALL_BEFORE = {
    "Arabic": _AllBefore("كل|جميع|لا شيء|ليس|أي|كلا", "سبق|السابق|أعلاه|ذكر"),
    "Bengali": _AllBefore("সব|সকল|কোনো|কোন|উভয়", "উপরের|উপরোক্ত|ওপরের"),
    "Chinese": _AllBefore(
        "都|均|皆|全|所有|无|無|没有|沒有", r"(?<!\w)以上|[有部]以上|上述|上列|前述"
    ),
    "Dutch": _AllBefore("al|geen|beide", "bovenstaand|bovengenoemd|voorgaand|hierboven"),
    "English": _AllBefore(
        r"^\W*(?:all|none|neither|both|any|either)\b",
        r"^\W*\w+(?: of)?(?: the)? (?:above|preceding|previous|foregoing)\b",
    ),
    "French": _AllBefore("tou[st]|aucun|les deux", "ci-dessus|précédent|précède|susmentionn"),
    "German": _AllBefore("alle|kein|nichts|beide", "oben|obig|genannt|vorherig|vorstehend"),
    "Greek": _AllBefore("όλ|καν[έε]|καμ[ίι]|τίποτ", "παραπάνω|ανωτέρω|προηγούμεν"),
    "Hebrew": _AllBefore("כל|אף|שתי|שני", 'לעיל|הנ["״]ל|הקודמ|למעלה'),
    "Hindi": _AllBefore("सभी|सब|कोई|दोनों", "उपरोक्त|उपर्युक्त|ऊपर"),
    "Indonesian": _AllBefore("semua|tidak ada|bukan|kedua", "di ?atas|sebelumnya"),
    "Italian": _AllBefore("tutt|nessun|entramb", "precedent|sopra|suddett"),
    "Japanese": _AllBefore("すべて|全て|全部|いずれ|どれ|両方|以外", r"上記|前述|上述|^以上|^上の"),
    "Korean": _AllBefore("모두|모든|전부|어느|없|아님|둘 다", r"^위|상기|^이상|앞의"),
    "Persian": _AllBefore("همه|تمام|هیچ|هر دو", "فوق|بالا|موارد"),
    "Polish": _AllBefore("wszystk|żad|nic|ob[ai]", "powyż|poprzedni|wymienion"),
    "Portuguese": _AllBefore("tod[ao]s|tudo|nenhum|amb[ao]s", "anteriores|acima"),
    "Russian": _AllBefore("вс[еёя]|ни|оба", "выше|перечисленн|предыдущ|указанн"),
    "Spanish": _AllBefore("tod[ao]|ningun|nada|amb[ao]s", "anterior|arriba"),
    "Swahili": _AllBefore("[yzvw]y?ote|hakuna", "hapo juu|yaliyotajwa|zilizotajwa"),
    "Thai": _AllBefore("ทั้งหมด|ทุก|ไม่มี|ไม่ใช่", "ข้างต้น|ที่กล่าวมา|ด้านบน"),
    "Turkish": _AllBefore("hepsi|tümü|hiçbiri|her ikisi", "yukarıda"),
    "Ukrainian": _AllBefore("[ув]с[еі]|жод|нічого|обид", "вище|перелічен|перерахован|попередн"),
    "Vietnamese": _AllBefore("tất cả|không|cả", r"(?:trên|kể trên)(?:\W*$| đều| là| đúng)"),
    "Yoruba": _AllBefore("gbogbo|k[òo] s[íi]", "l[óo]k[èe]"),
}
_LONGEST_PHRASE = 60  # Characters. A longer text with such words is a sentence of its own.
_UNSPACED = {"Arabic", "Chinese", "Hebrew", "Japanese", "Korean", "Thai"}  # Or with prefixes.
_BY_PLACE = re.compile(
    r"\b(?:first|second|third|last|previous|next) (?:two )?(?:option|choice|answer)s?\b"
    r"|\bof the (?:above|below|following)\b|\b(?:options?|choices?) (?:above|below)\b"
    r"|\bsame as \(?(?-i:[A-J])\b",
    re.IGNORECASE,
)
_LATIN = "A-Za-zÀ-ɏḀ-ỿ"
# Neither part of a word or a number, nor of an abbreviation such as "B.C.".
_LONE_LETTER = re.compile(rf"(?<![{_LATIN}\d.'’°])[A-Za-z](?![{_LATIN}\d'’]|[.-][{_LATIN}\d])")
_FORMULA = re.compile(r"[\d$\\=<>^_{}|~*∨∧⊃≡]")
_LIST_MARK = re.compile(r"[\s()]*[,+&/、،・][\s()]*")
_SHORT = 30  # Characters. In so short a text, any word or two between labels may join them.
_RUN_OF_LETTERS = re.compile(rf"\W*([A-Z]{{2,}})(?:\W*$|(?![{_LATIN}])[^\W\d])")


@cache
def _all_before_patterns() -> list[list[re.Pattern[str]]]:
    patterns = []
    for language, halves in _ALL_BEFORE.items():
        start = "" if language in _UNSPACED else r"(?<!\w)"
        normal = (unicodedata.normalize("NFKC", half) for half in halves)
        patterns.append([re.compile(f"{start}(?:{half})", re.IGNORECASE) for half in normal])
    return patterns


def _means_all_before(text: str) -> bool:
    clause = text.partition(",")[0]
    if len(clause) > _LONGEST_PHRASE:
        return False
    patterns = _all_before_patterns()
    return any(how_many.search(clause) and above.search(clause) for how_many, above in patterns)


@cache
def _words(*roles: str) -> frozenset[str]:
    entries = itertools.chain(*(language.entries(*roles) for language in LANGUAGES))
    return frozenset(word.removesuffix("*") for _, word in entries) - {""}


def _is_named_as_an_option(text: str, letter: re.Match[str]) -> bool:
    """As in "option A" and "A only"."""
    if not letter[0].isupper() or letter[0] == "I":
        return False
    word_before = text[: letter.start()].strip(" (").lower().rpartition(" ")[2]
    rest = text[letter.end() :].strip(" ).。").lower()
    roles = ("option", "answer", "final") if len(text) <= _SHORT else ("option", "answer")
    return not _words(*roles).isdisjoint({word_before, rest})


def _are_joined(text: str, first: re.Match[str], second: re.Match[str]) -> bool:
    if first[0] == second[0] or first[0].isupper() != second[0].isupper():
        return False
    between = text[first.end() : second.start()]
    words = between.strip(" (),").lower()
    if words in _words("and", "or", "not"):
        return True
    if _FORMULA.search(text):
        return False
    may_join = len(text) <= _SHORT and words[:1].isalpha() and len(words.split()) <= 2
    return may_join or bool(_LIST_MARK.fullmatch(between))


def _names_labels(text: str, labels: str) -> bool:
    letters = [each for each in _LONE_LETTER.finditer(text) if each[0].upper() in labels]
    if any(_is_named_as_an_option(text, letter) for letter in letters):
        return True
    # A word such as the Italian "e" may look like a label itself, so any two may be the pair.
    pairs = (zip(letters, letters[step:], strict=False) for step in (1, 2))
    return any(_are_joined(text, *pair) for pair in itertools.chain(*pairs))


def _is_a_run_of_labels(text: str, earlier: str) -> bool:
    """As "AB" is, where it stands after those two."""
    run = _RUN_OF_LETTERS.match(text)
    return run is not None and list(run[1]) == sorted(set(run[1]) & set(earlier))


def movable(options: Sequence[str]) -> int:
    """How many options, from the first, can change places and still mean what they did."""
    texts = [unicodedata.normalize("NFKC", text) for text in options]
    labels = LETTERS[: len(texts)]
    while len(texts) > 1 and _means_all_before(texts[-1]):
        texts.pop()
    for at, text in enumerate(texts):
        if _means_all_before(text) or _BY_PLACE.search(text):
            return 1
        if _names_labels(text, labels) or _is_a_run_of_labels(text, labels[:at]):
            return 1
    return len(texts)
