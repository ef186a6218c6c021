// The content schema: its validator, and a walk over every value that it describes.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { root } from "./shard.js";

export const schemaText = readFileSync(join(root, "docs/content.schema.json"), "utf8");
const schema = JSON.parse(schemaText);

// What VS Code adds to JSON Schema. Any other unknown keyword fails to compile.
const keywords = [
  "allowComments",
  "allowTrailingCommas",
  "defaultSnippets",
  "enumDescriptions",
  "errorMessage",
  "patternErrorMessage",
];
export const validate = new Ajv({ keywords, strictTypes: false, strictTuples: false }).compile(
  schema,
);

// One small document of each kind.
export const snippets = schema.definitions.document.defaultSnippets.map(({ body }) => body);

// The clean form of a value comes first in an `anyOf`, before other spellings and null.
function resolve({ $ref, anyOf, ...node }) {
  if (anyOf) return { ...resolve(anyOf[0]), ...node };
  return $ref ? { ...resolve(schema.definitions[$ref.split("/").at(-1)]), ...node } : node;
}

// The type of the clean form.
export const typeOf = (node) => [node.type].flat()[0];

// The least and the greatest number, which may themselves be left out.
export const boundsOf = (node) => [
  node.minimum ?? node.exclusiveMinimum,
  node.maximum ?? node.exclusiveMaximum,
];

export function fieldsOf(node) {
  return Object.entries(node.properties).map(([name, field]) => [name, resolve(field)]);
}

// A value that fits `node`, if the schema has one to offer.
export function sampleOf(node) {
  if (node.items) {
    const item = sampleOf(resolve([node.items].flat()[0]));
    return node.examples?.[0] ?? Array(node.minItems ?? 1).fill(item);
  }
  if (typeOf(node) === "boolean") return true;
  const [least, most] = boundsOf(node);
  if (most !== undefined) return Math.min(Math.max(Math.ceil(least), 1), Math.floor(most));
  return node.examples?.[0] ?? node.enum?.[0] ?? node.const ?? node.default;
}

// A site is somewhere a value may stand: its `path`, its schema `node`, a `sample` that fits, and
// `put`, which gives a whole document with another value there. An object's site also has `hosts`,
// its examples. An object that may stand in several places is entered at the first.
function* walk(path, node, sample, put, entered) {
  const hosts = node.properties && (node.examples ?? [sample]);
  const enter = hosts && !entered.has(node.properties);
  yield { path, node, sample, put, hosts: enter ? hosts : undefined };

  if (enter) {
    entered.add(node.properties);
    for (const [name, field] of fieldsOf(node)) {
      if (name === "kind") continue;
      // A length in metres takes the place of the same in millimetres.
      const inMillimetres = name.replace(/_m(?=_|$)/, "_mm");
      const host = { ...(hosts.find((example) => inMillimetres in example) ?? hosts[0]) };
      const fieldSample = host[inMillimetres] ?? sampleOf(field);
      if (name !== inMillimetres) delete host[inMillimetres];
      const putField = (value) => put({ ...host, [name]: value });
      yield* walk(`${path}.${name}`, field, fieldSample, putField, entered);
    }
  }
  for (const [index, item] of [node.items ?? []].flat().map(resolve).entries()) {
    const putItem = (value) => put(Object.assign([...sample], { [index]: value }));
    const itemSample = item.properties ? sampleOf(item) : (sample[index] ?? sampleOf(item));
    yield* walk(`${path}[${index}]`, item, itemSample, putItem, entered);
  }
}

function allSites() {
  const { properties, allOf } = schema.definitions.document;
  const putKind = (kind) => ({ ...snippets[1], kind });
  const sites = [
    { path: "kind", node: resolve(properties.kind), sample: snippets[1].kind, put: putKind },
  ];
  const entered = new Set();
  for (const { then } of allOf) {
    const node = resolve(then);
    const kind = then.$ref.split("/").at(-1);
    const snippet = snippets.find((document) => document.kind === kind);
    if (!snippet) continue;
    sites.push(...walk(kind, node, snippet, (document) => document, entered));
  }
  return sites;
}

// The second forms of a level and of a warp, which the walk does not enter.
export const { meshLevel, mapWarp } = schema.definitions;

export const sites = allSites();
