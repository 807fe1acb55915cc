"""Tie a result to the inputs that it came from, so that the browser can mark it out of date."""

import re
from collections.abc import Sequence
from typing import Any, TypedDict

import gradio as gr

from tram_eval.page.templating import render

QUIET: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}


class Sent(TypedDict):
    own: Any  # What the tab's own script holds, such as the typed rows.
    view: Any  # What the visitor has done with the results, which leaves them up to date.
    stamp: str  # A hash of that, and of the components' values.


class Inputs:
    """A tab's inputs. Its results lie in the element `TAB-result`."""

    def __init__(self, tab: str, button: str, components: Sequence[Any]) -> None:
        self._tab = tab
        self._button = button
        self._components = components
        self._sent = gr.JSON(visible=False)
        look = f"(...values) => tram.look('{tab}', values)"
        gr.on([each.change for each in components], None, components, js=look, **QUIET)

    def request(self, *more: Any) -> dict[str, Any]:
        """An event's keywords. Its function gets a `Sent`, the components' values and `more`."""
        sent = f"tram.send('{self._tab}', values.slice(0, {len(self._components)}))"
        return {
            "inputs": [self._sent, *self._components, *more],
            "js": f"(_, ...values) => [{sent}, ...values]",
            "api_visibility": "private",
        }

    def stamp(self, sent: Sent) -> str:
        """A notice that shows only once the inputs are no longer those that were sent."""
        stamp = re.sub(r"\W", "", str(sent["stamp"]))
        return render("stale", stamp=stamp, button=self._button)


def reveal(selector: str) -> dict[str, Any]:
    """The keywords of an event that brings an element into view."""
    return {"fn": None, "js": f"() => tram.reveal('{selector}')", **QUIET}


def remember(page: gr.Blocks, name: str, fields: Sequence[Any]) -> Any:
    """Keep the fields' values over a reload. It gives the event that puts them back."""
    keep = f"(...values) => void tram.keep('{name}', values)"
    gr.on([each.change for each in fields], None, fields, js=keep, **QUIET)
    recall = f"(...values) => tram.recall('{name}', values)"
    return page.load(None, fields, fields, js=recall, **QUIET)
