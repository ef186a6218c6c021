// A village with a dog that wanders, a couple who queue together, and a pedlar who comes by day.

export function village() {
  const seats = (mode, ...offsets) => offsets.map((offset_mm) => ({ offset_mm, for: [mode] }));
  const person = (name, home, ...entries) => {
    const id = `my:${name.toLowerCase()}`;
    return [
      { kind: "npc", id, name, routine: `${id}_day` },
      { kind: "routine", id: `${id}_day`, home, entries },
    ];
  };
  const entry = (at, plan, more) => ({ at, plans: [plan], ...more });
  const bedtime = entry("21:00", { mode: "sleep" });
  const beds = seats("sleep", [0, 1000], [0, -1000]);
  const line = seats("visit", [0, -1000], [0, -2000], [0, -3000]);
  return [
    { kind: "world", id: "my:village", walk_mm_per_minute: 2000 },
    { kind: "flag", id: "night", from: "22:00", until: "05:00", public: true },
    { kind: "marker", id: "cottage", at_mm: [0, 0], seats: beds },
    { kind: "marker", id: "kennel", at_mm: [0, 14_000] },
    { kind: "marker", id: "pen", at_mm: [10_000, 12_000] },
    { kind: "marker", id: "counter", at_mm: [20_000, 2000], queue: true, seats: line },
    { kind: "marker", id: "market", at_mm: [26_000, 10_000] },
    { kind: "marker", id: "gate", at_mm: [36_000, 10_000] },
    ...person(
      "Rex",
      "kennel",
      entry("08:00", { mode: "wander", place: { marker: "pen", radius_mm: 4000 } }),
      bedtime,
    ),
    ...person("Gil", "market", entry("08:30", { mode: "visit", place: "counter" }), bedtime),
    ...person("Hal", "cottage", entry("09:00", { mode: "visit", place: "counter" }), bedtime),
    ...person(
      "Ida",
      "cottage",
      entry("08:00", { mode: "follow", leader: "my:hal", offset_mm: [0, 3000] }),
      bedtime,
    ),
    ...person(
      "Pedlar",
      "gate",
      entry("09:00", { mode: "work", place: "market" }, { until: "17:00" }),
      entry("18:00", { mode: "away" }),
    ),
  ];
}
