// Worlds with levels, whose tiles are plain colours that a test can look for.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { MILLER } from "./hamlet.js";
import { writeWorld } from "./shard.js";

export const COLOURS = {
  grass: "#008000",
  stone: "#606060",
  red: "#ff0000",
  blue: "#0000ff",
  yellow: "#ffff00",
  white: "#ffffff",
  bark: "#804000",
  key: "#ff00ff",
};
// Tiled's ids. CORNER is blue with a red top left quarter, and the left half of HALF is transparent.
// TREE is two cells tall.
export const [GRASS, STONE, CORNER, HALF, WHITE, TREE] = [1, 2, 3, 4, 5, 6];
export const [FLIP_X, FLIP_Y, FLIP_DIAGONAL] = [2 ** 31, 2 ** 30, 2 ** 29];
const TILE = 8;

// A BMP file. `width` must be a multiple of 4.
function bitmap(width, height, colourAt) {
  const header = Buffer.alloc(54);
  header.write("BM");
  const fields = { 2: 54 + 3 * width * height, 10: 54, 14: 40, 18: width, 22: -height };
  for (const [offset, value] of Object.entries(fields)) header.writeInt32LE(value, Number(offset));
  header.writeInt16LE(1, 26);
  header.writeInt16LE(24, 28);
  const pixels = Array.from({ length: width * height }, (_, at) =>
    Buffer.from(colourAt(at % width, Math.floor(at / width)).slice(1), "hex").reverse(),
  );
  return Buffer.concat([header, ...pixels]);
}

function sheetColour(x, y) {
  const [left, top] = [x % TILE < TILE / 2, y < TILE / 2];
  const { grass, stone, red, blue, key, yellow, white } = COLOURS;
  return [grass, stone, left && top ? red : blue, left ? key : yellow, white][Math.floor(x / TILE)];
}

// A map of Tiled. A layer's `tileAt` gives the tile of each column and row.
export function tiledMap(width, height, layers, fields = {}) {
  const tileset = (name, firstgid, columns, tileheight) => ({
    ...{ name, firstgid, columns, tilecount: columns, tilewidth: TILE, tileheight },
    ...{ image: `${name}.bmp`, imagewidth: columns * TILE, imageheight: tileheight },
    transparentcolor: COLOURS.key,
  });
  const cells = (tileAt) =>
    Array.from({ length: width * height }, (_, at) => +tileAt(at % width, Math.floor(at / width)));
  return JSON.stringify({
    ...{ type: "map", orientation: "orthogonal", width, height, tilewidth: TILE, tileheight: TILE },
    tilesets: [tileset("sheet", GRASS, 5, TILE), tileset("tree", TREE, 1, 2 * TILE)],
    layers: layers.map(({ tileAt, ...layer }) =>
      tileAt
        ? { type: "tilelayer", width, height, data: cells(tileAt), ...layer }
        : { type: "objectgroup", ...layer },
    ),
    ...fields,
  });
}

// For a layer's `tileAt`, from tiles by "column,row".
export const sparse = (tiles) => (column, row) => tiles[[column, row]] ?? 0;

// A field of grass of 12 by 8 tiles, with a wall round it.
export const YARD = [
  { name: "Grass", tileAt: () => GRASS },
  { name: "Walls", tileAt: (column, row) => (column % 11 === 0 || row % 7 === 0) && STONE },
];

export const level = (id, fields) => ({
  kind: "level",
  id,
  file: `${id}.tmj`,
  blocked_layers: ["Walls"],
  ...fields,
});

// The miller, who walks from the marker "cottage" to be at the marker "mill" from 08:00 to 18:00.
export const commuter = () => [
  { kind: "world", id: "my:yard", walk_mm_per_minute: 1000, flags: ["curfew"] },
  { kind: "npc", id: MILLER, name: "Mabel", routine: "my:milling" },
  {
    kind: "routine",
    id: "my:milling",
    home: "cottage",
    entries: [
      { at: "05:00", plans: [{ mode: "home" }] },
      { at: "08:00", plans: [{ mode: "work", place: "mill" }] },
      { at: "18:00", plans: [{ mode: "home" }] },
    ],
  },
];

// Returns a world's folder, which has the pictures too.
export function writeLevels(documents, files) {
  const folder = writeWorld(documents);
  const pictures = {
    "sheet.bmp": bitmap(5 * TILE, TILE, sheetColour),
    "tree.bmp": bitmap(TILE, 2 * TILE, () => COLOURS.bark),
  };
  for (const [name, data] of Object.entries({ ...pictures, ...files })) {
    writeFileSync(join(folder, name), data);
  }
  return folder;
}

// A navigation mesh in OBJ, from quadrilaterals of [x, y, z] in metres, z up.
export const navigationMesh = (quads) =>
  quads
    .flatMap((quad) => [...quad.map(([x, y, z]) => `v ${x} ${z} ${-y}`), "f -4 -3 -2 -1"])
    .join("\n");
