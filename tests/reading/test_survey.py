"""Which column plays which role. The files in inputs/columns/ were made for this project."""

import json
import random
import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from helpers import assert_case, cli, counts, says, unpacked, write_lines

from tram_eval import compare, score
from tram_eval.errors import ColumnError, DataError
from tram_eval.reading.logs import LAYOUTS
from tram_eval.reading.logs.layout import Layout
from tram_eval.reading.survey import holding
from tram_eval.reading.survey.script_marks import Fit, best_confirming

FILES = Path(__file__).with_name("inputs") / "columns"
CASES = json.loads((FILES / "cases.json").read_bytes())
STOPS = {
    "no_key": "the model's own letter, as 'correct' shows",
    "shift_jis": "only guessed to be",
    "mac_roman": "only guessed to be Windows-1252",
}
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday"]
_DRAW = random.Random(0)
KEY = _DRAW.choices("ABCD", k=40)
CHOSEN = [
    key if at % 5 < 3 else _DRAW.choice("ABCD".replace(key, "")) for at, key in enumerate(KEY)
]
OTHER = [key if at % 5 else "BCDA"["ABCD".index(key)] for at, key in enumerate(KEY)]
RIGHT = [chosen == key for chosen, key in zip(CHOSEN, KEY, strict=True)]


def numbered(letters, first):
    return ["ABCD".index(letter) + first for letter in letters]


def table(**columns):
    return pd.DataFrame(columns)


def advice(error):
    hints = (each for each in error.message.hints if each.value is not None)
    return [{it.setting: it.value for it in (hint, *hint.along)} for hint in hints]


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_each_case(case, tmp_path, monkeypatch):
    monkeypatch.chdir(unpacked(FILES / case["name"], tmp_path / "case"))
    assert_case(case, STOPS)


@pytest.mark.parametrize("encoding", ["shift_jis", "mac_roman"])
def test_an_encoding_that_is_named(encoding, tmp_path):
    path = unpacked(FILES / encoding, tmp_path / "case") / "r.csv"
    keys = write_lines(tmp_path / "keys.jsonl", [{"id": 0, "answer": "é", "options": list("wxyé")}])
    report = score(path, encoding=encoding)
    assert (report.accuracy, f"read as {encoding}" in report.understood) == (0.6, True)
    first = tmp_path / "first.csv"
    first.write_bytes(b"\n".join(path.read_bytes().splitlines()[:2]))
    keys.write_text(json.dumps(json.loads(keys.read_text()), ensure_ascii=False), "utf-8")
    assert list(score(first, encoding=encoding, references=keys).letters) == ["D"]
    assert "Unknown encoding" in cli("score", path, "--encoding", "utf-9", exit_code=2).stderr


def test_the_files_that_researchers_wrote(shared):
    # The manifest has 0.4.0's counts. It left two right replies unanswered, which end by comparing.
    gained = {"bowen-upenn__token_bias.json": 2}
    for file in json.loads((shared / "wild/manifest.json").read_bytes()):
        try:
            report = score(shared / "wild" / file["file"])
        except ColumnError:
            assert not file["obvious"], file["file"]
        else:
            correct = file["correct"] + gained.get(file["file"], 0)
            assert (report.correct, report.n) == (correct, file["n"]), file["file"]


FORMS = {
    "letter": KEY,
    "from 0": numbered(KEY, 0),
    "from 1": list(map(str, numbered(KEY, 1))),
    "text": [DAYS[at] for at in numbered(KEY, 0)],
    "label and text": [f"{each}. {DAYS['ABCD'.index(each)]}" for each in KEY],
    "nested": [{"x": each.lower()} for each in KEY],
}


@pytest.mark.parametrize("name", ["oikea", "correct_response", "output"])
@pytest.mark.parametrize("form", FORMS)
def test_a_key_beside_the_models_letter(form, name):
    run = table(said=says(CHOSEN), options=[DAYS] * 40, answer=CHOSEN, **{name: FORMS[form]})
    report = score(run.rename(columns={"said": "response"}))
    assert (report.accuracy, report.check.column) == (0.6, "answer")
    assert score(run, response_column="said", reference_column="answer").accuracy == 1


def test_each_reading_is_offered_in_a_plain_sentence():
    draw = random.Random(0)
    rows = [{"u": draw.choice("ABCD"), "v": draw.choice("ABCD")} for _ in range(40)]
    with pytest.raises(ColumnError) as asked:
        score(rows)
    for responses, key in ("uv", "vu"):
        condition = f"If {responses!r} holds the responses and {key!r} holds the references"
        flags = f"response_column={responses!r}, reference_column={key!r}"
        assert f"{condition}, use {flags}." in str(asked.value)


