"""Ranking several runs: names, marks, the tested figure, LaTeX and the plot."""

import itertools
import json
import random
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from helpers import cli, write_run

from benchmarks.macro_coverage import DESIGNS, coverage
from tram_eval import compare, score
from tram_eval.errors import DataError
from tram_eval.reports.figures import statistics
from tram_eval.reports.figures.pairs import Contrast, tie_marks


def right_on(count, n=100):
    return "A" * count + "B" * (n - count)


@pytest.fixture
def board(tmp_path):
    """Each run is right on all that the next is. Five more make no clear lead, and ten do."""
    scores = {"mid": 75, "weak": 20, "top": 80, "low": 70}
    return [
        write_run(tmp_path / f"runs/out_{name}_5shot.jsonl", right_on(count), task="xy" * 50)
        for name, count in scores.items()
    ]


def test_the_leaderboard_leads(board):
    text = cli("compare", *board).stdout
    ranked = re.findall(r"^(\w+) +([\d.]+)% +\S+% +([a-z]+)$", text, re.M)
    assert ranked == [
        ("top", "80.0", "a"),
        ("mid", "75.0", "ab"),
        ("low", "70.0", "b"),
        ("weak", "20.0", "c"),
    ]
    assert re.search(r"^Run +x +y +average\n─+\ntop +80.0 +80.0 +80.0$", text, re.M)
    assert re.findall(r"^(\w+) less (\w+)", text, re.M) == [
        ("top", "mid"),
        ("mid", "low"),
        ("low", "weak"),
    ]
    assert (
        "top is 5.0 points ahead of mid; with 100 questions that could be chance (p = 0.125)."
        in text
    )
    assert "ahead of weak; with 100 questions that is unlikely to be chance (p < 0.0001)." in text
    assert "Strict" not in text
    assert cli("compare", *board, "--all-pairs").stdout.count(" less ") == 6
    cli("score", board[0], "--all-pairs", exit_code=2)


def test_json_keeps_its_names_and_order(board):
    result = json.loads(cli("compare", *board, "--format", "json").stdout)
    names = [path.stem for path in board]
    assert [run["name"] for run in result["runs"]] == names
    assert [(each["first"], each["second"]) for each in result["pairs"]] == list(
        itertools.combinations(names, 2)
    )


@pytest.mark.parametrize("seed", range(20))
def test_runs_share_a_mark_just_where_they_cannot_be_told_apart(seed):
    draw, names = random.Random(seed), list("pqrstuv")
    contrasts = [
        Contrast(a, b, 0, (0, 0), draw.choice([0.01, 0.5]), 0, 0)
        for a, b in itertools.combinations(names, 2)
    ]
    marks = dict(zip(names, tie_marks(names, contrasts), strict=True))
    assert all(
        set(marks[each.first]).isdisjoint(marks[each.second]) == each.is_clear for each in contrasts
    )


def titles(result):
    by_name = {each.name: each.title for each in result.leaderboard}
    return [by_name[run.name] for run in result.runs]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["r_Qwen1.5_x", "r_Qwen1.6_x"], ["Qwen1.5", "Qwen1.6"]),
        (["gpt-4o", "gpt-4o-mini"], ["4o", "4o-mini"]),
        (["gpt-4.1", "gpt-4.5"], ["gpt-4.1", "gpt-4.5"]),
        (["alpha/out", "beta/out"], ["alpha", "beta"]),
        (["lr=1/a", "lr=2/b"], ["a", "b"]),
    ],
)
def test_names_lose_what_they_share(tmp_path, files, names):
    assert titles(compare([write_run(tmp_path / f"{each}.jsonl", "A") for each in files])) == names


def test_named_runs(board):
    assert titles(compare(f"Our model={board[0]}", *board[1:3])) == ["Our model", "weak", "top"]
    rows = [{"id": 0, "response": "A", "reference": "A"}]
    assert list(compare({"x": board[0], "y": rows}, missing="skip").left_out) == ["x", "y"]
    assert (
        "Two runs are named 'x'"
        in cli("compare", f"x={board[0]}", f"x={board[1]}", exit_code=2).stderr
    )


