"""Harness logs and batch results. The fixtures are written here, in the makers' shapes."""

import json
import shutil

import pytest
from anthropic.types.messages import MessageBatchIndividualResponse
from helpers import counts, read_lines, write_lines
from openai.types import Completion
from openai.types.chat import ChatCompletion
from openai.types.responses import Response

from tram_eval import compare, score
from tram_eval.errors import DataError
from tram_eval.reading.files import zipfile

STAMP = "2025-01-02T03-04-05.678901"


def lm_eval(doc_id, texts, filter_name="none", **doc):
    line = {"doc_id": doc_id, "doc": doc, "target": "(B)", "resps": [texts]}
    return line | {"filtered_resps": ["A"], "filter": filter_name}


def test_a_folder_of_lm_eval_logs(tmp_path):
    for task in ("law", "art"):
        lines = [lm_eval(n, [text], each) for each in "xy" for n, text in enumerate("BA")]
        write_lines(tmp_path / f"run/samples_{task}_{STAMP}.jsonl", lines)
    write_lines(tmp_path / f"run/results_{STAMP}.json", [{"results": {}}])
    report = score(tmp_path / "run", rows=tmp_path / "rows.jsonl")
    assert (counts(report), list(report.groups)) == ((2, 2, 0), ["art", "law"])
    assert (report.check.differ, len(report.warnings)) == (2, 1)
    ids = [row["id"] for row in read_lines(tmp_path / "rows.jsonl")]
    assert ids == ["art/0", "art/1", "law/0", "law/1"]


def test_lm_eval_uses_the_docs_id_and_options_and_all_samples(tmp_path):
    path = write_lines(tmp_path / "a.jsonl", [lm_eval(0, ["y", "x"], id="q", choices=["x", "y"])])
    report = score(path, rows=tmp_path / "rows.jsonl")
    assert (counts(report), report.questions) == ((1, 1, 0), 1)
    rows = read_lines(tmp_path / "rows.jsonl")
    assert [(row["id"], row["sample"]) for row in rows] == [("q", 1), ("q", 2)]


def test_lm_eval_duplicates_under_one_filter(tmp_path):
    report = score(write_lines(tmp_path / "a.jsonl", [lm_eval(0, ["B"])] * 2))
    assert (report.n, report.repeated) == (1, 1)


def test_a_log_likelihood_run(tmp_path):
    line = lm_eval(0, []) | {"resps": [[["-1.5", "False"]], [["-0.2", "True"]]], "target": "1"}
    with pytest.raises(DataError, match="log-likelihood"):
        score(write_lines(tmp_path / "a.jsonl", [line]), skip_invalid=True)


def inspect_sample(sample_id, epoch, content, **more):
    choices = [{"message": {"content": content}, "stop_reason": "stop"}] if content else []
    sample = {"id": sample_id, "epoch": epoch, "choices": ["x", "y"], "target": ["B"]}
    return sample | {"output": {"choices": choices}} | more


HEADER = {"version": 2, "status": "success", "eval": {"task": "quiz"}}
THOUGHT = {"type": "reasoning", "reasoning": "The answer is A."}
SAMPLES = [
    inspect_sample(1, 1, [{"type": "text", "text": "y"}, THOUGHT]),
    inspect_sample(1, 2, "attachment://k", attachments={"k": "ANSWER: B"}),
    inspect_sample(2, 1, "ANSWER: A"),
    inspect_sample(2, 2, None, error={"message": "timed out"}),
]


@pytest.mark.parametrize("packing", [None, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD])
def test_inspect_logs(tmp_path, packing):
    path = tmp_path / ("log.eval" if packing else "log.json")
    if packing:
        with zipfile.ZipFile(path, "w", packing) as archive:
            archive.writestr("header.json", json.dumps(HEADER))
            for each in SAMPLES:
                archive.writestr(
                    f"samples/{each['id']}_epoch_{each['epoch']}.json", json.dumps(each)
                )
    else:
        path.write_text(json.dumps(HEADER | {"samples": SAMPLES}, indent=1))
    report = score(path)
    assert (counts(report), report.questions) == ((2, 1, 1), 2)
    assert report.unanswered_reasons == {"failed request": 1}


def test_shuffled_options_of_several_lines_are_found_in_inspects_prompt(tmp_path):
    asked = {"role": "user", "content": "Which prints 2?\n\nA) x = 2\nprint(x)\nB) x = 1\nprint(x)"}
    choices = ["x = 1\nprint(x)", "x = 2\nprint(x)"]
    sample = inspect_sample(1, 1, "ANSWER: A", choices=choices, messages=[asked])
    (path := tmp_path / "log.json").write_text(json.dumps(HEADER | {"samples": [sample]}))
    assert score(path).accuracy == 1


def test_inspect_logs_of_two_tasks_are_one_run(tmp_path):
    for task in "ab":
        log = HEADER | {"eval": {"task": task}, "samples": SAMPLES}
        (tmp_path / f"{task}.json").write_text(json.dumps(log))
    assert score(tmp_path).questions == 4
    assert score(shutil.make_archive(tmp_path.parent / "both", "zip", tmp_path)).questions == 4


def chat(text, finish):
    message = {"role": "assistant", "content": text, "reasoning_content": "The answer is A."}
    choices = [{"index": 0, "message": message, "finish_reason": finish}]
    body = {"id": "x", "created": 0, "model": "m", "object": "chat.completion", "choices": choices}
    return ChatCompletion.model_validate(body).model_dump(mode="json")


def completion(text, finish):
    choices = [{"index": 0, "text": text or "", "finish_reason": finish}]
    body = {"id": "x", "created": 0, "model": "m", "object": "text_completion", "choices": choices}
    return Completion.model_validate(body).model_dump(mode="json")


