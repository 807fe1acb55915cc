"""Made runs that were resumed, retried, sampled, sharded or split, as real runs are."""

import random
from dataclasses import dataclass, field, replace

from made_runs import SUBJECTS, Choices, MadeRun, made_record, saved

FAILURES = ({"response": None}, {"response": ""}, {"response": "ERROR: 429"}, {"error": "timeout"})


@dataclass
class History:
    is_resumed: bool
    is_retried: bool
    samples: int
    counter: str | None  # The column that counts the samples.
    parts: str  # "one file", "shards", "a file a subject" or "a column of subjects".
    ids_restart: bool
    models: str | None  # What tells two models apart: "a column" or "their files".

    @classmethod
    def drawn(cls, draw):
        parts = draw.choice(["one file", "shards", "a file a subject", "a column of subjects"])
        history = cls(
            is_resumed=draw.random() < 0.35,
            is_retried=draw.random() < 0.35,
            samples=draw.choice([1, 1, 1, 2, 4]),
            counter=draw.choice([None, "run", "seed", "sample"]),
            parts=parts,
            ids_restart="subject" in parts and draw.random() < 0.7,
            models=draw.choice([None, None, None, None, "a column", "their files"]),
        )
        return history if history.can_be_told else cls.drawn(draw)

    @property
    def can_be_told(self):
        """Where nothing counts the samples, a copy of one looks like another."""
        if self.models == "their files" and (self.parts != "one file" or self.samples > 1):
            return False
        return self.samples == 1 or bool(self.counter) or not self.is_resumed


@dataclass
class MadeHistory:
    choices: Choices
    history: History
    files: dict = field(default_factory=dict)  # Each one's records, by its name.
    shares_right: dict = field(default_factory=dict)  # By model.
    repeated: int = 0

    def accuracy(self, model):
        return sum(self.shares_right[model]) / len(self.shares_right[model])


def _choices(draw):
    while True:
        choices = Choices.drawn(draw)
        if choices.is_ordinary and choices.response_form in ("prose", "letter", "api reply"):
            return replace(
                choices,
                size=draw.choice([42, 90]),
                skill=draw.choice([0.2, 0.5, 0.8]),
                wrapper=draw.choice(["lines", "array", "csv"]),
                extras=[each for each in choices.extras if each != "model"],
            )


def _file_of(history, number, subject, model):
    if history.models == "their files":
        return model
    return {"shards": f"part-{number % 3}-of-3", "a file a subject": subject}.get(
        history.parts, "all"
    )


def _failed(record, names, failure):
    kept = {name: cell for name, cell in record.items() if name != names["response"]}
    outcomes = (names["letter"], names["mark"])
    kept |= dict.fromkeys(kept.keys() & outcomes)
    return kept | {names.get(name, name): cell for name, cell in failure.items()}


def _add_answers(made, draw, seed, model):
    choices, history = made.choices, made.history
    per_subject = choices.size // len(SUBJECTS)
    for sample in range(history.samples):
        for number in range(choices.size):
            asking = random.Random(f"{seed} {number}")
            record, share_right = made_record(choices, draw, number, asking)
            subject = SUBJECTS[number // per_subject]
            if history.ids_restart and choices.ids != "none":
                record[choices.names["id"]] = number % per_subject
            if history.parts == "a column of subjects":
                record["subject"] = subject
            if history.samples > 1 and history.counter:
                record[history.counter] = sample
            if history.models == "a column":
                record["model"] = model
            made.files.setdefault(_file_of(history, number, subject, model), []).append(record)
            made.shares_right.setdefault(model, []).append(share_right)


def made_history(seed):
    draw = random.Random(f"history {seed}")
    made = MadeHistory(_choices(draw), History.drawn(draw))
    for model in ("small", "large") if made.history.models else ("small",):
        _add_answers(made, draw, seed, model)
    records = draw.choice(list(made.files.values()))
    size = len(records)
    if made.history.is_retried:
        failure = draw.choice(FAILURES[:3] if made.choices.wrapper == "csv" else FAILURES)
        for at in draw.sample(range(size), size // 4):
            records.append(records[at])
            records[at] = _failed(records[at], made.choices.names, failure)
    if made.history.is_resumed:
        stop = draw.randrange(4, size // 2)
        records[stop:stop] = records[:stop]
    made.repeated = len(records) - size
    return made


def saved_history(made, folder):
    folder.mkdir()
    for name, records in made.files.items():
        header = dict.fromkeys(records[0]) if made.choices.wrapper == "csv" else {}
        rows = [header | record for record in records]
        path = saved(MadeRun(made.choices, rows, [""] * len(rows), [0]), folder)
        path.rename(path.with_stem(name))
    return folder
