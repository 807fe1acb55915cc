"""The tab that explains one response."""

import re
from functools import partial
from typing import Any

import gradio as gr

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.extractors import check_labels
from tram_eval.core.inputs import as_labels, as_options, parse_literal
from tram_eval.core.listed_options import ANY_SERIES, Listed, listings, options_listed
from tram_eval.core.problems import message_of
from tram_eval.core.robust import without_own_labels
from tram_eval.page.display import CONTROLS, TEXT_LIMIT, message, said
from tram_eval.page.evidence import Asked, evidence_of
from tram_eval.page.stamps import QUIET, Inputs, Sent, remember, reveal
from tram_eval.page.templating import render
from tram_eval.reading.option_text import SEPARATORS, lettered_lines, split_options

_DAYS = "Monday\nTuesday\nWednesday\nThursday"
_OF_A_PROMPT = re.compile(r"[:：?？]\s*\Z|\A\W*(?i:question|options|choices|answer)\W*[:：]")
_HEADING = re.compile(r"(?i:options|choices)[:：]\s*\n")
_STARTS_A_TEXT = re.compile(r"(?![,;→>]|->)\S")  # The "(1)" of "(1), (3), (2)" labels nothing.
_UNREADABLE_PROMPT = (
    "This looks like a prompt whose options have no labels, so they cannot be told from the rest. "
    "Give only the options, one to a line."
)
# Written for this page.
EXAMPLES = {
    "Self-correction": "The final answer is (B).\nWait, that year had a 29 February, so it's C.",
    "Run-on": (
        "Three days after Monday is Thursday.\n\nQuestion: Which month follows June?\n"
        "(A) July (B) May\nThe final answer is (A)."
    ),
    "Think block": (
        "<think>At first sight the final answer is (A). No: one more day passes.</think>\n"
        "**B. Tuesday**"
    ),
    "Refusal": "The passage gives no dates. A calendar would be needed to settle this.",
}


def _labelled_options(text: str) -> Listed | None:
    """As in a prompt. Labels inside one of several lines are a part of that option."""
    has_lines = "\n" in text
    for found in listings(text, ANY_SERIES):
        has_texts = all(_STARTS_A_TEXT.match(option) for option in found.options)
        stands_apart = found.is_on_lines or found.follows_a_question or not has_lines
        if has_texts and stands_apart and (found.is_set_off or "," not in text):
            return options_listed(text, None) or Listed(found.options, found.own_labels)
    return None


def _typed_options(text: str, notices: list[str]) -> tuple[Options, Labels]:
    """They are read as a file's cell of options is, or as its prompt."""
    text = text.strip()
    if isinstance(parse_literal(text), list | dict):
        options = as_options(text)
        return without_own_labels(options, None) if options else (None, None)
    if not text:
        return None, None
    if listed := _labelled_options(text):
        return listed
    if heading := _HEADING.match(text):
        notices.append(f"“{heading.group().strip()}” was not taken for an option.")
        text = text[heading.end() :]
    in_a_prompt = [bool(_OF_A_PROMPT.search(line)) for line in text.splitlines() if line.strip()]
    are_all_questions = len(in_a_prompt) > 1 and all(in_a_prompt)
    if any(in_a_prompt) and not are_all_questions and not lettered_lines(text):
        raise ValueError(_UNREADABLE_PROMPT)
    separator = next((each for each in SEPARATORS if each in text), ",")
    options = tuple(split_options(text, separator))
    if len(options) < 2 or (separator in ",，" and not "".join(options).isalpha()):
        notices.append(
            f"The options were split at commas, into {len(options)}. If that is wrong, put each "
            "on a line of its own."
        )
    return options, None


def explain(
    response: str,
    typed_options: str,
    typed_labels: str = "",
    multiple: bool = False,
    has_examples_options: bool = False,
) -> str:
    if len(response) + len(typed_options) + len(typed_labels) > TEXT_LIMIT:
        return message(f"This tab takes {TEXT_LIMIT:,} characters at most.")
    notices: list[str] = []
    try:
        options, own_labels = _typed_options(typed_options, notices)
        if len(options or ()) > len(LETTERS):
            raise ValueError(f"Give at most {len(LETTERS)} options, one for each letter.")
        given = as_labels(typed_labels.strip() or None)
        check_labels(options, own_labels or given)
    except ValueError as error:
        return message(message_of(error))
    if own_labels and given and given[: len(own_labels)] != own_labels:
        notices.append(
            f"The options have labels of their own, so “{CONTROLS['labels']}” is unused."
        )
    if has_examples_options and response not in EXAMPLES.values():
        notices.append("The options are still the example's. Clear or replace them.")
    asked = Asked(response, options, own_labels or given, multiple)
    evidence = evidence_of(asked, "robust", asked.read("robust"))
    lines = [said(notice, "question") for notice in notices]
    return render("explanation", notices=lines, evidence=evidence)


def _example(name: str) -> tuple[str, str, str, bool]:
    return EXAMPLES[name], _DAYS, "", False


def draw(page: gr.Blocks) -> None:
    gr.Markdown("Paste a response, or load an example, to see what is read in it, and why.")
    with gr.Row():
        examples = [
            gr.Button(name, size="md", min_width=140, elem_classes="example") for name in EXAMPLES
        ]
    with gr.Row():
        response = gr.Textbox(
            EXAMPLES["Self-correction"],
            label="Response",
            lines=7,
            max_lines=7,
            scale=2,
            min_width=280,
            elem_id="explained",
        )
        with gr.Column(min_width=240), gr.Group():
            options = gr.Textbox(
                _DAYS,
                label="Options (optional)",
                placeholder='One a line, a) this b) that, or ["this", "that"]',
                lines=4,
                max_lines=4,
                elem_id="explained-options",
            )
            with gr.Row():
                labels = gr.Textbox(
                    label=CONTROLS["labels"], placeholder="1234", max_lines=1, min_width=100
                )
                multiple = gr.Checkbox(label=CONTROLS["multiple"], min_width=150)
    button = gr.Button("Explain", variant="primary")
    script = "tram.showEvidence(element, watch); tram.announce(element, watch); tram.watchOptions()"
    result = gr.HTML(elem_id="explain-result", js_on_load=script)
    fields: list[Any] = [response, options, labels, multiple]
    inputs = Inputs("explain", "Explain", fields)

    def explained(sent: Sent, response: str, options: str, labels: str, multiple: bool) -> str:
        typed = response or "", options or "", labels or ""
        return inputs.stamp(sent) + explain(*typed, multiple, bool(sent["own"]))

    event = {"fn": explained, "outputs": result, "trigger_mode": "always_last", **inputs.request()}
    button.click(**event).then(**reveal("#explain-result"))
    for name, example in zip(EXAMPLES, examples, strict=True):
        example.click(
            partial(_example, name), None, fields, js="() => tram.loadExample()", **QUIET
        ).then(**event)
    remember(page, "explain", fields).then(**event)