def test_a_folder_of_runs(board):
    folder = board[0].parent
    write_run(folder / "out_split_5shot/1.jsonl", "A" * 100)
    for _ in range(2):
        result = compare(folder, plot=folder / "plot.svg", rows=folder / "rows.csv")
        assert [run.name for run in result.runs] == ["low", "mid", "split", "top", "weak"]


def test_a_partial_run_is_named(board):
    write_run(board[1], right_on(20, 50))
    result = compare(board, missing="skip")
    assert "Of 100 questions, weak has only 50." in repr(result)
    assert "as weak has only 50" in result.warnings[-1]
    assert re.search(r"^low +100.0% .* 70.0% +100$", repr(result), re.M)


def test_shuffled_options_pair_by_the_right_text(tmp_path):
    first = write_run(tmp_path / "a.jsonl", "AA", "AB", options=[["x", "y"]] * 2)
    second = write_run(tmp_path / "b.jsonl", "BA", "BA", options=[["A. y", "B. x"]] * 2)
    result = compare(first, second)
    assert (result.n, result.reordered, result.pairs[0].difference) == (2, 2, -0.5)
    with pytest.raises(DataError, match="conflicting references"):
        compare(first, write_run(second, "BA", "BA", options=[["x", "y"]] * 2))


def test_trams_headline_is_what_is_ranked_and_tested(tmp_path):
    tasks = ["nli"] * 500 + ["nli_snli"] * 500 + ["causality"] * 100
    first = write_run(tmp_path / "a.jsonl", right_on(900, 1000) + right_on(40), task=tasks)
    second = write_run(tmp_path / "b.jsonl", right_on(800, 1000) + right_on(80), task=tasks)
    result = compare(first, second)
    [pair] = result.pairs
    assert (pair.difference, pair.macro_difference) == pytest.approx((60 / 1100, -0.15))
    assert pair.macro_confidence_interval == pytest.approx((-0.2, -0.1), abs=0.005)
    assert [each.name for each in result.leaderboard] == ["b", "a"]
    assert "b is 15.0 points ahead of a" in repr(result)
    assert re.search(r"a less b +-15.0 +-\S+ to -\S+ +< 0.0001 +\+5.5", repr(result))
    assert "Strict" not in repr(result)  # It reads none of these bare letters.


def test_the_macro_intervals_coverage():
    assert 0.93 <= coverage(DESIGNS["Four large groups"], 500) <= 0.97
    assert coverage(DESIGNS["Eight small groups"], 500) >= 0.93


@pytest.mark.parametrize("wins", range(4, 14))
def test_the_macro_interval_and_its_p_value_agree(wins):
    _, (low, _), p_value = statistics.padded_difference([{1: wins, -1: 4, 0: 20}] * 2)
    assert (p_value < 0.05) == (low > 0)


def test_no_p_value_is_zero(tmp_path):
    runs = [write_run(tmp_path / f"{x}.jsonl", x * 3000, task="xy" * 1500) for x in "AB"]
    [pair] = compare(runs).pairs
    assert min(pair.p_value, pair.p_value_uncorrected, pair.macro_p_value) > 0


def test_votes_and_pass_at_k(tmp_path):
    samples = [[*"AAB", ""], ["A", "B", "", ""], ["", "", "", "A"], [*"BBCA", "B"], [""] * 4]
    report = score(write_run(tmp_path / "a.jsonl", samples))
    assert report.majority_accuracy == pytest.approx((1 + 0.5 + 1) / 5)

    def by_counting(k):
        drawn = (list(itertools.combinations(each, k)) for each in samples)
        return sum(sum("A" in few for few in each) / len(each) for each in drawn) / 5

    assert report.pass_at_k == pytest.approx({str(k): by_counting(k) for k in range(1, 5)})
    assert "mean 24.0%, majority vote 50.0%, pass@1 24.0%, pass@2 44.7%, pass@4 76.0%" in repr(
        report
    )
    assert score(write_run(tmp_path / "a.jsonl", "AB")).pass_at_k is None


