"""What a run's prompts show: options, responses that repeat them, and questions asked twice."""

from tram_eval.core.problems import Cure, Message
from tram_eval.reading.account import Account
from tram_eval.reading.steps.checking import Batch
from tram_eval.reading.steps.hashed_set import Digests


class Prompts:
    def __init__(self) -> None:
        self._echoes = self._with_options = self._without = 0
        self._repeats = 0
        self._seen = Digests()

    def count_repeats(self, batch: Batch) -> None:
        rows = batch.rows
        if batch.places and rows.ids[0] is None and any(rows.prompts):
            questions = zip(rows.prompts, rows.options, strict=True)
            digests = [hash(question) for question in questions if question[0]]
            self._repeats += len(digests) - self._seen.count_new(set(digests))
            self._seen.update(set(digests))

    def count_options(self, batch: Batch) -> None:
        self._with_options += sum(batch.rows.from_prompt)
        self._without += batch.rows.options.count(None)

    def remove_echoes(self, batch: Batch) -> None:
        responses = batch.rows.responses
        for at, prompt in enumerate(batch.rows.prompts if any(batch.rows.prompts) else ()):
            if prompt and len(text := responses[at].lstrip()) >= prompt[0]:
                length, digest, _ = prompt
                if hash(text[:length]) == digest:
                    responses[at] = text[length:]
                    self._echoes += 1

    def report(self, account: Account) -> None:
        if self._with_options:
            account.note_column("options", "taken from the prompts")
        if self._with_options and self._without:
            account.warn(
                f"The options of {self._with_options:,} row(s) were taken from their prompts. "
                f"{self._without:,} prompt(s) do not show them surely, and were read without."
            )
        if self._echoes:
            account.warn(
                f"{self._echoes:,} response(s) begin with their prompt, and were read after it."
            )
        if self._repeats:
            account.warn(
                Message(
                    f"{self._repeats:,} row(s) repeat an earlier prompt and have no id. They count "
                    "as questions of their own, so the interval is too narrow.",
                    Cure(
                        "Give each question an id, and number its samples for {}.", "sample_column"
                    ),
                )
            )
