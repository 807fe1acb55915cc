"""A workbook is read as it is displayed."""

import datetime as dt

import openpyxl
import pytest
from helpers import counts

from tram_eval import score
from tram_eval.reading.formats.workbooks import displayed


def test_the_shared_workbooks(shared):
    """They are not copied here, since a Space refuses binary files."""
    assert counts(score(shared / "inputs/typed_cells.xlsx")) == (7, 0, 0)
    assert counts(score(shared / "inputs/words_num.xlsx")) == (20, 0, 0)
    assert score(shared / "inputs/merged.xlsx").macro_accuracy == pytest.approx(5 / 6)


def test_a_workbooks_cells_are_merged_and_displayed(tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["task", "Option 1", "Option 2", "response", "answer"])
    for task in ("x", None, "y"):
        sheet.append([task, 0.1, 0.25, "It is 25%.", "B"])
        sheet.cell(sheet.max_row, 3).number_format = "0%"
    sheet.merge_cells("A2:A3")
    book.save(tmp_path / "a.xlsx")
    groups = score(tmp_path / "a.xlsx").groups
    assert {name: group.correct for name, group in groups.items()} == {"x": 2, "y": 1}


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (dt.time(0, 5), "h:mm AM/PM", "12:05 AM"),
        (dt.time(14, 5, 9), "[$-409]hh:mm:ss;@", "14:05:09"),
        (dt.time(0, 5, 9), "mm:ss", "05:09"),
        (dt.timedelta(hours=26, minutes=3), "[h]:mm", "26:03"),
        (dt.datetime(2021, 3, 4), r"dddd\,\ mmm\ d\,\ yy", "Thursday, Mar 4, 21"),
        (dt.datetime(2021, 3, 4, 5, 6), 'yyyy"年"m"月" h:mm', "2021年3月 5:06"),
        (dt.datetime(2021, 3, 4), "mm-dd-yy", "2021-03-04"),
        (0.125, "0%", "13%"),
        (-1234.5, '"$"#,##0.00_)', "-$1,234.50"),
        (7, "000", "007"),
        (7.0, "General", "7"),
    ],
)
def test_a_cell_as_displayed(value, pattern, text):
    assert displayed(value, pattern) == text
