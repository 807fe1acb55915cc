"""Reasoning marks, replies that break off, hedges, and options' texts."""

import json
import re
import unicodedata

import pytest
from helpers import cli, counts, write_run
from hypothesis import given, settings
from hypothesis import strategies as st
from robust_cases import CASES, CLOSING, DAYS, FIRM, KINDS, RECENT, TEXTS

import tram_eval
from tram_eval.core.extractors import extract_answer
from tram_eval.core.robust.text.reasoning import FAMILIES
from tram_eval.tram import published_files
from tram_eval.tram.tasks import TASKS


def read(response, options=DAYS, **more):
    return extract_answer(response, "robust", options, **more)


@pytest.mark.parametrize(("wanted", "response", "options"), KINDS, ids=lambda each: str(each)[:40])
def test_kind(wanted, response, options):
    answer = read(response, options)
    assert wanted in ((answer.letter or "-") + "?" * bool(answer.doubt), answer.rule)


@pytest.mark.parametrize(
    "row", [row for row in RECENT if row["doubt"]], ids=lambda row: row["kind"]
)
def test_recent_faults_that_need_a_doubt(row):
    answer = read(row["response"], row["options"])
    assert answer.doubt == ("a hedge" if row["doubt"] == "needed" else "cut off")


@pytest.mark.parametrize("row", FIRM + CLOSING, ids=lambda row: row["response"][-30:])
def test_a_letter_with_no_doubt_is_the_right_one(row):
    answer = read(row["response"], row["options"], multiple=row["multiple"])
    read_as, label = (answer.letter, bool(answer.doubt)), row["label"]
    if row["doubt"] == "safe":
        assert answer.doubt or answer.letter in (label, None)
    elif row["doubt"] == "any":
        assert answer.letter == label
    else:
        assert read_as == (label, row["doubt"] not in (None, "none"))


def test_each_option_of_tram_reads_as_itself(shared):
    tasks = published_files.load(published_files.data_files(shared / "tram"), TASKS, print)
    for options in {each.options for task in tasks.values() for each in task.tests + task.shots}:
        texts = [each.strip() for each in options]
        for letter, text in zip("ABCD", texts, strict=False):
            assert texts.count(text) > 1 or read(text, options).letter == letter, options


@given(st.lists(st.sampled_from(TEXTS), min_size=2, max_size=5, unique_by=str.strip), st.data())
def test_any_text_that_is_an_option_reads_as_that_option(texts, data):
    options = [each.strip() + "!" for each in texts]
    at = data.draw(st.integers(0, len(options) - 1))
    assert read(options[at], options).letter == "ABCDE"[at]


@pytest.mark.parametrize(
    "earlier", ["Answer: B. Tuesday, D. Thursday", "The answers are:\n- B. Tuesday\n- D. Thursday"]
)
def test_the_last_sentence_is_weighed_against_an_earlier_list(earlier):
    assert read(f"{earlier}. The answer is (B).").doubt == "conflicting statements"


def test_unclosed_reasoning_counts_unless_it_was_cut_off(tmp_path):
    text = "One night passes.\n\nanswer: A"
    columns = {
        "prompt": ["Day?", "Day?<think>"] * 2,
        "finish_reason": ["stop"] * 2 + ["length"] * 2,
    }
    run = write_run(tmp_path / "run.jsonl", ["<think>" + text, text] * 2, **columns)
    rows = tram_eval.rows(run).fillna("")
    assert list(rows["evidence"]) == ["answer: A"] * 2 + [""] * 2
    assert list(rows["doubt"]) == ["unclosed reasoning"] * 2 + [""] * 2
    assert list(rows["rule"])[2:] == ["unfinished reasoning"] * 2
    assert list(rows["cut_off"]) == [False, False, True, True]


