import json
import re

import pytest
from helpers import cli, read_lines, write_lines

from tram_eval import compare, score
from tram_eval.core.robust.words.languages import LANGUAGES
from tram_eval.errors import DataError
from tram_eval.tram import prompt_files
from tram_eval.tram.published_files import Question
from tram_eval.tram.references_to_options import _ALL_BEFORE, movable
from tram_eval.tram.wording import rotations

DAYS = ["Monday", "Tuesday", "Friday"]


@pytest.fixture
def data(root):
    return root / "tests/released/0.2.0/tram"


def prompts(data, *flags):
    return list(
        map(json.loads, cli("prompts", data, "--per-category", 2, *flags).stdout.splitlines())
    )


def right_text(row):
    return row["options"][ord(row["reference"]) - ord("A")]


def test_each_question_once_for_each_rotation(data, tmp_path):
    plain = {row["id"]: row for row in prompts(data, "--shots", 5)}
    rotated = prompts(data, "--shots", 5, "--rotate")
    assert len({row["id"] for row in rotated}) == sum(len(it["options"]) for it in plain.values())
    for row in rotated:
        first, steps = plain[row["id"].partition("-rotation-")[0]], row["rotation"]
        assert row["options"] == first["options"][steps:] + first["options"][:steps]
        assert right_text(row) == right_text(first)
        assert row["prompt"].rpartition("(A) ")[0] == first["prompt"].rpartition("(A) ")[0]
        assert row["prompt"].endswith(row["options"][-1])
    assert prompt_files.read(write_lines(tmp_path / "p.jsonl", rotated)) == rotated


@pytest.mark.parametrize("flag", ["--openai-batch", "--anthropic-batch"])
def test_a_taste_for_one_letter_shows_through_a_batch(data, tmp_path, flag):
    references = write_lines(tmp_path / "p.jsonl", prompts(data, "--rotate"))
    keys = [each["custom_id"] for each in prompts(data, "--rotate", flag, "m")]
    assert flag == "--openai-batch" or all(re.fullmatch(r"[\w-]{1,64}", key) for key in keys)
    reply = {"type": "succeeded", "message": {"content": "A"}}
    report = score([{"custom_id": key, "result": reply} for key in keys], references=references)
    assert (report.questions, report.n) == (len(prompts(data)), len(read_lines(references)))
    assert report.accuracy == pytest.approx(report.chance)
    assert (report.circular_accuracy, report.consistency, report.no_response) == (0, 0, 0)
    assert [each.accuracy for each in report.rotations.positions.values()][:3] == [1, 0, 0]


@pytest.mark.parametrize(
    ("last", "orders"),
    [
        ("None of the options", ["xyz", "yzx", "zxy"]),
        ("Both are same", ["xyz", "yzx", "zxy"]),
        ("794 A.D. or B.C.", ["xyz", "yzx", "zxy"]),
        ("None of the above.", ["xyz", "yxz"]),
        ("Both A and B", ["xyz"]),
        ("Neither (a) nor (b)", ["xyz"]),
        ("The first two options", ["xyz"]),
    ],
)
def test_an_option_that_refers_to_others(last, orders):
    question = Question("t/0", "t", "c", (), "?", ("x", "y", last), "C")
    made = [each for _, each in rotations(question)]
    assert ["".join(each.options).replace(last, "z") for each in made] == orders
    assert [each.reference for each in made] == ["ABC"[order.index("z")] for order in orders]


def run(*chosen):
    """For each question, the text that each rotation chose. Monday is right."""
    return [
        {"id": f"q{key}", "rotation": steps, "options": (options := DAYS[steps:] + DAYS[:steps])}
        | {"answer": "ABC"[options.index("Monday")], "response": text}
        for key, texts in enumerate(chosen)
        for steps, text in enumerate(texts)
    ]


RUN = run(["Monday"] * 3, ["Friday"] * 3, ["Monday", "Monday", "Friday"], ["Monday", "Monday", ""])


def test_any_run_with_a_rotation_column():
    report = score(RUN)
    assert (report.questions, report.accuracy, report.majority_accuracy) == (4, 7 / 12, None)
    assert (report.circular_accuracy, report.consistency) == (0.25, 0.5)
    assert report.rotations.circular_chance == pytest.approx(1 / 27)
    assert report.rotations.consistency_chance == pytest.approx(1 / 9)
    assert report.to_dict()["rotations"]["positions"]["B"] == {
        **{"n": 4, "accuracy": 0.25, "chance": 1 / 3}
    }
    assert "Right in all 4 25.0% 3.7%" in " ".join(repr(report).split())


