// Places and draws the map's labels without overlap. A label that does not fit is omitted.

import { humanize, wayState } from "../util/format.js";
import { centreOf } from "../util/geometry.js";
import { palette } from "./palette.js";
import { spriteRadius } from "./sprites.js";
import { SIGN_RADIUS } from "./way-overlay.js";

/** @import { Marker, Space } from "../state/world-map.js" */
/** @import { Context2D } from "./background.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Scene } from "./space-renderer.js" */
/** @import { Sprite } from "./sprites.js" */
/** @import { Sign } from "./way-overlay.js" */
/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{x: number, y: number, dx: number, dy: number}} Line
 * @typedef {Box & {text: string, colour: string}} Label
 */

const FONT = `500 11px ${palette.font}`;
const TAG_FONT = `600 12px ${palette.font}`;
const LINE_HEIGHT = 13;
const MAX_PLACE_LABELS = 120;
const MAX_WAY_LABELS = 40;
// Generated doors to one space share a label if they are within about this many pixels.
const SHARED_DOOR_LABEL_PX = 300;
const MAX_DOOR_LABELS = 30;
const MAX_NPC_LABELS = 40;
// The scale, in pixels per millimetre, from which NPCs get name labels.
const MIN_NPC_LABEL_SCALE = 0.0035;
// Candidate label directions as screen angles, best first: below, above, right, left, diagonals.
const SIDES = [2, 6, 0, 4, 1, 3, 7, 5].map((eighths) => (eighths * Math.PI) / 4);

/**
 * Lays out the labels of a storey's ways, rooms and markers, avoiding roads where possible.
 * @param {Context2D} ctx
 * @param {Camera} camera
 * @param {Scene} scene
 * @param {Sign[]} signs
 * @param {Box[]} occludedBoxes
 */
export function layOutPlaceLabels(
  ctx,
  camera,
  { worldMap, space, storey, onLevel },
  signs,
  occludedBoxes,
) {
  const markers = markersToLabel(camera, storey.markers);
  const visibleSigns = signs.filter(({ x, y }) => isFree(boxAround(x, y, 0, 0), [], camera));
  const labelledSigns = visibleSigns.length <= MAX_WAY_LABELS ? visibleSigns : [];
  /** @type {Label[]} */
  const labels = [];
  if (!markers && labelledSigns.length === 0) return labels;
  ctx.font = FONT;
  const roads = markers ? roadsInView(camera, space) : [];
  const taken = [
    ...occludedBoxes,
    ...labelledSigns.map(({ x, y }) => boxAround(x, y, 2 * SIGN_RADIUS, 2 * SIGN_RADIUS)),
    ...(markers ?? []).map(({ position }) =>
      boxAround(camera.x(position), camera.y(position), 8, 8),
    ),
  ];
  /** @param {string} text @param {string} colour @param {Box[]} boxes */
  const add = (text, colour, boxes) => {
    const free = boxes.filter((box) => isFree(box, taken, camera));
    const box = free.find((box) => !roads.some((road) => crosses(road, box))) ?? free[0];
    if (!box) return;
    taken.push(box);
    labels.push({ ...box, text, colour });
  };

  /** @param {string} text @param {number} x @param {number} y @param {number} gap */
  const boxesBeside = (text, x, y, gap) => {
    const { width } = ctx.measureText(text);
    return SIDES.map((side) => boxBeside(x, y, side, gap, width, LINE_HEIGHT));
  };

  for (const { way, x, y } of new Map(labelledSigns.map((sign) => [sign.way, sign])).values()) {
    const text = `${way.name}: ${wayState(way)}`;
    add(text, way.open ? palette.open : palette.danger, boxesBeside(text, x, y, SIGN_RADIUS + 5));
  }
  if (!markers) return labels;

  const [roomColour, markerColour] = onLevel
    ? [palette.accent, palette.text]
    : [palette.wall, palette.label];
  for (const { name, bounds } of storey.rooms.filter((room) => camera.intersects(room.bounds))) {
    const width = ctx.measureText(name).width;
    if ((bounds.east - bounds.west) * camera.scale < width + 12) continue;
    const corner = { xMm: bounds.west, yMm: bounds.north };
    const inside = { x: camera.x(corner) + 8, y: camera.y(corner) + 7, width, height: LINE_HEIGHT };
    const middle = centreOf(bounds);
    add(name, roomColour, [
      inside,
      boxAround(camera.x(middle), camera.y(middle), width, LINE_HEIGHT),
    ]);
  }
  for (const marker of markers) {
    const { id, position } = marker;
    const beyond = spaceBeyond(marker);
    const text = beyond === undefined ? humanize(id) : worldMap.space(beyond).name;
    const boxes = boxesBeside(text, camera.x(position), camera.y(position), 9);
    add(text, beyond === undefined ? markerColour : roomColour, boxes);
  }
  return labels;
}

/** The other space to which a marker is a door, if it is one. @param {Marker} marker */
function spaceBeyond({ position, doorTo }) {
  return doorTo?.position.space === position.space ? undefined : doorTo?.position.space;
}

/**
 * The named markers in view, or null if there are too many. After them comes one of each group of
 * generated doors that lead to another space, if those are few.
 * @param {Camera} camera @param {Marker[]} markers
 */
function markersToLabel(camera, markers) {
  const visible = markers.filter((marker) => camera.isVisible(marker.position));
  const named = visible.filter(({ generated }) => !generated);
  if (named.length > MAX_PLACE_LABELS) return null;
  /** @type {Marker[]} */
  const doors = [];
  for (const door of visible.filter(
    (marker) => marker.generated && spaceBeyond(marker) !== undefined,
  )) {
    const { xMm, yMm } = door.position;
    const isShared = doors.some(
      (other) =>
        spaceBeyond(other) === spaceBeyond(door) &&
        Math.hypot(other.position.xMm - xMm, other.position.yMm - yMm) * camera.scale <
          SHARED_DOOR_LABEL_PX,
    );
    if (!isShared && doors.push(door) > MAX_DOOR_LABELS) return named;
  }
  return [...named, ...doors];
}

