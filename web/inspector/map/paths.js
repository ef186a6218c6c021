// Builds and strokes canvas paths from points of the world.

import { clipSegment } from "../util/geometry.js";

/** @import { Heights, Point2D, Point3D } from "../util/geometry.js" */
/** @import { Context2D } from "./background.js" */
/** @import { Camera } from "./camera.js" */

/** @param {Path2D} path @param {Camera} camera @param {Point2D[]} corners */
export function addPolygon(path, camera, corners) {
  path.moveTo(camera.x(corners[0]), camera.y(corners[0]));
  for (const corner of corners.slice(1)) path.lineTo(camera.x(corner), camera.y(corner));
  path.closePath();
  return path;
}

/**
 * Adds the parts of a line that are on a storey.
 * @param {Path2D} path @param {Camera} camera @param {Point3D[]} points @param {Heights} storey
 */
export function addLine(path, camera, points, storey) {
  let last;
  for (let end = 1; end < points.length; end++) {
    const [from, to] = clipSegment(points[end - 1], points[end], storey) ?? [];
    if (!from) continue;
    if (from !== last) path.moveTo(camera.x(from), camera.y(from));
    path.lineTo(camera.x(to), camera.y(to));
    last = to;
  }
}

/** @param {Context2D} ctx @param {Path2D} path @param {string} colour @param {number} width */
export function stroke(ctx, path, colour, width) {
  ctx.strokeStyle = colour;
  ctx.lineWidth = width;
  ctx.stroke(path);
}
