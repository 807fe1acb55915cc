"""Write what the screen shows to a file, when a visitor asks for it."""

import base64
import io
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from tram_eval.page import storage
from tram_eval.page.display import CONTROLS, for_visitors
from tram_eval.page.view import View
from tram_eval.reading.logs.layout import Record
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.layout.any_result import lay_out
from tram_eval.reports.render import plot
from tram_eval.reports.render.latex import to_latex
from tram_eval.reports.row_files import describe_rows, row_file
from tram_eval.review.review_files import review_file, review_rows, shuffled


def figure(result: Report | Comparison) -> str:
    """As an image, in which no name can act as markup."""
    plot.draw(result, drawn := io.BytesIO(), "svg")
    source = f"data:image/svg+xml;base64,{base64.b64encode(drawn.getvalue()).decode()}"
    return f'<img class="figure" alt="The scores with their 95% intervals" src="{source}">'


def _text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8")


def _json(path: Path, result: Report | Comparison) -> None:
    _text(path, json.dumps(result.to_dict(), indent=2))


def _latex(view: View, path: Path) -> None:
    _text(
        path, to_latex(lay_out(view.whole, for_paper=True), map(for_visitors, view.whole.warnings))
    )


def _rows(view: View, path: Path) -> None:
    wanted = set(view.store.passing(view.filters).tolist())
    with row_file(path) as write:
        for batch in view.store.batches(view.results.corrections):
            for number, row in enumerate(describe_rows(batch), batch.earlier):
                if number in wanted:
                    write(row)


def _review(view: View, path: Path) -> None:
    """Where there is a draw, it is blind, and holds only the drawn rows and the corrections."""
    runs, corrections = view.results.runs, view.results.corrections
    rows: Iterable[Record]
    rows = (row for run in runs for batch in run.batches(corrections) for row in review_rows(batch))
    if is_blind := any(map(view.results.draw_of, range(len(runs)))):
        rows = shuffled(row for row in rows if row.get("draw") or row["correction"])
    with review_file(path, corrections, len(runs) > 1, is_blind) as write:
        for row in rows:
            write(row)


class Download(NamedTuple):
    label: str
    write: Callable[[View, Path], object]


DOWNLOADS = {
    "comparison.json": Download(
        "Download the comparison (JSON)",
        lambda view, path: _json(path, view.whole),
    ),
    "comparison.tex": Download("Download the tables (LaTeX)", _latex),
    "figure.svg": Download(
        "Download the figure (SVG)", lambda view, path: plot.draw(view.whole, path, "svg")
    ),
    "report.json": Download(
        "Download this report (JSON)",
        lambda view, path: _json(path, view.report),
    ),
    "rows.csv": Download("Download these rows (CSV)", _rows),
    "review.csv": Download(
        f"{CONTROLS['review']}, with your corrections (CSV)",
        _review,
    ),
}


def written(name: str, view: View) -> Path:
    DOWNLOADS[name].write(view, path := storage.new_private_folder() / name)
    return path
