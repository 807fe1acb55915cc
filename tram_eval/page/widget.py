"""The standard `evaluate` widget, rebuilt because `launch_gradio_widget` needs Gradio 3."""

import re
from importlib import metadata
from pathlib import Path
from typing import Any

import gradio as gr
from evaluate.utils.gradio import REGEX_YAML_BLOCK, infer_gradio_input_types

from tram_eval.core.extractors import EXTRACTORS
from tram_eval.core.inputs import is_blank
from tram_eval.core.metric import TRAMAccuracy
from tram_eval.core.problems import message_of
from tram_eval.core.references import as_reference
from tram_eval.page.display import TEXT_LIMIT, for_visitors, message
from tram_eval.reports.blocks import Row, Table
from tram_eval.reports.render import escape, to_html
from tram_eval.reports.row_files import verdict

EXAMPLE = [
    ["Two days after Monday is Wednesday. The final answer is (A).", "A"],
    ["The film ends at 9:30 PM, so the final answer is (B).", "B"],
    ["A leap year has 365 days. The final answer is (C).", "D"],
]
_ROW_LIMIT = 5000


def metric_card() -> str:
    # evaluate's parse_readme would open the file in the locale's encoding.
    readme = Path(__file__).parents[2] / "README.md"
    if readme.with_name("app.py").exists():
        text = readme.read_text(encoding="utf-8")
    else:  # An installed wheel keeps the README in its metadata.
        text = metadata.metadata("tram-accuracy")["Description"]
    # The page does not serve the repository's files, so links to them would be dead.
    text = re.sub(r"!\[.*\n", "", REGEX_YAML_BLOCK.sub("", text, count=1))
    return re.sub(r"\[([^\]]+)\]\((?!https?:)[^)]+\)", r"\1", text)


def _columns(table: list[list[Any]]) -> dict[str, Any]:
    """Leave out only rows that are wholly blank. An empty prediction is an unanswered row."""
    if len(table) > _ROW_LIMIT or sum(len(str(row)) for row in table) > TEXT_LIMIT:
        raise ValueError(
            f"The table takes {_ROW_LIMIT:,} rows and {TEXT_LIMIT:,} characters at most. "
            "Use the tab Score a file."
        )
    rows = [row for row in table if not all(map(is_blank, row))]
    if any(len(row) != 2 for row in rows):
        raise ValueError("The table needs two columns: predictions and references.")
    return {"predictions": [row[0] for row in rows], "references": [row[1] for row in rows]}


def draw() -> None:
    metric = TRAMAccuracy()

    def score(table: list[list[Any]], extractor: str, scores: str, details: bool = False) -> Any:
        flags: dict[str, Any] = {"return_average": scores == "average", "return_details": details}
        return metric.compute(**_columns(table), extractor=extractor, **flags)

    def compute(table: list[list[Any]], extractor: str = "strict", scores: str = "average") -> Any:
        """Score a table of predictions and references."""
        try:
            return score(table, extractor, scores)
        except ValueError as error:
            raise gr.Error(escape(for_visitors(message_of(error))), print_exception=False) from None

    def show(table: list[list[Any]], extractor: str, scores: str) -> tuple[Any, str]:
        """Give the result and the verdicts together, so that they are always of one table."""
        try:
            details = score(table, extractor, scores, details=True)
        except ValueError as error:
            return None, message(message_of(error))
        references = map(as_reference, _columns(table)["references"])
        rows = [
            Row([str(number), letter or "–", reference, verdict(letter, reference)])
            for number, (letter, reference) in enumerate(
                zip(details["answers"], references, strict=True)
            )
        ]
        verdicts = Table(f"What {extractor} read", ["Row", "Read", "Reference", "Verdict"], rows, 4)
        return {"accuracy": details["accuracy"]}, to_html([verdicts])

    gr.Markdown("Type or paste responses and their right letters. An empty response is unanswered.")
    with gr.Row():
        with gr.Column(scale=3, min_width=300):
            table = gr.Dataframe(
                EXAMPLE,
                headers=list(metric.features),
                datatype=infer_gradio_input_types(metric.features.values()),
                type="array",
                column_widths=["68%", "32%"],
                wrap=True,
                interactive=True,
                latex_delimiters=[],
                elem_id="table",
            )
            with gr.Row():
                extractor = gr.Radio(
                    list(EXTRACTORS), value="strict", label="Extractor", min_width=300
                )
                scores = gr.Radio(
                    ["average", "per sample"], value="average", label="Scores", min_width=240
                )
            with gr.Row():
                button = gr.Button("Compute", variant="primary", scale=3)
                add = gr.Button("Add a row", min_width=150)
        with gr.Column(scale=2, min_width=280):
            result = gr.JSON(label=metric.name, min_height=90, elem_id="result")
            verdicts = gr.HTML(
                message("Press Compute to see each row's verdict.", "note"), elem_id="verdicts"
            )
    add.click(lambda rows: [*rows, ["", ""]], table, table, api_visibility="private")
    inputs = [table, extractor, scores]
    button.click(
        show, inputs, [result, verdicts], trigger_mode="always_last", api_visibility="private"
    )
    gr.Button(visible=False).click(compute, inputs, result, api_name="compute")
    gr.Markdown(metric_card(), latex_delimiters=[], container=True)
