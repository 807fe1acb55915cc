"""Every made run gives its true score, or a question whose advice gives it."""

import pytest
from made_histories import made_history, saved_history
from made_runs import made_run, saved

from tram_eval import compare, score
from tram_eval.errors import ColumnError, SeveralRuns

RUNS = 200
HISTORIES = 80


def flags_of(hint):
    return {each.setting: each.value for each in (hint, *hint.along)}


def advice_taken(error, truth):
    """The flags that the file's author would take. If none fit, any might be tried."""
    readings = [flags_of(hint) for hint in error.message.hints]
    readings = [flags for flags in readings if None not in flags.values()]
    if not readings:
        return [truth]
    return [flags for flags in readings if flags.items() <= truth.items()] or readings


def scored(run, folder):
    """The reports, and whether it took a question to get them."""
    path = saved(run, folder)
    try:
        return [score(path)], False
    except ColumnError as error:
        if run.choices.is_ordinary:
            raise
        return [score(path, **flags) for flags in advice_taken(error, run.truth)], True


@pytest.mark.slow
def test_the_true_score_and_few_questions(tmp_path):
    questions = 0
    for seed in range(RUNS):
        run = made_run(seed)
        reports, has_asked = scored(run, tmp_path)
        for report in reports:
            assert report.accuracy == pytest.approx(run.accuracy), (seed, run.choices)
            assert report.questions == run.choices.size, (seed, run.choices)
        questions += has_asked
    assert questions <= RUNS / 10


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(HISTORIES))
def test_each_question_counts_once_whatever_the_history(tmp_path, seed):
    made = made_history(seed)
    folder = saved_history(made, tmp_path / "run")
    if made.history.models:
        with pytest.raises(SeveralRuns, match="use compare"):
            score(folder)
        reports = compare(folder).runs
    else:
        reports = [score(folder)]
        # Rows that are written out wait for the whole run, where counts alone need not.
        assert score(folder, rows=tmp_path / "rows.jsonl").to_dict() == reports[0].to_dict()
    for report in reports:
        model = report.name if made.history.models else "small"
        assert report.accuracy == pytest.approx(made.accuracy(model))
        assert report.questions == made.choices.size
        assert report.n == made.choices.size * made.history.samples
    assert sum(report.repeated for report in reports) == made.repeated
