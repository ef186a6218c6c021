// Tiled itself converts tests/maps/yard among its formats, and each must give the same world.
// `./dev tiled-test` runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import { root, scratchFolder, serve, writeWorld } from "./support/shard.js";

const LEVEL = {
  kind: "level",
  id: "yard",
  blocked_layers: ["Walls"],
  blocked: [{ property: "solid" }, { collision_shapes: true }, { class: "wall" }],
  costs: [{ class: "mud", cost: 5 }],
};

// The attributes of <data>, and what shows that a JSON file has that encoding.
const ENCODINGS = {
  XML: ["", /"data":\[/],
  CSV: [' encoding="csv"', /"data":\[/],
  base64: [' encoding="base64"', /"compression":"",/],
  gzip: [' encoding="base64" compression="gzip"', /"compression":"gzip"/],
  zlib: [' encoding="base64" compression="zlib"', /"compression":"zlib"/],
  zstd: [' encoding="base64" compression="zstd"', /"compression":"zstd"/],
};

// A copy of the map, in a world whose level is `file`.
function worldWith(file) {
  const folder = writeWorld([
    { kind: "world", id: "t:yard", flags: ["curfew"] },
    { ...LEVEL, file },
  ]);
  cpSync(join(root, "tests/maps/yard"), folder, { recursive: true });
  return folder;
}

function edit(path, from, to) {
  const text = readFileSync(path, "utf8");
  assert.ok(text.includes(from), `${path} has ${from}`);
  writeFileSync(path, text.replace(from, to));
}

// Runs Tiled without the user's own settings, and returns the text of the file that it writes.
function tiled(folder, ...args) {
  const home = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home };
  execFileSync("tiled", args, { cwd: folder, env: { ...env, QT_QPA_PLATFORM: "offscreen" } });
  return readFileSync(join(folder, args.at(-1)), "utf8");
}

function convert(folder, file, ...flags) {
  const format = file.endsWith(".tmx") ? "tmx" : "json";
  const text = tiled(folder, ...flags, "--export-map", format, "yard.tmx", file);
  rmSync(join(folder, "yard.tmx"));
  return text;
}

// All that a shard says of the world's ground, markers, rooms and gates.
async function describe(folder) {
  const shard = await serve(folder);
  const world = {};
  try {
    for (const method of ["GetGround", "GetMap", "ListRooms", "ListWays"]) {
      const reply = await fetch(`${shard.url}/belfry.v1.WorldService/${method}`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: "{}",
      });
      world[method] = await reply.json();
      assert.ok(reply.ok, JSON.stringify(world[method]));
      delete world[method].version;
    }
  } finally {
    await shard.stop();
  }
  return world;
}

let original;
before(async () => {
  original = await describe(worldWith("yard.tmx"));
});

test("the map gives markers, a room, a gate and costs", () => {
  const ids = (items) => items.map((item) => item.id);
  assert.deepEqual(ids(original.GetMap.markers), ["bench", "well"]);
  assert.deepEqual(ids(original.ListRooms.rooms), ["porch"]);
  assert.equal(original.GetGround.gated[0].gateId, "wicket");
  assert.deepEqual(new Set(original.GetGround.costPercent), new Set([100, 500]));
});

test("one tile that is not flipped gives other ground", async () => {
  const folder = worldWith("yard.tmx");
  edit(join(folder, "yard.tmx"), "2147483652", "4");
  assert.notDeepEqual((await describe(folder)).GetGround, original.GetGround);
});

for (const [name, [attributes, inJson]] of Object.entries(ENCODINGS)) {
  for (const file of ["out.tmx", "out.tmj"]) {
    for (const infinite of [false, true]) {
      test(`${name} in ${infinite ? "an infinite" : "a finite"} ${file}`, async () => {
        const folder = worldWith(file);
        const source = join(folder, "yard.tmx");
        // Tiled has no flag for the encoding, but saves every layer in that of the last.
        edit(source, "</map>", `<layer width="10" height="6"><data${attributes}/></layer></map>`);
        if (infinite) edit(source, 'infinite="0"', 'infinite="1"');
        const text = convert(folder, file);
        if (file === "out.tmj") assert.match(text, inJson);
        else assert.deepEqual([...new Set(text.match(/<data[^/>]*/g))], [`<data${attributes}`]);
        assert.equal(text.includes("chunk"), infinite);
        assert.deepEqual(await describe(folder), original);
      });
    }
  }
}

for (const file of ["out.tmx", "out.tmj", "out.json"]) {
  test(`embedded tilesets and detached templates in ${file}`, async () => {
    const folder = worldWith(file);
    convert(folder, file, "--embed-tilesets", "--detach-templates", "--minimize");
    rmSync(join(folder, "parts"), { recursive: true });
    assert.deepEqual(await describe(folder), original);
  });
}

test("a tileset in JSON", async () => {
  const folder = worldWith("yard.tmx");
  tiled(folder, "--export-tileset", "json", "parts/stone.tsx", "parts/stone.tsj");
  rmSync(join(folder, "parts/stone.tsx"));
  for (const file of ["yard.tmx", "parts/crate.tx"]) edit(join(folder, file), ".tsx", ".tsj");
  assert.deepEqual(await describe(folder), original);
});
