import path from "node:path";
import { browserBinary, type Env, type Json, Server } from "../../support/index.ts";
import { WINDOW } from "./contender.ts";

export const PEERS = path.resolve(import.meta.dirname, "../node_modules");
/** What every peer is told is Chromium. */
export const LAUNCHER = path.join(import.meta.dirname, "chromium.sh");

/** How gridwright sets up a local Chrome, read from a real open. */
async function ourBrowser(): Promise<{ flags: string[]; viewport: string }> {
  await using server = await Server.start({ grid: false });
  await using agent = server.http();
  await agent.open(WINDOW);
  const { sent } = await server.row(agent.workspace);
  const args: string[] = sent.find(({ key }: Json) => key === "goog:chromeOptions").value.args;
  return {
    // Each peer chooses for itself how to go headless and how to connect.
    flags: args.filter((arg) => !/^--(headless|remote-debugging)/.test(arg)),
    viewport: await agent.script("return `${innerWidth}x${innerHeight}`"),
  };
}

export const { flags: FLAGS, viewport: VIEWPORT } = await ourBrowser();
export const LAUNCHER_ENV: Env = { BENCH_BROWSER: browserBinary("chrome"), BENCH_FLAGS: FLAGS.join(" ") };
