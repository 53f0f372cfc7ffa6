import assert from "node:assert/strict";
import { after, test } from "node:test";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Stack } from "../../support/aws/stack.ts";
import { kept } from "../../support/hooks.ts";
import {
  FaultProxy,
  type Json,
  LeakCheck,
  McpAgent,
  NEW_SESSION,
  PLANTED,
  ref,
  sharedGrid,
  Site,
  testSettings,
  until,
} from "../../support/index.ts";

const site = await kept(Site.start());
const grid = await sharedGrid();
const proxy = await FaultProxy.start(grid.url);
const { GRID_URL = "", SESSION_CAPABILITIES } = testSettings(proxy.url);
const stack = await Stack.deploy(GRID_URL);
await stack.configure({ SESSION_CAPABILITIES, SESSION_IDLE_TIMEOUT: "30" });
const { AUTH_TOKEN } = await stack.secret("CallerTokenSecret");
const { ADMIN_TOKEN } = await stack.secret("AdminTokenSecret");
const leaks = new LeakCheck();
const agents: McpAgent[] = [];

after(async () => {
  for (const agent of agents) await agent.attempt("end_browser").finally(() => agent.stop());
  for (const resource of [stack, proxy, grid]) await resource.stop();
});

async function connect(workspace: string): Promise<McpAgent> {
  const requestInit = { headers: { authorization: `Bearer ${AUTH_TOKEN}` } };
  const transport = new StreamableHTTPClientTransport(new URL(`${stack.url}/mcp?workspace=${workspace}`), {
    requestInit,
  });
  agents.push(await new McpAgent(workspace, leaks).connect(transport));
  return agents[agents.length - 1];
}

async function row(workspace: string): Promise<Json> {
  return (
    await fetch(`${stack.url}/admin/workspaces/${workspace}`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })
  ).json();
}

// The schedule first fires a minute after the deploy. These two browsers age meanwhile, one of them inside a call.
const gate = Promise.withResolvers<string>();
const [idle, busy] = [await connect("idle"), await connect("busy")];
const lastPage = site.page("<title>Where I was</title>");
await busy.open({ url: lastPage.url, script_timeout: 300 });
const script = `return (await fetch("${site.page(() => gate.promise).url}")).status`;
const waiting = busy.attempt("execute_script", { script }, { timeout: 300_000 });
await idle.open({ url: lastPage.url });
const [idleId, busyId] = [(await row("idle")).session_id, (await row("busy")).session_id];

test("the deploy uploads the site, and says how to read the tokens without showing a credential", async () => {
  assert.deepEqual(await stack.emulator.objectKeys(stack.outputs.SiteBucket), ["assets/app.js", "index.html"]);
  assert.ok(stack.printed.includes(`--secret-id ${stack.outputs.CallerTokenSecret}`));
  for (const credential of [AUTH_TOKEN, ADMIN_TOKEN, PLANTED.grid]) assert.ok(!stack.printed.includes(credential));
});

