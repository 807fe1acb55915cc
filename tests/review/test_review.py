"""Auditing the reading: the check, cut-off rows, review files and corrections."""

import csv
import json

import openpyxl
import pandas as pd
import pytest
from helpers import cli, counts, read_lines, write_lines, write_run

from tram_eval import compare, score
from tram_eval.errors import DataError, UsageError
from tram_eval.pipeline.jobs import score_run
from tram_eval.settings import Host, Settings

DAYS = ["Monday", "Tuesday", "Friday"]
CONFLICT = "The answer is (B).\n\nFinal Answer: The answer is (C)."


@pytest.fixture
def run(tmp_path):
    """Its rows are sure, doubtful, unanswered and disputed. B is right."""
    responses = ["The answer is (B).", CONFLICT, "=No idea\r\n\x1b é", "The answer is (A)."]
    columns = {"id": ["q1", "007", "-3", "3/4"], "options": [DAYS] * 4, "pred": [*"BC", None, "B"]}
    return write_run(tmp_path / "run" / "a.jsonl", responses, "BBBB", **columns)


def reviewed(run, *corrections, **changes):
    path = run.parent.with_name("review.jsonl")
    path.unlink(missing_ok=True)
    score(run, review=path)
    rows = zip(read_lines(path), corrections, strict=False)
    return write_lines(path, [row | {"correction": each} | changes for row, each in rows])


def test_rules_and_the_check(run):
    report = score(run)
    assert report.rules == {"answer statement": 3, "none found": 1}
    assert report.to_dict()["check"] == {
        **{"column": "pred", "differ": 1, "ours_right": 0, "theirs_right": 1},
        **{"only_ours": 0, "only_theirs": 0, "only_ours_right": 0, "only_theirs_right": 0},
        **{"their_accuracy": 0.5, "guessed": 0, "filter": None},
        "gap": {"only_ours": 0, "only_theirs": 0, "differ": -0.25},
    }
    assert counts(report) == (1, 2, 1)
    assert "answer statement" not in repr(report)
    assert "Read differently 1 0 1 -25.00" in " ".join(repr(report).split())


@pytest.mark.parametrize(("differ", "warnings"), [(2, 0), (3, 1)])
def test_the_warning_past_two_disputes_in_a_hundred(tmp_path, differ, warnings):
    path = write_run(
        tmp_path / "a.jsonl", "A" * 100, theirs=["(b)"] * differ + ["a"] * (100 - differ)
    )
    assert score(path).check is None
    found = score(path, check_against="theirs").warnings
    assert [f"right answer on {differ} of them, and theirs on 0" in each for each in found] == [
        True
    ] * warnings


def test_letters_that_only_one_side_has(tmp_path):
    report = score(write_run(tmp_path / "a.jsonl", ["A", "", ""], pred=["[invalid]", "A", None]))
    assert (report.check.differ, report.check.only_ours, report.check.only_theirs) == (0, 1, 1)
    assert "have a letter in 'pred'" in report.warnings[-1]


def test_a_column_that_cannot_be_checked_against(tmp_path):
    path = write_run(tmp_path / "a.jsonl", "AB", [0, 0], pred=[1, 1], choices=[DAYS] * 2, note="?!")
    assert score(path, reference_as="index0").check.differ == 1
    with pytest.raises(DataError, match="holds no option's letter"):
        score(path, reference_as="index0", check_against="note")
    with pytest.raises(DataError, match="has no column 'x'"):
        score(path, check_against="x")
    assert score(write_run(path, "AB", pred=[0.3, 0.9])).check is None


def test_the_checked_column_is_not_guessed_for_another_role():
    rows = [{"response": "A", "prediction": "B", "answer": "B", "gold": "A"}]
    assert score(rows, check_against="prediction", reference_column="gold").check.ours_right == 1
    assert score(rows, check_against="answer", response_column="response").accuracy == 1


def test_the_harnesses_own_letters_are_checked(tmp_path):
    def logged(number, resps, filtered):
        return {
            "doc_id": number,
            "doc": {},
            "target": "A",
            "resps": [resps],
            "filtered_resps": filtered,
        }

    rows = [
        logged(0, ["A"], ["B"]),
        logged(1, ["A", "B"], [["A", "A"]]),
        logged(2, ["A", "B"], ["C"]),
    ]
    check = score(write_lines(tmp_path / "a.jsonl", rows)).check
    assert (check.differ, check.ours_right, check.theirs_right, check.only_ours) == (2, 1, 1, 2)
    sample = {
        "id": 1,
        "target": "A",
        "output": {"completion": "A"},
        "scores": {"x": {"answer": "B"}},
    }
    (tmp_path / "b.json").write_text(json.dumps({"version": 2, "eval": {}, "samples": [sample]}))
    assert score(tmp_path / "b.json").check.ours_right == 1
    assert score(tmp_path / "b.json", check_against="scores.x.answer").check.differ == 1


