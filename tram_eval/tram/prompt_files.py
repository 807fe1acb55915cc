"""Write and read files of prompts, and write them as the requests of a batch API."""

import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from tram_eval.errors import DataError, UsageError
from tram_eval.reading.logs.batches import plain_id
from tram_eval.reading.opening import text_of
from tram_eval.reading.own_files import PROMPT_FIELDS, PROMPTS, kind_of
from tram_eval.settings import MB
from tram_eval.writing.guard import Output, guard
from tram_eval.writing.output_files import atomic_write

Prompt = dict[str, Any]
_ANTHROPIC_TOKENS = 32_000  # It requires a limit, and thinking counts against that.
_REASONS = re.compile(r"(?:ft:)?(?:o\d|gpt-(?:[5-9]|\d\d\b))")
_OF_OUR_REQUESTS = {"model", "messages", "temperature", "max_tokens", "max_completion_tokens"}
_LEAVE_OUT = "To leave it out, use --temperature none."


def as_lines(records: Iterable[Prompt]) -> Iterator[str]:
    # In ASCII, so that no console's encoding or reader's idea of a line's end can harm them.
    return (json.dumps(record) + "\n" for record in records)


def _is_our_line(record: Prompt) -> bool:
    """A provider refuses a request with any other field, so these files can hold no seal."""
    if kind_of(record) == PROMPTS:
        return isinstance(record.get("setting"), dict)
    has_our_fields = record.keys() in (
        {"custom_id", "method", "url", "body"},
        {"custom_id", "params"},
    )
    body = record.get("body") or record.get("params")
    if not has_our_fields or not isinstance(body, dict) or not body.keys() <= _OF_OUR_REQUESTS:
        return False
    return "\\n(B) " in json.dumps(body.get("messages"))


def write(
    parts: Sequence[Iterable[str]], output: Path | None, inputs: list[Path], may_overwrite: bool
) -> list[Path]:
    """Write every part or none. Several parts get numbered names."""
    if output is None:
        if len(parts) > 1:
            raise UsageError(f"The requests fill {len(parts)} batch files. Name them with -o FILE.")
        sys.stdout.writelines(parts[0])
        return []
    names = [f"{output.stem}-{n:02}-of-{len(parts):02}" for n in range(1, len(parts) + 1)]
    paths = list(map(output.with_stem, names)) if len(parts) > 1 else [output]
    guard([Output(path, PROMPTS, _is_our_line) for path in paths], inputs, may_overwrite)
    with ExitStack() as files:
        for path, lines in zip(paths, parts, strict=True):
            files.enter_context(atomic_write(path)).writelines(lines)
    return paths


def read(path: str | Path) -> list[Prompt]:
    prompts = []
    with io.StringIO(text_of(Path(path)), newline=None) as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    record = json.loads(line)
                    names = [
                        *PROMPT_FIELDS,
                        *(name for name in ("setting", "rotation") if name in record),
                    ]
                    prompts.append({name: record[name] for name in names})
            except (ValueError, KeyError, TypeError):
                raise DataError(
                    f"{path}, line {number}: this is not a prompt with {', '.join(PROMPT_FIELDS)}. "
                    "Write the file with `tram-accuracy prompts`, without a batch flag."
                ) from None
    return prompts


class Decoding(NamedTuple):
    model: str
    temperature: float | None
    max_tokens: int | None


def _body(prompt: Prompt, model: str, **given: Any) -> dict[str, Any]:
    body = {"model": model, "messages": [{"role": "user", "content": prompt["prompt"]}]}
    return body | {name: value for name, value in given.items() if value is not None}


def _openai(prompt: Prompt, asked: Decoding) -> dict[str, Any]:
    # Reasoning models refuse the older name, max_tokens.
    decoding = {"temperature": asked.temperature, "max_completion_tokens": asked.max_tokens}
    request = {"custom_id": prompt["id"], "method": "POST", "url": "/v1/chat/completions"}
    return request | {"body": _body(prompt, asked.model, **decoding)}


def _anthropic(prompt: Prompt, asked: Decoding) -> dict[str, Any]:
    tokens = asked.max_tokens or _ANTHROPIC_TOKENS
    params = _body(prompt, asked.model, max_tokens=tokens, temperature=asked.temperature)
    return {"custom_id": plain_id(prompt["id"]), "params": params}


class Provider(NamedTuple):
    request: Callable[[Prompt, Decoding], dict[str, Any]]
    hottest: float
    most_requests: int  # In one batch.
    most_bytes: int


OPENAI = Provider(_openai, 2, 50_000, 200 * MB)
ANTHROPIC = Provider(_anthropic, 1, 100_000, 255 * MB)


def cautions(provider: Provider, asked: Decoding) -> Iterator[str]:
    if asked.temperature is None:
        yield (
            "No temperature is set, so the provider will sample, and the score will vary between "
            "runs. TRAM's paper used temperature 0."
        )
    elif provider.request is _anthropic:
        yield (
            "Anthropic's API refuses a temperature from its version 2026-10-21 (SDK 2.0) on, so "
            f"send these under an earlier one. {_LEAVE_OUT}"
        )
    elif _REASONS.match(asked.model) and asked.temperature != 1:
        yield f"{asked.model} refuses this temperature while it reasons. {_LEAVE_OUT}"
    if asked.max_tokens and _REASONS.match(asked.model):
        yield f"The reasoning of {asked.model} counts against --max-tokens."


def as_batches(prompts: Iterable[Prompt], provider: Provider, asked: Decoding) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    size = 0
    for line in as_lines(provider.request(prompt, asked) for prompt in prompts):
        if len(parts[-1]) == provider.most_requests or size + len(line) > provider.most_bytes:
            parts.append([])
            size = 0
        parts[-1].append(line)
        size += len(line)
    return parts
