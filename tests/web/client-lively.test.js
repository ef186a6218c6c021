// tests/system/lively_village.h describes the world.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { readNpc } from "../../web/belfry.js";
import { at, eventually, serveHamlet } from "./support/hamlet.js";
import { root } from "./support/shard.js";

const withTimeout = { timeout: 60_000 };
const world = join(root, "tests/support/lively_village");

async function watch(t, shard) {
  const heard = [];
  const onChange = ({ flags }) => heard.push(...flags.map(({ name, on }) => `${name} ${on}`));
  const view = shard.watch({ everything: {} }, { onChange });
  t.after(() => view.close());
  await eventually("the view is live", () => view.live);
  return { view, heard };
}

test("a view has the public flags, and tells of each change", withTimeout, async (t) => {
  const { shard, command, setClock } = await serveHamlet(t, { world });
  command("flag", "rain", "on");
  const { view, heard } = await watch(t, shard);
  assert.deepEqual([...view.publicFlags], ["rain"]);

  await setClock({ hour: 23 });
  await eventually("night falls", () => view.publicFlags.has("night"));
  await shard.call("DirectorService/SetFlags", { flags: [{ name: "night" }], reset: ["rain"] });
  await eventually("none is on", () => view.publicFlags.size === 0);
  assert.deepEqual(heard, ["rain true", "night true", "night false", "rain false"]);
});

test("a view that reconnects learns that no flag is on any more", withTimeout, async (t) => {
  const { shard, command, stop, replace } = await serveHamlet(t, { world });
  command("flag", "rain", "on");
  const { view, heard } = await watch(t, shard);
  await stop();
  await eventually("the view is lost", () => !view.live);
  assert.ok(view.publicFlags.has("rain"));
  await replace([{ kind: "world", id: "l:village" }]);
  await eventually("the view is back", () => view.live);
  assert.deepEqual(heard, ["rain true", "rain false"]);
});

test("an NPC says until when, whom it follows, and that it is away", withTimeout, async (t) => {
  const { shard, setClock } = await serveHamlet(t, { world });
  const { view } = await watch(t, shard);
  const [hal, ida] = ["l:hal", "l:ida"].map((id) => view.npcs.get(id).activity);
  assert.deepEqual([hal.untilMs, hal.leaderId, hal.away], [at(17), "", false]);
  assert.deepEqual([ida.untilMs, ida.leaderId, ida.mode], [undefined, "l:hal", "follow"]);

  await setClock({ hour: 13 });
  await eventually("the pedlar has gone", () => !view.npcs.has("l:pedlar"));
  const { npc } = await shard.call("WorldService/GetNpc", { npcId: "l:pedlar" });
  assert.equal(readNpc(npc).activity.away, true);
  const talk = shard.talk({ npcId: "l:pedlar", playerId: "ann", playerPosition: { xMm: -30_000 } });
  const refusal = await talk.catch((error) => error);
  assert.deepEqual(
    [refusal.reason, Number(refusal.metadata.retry_at_ms)],
    ["NPC_AWAY", at(32, 55)],
  );
});
