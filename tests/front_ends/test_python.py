"""`rows`, `reward`, and the metric in a training loop."""

import pickle
import re
import runpy
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from helpers import read_lines, run_python, says, write_run
from hypothesis import given
from hypothesis import strategies as st

from tram_accuracy import TRAMAccuracy
from tram_eval import compare, reward, rows, score

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday"]
REVISED = "Answer: A\nWait, it's B."


def test_rows_have_our_columns_and_then_the_runs_own(tmp_path):
    own = {"level": [1, 2], "answer": ["B", "B"], "run_answer": ["x", "y"], "choices": [DAYS] * 2}
    run = pd.DataFrame({"response": [["B", "A"], "Tuesday"], "question": ["When?", None], **own})
    table = rows(run, rows=tmp_path / "rows.jsonl")
    stored = read_lines(tmp_path / "rows.jsonl")
    assert [*list(table)[: len(stored[0]) - 1], "seal"] == list(stored[0])
    assert (table["verdict"] == "right").groupby(table["level"]).mean().to_dict() == {1: 0.5, 2: 1}
    assert table.iloc[1][["answer", "run_run_answer", "run_answer"]].tolist() == ["A", "B", "x"]
    assert (table["options"].iloc[0], table["question"].iloc[0]) == (DAYS, "When?")
    assert list(rows(run, extractor="strict")["verdict"]) == ["unanswered"] * 3


def test_a_table_of_rows_holds_the_options_as_a_list(tmp_path):
    run = write_run(tmp_path / "a.jsonl", ["On Monday."], options=[DAYS])
    score(run, rows=(path := tmp_path / "rows.csv"))
    assert score(path, reference_column="reference").correct == 1


def test_compare_marks_the_rows_that_it_left_out(tmp_path):
    first, second = (
        write_run(tmp_path / "a.jsonl", "AAA"),
        write_run(tmp_path / "b.jsonl", "AA", "AB"),
    )
    path = tmp_path / "rows.jsonl"
    for _ in range(2):
        compare(first, second, skip_invalid=True, missing="skip", rows=path)
    assert [row["left_out"] for row in read_lines(path)] == [False, True, True, False, True]


def test_computes_details_explain_each_row(metric):
    given = {"predictions": [*says("B"), REVISED, ""], "references": list("BBB")}
    strict = metric.compute(**given, return_details=True)
    assert strict["rules"] == ["final answer phrase", "none found", "empty"]
    assert strict["doubts"] == [None] * 3
    robust = metric.compute(**given, return_details=True, extractor="robust")
    assert robust["rules"] == ["answer statement", "implied letter", "empty"]
    assert robust["doubts"] == [None, "conflicting statements", None]


def test_each_kind_of_warning_comes_once(caplog):
    metric = TRAMAccuracy("robust")
    for step in range(10):
        metric.compute(predictions=[REVISED] * step + ["?"] * 20, references=["B"] * (20 + step))
    assert ["doubtful" in each for each in caplog.messages] == [False, True]


PAID = [
    "The answer is B, because one night passes",
    "The answer is B. A is too early, and C and D are wrong.",
    "The answer is B, not Wednesday.",
    "The answer is (B) Tuesday. One night passes. Let me know if you need more.",
    "<think>A? Or C? No.</think>The answer is B.<|im_end|>",
    "A is early and C is late, so the answer is B",
    "Réfléchissons. La re\u0301ponse est B, pas C.",
    '{"answer": "B", "reason": "One night passes."}',
    "B",
]
COULD_UNDO = [
    ", though C could be it too.",
    ".<think>no wait it is C",
    ".<think>It is C.</think>",
    ". Next we add the",
    ". Wednesday deserves a thought. One night passes.",
    ". People like C a lot. That is all.",
    ". The third option has its friends. That is all.",
    ". I would not say that C is wrong. That is all.",
    ". C might be wrong. That is all.",
    ". C is not wrong. That is all.",
    ". Or is it?",
    ". Let me count again.",
    ".\nQuestion: Which month follows May?\nJune.",
    ". Let me know if you prefer Wednesday.",
    ". It is so. " + "It is late. " * 20,
]


@pytest.mark.parametrize(
    ("completion", "paid", "with_doubtful"),
    [
        ("The answer is B.", 1, 1),
        ([{"role": "assistant", "content": "Tuesday"}], 1, 1),
        ("The answer is A.", 0, 0),
        ("B, or maybe A.", 0, 0),
        ("The answer is B, but it could be A.", 0, 0.25),
        ("<think>The answer is B.", 0, 0.25),
        ("<think>The answer is B. But is it", 0, 0),
        *((each, 1, 1) for each in PAID),
        *((f"The answer is B{each}", 0, 0.25) for each in COULD_UNDO),
        (REVISED, 0, 0.25),
    ],
)
def test_what_is_paid(completion, paid, with_doubtful):
    given = {"completions": [completion], "gold": [1], "choices": [DAYS], "trainer_state": object()}
    keywords = {"reference_column": "gold", "options_column": "choices", "reference_as": "index0"}
    assert reward(**keywords)(**given) == [paid]
    assert reward(**keywords, doubtful=0.25)(**given) == [with_doubtful]


