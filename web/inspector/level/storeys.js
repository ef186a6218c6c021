// Divides a space into storeys: ranges of height, such that floors which lie above one another are
// in different ones. Ground that only rises and falls, as a hill does, is one storey.

import { boundsOf, includesHeight, projectBounds, TOP_DOWN } from "../util/geometry.js";
import { RectIndex } from "../util/rect-index.js";

/** @import { Marker, Room, Space } from "../state/world-map.js" */
/** @import { Heights } from "../util/geometry.js" */
/** @import { Relief } from "./worker/ground-mesh.js" */
/**
 * @typedef {Heights & {floorMm: number, floorArea: number, markers: Marker[], rooms: Room[]}} Storey
 *   `floorMm` is the height of most of its floor.
 */

// Floors that are closer than this are one storey, as a table is part of its room.
const MIN_STOREY_MM = 1500;
// A storey begins this far below its floor, which may be uneven.
const FLOOR_TOLERANCE_MM = 500;

/** @param {Space} space @param {Relief} [relief] Of its level. @returns {Storey[]} Lowest first. */
export function findStoreys(space, relief) {
  const stacked = [...(relief?.stackedFloors ?? []), ...stackedRooms(space)]
    .filter(([lower, upper]) => upper - lower >= MIN_STOREY_MM)
    .sort(([, a], [, b]) => a - b);
  const cuts = [-Infinity];
  for (const [lower, upper] of stacked) {
    if (cuts[cuts.length - 1] <= lower) cuts.push(upper - FLOOR_TOLERANCE_MM);
  }
  return cuts.map((lowMm, index) =>
    makeStorey({ lowMm, highMm: cuts[index + 1] ?? Infinity }, space, relief),
  );
}

/** The storey with most markers, and then with most floor. @param {Storey[]} storeys */
export function mainStorey(storeys) {
  return storeys.reduce((best, storey) =>
    (storey.markers.length - best.markers.length || storey.floorArea - best.floorArea) > 0
      ? storey
      : best,
  );
}

/**
 * Whether a room or a gate belongs to a storey.
 * @param {Heights | undefined} height Undefined for any height.
 * @param {Heights & {floorMm: number}} storey
 */
export function isOnStorey(height, storey) {
  if (!height) return true;
  return (
    includesHeight(height, storey.floorMm + FLOOR_TOLERANCE_MM) ||
    includesHeight(storey, middleOf(height))
  );
}

/** A height that is within a room or a gate, and near its floor. @param {Heights} height */
export const middleOf = ({ lowMm, highMm }) =>
  Math.min((lowMm + highMm) / 2, lowMm + MIN_STOREY_MM);

/**
 * The pairs of heights at which a room is over another room or a marker, or under a marker.
 * @param {Space} space
 */
function* stackedRooms({ rooms, markers }) {
  const ranged = rooms.flatMap(({ bounds, height }) => (height ? [{ bounds, height }] : []));
  if (ranged.length === 0) return;
  const index = new RectIndex(ranged.length, (at) => projectBounds(ranged[at].bounds, TOP_DOWN));
  const others = markers.map(({ position }) => ({
    bounds: boundsOf([position]),
    height: { lowMm: position.zMm, highMm: position.zMm + 1 },
  }));
  for (const { bounds, height } of [...ranged, ...others]) {
    for (const at of index.find(projectBounds(bounds, TOP_DOWN))) {
      const room = ranged[at].height;
      if (height.highMm <= room.lowMm) yield [height.lowMm, room.lowMm];
      else if (room.highMm <= height.lowMm) yield [room.lowMm, height.lowMm];
    }
  }
}

/** @param {Heights} heights @param {Space} space @param {Relief} [relief] @returns {Storey} */
function makeStorey(heights, space, relief) {
  const markers = space.markers.filter(({ position }) => includesHeight(heights, position.zMm));
  const floors = [...(relief?.floorAreas ?? [])].filter(([zMm]) => includesHeight(heights, zMm));
  const [largest] = floors.sort(([, a], [, b]) => b - a);
  const markerHeights = markers.map(({ position }) => position.zMm).sort((a, b) => a - b);
  const guess = [heights.lowMm + FLOOR_TOLERANCE_MM, heights.highMm - MIN_STOREY_MM, 0];
  const floorMm = largest?.[0] ?? markerHeights[markers.length >> 1] ?? guess.find(Number.isFinite);
  return {
    ...heights,
    floorMm,
    floorArea: floors.reduce((sum, [, area]) => sum + area, 0),
    markers,
    rooms: space.rooms.filter(({ height }) => isOnStorey(height, { ...heights, floorMm })),
  };
}
