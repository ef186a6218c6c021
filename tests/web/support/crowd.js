// A world with one space, a grid of roads, and `count` NPCs that keep walking across it.

import { GRASS, level, STONE, tiledMap, TREE, writeLevels } from "./levels.js";

const SIDE = 12;
const BLOCK_MM = 80_000;
const ROUTINES = 48;
const WORLD = { kind: "world", id: "my:city", start: "d1 09:00", walk_mm_per_minute: 12_000 };

const id = (index) => `corner-${index % (SIDE * SIDE)}`;

export function city(count) {
  const documents = [WORLD];
  for (let index = 0; index < SIDE * SIDE; index++) {
    const [column, row] = [index % SIDE, Math.floor(index / SIDE)];
    documents.push({ kind: "marker", id: id(index), at_mm: [column * BLOCK_MM, row * BLOCK_MM] });
    if (column > 0) documents.push({ kind: "road", from: id(index), to: id(index - 1) });
    if (row > 0) documents.push({ kind: "road", from: id(index), to: id(index - SIDE) });
  }
  return [...documents, ...errands(count)];
}

// The same on a Tiled map of `side` by `side` tiles, with streets between blocks of houses. Returns
// the world's folder.
export function tiledCity(count, side) {
  const spacing = 8 * Math.floor(side / SIDE / 8);
  const markers = Array.from({ length: SIDE * SIDE }, (_, index) => ({
    kind: "marker",
    id: id(index),
    tile: [1 + spacing * (index % SIDE), 1 + spacing * Math.floor(index / SIDE)],
  }));
  const layers = [
    { name: "Grass", tileAt: () => GRASS },
    { name: "Walls", tileAt: (column, row) => column % 8 > 2 && row % 8 > 2 && STONE },
    { name: "Trees", tileAt: (column, row) => (column * 7 + row * 13) % 11 === 0 && TREE },
  ];
  const documents = [WORLD, level("city", { tile_mm: 2000 }), ...markers, ...errands(count)];
  return writeLevels(documents, { "city.tmj": tiledMap(side, side, layers) });
}

function errands(count) {
  const routines = Array.from({ length: ROUTINES }, (_, number) => ({
    kind: "routine",
    id: `my:errands_${number}`,
    home: id(number),
    entries: Array.from({ length: 9 }, (_, errand) => ({
      minute: errand * 160,
      plans: [
        {
          mode: ["work", "visit", "chat"][(number + errand) % 3],
          place: { marker: id(number * 31 + errand * 53), radius_mm: 30_000 },
        },
      ],
    })),
  }));
  const ids = routines.map((routine) => routine.id);
  const crowd = { kind: "crowd", id: "my:folk", count, routines: ids, spread_minutes: 160 };
  return [...routines, crowd];
}
