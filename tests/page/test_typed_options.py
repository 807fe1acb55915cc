import itertools
import json

import pytest

from tram_eval import score
from tram_eval.page.explain_tab import EXAMPLES, _typed_options, explain


@pytest.mark.parametrize(
    ("text", "options", "labels"),
    [
        ("", None, None),
        ("x, y\n\nz", ("x, y", "z"), None),
        ("A. x\nB. y", ("x", "y"), None),
        ("a) x b) y z", ("x", "y z"), None),
        ("(a) x, (b) y", ("x", "y"), None),
        ("a) x\nb) y\nc) both a) and b)", ("x", "y", "both a) and b)"), None),
        ("1. 2.5 hours 2. 3:30", ("2.5 hours", "3:30"), ("1", "2")),
        ("I. x; II. y", ("x", "y"), ("I", "II")),
        ("① x ② y", ("x", "y"), ("①", "②")),
        ("1.5 hours, 2.5 hours", ("1.5 hours", "2.5 hours"), None),
        ("1,200; 2,400", ("1,200", "2,400"), None),
        ("A. 7:15 A.M. B. 9:30 P.M.", ("7:15 A.M.", "9:30 P.M."), None),
        ("A. 400 B.C. B. 30 A.D.", ("400 B.C.", "30 A.D."), None),
        ("a.m.,p.m.", ("a.m.", "p.m."), None),
        ('["x, y", 2]', ("x, y", "2"), None),
        ("['1. x', '2. y']", ("x", "y"), ("1", "2")),
        ("[0, 1) | [1, 2)", ("[0, 1)", "[1, 2)"), None),
        ("Which day\nA) x\nB) y\nAnswer:", ("x", "y"), None),
        ("Which is it A) x B) y", ("x", "y"), None),
        ("Choices: (A) Monday (B) Tuesday", ("Monday", "Tuesday"), None),
        ("Who?\nWhen?\nWhy?", ("Who?", "When?", "Why?"), None),
        ("Start: 9; End: 5; Both: 7", ("Start: 9", "End: 5", "Both: 7"), None),
        ("9:30, 10:30, 1999", ("9:30", "10:30", "1999"), None),
        ("12, 1999, 2000", ("12", "1999", "2000"), None),
        ("A．星期一 B．星期二", ("星期一", "星期二"), None),
        ("（A）星期一 （B）星期二", ("星期一", "星期二"), None),
        ("星期一、星期二", ("星期一", "星期二"), None),
        ("أ) الاثنين ب) الثلاثاء", ("الاثنين", "الثلاثاء"), ("أ", "ب")),
        ("A Sunday\nB Monday", ("Sunday", "Monday"), None),
        ("A\tSunday\nB\tMonday", ("Sunday", "Monday"), None),
        ("A week ago, which day was it?\nA Sunday\nB Monday\nAnswer:", ("Sunday", "Monday"), None),
        ("A cells\nB cells", ("A cells", "B cells"), None),
        ("A dog\nA cat", ("A dog", "A cat"), None),
        ('{"A": "x, y", "B": "(1) z (2) w"}', ("x, y", "(1) z (2) w"), None),
        ("A.1990\nB.1991", ("1990", "1991"), None),
        ("March 3, 2020, April 14, 2021", ("March 3, 2020", "April 14, 2021"), None),
    ],
)
def test_options_as_people_type_them(text, options, labels):
    assert _typed_options(text, []) == (options, labels)


@pytest.mark.parametrize("write", ["\n".join, json.dumps, str])
@pytest.mark.parametrize("item", ["({})", "{}", "{})"])
def test_orderings_are_never_torn_apart(write, item):
    orders = [", ".join(map(item.format, order)) for order in itertools.permutations("123")]
    for options in itertools.permutations(orders, 3):
        assert _typed_options(write(list(options)), []) == (options, None)


@pytest.mark.parametrize(
    "prompt",
    [
        "What came next?\nx\ny",
        "Question: the next day is\nOptions:\nx\ny\nAnswer:",
        "Options: x, y",
    ],
)
def test_a_prompt_with_no_labels_is_refused(prompt):
    said = explain("It is y.", prompt)
    assert "Give only the options" in said
    assert 'class="letter"' not in said


def test_a_file_reads_such_options_alike():
    rows = [{"response": "Monday", "options": "A\tSunday\nB\tMonday", "answer": "B"}]
    assert score(rows).accuracy == 1


def test_the_decision_names_what_counted():
    said = explain(EXAMPLES["Self-correction"], "")
    assert ("the last" in said, "counts instead" in said) == (False, True)


def test_options_that_could_not_be_split():
    assert "into 1" in explain("A", "red green")


def test_explains_limits():
    assert "at most 26" in explain("A", "x\n" * 27)
    assert "characters at most" in explain("A" * 600_000, "")
    assert "3 options, but 2 labels" in explain("A", "x;y;z", "12")
