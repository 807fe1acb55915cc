"""How a drawn row came to be drawn, as one cell. Users store these, so the form never changes."""

import re
import struct
from hashlib import blake2b
from typing import NamedTuple

from tram_eval.scoring.digest import Digest

_FIELDS = struct.Struct(">IIIBd")
_CHECK_BYTES = 3
_TICKET = re.compile(rf"t([0-9a-f]{{{2 * (_FIELDS.size + _CHECK_BYTES)}}})")


class Draw(NamedTuple):
    key: int
    size: int
    population: int  # The rows of its run.


def _masked(content: bytes, digest: Digest) -> bytes:
    """Rows of one stratum must not look alike, or the reviewer could tell how we read them."""
    mask = blake2b(f"{digest.row}{digest.response}".encode()).digest()
    return bytes(a ^ b for a, b in zip(content, mask, strict=False))


class Ticket(NamedTuple):
    draw: Draw
    stratum: int
    chance: float  # That the row would be drawn.

    def written(self, digest: Digest) -> str:
        packed = _FIELDS.pack(*self.draw, self.stratum, self.chance)
        check = blake2b(packed, digest_size=_CHECK_BYTES).digest()
        return "t" + _masked(packed + check, digest).hex()

    @classmethod
    def parse(cls, text: str, digest: Digest) -> "Ticket | None":
        """None where it is damaged, or is another row's."""
        if not (match := _TICKET.fullmatch(text := text.strip().lower())):
            return None
        *draw, stratum, chance = _FIELDS.unpack_from(_masked(bytes.fromhex(match[1]), digest))
        ticket = cls(Draw(*draw), stratum, chance)
        return ticket if ticket.written(digest) == text else None
