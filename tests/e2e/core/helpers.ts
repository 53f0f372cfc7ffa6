import assert from "node:assert/strict";
import {
  type Agent,
  type Args,
  BINARY,
  BinaryTarget,
  Child,
  type Env,
  type Grid,
  isolated,
  type Json,
  type Refusal,
  type Reply,
  Server,
  type Site,
  until,
} from "../../support/index.ts";

/** Asserts an error's status (with its code, as in `400 no_browser`, where one is promised) and phrases in its message. */
export function assertError(refusal: Refusal, expected: string, ...phrases: (string | RegExp)[]): void {
  const actual = expected.includes(" ") ? `${refusal.status} ${refusal.code}` : `${refusal.status}`;
  assert.equal(actual, expected, `expected ${expected}, got ${JSON.stringify(refusal)}`);
  assert.match(refusal.code, /^[a-z_]+$/);
  for (const phrase of phrases) {
    const found = typeof phrase === "string" ? refusal.error.includes(phrase) : phrase.test(refusal.error);
    assert.ok(found, `no ${phrase} in: ${refusal.error}`);
  }
}

export const refusalOf = (reply: Reply): Refusal => ({ ...reply.json, status: reply.status });

export const NEW_SESSION = /^POST \/session$/;

/** How a Grid answers when it makes no session. */
export const gridFailure = (message: string): { status: number; body: Json } => ({
  status: 500,
  body: { value: { error: "session not created", message, stacktrace: "" } },
});

/** Ends the server's newest browser behind its back. */
export const loseBrowser = (server: Server): Promise<void> => server.grid.quit(server.sessionIds().at(-1)!);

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

/** Runs the binary to its end. One that goes on to serve instead is stopped, with a null code. */
export async function run(args: string[], env: Env): Promise<{ code: number | null; output: string }> {
  await using child = new Child(BINARY, args, { env: isolated({ LISTEN: "127.0.0.1:0", ...env }) });
  child.process.stdout?.on("data", () => child.stdout.includes("listening on") && child.killGroup());
  return { code: await child.exited, output: child.stdout + child.stderr };
}
