"""The text in a response's cell, which may be an API's whole reply, a chat, samples or lines."""

import re
from contextlib import suppress
from typing import Any

from tram_eval.core.chats import as_response, is_chat, message_text
from tram_eval.core.inputs import parse_literal

Reply = tuple[Any, Any]  # A text, and why it ended.
LIST_OPENINGS = ("['", '["', "[{'generated_text'")
_PRINTED_OBJECTS = ("{'", '{"', "[{")
_FIELD_OF_A_REPLY = re.compile(r"""(?:_reason|Reason|Feedback|type|message|parts)["']:""")
_SPEAKERS = {"human": "user", "gpt": "assistant"}


def chat_replies(choices: list[dict[str, Any]]) -> list[Reply]:
    """The replies of the Chat Completions API, and of the harnesses that copy it."""
    replies = []
    for each in choices:
        text = message_text(each["message"]) if "message" in each else each["text"]
        reason = each.get("finish_reason") or each.get("stop_reason")
        replies.append((text, "refusal" if each.get("message", {}).get("refusal") else reason))
    return replies


def responses_reply(body: dict[str, Any]) -> Reply:
    """The Responses API's reply. Commentary is work on the way, so alone it is no answer."""
    messages = [item for item in body["output"] if item["type"] == "message"]
    final = [each for each in messages if each.get("phase") == "final_answer"]
    final = final or [each for each in messages if each.get("phase") != "commentary"]
    reason = (body.get("incomplete_details") or {}).get("reason")
    parts = (part for each in messages for part in each["content"] if isinstance(part, dict))
    if any(part["type"] == "refusal" for part in parts):
        reason = "refusal"
    elif body.get("status") == "incomplete" and reason != "content_filter":
        reason = "length"
    return "\n".join(map(message_text, final)), reason


def gemini_replies(response: dict[str, Any]) -> list[Reply]:
    if (response.get("promptFeedback") or {}).get("blockReason"):
        return [("", "content_filter")]
    return [
        (message_text(it.get("content") or {}), it.get("finishReason") or it.get("finish_reason"))
        for it in response.get("candidates") or ()
    ]


def _all_have(items: Any, *names: str) -> bool:
    """Whether it is a list of objects, each with one of the names."""
    if not isinstance(items, list) or not items:
        return False
    return all(isinstance(each, dict) and not each.keys().isdisjoint(names) for each in items)


def _api_replies(cell: Any) -> list[Reply] | None:
    choices: Any = cell.get("choices") if isinstance(cell, dict) else cell
    if _all_have(choices, "message", "finish_reason") and _all_have(choices, "message", "text"):
        return chat_replies(choices)
    if _all_have(cell, "type") and _all_have(cell, "text", "thinking"):
        return [(message_text({"content": cell}), None)]
    if not isinstance(cell, dict):
        return None
    if _all_have(cell.get("output"), "type"):
        return [responses_reply(cell)]
    if _all_have(cell.get("candidates"), "content", "finishReason") or "promptFeedback" in cell:
        return gemini_replies(cell)
    if "stop_reason" in cell and "content" in cell:
        return [(message_text(cell), cell["stop_reason"])]
    return None


def api_replies(cell: Any) -> list[Reply] | None:
    """None for a cell that is no reply of an API."""
    if isinstance(cell, str) and cell.startswith(_PRINTED_OBJECTS):
        cell = parse_literal(cell) if _FIELD_OF_A_REPLY.search(cell) else None
    with suppress(LookupError, TypeError, AttributeError, ValueError):
        return _api_replies(cell)
    return None


def as_chat(cell: Any) -> Any:
    """ShareGPT's turns in the usual form. Any other cell stays as it is."""
    if not (_all_have(cell, "from") and _all_have(cell, "value")):
        return cell
    speakers = (str(turn["from"]) for turn in cell)
    roles = (_SPEAKERS.get(speaker, speaker) for speaker in speakers)
    return [
        {"role": role, "content": turn["value"]} for role, turn in zip(roles, cell, strict=True)
    ]


def is_reply(cell: Any) -> bool:
    """Whether an object or a list is one cell, and its fields are no columns."""
    is_a_pipelines = _all_have(cell, "generated_text")
    return is_a_pipelines or is_chat(as_chat(cell)) or api_replies(cell) is not None


def _printed_list(cell: str) -> Any:
    listed = parse_literal(cell)
    if not isinstance(listed, list):
        return cell
    with suppress(ValueError):
        # A model may itself reply ["A", "C"], and means a set of options.
        is_a_set = len(set(map(str, listed))) == len(listed) > 1
        if not is_a_set or any(len(as_response(each)) > 3 for each in listed):
            return listed
    return cell


def texts_in(cell: Any, has_lists: bool) -> list[str]:
    """One text, or each of a list. A cell that holds no text raises ValueError.

    Where a format has no lists of its own, a cell may hold one as text.
    """
    if replies := api_replies(cell):
        return [as_response(text) for text, _ in replies]
    if not has_lists and isinstance(cell, str) and cell.startswith(LIST_OPENINGS):
        cell = _printed_list(cell)
    cell = as_chat(cell)
    if isinstance(cell, list) and not is_chat(cell):
        return list(map(_item_text, cell)) or [""]
    return [as_response(cell)]


def _item_text(item: Any) -> str:
    """An item may be a whole reply, or a list that holds just its text."""
    if replies := api_replies(item):
        return as_response(replies[0][0])
    is_wrapped = isinstance(item, list) and len(item) == 1 and isinstance(item[0], str)
    return as_response(item[0] if is_wrapped else item)


def joined(lines: list[str]) -> str:
    are_ended = all(line.endswith("\n") for line in lines[:-1])
    return ("" if are_ended else "\n").join(lines)
