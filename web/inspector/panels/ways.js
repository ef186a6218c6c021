// The list of the gates, roads and doors that can close. A click shows one on the map.

import { byId, make, replaceChildrenKeepingFocus, setText } from "../util/dom.js";
import { formatNumber, wayState } from "../util/format.js";

/** @import { MapView } from "../map/map-view.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Way } from "../state/ways.js" */

const MAX_SHOWN = 8;

/** @param {Store} store @param {MapView} map */
export function initWays(store, map) {
  /** @param {Way} way */
  function makeItem(way) {
    const { kind, name, pieces } = way;
    const button = make(
      "button",
      {
        className: wayState(way),
        name: `way-${store.ways.indexOf(way)}`,
        title: `Show the ${kind} ${name}`,
        onclick: () => map.showPlace(pieces[0].spot),
      },
      make("i"),
      make("span", {}, name),
      make("small", {}, ` ${wayState(way)}`),
    );
    return make("li", {}, button);
  }

  store.on(["ways"], () => {
    const { ways } = store;
    const shut = ways.filter(({ open }) => !open);
    const listed = ways.length > MAX_SHOWN ? [...shut, ...ways.filter(({ open }) => open)] : ways;
    const items = listed.slice(0, MAX_SHOWN).map(makeItem);
    const more = ways.length - items.length;
    if (more > 0) items.push(make("li", { className: "hint" }, `and ${formatNumber(more)} more`));
    replaceChildrenKeepingFocus(byId("ways"), items);
    setText(byId("ways-count"), `${formatNumber(shut.length)} shut`);
    byId("ways-section").hidden = ways.length === 0;
  });
}
