// The inspector's panels: feelings, flags, orders, raids and warnings.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findColour, search } from "./support/browser.js";
import { at, eventually, hamlet, MILLER } from "./support/hamlet.js";
import {
  clockOf,
  inspectorSuite,
  inspectorTest,
  press,
  waitForColour,
  waitForText,
} from "./support/inspector.js";

inspectorSuite("the inspector's panels", () => {
  inspectorTest("tells how an NPC feels about a player", {}, async ({ page, shard }) => {
    const interaction = { npcId: MILLER, playerId: "ann", amounts: { fear: 70 } };
    const { relationship } = await shard.call("DirectorService/ReportInteraction", interaction);
    await search(page, "mabel");
    await page.getByLabel("Toward").fill("ann");
    await waitForText(page, "#feelings em", relationship.demeanour);
    await waitForText(page, "#feelings", "fear 70");
  });

  inspectorTest(
    "does not pass off starting feelings as a player's record",
    {},
    async ({ page, shard }) => {
      const interaction = { npcId: MILLER, playerId: "ann", amounts: { fear: 70 } };
      await shard.call("DirectorService/ReportInteraction", interaction);
      await search(page, "mabel");
      const toward = page.getByLabel("Toward");
      await toward.fill("ann ");
      await waitForText(page, "#feelings", /fear 70.*after 1 turn/);
      await toward.fill("bob");
      await waitForText(
        page,
        "#feelings",
        /No record of "bob".*Case matters.*stranger starts.*trust/,
      );
      await toward.fill("Ann");
      await waitForText(page, "#feelings", 'No record of "Ann"');
      assert.doesNotMatch(await page.locator("#feelings").textContent(), /trust/);
      await press(page, 'Did you mean "ann"?');
      await waitForText(page, "#feelings", "fear 70");
    },
  );

  inspectorTest(
    "says where a talker stands after a jump has dropped its walk",
    {},
    async ({ page, setClock }) => {
      await search(page, "mabel");
      await press(page, "Talk");
      await waitForText(page, "#npc-activity", "Talking at cottage");
      await press(page, "End talk");
      await waitForText(page, "#npc-activity", "At home");
      await setClock({ timeMs: at(7, 25), step: "STEP_RUN" });
      await waitForText(page, "#npc-activity", "Walking");
      await press(page, "Talk");
      await waitForText(page, "#npc-activity", "Talking on the way to mill");
      await setClock({ timeMs: at(13), step: "STEP_JUMP" });
      await waitForText(page, "#npc-activity", "Talking 130 m from cottage");
      await waitForText(page, ".summary", "has left its spot at cottage");
    },
  );

  inspectorTest(
    "sets the rate and flags, gives orders and starts raids",
    { failing: /BeginTalk/ },
    async ({ page, shard }) => {
      await page.getByLabel("Rate").selectOption("600");
      await eventually("the rate is set", async () => (await clockOf(shard)).rate === 600);
      await page.getByRole("switch", { name: "rain" }).check();
      await eventually(
        "it rains",
        async () => (await shard.list("DirectorService/ListFlags", "flags"))[0].on,
      );

      await search(page, "mabel");
      await press(page, "Give an order");
      await press(page, "Give");
      await waitForText(page, "#order-form .error", "Name a marker");
      await page.getByLabel("Marker", { exact: true }).fill("nowhere");
      await press(page, "Give");
      await waitForText(page, "#order-form .error", '"nowhere"');
      await page.getByLabel("Marker", { exact: true }).fill("inn-door");
      await press(page, "Give");
      await waitForText(page, "#orders", "Mabel: visit at inn door");
      await waitForColour(page, "accent", undefined, "#map .background-layer");
      await page.locator("#orders button").click();
      await page.locator("#orders li").waitFor({ state: "detached" });
      assert.deepEqual(await shard.list("DirectorService/ListOrders", "orders"), []);

      await press(page, "Start a raid");
      await page.getByLabel("Around marker").fill("cottage");
      await page.getByLabel("Rally at").fill("mill");
      await press(page, "Start");
      await waitForColour(page, "danger", undefined, "#map .background-layer");
      await waitForText(page, "#npc-facts", "raid");
      await press(page, "Talk");
      const request = { npcId: MILLER, playerId: "ann", playerPosition: { xMm: -100_000 } };
      const refusal = await shard.talk(request).catch((error) => error);
      assert.equal(refusal.reason, "NPC_IN_RAID");
      await waitForText(page, "#talk-note", refusal.message);
      await page.locator("#raids button").click();
      await eventually(
        "the rally is gone",
        async () => !(await findColour(page, "danger", "#map .background-layer")),
      );
    },
  );

  inspectorTest(
    "takes names in its forms, whatever their case and accents",
    {
      documents: [
        ...hamlet({ millerName: "Zoë Crumb" }),
        { kind: "npc", id: "my:pip2", name: "Pip", routine: "my:drinking" },
      ],
    },
    async ({ page, shard }) => {
      await search(page, "zoe");
      await waitForText(page, "#npc-name", "Zoë Crumb");
      await press(page, "What if…");
      await press(page, "Give an order");
      await waitForText(page, "#order-form .live-note", "live shard");
      await page.getByLabel("Marker", { exact: true }).fill("Inn door");
      await page.locator("#order-npcs").fill("zoe crumb, Pip");
      await press(page, "Give");
      await waitForText(page, "#order-form .error", "my:pip, my:pip2");
      await page.locator("#order-npcs").fill("zoe crumb, my:olly my:pip");
      await press(page, "Give");
      await waitForText(page, "#orders", "3 NPCs: visit at inn door");

      await press(page, "Start a raid");
      await page.getByLabel("Around marker").fill("inn door");
      await page.getByLabel("Rally at").fill("inn door");
      await press(page, "Start");
      await waitForText(page, "#raids", "rally at inn door");
      const [{ area }] = await shard.list("DirectorService/ListRaids", "raids");
      assert.deepEqual(area.circle.center, { xMm: -100_000, yMm: 30_000 });
    },
  );

  inspectorTest("shows a warning's example, and what a reload changes", {}, async (fixture) => {
    const { page, shard, world } = fixture;
    const warnings = await shard.list("AdminService/ListWarnings", "warnings");
    const warning = warnings.find(({ code }) => code === "tight-entry");
    await page.locator("#warnings li", { hasText: warning.message }).getByRole("button").click();
    await waitForText(page, "#npc-id", warning.npcId);
    await waitForText(page, "#preview", "12:0");
    await page.getByRole("button", { name: "Show outdoors" }).waitFor();

    writeFileSync(join(world, "world.json"), "[");
    await assert.rejects(shard.call("AdminService/Reload"), { reason: "BAD_CONTENT" });
    await waitForText(page, "#status-errors", "world.json");

    const documents = [...hamlet(), { kind: "marker", id: "vault", space: "crypt", at_mm: [0, 0] }];
    writeFileSync(join(world, "world.json"), JSON.stringify(documents).replace("12:01", "13:00"));
    await shard.call("AdminService/Reload");
    await page.getByRole("button", { name: "Show crypt" }).waitFor();
    await page.locator("#warnings li", { hasText: warning.message }).waitFor({ state: "detached" });
    await page.locator("#status-errors").waitFor({ state: "hidden" });
  });
});
