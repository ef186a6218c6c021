// Paints a level's tiles. It samples their pixels itself, since `drawImage` leaves seams between
// tiles at most scales, and takes seconds over the million tiles of a large map.

import { compose, invert, transformRect } from "../../util/geometry.js";
import { RectIndex } from "../../util/rect-index.js";
import { Texture } from "./textures.js";

/** @import { Tiles } from "../../../belfry.js" */
/** @import { Linear, Rect } from "../../util/geometry.js" */
/** @import { Area } from "./main.js" */
/**
 * @typedef {object} Shape A sprite in the plane of the view.
 * @property {Texture} texture
 * @property {string} gateId Of the gate that it is a picture of, or empty.
 * @property {Linear} linear From its texels.
 * @property {Rect} rect Relative to the point at which it is drawn.
 *
 * @typedef {object} Sampler A sprite at the scale of a chunk.
 * @property {Uint8ClampedArray} texels
 * @property {number} width
 * @property {number} height
 * @property {Linear} toTexels From pixels.
 * @property {Rect} rect In pixels.
 */

// Tiles are placed to the millimetre, so each is drawn this much larger to leave no gap.
const OVERLAP_MM = 0.6;

export class TilePainter {
  /** @type {(Shape | null)[]} By sprite. Null if its picture is missing. */
  #shapes;
  /** @type {{end: number, colour: number[]}[]} Where each layer's tiles end, and its tint. */
  #layers = [];
  #sprites;
  #xs;
  #ys;
  #index;

  /** @param {Tiles} tiles @param {Map<number, ImageBitmap>} pictures @param {Linear} projection */
  constructor({ sprites, layers, background }, pictures, projection) {
    this.background = background && readColour(background);
    const shapes = (this.#shapes = sprites.map((sprite) => {
      const picture = sprite.fillRgb === undefined ? pictures.get(sprite.picture) : undefined;
      if (!picture && sprite.fillRgb === undefined) return null;
      const texture = new Texture(sprite, picture);
      const linear = compose(sprite.transform, projection);
      const texels = { left: 0, top: 0, right: texture.width, bottom: texture.height };
      return { texture, gateId: sprite.gateId ?? "", linear, rect: transformRect(texels, linear) };
    }));

    const most = layers.reduce((sum, layer) => sum + layer.sprites.length, 0);
    this.#sprites = new Uint32Array(most);
    this.#xs = new Float64Array(most);
    this.#ys = new Float64Array(most);
    const [a, b, c, d] = projection;
    let count = 0;
    for (const { sprites, xMm, yMm, opacity, tint } of layers) {
      for (let item = 0; item < sprites.length; item++) {
        if (!shapes[sprites[item]]) continue;
        this.#sprites[count] = sprites[item];
        this.#xs[count] = a * xMm[item] + c * yMm[item];
        this.#ys[count++] = b * xMm[item] + d * yMm[item];
      }
      const [red, green, blue, alpha] = readColour(tint || "#ffffff");
      const colour = [red, green, blue, 1].map((channel) => channel * alpha * opacity);
      this.#layers.push({ end: count, colour });
    }
    this.count = count;
    this.#index = new RectIndex(count, (tile) => {
      const { left, top, right, bottom } = /** @type {Shape} */ (shapes[this.#sprites[tile]]).rect;
      const [x, y] = [this.#xs[tile], this.#ys[tile]];
      return { left: x + left, top: y + top, right: x + right, bottom: y + bottom };
    });
    this.extent = this.#index.extent;
  }

  /** @param {ImageData} image Must be opaque. @param {Area} area @param {string[]} openGates */
  paint(image, { rect, scale }, openGates) {
    /** @type {Sampler[]} */
    const samplers = [];
    const overlap = OVERLAP_MM * scale;
    let layer = 0;
    for (const tile of this.#index.find(rect)) {
      while (tile >= this.#layers[layer].end) layer++;
      const sprite = this.#sprites[tile];
      const shape = /** @type {Shape} */ (this.#shapes[sprite]);
      if (shape.gateId && openGates.includes(shape.gateId)) continue;
      samplers[sprite] ??= makeSampler(shape, scale);
      const x = (this.#xs[tile] - rect.left) * scale;
      const y = (this.#ys[tile] - rect.top) * scale;
      blend(image, samplers[sprite], x, y, overlap, this.#layers[layer].colour);
    }
  }
}

/** Red, green, blue and alpha, from 0 to 1. @param {string} text "#RRGGBB" or "#AARRGGBB". */
function readColour(text) {
  const argb = parseInt(text.slice(1).padStart(8, "f"), 16);
  return [16, 8, 0, 24].map((shift) => ((argb >>> shift) & 255) / 255);
}

/** @param {Shape} shape @param {number} scale @returns {Sampler} */
function makeSampler({ texture, linear, rect }, scale) {
  const scaling = [scale, 0, 0, scale];
  const [a, b, c, d] = compose(linear, scaling);
  const pixelsPerTexel = Math.sqrt(Math.abs(a * d - b * c)) || 1;
  const { data: texels, width, height } = texture.mipmapFor(pixelsPerTexel);
  const toMipmap = [width / texture.width, 0, 0, height / texture.height];
  const toTexels = compose(invert([a, b, c, d]), toMipmap);
  return { texels, width, height, toTexels, rect: transformRect(rect, scaling) };
}

/**
 * Draws a sprite at (x, y): each pixel whose centre it covers takes the nearest texel.
 * @param {ImageData} image @param {Sampler} sampler @param {number} x @param {number} y
 * @param {number} overlap In pixels. @param {number[]} colour Premultiplied factors.
 */
function blend(image, { texels, width, height, toTexels, rect }, x, y, overlap, colour) {
  const left = Math.max(0, Math.round(x + rect.left - overlap));
  const right = Math.min(image.width, Math.round(x + rect.right + overlap));
  const top = Math.max(0, Math.round(y + rect.top - overlap));
  const bottom = Math.min(image.height, Math.round(y + rect.bottom + overlap));
  if (left >= right || top >= bottom) return;

  const pixels = image.data;
  const [a, b, c, d] = toTexels;
  const [red, green, blue, alpha] = colour;
  const slack = overlap * Math.max(Math.abs(a) + Math.abs(c), Math.abs(b) + Math.abs(d));
  for (let row = top; row < bottom; row++) {
    let u = a * (left + 0.5 - x) + c * (row + 0.5 - y);
    let v = b * (left + 0.5 - x) + d * (row + 0.5 - y);
    const end = 4 * (row * image.width + right);
    for (let to = 4 * (row * image.width + left); to < end; to += 4, u += a, v += b) {
      if (!(u > -slack && v > -slack && u < width + slack && v < height + slack)) continue;
      const from = 4 * (Math.min(v | 0, height - 1) * width + Math.min(u | 0, width - 1));
      if (texels[from + 3] === 0) continue;
      const kept = 1 - (texels[from + 3] * alpha) / 255;
      pixels[to] = texels[from] * red + pixels[to] * kept;
      pixels[to + 1] = texels[from + 1] * green + pixels[to + 1] * kept;
      pixels[to + 2] = texels[from + 2] * blue + pixels[to + 2] * kept;
    }
  }
}
