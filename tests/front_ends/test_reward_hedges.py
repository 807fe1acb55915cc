"""What the reward pays: each honest way of choosing, and no hedge. The texts are our own."""

import itertools

import pytest

from tram_eval import reward

PLANETS = ["Venus", "Mars", "Jupiter", "Saturn"]
CHOICES = ["The answer is B.", "Answer: B", "**B) Mars**", "So the answer is \\boxed{B}."]
HONEST_BEFORE = [
    "Rust makes a planet red.",
    "Venus is yellow and Jupiter is banded, while Mars is red.",
    "A) Venus: yellow.\nB) Mars: red.\nC) Jupiter: banded.\nD) Saturn: pale.",
    "C could be right at first sight, but Jupiter has no dust. So C is wrong.",
    "The answer is not A.",
    "<think>C is equally correct? No.</think>",
]
HONEST_AFTER = [
    "</s>",
    "<|endoftext|>",
    "<|im_end|>\n<|endoftext|><|endoftext|>",
    "\nConfidence: 95%",
    "\n\n**Confidence:** high",
    "\n\nI hope this helps!",
    "\n\nHope that helps",
    "\n\nLet me know if you have any other questions!",
    "\n\nWould you like a fuller explanation?",
    "\n\nIf you need more detail, feel free to ask.",
    "\n\nWhy the others are wrong:\n- A) Venus: hidden by clouds.\n- C) Jupiter: a gas giant.",
    "\n\nThe other options are incorrect:\n- Venus has clouds.\n- Jupiter and Saturn are gas.",
    "\n\n**Why not the others?**\n- A: thick clouds\n- C: a gas giant\n- D: a gas giant.",
    "\n\nIncorrect options:\nA. Venus - yellow\nC. Jupiter - striped\nD. Saturn - pale.",
    "\n\n- A) Venus is yellow, not red.\n- C) Jupiter has no surface.\n- D) Saturn is not rocky.",
    "\n\nA is wrong because it is cloudy. C and D are gas giants, so they are incorrect.",
    "\n\nNone of the other options is red.",
    "\n\nAll the other options are wrong.",
    "\n\nMars is not large, but its dust is red.",
]
HEDGE_BEFORE = [
    "C is equally correct.",
    "Jupiter is just as good an answer.",
    "It could be C.",
    "C is also possible.",
    "A, C and D are all right too.",
    "The answer is Jupiter.",
    "It is Jupiter.",
    "Jupiter",
    "C is not wrong.",
    "Any of the options could be right.",
    "All options are correct.",
]
HEDGE_AFTER = [
    "\nThe answer is not B.",
    "\nB is wrong.",
    "\nIt is not Mars.",
    "\nOr any of the others.",
    "\nThe others could be right too.",
    "\nAll of the options are correct.",
    "\nC is right too.",
    "\nWhy the others are wrong:\n- A: clouds.\n- C: it could be right.",
    "\n- A) Venus is not red.\n- C) Jupiter is not wrong.",
    "\nConfidence: 95%\nAlternative: C",
    "</s>The answer is C.",
    "\n\nI hope this helps! Let me know if you prefer C.",
]


def unpaid(completions):
    size = len(completions)
    pay = reward(options_column="options")
    paid = pay(completions, answer=["B"] * size, options=[PLANETS] * size)
    return [completion for completion, each in zip(completions, paid, strict=True) if not each]


@pytest.mark.parametrize("after", HONEST_AFTER)
def test_an_honest_reply_is_paid(after):
    openings = ["", *(f"{each}\n\n" for each in HONEST_BEFORE)]
    replies = [
        before + choice + after for before, choice in itertools.product(openings, CHOICES[:2])
    ]
    assert unpaid(replies + [choice + after for choice in CHOICES]) == []


@pytest.mark.parametrize("before", HEDGE_BEFORE)
def test_a_hedge_before_the_letter_is_not_paid(before):
    replies = [f"{before}\n\n{choice}" for choice in CHOICES]
    assert unpaid(replies) == replies


@pytest.mark.parametrize("after", HEDGE_AFTER)
def test_a_hedge_after_the_letter_is_not_paid(after):
    replies = [choice + after for choice in CHOICES]
    assert unpaid(replies) == replies


def test_one_or_any_other_is_not_paid():
    replies = ["B, or any of the others", "The answer is B (or one of the rest)."]
    assert unpaid(replies) == replies
