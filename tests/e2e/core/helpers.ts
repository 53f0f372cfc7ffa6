import assert from "node:assert/strict";
import {
  type Agent,
  type Args,
  BinaryTarget,
  type Env,
  type Grid,
  gridFailure,
  type Json,
  NEW_SESSION,
  type Reply,
  Server,
  type Site,
  until,
} from "../../support/index.ts";

/** What an open asks of the Grid, at no cost of a browser: the proxy turns the request down. */
export async function wouldAsk(server: Server, agent: Agent, args: Args = {}): Promise<Json> {
  const before = server.asked().length;
  using fault = server.proxy.inject(NEW_SESSION, gridFailure("New session request timed out"));
  assert.equal((await agent.refused("open_session", args)).code, "no_node_took");
  assert.equal(server.asked().length, before + 1);
  return server.asked().at(-1);
}

/** Starts a call that runs until `release`, and returns once it is running in the page. */
export async function holdCall(
  site: Site,
  agent: Agent,
): Promise<{ reply: Promise<Reply>; release: () => void; runs: () => number }> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const gate = site.page(() => promise.then(() => "open"));
  const reply = agent.attempt("execute_script", {
    script: `await fetch("${gate.url}", {mode: "no-cors"}); return "released"`,
  });
  let early: unknown;
  reply.then(
    ({ text }) => (early = text),
    (error) => (early = error),
  );
  await until("the call to reach the page", () => gate.visits.length || early);
  assert.ok(gate.visits.length, `the call ended before it reached the page: ${early}`);
  return { reply, release: resolve, runs: () => gate.visits.length };
}

/** A second process on the same data folder, and unless told otherwise the same Grid. */
export function twin(server: Server, env: Env = {}, grid: Grid | false = server.grid): Promise<Server> {
  assert.ok(server.target instanceof BinaryTarget);
  return Server.start({ target: "local", grid, env: { DATA_DIR: server.target.env.DATA_DIR, ...env } });
}
