import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { kept } from "../../support/hooks.ts";
import { assertError, type McpAgent, refusalOf, scratch, Server, Site, StdioAgent } from "../../support/index.ts";

const site = await kept(Site.start());
const server = await kept(Server.start());

const current = (query: Record<string, string>, headers = {}) => server.request("GET", "/browser", { query, headers });
const rpc = (method: string, params = {}) =>
  server.request("POST", "/mcp", {
    headers: { accept: "application/json, text/event-stream" },
    body: { jsonrpc: "2.0", id: 1, method, params },
  });

async function nameOf(agent: McpAgent): Promise<string> {
  const { contents } = await agent.client.readResource({ uri: "workspace://current" });
  return JSON.parse((contents[0] as { text: string }).text).workspace;
}

test("the query, the header, or both alike name a workspace", async () => {
  assert.equal((await current({ workspace: "a" })).json.workspace, "a");
  assert.equal((await current({}, { "x-workspace": "b" })).json.workspace, "b");
  assert.equal((await current({ workspace: "c" }, { "x-workspace": "c" })).json.workspace, "c");
});

test("no name, or two different names, is a 400 that says how to name one", async () => {
  for (const reply of [
    await current({}),
    await current({ workspace: "a" }, { "x-workspace": "b" }),
    await server.request("GET", "/browser?workspace=a&workspace=b"),
    await server.request("POST", "/browser", { body: {} }),
  ]) {
    assertError(refusalOf(reply), "400", "workspace=", "X-Workspace");
  }
});

test("listing tools needs no name, and calling one does", async () => {
  assert.match((await rpc("tools/list")).text, /"open_session"/);
  assert.match((await rpc("tools/call", { name: "outline", arguments: {} })).text, /X-Workspace/);
});

test("a name is 1 to 64 letters, digits, dots, dashes or underscores, and starts with a letter or digit", async () => {
  for (const workspace of ["7", "A.b-c_d", "x".repeat(64)])
    assert.equal((await current({ workspace })).json.workspace, workspace);
  for (const workspace of ["", "x".repeat(65), ".a", "-a", "_a", "..", "a b", "a/b", "a#b", "é", "a\nb"]) {
    assertError(refusalOf(await current({ workspace })), "400", /workspace/i);
  }
});

test("global is reserved", async () => {
  assertError(refusalOf(await current({ workspace: "global" })), "400", "global", /reserved/);
});

test("the name, not the connection, decides whose browser a call reaches", async () => {
  await using first = server.http();
  const page = site.page("<title>Mine</title>");
  await first.open({ url: page.url });
  const sameName = await server.mcp({ workspace: first.workspace });
  assert.equal(await sameName.script("return document.title"), "Mine");
  assertError(await server.http().refused("outline"), "400 no_browser");
});

test("over stdio the name is --workspace", async () => {
  await using agent = await StdioAgent.start({ workspace: "chosen" });
  assert.equal(await nameOf(agent), "chosen");
});

test("else it comes from the working directory, with a suffix while a running process holds it", async () => {
  const cwd = path.join(scratch("cwd"), ".my shop");
  mkdirSync(cwd);
  const options = { cwd, env: { DATA_DIR: scratch("data") } };
  let name;
  {
    await using first = await StdioAgent.start(options);
    await using second = await StdioAgent.start(options);
    name = await nameOf(first);
    assert.match(name, /^my.?shop[\w.-]*$/);
    const other = await nameOf(second);
    assert.ok(other !== name && other.startsWith(name), `${other} beside ${name}`);
  }
  await using later = await StdioAgent.start(options);
  assert.equal(await nameOf(later), name);
});

test("the record expires workspace.ttl after its last use", async () => {
  await using brief = await Server.start({ env: { WORKSPACE_TTL: "5" } });
  await using agent = brief.http();
  await agent.open({ width: 900, height: 700 });
  await agent.call("end_browser");
  assert.equal((await agent.current()).settings.width, 900);
  await sleep(6100);
  assert.notEqual((await agent.current()).settings?.width, 900);
});
