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
from typing import Any

import gradio as gr
from gradio_client.utils import is_file_obj, traverse

from tram_eval.settings import MB, Limits

KEPT_MINUTES = 60
UPLOAD_LIMIT = 500 * MB
# A whole TRAM run with long responses packs to about 200 MB, and unpacks to about 1,000 MB.
LIMITS = Limits(document=500 * MB, unpacked=200 * MB, unpacked_at_most=3000 * MB, rows=2_000_000)
_SWEEP_SECONDS = 60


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
    return Path(tempfile.mkdtemp(dir=_root() / "private"))


def sweep(now: float) -> None:
    """Delete whatever would pass the stated age before the next sweep."""
    for entry in _root().glob("*/*"):
        with suppress(OSError):  # Another thread may have removed it.
            newest = max(path.stat().st_mtime for path in (entry, *entry.glob("*")))
            if now - newest > KEPT_MINUTES * 60 - _SWEEP_SECONDS:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def _keep_sweeping() -> None:
    while True:
        time.sleep(_SWEEP_SECONDS)
        sweep(time.time())


def _refuse_unless_uploaded(file: dict[str, Any]) -> None:
    with suppress(OSError, ValueError):
        path = Path(file["path"])
        is_inside = path.is_absolute() and path.resolve().is_relative_to(served_folder())
        if is_inside and path.is_file():
            return
    raise gr.Error(
        f"Only an uploaded file can be read, for {KEPT_MINUTES} minutes. Upload it again.",
        print_exception=False,
    )


def accept_only_uploads(page: gr.Blocks) -> None:
    """Gradio would fetch a URL that a client sends as a file, to any input, and accept a folder."""
    preprocess = page.preprocess_data

    async def checked(block_fn: Any, inputs: list[Any], *args: Any, **kwargs: Any) -> Any:
        traverse(inputs, _refuse_unless_uploaded, is_file_obj)
        return await preprocess(block_fn, inputs, *args, **kwargs)

    page.preprocess_data = checked  # type: ignore[method-assign]
