// The inspector on wanderers, followers, absence, queues and flags that the clock sets.

import assert from "node:assert/strict";
import { findColour, search } from "./support/browser.js";
import { at, eventually } from "./support/hamlet.js";
import {
  countOf,
  inspectorSuite,
  inspectorTest,
  press,
  scrubTo,
  waitForColour,
  waitForEqual,
  waitForForecast,
  waitForText,
} from "./support/inspector.js";
import { village } from "./support/village.js";

const documents = village();
const bandsOf = (page, id) =>
  page
    .locator(`.row:has([name="${id}"]) .track > *`)
    .evaluateAll((bands) => bands.map(({ className }) => className));

inspectorSuite("the inspector and a lively village", () => {
  inspectorTest(
    "finds an NPC that is away, and keeps it selected",
    { documents, failing: /ExplainNpc/ },
    async (fixture) => {
      const { page, shard, setClock } = fixture;
      await waitForEqual(() => countOf(page, "away"), 1);
      await search(page, "pedlar");
      await waitForText(page, "#npc-activity", "Away, having left at gate");
      await waitForText(page, ".summary", "comes back");

      await setClock({ timeMs: at(10), step: "STEP_RUN" });
      await waitForText(page, "#npc-activity", "Working at market");
      await waitForText(page, "#npc-facts", "Untild1 17:00");
      await page.locator("#legend .away").waitFor({ state: "hidden" });
      await setClock({ timeMs: at(20), step: "STEP_JUMP" });
      await waitForText(page, "#npc-activity", "Away");

      await shard.call("DirectorService/RemoveNpcs", { npcIds: ["my:pedlar"], untilMs: at(22) });
      await page.locator("#no-selection").waitFor();
      await scrubTo(page, at(21));
      await waitForForecast(page, "21:00");
      assert.equal(await countOf(page, "away"), 0);
      await scrubTo(page, at(23));
      await waitForEqual(() => countOf(page, "away"), 1);
    },
  );

  inspectorTest(
    "shows wandering as one band, a leader and a queue",
    { documents },
    async (fixture) => {
      const { page, setClock } = fixture;
      await waitForEqual(
        () => bandsOf(page, "my:rex"),
        ["stay sleep", "walk walking", "stay wander", "walk walking", "stay sleep"],
      );
      await setClock({ timeMs: at(10), step: "STEP_RUN" });
      await search(page, "ida");
      await waitForText(page, "#npc-activity", "At counter with Hal");
      await waitForColour(page, "leader");
      await page.locator("#npc-facts").getByRole("link", { name: "Hal" }).click();
      await waitForText(page, "#npc-activity", "In the queue at counter");
      await waitForText(page, "#npc-facts", "1 ahead of it");
      await setClock({ timeMs: at(23), step: "STEP_JUMP" });
      await waitForText(page, "#npc-facts", "Bed");
      await eventually("nobody follows", async () => !(await findColour(page, "leader")));
    },
  );

  inspectorTest(
    "overrides and resets a flag that the clock sets",
    { documents },
    async (fixture) => {
      const { page, shard, setClock } = fixture;
      const night = page.getByRole("switch", { name: "night" });
      await waitForText(page, "#flags", "set by the clock · public");
      await setClock({ timeMs: at(22, 30), step: "STEP_RUN" });
      await waitForEqual(() => night.isChecked(), true);
      await night.click();
      await waitForText(page, "#flags", "overridden · public");
      await press(page, "Reset night");
      await waitForText(page, "#flags", "set by the clock");
      assert.equal(await night.isChecked(), true);

      await scrubTo(page, at(23));
      await waitForEqual(() => night.evaluate(({ indeterminate }) => indeterminate), true);
      await night.click();
      await waitForForecast(page, "night off");
      await press(page, "Reset night");
      await waitForText(page, "#flags", "set by the clock");
      const [flag] = await shard.list("DirectorService/ListFlags", "flags");
      assert.deepEqual(flag, { name: "night", on: true, isPublic: true, scheduled: true });
    },
  );

  inspectorTest("orders NPCs to wander, follow and go away", { documents }, async ({ page }) => {
    async function give(npcs, mode, fields) {
      await press(page, "Give an order");
      await page.locator("#order-npcs").fill(npcs);
      await page.locator("#order-mode").selectOption({ label: mode });
      for (const [label, text] of Object.entries(fields))
        await page.getByLabel(label, { exact: true }).fill(text);
      await press(page, "Give");
    }
    await give("Hal", "wander", { Marker: "market", "Metres to roam": "8" });
    await waitForText(page, "#orders", "Hal: wander at market");
    await give("Rex", "follow", { Leader: "Rex" });
    await waitForText(page, "#order-form .error", "cannot follow itself");
    await page.getByLabel("Leader", { exact: true }).fill("Hal");
    await press(page, "Give");
    await waitForText(page, "#orders", "Rex: follow Hal");
    await give("Ida", "away", {});
    await waitForText(page, "#orders", "Ida: away");
    assert.equal(await page.locator("#orders .problem").count(), 0);
  });
});
