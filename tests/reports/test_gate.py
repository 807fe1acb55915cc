"""`compare --baseline`, as a build uses it."""

import json

import pytest
from helpers import cli, write_run

from tram_eval import compare


@pytest.fixture
def runs(tmp_path):
    """Against main, worse is 10 points behind (5.8 to 14.2), and close is 1 point behind."""
    right = {"main": 160, "worse": 140, "close": 158, "better": 190}
    return {
        name: write_run(tmp_path / f"out_{name}.jsonl", "A" * count + "B" * (200 - count))
        for name, count in right.items()
    }


@pytest.mark.slow
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("margin", "worse"), [(None, ["worse"]), (5.7, ["worse"]), (5.9, [])])
def test_only_a_sure_loss_past_the_margin_fails(runs, order, margin, worse):
    ordered = dict(list(runs.items())[::order])
    assert compare(ordered, baseline="main", margin=margin).regressions == worse
    assert compare(ordered).regressions is None


@pytest.mark.slow
def test_the_report_is_written_and_says_why(runs, tmp_path):
    flags = ["--baseline", "main", "--rows", tmp_path / "rows.csv"]
    said = cli("compare", *runs.values(), *flags, exit_code=3).stdout
    assert "Regression: worse (95% interval -14.2 to -5.8) is behind main." in said
    assert (tmp_path / "rows.csv").exists()
    as_json = cli("compare", *runs.values(), *flags, "--format", "json", exit_code=3)
    assert json.loads(as_json.stdout)["regressions"] == ["out_worse"]
    assert "Regression: worse" in as_json.stderr
    assert "No regression" in cli("compare", *runs.values(), *flags, "--margin", 8).stdout


def test_the_baseline_goes_by_its_name_title_or_path(runs):
    for spelling in ("out_main", "main", runs["main"]):
        cli("compare", runs["worse"], runs["main"], "--baseline", spelling, exit_code=3)


def test_tram_is_gated_on_its_mean_over_tasks(tmp_path):
    tasks = ["duration"] * 1000 + ["ordering"] * 100
    old = write_run(tmp_path / "old.jsonl", "B" * 100 + "A" * 1000, task=tasks)
    new = write_run(tmp_path / "new.jsonl", "A" * 1050 + "B" * 50, task=tasks)
    assert compare(old, new, baseline="old").regressions == ["new"]


def test_a_partial_run_stops(runs, tmp_path):
    partial = write_run(tmp_path / "partial.jsonl", "A" * 100)
    cli("compare", runs["main"], partial, "--baseline", "out_main", exit_code=1)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--baseline", "other"], "none of the runs. They are 'main'"),
        (["--margin", "1"], "Name it with --baseline"),
        (["--baseline", "main", "--margin", "-1"], "from 0"),
        (["--baseline", "main", "--margin", "nan"], "from 0"),
    ],
)
def test_bad_flags(runs, flags, cause):
    assert cause in cli("compare", *runs.values(), *flags, exit_code=2).stderr
