import ast
import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import evaluate
import pytest
from helpers import run_python

SCORE = "print(metric.compute(predictions=['The final answer is (A).', ''], references=['A'] * 2))"


@pytest.fixture
def script(root):
    return str(root / "tram_accuracy.py")


@pytest.mark.parametrize(("config", "accuracy"), [(None, 0), ("strict", 0), ("cascade", 1)])
def test_the_configuration_names_the_extractor(script, config, accuracy):
    metric = evaluate.load(script, config)
    assert (type(metric).__name__, metric.name) == ("TRAMAccuracy", "tram_accuracy")
    assert metric.compute(predictions=["B"], references=["B"]) == {"accuracy": accuracy}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"config_name": "Robust"}, "Unknown extractor 'Robust'"),
        ({"extractor": "cascade"}, r"evaluate.load\(path, 'cascade'\)"),
        ({"return_average": False}, "Unknown keyword 'return_average'"),
    ],
)
def test_load_never_falls_back_to_strict(script, arguments, message):
    with pytest.raises(ValueError, match=message):
        evaluate.load(script, **arguments)


def test_a_folder_named_like_the_script(script, tmp_path):
    (tmp_path / "tram_accuracy").mkdir()
    shutil.copy(script, tmp_path / "tram_accuracy")
    assert evaluate.load(str(tmp_path / "tram_accuracy")).name == "tram_accuracy"


def test_the_script_stands_alone(root):
    modules = set()
    for node in ast.walk(ast.parse((root / "tram_accuracy.py").read_bytes())):
        if isinstance(node, ast.Import):
            [name] = node.names  # The loader misreads `import a, b`.
            modules.add(name.name.split(".")[0])
        elif isinstance(node, ast.ImportFrom):
            modules.add("." * node.level + node.module.split(".")[0])
    assert modules - sys.stdlib_module_names == {"datasets", "evaluate"}


@pytest.mark.slow
def test_load_by_hub_name(script, tmp_path):
    space = tmp_path / "hub/spaces/aauss/tram_accuracy/resolve/main"
    space.mkdir(parents=True)
    shutil.copy(script, space)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path)}
        program = f"import evaluate; metric = evaluate.load('aauss/tram_accuracy'); {SCORE}"
        try:
            output = run_python("-c", program, env=os.environ | env, cwd=tmp_path)
        finally:
            hub.shutdown()
    assert output == "{'accuracy': 0.5}\n"


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_outside_the_checkout(root, tmp_path, source):
    project, site = tmp_path / "project", tmp_path / "site"
    shutil.copytree(root, project, ignore=shutil.ignore_patterns(".*", "__pycache__", "*venv"))
    offline = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    if source == "wheel":
        run_python("-m", "pip", "wheel", *offline, "-w", tmp_path, project)
        [target] = tmp_path.glob("*.whl")
    else:
        if not shutil.which("git"):
            pytest.skip("git is not installed")
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for command in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "x"]):
            subprocess.run(git + command, cwd=project, check=True)
        target = f"git+{project.as_uri()}"
    run_python("-m", "pip", "install", *offline, "--target", site, target)
    shutil.rmtree(project, ignore_errors=True)
    program = (
        f"import tram_accuracy; metric = tram_accuracy.TRAMAccuracy(); {SCORE}\n"
        "from tram_eval.page import build; build()\n"
        "from tram_eval.page.card import metric_card\n"
        "from tram_eval.page.files_tab import _example_runs\n"
        "print(tram_accuracy.__file__, metric_card().split()[:3], sep='\\n')\n"
        "import tram_eval; print(tram_eval.score(_example_runs()[0]).correct)"
    )
    output = run_python("-c", program, env=os.environ | {"PYTHONPATH": str(site)}, cwd=tmp_path)
    assert output.splitlines() == [
        "{'accuracy': 0.5}",
        str(site / "tram_accuracy.py"),
        "['#', 'TRAM', 'Accuracy']",
        "10",
    ]
    assert (site / "tram_eval/lm_eval_tasks/tram.yaml").is_file()