/**
 * Draws place labels, and NPC names when zoomed in on few NPCs. Highlighted NPCs get a name tag,
 * which takes priority over other labels. Returns the tags, to be drawn above the sprites.
 * @param {Context2D} ctx @param {Camera} camera @param {Label[]} places
 * @param {Sprite[]} sprites @param {Sprite[]} highlighted @param {Box[]} badges
 * @param {Scene} scene
 */
export function drawLabels(ctx, camera, places, sprites, highlighted, badges, { onLevel }) {
  const radius = spriteRadius(camera);
  /** @param {Sprite} sprite @param {number} halfSize */
  const spriteBox = ({ position }, halfSize) =>
    boxAround(camera.x(position), camera.y(position), 2 * halfSize, 2 * halfSize);
  ctx.textBaseline = "middle";
  ctx.lineJoin = "round";
  // The labels' halo. A level may be of any colour, so on one it is heavier.
  ctx.strokeStyle = onLevel ? palette.background : palette.land;
  ctx.lineWidth = onLevel ? 3.5 : 2.5;

  ctx.font = TAG_FONT;
  /** @type {Label[]} */
  const tags = [];
  for (const { npc, position } of highlighted) {
    const width = ctx.measureText(npc.name).width + 16;
    const [above, below] = [-Math.PI / 2, Math.PI / 2].map((side) =>
      boxBeside(camera.x(position), camera.y(position), side, radius + 10, width, 21),
    );
    const box = tags.some((tag) => overlap(tag, above)) ? below : above;
    tags.push({ ...box, text: npc.name, colour: palette.background });
  }

  ctx.font = FONT;
  const reserved = [...tags, ...highlighted.map((sprite) => spriteBox(sprite, radius + 4))];
  for (const label of places)
    if (!reserved.some((box) => overlap(box, label))) drawLabel(ctx, label);
  if (sprites.length > MAX_NPC_LABELS || camera.scale < MIN_NPC_LABEL_SCALE) return tags;

  const spriteBoxes = sprites.map((sprite) => spriteBox(sprite, radius));
  const taken = [...reserved, ...places, ...badges, ...spriteBoxes];
  for (const { npc, position } of sprites.filter((sprite) => !highlighted.includes(sprite))) {
    const width = ctx.measureText(npc.name).width;
    const box = SIDES.map((side) =>
      boxBeside(camera.x(position), camera.y(position), side, radius + 6, width, LINE_HEIGHT),
    ).find((box) => isFree(box, taken, camera));
    if (!box) continue;
    taken.push(box);
    drawLabel(ctx, { ...box, text: npc.name, colour: palette.text });
  }
  return tags;
}

/** @param {Context2D} ctx @param {Label[]} tags */
export function drawTags(ctx, tags) {
  ctx.font = TAG_FONT;
  for (const { text, colour, x, y, width, height } of tags) {
    ctx.beginPath();
    ctx.roundRect(x, y, width, height, 6);
    ctx.fillStyle = palette.text;
    ctx.fill();
    ctx.fillStyle = colour;
    ctx.fillText(text, x + 8, y + height / 2 + 0.5);
  }
}

/** @param {Context2D} ctx @param {Label} label */
function drawLabel(ctx, { text, colour, x, y, height }) {
  ctx.strokeText(text, x, y + height / 2);
  ctx.fillStyle = colour;
  ctx.fillText(text, x, y + height / 2);
}

/** @param {Camera} camera @param {Space} space @returns {Line[]} */
function roadsInView(camera, { roads }) {
  return roads
    .filter((road) => camera.intersects(road.bounds))
    .flatMap(({ points }) =>
      points.slice(1).map((to, index) => {
        const [x, y] = [camera.x(points[index]), camera.y(points[index])];
        return { x, y, dx: camera.x(to) - x, dy: camera.y(to) - y };
      }),
    );
}

/** @param {Line} line @param {Box} box */
function crosses({ x, y, dx, dy }, { x: left, y: top, width, height }) {
  const [across, down] = [left + width / 2 - (x + dx / 2), top + height / 2 - (y + dy / 2)];
  return (
    2 * Math.abs(across) < width + Math.abs(dx) &&
    2 * Math.abs(down) < height + Math.abs(dy) &&
    2 * Math.abs(across * dy - down * dx) < width * Math.abs(dy) + height * Math.abs(dx)
  );
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 * @returns {Box}
 */
function boxAround(x, y, width, height) {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/**
 * @param {number} x @param {number} y @param {number} side @param {number} gap
 * @param {number} width @param {number} height
 */
function boxBeside(x, y, side, gap, width, height) {
  const [across, down] = [Math.cos(side), Math.sin(side)];
  const middleX = x + across * gap + (Math.round(across) * width) / 2;
  const middleY = y + down * gap + (Math.round(down) * height) / 2;
  return boxAround(middleX, middleY, width, height);
}

/** @param {Box} box @param {Box[]} taken @param {Camera} camera */
function isFree(box, taken, { width, height }) {
  const inView = box.x > 0 && box.y > 0 && box.x + box.width < width && box.y + box.height < height;
  return inView && !taken.some((other) => overlap(box, other));
}

/** @param {Box} a @param {Box} b */
function overlap(a, b) {
  const gap = 2;
  return (
    a.x < b.x + b.width + gap &&
    b.x < a.x + a.width + gap &&
    a.y < b.y + b.height + gap &&
    b.y < a.y + a.height + gap
  );
}
