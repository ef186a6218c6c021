// Shows the world's id, the connection status, the empty-world hint and error messages.

import { byId, make, setText } from "../util/dom.js";
import { capitalize } from "../util/format.js";

/** @import { StatusError, Store } from "../state/store.js" */

/** @param {Store} store */
export function initStatus(store) {
  const { view } = store;

  store.on(["worldMap"], () => {
    setText(byId("world"), store.worldMap.worldId);
    byId("world").title = store.worldMap.worldId;
    document.title = `${store.worldMap.worldId} · Belfry`;
  });

  store.on(["connection"], () => {
    document.body.classList.toggle("live", view.live);
    document.body.classList.toggle("disconnected", !view.live);
    setText(byId("connection"), view.live ? "Connected" : "Reconnecting");
    byId("disconnected").hidden = view.live;
    setText(byId("disconnected-reason"), view.error?.message ?? "");
  });

  store.on(["connection", "away"], () => {
    byId("empty").hidden = !view.live || store.roster.sorted.length > 0;
  });

  store.on(["statusErrors"], () => {
    byId("status-errors").hidden = store.statusErrors.length === 0;
    byId("status-errors").replaceChildren(...store.statusErrors.map(makeStatusError));
  });

  store.on(["actionError"], () => {
    byId("action-error").hidden = store.actionError === "";
    setText(byId("action-error-message"), store.actionError);
  });
  byId("action-error-close").onclick = () => store.setActionError("");
}

/** @param {StatusError} fault */
function makeStatusError({ title, message }) {
  const [cause, ...errors] = message.split("\n");
  return make(
    "details",
    { open: true },
    make("summary", {}, title),
    make("p", {}, capitalize(cause)),
    ...errors.map((error) => make("code", {}, error)),
  );
}
