"""Files that once gave a wrong number in silence. Those in inputs/ were made for this project."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import cli, counts, read_lines, says, unpacked, write_lines, write_run

from tram_eval import compare, rows, score
from tram_eval.errors import DataError
from tram_eval.scoring.digest import Digest

FILES = Path(__file__).with_name("inputs") / "unchecked"
CASES = json.loads((FILES / "cases.json").read_bytes())
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday"]
CHOSEN, KEY = "ABCD" * 5, "ACCA" * 5
ERRORS = {
    "absent.jsonl": "1 of 2 references have no response",
    "shards": "part1.jsonl has no rows",
    "inspect_cancelled.json": "'cancelled'",
    "answer_is_models.jsonl": "can be read in 2 ways",
    "rotated_unmoved.jsonl": "the options were shuffled",
    "other_question.jsonl": "asks 'Which month follows May?'",
    "opencompass_likelihood.json": "log-likelihood",
    "no_header.csv": "the header is missing",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(copy := unpacked(FILES, tmp_path / "files"))
    return copy


def report_of(*args):
    return json.loads(cli("score", *args, "--format", "json").stdout)


def advice(*args):
    """The flags that the error names, in its order."""
    said = cli("score", *args, exit_code=1).stderr
    return [shlex.split(each) for each in re.findall(r"(--[\w-]+ \S+)\.(?:\s|$)", said)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case["args"]))
def test_each_case(folder, case):
    if case["args"][0] in ERRORS and case["error"]:
        assert ERRORS[case["args"][0]] in cli("score", *case["args"], exit_code=1).stderr
    else:
        wanted = {key: case[key] for key in case.keys() - {"args", "error", "why"}}
        assert wanted.items() <= report_of(*case["args"]).items()


def test_the_advice_for_a_run_with_gaps(folder):
    for run in ("shards", "inspect_cancelled.json"):
        [skip] = advice(run)
        assert "missing questions left out" in cli("score", run, *skip).stdout.splitlines()[1]


@pytest.fixture
def key():
    return [{"id": n, "answer": "A", "task": "xy"[n % 2], "options": DAYS} for n in range(4)]


def test_references_with_no_response(key):
    run = [{"id": n, "response": "A"} for n in range(3)]
    with pytest.raises(DataError, match=r"1 of 4 .*'3'.*missing='wrong'.*missing='skip'"):
        score(run, references=key)
    for extractor in ("robust", "cascade"):
        wrong = score(run, references=key, missing="wrong", extractor=extractor)
        assert (wrong.accuracy, wrong.groups["y"].accuracy) == (0.75, 0.5)
        assert (wrong.unanswered_reasons, wrong.skipped_share) == ({"no response": 1}, 0)
    skipped = score(run, references=key, missing="skip")
    assert skipped.accuracy == 1
    assert "1 missing question(s) left out" in repr(skipped).splitlines()[1]
    assert compare(run, run[:2], references=key, missing="wrong").n == 4
    assert "left out" in repr(compare(run, run[:2], references=key, missing="skip")).split("\n")[0]
    with pytest.raises(ValueError, match="wrong or skip"):
        score(run, references=key, missing="drop")


def test_a_missing_rotation_is_a_missing_reference():
    key = [{"id": 1, "rotation": n, "answer": "AB"[n]} for n in range(2)]
    run = [{"id": 1, "rotation": 0, "response": "A"}]
    with pytest.raises(DataError, match="1 of 2 references"):
        score(run, references=key)
    assert score(run, references=key, missing="wrong").accuracy == 0.5


def test_references_count_what_an_unfinished_run_lacks(folder, key):
    flags = {"references": key, "missing": "wrong"}
    assert score("inspect_cancelled.json", **flags).accuracy == 0.25
    with pytest.raises(DataError, match="did not finish"):
        score("inspect_cancelled.json", missing="wrong")


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("part1.jsonl", "\n \n", "no rows"),
        ("part1.csv", "response,reference\n", "no rows"),
        ("part1.json", "[]", "no rows"),
        ("part1.jsonl", "\0\1\2", "part1"),
        ("part1.jsonl.gz", "oops", "part1"),
        ("part1.pkl", "x", "cannot be read"),
        ("other.jsonl.zst", "x", "cannot be read"),
        ("part1.jsonl", '{"error": "out of memory"}', "no response column"),
        ("other.jsonl", '{"said": "A", "also": "B"}\n' * 2, "other.jsonl can be read in 2 ways"),
        ("more-1-of-2.jsonl", '{"id": 7, "response": "A", "reference": "A"}', "one of 2 parts"),
    ],
)
def test_a_part_that_is_empty_or_unreadable(tmp_path, name, content, cause, is_zipped):
    run = write_run(tmp_path / "run/part0.jsonl", "AB").parent
    (run / name).write_text(content)
    with pytest.raises(DataError, match=cause):
        score(shutil.make_archive(run, "zip", run) if is_zipped else run)


@pytest.mark.parametrize("is_zipped", [False, True])
def test_side_files_are_passed_over_in_silence(tmp_path, is_zipped):
    run = write_run(tmp_path / "run/part0.jsonl", "AB").parent
    beside = {
        "README.md": "# Run",
        "part0.log": "done",
        "part0.jsonl.bak": "x",
        "config.json": '{"model": "m", "output": "out/", "stop": ["a", "b"], "gpus": [0, 1]}',
        "results.json": '{"results": {"quiz": {"acc": 0.5}}, "versions": {"quiz": 1}}',
        "summary.csv": "split,Overall\ndev,0.5\ntest,0.4\n",
        "requests.jsonl": '{"custom_id": "1", "body": {"model": "m"}}\n' * 2,
    }
    for name, content in beside.items():
        (run / name).write_text(content)
    report = score(shutil.make_archive(run, "zip", run) if is_zipped else run)
    assert (counts(report), report.warnings) == ((1, 1, 0), [])


def test_vlmevalkits_result_file_and_open_questions(folder):
    table = pd.read_csv("vlmevalkit_circular.tsv", sep="\t")
    table.loc[len(table)] = {"index": 9, "question": "Why?", "answer": "rain", "prediction": "rain"}
    (run := folder / "run").mkdir()
    table.to_excel(run / "m_MMBench.xlsx", index=False)
    table.assign(hit=1).to_excel(run / "m_MMBench_exact_matching_result.xlsx", index=False)
    (run / "m_MMBench_exact_matching_result.pkl").write_text("x")
    for given in ([run], sorted(run.glob("*.xlsx"), reverse=True)):
        report = score(*given)
        assert (report.n, report.questions, report.circular_accuracy) == (16, 4, 0.5)
        assert report.warnings == ["1 open question(s) were skipped."]


def test_vlmevalkits_result_file_in_another_folder(folder):
    table = pd.read_csv("vlmevalkit_circular.tsv", sep="\t")
    files = [folder / "run/a/m_MMBench.xlsx", folder / "run/b/m_MMBench_gpt_result.xlsx"]
    for path, part in zip(files, (table, table.assign(hit=1)), strict=True):
        path.parent.mkdir(parents=True)
        part.to_excel(path, index=False)
    for given in (files, [folder / "run"], [shutil.make_archive("both", "zip", "run")]):
        assert score(*given).n == 16
    assert [run.n for run in compare(folder / "run").runs] == [16, 16]


def test_large_indices_of_other_questions_are_no_rotations(folder):
    table = pd.read_csv("vlmevalkit_circular.tsv", sep="\t").assign(
        question=list("abcdefghijklmnop")
    )
    assert (score(table).questions, score(table).circular_accuracy) == (16, None)


def test_opencompass_shards_with_repeats_are_one_group(folder):
    records = list(json.loads(Path("opencompass_repeats.json").read_bytes()).values())
    for shard in range(12):
        write_lines(folder / f"run/quiz_{shard}.json", [dict(enumerate(records[shard * 2 :][:2]))])
    write_lines(folder / "run/exam_2023.json", [dict(enumerate(records[:2]))])
    groups = score("run").groups
    assert {name: (each.n, each.questions) for name, each in groups.items()} == {
        "quiz": (24, 6),
        "exam_2023": (2, 2),
    }


def test_a_set_that_is_there_twice_with_no_ids():
    run = [{"prompt": f"{n}?", "response": "A", "reference": "A"} for n in range(3)]
    assert (score(run * 2).n, score(run * 2).repeated) == (3, 3)
    assert score([*run, run[0]]).warnings == []


ASKED = "Which day follows Monday?\nA. Tuesday\nB. Monday\nAnswer:"
SHOT = "Which day follows Sunday?\nA. Monday\nB. Tuesday\nAnswer: A\n\n"


@pytest.mark.parametrize(
    ("own", "theirs", "cause"),
    [
        ({"prompt": ASKED}, {"options": DAYS[:2]}, "lists 'Tuesday' as option A"),
        ({"options": DAYS[:2]}, {"prompt": ASKED}, "lists 'Tuesday' as option A"),
        ({"prompt": SHOT + ASKED}, {"options": DAYS[:2]}, "lists 'Tuesday' as option A"),
        (
            {"prompt": ASKED},
            {"prompt": "Which day follows Monday?\n(A) Monday\n(B) Tuesday"},
            "lists",
        ),
        ({"prompt": ASKED}, {"question": "Which day follows Friday?"}, "asks"),
        ({"question": "What is 2 + 2?"}, {"question": "What is 2 + 3?"}, "asks"),
        ({"question": "Two and two make"}, {"prompt": ASKED}, "asks"),
        ({"prompt": ASKED}, {"prompt": ASKED.replace("follows", "precedes")}, "asks"),
        ({"prompt": SHOT + ASKED}, {"options": DAYS[1::-1]}, None),
        ({"prompt": SHOT + ASKED}, {"question": "which day  follows Monday"}, None),
        ({"prompt": f"<|user|>Q: {ASKED}"}, {"prompt": f"{SHOT}Question: {ASKED}"}, None),
        ({"prompt": "zero-shot"}, {"question": "Which day follows Monday?"}, None),
        ({"question": "<image 1> Who?"}, {"question": "Who?"}, None),
        ({"question": ASKED}, {"options": DAYS[:2]}, None),
    ],
)
def test_what_is_said_twice_across_a_join(own, theirs, cause):
    run, key = [{"id": 1, "response": "A"} | own], [{"id": 1, "answer": "A"} | theirs]
    if cause:
        with pytest.raises(DataError, match=cause):
            score(run, references=key)
    else:
        assert score(run, references=key).accuracy == 1


FORMS = {
    "letter": list(KEY),
    "from 0": ["ABCD".index(each) for each in KEY],
    "from 1": [str("ABCD".index(each) + 1) for each in KEY],
    "text": [DAYS["ABCD".index(each)] for each in KEY],
    "label and text": [f"{each}. {DAYS['ABCD'.index(each)]}" for each in KEY],
    "nested": [{"x": each.lower()} for each in KEY],
}


@pytest.mark.parametrize("name", ["answer", "label", "loesung"])
@pytest.mark.parametrize("form", ["letter", "from 0", "text"])
def test_a_runs_own_key_against_the_references(name, form):
    run = pd.DataFrame({"id": range(20), "response": says(KEY), name: FORMS[form]})
    key = pd.DataFrame({"id": range(20), "answer": list(KEY), "options": [DAYS] * 20})
    assert score(run, references=key).accuracy == 1
    with pytest.raises(DataError, match="so the two conflict"):
        score(run, references=key.assign(answer=list(CHOSEN)))


def test_a_second_key_is_compared_past_the_first_rows():
    run = [{"id": n, "response": "A" + " " * 300, "loesung": "AB"[n % 2]} for n in range(2000)]
    key = [{"id": n, "answer": "AB"[n % 2 and n < 1999]} for n in range(2000)]
    with pytest.raises(DataError, match="line 2000: 'loesung' is 'B', not A"):
        score(run, references=key)
    assert score(run, references=key, check_against="loesung").n == 2000


def test_a_flag_that_is_given_twice(folder):
    twice = ["--extractor", "strict", "--extractor=robust"]
    for command in ("score", "compare"):
        said = cli(command, "chats.csv", *twice, exit_code=2).stderr
        assert "--extractor is given twice" in said
    assert "given twice" in cli("explain", "B", "--labels", 12, "--labels", 123, exit_code=2).stderr
    assert cli("explain", "y", "--option", "x", "--option", "y").stdout.startswith("B")


@pytest.mark.parametrize("index", [[7, 3, 5], ["c", "a", "b"], [1, 1, 0], [(1, 2), (0, 1), (0, 0)]])
def test_rows_keep_a_frames_index(index):
    run = pd.DataFrame({"response": ["A", "B", ""], "answer": "A"}, index=pd.Index(index))
    run["verdict"] = rows(run)["verdict"]
    assert list(run["verdict"]) == ["right", "wrong", "unanswered"]


def test_rows_that_are_skipped_or_sampled_keep_their_labels():
    run = pd.DataFrame({"response": [["A", "B"], 7, "B"], "answer": "A"}, index=[2, 1, 0])
    assert list(rows(run, skip_invalid=True).index) == [2, 2, 0]
    assert list(rows(run[:1]).index) == [2, 2]


@pytest.mark.parametrize(
    ("encoding", "options"),
    [
        ("gbk", ["星期一的后一天", "二月之后的三月"]),
        ("shift_jis", ["月曜日の次の日です", "二月のあとの三月です"]),
        ("cp1251", ["следующий день недели", "первый месяц весны"]),
        ("cp1252", ["après l’été", "déjà l’hiver"]),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 2000])
def test_text_in_any_encoding(tmp_path, encoding, options, plain_rows):
    lines = ["response,answer,A,B", *[f"B{' ' * 300},B,x,y"] * plain_rows]
    lines += [f"{options[1]},B,{','.join(options)}"] * 3
    (path := tmp_path / "a.csv").write_bytes("\n".join(lines).encode(encoding))
    table = rows(path)
    assert (table["response"].iloc[-1], set(table["verdict"])) == (options[1], {"right"})


def test_the_check_names_the_filter_that_reads_most(folder):
    report = score("lm_eval_two_filters.jsonl")
    assert (report.check.filter, report.check.their_accuracy) == ("flexible-extract", 1)
    assert "(filter flexible-extract)" in repr(report)
    assert score(read_lines(folder / "lm_eval_two_filters.jsonl")[:4]).check.filter is None


def test_reasoning_that_lm_eval_stripped_or_that_never_ended(folder):
    first, _, cut = read_lines(folder / "lm_eval_open_reasoning.jsonl")
    assert counts(score([first | {"resps": [["The answer is B."]]}])) == (1, 0, 0)
    assert score([cut]).unanswered_reasons == {"unfinished reasoning": 1}


@pytest.mark.parametrize(
    ("output", "letter"),
    [
        ("Thinking: Hm.\n\nThe answer is A.\n\nOr not.\n\nB", "B"),
        ("Thinking: The answer is A.\n\nB\n\nOne night passes.\n\nThat is all.", "B"),
        ("Thinking: Hm.\n\nThe answer is A.\n\nTuesday", "B"),
        ("Thinking: Hm.\n\nThe answer is A.\nSignature: e30=\n\nI cannot say.", "none"),
        ("Thinking: The answer is A.\n\n", "none"),
        ("Thinking: one night passes. Answer: B", "B"),
    ],
)
def test_promptfoos_thinking(folder, output, letter):
    record = read_lines(folder / "promptfoo_thinking.jsonl")[0] | {"response": {"output": output}}
    assert score([record]).letters == {"B": {letter: 1}}


def test_a_request_that_failed_in_lmms_eval():
    failure = "[LMMS_EVAL_REQUEST_FAILED after 5 retries] Bad request: (A)"
    record = {"doc_id": 0, "input": "?", "target": "A", "filtered_resps": failure}
    assert score([record]).unanswered_reasons == {"failed request": 1}


def test_lists_side_by_side(tmp_path):
    def scored(document):
        return score(write_lines(tmp_path / "a.json", [document]))

    lists = {"model": "m", "stop": ["x"], "predictions": ["A", "B"], "references": ["A", "A"]}
    assert (scored(lists).accuracy, scored(lists).questions) == (0.5, 2)
    with pytest.raises(DataError, match="2 in 'predictions' and 3 in 'references'"):
        scored(lists | {"references": list("AAA")})
    assert scored({"responses": ["A", "B"], "options": DAYS[:2], "answer": "A"}).questions == 1


@pytest.mark.parametrize(
    ("ids", "joins"),
    [("q2 q0 q1", True), ("r-3 r-1 r-2", True), ("0 1 3", False), ("2 3 4", False), ("0 1", False)],
)
def test_references_with_no_ids(ids, joins):
    run = [{"id": key, "response": letter} for key, letter in zip(ids.split(), "CAB", strict=False)]
    key = [{"answer": letter} for letter in "ABC"]
    if joins:
        assert score(run, references=key).accuracy == 1
    else:
        with pytest.raises(DataError, match="do not number its 3 rows"):
            score(run, references=key, missing="skip")


def test_references_whose_ids_have_an_odd_name():
    run = [{"id": n, "response": "ABC"[n]} for n in range(3)]
    key = [{"nr": n, "answer": "ABC"[n]} for n in (2, 0, 1)]
    with pytest.raises(DataError, match="id_column='nr'"):
        score(run, references=key)
    assert score(run, references=key, id_column="nr").accuracy == 1


@pytest.mark.parametrize(
    "text",
    [
        "It is B.,B\nIt is C.,A\n",
        "7;It is B.;1\n8;So C.;2\n",
        "So May.,May\nIn June.,June\nNo.,May\n",
        "So A.,A\nanswer,A\nSo B.,C\n",
    ],
)
def test_a_table_with_no_header(tmp_path, text):
    (path := tmp_path / "a.csv").write_text(text.replace("answer,", "response,answer\nSo A.,"))
    with pytest.raises(DataError, match="line 1: the header is missing"):
        score(path)


@pytest.mark.parametrize("names", ["x,y", "0,1"])
def test_short_names_are_a_header(tmp_path, names):
    (path := tmp_path / "a.csv").write_text(f"{names}\nIt is B.,1\nIt is C.,2\n")
    flags = dict(zip(("response_column", "reference_column"), names.split(","), strict=True))
    assert counts(score(path, reference_as="index0", **flags)) == (2, 0, 0)


def test_one_run_in_two_formats(tmp_path):
    table = pd.DataFrame({"response": ["A", "B"], "answer": "A"})
    table.to_csv(tmp_path / "run.csv"), table.to_parquet(tmp_path / "run.parquet")
    with pytest.raises(DataError, match="one run in two formats"):
        score(tmp_path)


@pytest.mark.parametrize("dataset", [None, "arc-challenge"])
@pytest.mark.parametrize(("extractor", "response"), [("robust", "Tuesday"), ("strict", *says("B"))])
def test_options_follow_their_own_labels(dataset, extractor, response):
    row = {"response": response, "answerKey": "B"}
    choices = {"label": ["B", "A"], "text": ["Tuesday", "Monday"]}
    flags = {"extractor": extractor, "reference_column": "answerKey"}
    assert score([row | {"choices": choices}], dataset=dataset, **flags).correct == 1
    assert (
        score([row | {"choices": pd.DataFrame(choices).to_dict("records")}], **flags).correct == 1
    )


@pytest.mark.parametrize("name", ["promptfoo_thinking.jsonl", "chats.csv"])
def test_a_correction_of_the_whole_cell_still_applies(folder, name):
    """Version 0.3.0 took the whole cell for the response, and made its digests from that."""
    row = rows(name).iloc[0]
    cell = row.get("run_response") or read_lines(folder / name)[0]["response"]["output"]
    digest = Digest.of(row["id"], None if row["sample"] is None else int(row["sample"]), cell, None)
    assert cell != row["response"]
    assert score(name, corrections=[{"digest": str(digest), "correction": "-"}]).corrected == 1
