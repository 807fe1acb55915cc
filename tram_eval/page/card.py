"""The metric's card, which is the README."""

import os
import re
from importlib import metadata
from pathlib import Path

from evaluate.utils.gradio import REGEX_YAML_BLOCK

_MANUAL = re.compile(r"^## Manual\n.*?(?=^## )", re.DOTALL | re.MULTILINE)
_ON_A_FIGURE = re.compile(r"(?:^.+\n)+\n!\[.*\n", re.MULTILINE)  # With the paragraph before it.
_LOCAL_LINK = re.compile(r"\[([^\]]+)\]\((?!https?:)([^)]+)\)")
_LINK_IN_BRACKETS = re.compile(rf" \({_LOCAL_LINK.pattern}\.?\)")


def metric_card() -> str:
    # evaluate's parse_readme would open the file in the locale's encoding.
    readme = Path(__file__).parents[2] / "README.md"
    if readme.with_name("app.py").exists():
        text = readme.read_text(encoding="utf-8")
    else:  # An installed wheel keeps the README in its metadata.
        text = metadata.metadata("tram-accuracy")["Description"]
    for part in (REGEX_YAML_BLOCK, _ON_A_FIGURE):
        text = part.sub("", text, count=1)
    if space := os.environ.get("SPACE_ID"):
        return _LOCAL_LINK.sub(rf"[\1](https://huggingface.co/spaces/{space}/blob/main/\2)", text)
    # Anywhere else, nothing serves the repository's files.
    text = _MANUAL.sub("", text, count=1)
    return _LOCAL_LINK.sub(r"\1", _LINK_IN_BRACKETS.sub("", text))
