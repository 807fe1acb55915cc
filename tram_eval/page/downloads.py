"""The files that a visitor can download."""

import json
import re
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tram_eval.page import storage
from tram_eval.page.display import for_visitors
from tram_eval.page.session import View
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.layout.leaderboard import lay_out
from tram_eval.reports.question_table import question_file
from tram_eval.reports.render import plot
from tram_eval.reports.render.latex import to_latex
from tram_eval.reports.row_files import describe_rows, row_file
from tram_eval.review.review_files import review_file, review_rows, reviewed_rows, shuffled
from tram_eval.writing.safe_text import printable, shortened, with_local_marks

OF_ONE_RUN = ("report.json", "rows.csv")
_LONGEST_NAME = 60


def _json(result: Report | Comparison, path: Path) -> None:
    path.write_text(json.dumps(result.to_dict(), indent=2), encoding="utf-8")


def _latex(view: View, path: Path) -> None:
    warnings = map(for_visitors, view.whole.warnings)
    path.write_text(to_latex(lay_out(view.whole, for_paper=True), warnings), encoding="utf-8")


def _rows(view: View, path: Path) -> None:
    wanted = set(view.store.passing(view.filters).tolist())
    with row_file(path) as write:
        for batch in view.store.batches(view.results.corrections):
            for number, row in enumerate(describe_rows(batch), batch.earlier):
                if number in wanted:
                    write(row)


def _review(view: View, path: Path) -> None:
    """Where there is a draw, it is blind, and holds only the drawn rows and the corrections."""
    runs = view.results.runs
    corrections = view.results.corrections
    is_blind = any(map(view.results.draw_of, range(len(runs))))
    batches = (batch for run in runs for batch in run.batches(corrections))
    rows = chain.from_iterable(map(reviewed_rows if is_blind else review_rows, batches))
    with review_file(path, corrections, len(runs) > 1, is_blind) as write:
        for row in shuffled(rows) if is_blind else rows:
            write(row)


def _questions(view: View, path: Path) -> None:
    with question_file(path, view.results.names) as write:
        for row in view.results.questions():
            write(row)


class Download(NamedTuple):
    offer: str
    write: Callable[[View, Path], object]


# By the file's name.
DOWNLOADS = {
    "comparison.json": Download("the comparison (JSON)", lambda view, to: _json(view.whole, to)),
    "comparison.tex": Download("the tables (LaTeX)", _latex),
    "figure.svg": Download("the figure (SVG)", lambda view, to: plot.draw(view.whole, to, "svg")),
    "report.json": Download("this report (JSON)", lambda view, to: _json(view.report, to)),
    "questions.csv": Download("the questions (CSV)", _questions),
    "rows.csv": Download("these rows (CSV)", _rows),
    "review.csv": Download("the review, with your corrections (CSV)", _review),
}


def label_of(name: str, run: str | None = None) -> str:
    label = f"Download {DOWNLOADS[name].offer}"
    if run:
        label += f": {printable(with_local_marks(shortened(run, _LONGEST_NAME)))}"
    return label


def written(name: str, view: View) -> Path:
    file_name = name
    if view.title and name in OF_ONE_RUN:
        run = re.sub(r"[^\w.-]+", "_", view.title)[:_LONGEST_NAME].strip("._")
        file_name = f"{run}-{name}"
    path = storage.new_private_folder() / file_name
    DOWNLOADS[name].write(view, path)
    return path
