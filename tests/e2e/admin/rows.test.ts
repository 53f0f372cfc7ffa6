import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { type Json, NODE, PLANTED, Server, Site, TOKENS } from "../../support/index.ts";

const site = await kept(Site.start());
const server = await kept(Server.start({ grid: true }));
const page = site.page("<title>Loans</title>");
const list = async (query = {}): Promise<Json> => (await server.request("GET", "/admin/workspaces", { query })).json;
const keys = (listing: Json): string[] => listing.workspaces.map((row: Json) => row.key);

const ended = server.http({ workspace: "a-ended" });
await ended.open({ url: page.url });
await ended.call("keep_file", { uri: (await ended.call("screenshot")).file.uri });
await ended.call("end_browser");

const live = server.http({ workspace: "z-live", query: { width: "900" } });
const capabilities = { "team:options": { accessKey: PLANTED.raw, relay: `http://me:${PLANTED.raw}@relay.test/` } };
await live.open({ url: page.url, height: 700, capabilities });

test("a row gives the browser, what was asked and the last open, with credentials masked", async () => {
  const { started, last_used, version, sent, set_by, ...row } = await server.row("z-live");
  assert.deepEqual(row, {
    key: "z-live",
    attached: true,
    live: true,
    session_id: server.sessionIds()[1],
    node: server.grid.url,
    browser: "chrome",
    window: { width: 900, height: 700 },
    url: page.url,
    title: "Loans",
    grid_timeout: 300,
    asked_version: null,
    insecure: false,
    headless: true,
    recording: false,
    capture: false,
    ran: { version, node: NODE["se:containerName"], live_view: true },
    ended: null,
    reaped: null,
    running: null,
    help: null,
    control: null,
    no_live_view: "headless",
  });
  assert.ok(started > 0 && started <= last_used);
  assert.deepEqual([set_by.browser, set_by.width, set_by.height], ["config", "client", "caller"]);
  assert.deepEqual(
    sent.find(({ key }: Json) => key === "team:options"),
    { key: "team:options", value: { accessKey: "***", relay: "http://me:***@relay.test/" }, sources: ["raw"] },
  );
});

test("the list is paged and searchable, live ones first", async () => {
  assert.deepEqual(keys(await list()), ["z-live", "a-ended"]);
  const first = await list({ limit: "1" });
  assert.deepEqual([keys(first), keys(await list({ cursor: first.next }))], [["z-live"], ["a-ended"]]);
  assert.deepEqual(keys(await list({ q: "END" })), ["a-ended"]);
  assert.deepEqual(await list({ q: "%" }), { workspaces: [], next: null });
  for (const bad of [{ cursor: "x" }, { limit: "many" }]) assert.equal((await list(bad)).code, "invalid_argument");
});

test("a page costs one Grid listing, and keeps no browser alive", async () => {
  const [before, used] = [server.proxy.exchanges.length, (await server.row("z-live")).last_used];
  const listing = await list();
  const asked = server.proxy.exchanges.slice(before).map(({ line }) => line);
  assert.deepEqual(asked, ["GET /status", "GET /status"], "one for the row and one for the page");
  assert.equal(listing.workspaces[0].last_used, used);
});

test("with the Grid down, rows still come", async () => {
  using down = server.proxy.inject(/./, "refuse");
  const states = (await list()).workspaces.map((row: Json) => [row.key, row.attached, row.live]);
  assert.deepEqual(states, [
    ["z-live", true, null],
    ["a-ended", false, null],
  ]);
});

test("neither a caller's token nor none opens an admin route", async () => {
  const [workspace, file] = ["/admin/workspaces/z-live", "/admin/workspaces/z-live/files/screenshots/a.png"];
  const routes = {
    GET: ["/admin/server", "/admin/settings", "/admin/grid", "/admin/workspaces", workspace].concat(
      ["activity", "files/kept", "live", "live/stream"].map((tail) => `${workspace}/${tail}`),
    ),
    POST: [`${workspace}/control`, `${workspace}/control/input`],
    PUT: [`${workspace}/control`, `${file}/kept`],
    DELETE: [workspace, `${workspace}/session`, `${workspace}/control`, file],
  };
  for (const [method, paths] of Object.entries(routes)) {
    for (const path of paths) {
      for (const token of [TOKENS.caller, null]) {
        assert.equal((await server.request(method, path, { token })).status, 401, `${method} ${path}`);
      }
    }
  }
});

test("Delete ends the browser, removes all that was stored, and leaves other workspaces alone", async () => {
  const remove = (name: string) => server.request("DELETE", `/admin/workspaces/${name}`);
  assert.ok((await remove("z-live")).ok);
  assert.deepEqual(await server.liveSessionIds(), []);
  assert.equal((await server.row("z-live")).code, "not_found");
  assert.equal((await ended.request("GET", "/files")).json.files.length, 2);

  assert.ok((await remove("a-ended")).ok && (await remove("a-ended")).ok);
  assert.deepEqual((await ended.request("GET", "/files")).json.files, []);
  assert.deepEqual((await ended.current()).settings, {});
  assert.deepEqual((await server.request("GET", "/admin/workspaces/a-ended/activity")).json.calls, []);
  assert.deepEqual(keys(await list()), []);
});

test("a workspace that has only flows is listed with all=true, until it is deleted", async () => {
  const yaml = "description: Look\nsteps: [{tool: outline}]";
  await server.http({ workspace: "only-flows" }).call("save_flow", { name: "look", yaml });
  assert.deepEqual(keys(await list()), []);
  assert.deepEqual(keys(await list({ all: "true", q: "flows" })), ["only-flows"]);
  assert.ok((await server.request("DELETE", "/admin/workspaces/only-flows")).ok);
  assert.deepEqual(keys(await list({ all: "true" })), []);
});
