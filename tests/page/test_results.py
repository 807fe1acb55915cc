"""Counting one question anew gives what scoring every file again gives."""

import random

import pytest
from helpers import write_lines

from tram_eval import compare, score
from tram_eval.page.downloads import written
from tram_eval.page.row_store import keys_of
from tram_eval.page.scored_uploads import score_uploads
from tram_eval.page.session import View
from tram_eval.pipeline.sources import Source
from tram_eval.reports.layout.leaderboard import lay_out
from tram_eval.settings import Host, Settings

SAID = ["Answer: A", "Answer: B", "Hm.", "Answer: A\nWait, it's B.", "The final answer is (B)."]


def records(shape, chance):
    for question in range(1200 if shape == "plain" else 40):
        row = {
            "id": f"q{question}",
            "answer": "AB"[question % 2],
            "task": ("nli", "duration")[question % 3 > 0],
        }
        row |= {
            "options": ["yes", "no"],
            "pred": chance.choice("AB"),
            "response": chance.choice(SAID),
        }
        if shape == "rotations":
            yield row | {"id": f"q{question}-rotation-1-of-2"}
            moved = {"options": ["no", "yes"], "answer": "BA"[question % 2]}
            yield row | moved | {"id": f"q{question}-rotation-2-of-2"}
        elif shape == "samples":
            yield from (row | {"sample": n, "response": chance.choice(SAID)} for n in range(3))
        elif shape == "no ids":
            del row["id"]
            yield row | {"response": chance.choices(SAID, k=2), "pred": None}
        elif chance.random() < 0.95:
            yield row


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "runs", "extractor"),
    [
        *(("plain", 1, "strict"), ("plain", 2, "robust"), ("no ids", 1, "robust")),
        *(("samples", 1, "cascade"), ("samples", 3, "robust"), ("rotations", 2, "robust")),
    ],
)
def test_the_page_and_the_command_line_agree(tmp_path, shape, runs, extractor):
    chance = random.Random(0)
    paths = [write_lines(tmp_path / f"{n}.jsonl", records(shape, chance)) for n in range(runs)]
    flags = {"extractor": extractor, "missing": "skip"}
    results = score_uploads(
        [Source([path], Settings.of(flags, Host(may_draw_later=True))) for path in paths]
    )
    view, work = View(results, 0, []), {"edits": {}}
    seen = [view.whole.to_dict()]
    for size in (0, 5, 5, 8, 0):
        run = chance.randrange(runs)
        work["draws"] = {results.tokens[0]: {"size": size}} if size else {}
        results.take_up(work)
        drawn = view.store.drawn(results.draw_of(0))
        for at, numbers in ((run, chance.sample(range(70), 12)), (0, drawn)):
            for row in view._replace(run=at).rows(numbers):
                edit = {
                    "id": row.names[0],
                    "anchor": row.anchor(0),
                    "digest": str(row.digest(0)),
                    "correction": chance.choice(["A", "B", "-", *[""] * (at > 0 and not size)]),
                }
                work["edits"][keys_of(row)[0]] = edit
        results.take_up(work)
        job = compare if runs > 1 else score
        anew = job(*paths, **flags, corrections=written("review.csv", view))
        assert lay_out(view.whole) == lay_out(anew)
        assert view.whole.to_dict() == anew.to_dict() not in seen
        assert len(view.store.passing(["corrected"])) == view.report.corrected
        assert bool((view.whole.runs[0] if runs > 1 else view.whole).audit) == bool(size)
        seen.append(anew.to_dict())
    results.take_up({})
    assert view.whole.to_dict() == seen[0]
