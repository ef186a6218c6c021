// The fixture and page helpers that the inspector-*.test.js files share.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { readNpc } from "../../../web/belfry.js";
import { findColour, launchBrowser, openInspector } from "./browser.js";
import { eventually, MILLER, serveHamlet } from "./hamlet.js";

let browser;

// Defines a suite whose `inspectorTest`s share one browser.
export function inspectorSuite(name, defineTests) {
  describe(name, () => {
    before(async () => (browser = await launchBrowser()));
    after(() => browser.close());
    defineTests();
  });
}

// Defines a test with its own shard and page. It fails on any console error, uncaught exception or
// request to another origin, except for failed loads that `failing` matches.
export function inspectorTest(name, { documents, world, failing, viewport }, body) {
  it(name, { timeout: 120_000 }, async (t) => {
    const fixture = await serveHamlet(t, { documents, world });
    const { page, problems } = await openInspector(browser, fixture.url, viewport && { viewport });
    try {
      await body({ ...fixture, page });
      const expected = (text) => text.startsWith("Failed to load resource") && failing?.test(text);
      assert.deepEqual(
        problems.filter((text) => !expected(text)),
        [],
      );
    } finally {
      await page.close();
    }
  });
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const waitForText = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();
export const near = (a, b, pixels = 2) => Math.hypot(a.x - b.x, a.y - b.y) < pixels;
export const clockOf = async (shard) => (await shard.call("WorldService/GetClock")).clock;

// Waits until the map shows a colour, with a centroid and pixel count that satisfy `passes`.
export function waitForColour(page, colour, passes = () => true, canvas) {
  return eventually(`the map shows ${colour} where ${passes}`, async () => {
    const found = await findColour(page, colour, canvas);
    return found && passes(found) && found;
  });
}

export const readMiller = async (shard) =>
  readNpc((await shard.call("WorldService/GetNpc", { npcId: MILLER })).npc).activity;
export const scrubTo = (page, timeMs) => page.getByRole("slider").fill(String(timeMs / 60_000));
export const countOf = async (page, state) =>
  Number((await page.locator(`#legend .${state} b`).textContent()).replace(",", ""));

// Waits until the miller's row has a stretch whose tooltip contains `words`.
export const waitForStretch = (page, words) =>
  page
    .locator(`.row:has([name="${MILLER}"]) .track > [title*="${words}"]`)
    .first()
    .waitFor({ state: "attached" });

// Waits until the map shows the forecast for a time.
export async function waitForForecast(page, time) {
  await waitForText(page, "#preview", time);
  await page.locator("#map[aria-busy=false]").waitFor();
}

export async function jumpTo(page, time) {
  await page.getByLabel("Time to jump to").fill(time);
  await press(page, "Jump");
}

// Calls `listener` with each forecast request that the page makes from now on, and holds the request
// back until it returns. Playwright cannot read a request's body in Firefox, so this wraps `fetch`.
export async function onForecastRequest(page, listener) {
  await page.exposeFunction("onForecastRequest", listener);
  await page.evaluate(() => {
    const { fetch } = window;
    window.fetch = async (url, request) => {
      if (url.endsWith("/Preview"))
        await window.onForecastRequest(JSON.parse(request.body).forecast);
      return fetch(url, request);
    };
  });
}

export const scrollsSideways = (page) =>
  page.locator("html").evaluate(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth);

// Whether an element's middle is in the window, with nothing over it.
export const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

export const giveOrder = (shard, order) =>
  shard.call("DirectorService/GiveOrder", {
    order: { npcIds: [MILLER], plans: visit("inn-door"), ...order },
  });
export const visit = (marker) => [{ mode: "MODE_VISIT", places: [{ marker }] }];

// Waits until `read` returns `expected`, and otherwise fails with the difference.
export async function waitForEqual(read, expected) {
  let actual;
  const equal = async () => isDeepStrictEqual((actual = await read()), expected);
  await eventually("they are equal", equal).catch((error) => {
    assert.deepEqual(actual, expected);
    throw error;
  });
}
