// The viewport: maps world millimetres to CSS pixels. North is up.

import { centreOf } from "../state/world-map.js";

/** @import { Bounds, Point2D } from "../state/world-map.js" */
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

  /** A cache key that changes with the viewport's size, centre or scale. */
  get cacheKey() {
    return [this.width, this.height, this.centre.xMm, this.centre.yMm, this.scale].join();
  }

  /** @param {Point2D} point */
  x(point) {
    return this.width / 2 + (point.xMm - this.centre.xMm) * this.scale;
  }

  /** @param {Point2D} point */
  y(point) {
    return this.height / 2 - (point.yMm - this.centre.yMm) * this.scale;
  }

  /** @param {number} x @param {number} y @returns {Point2D} */
  screenToWorld(x, y) {
    return {
      xMm: this.centre.xMm + (x - this.width / 2) / this.scale,
      yMm: this.centre.yMm - (y - this.height / 2) / this.scale,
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
      Math.abs(point.xMm - this.centre.xMm) * this.scale <= this.width / 2 + margin &&
      Math.abs(point.yMm - this.centre.yMm) * this.scale <= this.height / 2 + margin
    );
  }

  /** @param {Bounds} bounds @param {number} [margin] */
  intersects({ west, east, south, north }, margin = 0) {
    const xMm = Math.max(west, Math.min(this.centre.xMm, east));
    const yMm = Math.max(south, Math.min(this.centre.yMm, north));
    return this.isVisible({ xMm, yMm }, margin);
  }

  /** @param {Bounds} bounds @param {Margins} margins */
  fit(bounds, { left, right, top, bottom }) {
    const scaleX = (this.width - left - right) / Math.max(bounds.east - bounds.west, MIN_FIT_MM);
    const scaleY = (this.height - top - bottom) / Math.max(bounds.north - bounds.south, MIN_FIT_MM);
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
