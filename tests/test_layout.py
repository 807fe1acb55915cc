"""The shape of the package."""

import ast
import graphlib
from collections import Counter

import pytest
from helpers import run_python


@pytest.fixture(scope="module")
def modules(root):
    return {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for path in root.glob("tram_eval/**/*.py")
    }


@pytest.fixture(scope="module")
def imports(modules):
    def imported(path):
        for node in ast.walk(ast.parse(path.read_bytes())):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                parent = getattr(node, "module", None)
                is_module = not parent or f"{parent}.{alias.name}" in modules
                yield ".".join(filter(None, [parent, alias.name])) if is_module else parent

    return {name: set(imported(path)) for name, path in modules.items()}


def test_no_imports_run_in_a_circle(imports):
    order = list(graphlib.TopologicalSorter(imports).static_order())  # A circle raises.
    assert "tram_accuracy" not in order
    results = imports["tram_eval.reports.figures.results"]
    assert all(name.startswith("tram_eval.core") for name in results if "tram_eval" in name)


def test_no_two_modules_share_a_name(modules):
    names = Counter(path.stem for path in modules.values() if path.stem != "__init__")
    # A tool's log reader and its adapter both have the tool's name.
    assert {name for name in names if names[name] > 1} == {"inspect_ai", "lm_eval"}


def test_no_module_is_over_400_lines(modules):
    assert [name for name, path in modules.items() if path.read_bytes().count(b"\n") > 400] == []


@pytest.mark.slow
def test_scoring_a_file_imports_nothing_heavy(root):
    program = (
        "import sys, tram_eval.cli\n"
        "tram_eval.cli.app(['score', 'examples/model_a.jsonl'], standalone_mode=False)\n"
        "print({'evaluate', 'datasets', 'scipy', 'gradio', 'pyarrow'} & set(sys.modules))"
    )
    assert run_python("-c", program, cwd=root).endswith("set()\n")