@pytest.mark.parametrize("extractor", ["robust", "strict"])
@pytest.mark.parametrize(
    ("response", "doubt"),
    [
        ("The final answer is (B). To see why, note that", "cut off"),
        ("Let us count the days, starting from", "cut off"),
        ("Question: Which day?\n(A) Monday\n(B) Tuesday\nThe final answer is (B). As", "cut off"),
        ("The final answer is (B).\n\nQuestion: Which month follows", None),
        ("The final answer is (B).<|im_start|>user\nAnd what", None),
        ("Hard to say.\n\nQ: Which month?\n(A) May\n(B) June\nThe", None),
    ],
)
def test_a_cut_off_row_is_doubtful_unless_it_ran_on(tmp_path, extractor, response, doubt):
    responses = [response, "The final answer is (B).", "The final answer is (A)."]
    columns = {"finish_reason": ["length", "stop", "stop"], "options": [DAYS] * 3}
    path = write_run(tmp_path / "a.jsonl", responses, "BBB", **columns)
    report = score(path, extractor=extractor, rows=tmp_path / "rows.jsonl")
    row = read_lines(tmp_path / "rows.jsonl")[0]
    assert (row["doubt"], row["cut_off"], row["response"]) == (doubt, True, response)
    assert (report.doubtful, report.finished_accuracy) == (bool(doubt), 0.5)


@pytest.mark.parametrize(
    ("responses", "references", "is_lopsided"),
    [
        ("B" * 70 + "ACD" * 10, "ABCD" * 25, True),
        ("B" * 31 + "ACD" * 23, "ABCD" * 25, False),
        ("B" * 16, "ABCD" * 4, True),
        ("BBBA", "ABCD", False),
        ("B" * 100, "B" * 80 + "A" * 20, False),
    ],
)
def test_lopsided_letters(tmp_path, responses, references, is_lopsided):
    warnings = score(write_run(tmp_path / "a.jsonl", responses, references)).warnings
    assert any("lopsided: B" in each for each in warnings) == is_lopsided


def test_a_review_holds_what_needs_reading_and_no_reference(run):
    rows = read_lines(reviewed(run, "", "", ""))
    assert [(row["id"], row["doubt"]) for row in rows] == [
        ("007", "conflicting statements"),
        ("-3", None),
        ("3/4", "disputed"),
    ]
    assert list(rows[0]) == [
        *("id", "sample", "response", "options", "answer", "rule", "doubt", "digest", "correction"),
        *("reviewer", "seal"),
    ]
    assert (rows[0]["response"], rows[0]["options"], rows[0]["answer"]) == (CONFLICT, DAYS, "C")


def test_corrections_are_applied_counted_and_named(run, tmp_path):
    report = score(run, corrections=reviewed(run, " b ", "", "-"), rows=tmp_path / "rows.jsonl")
    assert (counts(report), report.corrected, report.doubtful) == ((2, 0, 2), 2, 0)
    assert "|corrected:2|" in report.signature
    rules = [row["rule"] for row in read_lines(tmp_path / "rows.jsonl")]
    assert rules == ["answer statement", "corrected", "none found", "corrected"]
    assert score(run, corrections=reviewed(run, "B"), extractor="strict").correct == 1
    assert "holds none" in score(run, corrections=reviewed(run, "")).warnings[-1]


def test_a_table_as_a_spreadsheet_saves_it(run, tmp_path):
    path = tmp_path / "review.csv"
    cli("score", run, "--review", path)
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert (rows[1]["response"][:4], rows[1]["options"][:14]) == ("'=No", "(A) Monday\n(B)")
    with path.open("w", newline="", encoding="cp1252") as file:
        table = csv.DictWriter(file, [*rows[0], "note"], delimiter=";")
        table.writeheader()
        for row, respelled in zip(rows[::-1], ["04-Mar", "-3", "7"], strict=True):
            table.writerow(row | {"id": respelled, "correction": "b", "note": "é"})
    assert counts(score(run, corrections=path)) == (4, 0, 0)
    assert score(run, corrections=pd.read_csv(path, sep=";", encoding="cp1252")).correct == 4


