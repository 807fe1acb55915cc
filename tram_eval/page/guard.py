"""Let the page read only uploads. Gradio would fetch a URL that a client sends as a file."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import gradio as gr
from gradio_client.utils import is_file_obj, traverse

from tram_eval.page import storage


class NotAnUpload(gr.Error):
    pass


def _refuse_unless_uploaded(file: dict[str, Any]) -> None:
    with suppress(OSError, ValueError):
        path = Path(file["path"])
        is_inside = path.is_absolute() and path.resolve().is_relative_to(storage.served_folder())
        # An upload that has expired is left for the page to explain.
        if is_inside and path.parent.parent == storage.served_folder() and not path.is_dir():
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
