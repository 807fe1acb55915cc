"""Visitors' files: where they live, for how long, and that nothing else can be read."""

import asyncio
import atexit
import os
import shutil
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import gradio as gr
from gradio_client.utils import is_file_obj, traverse

from tram_eval.settings import MB, Host, Limits

KEPT_MINUTES = float(os.environ.get("TRAM_KEPT_MINUTES") or 60)
EXPIRED = (
    f"Files are deleted after {KEPT_MINUTES:g} minutes, and these have expired. Upload them again."
)
UPLOAD_LIMIT = 500 * MB
# A whole TRAM run with long responses packs to about 200 MB, and unpacks to about 1,000 MB.
_LIMITS = Limits(document=500 * MB, unpacked=200 * MB, unpacked_at_most=3000 * MB, rows=2_000_000)
HOST = Host(limits=_LIMITS, hide_folders=True, may_draw_later=True)
_SWEEP_SECONDS = KEPT_MINUTES  # A sixtieth of a file's life.
_BIRTH = ".made"


class NotAnUpload(gr.Error):
    pass


def _refuse_unless_uploaded(file: dict[str, Any]) -> None:
    with suppress(OSError, ValueError):
        path = Path(file["path"])
        is_inside = path.is_absolute() and path.resolve().is_relative_to(served_folder())
        # An upload that has expired is left for the page to explain.
        if is_inside and path.parent.parent == served_folder() and not path.is_dir():
            return
    raise NotAnUpload("Only an uploaded file can be read.", print_exception=False)


def _is_in_force(page: gr.Blocks) -> bool:
    """Send a file that was never uploaded, by the way that the queue sends a request."""
    index, event = next(item for item in page.fns.items() if item[1].api_name == "compute")
    stranger = {"path": __file__, "meta": {"_type": "gradio.FileData"}}
    with ThreadPoolExecutor(1) as thread:  # This one may have an event loop already.
        request = page.process_api(index, [stranger] * len(event.inputs))
        return isinstance(thread.submit(asyncio.run, request).exception(), NotAnUpload)


def accept_only_uploads(page: gr.Blocks) -> None:
    """This wraps a private method, so it is tried before anyone relies on it."""
    preprocess: Any = getattr(page, "preprocess_data", None)

    async def checked(block_fn: Any, inputs: list[Any], *args: Any, **kwargs: Any) -> Any:
        traverse(inputs, _refuse_unless_uploaded, is_file_obj)
        return await preprocess(block_fn, inputs, *args, **kwargs)

    page.preprocess_data = checked  # type: ignore[method-assign]
    if not _is_in_force(page):
        raise RuntimeError(
            f"The guard on uploads is not in force under Gradio {gr.__version__}, so the page "
            "will not start. Install the version that the README's front matter names."
        )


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
