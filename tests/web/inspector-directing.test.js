// The inspector's orders and raids: their cards and their forms.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { doubleClick, search } from "./support/browser.js";
import { at, crowdedHamlet, eventually, hamlet, MILLER } from "./support/hamlet.js";
import {
  giveOrder,
  inspectorSuite,
  inspectorTest,
  press,
  visit,
  waitForEqual,
  waitForText,
} from "./support/inspector.js";

const startRaid = (shard, raid) =>
  shard.call("DirectorService/StartRaid", {
    raid: { area: { everything: {} }, durationMs: at(1), ...raid },
  });
const listOrders = (shard) => shard.list("DirectorService/ListOrders", "orders");
const listRaids = (shard) => shard.list("DirectorService/ListRaids", "raids");
const fill = (page, name, text) => page.locator(`dialog[open] [name=${name}]`).fill(text);

inspectorSuite("the inspector's orders and raids", () => {
  for (const [kind, verb, create, list] of [
    ["orders", "Cancel", giveOrder, listOrders],
    ["raids", "End", startRaid, listRaids],
  ]) {
    inspectorTest(
      `removes only one of its ${kind} on a double click`,
      {},
      async ({ page, shard }) => {
        for (const id of ["a", "b", "c"]) await create(shard, { id });
        const ids = async () => (await list(shard)).map(({ id }) => id);
        const cards = () => page.locator(`#${kind} .card > b`).allTextContents();
        await waitForEqual(cards, ["a", "b", "c"]);
        const button = (id) => page.getByRole("button", { name: `${verb} ${id}` });

        // A touch screen may not count its taps, so the list must stay still for a second one.
        const stillMs = await button("a").evaluate(async (element) => {
          const clickedAt = performance.now();
          element.click();
          element.click();
          while (element.isConnected) await new Promise(requestAnimationFrame);
          return performance.now() - clickedAt;
        });
        assert.ok(stillMs >= 500, `${stillMs} ms`);
        await waitForEqual(cards, ["b", "c"]);
        // However slow a double click is, its second click does not count for the next card.
        await button("b").dispatchEvent("click", { detail: 2 });
        await doubleClick(button("c"));
        await waitForEqual(cards, ["b"]);
        assert.deepEqual(await ids(), ["b"]);
        assert.ok(await page.locator("#action-error").isHidden());
      },
    );
  }

  inspectorTest(
    "does not pass a double click on to what a dialog or a list covered",
    {},
    async ({ page }) => {
      await page.getByRole("combobox", { name: "Search" }).fill("olly");
      await doubleClick(page.getByRole("option", { name: "Olly" }));
      await press(page, "Give an order");
      await doubleClick(page.getByRole("button", { name: "Cancel" }));
      assert.ok(await page.locator("#npc").isVisible());
    },
  );

  inspectorTest(
    "gives a number's limits in its field's units",
    { failing: /GiveOrder|StartRaid/ },
    async ({ page, shard }) => {
      const refuses = async (button, name, text, message) => {
        await fill(page, name, text);
        await press(page, button);
        await waitForEqual(() => page.locator("dialog[open] .error").textContent(), message);
      };
      const minutes = "Game minutes must be a number from 1 to 1,000,000,000.";
      await search(page, "mabel");
      await press(page, "Give an order");
      await fill(page, "marker", "mill");
      for (const text of ["99999999999999999999", "1e30", "99999999999", "0", "-5"])
        await refuses("Give", "minutes", text, minutes);
      await fill(page, "minutes", "");
      await page.keyboard.type("1e"); // The browser gives this as empty, which would mean no end.
      await press(page, "Give");
      await waitForText(page, "#order-form .error", minutes);
      await fill(page, "minutes", "1.5");
      await refuses("Give", "id", "é".repeat(65), "The id must be at most 128 bytes long.");
      await fill(page, "id", "");
      await press(page, "Give");
      await waitForText(page, "#orders", "until d1 06:01");

      await press(page, "Start a raid");
      await fill(page, "marker", "mill");
      for (const text of ["3000000", "1500001", ""])
        await refuses(
          "Start",
          "metres",
          text,
          "Radius in metres must be a number from 1 to 1,500,000.",
        );
      await fill(page, "metres", "1500000");
      await refuses("Start", "minutes", "1e18", minutes);
      await fill(page, "minutes", "1000000000");
      await press(page, "Start");
      await waitForText(page, "#raids", "1,500,000 m");
      assert.equal((await listRaids(shard)).length, 1);
    },
  );

  inspectorTest(
    "suggests NPCs, and names them on the card",
    { documents: crowdedHamlet() },
    async ({ page, shard }) => {
      const field = page.locator("#order-npcs");
      const suggestions = page.locator("#order-npcs-suggestions");
      await press(page, "Give an order");
      await field.pressSequentially("ma");
      await suggestions.getByRole("option", { name: "Mabel" }).click({ timeout: 10_000 });
      await field.pressSequentially("toper");
      await waitForText(page, "#order-form .hint", "and 245 more");
      await field.press("Escape");
      assert.ok(await suggestions.isHidden());
      await field.pressSequentially(" 7");
      await field.press("Enter");
      await field.pressSequentially("Olly");
      assert.equal(await field.inputValue(), "Mabel, my:topers_7, Olly");
      await fill(page, "marker", "cottage");
      await press(page, "Give");
      await waitForText(page, "#orders", "3 NPCs: visit at cottage");
      const names = (list) => page.locator(`${list} a:visible`).allTextContents();
      assert.deepEqual((await names("#orders")).sort(), ["Mabel", "Olly", "Toper (my:topers_7)"]);
      await page.locator("#orders").getByText("Olly").click();
      await waitForText(page, "#npc-id", "my:olly");

      const ids = Array.from({ length: 9 }, (_, index) => `my:topers_${index + 11}`);
      await startRaid(shard, { area: { npcs: { ids } } });
      await page.locator("#raids").getByText("and 5 more").click();
      await startRaid(shard, { id: "another" });
      await waitForText(page, "#raids", "Everywhere");
      assert.deepEqual(
        await names("#raids"),
        ids.map((id) => `Toper (${id})`),
      );
    },
  );

  inspectorTest("suggests nobody unasked, and takes a match on Tab", {}, async ({ page }) => {
    const field = page.locator("#order-npcs");
    const suggestions = page.locator("#order-npcs-suggestions");
    await press(page, "Give an order");
    for (const text of ["", "Olly, "]) {
      await field.fill(text);
      await field.click();
      assert.ok(await suggestions.isHidden(), text);
    }
    await field.press("ArrowDown");
    assert.deepEqual(await suggestions.locator("span").allTextContents(), ["Mabel", "Pip"]);
    await field.fill("Olly, mab");
    await field.press("Tab");
    assert.equal(await field.inputValue(), "Olly, Mabel, ");
    await page.locator("[name=mode]:focus").waitFor();
  });

  inspectorTest("takes words that only one NPC or marker matches", {}, async ({ page, shard }) => {
    await press(page, "Give an order");
    await fill(page, "npcs", "l");
    await fill(page, "marker", "door");
    await press(page, "Give");
    await waitForText(page, "#order-form .error", 'Several NPCs match "l"');
    await fill(page, "npcs", "miller, oll");
    await page.keyboard.press("Escape");
    await press(page, "Give");
    await waitForText(page, "#orders", "2 NPCs: visit at inn door");
    assert.deepEqual((await listOrders(shard))[0].npcIds.sort(), [MILLER, "my:olly"]);
  });

  inspectorTest("keeps the focus near a control that goes away", {}, async ({ page, shard }) => {
    for (const id of ["a", "b"]) await giveOrder(shard, { id });
    const enter = (name) => page.getByRole("button", { name, exact: true }).press("Enter");
    await enter("Cancel a");
    await page.locator("#orders .card:focus [name=b]").waitFor();
    await enter("Cancel b");
    await page.locator("#orders:focus").waitFor();
    await enter("Give an order");
    await enter("Cancel");
    await page.locator("#order-new:focus").waitFor();
    await search(page, "mabel");
    await enter("Close");
    await page.locator("#selection:focus").waitFor();
  });

  inspectorTest(
    "counts everyone with a problem, and names the first 200",
    { documents: crowdedHamlet() },
    async ({ page, shard }) => {
      const npcIds = Array.from({ length: 250 }, (_, index) => `my:topers_${index + 1}`);
      await giveOrder(shard, { id: "urgent", npcIds, priority: 1 });
      await giveOrder(shard, { npcIds: [MILLER, ...npcIds] });
      await waitForText(page, "#orders .problem", /Applies to 250 NPCs.*and 50 others/);
    },
  );

  inspectorTest("warns before an id replaces an order or a raid", {}, async ({ page, shard }) => {
    await search(page, "olly");
    await press(page, "Give an order");
    await fill(page, "marker", "cottage");
    await fill(page, "id", "errand");
    await giveOrder(shard, { id: "errand" });
    const holders = async () => (await listOrders(shard)).map(({ npcIds }) => npcIds);
    const warning = 'replaces the order "errand" (Mabel: visit at inn door';
    await page.keyboard.press("Enter");
    await waitForText(page, "#order-form .caution", warning);
    await page.keyboard.press("Enter");
    await page.locator("#order-form:not([aria-busy])").waitFor();
    assert.deepEqual(await holders(), [[MILLER]]);
    await press(page, "Replace");
    await waitForEqual(holders, [["my:olly"]]);

    await startRaid(shard, { id: "wolves" });
    await press(page, "Start a raid");
    await fill(page, "id", "wolves");
    await press(page, "Start");
    await waitForText(page, "#raid-form .caution", 'replaces the raid "wolves"');
    await fill(page, "id", "bears");
    await press(page, "Start");
    await eventually("there are two", async () => (await listRaids(shard)).length === 2);
  });

  inspectorTest(
    "says on a card why it is not carried out, for as long as that holds",
    {},
    async ({ page, shard, world }) => {
      const rain = page.getByRole("switch", { name: "rain" });
      await giveOrder(shard, { id: "grind", npcIds: [MILLER, "my:olly"], plans: visit("mill") });
      await rain.check();
      await waitForText(
        page,
        "#orders .problem",
        /Cannot be carried out.*closed since flag "rain" is on. They go home/,
      );
      await rain.uncheck();
      await page.locator(".problem").waitFor({ state: "detached" });

      await giveOrder(shard, { id: "urgent", priority: 1 });
      await waitForText(page, "#orders .problem", /Outranked.*"urgent" comes first.*Mabel/);

      await startRaid(shard, { area: { npcs: { ids: ["my:pip"] } }, rally: { marker: "mill" } });
      const moved = JSON.stringify(hamlet())
        .replaceAll('"mill"', '"barn"')
        .replace("[100000,0]", "[90000,0]");
      writeFileSync(join(world, "world.json"), moved);
      await shard.call("AdminService/Reload");
      await waitForText(page, "#orders .problem", /Dormant.*mill/);
      await waitForText(page, "#raids .problem", /Dormant.*mill/);
    },
  );
});
