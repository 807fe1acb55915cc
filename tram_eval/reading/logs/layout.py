"""What the tools' layouts have in common, such as the replies of chat APIs."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, ClassVar

from tram_eval.core.chats import message_text
from tram_eval.errors import DataError
from tram_eval.reading.files import File

Record = dict[str, Any]
# Keys of a flat record that no user's column can collide with.
FAILED = "\0failed"  # Whether the request failed.
REQUEST = "\0request"  # Its id, where a retry may replace a failure.
PART = "\0part"  # Its model and that model's number, where a file may hold several runs.
QUESTION = "\0question"  # The id that it shares, where a tool numbers a question's repeats anew.
LOGGED = "\0logged"  # The text that its response was cut out of.
NO_RESPONSE = "no response"  # Stands for a finish reason, in a row that the run lacks.
Reply = tuple[Any, Any]  # A text, and why it ended.


class LeftOut(Exception):
    """A sound record that is no multiple-choice question of the run. Its text names the kind."""


class Layout:
    """A plain table, and the base of the tools' layouts. An object reads one file."""

    kind = "table"
    columns: ClassVar[Mapping[str, str]] = {}  # By role, where the flat records have them.
    fallback_id: str | None = None
    needs_survey = False  # Whether records are to be `revised` once all have been flattened.
    filter: str | None = None  # The one that is checked against, of several.

    def __init__(self, file: File, document: Record | None = None) -> None:
        self.file, self.path, self.document = file, PurePath(file.name), document or {}

    @staticmethod
    def fits(record: Record) -> bool:
        return False

    @staticmethod
    def rows_in(document: Record) -> Any:
        """The records, if this JSON document is the tool's."""
        return None

    def flatten(self, record: Record) -> Record | None:
        """None for a record that repeats another."""
        return record

    def revised(self, record: Record) -> Record:
        return record

    def no_text(self, advice: str) -> DataError:
        return DataError(
            f"{self.file.name} is a log-likelihood run: it holds scores for the options, and no "
            f"text to read. {advice}"
        )

    def numbered(self, name: str, key: Any, task: str) -> Record:
        """Each file of a run may number its questions anew, so there the id gets its task."""
        return {name: f"{task}/{key}", "task": task} if self.file.has_siblings else {name: key}


def unnested(value: Any) -> Any:
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value


def chat_replies(choices: list[Record]) -> list[Reply]:
    """The replies of the Chat Completions API, and of the harnesses that copy it."""
    replies = []
    for each in choices:
        text = message_text(each["message"]) if "message" in each else each["text"]
        reason = each.get("finish_reason") or each.get("stop_reason")
        replies.append((text, "refusal" if each.get("message", {}).get("refusal") else reason))
    return replies


def responses_reply(body: Record) -> Reply:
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


def as_columns(name: str, replies: list[Reply]) -> Record:
    texts, reasons = [text for text, _ in replies], [reason for _, reason in replies]
    return {name: texts or None, "finish_reason": reasons}
