// The results of the file tab. The browser holds the work and the view, and the server draws them.
(() => {
  const START = { page: 0, row: null, walk: "", onward: false };
  const work = { edits: {}, draws: {}, discarded: {}, ...tram.recall("review", {}) };
  const view = { work, turn: 0, ...START };
  let controls = "";
  let trail = []; // The rows that a walk has left behind, which need not be neighbours.

  function restart(run, filters) {
    controls = JSON.stringify([run, filters]);
    return Object.assign(view, START, { turn: view.turn + 1 });
  }

  tram.view.files = () => structuredClone(restart(0, []));
  tram.viewOf = (run, filters) =>
    structuredClone(JSON.stringify([run, filters]) === controls ? view : restart(run, filters));

  function moved(from, keys) {
    const taken = Object.fromEntries(keys.filter((key) => from[key]).map((key) => [key, from[key]]));
    for (const key of keys) delete from[key];
    return taken;
  }

  // Each takes the edits' keys and the runs' tokens that its button names.
  const ACTIONS = {
    draw({ tokens: [token], beside }, button) {
      const size = button.parentNode.querySelector("input");
      if (!size.reportValidity() || (button.dataset.ask && !confirm(button.dataset.ask))) return {};
      work.draws[token] = { size: size.valueAsNumber, beside };
      return { walk: "drawn", row: null, onward: true };
    },
    discard({ keys, tokens }, _, token) {
      const { edits, draws } = work.discarded[token] ?? {};
      work.discarded[token] = {
        edits: { ...edits, ...moved(work.edits, keys) },
        draws: { ...draws, ...moved(work.draws, tokens) },
      };
    },
    restore({ tokens: [token] }) {
      const { edits, draws } = moved(work.discarded, [token])[token] ?? {};
      work.edits = { ...edits, ...work.edits };
      work.draws = { ...draws, ...work.draws };
    },
    accept() {},
  };

  tram.explore = (element, trigger, watch) => {
    const shown = () => JSON.parse(element.querySelector("[data-state]").dataset.state);
    const isBehind = () => shown().turn !== view.turn;
    const keep = () => document.body.classList.toggle("unkept", !tram.keep("review", work));
    let destination = null;

    function go(changes) {
      if (changes && ("row" in changes || "walk" in changes)) {
        destination =
          (changes.walk ?? view.walk) ? "#review" : "walk" in changes ? "#report" : "#details";
      }
      if (changes && "walk" in changes) trail = [];
      Object.assign(view, changes, { turn: view.turn + 1 });
      element.classList.add("behind");
      keep();
      trigger("input");
    }

    function correct(button) {
      const { keys, digest, id, anchor, row } = JSON.parse(button.parentNode.dataset.about);
      const toggled = [...button.parentNode.querySelectorAll("[data-toggle][aria-pressed=true]")];
      const isSet = "toggled" in button.dataset;
      const correction = isSet
        ? toggled.map((each) => each.dataset.key).join(",")
        : button.dataset.correction;
      if (isSet && !correction) return;
      moved(work.edits, keys);
      work.edits[keys[0]] = { digest, id, anchor, correction, source: shown().source };
      if (view.walk && correction) trail.push(row);
      go(view.walk ? { row, onward: Boolean(correction) } : null);
    }

    function press(button) {
      const { go: target, do: action, key } = button.dataset;
      if (view.walk && isBehind()) return trigger("input"); // The row on screen is no longer the one.
      if ("toggle" in button.dataset) button.ariaPressed = button.ariaPressed !== "true";
      else if ("correction" in button.dataset) correct(button);
      else if (action) {
        work.seen = shown().upload;
        go(ACTIONS[action](JSON.parse(button.dataset.on), button, shown().token));
      } else if (key === "ARROWLEFT" && trail.length) go({ row: trail.pop(), onward: false });
      else if (target) {
        if (key === "ARROWRIGHT") trail.push(JSON.parse(target).row);
        go(JSON.parse(target));
      }
    }

    document.addEventListener("click", ({ target, detail }) => {
      const button = target.closest("#explorer .tram button");
      // The rest of a double click would fall on whatever has come under the pointer.
      if (button && !(detail > 1 && "correction" in button.dataset)) press(button);
    });
    document.addEventListener("keydown", (event) => {
      const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
      const isTaken = event.target.matches(
        event.key === "Enter" ? "button:not([data-toggle]), a" : "textarea, input, select",
      );
      const isLive =
        element.checkVisibility() && getComputedStyle(element).pointerEvents !== "none";
      if (!view.walk || !isPlain || isTaken || !isLive) return;
      // On a keyboard with other letters, the key's place counts.
      const key = (
        /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "")
      ).toUpperCase();
      const button = [...element.querySelectorAll("[data-key]")].find(
        (each) => each.dataset.key === key,
      );
      if (!button) return;
      event.preventDefault();
      press(button);
    });
    watch("value", () => {
      if (isBehind()) return trigger("input");
      element.classList.remove("behind");
      const { asks, upload, drawn } = shown();
      if (!asks) work.seen = upload;
      for (const [token, rows] of Object.entries(drawn)) work.draws[token].rows = rows;
      keep();
      if (destination) tram.reveal(destination, view.walk ? 0.9 : undefined);
      if (destination && view.walk)
        element.querySelector(".response")?.focus({ preventScroll: true });
      destination = null;
    });
  };
})();
