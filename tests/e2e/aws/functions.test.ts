import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { dynamoUsage, isDynamoDb } from "../../support/aws/usage.ts";
import { kept } from "../../support/hooks.ts";
import { type Env, NEW_SESSION, ref, Server, Site, TOKENS, until } from "../../support/index.ts";
import type { FunctionsTarget } from "../../support/targets/functions.ts";

const site = await kept(Site.start());
const server = await kept(Server.start({ target: "functions" }));
const target = server.target as FunctionsTarget;
const form = site.page(
  `<label>Name <input></label><button onclick="report(document.querySelector('input').value)">Save</button>`,
);

test("every call works as the first that its process has seen, and leaves no socket to the Grid", async () => {
  const agent = server.http();
  const cold = async (tool: string, args = {}) => {
    await target.restart();
    const result = await agent.call(tool, args);
    // The proxy hears of the close on a connection of its own, which may lose a race with the reply.
    await until("the socket had closed", () => server.proxy.openSockets === 0, 5000);
    return result;
  };
  await cold("open_session", { headless: true, url: form.url });
  const outline = await cold("outline");
  await cold("write", { selector: ref(outline, '"Name"'), text: "Ada" });
  await cold("interact", { action: "click", selector: ref(outline, '"Save"') });
  assert.deepEqual(await form.reported(), ["Ada"]);
  await cold("end_browser");
  assert.deepEqual([server.sessionIds().length, await server.liveSessionIds()], [1, []]);
});

test("an action costs at most 3 DynamoDB requests, in two round trips, and 4 write units", async () => {
  await using agent = server.http();
  await agent.open({ url: form.url });
  // Held until the other has come too, so that writes which waited for each other would never finish.
  const both = Promise.withResolvers<void>();
  const before = target.aws.exchanges.length;
  const afterTheLease = (): number =>
    target.aws.exchanges.slice(before + 1).filter((sent) => !isRenewal(sent.body)).length;
  using _ = target.aws.inject(
    (sent) => {
      if (afterTheLease() >= 2) both.resolve();
      return isDynamoDb(sent) && afterTheLease() > 0 && !isRenewal(sent.body);
    },
    { slow: both.promise },
  );
  await agent.call("interact", { action: "click", selector: "button" });
  const [lease, ...rest] = target.aws.exchanges.slice(before);
  const usage = dynamoUsage([lease, ...rest.filter((sent) => !isRenewal(sent.body))]);
  assert.ok(usage.requests <= 3 && usage.writeUnits <= 4, JSON.stringify(usage));
});

/** A call that lasts over 2 s, as one may on a loaded machine, also renews its lease. */
function isRenewal(body: string): boolean {
  return body.includes(":held_until") && body.includes("holder = :expected");
}

test("progress streams to an MCP client while its open is still waiting", async () => {
  await using agent = await server.mcp();
  const heard = Promise.withResolvers<void>();
  using _ = server.proxy.inject(NEW_SESSION, { slow: heard.promise });
  const reply = await agent.attempt("open_session", { headless: true }, { onprogress: () => heard.resolve() });
  assert.ok(reply.ok, reply.text);
  await agent.call("end_browser");
});

test("a function does not start without its token, a link key or a Grid", async () => {
  const cases: [name: string, env: Env, message: RegExp][] = [
    ["mcp", { AUTH_TOKEN: "" }, /AUTH_TOKEN is not set/],
    ["admin_row", { ADMIN_TOKEN: " " }, /ADMIN_TOKEN is not set/],
    ["reap", { LINK_KEY: "" }, /LINK_KEY is not set/],
    ["open_session", { GRID_URL: "" }, /no local drivers/],
    ["reap", { SETTINGS_SECRETS: "missing" }, /the secret missing: Secrets Manager answered ResourceNotFoundException/],
    ["admin", { RESPONSE_MODE: "STREAM" }, /RESPONSE_MODE must be stream or buffer/],
  ];
  for (const [name, env, message] of cases) {
    const instance = target.lambda.spawn(name, { ...target.env, ...env });
    assert.equal(await instance.exited, 1, name);
    assert.match(instance.stderr, message);
  }
});

test("a warm instance takes a rotated token, and outlasts a broken secret", async () => {
  const [first, second] = [randomUUID(), randomUUID()];
  const secret = (action: string, SecretString: string) =>
    target.emulator.call("secretsmanager", action, { Name: "token", SecretId: "token", SecretString });
  const statuses = (...tokens: string[]) =>
    Promise.all(tokens.map(async (token) => (await server.http({ token }).request("GET", "/browser")).status));

  await secret("CreateSecret", JSON.stringify({ AUTH_TOKEN: first }));
  await target.restart({ SETTINGS_SECRETS: "token", SETTINGS_MAX_AGE: "0" });
  assert.deepEqual(await statuses(first, second, TOKENS.caller), [200, 401, 401]);
  await secret("PutSecretValue", JSON.stringify({ AUTH_TOKEN: second }));
  assert.deepEqual(await statuses(first, second, second), [401, 200, 200]);
  await secret("PutSecretValue", `{"AUTH_TOKEN": ${second}`);
  assert.deepEqual(await statuses(first, second), [401, 200]);
  assert.match(target.logs(), /the secret token: it is not JSON/);
  server.leaks.forbid("a token from Secrets Manager", second);
});
