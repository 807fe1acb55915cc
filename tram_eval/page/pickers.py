"""A preview of each uploaded file with a picker for every role, and the settings that result."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from tram_eval.core.answer import LETTERS
from tram_eval.core.problems import Problem, UsageError
from tram_eval.page import storage
from tram_eval.page.display import CONTROLS, framed, message
from tram_eval.reading.column_roles import ROLES, SETTING_OF, Join
from tram_eval.reading.preview import Preview, preview
from tram_eval.reports.render.text import escape, isolated
from tram_eval.settings import MB, Reading
from tram_eval.writing.safe_text import shortened

# By a file's token, then by role: a name as JSON, which no browser respells, or null for none.
Picks = Mapping[str, Mapping[str, str]]
_SETTING_OF = SETTING_OF | {"sheet": "sheet"}
_FURTHER = tuple(f"Option {letter}" for letter in LETTERS[1:10])  # Where each has a column.
_MODELS = tuple(f"Model {number}" for number in range(2, 11))  # Where each has a column.
_MAIN = ("sheet", "response", *_MODELS, "reference", "options", *_FURTHER, "id", "group")
_MORE = tuple(role for role in SETTING_OF if role not in _MAIN)
_SHOWN_COLUMNS = 60


@lru_cache(maxsize=1024)
def token_of(path: Path) -> str:
    """Picks stay with a file's content, whatever its name or its place on the server."""
    digest = hashlib.sha256()
    with suppress(OSError), path.open("rb") as file:  # An expired upload is reported elsewhere.
        while block := file.read(MB):
            digest.update(block)
    return digest.hexdigest()[:16]


def _roles(reading: Reading, is_references: bool) -> set[str]:
    of_a_run = {role.name for role in ROLES.values() if role.join == Join.RUN} - {"id"}
    unused = of_a_run if is_references else set()
    if reading.references and not is_references:
        unused.add("reference")
    return set(_SETTING_OF) - unused


def _picked(path: Path, picks: Picks, reading: Reading) -> dict[str, Any]:
    roles = _roles(reading, path == reading.references)
    own = picks.get(token_of(path), {})
    return {role: json.loads(name) for role, name in own.items() if role in roles and name}


def _in_order(path: Path, picks: Picks, roles: Sequence[str]) -> tuple[str, ...]:
    """The columns that were picked for a series of roles."""
    own = picks.get(token_of(path), {})
    names = [json.loads(own.get(role) or "null") for role in roles]
    picked = tuple(filter(None, names))
    if None in names[: len(picked)]:
        raise UsageError(f"Pick the columns of {path.name}'s {roles[0]} in order, with no gap.")
    return picked


def with_picks(reading: Reading, paths: Sequence[Path], picks: Picks) -> Reading:
    """One run's settings, with each of its files' own."""
    picked = {path: _picked(path, picks, reading) for path in paths}
    if references := reading.references:
        # The references' groups would go before those that were picked in the run.
        grouping = {"group": None} if any("group" in each for each in picked.values()) else {}
        picked[references] = grouping | _picked(references, picks, reading)
    by_file = {}
    for path, own in picked.items():
        named: dict[str, Any] = {_SETTING_OF[role]: str(name) for role, name in own.items() if name}
        without = frozenset(role for role, name in own.items() if name is None)
        several = _in_order(path, picks, ("options", *_FURTHER))
        by_file[path] = replace(reading, without=without, option_columns=several, **named)
    models = _in_order(paths[0], picks, ("response", *_MODELS))
    reading = replace(reading, response_columns=models if models[1:] else ())
    for path in paths:
        by_file[path] = replace(by_file[path], response_columns=reading.response_columns)
    return replace(reading, by_file=by_file)


