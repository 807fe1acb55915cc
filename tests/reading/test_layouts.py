"""Other tools' files. Those in inputs/harnesses are invented, in each tool's layout."""

import copy
import json
import shutil
from pathlib import Path

import pytest
from helpers import cli, counts, read_lines, write_lines

from tram_eval import compare, score
from tram_eval.errors import DataError

FILES = Path(__file__).with_name("inputs") / "harnesses"
LMMS, NEMO = "lmms_eval_samples_mmmu_val.jsonl", "nemo_gym_mcqa_rollouts.jsonl"
HELM, PROMPTFOO = "helm_scenario_state.json", "promptfoo_results.json"
REVIEWS, VERTEX = "evalscope_reviews_sums.jsonl", "vertex_batch_predictions.jsonl"
PHASE, COMPASS = "openai_responses_batch_phase.jsonl", "opencompass_predictions.json"
RESULTS = {
    LMMS: (5, 3, 1),
    NEMO: (5, 2, 1),
    HELM: (5, 2, 1),
    REVIEWS: (5, 2, 1),
    "evalscope_predictions_sums.jsonl": (5, 2, 1),
    "vlmevalkit_result.tsv": (6, 2, 1),
    COMPASS: (6, 2, 1),
    PHASE: (5, 2, 1),
    VERTEX: (4, 2, 2),
    PROMPTFOO: (4, 2, 1),
}


def load(name):
    path = FILES / name
    return read_lines(path) if name.endswith("l") else json.loads(path.read_bytes())


def references_of(name):
    return next(FILES.glob(f"{Path(name).stem}.references.jsonl"), None)


@pytest.fixture
def scored(tmp_path):
    def scored(name, content, **flags):
        path = tmp_path / name
        write_lines(path, content if name.endswith("l") else [content])
        return score(path, references=references_of(name), missing="skip", **flags)

    return scored


@pytest.mark.parametrize("name", RESULTS)
def test_the_right_result_with_no_flags(name):
    report = score(FILES / name, references=references_of(name))
    assert counts(report) == RESULTS[name]
    assert "options:yes" in report.signature
    assert report.formats != ["table"]


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in RESULTS if name.endswith("l")])
def test_any_row_may_come_first(scored, name):
    rows = load(name)
    for at in range(len(rows)):
        assert counts(scored(name, rows[at:] + rows[:at])) == RESULTS[name]
    report = scored(name, [{"note": "started"}, *rows], skip_invalid=True)
    assert counts(report) == RESULTS[name]
    assert report.skipped + report.understood.count("1 record(s) of settings") == 1


@pytest.mark.parametrize(("name", "agreed"), [(LMMS, 8), (NEMO, 6), (REVIEWS, 6), (PROMPTFOO, 2)])
def test_a_tools_own_reading_is_checked(name, agreed):
    report = score(FILES / name)
    assert report.n - report.unanswered - report.check.only_ours - report.check.differ == agreed


@pytest.mark.parametrize("name", [LMMS, HELM, REVIEWS, COMPASS, "vlmevalkit_result.tsv"])
def test_a_folder_of_tasks_that_number_alike(tmp_path, name):
    for task in "xy":
        target = f"{task}/scenario_state.json" if name == HELM else f"{task}{Path(name).suffix}"
        (path := tmp_path / target).parent.mkdir(exist_ok=True)
        shutil.copy(FILES / name, path)
    summary = "x/stats.json" if name == HELM else "20261226_090000_results.json"
    (tmp_path / summary).write_text('[{"name": "exact_match"}]')
    report = score(tmp_path)
    assert (list(report.groups), report.correct) == (["x", "y"], 2 * RESULTS[name][0])


def test_lmms_eval(scored):
    rows = load(LMMS)
    bare = [{key: cell for key, cell in row.items() if key != "resps"} for row in rows]
    assert counts(scored(LMMS, bare)) == RESULTS[LMMS]
    filtered = rows[0] | {"resps": ["It is 26 bowls."], "filtered_resps": "[invalid]"}
    assert scored(LMMS, [filtered]).correct == 1
    is_open = rows[0] | {"doc_id": 99, "target": "A", "acc": {"question_type": "open"}}
    report = scored(LMMS, [*rows, is_open])
    assert (report.n, report.warnings[0]) == (9, "1 open question(s) were skipped.")
    assert "with 10.0% of the records skipped" in repr(report).splitlines()[1]
    with pytest.raises(DataError, match="log-likelihood"):
        scored(LMMS, [bare[0] | {"filtered_resps": [["-1.5", "False"], ["-2", "False"]]}])
    assert "skip-invalid" not in (
        cli("score", FILES / LMMS, "--response-column", "resps", exit_code=1).stderr
    )


def test_nemo_gym(scored):
    rows = [{key: cell for key, cell in row.items() if key != "options"} for row in load(NEMO)]
    report = scored(NEMO, rows + [row | {"_ng_rollout_index": 7} for row in rows])
    assert (report.accuracy, report.questions, report.n) == (5 / 8, 8, 16)
    assert report.chance == score(FILES / NEMO).chance


