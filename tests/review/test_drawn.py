"""A drawn review, and the estimate that it gives."""

import random
import re
from collections import Counter
from dataclasses import replace
from functools import partial

import pandas as pd
import pytest
from helpers import cli, read_lines, write_lines, write_run
from statsmodels.stats.inter_rater import cohens_kappa

from benchmarks.coverage import exact, made_up, try_out
from tram_eval import compare, score
from tram_eval.errors import DataError, UsageError
from tram_eval.review import sampling
from tram_eval.scoring.digest import Digest, ReviewSample, SamplingInfo

DAYS = ["Monday", "Tuesday", "Friday"]
# Each response, with what it really chose. B is right, and the rules misread the last two.
MEANS = {
    "The answer is (B).": "B",
    "The answer is (A).": "A",
    "The answer is (B).\n\nFinal Answer: The answer is (C).": "C",
    "The day after the first.": "B",
    "The answer is (B). Only joking, the last one.": "C",
}


def responses(*times):
    texts = [text for text, count in zip(MEANS, times, strict=False) for _ in range(count)]
    return random.Random(0).sample(texts, len(texts))


def saved(path, texts, **columns):
    more = {"options": [DAYS] * len(texts), "question": ["Which day?"] * len(texts)}
    return write_run(path, texts, "B" * len(texts), **more | columns)


@pytest.fixture
def run(tmp_path):
    """By rule 50% are right, and truly 59%."""
    return saved(tmp_path / "run.jsonl", responses(490, 340, 60, 100, 10))


def filled(path):
    return [row | {"correction": MEANS[row["response"]]} for row in read_lines(path)]


def drawn(run, size, **flags):
    path = (run[0] if isinstance(run, list) else run).with_name("review.jsonl")
    (compare if isinstance(run, list) else score)(run, review=path, review_size=size, **flags)
    return filled(path)


def test_the_draw_is_seeded_and_favours_the_unsure(run):
    rows = drawn(run, 100)
    kinds = Counter(row["response"] for row in rows)
    assert (len(rows), kinds["The day after the first."]) == (100, 17)
    write_lines(run, read_lines(run)[::-1])
    assert drawn(run, 100, seed=0) == rows
    assert {row["id"] for row in drawn(run, 100, seed=1)} != {row["id"] for row in rows}


def test_it_is_blind(run, tmp_path):
    rows = drawn(run, 100)
    assert set().union(*rows) == {
        *("id", "sample", "question", "options", "response", "correction", "reviewer"),
        *("instructions", "digest", "draw", "seal"),
    }
    assert len({row["draw"][:9] for row in rows}) == 100
    assert "last choice counts" in rows[0]["instructions"]
    other = write_lines(tmp_path / "b.jsonl", [row | {"reference": "A"} for row in read_lines(run)])
    assert drawn(other, 100) == rows


def test_the_estimate(run):
    report = score(run, corrections=drawn(run, 200))
    audit, (low, high) = report.audit, report.audit.reading_interval
    assert (audit.checked, audit.by_rule) == (200, pytest.approx(0.5))
    assert audit.accuracy == pytest.approx(0.59, abs=0.015)
    assert audit.confidence_interval[0] < low < 0.59 < high < audit.confidence_interval[1]
    assert high - low < 0.06
    assert not any("doubtful" in each for each in report.warnings)
    assert score(run).audit is None


@pytest.mark.parametrize("style", ["table", "markdown", "latex", "json"])
def test_every_format_has_it(run, style):
    review = write_lines(run.with_name("done.jsonl"), drawn(run, 200))
    shown = cli("score", run, "--corrections", review, "--format", style).stdout
    assert (
        '"checked": 200'
        if style == "json"
        else "estimated from a review of 200 of the 1,000 responses"
    ) in shown


def test_an_interval_where_nothing_was_misread(tmp_path):
    run = saved(tmp_path / "a.jsonl", responses(500, 500))
    audit = score(run, corrections=drawn(run, 100)).audit
    assert (audit.changed, audit.accuracy) == (0, 0.5)
    assert audit.reading_interval == pytest.approx((0.471, 0.529), abs=0.003)


@pytest.mark.slow
@pytest.mark.parametrize(
    "columns",
    [
        {},
        {"task": ["nli"] * 90 + ["causality"] * 10},
        {"id": [0] * 40 + list(range(1, 61)), "sample": range(100)},
    ],
)
def test_the_estimate_has_the_headlines_weights(tmp_path, columns):
    run = saved(tmp_path / "a.jsonl", responses(30, 30, 10, 20, 10), **columns)
    whole = score(run, corrections=drawn(run, 5000))
    truth, audit = whole.headline, whole.audit
    assert (audit.checked, audit.changed) == (100, 30)
    assert (audit.accuracy, *audit.reading_interval) == (truth.accuracy,) * 3
    assert audit.confidence_interval == pytest.approx(truth.confidence_interval)
    assert audit.by_rule == pytest.approx(score(run).headline.accuracy)
    estimates = [score(run, corrections=drawn(run, 40, seed=n)).audit.accuracy for n in range(40)]
    assert sum(estimates) / 40 == pytest.approx(truth.accuracy, abs=0.025)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["r.csv", "r.xlsx"])
