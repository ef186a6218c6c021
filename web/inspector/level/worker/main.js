// The worker that indexes levels and paints them in chunks, so that neither holds up a frame.

import { cornersOf, includesHeight } from "../../util/geometry.js";
import { GroundMesh } from "./ground-mesh.js";
import { GroundPainter } from "./ground-painter.js";
import { softwareContext } from "./textures.js";
import { TilePainter } from "./tile-painter.js";

/** @import { Ground, Tiles } from "../../../belfry.js" */
/** @import { Bounds, Heights, Linear, Rect } from "../../util/geometry.js" */
/** @import { Relief } from "./ground-mesh.js" */
/**
 * @typedef {Record<"background" | "ground" | "edge" | "slope" | "cheap" | "costly", string>} Colours
 * @typedef {{ground: Ground, tiles: Tiles | null, pictures: Map<number, ImageBitmap>,
 *   bounds: Bounds, projection: Linear, colours: Colours}} LevelData
 * @typedef {Relief & {extent: Rect, hasTiles: boolean, costs: number[]}} LevelSummary `extent` is
 *   around all that is painted, in the plane of the view.
 * @typedef {{rect: Rect, scale: number, pixelRatio: number}} Area A part of the plane of the view,
 *   and its device pixels per millimetre.
 * @typedef {{storey: Heights, showGround: boolean, openGates: string[]}} Look The tiles of
 *   `openGates` are left out.
 * @typedef {typeof methods} Methods
 */

/** @type {Map<number, {mesh: GroundMesh, tiles: TilePainter | null} & Pick<LevelData, "bounds" | "projection" | "colours">>} */
const levels = new Map();

const methods = {
  /** @param {number} id @param {LevelData} data @returns {LevelSummary} */
  load(id, { ground, tiles: tileData, pictures, bounds, projection, colours }) {
    const mesh = new GroundMesh(ground, projection);
    const painter = tileData && new TilePainter(tileData, pictures, projection);
    const tiles = painter?.count ? painter : null;
    levels.set(id, { mesh, tiles, bounds, projection, colours });
    const [a, b] = [mesh.extent, (tiles ?? mesh).extent];
    return {
      ...mesh.relief(),
      extent: {
        left: Math.min(a.left, b.left),
        top: Math.min(a.top, b.top),
        right: Math.max(a.right, b.right),
        bottom: Math.max(a.bottom, b.bottom),
      },
      hasTiles: tiles !== null,
      costs: [...new Set(ground.costs)].sort((a, b) => a - b),
    };
  },

  /** @param {number} id */
  unload(id) {
    levels.delete(id);
  },

  /** Returns null if the level has been unloaded. @param {number} id @param {Area} area @param {Look} look */
  paint(id, area, { storey, showGround, openGates }) {
    const level = levels.get(id);
    if (!level) return null;
    const { mesh, tiles, bounds, projection, colours } = level;
    const { rect, scale } = area;
    const width = Math.round((rect.right - rect.left) * scale);
    const height = Math.round((rect.bottom - rect.top) * scale);
    const ctx = softwareContext(width, height);
    const ground = new GroundPainter(ctx, mesh, area, projection, colours);
    ctx.fillStyle = colours.background;
    ctx.fillRect(0, 0, width, height);
    if (tiles?.background) {
      ctx.fillStyle = `color(srgb ${tiles.background.slice(0, 3).join(" ")} / ${tiles.background[3]})`;
      ctx.fill(ground.trace(new Path2D(), cornersOf(bounds)));
    }
    if (tiles) {
      const image = ctx.getImageData(0, 0, width, height);
      tiles.paint(image, area, openGates);
      ctx.putImageData(image, 0, 0);
      if (showGround) ground.paintOverTiles();
      if (!includesHeight(storey, mesh.corners(0)[0].zMm)) ground.fadeTiles();
    } else {
      ground.paintAlone(storey);
    }
    return ctx.canvas.transferToImageBitmap();
  },
};

onmessage = ({ data: { method, args } }) => {
  try {
    const result = Reflect.apply(methods[/** @type {keyof Methods} */ (method)], null, args);
    postMessage({ result }, { transfer: result instanceof ImageBitmap ? [result] : [] });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
