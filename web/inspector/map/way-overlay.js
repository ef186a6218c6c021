// Draws the ways that can close. A shut one is hatched or dashed, under a no-entry sign. An open one
// has a ring.

import { isOnStorey } from "../level/storeys.js";
import { includesHeight } from "../util/geometry.js";
import { palette } from "./palette.js";
import { addLine, addPolygon, stroke } from "./paths.js";

/** @import { Storey } from "../level/storeys.js" */
/** @import { Piece, Way } from "../state/ways.js" */
/** @import { Context2D } from "./background.js" */
/** @import { Camera } from "./camera.js" */
/** @typedef {{way: Way, x: number, y: number}} Sign */

export const SIGN_RADIUS = 6.5;
const HATCH_STEP = 6;

/**
 * Returns the signs that it drew.
 * @param {Context2D} ctx @param {Camera} camera @param {Way[]} ways @param {string} space
 * @param {Storey} storey
 */
export function drawWays(ctx, camera, ways, space, storey) {
  const [openGates, shutGates, shutRoads] = [new Path2D(), new Path2D(), new Path2D()];
  /** @type {Map<string, Sign>} At most one in each square of a grid, and a shut way's if any. */
  const signs = new Map();
  for (const way of ways) {
    for (const piece of way.pieces) {
      if (piece.spot.space !== space || !camera.intersects(piece.bounds, SIGN_RADIUS)) continue;
      if (piece.line && !way.open) addLine(shutRoads, camera, piece.line, storey);
      if (!isShown(piece, storey)) continue;
      if (piece.outline) addPolygon(way.open ? openGates : shutGates, camera, piece.outline);
      const { xMm, yMm } = piece.spot;
      const square = [xMm, yMm]
        .map((mm) => Math.floor((mm * camera.scale) / (3 * SIGN_RADIUS)))
        .join();
      if (signs.get(square)?.way.open === false) continue;
      signs.set(square, { way, x: camera.x(piece.spot), y: camera.y(piece.spot) });
    }
  }
  if (ways.length === 0) return [];

  for (const path of [openGates, shutGates, shutRoads]) stroke(ctx, path, palette.background, 4);
  ctx.fillStyle = hatching(ctx);
  ctx.fill(shutGates);
  stroke(ctx, shutGates, palette.shut, 2);
  ctx.setLineDash([4, 5]);
  stroke(ctx, openGates, palette.open, 1.5);
  stroke(ctx, shutRoads, palette.shut, 2);
  ctx.setLineDash([]);
  for (const sign of signs.values()) drawSign(ctx, sign, camera.width < 200 ? 4 : SIGN_RADIUS);
  return [...signs.values()];
}

/** @param {Piece} piece @param {Storey} storey */
function isShown({ outline, height, spot }, storey) {
  return outline ? isOnStorey(height, storey) : includesHeight(storey, spot.zMm ?? 0);
}

/** @param {Context2D} ctx @param {Sign} sign @param {number} radius */
function drawSign(ctx, { way, x, y }, radius) {
  const disc = new Path2D();
  disc.arc(x, y, way.open ? radius - 1.5 : radius, 0, 2 * Math.PI);
  stroke(ctx, disc, palette.background, way.open ? 4.5 : 2.5);
  if (way.open) return stroke(ctx, disc, palette.open, 2);
  ctx.fillStyle = palette.shut;
  ctx.fill(disc);
  ctx.fillStyle = palette.text;
  ctx.fillRect(x - 0.65 * radius, y - 0.2 * radius, 1.3 * radius, 0.4 * radius);
}

/** @type {CanvasPattern | undefined} */
let pattern;

/** @param {Context2D} ctx */
function hatching(ctx) {
  if (pattern) return pattern;
  const tile = new OffscreenCanvas(HATCH_STEP, HATCH_STEP);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
  pen.fillStyle = palette.shut;
  for (let x = 0; x < HATCH_STEP; x++) {
    for (const y of [x, (x + 1) % HATCH_STEP]) pen.fillRect(x, y, 1, 1);
  }
  return (pattern = /** @type {CanvasPattern} */ (ctx.createPattern(tile, "repeat")));
}
