// The inspector's forecasts agree with `belfry forecast`.

import assert from "node:assert/strict";
import { DAY_MS, formatHour, formatTime, parseTime } from "../../web/inspector/util/game-time.js";
import { findColour, search } from "./support/browser.js";
import { at, crowdedHamlet, DEMO_TOWN, eventually, hamlet, MILLER } from "./support/hamlet.js";
import {
  clockOf,
  countOf,
  giveOrder,
  inspectorSuite,
  inspectorTest,
  press,
  readMiller,
  scrubTo,
  visit,
  waitForEqual,
  waitForForecast,
  waitForStretch,
  waitForText,
} from "./support/inspector.js";

const inWords = (marker) => marker.replaceAll("-", " ");
const raidAround = (center, radiusMm, durationMs) => ({
  raid: { id: "wolves", area: { circle: { center, radiusMm } }, durationMs },
});

// The rows in view, by NPC id, each stretch as its end, its class, where it leads and its driver.
function readRows(page) {
  return page
    .locator(".row")
    .evaluateAll((rows) =>
      Object.fromEntries(
        rows.map((row) => [
          row.querySelector("button").name,
          [...row.querySelectorAll(".track > *")].map(({ title, className, textContent }) => [
            title.slice(6, 11),
            className,
            textContent || title.match(/ to (.*)/)[1],
            title.match(/By the \w+ (.*)\./)?.[1] ?? null,
          ]),
        ]),
      ),
    );
}

// The command's stretches, with each run of a wanderer's or its follower's hops and waits as one stay.
function withoutHops(stretches) {
  const stayOf = ({ npc: { mode, place, to, leader_id, until_ms, driver_id }, certainty }) =>
    /wander|follow/.test(mode) &&
    (to ?? place) === place &&
    [mode, place, leader_id, until_ms, driver_id, certainty].join();
  return stretches.flatMap((stretch, index) => {
    const [stay, next] = [stayOf(stretch), stretches[index + 1]];
    if (!stay) return stretch;
    return next && stayOf(next) === stay ? [] : { ...stretch, npc: { ...stretch.npc, to: null } };
  });
}

// Waits until the rows in view end as the command's forecast with these flags does.
async function waitForAgreement({ page, command }, ...flags) {
  const ids = Object.keys(await readRows(page));
  assert.ok(ids.length >= 3);
  const expected = command("forecast", ...ids, ...flags).itineraries.map(
    ({ npc_id, stretches }) => [
      npc_id,
      withoutHops(stretches).map(({ end_ms, npc, certainty }) => [
        formatHour(end_ms),
        (npc.to ? `walk ${npc.state}` : `stay ${npc.mode}`) +
          (certainty === "sure" ? "" : " uncertain"),
        npc.away ? "away" : inWords(npc.to ?? npc.place),
        npc.driver_id,
      ]),
    ],
  );
  const fromPresent = !flags.includes("--from");
  await waitForEqual(async () => {
    const rows = await readRows(page);
    return expected.map(([id, { length }]) => [id, rows[id].slice(fromPresent ? -length : 0)]);
  }, expected);
}

const wholeDay = (day) => ["--from", `d${day} 00:00`, "--until", `d${day + 1} 00:00`];

// Waits until the map has as many NPCs in each state as the command has at that time.
async function waitForSameCounts({ page, command }, time, ...flags) {
  const { itineraries } = command("forecast", "--at", time, ...flags);
  await waitForForecast(page, time);
  for (const state of ["at_place", "walking", "hurrying"]) {
    const count = itineraries
      .map(({ stretches }) => stretches.at(-1).npc)
      .filter((npc) => npc.state === state && !npc.away).length;
    await waitForEqual(() => countOf(page, state), count);
  }
}

async function shownMoment(page) {
  const [time] = (await page.locator("#npc-forecast").textContent()).match(/d\d+ \d\d:\d\d/) ?? [];
  return time ? parseTime(time) : -Infinity;
}

