"""What a correction holds on to, in a row with no id. Users store these, so none may change."""

from collections import Counter
from hashlib import blake2b

from tram_eval.reading.history.identity import texts_asked
from tram_eval.reading.steps.cells import FileRows


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


class Anchors:
    """A row goes by its question's text, or else by its number among these very responses."""

    def __init__(self) -> None:
        self._responses = blake2b(digest_size=6)
        self._times: Counter[str] = Counter()

    def note(self, rows: FileRows) -> None:
        """Every row must be noted before any is named."""
        for cell in rows.responses:
            for text in cell if isinstance(cell, list) else [cell]:
                self._responses.update(_encoded(text) + b"\0")

    def of(self, rows: FileRows, ignores_texts: bool) -> list[str]:
        run = self._responses.hexdigest()
        anchors = []
        for key, text, number in zip(rows.ids, texts_asked(rows), rows.numbers, strict=True):
            if ignores_texts or not text:
                anchors.append(f"#{number} of {run}")
                continue
            digest = blake2b(_encoded(text), digest_size=6).hexdigest()
            if key is None:
                self._times[digest] += 1
            anchors.append(f"?{digest} {self._times[digest] or 1}")
        return anchors
