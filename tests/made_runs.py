"""Runs whose true score is known, made from independent choices of how a script may save them."""

import csv
import json
import random
import string
from dataclasses import dataclass, field

LETTERS = string.ascii_uppercase
_THINGS = """anchor basket candle desert engine feather garden hammer island jacket kettle ladder
marble needle orchard pencil quarry rocket saddle tunnel umbrella violin walnut yacht"""
THINGS = _THINGS.split()
SUBJECTS = ("history", "physics", "law")
ROLES = ("response", "key", "options", "id", "question", "prompt", "letter", "mark", "solution")

# Each line names the roles in the order above.
NAMES = {
    "usual": [
        "response answer options id question prompt pred correct explanation",
        "output gold choices question_id question input extracted is_correct solution",
        "raw_output ground_truth candidates qid problem query parsed_answer score rationale",
        "modelResponse correctAnswer choices questionId stem prompt predicted isCorrect analysis",
        "completion target alternatives idx question full_prompt prediction acc gold_rationale",
    ],
    "other languages": [
        "respuesta_modelo respuesta_correcta opciones id pregunta prompt letra acierto explicación",
        "resposta_ia gabarito alternativas questao_id enunciado entrada extraida acertou nota",
        "模型输出 标准答案 选项 编号 问题 提示 预测 是否正确 解析",
        "Modellantwort Lösung Optionen Nr Frage Eingabe Buchstabe richtig Erklärung",
        "vastaus oikea vaihtoehdot tunnus kysymys kehote kirjain osuma perustelu",
    ],
    "misleading": [
        "response correct_response choices id question prompt answer correct explanation",
        "answer final_answer choices index question input pred flag gt_answer",
        "code gt candidates idx input query answer score gt_cot",
        "predict output list number text instruction label ok note",
        "solution label items key query text choice result comment",
    ],
    "meaningless": [
        "c1 kx zz n q p w m s",
        "foo bar baz qux corge grault garply waldo fred",
    ],
}
PROSE = (
    "The answer is ({label}).",
    "Let me think about the depot. It is a large one.\n\n**Answer: {label}**",
    "I checked the list twice, and so the correct option is {label}.",
    "After some thought, I choose {label}) {text}",
)
KEY_FORMS = {
    "letter": lambda at, options: LETTERS[at],
    "small letter": lambda at, options: LETTERS[at].lower(),
    "brackets": lambda at, options: f"({LETTERS[at]})",
    "named": lambda at, options: f"Option {LETTERS[at]}",
    "in a list": lambda at, options: [LETTERS[at]],
    "label and text": lambda at, options: f"{LETTERS[at]}. {options[at]}",
    "text": lambda at, options: options[at],
    "from 0": lambda at, options: at,
    "from 1": lambda at, options: at + 1,
    "from 1, as a float": lambda at, options: at + 1.0,
}
OPTION_FORMS = (
    *("list", "by letter", "labelled", "objects", "lettered columns", "numbered columns"),
    *("in the prompt", "in the question", "numbered in the prompt", "list and prompt", "none"),
)
RESPONSE_FORMS = (
    *("prose", "prose", "prose", "letter", "api reply"),
    *("chat", "lines", "samples", "echo", "nested"),
)
WRAPPERS = (
    *("lines", "array", "wrapped", "deep", "by subject", "subjects in a list", "by id"),
    *("right and wrong", "settings and summary", "csv", "csv joined", "csv with a total"),
)
EXTRAS = ("letter", "mark", "solution", "small numbers", "timings", "subject", "model")
MARKS = ((False, True), (0, 1), ("incorrect", "correct"), (0.0, 1.0))


