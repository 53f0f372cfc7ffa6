import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, type Json, NEW_SESSION, Server, Site, until } from "../../support/index.ts";
import { holdCall } from "./helpers.ts";

const site = await kept(Site.start());
const server = await kept(Server.start({ grid: true }));
const home = site.page("<title>Home</title>");

test("before any open, an action says to call open_session, and reading or ending opens nothing", async () => {
  const agent = server.http();
  for (const [tool, args] of [
    ["outline", {}],
    ["outline", { url: home.url }],
    ["execute_script", { script: "return 1" }],
    ["screenshot", {}],
  ] as const) {
    assertError(await agent.refused(tool, args), "400 no_browser", "open_session");
  }
  assert.deepEqual(await agent.call("end_browser"), { success: true, workspace: agent.workspace });
  const { live, version } = await agent.current();
  assert.deepEqual([live, version], [false, null]);
  assert.deepEqual(server.asked(), []);
});

test("navigate opens a browser only in a workspace that never had one", async () => {
  const agent = server.http();
  const first = await agent.call("navigate", { url: home.url });
  assert.deepEqual([first.title, first.reopened], ["Home", undefined]);
  await agent.call("end_browser");
  assertError(await agent.refused("navigate", { url: home.url }), "400 no_browser", "open_session");
});

test("end_browser frees the slot and keeps the workspace, and the next open clears `ended`", async () => {
  await using agent = server.http();
  await agent.open({ url: home.url, width: 900, height: 700 });
  const before = await server.row(agent.workspace);
  assert.deepEqual(await agent.call("end_browser"), { success: true, workspace: agent.workspace });
  await until("the slot to be free", async () => (await server.liveSessionIds()).length === 0);
  assertError(await agent.refused("outline"), "400 no_browser", "open_session");

  const { sent, ran, ended } = await server.row(agent.workspace);
  assert.deepEqual([sent, ran, ended.by], [before.sent, before.ran, "caller"]);
  assert.ok(ended.at >= before.started && ended.at < before.started + 600);
  await server.request("DELETE", `/admin/workspaces/${agent.workspace}/session`);
  await agent.call("end_browser");
  assert.deepEqual((await server.row(agent.workspace)).ended, ended);

  const again = await agent.call("open_session");
  assert.deepEqual([again.url, again.width], [home.url, 900]);
  assert.equal((await server.row(agent.workspace)).ended, null);
  assert.ok((await server.request("DELETE", `/admin/workspaces/${agent.workspace}/session`)).ok);
  assert.equal((await server.row(agent.workspace)).ended.by, "admin");
});

test("end_browser takes no turn, and cuts short the running call and the one behind it", async () => {
  await using agent = server.http();
  await agent.open({ url: home.url, script_timeout: 240 });
  const made = server.sessionIds().length;
  const held = await holdCall(site, agent);
  const behind = agent.refused("outline");
  await agent.call("end_browser");
  assert.equal((await held.reply).ok, false);
  assertError(await behind, "400 no_browser");
  const { calls } = (await server.request("GET", `/admin/workspaces/${agent.workspace}/activity`)).json;
  assert.deepEqual(calls.map(({ tool }: Json) => tool).sort(), ["end_browser", "open_session", "outline"]);
  assertError(await agent.refused("outline"), "400 no_browser");
  assert.equal(server.sessionIds().length, made);
  assert.equal((await agent.open()).previous_call, undefined);
});

test("a call that Delete cuts short leaves no history for the name's next owner", async () => {
  const agent = server.http();
  await agent.open({ url: home.url, script_timeout: 240 });
  const held = await holdCall(site, agent);
  assert.ok((await server.request("DELETE", `/admin/workspaces/${agent.workspace}`)).ok);
  assert.equal((await held.reply).ok, false);
  assert.deepEqual((await server.request("GET", `/admin/workspaces/${agent.workspace}/activity`)).json.calls, []);
});

test("end_browser during an open leaves no browser", async () => {
  const agent = server.http();
  const before = server.asked().length;
  const queue = Promise.withResolvers<void>();
  server.proxy.inject(NEW_SESSION, { slow: queue.promise }, 1);
  const opening = agent.attempt("open_session", { headless: true });
  await until("the request to reach the Grid", () => server.asked().length > before);
  await agent.call("end_browser");
  queue.resolve();
  assert.equal((await opening).ok, false);
  await until("the slot to be free", async () => (await server.liveSessionIds()).length === 0);
  assertError(await agent.refused("outline"), "400 no_browser");
});

test("workspace://current is the same by every road, and sends the browser nothing", async () => {
  await using agent = server.http();
  const opened = await agent.open({ url: home.url, width: 900, height: 700 });
  const mcp = await server.mcp({ workspace: agent.workspace });
  const commands = server.proxy.seen(/^WS |\/session/).length;

  const current = await agent.current();
  const { settings, window, ...rest } = current;
  const grid_timeout = (await server.grid.status()).nodes[0].sessionTimeout / 1000;
  assert.deepEqual(rest, {
    workspace: agent.workspace,
    browser: "chrome",
    version: opened.version,
    url: home.url,
    live: true,
    in_frame: false,
    recording: false,
    capture: false,
    grid_timeout,
  });
  assert.match(JSON.stringify(window), /900.+700/);
  assert.deepEqual([settings.headless, settings.page_load_timeout, settings.script_timeout], [true, 30, 30]);

  const { contents } = await mcp.client.readResource({ uri: "workspace://current" });
  assert.deepEqual(JSON.parse((contents[0] as { text: string }).text), current);
  assert.match((await mcp.attempt("read_resource", { uri: "workspace://current" })).text, new RegExp(agent.workspace));
  assert.match((await mcp.attempt("read_resource")).text, /workspace:\/\/current/);
  assert.equal(server.proxy.seen(/^WS |\/session/).length, commands);
});
