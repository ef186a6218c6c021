import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { facingAt, positionAt, readNpc, Shard, SmoothClock } from "../../web/belfry.js";
import { city } from "./support/crowd.js";
import { at, eventually, MILLER, serveHamlet } from "./support/hamlet.js";

const withTimeout = { timeout: 60_000 };
const atCottage = { npcId: MILLER, playerId: "ann", playerPosition: { xMm: -100_000 } };

async function watch(t, shard, area = { everything: {} }, options = {}) {
  const changes = [];
  const view = shard.watch(area, { onChange: (change) => changes.push(change), ...options });
  t.after(() => view.close());
  await eventually("the view is live", () => view.live);
  return { view, changes };
}

// A fake shard for failure cases. `answer` gets each response and the requests so far.
async function fakeShard(t, answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    requests.push({ headers: request.headers, body: Buffer.concat(chunks) });
    answer(response, requests);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

function envelope(message, flags = 0) {
  const json = Buffer.from(JSON.stringify(message));
  const head = Buffer.from([flags, 0, 0, 0, 0]);
  head.writeUInt32BE(json.length, 1);
  return Buffer.concat([head, json]);
}

test("a refusal has its code, reason and metadata", withTimeout, async (t) => {
  const { shard } = await serveHamlet(t);
  await assert.rejects(shard.call("WorldService/GetNpc", { npcId: "my:nobody" }), {
    name: "ShardError",
    code: "not_found",
    reason: "UNKNOWN_NPC",
    message: /my:nobody/,
  });
  await assert.rejects(shard.call("DirectorService/SetClock", { rate: -1 }), {
    reason: "INVALID_FIELD",
    metadata: { field: "rate" },
  });
  await assert.rejects(shard.stream("WorldService/Watch").next(), { code: "invalid_argument" });
});

test("a list is gathered from all its pages", withTimeout, async (t) => {
  const { shard } = await serveHamlet(t);
  const markers = await shard.list("WorldService/GetMap", "markers", { pageSize: 2 });
  assert.deepEqual(
    markers.map(({ id }) => id),
    ["bar", "cellar", "cottage", "inn-door", "mill"],
  );
});

test("a retry has the same request id, and fresh headers", withTimeout, async (t) => {
  const { url, requests } = await fakeShard(t, (response, { length }) => {
    if (length === 1) response.destroy();
    else if (length === 2) response.writeHead(502).end("<h1>Bad gateway</h1>");
    else response.end('{"changed": true}');
  });
  let tokens = 0;
  const headers = async () => ({ authorization: `Bearer ${++tokens}` });
  const shard = new Shard(url, { headers, retryMs: 30_000 });
  assert.deepEqual(await shard.call("DirectorService/SetFlags"), { changed: true });
  await shard.call("DirectorService/SetFlags");

  const ids = requests.map(({ body }) => JSON.parse(body).requestId);
  assert.deepEqual(
    ids.map((id) => id === ids[0]),
    [true, true, true, false],
  );
  assert.equal(requests[2].headers.authorization, "Bearer 3");
});

test("a call ends when it is aborted or unanswered", withTimeout, async (t) => {
  const shard = new Shard((await fakeShard(t, () => {})).url);
  const ask = (options) => shard.call("WorldService/GetClock", {}, options);
  await assert.rejects(ask({ timeoutMs: 20 }), { code: "deadline_exceeded" });
  await assert.rejects(ask({ signal: AbortSignal.timeout(20) }), { name: "TimeoutError" });
});

test("a stream's messages are whole however its bytes are cut", withTimeout, async (t) => {
  const sent = [{ name: "Zoë 🍞" }, {}];
  const end = envelope({ error: { code: "unavailable", message: "stopping" } }, 2);
  const { url } = await fakeShard(t, async (response) => {
    for (const byte of Buffer.concat([...sent.map((message) => envelope(message)), end])) {
      await new Promise((resolve) => response.write(Buffer.of(byte), resolve));
    }
    response.end();
  });
  const heard = [];
  await assert.rejects(async () => {
    for await (const message of new Shard(url).stream("WorldService/Watch")) heard.push(message);
  }, /stopping/);
  assert.deepEqual(heard, sent);
});

test("a view puts walkers where the shard does, through doors too", withTimeout, async (t) => {
  const { shard, setClock } = await serveHamlet(t);
  const { view } = await watch(t, shard);
  const plans = [
    { mode: "MODE_VISIT", places: [{ marker: "cellar", offset: { xMm: 777, zMm: -900 } }] },
  ];
  await shard.call("DirectorService/GiveOrder", { order: { npcIds: [MILLER], plans } });
  const { activity } = await eventually("she sets off", () => {
    const miller = view.npcs.get(MILLER);
    return miller.activity.state === "walking" && miller;
  });

  const spaces = new Set();
  for (let timeMs = at(6) + 1; timeMs < activity.walk.at(-1).timeMs; timeMs += 23_457) {
    await setClock({ timeMs });
    const told = readNpc((await shard.call("WorldService/GetNpc", { npcId: MILLER })).npc).activity;
    assert.deepEqual(positionAt(activity, timeMs), told.position);
    assert.equal(facingAt(activity, timeMs), told.facingDeg);
    spaces.add(told.position.space);
  }
  assert.deepEqual([...spaces], ["", "inn"]);
});

// At each of these times, a compact view must have what a plain one has.
async function compareCompactView(t, { shard, setClock }, times) {
  const { view: plain } = await watch(t, shard);
  const { view: compact } = await watch(t, shard, { everything: {} }, { compact: true });
  const statesOf = (view) =>
    [...view.npcs.values()]
      .map(({ activity, ...npc }) => {
        const position = positionAt(activity, view.now());
        return { ...npc, activity: { ...activity, position, walk: activity.walk.slice(-1) } };
      })
      .sort((a, b) => a.id.localeCompare(b.id));
  let walkers = 0;
  for (const timeMs of times) {
    await setClock({ timeMs });
    await eventually(`they agree at ${timeMs}`, () => {
      const inStep = plain.now() === timeMs && compact.now() === timeMs;
      return inStep && isDeepStrictEqual(statesOf(compact), statesOf(plain));
    });
    walkers += statesOf(compact).filter(({ activity }) => activity.walk.length > 0).length;
  }
  assert.ok(walkers > 0);
}

test("a compact view has a crowd as a plain one does", withTimeout, async (t) => {
  const times = Array.from({ length: 8 }, (_, i) => at(9) + (i + 1) * 1_234_567);
  await compareCompactView(t, await serveHamlet(t, { documents: city(300) }), times);
});

test("a compact view follows a walk through doors", withTimeout, async (t) => {
  const hamlet = await serveHamlet(t);
  const plans = [{ mode: "MODE_VISIT", places: [{ marker: "cellar", offset: { zMm: -900 } }] }];
  await hamlet.shard.call("DirectorService/GiveOrder", { order: { npcIds: [MILLER], plans } });
  const times = Array.from({ length: 20 }, (_, i) => at(6) + (i + 1) * 61_234);
  await compareCompactView(t, hamlet, times);
});

test("a snapshot and a jump each come as one change", withTimeout, async (t) => {
  const { shard, setClock } = await serveHamlet(t, { documents: city(2500) });
  const { view, changes } = await watch(t, shard);
  assert.equal(changes[0].entered.length, 2500);
  await setClock({ timeMs: at(15) });
  const jump = await eventually("the view jumps", () => changes.find(({ jumped }) => jumped));
  assert.ok(jump.changed.length > 2000);
  assert.equal(view.now(), at(15));
});

test("a view moves, and outlives an area that is refused", withTimeout, async (t) => {
  const { shard } = await serveHamlet(t);
  const around = (center, radiusMm = 20_000) => ({ circle: { center, radiusMm } });
  const { view, changes } = await watch(t, shard, around({ xMm: -100_000 }));
  assert.deepEqual([...view.npcs.keys()], [MILLER]);

  view.move(around({}, -1));
  await eventually("the move is refused", () => view.error?.reason === "INVALID_FIELD");
  view.move(around({ space: "inn" }));
  await eventually("it has moved", () => view.npcs.size === 2 && view.error === null);
  assert.deepEqual([...view.npcs.keys()].sort(), ["my:olly", "my:pip"]);
  assert.deepEqual(
    changes.flatMap(({ left }) => left.map(({ id }) => id)),
    [MILLER],
  );
});

test("fractions of a millimetre are rounded", withTimeout, async (t) => {
  const { shard } = await serveHamlet(t);
  const center = { xMm: -100_000.5, yMm: 0.25, zMm: 1e-9 };
  const { view } = await watch(t, shard, { circle: { center, radiusMm: 999.9 } });
  assert.deepEqual([...view.npcs.keys()], [MILLER]);
  const talk = await shard.talk({ ...atCottage, playerPosition: center });
  assert.equal(await talk.end(), "released");

  const corner = (mm) => ({ xMm: mm, yMm: mm, space: "inn" });
  view.move({ box: { min: corner(-0.5), max: corner(9000.5) } });
  await eventually("it has moved", () => view.npcs.size === 2);
  await assert.rejects(shard.talk({ ...atCottage, playerPosition: { xMm: NaN } }), {
    code: "invalid_argument",
  });
});

test("a view sends no move to where it is", withTimeout, async (t) => {
  const { url, requests } = await fakeShard(t, (response, { length }) => {
    if (length === 1) response.write(envelope({ watchId: "w", clock: {}, synced: true }));
    else response.end("{}");
  });
  const center = { xMm: 1000 };
  const area = { circle: { center, radiusMm: 500 } };
  const { view } = await watch(t, new Shard(url), area);
  for (const xMm of [1000, 1000.2, 2000]) {
    center.xMm = xMm;
    view.move(area);
  }
  await eventually("it has moved", () => requests.length > 1);
  assert.equal(JSON.parse(requests[1].body).area.circle.center.xMm, 2000);
});

test("a view keeps its NPCs while the shard is away, then catches up", withTimeout, async (t) => {
  const { shard, stop, restart } = await serveHamlet(t);
  const { view, changes } = await watch(t, shard);
  await stop();
  await eventually("the shard is lost", () => !view.live);
  assert.equal(view.error.code, "unavailable");
  assert.equal(view.npcs.size, 3);

  await restart();
  await shard.call("DirectorService/RemoveNpcs", { npcIds: ["my:pip"] });
  await eventually("it has caught up", () => view.live && view.npcs.size === 2);
  assert.equal(view.error, null);
  assert.ok(!changes.some(({ mapChanged }) => mapChanged));
  assert.equal(changes.flatMap(({ entered }) => entered).length, 3);
});

test("a reconnection reports only what has really changed", withTimeout, async (t) => {
  const { shard, stop, restart } = await serveHamlet(t);
  const order = (npcId, marker) => {
    const plans = [{ mode: "MODE_VISIT", places: [{ marker }] }];
    return shard.call("DirectorService/GiveOrder", { order: { npcIds: [npcId], plans } });
  };
  await order(MILLER, "mill");
  await shard.call("DirectorService/SetClock", { advanceMs: 60_000 });
  const { view, changes } = await watch(t, shard);
  assert.equal(view.npcs.get(MILLER).activity.state, "walking");
  const scenes = [];
  const onChange = (scene) => scenes.push(scene);
  const scene = shard.watchScene({ playerId: "ann", position: { space: "inn" } }, { onChange });
  t.after(() => scene.close());
  const errors = [];
  const events = shard.events({}, { onError: (error) => errors.push(error.code) });
  t.after(() => events.return());
  await events.next();
  await eventually("the scene is live", () => scene.live);

  await stop();
  const afterRestart = events.next();
  await eventually("all have lost it", () => !view.live && !scene.live && errors.length > 0);
  await restart();
  await eventually("both are back", () => view.live && scene.live);
  assert.equal((await afterRestart).value.gap, "GAP_RESTARTED");
  assert.deepEqual(
    changes.flatMap(({ changed }) => changed),
    [],
  );
  assert.equal(scenes.length, 1);

  scene.move({ xMm: 9_000_000.5 });
  await eventually("the scene has moved", () => scenes.length === 2 && !scene.scene.members);
});

test("a reconnection reports an NPC and a map that changed", withTimeout, async (t) => {
  const { url } = await fakeShard(t, (response, { length }) => {
    const at = (id, place) => ({ npc: { id, activity: { place } } });
    const entered = [at("a", "inn"), { handle: 1, ...at("b", length === 1 ? "inn" : "mill") }];
    response.write(
      envelope({ watchId: "w", clock: {}, entered, synced: true, mapVersion: `${length}` }),
    );
    if (length === 1) response.end();
  });
  const changes = [];
  const view = new Shard(url).watch({ everything: {} }, { onChange: (all) => changes.push(all) });
  t.after(() => view.close());
  await eventually("it is back", () => changes.length === 2);
  assert.deepEqual(
    changes[1].changed.map(({ id }) => id),
    ["b"],
  );
  assert.deepEqual(
    changes.map(({ mapChanged }) => mapChanged),
    [false, true],
  );
});

test("the pause between reconnections grows to a cap, with jitter", withTimeout, async (t) => {
  const { url } = await fakeShard(t, (response) => response.writeHead(503).end());
  // Notes each pause of the client, and skips it.
  const pauses = [];
  const realSetTimeout = setTimeout;
  t.mock.method(globalThis, "setTimeout", (callback, ms, ...rest) => {
    const isPause = /at sleep .*belfry\.js/.test(new Error().stack);
    if (isPause) pauses.push(ms);
    return realSetTimeout(callback, isPause ? 0 : ms, ...rest);
  });
  const view = new Shard(url).watch({ everything: {} });
  t.after(() => view.close());
  await eventually("it has tried often", () => pauses.length >= 8);
  [250, 500, 1000, 2000, 4000, 5000, 5000, 5000].forEach((most, i) =>
    assert.ok(pauses[i] >= most / 2 && pauses[i] <= most, `${pauses}`),
  );
  assert.notEqual(pauses[6], pauses[7]);
});

test("a view takes silence for a loss, and watches again", withTimeout, async (t) => {
  const { url, requests } = await fakeShard(t, (response) =>
    response.write(envelope({ watchId: "w", clock: { rate: 60 }, synced: true })),
  );
  const errors = [];
  const options = { stallMs: 200, onError: (error) => errors.push(error.code) };
  const view = new Shard(url).watch({ everything: {} }, options);
  t.after(() => view.close());
  await eventually("it watches again", () => requests.length > 1);
  assert.equal(errors[0], "deadline_exceeded");
});

test("a talk outlasts its lease, and says why it ended", withTimeout, async (t) => {
  const { shard } = await serveHamlet(t, { flags: ["--talk-lease-seconds", "2"] });
  const talks = () => shard.list("AdminService/ListTalks", "talks");
  const talk = await shard.talk(atCottage);
  await eventually("the first lease is over", async () => (await talks())[0].ageMs > 2200);
  assert.ok(talk.active);
  assert.equal(await talk.end(), "released");
  assert.deepEqual(await talks(), []);

  const second = await shard.talk(atCottage);
  await shard.call("DirectorService/BreakTalks", { playerId: "ann" });
  assert.equal(await second.ended, "broken");
  assert.ok(!second.active);
});

test("the clock bends to a late reading, steps at a jump and stops when lost", () => {
  const reading = (timeMs, more) => ({ timeMs, rate: 60, paused: false, generation: 0, ...more });
  const clock = new SmoothClock();
  assert.equal(clock.take(reading(0), 0), false);
  assert.equal(clock.timeAt(1000), 60_000);

  clock.take(reading(54_000), 1000);
  assert.equal(clock.timeAt(1000), 60_000);
  assert.equal(clock.timeAt(2000), 117_000);
  assert.equal(clock.timeAt(4000), 234_000);

  assert.equal(clock.take(reading(5, { generation: 1 }), 4000), true);
  clock.lose(4000);
  assert.equal(clock.timeAt(60_000), 120_005);

  clock.take(reading(100_000, { generation: 1, paused: true }), 60_000, true);
  assert.equal(clock.timeAt(70_000), 100_000);
});
