"""Each figure is printed under its own name, and each warning comes when it should."""

import re

import pytest
from helpers import cli, read_lines, says, write_run

from tram_eval import compare, score
from tram_eval.reports.layout.blocks import Bar, Row, Table
from tram_eval.reports.layout.leaderboard import lay_out
from tram_eval.reports.layout.one_run import letter_table
from tram_eval.reports.render.text import to_html
from tram_eval.writing.safe_text import spreadsheet_cell


def cells(table):
    return {
        row.cells[0]: dict(zip(table.header[1:], row.cells[1:], strict=False)) for row in table.rows
    }


def table(result, title):
    [found] = [each for each in lay_out(result) if isinstance(each, Table) and title in each.title]
    return cells(found)


@pytest.fixture
def runs(tmp_path):
    groups = "x" * 4 + "y" * 8
    responses = {
        "a": [*says("A" * 3), *"A" * 9],
        "b": [*"AAAB", "", "", "", *"BBBBB"],
        "c": [*"AAAAAAAAAABB"],
    }
    return [
        write_run(tmp_path / f"{name}.jsonl", each, task=groups, options=[["p", "q"]] * 12)
        for name, each in responses.items()
    ]


def test_the_table_of_groups(runs):
    rows = table(score(runs[1]), "By group")
    assert [list(row.values())[:-1] for row in rows.values()] == [
        ["4", "50.0%", "75.0%", "30.1–95.4%"],
        ["8", "50.0%", "0.0%", "0.0–32.4%"],
        ["", "", "37.5%", "17.3–59.4%"],
        ["12", "50.0%", "25.0%", "8.9–53.2%"],
    ]
    assert table(score(runs[0]), "By group")["x"]["Strict"] == "75.0%"


def test_the_tables_of_a_comparison(runs):
    result = compare(runs, all_pairs=True)
    assert table(result, "Differences")["a less b"] == {
        "Difference": "+75.0",
        "95% interval": "+29.0 to +99.5",
        "p (Holm)": f"{3 * 2 / 2**9:.3g}",
        "From unanswered": "+25.0",
    }
    assert table(result, "Differences")["c less b"]["From unanswered"] == "+25.0"
    assert table(compare(runs[:2]), "Differences")["a less b"]["p"] == f"{2 / 2**9:.3g}"
    assert list(table(result, "Scores")["b"].values()) == ["25.0%", "8.9–53.2%", "b", "–"]
    assert table(result, "Reading")["b"] == {"Unanswered": "3", "Empty": "3", "Doubtful": "0"}
    by_group = table(result, "by group")
    assert [by_group[name]["y"] for name in "nabc"] == ["8", "100.0", "0.0", "75.0"]
    across = table(compare(runs[:2]), "By group")["y"]
    assert [across[name].split()[0] for name in "nab"] == ["8", "100.0", "0.0"]
    assert "b\nAccuracy: 25.0%" in repr(result.runs[1])


def test_runs_that_were_not_read_alike_earn_a_warning(runs, tmp_path):
    other = write_run(tmp_path / "d.jsonl", "B" * 12)
    [warning] = compare(runs[0], other).warnings
    assert warning.startswith("The runs were not read alike")
    assert "d with extractor:robust|options:no" in warning


def test_f1_is_printed_under_its_name(tmp_path):
    columns = {"task": ["nli"] * 4, "options": [["yes", "no"]] * 4}
    report = score(write_run(tmp_path / "a.jsonl", "AAAA", "AAAB", **columns))
    assert table(report, "F1")["NLI"] == {"Macro F1": "42.9%", "Weighted F1": "64.3%"}


def test_chosen_against_right_letters(tmp_path):
    report = score(write_run(tmp_path / "a.jsonl", ["A", "B", "B", ""], "AAAB"))
    assert {name: list(row.values()) for name, row in cells(letter_table(report)).items()} == {
        "A": ["1", "2", "0"],
        "B": ["0", "0", "1"],
        "Share chosen": ["25%", "50%", "25%"],
        "Share right": ["75%", "25%", "0%"],
    }


@pytest.mark.parametrize("extractor", ["robust", "cascade"])
@pytest.mark.parametrize(("blank", "warnings"), [(10, 0), (11, 1)])
def test_the_warning_past_a_tenth_unanswered(tmp_path, extractor, blank, warnings):
    path = write_run(tmp_path / "a.jsonl", [""] * blank + ["A"] * (100 - blank))
    assert (
        sum("unanswered" in each for each in score(path, extractor=extractor).warnings) == warnings
    )


@pytest.mark.parametrize(("cut_off", "warnings"), [(5, 0), (6, 1)])
def test_unfinished_reasoning_is_cut_off(tmp_path, cut_off, warnings):
    report = score(
        write_run(tmp_path / "a.jsonl", ["<think>So"] * cut_off + ["A"] * (100 - cut_off))
    )
    assert (report.cut_off, len(report.warnings)) == (cut_off, warnings)


def test_chance_is_the_mean_over_rows(tmp_path):
    options = [["p", "q"], ["p", "q"], ["p", "q", "r", "s", "t"]]
    assert score(write_run(tmp_path / "a.jsonl", "AAA", options=options)).chance == pytest.approx(
        0.4
    )
    assert score(write_run(tmp_path / "a.jsonl", "AA", options=[None, options[0]])).chance is None


def test_a_bar_shows_its_value_interval_and_chance():
    html = to_html([Table("t", ["", ""], [Row(["x", Bar(0.5, (0.4, 0.7), 0.25)])])])
    assert re.findall(r'class="(\w+)" style="(.*?)"', html) == [
        ("value", "width:50.0%"),
        ("chance", "left:25.0%"),
        ("interval", "left:40.0%;width:30.0%"),
    ]


def test_the_evidence_is_the_part_that_was_read(tmp_path):
    path = write_run(tmp_path / "a.jsonl", ["Hm. The final answer is (A). Bye."])
    score(path, extractor="strict", rows=tmp_path / "rows.jsonl")
    assert read_lines(tmp_path / "rows.jsonl")[0]["evidence"] == "The final answer is (A)"


@pytest.mark.parametrize("text", ["=1", " =1", "\n@x", "\tx", "＝1"])
def test_no_cell_is_a_formula(text):
    assert spreadsheet_cell(text) == "'" + text


def test_nothing_is_printed_that_says_nothing(tmp_path):
    run = write_run(tmp_path / "a.jsonl", ["B", "It is A.", "So the first step is to"])
    said = cli("score", run)
    assert "Strict" not in said.stdout
    assert (said.stdout + said.stderr).count("allow the model more tokens") == 1
    assert "Differences" not in repr(compare(run, run))
    assert "Strict score: 50.0%" in repr(score(write_run(run, [*says("A"), "A"])))
