// A level's walkable ground, indexed for painting, and what its heights say of its storeys.

import { boundsOf, projectBounds } from "../../util/geometry.js";
import { RectIndex } from "../../util/rect-index.js";

/** @import { Ground } from "../../../belfry.js" */
/** @import { Linear, Point3D, Rect } from "../../util/geometry.js" */
/**
 * @typedef {object} Relief
 * @property {Map<number, number>} floorAreas Square millimetres of floor, by rounded height.
 * @property {number[][]} stackedFloors Pairs of heights with floor at both over one point.
 */

// Ground that rises by more than this, over a run of 1, is a ramp or a stair, and not a floor.
const MAX_FLOOR_SLOPE = 0.2;
const HEIGHT_STEP_MM = 100;
// A smaller triangle is no evidence of a storey. Nor is a smaller island, such as a crate's top.
const MIN_TRIANGLE_MM2 = 250_000;
const MIN_ISLAND_MM2 = 12_000_000;

export class GroundMesh {
  #vertices;
  #triangles;
  #projection;
  #triangleIndex;
  /** Two vertices for each side that has ground on only one hand. */
  #walls;
  #wallIndex;

  /** @param {Ground} ground @param {Linear} projection */
  constructor({ vertices, triangles, costs }, projection) {
    this.#vertices = vertices;
    this.#triangles = triangles;
    this.#projection = projection;
    this.costs = costs;
    this.#walls = findWalls(triangles, vertices.length / 3);
    this.#triangleIndex = new RectIndex(costs.length, (at) => this.#rectOf(this.corners(at)));
    this.#wallIndex = new RectIndex(this.#walls.length / 2, (at) => this.#rectOf(this.#wall(at)));
    this.extent = this.#triangleIndex.extent;
  }

  /** @param {Rect} rect */
  trianglesIn(rect) {
    return this.#triangleIndex.find(rect);
  }

  /** The two ends of each wall that may be in a rectangle. @param {Rect} rect */
  wallsIn(rect) {
    return Array.from(this.#wallIndex.find(rect), (wall) => this.#wall(wall));
  }

  /** @param {number} triangle */
  corners(triangle) {
    return [0, 1, 2].map((corner) => this.#vertex(this.#triangles[3 * triangle + corner]));
  }

  /** @returns {Relief} */
  relief() {
    const floorAreas = new Map();
    const stacked = new Map();
    const flat = this.#vertices.every((value, at, all) => at % 3 < 2 || value === all[2]);
    const islandAreas = flat ? [] : this.#islandAreas();
    for (let triangle = 0; triangle < this.costs.length; triangle++) {
      const corners = this.corners(triangle);
      if (isSlope(corners) || islandAreas[triangle] < MIN_ISLAND_MM2) continue;
      const [a, b, c] = corners;
      const centre = {
        xMm: (a.xMm + b.xMm + c.xMm) / 3,
        yMm: (a.yMm + b.yMm + c.yMm) / 3,
        zMm: roundHeight((a.zMm + b.zMm + c.zMm) / 3),
      };
      const area = turn(a, b, c) / 2;
      floorAreas.set(centre.zMm, (floorAreas.get(centre.zMm) ?? 0) + area);
      if (flat || area < MIN_TRIANGLE_MM2) continue;
      for (const zMm of this.#floorsAt(centre, islandAreas)) {
        const pair = [Math.min(zMm, centre.zMm), Math.max(zMm, centre.zMm)];
        stacked.set(pair.join(), pair);
      }
    }
    return { floorAreas, stackedFloors: [...stacked.values()] };
  }

  /** For each triangle, the area of the ground that is joined to it. Uses union-find. */
  #islandAreas() {
    const triangles = this.#triangles;
    const parents = Uint32Array.from({ length: this.#vertices.length / 3 }, (_, vertex) => vertex);
    /** @param {number} vertex */
    const rootOf = (vertex) => {
      while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
      return vertex;
    };
    triangles.forEach((vertex, at) => (parents[rootOf(vertex)] = rootOf(triangles[at - (at % 3)])));
    const islands = Array.from(this.costs, (_, triangle) => rootOf(triangles[3 * triangle]));
    const areas = new Float64Array(parents.length);
    for (const [triangle, island] of islands.entries()) {
      const [a, b, c] = this.corners(triangle);
      areas[island] += turn(a, b, c) / 2;
    }
    return islands.map((island) => areas[island]);
  }

  /**
   * The heights of the floors above, at and below a point.
   * @param {Point3D} point @param {number[]} islandAreas
   */
  *#floorsAt(point, islandAreas) {
    for (const triangle of this.trianglesIn(this.#rectOf([point]))) {
      if (islandAreas[triangle] < MIN_ISLAND_MM2) continue;
      const corners = this.corners(triangle);
      const [a, b, c] = corners;
      const weights = [turn(b, c, point), turn(c, a, point), turn(a, b, point)];
      if (weights.some((weight) => weight < 0) || isSlope(corners)) continue;
      const sum = weights[0] * a.zMm + weights[1] * b.zMm + weights[2] * c.zMm;
      yield roundHeight(sum / turn(a, b, c));
    }
  }

  /** @param {number} vertex @returns {Point3D} */
  #vertex(vertex) {
    const all = this.#vertices;
    return { xMm: all[3 * vertex], yMm: all[3 * vertex + 1], zMm: all[3 * vertex + 2] };
  }

  /** @param {number} wall */
  #wall(wall) {
    return [this.#vertex(this.#walls[2 * wall]), this.#vertex(this.#walls[2 * wall + 1])];
  }

  /** @param {Point3D[]} points */
  #rectOf(points) {
    return projectBounds(boundsOf(points), this.#projection);
  }
}

/** @param {Point3D[]} corners Of a triangle. */
export function isSlope([a, b, c]) {
  const riseAlongX = (b.zMm - a.zMm) * (c.yMm - a.yMm) - (c.zMm - a.zMm) * (b.yMm - a.yMm);
  const riseAlongY = (c.zMm - a.zMm) * (b.xMm - a.xMm) - (b.zMm - a.zMm) * (c.xMm - a.xMm);
  return Math.hypot(riseAlongX, riseAlongY) > MAX_FLOOR_SLOPE * turn(a, b, c);
}

/** Twice a triangle's signed area. @param {Point3D} a @param {Point3D} b @param {Point3D} c */
const turn = (a, b, c) => (b.xMm - a.xMm) * (c.yMm - a.yMm) - (b.yMm - a.yMm) * (c.xMm - a.xMm);

/** @param {number} zMm */
const roundHeight = (zMm) => Math.round(zMm / HEIGHT_STEP_MM) * HEIGHT_STEP_MM;

/** @param {Uint32Array} triangles @param {number} vertexCount */
function findWalls(triangles, vertexCount) {
  const sides = Float64Array.from(triangles, (from, at) => {
    const to = triangles[at % 3 === 2 ? at - 2 : at + 1];
    return Math.min(from, to) * vertexCount + Math.max(from, to);
  }).sort();
  const walls = [];
  for (const [at, side] of sides.entries()) {
    if (side === sides[at - 1] || side === sides[at + 1]) continue;
    walls.push(Math.floor(side / vertexCount), side % vertexCount);
  }
  return new Uint32Array(walls);
}