def test_it_survives_a_spreadsheet_and_another_reader(run, tmp_path, name):
    expected = score(run, corrections=drawn(run, 200)).audit
    score(run, review=(path := tmp_path / name), review_size=200)
    kind = "csv" if name.endswith("csv") else "excel"
    table = getattr(pd, f"read_{kind}")(path).sort_values("response")
    table["correction"] = table["response"].map(MEANS)
    getattr(table, f"to_{kind}")(path, index=False)
    assert score(run, corrections=path).audit == expected
    poor = score(run, corrections=path, extractor="strict").audit
    assert poor.by_rule == pytest.approx(0)
    assert poor.reading_interval[0] < 0.59 < poor.reading_interval[1]


def test_no_estimate_with_rows_missing(run):
    rows = drawn(run, 50)
    report = score(run, corrections=[rows[0] | {"correction": ""}, *rows[3:], rows[-1]])
    assert (report.audit, report.corrected) == (None, 9)
    assert report.warnings[0].startswith("3 of the 50 drawn rows are missing")
    write_lines(run, [*read_lines(run), {"id": "new", "response": "B", "reference": "B"}])
    assert (
        "No review was drawn from this run's 1,001 rows" in score(run, corrections=rows).warnings[0]
    )


def test_all_bad_corrections_are_told_at_once(run):
    rows = drawn(run, 50)
    changes = [{"correction": "Z"}, {"digest": "x"}, {"draw": rows[9]["draw"]}, {"id": "-5"}]
    rows[:4] = [row | change for row, change in zip(rows, changes, strict=False)]
    path = write_lines(run.with_name("bad.jsonl"), rows)
    lines = cli("score", run, "--corrections", path, exit_code=1).stderr.splitlines()
    assert sorted(line.split("line ")[1][0] for line in lines) == list("1234")
    with pytest.raises(DataError, match=r"another row's.*impossible"):
        score(run, corrections=path)


def test_later_rounds_lose_nothing(run, tmp_path):
    first = drawn(run, 50)
    audit = score(run, corrections=first, review=(full := tmp_path / "full.csv")).audit
    assert score(run, corrections=full).audit == audit
    score(run, corrections=first, review=(more := tmp_path / "more.jsonl"), review_size=150)
    assert sum(bool(row["correction"]) for row in read_lines(more)) == 50
    assert score(run, corrections=filled(more)).audit.checked == 150


@pytest.mark.slow
def test_which_differences_survive(run, tmp_path):
    runs = [
        run,
        saved(tmp_path / "lucky.jsonl", responses(590, 410)),
        saved(tmp_path / "weak.jsonl", responses(300, 700)),
    ]
    assert compare(runs).pairs[0].p_value < 0.001
    rows = drawn(runs, 200)
    assert Counter(row["run"] for row in rows) == {"run": 200, "lucky": 200, "weak": 200}
    result = compare(dict(zip("xyz", runs, strict=True)), corrections=rows)
    assert [pair.audit.survives for pair in result.pairs] == [False, True, True]
    assert "points ahead of z. That survives the uncertainty" in repr(result)
    alone = score(run, corrections=rows)
    assert alone.audit == result.runs[0].audit
    assert "taken to be for other runs" in alone.warnings[-1]


def test_runs_are_estimated_on_the_questions_that_they_share(run, tmp_path):
    kept = [row for row in read_lines(run) if "first" not in row["response"]]
    runs = [run, write_lines(tmp_path / "part.jsonl", kept)]
    rows = drawn(runs, 200, missing="skip")
    audit = compare(runs, missing="skip", corrections=rows).runs[0].audit
    assert audit.accuracy == pytest.approx(490 / 900, abs=0.015)


def test_a_stored_ticket_keeps_its_meaning():
    digest = Digest.parse("r5f4e169aeda3-93d8cd29c940")
    stored = "tacbc43f5af7d0ad6915ae1ada37aec1dddfeb2d4e36bd28f"
    assert SamplingInfo.parse(stored, digest) == SamplingInfo(
        ReviewSample(7, 200, 12_032), 3, 0.125
    )


@pytest.mark.parametrize("flags", [{"review_size": 5}, {"review_size": 0, "review": "r.csv"}])
def test_a_bad_size(run, flags):
    with pytest.raises(UsageError):
        score(run, **flags)