def test_a_workbook(run, tmp_path):
    long = "😀" * 20_000 + " Who knows."
    write_lines(run, [*read_lines(run), {"id": 5, "response": long, "reference": "B"}])
    score(run, review=(path := tmp_path / "review.xlsx"))
    sheet = (book := openpyxl.load_workbook(path)).active
    assert (sheet["C3"].value[:3], sheet["C3"].data_type) == ("=No", "s")
    assert len(sheet["C5"].value.encode("utf-16-le")) // 2 < 32_767
    assert sheet["C5"].value.endswith("Who knows.")
    sheet["I2"], sheet["I4"], sheet["I5"] = "B", "–", "B"
    book.save(path)
    assert counts(score(run, corrections=path)) == (3, 0, 2)


@pytest.mark.parametrize(
    ("correction", "changes", "error"),
    [
        ("D", {}, "line 1: the correction 'D' is impossible. Give one letter from A to C"),
        ("AB", {}, "is impossible"),
        ("?", {}, "is impossible"),
        (2, {}, "is impossible"),
        ("B", {"id": "8"}, "no scored row has the id '8'"),
        ("B", {"digest": "r" + "0" * 12 + "-" + "0" * 12}, "no scored row has the id '007'"),
        ("B", {"digest": None}, "digest is missing or damaged"),
    ],
)
def test_a_bad_correction_is_an_error(run, tmp_path, correction, changes, error):
    with pytest.raises(DataError, match=error):
        score(run, corrections=reviewed(run, correction, **changes), rows=tmp_path / "rows.csv")
    assert not (tmp_path / "rows.csv").exists()


@pytest.mark.parametrize("change", [{"response": CONFLICT + " "}, {"options": DAYS[::-1]}])
def test_a_correction_for_a_row_that_changed(run, change):
    corrections, rows = reviewed(run, "B"), read_lines(run)
    write_lines(run, [row | {"options": None} for row in rows[::-1]])
    assert score(run, corrections=corrections).corrected == 1
    write_lines(run, [row | change for row in rows])
    with pytest.raises(DataError, match="of the id '007' have changed"):
        score(run, corrections=corrections)


def test_two_corrections_that_differ_and_a_file_with_no_column(run):
    [row] = read_lines(path := reviewed(run, "B"))
    assert score(run, corrections=write_lines(path, [row, row])).corrected == 1
    with pytest.raises(DataError, match="line 2: the id '007' has two corrections"):
        score(run, corrections=write_lines(path, [row, row | {"correction": "A"}]))
    with pytest.raises(DataError, match="no column 'correction'"):
        score(run, corrections=write_lines(path, [{"digest": row["digest"], "fix": "B"}]))


def test_samples_sets_and_rows_with_no_id(tmp_path):
    rows = [{"response": ["?", "?"], "reference": "13"}, {"response": "?", "reference": "2"}]
    path, flags = write_lines(tmp_path / "a.jsonl", rows), {"multiple": True, "labels": "123"}
    score(path, review=tmp_path / "r.csv", **flags)
    table = pd.read_csv(tmp_path / "r.csv").assign(correction=["C, A", "-", 2])
    assert table["options"][0].startswith("(A) [shown as 1]\n")
    assert score(path, corrections=table, **flags).accuracy == 0.75


def test_any_row_can_be_corrected_from_a_rows_file(run, tmp_path):
    score(run, rows=(path := tmp_path / "rows.jsonl"))
    write_lines(path, [read_lines(path)[0] | {"correction": "A"}])
    assert score(run, corrections=path).correct == 0


def test_corrections_are_never_overwritten_and_are_carried_over(run, tmp_path):
    before = (path := reviewed(run, "B")).read_bytes()
    for flags in ({"review": path}, {"rows": path}, {"review": path, "corrections": path}):
        with pytest.raises(UsageError, match=r"holds corrections|no rows file|one of the inputs"):
            score(run, **flags)
    score(run, corrections=path, review=(second := tmp_path / "second.jsonl"))
    assert [row["correction"] for row in read_lines(second)] == ["B", "", ""]
    assert path.read_bytes() == before
    path.write_bytes(b"{" + before)
    with pytest.raises(UsageError, match="is no review file of ours"):
        score(run, review=path)


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx", "r.jsonl"])
def test_a_review_in_the_runs_folder_is_no_part_of_it(run, name):
    for _ in range(2):
        assert score(run.parent, review=run.with_name(name)).n == 4


