// One row per NPC, showing its day. The list is virtualised: only the rows in view are created and
// fetched.

import { byId, make, replaceChildrenKeepingFocus, setText } from "../util/dom.js";
import { describeActivity, humanize, localPart } from "../util/format.js";
import { DAY_MS, formatHour } from "../util/game-time.js";
import { bandsOf } from "./bands.js";

/** @import { ForecastCache } from "../forecast/forecast-cache.js" */
/** @import { Itinerary, Stretch } from "../forecast/requests.js" */
/** @import { MapView } from "../map/map-view.js" */
/** @import { Store } from "../state/store.js" */

const ROW_HEIGHT = 22;
const OVERSCAN_ROWS = 3;

/** @param {Store} store @param {ForecastCache} forecasts @param {MapView} map */
export function initTimeline(store, forecasts, map) {
  const scroller = byId("row-scroller");
  const rows = byId("rows");
  /** @type {WeakMap<Itinerary, HTMLElement>} */
  const tracks = new WeakMap();
  /** @type {unknown[]} The inputs of the rows shown, to detect changes. */
  let lastInputs = [];

  /** @param {Itinerary | undefined} itinerary */
  function trackOf(itinerary) {
    if (!itinerary) return make("div", { className: "track loading" });
    const track = tracks.get(itinerary) ?? makeTrack(itinerary, forecasts.day * DAY_MS, store);
    tracks.set(itinerary, track);
    return track;
  }

  /** @param {{id: string, name: string}} npc @param {number} index */
  function makeRow({ id, name }, index) {
    const row = make(
      "div",
      { className: "row", role: "listitem" },
      make(
        "button",
        { name: id, title: id, onclick: () => map.showNpc(id) },
        make("span", {}, name),
        store.roster.isShared(name) && make("code", {}, make("bdi", {}, localPart(id))),
      ),
      trackOf(undefined),
    );
    row.style.top = `${index * ROW_HEIGHT}px`;
    return row;
  }

  // A new forecast replaces only tracks, so that it cannot swallow a click on a name.
  function render() {
    const first = Math.max(Math.floor(scroller.scrollTop / ROW_HEIGHT) - OVERSCAN_ROWS, 0);
    const count = Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 2 * OVERSCAN_ROWS;
    const inView = store.roster.sorted.slice(first, first + count);
    setText(byId("timeline-error"), forecasts.error);
    forecasts.setVisibleRows(inView.map(({ id }) => id));

    const inputs = [store.roster, first, count];
    if (inputs.some((input, index) => input !== lastInputs[index])) {
      lastInputs = inputs;
      replaceChildrenKeepingFocus(
        rows,
        inView.map((npc, index) => makeRow(npc, first + index)),
      );
    }
    for (const [index, { id }] of inView.entries()) {
      const row = rows.children[index];
      const track = trackOf(forecasts.itineraries.get(id));
      row.classList.toggle("selected", id === store.selectedId);
      if (row.lastChild !== track) row.lastChild?.replaceWith(track);
    }
  }

  store.on(["roster"], () => {
    rows.style.height = `${store.roster.sorted.length * ROW_HEIGHT}px`;
    render();
  });
  store.on(["selection"], () => {
    const top = store.roster.sorted.findIndex(({ id }) => id === store.selectedId) * ROW_HEIGHT;
    const spare = scroller.clientHeight - ROW_HEIGHT;
    if (top >= 0 && (top < scroller.scrollTop || top > scroller.scrollTop + spare)) {
      scroller.scrollTop = top - Math.floor(spare / 2 / ROW_HEIGHT) * ROW_HEIGHT;
    }
    render();
  });
  store.on(["forecast"], render);
  scroller.onscroll = render;
  new ResizeObserver(() => {
    const gutter = scroller.offsetWidth - scroller.clientWidth;
    byId("timeline").style.setProperty("--gutter", `${gutter}px`);
    render();
  }).observe(scroller);
}

/** @param {Itinerary} itinerary @param {number} midnightMs @param {Store} store */
function makeTrack({ stretches }, midnightMs, store) {
  const track = make("div", { className: "track" });
  for (const band of bandsOf(stretches)) {
    const { startMs, endMs, activity, certainty, stays } = band;
    const bar = make(
      "span",
      {
        className: stays ? `stay ${activity.mode}` : `walk ${activity.state}`,
        title: tooltipOf(band, store),
      },
      stays && make("span", {}, activity.away ? "away" : humanize(activity.place)),
    );
    bar.classList.toggle("uncertain", certainty !== "sure");
    bar.style.left = `${(100 * (startMs - midnightMs)) / DAY_MS}%`;
    bar.style.width = `${(100 * (endMs - startMs)) / DAY_MS}%`;
    track.append(bar);
  }
  return track;
}

/** @param {Stretch} stretch @param {Store} store */
function tooltipOf({ startMs, endMs, activity, certainty, seatMarker }, store) {
  const certaintyNotes = {
    seat_contested: `More want a seat at ${humanize(seatMarker)} than it has.`,
    seat_assumed: `A seat at ${humanize(seatMarker)} is taken to be free.`,
  };
  return [
    `${formatHour(startMs)}–${formatHour(endMs)} ${describeActivity(activity, store)}`,
    activity.driverId && `By the ${activity.driver} ${activity.driverId}.`,
    activity.untilMs !== undefined && `It stays until ${formatHour(activity.untilMs)}.`,
    certaintyNotes[/** @type {keyof certaintyNotes} */ (certainty)],
  ]
    .filter(Boolean)
    .join("\n");
}
