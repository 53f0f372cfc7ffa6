import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Operator } from "../../support/clients/operator.ts";
import { type Agent, BROWSERS, type Json, Server, Site } from "../../support/index.ts";
import { openRecords } from "../../support/records.ts";
import { figure, interleave, ROUNDS, table, Timings } from "../measure.ts";

export const title = "The admin site";

const SIZES = [
  { stored: 100, live: 20 },
  { stored: 5000, live: 200 },
  { stored: 100_000, live: 200 },
];
const PAGE = 50;
/** Longer than one stream, so that the gap before the next is counted. */
const WATCH_MS = 10_500;

export async function run(): Promise<string> {
  await using site = await Site.start();
  await using server = await Server.start({ target: "grid" });
  return [await list(), await liveView(server, site), await firstLoad(server)].join("\n\n");
}

/** Copies one real live workspace and one real ended one, and has the Grid's listing name the live copies. */
async function stock(server: Server, stored: number, live: number): Promise<void> {
  const model = server.http({ workspace: "model" });
  using records = openRecords(server);
  const copy = records.prepare(`
    INSERT INTO items (partition, sort, body, expires, shelf, stamp)
    SELECT 'ws#' || :name, sort, replace(body, :id, :name), expires, shelf, stamp FROM items
    WHERE partition = 'ws#model' AND (sort = 'state' OR sort LIKE 'opening#%')`);
  const names = Array.from({ length: stored }, (_, n) => `agent-${String(n).padStart(6, "0")}`);
  const copyAs = (some: string[]): void => {
    records.exec("BEGIN");
    for (const name of some) copy.run({ name, id: server.sessionIds()[0] });
    records.exec("COMMIT");
  };

  await model.open();
  const status = await server.grid.status();
  copyAs(names.slice(stored - live));
  await model.call("end_browser");
  copyAs(names.slice(0, stored - live));
  await server.request("DELETE", "/admin/workspaces/model");

  const [node] = status.nodes;
  const slot = node.slots.find(({ session }: Json) => session?.sessionId === server.sessionIds()[0]);
  node.slots = names.slice(stored - live).map((sessionId) => ({ ...slot, session: { ...slot.session, sessionId } }));
  server.proxy.inject(/^GET \/status/, { status: 200, body: JSON.stringify({ value: status }) });
}

async function list(): Promise<string> {
  await using stack = new AsyncDisposableStack();
  const stores = [];
  for (const { stored, live } of SIZES) {
    // The reaper would find that the copies have no browsers.
    const server = stack.use(await Server.start({ target: "grid", env: { REAPER_INTERVAL: "86400" } }));
    await stock(server, stored, live);
    stores.push({ name: `${figure(stored)} stored, ${live} live`, server, live });
  }
  const rows = [];
  for (const [label, q] of [
    [`First page of ${PAGE} rows`, ""],
    ["Search by a name's start", "agent-0000"],
    ["Search that finds nothing", "nobody"],
  ]) {
    const timings = await interleave(stores, async ({ server, live }, clock) => {
      const { workspaces } = (await clock(() => server.request("GET", "/admin/workspaces", { query: { q } }))).json;
      assert.equal(workspaces.length, q === "nobody" ? 0 : PAGE);
      if (!q) assert.equal(workspaces.filter((row: Json) => row.live).length, Math.min(live, PAGE));
    });
    rows.push([label, ...timings]);
  }
  return table(["ms", ...stores.map(({ name }) => name)], rows);
}

async function liveView(server: Server, site: Site): Promise<string> {
  const page =
    site.page(`<button onclick="this.textContent++">0</button><h1 id=now></h1>${"<p>Words to draw. ".repeat(30)}
    <script>(function tick() { now.textContent = Date.now(); requestAnimationFrame(tick) })()</script>`);
  const click = (agent: Agent, timings: Timings) =>
    timings.add("click", (clock) => clock(() => agent.call("interact", { action: "click", selector: "button" })));

  const rows = [];
  for (const browser of BROWSERS) {
    await using agent = server.http();
    await agent.open({ browser, headless: false, width: 1280, height: 800, url: page.url });
    const [alone, watched] = [new Timings(), new Timings()];
    for (let n = 0; n < 2 * ROUNDS; n++) await click(agent, alone);

    const operator = await new Operator(server, agent.workspace).watch();
    const framesPerSecond = async (meanwhile: () => Promise<unknown>): Promise<string> => {
      const [began, before] = [performance.now(), operator.seen("frame").length];
      while (performance.now() - began < WATCH_MS) await meanwhile();
      return figure((1000 * (operator.seen("frame").length - before)) / (performance.now() - began));
    };
    const rates = [await framesPerSecond(() => sleep(100)), await framesPerSecond(() => click(agent, watched))];
    await operator.stop();

    for (let n = 0; n < 2 * ROUNDS; n++) await click(agent, alone);
    rows.push([browser, ...rates, alone, watched]);
  }
  const head = ["Frames a second", "With the agent clicking non-stop", "Click, ms", "Click while watched, ms"];
  return table(["Live view, through a Grid", ...head], rows);
}

async function firstLoad(server: Server): Promise<string> {
  const index = await server.request("GET", "/");
  const paths = [...index.text.matchAll(/(?:src|href)="(\/[^"]+)"/g)].map(([, path]) => path);
  const files = [index, ...(await Promise.all(paths.map((path) => server.request("GET", path))))];
  assert.ok(paths.some((path) => path.endsWith(".js")) && files.every((file) => file.ok));
  const bytes = files.reduce((sum, file) => sum + gzipSync(file.bytes).length, 0);
  return `The site's first load is ${files.length} files, ${figure(bytes / 1000)} kB gzipped.`;
}
