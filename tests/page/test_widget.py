"""The two tabs that take typed text, in a browser."""

import re

from browsing import PAYLOAD, PHONE, field, paste_over, tab, type_over
from playwright.sync_api import expect

from benchmarks.browser import press

LONG = "Let us count the days, one by one.\n" * 200


def typed(page):
    values = page.locator(".typed textarea, .typed input").evaluate_all(
        "all => all.map(each => each.value)"
    )
    return list(zip(values[::2], values[1::2], strict=True))


def test_one_click_and_real_keys(page):
    result = page.locator("#widget-result")
    press(page, "Compute")
    expect(result).to_contain_text('{"accuracy": 0.6666666666666666}')
    expect(result.locator(".warning").last).to_contain_text(
        "reads a letter in 1 of them, and scores 100.0%"
    )
    expect(result.locator(".stale")).to_be_hidden()
    for _ in range(2):
        press(page, "Add a row")
    field(page, "Response 5").click()
    page.keyboard.type("The final answer is (C).")
    page.keyboard.press("Tab")
    page.keyboard.type("<i>7")
    expect(result.locator(".stale")).to_be_visible()
    press(page, "Compute")
    expect(result).to_contain_text("Row 5: The reference '<i>7' is not a letter")
    type_over(field(page, "Reference 5"), "c")
    press(page, "Compute")
    expect(result.locator("tr").last).to_have_text("5CCrightC")
    expect(result).to_contain_text("75.0%")
    page.get_by_role("radio", name="robust").check()
    expect(result.locator(".stale")).to_be_visible()
    press(page, "Remove row 1")
    press(page, "Compute")
    expect(result.locator("tr").last).to_have_text("4CCright")
    expect(result.locator(".stale")).to_be_hidden()


def test_pasting(page):
    paste_over(field(page, "Response 2"), 'One\tA\r\n"Two\nlines, ""quoted"""\tB\r\n\tC\r\n')
    assert typed(page)[1:] == [("One", "A"), ('Two\nlines, "quoted"', "B"), ("", "C")]
    paste_over(field(page, "Response 1"), text := "Steps:\n1.\tcount the days\nSo B")
    paste_over(field(page, "Reference 1"), "D\nC")
    assert typed(page)[:2] == [(text, "D"), ("One", "C")]
    paste_over(field(page, "Paste rows here"), "Five\nSix\tA")
    assert typed(page)[4:] == [("Five", ""), ("Six", "A")]
    paste_over(field(page, "Paste rows here"), "1\tSeven\tA")
    expect(page.locator(".said")).to_contain_text("Nothing was pasted")
    press(page, "Clear all rows")
    paste_over(field(page, "Paste rows here"), "response\treference\nB\tB")
    assert typed(page) == [("B", "B")]


def test_a_refused_paste_leaves_the_example(page):
    paste_over(field(page, "Paste rows here"), "1\tSeven\tA")
    expect(page.locator(".said")).to_contain_text("Nothing was pasted")
    press(page, "Compute")
    expect(page.locator("#widget-result")).to_contain_text("66.7%")
    paste_over(field(page, "Paste rows here"), "Seven\tA")
    assert typed(page) == [("Seven", "A")]


def test_a_phone(visit, served):
    page = visit(served.local_url, viewport=PHONE, has_touch=True, is_mobile=True)
    paste_over(field(page, "Response 1"), LONG)
    assert field(page, "Response 1").bounding_box()["height"] < PHONE["height"] / 4
    press(page, "Add a row")
    field(page, "Reference 4").tap()
    page.keyboard.type("D")
    page.get_by_role("button", name="Compute").tap()
    expect(page.locator("#widget-result .headline")).to_have_text("Accuracy: 25.0%")
    expect(page.locator("#widget-result .headline")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_the_card_has_no_dead_links(page):
    expect(page.get_by_role("heading", name="Citation")).to_be_visible()
    expect(page.get_by_role("heading", name="Manual")).to_have_count(0)
    assert page.locator(".prose a:not([href^='https://']), .prose img").count() == 0


def explained(page, response, options=None):
    if options is not None:
        paste_over(page.locator("#explained-options textarea"), options)
    paste_over(page.locator("#explained textarea"), response)
    press(page, "Explain")
    return page.locator("#explain-result")


def test_the_examples(page):
    result = tab(page, "Explain a response").locator("#explain-result")
    expect(result.locator(".letter")).to_have_text("C")
    expect(result.locator(".steps")).to_contain_text(re.compile("B from.*stands.*thinks again"))
    for example, letters, aside in (
        ("Run-on", ["D", "A", "A"], ["Set aside: another question"]),
        ("Think block", ["B", "A", "A"], ["Set aside: reasoning"]),
        ("Refusal", ["No answer", "no answer", "A"], []),
    ):
        press(page, example)
        expect(result.locator(".letter, .read")).to_have_text(letters)
        expect(result.locator(".aside-label")).to_have_text(aside)
        expect(result.locator(".stale")).to_be_hidden()


def test_evidence_in_a_long_response_is_in_view(page):
    result = explained(
        tab(page, "Explain a response"), f"😀 {PAYLOAD}\n{LONG}The answer is (E).\n{LONG}"
    )
    expect(result.locator(".letter")).to_have_text("E")  # A paste clears the example's options.
    expect(result.locator("blockquote mark")).to_be_in_viewport()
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
    type_over(field(page, "Response 2"), "Mine")
    explained(tab(page, "Explain a response"), "It is green.", "red; green")
    expect(page.locator("#explain-result .letter")).to_have_text("B")
    page.reload()
    expect(field(page, "Response 2")).to_have_value("Mine")
    expect(tab(page, "Explain a response").locator("#explained textarea")).to_have_value(
        "It is green."
    )
    expect(page.locator("#explain-result .chosen")).to_have_text("B green")
    expect(page.locator("#reloaded")).to_be_hidden()
