import path from "node:path";
import { browserBinary, type Env, type Json, Server } from "../../support/index.ts";

export const PEERS = path.resolve(import.meta.dirname, "../node_modules");
/** What every peer is told is Chromium. */
export const LAUNCHER = path.join(import.meta.dirname, "chromium.sh");

/** The arguments that gridwright gives a local Chrome, read from a real open, less those that choose how to drive it. */
async function ourFlags(): Promise<string[]> {
  await using server = await Server.start({ grid: false });
  await using agent = server.http();
  await agent.open();
  const { sent } = await server.row(agent.workspace);
  const args: string[] = sent.find(({ key }: Json) => key === "goog:chromeOptions").value.args;
  return args.filter((arg) => !/^--(headless|remote-debugging)/.test(arg));
}

export const FLAGS = await ourFlags();
export const LAUNCHER_ENV: Env = { BENCH_BROWSER: browserBinary("chrome"), BENCH_FLAGS: FLAGS.join(" ") };
