import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Shard } from "../../web/belfry.js";
import { launchChromium } from "./support/browser.js";
import { eventually, hamlet, MILLER } from "./support/hamlet.js";
import { belfry, scratchFolder, serve, writeWorld } from "./support/shard.js";

const withTimeout = { timeout: 120_000 };

async function serveWithKeys(t, flags = []) {
  const keys = scratchFolder();
  const key = belfry("key", keys).stdout.trim();
  const { url, stop } = await serve(writeWorld(hamlet()), {
    flags: ["--paused", "--keys", keys, ...flags],
  });
  t.after(() => stop());
  return { url, keys, key, token: (...words) => belfry("token", "--keys", keys, ...words).stdout };
}

test(
  "the client fetches one token, however many calls are refused at once",
  withTimeout,
  async (t) => {
    const { url, token } = await serveWithKeys(t);
    await assert.rejects(new Shard(url).call("WorldService/GetClock"), {
      code: "unauthenticated",
      reason: "ACCESS_TOKEN_MISSING",
    });

    const refusals = [];
    const fetchToken = async (refusal) => {
      refusals.push(refusal.reason);
      return token("player", "ann");
    };
    const shard = new Shard(url, { fetchToken });
    await Promise.all([1, 2, 3].map(() => shard.call("WorldService/GetClock")));
    assert.deepEqual(refusals, ["ACCESS_TOKEN_MISSING"]);
    await assert.rejects(shard.call("AdminService/GetStatus"), { reason: "ROLE_TOO_LOW" });
  },
);

test(
  "a fetch that fails, or gives a bad token, leaves the shard's refusal",
  withTimeout,
  async (t) => {
    const { url } = await serveWithKeys(t);
    for (const fetchToken of [() => Promise.reject(new Error("down")), () => "nonsense"]) {
      await assert.rejects(new Shard(url, { fetchToken }).call("WorldService/GetClock"), {
        code: "unauthenticated",
      });
    }
  },
);

test(
  "a fetch that gives a page is tried again, and one that hangs times out",
  withTimeout,
  async (t) => {
    const { url, token } = await serveWithKeys(t);
    const answers = ["<html>\nBad gateway\n</html>", token("player", "ann")];
    const shard = new Shard(url, { fetchToken: () => answers.shift() });
    await assert.rejects(shard.call("WorldService/GetClock"), { code: "unauthenticated" });
    assert.ok((await shard.call("WorldService/GetClock")).clock);

    const hanging = new Shard(url, { fetchToken: () => new Promise(() => {}) });
    await assert.rejects(hanging.call("WorldService/GetClock", {}, { timeoutMs: 500 }), {
      code: "deadline_exceeded",
    });
  },
);

test("a view and a talk outlast their first token", withTimeout, async (t) => {
  const { url, token } = await serveWithKeys(t);
  let renewed = false;
  const fetchToken = () => {
    renewed = true;
    return token("player", "ann");
  };
  const shard = new Shard(url, { token: token("player", "ann", "--for", "3s"), fetchToken });
  const errors = [];
  const view = shard.watch(
    { npcs: { ids: [MILLER] } },
    { onError: (error) => errors.push(error.reason) },
  );
  t.after(() => view.close());
  const talk = await shard.talk({
    npcId: MILLER,
    playerId: "ann",
    playerPosition: { xMm: -100_000 },
  });
  await eventually("the token is renewed", () => renewed && errors.length > 0 && view.live);
  assert.deepEqual(errors, ["ACCESS_TOKEN_EXPIRED"]);
  assert.equal(await talk.end(), "released");
});

test(
  "the inspector asks for an admin's token over TLS, and again when it fails",
  withTimeout,
  async (t) => {
    const tls = ["--make-secrets", "--tls-cert", join(scratchFolder(), "both.pem")];
    const { url, keys, key, token } = await serveWithKeys(t, tls);
    const browser = await launchChromium();
    t.after(() => browser.close());
    const page = await browser.newPage({ ignoreHTTPSErrors: true });
    const signIn = async (text) => {
      await page.getByLabel("Access token", { exact: true }).fill(text);
      await page.getByRole("button", { name: "Sign in" }).click();
    };
    const waitForError = (hasText) => page.locator("#token-error", { hasText }).waitFor();
    const waitForConnected = async () => {
      await page.locator("#sign-in").waitFor({ state: "hidden" });
      await page.locator("#connection", { hasText: "Connected" }).waitFor();
      await page.locator(".track .stay").first().waitFor({ state: "attached" });
    };

    assert.match(url, /^https:/);
    await page.goto(url);
    await signIn("hunter2");
    await waitForError("no access token");
    await signIn(token("player", "ann"));
    await waitForError("needs an admin's token");
    await signIn(token("admin"));
    await waitForConnected();
    await page.reload();
    await waitForConnected();

    belfry("key", keys);
    rmSync(key);
    await page.locator("#sign-in[open]").waitFor();
    await signIn(token("admin"));
    await waitForConnected();
  },
);
