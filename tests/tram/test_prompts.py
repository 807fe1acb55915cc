import json
import re
from collections import Counter
from unittest.mock import ANY

import pandas as pd
import pytest
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from anthropic.types.messages.batch_create_params import Request
from helpers import cli, counts, read_lines, write_lines, write_run
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from tram_files import TRICKY, files, prompts, table, write_zips

from tram_eval import compare, score
from tram_eval.tram import prompt_files, published_files
from tram_eval.tram.tasks import TASKS, task_of


@pytest.fixture
def zips(tmp_path):
    return write_zips(tmp_path / "zips")


@pytest.fixture
def folder(tmp_path):
    for task in TASKS:
        (tmp_path / "data" / task).mkdir(parents=True)
        for name, content in files(task, ending="").items():
            (tmp_path / "data" / task / name).write_bytes(content)
    return tmp_path / "data"


def test_zips_and_folders_under_both_schemes_give_the_same_prompts(zips, folder, tmp_path):
    rows = prompts(zips)
    assert rows == prompts(folder) == prompts(tmp_path)
    assert list(dict.fromkeys(row["task"] for row in rows)) == list(TASKS)
    assert len({row["id"] for row in rows}) == len(rows) == 164
    assert all(TRICKY in row["prompt"] and row["options"] == ["None", "NA"] for row in rows)
    by_id = {row["id"]: row for row in rows}
    assert list(by_id["nli/9"]) == [
        "id",
        "task",
        "category",
        "prompt",
        "options",
        "reference",
        "setting",
    ]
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
    whole = [row | {"setting": ANY} for row in prompts(zips)]
    assert all(row in whole for row in rows)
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