def test_helm(scored):
    document = load(HELM)
    assert scored(HELM, document).cut_off == 0
    first, second, *_ = states = document["request_states"]
    states.append(first | {"instance": first["instance"] | {"perturbation": {"name": "typos"}}})
    second["result"] = {"success": False, "completions": [{"text": ""}]}
    first["request"]["max_tokens"] = 100
    report = scored(HELM, document)
    assert (report.n, report.skipped, report.cut_off) == (8, 1, 1)
    assert report.unanswered_reasons["failed request"] == 1
    first["output_mapping"] = dict(zip("1234", first["output_mapping"].values(), strict=True))
    first["result"]["completions"] = [{"text": "3", "thinking": {"text": "The answer is 1."}}]
    assert scored(HELM, document | {"request_states": [first]}).correct == 1
    document["adapter_spec"]["method"] = "multiple_choice_separate_original"
    with pytest.raises(DataError, match="scores for the options"):
        scored(HELM, document)


def test_evalscope(scored):
    rows = load(REVIEWS)
    early = [
        {"index": row["index"], "input": row["messages"][0]["content"], "target": row["target"][0]}
        | {"sample_score": {"score": row["sample_score"]["score"]}}
        for row in rows
    ]
    assert counts(scored(REVIEWS, early)) == RESULTS[REVIEWS]
    again = copy.deepcopy(rows[0]) | {"index": 99}
    again["sample_score"]["generation_index"] = 1
    assert scored(REVIEWS, [*rows, again]).questions == 8
    [row, *_] = load(name := "evalscope_predictions_sums.jsonl")
    parts = [{"type": "text", "text": "C"}, {"type": "reasoning", "reasoning": "The answer is A"}]
    row["model_output"]["choices"][0]["message"]["content"] = parts
    assert scored(name, [row]).correct == 1


def test_opencompass_with_chats(scored):
    document = load(COMPASS)
    for row in document.values():
        row["origin_prompt"] = [{"role": "HUMAN", "prompt": row["origin_prompt"]}]
    report = scored(COMPASS, document)
    assert (counts(report), report.chance) == (RESULTS[COMPASS], 0.25)


def test_commentary_alone_is_no_answer(scored):
    row = load(PHASE)[0]
    *_, commentary, final = output = row["response"]["body"]["output"]
    del final["phase"]
    assert scored(PHASE, [row]).letters.popitem()[1] == {"B": 1}
    output[:] = [commentary, commentary]
    assert scored(PHASE, [row]).unanswered == 1


@pytest.mark.parametrize("key", ["id", "custom_id", "mine"])
def test_vertex_under_any_id(scored, key):
    rows = [{key: row.pop("key"), "response": {}} | row for row in load(VERTEX)]
    flags = {"id_column": key} if key == "mine" else {}
    assert counts(scored(VERTEX, rows, **flags)) == RESULTS[VERTEX]
    rows[0] |= {"status": "", "response": {"promptFeedback": {"blockReason": "SAFETY"}}}
    assert scored(VERTEX, rows, **flags).unanswered_reasons["content filter"] == 1


def test_promptfoo(scored):
    first, second, *_ = rows = (document := load(PROMPTFOO))["results"]["results"]
    first["vars"]["right"], first["testCase"]["assert"][0]["value"] = "B", "{{ right }}"
    assert counts(scored(PROMPTFOO, document)) == RESULTS[PROMPTFOO]
    assert counts(scored("a.jsonl", rows)) == RESULTS[PROMPTFOO]
    second |= {"failureReason": 2, "response": None}
    rows.append(first | {"testIdx": 7})
    report = scored(PROMPTFOO, document)
    assert (report.unanswered_reasons["failed request"], report.questions) == (1, 7)


@pytest.mark.parametrize(
    ("provider", "names"),
    [
        ("other", ["openai:chat:example-model", "other"]),
        ("openai:chat:example-model", [f"openai:chat:example-model, prompt {n}" for n in "12"]),
    ],
)
def test_several_runs_in_one_promptfoo_file(tmp_path, provider, names):
    rows = (document := load(PROMPTFOO))["results"]["results"]
    more = {"promptIdx": 1, "provider": {"id": provider}, "response": {"output": "B"}}
    rows += [row | more for row in rows[:6]]
    path = write_lines(tmp_path / "a.json", [document])
    with pytest.raises(DataError, match=r"holds several runs.*compare"):
        score(path)
    result = compare(path, missing="skip")
    assert ([run.name for run in result.runs], result.n, result.runs[1].correct) == (names, 6, 3)


@pytest.mark.parametrize("ending", ["", "\n<think>\n"])
def test_lm_evals_prompt_gives_the_options(ending):
    arguments = {"gen_args_0": {"arg_0": "When?\nA. at dawn\nB. at dusk" + ending}}
    row = {"doc_id": 0, "doc": {}, "target": "B", "resps": [["At dusk."]], "arguments": arguments}
    assert score([row]).correct == 1
