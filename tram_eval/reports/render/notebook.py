"""Results that print as text, and show as tables in a notebook."""

from dataclasses import replace
from typing import cast

from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.layout.any_result import lay_out
from tram_eval.reports.render.text import STYLE, to_html, to_text


class _Printed:
    def __repr__(self) -> str:
        return to_text(lay_out(cast(Report | Comparison, self)))

    def _repr_html_(self) -> str:
        result = cast(Report | Comparison, self)
        return f"<style>{STYLE}</style>{to_html(lay_out(result), result.warnings)}"


class PrintedReport(_Printed, Report):
    @classmethod
    def of(cls, report: Report) -> Report:
        return cls(**vars(report))


class PrintedComparison(_Printed, Comparison):
    @classmethod
    def of(cls, comparison: Comparison) -> Comparison:
        return replace(cls(**vars(comparison)), runs=list(map(PrintedReport.of, comparison.runs)))