def test_a_key_that_follows_the_responses_loosely_is_asked_about():
    run = table(response=says(KEY), answer=OTHER, zweite=CHOSEN)
    with pytest.raises(ColumnError, match=r"'answer' is '.', 'zweite' is '.'") as caught:
        score(run)
    assert [score(run, **flags).accuracy for flags in advice(caught.value)] == [0.8, 0.6]
    assert score(run.assign(passt=RIGHT)).accuracy == 0.6


@pytest.mark.parametrize("target", [KEY, says(KEY)])
@pytest.mark.parametrize("replies", [CHOSEN, says(CHOSEN)])
def test_a_target_under_the_name_of_a_response(target, replies):
    assert score(table(output=target, answer=KEY, predict=replies)).accuracy == 0.6


def test_a_perfect_run_is_simply_scored():
    others = {
        "Unnamed: 0": range(40),
        "level": numbered(CHOSEN, 1),
        "tokens": range(100, 140),
        "correct": True,
        "repeat": [0, 1] * 20,
        "model": "Model B",
        "answer_index": FORMS["from 0"],
        "explanation": says(KEY),
        "pred": CHOSEN,
        "subject": ["law", "art"] * 20,
    }
    assert score(table(response=says(KEY), answer=KEY, **others)).accuracy == 1


@pytest.mark.parametrize(
    "columns",
    [
        {"explanation": says(KEY), "answer": KEY},
        {"solution": says(KEY), "label": FORMS["from 0"], "options": [DAYS] * 40},
        {"answer": KEY, "answer_index": FORMS["from 0"]},
        {"answer": KEY, "grade": random.Random(1).choices("ABCD", k=40)},
        {"response": says(CHOSEN), "pred": CHOSEN},
        {"response": says(CHOSEN), "final": CHOSEN},
        {"response": says(CHOSEN), "answer": CHOSEN, "correct": RIGHT},
        {"response": says(CHOSEN), "answer": CHOSEN, "gold": FORMS["text"]},
        {"response": says(CHOSEN), "attempts": random.Random(1).choices([1, 2, 3], k=40)},
        {"response": says(CHOSEN), "answer": [*OTHER[1:], "A"], "is_correct": RIGHT},
    ],
    ids=lambda columns: " ".join(columns),
)
def test_a_file_that_lacks_its_responses_or_its_key_has_no_score(columns):
    with pytest.raises(ColumnError):
        score(table(**columns))


def test_no_advice_names_the_models_own_letter():
    with pytest.raises(ColumnError) as caught:
        score(table(response=says(CHOSEN), answer=CHOSEN, correct=RIGHT))
    assert [hint.setting for hint in caught.value.message.hints] == ["references"]


def test_a_models_reasons_are_not_its_answer():
    reasons = [f"Option {letter} is tempting, so I look closer." for letter in OTHER]
    assert score(table(reasoning=reasons, model_answer=CHOSEN, gold=KEY)).accuracy == 0.6
    assert score(table(reasoning=says(CHOSEN), gold=KEY)).accuracy == 0.6


@pytest.mark.parametrize("first", [0, 1])
def test_what_shows_how_keys_count(first):
    middle = [at for at, key in enumerate(KEY) if key in "BC"][:8]
    run = table(response=says(CHOSEN), answer=numbered(KEY, first), options=[DAYS] * 40)
    assert f"(as numbers from {first})" in score(run).understood
    assert score(run.drop(columns="options")).accuracy == 0.6
    truth = sum(RIGHT[at] for at in middle) / 8
    assert score(run.assign(correct=RIGHT).iloc[middle]).accuracy == truth
    with pytest.raises(ColumnError) as caught:
        score(run.iloc[middle])
    assert score(run.iloc[middle], **advice(caught.value)[first]).accuracy == truth


@pytest.mark.parametrize("key_first", [0, 1, None])
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("wording", ["{}", "{}.0", "So the answer is {}."])
def test_responses_that_choose_by_number(wording, first, key_first):
    keys = KEY if key_first is None else numbered(KEY, key_first)
    responses = list(map(wording.format, numbered(CHOSEN, first)))
    assert score(table(prediction=responses, gold=keys)).accuracy == 0.6


@pytest.mark.parametrize("none", [0, -1, None])
def test_a_number_that_stands_for_no_answer(none):
    chosen = [none, *numbered(CHOSEN, 1)[1:]]
    assert counts(score(table(prediction=chosen, gold=numbered(KEY, 1)))) == (23, 16, 1)


