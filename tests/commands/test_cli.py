import csv
import inspect
import json
import os
import pickle
import re
import subprocess
import sys
from dataclasses import dataclass
from typing import Annotated
from unittest.mock import ANY

import pytest
import typer
from helpers import cli, read_lines, write_run
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from tram_accuracy import __version__
from tram_eval import compare, score
from tram_eval.cli import app
from tram_eval.commands.score import as_option
from tram_eval.page.display import for_visitors
from tram_eval.settings import Help, with_flags

HOSTILE = "=1+1 [red]<b>*x*</b> | $y$_z_ \\input{a} & 5% \x1b[31m\u202e\nhttp://a.b"


@pytest.fixture
def example(root):
    return root / "examples/model_a.jsonl"


@pytest.fixture
def hostile(tmp_path):
    responses, options = [f"Answer: {HOSTILE}", "B"], [[HOSTILE, "y"]] * 2
    columns = {"id": ["@x", "-1"], "task": [HOSTILE, "plain"], "options": options}
    return write_run(tmp_path / "run.jsonl", responses, **columns)


def test_the_report(example):
    text = cli("score", example).stdout
    for part in (
        "83.3% (95% interval 55.2–95.3%)",
        "12 responses: 10 right, 1 wrong, 1 unanswered (none found 1)",
        "Strict score: 33.3%. Chance: 30.6%.",
        "response = response",
        "extractor:robust|options:yes|version:",
        "████████",
    ):
        assert part in text
    assert "Month Shift" not in text
    assert "Month Shift" in cli("score", example, "--categories").stdout


def test_python_gives_what_the_command_gives(example):
    other = example.with_name("model_b.jsonl")
    assert json.loads(cli("score", example, "--format", "json").stdout) == score(example).to_dict()
    printed = json.loads(cli("compare", example, other, "--format", "json").stdout)
    assert printed == compare(example, other).to_dict()
    assert printed["pairs"][0]["difference"] == pytest.approx(5 / 12)
    assert "<table>" in compare(example, other)._repr_html_()


@pytest.mark.parametrize("style", ["table", "markdown", "latex"])
def test_a_comparison_in_each_format(example, style):
    text = cli("compare", example, example.with_name("model_b.jsonl"), "--format", style).stdout
    assert all(part in text for part in ("12 questions", "41.7 points", "Duration", "100.0 (51.0"))


def test_warnings_go_to_standard_error(tmp_path):
    path = write_run(tmp_path / "a.jsonl", ["A", "So we"], finish_reason=["stop", "length"])
    result = cli("score", path, "--format", "json")
    assert json.loads(result.stdout)["cut_off"] == 1
    assert "1 of 2 responses (50.0%) are unanswered" in result.stderr
    assert "1 of 2 responses were cut off" in result.stderr


def test_exit_codes(example, tmp_path):
    assert "no file or folder" in cli("score", tmp_path / "x", exit_code=1).stderr
    cli("score", exit_code=2)
    cli("compare", example, exit_code=2)
    cli("compare", "-", "-", exit_code=2)
    for flag, value in (("--extractor", "x"), ("--dataset", "x"), ("--rows", tmp_path / "x.txt")):
        cli("score", example, flag, value, exit_code=2)


def test_bad_python_arguments(example):
    with pytest.raises(ValueError, match="Unknown keyword 'extracter'"):
        score(example, extracter="strict")
    with pytest.raises(ValueError, match="A run is a path"):
        score(7)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_on_a_terminal_and_output_in_ascii(example):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "tram_eval", "score", example]
    env = os.environ | {"TERM": "xterm", "PYTHONIOENCODING": "ascii"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=env) as process:
        os.close(theirs)
        shown = b""
        while b"12 rows" not in shown:
            shown += os.read(ours, 4096)  # This raises if the command ends first.
        assert b"########" in process.stdout.read()
    os.close(ours)


def test_each_front_end_words_a_cure_its_own_way(tmp_path):
    path = write_run(tmp_path / "a.jsonl", "A")
    path.write_text(path.read_text() + '{"id": 1, "resp')
    assert "use --skip-invalid." in cli("score", path, exit_code=1).stderr
    with pytest.raises(ValueError, match=r"line 2: .* use skip_invalid=True\.$") as caught:
        score(path)
    assert [hint.setting for hint in caught.value.message.hints] == ["skip_invalid"]
    assert pickle.loads(pickle.dumps(caught.value)).message.hints == caught.value.message.hints
    assert for_visitors(caught.value.message).endswith("use “Skip invalid records”.")
    strict = cli("score", path, "--skip-invalid", "--extractor", "strict").stderr
    assert "use --extractor robust" in strict


@pytest.mark.parametrize("job", [score, compare])
def test_the_keywords_are_the_flags(job):
    command = typer.main.get_command(app).commands[job.__name__]
    flags = {
        each.name: each.default for each in command.params if each.name not in ("runs", "style")
    }
    keywords = list(inspect.signature(job).parameters.values())[1:]
    assert {each.name: each.default for each in keywords} == flags


