// The world's flags as switches. During a preview they change the forecast, and not the shard.

import { byId, make, replaceChildrenKeepingFocus, setText } from "../util/dom.js";
import { formatNumber } from "../util/format.js";

/** @import { Store } from "../state/store.js" */

const MAX_SHOWN = 12;

/** @param {Store} store */
export function initFlags(store) {
  const filter = byId("flag-filter", HTMLInputElement);

  /** @param {string} name @param {boolean} on @param {boolean} liveValue */
  async function setFlag(name, on, liveValue) {
    if (store.preview) {
      const flags = new Map(store.preview.flags).set(name, on);
      if (on === liveValue) flags.delete(name);
      store.showPreview({ flags });
    } else if (!(await store.sendCommand("DirectorService/SetFlags", { flags: [{ name, on }] }))) {
      render();
    }
  }

  /** @param {{name: string, on?: boolean}} flag */
  function makeSwitch({ name, on = false }) {
    const override = store.preview?.flags.get(name);
    const checkbox = make("input", {
      type: "checkbox",
      role: "switch",
      name,
      checked: override ?? on,
    });
    checkbox.addEventListener("change", () => setFlag(name, checkbox.checked, on));
    const className = override === undefined ? "" : "overridden";
    return make(
      "li",
      {},
      make("label", { className }, make("span", { title: name }, name), checkbox),
    );
  }

  function render() {
    const { flags } = store.directorState;
    filter.hidden = flags.length <= MAX_SHOWN;
    const text = filter.hidden ? "" : filter.value.trim().toLowerCase();
    const matches = flags.filter(({ name }) => name.toLowerCase().includes(text));
    const switches = matches.slice(0, MAX_SHOWN).map(makeSwitch);
    const more = matches.length - switches.length;
    if (more > 0)
      switches.push(make("li", { className: "hint" }, `and ${formatNumber(more)} more`));
    replaceChildrenKeepingFocus(byId("flags"), switches);
    setText(byId("flags-scope"), store.preview ? "in the forecast only" : "");
  }

  filter.oninput = render;
  store.on(["directorState", "preview"], render);
}
