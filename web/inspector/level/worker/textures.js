// The pixels of a level's sprites, each with copies at a half, a quarter and so on (mipmaps).

/** @import { Sprite } from "../../../belfry.js" */

export class Texture {
  /** @type {ImageData[]} With premultiplied alpha. Each is made when it is first needed. */
  #mipmaps = [];
  #sprite;
  #picture;

  /** @param {Sprite} sprite @param {ImageBitmap | undefined} picture None for a plain colour. */
  constructor(sprite, picture) {
    this.#sprite = sprite;
    this.#picture = picture;
    this.width = sprite.width || picture?.width || 1;
    this.height = sprite.height || picture?.height || 1;
  }

  /** The copy that best fits a magnification. @param {number} pixelsPerTexel */
  mipmapFor(pixelsPerTexel) {
    const mipmaps = this.#mipmaps;
    const halvings = Math.max(0, Math.round(-Math.log2(pixelsPerTexel)));
    mipmaps[0] ??= this.#cut();
    for (let step = 1; step <= halvings; step++) mipmaps[step] ??= halve(mipmaps[step - 1]);
    return mipmaps[halvings];
  }

  #cut() {
    const { left, top, transparentRgb, fillRgb = 0 } = this.#sprite;
    const picture = this.#picture;
    if (!picture) {
      const rgba = [fillRgb >> 16, (fillRgb >> 8) & 255, fillRgb & 255, 255];
      return new ImageData(new Uint8ClampedArray(rgba), 1, 1);
    }
    // The map may claim a size far larger than the picture's.
    const [width, height] = [
      Math.min(this.width, picture.width),
      Math.min(this.height, picture.height),
    ];
    const ctx = softwareContext(width, height);
    ctx.drawImage(picture, left, top, this.width, this.height, 0, 0, width, height);
    const image = ctx.getImageData(0, 0, width, height);
    const { data } = image;
    for (let at = 0; at < data.length; at += 4) {
      const rgb = (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];
      if (rgb === transparentRgb) data[at + 3] = 0;
      for (let channel = 0; channel < 3; channel++) data[at + channel] *= data[at + 3] / 255;
    }
    return image;
  }
}

/** A new canvas whose pixels are cheap to read. @param {number} width @param {number} height */
export function softwareContext(width, height) {
  const ctx = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  return /** @type {OffscreenCanvasRenderingContext2D} */ (ctx);
}

/** @param {ImageData} image */
function halve({ data, width, height }) {
  const half = new ImageData(Math.ceil(width / 2), Math.ceil(height / 2));
  const pixels = half.data;
  for (let y = 0, at = 0; y < height; y += 2) {
    const down = y + 1 < height ? 4 * width : 0;
    for (let x = 0; x < width; x += 2) {
      const across = x + 1 < width ? 4 : 0;
      const first = 4 * (y * width + x);
      for (let from = first; from < first + 4; from++) {
        const sum =
          data[from] + data[from + across] + data[from + down] + data[from + down + across];
        pixels[at++] = sum / 4;
      }
    }
  }
  return half;
}
