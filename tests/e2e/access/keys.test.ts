import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { type Json, Server, until } from "../../support/index.ts";

const server = await kept(Server.start());

async function mint(grants: object) {
  const reply = await server.request("POST", "/admin/keys", { body: { name: "agent", ...grants } });
  assert.ok(reply.ok, reply.text);
  server.leaks.forbid("a key", reply.json.key, ["log", "error", "result"]);
  return reply.json;
}

test("a key is shown once, and stops when revoked", async () => {
  const { key, id } = await mint({ workspaces: ["a-*"], default_workspace: "a-home" });
  const listed = await server.request("GET", "/admin/keys");
  assert.ok(listed.json.keys.some((each: Json) => each.id === id));
  assert.doesNotMatch(listed.text, /hash|gwk_/);

  const current = () => server.request("GET", "/browser", { token: key });
  assert.equal((await current()).json.workspace, "a-home");
  assert.equal((await server.request("GET", "/browser", { token: `${key.slice(0, -1)}x` })).status, 401);
  assert.ok((await server.request("DELETE", `/admin/keys/${id}`)).ok);
  await until("the key to stop", async () => (await current()).status === 401);
  assert.equal((await server.request("DELETE", `/admin/keys/${id}`)).status, 404);
});

test("a key that could never work is refused with the cause", async () => {
  for (const [grants, cause] of [
    [{}, /workspaces is required/],
    [{ workspaces: [] }, /workspaces must hold/],
    [{ workspaces: ["a/*"] }, /workspaces\[0\]/],
    [{ workspaces: ["a-*"], default_workspace: "b" }, /default_workspace/],
    [{ workspaces: ["a"], max_browsers: 0 }, /max_browsers must be at least 1/],
  ] as const) {
    const reply = await server.request("POST", "/admin/keys", { body: { name: "agent", ...grants } });
    assert.deepEqual([reply.status, cause.test(reply.json.error)], [400, true], reply.text);
  }
});

test("outside its patterns a key cannot tell a workspace that exists from one that does not", async () => {
  const { key: token } = await mint({ workspaces: ["a-*"] });
  await server.http({ workspace: "b-real" }).open();
  const answers = async (workspace: string) => {
    const ask = async (method: string, path: string) =>
      (await server.request(method, path, { token, query: { workspace } })).json;
    return [await ask("POST", "/mcp"), await ask("GET", "/browser")];
  };
  const real = await answers("b-real");
  assert.deepEqual(
    real.map(({ code }) => code),
    ["forbidden", "forbidden"],
  );
  assert.deepEqual(await answers("b-none"), real);
  await server.http({ workspace: "b-real" }).call("end_browser");
});

test("raw capabilities need their grant", async () => {
  const capabilities = { "goog:chromeOptions": { args: ["--lang=de"] } };
  const plain = server.http({ workspace: "raw", token: (await mint({ workspaces: ["raw"] })).key });
  assert.equal((await plain.refused("open_session", { capabilities })).status, 403);
  const granted = server.http({
    workspace: "raw",
    token: (await mint({ workspaces: ["raw"], raw_capabilities: true })).key,
  });
  assert.deepEqual((await granted.open({ capabilities })).settings.capabilities, capabilities);
  await granted.call("end_browser");
});

test("the browser limit holds in a race, and an ended browser frees its seat", async () => {
  const { key: token } = await mint({ workspaces: ["seat-*"], max_browsers: 2 });
  const agents = Array.from({ length: 8 }, (_, n) => server.http({ workspace: `seat-${n}`, token }));
  const replies = await Promise.all(agents.map((agent) => agent.attempt("open_session", { headless: true })));
  const seated = agents.filter((_, n) => replies[n].ok);
  const waiting = agents.filter((_, n) => replies[n].json.code === "browser_limit");
  assert.deepEqual([seated.length, waiting.length], [2, 6]);

  await seated[0].open();
  assert.equal((await waiting[0].refused("navigate", { url: "about:blank" })).code, "browser_limit");
  await seated[0].call("end_browser");
  await waiting[0].open();
  await Promise.all([seated[1], waiting[0]].map((agent) => agent.call("end_browser")));
});
