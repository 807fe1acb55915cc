"""The text in a prompt or a response, which may be a chat or a pipeline's output."""

import re
from collections.abc import Mapping
from typing import Any

from tram_eval.core.inputs import is_missing, parse_literal, show
from tram_eval.core.robust import opens_reasoning

PRINTED_OPENINGS = ("[{", "{'", '{"role"', '{"content"')  # Of a chat that a table holds as text.
_PRINTED_CONTENT = re.compile(r"""["'](?:content|parts|generated_text)["']:""")
_MODEL_ROLES = ("assistant", "model", "bot", "ai")
_TEXT_PARTS = (None, "text", "input_text", "output_text")


def _as_items(value: Any) -> list[Any]:
    if isinstance(value, str) and value.startswith(PRINTED_OPENINGS):
        value = parse_literal(value) if _PRINTED_CONTENT.search(value) else value
    if hasattr(value, "tolist"):
        value = value.tolist()
    return list(value) if isinstance(value, list | tuple) else [value]


def is_chat(value: Any) -> bool:
    turns = _as_items(value)
    return bool(turns) and all(isinstance(each, Mapping) and each.get("role") for each in turns)


def _is_models(message: Mapping[str, Any]) -> bool:
    return str(message["role"]).lower() in _MODEL_ROLES


def message_text(message: Mapping[str, Any]) -> str:
    """Thinking blocks and tool calls are not the response."""
    content = next((message[key] for key in ("content", "parts", "prompt") if key in message), None)
    if isinstance(content, str):
        return content
    texts = []
    for part in _as_items(content):
        if not isinstance(part, Mapping):
            texts.append(as_response(part))
        elif part.get("type") in _TEXT_PARTS and not part.get("thought"):
            texts.append(as_response(part.get("text")))
    # Gemini may break one sentence into parts.
    joint = "" if "parts" in message else "\n"
    return joint.join(filter(None, texts))


def as_response(value: object) -> str:
    """Only a chat's last turn is its reply: an earlier one may answer an example."""
    if isinstance(value, str) and not value.startswith(PRINTED_OPENINGS):
        return value
    if is_missing(value):
        return ""
    items = _as_items(value)
    if not items:
        return ""
    if is_chat(items):
        return message_text(items[-1]) if _is_models(items[-1]) else ""
    if len(items) == 1 and isinstance(items[0], Mapping) and "generated_text" in items[0]:
        return as_response(items[0]["generated_text"])
    if isinstance(value, str):
        return value
    raise ValueError(
        f"The prediction {show(value)} is {type(value).__name__}, not text. "
        "Pass the response as one string, or None where there is none."
    )


def prompt_text(prompt: Any) -> str | None:
    """A text as it is, or a chat up to its reply. None for anything else."""
    is_text = isinstance(prompt, str)
    if is_text and not prompt.startswith(PRINTED_OPENINGS):
        return prompt.strip() or None
    turns = _as_items(prompt)
    if not is_chat(turns):
        return prompt.strip() if is_text else None
    # A chat may end with the model's first words, which matter only if they open its reasoning.
    while turns and _is_models(turns[-1]) and not opens_reasoning(message_text(turns[-1])):
        turns.pop()
    return "\n\n".join(map(message_text, turns)).strip() or None


def as_prompt(value: Any) -> str | None:
    if not (isinstance(value, str) or is_missing(value) or is_chat(value)):
        raise ValueError(f"The prompt {show(value)} is neither text nor a chat.")
    return prompt_text(value)
