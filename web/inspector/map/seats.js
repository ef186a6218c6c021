// Draws a marker's seats: chairs and the like, beds, and the places of a queue.

import { ANY_HEIGHT } from "../util/geometry.js";
import { palette } from "./palette.js";
import { addLine, stroke } from "./paths.js";

/** @import { Marker, Seat } from "../state/world-map.js" */
/** @import { Context2D } from "./background.js" */
/** @import { Camera } from "./camera.js" */

// In pixels.
const MIN_SEAT_SIZE = 3;
const MIN_NUMBERED_SIZE = 12;

/** @param {Context2D} ctx @param {Camera} camera @param {Marker} marker */
export function drawSeats(ctx, camera, { seats, queue }) {
  const size = camera.size(600, 0, 22);
  if (size < MIN_SEAT_SIZE || seats.length === 0) return;
  ctx.save();
  ctx.strokeStyle = ctx.fillStyle = palette.wall;
  ctx.lineWidth = 1;
  if (queue) drawQueue(ctx, camera, seats, size);
  for (const seat of queue ? [] : seats) {
    if (seat.isBed) drawBed(ctx, camera, seat, size);
    else ctx.strokeRect(camera.x(seat) - size / 2, camera.y(seat) - size / 2, size, size);
  }
  ctx.restore();
}

/**
 * The sleeper faces the bed's foot.
 * @param {Context2D} ctx @param {Camera} camera @param {Seat} seat @param {number} size
 */
function drawBed(ctx, camera, seat, size) {
  ctx.save();
  ctx.translate(camera.x(seat), camera.y(seat));
  ctx.rotate(camera.angle(seat.facingDeg));
  ctx.strokeRect(-size, -size / 2, 2 * size, size);
  ctx.fillRect(-size, -size / 2, 0.4 * size, size);
  ctx.restore();
}

/** @param {Context2D} ctx @param {Camera} camera @param {Seat[]} seats @param {number} size */
function drawQueue(ctx, camera, seats, size) {
  const line = new Path2D();
  addLine(line, camera, seats, ANY_HEIGHT);
  stroke(ctx, line, palette.wall, 1);
  ctx.font = `10px ${palette.font}`;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  for (const [index, seat] of seats.entries()) {
    const [x, y] = [camera.x(seat), camera.y(seat)];
    ctx.beginPath();
    ctx.arc(x, y, size / 2, 0, 2 * Math.PI);
    ctx.fillStyle = palette.background;
    ctx.fill();
    ctx.stroke();
    ctx.fillStyle = palette.wall;
    if (size >= MIN_NUMBERED_SIZE) ctx.fillText(String(index + 1), x, y);
  }
}
