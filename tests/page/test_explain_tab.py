"""The tab that explains a response, in a browser."""

import json
import re

import pytest
from browsing import PAYLOAD, field, paste_over, tab, type_over
from playwright.sync_api import expect

from benchmarks.browser import press

LONG = "Let us count the days, one by one.\n" * 200
HEBREW = "אפשרות A שגויה כי היא מוקדמת מדי. לכן התשובה היא B כי זה היום הבא."
# How far from the left a piece of an element's text is drawn.
LEFT_OF = """(element, piece) => {
  const [walker, range] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), new Range()];
  while (!walker.nextNode().data.includes(piece));
  const at = walker.currentNode.data.indexOf(piece);
  range.setStart(walker.currentNode, at);
  range.setEnd(walker.currentNode, at + piece.length);
  return range.getBoundingClientRect().left;
}"""


def explained(page, response, options=None):
    if options is not None:
        paste_over(page.locator("#explained-options textarea"), options)
    paste_over(page.locator("#explained textarea"), response)
    press(page, "Explain")
    return page.locator("#explain-result")


def test_the_examples(sized):
    result = tab(sized, "Explain a response").locator("#explain-result")
    expect(result.locator(".letter")).to_have_text("C")
    expect(result.locator(".steps")).to_contain_text(re.compile("B from.*not chosen.*thinks again"))
    for example, letters, aside in (
        ("Run-on", ["D", "A", "A"], ["Set aside: another question"]),
        ("Think block", ["B", "A", "A"], ["Set aside: reasoning"]),
        ("Refusal", ["No answer", "no answer", "A"], []),
    ):
        press(sized, example)
        expect(result.locator(".letter, .read")).to_have_text(letters)
        expect(result.locator(".aside-label")).to_have_text(aside)
        expect(result.locator(".stale")).to_be_hidden()


def test_evidence_in_a_long_response_is_in_view(page):
    result = explained(
        tab(page, "Explain a response"), f"😀 {PAYLOAD}\n{LONG}The answer is (E).\n{LONG}"
    )
    expect(result.locator(".letter")).to_have_text("E")  # A paste clears the example's options.
    expect(result.locator(".evidence mark")).to_be_in_viewport()
    expect(result.locator(".response mark")).to_be_in_viewport()
    expect(result.locator(".response")).to_contain_text(PAYLOAD)
    assert page.evaluate("window.ran") is None
    expect(result.locator(".stale")).to_be_hidden()
    paste_over(page.locator("#explained textarea"), "B")
    expect(result.locator(".stale")).to_be_visible()


def test_options_labels_and_several_answers(page):
    tab(page, "Explain a response")
    type_over(page.locator("#explained textarea"), "The answer is (E).")
    result = page.locator("#explain-result")
    expect(result.locator(".stale")).to_be_visible()
    press(page, "Explain")
    expect(result).to_contain_text(re.compile("still the example's.*names E, but there are only 4"))
    explained(page, "The answer is 1 and 3.", "1. red 2. green 3. blue")
    expect(result).to_contain_text("tick “Several answers”")
    page.get_by_role("checkbox", name="Several answers").check()
    press(page, "Explain")
    expect(result.locator(".chosen")).to_have_text(["A (shown as 1) red", "C (shown as 3) blue"])


def test_what_was_typed_outlives_a_reload(page):
    explained(tab(page, "Explain a response"), "It is green.", "red; green")
    expect(page.locator("#explain-result .letter")).to_have_text("B")
    page.reload()
    expect(tab(page, "Explain a response").locator("#explained textarea")).to_have_value(
        "It is green."
    )
    expect(page.locator("#explain-result .chosen")).to_have_text("B green")
    expect(page.locator("#reloaded")).to_be_hidden()


def leftwards(element, *pieces):
    lefts = [element.evaluate(LEFT_OF, piece) for piece in pieces]
    return lefts == sorted(lefts, reverse=True)


@pytest.mark.parametrize("opening", ["", "\u202b", "An English line comes first.\nC: "])
def test_right_to_left_text_keeps_its_order(page, opening):
    result = explained(tab(page, "Explain a response"), opening + HEBREW, "\u202eשני\nשלישי\nרביעי")
    expect(result.locator(".letter")).to_have_text("B")
    for part in (".evidence", ".response"):
        line = result.locator(f"{part} .lines").last
        assert leftwards(line, "אפשרות", "A", "שגויה", "התשובה", "B", "הבא")
    step = result.locator(".steps li", has_text="chosen")
    assert leftwards(step, "chosen", "by", "התשובה", "from")
    assert not re.search(r"u202|[\u202a-\u202e]", result.inner_text())
    expect(page.locator("#explained textarea")).to_have_css("unicode-bidi", "plaintext")


