"""One row for each question, with every run's letter."""

import weakref
from collections import Counter
from collections.abc import Container, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from tram_eval.reading.fields import Record
from tram_eval.reading.files import Spool
from tram_eval.reports.figures.diagnosis import FEWEST_RUNS, suspicion
from tram_eval.reports.figures.votes import vote_of
from tram_eval.scoring.outcomes import Outcomes
from tram_eval.scoring.scored import Scored
from tram_eval.writing.output_files import SUFFIXES, Write, suffix_among, table_file

_BEFORE = ("id", "group", "question", "options", "reference")
_AFTER = ("right", "suspect_key")


class QuestionLine(NamedTuple):
    question: Hashable
    row: Record
    runs_against: int  # Those that agree on another option than the key.
    option_count: int


class QuestionTable:
    """The questions' texts wait on disk, so that they take no memory until they are wanted."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = list(map(_column_of, names))
        self.columns = columns_for(names)
        self._texts = {name: Spool() for name in names}
        self._known = dict.fromkeys(names, 0)  # How many questions and options each run has.
        for spool in self._texts.values():
            weakref.finalize(self, spool.__exit__)

    def add(self, scored: Scored) -> None:
        rows = scored.batch.rows
        self._known[scored.run] += sum(map(bool, (*rows.questions, *rows.options)))
        keys = list(scored.questions())
        self._texts[scored.run].add((keys, scored.names, rows.questions, rows.options))

    def close(self, outcomes: Sequence[Outcomes], left_out: Container[Hashable]) -> None:
        self._runs = outcomes
        self._left_out = left_out
        found = list(self._lines(are_suspect=True)) if len(outcomes) >= FEWEST_RUNS else []
        # More runs in agreement are stronger evidence, and so are more options to choose from.
        found.sort(key=lambda line: (-line.runs_against, line.row["right"], -line.option_count))
        self._suspects = found

    def suspects_in_turns(self) -> list[QuestionLine]:
        """Each group's strongest, then each one's next, so that no group fills a short list."""
        earlier: Counter[str | None] = Counter()
        turns = []
        for suspect in self._suspects:
            turns.append(earlier[suspect.row["group"]])
            earlier[suspect.row["group"]] += 1
        places = sorted(range(len(turns)), key=turns.__getitem__)
        return [self._suspects[at] for at in places]

    def _lines(self, are_suspect: bool) -> Iterator[QuestionLine]:
        """All letters are in the order of the options that are shown."""
        fullest = max(self._known, key=self._known.__getitem__)
        source = list(self._known).index(fullest)
        seen: set[Hashable] = set()
        for batch in self._texts[fullest]:
            for key, name, text, options in zip(*batch, strict=True):
                if key in self._left_out or key in seen:
                    continue
                order = self._runs[source].orders.get(key)
                question = tuple(run.in_order(key, order) for run in self._runs)
                if len(question[source]) > 1:
                    seen.add(key)
                against = suspicion(question)
                if bool(against) != are_suspect:
                    continue
                suspect_key, runs_against = against or (None, 0)
                votes = list(map(vote_of, question))
                groups = (samples[0].group for samples in question)
                row = {
                    "id": key if isinstance(key, str) else name,
                    "group": next(filter(None, groups), None),
                    "question": text,
                    "options": options and list(options),
                    "reference": question[source][0].choice.reference,
                    **{run: vote.letter for run, vote in zip(self._names, votes, strict=True)},
                    "right": sum(vote.is_right for vote in votes),
                    "suspect_key": suspect_key,
                }
                yield QuestionLine(key, row, runs_against, len(options or ()))

    def __iter__(self) -> Iterator[Record]:
        """The keys to check come first."""
        yield from (line.row for line in self._suspects)
        yield from (line.row for line in self._lines(are_suspect=False))


def _column_of(run: str) -> str:
    return f"run_{run}" if run in _BEFORE + _AFTER else run


def columns_for(runs: Sequence[str]) -> list[str]:
    return [*_BEFORE, *map(_column_of, runs), *_AFTER]


def question_file(target: Path, runs: Sequence[str]) -> AbstractContextManager[Write]:
    suffix_among(target, "questions", SUFFIXES)
    return table_file(target, columns_for(runs))
