// What the tabs do in the browser. Python draws all that comes from a file, escaped.
window.tram = (() => {
  // The tab's own storage outlives a reload. A frame may be denied it, and it may be full.
  function keep(name, value) {
    try {
      sessionStorage.setItem(`tram-${name}`, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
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
  const own = { widget: () => null, files: () => picks };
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

  function reveal(selector, room = 0.4) {
    soon(() => {
      const element = document.querySelector(selector);
      const top = element?.getBoundingClientRect().top;
      if (top < 0 || top > innerHeight * (1 - room)) element.scrollIntoView({ block: "start" });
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

  // A screen reader hears a result's main line, and not its whole table.
  function announce(element, watch) {
    watch("value", () => {
      const line = element.querySelector(".headline, .error, p:has(> .letter)");
      if (line) document.querySelector("#announcer").textContent = line.textContent;
    });
  }

  // Gradio gives this button the key of its name, and not the name.
  new MutationObserver(() => {
    for (const button of document.querySelectorAll('[aria-label="common.upload"]')) {
      button.ariaLabel = button.title = "Add files";
    }
  }).observe(document.documentElement, { childList: true, subtree: true });

  function pickColumns(element, trigger, watch) {
    const fileOf = (select) => select.closest("[data-file]").dataset.file;
    const fill = () => {
      for (const select of element.querySelectorAll("select, input")) {
        select.value = picks[fileOf(select)]?.[select.name] ?? "";
      }
    };
    watch("value", fill);
    element.addEventListener("input", ({ target: select }) => {
      const isSheet = select.name === "sheet"; // Another sheet has other columns.
      const chosen = { ...(isSheet ? {} : picks[fileOf(select)]), [select.name]: select.value };
      picks[fileOf(select)] = Object.fromEntries(Object.entries(chosen).filter(([, name]) => name));
      if (!Object.keys(picks[fileOf(select)]).length) delete picks[fileOf(select)];
      keep("picks", picks);
      stamp("files");
      if (isSheet) trigger("input");
    });
  }

  function save(file) {
    Object.assign(document.createElement("a"), {
      href: file.url,
      download: file.orig_name,
    }).click();
  }

  function uploaded(files) {
    keep("uploaded", Boolean(files?.length));
    if (files?.length) document.body.classList.remove("reloaded");
    for (const button of document.querySelectorAll(".toast-close")) button.click();
    return picks;
  }

  function sayIfReloaded() {
    document.body.classList.toggle("reloaded", recall("uploaded", false));
    keep("uploaded", false);
    returnToTab(recall("tab", null));
  }

  // Gradio reloads the page after a loss of the network, and would open the first tab.
  const tabs = () => [...document.querySelectorAll("[role=tab]")];
  document.addEventListener("click", ({ target }) => {
    const tab = target.closest?.("[role=tab]");
    if (tab) keep("tab", tab.textContent);
  });

  function returnToTab(name, tries = 50) {
    const tab = tabs().find((each) => each.textContent === name);
    if (!name || !tries || recall("tab") !== name || tab?.ariaSelected === "true") return;
    tab?.click();
    setTimeout(returnToTab, 100, name, tries - 1);
  }

  // Options that a visitor has touched are theirs, even where they equal the example's.
  let areExamples = recall("example", true);
  const setExamples = (value) => void keep("example", (areExamples = value));
  own.explain = () => areExamples;

  function watchOptions() {
    const options = () => document.querySelector("#explained-options textarea");
    document.addEventListener(
      "input",
      ({ target }) => target === options() && setExamples(false),
      true,
    );
    document.addEventListener("paste", ({ target }) => {
      if (!target.closest?.("#explained") || !areExamples) return;
      options().value = "";
      options().dispatchEvent(new Event("input", { bubbles: true }));
    });
  }

  const view = {}; // By tab: what a request carries besides its inputs.
  return {
    ...{ keep, recall, own, view, reveal, save, uploaded, sayIfReloaded },
    ...{ showEvidence, announce, pickColumns, watchOptions },
    loadExample: () => setExamples(true) ?? [],
    look: (tab, values) => void stamp(tab, values),
    send: (tab, values) => ({ stamp: stamp(tab, values), own: own[tab](), view: view[tab]?.() }),
  };
})();
