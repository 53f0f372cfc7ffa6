import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateRawSync } from "node:zlib";
import { FUNCTION_BINARIES } from "../../support/aws/lambda.ts";
import { readTemplate } from "../../support/aws/template.ts";
import { dynamoUsage } from "../../support/aws/usage.ts";
import { type Args, type Env, ROOT, sharedGrid, Site, testSettings, TOKENS, until } from "../../support/index.ts";
import { FunctionsTarget } from "../../support/targets/functions.ts";
import { figure, median, ROUNDS, table } from "../measure.ts";

export const title = "As Lambda functions";

/** AWS's list prices for arm64, in dollars for a million. */
const PRICE = { request: 3.5, invocation: 0.2, gigabyteSecond: 13.3334, writeUnit: 0.625 };
const GIGABYTES = readTemplate().Parameters.MemorySize.Default / 1024;

interface Cost {
  ms: number;
  cpuMs: number;
  requests: number;
  writeUnits: number;
  s3Requests: number;
}

export async function run(): Promise<string> {
  build();
  await using site = await Site.start();
  await using grid = await sharedGrid();
  await using owned = new AsyncDisposableStack();
  const target = await FunctionsTarget.start(testSettings(grid.url), { only: [] });
  owned.defer(() => target.stop());

  const start = await coldStart(target, {});
  // Nothing is sent there, since listing tools needs no store, but an HTTPS endpoint loads the root certificates.
  const startWithRoots = await coldStart(target, { AWS_ENDPOINT_URL: target.aws.url.replace("http:", "https:") });

  const pid = target.lambda.spawn("mcp", target.env).process.pid ?? 0;
  const page = site.page(`<label>Name <input></label><button onclick="this.textContent = ++window.clicks">Go</button>
    <script>clicks = 0</script>`);
  const calls: [label: string, tool: string, args: Args][] = [
    ["MCP's `ping`: no store, no browser", "", {}],
    ["Open a browser", "open_session", { headless: true }],
    ["Navigate", "navigate", { url: page.url }],
    ["Outline", "outline", {}],
    ["Click", "interact", { action: "click", selector: "button" }],
    ["Write", "write", { selector: "input", text: "Ada Lovelace" }],
    ["Script", "execute_script", { script: "if (clicks < 1) throw new Error('the click was lost')" }],
    ["Screenshot", "screenshot", {}],
    ["End the browser", "end_browser", {}],
    ["End it again: the store, and no browser", "end_browser", {}],
  ];
  const costs = calls.map((): Cost[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [n, [, tool, args]] of calls.entries()) {
      const cost = await measure(target, pid, tool, args);
      if (round > 0) costs[n].push(cost);
    }
  }

  const peakKb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  const zipped = deflateRawSync(readFileSync(path.join(FUNCTION_BINARIES, "mcp"))).length;
  return [
    `The \`mcp\` function under \`cargo lambda watch\`, on ministack and a Grid. The targets for an action on a live browser
are 3 DynamoDB requests, 4 write units, 2 ms of CPU and $12 a million. CPU is the function's own, kernel time included.
Prices are for ${GIGABYTES * 1024} MB, from these durations and [the price list](cost.md#cost).`,
    table(
      ["Call", "ms", "CPU, ms", "DynamoDB requests", "Write units", "S3 requests", "$ a million"],
      calls.map(([label], n) => [label, ...costRow(costs[n])]),
    ),
    table(
      ["", "Measured", "Target"],
      [
        ["From exec to the first reply, ms", figure(start), "under 30"],
        ["The same, loading the system's root certificates as on AWS, ms", figure(startWithRoots), "under 30"],
        ["Peak memory, MB", figure(peakKb / 1024), "under 40"],
        [`Zip for ${process.arch}, MB`, figure(zipped / 2 ** 20), "under 8"],
      ],
    ),
  ].join("\n\n");
}

/** With a deploy's features, in the profile that the folder is named for. The functions differ only in their `main`. */
function build(): void {
  const profile = path.basename(FUNCTION_BINARIES).replace("debug", "dev");
  const selection = ["--workspace", "--exclude", "gridwright", "--exclude", "gridwright-fuzz", "--bin", "mcp"];
  const where = ["--profile", profile, "--target-dir", path.dirname(FUNCTION_BINARIES)];
  execFileSync(process.env.CARGO ?? "cargo", ["build", "--locked", ...selection, ...where], {
    cwd: ROOT,
    stdio: ["ignore", 2, 2],
  });
}

async function rpc(target: FunctionsTarget, method: string, params: Args): Promise<void> {
  const reply = await fetch(`${target.url}/mcp?workspace=bench`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${TOKENS.caller}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  const text = await reply.text();
  const { result } = JSON.parse(text);
  assert.ok(result && !result.isError, text);
}

/** As on Lambda, the request is already waiting when the process starts. Secrets Manager's round trip is left out. */
async function coldStart(target: FunctionsTarget, env: Env): Promise<number | undefined> {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const reply = rpc(target, "tools/list", {});
    await sleep(50);
    const started = performance.now();
    target.lambda.spawn("mcp", { ...target.env, ...env });
    await reply;
    times.push(performance.now() - started);
    await target.restart();
  }
  return median(times);
}

async function measure(target: FunctionsTarget, pid: number, name: string, args: Args): Promise<Cost> {
  const [before, cpuBefore, started] = [target.aws.exchanges.length, await restingCpuMs(pid), performance.now()];
  await (name ? rpc(target, "tools/call", { name, arguments: args }) : rpc(target, "ping", {}));
  const ms = performance.now() - started;
  const cpuMs = (await restingCpuMs(pid)) - cpuBefore;
  const sent = target.aws.exchanges.slice(before);
  const usage = dynamoUsage(sent);
  return { ms, cpuMs, ...usage, s3Requests: sent.length - usage.requests };
}

/** Linux's count of the time that a process has run, once it has gone back to waiting. */
async function restingCpuMs(pid: number): Promise<number> {
  const read = (): number =>
    readdirSync(`/proc/${pid}/task`).reduce(
      (sum, task) => sum + parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8")),
      0,
    );
  let last = -1;
  return (await until("the function was idle", () => last === (last = read()) && last)) / 1e6;
}

function costRow(costs: Cost[]): string[] {
  const typical = (name: keyof Cost): number => median(costs.map((cost) => cost[name])) ?? NaN;
  const compute = (Math.ceil(typical("ms")) / 1000) * GIGABYTES * PRICE.gigabyteSecond;
  const dollars = PRICE.request + PRICE.invocation + compute + typical("writeUnits") * PRICE.writeUnit;
  return [
    ...(["ms", "cpuMs", "requests", "writeUnits", "s3Requests"] as const).map((name) => figure(typical(name))),
    dollars.toFixed(2),
  ];
}
