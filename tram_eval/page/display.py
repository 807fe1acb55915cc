"""HTML that the tabs share. Everything that a visitor supplies is escaped here."""

from collections.abc import Sequence

from tram_eval.core.extractors import EXTRACTORS, extract_answer
from tram_eval.core.problems import Cure, Message
from tram_eval.reports.blocks import Line
from tram_eval.reports.render import escape, to_html
from tram_eval.settings import Settings

TEXT_LIMIT = 500_000  # Characters typed or pasted at once.
BEST_FIRST = sorted(EXTRACTORS, key=lambda name: name != Settings.extractor)
# The label of each setting's control.
CONTROLS = {
    "extractor": "Extractor",
    "references": "References (optional)",
    "dataset": "Dataset",
    "group_by": "Group by",
    "skip_invalid": "Skip invalid records",
    "categories": "Show categories",
}
CSS = """
.html-container {padding: 0 !important}
.readings {display: grid; gap: .8em; margin-top: .6em;
  grid-template-columns: repeat(auto-fit, minmax(15em, 1fr))}
.reading {border: 1px solid #8885; border-radius: 8px; padding: .7em .9em; min-width: 0}
.reading .letter {font-size: 1.6em; font-weight: 700; overflow-wrap: anywhere}
.reading .rule {opacity: .8; margin-bottom: .5em}
.response {white-space: pre-wrap; overflow-wrap: anywhere; font-family: var(--font-mono);
  font-size: .85em; max-height: 26em; overflow-y: auto; border-top: 1px solid #8885;
  padding-top: .6em}
.response mark {background: #fde047; color: #000 !important; border-radius: 3px}
.tram .error {border-left: 4px solid #dc2626; background: #dc262620; padding: .6em .8em}
.tram .option {font-size: .9em; margin: 0}
@media (max-width: 600px) {
  .gradio-container .app {padding: .6em !important}
  .tab-container button {padding: 0 .5em !important}
  .tram table {width: 100%}
  .tram td, .tram th {padding: .25em; font-size: .85em; white-space: normal}
  /* There is no room for a bar beside its row, so it goes under it. */
  .tram tr:has(.bar) {position: relative}
  .tram tr:has(.bar) td {padding-bottom: 1.7em}
  .tram .bar {position: absolute; left: .25em; right: .25em; bottom: .4em; width: auto}
}
"""


def _as_control(cure: Cure) -> str | None:
    return f"“{CONTROLS[cure.setting]}”" if cure.setting in CONTROLS else None


def for_visitors(text: str) -> str:
    return Message(text).worded(_as_control)


def message(text: str, style: str = "error") -> str:
    return to_html([Line(for_visitors(text), style)])


def _highlighted(response: str, span: tuple[int, int] | None) -> str:
    start, end = span or (0, 0)
    parts = (response[:start], response[start:end], response[end:])
    before, evidence, after = (escape(part, keep_lines=True) for part in parts)
    return f"{before}<mark>{evidence}</mark>{after}" if span else after


def readings(response: str, options: Sequence[str] | None) -> str:
    """What each extractor reads, with its evidence marked in the whole response."""
    cards = []
    for extractor in BEST_FIRST:
        letter, rule, span = answer = extract_answer(response, extractor, options)
        rule += f". In doubt: {answer.doubt}" if answer.doubt else ""
        cards.append(
            f'<div class="reading {extractor}"><b>{extractor}</b>'
            f'<div class="letter">{letter or "No answer"}</div>'
            f'<div class="rule">{"Rule" if letter else "Reason"}: {rule}</div>'
            f'<div class="response">{_highlighted(response, span)}</div></div>'
        )
    return f'<div class="readings">{"".join(cards)}</div>'
