// The viewport: maps world millimetres to CSS pixels.

import { centreOf, invert, projectBounds, TOP_DOWN } from "../util/geometry.js";

/** @import { Bounds, Point2D } from "../util/geometry.js" */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Margins */

const MIN_SCALE = 2e-7;
const MAX_SCALE = 0.2;
const MIN_FIT_MM = 10_000;

export class Camera {
  width = 0;
  height = 0;
  /** @type {Point2D} */
  centre = { xMm: 0, yMm: 0 };
  /** Pixels per millimetre. */
  scale = 0.001;
  /** From the world to the plane of the view, which is in millimetres too, with y down. */
  projection = TOP_DOWN;

  /** A cache key that changes with the viewport's size, centre, scale or projection. */
  get cacheKey() {
    const { width, height, centre, scale, projection } = this;
    return [width, height, centre.xMm, centre.yMm, scale, projection].join();
  }

  /** @param {Point2D} point */
  x({ xMm, yMm }) {
    const { centre, projection } = this;
    const across = projection[0] * (xMm - centre.xMm) + projection[2] * (yMm - centre.yMm);
    return this.width / 2 + across * this.scale;
  }

  /** @param {Point2D} point */
  y({ xMm, yMm }) {
    const { centre, projection } = this;
    const down = projection[1] * (xMm - centre.xMm) + projection[3] * (yMm - centre.yMm);
    return this.height / 2 + down * this.scale;
  }

  /** The angle on the screen, in radians clockwise, of a facing. @param {number} degrees */
  angle(degrees) {
    const [a, b, c, d] = this.projection;
    const [x, y] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    return Math.atan2(b * x + d * y, a * x + c * y);
  }

  /** @param {number} x @param {number} y @returns {Point2D} */
  screenToWorld(x, y) {
    const [a, b, c, d] = invert(this.projection);
    const [across, down] = [(x - this.width / 2) / this.scale, (y - this.height / 2) / this.scale];
    return {
      xMm: this.centre.xMm + a * across + c * down,
      yMm: this.centre.yMm + b * across + d * down,
    };
  }

  /**
   * Converts a length to pixels, clamped to [min, max] so that it stays legible.
   * @param {number} mm
   * @param {number} min
   * @param {number} max
   */
  size(mm, min, max) {
    return Math.max(min, Math.min(mm * this.scale, max));
  }

  /** @param {Point2D} point @param {number} [margin] Extends the viewport by this many pixels. */
  isVisible(point, margin = 0) {
    return (
      Math.abs(this.x(point) - this.width / 2) <= this.width / 2 + margin &&
      Math.abs(this.y(point) - this.height / 2) <= this.height / 2 + margin
    );
  }

  /** @param {Bounds} bounds @param {number} [margin] */
  intersects(bounds, margin = 0) {
    const { left, top, right, bottom } = projectBounds(bounds, this.projection);
    const middle = centreOf(bounds);
    const [across, down] = [this.x(middle) - this.width / 2, this.y(middle) - this.height / 2];
    return (
      2 * (Math.abs(across) - margin) <= this.width + (right - left) * this.scale &&
      2 * (Math.abs(down) - margin) <= this.height + (bottom - top) * this.scale
    );
  }

  /** @param {Bounds} bounds @param {Margins} margins */
  fit(bounds, { left, right, top, bottom }) {
    const rect = projectBounds(bounds, this.projection);
    const scaleX = (this.width - left - right) / Math.max(rect.right - rect.left, MIN_FIT_MM);
    const scaleY = (this.height - top - bottom) / Math.max(rect.bottom - rect.top, MIN_FIT_MM);
    this.scale = Math.max(MIN_SCALE, Math.min(scaleX, scaleY));
    this.centre = centreOf(bounds);
    this.pan((left - right) / 2, (top - bottom) / 2);
  }

  /**
   * Pans by an offset in pixels.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.centre = this.screenToWorld(this.width / 2 - dx, this.height / 2 - dy);
  }

  /** Zooms about the pixel (x, y), which stays fixed. @param {number} factor */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const anchor = this.screenToWorld(x, y);
    this.scale = Math.max(MIN_SCALE, Math.min(this.scale * factor, MAX_SCALE));
    this.pan(x - this.x(anchor), y - this.y(anchor));
  }
}
