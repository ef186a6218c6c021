// Draws a level from square chunks that the worker has painted at the view's exact scale. Until a
// chunk comes, its place is filled from the last complete view, or from a small picture of the
// whole level.

/** @import { Context2D } from "../map/background.js" */
/** @import { Camera } from "../map/camera.js" */
/** @import { Rect } from "../util/geometry.js" */
/** @import { LevelCache, LoadedLevel } from "./level-cache.js" */
/** @import { Look } from "./worker/main.js" */
/** @typedef {{rect: Rect, scale: number, bitmap?: ImageBitmap | null}} Chunk Null once requested. */

// In device pixels.
const CHUNK_SIZE = 512;
const PREFETCH_MARGIN = 128;
// Room for the lines at the level's edge.
const PADDING = 2;
// With more, the worker would still be painting for views that are gone.
const MAX_REQUESTS = 2;
// How many chunks are kept beyond those that the view needs.
const SPARE_CHUNKS = 32;

export class ChunkCache {
  /** Whether the last draw had every chunk that was in view. */
  complete = true;

  #levels;
  #onPainted;
  #key = "";
  /** @type {Map<string, Chunk>} For `#key`, with the one that was used longest ago first. */
  #chunks = new Map();
  /** @type {Chunk[]} */
  #lastCompleteView = [];
  #overviewKey = "";
  /** @type {Chunk | null} */
  #overview = null;
  /** @type {Set<Chunk>} All that have a bitmap. */
  #painted = new Set();
  /** @type {{chunks: Chunk[], level: LoadedLevel, look: Look} | null} */
  #wanted = null;
  #requests = 0;

  /** @param {LevelCache} levels @param {() => void} onPainted */
  constructor(levels, onPainted) {
    this.#levels = levels;
    this.#onPainted = onPainted;
  }

  /** Forgets every picture, when another space is shown. */
  clear() {
    this.complete = true;
    this.#key = this.#overviewKey = "";
    this.#chunks = new Map();
    this.#lastCompleteView = [];
    this.#overview = this.#wanted = null;
    this.#closeUnused();
  }