def _picker(role: str, seen: Preview, is_needed: bool) -> str:
    guess = seen.guesses.get(role)
    unpicked = (
        "Choose…" if role in seen.questions else f"{guess} (guessed)" if guess else "none found"
    )
    if role == "response" and not seen.is_one_run and seen.runs[1:]:
        unpicked = f"a run for each of {', '.join(seen.runs)}"
    if is_further := role in _FURTHER + _MODELS:
        unpicked, is_needed = "no column of its own", True
    names = seen.sheets if role == "sheet" else seen.names
    choices = [("", unpicked)] if is_needed else [("", unpicked), ("null", "none")]
    choices += [(json.dumps(name), name) for name in names]
    options = "".join(
        f'<option value="{escape(value)}">{escape(shortened(text, 200))}</option>'
        for value, text in choices
    )
    label = role if is_further else CONTROLS[_SETTING_OF[role]]
    attributes = f'name="{role}" aria-label="{escape(label)}"'
    has_a_default = role == "response" and seen.runs[1:]
    attributes += " required" if role in seen.questions and not has_a_default else ""
    style = ' class="further"' if is_further else ""
    return f"<label{style}>{escape(label)}<select {attributes}>{options}</select></label>"


def _sample(seen: Preview) -> str:
    names = seen.names[:_SHOWN_COLUMNS]
    lines = ["".join(f'<th class="name">{isolated(shortened(name, 200))}</th>' for name in names)]
    for record in seen.records:
        cells = ("" if record.get(name) is None else str(record[name]) for name in names)
        lines.append(
            "".join(f'<td class="name">{isolated(shortened(cell, 50))}</td>' for cell in cells)
        )
    return f'<div class="scroll"><table><tr>{"</tr><tr>".join(lines)}</tr></table></div>'


def name_of(path: Path, picks: Picks) -> str | None:
    return picks.get(token_of(path), {}).get("name", "").strip() or None


def in_picked_order(paths: Sequence[Path], picks: Picks) -> list[Path]:
    """A file takes the place that was picked for it, and the others keep their order."""
    places = {path: picks.get(token_of(path), {}).get("place") for path in paths}
    picked = sorted((int(place), at) for at, place in enumerate(places.values()) if place)
    ordered = [path for path in paths if not places[path]]
    for place, at in picked:
        ordered.insert(place - 1, paths[at])
    return ordered


def _name_and_place(runs: int) -> str:
    places = "".join(f"<option>{place}</option>" for place in range(1, runs + 1))
    return (
        '<label>Name<input name="name" aria-label="Name" maxlength="80"></label>'
        '<label>Place<select name="place" aria-label="Place">'
        f'<option value="">as uploaded</option>{places}</select></label>'
    )


def _card(path: Path, picks: Picks, reading: Reading, runs: int) -> str:
    is_references = path == reading.references
    title = f'<p class="title">{isolated(path.name)}{" (references)" if is_references else ""}</p>'
    try:
        sheet = _picked(path, picks, reading).get("sheet")
        seen = preview(path, replace(reading, sheet=sheet), storage.HOST, is_references)
    except Problem as error:
        return f'<section class="upload">{title}{message(error.message)}</section>'
    roles = _roles(reading, is_references) - (set() if seen.sheets[1:] else {"sheet"})
    roles |= set(_FURTHER[: max(0, len(seen.names) - 2)])
    roles |= set(() if is_references else _MODELS[: max(0, len(seen.names) - 2)])
    needed = {"sheet", "response", "reference", *(["id"] if reading.references else [])}
    main, more = (
        "".join(_picker(role, seen, role in needed) for role in each if role in roles)
        for each in (_MAIN, _MORE)
    )
    if runs > 1 and not is_references:
        main = _name_and_place(runs) + main
    # Gradio reuses elements of one tag, so an open picker could turn into another file's.
    tag = f"file-{token_of(path)}"
    return (
        f'<{tag} class="upload" data-file="{token_of(path)}">{title}{_sample(seen)}'
        f'<div class="pickers">{main}</div><details><summary>More columns</summary>'
        f'<div class="pickers">{more}</div></details></{tag}>'
    )


def previews(paths: Sequence[Path], picks: Picks, reading: Reading) -> str:
    files = dict.fromkeys(filter(None, [*paths, reading.references]))
    return framed("".join(_card(path, picks, reading, len(paths)) for path in files))
