// How the inspector divides a space into storeys.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { findStoreys } from "../../web/inspector/level/storeys.js";
import { GroundMesh } from "../../web/inspector/level/worker/ground-mesh.js";
import { TOP_DOWN } from "../../web/inspector/util/geometry.js";

// Each strip is 4 m wide, and runs from [x, z] to [x, z] in metres.
function floorsOf(...strips) {
  const vertices = strips.flatMap(([[west, low], [east, high]]) =>
    [west, 0, low, east, 0, high, east, 4, high, west, 4, low].map((metres) => 1000 * metres),
  );
  const triangles = strips.flatMap((_, at) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * at + corner));
  const costs = new Uint16Array(2 * strips.length);
  const relief = new GroundMesh({ vertices, triangles, costs }, TOP_DOWN).relief();
  return findStoreys({ markers: [], rooms: [] }, relief).map(({ floorMm }) => floorMm / 1000);
}

const flat = (west, east, z) => [
  [west, z],
  [east, z],
];

describe("storeys", () => {
  it("are one on a hill, however high", () => {
    assert.deepEqual(
      floorsOf(
        flat(0, 90, 0),
        [
          [90, 0],
          [190, 15],
        ],
        flat(190, 200, 15),
      ),
      [0],
    );
  });

  it("are made by floors above floors, and not by stairs, tables or crates", () => {
    const floors = [-3, 0, 3.2].map((z) => flat(0, 20, z));
    assert.deepEqual(
      floorsOf(
        ...floors,
        [
          [2, 0],
          [8, 3.2],
        ],
        flat(12, 16, 0.8),
        flat(17, 19, 5),
      ),
      [-3, 0, 3.2],
    );
  });

  it("are shared by houses whose floors differ a little", () => {
    const houses = [flat(0, 20, 0), flat(0, 20, 3), flat(30, 40, 0.4), flat(30, 40, 3.9)];
    assert.deepEqual(floorsOf(...houses), [0, 3]);
  });

  it("come from the rooms of a space with no level", () => {
    const bounds = { west: 0, east: 5000, south: 0, north: 5000 };
    const rooms = [
      { id: "shop", bounds, height: { lowMm: 0, highMm: 3000 } },
      { id: "flat", bounds, height: { lowMm: 3000, highMm: 6000 } },
      { id: "plot", bounds },
    ];
    const markers = [0, 3000, 12_000].map((zMm) => ({
      id: zMm,
      position: { xMm: 9, yMm: 9, zMm },
    }));
    const contents = findStoreys({ rooms, markers }).map((storey) =>
      [...storey.markers, ...storey.rooms].map(({ id }) => id),
    );
    assert.deepEqual(contents, [
      [0, "shop", "plot"],
      [3000, "flat", "plot"],
      [12_000, "plot"],
    ]);
  });
});
