"""The settings that a visitor picked for each uploaded file."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from tram_eval.core.answer import LETTERS
from tram_eval.core.problems import UsageError
from tram_eval.reading.column_roles import ROLES, SETTING_OF, Join
from tram_eval.settings import MB, Reading

# By a file's token, then by role: a name as JSON, which no browser respells, or null for none.
Picks = Mapping[str, Mapping[str, str]]
SETTING_OF_PICK = SETTING_OF | {"sheet": "sheet"}
# Further pickers, for a file that has a column for each option or for each model.
FURTHER_OPTIONS = tuple(f"Option {letter}" for letter in LETTERS[1:10])
FURTHER_MODELS = tuple(f"Model {number}" for number in range(2, 11))


@lru_cache(maxsize=1024)
def token_of(path: Path) -> str:
    """Picks stay with a file's content, whatever its name or its place on the server."""
    digest = hashlib.sha256()
    with suppress(OSError), path.open("rb") as file:  # An expired upload is reported elsewhere.
        while block := file.read(MB):
            digest.update(block)
    return digest.hexdigest()[:16]


def _picks_of(path: Path, picks: Picks) -> Mapping[str, str]:
    return picks.get(token_of(path), {})


def roles_of(path: Path, reading: Reading) -> set[str]:
    """Those that a column of this file can have."""
    roles = set(SETTING_OF_PICK)
    if path == reading.references:
        of_a_run = {role.name for role in ROLES.values() if role.join == Join.RUN}
        return roles - (of_a_run - {"id"})
    if reading.references:
        return roles - {"reference"}
    return roles


def picked_names(path: Path, picks: Picks, reading: Reading) -> dict[str, Any]:
    """By role. None says that no column has the role."""
    roles = roles_of(path, reading)
    own = _picks_of(path, picks)
    return {role: json.loads(name) for role, name in own.items() if role in roles and name}


def _in_order(path: Path, picks: Picks, roles: Sequence[str]) -> tuple[str, ...]:
    """The columns that were picked for a series of roles."""
    own = _picks_of(path, picks)
    names = [json.loads(own.get(role) or "null") for role in roles]
    picked = tuple(filter(None, names))
    if None in names[: len(picked)]:
        raise UsageError(f"Pick the columns of {path.name}'s {roles[0]} in order, with no gap.")
    return picked


def with_picks(reading: Reading, paths: Sequence[Path], picks: Picks) -> Reading:
    """One run's settings, with each of its files' own."""
    picked = {path: picked_names(path, picks, reading) for path in paths}
    if references := reading.references:
        of_references = picked_names(references, picks, reading)
        if any("group" in own for own in picked.values()):
            # The references' groups would go before those that were picked in the run.
            of_references.setdefault("group", None)
        picked[references] = of_references

    models = _in_order(paths[0], picks, ("response", *FURTHER_MODELS))
    response_columns = models if len(models) > 1 else ()
    by_file = {}
    for path, own in picked.items():
        named: dict[str, Any] = {
            SETTING_OF_PICK[role]: str(name) for role, name in own.items() if name
        }
        by_file[path] = replace(
            reading,
            without=frozenset(role for role, name in own.items() if name is None),
            option_columns=_in_order(path, picks, ("options", *FURTHER_OPTIONS)),
            response_columns=() if path == references else response_columns,
            **named,
        )
    return replace(reading, response_columns=response_columns, by_file=by_file)


def name_of(path: Path, picks: Picks) -> str | None:
    return _picks_of(path, picks).get("name", "").strip() or None


def in_picked_order(paths: Sequence[Path], picks: Picks) -> list[Path]:
    """A file takes the place that was picked for it, and the others keep their order."""
    places = {path: _picks_of(path, picks).get("place") for path in paths}
    picked = sorted((int(place), at) for at, place in enumerate(places.values()) if place)
    ordered = [path for path in paths if not places[path]]
    for place, at in picked:
        ordered.insert(place - 1, paths[at])
    return ordered
