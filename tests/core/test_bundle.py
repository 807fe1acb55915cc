import os
import shutil
import subprocess
import sys

import pytest
from helpers import run_python

from tools.bundle import BundleError, bundle


@pytest.fixture
def copy(root, tmp_path):
    for folder in ("tram_eval/core", "tools"):
        shutil.copytree(root / folder, tmp_path / folder)
    shutil.copy(root / "tram_accuracy.py", tmp_path)
    return tmp_path


def test_the_script_is_up_to_date(root):
    assert bundle(root).encode() == (root / "tram_accuracy.py").read_bytes()


@pytest.mark.slow
def test_an_edit_after_a_hash_sign_reaches_evaluate_load(copy):
    program = "import evaluate; print(evaluate.load('./tram_accuracy.py').description[-2])"
    source, env = copy / "tram_eval/core/metric.py", os.environ | {"HF_HOME": str(copy / "home")}
    original = source.read_text(encoding="utf-8")
    for mark in "12":
        edited = original.replace("choice benchmark.\n", f"choice benchmark. # {mark}\n")
        source.write_text(edited, encoding="utf-8")
        check = subprocess.run(
            [sys.executable, copy / "tools/bundle.py", "--check"], capture_output=True
        )
        assert (check.returncode, b"out of date" in check.stderr) == (1, True)
        run_python(copy / "tools/bundle.py")
        run_python(copy / "tools/bundle.py", "--check")
        assert run_python("-c", program, cwd=copy, env=env) == f"{mark}\n"


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        ("Z_95 = 2", "Z_95 is defined twice"),
        ("def json(): ...", "json is defined twice"),
        ("from typing import Counter", "Counter is defined twice"),
        ("import numpy", "may not have `import numpy`"),
        ("import evaluate", "may not have"),
        ("import re as regex", "may not have"),
        ("from . import tally", "may not have"),
        ("from tram_eval.errors import DataError", "may not have"),
        ("from tram_eval.core.metric import TRAMAccuracy", "circle"),
        ("def late():\n    import re", "at the top level"),
    ],
)
def test_what_would_change_meaning_in_one_file_is_refused(copy, addition, message):
    with (copy / "tram_eval/core/answer.py").open("a") as source:
        source.write(addition + "\n")
    with pytest.raises(BundleError, match=message):
        bundle(copy)
