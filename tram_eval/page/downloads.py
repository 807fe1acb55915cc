"""Write what the screen shows to a file, when a visitor asks for it."""

import base64
import io
import json
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tram_eval.page import storage
from tram_eval.page.display import CONTROLS, for_visitors
from tram_eval.page.uploads import Results
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.layout.any_result import lay_out
from tram_eval.reports.render import plot
from tram_eval.reports.render.latex import to_latex
from tram_eval.reports.row_files import row_file


class View(NamedTuple):
    results: Results
    run: int
    filters: Sequence[str]

    @property
    def report(self) -> Report:
        return self.results.scores.reports[self.run]

    @property
    def whole(self) -> Report | Comparison:
        return self.results.scores.comparison or self.report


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
    with row_file(path) as write:
        for row in view.results.rows.rows(view.run, view.filters):
            write(row.fields)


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
        lambda view, path: shutil.copy(view.results.review, path),
    ),
}


def written(name: str, view: View) -> Path:
    DOWNLOADS[name].write(view, path := storage.new_private_folder() / name)
    return path
