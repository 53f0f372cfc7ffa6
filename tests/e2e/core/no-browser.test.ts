// The four answers when the Grid makes no browser. strict-grid.test.ts has those that take a Grid of their own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, gridFailure, NEW_SESSION, PLANTED, Server } from "../../support/index.ts";

const server = await kept(Server.start({ grid: true }));
const TRAILERS = /Host info|Build info|System info|Driver info|selenium\.dev/;

async function openAgainst(message: string, args = {}) {
  server.proxy.inject(NEW_SESSION, gridFailure(message), 1);
  return server.http().refused("open_session", args);
}

test("a real node's refusal of a capability is a 400 that names the raw keys", async () => {
  const capabilities = { pageLoadStrategy: "sideways", "cloud:token": PLANTED.raw };
  const refusal = await server.http().refused("open_session", { headless: true, capabilities });
  assertError(refusal, "400 node_refused", "pageLoadStrategy", "cloud:token", /invalid/i, /troubleshooting/i);
  assert.doesNotMatch(refusal.error, TRAILERS);
});

test("a value that the real node echoes is not quoted", async () => {
  const capabilities = { proxy: { proxyType: PLANTED.raw } };
  assertError(
    await server.http().refused("open_session", { headless: true, capabilities }),
    "400 node_refused",
    "proxy",
  );
  assert.match(server.proxy.seen(NEW_SESSION).at(-1)!.reply!, new RegExp(PLANTED.raw));
});

test("our own wait running out is no_node_took, and withdraws the request", async () => {
  await using hasty = await Server.start({ grid: true, env: { GRID_OPEN_TIMEOUT: "1" } });
  const capabilities = {
    platformName: "linux",
    "team:pool": "a",
    "team:map": { a: 1 },
    "cloud:token": PLANTED.raw,
    "se:name": "n",
    pageLoadStrategy: "eager",
  };
  const refusal = await hasty.http().refused("open_session", { version: "12", capabilities });
  const asked = "it asked for chrome 12, platformName=linux, test:access_key, team:pool=a, team:map, cloud:token";
  assertError(refusal, "503 no_node_took", asked, /free/, /troubleshooting/i);
  assert.doesNotMatch(refusal.error, /se:name|pageLoadStrategy|goog:/);
  assert.deepEqual(hasty.sessionIds(), []);
});

test("the Grid's own trouble is grid_unavailable, whatever the caller passed", async () => {
  const refusal = await openAgainst("Unable to find owning node for slot\nHost info: host: 'hub'", {
    capabilities: { "team:pool": "a" },
  });
  assertError(refusal, "503 grid_unavailable", "Unable to find owning node for slot");
  assert.doesNotMatch(refusal.error, TRAILERS);
});

test("a version shares the blame, and config keys never do", async () => {
  assertError(
    await openAgainst("the driver fell over", { version: "12" }),
    "400 node_refused",
    "the driver fell over",
    "version 12",
  );
  assertError(
    await openAgainst(`the driver fell over ${PLANTED.config}`),
    "503 node_failed",
    "the driver fell over",
    /retry/i,
  );
});

test("remembered raw keys are blamed like passed ones", async () => {
  await using agent = server.http();
  await agent.open({ capabilities: { "team:pool": "a" } });
  server.proxy.inject(NEW_SESSION, gridFailure("the driver fell over"), 1);
  assertError(await agent.refused("open_session"), "400 node_refused", "team:pool");
});

test("with the Grid down an open is a 503, and the server is healthy but not ready", async () => {
  const status = async (path: string) => (await server.request("GET", path, { token: null })).status;
  assert.equal(await status("/ready"), 200);
  using fault = server.proxy.inject(/./, "refuse");
  assertError(await server.http().refused("open_session"), "503 grid_unavailable");
  assert.deepEqual([await status("/health"), await status("/ready")], [200, 503]);
});
