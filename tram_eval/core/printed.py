"""Read a list or dict that a table holds as text."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

_QUOTED_ITEM = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# NumPy prints no commas, and Python would join such strings into one.
_PRINTED_ARRAY = re.compile(rf"\[(?:(?:{_QUOTED_ITEM})\s*)+\]")
_INNER_ARRAY = re.compile(r"array\((?=\[)|(?<=\]),\s+dtype=object\)")  # As pandas prints it.
_BETWEEN_DICTS = re.compile(r"(?<=\})\r?\n *(?=\{)")


def unprinted(value: Any) -> Any:
    """What JSON, Python or NumPy printed. Any other value comes back as it is."""
    if not isinstance(value, str):
        return value
    with suppress(ValueError, RecursionError):
        return json.loads(value, strict=False)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if _PRINTED_ARRAY.fullmatch(text := value.strip()):
            return list(map(ast.literal_eval, re.findall(_QUOTED_ITEM, text)))
        return ast.literal_eval(_BETWEEN_DICTS.sub(",", _INNER_ARRAY.sub("", text)))
    return value
