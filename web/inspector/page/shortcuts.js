// Global keyboard shortcuts. They are ignored while typing.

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
    escape: () => {
      if (store.actionError) store.setActionError("");
      else if (store.preview) store.showLive();
      else store.select("");
    },
  };

  document.addEventListener("keydown", (event) => {
    const typing =
      event.target instanceof Element &&
      event.target.closest("dialog, select, input:not([type=range], [type=checkbox])");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = keys[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