@dataclass
class Choices:
    size: int
    skill: float  # The share of questions that the model knows. It guesses the rest.
    count: int  # Of options.
    naming: str
    names: dict
    key_form: str
    option_form: str
    response_form: str
    wrapper: str
    ids: str
    extras: list
    marks: tuple

    @classmethod
    def drawn(cls, draw):
        naming = draw.choice(["usual", "usual", *NAMES])
        choices = cls(
            size=draw.choice([12, 40, 40, 40, 60, 300]),
            skill=draw.choice([0, 0.3, 0.5, 0.5, 0.7, 0.9, 1]),
            count=draw.choice([2, 3, 4, 4, 4, 5, 10]),
            naming=naming,
            names=dict(zip(ROLES, draw.choice(NAMES[naming]).split(), strict=True)),
            key_form=draw.choice(list(KEY_FORMS)),
            option_form=draw.choice(OPTION_FORMS),
            response_form=draw.choice(RESPONSE_FORMS),
            wrapper=draw.choice(WRAPPERS),
            ids=draw.choice(["none", "numbers", "names"]),
            extras=[each for each in EXTRAS if draw.random() < 0.4],
            marks=draw.choice(MARKS),
        )
        return choices if choices.is_possible else cls.drawn(draw)

    @property
    def is_possible(self):
        if self.option_form == "none" and self.key_form == "text":
            return False
        if self.option_form == "numbered in the prompt" and self.key_form == "label and text":
            return False
        return self.response_form != "echo" or "prompt" in self.option_form

    @property
    def is_ordinary(self):
        is_counted = not self.key_form.startswith("from") or self.count <= 5
        return self.naming == "usual" and self.size >= 40 and is_counted


@dataclass
class MadeRun:
    choices: Choices
    records: list = field(default_factory=list)
    subjects: list = field(default_factory=list)
    shares_right: list = field(default_factory=list)  # Of each question's samples.

    @property
    def accuracy(self):
        return sum(self.shares_right) / len(self.shares_right)

    @property
    def truth(self):
        """What the author of the file would answer to any question about it."""
        names, key_form = self.choices.names, self.choices.key_form
        inside = ".text" if self.choices.response_form == "nested" else ""
        return {
            "response_column": names["response"] + inside,
            "reference_column": names["key"],
            "reference_as": f"index{key_form[5]}" if key_form.startswith("from") else None,
        }


def _listed(options, labels):
    return "\n".join(f"{label}. {text}" for label, text in zip(labels, options, strict=False))


def _option_columns(choices, options):
    name, form = choices.names["options"], choices.option_form
    pairs = list(zip(LETTERS, options, strict=False))
    if form in ("list", "list and prompt"):
        return {name: options}
    if form == "by letter":
        return {name: dict(pairs)}
    if form == "labelled":
        return {name: [f"({letter}) {text}" for letter, text in pairs]}
    if form == "objects":
        return {name: [{"label": letter, "text": text} for letter, text in pairs]}
    if form == "lettered columns":
        return dict(pairs)
    if form == "numbered columns":
        return {f"{name}_{number}": text for number, text in enumerate(options, 1)}
    return {}


def _response_cell(form, texts, prompt):
    text = texts[0]
    if form == "api reply":
        message = {"role": "assistant", "content": text}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return {"id": "reply", "object": "chat.completion", "choices": [choice]}
    if form == "chat":
        return [{"role": "user", "content": prompt}, {"role": "assistant", "content": text}]
    if form == "lines":
        return ["First I read the question.", "Then I weigh the matter.", text]
    if form == "echo":
        return f"<s> {prompt} {text}"
    if form == "nested":
        return {"text": text, "tokens": len(text)}
    return texts if form == "samples" else text


def _extra_columns(choices, draw, chosen, key, options):
    names = choices.names
    columns = {
        "letter": {names["letter"]: LETTERS[chosen]},
        "mark": {names["mark"]: choices.marks[chosen == key]},
        "solution": {
            names["solution"]: f"The ledger lists the {options[key]}. The answer is {LETTERS[key]}."
        },
        "small numbers": {"attempts": draw.randint(1, 3), "had_picture": draw.randint(0, 1)},
        "timings": {"seconds": round(draw.uniform(0.1, 9), 3), "tokens": draw.randint(5, 900)},
        "model": {"model": "tiny-7b", "temperature": 0},
    }
    return {name: cell for each in choices.extras for name, cell in columns.get(each, {}).items()}


