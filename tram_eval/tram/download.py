"""Fetch TRAM's official zips into the user's cache."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from tram_eval.errors import DataError
from tram_eval.settings import MB
from tram_eval.tram.tasks import SOURCE
from tram_eval.writing.output_files import atomic_path

COMMIT = "cca694f091316bf5e6eabdd47a3d77b637d57713"
_OFFICIAL = f"https://raw.githubusercontent.com/EternityYW/TRAM-Benchmark/{COMMIT}/datasets"
# Each task's zip, by its git blob id at that commit.
BLOB_IDS = {
    "ordering": "d5dacb6c3b21a8aa9077aec39ac5ae65a9452ddf",
    "frequency": "b19628e200326c2fe35db4beba9af304693110e3",
    "duration": "ebee4b2c5ee94c0baa99fe8b927a6813cd99f0ab",
    "typical_time": "67c2acea4d45689535b42923d265e33d6d919989",
    "ambiguity_resolution": "becf6178056f0fb125d75b126666b2803db8a1f4",
    "arithmetic": "3b2a5f8655be23f5578763690f91328a7739d087",
    "relation": "9f2c90f8bf6001a79b05954c91f9625df9c60306",
    "nli": "b4042bfec26302b14757f029c765a7ab009e2476",
    "causality": "5889cde6baa46b57ef3761caa8e60cb43cdbb31f",
    "storytelling": "2f3781d62ae5d61fdddde4a981cfa22fb354fa2a",
}
_LARGEST = 110 * MB  # GitHub holds no larger file.
_PATIENCE_SECONDS = 30
# It takes a file's name and size, and gives a function that is told of each block's size.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], object]]]


def blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("tram-accuracy", appauthor=False) / COMMIT


def _fetch(url: str, name: str, progress: Progress) -> bytes:
    from urllib.request import urlopen

    content = bytearray()
    with urlopen(url, timeout=_PATIENCE_SECONDS) as reply:
        declared = reply.headers.get("Content-Length", "")
        size = int(declared) if declared.isdecimal() else None
        with progress(name, size) as advance:
            while len(content) <= _LARGEST and (block := reply.read(MB // 10)):
                content += block
                advance(len(block))
    if size and len(content) < min(size, _LARGEST):
        raise ValueError(f"the reply was cut off after {len(content):,} of {size:,} bytes")
    return bytes(content)


def _download(task: str, path: Path, progress: Progress) -> None:
    from http.client import HTTPException

    url = f"{(os.environ.get('TRAM_DATA_URL') or _OFFICIAL).rstrip('/')}/{path.name}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        content = _fetch(url, path.name, progress)
        if blob_id(content) != BLOB_IDS[task]:
            raise ValueError("what came is not the official file, as its id differs")
        with atomic_path(path) as partial:
            partial.write_bytes(content)
    except (OSError, HTTPException, ValueError) as error:
        raise DataError(
            f"{url} could not be fetched: {str(error).rstrip('.')}. Run this again, or fetch the "
            f"zips by hand from {SOURCE}/tree/{COMMIT}/datasets and name their folder: "
            "tram-accuracy prompts FOLDER."
        ) from None


def official_zips(tasks: Iterable[str], progress: Progress) -> list[Path]:
    """It needs the network only for a file that the cache lacks, or holds damaged."""
    paths = {task: cache_folder() / f"{'nli_mcq' if task == 'nli' else task}.zip" for task in tasks}
    for task, path in paths.items():
        if not os.access(path, os.R_OK) or blob_id(path.read_bytes()) != BLOB_IDS[task]:
            _download(task, path, progress)
    return list(paths.values())
