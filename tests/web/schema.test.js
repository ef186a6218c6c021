// The schema and the loader are written apart. These tests fail when either changes alone.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "jsonc-parser";
import { errorsOf, isAboutQuotedNumber, isUnknownName } from "./support/loader.js";
import {
  combinations,
  everyType,
  lists,
  numbers,
  spellings,
  texts,
  times,
} from "./support/probes.js";
import { fieldsOf, mapWarp, meshLevel, sites, snippets, validate } from "./support/schema.js";
import { root } from "./support/shard.js";

const FAR_FROM_ANY_NAME = "qqqqqqqqqqqq";
const objects = sites.filter(({ hosts }) => hosts);
const brief = (value) => JSON.stringify(value).replace(/(?<=^.{120}).+/, (s) => `… +${s.length}`);
const isAllowed = (error) => isUnknownName(error) || isAboutQuotedNumber(error);

// Fails with the values at a site that only one of the schema and the loader accepts.
function assertAgreement({ path, put }, values) {
  const documents = values.map(put);
  const disagreements = errorsOf(documents).flatMap((errors, index) => {
    const valid = validate([documents[index]]);
    if (valid ? errors.every(isAllowed) : errors.length > 0) return [];
    const why = valid ? `the loader: ${errors}` : `the schema: ${validate.errors[0].message}`;
    return `${path} = ${brief(values[index])} is refused only by ${why}`;
  });
  assert.deepEqual(disagreements.slice(0, 5), []);
}

function assertBothAccept(cases) {
  const errors = errorsOf(cases.map(([, document]) => document));
  for (const [index, [path, document]] of cases.entries()) {
    assert.ok(validate(document), `${path}: ${brief(validate.errors)}`);
    assert.deepEqual(errors[index], [], `${path}: ${errors[index]}`);
  }
}

function assertLoaderExpects(path, document, names) {
  const [errors] = errorsOf([document]);
  const expected = errors.join("\n").match(/expected one of: (.*)\)/);
  assert.ok(expected, `${path}: the loader says ${brief(errors)}`);
  assert.deepEqual({ [path]: [...names].sort() }, { [path]: expected[1].split(", ").sort() });
  assert.ok(!validate(document), `${path}: the schema takes any name`);
}

function contentFiles(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith("."))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? contentFiles(path) : path.endsWith(".json") ? path : [];
    });
}

test("every kind has a definition and a snippet", () => {
  const kinds = sites.find(({ path }) => path === "kind").node.enum;
  assert.deepEqual(
    objects.map(({ path }) => path).filter((path) => !path.includes(".")),
    kinds,
  );
  assert.deepEqual(
    snippets.map(({ kind }) => kind),
    kinds,
  );
});

test("every field has a description", () => {
  const bare = objects.flatMap(({ path, node }) =>
    fieldsOf(node)
      .filter(([name, field]) => name !== "kind" && !field.description)
      .map(([name]) => `${path}.${name}`),
  );
  assert.deepEqual(bare, []);
});

test("every example and default loads", () => {
  assertBothAccept(
    sites.flatMap(({ path, node, sample, put }) =>
      [sample, ...(node.examples ?? []), ...("default" in node ? [node.default] : [])].map(
        (value) => [path, put(value)],
      ),
    ),
  );
});

test("each object has the loader's fields, and no others", () => {
  for (const { path, node, hosts, put } of objects) {
    const document = put({ ...hosts[0], [FAR_FROM_ANY_NAME]: 1 });
    assertLoaderExpects(path, document, Object.keys(node.properties));
  }
});

test("a level that names a mesh has the loader's fields for meshes", () => {
  const [keep] = meshLevel.examples;
  assert.ok(validate({ ...keep, ignored: ["Sky", { material: "Glass" }], max_step_m: 0.3 }));
  assert.ok(!validate({ ...keep, tile_mm: 1000 }));
  const document = { ...keep, [FAR_FROM_ANY_NAME]: 1 };
  assertLoaderExpects("level", document, Object.keys(meshLevel.properties));
});

test("a warp from a property of the map has the loader's fields", () => {
  const { put } = sites.find(({ path }) => path === "level.warps[0]");
  const [warp] = mapWarp.examples;
  assertBothAccept([["warp", put(warp)]]);
  const document = put({ ...warp, [FAR_FROM_ANY_NAME]: 1 });
  assertLoaderExpects("warp", document, Object.keys(mapWarp.properties));
});

test("each choice of words, and of kinds, is the loader's", () => {
  const choices = sites.filter(({ node }) => node.enum);
  assert.ok(choices.length > 1);
  for (const { path, node, put } of choices) {
    assertLoaderExpects(path, put(FAR_FROM_ANY_NAME), node.enum);
    assert.equal((node.enumDescriptions ?? node.enum).length, node.enum.length, path);
  }
});

test("both accept each keyword in any letter case", () => {
  const inDocuments = sites.filter(({ node, path }) => node.enum && path !== "kind");
  assertBothAccept([
    ...snippets.flatMap((each) => spellings(each.kind).map((kind) => [kind, { ...each, kind }])),
    ...inDocuments.flatMap(({ path, sample, put }) => spellings(sample).map((w) => [path, put(w)])),
  ]);
});

test("both accept each number in quotes", () => {
  const numeric = sites.filter(({ sample }) => typeof sample === "number");
  assert.ok(numeric.length > 50);
  assertBothAccept(numeric.map(({ path, sample, put }) => [path, put(String(sample))]));
});

test("both agree on the ways to write a time", () => {
  const timed = sites.filter(({ path }) => /\.(at|start|until)$|^flag\.from$/.test(path));
  assert.equal(timed.length, 6);
  for (const site of timed) assertAgreement(site, times);
});

test("each object may have fields that start with a dollar", () => {
  assertBothAccept(objects.map(({ path, hosts, put }) => [path, put({ ...hosts[0], $note: [1] })]));
});

test("both agree on which fields are required, which go together and which take data", () => {
  for (const site of objects) {
    const withData = everyType.map((data) => ({ ...site.hosts[0], data }));
    assertAgreement(site, [...combinations(site.node, site.hosts), ...withData]);
  }
});

for (const kind of new Set(sites.map(({ path }) => path.split(".")[0]))) {
  test(`both agree on the types, bounds and patterns in "${kind}"`, () => {
    for (const site of sites.filter(({ path }) => path.split(".")[0] === kind)) {
      const { node, sample } = site;
      const text = [sample, sample?.marker].find((value) => typeof value === "string");
      assertAgreement(site, [
        ...everyType,
        ...numbers(node),
        ...(Array.isArray(sample) ? lists(node, sample) : []),
        ...(text === undefined ? [] : texts(text)),
      ]);
    }
  });
}

for (const world of ["bellwick", "starter"]) {
  test(`the schema accepts worlds/${world}`, () => {
    const files = contentFiles(join(root, "worlds", world));
    assert.ok(files.length > 1);
    for (const file of files) {
      const faults = [];
      const content = parse(readFileSync(file, "utf8"), faults, { allowTrailingComma: true });
      assert.deepEqual(faults, [], file);
      assert.ok(validate(content), `${file}: ${JSON.stringify(validate.errors)}`);
    }
  });
}
