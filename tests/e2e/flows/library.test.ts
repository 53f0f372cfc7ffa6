// Saving, reading and sharing flows. No browser is needed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import { parse } from "yaml";
import { kept } from "../../support/hooks.ts";
import { assertError, type HttpAgent, type Json, refusalOf, Server } from "../../support/index.ts";
import { click, go, step } from "./steps.ts";

const server = await kept(Server.start());
const LOAN = readFileSync(new URL("loan.yaml", import.meta.url), "utf8");
const steps = [go("about:blank")];
const yamlOf = (description: string): string => JSON.stringify({ description, steps });
const get = async (agent: HttpAgent, path: string): Promise<Json> => (await agent.request("GET", path)).json;
const names = async (agent: HttpAgent, query = ""): Promise<string[]> =>
  (await get(agent, `/flows${query}`)).flows.map((flow: Json) => flow.name);

test("a flow is saved, listed, read as it was written, replaced and deleted", async () => {
  const agent = server.http();
  const saved = await agent.call("save_flow", { name: "loan", yaml: LOAN });
  assert.deepEqual(saved, { name: "loan", steps_total: 5, parameters: ["loan", "base"] });
  assert.deepEqual(await get(agent, "/flows/loan"), { name: "loan", global: false, ...parse(LOAN) });
  assert.equal((await get(agent, "/flows/loan?format=yaml")).yaml, LOAN);
  assert.deepEqual([await names(agent, "?search=Library"), await names(agent, "?search=shop")], [["loan"], []]);
  const mcp = await server.mcp({ workspace: agent.workspace });
  assert.match(JSON.stringify(await mcp.client.readResource({ uri: "flow://flows" })), /when a loan is due/);
  assert.deepEqual(await names(server.http()), []);

  assert.equal((await agent.call("save_flow", { name: "loan", steps })).replaced, true);
  assert.deepEqual((await get(agent, "/flows/loan")).steps, steps);
  assertError(await agent.refused("run_flow", { name: "laon" }), "404", "did you mean loan?");
  await agent.call("delete_flow", { name: "loan" });
  assertError(await agent.refused("delete_flow", { name: "loan" }), "404");
  assert.equal((await mcp.refused("save_flow", { name: "../x", steps })).code, "invalid_argument");
});

test("a broken flow is refused with every problem and its place, and replaces nothing", async () => {
  const agent = server.http();
  await agent.call("save_flow", { name: "loan", yaml: LOAN });
  const yaml = LOAN.replace("timeout: 60", "timeout: 900")
    .replace("tool: navigate", "tool: end_browser")
    .replace("'#account'", "'#${loan}'")
    .replace("selector: .due", "selector: e12");
  assertError(
    await agent.refused("save_flow", { name: "loan", yaml }),
    "400 invalid_flow",
    "line 5: timeout must be at most 840",
    "line 11, step 1: end_browser cannot be a step",
    /line 14, step 4: args.script .* read params.loan/,
    "line 15, step 5: args.selector is a ref",
  );
  assertError(
    await agent.refused("save_flow", { name: "loan", timeout: 900, steps: [step("wirte"), click("a", { urll: "" })] }),
    "400 invalid_flow",
    "timeout must be",
    /step 1: .*did you mean write/,
    /step 2: .*did you mean args.url/,
  );
  assertError(await agent.refused("save_flow", { name: "loan", yaml: LOAN + "#".repeat(2e6) }), "413");
  assertError(await agent.refused("save_flow", { name: "loan", yaml: LOAN + "#".repeat(3e5) }), "413", "256 KiB");
  assert.equal((await get(agent, "/flows/loan?format=yaml")).yaml, LOAN);
});

test("saves that race all land, and the listing comes in pages", async () => {
  const agent = server.http();
  const wanted = Array.from({ length: 32 }, (_, n) => `f${n + 10}`);
  for (const start of [0, 8, 16, 24])
    await Promise.all(wanted.slice(start, start + 8).map((name) => agent.call("save_flow", { name, steps })));
  const { next } = await get(agent, "/flows");
  assert.deepEqual([...(await names(agent)), ...(await names(agent, `?cursor=${next}`))], wanted);
});

test("only an admin writes global, everyone reads it, and a workspace's own name wins", async () => {
  const [author, reader] = [server.http(), server.http()];
  const move = (body: Json) =>
    server.request("POST", `/admin/workspaces/${author.workspace}/flows/shared/global`, { body });
  await author.call("save_flow", { name: "shared", yaml: yamlOf("first") });
  assertError(refusalOf(await move({ yaml: yamlOf("what the operator read") })), "409 flow_conflict", "has changed");
  assert.ok((await move({ yaml: yamlOf("first") })).ok);
  assert.deepEqual([(await get(author, "/flows/shared")).global, await names(reader)], [true, ["shared"]]);
  assertError(await reader.refused("delete_flow", { name: "shared" }), "403", "only an admin");
  assertError(await server.http({ workspace: "global" }).refused("save_flow", { name: "x", steps }), "400");
  assert.equal((await reader.request("PUT", "/admin/flows/x", { token: null, body: {} })).status, 401);

  await author.call("save_flow", { name: "shared", yaml: yamlOf("second") });
  const described = async (agent: HttpAgent) => (await get(agent, "/flows/shared")).description;
  assert.deepEqual(
    [await described(author), await described(reader), await names(author)],
    ["second", "first", ["shared"]],
  );
  assertError(refusalOf(await move({})), "409 flow_conflict", "there already");
  assert.ok((await move({ replace: true })).ok);
  assert.equal(await described(reader), "second");
  assert.ok((await server.request("DELETE", "/admin/flows/shared")).ok);
  assert.deepEqual(await names(reader), []);
});

test("deleting a workspace removes its flows", async () => {
  const agent = server.http();
  await agent.call("save_flow", { name: "a", steps });
  assert.ok((await server.request("DELETE", `/admin/workspaces/${agent.workspace}`)).ok);
  assert.deepEqual(await names(agent), []);
});

test("the OpenAPI document gives a run's status, not a page's", async () => {
  const { responses } = (await get(server.http(), "/openapi.json")).paths["/browser/steps"].post;
  assert.deepEqual(responses[200].content["application/json"].schema.properties.status.enum, ["ok", "failed"]);
});

test("an outside validator, given the schema, takes the sample and refuses a wrong argument", async () => {
  const validate = new AjvJsonSchemaValidator().getValidator(await get(server.http(), "/schemas/flow"));
  assert.equal(validate(parse(LOAN)).errorMessage, undefined);
  assert.ok(validate({ steps: [click("a", { wait_timeout: "${n}" })] }).valid);
  for (const wrong of [click("a", { wait_timeout: "soon" }), click("a", { txt: "" }), step("open_session")])
    assert.ok(!validate({ steps: [wrong] }).valid, JSON.stringify(wrong));
});
