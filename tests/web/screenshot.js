// Writes docs/inspector.png: the demo town in mid-morning, with its bridge down and an NPC selected.

import { join } from "node:path";
import { readNpc, Shard } from "../../web/belfry.js";
import { launchChromium, openInspector, search, waitForLevel } from "./support/browser.js";
import { at } from "./support/hamlet.js";
import { root, serve } from "./support/shard.js";

const running = await serve(join(root, "worlds/bellwick"), { flags: ["--paused"] });
const shard = new Shard(running.url);
const runTo = (timeMs) => shard.call("DirectorService/SetClock", { timeMs, step: "STEP_RUN" });

await shard.call("DirectorService/SetFlags", { flags: [{ name: "bridge_down", on: true }] });
await runTo(at(9, 56));
const order = {
  id: "mend-the-gate",
  npcIds: ["bellwick:osric"],
  plans: [{ mode: "MODE_WORK", places: [{ marker: "north-gate", radiusMm: 3000 }] }],
  untilMs: at(12),
  hurry: true,
};
await shard.call("DirectorService/GiveOrder", { order });
await runTo(at(10));
const { activity } = readNpc(
  (await shard.call("WorldService/GetNpc", { npcId: "bellwick:marta" })).npc,
);
const talk = await shard.talk({
  npcId: "bellwick:marta",
  playerId: "ann",
  playerPosition: activity.position,
});

const browser = await launchChromium();
const viewport = { width: 1520, height: 950 };
const { page, problems } = await openInspector(browser, running.url, { viewport });
await search(page, "bellwick:jory");
await page.locator(".verdicts").first().waitFor();
await page.getByText("Checking…").waitFor({ state: "hidden" });
await page.locator(".track.loading").first().waitFor({ state: "detached" });
await page.locator("#map").press("+");
await page.locator("#map").blur();
await waitForLevel(page);
await page.locator(".inset [aria-busy=true]").first().waitFor({ state: "detached" });
await page.screenshot({ path: join(root, "docs/inspector.png") });

await talk.end();
await browser.close();
await running.stop();
if (problems.length > 0) throw new Error(problems.join("\n"));