  /** @param {Context2D} ctx @param {Camera} camera @param {LoadedLevel} level @param {Look} look */
  draw(ctx, camera, level, look) {
    const { extent } = level;
    if (extent.left > extent.right) return this.clear();
    const scale = camera.scale * devicePixelRatio;
    const overview = this.#switchTo(level, look, scale);

    // The chunks lie on whole device pixels, from the extent's top left corner.
    const origin = { xMm: 0, yMm: 0 };
    const x = Math.round(camera.x(origin) * devicePixelRatio + extent.left * scale);
    const y = Math.round(camera.y(origin) * devicePixelRatio + extent.top * scale);
    const view = { left: -x, top: -y, right: ctx.canvas.width - x, bottom: ctx.canvas.height - y };
    const nearby = this.#chunksIn(view, PREFETCH_MARGIN, extent, scale);
    const visible = this.#chunksIn(view, 0, extent, scale);
    /** @param {Chunk} chunk @returns {[number, number, number, number]} */
    const place = ({ rect }) => {
      const [left, right] = [rect.left, rect.right].map((at) =>
        Math.round((at - extent.left) * scale),
      );
      const [top, bottom] = [rect.top, rect.bottom].map((at) =>
        Math.round((at - extent.top) * scale),
      );
      return [x + left, y + top, right - left, bottom - top];
    };
    /** @param {Chunk} chunk */
    const drawChunk = (chunk) => chunk.bitmap && ctx.drawImage(chunk.bitmap, ...place(chunk));

    ctx.save();
    ctx.resetTransform();
    ctx.imageSmoothingEnabled = false;
    visible.forEach(drawChunk);
    const missing = visible.filter(({ bitmap }) => !bitmap);
    this.complete = missing.length === 0;
    if (this.complete) {
      this.#lastCompleteView = visible;
    } else {
      ctx.beginPath();
      for (const chunk of missing) ctx.rect(...place(chunk));
      ctx.clip();
      [overview, ...this.#lastCompleteView].forEach(drawChunk);
    }
    ctx.restore();

    const needsOverview = scale > overview.scale;
    this.#wanted = {
      chunks: [...missing, ...nearby, ...(needsOverview ? [overview] : [])],
      level,
      look,
    };
    const excess = this.#chunks.size - nearby.length - SPARE_CHUNKS;
    for (const key of [...this.#chunks.keys()].slice(0, Math.max(excess, 0)))
      this.#chunks.delete(key);
    this.#closeUnused();
    this.#requestWanted();
  }

  /** Drops the chunks of any other picture, and returns the overview. @param {LoadedLevel} level @param {Look} look @param {number} scale */
  #switchTo({ id, extent }, { storey, showGround, openGates }, scale) {
    const overviewKey = [id, storey.lowMm, storey.highMm, showGround, openGates].join();
    const key = [overviewKey, scale, devicePixelRatio].join();
    if (key !== this.#key) this.#chunks = new Map();
    this.#key = key;
    if (!this.#overview || overviewKey !== this.#overviewKey) {
      const longest = Math.max(extent.right - extent.left, extent.bottom - extent.top);
      this.#overview = makeChunk(extent, (CHUNK_SIZE - 2 * PADDING - 1) / longest, 0, 0);
    }
    this.#overviewKey = overviewKey;
    return this.#overview;
  }

  /**
   * @param {Rect} view In pixels from the extent's top left corner.
   * @param {number} margin @param {Rect} extent @param {number} scale
   */
  #chunksIn(view, margin, extent, scale) {
    /** @param {number} from @param {number} to @param {number} lengthMm */
    const range = (from, to, lengthMm) =>
      [Math.max(from - margin, -PADDING), Math.min(to + margin, lengthMm * scale)].map((pixel) =>
        Math.floor((pixel + PADDING) / CHUNK_SIZE),
      );
    const [firstColumn, lastColumn] = range(view.left, view.right, extent.right - extent.left);
    const [firstRow, lastRow] = range(view.top, view.bottom, extent.bottom - extent.top);
    const chunks = [];
    for (let row = firstRow; row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) {
        const key = `${column},${row}`;
        const chunk = this.#chunks.get(key) ?? makeChunk(extent, scale, column, row);
        this.#chunks.delete(key);
        this.#chunks.set(key, chunk);
        chunks.push(chunk);
      }
    }
    return chunks;
  }

  #requestWanted() {
    if (!this.#wanted) return;
    const { chunks, level, look } = this.#wanted;
    for (const chunk of chunks) {
      if (this.#requests >= MAX_REQUESTS) return;
      if (chunk.bitmap === undefined) this.#request(chunk, level, look);
    }
  }

  /** @param {Chunk} chunk @param {LoadedLevel} level @param {Look} look */
  async #request(chunk, level, look) {
    chunk.bitmap = null;
    this.#requests++;
    try {
      const area = { rect: chunk.rect, scale: chunk.scale, pixelRatio: devicePixelRatio };
      chunk.bitmap = await this.#levels.paint(level, area, look);
      this.#painted.add(chunk);
      if (!this.complete) this.#onPainted();
    } finally {
      this.#requests--;
      this.#requestWanted();
    }
  }

  #closeUnused() {
    const used = new Set([...this.#chunks.values(), ...this.#lastCompleteView, this.#overview]);
    for (const chunk of this.#painted) {
      if (used.has(chunk)) continue;
      chunk.bitmap?.close();
      this.#painted.delete(chunk);
    }
  }
}

/**
 * A chunk at the extent's right or bottom is cut short.
 * @param {Rect} extent @param {number} scale @param {number} column @param {number} row
 * @returns {Chunk}
 */
function makeChunk(extent, scale, column, row) {
  /** @param {number} index @param {number} from @param {number} to */
  const span = (index, from, to) => {
    const start = index * CHUNK_SIZE - PADDING;
    const end = Math.min(start + CHUNK_SIZE, Math.ceil((to - from) * scale) + PADDING);
    return [from + start / scale, from + end / scale];
  };
  const [left, right] = span(column, extent.left, extent.right);
  const [top, bottom] = span(row, extent.top, extent.bottom);
  return { rect: { left, top, right, bottom }, scale };
}
