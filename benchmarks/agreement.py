"""How often the robust extractor agrees with the labels, by kind of response."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import Record, load_responses
from tram_accuracy import extract_answer

KINDS = {
    "typical": "Lettered, at random",
    "hard": "Lettered, where other extractors split",
    "english": "English, lettered",
    "languages": "Other languages, lettered",
    "labels": "Numbered or native labels",
    "multiple": "Several options allowed",
    "conflict": "Conflicting statements",
    "random": "Vision models, at random",
    "unsure": "Vision models, where 0.2.0 was unsure",
}


class Reading(NamedTuple):
    row: Record
    letter: str | None
    is_doubtful: bool


def read(row: Record) -> Reading:
    more = {"labels": row.get("labels"), "multiple": row.get("multiple", False)}
    answer = extract_answer(row["response"], "robust", row["options"], **more)
    return Reading(row, answer.letter, bool(answer.doubt))


def line(name: str, readings: Iterable[Reading]) -> str:
    rows = list(readings)
    agreed = [each for each in rows if each.letter == each.row["label"]]
    wrong = [each for each in rows if each.letter not in (None, each.row["label"])]
    right = [each for each in agreed if each.letter]
    shares = (
        len(agreed) / len(rows),
        len(wrong) / len(rows),
        sum(not each.is_doubtful for each in wrong) / len(rows),
        sum(each.is_doubtful for each in right) / max(len(right), 1),
    )
    return f"| {name} | {len(rows)} | {' | '.join(f'{share:.1%}' for share in shares)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", nargs="+", type=Path, help="JSON Lines with label and stratum")
    readings = [read(row) for path in parser.parse_args().labelled for row in load_responses(path)]
    print("| Kind | Rows | Agrees | Wrong letter | Wrong, with no doubt | Right, in doubt |")
    print("|---|--:|--:|--:|--:|--:|")
    for stratum, name in KINDS.items():
        if rows := [each for each in readings if each.row["stratum"] == stratum]:
            print(line(name, rows))


if __name__ == "__main__":
    main()
