"""An answer that is given by an option's text."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st
from reader_cases import DAYS, TEXTS

from tram_eval.core.extractors import extract_answer
from tram_eval.tram import published_files
from tram_eval.tram.tasks import TASKS


def read(response, options=DAYS, **more):
    return extract_answer(response, "robust", options, **more)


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
