"""Write prompts as JSON Lines or as OpenAI batch requests, and read them back for a harness."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tram_eval.errors import DataError, UsageError
from tram_eval.output import refuse_inputs, whole_file
from tram_eval.settings import MB

FIELDS = ("id", "task", "category", "prompt", "options", "reference")
# The limits of one input file of OpenAI's Batch API.
BATCH_REQUESTS = 50_000
BATCH_BYTES = 200 * MB
Prompt = dict[str, Any]


def as_lines(records: Iterable[Prompt]) -> Iterator[str]:
    # In ASCII, so that no console's encoding or reader's idea of a line's end can harm them.
    return (json.dumps(record) + "\n" for record in records)


def as_batches(prompts: Iterable[Prompt], model: str) -> list[list[str]]:
    requests = (
        {
            "custom_id": prompt["id"],
            "method": "POST",
            "url": "/v1/chat/completions",
            "body": {"model": model, "messages": [{"role": "user", "content": prompt["prompt"]}]},
        }
        for prompt in prompts
    )
    parts: list[list[str]] = [[]]
    size = 0
    for line in as_lines(requests):
        if len(parts[-1]) == BATCH_REQUESTS or size + len(line) > BATCH_BYTES:
            parts.append([])
            size = 0
        parts[-1].append(line)
        size += len(line)
    return parts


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


def read(path: str | Path) -> list[Prompt]:
    prompts = []
    with open(path, encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                record = json.loads(line) if line.strip() else None
                prompts += [] if record is None else [{name: record[name] for name in FIELDS}]
            except (ValueError, KeyError, TypeError):
                raise DataError(
                    f"{path}, line {number}: this is not a prompt with {', '.join(FIELDS)}. "
                    "Write the file with `tram-accuracy prompts`, without --openai-batch."
                ) from None
    return prompts
