import json
import random
import re

import pandas
import pytest
from helpers import cli, read_lines, says, write_lines, write_run

from tram_eval import compare, diagnose, rows, score
from tram_eval.errors import DataError, UsageError

DAYS = ["Monday", "Tuesday", "Friday", "Sunday"]


def run_of(responses, references=None, **columns):
    columns = {"id": range(len(responses)), "response": responses} | columns
    return pandas.DataFrame(columns | {"reference": list(references or "A" * len(responses))})


def test_where_the_points_went():
    responses = [*says("ABB"), "So the first step is to", "I cannot tell.", "It is"]
    [run] = diagnose(
        run_of(responses, finish_reason=["stop"] * 3 + ["length", "stop", "length"])
    ).runs
    assert run.accuracy == 1 / 6
    assert run.lost == {"wrong": 2, "cut_off": 2, "broke_off": 0, "unanswered": 1}


def test_cut_off_means_what_it_means_in_a_report():
    run = run_of([*says("AB"), "So the first step is to"])
    [diagnosed] = diagnose(run).runs
    assert diagnosed.lost["cut_off"] == score(run).cut_off == 0
    assert diagnosed.lost["broke_off"] == score(run).unanswered_reasons["broke off"] == 1


def test_each_question_weighs_the_same_in_the_points():
    [run] = diagnose(run_of(says("BBBA"), id=[0, 0, 0, 1], sample=[0, 1, 2, 0])).runs
    assert (run.accuracy, run.lost["wrong"], run.lost_shares["wrong"]) == (0.5, 3, 0.5)


def test_changes_keep_the_order_of_the_runs():
    groups = {"task": list("xxxyyy")}
    late = run_of([*says("AAB"), "Hm.", *says("AB")], **groups)
    early = run_of([*says("BAA"), *says("A"), "Hm.", "Hm."], **groups)
    found = diagnose({"z": early, "a": late}).to_dict()
    assert [run["name"] for run in found["runs"]] == ["z", "a"]
    keys = ("fixed", "broken", "newly_answered", "newly_unanswered", "net_where_answered")
    [change] = found["changes"]
    assert [change[key] for key in ("first", "second", *keys)] == ["z", "a", 2, 2, 2, 1, 0]
    assert [change["groups"]["x"][key] for key in keys] == [1, 1, 0, 0, 0]
    assert [change["groups"]["y"][key] for key in keys] == [1, 1, 2, 1, 0]


def test_the_first_answer_can_change_the_ranking():
    wavering = run_of(["Answer: A\nWait, no. The answer is B."] * 2 + says("A"))
    found = diagnose({"wavering": wavering, "steady": run_of(says("AAB"))})
    assert [(it.accuracy, it.first_commitment_accuracy) for it in found.runs] == [
        (1 / 3, 1),
        (2 / 3, 2 / 3),
    ]
    assert "The ranking changes." in repr(found)
    assert "conflicting" not in repr(diagnose(run_of(says("AAB"))))


def test_planted_keys_are_listed_and_no_others():
    chance = random.Random(0)
    truth = chance.choices("ABCD", k=300)
    keys = ["ABCDA"["ABCD".index(it) + 1] if at % 50 == 0 else it for at, it in enumerate(truth)]
    runs = {}
    for run in range(5):
        # Each run errs on questions of its own, one planted question among them.
        letters = [keys[at] if at == 50 and run == 0 else it for at, it in enumerate(truth)]
        letters = [
            chance.choice("ABCD") if at % 50 == run + 1 else it for at, it in enumerate(letters)
        ]
        runs[f"r{run}"] = run_of(says(letters), keys)
    found = diagnose(runs)
    listed = found.questions.head(found.suspect_keys)
    assert list(listed["id"]) == ["0", "100", "150", "200", "250", "50"]
    assert list(listed["suspect_key"]) == [truth[int(at)] for at in listed["id"]]
    assert found.questions["suspect_key"].notna().sum() == 6
    assert "questions to read, not proven errors" in repr(found)


