// The inspector's levels: tiles, the walkable ground, ways that close, and storeys.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { coloursAt, findColour, outlineOf, search, waitForLevel } from "./support/browser.js";
import { at, eventually } from "./support/hamlet.js";
import {
  inspectorSuite,
  inspectorTest,
  near,
  press,
  scrubTo,
  waitForColour,
  waitForEqual,
  waitForText,
} from "./support/inspector.js";
import {
  COLOURS,
  commuter,
  CORNER,
  FLIP_DIAGONAL,
  FLIP_X,
  FLIP_Y,
  GRASS,
  HALF,
  level,
  navigationMesh,
  sparse,
  STONE,
  tiledMap,
  TREE,
  WHITE,
  writeLevels,
  YARD,
} from "./support/levels.js";

const BACKGROUND = "#map .background-layer";
const { grass, stone, red, blue, yellow, white, bark } = COLOURS;
const COTTAGE = { kind: "marker", id: "cottage", tile: [2, 6] };
const MILL = { kind: "marker", id: "mill", tile: [9, 6] };

// Finds the yard by its wall. Returns a function from its columns and rows to the window.
async function findYard(page) {
  await waitForLevel(page);
  const { x, y, width, height } = await outlineOf(page, stone);
  return (column, row) => ({ x: x + (column * width) / 12, y: y + (row * height) / 8 });
}

// Returns a function that gives the texts that the map draws in one frame.
async function recordLabels(page) {
  await page.evaluate(() => {
    const { prototype } = CanvasRenderingContext2D;
    const { fillText } = prototype;
    prototype.fillText = function (text, ...rest) {
      (window.labels ??= []).push(text);
      fillText.call(this, text, ...rest);
    };
  });
  return () =>
    page.evaluate(async () => {
      await new Promise(requestAnimationFrame);
      for (const key of ["ArrowLeft", "ArrowRight"]) {
        window.labels = [];
        document.getElementById("map").dispatchEvent(new KeyboardEvent("keydown", { key }));
        await new Promise(requestAnimationFrame);
      }
      return window.labels.sort();
    });
}

