import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, BROWSERS, majorVersion, NEW_SESSION, NODE, Server, Site, until } from "../../support/index.ts";
import { wouldAsk } from "./helpers.ts";

const site = await kept(Site.start());
const server = await kept(Server.start({ grid: true }));
const filming = await kept(Server.start({ grid: true, env: { RECORDING_ENABLED: "true" } }));
const home = site.page("<title>Home</title>");

test("the result has the promised fields, and the row has what ran", async () => {
  await using agent = server.http();
  const { version, width, height, settings, ...rest } = await agent.open({ url: home.url });
  const { changes, ...fixed } = rest;
  assert.deepEqual(fixed, {
    workspace: agent.workspace,
    browser: "chrome",
    url: home.url,
    title: "Home",
    recording: false,
    capture: false,
  });
  assert.match(version, new RegExp(`^${majorVersion("chrome")}\\.\\d`));
  assert.ok(width > 0 && height > 0);
  assert.equal(settings.headless, true);
  assert.ok(!("version" in settings) && !("capabilities" in settings), JSON.stringify(settings));

  const row = await server.row(agent.workspace);
  assert.deepEqual(row.ran, { version, node: NODE["se:containerName"], live_view: true });
  assert.equal(row.session_id, server.sessionIds().at(-1));
  assert.ok(Math.abs(row.started - Date.now() / 1000) < 600, `${row.started} is not in epoch seconds`);
});

test("checks come in order, and a refusal never costs the held browser", async () => {
  await using agent = server.http();
  await agent.open({ url: home.url });
  const before = server.proxy.seen(/^(POST|DELETE) \/session(\/[^/]+)?$/).length;
  const faults = [
    [{ browser: "netscape" }, /browser/],
    [{ url: "ftp://127.0.0.1/" }, /http/],
    [{ record: true }, "recording.enabled"],
    [{ capabilities: { browserName: "x" } }, "browserName cannot be sent"],
  ] as const;
  for (const [first, [, phrase]] of faults.entries()) {
    const args = Object.assign({}, ...faults.slice(first).map(([fault]) => fault));
    assertError(await agent.refused("open_session", args), "400", phrase);
  }
  assert.equal(server.proxy.seen(/^(POST|DELETE) \/session(\/[^/]+)?$/).length, before);
  const outline = await agent.call("outline");
  assert.deepEqual([outline.title, outline.reopened], ["Home", undefined]);
});

test("record with headless says where headless came from, before capabilities are checked", async () => {
  await using agent = filming.http();
  const both = { record: true, headless: true, capabilities: { browserName: "x" } };
  assertError(await agent.refused("open_session", both), "400", "record=true cannot be asked with headless=true");
  await agent.open();
  assertError(
    await agent.refused("open_session", { record: true }),
    "400",
    /remembered|earlier/,
    "pass headless=false to record",
  );
});

test("record is replayed by a reopen, and not carried to a later open", async () => {
  await using agent = filming.http();
  assert.equal((await agent.call("open_session", { record: true })).recording, true);
  const asked = filming.asked().at(-1);
  assert.deepEqual(Object.entries(asked).slice(1, 4), [
    ["acceptInsecureCerts", false],
    ["se:recordVideo", true],
    ["se:videoName", agent.workspace],
  ]);
  await filming.grid.quit(filming.sessionIds().at(-1)!);
  assert.ok((await agent.call("outline")).reopened);
  assert.deepEqual(filming.asked().at(-1), asked);
  assert.ok(!("se:recordVideo" in (await wouldAsk(filming, agent))));
});

test("a second open ends the first browser and loads the last page, unless fresh", async () => {
  await using agent = server.http();
  await agent.open();
  await agent.call("navigate", { url: home.url });
  assert.equal((await agent.call("open_session")).url, home.url);
  await until(
    "only the second to be left",
    async () => `${await server.liveSessionIds()}` === server.sessionIds().at(-1),
  );
  assert.notEqual((await agent.call("open_session", { fresh: true })).url, home.url);
});

test("an open finishes though its caller hangs up, and a retry shares it", async () => {
  await using agent = server.http();
  const before = server.asked().length;
  const queue = Promise.withResolvers<void>();
  server.proxy.inject(NEW_SESSION, { slow: queue.promise }, 1);
  const args = { headless: true, url: home.url };
  const hangUp = new AbortController();
  const first = agent.attempt("open_session", args, { signal: hangUp.signal });
  await until("the request to reach the Grid", () => server.asked().length > before);
  hangUp.abort();
  await assert.rejects(first);

  // Progress shows that the retry has arrived and is waiting.
  const retry = await server.mcp({ workspace: agent.workspace });
  const shared = await retry.attempt("open_session", args, { onprogress: () => queue.resolve() });
  assert.equal(shared.json.title, "Home", shared.text);
  assert.equal(server.asked().length, before + 1);
});

test("a waiting open sends progress", async () => {
  const agent = await server.mcp();
  const queue = Promise.withResolvers<void>();
  server.proxy.inject(NEW_SESSION, { slow: queue.promise }, 1);
  assert.ok((await agent.attempt("open_session", { headless: true }, { onprogress: () => queue.resolve() })).ok);
  await agent.call("end_browser");
});

test("a failure after the Grid made the browser quits it", async () => {
  const agent = server.http();
  const before = server.sessionIds().length;
  using fault = server.proxy.inject(/^UPGRADE /, "refuse");
  assertError(await agent.refused("open_session", { headless: true }), "503");
  assert.equal(server.sessionIds().length, before + 1);
  await until("the slot to be free", async () => !(await server.grid.sessions()).includes(server.sessionIds()[before]));
});

test("an open whose reply is cut is not sent again", async () => {
  const before = server.asked().length;
  server.proxy.inject(NEW_SESSION, "cut", 1);
  assertError(await server.http().refused("open_session", { headless: true }), "503");
  assert.equal(server.asked().length, before + 1);
  await server.grid.quit(server.sessionIds().at(-1)!);
});

for (const browser of BROWSERS) {
  test(`${browser} refuses a self-signed site unless insecure=true`, async () => {
    await using secure = await Site.start({ tls: true });
    const page = secure.page("<title>Self-signed</title>");
    await using agent = server.http();
    await agent.open({ browser });
    assertError(await agent.refused("navigate", { url: page.url }), "400", /certificate/i, "insecure=true");
    assert.equal(page.visits.length, 0);
    assert.equal((await agent.open({ insecure: true, url: page.url })).title, "Self-signed");
  });
}

test("the OpenAPI document describes the refusals for POST /browser alone", async () => {
  const { paths } = (await server.request("GET", "/openapi.json", { token: null })).json;
  const describing = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods as object).flatMap(([method, operation]) =>
      /node_refused/.test(JSON.stringify(operation)) ? `${method} ${path}` : [],
    ),
  );
  assert.deepEqual(describing, ["post /browser"]);
});