@pytest.mark.parametrize(
    ("responses", "count"),
    [
        (says("BBB"), 1),
        (says("BB"), 0),
        (says("BBC"), 0),
        ([*says("BB"), "Hm."], 0),
        ([*says("BB"), "Answer: C\nWait, it's B."], 0),
    ],
)
def test_only_firm_agreement_speaks_against_a_key(responses, count):
    runs = {f"r{at}": run_of([each]) for at, each in enumerate(responses)}
    assert diagnose(runs).suspect_keys == count


def simulated(chance, sizes, samples=1, key_weights=None, liking=0.0, n=150):
    """A model that knows half of the answers, and holds to its guess across samples."""
    for question in range(n):
        letters = "ABCDEF"[: chance.choice(sizes)]
        [key] = chance.choices(letters, key_weights)
        guess = "A" if chance.random() < liking else chance.choice(letters)
        belief = key if chance.random() < 1.5 / len(letters) else guess
        for sample in range(samples):
            said = belief if chance.random() < 0.9 else chance.choice(letters)
            row = {"id": question, "sample": sample, "response": f"The final answer is ({said})."}
            yield row | {"reference": key, "options": [f"option {it * 2}" for it in letters]}


@pytest.mark.slow
@pytest.mark.parametrize(
    "design",
    [
        {"sizes": [4], "n": 20},
        {"sizes": [2, 3, 6], "samples": 3, "n": 50},
        {"sizes": [4], "key_weights": [6, 2, 1, 1]},
    ],
)
def test_a_model_with_no_bias_is_seldom_called_biased(design):
    chance = random.Random(0)
    runs = (list(simulated(chance, **design)) for _ in range(150))
    p_values = [diagnose(run).runs[0].position_p_value for run in runs]
    assert sum(each < 0.05 for each in p_values) <= 12
    assert sum(each < 0.5 for each in p_values) >= 45


def test_a_favourite_is_named_only_where_there_is_one():
    chance = random.Random(0)
    biased = diagnose(list(simulated(chance, [3, 4], liking=0.4, n=400)))
    assert "table 1 chooses A in" in repr(biased)
    assert ("favour" in repr(biased), biased.warnings) == (False, [])
    assert "chooses" not in repr(diagnose(list(simulated(chance, [3, 4], n=400))))


@pytest.fixture
def three(tmp_path):
    texts = {"question": ["=1+1", "<b>When?</b>"], "options": [DAYS] * 2, "task": ["x", "y"]}
    return [
        write_run(tmp_path / f"{name}.jsonl", says(letters), **texts)
        for name, letters in (("c", "AB"), ("b", "CB"), ("a", "AB"))
    ]


def test_the_questions_in_each_kind_of_file(three, tmp_path):
    for suffix in ("jsonl", "csv", "xlsx"):
        cli("diagnose", *three, "--questions", tmp_path / f"q.{suffix}")
    first, second = read_lines(tmp_path / "q.jsonl")
    del first["seal"]
    assert first == {
        **{"id": "1", "group": "y", "question": "<b>When?</b>", "options": DAYS, "reference": "A"},
        **{"c": "B", "b": "B", "a": "B", "right": 0, "suspect_key": "B"},
    }
    assert (second["b"], second["right"], second["suspect_key"]) == ("C", 2, None)
    assert list(pandas.read_csv(tmp_path / "q.csv")["question"]) == ["<b>When?</b>", "'=1+1"]
    assert list(pandas.read_excel(tmp_path / "q.xlsx")["question"]) == ["<b>When?</b>", "=1+1"]


def test_every_format_and_the_plot(three, tmp_path):
    found = diagnose(three)
    assert json.loads(cli("diagnose", *three, "--format", "json").stdout) == found.to_dict()
    for style, sign in (("table", "Wrong letter"), ("markdown", "| Run"), ("latex", "\\toprule")):
        assert sign in cli("diagnose", *three, "--format", style).stdout
    assert "<table" in found._repr_html_()
    assert "&lt;b&gt;When?" in found._repr_html_()
    cli("diagnose", *three, "--plot", tmp_path / "plot.svg")
    assert "Points lost" in (tmp_path / "plot.svg").read_text(encoding="utf-8")


