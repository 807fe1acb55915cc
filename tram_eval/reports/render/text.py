"""Draw laid-out blocks for a terminal, Markdown or HTML."""

import html
import io
import re
from collections.abc import Callable, Iterable
from itertools import starmap, zip_longest

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from tram_eval.reports.layout.blocks import Bar, Best, Block, Line, Row, Table
from tram_eval.writing import safe_text

_BAR_WIDTH = 10
_WIDEST = 120
_RTL = safe_text.RIGHT_TO_LEFT
_USERS_TEXT = re.compile(rf"((?<=“)[^“”]+(?=”)|{_RTL}(?:[ _-]{{0,3}}{_RTL})*)")
_TERMINAL_STYLES = {"title": "bold", "headline": "bold cyan", "note": "dim"}
_TERMINAL_STYLES |= {"total": "bold", "foot": "dim", "section": "italic"}
_MARKDOWN = {"title": "## {}", "headline": "**{}**"}
_MARKDOWN |= {"section": "*{}*", "total": "**{}**", "nested": "&emsp;{}"}
STYLE = """
.tram {font-variant-numeric: tabular-nums; overflow-wrap: anywhere}
.tram p {margin: .3em 0}
.tram .title {font-weight: 600}
.tram .headline {font-size: 1.35em; font-weight: 700}
.tram .note {font-size: .85em; opacity: .8}
.tram .warning {border-left: 4px solid #d97706; background: #d9770620; padding: .4em .7em}
.tram .caption {font-weight: 600; margin-top: 1.1em}
.tram .scroll {overflow-x: auto; margin-bottom: .7em}
.tram table {border-collapse: collapse; border: 0; margin: 0; overflow-wrap: normal}
.tram tr {border: 0}
.tram td, .tram th {border: 0; border-bottom: 1px solid #8884; padding: .25em .6em;
  text-align: right; word-break: normal}
.tram td {white-space: nowrap}
.tram .name {text-align: left; white-space: normal; min-width: 5em}
.tram .section td {font-style: italic; opacity: .8; padding-top: .7em}
.tram .foot td {opacity: .75}
.tram .total td {font-weight: 700}
.tram .nested .name {padding-left: 1.8em}
.tram .bar {position: relative; width: min(22vw, 20em); min-width: 6em; height: 1.1em;
  background: #8882}
.tram .bar span {position: absolute; box-sizing: border-box}
.tram .value {left: 0; height: 100%; background: #e5484d99}
.tram .interval {top: 25%; height: 50%; border: solid currentColor; border-width: 0 1px;
  background: linear-gradient(currentColor, currentColor) center / 100% 1px no-repeat}
.tram .chance {top: -15%; height: 130%; border-left: 2px dotted #3b82f6}
"""


def drawn_cells(
    table: Table, row: Row, text: Callable[[str], str], bar: Callable[[Bar], str], best: str = "{}"
) -> list[str]:
    """`best` frames the highest figure."""
    cells = [
        bar(cell)
        if isinstance(cell, Bar)
        else (best if isinstance(cell, Best) else "{}").format(text(cell))
        for cell in row.cells
    ]
    return cells + [""] * (len(table.header) - len(cells))


def _text_bar(bar: Bar, mark: str = "█") -> str:
    return mark * round(bar.value * _BAR_WIDTH)


def _fitted(table: Table, room: int) -> Iterable[Table]:
    if not table.may_split:
        return [table]
    return table.parts(room, table.widths(lambda name: max(map(cell_len, name.split())), cell_len))


def print_blocks(blocks: Iterable[Block], console: Console) -> None:
    mark = "#" if console.options.ascii_only else "█"
    was_table = False
    for block in blocks:
        if isinstance(block, Table):
            for part in _fitted(block, min(console.width, _WIDEST)):
                console.print()
                _print_table(part, console, mark)
        else:
            if was_table:
                console.print()
            style = _TERMINAL_STYLES.get(block.style, "")
            console.print(Text(safe_text.printable(block.text), style), soft_wrap=True)
        was_table = isinstance(block, Table)


