// Finds NPCs, markers and rooms by any part of their names or ids.

import { readPoint } from "../../belfry.js";
import { centreOf } from "../state/world-map.js";
import { byId, make } from "../util/dom.js";
import { describeActivity, foldForSearch, humanize } from "../util/format.js";

/** @import { Store } from "../state/store.js" */
/** @import { MapView } from "./map-view.js" */
/** @typedef {{id: string, name: string, note: () => string, show: () => void}} SearchResult */

const MAX_SHOWN = 8;

/** @param {Store} store @param {MapView} map */
export function initSearch(store, map) {
  const input = byId("search", HTMLInputElement);
  const list = byId("search-results");
  /** @type {SearchResult[]} */
  let results = [];
  let active = 0;

  /** @param {SearchResult | undefined} result */
  function choose(result) {
    if (!result) return;
    result.show();
    input.value = "";
    byId("map").focus({ preventScroll: true });
  }

  function render() {
    const open = document.activeElement === input && input.value.trim() !== "";
    list.hidden = !open;
    input.ariaExpanded = String(open);
    input.setAttribute(
      "aria-activedescendant",
      open && results.length > 0 ? `search-result-${active}` : "",
    );
    const options = results.map((result, index) =>
      make(
        "li",
        {
          id: `search-result-${index}`,
          role: "option",
          ariaSelected: String(index === active),
          onclick: () => choose(result),
        },
        make("span", {}, result.name),
        make("small", {}, result.note()),
      ),
    );
    list.replaceChildren(...options);
    if (results.length === 0) list.append(make("li", { className: "hint" }, "Nobody and nowhere"));
  }

  input.oninput = input.onfocus = () => {
    results = bestMatches(allCandidates(store, map), foldForSearch(input.value.trim()));
    active = 0;
    render();
  };
  input.onblur = render;
  list.onmousedown = (event) => event.preventDefault(); // Blur would hide it before the click.
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: results.length - 1 }[event.key];
    if (event.key === "Enter") choose(results[active]);
    if (event.key === "Escape") input.blur();
    if (step === undefined || results.length === 0) return;
    event.preventDefault();
    active = (active + step) % results.length;
    render();
  };
}

/** @param {Store} store @param {MapView} map @returns {Generator<SearchResult>} */
function* allCandidates({ view, worldMap }, map) {
  for (const { id, name, activity } of view.npcs.values()) {
    yield { id, name, note: () => describeActivity(activity), show: () => map.showNpc(id) };
  }
  for (const { id, position } of worldMap.markers.values()) {
    yield { id, name: humanize(id), note: () => "Marker", show: () => map.showPlace(position) };
  }
  for (const { rooms } of worldMap.spaces.values()) {
    for (const { id, name, space, bounds } of rooms) {
      const show = () => map.showPlace(readPoint({ ...centreOf(bounds), space }));
      yield { id, name, note: () => "Room", show };
    }
  }
}

/**
 * Ranks exact matches first, then prefix matches, then substring matches.
 * @param {Iterable<SearchResult>} all
 * @param {string} text
 */
function bestMatches(all, text) {
  /** @type {SearchResult[][]} */
  const ranks = [[], [], []];
  for (const result of text ? all : []) {
    const name = foldForSearch(result.name);
    if (name === text || result.id === text) ranks[0].push(result);
    else if (name.startsWith(text)) ranks[1].push(result);
    else if (name.includes(text) || result.id.includes(text)) ranks[2].push(result);
  }
  return ranks.flat().slice(0, MAX_SHOWN);
}
