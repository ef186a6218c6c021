// The world's map, sorted into its spaces.

import { readPoint } from "../belfry.js";

/** @import { Point, Shard } from "../belfry.js" */
/** @import { Calendar } from "../belfry.js" */
/**
 * @typedef {{xMm: number, yMm: number}} Spot
 * @typedef {{west: number, east: number, south: number, north: number}} Bounds
 * @typedef {object} Marker
 * @property {string} id
 * @property {Point} position
 * @property {Point[]} seats
 * @property {Marker} [doorTo] The other side of its door.
 * @typedef {{points: Spot[], bounds: Bounds, oneWay: boolean}} Road
 * @typedef {{id: string, name: string, space: string, outline: Spot[], bounds: Bounds}} Room
 * @typedef {{id: string, markers: Marker[], roads: Road[], rooms: Room[], bounds: Bounds}} Space
 */

export class Atlas {
  worldId = "";
  /** @type {Calendar} */
  calendar = { seasons: [], daysPerSeason: 1, weekdays: [] };
  /** @type {Map<string, Marker>} */
  markers = new Map();
  /** @type {Map<string, Space>} The one with most markers comes first. */
  spaces = new Map();

  /** @param {Shard} shard */
  static async fetch(shard) {
    const atlas = new Atlas();
    const roads = [];
    for await (const page of shard.pages("WorldService/GetMap")) {
      atlas.worldId = page.worldId;
      atlas.calendar = page.calendar;
      for (const marker of page.markers ?? []) atlas.#addMarker(marker);
      roads.push(page.roads ?? []);
    }
    for (const road of roads.flat()) atlas.#addRoad(road);
    for (const room of await shard.list("WorldService/ListRooms", "rooms")) atlas.#addRoom(room);

    for (const space of atlas.spaces.values()) {
      space.bounds = boundsOf([
        ...space.markers.flatMap((marker) => [marker.position, ...marker.seats]),
        ...space.roads.flatMap((road) => road.points),
        ...space.rooms.flatMap((room) => room.outline),
      ]);
    }
    const bySize = [...atlas.spaces].sort(([, a], [, b]) => b.markers.length - a.markers.length);
    atlas.spaces = new Map(bySize);
    return atlas;
  }

  /** An empty one, if the map has nothing there. @param {string} id @returns {Space} */
  space(id) {
    return this.spaces.get(id) ?? { id, markers: [], roads: [], rooms: [], bounds: boundsOf([]) };
  }

  /** @param {string} id */
  #keep(id) {
    const space = this.space(id);
    this.spaces.set(id, space);
    return space;
  }

  /** @param {{id: string, position?: Point, seats?: {position?: Point}[]}} json */
  #addMarker({ id, position, seats = [] }) {
    const marker = {
      id,
      position: readPoint(position),
      seats: seats.map((seat) => readPoint(seat.position)),
    };
    this.markers.set(id, marker);
    this.#keep(marker.position.space).markers.push(marker);
  }

  /**
   * @param {{fromMarker: string, toMarker: string, via?: Point[], oneWay?: boolean,
   *   door?: boolean}} json
   */
  #addRoad({ fromMarker, toMarker, via = [], oneWay = false, door = false }) {
    const start = this.markers.get(fromMarker);
    const end = this.markers.get(toMarker);
    if (!start || !end) return; // A reload came between two pages, and the map is fetched again.
    if (door) {
      start.doorTo = end;
      end.doorTo = start;
      return;
    }
    const points = [start.position, ...via.map(readPoint), end.position];
    this.#keep(start.position.space).roads.push({ points, bounds: boundsOf(points), oneWay });
  }

  /** @param {{id: string, name?: string, space?: string, outline: Partial<Spot>[]}} json */
  #addRoom({ id, name = id, space = "", outline: corners }) {
    const outline = corners.map(readPoint);
    this.#keep(space).rooms.push({ id, name, space, outline, bounds: boundsOf(outline) });
  }
}

/** @param {Spot[]} spots @returns {Bounds} */
export function boundsOf(spots) {
  const { xMm: x, yMm: y } = spots[0] ?? readPoint();
  const bounds = { west: x, east: x, south: y, north: y };
  for (const { xMm, yMm } of spots) {
    bounds.west = Math.min(bounds.west, xMm);
    bounds.east = Math.max(bounds.east, xMm);
    bounds.south = Math.min(bounds.south, yMm);
    bounds.north = Math.max(bounds.north, yMm);
  }
  return bounds;
}

/** @param {Bounds} bounds @returns {Spot} */
export function middleOf({ west, east, south, north }) {
  return { xMm: (west + east) / 2, yMm: (south + north) / 2 };
}
