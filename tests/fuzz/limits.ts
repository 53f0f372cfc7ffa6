// Each stated limit, from just inside and from far outside, on a server that has a function's memory. Linux only.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { openAsBlob, readFileSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { kept } from "../support/hooks.ts";
import {
  type Args,
  type BinaryTarget,
  type HttpReply,
  type Json,
  program,
  scratch,
  Server,
  Site,
} from "../support/index.ts";
import { fenced, PAGE } from "./fenced.ts";

type Answer = Pick<HttpReply, "status" | "text">;

const [KIB, MIB] = [1 << 10, 1 << 20];
const MEMORY = 512 * MIB;
const [REFUSAL_MS, WORK_MS] = [5_000, 120_000];

const site = await kept(Site.start());
const page = site.page(PAGE);
// On a Grid, since local browsers would inherit the cap.
const server = await kept(Server.start({ target: "grid", env: fenced(site) }));
const { pid } = (server.target as BinaryTarget).child.process;
execFileSync(program("prlimit"), ["--pid", `${pid}`, `--data=${MEMORY}`]);
const agent = server.http();
await agent.open({ url: page.url });

const peakMib = (): number =>
  Math.round(Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / KIB);
const x = (length: number): string => "x".repeat(length);
const nested = (depth: number): string => "[".repeat(depth) + "]".repeat(depth);
const steps = (count: number): Args[] => Array(count).fill({ tool: "extract", args: { selector: "h1" } });
const save = (flow: Args): Promise<HttpReply> => agent.attempt("save_flow", { name: "limit", ...flow });
const script = (script: string): Promise<HttpReply> => agent.attempt("execute_script", { script, url: page.url });
const upload = (file: Args): Promise<HttpReply> =>
  agent.attempt("upload_file", { selector: "#file", url: page.url, ...file });
const open = (args: Args): Promise<HttpReply> =>
  agent.attempt("open_session", { headless: true, url: page.url, ...args });

/** A server may answer a body that is too large, and hang up, before all of it is sent. */
async function refusedEarly(sending: Promise<Answer>): Promise<Answer> {
  return sending.catch((error) =>
    ["EPIPE", "ECONNRESET"].includes(error.cause?.code) ? { status: 413, text: "" } : Promise.reject(error),
  );
}

async function sendToLink(bytes: number): Promise<Answer> {
  const { url, uri } = (await agent.request("GET", "/files/uploads/large.bin/link")).json;
  // A sparse file, so that making the body is no part of the time.
  const file = path.join(scratch("upload"), "large.bin");
  writeFileSync(file, "");
  truncateSync(file, bytes);
  const sent = await fetch(url, { method: "PUT", body: await openAsBlob(file) });
  return sent.ok ? upload({ file: uri }) : { status: sent.status, text: await sent.text() };
}

