// schemathesis against /openapi.json, with a real browser behind it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import path from "node:path";
import { buffer, text } from "node:stream/consumers";
import { test } from "node:test";
import { Random } from "../support/stress/random.ts";
import { option, SEED, Tally } from "../support/stress/run.ts";
import { kept } from "../support/hooks.ts";
import { CACHE, Child, scratch, Server, Site, TOKENS, tryParse } from "../support/index.ts";
import { listen } from "../support/resource.ts";
import { fenced, PAGE } from "./fenced.ts";
import { Pinner } from "./pin.ts";

const EXAMPLES = option("EXAMPLES", 50);
const PHASES = process.env.PHASES ?? "coverage,fuzzing";
const CHECKS = [
  "not_a_server_error",
  "status_code_conformance",
  "content_type_conformance",
  "response_schema_conformance",
];
const VALID_NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;

const site = await kept(Site.start());
const page = site.page(PAGE);
const server = await kept(Server.start({ grid: false, env: fenced(site) }));
const agent = server.http();
const pinner = new Pinner(page.url, new Random("pins"));
const outcomes = new Tally();

test("a url is pinned wherever it hides", () => {
  const step = { tool: "navigate", args: { url: "stray" } };
  const bodies = [
    { url: ["stray"] },
    { steps: [step] },
    { steps: JSON.stringify([{ args: JSON.stringify(step.args) }]) },
    { yaml: "url: stray" },
  ];
  for (const body of [...bodies.map((body) => JSON.stringify(body)), "steps: [{args: {url: stray}}]"])
    assert.doesNotMatch(pinner.body(body), /stray/);
});

const openHeadless = (): Promise<unknown> =>
  agent.open({ browser: "chrome", url: page.url, capabilities: {}, version: "latest", width: 800, height: 600 });

async function forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const body = pinner.body(await text(request));
  const { host, "transfer-encoding": _, ...headers } = request.headers;
  const url = new URL(server.url + request.url);
  // A workspace of its own would have no browser, and the call would go no further.
  if (VALID_NAME.test(url.searchParams.get("workspace") ?? agent.workspace)) {
    url.searchParams.set("workspace", agent.workspace);
    delete headers["x-workspace"];
  }
  // Where there is a window, each of these would wait 45 s for a person.
  if (url.pathname === "/browser/await-control") await openHeadless();
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method: request.method, headers: { ...headers, "content-length": Buffer.byteLength(body) } };
    http.request(url, options, resolve).on("error", reject).end(body);
  });
  const answer = await buffer(reply);
  const outcome = reply.statusCode === 200 ? "ok" : (tryParse(answer.toString())?.code ?? `${reply.statusCode}`);
  outcomes.add(outcome);
  if (reply.statusCode! >= 500) console.error(`${request.method} ${request.url} ${body}\n  ${answer}`);
  if (outcome === "no_browser") await openHeadless();
  response.writeHead(reply.statusCode!, reply.headers).end(answer);
}

test(
  "no generated request gets a server error, or a reply that the document does not describe",
  { timeout: 40 * 60_000 },
  async (t) => {
    await using front = http.createServer(
      (request, response) => void forward(request, response).catch(() => response.destroy()),
    );
    const url = `http://127.0.0.1:${await listen(front)}`;
    const cwd = scratch("fuzz");
    const document = (await server.request("GET", "/openapi.json")).json;
    writeFileSync(path.join(cwd, "openapi.json"), JSON.stringify({ ...document, servers: [{ url }] }));
    await agent.open({ url: page.url });

    const args = `run openapi.json --url ${url} --checks ${CHECKS} --max-examples ${EXAMPLES} --seed ${SEED} --phases ${PHASES}
    --request-timeout 70 --max-redirects 0 --no-shrink --continue-on-failure --suppress-health-check all --warnings off --no-color`;
    await using run = new Child(
      path.join(CACHE, "bin/schemathesis"),
      [...args.split(/\s+/), "--header", `Authorization: Bearer ${TOKENS.caller}`],
      { cwd, env: {} },
    );
    const code = await run.exited;
    t.diagnostic(`outcomes: ${outcomes}`);
    t.diagnostic(run.stdout.slice(run.stdout.lastIndexOf("Test cases")));
    assert.equal(code, 0, run.stdout + run.stderr);
    assert.doesNotMatch(server.target.logs(), /panicked/);
  },
);