inspectorSuite("the inspector and belfry forecast", () => {
  for (const [size, documents] of Object.entries({ small: hamlet(), large: crowdedHamlet() })) {
    inspectorTest(
      `agree on later days about a raid that catches an NPC today, in a ${size} town`,
      { documents },
      async (fixture) => {
        const { page, shard } = fixture;
        await shard.call("DirectorService/StartRaid", raidAround({ xMm: 100_000 }, 30_000, at(55)));
        await search(page, "mabel");
        await waitForStretch(page, "By the raid wolves");
        await scrubTo(page, at(7));
        for (const day of [2, 3]) {
          await press(page, "The day after");
          await waitForText(page, "#npc-forecast", `d${day} 07:00: At home in cottage`);
          await waitForSameCounts(fixture, `d${day} 07:00`);
          await waitForAgreement(fixture, ...wholeDay(day));
        }
      },
    );

    inspectorTest(
      `agree on live orders when the clock passes a What if, in a ${size} town`,
      { documents },
      async (fixture) => {
        const { page, shard, setClock, command } = fixture;
        await giveOrder(shard, { id: "errand" });
        await setClock({ timeMs: at(9), rate: 600 });
        await setClock({ paused: false });
        await page.getByRole("button", { name: "Pause" }).waitFor();
        await search(page, "mabel");
        await press(page, "What if…");
        await waitForText(page, "#npc-forecast", "Visiting inn door");
        const chosenMs = await shownMoment(page);
        await eventually(
          "the clock has passed it",
          async () => Number((await clockOf(shard)).timeMs) > chosenMs + at(0, 2),
        );
        await page.getByRole("switch", { name: "rain" }).check();
        await waitForForecast(page, "rain on");
        await waitForText(page, "#npc-forecast", "Visiting inn door");
        assert.ok(await findColour(page, "accent", "#map .background-layer"));

        // It keeps ahead of the clock with nothing touched, too.
        await setClock({ paused: true });
        await setClock({ timeMs: at(20), step: "STEP_RUN" });
        await waitForText(page, "#npc-forecast", "d1 20:00: Visiting inn door");
        const [{ stretches }] = command(
          "forecast",
          MILLER,
          "--at",
          "d1 20:00",
          "--flag",
          "rain",
        ).itineraries;
        assert.equal(stretches[0].npc.place, "inn-door");
        await waitForAgreement(fixture, "--until", "d2 00:00", "--flag", "rain");
      },
    );
  }

  inspectorTest(
    "agree as time passes under a flag that is only tried, or in a talk",
    {},
    async (fixture) => {
      const { page, shard, setClock } = fixture;
      await scrubTo(page, at(12));
      await page.getByRole("switch", { name: "rain" }).check();
      await waitForAgreement(fixture, "--until", "d2 00:00", "--flag", "rain");
      await setClock({ timeMs: at(7), step: "STEP_RUN" });
      await waitForStretch(page, "Walking to cottage");
      await waitForAgreement(fixture, "--until", "d2 00:00", "--flag", "rain");

      await press(page, "Back to live");
      const { position: playerPosition } = await readMiller(shard);
      const talk = await shard.talk({ npcId: MILLER, playerId: "ann", playerPosition });
      for (const minutes of [2, 4]) {
        await setClock({ timeMs: at(7, minutes), step: "STEP_RUN" });
        await waitForStretch(page, `08:0${minutes}–`);
      }
      await waitForAgreement(fixture, "--until", "d2 00:00");
      await talk.end();
    },
  );

  inspectorTest(
    "agree on everyone in the demo town, for days",
    { world: DEMO_TOWN },
    async (fixture) => {
      const { page, shard, setClock } = fixture;
      await setClock({ timeMs: at(7, 30), step: "STEP_RUN" });
      const markers = await shard.list("WorldService/GetMap", "markers");
      const { position } = markers.find(({ id }) => id === "market");
      await shard.call("DirectorService/StartRaid", raidAround(position, 15_000, at(30)));
      const npcIds = ["bellwick:osric", "bellwick:agnes", "bellwick:colm"];
      await giveOrder(shard, {
        npcIds,
        plans: visit("jetty"),
        startMs: at(23, 55),
        untilMs: at(50),
      });
      await waitForText(page, "#orders", "jetty");
      await scrubTo(page, at(19));
      await page.getByRole("switch", { name: "rain" }).check();

      for (const day of [1, 2, 3]) {
        await waitForSameCounts(fixture, formatTime((day - 1) * DAY_MS + at(19)), "--flag", "rain");
        for (const npc of ["agnes", "finn", "marta", "rowan", "ysolde"]) {
          await search(page, `bellwick:${npc}`);
          const span = day === 1 ? ["--until", "d2 00:00"] : wholeDay(day);
          await waitForAgreement(fixture, ...span, "--flag", "rain");
        }
        await press(page, "The day after");
      }
    },
  );
});
