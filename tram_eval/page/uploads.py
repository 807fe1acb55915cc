"""Score what a visitor uploaded, and keep the rows and the downloads."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tram_eval.page import storage
from tram_eval.page.row_store import RowStore
from tram_eval.pipeline import Outputs, score_sources
from tram_eval.reports.results import Comparison, Report
from tram_eval.sources import Source


@dataclass(frozen=True)
class Results:
    reports: list[Report]
    comparison: Comparison | None
    rows: RowStore
    downloads: list[Path]


def score_uploads(sources: Sequence[Source]) -> Results:
    folder = storage.new_private_folder()
    report_file, rows_file = folder / "report.json", folder / "rows.csv"
    try:
        store = RowStore(folder / "rows.sqlite")
        reports, comparison = score_sources(sources, Outputs(rows_file), store.add)
        report = json.dumps((comparison or reports[0]).to_dict(), indent=2)
        report_file.write_text(report, encoding="utf-8")
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return Results(reports, comparison, store, [report_file, rows_file])
