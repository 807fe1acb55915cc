"""No file is left half written, whatever stops or feeds the command."""

import os
import signal
import subprocess
import sys
import time

import pytest
from helpers import read_lines, says, write_lines

ROWS = [{"id": n, "response": says("AB")[n], "reference": "A"} for n in range(2)]


posix = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files and signals")


COMMAND = [sys.executable, "-m", "tram_eval", "score", "-"]


@pytest.mark.slow
@posix
def test_a_full_disk(tmp_path):
    with write_lines(tmp_path / "a.jsonl", ROWS).open() as file, open("/dev/full", "w") as full:
        done = subprocess.run(COMMAND, stdin=file, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "Error: The output cannot be written: No space left on device.\n"


@pytest.mark.slow
@posix
def test_being_stopped_leaves_no_file(tmp_path):
    with subprocess.Popen(
        [*COMMAND, "--rows", tmp_path / "a.csv"], stdin=subprocess.PIPE
    ) as process:
        while not os.listdir(tmp_path) and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM
    assert os.listdir(tmp_path) == []


@pytest.mark.slow
@posix
def test_standard_input_is_not_overwritten(tmp_path):
    with (path := write_lines(tmp_path / "a.jsonl", ROWS)).open() as file:
        done = subprocess.run([*COMMAND, "--rows", path], stdin=file, capture_output=True)
    assert (done.returncode, read_lines(path)) == (2, ROWS)
