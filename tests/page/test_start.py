import os
import re
import subprocess
import sys

import pytest
from gradio_client import Client
from helpers import says

# .ci/run names a Python that has only what a Space installs.
PYTHON = os.environ.get("TRAM_SPACE_PYTHON", sys.executable)


@pytest.mark.slow
@pytest.mark.parametrize("command", [["app.py"], ["-m", "tram_eval", "app"]])
def test_both_commands_serve_the_page_on_loopback(root, tmp_path, command):
    env = os.environ | {"PYTHONUNBUFFERED": "1", "GRADIO_SERVER_NAME": "localhost"}
    env["TMPDIR"] = str(tmp_path)
    with subprocess.Popen([PYTHON, *command], cwd=root, env=env, stdout=subprocess.PIPE) as server:
        try:
            [url] = re.findall(r"http://\S+", server.stdout.readline().decode())
            assert url.startswith("http://127.0.0.1:")
            table = {"headers": ["predictions", "references"], "data": [[*says("A"), "A"]]}
            assert Client(url, verbose=False).predict(table, api_name="/compute") == {"accuracy": 1}
            assert list(tmp_path.glob("tram-accuracy-*"))
        finally:
            server.terminate()
    assert not list(tmp_path.glob("tram-accuracy-*"))
