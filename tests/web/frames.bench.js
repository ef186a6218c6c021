// Prints the inspector's frame times with 10,000 NPCs in view, on roads and on a large tile map.

import { Shard } from "../../web/belfry.js";
import { launchChromium, openInspector, waitForLevel } from "./support/browser.js";
import { city, tiledCity } from "./support/crowd.js";
import { serve, writeWorld } from "./support/shard.js";

const NPCS = 10_000;
const MEASURED_MS = 8000;

// Returns the milliseconds between frames. Each frame presses the next of `keys`, if any, on the
// map.
function timeFrames(page, keys) {
  return page.evaluate(
    async ([keys, measuredMs]) => {
      const map = document.getElementById("map");
      const gaps = [];
      const began = await new Promise(requestAnimationFrame);
      for (let last = began; last - began < measuredMs;) {
        const key = keys[gaps.length % keys.length];
        if (key) map.dispatchEvent(new KeyboardEvent("keydown", { key }));
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
      }
      return gaps;
    },
    [keys, MEASURED_MS],
  );
}

const KEYS = {
  watching: [],
  panning: ["ArrowLeft", "ArrowRight"],
  zooming: [..."++++++------"],
};
const browser = await launchChromium();
const viewport = { width: 1600, height: 1000 };
console.log(`${NPCS} NPCs, ${viewport.width}x${viewport.height}, Chromium ${browser.version()}`);
const rows = {};

async function measure(title, world) {
  const running = await serve(world, { flags: ["--paused"] });
  const shard = new Shard(running.url);
  // A new world starts with no NPC walking.
  await shard.call("DirectorService/SetClock", { advanceMs: 110 * 60_000, paused: false });
  const began = performance.now();
  const { page, problems } = await openInspector(browser, running.url, { viewport });
  await waitForLevel(page);
  console.log(`${title}: drawn after ${((performance.now() - began) / 1000).toFixed(1)} s`);

  for (const [name, keys] of Object.entries(KEYS)) {
    const gaps = (await timeFrames(page, keys)).sort((a, b) => a - b);
    const quantile = (share) => Number(gaps[Math.ceil(share * gaps.length) - 1].toFixed(1));
    const { walkingCount = 0, hurryingCount = 0 } = await shard.call("AdminService/GetStatus");
    rows[`${title}, ${name}`] = {
      "on the move": walkingCount + hurryingCount,
      "frames/s": Math.round((1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap)),
      "median ms": quantile(0.5),
      "p99 ms": quantile(0.99),
      "worst ms": quantile(1),
    };
  }
  await page.close();
  await running.stop();
  if (problems.length > 0) throw new Error(problems.join("\n"));
}

await measure("roads", writeWorld(city(NPCS)));
await measure("512 by 512 tiles", tiledCity(NPCS, 512));
console.table(rows);
await browser.close();
