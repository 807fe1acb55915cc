"""What a provider's reason for ending a response means, however it is spelled."""

from functools import lru_cache

from tram_eval.reading.logs.layout import NO_RESPONSE

CUT_OFF = "cut off"
FAILED_REQUEST = "failed request"
_MEANINGS = {
    CUT_OFF: (
        *("length", "max_tokens", "max_output_tokens", "model_length"),
        *("model_context_window_exceeded", "abort", "repetition", "pause_turn", "server_timeout"),
    ),
    NO_RESPONSE: (NO_RESPONSE,),
    "refusal": ("refusal",),
    "content filter": (
        *("content_filter", "content_filtered", "guardrail_intervened"),
        *("safety", "recitation", "blocklist", "prohibited_content", "spii"),
    ),
}


@lru_cache(maxsize=256)
def meaning_of(reason: str) -> str | None:
    plain = reason.strip().lower().rpartition(".")[2]  # An SDK prints FinishReason.MAX_TOKENS.
    return next((meaning for meaning, names in _MEANINGS.items() if plain in names), None)
