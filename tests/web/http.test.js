// The HTTP port, as curl and hand-written clients see it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { Agent } from "node:http";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { everything, withTimeout, serveBakery } from "./support/bakery.js";
import {
  answerTo,
  begin,
  envelope,
  GET_CLOCK,
  GET_NPC,
  post,
  postStream,
  send,
  streamErrorOf,
  WATCH,
} from "./support/http.js";

const MAX_BODY = 4 * 1024 * 1024;

const shardTest = (name, run) => test(name, withTimeout, async (t) => run(await serveBakery(t), t));

function assertRefused(answer, status, code, cause) {
  assert.equal(answer.status, status, answer.text);
  assert.match(answer.headers["content-type"], /^application\/json/);
  assert.equal(answer.json().code, code);
  assert.match(answer.json().message, cause);
}

shardTest("a POST of JSON is answered in JSON", async (shard) => {
  for (const type of ["application/json", "application/json; charset=utf-8", "Application/JSON"]) {
    const answer = await post(shard, GET_CLOCK, "{}", { "content-type": type });
    assert.equal(answer.status, 200, type);
    assert.match(answer.headers["content-type"], /^application\/json/);
    assert.equal(answer.json().date.weekday, "mon");
  }
});

shardTest("a field may have its JSON name or its name in the .proto file", async (shard) => {
  for (const name of ["npcId", "npc_id"]) {
    assert.equal((await post(shard, GET_NPC, { [name]: "my:baker" })).json().npc.id, "my:baker");
  }
});

shardTest("one connection carries call after call, refused or not", async (shard, t) => {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());
  const seen = [];
  for (const npcId of ["my:baker", "my:nobody", "my:baker"]) {
    const { status, reused } = await post(shard, GET_NPC, { npcId }, {}, agent);
    seen.push(`${status} ${reused ? "reused" : "new"}`);
  }
  assert.deepEqual(seen, ["200 new", "404 reused", "200 reused"]);
});

shardTest("a client that expects 100 Continue gets it, and may send in chunks", async (shard) => {
  const headers = { "content-type": "application/json", expect: "100-continue" };
  const outgoing = begin(shard, GET_NPC, { method: "POST", headers });
  await once(outgoing, "continue");
  outgoing.write('{"npcId":');
  assert.equal((await answerTo(outgoing.end('"my:baker"}'))).json().npc.id, "my:baker");
});

shardTest("a body that is not the method's request is refused with the cause", async (shard) => {
  for (const [body, cause] of [
    ['{"npcId": "my:baker"', /GetNpcRequest.*: .*[Ee]xpected/],
    ["npcId=my:baker", /GetNpcRequest.*: .*\w/],
    ['{"npcId": "my:baker"} {}', /GetNpcRequest.*: .*\w/],
    ["[]", /GetNpcRequest.*: .*\w/],
    ['{"npcld": "my:baker"}', /npcld/],
    ['{"npcId": {"a": 1}}', /npc_?id/i],
    [Buffer.from('{"npcId": "my:zoë"}', "latin1"), /UTF-8/],
  ]) {
    assertRefused(await post(shard, GET_NPC, body), 400, "invalid_argument", cause);
  }
  const cutShort = Buffer.of(0x0a, 0x08, 0x6d);
  const answer = await post(shard, GET_NPC, cutShort, { "content-type": "application/proto" });
  assertRefused(answer, 400, "invalid_argument", /GetNpcRequest/);
});

shardTest("a stream's request must be exactly one whole envelope", async (shard) => {
  const good = envelope(everything);
  for (const [what, bytes, cause] of [
    ["nothing", Buffer.of(), /envelope/],
    ["no envelope", JSON.stringify(everything), /envelope/],
    ["half a head", good.subarray(0, 3), /envelope/],
    ["cut short", good.subarray(0, -1), /envelope/],
    ["two", Buffer.concat([good, good]), /envelope/],
    ["a length of 4 GiB", Buffer.of(0, 255, 255, 255, 255), /envelope/],
    ["an end of stream", envelope(everything, 2), /envelope/],
    ["bad JSON", envelope("{"), /WatchRequest.*: .*[Ee]xpected/],
    ["an unknown field", envelope({ arena: {} }), /arena/],
  ]) {
    const { code, message } = streamErrorOf(await postStream(shard, WATCH, bytes));
    assert.equal(code, "invalid_argument", `${what}: ${message}`);
    assert.match(message, cause, `${what}: ${message}`);
  }
});

