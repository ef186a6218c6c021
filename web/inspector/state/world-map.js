// The world's markers, roads and rooms, grouped by space.

import { readPoint } from "../../belfry.js";

/** @import { Point, Shard } from "../../belfry.js" */
/** @import { Calendar } from "../../belfry.js" */
/**
 * @typedef {{xMm: number, yMm: number}} Point2D
 * @typedef {{west: number, east: number, south: number, north: number}} Bounds
 * @typedef {object} Marker
 * @property {string} id
 * @property {Point} position
 * @property {Point[]} seats
 * @property {Marker} [doorTo] The marker on the other side, if this one is a door.
 * @typedef {{points: Point2D[], bounds: Bounds, oneWay: boolean}} Road
 * @typedef {{id: string, name: string, space: string, outline: Point2D[], bounds: Bounds}} Room
 * @typedef {{id: string, markers: Marker[], roads: Road[], rooms: Room[], bounds: Bounds}} Space
 */

export class WorldMap {
  worldId = "";
  /** @type {Calendar} */
  calendar = { seasons: [], daysPerSeason: 1, weekdays: [] };
  /** @type {Map<string, Marker>} */
  markers = new Map();
  /** @type {Map<string, Space>} By id, in descending order of marker count. */
  spaces = new Map();

  /** @param {Shard} shard */
  static async fetch(shard) {
    const worldMap = new WorldMap();
    const roads = [];
    for await (const page of shard.pages("WorldService/GetMap")) {
      worldMap.worldId = page.worldId;
      worldMap.calendar = page.calendar;
      for (const marker of page.markers ?? []) worldMap.#addMarker(marker);
      roads.push(page.roads ?? []);
    }
    for (const road of roads.flat()) worldMap.#addRoad(road);
    for (const room of await shard.list("WorldService/ListRooms", "rooms")) worldMap.#addRoom(room);

    for (const space of worldMap.spaces.values()) {
      space.bounds = boundsOf([
        ...space.markers.flatMap((marker) => [marker.position, ...marker.seats]),
        ...space.roads.flatMap((road) => road.points),
        ...space.rooms.flatMap((room) => room.outline),
      ]);
    }
    const bySize = [...worldMap.spaces].sort(([, a], [, b]) => b.markers.length - a.markers.length);
    worldMap.spaces = new Map(bySize);
    return worldMap;
  }

  /** Returns an empty space for an unknown id. @param {string} id @returns {Space} */
  space(id) {
    return this.spaces.get(id) ?? { id, markers: [], roads: [], rooms: [], bounds: boundsOf([]) };
  }

  /** @param {string} id */
  #ensureSpace(id) {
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
    this.#ensureSpace(marker.position.space).markers.push(marker);
  }

  /**
   * @param {{fromMarker: string, toMarker: string, via?: Point[], oneWay?: boolean,
   *   door?: boolean}} json
   */
  #addRoad({ fromMarker, toMarker, via = [], oneWay = false, door = false }) {
    const start = this.markers.get(fromMarker);
    const end = this.markers.get(toMarker);
    if (!start || !end) return; // A reload happened between pages; the map will be fetched again.
    if (door) {
      start.doorTo = end;
      end.doorTo = start;
      return;
    }
    const points = [start.position, ...via.map(readPoint), end.position];
    this.#ensureSpace(start.position.space).roads.push({
      points,
      bounds: boundsOf(points),
      oneWay,
    });
  }

  /** @param {{id: string, name?: string, space?: string, outline: Partial<Point2D>[]}} json */
  #addRoom({ id, name = id, space = "", outline: corners }) {
    const outline = corners.map(readPoint);
    this.#ensureSpace(space).rooms.push({ id, name, space, outline, bounds: boundsOf(outline) });
  }
}

/** @param {Point2D[]} points @returns {Bounds} */
export function boundsOf(points) {
  const { xMm: x, yMm: y } = points[0] ?? readPoint();
  const bounds = { west: x, east: x, south: y, north: y };
  for (const { xMm, yMm } of points) {
    bounds.west = Math.min(bounds.west, xMm);
    bounds.east = Math.max(bounds.east, xMm);
    bounds.south = Math.min(bounds.south, yMm);
    bounds.north = Math.max(bounds.north, yMm);
  }
  return bounds;
}

/** @param {Bounds} bounds @returns {Point2D} */
export function centreOf({ west, east, south, north }) {
  return { xMm: (west + east) / 2, yMm: (south + north) / 2 };
}
