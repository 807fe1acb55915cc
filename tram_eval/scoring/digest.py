"""What ties a correction to its row and its draw. Users store these, so they must never change."""

import re
import struct
from collections import Counter
from collections.abc import Hashable, Iterable
from hashlib import blake2b
from typing import NamedTuple

from tram_eval.core.answer import Options

DIGEST = re.compile(r"r([0-9a-f]{12})-([0-9a-f]{12})(?:-([0-9a-f]{8}))?")
_FIELDS = struct.Struct(">IIIBd")  # Since 0.4.0, a digest of the run follows these.
_CHECK_BYTES = 3
_SAMPLING_INFO = re.compile(r"t((?:[0-9a-f]{2}){24,30})")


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
        return cls(*match.groups()) if match else None

    def __str__(self) -> str:
        return "r" + "-".join(filter(None, self))

    @property
    def without_options(self) -> tuple[str, str]:
        """It tells one response to one question from all others."""
        return self.row, self.response

    def fits(self, now: "Digest") -> bool:
        """Options count only where both have them, since a run may gain or lose them."""
        if self.options and now.options and self.options != now.options:
            return False
        return self.without_options == now.without_options


class ReviewSample(NamedTuple):
    key: int
    size: int
    population: int  # How many rows it was drawn from.
    contents: str = ""  # A digest of those rows' responses.


def _masked(content: bytes, digest: Digest) -> bytes:
    """Rows of one stratum must not look alike, or the reviewer could tell how we read them."""
    mask = blake2b(f"{digest.row}{digest.response}".encode()).digest()
    return bytes(a ^ b for a, b in zip(content, mask, strict=False))


class SamplingInfo(NamedTuple):
    draw: ReviewSample
    stratum: int
    chance: float  # That the row would be drawn.

    def written(self, digest: Digest) -> str:
        draw = self.draw
        packed = _FIELDS.pack(draw.key, draw.size, draw.population, self.stratum, self.chance)
        packed += bytes.fromhex(draw.contents)
        check = blake2b(packed, digest_size=_CHECK_BYTES).digest()
        return "t" + _masked(packed + check, digest).hex()

    @classmethod
    def parse(cls, text: str, digest: Digest) -> "SamplingInfo | None":
        """None where it is damaged, or is another row's."""
        if not (match := _SAMPLING_INFO.fullmatch(text.strip().lower())):
            return None
        packed = _masked(bytes.fromhex(match[1]), digest)
        key, size, population, stratum, chance = _FIELDS.unpack_from(packed)
        contents = packed[_FIELDS.size : -_CHECK_BYTES].hex()
        sampling = cls(ReviewSample(key, size, population, contents), stratum, chance)
        return sampling if sampling.written(digest) == match[0] else None


class Contents:
    """A digest of a run's responses that the order of its rows does not change."""

    def __init__(self) -> None:
        self._by_question: Counter[Hashable] = Counter()

    def add(self, question: Hashable, digest: Digest) -> None:
        self._by_question[question] += int(hashed(digest.row + digest.response, 6), 16)

    def without(self, questions: Iterable[Hashable]) -> str:
        total = self._by_question.total() - sum(self._by_question[each] for each in questions)
        return hashed(str(total), 6)
