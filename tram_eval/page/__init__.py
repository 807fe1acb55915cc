"""The Gradio page, which `python app.py` and `tram-accuracy app` serve."""

import os
import signal
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from tram_eval.page import explain_tab, storage, widget
from tram_eval.page.files_tab import ScoreFile
from tram_eval.page.templating import render
from tram_eval.reports.render.text import STYLE

QUEUE_SIZE = 100
_ANNOUNCER = '<p id="announcer" role="status"></p>'


def _static(name: str) -> str:
    return (Path(__file__).with_name("static") / name).read_text(encoding="utf-8")


def _launch_options() -> dict[str, Any]:
    # Gradio would rewrite the selectors in css=. Repeating the class outranks its own table styles.
    style = (STYLE + _static("page.css")).replace(".tram ", ".tram.tram.tram.tram ")
    script = "".join(_static(f"{name}.js") for name in ("page", "pasted", "rows", "explorer"))
    return {
        # A Space names its own address. Anywhere else, only this machine may connect.
        "server_name": None if os.environ.get("SPACE_ID") else "127.0.0.1",
        "share": False,
        "max_file_size": storage.UPLOAD_LIMIT,
        "enable_monitoring": False,
        "run_history": False,
        "ssr_mode": False,
        "footer_links": ["api", "settings"],
        # System fonts, so that a visit sends no request to a font service.
        "theme": gr.themes.Default(
            primary_hue="red",
            font=["system-ui", "sans-serif"],
            font_mono=["ui-monospace", "monospace"],
        ),
        "head": f"<style>{style}</style><script>{script}</script>",
    }


def build() -> gr.Blocks:
    """Whoever launches it gets its limits and its style."""
    storage.use_own_folder()
    with gr.Blocks(title="TRAM Accuracy", analytics_enabled=False) as page:
        gr.Markdown(
            "# 🚊 TRAM Accuracy\nReads which option a language model chose in a free-text "
            "response, and scores it."
        )
        gr.HTML(render("reloaded"), js_on_load="tram.sayIfReloaded()", elem_id="notice")
        gr.HTML(_ANNOUNCER, elem_id="announcing")
        with gr.Tab("Widget"):
            widget.draw(page)
        with gr.Tab("Explain a response"):
            explain_tab.draw(page)
        with gr.Tab("Score a file"):
            ScoreFile(page)
    page.queue(max_size=QUEUE_SIZE, default_concurrency_limit=4, api_open=False)
    storage.accept_only_uploads(page)
    page.launch = partial(page.launch, **_launch_options())
    return page


def serve(page: gr.Blocks) -> None:
    """Serve until stopped. A stop by signal must still delete visitors' files on the way out."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    page.launch()
