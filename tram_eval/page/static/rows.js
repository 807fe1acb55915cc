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
  let pastedAt = null; // The first of the rows that were just pasted, which may be a header.
  let typingIn = null;
  let removedAt = -Infinity;
  const past = [];
  tram.own.widget = () => rows.map((row) => row.slice(0, 2));

  function changed(news = "", first = null) {
    pastedAt = first;
    headerButton.hidden = first === null;
    headerButton.textContent = `Row ${first + 1} is a header: remove it`;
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

  // What is left of the example must not be scored among the visitor's rows.
  function clearExample() {
    rows.forEach(([, , isExample], at) => {
      if (!isExample) return;
      rows[at] = ["", ""];
      for (const column of [0, 1]) fieldAt(at, column).value = "";
    });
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
    rows = rows.filter((row, at) => at < end || !row[2]);
    clearExample();
    table.forEach((cells, down) => {
      const row = (rows[first + down] ??= ["", ""]);
      cells.slice(0, 2 - column).forEach((text, across) => (row[column + across] = text));
    });
    draw();
    const rest = rows.length > end ? ` The rows below ${end} are as they were.` : "";
    changed(`Pasted into rows ${first + 1} to ${end}.${rest}`, table.length > 1 ? first : null);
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
    clearExample();
    const { lines } = tram.pasted(isPasted && !column ? target.value : "");
    if (!column) offer = lines.length > 1 ? { at, lines } : null;
    changed();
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
    const [at] = isRemoval ? placeOf(target) : [isHeader ? pastedAt : MOST_ROWS];
    if (isRemoval || isHeader) rows.splice(at, 1);
    if (target.matches(".add")) rows.push(["", ""]);
    if (target.matches(".clear")) rows = [];
    offer = null;
    draw();
    changed(isRemoval || isHeader ? `Removed row ${at + 1}.` : "");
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
