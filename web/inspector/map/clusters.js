// Clusters of NPCs that overlap on the map: count badges and hit testing.

import { palette } from "./palette.js";
import { spriteRadius } from "./sprites.js";

/** @import { Context2D } from "./background.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Box } from "./labels.js" */
/** @import { Sprite } from "./sprites.js" */
/** @typedef {Box & {count: number}} Badge */

const FONT = `600 10px ${palette.font}`;
const HEIGHT = 13;
const DIGIT_WIDTH = 6;
// Sprites form a cluster if they are closer than this fraction of their radius.
const CLUSTER_DISTANCE = 1 / 3;

/**
 * Returns a count badge for each cluster of two or more sprites.
 * @param {Camera} camera @param {Sprite[]} sprites @returns {Badge[]}
 */
export function layOutBadges(camera, sprites) {
  const radius = spriteRadius(camera);
  const near = radius * CLUSTER_DISTANCE;
  const points = sprites.map(({ position }) => ({ x: camera.x(position), y: camera.y(position) }));
  /** @type {{x: number, y: number, count: number}[]} Sorted by x. */
  const clusters = [];
  let firstNear = 0;
  for (const { x, y } of points.sort((a, b) => a.x - b.x)) {
    while (clusters[firstNear]?.x < x - near) firstNear++;
    const cluster = clusters.slice(firstNear).find((at) => Math.hypot(at.x - x, at.y - y) < near);
    if (cluster) cluster.count++;
    else clusters.push({ x, y, count: 1 });
  }
  return clusters
    .filter(({ count }) => count > 1)
    .map(({ x, y, count }) => ({
      x: x + radius - 1,
      y: y - radius - HEIGHT + 4,
      width: HEIGHT + (String(count).length - 1) * DIGIT_WIDTH,
      height: HEIGHT,
      count,
    }));
}

/** @param {Context2D} ctx @param {Badge[]} badges */
export function drawBadges(ctx, badges) {
  ctx.save();
  ctx.font = FONT;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  for (const { x, y, width, height, count } of badges) {
    ctx.beginPath();
    ctx.roundRect(x, y, width, height, height / 2);
    ctx.fillStyle = palette.badge;
    ctx.fill();
    ctx.fillStyle = palette.text;
    ctx.fillText(String(count), x + width / 2, y + height / 2 + 0.5);
  }
  ctx.restore();
}

/**
 * Hit test. Returns the NPC id of the sprite nearest to a pixel, if one is in range, followed by
 * the ids of the rest of its cluster.
 * @param {Camera} camera @param {Sprite[]} sprites @param {number} x @param {number} y
 */
export function clusterAt(camera, sprites, x, y) {
  const radius = spriteRadius(camera);
  /** @param {Sprite} sprite @param {number} x @param {number} y */
  const squaredDistance = ({ position }, x, y) =>
    (camera.x(position) - x) ** 2 + (camera.y(position) - y) ** 2;

  let nearest;
  let bestSquared = (radius + 8) ** 2;
  for (const sprite of sprites) {
    const squared = squaredDistance(sprite, x, y);
    if (squared < bestSquared) [nearest, bestSquared] = [sprite, squared];
  }
  if (!nearest) return [];
  const [middleX, middleY] = [camera.x(nearest.position), camera.y(nearest.position)];
  const others = sprites.filter(
    (sprite) =>
      sprite !== nearest &&
      squaredDistance(sprite, middleX, middleY) < (radius * CLUSTER_DISTANCE) ** 2,
  );
  return [nearest, ...others].map(({ npc }) => npc.id);
}
