import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reader_cases import ALL, CASES, DAYS, FRAGMENTS, KINDS_WITH_NO_ROLE, MIXTURES, SETTINGS

from tram_eval.core.extractors import extract_answer
from tram_eval.core.robust.text.characters import plain_text
from tram_eval.core.robust.words.languages import LANGUAGES
from tram_eval.core.robust.words.roles import role_named


def read(response, options=None, **more):
    return extract_answer(response, "robust", options, **more)


def misread(change=str):
    """Marks that are plain text count only at the very start, so those cases cannot be wrapped."""
    return [
        asked
        for letter, asked in CASES
        if not asked["response"].startswith(("analysis", "thought\n", "Here is my thought", "Ġ"))
        and read(**asked | {"response": change(asked["response"])}).letter != letter
    ]


@pytest.mark.parametrize("case", ALL, ids=lambda case: case.response[:50])
def test_case(case):
    answer = read(**case.asked)
    if case.or_a_doubt:
        assert answer.doubt or answer.letter in (case.letter, None)
    else:
        assert answer.letter == case.letter
    assert case.doubt in (None, answer.doubt, bool(answer.doubt))
    assert case.reason in (None, answer.rule)


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
def test_no_language_has_cues_without_their_vetoes(language):
    kinds = {kind for kind, _ in language.entries()}
    assert kinds >= {"answer", "option", "right", "wrong", "and", "or", "question", "revise"}
    assert kinds & {"not", "not_after"}
    assert all(role_named(kind) is not None for kind in kinds - KINDS_WITH_NO_ROLE)
    letters = {case.letter for case in ALL if case.language == language.name}
    assert letters >= {"B", "C", "AC", None}


def test_the_manual_lists_every_language(root):
    manual = (root / "docs/extractors.md").read_text(encoding="utf-8")
    listed = re.search(r"Tried on real responses(.*?)\n\n", manual, re.S)[1]
    assert set(re.findall(r"[A-Z]\w+", listed)) - {"Tried"} == {each.name for each in LANGUAGES}


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (None, "empty"),
        (" \n", "empty"),
        ("<think>The answer is B, but", "unfinished reasoning"),
        ("The answer is B or C.", "several options"),
        ("Who knows?", "none found"),
        ("<ANSWER>3</ANSWER>", "a number"),
        ("The answer is 3.", "a number"),
        ("The answer is 30.", "none found"),
    ],
)
def test_reasons_for_no_answer(response, reason):
    assert read(response) == (None, reason, None)


@pytest.mark.parametrize(
    ("response", "doubt"),
    [
        ("The answer is B.", None),
        ("The answer is B. So the answer is B.", None),
        ("B. Tuesday", None),
        ("Tuesday", None),
        ("The answer is Tuesday.", None),
        ("Vastaus: B\nPerustelu: A on liian aikaisin.", "no cue"),
        ("The answer is (B).\nNow, combining all the answers:\nThe answer is (A).", None),
        ("The answer is A. The final answer is B.", "conflicting statements"),
        ("C. Wednesday\n\nThe answer is B.", "conflicting statements"),
        ('{"why": "The answer is A.", "answer": "B"}', "conflicting statements"),
        ("The answer is B. But wait, let me check the third case, where we", "cut off"),
        ("So it falls on Tuesday.", None),
        ("One night passes. So it falls on Tuesday.", "inferred from words"),
        ("One night passes. I will provide B.", "no cue"),
        ("Option B is correct. Option A comes a day before it.", "inferred from a discussion"),
        ("Maybe the answer is B.", "a guess"),
        ("Oikea vastaus on B.", "no cue"),
        ("Ответ: В", "ambiguous label"),
        ("The answer is (B) Monday.", "label and text disagree"),
        ("<think>The answer is B.</think>", "only in reasoning"),
        ("Question: When?\nAnswer: B\nQuestion: Where?\nAnswer: A", "several questions"),
    ],
)
def test_doubt(response, doubt):
    answer = read(response, DAYS)
    assert (answer.letter, answer.doubt) == ("B", doubt)
    assert answer == (answer.letter, answer.rule, answer.span)


def test_a_label_that_is_spelled_like_another_option_is_in_doubt():
    assert read("The answer is 2.", ["2", "4"], labels="12").doubt == "label and text disagree"
    assert read("Ответ: B", DAYS, labels="АБВГ")[:1] == ("C",)


def test_letters_run_to_j_or_to_the_last_option():
    assert [read(f"Answer: {letter}").letter for letter in "JK"] == ["J", None]
    assert read("K", [f"{n} days" for n in range(11)]).letter == "K"
    assert read("Answer: 5", DAYS, labels="12345").letter is None


@given(
    st.sampled_from(
        ["{}", "The answer is {}.", "Answer: {}", "I choose {}.", "{} is correct.", "答案是{}。",
         "It takes a day.\n\n{}", "{}\n\nThe rest are late.", "The answer is A. Wait, it's {}."]
    ),
    st.sampled_from(
        ["{}", "({})", "[{}]", "**{}**", "*{}*", "`{}`", "${}$", "**({})**", '"{}"', "<b>{}</b>",
         r"\boxed{{{}}}", r"$\text{{{}}}$", r"\({}\)", "（{}）"]
    ),
    st.sampled_from("ABCD"),
    st.sampled_from([None, DAYS]),
)  # fmt: skip
@settings(max_examples=1100)
def test_markup_does_not_change_the_answer(frame, markup, letter, options):
    assert read(frame.format(markup.format(letter)), options).letter == letter


