"""The same rows, saved in every way, give the same score; a bad file gives a clear error."""

import contextlib
import csv
import gzip
import io
import json
import random
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import cli, counts, write_lines, write_run

from tram_eval import rows, score
from tram_eval.errors import DataError
from tram_eval.pipeline.jobs import score_run
from tram_eval.settings import Host, Limits, Settings

ROWS = [
    {"id": "1", "response": 'Café; "so",\nthe answer is B', "options": ["x", "y"], "answer": "B"},
    {"id": "2", "response": "None", "options": ["NA", "None"], "answer": "B"},
    {"id": "3", "response": "NA", "options": ["NA", "None"], "answer": "B"},
    {"id": "4", "response": "", "options": ["x", "y"], "answer": "A"},
    {"id": "5", "response": "= thé", "options": ["thé", "y"], "answer": "A"},
]
EXPECTED = (3, 1, 1)
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def as_csv(separator=",", show=json.dumps):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(ROWS[0])
    writer.writerows((row | {"options": show(row["options"])}).values() for row in ROWS)
    return text.getvalue()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def as_xlsx(*titles):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on the run"])
    for title in titles:
        sheet = book.create_sheet(title)
        for line in (["My run"], [], ["ID", "Option A", "Option B", "Answer", "Response"]):
            sheet.append(line)
        for row in ROWS:
            sheet.append([int(row["id"]), *row["options"], row["answer"], row["response"] or None])
    book.save(packed)
    return packed.getvalue()


PARQUET = pd.DataFrame(ROWS).to_parquet()
SAVED = {
    "plain.jsonl": LINES,
    "lines.json": LINES,
    "no-suffix": LINES,
    "blank-lines.jsonl": "\n" + LINES.replace("\n", "\n \n").rstrip(),
    "crlf.jsonl": LINES.replace("\n", "\r\n"),
    "cr.jsonl": LINES.replace("\n", "\r"),
    "nan.jsonl": LINES.replace('"response": ""', '"response": NaN'),
    "surrogate.jsonl": LINES.replace("Café", "\\ud800"),
    "array.json": json.dumps(ROWS),
    "array.jsonl": json.dumps(ROWS, indent=2),
    "pretty-objects.json": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped.json": json.dumps({"model": "m", "results": ROWS}),
    "by-id.json": json.dumps({row["id"]: row for row in ROWS}),
    "pandas.json": pd.DataFrame(ROWS).to_json(),
    "columns.json": json.dumps(pd.DataFrame(ROWS).to_dict("list")),
    "plain.csv": as_csv(),
    "python-lists.csv": as_csv(show=repr),
    "numpy-lists.csv": as_csv(show=lambda options: str(np.array(options))),
    "semicolons.csv": "sep=;\n" + as_csv(";"),
    "tabs.tsv": as_csv("\t"),
    "title.csv": "Results, run 3\n,,,\n\n" + as_csv().replace("\n2,", "\n,,,\n\n2,"),
    "crlf.csv": as_csv().replace("\n", "\r\n"),
    "nul.csv": as_csv().replace("Café", "\0"),
    "huge-cell.csv": as_csv().replace("Café", "so\n" * 10**6),
    **{
        f"{encoding}.{suffix}": text.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
        for suffix, text in (("csv", as_csv()), ("jsonl", LINES))
    },
    "run.parquet": PARQUET,
    "run.xlsx": as_xlsx("run"),
    "twice.xlsx": as_xlsx("run", "its copy"),
    "run.jsonl.gz": gzip.compress(LINES.encode()),
    "run.parquet.gz": gzip.compress(PARQUET),
    "run.zip": zipped({"run/a.csv": as_csv(), "__MACOSX/run/._a.csv": "\0"}),
    "workbook.zip": zipped({"run.xlsx": as_xlsx("run")}),
}


