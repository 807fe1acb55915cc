"""TRAM's files here are small ones of our own, in the official layouts."""

import csv
import io
import json
import zipfile
from collections import Counter

import pytest
from helpers import cli, counts, read_lines, write_lines, write_run

from tram_eval import compare, score
from tram_eval.tram import prompt_files, questions
from tram_eval.tram.tasks import TASKS

CONTEXT = {"nli": ["Premise", "Hypothesis"], "causality": ["Premise"], "storytelling": ["Story"]}
TRICKY = ' “café”, {options}\r\n"None" '


def table(task, kind, size):
    last = "Source" if task in ("relation", "nli", "storytelling") else "Category"
    text, context = io.StringIO(), CONTEXT.get(task, [])
    writer = csv.writer(text)
    writer.writerow([*context, "Question", "Option A", "Option B", "Answer", last])
    for category in ("Facts", "Sums"):
        for n in range(size):
            told = [f"{column} of {kind} {n}" for column in context]
            writer.writerow(
                [*told, f"{kind} {category} {n}{TRICKY}", "None", "NA", "AB"[n % 2], category]
            )
    return text.getvalue().encode("cp1252" if task == "causality" else "utf-8")


def files(task, ending="_mcq"):
    named = {f"{task}{ending}.csv": table(task, "test", 8)}
    named[f"{task}_shots{ending}.csv"] = table(task, "shot", 5)
    named[f"{task}_saq.csv"] = b"Question,Answer\nWhen?,Now\n"
    if task == "causality":
        named[f"causality_mirrored{ending}.csv"] = table(task, "mirror", 2)
    return named


@pytest.fixture
def zips(tmp_path):
    (tmp_path / "zips").mkdir()
    for task in TASKS:
        name = "nli_mcq" if task == "nli" else task
        with zipfile.ZipFile(tmp_path / f"zips/{name}.zip", "w") as archive:
            for member, content in files(task).items():
                archive.writestr(member, content)
    return tmp_path / "zips"


@pytest.fixture
def folder(tmp_path):
    for task in TASKS:
        (tmp_path / "data" / task).mkdir(parents=True)
        for name, content in files(task, ending="").items():
            (tmp_path / "data" / task / name).write_bytes(content)
    return tmp_path / "data"


def prompts(*args):
    return [json.loads(line) for line in cli("prompts", *args).stdout.splitlines()]


def test_zips_and_folders_under_both_schemes_give_the_same_prompts(zips, folder, tmp_path):
    rows = prompts(zips)
    assert rows == prompts(folder) == prompts(tmp_path)
    assert list(dict.fromkeys(row["task"] for row in rows)) == list(TASKS)
    assert len({row["id"] for row in rows}) == len(rows) == 164
    assert all(TRICKY in row["prompt"] and row["options"] == ["None", "NA"] for row in rows)
    by_id = {row["id"]: row for row in rows}
    assert list(by_id["nli/9"]) == ["id", "task", "category", "prompt", "options", "reference"]
    assert "Premise of test 1\nHypothesis: Hypothesis of test 1\n" in by_id["nli/9"]["prompt"]
    assert "Story of test 0" in by_id["storytelling/0"]["prompt"]
    assert "mirror Sums 1" in by_id["causality/mirrored-3"]["prompt"]
    assert "The final answer is" in rows[0]["prompt"]


def test_it_says_what_it_found_and_what_is_missing(zips, tmp_path):
    messages = cli("prompts", zips / "ordering.zip").stderr
    for part in ("Found: ordering (16)", "nli, causality", "TRAM-Benchmark", "published 29,462"):
        assert part in messages
    cli("prompts", zips / "ordering.zip", "--task", "nli", exit_code=1)
    cli("prompts", tmp_path / "absent", exit_code=1)
    for flag, value in (("--task", "order"), ("--shots", 3), ("--per-category", 0)):
        cli("prompts", zips, flag, value, exit_code=2)


def test_samples(zips):
    def ids(*args):
        return [row["id"] for row in prompts(zips, "--per-category", *args)]

    rows = prompts(zips, "--per-category", 2, "--seed", 1)
    assert set(Counter((row["task"], row["category"]) for row in rows).values()) == {2}
    assert all(row in prompts(zips) for row in rows[:3])
    assert set(ids(2, "--seed", 1)) < set(ids(3, "--seed", 1))
    assert ids(2, "--seed", 1) != ids(2, "--seed", 2)
    # Users store these ids, so a sample may never change.
    assert ids(1, "--task", "nli", "--task", "Typical Time") == [
        "typical_time/6",
        "typical_time/15",
        "nli/6",
        "nli/14",
    ]


def test_shots_come_from_the_category_and_are_never_tested(folder):
    shots = folder / "duration/duration_shots.csv"
    shots.write_bytes(shots.read_bytes().replace(b"shot Sums 4", b"test Sums 4"))
    rows = prompts(folder, "--task", "duration", "--shots", 5)
    assert len(rows) == 15
    assert rows[0]["prompt"].count("shot Facts") == 5
    assert rows[0]["prompt"].count("The final answer is (") == 5
    assert "Sums" not in rows[0]["prompt"]
    shots.unlink()
    result = cli("prompts", folder, "--shots", 5, exit_code=1)
    assert (result.stdout, "duration has 0 shots" in result.stderr) == ("", True)


