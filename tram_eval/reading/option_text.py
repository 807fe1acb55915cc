"""Split one text that holds a question's options with no usual labels."""

import re

from tram_eval.core.answer import LETTERS

# The likeliest to be meant come first.
SEPARATORS = ("\n", "\t", "|", ";", "；", "、", ",", "，")
# The commas of "May 3, 2020" and "1,200" part nothing.
_PARTING_COMMA = re.compile(r"(?<![^\W\d] \d)(?<![^\W\d] \d\d),(?!\d{3}\b)|,(?! ?\d)")
_LONE_CAPITAL = re.compile(r"\b[A-Z]\b")


def lettered_lines(text: str) -> list[str] | None:
    """The texts of lines such as "A Sunday" and "B Monday". In "A cells", the letter is a word."""
    texts: list[str] = []
    for line in text.splitlines():
        label, *rest = line.split(maxsplit=1) or [""]
        if rest and label == LETTERS[len(texts) : len(texts) + 1]:
            texts.append(rest[0].strip())
        elif label and len(texts) == 1:  # That line only began with the word "A".
            texts = [rest[0].strip()] if rest and label == "A" else []
    are_distinct = len(set(texts)) == len(texts)
    name_letters = all(map(_LONE_CAPITAL.search, texts))
    return texts if len(texts) > 1 and are_distinct and not name_letters else None


def split_options(text: str, separator: str) -> list[str]:
    if separator == "\n" and (texts := lettered_lines(text)):
        return texts
    parts = _PARTING_COMMA.split(text) if separator == "," else text.split(separator)
    return [part.strip() for part in parts if part.strip()]
