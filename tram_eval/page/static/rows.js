// The widget's rows: plain fields, into which a spreadsheet's rows can be pasted.
tram.typedRows = (element, example) => {
  const MOST_ROWS = 5000;
  const MOST_UNDONE = 30;
  const parts = [".typed", ".paste", ".said", ".split", ".header", ".undo"];
  const [list, box, said, splitter, headerButton, undoer] = parts.map((name) => element.querySelector(name));
  // A row is a response, a reference, and true for as long as it is the example's.
  const fresh = example.map((row) => [...row, true]);
  let rows = tram.recall("rows", fresh);
  let offer = null; // Lines that went into one response, and may have been meant as rows.
  let headers = []; // For each column whose paste may have begun with its name: where it lies.
  let typingIn = null;
  let removedAt = -Infinity;
  const past = [];
  tram.own.widget = () => rows.map((row) => row.slice(0, 2));

  function changed(news = "", mayBeHeaders = []) {
    headers = mayBeHeaders;
    const names = headers.map(({ first, column }) => `“${rows[first][column]}”`).join(" and ");
    headerButton.hidden = !headers.length;
    headerButton.textContent =
      headers.length > 1 ? `Are ${names} headers? Remove them` : `Is ${names} a header? Remove it`;
    list.querySelector(".error")?.remove();
    said.textContent = news;
    undoer.disabled = !past.length;
    splitter.hidden = !offer;
    splitter.textContent =
      offer && `Split response ${offer.at + 1} into ${offer.lines.length} rows`;
    list.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
    tram.keep("rows", rows);
    tram.look("widget");
  }

  function aboutToChange(field = null) {
    if (!field || field !== typingIn) past.push(JSON.stringify(rows));
    past.splice(0, past.length - MOST_UNDONE);
    typingIn = field;
  }

  function made(tag, label, properties) {
    const field = Object.assign(document.createElement(tag), properties);
    if (label) field.setAttribute("aria-label", label);
    return field;
  }

  const fieldAt = (at, column) => list.children[Math.min(at, rows.length - 1)].children[column + 1];
  const placeOf = (field) => [Number(field.parentNode.dataset.at), Number(field.matches("input"))];

  function draw() {
    if (!rows.length) rows.push(["", ""]);
    const lines = rows.map(([response, reference], at) => {
      const line = made("div");
      line.dataset.at = at;
      line.append(
        made("span", "", { textContent: at + 1 }),
        made("textarea", `Response ${at + 1}`, { value: response, rows: 2, dir: "auto" }),
        made("input", `Reference ${at + 1}`, { value: reference, autocomplete: "off" }),
        made("button", `Remove row ${at + 1}`, { textContent: "×", type: "button" }),
      );
      return line;
    });
    list.replaceChildren(...lines);
  }

  // A column's name is a few plain words, and names no option.
  const mayBeAName = (text = "") =>
    /^\p{L}[\p{L}\d_]+([ .-][\p{L}\d_]{2,}){0,2}$/u.test(text.trim()) && text.length <= 40;

  function headersOf(table, first, column) {
    const end = first + table.length;
    const cells = table[0].slice(0, 2 - column);
    if (table.length < 2 || !cells.every(mayBeAName)) return [];
    const own = cells.map((_, across) => ({ first, end, column: column + across }));
    for (const each of own) each.overwritten = rows[end - 1]?.[each.column] ?? "";
    // The other column's header may still be waiting for its answer.
    const waiting = headers.filter((each) => each.first === first && each.column !== column);
    return [...(own.length > 1 ? [] : waiting), ...own].sort((a, b) => a.column - b.column);
  }

  // Only the cells that the paste brought move up.
  function removeHeaders() {
    for (const { first, end, column, overwritten } of headers) {
      for (let at = first; at < end - 1; at++) rows[at][column] = rows[at + 1][column];
      rows[end - 1][column] = overwritten;
    }
    while (rows.length && !rows.at(-1).join("").trim()) rows.pop();
  }

  function fill(table, first, column) {
    if (
      table.some((cells) =>
        cells
          .slice(2 - column)
          .join("")
          .trim(),
      )
    ) {
      return changed("Nothing was pasted. Copy only the responses and their references.");
    }
    const end = first + table.length;
    if (end > MOST_ROWS) {
      return changed(`Nothing was pasted. For over ${MOST_ROWS} rows, use the tab Score a file.`);
    }
    aboutToChange();
    // What is left of the example must not be scored among pasted rows.
    rows = rows.filter((row, at) => at < end || !row[2]).map((row) => (row[2] ? ["", ""] : row));
    const mayBeHeaders = headersOf(table, first, column);
    table.forEach((cells, down) => {
      const row = (rows[first + down] ??= ["", ""]);
      cells.slice(0, 2 - column).forEach((text, across) => (row[column + across] = text));
    });
    draw();
    const rest = rows.length > end ? ` The rows below ${end} are as they were.` : "";
    changed(`Pasted into rows ${first + 1} to ${end}.${rest}`, mayBeHeaders);
    return true;
  }

  function split() {
    const { at, lines } = offer;
    offer = null;
    fill(
      lines.map((line) => [line]),
      at,
      0,
    );
    return at;
  }

  function append(isPasted) {
    offer = null;
    const first = rows.findLastIndex((row) => !row[2] && row.join("").trim()) + 1;
    if (fill(tram.pasted(box.value).table, first, 0) || isPasted) box.value = "";
  }

  function paste(event) {
    const [text, html] = ["plain", "html"].map((kind) =>
      event.clipboardData.getData(`text/${kind}`),
    );
    const { table, lines, areRows, quotedCell } = tram.pasted(text, html);
    const [at, column] = placeOf(event.target);
    if (areRows || (column && lines.length > 1)) {
      event.preventDefault();
      const isFree = rows.slice(at + 1, at + table.length).every((row) => row[2] || !row[0]);
      if (column && isFree && offer?.at === at && offer.lines.length === table.length) split();
      if (!column) offer = null;
      if (fill(table, at, column)) fieldAt(at, column).focus();
    } else if (quotedCell !== null) {
      event.preventDefault();
      document.execCommand("insertText", false, quotedCell);
    }
  }

  list.addEventListener("paste", paste);
  list.addEventListener("input", ({ target, inputType }) => {
    const [at, column] = placeOf(target);
    const isPasted = inputType === "insertFromPaste";
    aboutToChange(isPasted ? null : target);
    rows[at] = rows[at].slice(0, 2).with(column, target.value);
    const { lines } = tram.pasted(isPasted && !column ? target.value : "");
    if (!column) offer = lines.length > 1 ? { at, lines } : null;
    const news = rows.some((row) => row[2]) ? "The other rows are still the example's." : "";
    changed(news, headers.filter((each) => each.column !== column));
  });
  box.addEventListener("input", ({ inputType }) => inputType === "insertFromPaste" && append(true));
  // Rows that came when the box lost the focus would move a button from under the pointer.
  document.addEventListener(
    "click",
    ({ target }) => target !== box && box.value.trim() && append(),
    true,
  );

  element.addEventListener("click", ({ target, detail, timeStamp }) => {
    const isRemoval = list.contains(target);
    // Firefox counts clicks anew on the button that has moved up, so the time tells too.
    const isDouble = detail > 1 || (detail && timeStamp - removedAt < 400);
    if (!target.matches("button") || (isRemoval && isDouble)) return;
    if (isRemoval) removedAt = timeStamp;
    if (target === splitter) return fieldAt(split(), 1).focus();
    if (target === undoer) [rows, typingIn] = [JSON.parse(past.pop()), null];
    else aboutToChange();
    const isHeader = target === headerButton;
    const [at] = isRemoval ? placeOf(target) : [isHeader ? headers[0].first : MOST_ROWS];
    if (isRemoval) rows.splice(at, 1);
    if (isHeader) removeHeaders();
    if (target.matches(".add")) rows.push(["", ""]);
    if (target.matches(".clear")) rows = [];
    offer = null;
    draw();
    changed(isRemoval ? `Removed row ${at + 1}.` : isHeader ? "Removed the header." : "");
    if (target !== undoer || undoer.disabled) fieldAt(at, isRemoval ? 2 : 0).focus();
  });

  tram.markRow = (at, message) => {
    list.querySelector(".error")?.remove();
    list.children[at]?.append(made("p", "", { className: "error", textContent: message }));
    fieldAt(at, 1).setAttribute("aria-invalid", "true");
    fieldAt(at, 1).parentNode.scrollIntoView({ block: "center" });
    fieldAt(at, 1).focus({ preventScroll: true });
  };
  draw();
  undoer.disabled = true;
};

tram.showFault = (element, watch) =>
  watch("value", () => {
    const fault = element.querySelector("[data-fault]");
    if (fault) tram.markRow(Number(fault.dataset.fault), fault.textContent);
    else tram.reveal("#widget-result");
  });
