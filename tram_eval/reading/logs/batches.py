"""The results of the batch APIs: OpenAI's, vLLM's, Anthropic's, Gemini's and Vertex AI's."""

import re
from typing import Any
from urllib.parse import quote, unquote

from tram_eval.core.chats import message_text
from tram_eval.errors import DataError
from tram_eval.reading.fields import Record
from tram_eval.reading.logs.layout import FAILED, Layout, as_columns
from tram_eval.reading.replies import Reply, chat_replies, gemini_replies, responses_reply

_QUOTED, _LONGEST_ID = "tram-q-", 64
_IDS = ("key", "custom_id", "id")  # Vertex gives back whichever fields were sent.


def plain_id(question_id: str) -> str:
    """An id in the few characters that Anthropic's batches allow. Users store these."""
    if re.fullmatch(r"[a-z_]+/[A-Za-z0-9_-]+", question_id) and "--" not in question_id:
        plain = "tram--" + question_id.replace("/", "--")
    elif re.fullmatch(r"(?!tram-)[A-Za-z0-9_-]+", question_id):
        plain = question_id
    else:
        plain = _QUOTED + re.sub("[_.~]", lambda it: f"%{ord(it[0]):X}", quote(question_id, ""))
    if len(plain) > _LONGEST_ID:
        raise DataError(f"The id {question_id!r} is too long for Anthropic's batches. Shorten it.")
    return plain.replace("%", "_")


def flat_result(key: Any, replies: list[Reply]) -> Record:
    flat = as_columns("response", replies) | {FAILED: not replies}
    if plain := isinstance(key, str) and re.fullmatch(r"tram--([a-z_]+)--([\w-]+)", key):
        key = f"{plain[1]}/{plain[2]}"
    elif isinstance(key, str) and key.startswith(_QUOTED):
        key = unquote(key.removeprefix(_QUOTED).replace("_", "%"))
    return flat if key is None else flat | {"custom_id": key}


def _anthropic(result: Record) -> list[Reply]:
    if result["type"] != "succeeded":
        return []
    return [(message_text(result["message"]), result["message"].get("stop_reason"))]


def _openai(record: Record) -> list[Reply]:
    if record.get("error") or (response := record["response"]) is None:
        return []
    body = response.get("body", response)  # Early vLLM gave the body alone.
    if response.get("status_code", 200) != 200 or not body or body.get("error"):
        return []
    return [responses_reply(body)] if "output" in body else chat_replies(body["choices"])


class Batches(Layout):
    kind = "batch results"
    columns = {"response": "response", "id": "custom_id"}

    @staticmethod
    def fits(record: Record) -> bool:
        outcome = record.get("result") or record.get("response")
        has_ended = isinstance(outcome, dict) or (not outcome and bool(record.get("error")))
        return "custom_id" in record and has_ended

    def flatten(self, record: Record) -> Record:
        replies = _anthropic(record["result"]) if "result" in record else _openai(record)
        return flat_result(record["custom_id"], replies)


class Gemini(Layout):
    kind = Batches.kind
    columns = {**Batches.columns, "prompt": "request.contents"}
    optional = ("id", "prompt")

    @staticmethod
    def fits(record: Record) -> bool:
        response, request = record.get("response"), record.get("request")
        if isinstance(response, dict) and response.keys() & {"candidates", "promptFeedback"}:
            return True
        is_vertex = isinstance(request, dict) and "contents" in request and "status" in record
        return not response and (is_vertex or ("key" in record and "error" in record))

    def flatten(self, record: Record) -> Record:
        key = next((record[name] for name in _IDS if name in record), None)
        flat = {name: cell for name, cell in record.items() if name != "key"}
        if contents := (record.get("request") or {}).get("contents"):
            turns = contents if isinstance(contents, list) else [contents]
            flat["request.contents"] = "\n\n".join(map(message_text, turns))
        return flat | flat_result(key, gemini_replies(record.get("response") or {}))
