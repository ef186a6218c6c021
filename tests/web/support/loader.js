// Validates many documents with the real content loader, in few runs of `belfry check`.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { snippets } from "./schema.js";
import { belfry, writeWorld } from "./shard.js";

// A world that defines everything that the schema's examples refer to.
const world = writeWorld([...snippets, { kind: "marker", id: "bakery", at_mm: [9000, 0] }]);
mkdirSync(join(world, "maps"));
writeFileSync(
  join(world, "maps/town.tmx"),
  `<map orientation="orthogonal" width="10" height="2" tilewidth="16" tileheight="16">
    <objectgroup name="Collision"><object x="80" y="0" width="16" height="16"/></objectgroup>
  </map>`,
);

// So that their errors fit in the megabyte that spawnSync keeps.
const MOST_IN_A_RUN = 1000;

// Errors that involve several values or documents, which JSON Schema cannot express.
const beyondSchema = new RegExp(
  [
    "is already defined",
    'only one "world"',
    "two entries start at",
    'needs an entry with no "when"',
    "already has a shift",
    'needs "homes?", as routine',
    "brings the world's crowds to",
    "too long to have a member's number",
    "mm from the origin",
    "road ends where it starts",
    "^this outline ",
    'marker needs "at_mm"',
    "overlaps room",
    "has no height",
    "is above",
    'is in both "flags" and',
    'as "days_per_season" is',
    "at most 24 hours after",
    "this entry (never repeats|would last start)",
    "with its repetitions",
    "a wanderer needs an area",
    'is already in "any_of"',
    "swap the two",
    "is not in room",
    "no marker leads into",
    "a loop of leaders",
    "a queue",
    "the clock sets flag",
    // These depend on a level's files.
    "^this level has no ",
    "^no tile (of this level has|with the id) ",
    "no level has a ",
    "both the ground of ",
    "has no tile map",
    "a gate is an area of a level",
    "cannot read this folder",
    "this folder has no ",
    "from the origin$",
    // And these on the meaning of a selector.
    "does not say (what it picks|where)",
    "unknown placeholder",
    "give each a selector",
    "door ends where it starts",
  ].join("|"),
);

// Nor can it compare a number in quotes with its bounds.
export const isAboutQuotedNumber = (message) =>
  / number .*from .*, not the text " ?\+?1(\.0|e0)? ?"$/.test(message);

// Returns each document's error messages, except those that a schema cannot express.
export function errorsOf(documents) {
  if (documents.length > MOST_IN_A_RUN) {
    const rest = documents.slice(MOST_IN_A_RUN);
    return [...errorsOf(documents.slice(0, MOST_IN_A_RUN)), ...errorsOf(rest)];
  }
  const lines = documents.map((document) => JSON.stringify(document));
  writeFileSync(join(world, "written.json"), `[${lines.join(",\n")}]`);
  const { status, signal, stdout, stderr } = belfry("check", world, "--json");
  assert.ok(status === 0 || status === 2, `check ended with ${signal ?? status}: ${stderr}`);
  const messages = documents.map(() => []);
  for (const { file, line, message } of JSON.parse(stdout).errors) {
    if (!file.endsWith("written.json") || beyondSchema.test(message)) continue;
    messages[line - 1].push(message);
  }
  return messages;
}

// A well-formed name may still be undefined in the world.
export const isUnknownName = (message) => /^no \w+ "/.test(message);
