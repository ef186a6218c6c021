// Paints the walkable ground with its costs and walls, by itself or over the tiles.

import { ANY_HEIGHT, clipPolygon, clipSegment } from "../../util/geometry.js";
import { costTint } from "../costs.js";
import { isSlope } from "./ground-mesh.js";

/** @import { Heights, Linear, Point2D } from "../../util/geometry.js" */
/** @import { GroundMesh } from "./ground-mesh.js" */
/** @import { Area, Colours } from "./main.js" */

const OTHER_STOREY_ALPHA = 0.25;
const WALL_WIDTH_MM = 150;

export class GroundPainter {
  #ctx;
  #mesh;
  #area;
  #projection;
  #colours;
  #wallWidth;

  /**
   * @param {OffscreenCanvasRenderingContext2D} ctx @param {GroundMesh} mesh @param {Area} area
   * @param {Linear} projection @param {Colours} colours
   */
  constructor(ctx, mesh, area, projection, colours) {
    this.#ctx = ctx;
    this.#mesh = mesh;
    this.#area = area;
    this.#projection = projection;
    this.#colours = colours;
    this.#wallWidth = Math.max(0.4, Math.min(WALL_WIDTH_MM * area.scale, 1.5 * area.pixelRatio));
  }

  /** Paints one storey, over a faint picture of the others. @param {Heights} storey */
  paintAlone(storey) {
    const colours = this.#colours;
    if (Number.isFinite(storey.lowMm) || Number.isFinite(storey.highMm)) {
      this.#ctx.globalAlpha = OTHER_STOREY_ALPHA;
      this.#fill(this.#outlines(ANY_HEIGHT).all, colours.ground);
      this.#strokeWalls(ANY_HEIGHT);
      this.#ctx.globalAlpha = 1;
    }
    const { all, slopes, byCost } = this.#outlines(storey);
    this.#fill(all, colours.ground);
    this.#fill(slopes, colours.slope);
    this.#tintCosts(byCost);
    this.#strokeWalls(storey);
  }

  /** Makes the tiles faint, for a storey that they are not on. */
  fadeTiles() {
    this.#ctx.globalAlpha = 1 - OTHER_STOREY_ALPHA;
    this.#ctx.fillStyle = this.#colours.background;
    this.#ctx.fillRect(0, 0, this.#ctx.canvas.width, this.#ctx.canvas.height);
  }

  /** Darkens the tiles that cannot be walked on, and tints the rest. */
  paintOverTiles() {
    const { all, byCost } = this.#outlines(ANY_HEIGHT);
    const rest = new Path2D(all);
    rest.rect(0, 0, this.#ctx.canvas.width, this.#ctx.canvas.height);
    this.#ctx.globalAlpha = 0.7;
    this.#fill(rest, this.#colours.background, "evenodd");
    this.#ctx.globalAlpha = 0.2;
    this.#fill(all, this.#colours.ground);
    this.#ctx.globalAlpha = 1;
    this.#tintCosts(byCost);
    this.#strokeWalls(ANY_HEIGHT);
  }

  /** Adds a polygon or a line to a path. @param {Path2D} path @param {Point2D[]} points */
  trace(path, points) {
    const [a, b, c, d] = this.#projection;
    const { rect, scale } = this.#area;
    for (const [index, { xMm, yMm }] of points.entries()) {
      const x = (a * xMm + c * yMm - rect.left) * scale;
      const y = (b * xMm + d * yMm - rect.top) * scale;
      if (index === 0) path.moveTo(x, y);
      else path.lineTo(x, y);
    }
    return path;
  }

  // Triangles of one colour share a path, which leaves no seam between them.
  /** @param {Heights} heights */
  #outlines(heights) {
    const mesh = this.#mesh;
    const [all, slopes] = [new Path2D(), new Path2D()];
    /** @type {Map<number, Path2D>} */
    const byCost = new Map();
    for (const triangle of mesh.trianglesIn(this.#area.rect)) {
      const corners = mesh.corners(triangle);
      const part = clipPolygon(corners, heights);
      const cost = mesh.costs[triangle];
      this.trace(all, part);
      if (isSlope(corners)) this.trace(slopes, part);
      if (costTint(cost).alpha > 0)
        byCost.set(cost, this.trace(byCost.get(cost) ?? new Path2D(), part));
    }
    return { all, slopes, byCost };
  }

  /** @param {Map<number, Path2D>} byCost */
  #tintCosts(byCost) {
    for (const [cost, path] of byCost) {
      const { colour, alpha } = costTint(cost);
      this.#ctx.globalAlpha = alpha;
      this.#fill(path, this.#colours[colour]);
    }
    this.#ctx.globalAlpha = 1;
  }

  /** @param {Heights} heights */
  #strokeWalls(heights) {
    const { left, top, right, bottom } = this.#area.rect;
    const reach = this.#wallWidth / this.#area.scale;
    const near = {
      left: left - reach,
      top: top - reach,
      right: right + reach,
      bottom: bottom + reach,
    };
    const walls = new Path2D();
    for (const [from, to] of this.#mesh.wallsIn(near)) {
      this.trace(walls, clipSegment(from, to, heights) ?? []);
    }
    this.#ctx.lineCap = "square";
    this.#ctx.lineWidth = this.#wallWidth;
    this.#ctx.strokeStyle = this.#colours.edge;
    this.#ctx.stroke(walls);
  }

  /** @param {Path2D} path @param {string} colour @param {CanvasFillRule} [rule] */
  #fill(path, colour, rule = "nonzero") {
    this.#ctx.fillStyle = colour;
    this.#ctx.fill(path, rule);
  }
}