def save(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.slow
@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving(tmp_path, name):
    assert counts(score(save(tmp_path, name, SAVED[name]))) == EXPECTED


@pytest.mark.parametrize("name", ["plain.jsonl", "utf-16.csv", "run.parquet.gz", "run.xlsx"])
def test_standard_input(name):
    report = json.loads(cli("score", "-", "--format", "json", stdin=SAVED[name]).stdout)
    assert (report["correct"], report["n"]) == (3, 5)


@pytest.mark.parametrize("name", ["cp1252.csv", "title.csv"])
def test_a_way_of_saving_earns_no_warning(tmp_path, name):
    plain = score(save(tmp_path, "plain.csv", SAVED["plain.csv"]))
    assert score(save(tmp_path, name, SAVED[name])).warnings == plain.warnings


def test_a_folder_is_one_run(tmp_path):
    write_run(tmp_path / "a.jsonl", "AB")
    write_run(tmp_path / "deeper/b.jsonl", "A", id=[7])
    save(tmp_path, "notes.txt", "x")
    report = score(tmp_path)
    assert counts(report) == (2, 1, 0)
    assert score(tmp_path / "a.jsonl", tmp_path / "deeper").n == 3
    with pytest.raises(DataError, match="given twice"):
        score(tmp_path, tmp_path / "a.jsonl")


BROKEN_RECORDS = {
    "cut.jsonl": (LINES + '{"id": "6", "resp', "line 6: this is not valid JSON"),
    "first.json": ("{oops\n" + LINES, "line 1: this is not valid JSON"),
    "stray.json": (json.dumps([*ROWS, "total"], indent=0), "line 47, record 6: 'total' is not"),
    "no-response.jsonl": (LINES + '{"id": "6", "answer": "A"}', "line 6: the record has no 'resp"),
    "number.jsonl": (LINES + '{"id": 6, "response": 7, "answer": "A"}', "line 6: .*not text"),
    "no-id.jsonl": (LINES + '{"response": "A", "answer": "A"}', "line 6: the id is missing"),
    "twice.jsonl": (LINES + json.dumps(ROWS[0] | {"response": "A"}), "line 6: the id '1' is there"),
    "deep.jsonl": (LINES + "[" * 100_000 + "]" * 100_000, "line 6: .*nested"),
    "wide.csv": (as_csv() + "6,a,b,[],A\n", "line 8: the row has 5 cells"),
    "beyond.csv": (as_csv() + '6,A,"[1, 2]",C\n', "line 8: .*beyond the row's 2 options"),
    "not-a-list.csv": (as_csv() + "6,A,x or y,A\n", "line 8: .*must be a list"),
}


@pytest.mark.parametrize("name", BROKEN_RECORDS)
def test_a_broken_record_stops_the_run_or_is_counted(tmp_path, name):
    content, message = BROKEN_RECORDS[name]
    path = save(tmp_path, name, content)
    with pytest.raises(DataError, match=f"{name}, {message}"):
        score(path)
    report = score(path, skip_invalid=True)
    assert (counts(report), report.skipped) == (EXPECTED, 1)
    assert f"1 invalid record(s) were skipped. The first: {path}" in report.warnings[0]


def test_lines_and_duplicates_are_tracked_across_batches(tmp_path):
    path = write_run(tmp_path / "a.jsonl", ["A" + " " * 300] * 2999 + ["B"], id=[*range(2999), 0])
    with pytest.raises(DataError, match="line 3000: the id '0' is there again"):
        score(path)
    assert score(path, skip_invalid=True).n == 2999


BAD_FILES = {
    "empty.csv": ("", "no rows"),
    "empty.json": ("[]", "no rows"),
    "open-quote.csv": ('response,answer\nA,A\n"B,A\nA,A\n', "line 3: a quote is left open"),
    "cut.json": (json.dumps(ROWS, indent=0)[:-30], r"line \d+: this is not valid JSON"),
    "deep.json": ("[" * 100_000, "nested"),
    "cut.jsonl.gz": (SAVED["run.jsonl.gz"][:-20], "damaged"),
    "log.json": ('{"version": 2, "eval": {}, "samples": 7}', "records are not a list"),
    "cut.zip": (SAVED["run.zip"][:-20], "damaged"),
    "cut.parquet": (PARQUET[:-20], "damaged"),
    "broken.xlsx": (zipped({"xl/workbook.xml": "<"}), "damaged"),
    "picture.png": (b"\x89PNG" + bytes(range(256)), "is no text"),
    "controls.bin": (bytes(range(1, 9)) * 9, "is not CSV, .*JSON Lines"),
    "film.mp4": (bytes(range(256)), "is no text"),
    "old.xls": (b"\xd0\xcf\x11\xe0" + bytes(99), r"Save it as \.xlsx"),
    "nothing.zip": (zipped({"a.txt": "x"}), "holds no file"),
    "onion.gz": (gzip.compress(gzip.compress(gzip.compress(SAVED["run.jsonl.gz"]))), "3 deep"),
    "all-bad.csv": ("response,answer\nA,Paris\n", "Every record is invalid.*not a letter"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_cannot_be_skipped(tmp_path, name):
    content, message = BAD_FILES[name]
    with pytest.raises(DataError, match=message):
        score(save(tmp_path, name, content), skip_invalid=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in SAVED if "huge" not in name])
def test_damage_never_ends_in_a_traceback(tmp_path, name):
    draw = random.Random(name)
    whole = save(tmp_path, name, SAVED[name]).read_bytes()
    for _ in range(25):
        at = draw.randrange(len(whole))
        damaged = whole[:at] + draw.randbytes(draw.randrange(3)) + whole[at + draw.randrange(4) :]
        with contextlib.suppress(DataError):
            assert score(save(tmp_path, name, damaged)).n > 0


LONG = [{"response": "A" * 700_000, "answer": "A"}]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "content", "limits"),
    [
        ("a.jsonl", json.dumps(LONG[0]) + "\n{}", Limits(record=1000)),
        ("a.json", json.dumps(LONG), Limits(record=1000)),
        ("a.csv", pd.DataFrame(LONG).to_csv(), Limits(record=1000)),
        ("a.parquet", pd.DataFrame(LONG).to_parquet(), Limits(record=1000)),
        ("a.json", json.dumps(LONG), Limits(document=1000)),
        ("a.jsonl.gz", gzip.compress(b"\n" * 10**7), Limits(unpacked=10**6)),
        ("a.zip", zipped({"a.csv": "\n" * 10**7}), Limits(unpacked=10**6)),
        ("a.jsonl", LINES, Limits(rows=4)),
    ],
    ids=range(8),
)
def test_limits(tmp_path, name, content, limits):
    with pytest.raises(DataError, match=r"limit of|JSON of over"):
        score_run([save(tmp_path, name, content)], Settings(host=Host(limits=limits)))


