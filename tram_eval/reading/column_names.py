"""The names that columns usually have, and the settings that name them."""

import re

from tram_eval.settings import DATASETS, Reading

USUAL_NAMES = {
    "response": (
        *("response", "prediction", "output", "completion", "generated_text", "model_outputs"),
        *("responses", "predictions", "model_output", "model_response"),
    ),
    "reference": (
        *("reference", "answer", "target", "gold", "label", "correct_letter"),
        *("references", "correct_answer"),
    ),
    "options": ("options", "choices"),
    "id": ("id", "question_id"),
    "group": ("task",),
    "subgroup": ("category",),
    "finish": ("finish_reason",),
    "sample": ("sample", "sample_index", "sample_idx", "sample_number"),
    "prompt": ("prompt", "full_prompt", "input", "input_text", "query"),
    "check": ("pred",),
    "mark": (),
    "rotation": ("rotation",),
    "setting": ("setting",),
    "question": ("question", "question_text"),
    # These change what a response means, so they are never guessed.
    "labels": (),
    "multiple": (),
}
_NAMED_BY_FLAG = "response reference options id sample prompt labels multiple question"
SETTING_OF = {role: f"{role}_column" for role in _NAMED_BY_FLAG.split()}
SETTING_OF |= {"group": "group_by", "check": "check_against"}


def plain_spelling(name: str) -> str:
    """Spell a name so that case, spacing and the mark of a repeated header do not matter."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", re.sub(r" \(\d+\)$", "", name.strip()))
    return re.sub(r"[\s-]+", "_", name.lower())


def has_role(name: str, role: str) -> bool:
    return plain_spelling(name) in USUAL_NAMES[role]


def is_column(name: str, reading: Reading) -> bool:
    if len(name) > 100:
        return False
    asked = [getattr(reading, setting) for setting in SETTING_OF.values()]
    if reading.dataset:
        asked.append(DATASETS[reading.dataset].reference)
    usual = any(plain_spelling(name) in names for names in USUAL_NAMES.values())
    return usual or plain_spelling(name) in map(plain_spelling, filter(None, asked))
