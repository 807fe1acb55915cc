"""A preview of each uploaded file, with a picker for every role."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tram_eval.core.problems import Problem
from tram_eval.page import storage
from tram_eval.page.display import CONTROLS, said
from tram_eval.page.picks import (
    FURTHER_MODELS,
    FURTHER_OPTIONS,
    SETTING_OF_PICK,
    Picks,
    picked_names,
    roles_of,
    token_of,
)
from tram_eval.page.templating import render
from tram_eval.reading.column_roles import SETTING_OF
from tram_eval.reading.fields import Record
from tram_eval.reading.preview import Preview, preview
from tram_eval.reports.layout.blocks import Line
from tram_eval.settings import Reading

_MAIN = (
    *("sheet", "response", *FURTHER_MODELS, "reference"),
    *("options", *FURTHER_OPTIONS, "id", "group"),
)
_MORE = tuple(role for role in SETTING_OF if role not in _MAIN)
_SHOWN_COLUMNS = 60


class _Picker(NamedTuple):
    role: str
    label: str
    choices: list[tuple[str, str]]  # Each value, with its text.
    is_required: bool = False
    is_further: bool = False  # It shows once the picker before it is set.


class _Upload(NamedTuple):
    name: str
    token: str
    is_references: bool
    fault: Line | None = None
    columns: Sequence[str] = ()
    sample: Sequence[list[str]] = ()
    main_pickers: Sequence[_Picker] = ()
    more_pickers: Sequence[_Picker] = ()


def _without_a_pick(role: str, seen: Preview) -> str:
    if role == "response" and len(seen.runs) > 1 and not seen.is_one_run:
        return f"a run for each of {', '.join(seen.runs)}"
    if role in seen.questions:
        return "Choose…"
    if guess := seen.guesses.get(role):
        return f"{guess} (guessed)"
    return "none found"


def _picker(role: str, seen: Preview, is_needed: bool) -> _Picker:
    names = seen.sheets if role == "sheet" else seen.names
    choices = [(json.dumps(name), name) for name in names]
    if role in FURTHER_OPTIONS + FURTHER_MODELS:
        return _Picker(role, role, [("", "no column of its own"), *choices], is_further=True)
    if not is_needed:
        choices.insert(0, ("null", "none"))
    has_a_default = role == "response" and len(seen.runs) > 1
    return _Picker(
        role=role,
        label=CONTROLS[SETTING_OF_PICK[role]],
        choices=[("", _without_a_pick(role, seen)), *choices],
        is_required=role in seen.questions and not has_a_default,
    )


def _pickers(path: Path, seen: Preview, reading: Reading) -> dict[str, _Picker]:
    roles = roles_of(path, reading)
    if len(seen.sheets) < 2:
        roles.remove("sheet")
    spare_columns = max(0, len(seen.names) - 2)
    roles.update(FURTHER_OPTIONS[:spare_columns])
    if path != reading.references:
        roles.update(FURTHER_MODELS[:spare_columns])
    needed = {"sheet", "response", "reference"}
    if reading.references:
        needed.add("id")
    return {role: _picker(role, seen, role in needed) for role in roles}


def _cells(record: Record, columns: Sequence[str]) -> list[str]:
    return ["" if record.get(name) is None else str(record[name]) for name in columns]


def _upload(path: Path, picks: Picks, reading: Reading) -> _Upload:
    upload = _Upload(path.name, token_of(path), is_references=path == reading.references)
    try:
        sheet = picked_names(path, picks, reading).get("sheet")
        seen = preview(path, replace(reading, sheet=sheet), storage.HOST, upload.is_references)
    except Problem as error:
        return upload._replace(fault=said(error.message))
    columns = seen.names[:_SHOWN_COLUMNS]
    pickers = _pickers(path, seen, reading)
    return upload._replace(
        columns=columns,
        sample=[_cells(record, columns) for record in seen.records],
        main_pickers=[pickers[role] for role in _MAIN if role in pickers],
        more_pickers=[pickers[role] for role in _MORE if role in pickers],
    )


def previews(paths: Sequence[Path], picks: Picks, reading: Reading) -> str:
    files = dict.fromkeys(filter(None, [*paths, reading.references]))
    uploads = [_upload(path, picks, reading) for path in files]
    return render("previews", uploads=uploads, runs=len(paths))