@pytest.mark.parametrize("labels", ["①②③④", "АБВГ", "কখগঘ", "1234"])
def test_labels_come_from_the_prompt(labels):
    prompt = "Which day?\n" + "\n".join(map("{}) {}".format, labels, DAYS))
    chosen, key = ([labels[at] for at in numbered(each, 0)] for each in (CHOSEN, KEY))
    assert score(table(prompt=prompt, response=chosen, answer=key)).accuracy == 0.6


def test_one_rare_key_of_several_letters_turns_multiple_on():
    run = [{"response": letter, "answer": letter} for letter in KEY * 100]
    run[3000] = {"response": "A and C", "answer": "AC"}
    report = score(run)
    assert (report.accuracy, "multiple:yes" in report.signature) == (1, True)


@pytest.mark.parametrize("separator", ["\n", " | ", "; "])
def test_options_between_separators(separator):
    responses = [f"It is {DAYS[at]}." for at in numbered(CHOSEN, 0)]
    run = table(response=responses, answer=KEY, choices=separator.join(DAYS))
    assert score(run).accuracy == 0.6
    with pytest.raises(ColumnError, match="'choices' is no list of options"):
        score(run.assign(choices=" ".join(DAYS)))


def shuffled_run(chosen):
    """The model saw each row's options in an order of its own."""
    draw, rows = random.Random(2), []
    for letter, key in zip(chosen, KEY, strict=True):
        seen = draw.sample(DAYS, 4)
        text = seen["ABCD".index(key)]
        rows.append(
            {
                "response": f"Answer: {letter}",
                "choices": DAYS,
                "shuffled": seen,
                "prompt": "Which?\n" + "\n".join(map("{}. {}".format, "ABCD", seen)).upper(),
                "order": [DAYS.index(each) for each in seen],
                "as_seen": key,
                "as_stored": "ABCD"[DAYS.index(text)],
                "as_text": text,
            }
        )
    return pd.DataFrame(rows)


@pytest.mark.parametrize("key", ["as_seen", "as_stored", "as_text"])
@pytest.mark.parametrize("seen", ["shuffled", "prompt"])
def test_the_order_that_the_model_saw_counts(seen, key):
    run = shuffled_run(CHOSEN)[["response", "choices", seen, key]]
    assert score(run.rename(columns={key: "answer"})).accuracy == 0.6


@pytest.mark.parametrize("seen", ["shuffled", "prompt", "order"])
def test_a_shuffle_that_nothing_settles_stops_the_run(seen):
    run = shuffled_run(random.Random(3).choices("ABCD", k=40))
    run = run[["response", "choices", seen]].assign(answer=run["as_stored"])
    with pytest.raises(ColumnError, match="the options were shuffled"):
        score(run)


def test_a_column_for_each_model(tmp_path):
    path = tmp_path / "models.csv"
    table(id=range(40), gold=KEY, phi=CHOSEN, gpt4=OTHER).to_csv(path, index=False)
    assert {run.name: run.accuracy for run in compare(path).runs} == {"phi": 0.6, "gpt4": 0.8}
    said = cli("score", path, exit_code=1).stderr
    readings = [shlex.split(each) for each in re.findall(r"use (--[^.]*)\.", said)]
    scores = [json.loads(cli("score", path, *each, "--format=json").stdout) for each in readings]
    assert [each["accuracy"] for each in scores] == [0.6, 0.8]


@pytest.mark.parametrize("lead", ["", "<s> ", "user\n", "system\nBe brief.\nuser\n", "[INST] "])
def test_a_prompt_that_is_repeated(lead):
    prompts = [f"Q: Is it one?\nA. yes\nB. no\nAnswer: A\n\nQ: Is it {n}?" for n in range(40)]
    texts = [f"{lead}{prompt}\n{it}" for prompt, it in zip(prompts, says(CHOSEN), strict=True)]
    assert score(table(prompt=prompts, text=texts, answer=KEY), extractor="strict").accuracy == 0.6


def test_each_subjects_examples_open_its_responses():
    def shots(subject):
        listed = "\n".join(map("{}. {}".format, "ABCD", DAYS))
        return f"These questions are about {subject}. Answer each with care.\nWhen?\n{listed}\n"

    texts = [f"{shots(n % 2)}Answer: A\n\nAnd {n}?\nAnswer: {it}" for n, it in enumerate(CHOSEN)]
    assert score(table(output=texts, answer=KEY)).accuracy == 0.6
    with pytest.raises(DataError, match="Add a column of the prompts"):
        score(table(output=[*texts[1:], shots(7) + "Answer: A"], answer=KEY))


