import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { Child, ERAS, FaultProxy, type Json, ROOT, scratch, Server, Site, TOKENS } from "../../support/index.ts";

const site = await kept(Site.start());
const server = await kept(Server.start());
// The conformance suite has no way to send a token.
const authorized = await kept(
  FaultProxy.start(server.url, { authorization: `Bearer ${TOKENS.caller}`, "x-workspace": "conformance" }),
);

// The suite's other scenarios call its own fixture tools, prompts and resources, or test features that we do not offer.
const BOTH = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"];
const SCENARIOS = {
  "2025-11-25": [...BOTH, "server-initialize", "ping"],
  "2026-07-28": [...BOTH, "server-stateless", "sep-2164-resource-not-found", "caching", "http-header-validation"],
};
const NEEDS_FIXTURE = /^Not testable: server does not list the diagnostic tool 'test_/;

async function conform(scenario: string, era: string): Promise<Json[]> {
  const suite = `${ROOT}/tests/node_modules/@modelcontextprotocol/conformance/dist/index.js`;
  const results = scratch("conformance");
  const options = ["--url", `${authorized.url}/mcp`, "--scenario", scenario, "--spec-version", era, "-o", results];
  await using run = new Child(process.execPath, [suite, "server", ...options]);
  await run.exited;
  const [checks] = globSync(`${results}/**/checks.json`);
  assert.ok(checks, run.stdout + run.stderr);
  return JSON.parse(readFileSync(checks, "utf8"));
}

for (const era of ERAS) {
  describe(era, () => {
    for (const scenario of SCENARIOS[era]) {
      test(`conformance: ${scenario}`, async () => {
        const checks = await conform(scenario, era);
        const failed = checks.filter(
          ({ status, errorMessage }) => status === "FAILURE" && !NEEDS_FIXTURE.test(errorMessage),
        );
        assert.deepEqual(
          failed.map(({ id, errorMessage }) => `${id}: ${errorMessage}`),
          [],
        );
        assert.ok(checks.some(({ status }) => status === "SUCCESS"));
      });
    }

    test("every tool has a description, annotations and a schema that clients accept", async () => {
      const { tools } = await (await server.mcp({ era })).client.listTools();
      assert.ok(tools.length >= 10);
      for (const { name, description, annotations, inputSchema } of tools) {
        assert.ok(description && annotations, name);
        assert.ok(inputSchema.type === "object" && !("oneOf" in inputSchema), name);
        JSON.stringify(inputSchema, (key, value) => {
          assert.notEqual(key, "$ref", name);
          assert.ok(![value?.type].flat().includes("array") || value.items, `${name} has an array without items`);
          return value;
        });
      }
    });
  });
}

for (const protocolVersion of ["2025-03-26", "2025-06-18", "2025-11-25"]) {
  test(`a handshake at ${protocolVersion} is agreed to, with no session id`, async () => {
    const params = { protocolVersion, capabilities: {}, clientInfo: { name: "test", version: "1" } };
    const reply = await server.request("POST", "/mcp", {
      headers: { accept: "application/json, text/event-stream" },
      body: { jsonrpc: "2.0", id: 1, method: "initialize", params },
    });
    assert.ok(reply.text.includes(`"protocolVersion":"${protocolVersion}"`), reply.text);
    assert.equal(reply.headers.get("mcp-session-id"), null);
  });
}

test("a result is one line of JSON, then the page's text, marked as such and not repeated", async () => {
  const agent = await server.mcp();
  await agent.open({ url: site.page("<button disabled>Save</button>").url });
  const { content, structuredContent } = await agent.client.callTool({ name: "outline", arguments: {} });
  const [json, page] = content.map((block) => (block as { text: string }).text);
  assert.equal(structuredContent, undefined);
  assert.doesNotMatch(json, /\n|Save/);
  assert.equal(JSON.parse(json).count, 1);
  assert.match(page, /^e\d+ button "Save" disabled$/m);
  assert.match(page.split("\n")[0], /page/i);
  await agent.call("end_browser");
});
