import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, refusalOf, Server, Site, TOKENS, tryParse, until } from "../../support/index.ts";

const site = await kept(Site.start());
const server = await kept(Server.start());
const query = { workspace: "a" };
const CALLER_ROUTES = [
  ["GET", "/browser"],
  ["POST", "/browser"],
  ["DELETE", "/browser"],
  ["POST", "/browser/outline"],
  ["POST", "/mcp"],
];

test("a missing or wrong token is a 401 on every caller route", async () => {
  for (const [method, path] of CALLER_ROUTES) {
    for (const token of [null, "wrong", TOKENS.caller.slice(0, -1), `${TOKENS.caller}0`]) {
      const reply = await server.request(method, path, { query, token });
      assertError(refusalOf(reply), "401");
      assert.match(reply.headers.get("www-authenticate") ?? "", /^Bearer/);
    }
  }
});

test("the scheme's letter case does not matter, and a token in the query is not taken", async () => {
  const headers = { authorization: `bearer ${TOKENS.caller}` };
  assert.equal((await server.request("GET", "/browser", { query, headers })).status, 200);
  assert.equal(
    (await server.request("GET", "/browser", { query: { ...query, access_token: TOKENS.caller }, token: null })).status,
    401,
  );
});

test("the callers' token opens no admin route", async () => {
  assert.equal((await server.request("GET", "/admin/workspaces")).status, 200);
  for (const token of [null, TOKENS.caller]) {
    assert.match(`${(await server.request("GET", "/admin/workspaces", { token })).status}`, /^40[13]$/);
  }
});

test("health, readiness and the OpenAPI document need no token", async () => {
  for (const path of ["/health", "/ready", "/openapi.json"])
    assert.equal((await server.request("GET", path, { token: null })).status, 200);
});

test("a foreign Origin is a 403 even with the token, and our own is not", async () => {
  for (const [method, path] of CALLER_ROUTES) {
    for (const origin of [site.origin.replace("127.0.0.1", "pages.test"), "null"]) {
      assertError(refusalOf(await server.request(method, path, { query, headers: { origin } })), "403", /origin/i);
    }
  }
  assert.equal(
    (await server.request("GET", "/browser", { query, headers: { origin: new URL(server.url).origin } })).status,
    200,
  );
});

test("the binary refuses a foreign Host, as a rebound name would send", async () => {
  await using local = await Server.start({ grid: false });
  const status = async (name: string, path: string) => {
    const headers = { host: `${name}:${new URL(local.url).port}`, authorization: `Bearer ${TOKENS.caller}` };
    const [reply] = await once(http.get(local.url + path, { headers, agent: false }), "response");
    return reply.resume().statusCode;
  };
  for (const path of ["/browser?workspace=a", "/mcp", "/admin/workspaces"])
    assert.equal(await status("rebound.test", path), 403, path);
  assert.equal(await status("localhost", "/browser?workspace=a"), 200);
});

test("each call leaves one log line, with no typed text or URL query", async () => {
  await using agent = server.http();
  server.leaks.forbid("a URL's query", "query-6e1b", ["log"]);
  server.leaks.forbid("typed text", "typed-90ac", ["log"]);
  await agent.open({ url: `${site.page("<input>").url}?code=query-6e1b` });
  await agent.call("write", { selector: "input", text: "typed-90ac" });
  await agent.refused("execute_script", {
    script: "throw new Error(location.href + document.querySelector('input').value)",
  });

  const about = (tool: string) =>
    server.target
      .logs()
      .split("\n")
      .filter((line) => line.includes(agent.workspace) && line.includes(`"${tool}"`));
  await until("the last call's line", () => about("execute_script").length);
  for (const tool of ["open_session", "write", "execute_script"]) {
    assert.equal(about(tool).length, 1, tool);
    assert.ok(tryParse(about(tool)[0]), about(tool)[0]);
  }
});