@pytest.mark.parametrize("name", ["review.jsonl", "review.csv"])
def test_a_correction_reaches_every_run_with_its_response(run, tmp_path, name):
    rows = read_lines(run)
    other = write_lines(run.with_name("b.jsonl"), [*rows[:3], rows[3] | {"response": "Hm."}])
    compare({"+CoT": run, "plain": other}, review=(path := tmp_path / name))
    table = pd.read_csv(path) if name.endswith("csv") else pd.read_json(path, lines=True)
    assert list(table["run"].str.lstrip("'")) == ["+CoT"] * 3 + ["plain"]
    table["correction"] = ["B", "B", "B", ""]
    for names in (["+CoT", "plain"], ["plain", "+CoT"], ["x", "y"]):
        result = compare(dict(zip(names, [run, other], strict=True)), corrections=table)
        assert [(each.corrected, each.correct) for each in result.runs] == [(3, 4), (2, 3)]
        assert not any("read alike" in each for each in result.warnings)


def test_a_runs_own_correction_goes_first_and_is_carried_over(run, tmp_path):
    [row] = read_lines(reviewed(run, "B"))
    given = [row | {"run": "'+CoT"}, row | {"run": "b", "correction": "A"}]
    runs, second = {"+CoT": run, "b": run}, tmp_path / "second.csv"
    for flags in ({"corrections": given, "review": second}, {"corrections": second}):
        assert [each.correct for each in compare(runs, **flags).runs] == [2, 1]
    with pytest.raises(DataError, match="does not say which is for 'c'"):
        compare(runs | {"c": run}, corrections=given)


def _with_a_note(table):
    return table.assign(note=["", "B, I think", ""])


CHANGES = {
    "a retyped header": lambda table: table.rename(columns={"correction": "Korrektur"}),
    "no header of ours": lambda table: table.rename(columns=lambda name: name[::-1]),
    "a new column": _with_a_note,
    "a letter over ours": lambda table: table.assign(answer=["B", "", "A"]),
    "another order": lambda table: table[::-1],
    "a row less": lambda table: table[1:],
    "no digests": lambda table: table.drop(columns=["digest", "seal"]),
}


@pytest.mark.slow
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_a_review_is_replaced_only_while_no_one_has_changed_it(run, tmp_path, suffix, change):
    path = tmp_path / f"review.{suffix}"
    for extractor in ("strict", "cascade", "robust"):
        score(run, review=path, extractor=extractor)
    if suffix == "jsonl":
        CHANGES[change](pd.DataFrame(read_lines(path))).to_json(path, orient="records", lines=True)
    else:
        kind = suffix.replace("xlsx", "excel")
        table = getattr(pd, f"read_{kind}")(path, dtype=str)
        getattr(CHANGES[change](table), f"to_{kind}")(path, index=False)
    before = path.read_bytes()
    with pytest.raises(UsageError, match="has been changed"):
        score(run, review=path)
    assert path.read_bytes() == before


def test_two_columns_of_corrections(run, tmp_path):
    [row] = read_lines(reviewed(run, ""))

    def corrected(*cells):
        path = tmp_path / "two.csv"
        path.write_text(
            f"digest,correction,Correction,correction\n{row['digest']},{','.join(cells)}"
        )
        return score(run, corrections=path).correct

    assert corrected("", "", "B") == corrected("B", "b", "") == 2
    with pytest.raises(DataError, match="line 2: two columns named 'correction' disagree"):
        corrected("B", "", "A")


@pytest.mark.parametrize("multiple", [False, True])
def test_a_second_round_under_labels_that_are_letters_too(tmp_path, multiple):
    run = write_run(tmp_path / "a.jsonl", ["?", "?"], ["IX", "A"])
    flags = {"labels": "I,II,III,IV,V,VI,VII,VIII,IX,X", "multiple": multiple}
    score(run, review=(first := tmp_path / "first.jsonl"), **flags)
    ninth, other = read_lines(first)
    given = [ninth | {"correction": "IX"}, other | {"correction": "A"}]
    score(run, corrections=given, review=(second := tmp_path / "second.csv"), **flags)
    assert score(run, corrections=second, **flags).correct == 2
    with pytest.raises(DataError, match="one option's letter and another's label"):
        score(run, corrections=[ninth | {"correction": "I"}], **flags)


def test_a_correction_by_number_outlives_the_finding_of_ids(tmp_path):
    rows = [{"index": 7, "question": "?", "prediction": "?", "A": "x", "B": "y", "answer": "B"}]
    score([{key: rows[0][key] for key in [*rows[0]][1:]}], review=(path := tmp_path / "r.jsonl"))
    [row] = read_lines(path)
    assert (row["id"], score(rows, corrections=[row | {"correction": "B"}]).correct) == ("#1", 1)


