"""Every output of every command replaces only its own earlier file."""

import json

import openpyxl
import pytest
from helpers import cli, write_lines, write_run

from tram_eval import score

ASKED = [{"question": "Which day?", "options": ["Monday", "Friday"], "answer": "A"}]
RUNS = {"score": ["a.jsonl"], "compare": ["a.jsonl", "b.jsonl"], "diagnose": ["a.jsonl", "b.jsonl"]}
ENDINGS = {"--rows": "csv jsonl", "--review": "csv jsonl xlsx", "--plot": "svg pdf png"}
OUTPUTS = [
    *(
        ([command, *runs, flag], f"out.{ending}")
        for command, runs in RUNS.items()
        for flag, endings in ENDINGS.items()
        for ending in endings.split()
    ),
    *((["diagnose", "a.jsonl", "--questions"], f"out.{it}") for it in ("csv", "jsonl", "xlsx")),
    *(
        (["prompts", "asked.jsonl", *batch, "-o"], "out.jsonl")
        for batch in ([], ["--openai-batch", "m"], ["--anthropic-batch", "m"])
    ),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_run(tmp_path / "a.jsonl", ["A", "Hm."])
    write_run(tmp_path / "b.jsonl", ["B", "Hm."])
    write_lines(tmp_path / "asked.jsonl", ASKED)
    return tmp_path


def write_foreign(path):
    if path.suffix == ".xlsx":
        (book := openpyxl.Workbook()).active.append(["id", "question"])
        book.active.append([1, "Mine?"])
        book.save(path)
    elif path.suffix == ".jsonl":
        write_run(path, "AB")
    else:
        path.write_text("id,question\n1,Mine?\n")


def annotate(path):
    if path.suffix == ".xlsx":
        (book := openpyxl.load_workbook(path)).active["Z2"] = "my note"
        book.save(path)
    elif path.suffix == ".jsonl":
        first, *rest = path.read_text().splitlines(True)
        path.write_text("".join([json.dumps(json.loads(first) | {"note": "mine"}), "\n", *rest]))
    else:
        path.write_bytes(path.read_bytes().replace(b"\n", b" my note\n", 2))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "name"), OUTPUTS, ids=lambda it: it if "." in it else " ".join(it)
)
def test_each_output(folder, args, name):
    path = folder / name
    path.touch()
    cli(*args, name)
    cli(*args, name)
    for change in (annotate, write_foreign):
        change(path)
        content = path.read_bytes()
        assert "--overwrite" in cli(*args, name, exit_code=2).stderr
        assert path.read_bytes() == content
        cli(*args, name, "--overwrite")
        assert path.read_bytes() != content


@pytest.mark.parametrize("args", [["score", "a.jsonl", "--rows"], ["prompts", "asked.jsonl", "-o"]])
def test_no_input_is_ever_replaced(args):
    assert "one of the inputs" in cli(*args, args[1], "--overwrite", exit_code=2).stderr


def test_our_own_file_of_another_kind_stays():
    cli("score", "a.jsonl", "--review", "out.jsonl")
    cli("score", "a.jsonl", "--rows", "out.jsonl", exit_code=2)
    cli("prompts", "asked.jsonl", "-o", "out.jsonl", exit_code=2)


@pytest.mark.parametrize("ending", ["csv", "jsonl", "xlsx"])
def test_a_review_with_no_rows_is_replaced(folder, ending):
    write_run(folder / "c.jsonl", "AA")
    for _ in range(2):
        cli("score", "c.jsonl", "--review", f"out.{ending}")


def test_our_outputs_in_a_runs_folder_are_no_part_of_it(folder):
    run = write_run(folder / "run/a.jsonl", ["A", "Hm."]).parent
    cli("prompts", "asked.jsonl", "-o", run / "prompts.jsonl")
    (run / "report.json").write_text(cli("score", run, "--format", "json").stdout)
    for ending in ("csv", "xlsx", "jsonl", "csv"):
        cli("diagnose", run / "a.jsonl", "--questions", run / f"questions.{ending}")
        assert score(run, review=run / f"review.{ending}", rows=run / "rows.csv").n == 2
