// What an installed copy must do with no checkout beside it. infra/dist/try.sh names the copy in GRIDWRIGHT_BIN.

import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../support/hooks.ts";
import { ACCOUNT, type Agent, BINARY, ref, ROOT, Server, Site, StdioAgent, todoApp } from "../support/index.ts";

assert.ok(!BINARY.startsWith(ROOT) && !process.cwd().startsWith(ROOT), "run this through `make test-dist`");
const app = todoApp(await kept(Site.start()));
const server = await kept(Server.start({ grid: false }));

async function signsIn(agent: Agent): Promise<void> {
  await agent.open();
  const form = await agent.call("outline", { url: app.url });
  await agent.call("write", { selector: ref(form, '"Username"'), text: ACCOUNT.user });
  const after = await agent.call("write", { selector: ref(form, '"Password"'), text: ACCOUNT.password, submit: true });
  assert.equal(after.title, "Dashboard");
}

test("an agent signs in to a site over MCP", async () => signsIn(await server.mcp()));

test("an agent signs in to a site over stdio", async () => {
  await using agent = await StdioAgent.start();
  await signsIn(agent);
});

test("the admin site starts in a browser", async () => {
  // A server will not send its own browsers to itself.
  await using viewer = await StdioAgent.start();
  await viewer.open({ url: server.url });
  await viewer.call("assert", { script: "return !!document.querySelector('input[type=password]')" });
});
