"""Lay a result out. A comparison has the leaderboard, its groups, and the differences."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence

from tram_eval.phrases import listed
from tram_eval.reports.figures.pairs import Contrast, contrasts_of, regressions
from tram_eval.reports.figures.results import (
    MANY_SKIPPED,
    Comparison,
    Diagnosis,
    Report,
    Score,
    are_all_reviewed,
    ranking_figure,
)
from tram_eval.reports.layout import one_run, table_columns
from tram_eval.reports.layout.blocks import Best, Block, Line, Row, Table
from tram_eval.reports.layout.findings import diagnosis_blocks
from tram_eval.reports.layout.one_run import GroupRow, group_rows
from tram_eval.reports.layout.table_columns import (
    Mean,
    Ranked,
    p_value,
    points_range,
    shown,
    table_of,
)

_Titled = Mapping[str, Report]


def _contrasts(comparison: Comparison) -> list[Contrast]:
    """Neighbours on the leaderboard or all pairs, the better run first, under their titles."""
    given = contrasts_of(comparison.pairs, comparison.runs)
    titles = {each.name: each.title for each in comparison.leaderboard}
    if given[1:]:
        by_names = {each[:2]: each for each in (*given, *map(Contrast.turned, given))}
        pairs = itertools.combinations(titles, 2)
        wanted = pairs if comparison.show_all_pairs else itertools.pairwise(titles)
        given = list(map(by_names.__getitem__, wanted))
    return [each._replace(first=titles[each.first], second=titles[each.second]) for each in given]


def _sentence(contrast: Contrast, questions: int, with_interval: bool) -> Line:
    pair = contrast.turned() if contrast.difference < 0 else contrast
    p = p_value(pair.p_value)
    figures = f"p {p}" if p.startswith("<") else f"p = {p}"
    if with_interval:
        figures = f"95% interval {points_range(pair.interval)}, {figures}"
    if pair.difference < 1e-12:
        return Line(f"{pair.first} and {pair.second} have the same score.")
    points = f"{pair.difference * 100:.1f}" if pair.difference >= 0.0005 else "under 0.1"
    verdict = "is unlikely to be chance" if pair.is_clear else "could be chance"
    return Line(
        f"{pair.first} is {points} points ahead of {pair.second}; with {questions:,} "
        f"question{'' if questions == 1 else 's'} that {verdict} ({figures})."
    )


def verdict_of_gate(comparison: Comparison) -> str:
    titles = {each.name: each.title for each in comparison.leaderboard}
    baseline = comparison.baseline or ""
    margin = comparison.margin or 0.0
    limit = f"more than {margin:g} points behind" if margin else "behind"
    worse = regressions(contrasts_of(comparison.pairs, comparison.runs), baseline, margin)
    if not worse:
        return f"No regression: no run is {limit} {titles[baseline]} with 95% confidence."
    runs = [f"{titles[each.first]} (95% interval {points_range(each.interval)})" for each in worse]
    verb = "is" if len(runs) == 1 else "are"
    return f"Regression: {listed(runs)} {verb} {limit} {titles[baseline]}."


def _survivals(comparison: Comparison, printed: Sequence[Contrast]) -> Iterator[Line]:
    titles = {each.name: each.title for each in comparison.leaderboard}
    wanted = {frozenset(each[:2]) for each in printed}
    for pair in comparison.pairs:
        both = titles[pair.first], titles[pair.second]
        if pair.audit and frozenset(both) in wanted:
            yield one_run.survival(*both, pair.audit)


def _cells(across: Sequence[GroupRow], text: Callable[[Score | Mean], str]) -> list[str]:
    """One group's figure in each run."""
    scores = [row.score for row in across if row.score]
    best = max((score.accuracy for score in scores), default=None)
    return [(Best if score.accuracy == best else str)(text(score)) for score in scores]


def _side_by_side(runs: _Titled) -> Iterator[Sequence[GroupRow]]:
    is_reviewed = are_all_reviewed(runs.values())
    return zip(*(group_rows(run, with_estimate=is_reviewed) for run in runs.values()), strict=True)


def _groups_down(runs: _Titled) -> Table:
    def cell(score: Score | Mean) -> str:
        low, high = score.confidence_interval
        return f"{score.accuracy * 100:.1f} ({low * 100:.1f}–{high * 100:.1f})"

    first = next(iter(runs.values()))
    chosen, rows = shown(table_columns.SIDE_BY_SIDE, first), []
    for across in _side_by_side(runs):
        name, style, score = across[0]
        shared = (column.cell(score) for column in chosen if score)
        rows.append(Row([name, *shared, *_cells(across, cell)], style))
    title, first_title = ("TRAM", "Task") if first.tram else ("By group", "Group")
    header = [first_title, *(column.title for column in chosen), *runs]
    return Table(f"{title}: accuracy in % (95% interval)", header, rows)


