"""The text in the messages of chat APIs."""

from typing import Any

from tram_eval.core.chats import message_text
from tram_eval.reading.logs.layout import Record

Reply = tuple[Any, Any]  # A text, and why it ended.


def chat_replies(choices: list[Record]) -> list[Reply]:
    """Of the Chat Completions API, and of the harnesses that copy it."""
    return [
        (
            message_text(each["message"]) if "message" in each else each["text"],
            "refusal"
            if each.get("message", {}).get("refusal")
            else each.get("finish_reason") or each.get("stop_reason"),
        )
        for each in choices
    ]


def responses_reply(body: Record) -> Reply:
    """Of the Responses API. Commentary is work on the way, so alone it is no answer."""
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


def as_columns(name: str, replies: list[Reply]) -> Record:
    texts, reasons = [text for text, _ in replies], [reason for _, reason in replies]
    return {name: texts or None, "finish_reason": reasons}