def _print_table(table: Table, console: Console, mark: str) -> None:
    drawn = RichTable(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        padding=(0, 0, 0, 1),
    )
    for at, name in enumerate(table.header):
        is_name = at < table.names
        heading = safe_text.printable(name)
        drawn.add_column(
            Text("\n".join(heading.split()) if table.may_split else heading),
            justify="left" if is_name or not name else "right",
            overflow="fold" if name else "crop",  # A number must never be cut short.
        )
    for row in table.rows:
        cells = drawn_cells(table, row, safe_text.printable, lambda bar: _text_bar(bar, mark))
        cells[0] = f"  {cells[0]}" if row.style == "nested" else cells[0]
        style = _TERMINAL_STYLES.get(row.style)
        marks = ["bold" if isinstance(cell, Best) else "" for cell in row.cells]
        drawn.add_row(*starmap(Text, zip_longest(cells, marks, fillvalue="")), style=style)
    console.print(Text(table.title, "bold"))
    console.print(drawn)


def to_text(blocks: Iterable[Block]) -> str:
    text = io.StringIO()
    print_blocks(blocks, Console(file=text, width=120, force_jupyter=False, color_system=None))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def to_markdown(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Line):
            parts.append(_MARKDOWN.get(block.style, "{}").format(safe_text.markdown(block.text)))
            continue
        rules = [
            "---" if at < block.names or not name else "---:"
            for at, name in enumerate(block.header)
        ]
        lines = [list(map(safe_text.markdown, block.header)), rules]
        for row in block.rows:
            cells = drawn_cells(block, row, safe_text.markdown, _text_bar, "**{}**")
            lines.append([_MARKDOWN.get(row.style, "{}").format(cells[0]), *cells[1:]])
        parts += [f"### {block.title}", "\n".join(f"| {' | '.join(line)} |" for line in lines)]
    return "\n\n".join(parts)


def escape(text: str, keep_lines: bool = False) -> str:
    escaped = html.escape(safe_text.printable(safe_text.with_local_marks(text), keep_lines))
    # Gradio treats a component's HTML as a template, in which these have meanings.
    return escaped.replace("{", "&#123;").replace("@", "&#64;")


def isolated(text: str) -> str:
    """Escaped, and in its own direction, which then cannot reorder the words around it."""
    if not re.search(rf"{_RTL}|[\u200f\u202b\u202e\u2067]", text):
        return escape(text)
    return f'<bdi dir="{safe_text.direction_of(text)}">{escape(text)}</bdi>'


def sentence(text: str) -> str:
    """Escape a sentence of ours, and isolate the users' text that it quotes or names."""
    parts = _USERS_TEXT.split(text)
    return "".join((isolated if at % 2 else escape)(part) for at, part in enumerate(parts))


def _html_bar(bar: Bar) -> str:
    low, high = bar.interval
    chance = f'<span class="chance" style="left:{bar.chance:.1%}"></span>' if bar.chance else ""
    return (
        f'<div class="bar"><span class="value" style="width:{bar.value:.1%}"></span>{chance}'
        f'<span class="interval" style="left:{low:.1%};width:{high - low:.1%}"></span></div>'
    )


def _html_table(table: Table) -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        marks = (' class="name"' if at < table.names else "" for at in range(len(table.header)))
        return "".join(
            f"<{tag}{mark}>{cell}</{tag}>" for mark, cell in zip(marks, cells, strict=True)
        )

    rows = [f"<tr>{line('th', map(sentence, table.header))}</tr>"]
    for row in table.rows:
        cells = drawn_cells(table, row, isolated, _html_bar, "<strong>{}</strong>")
        spanning = f'<td class="name" colspan="{len(cells)}">{cells[0]}</td>'
        inside = spanning if row.style == "section" else line("td", cells)
        rows.append(f'<tr class="{row.style}">{inside}</tr>')
    bars = [cell for row in table.rows for cell in row.cells if isinstance(cell, Bar)]
    key = "Bars run from 0 to 100%. Whiskers show the 95% interval"
    key += ", and the dotted line shows chance." if any(bar.chance for bar in bars) else "."
    return (
        f'<p class="caption">{sentence(table.title)}</p>'
        f'<div class="scroll"><table>{"".join(rows)}</table></div>'
    ) + (f'<p class="note">{key}</p>' if bars else "")


def to_html(blocks: Iterable[Block], warnings: Iterable[str] = ()) -> str:
    """It needs STYLE."""
    parts = [
        f'<p class="{block.style}">{sentence(block.text)}</p>'
        if isinstance(block, Line)
        else _html_table(block)
        for block in (*(Line(warning, "warning") for warning in warnings), *blocks)
    ]
    # The last two classes keep a notebook from typesetting users' dollars as maths.
    classes = "tram tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}">{"".join(parts)}</div>'
