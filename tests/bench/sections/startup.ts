import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { scratch, Site } from "../../support/index.ts";
import { tokens } from "../../support/tokens.ts";
import type { Contender } from "../contenders/contender.ts";
import { Gridwright } from "../contenders/gridwright.ts";
import { compared, comparison, lineup } from "../lineup.ts";
import { interleave, ROUNDS, Timings } from "../measure.ts";

export const title = "Starting";

/** A model takes at least this long to make its first call. Every tool gets the same time to prepare. */
const THINKING_MS = 1000;

export async function run(): Promise<string> {
  await using site = await Site.start();
  const page = site.page("<title>First</title><h1>First page</h1>");
  // A data folder that has opened a browser before gets a spare. A new one does not.
  const DATA_DIR = scratch("returning");
  const fresh = (): Contender[] => [...lineup(new Gridwright({ env: { DATA_DIR } })), new Gridwright()];
  const entrants = fresh().map(({ name }, n) => ({ name, n, starts: new Timings(), tools: "" }));

  const launches = await interleave(
    entrants,
    async (entrant, clock, round) => {
      await using contender = fresh()[entrant.n];
      await (round ? entrant.starts : new Timings()).add(entrant.name, async (clock) => {
        entrant.tools = await clock(() => contender.start());
      });
      await sleep(THINKING_MS);
      await clock(() => contender.launch(page.url));
      assert.match(await contender.read("h1"), /First page/);
    },
    Math.ceil(ROUNDS / 3),
  );

  // The bare driver has no server.
  const served = <T>(value: (entrant: (typeof entrants)[0]) => T): (T | undefined)[] =>
    entrants.slice(0, -1).map((entrant) => (entrant.tools ? value(entrant) : undefined));
  return comparison(lineup(), [
    compared(
      "Start to `tools/list`, ms",
      served(({ starts }) => starts),
    ),
    compared(
      "`tools/list`, tokens",
      served(({ tools }) => tokens(tools)),
    ),
    ["Tools", ...served(({ tools }) => JSON.parse(tools).length).map((count) => count ?? "–"), ""],
    compared("Launch and first page, ms", launches.slice(0, -1)),
    compared("The same with no spare browser, ms", [launches.at(-1), ...launches.slice(1, -1)]),
  ]);
}
