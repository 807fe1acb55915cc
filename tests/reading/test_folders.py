"""Which files of a folder or an archive are parts of the run."""

import shutil
import sys

import pandas as pd
import pytest
from helpers import cli, counts, says, write_lines, write_run

from tram_eval import score
from tram_eval.errors import DataError


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("part1.jsonl", "\n \n", "no rows"),
        ("part1.csv", "response,reference\n", "no rows"),
        ("part1.json", "[]", "no rows"),
        ("part1.jsonl", "\0\1\2", "part1"),
        ("part1.jsonl.gz", "oops", "part1"),
        ("part1.pkl", "x", "cannot be read"),
        ("other.jsonl.zst", "x", "cannot be read"),
        ("part1.jsonl", '{"error": "out of memory"}', "no response column"),
        ("other.jsonl", '{"said": "A", "also": "B"}\n' * 2, "other.jsonl can be read in 2 ways"),
        ("more-1-of-2.jsonl", '{"id": 7, "response": "A", "reference": "A"}', "one of 2 parts"),
    ],
)
def test_a_part_that_is_empty_or_unreadable(tmp_path, name, content, cause, is_zipped):
    run = write_run(tmp_path / "run/part0.jsonl", "AB").parent
    (run / name).write_text(content)
    with pytest.raises(DataError, match=cause):
        score(shutil.make_archive(run, "zip", run) if is_zipped else run)


@pytest.mark.parametrize("is_zipped", [False, True])
def test_side_files_are_passed_over_in_silence(tmp_path, is_zipped):
    run = write_run(tmp_path / "run/part0.jsonl", "AB").parent
    beside = {
        "README.md": "# Run",
        "part0.log": "done",
        "part0.jsonl.bak": "x",
        "config.json": '{"model": "m", "output": "out/", "stop": ["a", "b"], "gpus": [0, 1]}',
        "results.json": '{"results": {"quiz": {"acc": 0.5}}, "versions": {"quiz": 1}}',
        "summary.csv": "split,Overall\ndev,0.5\ntest,0.4\n",
        "requests.jsonl": '{"custom_id": "1", "body": {"model": "m"}}\n' * 2,
    }
    for name, content in beside.items():
        (run / name).write_text(content)
    report = score(shutil.make_archive(run, "zip", run) if is_zipped else run)
    assert (counts(report), report.warnings) == ((1, 1, 0), [])


def test_one_run_in_two_formats(tmp_path):
    table = pd.DataFrame({"response": ["A", "B"], "answer": "A"})
    table.to_csv(tmp_path / "run.csv"), table.to_parquet(tmp_path / "run.parquet")
    with pytest.raises(DataError, match="one run in two formats"):
        score(tmp_path)


ROWS = [{"id": n, "response": says("AB")[n], "reference": "A"} for n in range(2)]


posix = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files and signals")


@posix
def test_linked_folders_are_followed_once(tmp_path):
    write_lines(tmp_path / "run/a.jsonl", ROWS[:1])
    write_lines(tmp_path / "elsewhere/b.jsonl", ROWS[1:])
    (tmp_path / "run/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "run/loop").symlink_to(tmp_path / "run")
    assert score(tmp_path / "run").n == 2


@posix
@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_a_rows_file_in_the_folder_is_replaced_and_stays_private(tmp_path, name):
    write_lines(tmp_path / "a.jsonl", ROWS)
    cli("score", tmp_path, "--rows", rows := tmp_path / name)
    rows.chmod(0o600)
    assert score(tmp_path, rows=rows).n == 2
    assert rows.stat().st_mode & 0o777 == 0o600
