"""Lay a result out as headings, lines and tables, for any renderer to draw."""

from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.layout.blocks import Block
from tram_eval.reports.layout.leaderboard import comparison_blocks
from tram_eval.reports.layout.one_run import report_blocks


def lay_out(result: Report | Comparison, for_paper: bool = False) -> list[Block]:
    """`for_paper` keeps to the tables that a paper would print, and always gives one."""
    if isinstance(result, Report):
        return list(report_blocks(result, for_paper))
    return list(comparison_blocks(result, for_paper))