def test_a_column_that_comes_late_is_used(tmp_path):
    early = [{"response": "A" + " " * 300, "answer": "A"}] * 3000
    late = {"response": "y", "answer": "B", "options": ["x", "y"]}
    assert score(write_lines(tmp_path / "a.jsonl", [*early, late])).accuracy == 1


def test_one_record_that_holds_a_list_of_records(tmp_path):
    record = {"response": "A", "answer": "A", "shots": [{"response": "B", "answer": "A"}]}
    assert score(write_lines(tmp_path / "a.json", [record])).accuracy == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("encoding", "options"),
    [
        ("gbk", ["星期一的后一天", "二月之后的三月"]),
        ("shift_jis", ["月曜日の次の日です", "二月のあとの三月です"]),
        ("cp1251", ["следующий день недели", "первый месяц весны"]),
        ("cp1252", ["après l’été", "déjà l’hiver"]),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 2000])
def test_text_in_any_encoding(tmp_path, encoding, options, plain_rows):
    lines = ["response,answer,A,B", *[f"B{' ' * 300},B,x,y"] * plain_rows]
    lines += [f"{options[1]},B,{','.join(options)}"] * 3
    (path := tmp_path / "a.csv").write_bytes("\n".join(lines).encode(encoding))
    table = rows(path)
    assert (table["response"].iloc[-1], set(table["verdict"])) == (options[1], {"right"})


@pytest.mark.parametrize(
    "text",
    [
        "It is B.,B\nIt is C.,A\n",
        "7;It is B.;1\n8;So C.;2\n",
        "So May.,May\nIn June.,June\nNo.,May\n",
        "So A.,A\nanswer,A\nSo B.,C\n",
    ],
)
def test_a_table_with_no_header(tmp_path, text):
    (path := tmp_path / "a.csv").write_text(text.replace("answer,", "response,answer\nSo A.,"))
    with pytest.raises(DataError, match="line 1: the header is missing"):
        score(path)


@pytest.mark.parametrize("names", ["x,y", "0,1"])
def test_short_names_are_a_header(tmp_path, names):
    (path := tmp_path / "a.csv").write_text(f"{names}\nIt is B.,1\nIt is C.,2\n")
    flags = dict(zip(("response_column", "reference_column"), names.split(","), strict=True))
    assert counts(score(path, reference_as="index0", **flags)) == (2, 0, 0)