/** A way to send something of a given size, a size that must work, and sizes that must be refused. */
const LIMITS: Record<string, [send: (size: number) => Promise<Answer>, inside: number, ...outside: number[]]> = {
  "a JSON body of 1 MiB": [(n) => script(`return 1 // ${x(n)}`), MIB - KIB, MIB, 200 * MIB],
  "an MCP body of 6 MiB": [
    (n) =>
      agent.request("POST", "/mcp", {
        body: `{"jsonrpc": "2.0", "id": 1, "method": "ping"${" ".repeat(n)}}`,
        headers: { accept: "application/json, text/event-stream" },
      }),
    6 * MIB - KIB,
    6 * MIB,
    200 * MIB,
  ],
  "nesting 64 deep": [
    (n) =>
      agent.request("POST", "/browser", { body: `{"headless": true, "capabilities": {"test:deep": ${nested(n)}}}` }),
    62,
    63,
    400_000,
  ],
  "capabilities of 128 KiB": [(n) => open({ capabilities: { "test:large": x(n) } }), 127 * KIB, 128 * KIB, 1000 * KIB],
  "a URL of 64 KiB": [
    (n) => agent.attempt("navigate", { url: `${page.url}#`.padEnd(n, "x") }),
    64 * KIB,
    64 * KIB + 1,
    1000 * KIB,
  ],
  "a workspace's name of 64 characters": [
    (n) => server.http({ workspace: x(n) }).request("GET", "/browser"),
    64,
    65,
    8 * KIB,
  ],
  "an inline upload of 4 MB": [
    (n) => upload({ content: Buffer.alloc(n).toString("base64") }),
    4 * MIB,
    4 * MIB + 1,
    100 * MIB,
  ],
  "a file of 100 MB": [sendToLink, 100 * MIB, 100 * MIB + 1, 600 * MIB],
  "a selector of 8 KiB": [
    (n) => agent.attempt("extract", { selector: `h1:not(#${x(n - 9)})` }),
    8 * KIB,
    8 * KIB + 1,
    1000 * KIB,
  ],
  "a selector 32 deep": [
    (n) => agent.attempt("extract", { selector: `${":is(".repeat(n)}h1${")".repeat(n)}` }),
    32,
    33,
    1500,
  ],
  "a wait of 240 s": [(n) => agent.attempt("extract", { selector: "h1", wait_timeout: n }), 240, 241, 1e300],
  "an outline of 500 elements": [(n) => agent.attempt("outline", { limit: n }), 500, 501, 2 ** 53],
  "a flow of 256 KiB": [
    (n) => save({ yaml: "steps: [{tool: outline}]\n#".padEnd(n, "x") }),
    256 * KIB,
    256 * KIB + 1,
    1000 * KIB,
  ],
  "a flow of 200 steps": [(n) => agent.attempt("run_flow", { steps: steps(n) }), 200, 201, 20_000],
  "a flow's timeout of 840 s": [(n) => save({ steps: steps(1), timeout: n }), 840, 841, 2 ** 53],
  "a flow of 1 MiB with its aliases expanded": [
    (n) =>
      save({
        yaml: `parameters: {type: object, properties: {a: {enum: [&0 [x], ${Array.from({ length: n }, (_, at) => `&${at + 1} [${Array(9).fill(`*${at}`)}]`)}]}}}\nsteps: [{tool: outline}]`,
      }),
    2,
    7,
    40,
  ],
  "a flow of 8 MiB with its parameters filled in": [
    async (n) => {
      await save({
        parameters: { type: "object", properties: { a: { type: "string" } } },
        steps: [{ tool: "outline", args: { text: "${a}".repeat(n) } }],
      });
      return agent.attempt("run_flow", { name: "limit", params: { a: x(100 * KIB) } });
    },
    2,
    100,
    50_000,
  ],
};

for (const [name, [send, inside, ...outside]] of Object.entries(LIMITS)) {
  test(name, { timeout: WORK_MS }, async (t) => {
    for (const size of outside) {
      const started = performance.now();
      const { status, text } = await refusedEarly(send(size));
      assert.ok([400, 413].includes(status) && text.length < 10 * KIB, `${size} gave ${status}: ${text.slice(0, 300)}`);
      assert.ok(performance.now() - started < REFUSAL_MS, `refusing ${size} was slow`);
    }
    const { status, text } = await send(inside);
    assert.equal(status, 200, text.slice(0, 300));
    t.diagnostic(`peak ${peakMib()} MiB`);
  });
}

/** What a page makes is not the caller's fault, so it is cut or set aside, and the reply still fits. */
const FROM_PAGES: Record<string, [html: string, tool: string, args: Args, isRight: (json: Json) => unknown]> = {
  "a script's result of 20 MB goes to a file": [
    "",
    "execute_script",
    { script: `return "x".repeat(2e7)` },
    (json) => JSON.stringify(json).includes("workspace://files/"),
  ],
  "a script's error of 20 MB is cut": [
    "",
    "execute_script",
    { script: `throw new Error("x".repeat(2e7))` },
    (json) => json.error,
  ],
  "a script's result that is 100,000 deep": [
    "",
    "execute_script",
    { script: "let a = []; for (let n = 0; n < 1e5; n++) a = [a]; return a" },
    (json) => json.result ?? json.error,
  ],
  "a title of 5 MB is cut": [`<title>${x(5e6)}</title>`, "outline", {}, (json) => json.title],
  "20,000 links are cut": [
    '<p><a href="#">A link</a>'.repeat(20_000),
    "outline",
    { limit: 500 },
    (json) => json.total === 20_000,
  ],
  "5 MB of text is cut": ["<p>A few plain words here.".repeat(200_000), "extract", {}, (json) => json.next_offset],
  "site data over 5 MB is skipped": [
    `<script>localStorage.a = sessionStorage.a = "x".repeat(4e6)</script>`,
    "save_site_data",
    {},
    (json) => JSON.stringify(json).includes("skipped"),
  ],
};

for (const [name, [html, tool, args, isRight]] of Object.entries(FROM_PAGES)) {
  test(name, { timeout: WORK_MS }, async (t) => {
    const { status, text, json } = await agent.attempt(tool, { url: site.page(html).url, ...args });
    assert.ok(status < 500 && text.length <= 40_000 && isRight(json), `${status}: ${text.slice(0, 300)}`);
    t.diagnostic(`peak ${peakMib()} MiB`);
  });
}

test("the server still works", async () =>
  assert.equal((await script("return document.title")).json.result, "Fixture"));
