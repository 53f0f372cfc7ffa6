import type { Env } from "../child.ts";

/** A running deployment of gridwright. The same suites run against each kind. */
export interface Target {
  /** The base of every route. It may change on a restart. */
  readonly url: string;
  /** All log lines so far, from before any restart too. */
  logs(): string;
  /** Kills every process without warning, then starts new ones on the same stores, with `env` laid over the old. */
  restart(env?: Env): Promise<void>;
  stop(): Promise<void>;
}

/** `local` and `grid` are the binary, on local drivers or on a Grid. */
export const TARGET = process.env.GRIDWRIGHT_TARGET ?? "local";

/** Any other target is a module of that name in this folder that exports `start(env)`. `env` holds only settings. */
export async function startTarget(name: string, env: Env): Promise<Target> {
  const file = name === "local" || name === "grid" ? "binary" : name;
  const module: { start(env: Env): Promise<Target> } = await import(`./${file}.ts`);
  return module.start(env);
}
