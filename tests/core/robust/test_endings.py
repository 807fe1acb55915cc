"""Replies that end on their choice, and replies that are cut off. The texts are our own."""

import itertools
import random
import re

import pytest

from tram_eval.core.extractors import extract_answer
from tram_eval.core.robust.words.languages import LANGUAGES

PLANETS = ["Venus", "Mars", "Jupiter", "Saturn", "Neptune"]
INSTRUCTIONS = [
    "",
    "*   Constraint: Give *only* the letter of the correct option (A, B, C, D, or E).\n",
    "*   Format: answer with a single letter (A, B, C, D, E).\n",
    "*   The answer must be A, B, C, D or E.\n",
    "*   Goal: choose the best option from A, B, C, D, and E.\n",
    '*   Instruction: "Respond with only the letter of the correct answer (A, B, C, or D)."\n',
    "*   The user asks which option is correct: A, B, C, D, E.\n",
    "*   Answer format: Letter only (e.g., A, B, C).\n",
]
WORKINGS = [
    "",
    "*   A: No.\n*   B: This is plausible, in part.\n*   C: Dusty.\n*   D: Cold.\n*   E: Far.\n",
    "*   A: x = 2.\n*   B: x = 3.\n*   C: x = 4.\n*   D: x = 5.\n*   E: x = 6.\n",
    "*   Options:\n"
    + "".join(f"    *   {a}: {b}\n" for a, b in zip("ABCDE", PLANETS, strict=True)),
    "".join(f"    *   {a}) {b} -> some dust.\n" for a, b in zip("ABCDE", PLANETS, strict=True)),
    "*   Options: A. Venus, B. Mars, C. Jupiter, D. Saturn, E. Neptune.\n",
    "*   A and B are two pilots. A leaves first, so B arrives later.\n*   The two are A and B.\n",
    "*   Person A: flies north.\n*   Person B: flies south.\n*   If A is late, B waits.\n",
    "".join(
        f"*   Option {a} says that it is {b}.\n" for a, b in zip("ABCDE", PLANETS, strict=True)
    ),
]
ENDINGS = [
    "Option {}.",
    "Option {} fits perfectly.",
    "I will provide {}.",
    "I'll output {}.",
    "This matches option {}.",
    "Option {} is the one that the text describes.",
    "The evidence supports {}.",
    "Everything points to {}.",
    "So we are left with option {} alone.",
    "Result: {}.",
    "Choice {} captures this.",
    "Selecting {}.",
    "Valitsen vaihtoehdon {}.",
]
AFTERWARDS = ["", "\n*   Output only the letter.", "\n\n*   The user wants no other text."]


def read(response, options=PLANETS, **more):
    return extract_answer(response, "robust", options, **more)


@pytest.mark.slow
@pytest.mark.parametrize("ending", ENDINGS)
def test_the_ending_counts_whatever_came_before(ending):
    draw = random.Random(ending)
    misread = []
    for instruction, working, after in itertools.product(INSTRUCTIONS, WORKINGS, AFTERWARDS):
        letter = draw.choice("ABCDE")
        notes = f"{instruction}{working}\n*   {ending.format(letter)}{after}"
        is_english = "Valitsen" not in ending or not (instruction or working or after)
        if is_english and read(notes).letter != letter:
            misread.append(notes)
    assert misread == []


@pytest.mark.parametrize(
    "ending",
    [
        "We need a plan B.",
        "The juice is full of vitamin C.",
        "The current is 2 A.",
        "With F = ma, the force on it is what C would feel.",
        "It was shown by Hruban C, in the journal.",
        "Option B is too far away, I am afraid, and wrong.",
        "It is farther than option B.",
        "I cannot tell whether option B fits.",
        "Is it B? No.",
        "Option B comes to mind. So the result is 17 moons.",
        "Option A has clouds. Option B has dust.",
        "Option B and option C have dust.",
        "The text is long. Option B has the",
    ],
)
def test_an_ending_that_chooses_nothing(ending):
    assert read(f"We look at the sky. {ending}").letter is None


def item(letter):
    label = (
        rf"(?:(?:Option|Choice|Alternativa|Opción|选项) ?\(?{letter}\b\)?|\(?{letter}[.):：、．])"
    )
    return re.compile(rf"^[ \t>*#-]*(?:\d\. )?\**{label}", re.MULTILINE)