def made_record(choices, draw, number, asking=None):
    """A record, and the share of its responses that are right. `asking` draws its question."""
    asking = asking or draw
    names, form = choices.names, choices.option_form
    options = asking.sample(THINGS, choices.count)
    key = asking.randrange(choices.count)
    samples = 3 if choices.response_form == "samples" else 1
    chosen = [
        key if draw.random() < choices.skill else draw.randrange(choices.count)
        for _ in range(samples)
    ]
    labels = range(1, 11) if form == "numbered in the prompt" else LETTERS
    wordings = ["{label}"] if choices.response_form == "letter" else PROSE
    texts = [draw.choice(wordings).format(label=labels[at], text=options[at]) for at in chosen]
    question = f"Which item is stored in locker {100 + number} of the depot?"
    prompt = question if form == "none" else f"{question}\n{_listed(options, labels)}\nAnswer:"
    record = {names["question"]: question}
    if form == "in the question":
        record[names["question"]] = f"{question}\n{_listed(options, labels)}"
    if "prompt" in form:
        record[names["prompt"]] = prompt
    if choices.ids != "none":
        record[names["id"]] = number if choices.ids == "numbers" else f"item-{number:04}"
    record |= _option_columns(choices, options)
    record[names["key"]] = KEY_FORMS[choices.key_form](key, options)
    record[names["response"]] = _response_cell(choices.response_form, texts, prompt)
    record |= _extra_columns(choices, draw, chosen[0], key, options)
    return record, chosen.count(key) / samples


def made_run(seed):
    draw = random.Random(seed)
    run = MadeRun(Choices.drawn(draw))
    order = draw.random()
    for number in range(run.choices.size):
        record, share_right = made_record(run.choices, draw, number)
        subject = SUBJECTS[number * len(SUBJECTS) // run.choices.size]
        if "subject" in run.choices.extras:
            record["subject"] = subject
        names = sorted(record, key=lambda name: random.Random(f"{order}{name}").random())
        run.records.append({name: record[name] for name in names})
        run.subjects.append(subject)
        run.shares_right.append(share_right)
    return run


def _document(run):
    records, wrapper = run.records, run.choices.wrapper
    totals = {"accuracy": run.accuracy, "total": len(records)}
    by_subject = {}
    for subject, record in zip(run.subjects, records, strict=True):
        by_subject.setdefault(subject, []).append(record)
    if wrapper == "wrapped":
        return {"config": {"model": "tiny-7b", "stop": ["x", "y"]}, "rows": records} | totals
    if wrapper == "deep":
        scores = {subject: {"accuracy": 0.5, "n": 3} for subject in SUBJECTS}
        return [{"tiny-7b": {"scores": scores, "details": {"test": records, "train": []}}}]
    if wrapper == "by subject":
        return by_subject
    if wrapper == "subjects in a list":
        return [{"topic": name, "n": len(each), "cases": each} for name, each in by_subject.items()]
    if wrapper == "by id":
        return {str(at): record for at, record in enumerate(records)} | {"summary": totals}
    if wrapper == "right and wrong":
        pairs = list(zip(records, run.shares_right, strict=True))
        right = [record for record, share in pairs if share > 0.5]
        wrong = [record for record, share in pairs if share <= 0.5]
        return {"correct": right, "incorrect": wrong} | totals
    return records


def _save_table(run, path):
    rows = [list(record.values()) for record in run.records]
    header = list(run.records[0])
    if run.choices.wrapper == "csv joined":
        rows.insert(len(rows) // 2, header)
    if run.choices.wrapper == "csv with a total":
        rows.append(["Accuracy", f"{run.accuracy:.3f}"])
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def saved(run, folder):
    wrapper = run.choices.wrapper
    if wrapper.startswith("csv"):
        return _save_table(run, folder / "run.csv")
    if wrapper not in ("lines", "settings and summary"):
        (path := folder / "run.json").write_text(json.dumps(_document(run), indent=1))
        return path
    lines = run.records
    if wrapper == "settings and summary":
        settings = {"model": "tiny-7b", "temperature": 0, "seed": 1}
        lines = [settings, *lines, {"model": "tiny-7b", "accuracy": run.accuracy}]
    (path := folder / "run.jsonl").write_text("".join(json.dumps(each) + "\n" for each in lines))
    return path
