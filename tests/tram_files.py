"""TRAM's files as the tests use them: small ones of our own, in the official layouts."""

import csv
import io
import json
import zipfile

from helpers import cli

from tram_eval.tram.tasks import TASKS

CONTEXT = {"nli": ["Premise", "Hypothesis"], "causality": ["Premise"], "storytelling": ["Story"]}
TRICKY = ' “café”, {options}\r\n"None" '


def table(task, kind, size):
    last = "Source" if task in ("relation", "nli", "storytelling") else "Category"
    text, context = io.StringIO(), CONTEXT.get(task, [])
    writer = csv.writer(text)
    writer.writerow([*context, "Question", "Option A", "Option B", "Answer", last])
    for category in ("Facts", "Sums"):
        for n in range(size):
            told = [f"{column} of {kind} {n}" for column in context]
            writer.writerow(
                [*told, f"{kind} {category} {n}{TRICKY}", "None", "NA", "AB"[n % 2], category]
            )
    return text.getvalue().encode("cp1252" if task == "causality" else "utf-8")


def files(task, ending="_mcq"):
    named = {f"{task}{ending}.csv": table(task, "test", 8)}
    named[f"{task}_shots{ending}.csv"] = table(task, "shot", 5)
    named[f"{task}_saq.csv"] = b"Question,Answer\nWhen?,Now\n"
    if task == "causality":
        named[f"causality_mirrored{ending}.csv"] = table(task, "mirror", 2)
    return named


def write_zips(folder):
    folder.mkdir()
    for task in TASKS:
        with zipfile.ZipFile(
            folder / f"{'nli_mcq' if task == 'nli' else task}.zip", "w"
        ) as archive:
            for member, content in files(task).items():
                archive.writestr(member, content)
    return folder


def prompts(*args):
    return [json.loads(line) for line in cli("prompts", *args).stdout.splitlines()]
