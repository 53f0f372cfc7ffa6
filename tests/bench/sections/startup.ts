import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Site } from "../../support/index.ts";
import { tokens } from "../../support/tokens.ts";
import { compared, comparison, lineup } from "../lineup.ts";
import { interleave, ROUNDS, Timings } from "../measure.ts";

export const title = "Starting";

/** A model takes at least this long to make its first call. Every tool gets the same time to prepare. */
const THINKING_MS = 1000;

export async function run(): Promise<string> {
  await using site = await Site.start();
  const page = site.page("<title>First</title><h1>First page</h1>");
  const contenders = lineup();
  const starts = contenders.map(() => new Timings());
  const lists: string[] = [];

  const launches = await interleave(
    contenders,
    async (entrant, clock, round) => {
      const n = contenders.indexOf(entrant);
      await using contender = lineup()[n];
      await (round ? starts[n] : new Timings()).add(
        contender.name,
        async (clock) => (lists[n] = await clock(() => contender.start())),
      );
      await sleep(THINKING_MS);
      await clock(() => contender.launch(page.url));
      assert.match(await contender.read("h1"), /First page/);
    },
    Math.ceil(ROUNDS / 3),
  );

  // The bare driver has no server.
  const served = <T>(value: (list: string, n: number) => T): (T | undefined)[] =>
    lists.map((list, n) => (list ? value(list, n) : undefined));
  return comparison(contenders, [
    compared(
      "Start to `tools/list`, ms",
      served((_, n) => starts[n]),
    ),
    compared("`tools/list`, tokens", served(tokens)),
    ["Tools", ...served((list) => JSON.parse(list).length).map((count) => count ?? "–"), ""],
    compared("Launch and first page, ms", launches),
  ]);
}
