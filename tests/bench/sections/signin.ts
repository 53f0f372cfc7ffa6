import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { type HttpAgent, member, reaped, secretsFolder, Server, Site } from "../../support/index.ts";
import { interleave, ratio, ROUNDS, table } from "../measure.ts";

export const title = "Waking and scrubbing";

const SECRETS = 10;

export async function run(): Promise<string> {
  await using site = await Site.start();
  const wakes = [await waking(site, "Through a Grid", true), await waking(site, "Local drivers, no spare", false)];
  return [
    table(["ms", "Plain open and first page", "Waking, signed in", "Ratio"], wakes),
    table(["ms", "No secret typed", `${SECRETS} typed`, "Added"], await scrubbing(site)),
  ].join("\n\n");
}

/** Each browser is left to the reaper, so both start on a server that holds none. */
async function waking(site: Site, label: string, grid: boolean): Promise<unknown[]> {
  await using server = await Server.start({ grid, env: { REAPER_INTERVAL: "1", SESSION_IDLE_TIMEOUT: "1" } });
  const { signIn, home } = member(site);
  const sleeper = server.http();
  await sleeper.open({ url: signIn.url });
  await sleeper.call("navigate", { url: home.url });
  await reaped(sleeper);
  const entrants = [
    {
      name: "open",
      agent: () => server.http(),
      start: (agent: HttpAgent) => agent.open({ url: home.url }),
      shows: "nobody",
    },
    {
      name: "wake",
      agent: () => sleeper,
      start: (agent: HttpAgent) => agent.call("outline"),
      shows: "cookie local session",
    },
  ];
  const [open, wake] = await interleave(
    entrants,
    async ({ agent: pick, start, shows }, clock) => {
      const agent = pick();
      const { title } = await clock(() => start(agent));
      await reaped(agent);
      assert.equal(title, shows);
    },
    Math.min(ROUNDS, 7),
  );
  return [label, open, wake, ratio(wake.median, [open.median])];
}

async function scrubbing(site: Site): Promise<unknown[][]> {
  const values = Array.from({ length: SECRETS }, (_, n) => createHash("sha1").update(`${n}`).digest("base64"));
  const SECRETS_DIRS = secretsFolder({
    bench: { ...Object.fromEntries(values.entries()), _allowed_urls: site.origin },
  });
  await using server = await Server.start({ grid: false, env: { SECRETS_DIRS } });
  const row = (n: number) =>
    `<p>Order ${n} of tea & cake is 20% paid: <a href="/order?n=${n}&view=all">see order ${n}</a></p>`;
  const page = site.page(`<title>${values[0]}</title>${Array.from({ length: 500 }, (_, n) => row(n)).join("")}`);
  const entrants = [values[0], "[secret:bench/0]"].map((shows) => ({ name: shows, shows, agent: server.http() }));
  for (const { agent } of entrants) await agent.open({ url: site.page("<input>").url });
  for (const key of values.keys())
    await entrants[1].agent.call("write", { selector: "input", secret: { name: "bench", key: `${key}` } });
  for (const { agent } of entrants) await agent.call("navigate", { url: page.url });

  const rows = [];
  for (const [label, tool, args] of [
    ["Outline", "outline", {}],
    ["Extract, a full page of text", "extract", {}],
    ["Script", "execute_script", { script: "return 1" }],
  ] as const) {
    const [none, typed] = await interleave(
      entrants,
      async ({ agent, shows }, clock) => assert.equal((await clock(() => agent.call(tool, args))).title, shows),
      ROUNDS * 15,
    );
    rows.push([label, none, typed, `**${((typed.median ?? NaN) - (none.median ?? NaN)).toFixed(2)}**`]);
  }
  return rows;
}
