// The map's search box, which finds NPCs, markers, rooms and ways that can close.

import { middleOf } from "../level/storeys.js";
import { byId } from "../util/dom.js";
import { capitalize, describeActivity, humanize } from "../util/format.js";
import { centreOf } from "../util/geometry.js";
import { initCombobox } from "./combobox.js";
import { SearchIndex } from "./search-index.js";

/** @import { MapView } from "../map/map-view.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Spot } from "../state/ways.js" */
/** @typedef {{id: string, name: string, place?: {kind: string, position: Spot}}} SearchResult */

/** @param {Store} store @param {MapView} map */
export function initSearch(store, map) {
  const input = byId("search", HTMLInputElement);
  /** @type {SearchIndex<SearchResult> | null} */
  let index = null;
  store.on(["roster", "worldMap", "ways"], () => (index = null));

  initCombobox(input, byId("search-results"), {
    maxShown: 8,
    nothingFound: "Nobody and nowhere",
    find() {
      if (!input.value.trim()) return null;
      index ??= new SearchIndex([...store.roster.sorted, ...placesOf(store)]);
      return index.find(input.value);
    },
    describe({ id, name, place }) {
      if (place) return { name, note: place.kind };
      const npc = store.npcs.get(id);
      const note = npc && describeActivity(npc.activity, store);
      return { name, id: store.roster.isShared(name) ? id : "", note };
    },
    choose({ id, place }) {
      if (place) map.showPlace(place.position);
      else map.showNpc(id);
      input.value = "";
      byId("map").focus({ preventScroll: true });
    },
  });
  input.onfocus = () => input.select();
}

/** @param {Store} store @returns {Generator<SearchResult>} */
function* placesOf({ worldMap, ways }) {
  for (const { id, position } of worldMap.markers.values()) {
    yield { id, name: humanize(id), place: { kind: "Marker", position } };
  }
  for (const { rooms } of worldMap.spaces.values()) {
    for (const { id, name, space, bounds, height } of rooms) {
      const position = { ...centreOf(bounds), space, zMm: height && middleOf(height) };
      yield { id, name, place: { kind: "Room", position } };
    }
  }
  for (const { kind, name, pieces } of ways) {
    yield { id: name, name, place: { kind: capitalize(kind), position: pieces[0].spot } };
  }
}
