// Draws the NPCs and their routes.

import { facingAt, positionAt } from "../../belfry.js";
import { ANY_HEIGHT, includesHeight } from "../util/geometry.js";
import { palette, stateColours } from "./palette.js";
import { addLine, stroke } from "./paths.js";

/** @import { Point } from "../../belfry.js" */
/** @import { Snapshot, SnapshotNpc } from "../forecast/forecast-cache.js" */
/** @import { Context2D } from "./background.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Scene } from "./space-renderer.js" */
/** @typedef {{npc: SnapshotNpc, position: Point}} Sprite */

// With more walkers than this in view, their routes are not drawn.
const MAX_ROUTES = 120;

/** @type {Record<string, string | undefined>} */
const DRIVER_COLOURS = { order: palette.accent, raid: palette.danger, game: palette.text };

/** Computes the positions of those who are not away, grouped by space. @param {Snapshot} snapshot */
export function spritesBySpace({ npcs, timeMs }) {
  /** @type {Map<string, Sprite[]>} */
  const spaces = new Map();
  for (const npc of npcs.values()) {
    if (npc.activity.away) continue;
    const position = positionAt(npc.activity, timeMs);
    const sprites = spaces.get(position.space);
    if (sprites) sprites.push({ npc, position });
    else spaces.set(position.space, [{ npc, position }]);
  }
  return spaces;
}

/** @param {Camera} camera */
export const spriteRadius = (camera) => camera.size(320, camera.width < 200 ? 3 : 4.75, 10);

/**
 * @param {Context2D} ctx
 * @param {Camera} camera
 * @param {Sprite[]} sprites
 * @param {Scene} scene
 * @param {number} timeMs
 */
export function drawSprites(ctx, camera, sprites, scene, timeMs) {
  const walkers = sprites.filter(({ npc }) => npc.activity.walk.length > 0);
  for (const { npc } of walkers.length <= MAX_ROUTES ? walkers : []) {
    drawRoute(ctx, camera, npc, scene, timeMs, false);
  }
  for (const state of Object.keys(stateColours)) {
    for (const sprite of sprites) {
      if (sprite.npc.activity.state === state) drawSprite(ctx, camera, sprite, timeMs);
    }
  }
}

/**
 * Draws a dashed line from each follower to its leader, if they are in the same space.
 * @param {Context2D} ctx @param {Camera} camera @param {Sprite[]} sprites @param {Snapshot} snapshot
 */
export function drawLeaderLines(ctx, camera, sprites, { npcs, timeMs }) {
  const lines = new Path2D();
  for (const { npc, position } of sprites) {
    const leader = npcs.get(npc.activity.leaderId);
    const end = leader && positionAt(leader.activity, timeMs);
    if (end?.space === position.space) addLine(lines, camera, [position, end], ANY_HEIGHT);
  }
  ctx.setLineDash([4, 4]);
  stroke(ctx, lines, palette.leader, 2);
  ctx.setLineDash([]);
}

/**
 * Draws a dashed ring where an NPC has left the world.
 * @param {Context2D} ctx @param {Camera} camera @param {Point} position
 */
export function drawAwayRing(ctx, camera, position) {
  const ring = new Path2D();
  ring.arc(camera.x(position), camera.y(position), spriteRadius(camera) + 6, 0, 2 * Math.PI);
  ctx.setLineDash([3, 4]);
  stroke(ctx, ring, palette.text, 1.5);
  ctx.setLineDash([]);
}

/**
 * Draws a selected or hovered NPC, with a halo.
 * @param {Context2D} ctx
 * @param {Camera} camera
 * @param {Sprite} sprite
 * @param {number} timeMs
 */
export function drawHighlight(ctx, camera, sprite, timeMs) {
  ctx.beginPath();
  ctx.arc(
    camera.x(sprite.position),
    camera.y(sprite.position),
    spriteRadius(camera) + 6,
    0,
    2 * Math.PI,
  );
  ctx.globalAlpha = 0.25;
  ctx.fillStyle = stateColours[sprite.npc.activity.state];
  ctx.fill();
  ctx.globalAlpha = 1;
  ctx.strokeStyle = palette.text;
  ctx.lineWidth = 1.5;
  ctx.stroke();
  drawSprite(ctx, camera, sprite, timeMs);
}

