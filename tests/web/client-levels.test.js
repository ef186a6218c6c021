import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Shard } from "../../web/belfry.js";
import { at, eventually, serveHamlet } from "./support/hamlet.js";
import { root, scratchFolder } from "./support/shard.js";

const withTimeout = { timeout: 60_000 };

// tests/support/walled_town.h has a plan of it.
async function serveWalledTown(t, editMap = (map) => map) {
  const world = scratchFolder();
  cpSync(join(root, "tests/support/walled_town"), world, { recursive: true });
  const map = join(world, "town.tmx");
  const edit = (change) => writeFileSync(map, change(readFileSync(map, "utf8")));
  edit(editMap);
  return { ...(await serveHamlet(t, { world })), world, edit };
}

// A client that asks for pages of `pageSize`, and awaits `afterPage` after each.
class SmallPages extends Shard {
  pageSize = 2;
  afterPage = () => {};

  async call(method, request, options) {
    const reply = await super.call(method, { ...request, pageSize: this.pageSize }, options);
    await this.afterPage();
    return reply;
  }
}

// For each thing to draw: its layer, the left of its rectangle in the picture, and where that
// rectangle's top left and bottom right corners lie.
function drawn({ sprites, layers }) {
  return layers.flatMap(({ name, sprites: indices, xMm, yMm }) =>
    Array.from(indices, (index, i) => {
      const { left, width, height, transform } = sprites[index];
      const [a, b, c, d] = transform;
      const end = [xMm[i] + a * width + c * height, yMm[i] + b * width + d * height];
      return `${name} ${left}: ${xMm[i]},${yMm[i]} to ${end.map(Math.round)}`;
    }),
  );
}

test("the ground and the tiles are the same in pages of any size", withTimeout, async (t) => {
  const { shard, url } = await serveWalledTown(t);
  const small = new SmallPages(url);
  const { version, levels } = await shard.levels();
  const ground = await shard.ground();
  assert.equal(ground.version, version);
  assert.equal(ground.vertices.length, 3 * levels[0].vertexCount);
  assert.equal(ground.triangles.length, 3 * levels[0].triangleCount);
  assert.deepEqual(new Set(ground.costs), new Set([100, 300]));
  assert.deepEqual([...ground.gated.keys()], ["north", "south"]);
  assert.deepEqual(await small.ground(), ground);
  assert.deepEqual(drawn(await small.tiles()), drawn(await shard.tiles()));
  assert.deepEqual(await small.ways(), await shard.ways());
});

test("a fetch that a reload interrupts starts again", withTimeout, async (t) => {
  const { shard, url, edit } = await serveWalledTown(t);
  const before = await shard.ground();
  const small = new SmallPages(url);
  small.afterPage = async () => {
    small.afterPage = () => {};
    edit((map) => map.replace("2147483650", "0"));
    await shard.call("AdminService/Reload");
  };
  const ground = await small.ground();
  assert.notEqual(ground.version, before.version);
  assert.deepEqual(ground, await shard.ground());
});

test("visible tiles, objects and images lie where Tiled shows them", withTimeout, async (t) => {
  const sky = `<imagelayer name="Sky" offsetx="8" offsety="16">
    <image source="art/sky.png" width="32" height="8"/></imagelayer></map>`;
  const { shard } = await serveWalledTown(t, (map) => map.replace("</map>", sky));
  const tiles = await shard.tiles();
  assert.deepEqual(drawn(tiles), [
    "Walls 16: 4000,-1000 to 5000,-2000",
    "Walls 16: 4000,-2000 to 5000,-3000",
    "Walls 16: 5000,-3000 to 4000,-4000",
    "Props 0: 6000,-1000 to 8000,-2000",
    "Sky 0: 500,-1000 to 2500,-1500",
  ]);
  assert.deepEqual([tiles.background, tiles.layers[0].opacity], ["#336633", 0.5]);
  assert.deepEqual(
    tiles.sprites.map(({ picture, file }) => `${picture} ${file}`),
    ["1 tiles.png", "1 tiles.png", "1 tiles.png", "0 sky.png"],
  );
});

test("the tile of an object that is a gate names it", withTimeout, async (t) => {
  const hatch = `<object id="4" name="hatch" type="gate" gid="1" x="16.5" y="32" width="32"
    height="16"><properties><property name="not_flags" value="siege"/></properties></object>`;
  const { shard } = await serveWalledTown(t, (map) => map.replace("</objectgroup>", hatch + "$&"));
  const { sprites, layers } = await shard.tiles();
  const gates = Array.from(layers.at(-1).sprites, (index) => sprites[index].gateId);
  assert.deepEqual(gates, [undefined, "hatch"]);
});

test("an isometric level says how to show it as the editor does", withTimeout, async (t) => {
  const { shard } = await serveWalledTown(t, (map) =>
    map.replace("orthogonal", "isometric").replace('tileheight="16"', 'tileheight="8"'),
  );
  const [{ editorTransform, hasTiles }] = (await shard.levels()).levels;
  const [a, b, c, d] = editorTransform;
  // Half a tile to the right and half a tile down is the next column.
  assert.deepEqual([hasTiles, 8 * a + 4 * c, 8 * b + 4 * d], [true, 1000, 0]);
});

test("a picture is null until its file is there", withTimeout, async (t) => {
  const { shard, world } = await serveWalledTown(t);
  const { sprites, version } = await shard.tiles();
  assert.equal(await shard.picture(sprites[0].picture, version), null);

  const file = Buffer.concat([Buffer.from("GIF89a"), Buffer.alloc(1_500_000, "\xff\0a", "latin1")]);
  writeFileSync(join(world, "tiles.png"), file);
  const picture = await shard.picture(sprites[0].picture, version);
  assert.equal(picture.type, "image/gif");
  assert.ok(file.equals(Buffer.from(await picture.arrayBuffer())));
});

test("a view says when to list the ways again, and routes follow them", withTimeout, async (t) => {
  const { shard } = await serveWalledTown(t);
  const changes = [];
  const view = shard.watch({ everything: {} }, { onChange: (change) => changes.push(change) });
  t.after(() => view.close());
  await eventually("the view is live", () => changes.length > 0);
  assert.equal(changes[0].waysChanged, false);

  const open = async (whatIf) => (await shard.ways(whatIf)).map((way) => way.open);
  const flags = [{ name: "curfew", on: true }];
  assert.deepEqual(await open({ flags, timeMs: at(30) + 0.25 }), [true, false, false]);
  assert.deepEqual(await open(), [true, true, true]);

  await shard.call("DirectorService/SetFlags", { flags });
  await eventually("a way has closed", () => changes.some((change) => change.waysChanged));
  const route = await shard.route({
    from: { xMm: 1500.2, yMm: -4500 },
    to: "hall",
    npcId: "t:ann",
  });
  assert.deepEqual([route.lengthMm, route.durationMs], [9602, 96_020]);
  assert.deepEqual(route.waypoints.at(-1), {
    position: { xMm: 0, yMm: 0, zMm: 0, space: "hall" },
    door: true,
    marker: "hall",
  });
  const [{ gate }] = route.closed;
  assert.deepEqual([gate.id, gate.dataJson, gate.outline.length], ["south", '{"bars":5}', 4]);
});