@pytest.mark.parametrize(("doubtful", "is_advised"), [(300, False), (301, True)])
def test_a_long_review_points_to_the_draw(tmp_path, doubtful, is_advised):
    run = saved(tmp_path / "a.jsonl", responses(700, 0, doubtful))
    assert ("--review-size 200" in cli("score", run).stderr) == is_advised


@pytest.mark.parametrize("seed", range(30))
def test_quotas_add_up_and_leave_no_row_without_a_chance(seed):
    chance = random.Random(seed)
    sizes = {
        sampling.Cell(stratum, 1 + "abcde".index(stratum), task): chance.choice([1, 2, 30, 5000])
        for stratum in chance.sample("abcde", 4)
        for task in chance.sample("xyz", 2)
    }
    wanted = chance.choice([1, 2, 7, 50, 10**6])
    quotas = sampling.quotas(sizes, wanted, chance)
    assert sum(each.rows for each in quotas.values()) == min(wanted, sum(sizes.values()))
    for cell, quota in quotas.items():
        assert 0 < quota.chance <= 1
        assert abs(quota.rows - quota.chance * sizes[cell]) < 1


@pytest.mark.slow
def test_the_interval_covers():
    trials = try_out(made_up(0.02, is_even=False), 200, times=100)
    assert trials.covered >= 0.93
    assert abs(trials.bias) < 0.005
    assert trials.width < trials.plain_width / 2


def test_the_gap_to_a_harness_adds_up(tmp_path):
    texts = [*"BBBA", "", "", "B", "A"]
    columns = {"pred": [None, None, "A", "B", "B", "A", "B", None], "sample": range(8)}
    report = score(saved(tmp_path / "a.jsonl", texts, id=[0, 0, *range(1, 7)], **columns))
    check = report.check
    assert (check.only_ours_right, check.only_theirs_right, check.their_accuracy) == (2, 1, 3 / 7)
    assert check.gap == {"only_ours": 1 / 7, "only_theirs": -1 / 7, "differ": 0}
    assert report.accuracy - check.their_accuracy == pytest.approx(sum(check.gap.values()))
    assert "its score is 42.9%, and ours 42.9%" in repr(report)


@pytest.mark.parametrize(
    ("letters", "guesses"), [("ABC" * 20, True), ("BBA" * 20, False), ("ABC", False)]
)
def test_a_harness_that_guesses(tmp_path, letters, guesses):
    texts = ["Let us count the days of the week one by one, and so we come to the"] * len(letters)
    report = score(saved(tmp_path / "a.jsonl", texts, pred=letters))
    assert report.unanswered_reasons == {"broke off": len(letters)}
    assert ("appears to guess" in repr(report)) == guesses


def test_a_later_review_keeps_the_drawn_rows_that_are_still_blank(run, tmp_path):
    score(run, review=(first := tmp_path / "first.jsonl"), review_size=20)
    score(run, corrections=first, review=(later := tmp_path / "later.jsonl"))
    draws = ({row.get("draw") for row in read_lines(path)} - {None} for path in (first, later))
    assert next(draws) == next(draws)


@pytest.mark.parametrize("misread", [0, 20, 44, 52, 60, 66, 100, 400, 1200])
def test_the_interval_covers_rare_misreadings_that_go_one_way(misread):
    assert exact(4000, 200, misread, 0) >= 0.94


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_draw_is_from_the_rows_that_are_compared(tmp_path, seed):
    texts = ["The day after the first."] * 5 + ["The answer is (B)."] * 595
    runs = [saved(tmp_path / "long.jsonl", texts), saved(tmp_path / "short.jsonl", texts[:20])]
    rows = drawn(runs, 50, seed=seed, missing="skip")
    assert {int(row["id"]) for row in rows} == set(range(20))
    for report in compare(runs, missing="skip", corrections=rows).runs:
        assert (report.audit.checked, report.audit.reading_interval) == (20, (1, 1))


def test_a_draw_from_a_whole_run_says_nothing_of_a_small_part(run, tmp_path):
    short = write_lines(tmp_path / "short.jsonl", read_lines(run)[:20])
    result = compare(run, short, missing="skip", corrections=drawn(run, 50))
    assert [report.audit for report in result.runs] == [None, None]
    assert any("drawn from other rows" in each for each in result.warnings)


def test_a_changed_response_ends_the_estimate(run):
    rows, records = drawn(run, 50), read_lines(run)
    assert score(write_lines(run, records[::-1]), corrections=rows).audit
    undrawn = next(it for it in records if str(it["id"]) not in {row["id"] for row in rows})
    undrawn["response"] += " Yes."
    report = score(write_lines(run, records), corrections=rows)
    assert report.audit is None
    assert "a response has changed since the draw" in report.warnings[0]


def test_only_rows_that_changed_count_as_corrected(run):
    report = score(run, corrections=drawn(run, 60))
    assert 0 < report.corrected == report.audit.changed < 60
    assert f"|corrected:{report.corrected}|" in report.signature


