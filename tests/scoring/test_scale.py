"""What large runs switch on, tried on small ones by lowering the thresholds."""

import multiprocessing
import os
import subprocess
import sys

import loky
import pytest
from helpers import counts, read_lines, write_lines, write_run

from tram_eval import score
from tram_eval.errors import DataError
from tram_eval.reading import runs
from tram_eval.reading.formats import json_files
from tram_eval.scoring import workers

RESPONSES = ["The answer is (A).", "B? No: the answer is (B). The answer is (C).", "", "late"]


@pytest.fixture
def run(tmp_path):
    options = [["early", "late", "never", "x" * 200]] * 4000
    return write_run(tmp_path / "run.jsonl", RESPONSES * 1000, options=options)


@pytest.fixture
def pools(monkeypatch):
    started = []

    class Watched(loky.ProcessPoolExecutor):
        def __init__(self, *args, **kwargs):
            super().__init__(*args, **kwargs)
            started.append(self)

    monkeypatch.setattr(loky, "ProcessPoolExecutor", Watched)
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)
    return started


@pytest.mark.slow
def test_a_pool_gives_the_same_rows_in_the_same_order(run, pools, monkeypatch, tmp_path):
    alone = score(run, rows=tmp_path / "alone.jsonl")
    assert not pools
    monkeypatch.setattr(workers, "WORTH_A_POOL", 0)
    assert score(run, rows=tmp_path / "pool.jsonl").to_dict() == alone.to_dict()
    assert read_lines(tmp_path / "pool.jsonl") == read_lines(tmp_path / "alone.jsonl")
    assert alone.doubtful
    assert len(pools) == 1
    assert not multiprocessing.active_children()


@pytest.mark.slow
def test_a_worker_that_dies_loses_nothing(run, pools, monkeypatch):
    monkeypatch.setattr(workers, "WORTH_A_POOL", 0)
    monkeypatch.setattr(workers, "_follow", lambda _: os._exit(1))
    assert counts(score(run)) == (1000, 2000, 1000)
    assert len(pools) == 1


@pytest.mark.slow
def test_a_script_needs_no_main_guard(run, tmp_path, root):
    script = tmp_path / "script.py"
    script.write_text(
        "from tram_eval import score\nfrom tram_eval.scoring import workers\n"
        f"workers.WORTH_A_POOL = 0\nprint(score({str(run)!r}).correct)"
    )
    environment = os.environ | {"PYTHONPATH": str(root)}
    assert subprocess.check_output([sys.executable, script], env=environment).split() == [b"1000"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_no_worker_outlives_a_parent_that_was_killed(run, root):
    program = (
        "import multiprocessing, os, loky\nfrom tram_eval import settings\n"
        "from tram_eval.pipeline import jobs\nfrom tram_eval.scoring import workers\n"
        "workers.WORTH_A_POOL, loky.cpu_count = 0, lambda: 2\n"
        "die = lambda _: multiprocessing.active_children() and os.kill(os.getpid(), 9)\n"
        "host = settings.Host(on_progress=die)\n"
        f"jobs.score_run([jobs.Path({str(run)!r})], settings.Settings(host=host))"
    )
    # Workers hold the pipe open, so this returns only once they have gone.
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=root, capture_output=True, timeout=60
    )
    assert done.returncode == -9


@pytest.mark.parametrize("repeated", [0, 3999])
def test_a_duplicate_is_found_in_a_later_file(run, repeated):
    later = write_run(run.with_name("later.jsonl"), "AB", id=[4000, repeated], options=[None] * 2)
    with pytest.raises(DataError, match=f"line 2: the id '{repeated}' is there again"):
        score(run, later, extractor="strict")


def test_references_that_lie_on_disk(run, monkeypatch):
    monkeypatch.setattr(runs, "MB", 1)
    answers = [{"id": row["id"], "response": row["response"]} for row in read_lines(run)[:3:-1]]
    report = score(
        write_lines(run.with_name("answers.jsonl"), answers), references=run, missing="skip"
    )
    assert (counts(report), report.no_response) == ((999, 1998, 999), 4)


def test_a_document_that_does_not_fit_in_memory(tmp_path, monkeypatch):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr(json_files, "unwrap", exhaust)
    (tmp_path / "a.json").write_text('{"data": []}')
    with pytest.raises(DataError, match="does not fit in memory"):
        score(tmp_path / "a.json")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_an_interrupt_while_the_workers_start_is_quiet(run, root, tmp_path):
    # Each worker imports this before any code of ours, and interrupts the whole group from there.
    (tmp_path / "sitecustomize.py").write_text(
        "import os, signal, sys\n"
        "if 'LokyProcess-1' in sys.orig_argv:\n"
        "    os.killpg(0, signal.SIGINT)\n"
    )
    program = (
        "import loky, signal\nfrom tram_eval import cli\nfrom tram_eval.scoring import workers\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "workers.WORTH_A_POOL, loky.cpu_count = 0, lambda: 2\ncli.main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, "score", run],
        env=os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{root}"},
        capture_output=True,
        start_new_session=True,
        timeout=60,
    )
    assert (done.returncode, done.stderr.strip()) == (130, b"")
