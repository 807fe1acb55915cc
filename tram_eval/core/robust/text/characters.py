"""Even out the ways in which one character is written."""

import bisect
import re
import unicodedata

_SAME_AS = {
    " ": "\u00a0\u1680\u202f\u205f\u2060\u3000\ufeff\u061c\u200b\u200e\u200f▁"
    + "".join(map(chr, [*range(0x2000, 0x200B), *range(0x202A, 0x202F), *range(0x2066, 0x206A)])),
    "'": "’‘ʼ׳",
    '"': "“”„«»「」『』",
    "[": "【〔",
    "]": "】〕",
    ",": "،",
    "?": "؟",
    ";": "؛",
    ":": "∶",
    "。": "।۔։።။",
    "I": "İ",  # It would lower-case to two characters.
    "ا": "أإآ",
    "ي": "ی",
    "ك": "ک",
}
_PLAIN = {odd: usual for usual, odds in _SAME_AS.items() for odd in odds}
_PLAIN |= {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # Full width.
_ZEROS = (0x660, 0x6F0, 0x966, 0x9E6, 0xA66, 0xAE6, 0xBE6, 0xC66, 0xCE6, 0xD66, 0xE50, 0x1040)
_PLAIN |= {chr(zero + digit): str(digit) for zero in _ZEROS for digit in range(10)}
_ODD = re.compile(f"[{''.join(_PLAIN)}]")
# A tokenizer writes Ġ for a space and Ċ for a new line. In Maltese they start words.
_NOT_MALTESE = re.compile(r"[a-z\d.][ĠĊ]|^[ĠĊ](?![a-z]{2}|[A-Z]{3})")
_BENGALI_COLON = re.compile(r"ঃ(?![\u0980-\u09ff])")

LATIN = "a-zß-öø-ɏ\u0300-\u036f\u1e00-\u1eff"
# Words in these scripts are not spaced, or take their particles on.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3130-\u318f\u3400-\u9fff\uac00-\ud7af"
# With their combining marks, which `\w` leaves out.
SPACED = (
    "\u0370-\u05bd\u05c1-\u05f2\u0610-\u0669\u066e-\u0dff\u0e80-\u1dff\u1f00-\u1fff\u200c\u200d"
)
LAYOUT = (
    r"\\(?:text[a-z]*|math(?:rm|bf|it|sf)|mbox|bf|left|right|large|underline|displaystyle|q?quad)"
)


def plain_text(text: str) -> str:
    """Every character stays in its place."""
    if text.isascii():
        return text
    if ("Ġ" in text or "Ċ" in text) and _NOT_MALTESE.search(text):
        text = text.replace("Ġ", " ").replace("Ċ", "\n")
    text = _ODD.sub(lambda match: _PLAIN[match[0]], text)
    return _BENGALI_COLON.sub(":", text) if "ঃ" in text else text


def composed(text: str) -> str:
    """An accent as part of its letter. Unlike `plain_text`, this moves what follows."""
    return unicodedata.normalize("NFC", text)


def span_before_composing(text: str, span: tuple[int, int]) -> tuple[int, int]:
    places = range(len(text) + 1)
    start, end = (bisect.bisect(places, at, key=lambda to: len(composed(text[:to]))) for at in span)
    return start - 1, end - 1
