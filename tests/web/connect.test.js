// The HTTP port, as the official Connect client sees it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Code } from "@connectrpc/connect";
import { connect, endOf, errorInfoOf, readUntil, refusalOf, services } from "./support/api.js";
import { withTimeout, serveBakery, startRain, until } from "./support/bakery.js";

const everything = { area: { shape: { case: "everything", value: {} } } };
const synced = (message) => message.synced;

for (const format of ["JSON", "binary"]) {
  const shardTest = (name, run) =>
    test(`in ${format}, ${name}`, withTimeout, async (t) => {
      const shard = await serveBakery(t);
      const clients = connect(shard, format === "binary");
      const watchers = async () => (await clients.AdminService.getStatus({})).watcherCount;
      await run({ t, shard, clients, watchers, ...clients });
    });

  shardTest("a call is answered", async ({ WorldService }) => {
    const { npc } = await WorldService.getNpc({ npcId: "my:baker" });
    assert.equal(npc.name, "Zoë 🍞");
    assert.equal(npc.activity.position.xMm, 30000);
  });

  shardTest("a change is made, with 64-bit numbers intact", async (api) => {
    const time = { case: "timeMs", value: -123_456_789_012_345n };
    await api.DirectorService.setClock({ requestId: "far-back", time, paused: true });
    const { clock } = await api.WorldService.getClock({});
    assert.equal(clock.timeMs, time.value);
    assert.equal(clock.paused, true);
  });

  shardTest("calls made together each get their own answer", async ({ WorldService }) => {
    const ids = Array.from({ length: 20 }, (_, index) => `my:nobody_${index}_here`);
    const errors = await Promise.all(ids.map((npcId) => refusalOf(WorldService.getNpc({ npcId }))));
    assert.deepEqual(
      errors.map(({ rawMessage }) => rawMessage.match(/my:\w+/)[0]),
      ids,
    );
  });

  shardTest("a refusal has its code, its message and its reason", async ({ WorldService }) => {
    const error = await refusalOf(WorldService.getNpc({ npcId: "my:nobody" }));
    assert.equal(error.code, Code.NotFound);
    assert.match(error.rawMessage, /my:nobody/);
    const { domain, reason } = errorInfoOf(error);
    assert.deepEqual({ domain, reason }, { domain: "belfry", reason: "UNKNOWN_NPC" });
  });

  shardTest("a watch sees a change", async ({ WorldService, DirectorService }) => {
    const stream = WorldService.watch(everything);
    const [{ handle, npc }] = (await readUntil(stream, ({ entered }) => entered.length)).entered;
    assert.equal(npc.activity.place, "bakery");

    await DirectorService.setFlags(startRain);
    const [change] = (await readUntil(stream, ({ changed }) => changed.length)).changed;
    assert.equal(change.handle, handle);
    assert.equal(change.now.value.to, "cottage");
  });

  shardTest("a stream that is refused at once says why", async ({ WorldService, watchers }) => {
    const stream = WorldService.watch({ ...everything, positionsHz: 1000 });
    const error = await refusalOf(readUntil(stream, () => true));
    assert.equal(error.code, Code.InvalidArgument);
    assert.equal(errorInfoOf(error).reason, "INVALID_FIELD");
    assert.equal(errorInfoOf(error).metadata.field, "positions_hz");
    assert.equal(await watchers(), 0);
  });

  shardTest("a timeout ends a stream and frees its watcher", async (api) => {
    const error = await endOf(api.WorldService.watch(everything, { timeoutMs: 300 }));
    assert.equal(error.code, Code.DeadlineExceeded);
    await until(api.t, async () => (await api.watchers()) === 0);
  });

  shardTest("cancelling a stream frees its watcher, and no other", async (api) => {
    const cancel = new AbortController();
    const kept = api.WorldService.watch(everything);
    const cancelled = api.WorldService.watch(everything, { signal: cancel.signal });
    await readUntil(kept, synced);
    await readUntil(cancelled, synced);
    assert.equal(await api.watchers(), 2);

    cancel.abort();
    assert.equal((await endOf(cancelled)).code, Code.Canceled);
    await until(api.t, async () => (await api.watchers()) === 1);
    await api.DirectorService.setFlags(startRain);
    await readUntil(kept, ({ changed }) => changed.length);
  });

  shardTest("a clean stop ends streams as unavailable, and exits with 0", async (api) => {
    const streams = [api.WorldService.watch(everything), api.DirectorService.watchEvents({})];
    for (const stream of streams) await readUntil(stream, () => true);
    const [status, ...errors] = await Promise.all([api.shard.stop(), ...streams.map(endOf)]);
    assert.deepEqual(
      errors.map(({ code }) => Code[code]),
      ["Unavailable", "Unavailable"],
    );
    assert.equal(status, 0);
  });

  shardTest("every method of every service is reached", async ({ clients }) => {
    assert.ok(services.length >= 3);
    for (const method of services.flatMap(({ methods }) => methods)) {
      const call = clients[method.parent.name][method.localName]({});
      const answer = method.methodKind === "unary" ? call : readUntil(call, () => true);
      // An empty request may be refused, but by the method itself.
      await answer.catch((error) => {
        assert.notEqual(error.code, Code.Unimplemented, `${method}: ${error}`);
        assert.notEqual(errorInfoOf(error).reason, "BAD_HTTP_REQUEST", `${method}: ${error}`);
      });
    }
  });
}
