// Draws the static background: land, roads, rooms and markers.

import { palette } from "./palette.js";

/** @import { Marker, Point2D, Road, Space } from "../state/world-map.js" */
/** @import { Camera } from "./camera.js" */
/** @typedef {CanvasRenderingContext2D} Context2D */

// With less canvas area per marker than this, in square pixels, markers are drawn as plain dots.
const MIN_AREA_PER_MARKER = 1500;
const MAX_ROADS_WITH_LAND = 400;
// The land is decoration: two bands of these widths along outdoor roads.
const OUTSKIRTS_MM = 88_000;
const LAND_MM = 68_000;

/** @param {Context2D} ctx @param {Camera} camera @param {Space} space */
export function drawBackground(ctx, camera, space) {
  ctx.fillStyle = palette.background;
  ctx.fillRect(0, 0, camera.width, camera.height);
  ctx.lineCap = ctx.lineJoin = "round";

  const margin = (OUTSKIRTS_MM / 2) * camera.scale;
  const roads = space.roads.filter((road) => camera.intersects(road.bounds, margin));
  const streets = new Path2D();
  for (const road of roads) addPolyline(streets, camera, road.points);
  const rooms = space.rooms.filter((room) => camera.intersects(room.bounds));
  if (space.id === "" && roads.length <= MAX_ROADS_WITH_LAND) {
    stroke(ctx, streets, palette.outskirts, OUTSKIRTS_MM * camera.scale);
    stroke(ctx, streets, palette.land, LAND_MM * camera.scale);
  }
  drawGrid(ctx, camera);

  const walls = new Path2D();
  for (const room of rooms) {
    addPolyline(walls, camera, room.outline);
    walls.closePath();
  }
  ctx.fillStyle = palette.floor;
  for (const room of rooms) ctx.fill(addPolyline(new Path2D(), camera, room.outline));
  stroke(ctx, streets, palette.road, camera.size(space.id === "" ? 2800 : 500, 1, 12));
  stroke(ctx, walls, palette.wall, camera.size(200, 1.2, 3));
  for (const road of roads) if (road.oneWay) drawArrows(ctx, camera, road);

  const markers = space.markers.filter((marker) => camera.isVisible(marker.position, 100));
  const detailed = markers.length * MIN_AREA_PER_MARKER <= camera.width * camera.height;
  ctx.fillStyle = palette.marker;
  for (const marker of markers) {
    if (detailed) drawMarker(ctx, camera, marker);
    else ctx.fillRect(camera.x(marker.position) - 1, camera.y(marker.position) - 1, 2, 2);
  }
}

/**
 * The largest length of 1, 2 or 5 times a power of ten, in millimetres, that fits in `pixels`.
 * @param {Camera} camera
 * @param {number} pixels
 */
export function roundLength(camera, pixels) {
  const max = pixels / camera.scale;
  const power = 10 ** Math.floor(Math.log10(max));
  return power * ([5, 2].find((step) => step * power <= max) ?? 1);
}

/** @param {Path2D} path @param {Camera} camera @param {Point2D[]} points */
function addPolyline(path, camera, points) {
  path.moveTo(camera.x(points[0]), camera.y(points[0]));
  for (const point of points.slice(1)) path.lineTo(camera.x(point), camera.y(point));
  return path;
}

/** @param {Context2D} ctx @param {Path2D} path @param {string} colour @param {number} width */
function stroke(ctx, path, colour, width) {
  ctx.strokeStyle = colour;
  ctx.lineWidth = width;
  ctx.stroke(path);
}

/** @param {Context2D} ctx @param {Camera} camera */
function drawGrid(ctx, camera) {
  const step = roundLength(camera, 48) * camera.scale;
  const origin = { xMm: 0, yMm: 0 };
  ctx.fillStyle = palette.grid;
  for (let x = camera.x(origin) % step; x < camera.width; x += step) {
    for (let y = camera.y(origin) % step; y < camera.height; y += step) {
      ctx.fillRect(Math.round(x), Math.round(y), 1, 1);
    }
  }
}

/** @param {Context2D} ctx @param {Camera} camera @param {Road} road */
function drawArrows(ctx, camera, { points }) {
  const arrows = new Path2D();
  for (let end = 1; end < points.length; end++) {
    const dx = camera.x(points[end]) - camera.x(points[end - 1]);
    const dy = camera.y(points[end]) - camera.y(points[end - 1]);
    const length = Math.hypot(dx, dy);
    if (length < 24) continue;
    const [x, y] = [camera.x(points[end]) - dx / 2, camera.y(points[end]) - dy / 2];
    const [u, v] = [(3 * dx) / length, (3 * dy) / length];
    arrows.moveTo(x - u - v, y - v + u);
    arrows.lineTo(x, y);
    arrows.lineTo(x - u + v, y - v - u);
  }
  stroke(ctx, arrows, palette.marker, 1.2);
}

/** @param {Context2D} ctx @param {Camera} camera @param {Marker} marker */
function drawMarker(ctx, camera, { position, seats, doorTo }) {
  const seatSize = camera.size(600, 0, 22);
  ctx.strokeStyle = palette.wall;
  ctx.lineWidth = 1;
  for (const seat of seatSize >= 3 ? seats : []) {
    ctx.strokeRect(
      camera.x(seat) - seatSize / 2,
      camera.y(seat) - seatSize / 2,
      seatSize,
      seatSize,
    );
  }

  const [x, y] = [camera.x(position), camera.y(position)];
  ctx.beginPath();
  if (doorTo) ctx.roundRect(x - 4, y - 5, 8, 10, [4, 4, 1, 1]);
  else ctx.arc(x, y, camera.size(200, 2.75, 4), 0, 2 * Math.PI);
  ctx.fillStyle = doorTo ? palette.wall : palette.marker;
  ctx.fill();
}
