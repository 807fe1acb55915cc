"""A digest of a file's bytes inside the file, which shows that nobody has changed it since."""

import re
from hashlib import blake2b
from pathlib import Path

from tram_eval.reading.files import zipfile

UNSEALED = "s-000000000000"
_SEAL = re.compile(rb"s-[0-9a-f]{12}")
_TAIL = 400  # Bytes. A seal stands in every row, or at the file's very end.
_BLOCK = 2**20
_COMMENTS = {".svg": "<!-- {} -->\n", ".pdf": "%{}\n", ".png": "{}"}


def _digest(path: Path, seal: bytes) -> bytes:
    """Of the file as it was before it got that seal."""
    digest = blake2b(digest_size=6)
    with path.open("rb") as file:
        while block := file.read(_BLOCK) + file.readline():
            digest.update(block.replace(seal, UNSEALED.encode()))
    return b"s-" + digest.hexdigest().encode()


def _fill_in(path: Path) -> None:
    seal = _digest(path, UNSEALED.encode())
    with path.open("r+b") as file:
        while block := file.read(_BLOCK) + file.readline():
            file.seek(-len(block), 1)
            file.write(block.replace(UNSEALED.encode(), seal))


def seal_table(path: Path) -> None:
    """The seal goes into its cells `seal`, or into a workbook's zip comment."""
    with path.open("rb") as file:
        is_a_workbook = file.read(2) == b"PK"
    if is_a_workbook:
        with zipfile.ZipFile(path, "a") as archive:
            archive.comment = UNSEALED.encode()
    _fill_in(path)


def seal_picture(path: Path, suffix: str) -> None:
    """The seal goes after the picture's end, where viewers ignore it."""
    with path.open("ab") as file:
        file.write(_COMMENTS[suffix].format(UNSEALED).encode())
    _fill_in(path)


def is_as_sealed(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL))
        seals = set(_SEAL.findall(file.read()))
    return any(_digest(path, seal) == seal for seal in seals)