def test_a_reward_reads_the_prompts():
    asked = "When?\nA. Monday\nB. Tuesday"
    chat = [{"role": "user", "content": asked}]
    begun = [*chat, {"role": "assistant", "content": "<think>\n"}]
    prompts = [asked, chat, asked + "<think>\n", begun]
    assert reward()(["Tuesday"] * 4, prompts=prompts, answer=["B"] * 4) == [1, 1, 0, 0]
    assert reward()(["Hm.</think>B"] * 4, prompts=prompts, answer=["B"] * 4) == [1] * 4


def test_a_rewards_settings():
    assert reward(labels="1234", multiple=True)(["Answer: 2, 4"], answer=["BD"]) == [1]
    assert reward(extractor="strict")(["B", *says("B")], answer=["B", "B"]) == [0, 1]
    copy = pickle.loads(pickle.dumps(reward(doubtful=0.5)))
    assert (copy.__name__, copy([REVISED], answer=["B"]), copy([], answer=[])) == (
        "tram_accuracy",
        [0.5],
        [],
    )


ANYTHING = st.recursive(
    st.none() | st.floats() | st.binary() | st.text(st.characters()) | st.just("assistant"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["role", "content", "type", "text"]), inner)
    ),
    max_leaves=8,
)


@given(ANYTHING)
def test_no_completion_raises(completion):
    assert reward()([completion], answer=["B"]) in ([0.0], [1.0])


@pytest.mark.parametrize(
    ("keywords", "columns", "message"),
    [
        ({}, {"gold": ["B"]}, "no column 'answer'. It gave: gold"),
        ({"options_column": "x"}, {"answer": ["B"]}, "no column 'x'"),
        ({}, {"answer": [1]}, r"'answer': Row 0 .* is a number.*reference_as="),
        ({}, {"answer": ["A", "B"]}, "1 predictions, 2 references"),
        ({"extractor": "strict"}, {"answer": ["E"]}, "can never be given"),
        ({"extractor": "strict", "multiple": True}, {}, "cannot take multiple"),
        ({"doubtful": "half"}, {}, "a number"),
    ],
)
def test_a_rewards_errors(keywords, columns, message):
    with pytest.raises(ValueError, match=message):
        reward(**keywords)(["B"], **columns)


@pytest.mark.slow
def test_a_reward_is_light_and_writes_nothing(root, tmp_path):
    program = (
        f"import sys; sys.path.insert(0, {str(root)!r}); import tram_eval\n"
        "print(tram_eval.reward()(['B'], answer=['B']))\n"
        "print({'evaluate', 'datasets', 'torch', 'pandas'} & set(sys.modules))"
    )
    assert run_python("-c", program, cwd=tmp_path) == "[1.0]\nset()\n"
    assert not list(tmp_path.iterdir())


def test_the_manuals_compute_metrics(root):
    [recipe] = re.findall(
        r"```python\n(.*?)```", (root / "docs/training.md").read_text("utf-8"), re.S
    )
    tokenizer = SimpleNamespace(batch_decode=lambda ids, **_: ["".join(map(chr, it)) for it in ids])
    exec(recipe, scope := {"TRAMAccuracy": TRAMAccuracy, "tokenizer": tokenizer})
    output = SimpleNamespace(
        predictions=np.array([[66, 46], [65, -100]]), label_ids=np.array([[66, -100]] * 2)
    )
    assert scope["compute_metrics"](output) == {"accuracy": 0.5}


def test_strict_pays_only_a_finished_choice():
    said = ["The final answer is (B).", "The final answer is (B). The final answer is (C)."]
    assert reward(extractor="strict")(said, answer=["B", "B"]) == [1, 0]


def test_verl_imports_its_reward_by_path(root):
    compute_score = runpy.run_path(str(root / "tram_eval/verl.py"))["compute_score"]

    def paid(response, extra_info=None, truth="B", **more):
        given = {"solution_str": response, "ground_truth": truth, "extra_info": extra_info}
        return compute_score(data_source="tram", reward_router_address="x", **given, **more)

    assert (paid("It is B."), paid("It is A."), paid("Tuesday", {"index": 3})) == (1, 0, 0)
    assert paid("Tuesday", {"options": np.array(DAYS)}) == 1
    chat = np.array([{"role": "user", "content": "When?\nA. Monday\nB. Tuesday"}])
    assert paid("Tuesday", {"prompt": chat}) == 1
    assert paid("The answer is B.", {"prompt": "When?<think>"}, doubtful=0.5) == 0.5
    assert paid("B", truth=1, reference_as="index0") == 1
    batch = {
        "data_sources": np.array(["tram"] * 2),
        "solution_strs": ["Tuesday", "It is A."],
        "ground_truths": ["B", "B"],
        "extra_infos": np.array([{"options": DAYS}, {"rollout_reward_scores": {}}]),
    }
    assert compute_score(**batch) == [1, 0]


@pytest.mark.parametrize("index", [[7, 3, 5], ["c", "a", "b"], [1, 1, 0], [(1, 2), (0, 1), (0, 0)]])
def test_rows_keep_a_frames_index(index):
    run = pd.DataFrame({"response": ["A", "B", ""], "answer": "A"}, index=pd.Index(index))
    run["verdict"] = rows(run)["verdict"]
    assert list(run["verdict"]) == ["right", "wrong", "unanswered"]


def test_rows_that_are_skipped_or_sampled_keep_their_labels():
    run = pd.DataFrame({"response": [["A", "B"], 7, "B"], "answer": "A"}, index=[2, 1, 0])
    assert list(rows(run, skip_invalid=True).index) == [2, 2, 0]
    assert list(rows(run[:1]).index) == [2, 2]
