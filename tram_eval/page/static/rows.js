// The widget's rows: plain fields, into which a spreadsheet's rows can be pasted.
tram.typedRows = (element, example) => {
  const MOST_ROWS = 5000;
  const [list, box, said] = [".typed", ".paste", ".said"].map((name) => element.querySelector(name));
  const rows = tram.recall("rows", example);
  tram.own.widget = () => rows;

  function changed(news = "") {
    said.textContent = news;
    tram.keep("rows", rows);
    tram.look("widget");
  }

  function made(tag, label, properties) {
    const field = Object.assign(document.createElement(tag), properties);
    if (label) field.setAttribute("aria-label", label);
    return field;
  }

  function draw() {
    if (!rows.length) rows.push(["", ""]);
    const lines = rows.map(([response, reference], at) => {
      const line = made("div");
      line.dataset.at = at;
      line.append(
        made("span", "", { textContent: at + 1 }),
        made("textarea", `Response ${at + 1}`, { value: response, rows: 2, spellcheck: false }),
        made("input", `Reference ${at + 1}`, { value: reference, autocomplete: "off" }),
        made("button", `Remove row ${at + 1}`, { textContent: "×", type: "button" }),
      );
      return line;
    });
    list.replaceChildren(...lines);
  }

  // Tabs part the cells. A spreadsheet quotes a cell that holds a line's end or a tab.
  function parse(text) {
    const cell = /(?:"((?:[^"]|"")*)"(?=\t|\n|$)|([^\t\n]*))(\t|\n|$)/gy;
    const table = [[]];
    for (const [, quoted, bare, end] of text.replace(/\r\n?/g, "\n").replace(/\n$/, "").matchAll(cell)) {
      table.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
      if (!end) break;
      if (end === "\n") table.push([]);
    }
    const isHeader = /^(prediction|response)s?$/i.test(table[0][0]) && table.length > 1;
    return isHeader ? table.slice(1) : table;
  }

  function isOnlyATable(html) {
    const { body } = new DOMParser().parseFromString(html, "text/html");
    const table = body.querySelector("table");
    for (const each of body.querySelectorAll("table, style")) each.remove();
    return Boolean(table) && !body.textContent.trim();
  }

  // One response may have several lines, and even tabs, so rows must show that they are rows.
  function areRows(table, column, html) {
    if (column === 1) return table.length > 1;
    const isPair = (cells) => cells.length === 2 && /^\W*\w?\W*$/.test(cells[1]);
    const filled = table.filter((cells) => cells.join("").trim());
    return (filled.length && filled.every(isPair)) || (table.flat().length > 1 && isOnlyATable(html));
  }

  function fill(table, first, column, kept = rows.length) {
    if (table.some((cells) => cells.slice(2 - column).join("").trim())) {
      return changed("Nothing was pasted. Copy only the responses and their references.");
    }
    if (first + table.length > MOST_ROWS) {
      return changed(`Nothing was pasted. For over ${MOST_ROWS} rows, use the tab Score a file.`);
    }
    rows.length = kept;
    table.forEach((cells, down) => {
      const row = (rows[first + down] ??= ["", ""]);
      cells.slice(0, 2 - column).forEach((text, across) => (row[column + across] = text));
    });
    draw();
    changed(`Pasted into rows ${first + 1} to ${first + table.length}.`);
  }

  function append(text) {
    if (JSON.stringify(rows) === untouched) fill(parse(text), 0, 0, 0); // In the example's place.
    else fill(parse(text), rows.findLastIndex((row) => row.join("").trim()) + 1, 0);
    box.value = "";
  }

  const untouched = JSON.stringify(example);
  const placeOf = (field) => [Number(field.parentNode.dataset.at), Number(field.matches("input"))];
  list.addEventListener("input", ({ target }) => {
    const [at, column] = placeOf(target);
    rows[at][column] = target.value;
    changed();
  });
  list.addEventListener("paste", (event) => {
    const table = parse(event.clipboardData.getData("text/plain"));
    const [at, column] = placeOf(event.target);
    if (areRows(table, column, event.clipboardData.getData("text/html"))) {
      event.preventDefault();
      fill(table, at, column);
    }
  });
  box.addEventListener("input", ({ inputType }) => inputType === "insertFromPaste" && append(box.value));
  box.addEventListener("change", () => box.value.trim() && append(box.value));
  element.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    if (target.matches(".add")) rows.push(["", ""]);
    else if (target.matches(".clear")) rows.length = 0;
    else rows.splice(placeOf(target)[0], 1);
    draw();
    changed();
    if (target.matches(".add, .clear")) list.lastChild.querySelector("textarea").focus();
  });
  draw();
};
