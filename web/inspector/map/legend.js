// The map's legend, which also counts the NPCs in each state, and those who are away if any is.

import { byId, make, setText } from "../util/dom.js";
import { formatNumber, shownState, STATE_NAMES } from "../util/format.js";

/** @import { ForecastCache } from "../forecast/forecast-cache.js" */
/** @import { Store } from "../state/store.js" */

/** @param {Store} store @param {ForecastCache} forecasts */
export function initLegend(store, forecasts) {
  const rows = Object.entries({ ...STATE_NAMES, away: "Away" }).map(([state, name]) => {
    const count = make("b", {}, "0");
    const row = make(
      "li",
      { className: state, hidden: state === "away" },
      make("i", { className: "dot" }),
      `${name} `,
      count,
    );
    byId("legend").append(row);
    return { state, row, count };
  });

  store.on(["npcs", "away", "preview", "forecast"], () => {
    /** @type {Record<string, number>} */
    const counts = {};
    for (const { activity } of forecasts.snapshot().npcs.values()) {
      const state = shownState(activity);
      counts[state] = (counts[state] ?? 0) + 1;
    }
    for (const { state, row, count } of rows) {
      setText(count, formatNumber(counts[state] ?? 0));
      row.hidden = state === "away" && !counts[state];
    }
  });
}
