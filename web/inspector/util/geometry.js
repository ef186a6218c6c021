// Points, bounds and linear maps of the plane, and the cutting of shapes at a storey's heights.

/**
 * @typedef {{xMm: number, yMm: number}} Point2D
 * @typedef {Point2D & {zMm: number}} Point3D
 * @typedef {{west: number, east: number, south: number, north: number}} Bounds
 * @typedef {{left: number, top: number, right: number, bottom: number}} Rect With y down.
 * @typedef {{lowMm: number, highMm: number}} Heights The low end is included, and the high is not.
 * @typedef {number[]} Linear [a, b, c, d], which takes (x, y) to (ax + cy, bx + dy).
 */

/** @type {Linear} The view from above, with north up. */
export const TOP_DOWN = [1, 0, 0, -1];

/** @type {Heights} */
export const ANY_HEIGHT = { lowMm: -Infinity, highMm: Infinity };

/** @param {Point2D[]} points @returns {Bounds} */
export function boundsOf(points) {
  const { xMm: x = 0, yMm: y = 0 } = points[0] ?? {};
  const bounds = { west: x, east: x, south: y, north: y };
  for (const { xMm, yMm } of points) {
    bounds.west = Math.min(bounds.west, xMm);
    bounds.east = Math.max(bounds.east, xMm);
    bounds.south = Math.min(bounds.south, yMm);
    bounds.north = Math.max(bounds.north, yMm);
  }
  return bounds;
}

/** @param {Bounds} bounds @returns {Point2D} */
export function centreOf({ west, east, south, north }) {
  return { xMm: (west + east) / 2, yMm: (south + north) / 2 };
}

/** @param {Bounds} bounds @returns {Point2D[]} */
export function cornersOf({ west, east, south, north }) {
  return [
    { xMm: west, yMm: north },
    { xMm: east, yMm: north },
    { xMm: east, yMm: south },
    { xMm: west, yMm: south },
  ];
}

/** @param {Linear} linear @returns {Linear} */
export function invert([a, b, c, d]) {
  const determinant = a * d - b * c;
  return [d, -b, -c, a].map((value) => value / determinant);
}

/** The map that applies `first` and then `second`. @param {Linear} first @param {Linear} second */
export function compose([a, b, c, d], [e, f, g, h]) {
  return [e * a + g * b, f * a + h * b, e * c + g * d, f * c + h * d];
}

/** The rectangle around the image of another. @param {Rect} rect @param {Linear} linear */
export function transformRect({ left, top, right, bottom }, [a, b, c, d]) {
  return {
    left: Math.min(a * left, a * right) + Math.min(c * top, c * bottom),
    right: Math.max(a * left, a * right) + Math.max(c * top, c * bottom),
    top: Math.min(b * left, b * right) + Math.min(d * top, d * bottom),
    bottom: Math.max(b * left, b * right) + Math.max(d * top, d * bottom),
  };
}

/** @param {Bounds} bounds @param {Linear} projection */
export function projectBounds({ west, east, south, north }, projection) {
  return transformRect({ left: west, right: east, top: south, bottom: north }, projection);
}

/** @param {Heights} heights @param {number} zMm */
export const includesHeight = ({ lowMm, highMm }, zMm) => zMm >= lowMm && zMm < highMm;

/**
 * The ends of the part of a segment that is within some heights, or null if no part is.
 * @param {Point3D} from @param {Point3D} to @param {Heights} heights
 */
export function clipSegment(from, to, { lowMm, highMm }) {
  if (Math.max(from.zMm, to.zMm) < lowMm || Math.min(from.zMm, to.zMm) >= highMm) return null;
  return [from, to].map((end) => {
    const zMm = Math.max(lowMm, Math.min(end.zMm, highMm));
    if (zMm === end.zMm) return end;
    const share = (zMm - from.zMm) / (to.zMm - from.zMm);
    return {
      xMm: from.xMm + (to.xMm - from.xMm) * share,
      yMm: from.yMm + (to.yMm - from.yMm) * share,
      zMm,
    };
  });
}

/**
 * The corners of the part of a convex polygon that is within some heights. They may repeat.
 * @param {Point3D[]} corners @param {Heights} heights
 */
export function clipPolygon(corners, heights) {
  if (corners.every(({ zMm }) => includesHeight(heights, zMm))) return corners;
  return corners.flatMap(
    (corner, index) => clipSegment(corner, corners[(index + 1) % corners.length], heights) ?? [],
  );
}
