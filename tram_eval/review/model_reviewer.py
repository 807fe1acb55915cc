"""Have a model behind an OpenAI-compatible API fill in a review's blank corrections."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tram_eval.core.answer import CUT_OFF
from tram_eval.core.chats import message_text
from tram_eval.review.filling import fill_in
from tram_eval.review.reviewer_client import new_client
from tram_eval.review.reviewer_prompts import ReviewPrompt
from tram_eval.scoring.scored import meaning_of

FILLED = "filled"
FAILED = "failed"
# The other reasons for which a row stays blank.
_UNCLEAR = "the reply was neither a letter nor -"
REFUSED = "the model refused"
_BY_ENDING = {
    CUT_OFF: "the reply was cut off at the server's limit of tokens",
    "refusal": REFUSED,
    "content filter": "the server's content filter stopped the reply",
}
_CUT_PROMPT = "the server cut the prompt short. Give the model a longer context"
_SHORTENED = "the table holds only a part of the response. Write the review as .jsonl"
_AT_ONCE = 8
_LONGEST_QUOTATION = 300
_SECONDS_BETWEEN_SAVES = 1
_MOST_FAILURES_IN_A_ROW = 20
_HOPELESS = (401, 403, 404)  # The key or the model is wrong, so no other row would do better.


class ModelReviewer:
    def __init__(self, path: Path, model: str, base_url: str | None, key_name: str | None) -> None:
        self._path = path
        self._model = model
        self._client = new_client(base_url, key_name)
        url = self._client.base_url
        self.address = f"{url.scheme}://{url.netloc.decode()}{url.path}"  # Without any password.
        self.counts: Counter[str] = Counter()
        self.last_failure = ""
        self.last_refusal = ""
        self._failures_in_a_row = 0
        self._unsaved: dict[str, str] = {}
        self._decoding: dict[str, Any] = {"temperature": 0}

    def fill(self, rows: dict[str, ReviewPrompt], on_progress: Callable[[int], object]) -> None:
        """Whatever stops it, the replies so far are saved."""
        try:
            asyncio.run(self._work_through(iter(rows.items()), on_progress))
        finally:
            self._save()

    def _save(self) -> None:
        if self._unsaved:
            fill_in(self._path, self._unsaved, self._model)
            self._unsaved = {}

    async def _work_through(
        self, rows: Iterator[tuple[str, ReviewPrompt]], on_progress: Callable[[int], object]
    ) -> None:
        async def work() -> None:
            for digest, request in rows:
                if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
                    return
                self.counts[await self._review(digest, request)] += 1
                on_progress(1)

        async with self._client:
            workers = {asyncio.create_task(work()) for _ in range(_AT_ONCE)}
            pause: float = _SECONDS_BETWEEN_SAVES
            try:
                while True:
                    _, at_work = await asyncio.wait(workers, timeout=pause)
                    if not at_work:
                        break
                    start = time.monotonic()
                    self._save()
                    pause = max(_SECONDS_BETWEEN_SAVES, 10 * (time.monotonic() - start))
            finally:
                for each in workers:
                    each.cancel()
            await asyncio.gather(*workers)  # It raises what a worker did not expect.

    def _quoted(self, said: str) -> str:
        """What the server said, short and without the key."""
        key = self._client.api_key
        if key != "none":
            said = said.replace(key, "[the key]")
        return said[:_LONGEST_QUOTATION]

    async def _review(self, digest: str, request: ReviewPrompt) -> str:
        """FILLED, FAILED after the SDK's own retries, or another reason why the row stays blank."""
        import openai

        if not request.is_whole:
            return _SHORTENED
        decoding = self._decoding  # Another worker may change it meanwhile.
        text = request.prompt.encode("utf-8", "replace").decode()
        try:
            completion = await self._client.chat.completions.create(
                model=self._model, messages=[{"role": "user", "content": text}], **decoding
            )
            if error_body := getattr(completion, "error", None):  # Gateways send it with 200.
                raise openai.OpenAIError(f"The server sent an error: {error_body}")
            choice = completion.choices[0]
            reply = message_text({"content": choice.message.content})
        except (openai.OpenAIError, ValueError, AttributeError, LookupError, TypeError) as error:
            status = getattr(error, "status_code", None)
            if decoding and status == 400 and "temperature" in str(error):  # A reasoning model.
                self._decoding = {}
                return await self._review(digest, request)
            cause = str(error) if isinstance(error, openai.OpenAIError) else "It is no completion."
            self.last_failure = self._quoted(cause)
            is_hopeless = status in _HOPELESS or type(error) is openai.APIConnectionError
            self._failures_in_a_row += _MOST_FAILURES_IN_A_ROW if is_hopeless else 1
            return FAILED
        self._failures_in_a_row = 0
        if refusal := getattr(choice.message, "refusal", None):
            self.last_refusal = self._quoted(str(refusal))
            return REFUSED
        if ending := meaning_of(str(choice.finish_reason)):
            return _BY_ENDING.get(ending, _UNCLEAR)
        if request.was_cut_to(getattr(completion.usage, "prompt_tokens", None)):
            return _CUT_PROMPT
        if correction := request.correction(reply):
            self._unsaved[digest] = correction
        return FILLED if correction else _UNCLEAR
