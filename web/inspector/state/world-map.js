// The world's markers, roads, rooms and levels, grouped by space.

import { readPoint } from "../../belfry.js";
import { spaceName } from "../util/format.js";
import { boundsOf, cornersOf, invert, TOP_DOWN } from "../util/geometry.js";

/** @import { Calendar, Level, Point, Shard } from "../../belfry.js" */
/** @import { Bounds, Heights, Linear, Point2D } from "../util/geometry.js" */
/**
 * @typedef {Point & {facingDeg: number, isBed: boolean}} Seat
 * @typedef {object} Marker
 * @property {string} id
 * @property {Point} position
 * @property {Seat[]} seats
 * @property {boolean} queue Whether its seats are a line, front first.
 * @property {Marker} [doorTo] The marker on the other side, if this one is a door.
 * @property {boolean} generated Whether it is the end of a level's door or warp, with no name.
 * @typedef {{points: Point[], bounds: Bounds, oneWay: boolean}} Road
 * @typedef {{id: string, name: string, space: string, outline: Point2D[], bounds: Bounds,
 *   height?: Heights}} Room
 * @typedef {object} Space
 * @property {string} id
 * @property {string} name For labels.
 * @property {Marker[]} markers
 * @property {Road[]} roads
 * @property {Room[]} rooms
 * @property {{bounds: Bounds, hasTiles: boolean}} [level]
 * @property {Bounds} bounds
 * @property {Linear} projection How it is viewed: as in its level's editor, or else from above.
 */

// A shorter one, such as "house " in "house 2", is kept.
const MIN_DROPPED_PREFIX = 10;

export class WorldMap {
  worldId = "";
  /** @type {Calendar} */
  calendar = { seasons: [], daysPerSeason: 1, weekdays: [] };
  /** @type {Map<string, Marker>} */
  markers = new Map();
  /** @type {Map<string, Space>} By id, in descending order of how many named markers they have, and then of size. */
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
    for (const level of (await shard.levels()).levels) worldMap.#addLevel(level);

    for (const space of worldMap.spaces.values()) {
      space.bounds = boundsOf([
        ...space.markers.flatMap((marker) => [marker.position, ...marker.seats]),
        ...space.roads.flatMap((road) => road.points),
        ...space.rooms.flatMap((room) => room.outline),
        ...(space.level ? cornersOf(space.level.bounds) : []),
      ]);
    }
    dropSharedPrefix([...worldMap.spaces.values()].filter(({ id }) => id !== ""));
    const ranked = [...worldMap.spaces.values()]
      .map((space) => ({ space, named: space.markers.filter((each) => !each.generated).length }))
      .sort((a, b) => b.named - a.named || areaOf(b.space.level) - areaOf(a.space.level));
    worldMap.spaces = new Map(ranked.map(({ space }) => [space.id, space]));
    return worldMap;
  }

  /** Returns an empty space for an unknown id. @param {string} id @returns {Space} */
  space(id) {
    const space = this.spaces.get(id);
    return (
      space ?? {
        id,
        name: spaceName(id),
        markers: [],
        roads: [],
        rooms: [],
        bounds: boundsOf([]),
        projection: TOP_DOWN,
      }
    );
  }

  /** @param {string} id */
  #ensureSpace(id) {
    const space = this.space(id);
    this.spaces.set(id, space);
    return space;
  }

  /**
   * @param {{id: string, position?: Point, queue?: boolean, generated?: boolean,
   *   seats?: {position?: Point, facingDeg?: number, modes?: string[]}[]}} json
   */
  #addMarker({ id, position, seats = [], queue = false, generated = false }) {
    const marker = {
      id,
      position: readPoint(position),
      seats: seats.map(({ position: at, facingDeg = 0, modes = [] }) => ({
        ...readPoint(at),
        facingDeg,
        isBed: modes.includes("MODE_SLEEP"),
      })),
      queue,
      generated,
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

  /**
   * @param {{id: string, name?: string, space?: string, outline: Partial<Point2D>[],
   *   height?: Partial<Heights>}} json
   */
  #addRoom({ id, name = id, space = "", outline: corners, height }) {
    const outline = corners.map(readPoint);
    this.#ensureSpace(space).rooms.push({
      id,
      name,
      space,
      outline,
      bounds: boundsOf(outline),
      height: height && { lowMm: 0, highMm: 0, ...height },
    });
  }

  /** @param {Level} level */
  #addLevel({ space: id, bounds, hasTiles, editorTransform }) {
    const space = this.#ensureSpace(id);
    space.level = { bounds: boundsOf([bounds.min, bounds.max]), hasTiles };
    if (editorTransform.length === 0) return;
    // Lengths across the screen stay true, so that the scale bar holds.
    const mmPerPixel = Math.hypot(editorTransform[0], editorTransform[1]);
    space.projection = invert(editorTransform).map((value) => value * mmPerPixel);
  }
}

/** A game often begins the names of all its maps with the same words. @param {Space[]} spaces */
function dropSharedPrefix(spaces) {
  if (spaces.length < 2) return;
  let prefix = "";
  for (const word of spaces[0].name.split(" ")) {
    if (!spaces.every(({ name }) => name.startsWith(`${prefix}${word} `))) break;
    prefix += `${word} `;
  }
  if (prefix.length < MIN_DROPPED_PREFIX) return;
  for (const space of spaces) space.name = space.name.slice(prefix.length);
}

/** @param {Space["level"]} level */
function areaOf(level) {
  const { west, east, south, north } = level?.bounds ?? boundsOf([]);
  return (east - west) * (north - south);
}
