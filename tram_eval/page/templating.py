"""Draw the page's HTML from `templates/`. Whatever a template prints is escaped."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from tram_eval.reports.render.text import escape, isolated, sentence, to_html
from tram_eval.writing.safe_text import shortened


def _source(name: str) -> str:
    """Line breaks and indents only lay a template out. In a response's box they would show."""
    text = (Path(__file__).with_name("templates") / name).read_text(encoding="utf-8")
    return re.sub(r"\n\s*", "", text)


def _printed(value: object) -> Markup:
    """Jinja's own escaping would let control characters, and Gradio's template marks, through."""
    return value if isinstance(value, Markup) else Markup(escape(str(value)))


def _trusted(draw: Callable[..., str]) -> Callable[..., Markup]:
    """For a function that escapes by itself."""
    return lambda *given, **keywords: Markup(draw(*given, **keywords))


_TEMPLATES = Environment(
    loader=FunctionLoader(_source),
    autoescape=True,
    finalize=_printed,
    undefined=StrictUndefined,
)
_TEMPLATES.filters |= {
    "blocks": _trusted(to_html),
    "isolated": _trusted(isolated),
    "json": json.dumps,
    "lines": _trusted(lambda text: escape(text, keep_lines=True)),
    "number": "{:,}".format,
    "sentence": _trusted(sentence),
    "shortened": shortened,
}


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values)
