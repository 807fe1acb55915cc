"""Each threshold that can change a reading, with a case on both of its sides."""

import itertools

import pytest
from reader_cases import DAYS

from tram_accuracy import TRAMAccuracy, extract_answer

WAYS = ["Walk slowly north along river paths", "Sail quickly south across open water"]
MORE = "The post goes by road and by rail. " * 5


def words(length):
    """Made-up words that never repeat, so that they are no loop."""
    syllables = itertools.product("bdfgklmnprst", "aeiou", "bdfgklmnprst", ["ok"])
    return " ".join(map("".join, itertools.islice(syllables, length // 6)))


def reading(response, options=DAYS, **more):
    answer = extract_answer(response, "robust", options, **more)
    return answer.doubt or answer.letter or answer.rule


@pytest.mark.parametrize(
    ("template", "length", "shorter", "longer"),
    [
        ("<think>The answer is B. Then {}.</think>", 150, "only in reasoning", "none found"),
        ("We {}.\nQuestion: When?\nIt falls on Tuesday.", 76, "inferred from words", "none found"),
        ("Hm.\nQuestion: When?\nA. June {}\nB. July\nThe answer is B.", 1470, "none found", "B"),
        ("We {} home", 73, "none found", "broke off"),
        ("The answer is B. We {}, but the post goes by the", 113, "cut off", "B"),
        ("The answer is B. We {}. It could be C. " + MORE, 110, "a hedge", "B"),
        (
            "We {}:\nIt is due **Tuesday** now. It goes. It is slow.",
            35,
            "B",
            "none found",
        ),
        ("(a) We {}. It goes by road.", 35, "A", "none found"),
        ("If {} the answer is B.", 400, "a guess", "B"),
        ("So {} comes on Tuesday", 140, "B", "broke off"),
        ("It comes on Tuesday. Let me know {}", 188, "B", "broke off"),
    ],
)
def test_a_distance(template, length, shorter, longer):
    assert reading(template.format(words(length * 4 // 5))) == shorter
    assert reading(template.format(words(length * 5 // 4))) == longer


def test_how_much_of_a_text_that_is_cut_off_shows_its_label():
    assert reading("Well\nc. Wedne") == "broke off"
    assert extract_answer("Well\nc. Wednes", "robust", DAYS).letter == "C"


@pytest.mark.parametrize(
    ("bold", "letter"),
    [
        ("Walk slowly north", None),
        ("Walk slowly north along", "A"),
        ("Walk slowly north along, sail quickly", "A"),
        ("Walk slowly north along, sail quickly south", None),
    ],
)
def test_how_many_of_an_options_words_name_it(bold, letter):
    assert extract_answer(f"**{bold}** is wise.", "robust", WAYS).letter == letter


@pytest.mark.parametrize(("lines", "letter"), [("AC", "C"), ("ACD", "B")])
def test_how_many_bare_statements_make_a_key(lines, letter):
    key = "".join(f"\nThe answer is {each}." for each in lines)
    assert extract_answer("It takes a day, so the answer is B." + key, "robust").letter == letter


def test_letters_run_to_j_without_options():
    assert [reading(f"The answer is {each}.", None) for each in "JK"] == ["J", "none found"]


def test_how_long_a_reference_may_be():
    def accuracy(length):
        reference = f"We {words(length)}. The answer is B."
        return TRAMAccuracy("robust").compute(predictions=["B"], references=[reference])["accuracy"]

    assert accuracy(250) == 1
    with pytest.raises(ValueError, match="is not a letter"):
        accuracy(350)
