"""Write prompts or requests as JSON Lines, and read prompts back for a harness."""

import io
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tram_eval.errors import DataError, UsageError
from tram_eval.reading.opening import text_of
from tram_eval.writing.whole_files import refuse_inputs, whole_file

FIELDS = ("id", "task", "category", "prompt", "options", "reference")
Prompt = dict[str, Any]


def as_lines(records: Iterable[Prompt]) -> Iterator[str]:
    # In ASCII, so that no console's encoding or reader's idea of a line's end can harm them.
    return (json.dumps(record) + "\n" for record in records)


def write(parts: Sequence[Iterable[str]], output: Path | None, inputs: list[Path]) -> list[Path]:
    """Write every part or none. Several parts get numbered names."""
    if output is None:
        if len(parts) > 1:
            raise UsageError(f"The requests fill {len(parts)} batch files. Name them with -o FILE.")
        sys.stdout.writelines(parts[0])
        return []
    names = [f"{output.stem}-{n:02}-of-{len(parts):02}" for n in range(1, len(parts) + 1)]
    paths = list(map(output.with_stem, names)) if len(parts) > 1 else [output]
    with ExitStack() as files:
        for path, lines in zip(paths, parts, strict=True):
            refuse_inputs(path, inputs)
            files.enter_context(whole_file(path)).writelines(lines)
    return paths


def _prompt(record: Prompt) -> Prompt:
    optional = (name for name in ("setting", "rotation") if name in record)
    return {name: record[name] for name in (*FIELDS, *optional)}


def read(path: str | Path) -> list[Prompt]:
    prompts = []
    with io.StringIO(text_of(Path(path)), newline=None) as lines:
        for number, line in enumerate(lines, 1):
            try:
                record = json.loads(line) if line.strip() else None
                prompts += [] if record is None else [_prompt(record)]
            except (ValueError, KeyError, TypeError):
                raise DataError(
                    f"{path}, line {number}: this is not a prompt with {', '.join(FIELDS)}. "
                    "Write the file with `tram-accuracy prompts`, without a batch flag."
                ) from None
    return prompts