def test_bad_input_gets_the_errors_of_compare(three, tmp_path):
    other = write_run(tmp_path / "other.jsonl", says("AB"), "DD")
    for job in (compare, diagnose):
        with pytest.raises(DataError, match="reference"):
            job(*three, other)
    before = three[0].read_bytes()
    for target in (three[0], tmp_path / "q.txt"):
        with pytest.raises(UsageError):
            diagnose(three, questions=target)
    assert three[0].read_bytes() == before


def test_rows_of_several_runs():
    found = rows({"x": run_of(says("AB")), "y": run_of(says("CA"))})
    assert list(zip(found["run"], found["answer"], strict=True)) == list(
        zip("xxyy", "ABCA", strict=True)
    )


def test_a_column_for_each_model(tmp_path):
    table = [
        {"key": "A", "small": "It is B.", "large": "It is A."},
        {"key": "B", "small": "It is B.", "large": "It is B."},
    ]
    path, names = write_lines(tmp_path / "wide.jsonl", table), ["small", "large"]
    flags = ["--response-column", "small", "--response-column", "large"]
    for command in ("compare", "diagnose"):
        printed = cli(command, path, *flags, "--reference-column", "key", "--format", "json").stdout
        found = {run["name"]: run["accuracy"] for run in json.loads(printed)["runs"]}
        assert found == {"small": 0.5, "large": 1}
    found = diagnose(pandas.DataFrame(table), response_column=names, reference_column="key")
    assert list(found.questions["small"]) == ["B", "B"]
    assert "given twice" in cli("score", path, *flags, exit_code=2).output
    with pytest.raises(UsageError, match="named twice"):
        compare(path, response_column=["small", "small"])


def test_the_published_runs_against_a_count_by_pandas(shared):
    paths = [*shared.glob("published/*.zip")]
    paths += [next(shared.glob(f"runs/*{name}*")) for name in ("DeepSeek", "Llama")]
    runs = dict(zip("qdl", paths, strict=True))
    found = diagnose(runs, skip_invalid=True, missing="skip")
    every = rows(runs, skip_invalid=True)
    every = every[every["id"].isin(found.questions["id"])].set_index("id")
    every["right"], every["answered"] = (
        every["answer"] == every["reference"],
        every["answer"].notna(),
    )
    own = {name: every[every["run"] == name].sort_index() for name in runs}
    for run in found.runs:
        table = own[run.name]
        wrong = table["answered"] & ~table["right"]
        cut = ~table["answered"] & table["cut_off"]
        broken = ~cut & (table["rule"] == "broke off")
        other = ~table["answered"] & ~cut & ~broken
        assert list(run.lost.values()) == [wrong.sum(), cut.sum(), broken.sum(), other.sum()]
        chosen, accuracy = (
            table["answer"].value_counts(),
            table.groupby("reference")["right"].mean(),
        )
        for letter, use in run.positions.items():
            assert (use.chosen, use.accuracy) == (chosen[letter], pytest.approx(accuracy[letter]))
    for change in found.changes:
        a, b = own[change.first], own[change.second]
        assert change.fixed == (b["right"] & ~a["right"]).sum()
        assert change.broken == (a["right"] & ~b["right"]).sum()
        assert change.newly_answered == (b["answered"] & ~a["answered"]).sum()
        assert change.newly_unanswered == (a["answered"] & ~b["answered"]).sum()
    firm = every[every["answered"] & ~every["right"] & every["doubt"].isna()]
    assert found.suspect_keys == (firm.groupby(["id", "answer"]).size() == 3).sum()
    assert 600 < found.suspect_keys < 660


