// Draws orders and raids: a pin (a small flag) at each destination, and each raid's area.

import { readPoint } from "../../belfry.js";
import { includesHeight } from "../util/geometry.js";
import { palette } from "./palette.js";

/** @import { Place, RaidArea, Store } from "../state/store.js" */
/** @import { Context2D } from "./background.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Box } from "./labels.js" */
/** @import { Scene } from "./space-renderer.js" */

/**
 * Returns the pins' bounding boxes.
 * @param {Context2D} ctx @param {Camera} camera @param {Scene} scene @param {Store} store
 */
export function drawOrdersAndRaids(
  ctx,
  camera,
  { space, storey },
  { worldMap, directorState, preview },
) {
  /** @type {Box[]} */
  const boxes = [];
  if (preview?.past) return boxes;
  /** @param {{untilMs?: string}} order */
  const isActive = ({ untilMs }) => !preview || !untilMs || preview.timeMs < Number(untilMs);
  /** @param {Place | undefined} place @param {string} colour */
  const addPin = (place, colour) => {
    const position = place && worldMap.markers.get(place.marker)?.position;
    if (position?.space !== space.id || !includesHeight(storey, position.zMm)) return;
    boxes.push(drawPin(ctx, camera.x(position), camera.y(position), colour));
  };

  for (const raid of directorState.raids.filter(isActive)) {
    drawArea(ctx, camera, space.id, raid.area);
    addPin(raid.rally, palette.danger);
  }
  for (const order of directorState.orders.filter(isActive)) {
    const { places = [], anyOf = [] } = order.plans[0];
    for (const place of [...places, ...anyOf]) addPin(place, palette.accent);
  }
  return boxes;
}

/** @param {Context2D} ctx @param {Camera} camera @param {string} space @param {RaidArea} area */
function drawArea(ctx, camera, space, { circle, box, npcs }) {
  if (npcs) return; // An area that lists NPCs is shown only by the ring on each.
  const corner = readPoint(circle ? circle.center : box?.min);
  if ((circle || box) && corner.space !== space) return;
  ctx.beginPath();
  if (circle || box) {
    const [a, b, c, d] = camera.projection.map((value) => value * camera.scale);
    const { xMm, yMm } = readPoint(box?.max);
    ctx.save();
    ctx.transform(a, b, c, d, camera.x(corner), camera.y(corner));
    if (circle) ctx.arc(0, 0, circle.radiusMm, 0, 2 * Math.PI);
    else ctx.rect(0, 0, xMm - corner.xMm, yMm - corner.yMm);
    ctx.restore();
  } else {
    ctx.rect(1, 1, camera.width - 2, camera.height - 2);
  }
  ctx.fillStyle = ctx.strokeStyle = palette.danger;
  ctx.globalAlpha = 0.09;
  ctx.fill();
  ctx.globalAlpha = 0.7;
  ctx.lineWidth = 1.25;
  ctx.stroke();
  ctx.globalAlpha = 1;
}

/** @param {Context2D} ctx @param {number} x @param {number} y @param {string} colour */
function drawPin(ctx, x, y, colour) {
  ctx.beginPath();
  ctx.moveTo(x, y);
  ctx.lineTo(x, y - 22);
  ctx.lineTo(x + 12, y - 17.5);
  ctx.lineTo(x, y - 13);
  ctx.fillStyle = ctx.strokeStyle = colour;
  ctx.lineWidth = 1.5;
  ctx.fill();
  ctx.stroke();
  return { x, y: y - 22, width: 12, height: 22 };
}
