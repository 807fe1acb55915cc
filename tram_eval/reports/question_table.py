"""One row for each question, with every run's letter."""

import weakref
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tram_eval.reading.fields import Record
from tram_eval.reading.files import Spool
from tram_eval.reports.figures.diagnosis import FEWEST_RUNS, suspicion, vote_of
from tram_eval.scoring.outcomes import Outcomes
from tram_eval.scoring.scored import Scored
from tram_eval.writing.output_files import SUFFIXES, suffix_among, table_file

_BEFORE, _AFTER = ("id", "group", "question", "options", "reference"), ("right", "suspect_key")


class QuestionTable:
    """The questions' texts wait on disk, so that they take no memory until they are wanted."""

    def __init__(self, names: Sequence[str]) -> None:
        runs = (f"run_{name}" if name in _BEFORE + _AFTER else name for name in names)
        self.columns = [*_BEFORE, *runs, *_AFTER]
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
        self._runs, self._left_out = [each.by_question for each in outcomes], left_out
        found = list(self._rows(are_suspect=True)) if len(outcomes) >= FEWEST_RUNS else []
        # More runs in agreement are stronger evidence, and so are more options to choose from.
        found.sort(key=lambda each: (-each[1], each[0]["right"], -each[2]))
        self.suspects = [row for row, *_ in found]

    def _rows(self, are_suspect: bool) -> Iterator[tuple[Record, int, int]]:
        """Each with how many runs speak against its key, and its number of options."""
        fullest = max(self._known, key=self._known.__getitem__)
        source, seen = list(self._known).index(fullest), set[Hashable]()
        for batch in self._texts[fullest]:
            for key, name, text, options in zip(*batch, strict=True):
                if key in self._left_out or key in seen:
                    continue
                question = tuple(run[key] for run in self._runs)
                if question[source][1:]:
                    seen.add(key)
                against = suspicion(question)
                if bool(against) != are_suspect:
                    continue
                votes, (letter, agreed) = list(map(vote_of, question)), against or (None, 0)
                group = next(filter(None, (samples[0].group for samples in question)), None)
                about = (key if isinstance(key, str) else name, group, text, options and [*options])
                cells = (*about, question[source][0].reference, *(it.letter for it in votes))
                last = (sum(each.is_right for each in votes), letter)
                row = dict(zip(self.columns, (*cells, *last), strict=True))
                yield row, agreed, len(options or ())

    def __iter__(self) -> Iterator[Record]:
        """The keys to check come first."""
        yield from self.suspects
        yield from (row for row, *_ in self._rows(are_suspect=False))

    @contextmanager
    def file(self, target: Path | None) -> Iterator[Callable[[], object]]:
        """It gives the function that writes the rows. A bad name fails before any run is read."""
        if target is None:
            yield lambda: None
            return

        def write_all() -> None:
            for row in self:
                write(row)

        suffix_among(target, "questions", SUFFIXES)
        with table_file(target, self.columns) as write:
            yield write_all
