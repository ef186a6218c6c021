// `belfry init` and `belfry schema`, which output files that are embedded in the program.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "jsonc-parser";
import { schemaText } from "./support/schema.js";
import { belfry, root, scratchFolder } from "./support/shard.js";

// The bytes of every file, by its path in `folder`.
function contents(folder, under = "") {
  const parts = readdirSync(join(folder, under), { withFileTypes: true }).map((entry) => {
    const path = join(under, entry.name);
    if (entry.isDirectory()) return contents(folder, path);
    return { [path]: readFileSync(join(folder, path)) };
  });
  return Object.assign({}, ...parts);
}

function init(folder = join(scratchFolder(), "my town")) {
  const { status, stderr } = belfry("init", folder);
  assert.equal(status, 0, stderr);
  return folder;
}

test("schema prints the file in docs", () => {
  const { status, stdout } = belfry("schema");
  assert.equal(status, 0);
  assert.equal(stdout, schemaText);
});

test("init writes the starter world and the schema, in a new folder or an empty one", () => {
  const starter = contents(join(root, "worlds/starter"));
  assert.ok(starter["maps/tiles.png"].includes(0), "a file that is not text is among them");
  const expected = { ...starter, ".belfry/schema.json": Buffer.from(schemaText) };
  assert.deepEqual(contents(init()), expected);
  assert.deepEqual(contents(init(scratchFolder())), expected);
});

test("a new world passes a strict check", () => {
  const { status, stdout } = belfry("check", init(), "--strict", "--json");
  const { errors, warnings, world } = JSON.parse(stdout);
  assert.deepEqual([...errors, ...warnings], []);
  assert.equal(world.id, "my:town");
  assert.equal(status, 0);
});

test("a new world's editor settings lead to its schema", () => {
  const folder = init();
  const settings = parse(readFileSync(join(folder, ".vscode/settings.json"), "utf8"));
  assert.equal(readFileSync(join(folder, settings["json.schemas"][0].url), "utf8"), schemaText);
});

for (const name of ["world.json", "notes.txt"]) {
  test(`init refuses a folder that holds ${name}, and changes nothing`, () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, name), "mine");
    const { status, stderr } = belfry("init", folder);
    assert.equal(status, 2);
    assert.match(stderr, /empty/);
    assert.deepEqual(readdirSync(folder), [name]);
    assert.deepEqual(contents(folder), { [name]: Buffer.from("mine") });
  });
}
