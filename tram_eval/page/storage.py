"""Where visitors' files live, and for how long."""

import atexit
import os
import shutil
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from tram_eval.settings import MB, Limits

KEPT_MINUTES = float(os.environ.get("TRAM_KEPT_MINUTES") or 60)
EXPIRED = (
    f"Files are deleted after {KEPT_MINUTES:g} minutes, and these have expired. Upload them again."
)
UPLOAD_LIMIT = 500 * MB
# A whole TRAM run with long responses packs to about 200 MB, and unpacks to about 1,000 MB.
LIMITS = Limits(document=500 * MB, unpacked=200 * MB, unpacked_at_most=3000 * MB, rows=2_000_000)
_SWEEP_SECONDS = KEPT_MINUTES  # A sixtieth of a file's life.
_BIRTH = ".made"


@cache
def _root() -> Path:
    root = Path(tempfile.mkdtemp(prefix="tram-accuracy-")).resolve()
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    for name in ("served", "private"):
        (root / name).mkdir()
    threading.Thread(target=_keep_sweeping, daemon=True).start()
    return root


def served_folder() -> Path:
    """Gradio's uploads and downloads, each under a name that cannot be guessed."""
    return _root() / "served"


def use_own_folder() -> None:
    # Gradio's default is shared with other apps, so it could not be swept.
    os.environ["GRADIO_TEMP_DIR"] = str(served_folder())


def new_private_folder() -> Path:
    """A folder that Gradio never serves."""
    folder = Path(tempfile.mkdtemp(dir=_root() / "private"))
    (folder / _BIRTH).touch()  # Later writes must not lengthen its life.
    return folder


def sweep(now: float) -> None:
    """Delete whatever would pass the stated age before the next sweep."""
    for entry in _root().glob("*/*"):
        with suppress(OSError):  # Another thread may have removed it.
            dated = list(entry.glob(_BIRTH)) or [entry, *entry.glob("*")]
            newest = max(path.stat().st_mtime for path in dated)
            if now - newest > KEPT_MINUTES * 60 - _SWEEP_SECONDS:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def _keep_sweeping() -> None:
    while True:
        time.sleep(_SWEEP_SECONDS)
        sweep(time.time())
