"""Score what a visitor uploaded, by the command line's own steps."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tram_eval.comparison import Comparison, Run, build_comparison
from tram_eval.errors import ColumnError
from tram_eval.output import row_file
from tram_eval.page import storage
from tram_eval.page.row_store import RowStore
from tram_eval.pipeline import read_run, run_names
from tram_eval.report import Report, build_report
from tram_eval.scoring import Scored
from tram_eval.settings import Settings


@dataclass(frozen=True)
class Results:
    reports: list[Report]
    comparison: Comparison | None
    rows: RowStore
    downloads: list[Path]


class ColumnQuestion(Exception):
    """The visitor must choose a column for one of the runs."""

    def __init__(self, run: int, error: ColumnError) -> None:
        self.run, self.error = run, error


def score_uploads(runs: Sequence[tuple[list[Path], Settings]]) -> Results:
    folder = storage.new_private_folder()
    try:
        return _score(runs, folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _score(runs: Sequence[tuple[list[Path], Settings]], folder: Path) -> Results:
    store, is_comparison = RowStore(folder / "rows.sqlite"), len(runs) > 1
    names = run_names([paths for paths, _ in runs], runs[0][1])
    reports, read = [], []
    with row_file(folder / "rows.csv") as write:

        def watch(scored: Scored, name: str) -> None:
            write(scored, name)
            store.add(scored, name)

        for number, (name, (paths, settings)) in enumerate(zip(names, runs, strict=True)):
            try:
                tally, account = read_run(paths, name, settings, watch, is_comparison)
            except ColumnError as error:
                raise ColumnQuestion(number, error) from None
            reports.append(build_report(name, tally.counts(), account, settings))
            read.append(Run(name, tally.by_question(), account))
    comparison = build_comparison(read, runs[0][1]) if is_comparison else None
    report = (comparison or reports[0]).to_dict()
    (folder / "report.json").write_text(json.dumps(report, indent=2), encoding="utf-8")
    return Results(reports, comparison, store, [folder / "report.json", folder / "rows.csv"])
