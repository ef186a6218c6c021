// Resolves form input, either an id or a displayed name, to NPC and marker ids.

import { foldForSearch, humanize } from "../util/format.js";

/** @import { Npc } from "../../belfry.js" */
/** @import { Marker } from "../state/world-map.js" */

const MAX_LISTED = 3;

/** Invalid form input. The message is shown to the user. */
export class InputError extends Error {}

/** @param {Map<string, Npc>} npcs @param {string} text Comma-separated. */
export function findNpcIds(npcs, text) {
  const idsByName = groupByName(npcs, ({ name }) => name);
  const parts = idsByName.has(foldForSearch(text))
    ? [text]
    : text.split(",").map((part) => part.trim());
  return parts.filter(Boolean).flatMap((part) => {
    const words = part.split(/\s+/);
    return words.every((word) => npcs.has(word)) ? words : resolveUnique(idsByName, part, "NPC");
  });
}

/** @param {Map<string, Marker>} markers @param {string} text */
export function findMarker(markers, text) {
  const id = markers.has(text) ? text : resolveUnique(markerIdsByName(markers), text, "marker");
  return /** @type {Marker} */ (markers.get(id));
}

/** Each marker's name, or its id if another has that name. @param {Map<string, Marker>} markers */
export function markerChoices(markers) {
  const groups = [...markerIdsByName(markers).values()];
  return groups.flatMap((ids) => (ids.length === 1 ? humanize(ids[0]) : ids));
}

/** @param {Map<string, Marker>} markers */
function markerIdsByName(markers) {
  return groupByName(markers, ({ id }) => humanize(id));
}

/** @template T @param {Map<string, T>} byId @param {(item: T) => string} nameOf */
function groupByName(byId, nameOf) {
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const [id, item] of byId) {
    const name = foldForSearch(nameOf(item));
    const ids = groups.get(name);
    if (ids) ids.push(id);
    else groups.set(name, [id]);
  }
  return groups;
}

/** @param {Map<string, string[]>} idsByName @param {string} name @param {string} noun */
function resolveUnique(idsByName, name, noun) {
  const ids = idsByName.get(foldForSearch(name)) ?? [];
  if (ids.length === 1) return ids[0];
  if (ids.length === 0) throw new InputError(`There is no ${noun} "${name}".`);
  const listed = `${ids.slice(0, MAX_LISTED).join(", ")}${ids.length > MAX_LISTED ? ", …" : ""}`;
  throw new InputError(`Several ${noun}s are called "${name}". Give an id: ${listed}`);
}
