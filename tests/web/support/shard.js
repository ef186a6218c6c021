// Runs the built program on temporary worlds and databases.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
const program = process.env.PROGRAM_UNDER_TEST ?? join(root, "build/belfry");
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("BELFRY_")),
);

const folders = [];
const children = [];
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "belfry-")));
  return folders.at(-1);
}

export function writeWorld(documents) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "world.json"), JSON.stringify(documents, null, 1));
  return folder;
}

// Runs a command to its end, and returns its status, stdout and stderr.
export function belfry(...args) {
  const result = spawnSync(program, args, { env, encoding: "utf8" });
  if (result.error) throw result.error;
  return result;
}

// Starts a shard on free loopback ports. `stop` must be called. To restart a shard, pass its `http`
// and `db`.
export async function serve(world, { flags = [], http = "127.0.0.1:0", db } = {}) {
  db ??= join(scratchFolder(), "shard.db");
  const args = ["serve", world, "--db", db, "--listen", "127.0.0.1:0", "--http", http, ...flags];
  const child = spawn(program, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  children.push(child);
  const exited = once(child, "close");
  let log = "";
  await new Promise((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (text) => {
      log += text;
      if (/ serving .* on \S+\n/.test(log)) resolve();
    });
    exited.then(() => reject(new Error(`the shard did not start:\n${log}`)), reject);
  });
  const [, url, address] = log.match(/HTTP on (https?:\/\/([^/]+))\//);
  return {
    db,
    http: address,
    url,
    grpc: log.match(/ serving .* on (\S+)\n/)[1],
    pid: child.pid,
    // Returns the exit status.
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
