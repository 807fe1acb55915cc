"""What the built wheel tells an editor, a type checker and a package index."""

import os
import re
import shutil
import subprocess
import sys
from email import message_from_bytes

import pytest
from helpers import run_python

from tools import signatures

RIGHT = """\
from pathlib import Path

import tram_accuracy
import tram_eval

report = tram_eval.score("run.jsonl", Path("more"), extractor="strict", skip_invalid=True)
accuracy: float = report.accuracy
tram_eval.rows([{"response": "A"}], references=[{"answer": "A"}], labels=[1, 2], rows="rows.csv")
tram_eval.compare({"a": "a.csv"}, response_column=["x", "y"], corrections=["1.csv"], margin=1)
suspects: int = tram_eval.diagnose("runs", questions=Path("questions.csv")).suspect_keys
tram_eval.reward("answer", doubtful=0.5)
letter: str | None = tram_accuracy.extract_answer("B", "robust").letter
"""
WRONG = {
    'tram_eval.score("run.jsonl", extracter="strict")': "call-arg",
    'tram_eval.rows("run.jsonl", skip_invalid="no")': "arg-type",
    'tram_eval.compare("runs", margin="1")': "arg-type",
    'tram_eval.diagnose("runs", baseline="main")': "call-arg",
    'tram_eval.score("run.jsonl", plot=True)': "arg-type",
    'tram_eval.score("run.jsonl").acuracy': "attr-defined",
    'tram_accuracy.extract_answer("B", multiple="no")': "arg-type",
}


def test_the_signatures_follow_the_flags():
    stored = signatures.STUB.read_text(encoding="utf-8")
    assert stored == signatures.stub(), "Run: python tools/signatures.py"


@pytest.fixture(scope="module")
def site(root, tmp_path_factory):
    """An environment that has the wheel and nothing else."""
    folder = tmp_path_factory.mktemp("package")
    ignored = shutil.ignore_patterns(".*", "__pycache__", "*venv", "tests")
    project = shutil.copytree(root, folder / "project", ignore=ignored)
    offline = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    run_python("-m", "pip", "wheel", *offline, "-w", folder, project)
    run_python("-m", "pip", "install", *offline, "--target", folder / "site", *folder.glob("*.whl"))
    return folder / "site"


@pytest.mark.slow
def test_mypy_takes_right_calls_and_refuses_wrong_ones(site, tmp_path):
    (tmp_path / "script.py").write_text(RIGHT + "\n".join(WRONG))
    run_python("-m", "venv", "--without-pip", tmp_path / "empty")
    python = tmp_path / "empty" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    said = subprocess.run(
        [sys.executable, "-m", "mypy", "--python-executable", python, "script.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    ).stdout
    errors = re.findall(r"^script.py:(\d+): error: .*\[(.+)\]$", said, re.MULTILINE)
    first_wrong = RIGHT.count("\n") + 1
    assert errors == [(str(at), code) for at, code in enumerate(WRONG.values(), first_wrong)], said


@pytest.mark.slow
def test_the_description_opens_with_the_title(site):
    [metadata] = site.glob("*.dist-info/METADATA")
    assert message_from_bytes(metadata.read_bytes()).get_payload().startswith("# TRAM Accuracy\n")
