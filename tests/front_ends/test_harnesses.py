"""Each harness's own figure equals ours on its log. The models are the harnesses' stand-ins."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import run_python, says, write_lines

from tram_eval import score

RESPONSES = [
    *says("BAB"),
    "It is Tuesday.",
    "**B**",
    "Who knows?",
    "The final answer is (B) or (A).",
]
ROBUST, STRICT = 4 / 7, 3 / 7


def write_prompts(folder, options):
    fixed = {"task": "duration", "category": "Facts", "reference": "B"}
    rows = [
        {"id": f"duration/{n}", "prompt": f"{n}", "options": each} | fixed
        for n, each in enumerate(options)
    ]
    return write_lines(folder / "prompts.jsonl", rows)


@pytest.fixture
def prompts(tmp_path):
    return write_prompts(tmp_path, [["Monday", "Tuesday"]] * len(RESPONSES))


@pytest.fixture(scope="module")
def include_path():
    return run_python("-m", "tram_eval.lm_eval").strip()


@pytest.mark.slow
def test_lm_eval_from_its_command_line(tmp_path, include_path):
    # The stand-in always says "lol".
    prompts = write_prompts(tmp_path, [["x", "lol"], ["lol", "x"], ["x", "y"], ["y", "lol"]])
    run_python(
        *("-m", "lm_eval", "--model", "dummy", "--tasks", "tram", "--include_path", include_path),
        *("--metadata", json.dumps({"prompts": str(prompts)})),
        *("--log_samples", "--output_path", tmp_path / "out"),
        cwd=tmp_path,
        env=os.environ | {"HF_HUB_OFFLINE": "1"},
    )
    [results] = tmp_path.glob("out/*/results_*.json")
    theirs, ours = json.loads(results.read_text())["results"]["tram"], score(tmp_path / "out")
    assert theirs["exact_match,robust"] == ours.accuracy == 0.5
    assert theirs["exact_match,strict"] == ours.strict_accuracy == 0
    assert list(ours.tram.tasks) == ["duration"]


@pytest.mark.slow
def test_lm_eval_on_varied_responses(prompts, include_path, tmp_path):
    import lm_eval
    from lm_eval.models.dummy import DummyLM
    from lm_eval.tasks import TaskManager

    class Scripted(DummyLM):
        def generate_until(self, requests, disable_tqdm=False):
            return [RESPONSES[int(request.arguments[0])] for request in requests]

    manager = TaskManager(
        include_path=include_path, include_defaults=False, metadata={"prompts": str(prompts)}
    )
    run = lm_eval.simple_evaluate(
        Scripted(), tasks=["tram"], task_manager=manager, log_samples=True
    )
    samples = json.loads(json.dumps(run["samples"]["tram"], default=str))
    theirs, ours = run["results"]["tram"], score(write_lines(tmp_path / "log.jsonl", samples))
    assert theirs["exact_match,robust"] == ours.accuracy == ROBUST
    assert theirs["exact_match,strict"] == ours.strict_accuracy == STRICT


def test_the_filter_finds_options_in_any_task():
    from tram_eval.lm_eval import robust_filter

    docs = [{"choices": {"text": ["x", "Tuesday"], "label": ["A", "B"]}}, {"question": "When?"}]
    assert robust_filter([["Tuesday", "A"], ["Tuesday"]], docs) == [["B", "A"], ["[invalid]"]]


def test_a_harness_is_told_what_is_wrong_with_its_prompts(tmp_path):
    from tram_eval.lm_eval import _load_prompts

    with pytest.raises(ValueError, match="--metadata"):
        _load_prompts()
    with pytest.raises(ValueError, match="line 1: this is not a prompt"):
        _load_prompts(write_lines(tmp_path / "batch.jsonl", [{"custom_id": "a"}]))


@pytest.mark.slow
@pytest.mark.parametrize("log_format", ["eval", "json"])
def test_inspect_runs_and_rescores(prompts, tmp_path, monkeypatch, log_format):
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    import inspect_ai
    from inspect_ai.log import read_eval_log
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def reply(messages, *_):
        output = ModelOutput.from_content("mockllm", RESPONSES[int(messages[0].text)])
        output.usage = ModelUsage()  # Or the stand-in would fetch a tokenizer to count with.
        return output

    [log] = inspect_ai.eval(
        "tram_eval/tram",
        task_args={"prompts": str(prompts)},
        model=get_model("mockllm/model", custom_outputs=reply),
        epochs=2,
        log_dir=str(tmp_path / "logs"),
        log_format=log_format,
        display="none",
    )
    ours = score(log.location)
    theirs = [each.metrics["accuracy"].value for each in log.results.scores]
    assert theirs == [ours.accuracy, ours.strict_accuracy] == [ROBUST, STRICT]
    assert (ours.n, ours.questions) == (14, 7)
    assert ours.stderr == pytest.approx(log.results.scores[0].metrics["stderr"].value)

    command = [Path(sys.executable).with_name("inspect"), "score", log.location, "--overwrite"]
    command += ["--scorer", "tram_eval/tram_accuracy", "-S", "extractor=cascade"]
    done = subprocess.run([*command, "--action", "overwrite"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    [rescored] = read_eval_log(log.location).results.scores
    assert rescored.metrics["accuracy"].value == score(log.location, extractor="cascade").accuracy


def test_the_inspect_scorer_takes_labels_and_several_options(tmp_path, monkeypatch):
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    import inspect_ai
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    from tram_eval.inspect_ai import tram_accuracy

    def reply(messages, *_):
        output = ModelOutput.from_content("mockllm", messages[0].text)
        output.usage = ModelUsage()
        return output

    samples = [
        Sample("1 and 3", target=["A", "C"]),
        Sample("1", target=["A", "C"]),
        Sample("2", target="2"),
    ]
    task = inspect_ai.Task(dataset=samples, scorer=tram_accuracy(labels="123", multiple=True))
    model = get_model("mockllm/model", custom_outputs=reply)
    [log] = inspect_ai.eval(task, model=model, log_dir=str(tmp_path / "logs"), display="none")
    assert [each.scores["tram_accuracy"].value for each in log.samples] == ["C", "I", "C"]


def run_inspect(folder, monkeypatch, reply, multiple=False, **task):
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(folder / "home"))
    import inspect_ai
    from inspect_ai.model import ModelUsage, get_model

    from tram_eval.inspect_ai import tram_accuracy

    def counted(messages, *_):
        output = reply(messages)
        output.usage = ModelUsage()
        return output

    task = inspect_ai.Task(scorer=tram_accuracy(multiple=multiple), **task)
    model = get_model("mockllm/model", custom_outputs=counted)
    [log] = inspect_ai.eval(task, model=model, log_dir=str(folder / "logs"), display="none")
    ours = score(log.location, multiple=multiple)
    return log.results.scores[0].metrics["accuracy"].value, ours.accuracy


@pytest.mark.slow
@pytest.mark.parametrize("wording", ["The final answer is ({}).", "ANSWER: {}", "It is {1}."])
@pytest.mark.parametrize(("chosen", "accuracy"), [("Tuesday", 1), ("Friday", 0)])
@pytest.mark.parametrize("epochs", [1, 3])
def test_options_that_inspect_shuffled(tmp_path, monkeypatch, wording, chosen, accuracy, epochs):
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput
    from inspect_ai.solver import multiple_choice

    def reply(messages):
        letter = re.search(rf"(\w)\) {chosen}", messages[0].text)[1]
        return ModelOutput.from_content("mockllm", wording.format(letter, chosen))

    days = ["Monday", "Tuesday", "Friday", "Sunday"]
    samples = [Sample(f"Day {n}?", choices=days, target="B") for n in range(12)]
    solver = multiple_choice(shuffle=random.Random(0))
    scores = run_inspect(
        tmp_path, monkeypatch, reply, dataset=samples, solver=solver, epochs=epochs
    )
    assert scores == (accuracy, accuracy)


def test_an_inspect_agents_submission(tmp_path, monkeypatch):
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput
    from inspect_ai.solver import basic_agent

    def reply(_):
        return ModelOutput.for_tool_call("mockllm", "submit", {"answer": "B"})

    task = {"dataset": [Sample("Which?", target="B")], "solver": basic_agent()}
    assert run_inspect(tmp_path, monkeypatch, reply, **task) == (1, 1)


@pytest.mark.parametrize(("reply", "accuracy"), [("ANSWER: A,C", 1), ("ANSWER: A", 0)])
def test_several_right_options_in_inspect(tmp_path, monkeypatch, reply, accuracy):
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput
    from inspect_ai.solver import multiple_choice

    task = {
        "dataset": [
            Sample("Which are weekdays?", choices=["Mon", "Sun", "Fri"], target=["A", "C"])
        ],
        "solver": multiple_choice(multiple_correct=True),
    }
    scores = run_inspect(
        tmp_path, monkeypatch, lambda _: ModelOutput.from_content("m", reply), True, **task
    )
    assert scores == (accuracy, accuracy)


def test_an_inspect_run_that_was_drained(tmp_path, monkeypatch):
    from inspect_ai.dataset import Sample
    from inspect_ai.log import read_eval_log, write_eval_log
    from inspect_ai.model import ModelOutput

    samples = [Sample(f"Which {n}?", target="B") for n in range(10)]
    answer = ModelOutput.from_content("mockllm", "B")
    run_inspect(tmp_path, monkeypatch, lambda _: answer.model_copy(), dataset=samples)
    log = read_eval_log(next((tmp_path / "logs").glob("*.eval")))
    log.samples, log.results.logged_samples = log.samples[:3], 3
    for path in (tmp_path / "drained.eval", tmp_path / "drained.json"):
        write_eval_log(log, str(path))
        with pytest.raises(ValueError, match="7 of its samples still to run"):
            score(path)
        assert "with missing questions left out" in repr(score(path, missing="skip"))
