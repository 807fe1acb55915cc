"""The tab that explains one response."""

import re
from functools import partial
from typing import Any

import gradio as gr

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.extractors import check_labels
from tram_eval.core.inputs import as_labels, parse_literal
from tram_eval.core.listed_options import ANY_SERIES, listings, options_listed
from tram_eval.core.problems import message_of
from tram_eval.page.display import CONTROLS, TEXT_LIMIT, framed, message
from tram_eval.page.evidence import Asked, evidence_of, options_block
from tram_eval.page.stamps import QUIET, Inputs, Sent, remember, reveal
from tram_eval.writing.safe_text import shortened

_DAYS = "Monday\nTuesday\nWednesday\nThursday"
_HEADING = re.compile(r"(?s).*[:：?？]\n(?!.*[:：?？]\Z)|[^\W\d]+: (?!.*: )")
# The first that the text holds is meant. The commas of "May 3, 2020" and "1,200" part nothing.
_SEPARATORS = (r"\n", r"[\t;；|、]", r"(?<![^\W\d] \d)(?<![^\W\d] \d\d)[,，](?!\d{3}\b)|,(?! ?\d)")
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


def _typed_options(text: str, notices: list[str]) -> tuple[Options, Labels]:
    """Labelled options are found as in a prompt. Others are a list's items, or split by marks."""
    value = parse_literal(text)
    items = tuple(map(str, value)) if isinstance(value, list) else ()
    text = "\n".join(items) or text.strip()
    if listed := options_listed(text, None):
        return listed
    # This field holds options, so any labelled list in it is theirs.
    if (found := next(listings(text, ANY_SERIES), None)) and (found.is_set_off or "," not in text):
        return found.options, found.own_labels
    if items or not text:
        return items or None, None
    if heading := _HEADING.match(text):
        notices.append(f"“{shortened(heading[0], 60)}” was not taken for an option.")
        text = text[heading.end() :]
    separator = next((each for each in _SEPARATORS if re.search(each, text)), "\n")
    options = tuple(filter(None, map(str.strip, re.split(separator, text))))
    if not options[1:] or (separator == _SEPARATORS[-1] and not "".join(options).isalpha()):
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
    options, own_labels = _typed_options(typed_options, notices)
    if len(options or ()) > len(LETTERS):
        return message(f"Give at most {len(LETTERS)} options, one for each letter.")
    try:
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
    said = (message(each, "question") for each in notices)
    answer = asked.read("robust")
    understood = framed(options_block(asked, answer.letter or ""))
    return "".join((*said, understood, *evidence_of(asked, "robust", answer, with_options=False)))


def _example(name: str) -> tuple[str, str, str, bool]:
    return EXAMPLES[name], _DAYS, "", False


def draw(page: gr.Blocks) -> None:
    gr.Markdown("Paste a response, or load an example, to see what is read in it, and why.")
    with gr.Row():
        examples = [gr.Button(name, size="sm", min_width=140) for name in EXAMPLES]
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
    script = "tram.showEvidence(element, watch); tram.watchOptions()"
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