test("through API Gateway, an MCP client signs in on a Grid browser and takes a screenshot", async () => {
  const account = site.page(({ body }) => `<h1>Hello, ${new URLSearchParams(body.toString()).get("name")}</h1>`);
  const signIn = site.page(`<form method="post" action="${account.url}">
    <label>Name <input name="name"></label> <label>Password <input name="password" type="password"></label> <button>Sign in</button>
  </form>`);
  const agent = await connect("sign-in");
  await agent.open({ url: signIn.url });
  const outline = await agent.call("outline");
  await agent.call("write", { selector: ref(outline, '"Name"'), text: "Zoë" });
  await agent.call("write", { selector: ref(outline, '"Password"'), text: "open sesame" });
  await agent.call("interact", { action: "click", selector: ref(outline, 'button "Sign in"') });
  assert.deepEqual(
    account.visits.map(({ body }) => body.toString()),
    ["name=Zo%C3%AB&password=open+sesame"],
  );
  assert.match((await agent.call("extract")).block, /Hello, Zoë/);

  const { file, image } = await agent.call("screenshot", { filename: "Zoë's page.png" });
  assert.deepEqual(await stack.emulator.objectKeys(stack.outputs.BlobsBucket), [
    "files/sign-in/screenshots/Zoë's page.png",
  ]);
  assert.ok(file.url.startsWith(`${stack.url}/links/`), file.url);
  const location = (await fetch(file.url, { redirect: "manual" })).headers.get("location") ?? "";
  assert.ok(location.startsWith(`${stack.emulator.url}/${stack.outputs.BlobsBucket}/`), location);
  const png = await fetch(location);
  assert.equal(png.headers.get("content-type"), "image/png");
  assert.equal(Buffer.from(await png.arrayBuffer()).toString("base64"), image);

  const shown = await row("sign-in");
  const { alwaysMatch } = JSON.parse(proxy.seen(NEW_SESSION).at(-1)?.body ?? "").capabilities;
  assert.deepEqual(
    shown.sent.map(({ key }: Json) => key),
    Object.keys(alwaysMatch),
  );
  assert.equal(shown.ran.node, "test-node");
  const records = (await stack.emulator.items(stack.outputs.RecordsTable)).filter((item) =>
    item.body?.S.includes(shown.session_id),
  );
  assert.deepEqual(
    records.map((item) => item.shelf?.S),
    ["live"],
  );
  await agent.call("end_browser");
});

test("the smoke command passes", async () => {
  assert.match(await stack.run("smoke.py"), /ok +the workspace is removed/);
});

test("the roles let an open invoke the monitor, and the monitor store what it hears", async () => {
  const agent = await connect("captured");
  await agent.open({ capture: true, url: site.page(`<script>console.error("heard")</script>`).url });
  const { entries, gaps } = await agent.call("read_resource", { uri: "workspace://console" });
  assert.deepEqual([entries.map(({ text }: Json) => text), gaps], [["heard"], []]);
});

test("the scheduled reaper ends an idle browser and spares a busy one, and the next call reopens it", async () => {
  try {
    await until(
      "the schedule had reaped the idle browser",
      async () => !(await grid.sessions()).includes(idleId),
      150_000,
    );
    await until("the sweep had ended", async () => (await row("idle")).reaped);
  } finally {
    gate.resolve("done");
  }
  assert.equal((await waiting).json.result, 200);
  assert.ok((await grid.sessions()).includes(busyId));

  const woken = await idle.call("extract");
  assert.deepEqual([woken.reopened.cause, woken.title], ["reaped", "Where I was"]);
});

test("IAM is enforced: with the row's role, a function cannot write", async () => {
  const { Functions }: Json = await (await stack.emulator.request("lambda", "/2015-03-31/functions")).json();
  const [reader, writer] = ["AdminRow", "EndBrowser"].map((id) =>
    Functions.find(({ FunctionName }: Json) => FunctionName.includes(id)),
  );
  const change = { method: "PUT", body: JSON.stringify({ Role: reader.Role, Environment: reader.Environment }) };
  await stack.emulator.request("lambda", `/2015-03-31/functions/${writer.FunctionName}/configuration`, change);
  // That role cannot read the callers' token either, so it is given through the operator's settings.
  await stack.configure({ AUTH_TOKEN });
  const reply = await fetch(`${stack.url}/browser?workspace=idle`, {
    method: "DELETE",
    headers: { authorization: `Bearer ${AUTH_TOKEN}` },
  });
  assert.match(`${reply.status} ${await reply.text()}`, /^503 .*DynamoDB answered AccessDenied/);
});

test("the functions' log has a line for each call, and no credential", async () => {
  const logs = await stack.logs();
  assert.match(logs, /open_session/);
  for (const token of [AUTH_TOKEN, ADMIN_TOKEN]) leaks.forbid("a generated token", token);
  for (const id of [idleId, busyId]) leaks.forbid("a Grid session id", id);
  leaks.verify(logs);
});