def shuffled_run(seed, planted, samples=1, size=100):
    """It always chooses Tuesday. The key is Tuesday too, or Friday where it is planted."""
    draw = random.Random(seed)
    for number in range(size):
        for sample in range(samples):
            options = draw.sample(DAYS, 4)
            key = "Friday" if number in planted else "Tuesday"
            yield {
                "id": f"q{number}",
                "sample": sample,
                "task": f"subject {number // 20}",
                "options": options,
                "response": says("ABCD"[options.index("Tuesday")])[0],
                "reference": "ABCD"[options.index(key)],
            }


@pytest.mark.parametrize("samples", [1, 3])
def test_keys_are_checked_by_the_options_texts(samples):
    planted = {*range(16), 25, 45, 65, 85}
    found = diagnose({name: list(shuffled_run(name, planted, samples)) for name in "abc"})
    assert found.suspect_keys == 20
    assert len({row["group"] for row in found.first_suspects}) == 5
    for row in found.questions.fillna("").to_dict("records"):
        texts = dict(zip("ABCD", row["options"], strict=True))
        is_planted = int(row["id"][1:]) in planted
        assert {texts[row[name]] for name in "abc"} == {"Tuesday"}
        assert texts[row["reference"]] == ("Friday" if is_planted else "Tuesday")
        assert row["suspect_key"] == (row["a"] if is_planted else "")


def test_shuffled_samples_vote_on_texts():
    assert score(list(shuffled_run(0, {0}, samples=5, size=10))).majority_accuracy == 0.9


def test_one_letter_for_two_texts_is_a_conflict():
    first = run_of(says("AA"), options=[DAYS, DAYS])
    with pytest.raises(DataError, match="conflicting references"):
        compare(first, run_of(says("AA"), options=[DAYS, DAYS[::-1]]))
    assert compare(first, run_of(says("AA"), options=[[*"wxyz"]] * 2)).n == 2


def test_checkpoints_go_in_natural_order(tmp_path):
    for step in (1000, 500, 2000, 10000):
        write_run(tmp_path / f"step-{step}.jsonl", "AB")
    assert [run.name for run in diagnose(tmp_path).runs] == [
        f"step-{step}" for step in (500, 1000, 2000, 10000)
    ]


def erring_on_neighbours(seed):
    draw = random.Random(seed)
    keys = draw.choices(range(4), k=2000)
    near = [[at for at in (key - 1, key + 1, key) if 0 <= at < 4] for key in keys]
    return run_of(["ABCD"[draw.choice(each)] for each in near], ["ABCD"[key] for key in keys])


@pytest.mark.slow
@pytest.mark.parametrize(("count", "others"), [(2, None), (4, r"run \d and run \d"), (9, "7 more")])
def test_uneven_letters_are_counted_for_every_run_and_called_no_liking(count, others):
    said = repr(diagnose({f"run {at}": erring_on_neighbours(0) for at in range(count)}))
    assert (said.count(" chooses "), "favour" in said) == (2, False)
    assert re.search(f"uneven in {others}", said) if others else "uneven" not in said


def test_rotations_show_a_liking_and_agree_with_the_report():
    """Questions of two and of four options weigh the same, though they have more or fewer rows."""
    run = [
        {
            "id": f"q{number}",
            "task": "xy"[number % 2],
            "rotation": turn,
            "options": options[turn:] + options[:turn],
            "reference": "ABCD"[-turn % len(options)],
            "response": "A" if len(options) == 4 else "ABCD"[-turn % 2],
        }
        for number, options in enumerate([DAYS, DAYS[:2]] * 30)
        for turn in range(len(options))
    ]
    report, found = score(run), diagnose(run)
    accuracies = {letter: use.accuracy for letter, use in found.runs[0].positions.items()}
    assert accuracies == {key: it.accuracy for key, it in report.rotations.positions.items()}
    assert accuracies["B"] == pytest.approx(2 / 3)
    assert "favours some positions. It chooses A" in repr(found)
    assert "Micro average (questions)" in repr(report)


def test_it_takes_no_flag_of_a_comparison(three):
    assert "No such option" in cli("diagnose", *three, "--all-pairs", exit_code=2).stderr
