// The API's descriptors, compiled from proto/, and the official Connect client for them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { root, scratchFolder } from "./shard.js";

// Where the build found google/rpc.
function googleApisFolder() {
  if (process.env.GOOGLEAPIS_PROTO_DIR) return process.env.GOOGLEAPIS_PROTO_DIR;
  const beside = join(process.env.PROGRAM_UNDER_TEST ?? "", "../CMakeCache.txt");
  const cache = existsSync(beside) ? beside : join(root, "build/CMakeCache.txt");
  return readFileSync(cache, "utf8").match(/^GOOGLEAPIS_PROTO_DIR:\w+=(.*)$/m)[1];
}

function compile() {
  const set = join(scratchFolder(), "api.pb");
  execFileSync("protoc", [
    `--descriptor_set_out=${set}`,
    "--include_imports",
    `--proto_path=${join(root, "proto")}`,
    `--proto_path=${googleApisFolder()}`,
    "google/rpc/error_details.proto",
    ...readdirSync(join(root, "proto/belfry/v1"))
      .filter((name) => name.endsWith(".proto"))
      .map((name) => `belfry/v1/${name}`),
  ]);
  return createFileRegistry(fromBinary(FileDescriptorSetSchema, readFileSync(set)));
}

export const registry = compile();
export const services = [...registry].filter(({ kind }) => kind === "service");

// A client for each service, such as `WorldService`.
export function connect({ url }, useBinaryFormat) {
  const transport = createConnectTransport({ baseUrl: url, useBinaryFormat });
  return Object.fromEntries(
    services.map((service) => [service.name, createClient(service, transport)]),
  );
}

// Returns the error of a call that must fail.
export async function refusalOf(call) {
  const outcome = await call.catch((error) => error);
  assert.ok(outcome instanceof ConnectError, "the call was not refused");
  return outcome;
}

export function errorInfoOf(error) {
  const details = error.findDetails(registry.getMessage("google.rpc.ErrorInfo"));
  assert.equal(details.length, 1, `the details of ${error}`);
  return details[0];
}

// Reads a stream up to the first message that is `wanted`, and leaves it open.
export async function readUntil(stream, wanted) {
  const messages = stream[Symbol.asyncIterator]();
  for (;;) {
    const { done, value } = await messages.next();
    assert.ok(!done, "the stream ended with no error");
    if (wanted(value)) return value;
  }
}

// The error with which a stream ends.
export const endOf = (stream) => refusalOf(readUntil(stream, () => false));