shardTest("the shard itself ends a stream at its Connect-Timeout-Ms", async (shard) => {
  const answer = await postStream(shard, WATCH, envelope(everything), {
    "connect-timeout-ms": 200,
  });
  assert.equal(streamErrorOf(answer).code, "deadline_exceeded");
});

shardTest("a timeout that is not a number is refused", async (shard) => {
  const answer = await post(shard, GET_CLOCK, {}, { "connect-timeout-ms": "5s" });
  assertRefused(answer, 400, "invalid_argument", /timeout/i);
});

shardTest("an unknown method or service is not found", async (shard) => {
  for (const path of ["/belfry.v1.WorldService/GetClok", "/belfry.v1.NoService/GetClock"]) {
    assert.equal((await post(shard, path)).status, 404, path);
  }
});

shardTest("a method takes only POST", async (shard) => {
  for (const verb of ["GET", "PUT", "DELETE"]) {
    const { status, headers } = await send(shard, verb, GET_CLOCK);
    assert.equal(status, 405, verb);
    assert.match(headers.allow, /POST/);
  }
});

shardTest("a content type that does not suit the method is unsupported", async (shard) => {
  for (const [path, type] of [
    [GET_CLOCK, "application/xml"],
    [GET_CLOCK, "application/grpc-web+proto"],
    [GET_CLOCK, "application/connect+json"],
    [WATCH, "application/json"],
    [WATCH, "application/proto"],
  ]) {
    const { status } = await post(shard, path, {}, { "content-type": type });
    assert.equal(status, 415, `${type} to ${path}`);
  }
});

shardTest("compression is refused as unimplemented", async (shard) => {
  const unary = await post(shard, GET_CLOCK, gzipSync("{}"), { "content-encoding": "gzip" });
  assertRefused(unary, 501, "unimplemented", /compress|gzip/i);
  const headers = { "connect-content-encoding": "gzip" };
  const stream = await postStream(shard, WATCH, envelope(everything, 1), headers);
  assert.equal(streamErrorOf(stream).code, "unimplemented");

  const plain = await post(shard, GET_CLOCK, {}, { "content-encoding": "identity" });
  assert.equal(plain.json().date.day, 1);
});

shardTest("a body may be 4 MiB and no more, however it is sent", async (shard) => {
  assert.equal((await post(shard, GET_CLOCK, "{}".padEnd(MAX_BODY))).status, 200);
  for (const headers of [{}, { "transfer-encoding": "chunked" }]) {
    const answer = await post(shard, GET_CLOCK, "{}".padEnd(MAX_BODY + 1), headers);
    assertRefused(answer, 413, "resource_exhausted", /4 MiB|4194304/);
  }
});

shardTest("/healthz says that the shard is serving", async (shard) => {
  const { status, text } = await send(shard, "GET", "/healthz");
  assert.deepEqual([status, text], [200, "serving\n"]);
  assert.equal((await send(shard, "HEAD", "/healthz")).status, 200);
});

shardTest("/ is a page that may load only its own scripts, and not be framed", async (shard) => {
  const { status, headers, text } = await send(shard, "GET", "/");
  assert.equal(status, 200);
  assert.match(headers["content-type"], /^text\/html/);
  assert.match(text, /^<!doctype html>/i);
  const policy = headers["content-security-policy"];
  assert.match(policy, /default-src '(self|none)'/);
  assert.match(policy, /frame-ancestors 'none'/);
  assert.doesNotMatch(policy, /unsafe-|\*/);
});

shardTest("a path with .. in it is not found", async (shard) => {
  for (const path of ["/..", "/../README.md", "/%2e%2e/README.md", "/x/../index.html"]) {
    assert.equal((await send(shard, "GET", path)).status, 404, path);
  }
});
