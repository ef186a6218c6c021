// A shard with one NPC, who stays put until it rains.

import { setTimeout } from "node:timers/promises";
import { serve, writeWorld } from "./shard.js";

const world = writeWorld([
  { kind: "world", id: "my:town", start: "d1 06:00", rate: 0.001, flags: ["rain"] },
  { kind: "marker", id: "cottage", at_mm: [0, 0] },
  { kind: "marker", id: "bakery", at_mm: [30000, 0], when: { not_flags: ["rain"] } },
  { kind: "npc", id: "my:baker", name: "Zoë 🍞", routine: "my:day" },
  {
    kind: "routine",
    id: "my:day",
    home: "cottage",
    entries: [{ at: "05:00", plans: [{ mode: "work", place: "bakery" }] }],
  },
]);

// Test options with a timeout, so that a test that hangs on a shard fails.
export const withTimeout = { timeout: 60_000 };

export const everything = { area: { everything: {} } };
export const startRain = { requestId: "start-rain", flags: [{ name: "rain", on: true }] };

// Starts a shard that stops with the test.
export async function serveBakery(t, ...flags) {
  const shard = await serve(world, { flags });
  t.after(() => shard.stop());
  return shard;
}

export async function until(t, condition) {
  while (!(await condition())) await setTimeout(10, undefined, { signal: t.signal });
}
