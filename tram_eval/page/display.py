"""The words that the tabs share."""

from collections.abc import Mapping

import gradio as gr

from tram_eval.core.problems import Hint, Message
from tram_eval.page.templating import render
from tram_eval.reading.column_roles import ROLES
from tram_eval.reports.layout.blocks import Line
from tram_eval.reports.render.text import to_html

TEXT_LIMIT = 500_000  # Characters typed or pasted at once.
EXTRACTORS = {
    "robust": "reads as a careful reader would, and marks doubtful letters.",
    "strict": "wants the words “The final answer is (A).” It is TRAM's published metric.",
    "cascade": "takes the first letter that looks like an answer, as context-bench does.",
}
KINDS = {
    "letter": "a letter",
    "label": "a label",
    "text": "an option's text",
    "index0": "a number, counting from 0",
    "index1": "a number, counting from 1",
}
MISSING = {"wrong": "count as wrong", "skip": "leave out"}
REPEATS = {"last": "keep the last", "samples": "are samples", "separate": "count separately"}
_MENUS = {"reference_as": KINDS, "missing": MISSING, "repeats": REPEATS}
# The label of each setting's control.
CONTROLS = {
    "extractor": "Extractor",
    "references": "References (optional)",
    "corrections": "Corrections (optional)",
    "dataset": "Dataset",
    "reference_as": "Each reference is",
    "labels": "Labels",
    "multiple": "Several answers",
    "missing": "Questions with no row",
    "repeats": "Repeated questions",
    "skip_invalid": "Skip invalid records",
    "categories": "Show categories",
    "all_pairs": "Show all pairs",
    "review": "Check the reading",
    "sheet": "Sheet",
    "encoding": "Encoding",
    **{role.setting: role.title for role in ROLES.values() if role.setting},
}


def for_visitors(text: str, controls: Mapping[str, str] = CONTROLS) -> str:
    """Name each hint's control, and leave out a hint that has none."""

    def as_control(hint: Hint) -> str | None:
        if hint.setting not in controls:
            return None
        control = f"“{controls[hint.setting]}”"
        choice = _MENUS.get(hint.setting, {}).get(hint.value, hint.value)
        return f"{choice} under {control}" if isinstance(choice, str) else control

    return Message(text).worded(as_control, ", ")


def said(text: str, style: str = "error", controls: Mapping[str, str] = CONTROLS) -> Line:
    """`style` may also be "question", "warning" or "note"."""
    return Line(for_visitors(text, controls), style)


def message(text: str, style: str = "error") -> str:
    return to_html([said(text, style)])


def choice_of_extractor(first: str) -> gr.Radio:
    names = sorted(EXTRACTORS, key=lambda name: name != first)
    choice = gr.Radio(names, value=first, label=CONTROLS["extractor"])
    about = render("extractors", extractors=[(name, EXTRACTORS[name]) for name in names])
    gr.HTML(about, elem_classes="about")
    return choice
