"""The results of Gemini's batches, from its own API or from Vertex AI."""

from tram_eval.core.chats import message_text
from tram_eval.reading.logs.batches import Batches, flat_result
from tram_eval.reading.logs.layout import Layout, Record
from tram_eval.reading.logs.messages import Reply

_IDS = ("key", "custom_id", "id")  # Vertex gives back whichever fields were sent.


def _replies(response: Record) -> list[Reply]:
    if (response.get("promptFeedback") or {}).get("blockReason"):
        return [("", "content_filter")]
    return [
        (
            message_text(each.get("content") or {}),
            each.get("finishReason") or each.get("finish_reason"),
        )
        for each in response.get("candidates") or ()
    ]


class Gemini(Layout):
    kind = Batches.kind
    columns = {**Batches.columns, "prompt": "request.contents"}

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
        return flat | flat_result(key, _replies(record.get("response") or {}))