/**
 * Draws what is left of a walk on one storey, and a ring where it ends.
 * @param {Context2D} ctx @param {Camera} camera @param {SnapshotNpc} npc @param {Scene} scene
 * @param {number} timeMs @param {boolean} bold
 */
export function drawRoute(ctx, camera, { activity }, { space, storey, onLevel }, timeMs, bold) {
  const ahead = activity.walk.filter((waypoint) => waypoint.timeMs > timeMs);
  if (ahead.length === 0) return;
  const betweenDoors = [[positionAt(activity, timeMs)]];
  for (const [index, { position, timeMs: reachedMs }] of ahead.entries()) {
    const line = betweenDoors[betweenDoors.length - 1];
    const throughDoor = reachedMs === ahead[index - 1]?.timeMs || position.space !== line[0].space;
    if (throughDoor) betweenDoors.push([position]);
    else line.push(position);
  }
  const path = new Path2D();
  for (const line of betweenDoors)
    if (line[0].space === space.id) addLine(path, camera, line, storey);
  const end = ahead[ahead.length - 1].position;
  if (end.space === space.id && includesHeight(storey, end.zMm)) {
    const radius = bold ? 4 : 2;
    path.moveTo(camera.x(end) + radius, camera.y(end));
    path.arc(camera.x(end), camera.y(end), radius, 0, 2 * Math.PI);
  }
  const width = bold ? 2.5 : 1.5;
  ctx.lineCap = ctx.lineJoin = "round";
  ctx.globalAlpha = bold ? 0.85 : 0.45;
  if (onLevel) {
    stroke(ctx, path, palette.background, width + 2);
    ctx.globalAlpha = 0.85;
  }
  stroke(ctx, path, stateColours[activity.state], width);
  ctx.globalAlpha = 1;
}

/** @param {Context2D} ctx @param {Camera} camera @param {Sprite} sprite @param {number} timeMs */
function drawSprite(ctx, camera, { npc: { activity }, position }, timeMs) {
  const [x, y, radius] = [camera.x(position), camera.y(position), spriteRadius(camera)];
  ctx.beginPath();
  if (activity.walk.length > 0 || radius > 6) {
    // A teardrop that points in the facing direction.
    const facing = camera.angle(facingAt(activity, timeMs));
    ctx.arc(x, y, radius, facing + 0.9, facing - 0.9);
    ctx.lineTo(x + Math.cos(facing) * radius * 1.65, y + Math.sin(facing) * radius * 1.65);
    ctx.closePath();
  } else {
    ctx.arc(x, y, radius, 0, 2 * Math.PI);
  }
  ctx.strokeStyle = palette.background;
  ctx.lineWidth = 2.5;
  ctx.stroke();
  ctx.fillStyle = stateColours[activity.state];
  ctx.fill();

  const ring = DRIVER_COLOURS[activity.driver];
  if (!ring) return;
  ctx.beginPath();
  ctx.arc(x, y, radius + 3, 0, 2 * Math.PI);
  ctx.strokeStyle = ring;
  ctx.lineWidth = 1.25;
  ctx.stroke();
}

/** Draws the NPCs of other storeys. @param {Context2D} ctx @param {Camera} camera @param {Sprite[]} sprites */
export function drawFaintDots(ctx, camera, sprites) {
  ctx.globalAlpha = 0.3;
  drawDots(ctx, camera, sprites);
  ctx.globalAlpha = 1;
}

/** @param {Context2D} ctx @param {Camera} camera @param {Sprite[]} sprites */
export function drawDots(ctx, camera, sprites) {
  const size = camera.size(600, 2, 6);
  for (const [state, colour] of Object.entries(stateColours)) {
    ctx.fillStyle = colour;
    for (const { npc, position } of sprites) {
      if (npc.activity.state !== state) continue;
      ctx.fillRect(camera.x(position) - size / 2, camera.y(position) - size / 2, size, size);
    }
  }
}
