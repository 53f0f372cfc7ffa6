// What callers were told, held against what the pages and the stores show.

import type { HttpAgent, Json, Reply } from "../../support/index.ts";
import { Tally } from "../../support/stress/run.ts";

/** No reply came: the server died, or the caller gave up. */
const NO_REPLY = "no_reply";
/** These say that the action may have happened. Every other error invites a retry, so it must mean that it did not. */
const UNKNOWN = [NO_REPLY, "outcome_unknown", "lease_lost", "ended", "not_recorded"];
/** What else may go wrong when a browser, the Grid or a store fails under a well-formed call. */
const REFUSED = [
  "busy",
  "no_browser",
  "reopened",
  "grid_unavailable",
  "store_unavailable",
  "node_failed",
  "no_node_took",
  "driver_unavailable",
];

export const outcomeOf = (reply: Reply): string => (reply.ok ? "ok" : (reply.json?.code ?? NO_REPLY));

interface Promised {
  agent: HttpAgent;
  path: string;
  isRight: (json: Json) => boolean | Promise<boolean>;
}

export class Ledger {
  readonly outcomes = new Tally();
  /** What callers got in place of a reply. */
  readonly silences = new Tally();
  readonly times: number[] = [];
  /** How many times the site heard of each action. */
  readonly happened = new Tally();
  readonly crossings: string[] = [];
  readonly surprises: string[] = [];
  readonly promised: Promised[] = [];
  readonly #actions = new Map<string, Reply>();
  readonly #workspaces: string[];

  constructor(workspaces: string[]) {
    this.#workspaces = workspaces;
  }

  /** Every page shows its workspace's name in its URL, title and text. */
  note(workspace: string, tool: string, reply: Reply, ms: number): void {
    const outcome = outcomeOf(reply);
    this.outcomes.add(outcome);
    if (outcome === NO_REPLY) this.silences.add(JSON.stringify(reply.text.slice(0, 120)));
    this.times.push(ms);
    const summary = `${tool} in ${workspace}: ${reply.text.slice(0, 400)}`;
    if (this.#workspaces.some((other) => other !== workspace && reply.text.includes(other)))
      this.crossings.push(summary);
    if (!["ok", ...UNKNOWN, ...REFUSED].includes(outcome)) this.surprises.push(summary);
  }

  noteAction(id: string, reply: Reply): void {
    this.#actions.set(id, reply);
  }

  get actions(): number {
    return this.#actions.size;
  }

  /** The actions that happened more or less often than their reply allows. */
  miscounted(): string[] {
    return [...this.#actions].flatMap(([id, reply]) => {
      const allowed = reply.ok ? [1] : UNKNOWN.includes(outcomeOf(reply)) ? [0, 1] : [0];
      return allowed.includes(this.happened.of(id))
        ? []
        : `${id} happened ${this.happened.of(id)} times: ${reply.text.slice(0, 400)}`;
    });
  }

  /** What was acknowledged and cannot be read back. */
  async lost(): Promise<string[]> {
    const lost = [];
    for (const { agent, path, isRight } of this.promised) {
      const reply = await agent.request("GET", path);
      if (!(reply.ok && (await isRight(reply.json))))
        lost.push(`${path} in ${agent.workspace}: ${reply.text.slice(0, 200)}`);
    }
    return lost;
  }
}
