"""What ties a correction to its row, in a form that no spreadsheet rewrites.

Users store digests, so the way that they are made must never change.
"""

import re
from hashlib import blake2b
from typing import NamedTuple

from tram_eval.core.answer import Options

DIGEST = re.compile(r"r([0-9a-f]{12})-([0-9a-f]{12})(?:-([0-9a-f]{8}))?")


def hashed(text: str, size: int) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=size).hexdigest()


def row_key(name: str, sample: object) -> str:
    return hashed(f"{name}\0{'' if sample is None else sample}", 6)


class Digest(NamedTuple):
    row: str
    response: str
    options: str | None

    @classmethod
    def of(cls, name: str, sample: object, response: str, options: Options) -> "Digest":
        texts = hashed("\0".join(map(str.strip, options)), 4) if options else None
        return cls(row_key(name, sample), hashed(response, 6), texts)

    @classmethod
    def parse(cls, text: str) -> "Digest | None":
        match = DIGEST.fullmatch(text.strip().lower())
        return cls(match[1], match[2], match[3]) if match else None

    def __str__(self) -> str:
        return "r" + "-".join(filter(None, self))

    def fits(self, now: "Digest") -> bool:
        """Options count only where both have them, since a run may gain or lose them."""
        options = {self.options, now.options} - {None}
        return self[:2] == now[:2] and len(options) < 2
