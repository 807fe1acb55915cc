"""Draw tables that can be pasted into a paper. All else becomes comments."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from tram_eval.reports.layout.blocks import Block, Line, Table
from tram_eval.reports.render.text import drawn_cells
from tram_eval.writing import safe_text

# Characters across the text of an article, in each size.
_SMALL, _FOOTNOTE = 76, 84


def _figure(text: str) -> str:
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", safe_text.latex(text))


def _heading(name: str, is_turned: bool) -> str:
    text = safe_text.latex(name)
    return rf"\rotatebox{{90}}{{{text}}}" if is_turned else text


def _fitted(table: Table, labels: Counter[str]) -> Iterator[str]:
    """Groups' names stand upright where the table would otherwise be too wide."""
    is_wide = sum(table.widths(len)) > _SMALL
    is_turned = is_wide and table.may_split
    for part in table.parts(_FOOTNOTE, table.widths(lambda _: 0)) if is_turned else [table]:
        name = "-".join(re.findall("[a-z]+", re.split(r"[:(]| on ", table.title.lower())[0]))
        labels[name] += 1
        label = f"tab:{name}-{labels[name]}" if labels[name] > 1 else f"tab:{name}"
        yield from _table(part, r"\footnotesize" if is_wide else r"\small", is_turned, label)


def _table(table: Table, size: str, is_turned: bool, label: str) -> Iterator[str]:
    yield from (r"\begin{table}", rf"\centering{size}", r"\setlength{\tabcolsep}{3.5pt}")
    yield rf"\caption{{{safe_text.latex(table.title)}}}"
    yield rf"\label{{{label}}}"
    yield rf"\begin{{tabular}}{{{'l' * table.names}{'r' * (len(table.header) - table.names)}}}"
    yield r"\toprule"
    turned = (is_turned and at >= table.names for at in range(len(table.header)))
    yield " & ".join(map(_heading, table.header, turned)) + r" \\"
    yield r"\midrule"
    previous = ""
    for row in table.rows:
        cells = drawn_cells(table, row, _figure, str, r"\textbf{{{}}}")
        if row.style == "section":
            cells = [rf"\multicolumn{{{len(cells)}}}{{l}}{{\emph{{{cells[0]}}}}}"]
        elif row.style in ("total", "foot") and row.style != previous:
            yield r"\midrule"
        yield (r"\quad " if row.style == "nested" else "") + " & ".join(cells) + r" \\"
        previous = row.style
    yield from (r"\bottomrule", r"\end{tabular}", r"\end{table}")


def to_latex(blocks: Iterable[Block], warnings: Iterable[str]) -> str:
    lines: list[str] = []
    labels: Counter[str] = Counter()
    for block in (*blocks, *(Line(f"Warning: {each}") for each in warnings)):
        if isinstance(block, Line):
            # TeX would take ^^M for the end of the line, and so of the comment.
            lines.append("% " + safe_text.printable(block.text).replace("^^", "^ ^"))
        else:
            lines += _fitted(block, labels)
    if any(max(line) > "\u017f" for line in lines if not line.startswith("%")):
        lines.insert(0, "% Some names are not in Latin letters, so it needs XeLaTeX or LuaLaTeX.")
    packages = "booktabs,graphicx" if any(r"\rotatebox" in line for line in lines) else "booktabs"
    return "\n".join([rf"% Needs \usepackage{{{packages}}}.", *lines])
