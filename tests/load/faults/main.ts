// Many callers share a few real browsers while processes die and the stores fail. Then the books must balance.

import assert from "node:assert/strict";
import { availableParallelism, totalmem } from "node:os";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type Json, Site } from "../../support/index.ts";
import { Random } from "../../support/stress/random.ts";
import { machine, option, quantile, SEED, Tally, targets } from "../../support/stress/run.ts";
import { browserPids, Deployment } from "./deployment.ts";
import { Desk } from "./desk.ts";
import { Ledger } from "./ledger.ts";

const CALLS = option("CALLS", 10_000);
const CALLERS = option("CALLERS", 32);
/** With more than four to a core, starting them all again after a crash outlasts a caller's wait for its turn. */
const BROWSERS = option("BROWSERS", Math.min(CALLERS, availableParallelism() * 4, Math.floor(totalmem() / 2 ** 31)));
/** The mean number of successful calls between two faults. */
const FAULT_EVERY = option("FAULT_EVERY", 200);
const MINUTES = option("MINUTES", 45);
/** A deck that is dealt in a random order, so that even a short run meets every kind. */
const DECK = { "browser killed": 4, "store throttled": 3, "process killed": 2, "Grid killed": 1 };

async function breakThings(deployment: Deployment, ledger: Ledger, isOver: () => boolean): Promise<Tally> {
  const [random, dealt, { faults }] = [new Random("faults"), new Tally(), deployment];
  const deck: string[] = [];
  for (;;) {
    const due = ledger.outcomes.of("ok") + random.below(FAULT_EVERY * 2);
    while (!isOver() && ledger.outcomes.of("ok") < due) await sleep(20);
    if (isOver()) return dealt;
    if (deck.length === 0)
      deck.push(...Object.entries(DECK).flatMap(([name, count]) => Array(name in faults ? count : 0).fill(name)));
    const [name] = deck.splice(random.below(deck.length), 1);
    await faults[name](new Random(`${name} ${dealt.of(name)}`));
    dealt.add(name);
  }
}

for (const target of targets("local", "grid", "functions")) {
  test(
    `${target}: ${CALLS} calls from ${CALLERS} callers on ${BROWSERS} browsers, seed ${SEED}`,
    { timeout: (MINUTES + 15) * 60_000 },
    async (t) => {
      await using site = await Site.start();
      await using deployment = await Deployment.start(target, BROWSERS);
      const { server } = deployment;
      const agents = await Promise.all(Array.from({ length: BROWSERS }, () => server.mcp()));
      const ledger = new Ledger(agents.map(({ workspace }) => workspace));
      const desks = agents.map((agent, n) => new Desk(server, agent, n % 4 === 3 ? "firefox" : "chrome", site, ledger));
      for (const desk of desks) await desk.http.call("open_session", desk.opening);
      assert.ok(browserPids().length > 0, "the check for leftovers cannot see the browsers");

      const started = Date.now();
      const isOver = (): boolean => ledger.times.length >= CALLS || Date.now() > started + MINUTES * 60_000;
      const caller = async (n: number): Promise<void> => {
        const random = new Random(`caller ${n}`);
        for (let turn = 0; !isOver(); turn++) await random.pick(desks).work(random, `${n}-${turn}`, n % 2 === 0);
      };
      const progress = setInterval(() => console.error(`${target}: ${ledger.outcomes}`), 30_000).unref();
      const [dealt] = await Promise.all([
        breakThings(deployment, ledger, isOver),
        ...Array.from({ length: CALLERS }, (_, n) => caller(n)),
      ]);
      clearInterval(progress);
      const ms = (share: number): string => quantile(ledger.times, share).toFixed(0);
      t.diagnostic(
        `${ledger.times.length} calls in ${Math.round((Date.now() - started) / 1000)} s; median ${ms(0.5)} ms, 99th percentile ${ms(0.99)}; ${machine()}`,
      );
      t.diagnostic(`faults: ${dealt}`);
      t.diagnostic(`outcomes: ${ledger.outcomes}`);
      t.diagnostic(`in place of a reply: ${ledger.silences}`);

      await t.test("the calls were made in time, and most succeeded", () => {
        assert.ok(ledger.times.length >= CALLS, `only ${ledger.times.length} in ${MINUTES} minutes`);
        assert.ok(ledger.outcomes.of("ok") > ledger.times.length / 2);
      });
      await t.test("every error is one that a fault explains", () => {
        assert.deepEqual(ledger.surprises, []);
        assert.doesNotMatch(server.target.logs(), /panicked/);
      });
      await t.test("no reply crosses workspaces", () => assert.deepEqual(ledger.crossings, []));
      await t.test("no browser is left once the reaper and the Grid's timeout have run", async () => {
        const left = async (): Promise<unknown[]> => {
          const { workspaces } = (await server.request("GET", "/admin/workspaces", { query: { limit: "200" } })).json;
          return [
            ...browserPids(),
            ...((await server.grid?.sessions()) ?? []),
            ...workspaces.filter((row: Json) => row.attached),
          ];
        };
        for (let tries = 0; tries < 90 && (await left()).length > 0; tries++) await sleep(2000);
        assert.deepEqual(await left(), []);
      });
      await t.test(`each of ${ledger.actions} actions happened as often as its reply says`, () =>
        assert.deepEqual(ledger.miscounted(), []),
      );
      await t.test(`each of ${ledger.promised.length} acknowledged files and flows reads back`, async () =>
        assert.deepEqual(await ledger.lost(), []),
      );
      await t.test("each workspace counted its calls, and comes back with its settings and its page", async () => {
        for (const { http, acknowledged, browser, url } of desks) {
          const back = await http.call("open_session");
          assert.deepEqual([back.browser, back.settings.headless, back.url], [browser, true, url]);
          const { calls } = (await server.request("GET", `/admin/workspaces/${http.workspace}/activity`)).json;
          assert.ok(calls[0].n > acknowledged, `${calls[0].n} calls on record, ${acknowledged} acknowledged`);
          await http.call("end_browser");
        }
      });
    },
  );
}