def test_latex_is_tables_and_comments(board):
    latex = cli("compare", *board, "--format", "latex").stdout
    outside = re.sub(r"\\begin\{table\}.*?\\end\{table\}\n", "", latex, flags=re.S)
    assert all(line.startswith("% ") for line in outside.splitlines())
    assert r"top & \textbf{80.0\%} & 71.1--86.7\% & a & 0.0\% \\" in latex
    assert r"\label{tab:scores}" in latex
    assert (latex.count(r"\textbf"), latex.count(" less ")) == (4, 0)
    alone = cli("score", write_run(board[0], "AB"), "--format", "latex").stdout
    assert r"out\_mid\_5shot & 2 & 50.0\%" in alone


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_and_fits_the_page(tmp_path):
    groups = [f"[{n}] a_b & $c^^M % {{" for n in range(30)]
    runs = [
        write_run(tmp_path / f"*{n}#~x{n}.jsonl", right_on(n, 30), task=groups) for n in (5, 9, 30)
    ]
    latex = cli("compare", *runs, "--format", "latex", "--all-pairs").stdout
    document = (
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}%s\end{document}"
    )
    (tmp_path / "a.tex").write_text(document % latex, encoding="utf-8")
    log = subprocess.check_output(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, text=True)
    assert "Overfull" not in log


def texts(svg):
    return [each.text for each in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.slow
def test_plots(board, tmp_path):
    svg = tmp_path / "a.svg"
    cli("compare", f"$x$ <b>={board[0]}", *board[1:], "--plot", svg)
    shown = texts(svg)
    assert [each for each in shown if each in ("top", "$x$ <b>", "weak")] == [
        "top",
        "$x$ <b>",
        "weak",
    ]
    assert "75.0  ab" in shown
    score(board[0], plot=svg)
    assert {"x", "y", "76.0", "Micro average (rows)"} <= set(texts(svg))
    for suffix, magic in (("pdf", b"%PDF"), ("PNG", b"\x89PNG")):
        report = score(write_run(tmp_path / "時.jsonl", "A"), plot=tmp_path / f"a.{suffix}")
        assert (tmp_path / f"a.{suffix}").read_bytes().startswith(magic)
        assert "font lacks some letters" in report.warnings[0]
    assert "must end in .svg" in cli("score", board[0], "--plot", "a.gif", exit_code=2).stderr


def test_the_published_runs(shared):
    runs = [*shared.glob("runs/*.zip"), *shared.glob("published/*.zip")]
    result = compare(runs, skip_invalid=True, missing="skip")
    assert [(each.title, each.marks) for each in result.leaderboard] == [
        ("Meta-Llama-3_1-70B-Instruct", "a"),
        ("DeepSeek-Coder-V2", "a"),
        ("Qwen1.5-72B-Chat", "b"),
    ]
    assert [each.split(":")[0] for each in result.warnings if "'pred'" in each] == [
        "Qwen1.5-72B-Chat"
    ]


def test_macro_p_values_are_corrected_over_all_pairs(board):
    alone = [compare(*two).pairs[0].macro_p_value for two in itertools.combinations(board, 2)]
    assert [pair.macro_p_value for pair in compare(board).pairs] == statistics.holm(alone) != alone


def test_a_pair_is_turned_with_its_interval(board):
    assert re.search(r"top less mid +\+5.0 +-0.2 to \+10.0", repr(compare(board)))


def test_trams_strict_column_is_the_mean_over_tasks(tmp_path):
    responses = ["The final answer is (A).", "A", "A", "A"]
    path = write_run(tmp_path / "a.jsonl", responses, task=["nli", *["duration"] * 3])
    assert re.search(r"Strict +Micro\n.*\n.* 50.0% +100.0%\n", repr(compare(path, path)))


def test_a_failed_request_does_not_limit_k(root):
    batch = root / "tests/reading/inputs/batch"
    assert score(batch / "n4.jsonl", references=batch / "prompts.jsonl").pass_at_k["4"] == 0.5
