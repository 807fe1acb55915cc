import multiprocessing
import os
import time

import pytest
from helpers import says

from tram_accuracy import TRAMAccuracy

# Forked ranks start at once; spawned ones would each import evaluate.
START = "fork" if "fork" in multiprocessing.get_all_start_methods() else "spawn"
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def be_rank(work, rank, ranks, folder, timeout, results):
    metric = TRAMAccuracy(
        num_process=ranks, process_id=rank, cache_dir=folder, timeout=timeout, experiment_id="job"
    )
    try:
        results.put((rank, work(metric, rank)))
    except Exception as error:
        results.put((rank, f"{error} Pending: {len(metric)}"))


def run_ranks(work, folder, ranks=3, timeout=60):
    context = multiprocessing.get_context(START)
    results = context.SimpleQueue()
    processes = [
        context.Process(target=be_rank, args=(work, rank, ranks, str(folder), timeout, results))
        for rank in range(ranks)
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join(120)
        process.kill()
    by_rank = {}
    while not results.empty():
        by_rank.update([results.get()])
    return by_rank


def five_rounds(metric, rank):
    answers = []
    for number in range(5):
        metric.add(prediction=says("ABCD")[(number + rank) % 4] + "\ud800", reference="A")
        result = metric.compute(return_details=True)
        answers.append(result and "".join(result["answers"]))
    return answers


@pytest.mark.slow
def test_back_to_back_rounds(tmp_path):
    assert run_ranks(five_rounds, tmp_path) == {
        0: ["ABC", "BCD", "CDA", "DAB", "ABC"],
        1: [None] * 5,
        2: [None] * 5,
    }


def each_idle_in_turn(metric, rank):
    results = []
    for idle in range(3):
        if rank != idle:
            metric.add(prediction=says("A")[0], reference="A", group=rank, options=["x", "y"])
        result = metric.compute(return_details=True)
        results.append(result and (list(result["groups"]), "options:yes" in result["signature"]))
    return results


@pytest.mark.slow
def test_an_idle_rank(tmp_path):
    results = run_ranks(each_idle_in_turn, tmp_path)[0]
    assert results == [(["1", "2"], True), (["0", "2"], True), (["0", "1"], True)]


def quits_before_compute(metric, rank):
    metric.add(prediction=says("A")[0], reference="A")
    return os._exit(0) if rank == 1 else metric.compute()


def quits_while_writing(metric, rank):
    if rank == 1:
        metric._enforce_nested_string_type = lambda *_: os._exit(0)
    metric.add(prediction=says("A")[0], reference="A")
    return metric.compute()


def leaves_half_a_file(metric, rank):
    def write_one_row(*_):
        metric.writer.write_batch({"predictions": ['["", "A", null, null]'], "references": [""]})
        metric.writer.finalize()
        os._exit(0)

    if rank == 1:
        metric._enforce_nested_string_type = write_one_row
    metric.add(prediction=says("A")[0], reference="A")
    return metric.compute()


@pytest.mark.slow
@pytest.mark.parametrize("work", [quits_before_compute, quits_while_writing, leaves_half_a_file])
def test_a_rank_that_quits_early_is_an_error(tmp_path, work):
    message = run_ranks(work, tmp_path, ranks=2, timeout=3)[0]
    assert "2 ranks" in message
    assert message.endswith("Pending: 1")


def retries_for_a_late_rank(metric, rank):
    metric.add(prediction=says("AB")[rank], reference="A")
    if rank == 1:
        time.sleep(1)
        return metric.compute()
    metric.timeout = 0.1
    with pytest.raises(ValueError, match="raise timeout="):
        metric.compute()
    metric.timeout = 60
    return metric.compute()


@pytest.mark.slow
def test_rank_0_can_retry_after_a_timeout(tmp_path):
    assert run_ranks(retries_for_a_late_rank, tmp_path, ranks=2) == {0: {"accuracy": 0.5}, 1: None}


def with_labels(metric, rank):
    rows = [
        {"prediction": "y", "reference": "2", "labels": "12", "prompt": "?\n1. x\n2. y"},
        {"prediction": "A, B", "reference": "AB", "multiple": True},
    ]
    metric.add(**rows[rank])
    return metric.compute(extractor="robust")


@pytest.mark.slow
def test_ranks_hand_over_labels_and_sets(tmp_path):
    assert run_ranks(with_labels, tmp_path, ranks=2) == {0: {"accuracy": 1}, 1: None}


def a_new_object_each_time(first, rank):
    results = []
    for letter in "BABA":
        metric = TRAMAccuracy(
            num_process=2,
            process_id=rank,
            cache_dir=first._data_dir_root,
            timeout=20,
            experiment_id="job",
        )
        if rank == 0:  # It is slow to collect what the other rank handed over.
            collect = metric._finalize
            metric._finalize = lambda collect=collect: (time.sleep(0.3), collect())
        results.append(metric.compute(predictions=says(letter), references=["A"]))
    return results


@pytest.mark.slow
def test_a_fast_ranks_next_evaluation_stays_out_of_this_one(tmp_path):
    results = run_ranks(a_new_object_each_time, tmp_path, ranks=2)
    assert results == {0: [{"accuracy": each} for each in (0, 1, 0, 1)], 1: [None] * 4}


def be_in_job(job, rank, folder, loaded, delay, environment, results):
    os.environ.update(environment)
    metric = TRAMAccuracy(num_process=2, process_id=rank, cache_dir=folder, timeout=4)
    loaded.wait()
    time.sleep(delay)
    try:
        result = metric.compute(predictions=says("AB"[job]), references=["A"])
    except ValueError as error:
        result = str(error)
    if rank == 0:
        results.put((job, result))


def run_two_jobs(folder, environments):
    """The first job is all right and the second all wrong. Rank 0 of one meets the other's 1."""
    context = multiprocessing.get_context(START)
    results, loaded = context.SimpleQueue(), context.Barrier(4)
    processes = [
        context.Process(
            target=be_in_job,
            args=(job, rank, str(folder), loaded, job == rank, environments[job], results),
        )
        for job in (0, 1)
        for rank in (0, 1)
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join(120)
    return dict([results.get(), results.get()])


def test_ranks_need_a_name_for_their_job(monkeypatch):
    monkeypatch.setenv("MASTER_PORT", "29500")
    monkeypatch.setenv("WORLD_SIZE", "3")
    with pytest.raises(ValueError, match="an experiment_id"):
        TRAMAccuracy(num_process=2, process_id=0)


@pytest.mark.parametrize(
    ("shared", "name"),
    [
        ({"WORLD_SIZE": "2"}, "MASTER_PORT"),
        ({"WORLD_SIZE": "2", "MASTER_PORT": "29500"}, "MASTER_ADDR"),
        ({"SLURM_NTASKS": "2", "SLURM_STEP_ID": "0"}, "SLURM_JOB_ID"),
    ],
)
def test_two_launched_jobs_are_kept_apart(tmp_path, shared, name):
    environments = [shared | {name: value} for value in ("1", "2")]
    assert run_two_jobs(tmp_path, environments) == {0: {"accuracy": 1}, 1: {"accuracy": 0}}


def dies(*_):
    os._exit(0)


@pytest.mark.slow
def test_a_job_that_died_does_not_block_the_next(tmp_path):
    run_ranks(dies, tmp_path, ranks=2)
    assert run_ranks(with_labels, tmp_path, ranks=2)[0] == {"accuracy": 1}


def test_a_given_id_alone_names_the_job(monkeypatch):
    monkeypatch.setenv("MASTER_PORT", "29500")
    monkeypatch.setenv("WORLD_SIZE", "2")
    jobs = set()
    for rank, address in enumerate(["localhost", "node-0.cluster"]):
        monkeypatch.setenv("MASTER_ADDR", address)
        jobs.add(TRAMAccuracy(num_process=2, process_id=rank, experiment_id="job-7")._job)
    assert jobs == {"job-7"}
