// A world with one space, a grid of roads, and `count` NPCs that keep walking across it.

const SIDE = 12;
const BLOCK_MM = 80_000;
const ROUTINES = 48;

export function city(count) {
  const id = (index) => `corner-${index % (SIDE * SIDE)}`;
  const documents = [
    { kind: "world", id: "my:city", start: "d1 09:00", walk_mm_per_minute: 12_000 },
  ];
  for (let index = 0; index < SIDE * SIDE; index++) {
    const [column, row] = [index % SIDE, Math.floor(index / SIDE)];
    documents.push({ kind: "marker", id: id(index), at_mm: [column * BLOCK_MM, row * BLOCK_MM] });
    if (column > 0) documents.push({ kind: "road", from: id(index), to: id(index - 1) });
    if (row > 0) documents.push({ kind: "road", from: id(index), to: id(index - SIDE) });
  }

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
  return [...documents, ...routines, crowd];
}
