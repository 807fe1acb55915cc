import pytest

from tram_eval.page.explain import explain
from tram_eval.page.typed_options import understood


@pytest.mark.parametrize(
    ("text", "options", "labels"),
    [
        ("", None, None),
        ("x, y\n\nz", ("x, y", "z"), None),
        ("A. x\nB. y", ("x", "y"), None),
        ("a) x b) y z", ("x", "y z"), ("a", "b")),
        ("(a) x, (b) y", ("x", "y"), ("a", "b")),
        ("a) x\nb) y\nc) both a) and b)", ("x", "y", "both a) and b)"), ("a", "b", "c")),
        ("1. 2.5 hours 2. 3:30", ("2.5 hours", "3:30"), ("1", "2")),
        ("I. x; II. y", ("x", "y"), ("I", "II")),
        ("① x ② y", ("x", "y"), ("①", "②")),
        ("1.5 hours, 2.5 hours", ("1.5 hours", "2.5 hours"), None),
        ("1,200; 2,400", ("1,200", "2,400"), None),
        ("a.m.,p.m.", ("a.m.", "p.m."), None),
        ('["x, y", 2]', ("x, y", "2"), None),
        ("['1. x', '2. y']", ("x", "y"), ("1", "2")),
        ("[0, 1) | [1, 2)", ("[0, 1)", "[1, 2)"), None),
    ],
)
def test_options_as_people_type_them(text, options, labels):
    assert understood(text) == (options, labels)


def test_explains_limits():
    assert "at most 26" in explain("A", "x\n" * 27)
    assert "characters at most" in explain("A" * 600_000, "")
    assert "3 options, but 2 labels" in explain("A", "x;y;z", "12")
