"""The widget, in a browser."""

import pytest
from browsing import PHONE, field, paste_over, type_over
from helpers import says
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
    expect(result).to_contain_text("100.0%")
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
    press(page, "Are “response” and “reference” headers? Remove them")
    assert typed(page) == [("B", "B")]


def test_a_refused_paste_leaves_the_example(page):
    paste_over(field(page, "Paste rows here"), "1\tSeven\tA")
    expect(page.locator(".said")).to_contain_text("Nothing was pasted")
    press(page, "Compute")
    expect(page.locator("#widget-result")).to_contain_text("66.7%")
    paste_over(field(page, "Paste rows here"), "Seven\tA")
    assert typed(page) == [("Seven", "A")]


def test_a_phone(browser, visit, served):
    if browser.browser_type.name == "firefox":
        pytest.skip("Firefox cannot act as a phone")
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


def test_the_card_has_no_dead_links(sized):
    expect(sized.get_by_role("heading", name="Citation")).to_be_visible()
    expect(sized.get_by_role("heading", name="Manual")).to_have_count(0)
    assert sized.locator(".prose a:not([href^='https://']), .prose img").count() == 0


def paste_column(page, label, *cells):
    paste_over(field(page, label), "".join(f"{cell}\r\n" for cell in cells))


@pytest.mark.parametrize("order", [1, -1])
def test_two_columns_with_their_headers(page, order):
    columns = [("Response 1", "response", "One", "Two"), ("Reference 1", "ground_truth", "D", "C")]
    for column in columns[::order]:
        paste_column(page, *column)
    if order < 0:
        press(page, "Split response 1 into 3 rows")
    assert typed(page) == [("response", "ground_truth"), ("One", "D"), ("Two", "C")]
    press(page, "Are “response” and “ground_truth” headers? Remove them")
    assert typed(page) == [("One", "D"), ("Two", "C")]


@pytest.mark.parametrize("label", ["Response 2", "Reference 2"])
def test_editing_one_cell_of_the_example_leaves_the_others(sized, label):
    before = typed(sized)
    type_over(field(sized, label), "A")
    assert typed(sized)[::2] == before[::2]
    expect(sized.locator(".said")).to_contain_text("still the example's")


def test_a_header_is_removed_from_its_own_column(sized):
    paste_column(sized, "Response 1", "response", *says("ABCD"))
    press(sized, "Split response 1 into 5 rows")
    press(sized, "Is “response” a header? Remove it")
    paste_column(sized, "Reference 1", "gold", *"ABCD")
    press(sized, "Is “gold” a header? Remove it")
    assert typed(sized) == list(zip(says("ABCD"), "ABCD", strict=True))
    press(sized, "Compute")
    expect(sized.locator("#widget-result .headline")).to_have_text("Accuracy: 100.0%")
    expect(sized.get_by_role("status").filter(has_text="Accuracy: 100.0%")).to_have_count(1)


@pytest.mark.parametrize("first", ["The answer is B.\tB", "Tuesday\tB", "B\tB"])
def test_a_real_row_is_never_offered_as_a_header(page, first):
    paste_column(page, "Response 1", first, "C\tC")
    expect(page.locator(".said")).to_contain_text("Pasted into rows 1 to 2")
    expect(page.locator("button.header")).to_be_hidden()


def test_swapped_columns(sized):
    for row, (letter, sentence) in enumerate(zip("ABC", says("ABC"), strict=True), 1):
        type_over(field(sized, f"Response {row}"), letter)
        type_over(field(sized, f"Reference {row}"), sentence)
    press(sized, "Compute")
    expect(sized.locator("#widget-result .error")).to_contain_text("Swap the two columns")


def test_a_response_shows_that_it_has_the_focus(sized):
    field(sized, "Reference 1").click()
    sized.keyboard.press("Shift+Tab")
    expect(field(sized, "Response 1")).to_have_css("outline-style", "solid")
    expect(field(sized, "Response 1")).to_have_css("outline-width", "2px")


def test_references_are_not_pasted_beside_the_examples_responses(page):
    paste_column(page, "Reference 1", "D", "C")
    assert typed(page) == [("", "D"), ("", "C")]


def test_on_a_phone_a_bad_rows_reason_is_beside_its_field(visit, served):
    page = visit(served.local_url, viewport=PHONE)
    paste_column(page, "Response 1", *["One\tA"] * 12, "Two\t7", *["One\tA"] * 12)
    press(page, "Compute")
    expect(page.locator(".typed .error")).to_contain_text("Row 13")
    for each in (page.locator(".typed .error"), field(page, "Reference 13")):
        expect(each).to_be_in_viewport(ratio=0.9)


