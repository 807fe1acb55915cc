"""The Gradio page, which `python app.py` and `tram-accuracy app` serve."""

import os
import signal
from typing import Any

import gradio as gr

from tram_eval.page import explain, storage, widget
from tram_eval.page.display import CSS
from tram_eval.page.score_file import ScoreFile
from tram_eval.reports.render import STYLE

QUEUE_SIZE = 100


def build() -> gr.Blocks:
    storage.use_own_folder()
    with gr.Blocks(title="TRAM Accuracy", analytics_enabled=False) as page:
        gr.Markdown(
            "# 🚊 TRAM Accuracy\nReads which option a language model chose in a free-text "
            "response, and scores it."
        )
        with gr.Tab("Widget"):
            widget.draw()
        with gr.Tab("Explain a response"):
            explain.draw()
        with gr.Tab("Score a file"):
            ScoreFile()
    storage.accept_only_uploads(page)
    return page.queue(max_size=QUEUE_SIZE, default_concurrency_limit=4, api_open=False)


def launch(**options: Any) -> gr.Blocks:
    page = build()
    # Gradio would rewrite the selectors in css=. Repeating the class outranks its own table styles.
    style = (STYLE + CSS).replace(".tram ", ".tram.tram.tram.tram ")
    page.launch(
        # A Space names its own address. Anywhere else, only this machine may connect.
        server_name=None if os.environ.get("SPACE_ID") else "127.0.0.1",
        share=False,
        max_file_size=storage.UPLOAD_LIMIT,
        enable_monitoring=False,
        run_history=False,
        ssr_mode=False,
        footer_links=["api", "settings"],
        # System fonts, so that a visit sends no request to a font service.
        theme=gr.themes.Default(
            primary_hue="red",
            font=["system-ui", "sans-serif"],
            font_mono=["ui-monospace", "monospace"],
        ),
        head=f"<style>{style}</style>",
        **options,
    )
    return page


def serve() -> None:
    """Serve until stopped. A stop by signal must still delete visitors' files on the way out."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    launch()
