// A uniform grid that finds which of many rectangles touch a given one.

/** @import { Rect } from "./geometry.js" */

const ITEMS_PER_CELL = 16;
const MAX_SIDE = 256;
// An item that would be in more cells than this is tested by every query instead.
const MAX_CELLS_PER_ITEM = 256;

export class RectIndex {
  /** @type {Rect} Around all the items. */
  extent = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

  /** Four numbers for each item, in the order of a Rect. */
  #edges;
  #side;
  /** @type {number[][]} */
  #cells;
  /** @type {number[]} */
  #large = [];

  /** @param {number} count @param {(item: number) => Rect} rectOf */
  constructor(count, rectOf) {
    const { extent } = this;
    const edges = (this.#edges = new Float64Array(4 * count));
    for (let item = 0; item < count; item++) {
      const { left, top, right, bottom } = rectOf(item);
      extent.left = Math.min(extent.left, (edges[4 * item] = left));
      extent.top = Math.min(extent.top, (edges[4 * item + 1] = top));
      extent.right = Math.max(extent.right, (edges[4 * item + 2] = right));
      extent.bottom = Math.max(extent.bottom, (edges[4 * item + 3] = bottom));
    }
    this.#side = Math.min(Math.ceil(Math.sqrt(count / ITEMS_PER_CELL)), MAX_SIDE);
    this.#cells = Array.from({ length: this.#side ** 2 }, () => []);
    for (let item = 0; item < count; item++) this.#insert(item);
  }

  /** The items that touch a rectangle, in ascending order. @param {Rect} rect */
  find({ left, top, right, bottom }) {
    const edges = this.#edges;
    if (edges.length === 0) return new Uint32Array();
    /** @param {number} item */
    const touches = (item) =>
      edges[4 * item] <= right &&
      edges[4 * item + 1] <= bottom &&
      edges[4 * item + 2] >= left &&
      edges[4 * item + 3] >= top;
    const found = this.#large.filter(touches);
    const [firstColumn, firstRow] = [this.#column(left), this.#row(top)];
    for (let row = firstRow; row <= this.#row(bottom); row++) {
      for (let column = firstColumn; column <= this.#column(right); column++) {
        for (const item of this.#cells[row * this.#side + column]) {
          // An item in several of these cells is taken from the first.
          if (column > firstColumn && this.#column(edges[4 * item]) < column) continue;
          if (row > firstRow && this.#row(edges[4 * item + 1]) < row) continue;
          if (touches(item)) found.push(item);
        }
      }
    }
    return new Uint32Array(found).sort();
  }

  /** @param {number} item */
  #insert(item) {
    const edges = this.#edges;
    const [left, top] = [this.#column(edges[4 * item]), this.#row(edges[4 * item + 1])];
    const [right, bottom] = [this.#column(edges[4 * item + 2]), this.#row(edges[4 * item + 3])];
    if ((right - left + 1) * (bottom - top + 1) > MAX_CELLS_PER_ITEM) {
      this.#large.push(item);
      return;
    }
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        this.#cells[row * this.#side + column].push(item);
      }
    }
  }

  /** @param {number} x */
  #column(x) {
    return this.#cellAt(x - this.extent.left, this.extent.right - this.extent.left);
  }

  /** @param {number} y */
  #row(y) {
    return this.#cellAt(y - this.extent.top, this.extent.bottom - this.extent.top);
  }

  /** @param {number} offset @param {number} length */
  #cellAt(offset, length) {
    return Math.max(0, Math.min(Math.floor((offset * this.#side) / (length || 1)), this.#side - 1));
  }
}
