import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, majorVersion, Server, Site } from "../../support/index.ts";
import { wouldAsk } from "./helpers.ts";

const CHROME = majorVersion("chrome");
const site = await kept(Site.start());
const server = await kept(Server.start({ grid: true }));
const configured = await kept(
  Server.start({
    grid: true,
    env: { SESSION_VERSION: CHROME, SESSION_WIDTH: "801", SESSION_HEIGHT: "601", SESSION_SCRIPT_TIMEOUT: "41" },
  }),
);

test("the default is a headful Chrome of any version, which checks certificates", async () => {
  const asked = await wouldAsk(server, server.http());
  assert.equal(asked.browserName, "chrome");
  assert.equal(asked.acceptInsecureCerts, false);
  assert.ok(!("browserVersion" in asked));
  assert.doesNotMatch(asked["goog:chromeOptions"].args.join(" "), /headless/);
});

test("config, the query, the header and the call each beat the one before", async () => {
  const version = async (connection: object, args = {}) =>
    (await wouldAsk(configured, configured.http(connection), args)).browserVersion;
  const query = { version: "2" };
  const headers = { "x-version": "3" };
  assert.equal(await version({}), CHROME);
  assert.equal(await version({ query }), "2");
  assert.equal(await version({ query, headers }), "3");
  assert.equal(await version({ query, headers }, { version: "4" }), "4");
});

test("an MCP connection has defaults too", async () => {
  const byQuery = await server.mcp({ query: { browser: "firefox" } });
  assert.equal((await wouldAsk(server, byQuery)).browserName, "firefox");
  const byHeader = await server.mcp({ query: { browser: "firefox" }, headers: { "x-browser": "chrome" } });
  assert.equal((await wouldAsk(server, byHeader)).browserName, "chrome");
});

test("set_by names who set each setting, and a later open inherits only the caller's", async () => {
  await using agent = configured.http({ query: { height: "650" }, headers: { "x-page-load-timeout": "17" } });
  const { workspace } = agent;
  const opened = await agent.open({ width: 950 });
  assert.deepEqual([opened.width, opened.height], [950, 650]);
  assert.ok((await agent.script("return [outerWidth, innerWidth]")).includes(950));

  const { settings } = await agent.current();
  const { set_by } = await configured.row(workspace);
  assert.deepEqual(Object.keys(set_by).sort(), Object.keys(settings).sort());
  const described = (key: string) => `${settings[key]} ${set_by[key]}`;
  assert.deepEqual(["width", "height", "page_load_timeout", "script_timeout", "version", "headless"].map(described), [
    "950 caller",
    "650 client",
    "17 client",
    "41 config",
    `${CHROME} config`,
    "true caller",
  ]);

  const later = configured.http({ workspace, headers: { "x-window-width": "700" } });
  const again = await later.call("open_session");
  assert.deepEqual([again.width, again.height, again.settings.headless], [950, 601, true]);
});

test("the size and timeout headers and query values are all read", async () => {
  const headers = { "x-window-width": "820", "x-window-height": "620", "x-script-timeout": "1" };
  await using agent = server.http({ headers, query: { width: "1", page_load_timeout: "12", script_timeout: "99" } });
  await agent.open({ url: site.page("").url });
  const { width, height, page_load_timeout, script_timeout } = (await agent.current()).settings;
  assert.deepEqual([width, height, page_load_timeout, script_timeout], [820, 620, 12, 1]);
  assertError(await agent.refused("execute_script", { script: "await new Promise(() => {})" }), "400", /time/i);
});

test("resize updates the remembered size", async () => {
  await using agent = server.http();
  await agent.open({ width: 900, height: 700 });
  await agent.call("resize", { width: 1000, height: 640 });
  const again = await agent.call("open_session");
  assert.deepEqual([again.width, again.height], [1000, 640]);
});

test("insecure and headless are remembered, and so is an explicit false", async () => {
  await using agent = server.http();
  const flags = (asked: ReturnType<typeof JSON.parse>) => [
    asked.acceptInsecureCerts,
    asked["goog:chromeOptions"].args.includes("--headless=new"),
  ];
  await agent.call("open_session", { insecure: true, headless: true });
  assert.deepEqual(flags(await wouldAsk(server, agent)), [true, true]);
  const opened = await agent.call("open_session", { insecure: false, headless: false });
  assert.deepEqual(flags(server.asked().at(-1)), [false, false]);
  assert.ok(!("headless" in opened.settings));
  assert.deepEqual(flags(await wouldAsk(server, agent)), [false, false]);
});

test("insecure, headless and capabilities have no query value or header", async () => {
  const query = { insecure: "true", headless: "true", capabilities: '{"team:pool":"a"}' };
  const agent = server.http({ query, headers: { "x-insecure": "true", "x-headless": "true" } });
  assert.deepEqual(await wouldAsk(server, agent), await wouldAsk(server, server.http()));
});

test("capabilities are remembered whole, and {} forgets them", async () => {
  await using agent = server.http();
  const capabilities = { "team:pool": "a", "team:rack": "b" };
  assert.deepEqual((await agent.open({ capabilities })).settings.capabilities, capabilities);
  assert.equal((await wouldAsk(server, agent))["team:rack"], "b");
  assert.ok(!("team:rack" in (await wouldAsk(server, agent, { capabilities: { "team:pool": "c" } }))));
  assert.ok(!("capabilities" in (await agent.open({ capabilities: {} })).settings));
  assert.ok(!("team:pool" in (await wouldAsk(server, agent))));
});

test("version is trimmed, blank is unset, and a number is its digits", async () => {
  const version = async (value: unknown) => (await wouldAsk(server, server.http(), { version: value })).browserVersion;
  assert.deepEqual([await version(" 152 "), await version("  "), await version(152)], ["152", undefined, "152"]);
});

test("latest sends no version, and goes on beating config and the header", async () => {
  await using agent = configured.http({ headers: { "x-version": "3" } });
  const opened = await agent.open({ version: "LaTeSt" });
  assert.equal(opened.settings.version, "latest");
  assert.ok(opened.version.startsWith(`${CHROME}.`));
  assert.ok(!("browserVersion" in configured.asked().at(-1)));
  assert.ok(!("browserVersion" in (await wouldAsk(configured, agent))));
});

test("another browser drops the remembered version, but not one from the call or the connection", async () => {
  await using agent = server.http();
  await agent.open({ version: CHROME });
  const version = async (args: object, from = agent) => (await wouldAsk(server, from, args)).browserVersion;
  assert.equal(await version({ browser: "chrome" }), CHROME);
  assert.equal(await version({ browser: "firefox" }), undefined);
  assert.equal(await version({ browser: "firefox", version: "142" }), "142");
  assert.equal(
    await version({ browser: "firefox" }, server.http({ workspace: agent.workspace, query: { version: "141" } })),
    "141",
  );
});

test("a bad default on the connection is a 400 that names it", async () => {
  assertError(
    await server.http({ query: { browser: "netscape" } }).refused("open_session"),
    "400",
    /browser/,
    /chrome/,
    /firefox/,
  );
  assertError(await server.http({ headers: { "x-window-width": "wide" } }).refused("open_session"), "400", /width/i);
});
