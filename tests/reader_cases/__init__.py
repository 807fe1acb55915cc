"""Responses that a language model wrote for this project, in a file for each behaviour.

A line of a file is one `Case`. It needs only a letter and a response.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import strategies as st

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday"]
KINDS_WITH_NO_ROLE = {"months", "greeting", "pleasantry", "answers"}  # In a language's table.


@dataclass(frozen=True)
class Case:
    letter: str | None  # What a careful reader sees.
    response: str
    options: list[str] | None = field(default_factory=DAYS.copy)
    labels: str | list[str] | None = None
    multiple: bool = False
    doubt: bool | str | None = None  # Whether there is one, or which. None leaves it open.
    reason: str | None = None  # For no answer.
    or_a_doubt: bool = False  # No answer will do too, and so will any letter with a doubt.
    also_without_options: bool = False
    in_any_order: bool = False  # The answer moves with its option.
    language: str | None = None
    about: str | None = None

    @property
    def asked(self):
        """The keywords of `extract_answer`."""
        asked = {"response": self.response, "options": self.options}
        if self.labels:
            asked["labels"] = self.labels
        if self.multiple:
            asked["multiple"] = True
        return asked


def _cases():
    for path in sorted(Path(__file__).parent.glob("*.jsonl")):
        for line in path.read_bytes().splitlines():
            case = Case(**json.loads(line))
            yield case
            if case.also_without_options:
                yield Case(case.letter, case.response, options=None)


ALL = list(_cases())
# Those with one right reading: the letter, and the keywords.
CASES = [(case.letter, case.asked) for case in ALL if not case.or_a_doubt]

TEXTS = sorted({asked["response"] for _, asked in CASES})
FRAGMENTS = sorted({part for text in TEXTS for part in re.split(r"(?<=[ \n(>])", text)})
MIXTURES = st.lists(
    st.sampled_from(FRAGMENTS)
    | st.sampled_from([text + "\n" for text in TEXTS])
    | st.text(st.characters(), max_size=3),
    max_size=8,
).map("".join)
SETTINGS = st.fixed_dictionaries(
    {"labels": st.sampled_from([None, None, "1234", "АБВГ"]), "multiple": st.booleans()}
)
