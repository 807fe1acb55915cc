// What the tabs do in the browser. Python draws all that comes from a file, escaped.
window.tram = (() => {
  // The tab's own storage outlives a reload. A frame may be denied it, and it may be full.
  function keep(name, value) {
    try {
      sessionStorage.setItem(`tram-${name}`, JSON.stringify(value));
    } catch {}
    return value;
  }

  function recall(name, otherwise) {
    try {
      return JSON.parse(sessionStorage.getItem(`tram-${name}`)) ?? otherwise;
    } catch {
      return otherwise;
    }
  }

  // A result carries a hash of its inputs. One rule of style marks any that has another.
  const picks = recall("picks", {});
  const own = { widget: () => null, explain: () => null, files: () => picks };
  const lastValues = {};
  const styles = {};

  function hash(text) {
    let [a, b] = [1, 2];
    for (let at = 0; at < text.length; at++) {
      a = Math.imul(a ^ text.charCodeAt(at), 16777619);
      b = Math.imul(b, 31) + text.charCodeAt(at);
    }
    return `${a >>> 0}x${b >>> 0}`;
  }

  function stamp(tab, values = lastValues[tab]) {
    lastValues[tab] = values;
    const plain = (_, value) => value?.path ?? (value?.length === 0 ? null : value);
    const now = hash(JSON.stringify([values, own[tab]()], plain));
    const old = `.stale:not([data-stamp="${now}"])`;
    styles[tab] ??= document.head.appendChild(document.createElement("style"));
    styles[tab].textContent = `#${tab}-result ${old} {display: block !important}
      #${tab}-result:has(${old}) :is(.tram:not(:has(.stale)), #explorer) {opacity: .55}
      #${tab}-result:has(${old}) #explorer {pointer-events: none}`;
    return now;
  }

  const soon = (action) => requestAnimationFrame(() => requestAnimationFrame(action));

  function reveal(selector) {
    soon(() => {
      const element = document.querySelector(selector);
      const top = element?.getBoundingClientRect().top;
      if (top < 0 || top > innerHeight * 0.6) element.scrollIntoView({ block: "start" });
    });
  }

  function showEvidence(element, watch) {
    const centre = () => {
      const mark = element.querySelector(".response mark");
      const box = element.querySelector(".response");
      if (box) box.scrollTop = mark ? mark.offsetTop - box.clientHeight / 2 : box.scrollHeight;
    };
    watch("value", () => soon(centre));
  }

  function pickColumns(element, trigger, watch) {
    const fileOf = (select) => select.closest("[data-file]").dataset.file;
    const fill = () => {
      for (const select of element.querySelectorAll("select")) {
        select.value = picks[fileOf(select)]?.[select.name] ?? "";
      }
    };
    watch("value", fill);
    element.addEventListener("change", ({ target: select }) => {
      const isSheet = select.name === "sheet"; // Another sheet has other columns.
      const chosen = { ...(isSheet ? {} : picks[fileOf(select)]), [select.name]: select.value };
      picks[fileOf(select)] = Object.fromEntries(Object.entries(chosen).filter(([, name]) => name));
      if (!Object.keys(picks[fileOf(select)]).length) delete picks[fileOf(select)];
      keep("picks", picks);
      stamp("files");
      if (isSheet) trigger("input");
    });
  }

  function pickRows(element, trigger) {
    element.addEventListener("click", ({ target }) => {
      const row = target.closest("[data-row]")?.dataset.row;
      if (row) trigger("click", { row: Number(row) });
    });
  }

  function correctRows(element, trigger) {
    const send = (control, correction) =>
      trigger("submit", { row: Number(control.closest("[data-row]").dataset.row), correction });
    element.addEventListener("click", ({ target, detail }) => {
      if (detail > 1) return; // The rest of a double click on a row, after the page has scrolled.
      if (target.matches("[data-correction]")) send(target, target.dataset.correction);
      if (target.matches("[data-typed]")) send(target, target.previousElementSibling.value);
    });
    element.addEventListener("keydown", ({ key, target }) => {
      if (key === "Enter" && target.matches(".corrector input")) send(target, target.value);
    });
  }

  function save(file) {
    Object.assign(document.createElement("a"), { href: file.url, download: file.orig_name }).click();
  }

  function uploaded(files) {
    keep("uploaded", Boolean(files?.length));
    if (files?.length) document.body.classList.remove("reloaded");
    return picks;
  }

  function sayIfReloaded() {
    document.body.classList.toggle("reloaded", recall("uploaded", false));
    keep("uploaded", false);
  }

  function dropOptionsOnPaste(example) {
    document.addEventListener("paste", ({ target }) => {
      const options = document.querySelector("#explained-options textarea");
      if (target.closest("#explained") && options.value === example) {
        options.value = "";
        options.dispatchEvent(new Event("input", { bubbles: true }));
      }
    });
  }

  return {
    ...{ keep, recall, own, reveal, save, uploaded, sayIfReloaded },
    ...{ showEvidence, pickColumns, pickRows, correctRows, dropOptionsOnPaste },
    look: (tab, values) => void stamp(tab, values),
    send: (tab, values) => ({ stamp: stamp(tab, values), own: own[tab]() }),
  };
})();