def test_templates(zips, tmp_path):
    template = tmp_path / "template.txt"
    template.write_text(
        '{question}\r\n{options}\r\n{letters}? \\boxed{letter} {"a": 1}\r\n', "utf-16"
    )
    prompt = prompts(zips, "--template", template, "--shots", 5)[0]["prompt"]
    assert prompt.startswith("Question: shot Facts 0")
    assert prompt.endswith(f'{TRICKY}\n(A) None\n(B) NA\nA or B? \\boxed{{letter}} {{"a": 1}}')
    for text, message in (("{question} {choices}", "unknown field"), ("{question}", "needs both")):
        template.write_text(text)
        assert message in cli("prompts", zips, "--template", template, exit_code=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b",B,Sums", b",C,Sums", "line 21: the answer 'C'"),
        (b",B,Sums", b",B", "line 21: the row has 4 cells"),
        (b"Answer", b"Reply", "no column 'Answer'"),
    ],
)
def test_a_damaged_file(folder, old, new, message):
    path = folder / "duration/duration.csv"
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    assert message in cli("prompts", folder, exit_code=1).stderr


def test_two_versions_of_a_file(folder):
    (folder / "duration_mcq.csv").write_bytes(table("duration", "other", 8))
    assert "differ" in cli("prompts", folder, exit_code=1).stderr


@pytest.mark.parametrize(("limit", "value"), [("BATCH_REQUESTS", 100), ("BATCH_BYTES", 50_000)])
def test_batch_requests_are_split_and_read_back(zips, tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(prompt_files, limit, value)
    cli("prompts", zips, "--openai-batch", "m", exit_code=2)
    cli("prompts", zips, "--openai-batch", "m", "-o", tmp_path / "batch.jsonl")
    cli("prompts", zips, "-o", tmp_path / "prompts.jsonl")
    parts = sorted(tmp_path.glob("batch*"))
    assert [part.name for part in parts] == ["batch-01-of-02.jsonl", "batch-02-of-02.jsonl"]
    assert parts[0].stat().st_size <= prompt_files.BATCH_BYTES
    first = read_lines(tmp_path / "prompts.jsonl")[0]
    assert read_lines(parts[0])[0] == {
        "custom_id": first["id"],
        "method": "POST",
        "url": "/v1/chat/completions",
        "body": {"model": "m", "messages": [{"role": "user", "content": first["prompt"]}]},
    }
    reply = {"status_code": 200, "body": {"choices": [{"message": {"content": "NA"}}]}}
    for part in parts:
        results = [{"custom_id": each["custom_id"], "response": reply} for each in read_lines(part)]
        write_lines(tmp_path / "results" / part.name, results[::-1])
    report = score(tmp_path / "results", references=tmp_path / "prompts.jsonl")
    assert (counts(report), report.tram.missing_tasks) == ((82, 82, 0), [])


def test_an_input_is_never_overwritten(zips):
    assert (
        "one of the inputs" in cli("prompts", zips, "-o", zips / "ordering.zip", exit_code=2).stderr
    )


def test_the_tram_table_under_the_hubs_names(tmp_path):
    names = ["nli"] * 6 + [
        "arithmetic_hour_adjustment (24h)",
        "typical_time_comparsion",
        "Typical Time",
    ]
    path = write_run(tmp_path / "a.jsonl", "AAAAAABAB", task=names)
    tram = score(path).tram
    assert list(tram.tasks) == ["typical_time", "arithmetic", "nli"]
    assert tram.accuracy == 0.5
    assert tram.tasks["arithmetic"].categories["hour_adjustment (24h)"].n == 1
    assert tram.tasks["nli"].macro_f1 is None  # There are no options' texts.
    for result in (score(path), compare(path, path)):
        assert "leaves out: Ordering, Frequency, Duration, Ambiguity resolution," in repr(result)
    assert "TRAM mean over 3 of 10 tasks: 50.0%" in repr(score(path))
    assert "Micro average: 77.8%" in repr(score(path))


@pytest.mark.parametrize("names", [["arithmetic_2da", "arithmetic_3da"], ["ordering", "law"]])
def test_other_benchmarks_get_no_tram_table(tmp_path, names):
    assert score(write_run(tmp_path / "a.jsonl", "AB", task=names)).tram is None


def test_the_official_files(shared):
    warnings = []
    tasks = questions.load(shared / "tram", TASKS, warnings.append)
    assert (len(tasks), warnings) == (8, [])  # A count other than the published one would warn.
    assert sum(task.rows for task in TASKS.values()) == 526_668
    by_id = {each.id: each for task in tasks.values() for each in task.tests}
    assert not any("\ufffd" in repr(each) for each in tasks["causality"].tests)
    for row in read_lines(shared / "runs/tram_flan-t5-small.jsonl"):
        assert by_id[row["id"]].options == tuple(row["choices"].values())