MARKS = [
    ("<reason>", "</reason>"),
    ("<|content_thinking|>", "<|end_message|><|message_model|><|content_text|>"),
    (" to=self<|message|>", "<|eom|><|start|>assistant to=user<|message|>"),
    ("<think>", "</think>"),
    ("<seed:think>", "</seed:think>"),
    ("<longcat_think>", "</longcat_think>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|open|>think<|sep|>", "<|close|>think<|sep|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|im_start|>think\n", "\n<|im_start|>answer\n"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("<unused94>thought\n", "<unused95>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
    ("<|channel>thought\n", "<channel|>"),
    ("thought\n", "<channel|>"),
    ("Here is my thought process:\n", "\nHere is my response:\n"),
]


def test_each_family_has_an_example():
    for name, family in FAMILIES.items():
        assert any(re.search(family.opens, a) and re.search(family.closes, b) for a, b in MARKS), (
            name
        )


@pytest.mark.parametrize(("opens", "closes"), MARKS)
def test_reasoning_in_any_marks(opens, closes):
    thought = "The answer is A. The holiday adds a day, and so the"
    answer = read(response := f"{opens}{thought} parcel is late.{closes}Wednesday")
    assert (answer.letter, answer.doubt, response[slice(*answer.span)]) == ("C", None, "Wednesday")
    assert read(opens + thought) == (None, "unfinished reasoning", None)
    only = read(f"{opens}So the answer is B.{closes}")
    assert (only.letter, only.doubt) == ("B", "only in reasoning")


@pytest.mark.parametrize(("opens", "closes"), [each for each in MARKS if each[0][0] in "<[◁"])
def test_a_prompt_that_opens_reasoning(tmp_path, opens, closes):
    responses = [f"The answer is B.{closes}A", "So the answer is A. I should think about that.", ""]
    run = write_run(tmp_path / "run.jsonl", responses, prompt=[f"Day {n}?{opens}\n" for n in "123"])
    report = tram_eval.score(run)
    assert counts(report) == (1, 0, 2)
    assert report.unanswered_reasons == {"unfinished reasoning": 1, "empty": 1}
    assert tram_eval.score(run, extractor="cascade").unanswered == 1


@pytest.mark.parametrize("prompt", ["Day?<think>\n\n</think>\n\n", "Use <think> tags. Day?"])
def test_a_prompt_that_leaves_no_reasoning_open(tmp_path, prompt):
    assert tram_eval.score(write_run(tmp_path / "run.jsonl", ["A"], prompt=[prompt])).correct == 1


def test_reasoning_that_a_server_removed_is_named(tmp_path):
    run = write_run(tmp_path / "run.jsonl", ["A. It takes a day."], prompt=["Day?<think>"])
    report = tram_eval.score(run)
    assert "take its opening mark off the prompts" in report.warnings[0]


BROKEN = ["The sum of the days is 2 + 1. So the total is 3", "We add a day to it, and then the"]


def test_the_report_says_how_many_broke_off(tmp_path):
    run = write_run(tmp_path / "run.jsonl", BROKEN + ["A"] * 98)
    printed = cli("score", run).stdout
    assert "2 unanswered (broke off 2)" in printed
    assert "2 stop in mid-sentence or loop: allow the model more tokens." in printed
    report = json.loads(cli("score", run, "--format", "json").stdout)
    assert report["unanswered_reasons"] == {"broke off": 2}


def test_compute_suggests_more_tokens(metric, caplog):
    metric.compute(predictions=BROKEN + ["A"] * 8, references=["A"] * 10, extractor="robust")
    assert "2 stop in mid-sentence" in caplog.text
    assert "state a number" not in caplog.text


@pytest.mark.parametrize("turn", ["So it goes. ", "A. Monday\n", "The answer is (C).\n", "x"])
def test_a_loop_reads_alike_however_long_it_is(turn):
    for frame in ("The answer is (B).\n{}", "{}\nAnswer: D", "{}"):
        answers = [read(frame.format(turn * times)) for times in (100, 1001, 20_000)]
        assert len({(each.letter, each.rule, each.doubt) for each in answers}) == 1


def test_composition_changes_no_answer():
    for letter, asked in CASES:
        apart = unicodedata.normalize("NFD", asked["response"])
        if apart != asked["response"]:
            answer, usual = read(**asked | {"response": apart}), read(**asked)
            assert answer.letter == letter
            evidence = [
                text[slice(*each.span or (0, 0))]
                for text, each in ((apart, answer), (asked["response"], usual))
            ]
            assert evidence[0] == unicodedata.normalize("NFD", evidence[1])
    assert read("The answer is Bogotá.", ["Lima", "Bogota\u0301"]).letter == "B"


def test_maltese_keeps_its_letters():
    for response in ("Ġunju", "ĠUNJU", "It-tweġiba hija **Ġunju**."):
        assert read(response, ["Mejju", "Ġunju", "unju"]).letter == "B"


NAMED = [
    DAYS,
    *([f"{noun} {letter}" for letter in "ABCD"] for noun in ("Route", "vitamin", "Plan")),
    [f"Type {letter} blood" for letter in "ABO"],
    [f"{letter} is darker" for letter in "ABC"],
    ["a cat", "a dog", "an owl"],
    ["c. 900 BCE", "c. 300 BCE", "c. 500 CE"],
    ["E. coli", "B. cereus", "C. difficile", "A. baumannii"],
    [rf"${n}0^{{\circ}}$" for n in range(1, 5)],
]
FRAMES = [
    "{}",
    "The answer is {}.",
    "Answer: **{}**",
    "{} comes out on top.",
    "It takes some thought. So it must be {}.",
    r"\boxed{{\text{{{}}}}}",
    '{{"answer": "{}"}}',
    "I choose {}, since the rest are late.",
    "It is not {}.",
]


@given(st.sampled_from(NAMED), st.sampled_from(FRAMES), st.randoms(use_true_random=False))
@settings(max_examples=400)
def test_the_answer_moves_with_its_option_and_no_letter_is_favoured(options, frame, random):
    shuffled = random.sample(options, len(options))
    chosen = set()
    for option in options:
        letter = read(frame.format(option), shuffled).letter
        assert letter in (None, "ABCD"[shuffled.index(option)])
        chosen.add(bool(letter))
    assert len(chosen) == 1


def test_real_answers_in_words_move_with_their_options(shared):
    rows = map(json.loads, (shared / "vision_labelled.jsonl").read_bytes().splitlines())
    moved = 0
    for response, options in ((row["response"], row["options"]) for row in rows):
        if (answer := read(response, options)).rule.endswith(" text") and answer.doubt != "no cue":
            turned = options[1:] + options[:1]
            again = read(response, turned).letter
            assert again
            assert turned[ord(again) - ord("A")] == options[ord(answer.letter) - ord("A")]
            moved += 1
    assert moved > 40
