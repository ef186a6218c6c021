// Draws the static background: the land under a space with no level, and roads, rooms and markers.

import { ANY_HEIGHT, clipSegment } from "../util/geometry.js";
import { palette } from "./palette.js";
import { addLine, addPolygon, stroke } from "./paths.js";
import { drawSeats } from "./seats.js";

/** @import { Marker, Road, Space } from "../state/world-map.js" */
/** @import { Heights } from "../util/geometry.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Scene } from "./space-renderer.js" */
/** @typedef {CanvasRenderingContext2D} Context2D */

// With less canvas area per marker than this, in square pixels, markers are drawn as plain dots,
// or on a level not at all.
const MIN_AREA_PER_MARKER = 1500;
const MAX_ROAD_WIDTH = 12;
const MAX_ROADS_WITH_LAND = 400;
// The land is decoration: two bands of these widths along outdoor roads.
const OUTSKIRTS_MM = 88_000;
const LAND_MM = 68_000;

/** Draws what lies under everything. @param {Context2D} ctx @param {Camera} camera @param {Space} space */
export function drawBackdrop(ctx, camera, space) {
  ctx.fillStyle = palette.background;
  ctx.fillRect(0, 0, camera.width, camera.height);
  ctx.lineCap = ctx.lineJoin = "round";
  if (space.level) return;

  const margin = (OUTSKIRTS_MM / 2) * camera.scale;
  const roads = space.roads.filter((road) => camera.intersects(road.bounds, margin));
  if (space.id === "" && roads.length <= MAX_ROADS_WITH_LAND) {
    const streets = new Path2D();
    for (const road of roads) addLine(streets, camera, road.points, ANY_HEIGHT);
    stroke(ctx, streets, palette.outskirts, OUTSKIRTS_MM * camera.scale);
    stroke(ctx, streets, palette.land, LAND_MM * camera.scale);
  }
  drawGrid(ctx, camera);
}

/** Draws a storey's roads, rooms and markers. @param {Context2D} ctx @param {Camera} camera @param {Scene} scene */
export function drawPlaces(ctx, camera, { space, storey, onLevel }) {
  const roads = space.roads.filter((road) => camera.intersects(road.bounds, MAX_ROAD_WIDTH));
  const streets = new Path2D();
  for (const road of roads) addLine(streets, camera, road.points, storey);
  const rooms = storey.rooms.filter((room) => camera.intersects(room.bounds));
  const walls = new Path2D();
  for (const room of rooms) addPolygon(walls, camera, room.outline);

  if (onLevel) {
    // The level has its own floors and walls, which these must not hide or be taken for.
    stroke(ctx, streets, palette.road, 4);
    stroke(ctx, streets, palette.label, 1.5);
    ctx.setLineDash([2, 4]);
    stroke(ctx, walls, palette.wall, 1.2);
    ctx.setLineDash([]);
  } else {
    ctx.fillStyle = palette.floor;
    for (const room of rooms) ctx.fill(addPolygon(new Path2D(), camera, room.outline));
    stroke(
      ctx,
      streets,
      palette.road,
      camera.size(space.id === "" ? 2800 : 500, 1, MAX_ROAD_WIDTH),
    );
    stroke(ctx, walls, palette.wall, camera.size(200, 1.2, 3));
  }
  for (const road of roads) if (road.oneWay) drawArrows(ctx, camera, road, storey);

  const markers = storey.markers.filter((marker) => camera.isVisible(marker.position, 100));
  const detailed = markers.length * MIN_AREA_PER_MARKER <= camera.width * camera.height;
  if (!detailed && onLevel) return;
  ctx.fillStyle = palette.marker;
  for (const marker of markers) {
    if (detailed) drawMarker(ctx, camera, marker, onLevel);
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

/** @param {Context2D} ctx @param {Camera} camera @param {Road} road @param {Heights} storey */
function drawArrows(ctx, camera, { points }, storey) {
  const arrows = new Path2D();
  for (let end = 1; end < points.length; end++) {
    const [from, to] = clipSegment(points[end - 1], points[end], storey) ?? [];
    if (!from) continue;
    const [dx, dy] = [camera.x(to) - camera.x(from), camera.y(to) - camera.y(from)];
    const length = Math.hypot(dx, dy);
    if (length < 24) continue;
    const [x, y] = [camera.x(to) - dx / 2, camera.y(to) - dy / 2];
    const [u, v] = [(3 * dx) / length, (3 * dy) / length];
    arrows.moveTo(x - u - v, y - v + u);
    arrows.lineTo(x, y);
    arrows.lineTo(x - u + v, y - v - u);
  }
  stroke(ctx, arrows, palette.marker, 1.2);
}

/** @param {Context2D} ctx @param {Camera} camera @param {Marker} marker @param {boolean} onLevel */
function drawMarker(ctx, camera, marker, onLevel) {
  const { position, doorTo, generated } = marker;
  drawSeats(ctx, camera, marker);

  const [x, y] = [camera.x(position), camera.y(position)];
  ctx.beginPath();
  const size = generated ? camera.size(250, 1.5, 4) : 4;
  if (doorTo) ctx.roundRect(x - size, y - 1.25 * size, 2 * size, 2.5 * size, [size, size, 1, 1]);
  else ctx.arc(x, y, onLevel ? 2.25 : camera.size(200, 2.75, 4), 0, 2 * Math.PI);
  ctx.strokeStyle = palette.background;
  ctx.lineWidth = 2;
  if (onLevel) ctx.stroke();
  if (onLevel) ctx.fillStyle = doorTo ? palette.accent : palette.label;
  else ctx.fillStyle = doorTo ? palette.wall : palette.marker;
  ctx.fill();
}
