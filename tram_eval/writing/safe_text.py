"""Keep users' text from acting as anything but text."""

import re

# Control codes, the marks that reorder a line, lone surrogates, and what XML cannot hold.
_UNPRINTABLE = (
    r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"
    r"\ufffe\uffff"
)
_IN_A_LINE = re.compile(rf"[\t\n\r{_UNPRINTABLE}]")
_IN_LINES = re.compile(rf"[{_UNPRINTABLE}]")
RIGHT_TO_LEFT = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U0001e800-\U0001efff]"
_LOCAL_MARKS = str.maketrans(
    "\u202a\u202d\u2066\u202b\u202e\u2067", "\u200e" * 3 + "\u200f" * 3, "\u202c\u2068\u2069"
)
_LATEX = {char: "\\" + char for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # After a row's end, these two would be read as its arguments.
    "*": "{*}",
    "]": "{]}",
    "–": "--",
    "\0": "{}",
}


def printable(text: str, keep_lines: bool = False) -> str:
    pattern = _IN_LINES if keep_lines else _IN_A_LINE
    return pattern.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def markdown(text: str) -> str:
    # An underscore inside a word is plain. The rest would make markup, maths or a link.
    special = r"[\\`*\[\]<>|~$&#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\."
    return re.sub(special, r"\\\g<0>", printable(text))


def latex(text: str) -> str:
    unjoined = re.sub(r"-(?=-)", "-\0", printable(text))  # TeX would make a dash of two hyphens.
    return "".join(_LATEX.get(char, char) for char in unjoined)


def spreadsheet_cell(text: str) -> str:
    text = printable(text, keep_lines=True)
    is_formula = text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(("\t", "\r"))
    return "'" + text if is_formula else text


def with_local_marks(text: str) -> str:
    """A mark that reorders all that follows becomes one that only gives a direction."""
    return text.translate(_LOCAL_MARKS)


def direction_of(text: str) -> str:
    """That of most letters. The first letter would mislead, as it may be an option's label."""
    right_to_left = len(re.findall(RIGHT_TO_LEFT, text))
    is_most = right_to_left and 2 * right_to_left >= sum(map(str.isalpha, text))
    return "rtl" if is_most else "ltr"


def shortened(text: str, length: int, keep_end: bool = False) -> str:
    """On one line, and not yet escaped."""
    flat = " ".join((text[-4 * length :] if keep_end else text[: 4 * length]).split())
    if len(flat) <= length and len(text) <= 4 * length:
        return flat
    return f"…{flat[-length:]}" if keep_end else f"{flat[:length]}…"
