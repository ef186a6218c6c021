// Global keyboard shortcuts. They are ignored in a dialog, and while typing.

import { byId } from "../util/dom.js";

/** @import { Store } from "../state/store.js" */

/** @param {Store} store */
export function initShortcuts(store) {
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    "/": () => byId("search").focus(),
    p: () => byId("pause").click(),
    t: () => store.selectedId && byId("talk").click(),
    f: () => store.selectedId && byId("follow").click(),
    g: () => byId("show-ground").click(),
    escape: () => {
      if (store.actionError) store.setActionError("");
      else if (store.preview) store.showLive();
      else store.select("");
    },
  };

  document.addEventListener("keydown", (event) => {
    const { target, repeat, ctrlKey, metaKey, altKey, isComposing } = event;
    if (repeat || ctrlKey || metaKey || altKey || isComposing) return;
    if (document.querySelector("dialog[open]")) return;
    if (target instanceof HTMLInputElement && !["range", "checkbox"].includes(target.type)) {
      if (event.key !== "Escape") return;
      store.setActionError("");
      return byId("map").focus({ preventScroll: true });
    }
    const action = keys[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