@pytest.mark.parametrize("name", ["rotation", "permutation", "shuffle_seed"])
def test_one_reference_for_several_orders_is_an_error(name):
    bare = [{"id": row["id"], name: row["rotation"], "response": "A"} for row in RUN]
    references = [{"id": f"q{at}", "answer": key} for at, key in enumerate("ABCA")]
    with pytest.raises(DataError, match="reference has not moved"):
        score(bare, references=references)
    assert score(bare, references=references, repeats="samples").questions == 4


def test_a_rotation_that_is_there_twice_counts_once():
    report = score([*RUN, RUN[0]])
    assert (report.n, report.repeated, report.circular_accuracy) == (12, 1, 0.25)


def test_a_column_of_that_name_that_means_something_else():
    rows = [{"id": n, "rotation": 90 * n, "response": "A", "answer": "A"} for n in range(3)]
    report = score(rows)
    assert (report.rotations, report.circular_accuracy, report.warnings) == (None, None, [])


def test_compare_and_corrections(tmp_path):
    result = compare({"a": RUN, "b": RUN[::-1]})
    assert ("Circular" in repr(result), result.reordered) == (True, 0)
    plain = [{key: row[key] for key in row if key != "rotation"} for row in RUN[::3]]
    assert "Circular" not in repr(compare({"a": RUN, "b": plain}))
    blank = [row | {"options": None, "response": "?"} for row in RUN]
    score(blank, review=(path := tmp_path / "r.jsonl"), review_size=5)
    filled = [row | {"correction": "-"} for row in read_lines(path)]
    assert score(blank, corrections=filled).audit.checked == 5


ALL_BEFORE = [
    "以上都是",
    "以上说法均不正确",
    "上記のすべて",
    "위의 모든 것",
    "Todas las anteriores",
    "Nenhuma das anteriores",
    "Toutes les réponses ci-dessus",
    "Keine der oben genannten",
    "Tutte le precedenti",
    "Alle bovenstaande",
    "Все вышеперечисленное",
    "Жодне з перерахованого",
    "Wszystkie powyższe",
    "Όλα τα παραπάνω",
    "Yukarıdakilerin hepsi",
    "جميع ما سبق",
    "همه موارد فوق",
    "כל התשובות לעיל",
    "उपरोक्त सभी",
    "উপরের সবগুলো",
    "ถูกทุกข้อข้างต้น",
    "Semua jawaban di atas",
    "Tất cả các đáp án trên",
    "Yote yaliyotajwa hapo juu",
    "Gbogbo èyí tí ó wà lókè",
]


@pytest.mark.parametrize("text", ALL_BEFORE)
def test_all_of_the_above_stays_put_in_every_language(text):
    assert (movable(["x", "y", text]), movable(["x", text, "y"])) == (2, 1)


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda each: each.name)
def test_joined_labels_stay_put_in_every_language(language):
    assert language.name in _ALL_BEFORE
    for _, word in language.entries("and", "or"):
        word = word.removesuffix("*")
        for text in (f"A {word} B", f"a {word} b", f"(A) {word} (B) are the right ones, as 2 show"):
            assert movable(["x", "y", text]) == 1, text


@pytest.mark.parametrize(
    "text",
    ["A y B son correctas", "A+B", "A、B都对", "A和B", "AB均可", "Ａ＆Ｂ", "Solo A", "选项A"],
)
def test_other_ways_to_name_an_option(text):
    assert movable(["x", "y", text]) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Vitamin A",
        "A man and a dog",
        "18岁以上都可以",
        "a = 1, b = 2",
        "I and II",
        "300 BC",
        "B. A. Lee",
    ],
)
def test_an_option_that_names_no_other_moves(text):
    assert movable(["x", "y", text]) == 3


def test_a_rotated_run_needs_its_prompts_file(data):
    responses = [{"id": row["id"], "response": "A"} for row in prompts(data, "--rotate")]
    for skips in (False, True):
        with pytest.raises(DataError, match="Give the prompts file"):
            score(responses, references=prompts(data), skip_invalid=skips)
