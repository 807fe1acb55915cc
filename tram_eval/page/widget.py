"""The standard `evaluate` widget, rebuilt because `launch_gradio_widget` needs Gradio 3."""

from importlib import metadata
from pathlib import Path
from typing import Any

import evaluate
import gradio as gr
from evaluate.utils.gradio import REGEX_YAML_BLOCK, infer_gradio_input_types

import tram_accuracy

EXAMPLE = [
    ["Two days after Monday is Wednesday. The final answer is (A).", "A"],
    ["The film ends at 9:30 PM, so the final answer is (B).", "B"],
    ["A leap year has 365 days. The final answer is (C).", "D"],
]


def metric_card() -> str:
    # evaluate's parse_readme would open the file in the locale's encoding.
    readme = Path(tram_accuracy.__file__).with_name("README.md")
    if readme.with_name("app.py").exists():
        text = readme.read_text(encoding="utf-8")
    else:  # An installed wheel keeps the README in its metadata.
        text = metadata.metadata("tram-accuracy")["Description"]
    return str(REGEX_YAML_BLOCK.sub("", text, count=1))


def draw() -> None:
    metric = evaluate.load(tram_accuracy.__file__)

    def compute(table: list[list[Any]]) -> Any:
        rows = [row for row in table if not all(map(tram_accuracy._is_blank, row))]
        try:
            return metric.compute(
                predictions=[row[0] for row in rows], references=[row[1] for row in rows]
            )
        except ValueError as error:
            raise gr.Error(str(error)) from None

    gr.Markdown(f"# Metric: {metric.name}\n{metric.description}")
    table = gr.Dataframe(
        EXAMPLE,
        headers=list(metric.features),
        datatype=infer_gradio_input_types(metric.features.values()),
        type="array",
        interactive=True,
    )
    button = gr.Button("Compute", variant="primary")
    result = gr.JSON(label=metric.name)
    button.click(compute, table, result, api_name="compute")
    gr.Markdown(metric_card())
