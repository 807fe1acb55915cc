"""Answers change only with the version, and what a release stored stays readable."""

import base64
import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest
import snapshot
from helpers import cli, read_lines, write_lines

from tram_accuracy import __version__
from tram_eval import compare, diagnose, rows, score
from tram_eval.scoring.digest import Digest
from tram_eval.tram import prompt_files

RELEASED = Path(__file__).with_name("released")
RELEASES = sorted(path.parent for path in RELEASED.glob("*/report.json"))
# Wording, and how `robust` came to a letter, which changes with the version.
MAY_CHANGE = {"warnings", "signature", "evidence", "rule", "rules"}
MAY_CHANGE |= {"doubt", "doubtful", "accuracy_range"}
since_reviews = pytest.mark.parametrize("stored", RELEASES[1:], indirect=True)


def test_answers_change_only_with_the_version():
    version, cases = snapshot.load()
    assert version == __version__, "Run: python -m tests.snapshot"
    assert snapshot.changes(cases) == [], "Raise the version, and update the snapshot."


def test_the_snapshot_cannot_be_rewritten_under_one_version(tmp_path, monkeypatch):
    case = {"asked": {"response": "B"}, "letters": {"strict": None, "cascade": "B", "robust": "A"}}
    monkeypatch.setattr(snapshot, "PATH", tmp_path / "snapshot.jsonl")
    write_lines(snapshot.PATH, [{"version": __version__}, case])
    with pytest.raises(SystemExit, match="Raise the version"):
        snapshot.update([])
    write_lines(snapshot.PATH, [{"version": "0.0.1"}, case])
    snapshot.update([])
    assert snapshot.load()[1][0]["letters"]["robust"] == "B"


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def stored(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "stored"))
    return request.param


def assert_holds(new, old, path="the result"):
    """All that was stored is there with its value. Keys may be added, and wording may change."""
    if isinstance(old, dict):
        assert old.keys() <= new.keys(), path
        # Since 0.6.0, a difference's interval is padded where few questions tell runs apart.
        padded = {"confidence_interval"} if path.endswith("pairs") else set()
        for key in old.keys() - MAY_CHANGE - padded:
            assert_holds(new[key], old[key], f"{path}, {key}")
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair, path)
    else:
        assert new == pytest.approx(old), path


def test_prompts_are_written_as_they_were(stored):
    for name, flags in (("prompts", []), ("requests", ["--openai-batch", "m"])):
        written = cli("prompts", "tram", "--per-category", 3, "--shots", 5, *flags).stdout
        assert_holds(
            list(map(json.loads, written.splitlines())), read_lines(stored / f"{name}.jsonl")
        )


def test_a_stored_prompt_file_opens_whole(stored):
    assert_holds(prompt_files.read("prompts.jsonl"), read_lines(stored / "prompts.jsonl"))


def test_reports_keep_their_keys_and_values(stored):
    report = score("first.jsonl", references="prompts.jsonl")
    assert_holds(report.to_dict(), json.loads((stored / "report.json").read_bytes()))
    comparison = compare("first.jsonl", "second.jsonl", references="prompts.jsonl")
    assert_holds(comparison.to_dict(), json.loads((stored / "comparison.json").read_bytes()))


def read_table(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("name", "read"), [("rows.jsonl", read_lines), ("rows.csv", read_table)])
def test_row_files_keep_their_columns_and_can_be_scored(stored, name, read):
    old = read(stored / name)
    again = score(name, response_column="answer", reference_column="reference")
    assert (again.n, again.correct) == (len(old), sum(row["verdict"] == "right" for row in old))
    score("first.jsonl", references="prompts.jsonl", rows=name)
    new = read(Path(name))
    assert_holds(new, old)
    assert list(new[0])[: len(old[0])] == list(old[0])


@since_reviews
def test_requests_to_anthropic_are_written_as_they_were(stored):
    flags = ("--paper", "--cot", "--temperature", 0, "--max-tokens", 1024, "--anthropic-batch", "m")
    assert cli("prompts", "tram", *flags).stdout == (stored / "anthropic.jsonl").read_text()


@since_reviews
@pytest.mark.parametrize("name", ["review.csv", "review.jsonl", "review.xlsx"])
def test_stored_corrections_still_apply(stored, name):
    Path("review.xlsx").write_bytes(base64.b64decode(Path("blank.xlsx.base64").read_bytes()))
    sheet = (book := openpyxl.load_workbook("review.xlsx")).active
    [corrections] = (cells for cells in sheet.columns if cells[0].value == "correction")
    for cell in corrections[1:3]:
        cell.value = "A"
    book.save("review.xlsx")
    report = score("first.jsonl", references="prompts.jsonl", corrections=name)
    assert_holds(report.to_dict(), json.loads((stored / "corrected.json").read_bytes()))


@since_reviews
def test_a_stored_review_of_several_runs_still_applies(stored):
    both = compare(
        "first.jsonl", "second.jsonl", references="prompts.jsonl", corrections="both.csv"
    )
    assert_holds(both.to_dict(), json.loads((stored / "both.json").read_bytes()))


@pytest.mark.parametrize("stored", RELEASES[2:], indirect=True)
def test_a_diagnosis_keeps_its_keys_and_its_table(stored):
    found = diagnose("first.jsonl", "second.jsonl", references="prompts.jsonl", questions="new.csv")
    assert_holds(found.to_dict(), json.loads((stored / "diagnosis.json").read_bytes()))
    assert_holds(read_table("new.csv"), read_table(stored / "questions.csv"))


def test_a_drawn_review_from_0_3_0_still_gives_its_estimate(monkeypatch):
    monkeypatch.chdir(RELEASED / "0.3.0")
    old = json.loads(Path("audited.json").read_bytes())["audit"]
    for name in ("drawn.csv", "drawn.jsonl"):
        new = score("first.jsonl", references="prompts.jsonl", corrections=name).audit
        assert (new.checked, new.changed) == (old["checked"], old["changed"])
        assert new.accuracy == pytest.approx(old["accuracy"])


@pytest.mark.parametrize("name", ["no_ids", "odd_ids"])
def test_a_review_of_rows_that_0_4_0_knew_by_number(monkeypatch, name):
    monkeypatch.chdir(RELEASED / "0.4.0")
    report = score(f"{name}.jsonl", corrections=f"{name}.review.jsonl").to_dict()
    old = json.loads(Path(f"{name}.audited.json").read_bytes())
    assert_holds(report["audit"], old["audit"])
    assert (report["accuracy"], report["corrected"]) == (old["accuracy"], old["corrected"])


@pytest.mark.parametrize("name", ["promptfoo_thinking.jsonl", "chats.csv"])
def test_a_correction_of_the_whole_cell_still_applies(misleading, name):
    """Version 0.3.0 took the whole cell for the response, and made its digests from that."""
    row = rows(name).iloc[0]
    cell = row.get("run_response") or read_lines(misleading / name)[0]["response"]["output"]
    digest = Digest.of(row["id"], None if row["sample"] is None else int(row["sample"]), cell, None)
    assert cell != row["response"]
    assert score(name, corrections=[{"digest": str(digest), "correction": "-"}]).corrected == 1