@pytest.mark.slow
@pytest.mark.parametrize("name", ["settle.jsonl", "settle.xlsx"])
def test_two_reviewers(run, tmp_path, name):
    first = drawn(run, 60)
    slips = [row["id"] for row in first if row["correction"] == "B"][:3]
    second = [row | {"correction": "C"} if row["id"] in slips else row for row in first]
    alone = [score(run, corrections=each).audit for each in (first, second)]
    files = [write_lines(tmp_path / f"{at}.jsonl", it) for at, it in enumerate((first, second))]
    both = [each for path in files for each in ("--corrections", path)]
    said = cli("score", run, *both, "--review", tmp_path / name)
    assert "the two reviewers agreed on 95.0% of them" in said.stdout
    assert "differ on 3 row(s)" in said.stderr

    audit = score(run, corrections=[first, second]).audit
    table = pd.crosstab(*([row["correction"] for row in each] for each in (first, second)))
    assert audit.reviewer_kappa == pytest.approx(cohens_kappa(table.to_numpy()).kappa)
    assert audit.accuracy == pytest.approx((alone[0].accuracy + alone[1].accuracy) / 2)
    spanned = alone[1].reading_interval[0], alone[0].reading_interval[1]
    assert audit.reading_interval == pytest.approx(spanned)
    assert (alone[0].reviewer_agreement, alone[0].reviewer_kappa) == (None, None)

    read = pd.read_excel if name.endswith("xlsx") else partial(pd.read_json, lines=True)
    rows = read(tmp_path / name).astype(object).fillna("").astype({"id": str})
    assert set(rows["id"][:3]) == set(rows["id"][rows["correction"] == ""]) == set(slips)
    settled = rows.replace({"correction": {"": "B"}})
    agreement = {"reviewer_agreement": 0.95, "reviewer_kappa": audit.reviewer_kappa}
    assert score(run, corrections=settled).audit == replace(alone[0], **agreement, checked_twice=60)

    larger = drawn(run, 100, corrections=settled)
    report = score(run, corrections=larger)
    assert 55 <= report.audit.checked_twice <= 60
    assert f"of the {report.audit.checked_twice} that both read" in repr(report)
    with pytest.raises(DataError, match="'readings' is damaged"):
        score(run, corrections=settled.assign(readings="B"))


def test_one_file_is_not_two_reviewers(run):
    path = write_lines(run.with_name("filled.jsonl"), drawn(run, 10))
    with pytest.raises(UsageError, match="one from each of two reviewers"):
        score(run, corrections=[path, path])


@pytest.mark.slow
@pytest.mark.parametrize("groups", [None, ["x", "y"], ["duration", "ordering"]])
@pytest.mark.parametrize("style", ["table", "latex"])
def test_a_finished_review_gives_one_figure(tmp_path, groups, style):
    columns = {"task": groups * 500} if groups else {}
    run = saved(tmp_path / "run.jsonl", responses(490, 340, 60, 100, 10), **columns)
    review = write_lines(tmp_path / "done.jsonl", drawn(run, 200))
    report = score(run, corrections=review)
    shown = cli("score", run, "--corrections", review, "--format", style).stdout
    low, high = report.audit.confidence_interval
    lead = next(line for line in shown.splitlines() if "95% interval" in line)
    assert f"{report.audit.accuracy:.1%} (95% interval {low * 100:.1f}–{high:.1%})" in lead
    assert f"{report.accuracy:.1%}" not in shown.replace("\\%", "%")
    assert shown.count("begin{table}") == (style == "latex")


@pytest.mark.slow
def test_reviewed_runs_are_ranked_by_their_estimates(tmp_path):
    """By rule, the first is ahead, 60% to 45%. Truly it is behind, 40% to 75%."""
    runs = [
        saved(tmp_path / "flatters.jsonl", responses(400, 400, 0, 0, 200)),
        saved(tmp_path / "modest.jsonl", responses(450, 250, 0, 300)),
    ]
    assert compare(runs, baseline="modest").regressions == []
    result = compare(runs, baseline="modest", corrections=drawn(runs, 100))
    assert [each.name for each in result.leaderboard] == ["modest", "flatters"]
    assert result.regressions == ["flatters"]
    assert len(re.findall("points ahead", repr(result))) == 1
    assert f"{result.runs[0].accuracy:.1%}" not in repr(result)


def test_a_letter_that_is_no_option_is_no_reading(tmp_path):
    run = saved(tmp_path / "a.jsonl", ["B", "A", "No idea."], script=["B", "N", "N"])
    report = score(run, check_against="script")
    assert (report.check.differ, report.check.only_ours, report.check.only_theirs) == (0, 1, 0)
    assert "The gap" not in repr(report)
