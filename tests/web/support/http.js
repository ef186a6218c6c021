// Raw HTTP requests. Unlike `fetch`, these send any Host, Origin and path as given.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { buffer } from "node:stream/consumers";

export const GET_CLOCK = "/belfry.v1.WorldService/GetClock";
export const GET_NPC = "/belfry.v1.WorldService/GetNpc";
export const WATCH = "/belfry.v1.WorldService/Watch";
const END_OF_STREAM = 2;

// Begins a request. It goes to the shard's own address, whatever its headers say.
export function begin(shard, path, options) {
  const { hostname, port } = new URL(shard.url);
  return request({ hostname, port, path, agent: false, ...options });
}

export async function answerTo(outgoing) {
  const [response] = await once(outgoing, "response");
  const body = await buffer(response);
  return {
    status: response.statusCode,
    headers: response.headers,
    reused: outgoing.reusedSocket,
    body,
    text: body.toString(),
    json: () => JSON.parse(body),
  };
}

export function send(shard, method, path, { body, ...options } = {}) {
  return answerTo(begin(shard, path, { method, ...options }).end(body));
}

// A unary call in JSON. Text and bytes are sent as they are.
export function post(shard, path, message = {}, headers = {}, agent = false) {
  const raw = typeof message === "string" || Buffer.isBuffer(message);
  return send(shard, "POST", path, {
    body: raw ? message : JSON.stringify(message),
    headers: { "content-type": "application/json", ...headers },
    agent,
  });
}

// A streaming call in JSON, read to its end.
export function postStream(shard, path, bytes, headers = {}, agent = false) {
  return post(
    shard,
    path,
    bytes,
    { "content-type": "application/connect+json", ...headers },
    agent,
  );
}

export function envelope(message, flags = 0) {
  const payload = Buffer.from(typeof message === "string" ? message : JSON.stringify(message));
  const head = Buffer.of(flags, 0, 0, 0, 0);
  head.writeUInt32BE(payload.length, 1);
  return Buffer.concat([head, payload]);
}

// The error in the last envelope of a stream's answer.
export function streamErrorOf({ status, body, text }) {
  assert.equal(status, 200, text);
  let rest = body;
  while (rest[0] !== END_OF_STREAM) rest = rest.subarray(5 + rest.readUInt32BE(1));
  assert.equal(rest.readUInt32BE(1), rest.length - 5);
  return JSON.parse(rest.subarray(5)).error;
}
