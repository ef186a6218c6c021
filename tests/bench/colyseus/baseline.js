// What @colyseus/schema takes for the benchmark's NPCs. It prints the result as JSON.
//
//   baseline.js memory COUNT      the heap bytes of one entity, among COUNT
//   baseline.js patches FILE      the bytes of the patches for what some players saw
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import process from "node:process";

import { Decoder, Encoder, schema, t } from "@colyseus/schema";

const Npc = schema({ x: t.float32(), y: t.float32(), state: t.uint8(), place: t.string() }, "Npc");
const Room = schema({ npcs: t.map(Npc) }, "Room");
Encoder.BUFFER_SIZE = 1 << 22;

function heapBytes() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

function memory(count) {
  const before = heapBytes();
  const room = new Room();
  const encoder = new Encoder(room);
  for (let i = 0; i < count; i++) {
    room.npcs.set(`bench:town_${i}`, new Npc({ x: i + 0.5, y: i + 0.5, state: 1, place: "home" }));
  }
  encoder.discardChanges();
  const bytes = (heapBytes() - before) / count;
  assert.equal(encoder.state.npcs.size, count);
  return { bytes };
}

// In metres.
function positionAt(walk, time) {
  const next = walk.findIndex((waypoint) => waypoint.time > time);
  const to = walk.at(next);
  const from = next > 0 ? walk[next - 1] : to;
  const share = from === to ? 0 : (time - from.time) / (to.time - from.time);
  return [(from.x + (to.x - from.x) * share) / 1000, (from.y + (to.y - from.y) * share) / 1000];
}

// A room that holds only what one player sees, which is the cheapest way to filter.
class Replay {
  room = new Room();
  encoder = new Encoder(this.room);
  decoder = new Decoder(new Room());
  walks = new Map();

  see({ id, state, place, walk }) {
    if (walk === undefined) {
      this.room.npcs.delete(id);
      this.walks.delete(id);
      return;
    }
    if (!this.room.npcs.has(id)) this.room.npcs.set(id, new Npc());
    Object.assign(this.room.npcs.get(id), { state, place });
    this.walks.set(id, walk);
  }

  patch(time) {
    let moves = 0;
    for (const [id, walk] of this.walks) {
      const npc = this.room.npcs.get(id);
      const [x, y] = positionAt(walk, time);
      if (x !== npc.x || y !== npc.y) moves++;
      Object.assign(npc, { x, y });
    }
    const bytes = this.encoder.encode();
    this.decoder.decode(bytes);
    this.encoder.discardChanges();
    return { bytes: bytes.length, moves };
  }

  check() {
    assert.equal(this.decoder.state.npcs.size, this.room.npcs.size);
    for (const [id, npc] of this.room.npcs) {
      assert.equal(this.decoder.state.npcs.get(id).x, Math.fround(npc.x));
    }
  }
}

function patches(file) {
  const { start, end, frame, players } = JSON.parse(readFileSync(file, "utf8"));
  const total = { bytes: 0, moves: 0 };
  for (const sightings of players) {
    const replay = new Replay();
    let next = 0;
    for (let time = start; time <= end; time += frame) {
      while (next < sightings.length && sightings[next].time <= time) replay.see(sightings[next++]);
      const { bytes, moves } = replay.patch(time);
      if (time === start) continue; // The snapshot counts for neither side.
      total.bytes += bytes;
      total.moves += moves;
    }
    replay.check();
  }
  return total;
}

const [command, argument] = process.argv.slice(2);
const result = command === "memory" ? memory(Number(argument)) : patches(argument);
process.stdout.write(`${JSON.stringify(result)}\n`);