def _groups_across(runs: _Titled) -> Table:
    first = next(iter(runs.values()))
    chosen, header, parent = shown(table_columns.SIDE_BY_SIDE, first), ["Run"], ""
    table: list[list[str]] = [[name] for name in (*runs, *(column.title for column in chosen))]
    for across in _side_by_side(runs):
        name, style, score = across[0]
        # The leaderboard has the other totals.
        if score and (style != "total" or (isinstance(score, Mean) and not first.tram)):
            parent = parent if style == "nested" else name
            headings = {"nested": f"{parent}: {name}", "total": "Macro average"}
            header.append(headings.get(style, name))
            cells = _cells(across, lambda each: f"{each.accuracy * 100:.1f}")
            cells += (str(column.cell(score)).rstrip("%") for column in chosen)
            for line, cell in zip(table, cells, strict=True):
                line.append(cell)
    rows = [Row(line, "" if at < len(runs) else "foot") for at, line in enumerate(table)]
    title = f"Accuracy in % by {'task' if first.tram else 'group'}"
    return Table(title, header, rows, may_split=True)


def _shared_set(comparison: Comparison) -> Iterator[Line]:
    total = comparison.all_questions
    partial = [each for each in comparison.leaderboard if each.full_questions < total]
    if partial:
        sizes = ", ".join(f"{each.title} has only {each.full_questions:,}" for each in partial)
        yield Line(f"Of {total:,} questions, {sizes}. A full score is on all that a run has.")
    if comparison.conflicts:
        yield Line(f"Left out for conflicting references: {comparison.conflicts:,}.")
    if comparison.reordered:
        yield Line(
            f"Paired by the right option's text, as its letter differs: {comparison.reordered:,}."
        )
    if tram := comparison.runs[0].tram:
        yield from one_run.missing_tasks(tram)


def _understanding(runs: _Titled) -> Iterator[Line]:
    """Runs that were read alike are told of once."""
    first = next(iter(runs.values()))
    if all(run.understood == first.understood and not run.marks for run in runs.values()):
        yield from one_run.understanding(first)
        return
    for title, run in runs.items():
        yield from one_run.understanding(run, f"{title}: ")


def _ranked(comparison: Comparison) -> list[Ranked]:
    runs = comparison.runs
    best = max(ranking_figure(run, runs).accuracy for run in runs)
    ranked = []
    for standing, run in comparison.ranked():
        figure = ranking_figure(run, runs)
        ranked.append(Ranked(standing, run, figure, is_best=figure.accuracy == best))
    return ranked


def _headline(comparison: Comparison) -> Line:
    runs = comparison.runs
    lost = comparison.conflicts / (comparison.conflicts + comparison.n)
    lost += (1 - lost) * max(run.skipped_share for run in runs)
    text = f"{len(runs)} runs on the {comparison.n:,} questions that they share"
    if lost > MANY_SKIPPED:
        text += f", with up to {lost:.1%} of a run's records skipped"
    return Line(text + one_run.left_out(runs), "headline")


def comparison_blocks(comparison: Comparison, for_paper: bool) -> Iterator[Block]:
    first = comparison.runs[0]
    is_board = len(comparison.runs) > 2
    is_reviewed = are_all_reviewed(comparison.runs)
    ranked = _ranked(comparison)
    runs = {row.standing.title: row.run for row in ranked}
    contrasts = _contrasts(comparison)
    survivals = list(_survivals(comparison, contrasts))
    if is_reviewed:
        sentences = survivals
    else:
        sentences = [_sentence(each, comparison.n, for_paper) for each in contrasts]
    figure = "mean over TRAM's tasks" if first.tram else "micro average"

    yield _headline(comparison)
    if comparison.baseline is not None:
        yield Line(verdict_of_gate(comparison), "headline")
    yield from () if is_board else sentences
    title = f"Scores on {comparison.n:,} questions ({figure})"
    if is_reviewed:
        title += f", estimated from a drawn review{one_run.by_reviewers(runs)}"
    more = [table_columns.RUN_UNANSWERED] if for_paper else []
    columns = [*shown(table_columns.RUNS, comparison), *more]
    yield table_of(title, columns, ranked)
    if is_board:
        yield Line("Runs that share a letter cannot be told apart (5% level, Holm's correction).")
    yield from _shared_set(comparison)
    yield from () if for_paper else _understanding(runs)
    if one_run.has_table(first):
        yield _groups_across(runs) if is_board else _groups_down(runs)
    yield from one_run.papers_averages(first)
    yield from one_run.f1_table(runs)
    has_a_gap = any(pair.first_better or pair.second_better for pair in comparison.pairs)
    if has_a_gap and (comparison.show_all_pairs or not for_paper):
        title = f"Differences in the {figure}, in points"
        yield table_of(title, shown(table_columns.PAIRS, comparison), contrasts)
    yield from sentences if is_board else ()
    if not is_reviewed:
        yield from one_run.audit_table(runs)
        yield from survivals
    if not for_paper:
        yield table_of("Reading", shown(table_columns.READING, comparison), ranked)
    for title, run in runs.items():
        if agreement := one_run.agreement(run.audit):
            yield Line(f"{title}: the {agreement}.")
        yield from one_run.guessing(run.check, f"In {title}, ")
    for title, run in runs.items():
        prompts = f"Prompts: {one_run.prompts_of(run)}. " if run.prompt_settings else ""
        yield Line(f"{title}. {prompts}{one_run.source(run)}. Signature: {run.signature}", "note")


def lay_out(result: Report | Comparison | Diagnosis, for_paper: bool = False) -> list[Block]:
    """`for_paper` keeps to the tables that a paper would print, and always gives one."""
    if isinstance(result, Diagnosis):
        return list(diagnosis_blocks(result))
    if isinstance(result, Report):
        return list(one_run.report_blocks(result, for_paper))
    return list(comparison_blocks(result, for_paper))