def test_the_report_says_what_it_understood():
    marks = [not RIGHT[0], *RIGHT[1:]]
    run = table(txt=says(CHOSEN), cop=numbered(KEY, 0), opts=[DAYS] * 40, ok=marks)
    assert repr(score(run)).splitlines()[2:4] == [
        "We read the responses from 'txt', the references from 'cop' (as numbers from 0) and the "
        "options from 'opts'.",
        "We agree with the file's own marks, in 'ok', on 39 of 40 rows.",
    ]


@pytest.mark.parametrize("is_joined", [False, True])
@pytest.mark.parametrize("has_ids", [False, True])
def test_each_bad_key_is_one_skipped_record(is_joined, has_ids):
    keys = table(id=range(40), answer=["*", 7, *KEY[2:]])
    run = table(id=range(40), response=says(CHOSEN))
    flags = {"references": keys if has_ids else keys.drop(columns="id")} if is_joined else {}
    run = run if is_joined else run.assign(answer=keys["answer"])
    with pytest.raises(DataError) as caught:
        score(run, **flags)
    assert advice(caught.value) == [{"skip_invalid": True}]
    report = score(run, skip_invalid=True, **flags)
    assert (report.correct, report.n, report.skipped) == (22, 38, 2)


def test_a_scripts_letters_beside_a_file_of_references():
    run = table(qid=range(40), response=says(CHOSEN), answer=CHOSEN)
    keys = table(qid=range(40), answer=KEY).iloc[::-1]
    report = score(run, references=keys)
    assert (report.accuracy, report.check.column) == (0.6, "answer")


def test_small_numbers_beside_a_file_of_references_are_no_key():
    for seed in range(40):
        chance = random.Random(seed)
        keys = chance.choices("ABC", k=12)
        said = [key if chance.random() < 0.6 else chance.choice("ABC") for key in keys]
        run = [
            {"id": at, "level": chance.randrange(3), "response": f"The answer is {letter}."}
            for at, letter in enumerate(said)
        ]
        references = [{"id": at, "answer": key} for at, key in enumerate(keys)]
        assert score(run, references=references).correct == sum(map(str.__eq__, keys, said))


@pytest.mark.parametrize("name", ["permutation", "shuffle_seed"])
@pytest.mark.parametrize("size", [8, 60])
def test_the_number_of_an_order_is_no_key(name, size):
    run = [
        {name: at % 3, "response": f"It is {'ABCD'[at % 4]}.", "answer": "ABCA"[at % 4]}
        for at in range(size)
    ]
    assert score(run).accuracy == 0.75


def test_the_survey_looks_past_an_unusual_opening(monkeypatch):
    monkeypatch.setattr(holding, "OPENING_ROWS", 100)
    padding = " " * 3000  # So the opening is in batches of its own.
    easy = [{"response": says(it)[0] + padding, "answer": it, "oikea": it} for it in KEY * 5]
    rest = table(response=says(CHOSEN), answer=CHOSEN, oikea=KEY).to_dict("records")
    assert score(easy + rest * 5).accuracy == 0.8


def test_a_layout_must_name_real_roles_and_columns(tmp_path):
    with pytest.raises(TypeError, match="unknown role 'answer'"):
        type("Wrong", (Layout,), {"columns": {"answer": "x"}})
    assert all(set(each.optional) <= each.columns.keys() for each in LAYOUTS)
    record = {"id": 0, "prediction": "A", "origin_prompt": "?", "gold": "A"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(LAYOUTS[8].columns, "prompt", "orign_prompt")
        with pytest.raises(DataError, match="OpenCompass predictions, but has no 'orign_prompt'"):
            score([record])


def fit_of(marks, chosen, is_named):
    return Fit.of(SimpleNamespace(marks=marks, is_named_mark=is_named), chosen, KEY)


def test_a_mark_that_never_says_wrong_confirms_no_key():
    assert fit_of(RIGHT, CHOSEN, is_named=True).confirms
    assert not fit_of([True] * 40, KEY, is_named=True).confirms


def test_a_mark_by_name_goes_before_a_flag_that_fits_better():
    flag = fit_of(RIGHT, CHOSEN, is_named=False)
    mark = fit_of([not RIGHT[0], *RIGHT[1:]], CHOSEN, is_named=True)
    assert best_confirming([flag]) is flag
    assert best_confirming([flag, mark]) is mark


def test_a_letter_that_never_changes_is_no_key():
    with pytest.raises(ColumnError, match="no reference column"):
        score(table(response=says(CHOSEN), default_answer="B"))


def test_a_few_rows_of_prose_are_not_taken_for_responses():
    prose = ["It rained all week.", "The shop stayed shut.", "Nobody came.", "The answer is B."]
    with pytest.raises(ColumnError, match="nothing shows that 'text' holds a model's responses"):
        score(table(text=prose, gold=list("ACDC")))
