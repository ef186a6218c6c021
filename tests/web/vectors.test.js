// The vectors that every client must pass.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as client from "../../web/belfry.js";

const file = new URL("../../client_sdk/vectors.json", import.meta.url);
const { walks, calendar, times, clocks } = JSON.parse(readFileSync(file, "utf8"));
assert.ok(walks.length > 0 && times.length > 0 && clocks.length > 0);

for (const { name, activity: json, samples } of walks) {
  test(`an NPC ${name}`, () => {
    const activity = client.readActivity(json);
    const seen = samples.map(({ timeMs }) => ({
      timeMs,
      ...client.positionAt(activity, timeMs),
      facingDeg: client.facingAt(activity, timeMs),
    }));
    assert.deepEqual(seen, samples);
  });
}

test("each time has its hour and its date", () => {
  const seen = times.map(({ timeMs }) => ({
    timeMs,
    hour: client.hourOf(timeMs),
    ...client.dateOf(calendar, timeMs),
  }));
  assert.deepEqual(seen, times);
});

for (const { name, steps } of clocks) {
  test(`the clock ${name}`, () => {
    const shown = new client.SmoothClock();
    for (const { atMs, clock, reconnected, lost, timeMs, jumped = false } of steps) {
      if (clock) assert.equal(shown.take(client.readClock(clock), atMs, reconnected), jumped);
      if (lost) shown.lose(atMs);
      assert.equal(shown.timeAt(atMs), timeMs, `at ${atMs}`);
    }
  });
}
