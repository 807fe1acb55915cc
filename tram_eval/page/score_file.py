"""The tab that scores uploaded files."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import gradio as gr

from tram_eval.core.problems import Problem
from tram_eval.errors import ColumnError, UsageError
from tram_eval.page import storage
from tram_eval.page.display import BEST_FIRST, CONTROLS, message
from tram_eval.page.explorer import Explorer
from tram_eval.page.uploads import score_uploads
from tram_eval.safe_text import printable
from tram_eval.settings import DATASETS, MB, Settings
from tram_eval.sources import Source

_ABOUT = f"""\
Upload JSON Lines, JSON, CSV, TSV, Parquet or xlsx, an lm-eval or Inspect log, or batch results,
gzipped or zipped if you like. A file may be {storage.UPLOAD_LIMIT // MB} MB, and unpack to
{(storage.LIMITS.unpacked_at_most or 0) // MB:,} MB. No other visitor sees it. Uploads and
downloads are deleted after {storage.KEPT_MINUTES} minutes."""
_NO_DATASET = "none"
Chosen = dict[tuple[int, str], str]  # The columns that the visitor chose, by run and setting.


def _example_runs() -> list[Path]:
    package = Path(__file__).parent.parent
    # A wheel has the examples inside the package.
    folder = (
        package / "examples" if (package / "examples").is_dir() else package.parent / "examples"
    )
    copies = storage.new_private_folder()
    return [Path(shutil.copy(folder / f"model_{name}.jsonl", copies)) for name in "ab"]


class ScoreFile:
    def __init__(self) -> None:
        gr.Markdown(_ABOUT)
        with gr.Row(equal_height=True):
            self.first = gr.File(
                label="Run", file_count="multiple", height=150, min_width=250, elem_id="first"
            )
            self.second = gr.File(
                label="Second run (optional)",
                file_count="multiple",
                height=150,
                min_width=250,
                elem_id="second",
            )
            self.references = gr.File(
                label=CONTROLS["references"], height=150, min_width=250, elem_id="references"
            )
        with gr.Row(equal_height=True):
            self.extractor = gr.Dropdown(BEST_FIRST, label=CONTROLS["extractor"], min_width=140)
            self.dataset = gr.Dropdown(
                [_NO_DATASET, *DATASETS], label=CONTROLS["dataset"], min_width=140
            )
            self.group_by = gr.Textbox(
                label=CONTROLS["group_by"],
                placeholder="task or category",
                max_lines=1,
                min_width=140,
            )
            with gr.Column(min_width=220), gr.Group():
                self.skip_invalid = gr.Checkbox(label=CONTROLS["skip_invalid"])
                self.categories = gr.Checkbox(label=CONTROLS["categories"])
        with gr.Row():
            button = gr.Button("Score", variant="primary", scale=2, min_width=120)
            example = gr.Button("Load an example", min_width=200)
        self.status = gr.HTML(min_height=50, elem_id="status")
        self.column = gr.Radio([], visible=False, elem_id="column")
        self.chosen, self.asked = gr.State({}), gr.State(None)
        self.explorer = Explorer()

        files = [self.first, self.second, self.references]
        flags = [self.extractor, self.dataset, self.group_by, self.skip_invalid, self.categories]
        outputs = [self.status, self.column, self.chosen, self.asked, *self.explorer.outputs]
        quick: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
        scoring: dict[str, Any] = {
            "fn": self.score,
            "inputs": {*files, *flags, self.chosen},
            "outputs": outputs,
            "show_progress_on": self.status,
            "api_visibility": "private",
            # Files wait only for each other, never the widget for them.
            "concurrency_id": "files",
            "concurrency_limit": 2,
        }
        button.click(self.explorer.hide, None, outputs, **quick).then(**scoring)
        example.click(self.load_example, None, [*files, *flags, *outputs], **quick).then(**scoring)
        self.column.input(
            self.choose, [self.column, self.chosen, self.asked], self.chosen, **quick
        ).then(**scoring)
        changes = [event for file in files for event in (file.upload, file.clear, file.delete)]
        gr.on(changes, self.reset, None, outputs, **quick)

    def reset(self) -> dict[Any, Any]:
        """Results and chosen columns belong to the files that they came from."""
        blank = {self.status: "", self.column: gr.Radio(visible=False), self.chosen: {}}
        return blank | self.explorer.hide()

    def load_example(self) -> dict[Any, Any]:
        first, second = ([str(path)] for path in _example_runs())
        files = {self.first: first, self.second: second, self.references: None}
        return self.reset() | files | {self.dataset: _NO_DATASET, self.group_by: ""}

    @staticmethod
    def choose(at: str | None, chosen: Chosen, asked: ColumnError | None) -> Chosen:
        if at is None or asked is None:
            return chosen
        return chosen | {(asked.run, asked.setting): asked.candidates[int(at)]}

    def runs(self, given: dict[Any, Any], progress: gr.Progress) -> list[Source]:
        if not given[self.first]:
            raise UsageError("Upload a run first, or load an example.")
        done = 0

        def advance(rows: int) -> None:
            nonlocal done
            done += rows
            progress((done, None), desc="Scoring", unit="rows")

        settings = Settings(
            extractor=given[self.extractor],
            references=Path(given[self.references]) if given[self.references] else None,
            dataset=None if given[self.dataset] == _NO_DATASET else given[self.dataset],
            group_by=(given[self.group_by] or "").strip() or None,
            skip_invalid=given[self.skip_invalid],
            categories=given[self.categories],
            limits=storage.LIMITS,
            hide_folders=True,
            on_progress=advance,
        )
        runs = []
        for number, files in enumerate(filter(None, (given[self.first], given[self.second]))):
            chosen = {key[1]: name for key, name in given[self.chosen].items() if key[0] == number}
            runs.append(Source(list(map(Path, files)), replace(settings, **chosen)))
        return runs

    def score(self, given: dict[Any, Any], progress: gr.Progress = gr.Progress()) -> dict[Any, Any]:  # noqa: B008
        no_question = {self.column: gr.Radio(visible=False)}
        try:
            results = score_uploads(self.runs(given, progress))
        except ColumnError as error:
            choices = [(printable(name), str(at)) for at, name in enumerate(error.candidates[:50])]
            label = f"Choose the {error.setting.replace('_', ' ').replace(' by', ' column')}"
            ask = gr.Radio(choices, value=None, label=label, visible=True)
            return self.explorer.hide() | {
                self.status: message(error.message),
                self.column: ask,
                self.asked: error.with_traceback(None),
            }
        except Problem as error:
            # The mistake may have been the visitor's choice of column, so ask afresh next time.
            return self.reset() | {self.status: message(error.message)}
        rows = sum(report.n for report in results.reports)
        return (
            no_question
            | {self.status: message(f"Scored {rows:,} responses.", "note")}
            | self.explorer.show(results)
        )
