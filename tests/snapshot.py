"""Each extractor's letter for each of our own cases, tied to the version.

`python -m tests.snapshot` takes in new cases, and new answers once the version is raised.
"""

import json
import sys
from pathlib import Path

from tram_accuracy import __version__, extract_answer

PATH = Path(__file__).with_name("snapshot.jsonl")


def load():
    head, *cases = map(json.loads, PATH.read_bytes().splitlines())
    return head["version"], cases


def read(asked):
    plain = {name: extract_answer(asked["response"], name).letter for name in ("strict", "cascade")}
    return plain | {"robust": extract_answer(extractor="robust", **asked).letter}


def changes(cases):
    return [
        f"{name} read {case['letters'][name]}, and now reads {letter}: {case['asked']}"
        for case in cases
        for name, letter in read(case["asked"]).items()
        if letter != case["letters"][name]
    ]


def update(new_cases):
    version, cases = load() if PATH.exists() else (__version__, [])
    if (changed := changes(cases)) and version == __version__:
        sys.exit("\n".join([*changed, "Raise the version first."]))
    corpus = {json.dumps(each): each for each in [case["asked"] for case in cases] + new_cases}
    lines = [{"version": __version__}]
    lines += [{"asked": asked, "letters": read(asked)} for asked in corpus.values()]
    PATH.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="ascii")
    print(*changed, f"{len(corpus)} cases at {__version__}", sep="\n")


if __name__ == "__main__":
    from tests.reader_cases import CASES

    update([asked for _, asked in CASES])