@pytest.mark.parametrize(
    "labels",
    ["1234", "①②③④", "I,II,III,IV", "АБВГ", "কখগঘ", "أبجد", "ΑΒΓΔ", "PQRS", "ཀཁགང", "აბგდ", "ሀለሐመ"],
)
@pytest.mark.parametrize(
    "frame",
    [
        "{}",
        "({})",
        "Answer: {}",
        "The answer is **{}**.",
        "Vastaus: {}",
        "{}) {}",
        '{{"answer": "{}"}}',
        "<answer>{}</answer>",
    ],
)
def test_any_labels(labels, frame):
    seen = labels.split(",") if "," in labels else labels
    letters = [
        read(frame.format(*pair), DAYS, labels=labels).letter
        for pair in zip(seen, DAYS, strict=True)
    ]
    assert letters == list("ABCD")


WRAPPINGS = {
    "tokens": [
        "<pad> {}</s><pad>",
        "<|im_start|>assistant\n{}<|im_end|>",
        "<bos>{}<eos>",
        "{}<|eot_id|>",
    ],
    "fence": ["```text\n{}\n```", "```markdown\n{}\n```", "```\n{}\n```"],
    "greeting": [
        "Sure!\n\n{}",
        "Great question! Happy to help. {}",
        "¡Claro!\n{}",
        "Hi there!\n{}",
    ],
    "pleasantry": [
        "{}\n\nI hope this helps!",
        "{}\n\nLet me know if you have other questions.",
        "{}\n希望这对你有帮助！",
    ],
    "space": [" \n\t{}", "{}\r\n\n ", "\n\n{}\n\n"],
}


def wrapped(kind, draw):
    line_end = draw.choice(["\n\n", "\r\n", "\n \n\n"]) if kind == "space" else "\n"
    return lambda text: draw.choice(WRAPPINGS[kind]).format(text.replace("\n", line_end))


@pytest.mark.slow
@pytest.mark.parametrize("kind", WRAPPINGS)
def test_wrapping_changes_nothing(kind):
    assert misread(wrapped(kind, random.Random(kind))) == []


def test_wrapping_real_responses(responses):
    rows, draw = responses[::4], random.Random(0)
    letters = [read(row["response"], row["options"]).letter for row in rows]
    for kind in WRAPPINGS:
        again = [read(wrapped(kind, draw)(row["response"]), row["options"]).letter for row in rows]
        assert sum(map(str.__ne__, map(str, letters), map(str, again))) <= len(rows) / 1000, kind


@given(st.randoms(use_true_random=False))
@settings(max_examples=10)
def test_a_text_answer_moves_with_its_option(random):
    for case in ALL:
        if case.in_any_order:
            shuffled = random.sample(case.options, len(case.options))
            chosen = shuffled[ord(read(case.response, shuffled).letter) - ord("A")]
            assert chosen == case.options[ord(case.letter) - ord("A")]


@pytest.mark.slow
@given(MIXTURES, st.sampled_from([None, DAYS]))
@settings(max_examples=600)
def test_the_span_lies_in_the_response(response, options):
    response = "İß " + response  # These change length when their case changes.
    assert len(plain_text(response).lower()) == len(response)
    answer = read(response, options)
    assert (answer.span is None) == (answer.letter is None)
    assert not answer.span or 0 <= answer.span[0] < answer.span[1] <= len(response)


@pytest.mark.parametrize(
    "opening", ["", "İß 😀. ", "<think>A</think>\n", "Sure!\n", "```text\n", "Question: When?\n"]
)
def test_the_span_lies_on_the_evidence(opening):
    for text, evidence in (
        ("The answer is (B). It takes a day.", "answer is (B)"),
        ("So it is Tuesday.", "Tuesday"),
    ):
        assert (opening + text)[slice(*read(opening + text, DAYS).span)] == evidence


@pytest.mark.slow
@given(
    MIXTURES | st.text(),
    st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=4),
    SETTINGS,
)
@settings(max_examples=1000)
def test_no_text_raises(response, options, more):
    letters = read(response, options, **more).letter or ""
    assert set(letters) <= set("ABCDEFGHIJ"[: len(options or more["labels"] or ()) or 10])
    assert more["multiple"] or len(letters) < 2


@pytest.mark.parametrize("filler", ["word ", " ", "*", "(", "1", "\n"])
def test_nothing_is_truncated(filler):
    assert read(f"The answer is (B).\n{filler * 200_000}").letter == "B"
    assert read(f"{filler * 200_000}\nAnswer: C").letter == "C"


@pytest.mark.parametrize(
    ("stratum", "agree", "wrong"),
    [
        ("typical", 0.995, 0),
        ("hard", 0.98, 0.006),
        ("english", 1, 0),
        ("languages", 0.98, 0),
        ("labels", 0.96, 0),
        ("multiple", 0.98, 0),
        ("conflict", 0.98, 0.014),
        ("random", 0.98, 0.01),
        ("unsure", 0.93, 0.02),
    ],
)
def test_agreement_with_the_labels(shared, stratum, agree, wrong):
    lines = (
        line for path in shared.glob("*labelled*.jsonl") for line in path.read_bytes().splitlines()
    )
    rows = [row for row in map(json.loads, lines) if row["stratum"] == stratum]
    asked = ({"labels": row.get("labels"), "multiple": row.get("multiple")} for row in rows)
    letters = [
        read(row["response"], row["options"], **more).letter
        for row, more in zip(rows, asked, strict=True)
    ]
    pairs = [(letter, row["label"]) for letter, row in zip(letters, rows, strict=True)]
    assert sum(ours == label for ours, label in pairs) / len(pairs) >= agree
    assert sum(ours not in (None, label) for ours, label in pairs) / len(pairs) <= wrong