def test_pasted_rows_take_the_examples_place(page):
    paste_column(page, "Response 1", *(f"The final answer is ({each}).\t{each}" for each in "DC"))
    press(page, "Compute")
    expect(page.locator("#widget-result .headline")).to_have_text("Accuracy: 100.0%")
    paste_column(page, "Response 1", "One\tA")
    expect(page.locator(".said")).to_contain_text("The rows below 1 are as they were.")


def test_plain_lines_become_rows_with_their_references_or_when_asked(page):
    paste_over(field(page, "Response 1"), "One\nTwo\nThree")
    expect(page.get_by_role("button", name="Split response 1 into 3 rows")).to_be_visible()
    paste_over(field(page, "Reference 1"), "D\nC\nB")
    assert typed(page) == [("One", "D"), ("Two", "C"), ("Three", "B")]
    paste_over(field(page, "Response 3"), "Four\n\nFive")
    press(page, "Split response 3 into 2 rows")
    assert typed(page)[2:] == [("Four", "B"), ("Five", "")]
    paste_over(field(page, "Response 1"), "One\nof two lines")
    paste_over(field(page, "Reference 1"), "A\nA")
    assert typed(page)[:2] == [("One\nof two lines", "A"), ("Two", "A")]


def test_one_cell_of_a_spreadsheet(page):
    paste_over(field(page, "Response 1"), '"Two\nlines, ""quoted"""\r\n')
    paste_over(field(page, "Response 2"), '"B"')
    paste_over(field(page, "Response 3"), "Answer\nB")
    assert [text for text, _ in typed(page)] == ['Two\nlines, "quoted"', '"B"', "Answer\nB"]


def test_a_removal_a_paste_and_typing_can_be_undone(page):
    states = [typed(page)]
    field(page, "Remove row 1").dblclick()
    assert typed(page) == states[0][1:]
    expect(field(page, "Remove row 1")).to_be_focused()
    states.append(typed(page))
    paste_column(page, "Response 1", "One\tA", "Two\tB")
    states.append(typed(page))
    type_over(field(page, "Response 2"), "Mine")
    for state in reversed(states):
        press(page, "Undo")
        assert typed(page) == state
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_what_is_typed_in_the_box_is_computed_at_one_click(page):
    type_over(field(page, "Paste rows here"), "The final answer is (A).")
    page.keyboard.insert_text("\tA")
    page.get_by_role("button", name="Compute").click(delay=200)
    expect(page.locator("#widget-result .headline")).to_have_text("Accuracy: 100.0%")
    expect(page.locator("#widget-result .stale")).to_be_hidden()


def test_a_mistake_is_marked_and_in_view(page):
    paste_column(page, "Response 1", *(f"A\t{'K' if n == 250 else 'A'}" for n in range(1, 301)))
    for _ in range(2):
        field(page, "Response 1").scroll_into_view_if_needed()
        press(page, "Compute")
        expect(wrong := field(page, "Reference 250")).to_be_focused()
        expect(wrong).to_have_attribute("aria-invalid", "true")
        expect(wrong).to_be_in_viewport()
    expect(page.locator(".typed .error")).to_contain_text(
        "Row 250: The reference 'K' is beyond J. For more"
    )
    type_over(wrong, "A")
    expect(page.locator("[aria-invalid=true]")).to_have_count(0)


def test_rows_and_choices_outlive_a_reload(page):
    type_over(field(page, "Response 2"), "Mine")
    for name in ("robust", "per sample"):
        page.get_by_role("radio", name=name).check()
    page.wait_for_function("sessionStorage['tram-widget']?.includes('per sample')")
    page.reload()
    expect(field(page, "Response 2")).to_have_value("Mine")
    expect(page.get_by_role("radio", name="robust")).to_be_checked()
    press(page, "Compute")
    expect(page.locator("#widget-result .code")).to_have_text('{"accuracy": [1, 0, 1]}')


def test_a_chosen_radio_button_shows_the_focus(page):
    field(page, "Paste rows here").click()
    page.keyboard.press("Tab")
    expect(page.locator("label:has(:checked:focus)")).to_have_css("outline-style", "solid")


def test_the_api_pages_example_runs(page, served, capsys):
    page.get_by_text("Use via API").click()
    exec(page.locator("pre", has_text="from gradio_client").inner_text(), {})
    assert capsys.readouterr().out.endswith("{'accuracy': 0.6666666666666666}\n")
    [table, *_] = served.get_api_info()["named_endpoints"]["/compute"]["parameters"]
    assert not table["parameter_has_default"]
