// The world's flags as switches. During a preview they change the forecast, and not the shard.

import { byId, make, replaceChildrenKeepingFocus, setText } from "../util/dom.js";
import { formatNumber } from "../util/format.js";

/** @import { Flag, Store } from "../state/store.js" */
/** @typedef {{checkbox: HTMLInputElement, note: HTMLElement, reset: HTMLElement}} Row */

const MAX_SHOWN = 12;

/** @param {Store} store */
export function initFlags(store) {
  const filter = byId("flag-filter", HTMLInputElement);
  /** @type {Map<string, Row>} */
  let rows = new Map();
  let shownNames = "";

  /** @param {string} name @param {boolean} [on] Undefined to reset it. */
  async function setFlag(name, on) {
    if (store.preview) {
      const live = store.directorState.flags.find((flag) => flag.name === name);
      const flags = new Map(store.preview.flags);
      if (on === undefined || (!followsClock(live) && on === Boolean(live?.on))) flags.delete(name);
      else flags.set(name, on);
      return store.showPreview({ flags });
    }
    const request = on === undefined ? { reset: [name] } : { flags: [{ name, on }] };
    if (!(await store.sendCommand("DirectorService/SetFlags", request))) render();
  }

  /** @param {string} name */
  function makeRow(name) {
    const checkbox = make("input", { type: "checkbox", role: "switch", name });
    checkbox.addEventListener("change", () => setFlag(name, checkbox.checked));
    const note = make("small");
    const reset = make(
      "button",
      { className: "link", ariaLabel: `Reset ${name}`, title: "Let the clock set it again" },
      "Reset",
    );
    reset.onclick = () => {
      checkbox.focus();
      setFlag(name);
    };
    rows.set(name, { checkbox, note, reset });
    return make(
      "li",
      {},
      make("label", {}, make("span", { title: name }, name), checkbox),
      make("p", {}, note, reset),
    );
  }

  /**
   * Keeps the switches unless their names change, so that no click is lost.
   * @param {string[]} names
   */
  function renderList(names) {
    if (names.join() === shownNames) return;
    shownNames = names.join();
    rows = new Map();
    const items = names.slice(0, MAX_SHOWN).map(makeRow);
    const more = names.length - items.length;
    if (more > 0) items.push(make("li", { className: "hint" }, `and ${formatNumber(more)} more`));
    replaceChildrenKeepingFocus(byId("flags"), items);
  }

  /** @param {Flag} flag @param {Row} row */
  function renderRow(flag, { checkbox, note, reset }) {
    const { preview } = store;
    const override = preview?.flags.get(flag.name);
    const byClock = followsClock(flag) && override === undefined;
    checkbox.checked = override ?? Boolean(flag.on);
    // The shard tells only a flag's present value, which a forecast's clock may have changed.
    checkbox.indeterminate = byClock && preview !== null && !preview.present;
    checkbox.parentElement?.classList.toggle("overridden", override !== undefined);
    const setter = flag.scheduled && (byClock ? "set by the clock" : "overridden");
    setText(note, [setter, flag.isPublic && "public"].filter(Boolean).join(" · "));
    note.classList.toggle("caution", Boolean(flag.scheduled) && !byClock);
    reset.hidden = !(preview ? followsClock(flag) && !byClock : flag.scheduled && flag.overridden);
  }

  function render() {
    const { flags } = store.directorState;
    filter.hidden = flags.length <= MAX_SHOWN;
    const text = filter.hidden ? "" : filter.value.trim().toLowerCase();
    const matches = flags.filter(({ name }) => name.toLowerCase().includes(text));
    renderList(matches.map(({ name }) => name));
    for (const flag of matches) {
      const row = rows.get(flag.name);
      if (!row) break;
      renderRow(flag, row);
    }
    setText(byId("flags-scope"), store.preview ? "in the forecast only" : "");
  }

  filter.oninput = render;
  store.on(["directorState", "preview"], render);
}

/** @param {Flag | undefined} flag */
const followsClock = (flag) => Boolean(flag?.scheduled && !flag.overridden);