def test_options_as_people_copy_them(page):
    result = explained(
        tab(page, "Explain a response"), "April 4, 2021", "March 3, 2020, April 4, 2021"
    )
    expect(result.locator(".chosen")).to_have_text("B April 4, 2021")
    expect(result.locator(".question")).to_contain_text("split at commas, into 2")
    explained(page, "Tuesday", "Options:\nMonday\nTuesday")
    expect(result.locator(".chosen")).to_have_text("B Tuesday")
    expect(result.locator(".question")).to_have_text("“Options:” was not taken for an option.")


def test_orderings_stay_whole(sized):
    orders = ["(1), (3), (2)", "(3), (1), (2)", "(3), (2), (1)"]
    tab(sized, "Explain a response")
    for write, letter, order in zip(("\n".join, json.dumps), "BC", orders[1:], strict=True):
        result = explained(sized, f"The correct order is {order}.", write(orders))
        expect(result.locator(".chosen")).to_have_text(f"{letter} {order}")
        expect(result.locator(".option")).to_contain_text(orders)


def test_a_copied_prompt_is_read_by_its_labels_or_refused(sized):
    tab(sized, "Explain a response")
    for gap, letter, day in ((" ", "B", "Monday"), ("\t", "A", "Sunday")):
        prompt = f"Which day?\nA{gap}Sunday\nB{gap}Monday\nAnswer:"
        result = explained(sized, f"It is {day}.", prompt)
        expect(result.locator(".chosen")).to_have_text(f"{letter} {day}")
    explained(sized, "It is Monday.", "Which day?\nOptions:\nSunday\nMonday\nAnswer:")
    expect(result.locator(".error")).to_contain_text("Give only the options")
    expect(result.locator(".letter")).to_have_count(0)


def test_a_response_that_was_copied_as_html(sized):
    result = explained(tab(sized, "Explain a response"), "The answer is&nbsp;<b>(D)</b>")
    expect(result.locator(".letter")).to_have_text("D")


def test_typed_options_stay_though_they_equal_the_examples(page):
    options = tab(page, "Explain a response").locator("#explained-options textarea")
    type_over(options, days := options.input_value())
    result = explained(page, "It is Tuesday.")
    expect(result.locator(".chosen")).to_have_text("B Tuesday")
    expect(options).to_have_value(days)
    expect(result.locator(".question")).to_have_count(0)
    press(page, "Run-on")
    expect(result.locator(".letter")).to_have_text("D")
    explained(page, "It is Tuesday.")
    expect(options).to_have_value("")


def test_the_options_own_labels_go_before_earlier_ones(page):
    type_over(field(tab(page, "Explain a response"), "Labels").first, "21")
    result = explained(page, "The answer is 2.", "1. red 2. green")
    expect(result.locator(".chosen")).to_have_text("B (shown as 2) green")
    expect(result.locator(".question")).to_contain_text("“Labels” is unused")


def test_every_part_of_an_answer_and_cascades_evidence_are_marked(page):
    tab(page, "Explain a response").get_by_role("checkbox", name="Several answers").check()
    result = explained(page, f"(A) is correct. (B) is wrong.\n{LONG}(C) is correct.", "x; y; z")
    expect(result.locator(".letter")).to_have_text("AC")
    for part in (".evidence", ".response"):
        expect(result.locator(f"{part} mark")).to_have_text(["A)", "C) is correct"])
    expect(result.locator(".others")).to_contain_text("cascade reads A, by the rule “parentheses”")
    expect(result.locator(".others blockquote")).to_contain_text("(A) is correct. (B)")
    expect(result.locator(".others mark")).to_have_text("A")


def test_the_options_as_they_were_understood_come_before_the_letter(page):
    tab(page, "Explain a response")
    for typed, response, options, letter in (
        (
            "Option A: Tuesday\nOption B: Thursday",
            "It is Thursday.",
            ["A Tuesday", "B Thursday"],
            "B",
        ),
        ("0. red\n1. tan", "It is red.", ["A (shown as 0) red", "B (shown as 1) tan"], "A"),
        ("A. 7:15 A.M. B. 9:30 P.M.", "It is 21:30.", ["A 7:15 A.M.", "B 9:30 P.M."], "B"),
    ):
        result = explained(page, response, typed)
        expect(result.locator(".option, .letter")).to_have_text([*options, letter])
