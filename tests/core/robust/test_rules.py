"""The table of rules, where they are looked for, and what is remembered."""

import functools
import gc
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reader_cases import CASES, DAYS, KINDS_WITH_NO_ROLE, MIXTURES, SETTINGS

from tram_eval.core.inputs import as_labels, as_options
from tram_eval.core.robust import decide, reader
from tram_eval.core.robust.reply import Trace
from tram_eval.core.robust.rules import scopes, table
from tram_eval.core.robust.rules.table import Tier
from tram_eval.core.robust.rules.triggers import Triggers, trigger_of
from tram_eval.core.robust.words import roles
from tram_eval.core.robust.words.languages import LANGUAGES

TIERS = (*decide.TIERS, table.AFTERWARDS)
RULES = [
    rule for tier in TIERS if tier not in (table.STATED_TEXT, table.GUESSED) for rule in tier.rules
]


def reading(response, options=None, labels=None, multiple=False, trace=None):
    answer = reader.read_robust(response, as_options(options), as_labels(labels), multiple, trace)
    return *answer, answer.doubt


def traced(asked):
    return reading(**asked, trace=Trace())


def in_whole(asked):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "by_last_sentence", lambda *_: None)
        return traced(asked)


@functools.cache
def usual_readings():
    return [(asked, in_whole(asked)) for _, asked in CASES]


def is_needed(monkeypatch, change):
    """Whether some case gets another letter or another doubt once each rule is changed."""
    usual_readings()
    monkeypatch.setattr(reader, "by_last_sentence", lambda *_: None)
    for tier in TIERS:
        monkeypatch.setattr(tier, "rules", list(map(change, tier.rules)))
    return any(traced(asked)[::3] != usual[::3] for asked, usual in usual_readings())


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_rule_is_needed(monkeypatch, rule):
    silent = rule._replace(find=lambda _: [])
    assert is_needed(monkeypatch, lambda each: silent if each.find is rule.find else each)


@pytest.mark.slow
@pytest.mark.parametrize("veto", dict.fromkeys(veto for rule in RULES for veto in rule.vetoes))
def test_each_veto_is_needed(monkeypatch, veto):
    assert is_needed(
        monkeypatch,
        lambda rule: rule._replace(vetoes=tuple(each for each in rule.vetoes if each is not veto)),
    )


def test_no_two_roles_share_a_code():
    codes = [code for name, code in vars(roles.Role).items() if name.isupper()]
    assert len(set(codes)) == len(codes) - 1  # CARDINALS is another name for NUMBER.


def test_every_role_of_a_word_can_be_looked_for():
    names = {kind for language in LANGUAGES for kind, _ in language.entries()}
    for name in names - KINDS_WITH_NO_ROLE - {"word", "filler", "cardinals"}:
        assert trigger_of(roles.grammar(f"{name} (label)")).roles == roles.roles_named(name)


@pytest.mark.parametrize("place", [1, 4])
@pytest.mark.parametrize(
    ("pattern", "sentence"),
    [
        ("(label) word passing", "Van B came after lunch."),
        ("explanation about (label)", "There is a reason for B today."),
        ("(label) word because", "Wagen B kam denn die Antwort fehlt."),
    ],
)
def test_a_new_rule_fires_whatever_its_words(monkeypatch, place, pattern, sentence):
    response = f"The post is slow in the winter months. {sentence} Snow lay on all the roads."
    assert reading(response, DAYS)[1] != "new"
    tiers, new = list(decide.TIERS), table.rule("new", pattern, [])
    title, rules, scope = tiers[place].title, tiers[place].rules, tiers[place].scope
    tiers[place] = Tier(title, scope, *rules, new)
    monkeypatch.setattr(reader, "TIERS", tiers)
    monkeypatch.setattr(decide, "TIERS", tiers)
    assert reading(response, DAYS, trace=(trace := Trace()))[:2] == ("B", "new")
    assert ("new", "B", None) in [(each.rule, each.letters, each.veto) for each in trace.candidates]


def test_passing_over_sentences_changes_no_letter(monkeypatch):
    usual_readings()
    monkeypatch.setattr(scopes, "may_name", lambda *_: True)
    monkeypatch.setattr(Triggers, "_is_worded", lambda *_: True)
    assert [asked for asked, usual in usual_readings() if traced(asked)[0] != usual[0]] == []


@pytest.mark.slow
def test_what_is_passed_over_after_a_choice_changes_no_reading(monkeypatch):
    draw = random.Random(0)
    english = [asked for _, asked in CASES if asked["response"].isascii()]
    pairs = ((draw.choice(english), draw.choice(english)) for _ in range(3000))
    joined = [a | {"response": f"{a['response']}\n\n{b['response']}"} for a, b in pairs]
    cut = [each | {"response": each["response"][: -draw.randint(1, 30)]} for each in joined[::3]]
    asked = [each for _, each in CASES] + joined + cut
    usual = [reading(**each) for each in asked]
    monkeypatch.setattr(scopes, "may_stop_on_a_label", lambda *_: True)
    assert [each for each, was in zip(asked, usual, strict=True) if reading(**each) != was] == []


ENDINGS = [". The answer is (B).", "\nAnswer: C", '", "answer": "D"}', "。答案是A。", "\nAnswer: 2"]


@pytest.mark.slow
@given(MIXTURES, st.sampled_from(ENDINGS), SETTINGS)
@settings(max_examples=400)
def test_neither_a_trace_nor_starting_from_the_end_changes_a_reading(opening, ending, more):
    asked = {"response": opening + ending, "options": DAYS} | more
    assert reading(**asked) == traced(asked)
    assert reading(**asked)[::3] == in_whole(asked)[::3]


@pytest.mark.slow
def test_what_is_remembered_holds_for_other_options():
    lists = [each for *_, asked in CASES[::200] if len(each := asked["options"] or ()) == 4]
    lists += [["C", "B", "A", "D"], ["B cells", "both A and B", "(C)", "c. 505"]]
    for _, asked in CASES:
        for options in {tuple(each) for each in lists}:
            other = asked | {"options": options, "labels": None}
            assert reading(**other)[::3] == in_whole(other)[::3]


def test_starting_from_the_end_in_real_responses(responses):
    asked = [{"response": row["response"], "options": row["options"]} for row in responses[::8]]
    assert [reading(**each)[::3] for each in asked] == [in_whole(each)[::3] for each in asked]


@pytest.mark.slow
def test_memory_is_bounded_over_distinct_labels():
    def held(numbers):
        for n in numbers:
            assert (
                reading(f"Which is it? The answer is Q{n}.", DAYS[:2], [f"P{n}", f"Q{n}"])[0] == "B"
            )
        gc.collect()
        return len(gc.get_objects())

    before = held(range(600))
    # The largest caches are still filling, by two small objects a row.
    assert held(range(600, 1200)) - before < 3 * 600