inspectorSuite("the inspector's levels", () => {
  const corners = { "2,1": CORNER, "3,1": CORNER + FLIP_X, "4,1": CORNER + FLIP_DIAGONAL + FLIP_Y };
  const garden = [
    ...YARD,
    { name: "Props", tileAt: sparse({ ...corners, "5,1": HALF, "7,2": TREE }) },
    { name: "Mist", opacity: 0.2, tileAt: sparse({ "2,3": WHITE }) },
    { name: "Dye", tintcolor: red, offsetx: 4, tileAt: sparse({ "4,3": WHITE }) },
    { name: "Notes", visible: false, tileAt: () => WHITE },
    { name: "Things", objects: [{ id: 1, gid: WHITE, x: 64, y: 32, width: 16, height: 8 }] },
  ];
  const costs = [{ layer: "Mist", cost: 4 }];
  const gardenWorld = () =>
    writeLevels([...commuter(), level("yard", { costs }), COTTAGE, MILL], {
      "yard.tmj": tiledMap(12, 8, garden),
    });

  inspectorTest(
    "draws a map as its editor does, and again after a reload",
    { world: gardenWorld() },
    async ({ page, shard, world }) => {
      const place = await findYard(page);
      const expected = [
        [2.25, 1.25, red],
        [2.75, 1.25, blue],
        [3.25, 1.25, blue],
        [3.75, 1.25, red],
        [4.25, 1.25, blue],
        [4.25, 1.75, red],
        [5.25, 1.5, grass],
        [5.75, 1.5, yellow],
        [7.5, 1.1, bark],
        [7.5, 2.9, bark],
        [7.5, 3.1, grass],
        [2.5, 3.5, "#339933"],
        [4.25, 3.5, grass],
        [5.25, 3.5, red],
        [8.1, 3.1, white],
        [9.9, 3.9, white],
      ];
      const points = expected.map(([column, row]) => place(column, row));
      assert.deepEqual(
        await coloursAt(page, points),
        expected.map(([, , colour]) => colour),
      );
      const { x, y } = place(0.1, 1.25);
      const acrossRow = Array.from({ length: place(11.9, 0).x - x }, (_, dx) => ({ x: x + dx, y }));
      const unblended = new Set([stone, grass, red, blue, yellow, bark]);
      assert.deepEqual(new Set(await coloursAt(page, acrossRow)), unblended);
      assert.ok(near(await findColour(page, "at_place"), place(2.5, 6.5), 3));

      const pillar = { name: "Walls", tileAt: sparse({ "6,4": STONE }) };
      writeFileSync(join(world, "yard.tmj"), tiledMap(12, 8, [...garden, pillar]));
      await shard.call("AdminService/Reload");
      await waitForEqual(() => coloursAt(page, [place(6.5, 4.5), points[0]]), [stone, red]);
    },
  );

  inspectorTest(
    "shows the walkable ground over the tiles, and in place of missing pictures",
    { world: gardenWorld() },
    async ({ page, world }) => {
      const place = await findYard(page);
      // The wall, the grass within the agent's radius of it, open grass, and costly ground.
      const points = [place(0.5, 4.5), place(1.1, 4.5), place(6.5, 4.5), place(2.5, 3.5)];
      const greens = async () => {
        await waitForLevel(page);
        return (await coloursAt(page, points)).map((colour) => parseInt(colour.slice(3, 5), 16));
      };
      const [wall, verge, open] = await greens();
      assert.equal(verge, open);
      await page.keyboard.press("g");
      await page.getByRole("button", { name: "Ground", pressed: true }).waitFor();
      const overlaid = await greens();
      assert.ok(overlaid[0] < wall / 2 && overlaid[1] < overlaid[2] / 1.5, `${overlaid}`);
      assert.deepEqual(await page.locator("#costs li").allTextContents(), ["×1", "×4"]);

      for (const picture of ["sheet.bmp", "tree.bmp"]) rmSync(join(world, picture));
      await page.reload();
      await waitForText(page, "#level-note", "Missing picture: sheet.bmp and 1 other");
      await waitForLevel(page);
      const drawn = await coloursAt(page, points);
      assert.deepEqual(drawn.slice(0, 3), ["background", "background", "ground"]);
      assert.ok(!drawn.slice(0, 3).includes(drawn[3]));
      assert.ok(await page.getByRole("button", { name: "Ground" }).isHidden());
    },
  );

  const fence = { name: "Walls", tileAt: (column, row) => column === 6 && row !== 3 && STONE };
  const portcullis = { id: 1, type: "gate", name: "portcullis", gid: WHITE, x: 48, y: 32 };
  const gated = [
    ...YARD,
    fence,
    { name: "Gates", objects: [{ ...portcullis, width: 8, height: 8 }] },
  ];
  const ways = [
    { kind: "gate", id: "portcullis", when: { not_flags: ["curfew"] } },
    { kind: "marker", id: "quay", tile: [9, 1] },
    { kind: "road", from: "mill", to: "quay", when: { weekdays: ["tue"] } },
  ];
  inspectorTest(
    "opens and shuts ways as flags and days change, and says who is stranded",
    {
      world: writeLevels([...commuter(), level("yard"), COTTAGE, MILL, ...ways], {
        "yard.tmj": tiledMap(12, 8, gated),
      }),
    },
    async ({ page, setClock }) => {
      const place = await findYard(page);
      const labels = await recordLabels(page);
      const listed = () => page.locator("#ways li").allTextContents();
      const gateColours = async () => {
        const { x, y } = place(6.2, 3.2);
        const points = Array.from({ length: 12 }, (_, dx) => ({ x: x + dx, y }));
        return [...new Set(await coloursAt(page, points))].sort();
      };
      await waitForEqual(listed, ["portcullis open", "mill – quay shut"]);
      await waitForEqual(gateColours, [grass]);
      await waitForColour(page, "shut", ({ x }) => Math.abs(x - place(9.5, 0).x) < 2, BACKGROUND);

      await setClock({ timeMs: at(9) });
      await page.getByRole("switch", { name: "curfew" }).click();
      await waitForEqual(gateColours, [white, "shut"]);
      assert.ok((await labels()).includes("portcullis: shut"));
      await setClock({ timeMs: at(19), step: "STEP_RUN" });
      await search(page, "mabel");
      await waitForText(page, "#npc-activity", "Stranded, with no open way to cottage");
      await waitForText(page, "#explanation h4", "Closed ways");
      await waitForText(page, "#explanation .verdicts .failed", "portcullis");

      await page.getByRole("button", { name: "The day after" }).click();
      await scrubTo(page, at(12));
      await waitForEqual(listed, ["portcullis shut", "mill – quay open"]);
      await page.getByRole("switch", { name: "curfew" }).click();
      await waitForEqual(listed, ["portcullis open", "mill – quay open"]);
      await press(page, "Back to live");
      await waitForEqual(listed, ["portcullis shut", "mill – quay shut"]);
    },
  );

  const floor =
    (west, east, z, zEast = z) =>
    (south, north) => [
      [west, south, z],
      [east, south, zEast],
      [east, north, zEast],
      [west, north, z],
    ];
  // A hall, and a stair from its south-west corner to a loft over its east end.
  const house = [
    floor(0, 20, 0)(2, 10),
    floor(0, 4, 0)(0, 2),
    floor(4, 10, 0, 3)(0, 1),
    floor(10, 20, 3)(0, 10),
  ];
  const houseDocuments = [
    { kind: "level", id: "house", file: "house.obj", navmesh: true },
    { kind: "marker", id: "cottage", at_mm: [15_000, 8000, 0] },
    { kind: "marker", id: "mill", at_mm: [15_000, 5000, 3000] },
  ];
  inspectorTest(
    "shows one storey at a time, and follows an NPC upstairs",
    {
      world: writeLevels([...commuter(), ...houseDocuments], {
        "house.obj": navigationMesh(house),
      }),
    },
    async ({ page, setClock }) => {
      const storey = page.getByRole("combobox", { name: "Storey" });
      const labels = await recordLabels(page);
      await waitForLevel(page);
      assert.deepEqual(await storey.locator("option").allTextContents(), [
        "storey 2, 3 m",
        "storey 1, 0 m",
      ]);
      const hall = await outlineOf(page, "ground");
      assert.deepEqual(await labels(), ["Mabel", "cottage"]);

      await page.locator("#map").press("PageUp");
      await waitForEqual(labels, ["mill"]);
      await waitForLevel(page);
      const loft = await outlineOf(page, "ground");
      assert.ok(near(loft, { x: hall.x + hall.width / 2, y: hall.y }, 4));
      assert.equal(await findColour(page, "at_place"), null);

      await search(page, "mabel");
      await press(page, "Follow");
      await waitForEqual(() => storey.inputValue(), "0");
      await setClock({ timeMs: at(8), step: "STEP_RUN" });
      await waitForEqual(() => storey.inputValue(), "1");
      await waitForColour(page, "at_place");
    },
  );

  const doors = [2, 3, 4].map((row) => ({ tile: [1, row], to_map: "cellar", to_tile: [1, row] }));
  const spaces = [
    level("yard", { doors }),
    level("cellar", { space: "cellar" }),
    level("field", { space: "field" }),
  ];
  const isometric = { orientation: "isometric", tilewidth: 8, tileheight: 4 };
  const posts = { name: "Walls", tileAt: sparse({ "0,0": STONE, "11,0": CORNER, "11,7": GRASS }) };
  inspectorTest(
    "labels a row of doors once, and shows a bare isometric level as its editor does",
    {
      world: writeLevels([...commuter(), ...spaces, COTTAGE, MILL], {
        "yard.tmj": tiledMap(12, 8, YARD),
        "cellar.tmj": tiledMap(12, 8, YARD),
        "field.tmj": tiledMap(12, 8, [posts], isometric),
      }),
    },
    async ({ page }) => {
      const labels = await recordLabels(page);
      assert.deepEqual(await labels(), ["Mabel", "cellar", "cottage", "mill"]);

      await page.getByLabel("Space").selectOption("field");
      await eventually("the field is drawn", () => findColour(page, red, BACKGROUND));
      await waitForLevel(page);
      const [top, right, bottom] = await Promise.all(
        [stone, blue, grass].map((colour) => outlineOf(page, colour)),
      );
      const inTiles = ({ x, y }) =>
        [x - top.x, y - top.y].map((px) => Math.round((4 * px) / top.width) / 4);
      assert.ok(Math.abs(top.width - top.height) <= 1);
      assert.deepEqual(
        [inTiles(right), inTiles(bottom)],
        [
          [5.5, 2.75],
          [2, 4.5],
        ],
      );
    },
  );
});