@pytest.mark.parametrize(("limit", "value"), [("most_requests", 100), ("most_bytes", 50_000)])
def test_batch_requests_are_split_and_read_back(zips, tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(prompt_files, "OPENAI", prompt_files.OPENAI._replace(**{limit: value}))
    cli("prompts", zips, "--openai-batch", "m", exit_code=2)
    cli("prompts", zips, "--openai-batch", "m", "-o", tmp_path / "batch.jsonl")
    cli("prompts", zips, "-o", tmp_path / "prompts.jsonl")
    parts = sorted(tmp_path.glob("batch*"))
    assert [part.name for part in parts] == ["batch-01-of-02.jsonl", "batch-02-of-02.jsonl"]
    assert parts[0].stat().st_size <= prompt_files.OPENAI.most_bytes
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
    tasks = published_files.load(
        published_files.data_files(shared / "tram"), TASKS, warnings.append
    )
    assert (len(tasks), warnings) == (8, [])  # A count other than the published one would warn.
    assert sum(task.rows for task in TASKS.values()) == 526_668
    by_id = {each.id: each for task in tasks.values() for each in task.tests}
    assert not any("\ufffd" in repr(each) for each in tasks["causality"].tests)
    for row in read_lines(shared / "runs/tram_flan-t5-small.jsonl"):
        assert by_id[row["id"]].options == tuple(row["choices"].values())


def test_the_papers_protocol(zips, monkeypatch):
    monkeypatch.setattr("tram_eval.commands.prompts.PAPER_PER_CATEGORY", 3)
    sizes = Counter((row["task"], row["category"]) for row in prompts(zips, "--paper"))
    assert (len(sizes), set(sizes.values()), sizes["nli", "NLI"]) == (18, {3}, 3)
    rows = prompts(zips, "--paper", "--per-category", 1, "--shots", 5, "--cot", "--seed", 4)
    assert len(rows) == 18
    assert rows[0]["prompt"].endswith("before the final answer.")
    assert all(row["prompt"].count("The final answer is (") == 5 for row in rows)
    assert rows[0]["setting"] == {
        **{"shots": 5, "cot": True, "per_category": 1, "seed": 4, "paper": True},
        "template": ANY,
    }
    assert rows[0]["setting"]["template"] != prompts(zips)[0]["setting"]["template"]
    assert "shots carry no reasoning" in cli("prompts", zips, "--cot", "--shots", 5).stderr


def test_mirrors_of_the_shots_are_left_out(folder):
    path = folder / "causality/causality_mirrored.csv"
    path.write_bytes(path.read_bytes().replace(b"None,NA", b"Other,NA", 1))
    ids = [row["id"] for row in prompts(folder, "--task", "causality", "--shots", 5)]
    assert (len(ids), ids[-1]) == (17, "causality/mirrored-0")


def test_the_papers_protocol_on_the_official_files(shared):
    ids = {row["id"] for row in prompts(shared / "tram/causality.zip", "--shots", 5)}
    assert len(ids) == 1180
    assert not {"causality/mirrored-295", "causality/mirrored-599"} & ids
    rows = prompts(shared / "tram", "--paper")
    assert len({(row["task"], row["category"]) for row in rows}) == 36  # Two tasks are absent.
    assert all(task_of(f"{row['task']}_{row['category']}") == row["task"] for row in rows)


def answered(zips, path, *flags):
    return write_lines(path, [row | {"response": "A"} for row in prompts(zips, *flags)])


@pytest.mark.slow
def test_reports_show_the_setting_and_the_papers_averages(zips, tmp_path):
    plain = answered(zips, tmp_path / "plain.jsonl")
    reasoned = answered(zips, tmp_path / "cot.jsonl", "--cot", "--per-category", 2, "--task", "nli")
    assert "Prompts: 0 shots, no chain of thought, all questions, template " in repr(score(plain))
    assert "87.4% for GPT-4" in repr(score(plain))
    assert "second-hand" in repr(compare(plain, plain))
    assert "87.4" not in repr(score(reasoned))
    assert not any("prompts differ" in each for each in compare(plain, plain).warnings)
    told = "cot with 0 shots, chain of thought, 2 from each category (seed 0)"
    assert any(told in each for each in compare(plain, reasoned, missing="skip").warnings)
    pd.DataFrame(read_lines(reasoned)).to_csv(tmp_path / "cot.csv")
    assert score(tmp_path / "cot.csv").prompt_settings == [read_lines(reasoned)[0]["setting"]]
    mixed = score([*read_lines(reasoned), read_lines(plain)[0]])
    assert "mix prompts of different settings" in mixed.warnings[0]
    assert score(write_run(plain, "AA", setting=["easy", {"shots": 1}])).prompt_settings == []


def test_a_stray_group_among_trams_is_named(tmp_path):
    report = score(write_run(tmp_path / "a.jsonl", "AAA", task=["nli", "duration", "duraton"]))
    assert "no TRAM table, as the group 'duraton'" in report.warnings[0]


def test_openai_requests(zips):
    def body(*flags, model="m"):
        result = cli("prompts", zips, "--openai-batch", model, *flags)
        return json.loads(result.stdout.splitlines()[0])["body"], result.stderr

    assert "No temperature is set" in body()[1]
    sent, said = body("--paper", "--max-tokens", 9)
    assert (sent["temperature"], sent["max_completion_tokens"], "temperature" in said) == (
        0,
        9,
        False,
    )
    assert sent.keys() <= CompletionCreateParamsNonStreaming.__annotations__.keys()
    assert body("--paper", "--temperature", 0.7)[0]["temperature"] == 0.7
    assert "temperature" not in body("--paper", "--temperature", "none")[0]
    assert "refuses this temperature" in body("--paper", model="o3-mini")[1]
    assert "for batch requests" in cli("prompts", zips, "--temperature", 0).stderr
    for flags in (["--temperature", "nan"], ["--temperature", 3], ["--anthropic-batch", "m"]):
        cli("prompts", zips, "--openai-batch", "m", *flags, exit_code=2)


def test_anthropics_results_join_the_prompts(zips, tmp_path):
    requests = prompts(zips, "--anthropic-batch", "m")
    assert all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", each["custom_id"]) for each in requests)
    assert requests[0]["custom_id"] == "tram--ordering--0"  # Users store these.
    assert requests[0].keys() == Request.__annotations__.keys()
    assert list(params := requests[0]["params"]) == ["model", "messages", "max_tokens"]
    assert params.keys() <= MessageCreateParamsNonStreaming.__annotations__.keys()
    paper = cli("prompts", zips, "--anthropic-batch", "m", "--paper")
    assert "temperature" not in paper.stdout
    assert "the provider will sample" in paper.stderr
    told = cli("prompts", zips, "--anthropic-batch", "m", "--temperature", 0)
    assert '"temperature": 0' in told.stdout
    assert "refuses a temperature" in told.stderr

    reply = {"type": "succeeded", "message": {"content": [{"type": "text", "text": "NA"}]}}
    results = [{"custom_id": each["custom_id"], "result": reply} for each in requests]
    results[0]["result"] = {"type": "expired"}
    path, other = tmp_path / "results.jsonl", answered(zips, tmp_path / "prompts.jsonl")
    report = score(write_lines(path, results), references=other)
    assert (counts(report), len(report.prompt_settings)) == ((82, 81, 1), 1)
    assert compare(path, other, references=other).n == 164
    with pytest.raises(ValueError, match="in an error file"):
        score(write_lines(path, results[1:]), references=other)


def test_nlis_shots_serve_both_of_its_sources(folder):
    (folder / "nli/nli_shots.csv").write_bytes(table("nli", "shot", 3))
    rows = prompts(folder, "--task", "nli", "--shots", 5)
    assert {row["prompt"].count("The final answer is (") for row in rows} == {5}