def test_corrections_saved_during_a_run_are_kept(run):
    score(run, review=(path := run.with_name("fresh.jsonl")))
    filled = path.read_text().replace('"correction": ""', '"correction": "B"')
    saves = Settings.of({"review": path}, Host(on_progress=lambda _: path.write_text(filled)))
    with pytest.raises(UsageError, match="holds corrections"):
        score_run([run], saves)
    assert path.read_text() == filled


def test_rows_with_no_id_are_numbered_through_the_run(tmp_path):
    parts = [
        write_lines(tmp_path / f"{name}.jsonl", [{"response": "?", "answer": "A"}]) for name in "ab"
    ]
    score(parts, review=(path := tmp_path / "review.jsonl"))
    last = read_lines(path)[1] | {"correction": "A"}
    assert (last["id"], score(parts, corrections=[last]).correct) == ("#2", 1)


def test_a_run_is_known_by_its_files_name_and_by_its_title(tmp_path):
    (folder := tmp_path / "runs").mkdir()
    runs = [write_run(folder / f"model_{name}.jsonl", ["Hm."]) for name in "xy"]
    score(runs[0], review=(path := tmp_path / "review.jsonl"))
    [row] = read_lines(path)
    for given, prefix in ((folder, "model_"), (runs, "")):
        made = [row | {"run": prefix + name, "correction": it} for name, it in ("xA", "yB")]
        assert [each.correct for each in compare(given, corrections=made).runs] == [1, 0]


@pytest.mark.parametrize("change", ["sheet", "comment", "colour"])
def test_a_workbook_that_was_saved_again_is_not_replaced(run, tmp_path, change):
    for _ in range(2):  # As we wrote it, it is replaced.
        score(run, review=(path := tmp_path / "r.xlsx"))
    book = openpyxl.load_workbook(path)
    if change == "sheet":
        book.create_sheet("Notes")["A1"] = "mine"
    elif change == "comment":
        book.active["B2"].comment = openpyxl.comments.Comment("Unsure", "me")
    else:
        book.active["B2"].font = openpyxl.styles.Font(color="FF0000")
    book.save(path)
    before = path.read_bytes()
    with pytest.raises(UsageError, match="has been changed"):
        score(run, review=path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["r.csv", "r.jsonl"])
def test_a_mark_of_punctuation_is_a_change(run, tmp_path, name):
    for _ in range(2):
        score(run, review=(path := tmp_path / name))
    path.write_bytes(path.read_bytes().replace(b"Monday", b"Monday?!", 1))
    with pytest.raises(UsageError, match="has been changed"):
        score(run, review=path)


@pytest.mark.parametrize("said", ["Hm, {}.", "嗯，{}天", "{}0"])
def test_sorting_only_some_columns_is_an_error(tmp_path, said):
    texts = [
        said.format(each)
        for each in ("123" if said == "{}0" else "一二三" if said[0] == "嗯" else "xyz")
    ]
    run = write_run(tmp_path / "run.jsonl", texts, "ABC", id=["1_q", "2_q", "3_q"])
    score(run, review=(path := tmp_path / "r.csv"))
    table = pd.read_csv(path, dtype=str).assign(correction=list("ABC"))
    assert score(run, corrections=table).accuracy == 1
    left = ["id", "response", "correction"]
    table[left] = table[left].to_numpy()[::-1]
    with pytest.raises(DataError, match="Sort whole rows only"):
        score(run, corrections=table)


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "ascii", "utf-16"])
def test_a_response_that_a_spreadsheet_changed_still_fits(tmp_path, encoding):
    texts = ["Señor, ¿qué día?", "答案 hm", "007", "1/2", "true", "=Hm\x1b", "Hm. " * 9000 + "End."]
    run = write_run(tmp_path / "run.jsonl", texts)
    score(run, review=(path := tmp_path / "r.csv"))
    table = pd.read_csv(path, dtype=str).assign(correction="A")
    table["response"] = table["response"].replace({"007": "7", "1/2": "02-Jan", "true": "TRUE"})
    path.write_bytes(table.to_csv(index=False).encode(encoding, "replace"))
    assert score(run, corrections=path).accuracy == 1


def test_corrections_that_are_all_for_other_runs_are_an_error(tmp_path):
    first, second = (write_run(tmp_path / f"{name}.jsonl", [f"Hm, {name}."]) for name in "xy")
    compare(first, second, review=(path := tmp_path / "r.jsonl"))
    with pytest.raises(DataError, match=r"No correction fits a given run\. They are for 'x'"):
        score(second, corrections=[read_lines(path)[0] | {"correction": "A"}])
