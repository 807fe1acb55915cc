"""The tab that scores uploaded files."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import gradio as gr

from tram_eval.core.problems import Message, Problem
from tram_eval.errors import SeveralRuns, SheetError, UsageError
from tram_eval.page import storage
from tram_eval.page.display import CONTROLS, KINDS, MISSING, REPEATS, choice_of_extractor, message
from tram_eval.page.explorer import Explorer, Updates
from tram_eval.page.pickers import previews
from tram_eval.page.picks import Picks, in_picked_order, name_of, with_picks
from tram_eval.page.scored_uploads import Results, score_uploads
from tram_eval.page.session import (
    Expired,
    Progress,
    Session,
    Superseded,
    refuse_expired,
)
from tram_eval.page.stamps import QUIET, Inputs, Sent, remember, reveal
from tram_eval.pipeline.sources import Source
from tram_eval.pipeline.splitting import each_run_in, runs_apart
from tram_eval.settings import DATASETS, MB, Reading, Settings, Writing

_ABOUT = f"""\
Upload one run, or several to rank them: JSON Lines, JSON, CSV, TSV, Parquet or xlsx, a harness's
log or batch results, gzipped or zipped if you like. A file may be
{storage.UPLOAD_LIMIT // MB} MB. No other visitor sees it, and it is deleted after
{storage.KEPT_MINUTES:g} minutes."""
_ABOUT_EMPTY = "An empty response has its row, and always counts as wrong."
_MOST_FILES = 100
# Files wait only for each other, never the widget for them.
_FILE_QUEUE: dict[str, Any] = {"concurrency_id": "files", "concurrency_limit": 2}


class _Form(NamedTuple):
    """The tab's controls, or their values."""

    runs: Any
    references: Any
    corrections: Any
    dataset: Any
    is_one_run: Any
    extractor: Any
    reference_as: Any
    labels: Any
    encoding: Any
    missing: Any
    repeats: Any
    multiple: Any
    skip_invalid: Any
    categories: Any
    all_pairs: Any

    @property
    def uploads(self) -> list[Any]:
        return [self.runs, self.references, self.corrections]

    @property
    def about_the_files(self) -> list[Any]:
        return [*self.uploads, self.dataset, self.is_one_run]


def _path(upload: str | None) -> Path | None:
    return Path(upload) if upload else None


def _reading(runs: list[Path], references: str | None, dataset: str, **more: Any) -> Reading:
    if _path(references) in runs:
        raise UsageError("One file is both a run and the references. Upload it only as a run.")
    return Reading(references=_path(references), dataset=dataset or None, **more)


def _paths(uploads: list[str] | None) -> list[Path]:
    if len(uploads or ()) > _MOST_FILES:
        raise UsageError(f"The page takes {_MOST_FILES} files at most. Zip those of one run.")
    return list(map(Path, dict.fromkeys(uploads or ())))


def _after_an_upload(uploads: list[str] | None, session: Session) -> tuple[Any, Any]:
    """The list without files that have expired or are there twice, and the status."""
    kept = [upload for upload in dict.fromkeys(uploads or ()) if Path(upload).exists()]
    status = "" if session.has_expired else gr.skip()
    session.has_expired = False
    return gr.skip() if kept == uploads else kept, status


def _sources(form: _Form, picks: Picks, progress: Progress) -> list[Source]:
    if not (paths := _paths(form.runs)):
        raise UsageError("Upload a run first, or load an example.")
    refuse_expired(*paths, _path(form.references), *_paths(form.corrections))
    reading = _reading(
        paths,
        form.references,
        form.dataset,
        corrections=_paths(form.corrections),
        reference_as=form.reference_as or None,
        labels=form.labels,
        encoding=(form.encoding or "").strip() or None,
        missing=form.missing or None,
        repeats=form.repeats or None,
        extractor=form.extractor,
        multiple=form.multiple,
        skip_invalid=form.skip_invalid,
    )
    writing = Writing(categories=form.categories, all_pairs=form.all_pairs)
    host = replace(storage.HOST, on_progress=progress)
    # Rows with no id are known by their number, so the order of the uploads must not matter.
    if form.is_one_run:
        runs = [sorted(paths, key=lambda path: path.name)]
    else:
        runs = [[path] for path in in_picked_order(paths, picks)]
    sources = []
    for run in runs:
        settings = Settings(with_picks(reading, run, picks), writing, host)
        name = name_of(run[0], picks) if len(runs) > 1 else None
        sources.append(Source(run, settings, name))
    return each_run_in(sources)


def _scored(sources: list[Source]) -> Results:
    """One upload may turn out to hold several runs."""
    try:
        return score_uploads(sources)
    except SeveralRuns:
        if len(sources) > 1:
            raise
        return score_uploads(runs_apart(sources[0]))


def _preview(
    picks: Picks | None, runs: list[str] | None, references: str | None, dataset: str
) -> str:
    try:
        paths = _paths(runs)
        refuse_expired(*paths, _path(references))
        return previews(paths, picks or {}, _reading(paths, references, dataset))
    except Problem as error:
        return message(error.message)


def _example_runs() -> list[str]:
    package = Path(__file__).parent.parent
    # A wheel has the examples inside the package.
    folder = (package if (package / "examples").is_dir() else package.parent) / "examples"
    copies = storage.new_private_folder()
    return [str(shutil.copy(folder / f"model_{name}.jsonl", copies)) for name in "ab"]


def _example() -> tuple[list[str], None, None, str, bool]:
    """A value for each of `_Form.about_the_files`."""
    return _example_runs(), None, None, "", False


def _menu(setting: str, default: str, texts: Mapping[str, str]) -> gr.Dropdown:
    """`texts` are by value."""
    choices = [(default, ""), *((text, value) for value, text in texts.items())]
    return gr.Dropdown(choices, value="", label=CONTROLS[setting], min_width=240)


def _field(setting: str, placeholder: str) -> gr.Textbox:
    return gr.Textbox(label=CONTROLS[setting], placeholder=placeholder, max_lines=1, min_width=120)


def _switch(setting: str) -> gr.Checkbox:
    return gr.Checkbox(label=CONTROLS[setting])


def _upload_box(label: str, name: str, **more: Any) -> gr.File:
    return gr.File(label=label, height=150, min_width=250, elem_id=name, **more)


def _draw_form() -> tuple[_Form, gr.HTML]:
    """The controls, and the place for the previews among them."""
    with gr.Row(equal_height=True):
        runs = _upload_box("Runs", "runs", file_count="multiple", scale=2)
        references = _upload_box(CONTROLS["references"], "references")
        corrections = _upload_box(CONTROLS["corrections"], "corrections", file_count="multiple")
    is_one_run = gr.Checkbox(label="The files are parts of one run", container=False)
    pickers = gr.HTML(elem_id="previews", js_on_load="tram.pickColumns(element, trigger, watch)")
    with gr.Row():
        with gr.Column(min_width=280):
            extractor = choice_of_extractor("robust")
        with gr.Column(min_width=280), gr.Group():
            with gr.Row():
                dataset = _menu("dataset", "none", {name: name for name in DATASETS})
                reference_as = _menu("reference_as", "guessed", KINDS)
                labels = _field("labels", "1234")
            with gr.Row():
                missing = _menu("missing", "stop", MISSING)
                repeats = _menu("repeats", "guessed", REPEATS)
                encoding = _field("encoding", "guessed")
            gr.Markdown(_ABOUT_EMPTY, container=True)
            with gr.Row():
                multiple = _switch("multiple")
                skip_invalid = _switch("skip_invalid")
            with gr.Row():
                categories = _switch("categories")
                all_pairs = _switch("all_pairs")
    form = _Form(
        runs=runs,
        references=references,
        corrections=corrections,
        dataset=dataset,
        is_one_run=is_one_run,
        extractor=extractor,
        reference_as=reference_as,
        labels=labels,
        encoding=encoding,
        missing=missing,
        repeats=repeats,
        multiple=multiple,
        skip_invalid=skip_invalid,
        categories=categories,
        all_pairs=all_pairs,
    )
    return form, pickers


class ScoreFile:
    def __init__(self, page: gr.Blocks) -> None:
        gr.Markdown(_ABOUT)
        form, pickers = _draw_form()
        with gr.Row():
            button = gr.Button("Score", variant="primary", scale=2, min_width=120)
            example = gr.Button("Load an example", min_width=200)
        session = gr.State(Session())
        picks = gr.JSON(visible=False)
        with gr.Column(elem_id="files-result"):
            self.status = gr.HTML(
                min_height=50, elem_id="status", js_on_load="tram.announce(element, watch)"
            )
            self.explorer = Explorer(session)

        self.inputs = Inputs("files", "Score", form)
        scoring: dict[str, Any] = {
            "fn": self.score,
            "outputs": [self.status, *self.explorer.outputs],
            "show_progress_on": self.status,
            "trigger_mode": "multiple",
            **self.inputs.request(session),
            **_FILE_QUEUE,
        }
        loaded = example.click(_example, None, form.about_the_files, **QUIET)
        for start in (button.click, loaded.then):
            start(**scoring).then(**reveal("#status"))
        gr.on(
            [form.runs.change, form.references.change, form.dataset.change, pickers.input],
            _preview,
            [picks, form.runs, form.references, form.dataset],
            pickers,
            js="(_, ...values) => [tram.uploaded(values[0]), ...values]",
            trigger_mode="always_last",
            api_visibility="private",
            show_progress="minimal",
            concurrency_limit=2,
        )
        for box in (form.runs, form.corrections):
            box.upload(_after_an_upload, [box, session], [box, self.status], **QUIET)
        remember(page, "files", [each for each in form if each not in form.uploads])

    def score(self, progress: gr.Progress = gr.Progress(), *values: Any) -> Any:  # noqa: B008
        sent, *given, session = values
        advance = session.begin(progress)
        state = sent.get("view") or {}
        try:
            results = _scored(_sources(_Form(*given), sent["own"], advance))
            results.take_up(state.get("work", {}))
            advance(0)
        except Superseded:
            return gr.skip()
        except Problem as error:
            session.has_expired = isinstance(error, Expired)
            return self._stopped(sent, error)
        said = message(f"Scored {sum(map(len, results.runs)):,} responses.", "note")
        session.results = results
        session.has_expired = False
        return {self.status: self.inputs.stamp(sent) + said} | self.explorer.open(session, state)

    def _stopped(self, sent: Sent, error: Problem) -> Updates:
        text = error.message
        if isinstance(error, SheetError):
            text = Message(f"{text} Or choose it under “{CONTROLS['sheet']}”.")
        asks = any(hint.setting != "skip_invalid" for hint in text.hints)
        is_question = asks or isinstance(error, SheetError | Expired | UsageError)
        said = message(text, "question" if is_question else "error")
        return {self.status: self.inputs.stamp(sent) + said} | self.explorer.hide()