def test_python_logs_the_warnings(tmp_path, caplog):
    score(write_run(tmp_path / "a.jsonl", ["A", ""]))
    assert "1 of 2 responses (50.0%) are unanswered" in caplog.text


def test_row_files(hostile, tmp_path):
    cli("score", hostile, "--rows", tmp_path / "rows.jsonl")
    assert read_lines(tmp_path / "rows.jsonl")[1] == {
        "id": "-1",
        "sample": None,
        "group": "plain",
        "subgroup": None,
        "reference": "A",
        "answer": "B",
        "rule": "opening letter",
        "evidence": "B",
        "verdict": "wrong",
        "source": f"{hostile}, line 2",
        "run": "run",
        "doubt": None,
        "response": "B",
        "cut_off": False,
        "checked_against": None,
        "digest": ANY,
        "options": [ANY, "y"],
        "question": None,
        "rotation": None,
        "seal": ANY,
    }
    cli("score", hostile, "--rows", tmp_path / "rows.csv")
    with open(tmp_path / "rows.csv", newline="", encoding="utf-8-sig") as file:
        assert (tmp_path / "rows.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
        first, second = csv.DictReader(file)
    assert (first["id"], second["id"], first["group"][:5]) == ("'@x", "'-1", "'=1+1")
    assert "\x1b" not in first["group"]


def test_rows_are_written_whole_and_never_over_an_input(tmp_path):
    path = write_run(tmp_path / "run/a.jsonl", ["A" + " " * 300] * 3000, "A" * 2999 + "?")
    before = path.read_bytes()
    os.link(path, tmp_path / "link.jsonl")
    for run, rows in ((path, path), (path.parent, path), (path, tmp_path / "link.jsonl")):
        assert "one of the inputs" in cli("score", run, "--rows", rows, exit_code=2).stderr
    (tmp_path / "rows.csv").write_text("earlier")
    cli("score", path, "--rows", tmp_path / "rows.csv", "--overwrite", exit_code=1)
    assert (path.read_bytes(), (tmp_path / "rows.csv").read_text()) == (before, "earlier")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["link.jsonl", "rows.csv", "run"]
    assert (
        "cannot be written"
        in cli("score", path, "--rows", tmp_path / "x/a.csv", exit_code=1).stderr
    )


def test_text_stays_text_in_a_terminal(hostile):
    text = cli("score", hostile).stdout
    assert "[red]<b>*x*</b>" in text
    assert "\\x1b[31m\\u202e\\n" in text
    error = cli("score", hostile.with_name("\x1b[2J\u202e.jsonl"), exit_code=1).stderr
    assert "\\x1b[2J\\u202e.jsonl" in error


def test_text_stays_text_in_markdown(hostile):
    tokens = (
        MarkdownIt().enable("table").parse(cli("score", hostile, "--format", "markdown").stdout)
    )
    [cell] = [token for token in tokens if "red" in token.content and "1+1" in token.content]
    assert {child.type for child in cell.children} == {"text"}
    assert "<b>*x*</b> | $y$_z_ \\input{a}" in "".join(child.content for child in cell.children)


def test_text_stays_text_in_latex_and_html(hostile):
    latex = cli("score", hostile, "--format", "latex").stdout
    assert r"\$y\$\_z\_ \textbackslash{}input\{a\} \& 5\%" in latex
    assert "<b>" not in score(hostile)._repr_html_()


def test_the_version():
    assert cli("--version").stdout == f"tram-accuracy {__version__}\n"


@pytest.mark.parametrize(
    "command", [each.name or each.callback.__name__ for each in app.registered_commands]
)
def test_help_names_no_python_type(command):
    shown = cli(command, "--help").stdout
    assert "--help" in shown
    assert "<" not in shown


def test_a_flag_is_a_keyword_that_an_editor_shows():
    keywords = inspect.signature(compare).parameters
    flags = set(re.findall(r"--([a-z-]+)", cli("compare", "--help").stdout)) - {"help", "format"}
    assert {name.replace("_", "-") for name in keywords} == {"runs", *flags}
    assert keywords["extractor"].default == "robust"
    assert "all_pairs" not in inspect.signature(score).parameters


def test_a_flag_has_its_settings_type():
    @dataclass(kw_only=True)
    class More:
        share: Annotated[float | None, Help("A share.", "X")] = None

    def command(**flags):
        print(flags)

    with_flags(command, map(as_option, inspect.signature(More).parameters.values()))
    (own := typer.Typer()).command()(command)
    assert CliRunner().invoke(own, ["--share", "0.5"]).stdout == "{'share': 0.5}\n"


def test_a_flag_that_is_given_twice(misleading):
    twice = ["--extractor", "strict", "--extractor=robust"]
    for command in ("score", "compare"):
        said = cli(command, "chats.csv", *twice, exit_code=2).stderr
        assert "--extractor is given twice" in said
    assert "given twice" in cli("explain", "B", "--labels", 12, "--labels", 123, exit_code=2).stderr
    assert cli("explain", "y", "--option", "x", "--option", "y").stdout.startswith("B")