def cut_at_random(row, start, end, draw):
    """After a word, a character of an unspaced script or a mark, as a token ends."""
    text = row["response"]
    rest_of_word = re.compile("[A-Za-zÀ-ž]*").match(text, draw.randint(start, end))
    return read(text[: min(end, rest_of_word.end())], row["options"])


CUT_ITEMS = ["A) Venus is a", "**A. Venus**\nIt has a", "- (A) Venus: a"]


@pytest.mark.parametrize("item", CUT_ITEMS)
def test_a_heading_that_seeks_the_answer_states_none(item):
    openings = ["To", "Let's", "We need to", "Checking each option to"]
    verbs = ["find", "determine", "identify", "choose"]
    goals = ["the correct answer", "the best option", "the right one by elimination"]
    for words in itertools.product(openings, verbs, goals):
        response = f"Heat needs air.\n\n{' '.join(words)}:\n\n{item}"
        assert extract_answer(response, "robust", PLANETS).letter is None, response


@pytest.mark.parametrize("item", CUT_ITEMS)
@pytest.mark.parametrize("heading", ["Choose the correct answer:", "Voici la bonne réponse :"])
def test_a_heading_that_may_seek_it_leaves_no_firm_letter(heading, item):
    cut = extract_answer(f"{heading}\n\n{item}", "robust", PLANETS)
    assert cut.letter is None or cut.doubt == "cut off"
    whole = extract_answer(f"{heading}\n\nA) Venus", "robust", PLANETS)
    assert (whole.letter, whole.doubt) == ("A", None)


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
@pytest.mark.parametrize("item", CUT_ITEMS)
def test_a_heading_about_several_answers_states_none(language, item):
    for _, words in language.entries("answers"):
        response = f"Hm, {words.removesuffix('*')}:\n\n{item}"
        assert extract_answer(response, "robust", PLANETS).letter is None, response


@pytest.mark.parametrize(
    ("response", "multiple"),
    [
        ("Here is the answer:\n\nA) Venus is a", False),
        ("The correct answers are:\n\nA) Venus is a", False),
        ("Thus, the answers are:\n\nA) Venus is a", False),
        ("Let me state the final answer:\n\nA) Venus is a", False),
        ("Let's see, the answer is:\n\nA) Venus is a", False),
        ("Let me give you the answer:\n\nA) Venus", False),
        ("Let me give you the answer:\n\nA) The evening star", False),
        ("Answers:\nA", False),
        ("Here are the answers:\n\nA) Venus.", False),
        ("Here are the answers:\n\nA) Venus", True),
    ],
)
def test_a_heading_may_still_state_the_first_option(response, multiple):
    assert extract_answer(response, "robust", PLANETS, multiple=multiple).letter == "A"


@pytest.fixture(scope="module")
def whole(all_responses):
    rows = [row for row in all_responses if not row.get("labels") and not row.get("multiple")]
    return [(row, read(row["response"], row["options"])) for row in rows]


@pytest.mark.slow
def test_a_cut_inside_the_first_option_does_not_choose_it(whole):
    draw = random.Random(0)
    answers = []
    for row, answer in whole:
        first = item("A").search(row["response"])
        second = first and item("B").search(row["response"], first.end())
        if second and answer.letter not in (None, "A") and answer.span[0] > second.start():
            answers += [cut_at_random(row, first.end(), second.start(), draw) for _ in range(2)]
    as_first = [answer for answer in answers if answer.letter == "A"]
    assert len(answers) > 1000
    assert len(as_first) <= 0.1 * len(answers)
    assert sum(not answer.doubt for answer in as_first) <= 0.02 * len(answers)


@pytest.mark.slow
def test_a_cut_anywhere_seldom_makes_a_firm_letter_of_its_own(whole):
    """Some are unavoidable, as where "A resposta" is cut after its first letter."""
    draw = random.Random(0)
    made = 0
    for row, answer in whole[::3]:
        cut = cut_at_random(row, 0, len(row["response"]), draw)
        made += not cut.doubt and cut.letter not in (None, answer.letter, answer.first)
    assert made <= 0.004 * len(whole[::3])
