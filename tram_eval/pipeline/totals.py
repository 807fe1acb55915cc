"""What a job keeps of its rows: counts, from which every report is built."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tram_eval.core.problems import Message
from tram_eval.pipeline.sources import Source, names_of, titles_of
from tram_eval.reading.account import Account
from tram_eval.reports.figures.build import build_report
from tram_eval.reports.figures.comparison import Run, build_comparison
from tram_eval.reports.figures.pairing import Pairing, paired
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.review.corrections import Corrections
from tram_eval.review.progress import progress_of
from tram_eval.scoring.outcomes import Outcomes, Samples


class Scores(NamedTuple):
    reports: list[Report]  # Each on all of its run's rows.
    comparison: Comparison | None


class Totals(NamedTuple):
    sources: Sequence[Source]
    accounts: Sequence[Account]
    counts: Sequence[Counter[Samples]]
    pairing: Pairing | None
    warnings: Sequence[Message]  # Of the whole job.

    def amended(self, before: Sequence[Outcomes], after: Sequence[Outcomes]) -> "Totals":
        """Count some questions anew. Both hold all rows of those questions, for each run."""
        runs = zip(self.counts, before, after, strict=True)
        counts = [whole + new.counts() - old.counts() for whole, old, new in runs]
        if pairing := self.pairing:
            questions = pairing.questions + paired(after).questions - paired(before).questions
            pairing = pairing._replace(questions=questions)
        return self._replace(counts=counts, pairing=pairing)

    def scores(self, corrections: Corrections) -> Scores:
        runs, names, titles = [], names_of(self.sources), titles_of(self.sources)
        for at, (name, account) in enumerate(zip(names, self.accounts, strict=True)):
            progress = progress_of(name, self.counts[at], corrections)
            warnings = [*account.warnings, *progress.warnings]
            account = replace(account, draw=progress.finished, warnings=warnings)
            report = build_report(name, self.counts[at], account, self.sources[at].settings)
            runs.append(Run(name, titles[at], account, report))
        comparison = self.pairing and build_comparison(runs, self.pairing, self.sources[0].settings)
        (comparison or runs[0].full).warnings.extend(self.warnings)
        return Scores([run.full for run in runs], comparison)