def response(text, finish):
    output = [{"id": "r", "type": "reasoning", "summary": [{"type": "summary_text", "text": "A"}]}]
    if text:
        content = [{"type": "output_text", "text": text, "annotations": []}]
        message = {"id": "m", "type": "message", "role": "assistant", "status": "completed"}
        output.append(message | {"content": content})
    body = {"id": "x", "created_at": 0, "model": "m", "object": "response", "output": output}
    body |= {"parallel_tool_calls": False, "tool_choice": "none", "tools": []}
    body["incomplete_details"] = {"reason": "max_output_tokens"} if finish == "length" else None
    return Response.model_validate(body).model_dump(mode="json")


def openai_results(body):
    def line(key, status, content):
        return {
            "custom_id": key,
            "response": {"status_code": status, "body": content},
            "error": None,
        }

    return [
        {"custom_id": "q4", "response": None, "error": {"code": "batch_expired"}},
        line("q3", 429, {"error": {"message": "Slow down."}}),
        line("q2", 200, body(None, "length")),
        line("q0", 200, body("y", "stop")),
        line("q1", 200, body("(A)", "stop")),
    ]


def anthropic_results():
    def succeeded(text, reason):
        content = [{"type": "thinking", "thinking": "The answer is A.", "signature": "s"}]
        content += [{"type": "text", "text": text}] if text else []
        message = {"id": "m", "type": "message", "role": "assistant", "model": "m"}
        message |= {"content": content, "stop_reason": reason}
        return {
            "type": "succeeded",
            "message": message | {"usage": {"input_tokens": 1, "output_tokens": 1}},
        }

    error = {"type": "error", "error": {"type": "api_error", "message": "Down."}}
    results = {
        "q4": {"type": "expired"},
        "q3": {"type": "errored", "error": error},
        "q2": succeeded(None, "max_tokens"),
        "q0": succeeded("y", "end_turn"),
        "q1": succeeded("(A)", "end_turn"),
    }
    lines = ({"custom_id": key, "result": result} for key, result in results.items())
    return [
        MessageBatchIndividualResponse.model_validate(each).model_dump(mode="json")
        for each in lines
    ]


@pytest.fixture
def references(tmp_path):
    rows = [{"id": f"q{n}", "reference": "B", "options": ["x", "y"], "task": "t"} for n in range(6)]
    return write_lines(tmp_path / "references.jsonl", rows)


@pytest.mark.parametrize("extractor", ["robust", "strict"])
@pytest.mark.parametrize(
    "results", [*map(openai_results, (chat, completion, response)), anthropic_results()]
)
def test_batch_results(tmp_path, references, results, extractor):
    write_lines(tmp_path / "results.jsonl", results)
    report = score(tmp_path, references=references, extractor=extractor, missing="skip")
    assert counts(report) == ((1, 1, 3) if extractor == "robust" else (0, 0, 5))
    assert (report.unanswered_reasons["failed request"], report.unanswered_reasons["empty"]) == (
        2,
        1,
    )
    assert (report.cut_off, report.no_response, list(report.groups)) == (1, 1, ["t"])
    assert "Questions with no row: 1" in repr(report)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"id": "q9", "response": "A"}, "'q9' has no reference"),
        ({"id": "q0", "response": "A", "options": ["y", "x"]}, "options differ"),
        ({"response": "A"}, "no id column"),
        ({"custom_id": "q0", "response": {"status_code": 200, "body": {"data": []}}}, "shape"),
    ],
)
def test_a_bad_join(tmp_path, references, record, message):
    with pytest.raises(DataError, match=message):
        score(write_lines(tmp_path / "a.jsonl", [record]), references=references)


def test_a_run_keeps_what_its_references_lack(tmp_path):
    key = write_lines(tmp_path / "key.jsonl", [{"id": 1, "answer": "B"}, {"id": 2, "answer": "B"}])
    run = tmp_path / "log.json"
    run.write_text(json.dumps(HEADER | {"samples": SAMPLES}))
    report = score(run, references=key)
    assert (counts(report), report.no_response) == ((2, 1, 1), 0)
    with pytest.raises(DataError, match="Neither the run nor the references have a column 'x'"):
        score(run, references=key, group_by="x")


def test_each_choice_of_each_epoch_is_a_sample_with_its_own_end(tmp_path):
    ends = ("stop", "model_length")
    output = {"choices": [{"message": {"content": "B"}, "stop_reason": end} for end in ends]}
    samples = [inspect_sample(1, epoch, None, output=output) for epoch in (1, 2)]
    (tmp_path / "log.json").write_text(json.dumps(HEADER | {"samples": samples}))
    assert score(tmp_path / "log.json", rows=tmp_path / "rows.jsonl").cut_off == 2
    assert [row["sample"] for row in read_lines(tmp_path / "rows.jsonl")] == [1, 2, 3, 4]


def test_batch_results_need_references(tmp_path):
    with pytest.raises(DataError, match="with references="):
        score(write_lines(tmp_path / "a.jsonl", anthropic_results()))


def test_real_logs(shared):
    assert counts(score(shared / "logs/inspect_arc_sonnet.json")) == (5, 0, 0)
    assert counts(score(shared / "logs/inspect_mmlu_choices.eval")) == (0, 1, 0)
    assert score(shared / "logs/lm_eval_tram_two_filters.jsonl").n == 10
    assert score(shared / "logs/lm_eval_mmlu_pro_plus_health.jsonl").n == 3


def test_real_runs(shared):
    result = compare(sorted(shared.glob("runs/*.zip")), skip_invalid=True, missing="skip")
    assert (result.n, result.conflicts, result.runs[0].skipped) == (10_349, 2, 43)
    assert compare(shared.glob("runs/tram_*")).n == 64
