import doctest
import re
import shlex
from importlib import metadata
from types import SimpleNamespace

import yaml
from datasets import Dataset
from helpers import cli

import tram_eval


def pages(root):
    return [root / "README.md", *sorted(root.glob("docs/*.md"))]


def test_python_examples(root, monkeypatch):
    monkeypatch.chdir(root)
    blocks = []
    for page in pages(root):
        blocks += re.findall(r"```pycon\n(.*?)```", page.read_text(encoding="utf-8"), re.S)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "docs", None, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.DocTestRunner(optionflags=flags).run(examples)
    assert result.attempted > 0
    assert result.failed == 0


def test_commands_on_the_examples(root, monkeypatch):
    monkeypatch.chdir(root)
    text = "".join(page.read_text(encoding="utf-8") for page in pages(root))
    commands = re.findall(r"tram-accuracy ((?:score|compare) examples/[^#\n]*)", text)
    assert len(commands) >= 3
    for command in commands:
        assert "83.3%" in cli(*command.split()).stdout


def test_the_explanation_in_the_manual(root):
    text = (root / "docs/extractors.md").read_text(encoding="utf-8")
    command, shown = re.search(r"```console\n\$ tram-accuracy (.*?)\n(.*?)```", text, re.S).groups()
    assert cli(*shlex.split(command)).stdout == shown


def test_links_lead_somewhere(root):
    for page in pages(root):
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).is_file(), f"{page.name}: {target}"


def test_links_lead_to_a_heading(root):
    for page in pages(root):
        for name, anchor in re.findall(r"\]\(([\w./]*)#([^)]+)", page.read_text(encoding="utf-8")):
            text = (page.parent / (name or page.name)).read_text(encoding="utf-8").lower()
            assert f"# {anchor.replace('-', ' ')}\n" in text, f"{page.name}: {anchor}"


def test_the_front_matter_suits_a_space(root):
    front = yaml.safe_load((root / "README.md").read_text(encoding="utf-8").split("---\n")[1])
    assert (root / front["app_file"]).is_file()
    assert isinstance(front["python_version"], str)
    assert len(front["short_description"]) <= 60
    assert f"gradio=={front['sdk_version']}" in (root / "pyproject.toml").read_text()


def test_the_space_installs_what_the_package_needs(root):
    def names(requirements):
        return {re.match(r"[\w.-]+", line)[0] for line in requirements if "extra ==" not in line}

    listed = (root / "requirements.txt").read_text().splitlines()
    assert names(listed) == names(metadata.requires("tram-accuracy")) | {"matplotlib"}


def test_the_hub_recipe_scores_the_test_split(root):
    names = ["nli", "causality_cause", "causality_effect"]
    rows = {"input": ["(A)", "(B)", "(A) "], "answer": ["A", "B", "B"], "task": names}
    hub = SimpleNamespace(load_dataset=lambda _, split: {"test": Dataset.from_dict(rows)}[split])
    [recipe] = re.findall(r"```python\n(.*?)```", (root / "docs/tram.md").read_text("utf-8"), re.S)
    exec(
        recipe, scope := {"datasets": hub, "tram_eval": tram_eval, "your_model": "I pick {}".format}
    )
    assert scope["report"].tram.accuracy == 0.75


def test_the_manual_keeps_to_its_budget(root):
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in pages(root)) < 8000
