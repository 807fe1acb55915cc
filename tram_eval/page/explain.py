"""The tab that explains one response."""

from functools import partial

import gradio as gr

from tram_eval.page.display import TEXT_LIMIT, message, readings

_DAYS = "Monday\nTuesday\nWednesday\nThursday"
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


def _without_labels(lines: list[str]) -> list[str]:
    """People paste options as "A. Monday" or "(A) Monday"."""
    for frame in ("{}. ", "({}) ", "{}) ", "{}: "):
        labels = [frame.format(chr(ord("A") + at)) for at in range(len(lines))]
        if all(map(str.startswith, lines, labels)):
            return list(map(str.removeprefix, lines, labels))
    return lines


def explain(response: str | None, options: str | None) -> str:
    response, options = response or "", options or ""
    if len(response) + len(options) > TEXT_LIMIT:
        return message(f"This tab takes {TEXT_LIMIT:,} characters at most.")
    try:
        lines = [line.strip() for line in options.split("\n") if line.strip()]
        return readings(response, _without_labels(lines[:27]))
    except ValueError:
        return message("Give at most 26 options, one for each letter.")


def _example(name: str) -> tuple[str, str, str]:
    return EXAMPLES[name], _DAYS, explain(EXAMPLES[name], _DAYS)


def draw() -> None:
    text, days, shown = _example("Self-correction")
    gr.Markdown("Paste a response, or load an example, to see what each extractor reads, and why.")
    with gr.Row():
        examples = [gr.Button(name, size="sm", min_width=140) for name in EXAMPLES]
    with gr.Row():
        response = gr.Textbox(text, label="Response", lines=4, scale=2, min_width=280)
        options = gr.Textbox(days, label="Options, one a line (optional)", lines=4, min_width=220)
    button = gr.Button("Explain", variant="primary")
    result = gr.HTML(shown, elem_id="readings")
    button.click(explain, [response, options], result, api_visibility="private")
    for name, example in zip(EXAMPLES, examples, strict=True):
        example.click(
            partial(_example, name), None, [response, options, result], api_visibility="private"
        )
