"""Word prompts as requests for a provider's batch API."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from tram_eval.reading.logs.batches import plain_id
from tram_eval.settings import MB
from tram_eval.tram.prompt_files import Prompt, as_lines

_ANTHROPIC_TOKENS = 1024  # It requires a limit. This is the lm-eval task's.
_REASONS = re.compile(r"(?:ft:)?(?:o\d|gpt-(?:[5-9]|\d\d\b))")
_LEAVE_OUT = "To leave it out, use --temperature none."


class Decoding(NamedTuple):
    model: str
    temperature: float | None
    max_tokens: int | None


def _body(prompt: Prompt, model: str, **given: Any) -> dict[str, Any]:
    body = {"model": model, "messages": [{"role": "user", "content": prompt["prompt"]}]}
    return body | {name: value for name, value in given.items() if value is not None}


def _openai(prompt: Prompt, asked: Decoding) -> dict[str, Any]:
    # Reasoning models refuse the older name, max_tokens.
    body = _body(
        prompt, asked.model, temperature=asked.temperature, max_completion_tokens=asked.max_tokens
    )
    return {
        "custom_id": prompt["id"],
        "method": "POST",
        "url": "/v1/chat/completions",
        "body": body,
    }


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
