// The gates, roads and doors that can close, and whether each is open at the time that is shown.

import { middleOf } from "../level/storeys.js";
import { humanize } from "../util/format.js";
import { boundsOf, centreOf } from "../util/geometry.js";
import { poll } from "../util/poll.js";

/** @import { Point, Way as WayReply } from "../../belfry.js" */
/** @import { Bounds, Heights, Point2D } from "../util/geometry.js" */
/** @import { Store } from "./store.js" */
/** @import { Marker, WorldMap } from "./world-map.js" */
/**
 * @typedef {Point2D & {space: string, zMm?: number}} Spot With no `zMm` it is on every storey.
 * @typedef {object} Piece An area of a gate, the length of a road, or one end of a door.
 * @property {Spot} spot Where its sign is.
 * @property {Bounds} bounds
 * @property {Point2D[]} [outline] Of a gate.
 * @property {Heights} [height] Of a gate.
 * @property {Point[]} [line] Of a road.
 * @typedef {{kind: "gate" | "road" | "door", name: string, open: boolean, pieces: Piece[],
 *   gateId?: string}} Way
 */

const RETRY_MS = 1000;

/** Keeps `store.ways` current. @param {Store} store */
export function watchWays(store) {
  let changes = 0;
  let fetchedKey = "";
  let fetchedJson = "";
  let fetchedMap = store.worldMap;

  const refresh = poll(async () => {
    await null; // After a reload, lets the store drop the overrides of flags that are gone.
    const { shard, worldMap, preview, upToDate } = store;
    const flags = [...(preview?.flags ?? [])].map(([name, on]) => ({ name, on }));
    const moment = preview ? { timeMs: preview.timeMs, flags } : {};
    const key = JSON.stringify([changes, moment]);
    const sameMap = worldMap === fetchedMap;
    if (!upToDate || (sameMap && (key === fetchedKey || store.ways.length === 0))) return;
    const replies = await shard.ways(moment);
    const json = JSON.stringify(replies);
    [fetchedKey, fetchedMap] = [key, worldMap];
    if (sameMap && json === fetchedJson) return;
    fetchedJson = json;
    store.ways = readWays(replies, worldMap);
    store.emit("ways");
  }, RETRY_MS);

  const invalidate = () => {
    changes++;
    refresh();
  };
  store.on(["npcs"], () => store.changes.waysChanged && invalidate());
  // A flag may change only what is open on the day of a forecast.
  store.on(["directorState"], () => store.preview && invalidate());
  store.on(["worldMap", "preview"], refresh);
}

/** @param {WayReply[]} replies @param {WorldMap} worldMap */
function readWays(replies, worldMap) {
  const { markers } = worldMap;
  /** @param {Marker} marker */
  const placeName = ({ id, generated, position }) =>
    generated ? worldMap.space(position.space).name : humanize(id);
  /** @type {Map<string, Way>} */
  const gates = new Map();
  /** @type {Way[]} */
  const roads = [];
  for (const { open, gate, road } of replies) {
    if (gate) {
      const { id, space, outline, height } = gate;
      const way = gates.get(id) ?? {
        kind: "gate",
        name: humanize(id),
        open,
        pieces: [],
        gateId: id,
      };
      const bounds = boundsOf(outline);
      const spot = { ...centreOf(bounds), space, zMm: height && middleOf(height) };
      way.pieces.push({ spot, bounds, outline, height });
      gates.set(id, way);
    }
    const [start, end] = road ? [road.fromMarker, road.toMarker].map((id) => markers.get(id)) : [];
    if (!road || !start || !end) continue;
    const name = `${placeName(start)} ${road.oneWay ? "→" : "–"} ${placeName(end)}`;
    const line = [start.position, ...road.via, end.position];
    const pieces = road.door
      ? line.map((spot) => ({ spot, bounds: boundsOf([spot]) }))
      : [{ spot: middleOfLine(line), bounds: boundsOf(line), line }];
    roads.push({ kind: road.door ? "door" : "road", name, open, pieces });
  }
  return [...gates.values(), ...roads];
}

/** The middle of a line's middle segment. @param {Point[]} line @returns {Spot} */
function middleOfLine(line) {
  const [from, to] = line.slice((line.length >> 1) - 1);
  return { ...centreOf(boundsOf([from, to])), zMm: (from.zMm + to.zMm) / 2, space: line[0].space };
}
