// The map's legend, which also counts the NPCs in each state.

import { byId, make, setText } from "../util/dom.js";
import { formatNumber, STATE_NAMES } from "../util/format.js";

/** @import { ForecastCache } from "../forecast/forecast-cache.js" */
/** @import { Store } from "../state/store.js" */

/** @param {Store} store @param {ForecastCache} forecasts */
export function initLegend(store, forecasts) {
  const rows = Object.entries(STATE_NAMES).map(([state, name]) => {
    const count = make("b", {}, "0");
    byId("legend").append(
      make("li", { className: state }, make("i", { className: "dot" }), `${name} `, count),
    );
    return { state, count };
  });

  store.on(["npcs", "preview", "forecast"], () => {
    /** @type {Record<string, number>} */
    const counts = {};
    for (const { activity } of forecasts.snapshot().npcs.values()) {
      counts[activity.state] = (counts[activity.state] ?? 0) + 1;
    }
    for (const { state, count } of rows) setText(count, formatNumber(counts[state] ?? 0));
  });
}
