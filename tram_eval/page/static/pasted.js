// What a text from the clipboard holds: one cell, or rows.
tram.pasted = (text, html = "") => {
  // Tabs part the cells. A spreadsheet quotes a cell that holds a line's end or a tab.
  const cell = /(?:"((?:[^"]|"")*)"(?=\t|\n|$)|([^\t\n]*))(\t|\n|$)/gy;
  const plain = text.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const table = [[]];
  for (const [, quoted, bare, end] of plain.matchAll(cell)) {
    table.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (!end) break;
    if (end === "\n") table.push([]);
  }

  const { body } = new DOMParser().parseFromString(html, "text/html");
  const hasTable = Boolean(body.querySelector("table"));
  for (const each of body.querySelectorAll("table, style")) each.remove();
  const isFromASheet = hasTable && !body.textContent.trim();

  const cells = table.flat();
  const filled = table.filter((row) => row.join("").trim());
  const isPair = (row) => row.length === 2 && /^\W*\w?\W*$/.test(row[1]);
  // The first row may be a header, but it is never dropped: that would shift one column.
  const [first = [], ...rest] = filled;
  const arePairs = first.length === 2 && (rest.length ? rest : filled).every(isPair);
  return {
    table,
    lines: filled.map((row) => row.join("\t")),
    // One response may have several lines, and even tabs, so rows must show that they are rows.
    areRows: cells.length > 1 && (arePairs || isFromASheet),
    quotedCell: cells.length === 1 && /[\t\n]/.test(cells[0]) ? cells[0] : null,
  };
};
