"""The Gradio page."""

import gradio as gr

from tram_eval.page import widget


def build() -> gr.Blocks:
    with gr.Blocks(title="TRAM Accuracy", analytics_enabled=False) as page:
        widget.draw()
    return page


def launch() -> None:
    build().launch(share=False)
