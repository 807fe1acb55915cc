"""What each harness sends for our task, to a stand-in for a model's server on loopback."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import cli, on_loopback, reply_with, run_python
from tram_files import write_zips

from tram_eval import score

TEXT = "The final answer is (A)."
# It has the fields of both APIs.
REPLY = {
    **{"id": "1", "object": "chat.completion", "created": 0, "model": "m"},
    "choices": [
        {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": TEXT}}
    ],
    "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    "content": [{"type": "text", "text": TEXT}],
}


@pytest.fixture
def server(tmp_path):
    flags = ("--paper", "--per-category", 1, "-o", tmp_path / "prompts.jsonl")
    cli("prompts", write_zips(tmp_path / "zips"), *flags)
    bodies = []

    def answer(handler):
        bodies.append(json.loads(handler.rfile.read(int(handler.headers["Content-Length"]))))
        reply_with(handler, json.dumps(REPLY).encode())

    with on_loopback(answer) as address:
        yield address, bodies


def environment(folder):
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CACHE_HOME"), str(folder / "home"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | homes | {"PATH": path, "HF_HUB_OFFLINE": "1", "ANTHROPIC_API_KEY": "none"}


@pytest.mark.slow
@pytest.mark.parametrize("harness", ["lm_eval", "inspect eval"])
def test_the_manuals_commands_end_in_trams_table(server, tmp_path, root, harness):
    (address, bodies), manual = server, (root / "docs/tram.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```sh\n(.*?)```", manual, re.S)
    [command] = [each for each in blocks if harness in each and "127.0.0.1:8000" in each]
    command = re.sub(r"pip install.*", "", command.replace("http://127.0.0.1:8000", address))
    done = subprocess.run(
        ["bash", "-ec", command],
        cwd=tmp_path,
        env=environment(tmp_path),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "TRAM mean over 10 of 10 tasks" in done.stdout
    assert "Prompts: 0 shots, no chain of thought, 1 from each of the paper's" in done.stdout
    assert len(bodies) == 18
    for body in bodies:
        assert body["temperature"] == 0
        assert body.get("stop") in (None, ["<|endoftext|>"])
        assert [each["role"] for each in body["messages"]] == ["user"]


@pytest.mark.slow
def test_what_lm_eval_sends_to_anthropic(server, tmp_path):
    address, bodies = server
    run_python(
        *("-m", "lm_eval", "--model", "anthropic-chat", "--apply_chat_template", "--tasks", "tram"),
        *("--model_args", f"model=m,base_url={address}/v1/messages"),
        *("--include_path", run_python("-m", "tram_eval.lm_eval").strip()),
        *("--metadata", '{"prompts": "prompts.jsonl"}', "--log_samples", "--output_path", "out"),
        cwd=tmp_path,
        env=environment(tmp_path),
    )
    assert [body["stop_sequences"] for body in bodies] == [["<|endoftext|>"]] * 18
    assert score(tmp_path / "out").unanswered == 0
