"""Tell the files that we write from any other, by their columns."""

from collections.abc import Collection

ROWS, REVIEW, QUESTIONS, PROMPTS, REPORT = "rows", "review", "questions", "prompts", "report"
PROMPT_FIELDS = ("id", "task", "category", "prompt", "options", "reference")
# No other file has all of a kind's columns.
_TELLING = {
    ROWS: {"subgroup", "evidence", "verdict"},
    REVIEW: {"digest", "correction"},
    QUESTIONS: {"right", "suspect_key"},
    REPORT: {"format_version", "warnings"},
}


def kind_of(columns: Collection[str]) -> str | None:
    names = set(columns)
    # A harness may add its responses to our prompts, and that is a run.
    if set(PROMPT_FIELDS) <= names <= {*PROMPT_FIELDS, "setting", "rotation"}:
        return PROMPTS
    return next((kind for kind, telling in _TELLING.items() if telling <= names), None)


def is_our_column(name: str) -> bool:
    return any(name in telling for telling in _TELLING.values())
