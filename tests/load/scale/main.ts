// A server with 100,000 workspaces beside one with 100. They are timed in turns, so that the machine's noise cancels.

import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { type Env, type HttpAgent, Server, Site, startGrid, until } from "../../support/index.ts";
import { FunctionsTarget } from "../../support/targets/functions.ts";
import { machine, option, quantile, targets } from "../../support/stress/run.ts";
import { SimulatedGrid, simulatedId } from "./simulated-grid.ts";
import { stock } from "./stock.ts";

/** With more, a sweep measures the AWS emulator and not the reaper. */
const EMULATOR_HOLDS = 10_000;
const ROUNDS = option("ROUNDS", 100);
/** Two servers of one size differ by less than this. */
const NOISE = 1.25;
const MINUTE = 60_000;

const site = await kept(Site.start());
const home = site.page("<title>Home</title><button>Go</button>");

interface Deployment {
  server: Server;
  grid: SimulatedGrid;
  /** In the one workspace that has a real browser. */
  agent: HttpAgent;
}

/** One workspace in ten is live. */
async function deploy(owned: AsyncDisposableStack, target: string, workspaces: number): Promise<Deployment> {
  const real = owned.use(await startGrid({ slots: 2, display: false, sessionTimeout: 3600 }));
  const grid = owned.use(await new SimulatedGrid(real.url).start());
  const server = owned.use(
    await Server.start({ target, grid: real, env: { GRID_URL: grid.url, SESSION_IDLE_TIMEOUT: "3600" } }),
  );
  const [agent, idle] = [server.http(), server.http()];
  await idle.open({ url: home.url });
  await idle.call("end_browser");
  await agent.open({ url: home.url });
  const [id] = await real.sessions();

  const live = workspaces / 10;
  grid.populate(live, await real.status());
  await stock(server.target, [
    {
      of: agent.workspace,
      count: live,
      changes: (n) => [
        [agent.workspace, `copy-${n * 10}`],
        [id, simulatedId(n)],
      ],
    },
    {
      of: idle.workspace,
      count: workspaces - live,
      changes: (n) => [[idle.workspace, `copy-${n + Math.floor(n / 9) + 1}`]],
    },
  ]);
  return { server, grid, agent };
}

const WORK: Record<string, (deployment: Deployment) => Promise<unknown>> = {
  "a call": ({ agent }) => agent.call("interact", { action: "click", selector: "button" }),
  "a page of rows": async ({ server }) => {
    // Ten, so that the small server has enough live ones for the same page.
    const { json } = await server.request("GET", "/admin/workspaces", { query: { limit: "10" } });
    assert.deepEqual(
      json.workspaces.map(({ live }: { live: boolean }) => live),
      Array(10).fill(true),
    );
  },
};

/** The bytes that the functions' stores have answered with since this was last asked. */
function takeStoreTraffic({ server: { target } }: Deployment): number {
  return target instanceof FunctionsTarget
    ? target.aws.exchanges.splice(0).reduce((sum, { reply = "" }) => sum + reply.length, 0)
    : 0;
}

/** Starts a sweep, and gives the milliseconds until `isDone`. */
async function sweep(
  { server: { target } }: Deployment,
  env: Env,
  isDone: () => boolean | Promise<boolean>,
): Promise<number> {
  await target.restart(env);
  const started = performance.now();
  // The binary sweeps as it starts. A function's sweep is over when it answers.
  if (target instanceof FunctionsTarget) await (await target.lambda.invoke("reap")).arrayBuffer();
  await until("the sweep to finish", isDone, 10 * MINUTE);
  return performance.now() - started;
}

for (const target of targets("grid", "functions")) {
  const workspaces = option("WORKSPACES", target === "functions" ? EMULATOR_HOLDS : 100_000);
  test(`${target}: ${workspaces} workspaces`, { timeout: 45 * MINUTE }, async (t) => {
    await using owned = new AsyncDisposableStack();
    const [small, large] = [await deploy(owned, target, 100), await deploy(owned, target, workspaces)];
    const { grid, server } = large;
    t.diagnostic(`${machine()}; the Grid's listing is ${(grid.status.length / 1e6).toFixed(1)} MB`);

    for (const [name, work] of Object.entries(WORK)) {
      await t.test(`${name} costs no more than with 100`, async (t) => {
        const times: number[][] = [[], []];
        for (const each of [small, large]) takeStoreTraffic(each);
        for (let round = 0; round < ROUNDS * 2; round++) {
          const started = performance.now();
          await work([small, large][round % 2]);
          times[round % 2].push(performance.now() - started);
        }
        const [few, many] = times.map((each) => quantile(each, 0.5));
        t.diagnostic(
          `median ${many.toFixed(1)} ms against ${few.toFixed(1)}; slowest ${times
            .map((each) => quantile(each, 1).toFixed(0))
            .reverse()
            .join(" against ")}`,
        );
        const [less, more] = [small, large].map(takeStoreTraffic);
        if (target === "functions") t.diagnostic(`bytes from the stores: ${more} against ${less}`);
        assert.ok(more <= less * NOISE);
        // For each query the emulator sorts the whole of an index's partition, as DynamoDB does not.
        if (target === "functions" && name === "a page of rows") return;
        assert.ok(many <= few * NOISE, `${(many / few).toFixed(2)} times as slow`);
      });
    }

    const inItsMinute = (name: string, run: () => Promise<number>): Promise<void> =>
      t.test(`the reaper ${name} inside its minute`, async (t) => {
        grid.pinged.clear();
        const ms = await run();
        t.diagnostic(`${(ms / 1000).toFixed(1)} s; ${machine()}`);
        assert.ok(ms < MINUTE);
      });
    const pingAll = (): Promise<number> => sweep(large, {}, () => grid.pinged.size === grid.live.size - grid.hung.size);
    await inItsMinute("pings every live browser", pingAll);

    for (let n = 0; n < grid.live.size; n += 100) grid.hung.add(simulatedId(n));
    await inItsMinute("pings the others when one in a hundred hangs", pingAll);
    grid.hung.clear();

    const noneAttached = async (): Promise<boolean> =>
      !(await server.request("GET", "/admin/workspaces", { query: { limit: "1" } })).json.workspaces[0].attached;
    await inItsMinute("quits them all", () =>
      sweep(large, { SESSION_IDLE_TIMEOUT: "1" }, () => grid.live.size === 0 && noneAttached()),
    );
  });
}
