// Selectors are parsed in the page, by code that needs a real DOM, so these are thrown at real browsers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Random } from "../support/stress/random.ts";
import { option, quantile, Tally } from "../support/stress/run.ts";
import { kept } from "../support/hooks.ts";
import { BROWSERS, Server, Site } from "../support/index.ts";
import { fenced, PAGE } from "./fenced.ts";

const SELECTORS = option("SELECTORS", 2000);
/** Far above any honest search of so small a page, and below the time at which the server gives up on one. */
const HANG_MS = 5000;
const STARTS = ["", "", "", "css=", "xpath=", "text=", "role=", "role=button[name=", "e", "//", "#host "];
const PIECES = [
  ..."\"'\\[]()=*>+~,.#:/@|^$ \t\n\0é😀\u202e",
  "div",
  "div ",
  "* ",
  "p",
  "b",
  "button",
  "name",
  "Save",
  "12",
  "99999999999999999999",
  ":not(",
  ":has(",
  ":is(",
  "[a]",
  "text()",
  "//*",
];

const site = await kept(Site.start());
const server = await kept(Server.start({ grid: false, env: fenced(site) }));

/** Now and then a piece is repeated at length, which is what makes a pattern backtrack or a parser recurse. */
function selector(random: Random): string {
  const piece = (): string =>
    random.pick(PIECES).repeat(random.below(25) > 0 ? 1 : random.pick([8, 30, 400, 2000, 20_000]));
  return random.pick(STARTS) + Array.from({ length: 1 + random.below(7) }, piece).join("");
}

for (const browser of BROWSERS) {
  test(
    `${browser}: ${SELECTORS} selectors are each answered or refused, and promptly`,
    { timeout: 30 * 60_000 },
    async (t) => {
      await using agent = server.http();
      await agent.open({ browser, url: site.page(PAGE).url });
      const [random, outcomes, times] = [new Random("selectors"), new Tally(), [] as number[]];
      for (let n = 0; n < SELECTORS; n++) {
        const [tried, started] = [selector(random), performance.now()];
        const reply = await agent.attempt("extract", { selector: tried, wait_timeout: 0 });
        times.push(performance.now() - started);
        outcomes.add(reply.json.code ?? "ok");
        const shown = JSON.stringify(tried).replace(
          /(.{1,20}?)\1{7,}/g,
          (run, piece) => `<${piece} × ${run.length / piece.length}>`,
        );
        const isFine = reply.ok || (reply.status < 500 && reply.json.code !== "browser_refused");
        assert.ok(isFine && times[n] < HANG_MS, `${shown} took ${times[n].toFixed(0)} ms: ${reply.text.slice(0, 300)}`);
      }
      t.diagnostic(`outcomes: ${outcomes}; slowest ${quantile(times, 1).toFixed(0)} ms`);
    },
  );
}
