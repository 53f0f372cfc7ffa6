import { setTimeout as sleep } from "node:timers/promises";
import type { Contender } from "./contenders/contender.ts";

/** Measured rounds. One more, unmeasured, comes before them. */
export const ROUNDS = Number(process.env.ROUNDS || 11);

/** Runs `work` on the clock. What a trial does outside it, to prepare or to check, is not counted. */
export type Clock = <T>(work: () => Promise<T>) => Promise<T>;

export class Timings {
  /** Milliseconds, of the runs that gave the right answer. */
  readonly right: number[] = [];
  runs = 0;

  get median(): number | undefined {
    return median(this.right);
  }

  /** Runs a trial, which throws if its answer is wrong. */
  async add(label: string, trial: (clock: Clock) => Promise<unknown>): Promise<void> {
    let elapsed = 0;
    this.runs += 1;
    try {
      await trial(async (work) => {
        const started = performance.now();
        const result = await work();
        elapsed += performance.now() - started;
        return result;
      });
      this.right.push(elapsed);
    } catch (error) {
      console.error(`  wrong: ${label}: ${`${error}`.replace(/\s+/g, " ").slice(0, 300)}`);
      // A request that the failed run left on its way must not be counted against the next entrant.
      await sleep(1000);
    }
  }

  toString(): string {
    return figure(this.median) + (this.right.length < this.runs ? ` (${this.right.length} of ${this.runs} right)` : "");
  }
}

/** Times the trial for each entrant in turn, round after round, so that the machine's drift falls on all alike. */
export async function interleave<T extends { name: string }>(
  entrants: T[],
  trial: (entrant: T, clock: Clock, round: number) => Promise<unknown>,
  rounds = ROUNDS,
): Promise<Timings[]> {
  const timings = entrants.map(() => new Timings());
  for (let round = 0; round <= rounds; round++) {
    for (const turn of entrants.keys()) {
      // Whoever goes first changes, since each runs in the wake of the one before.
      const n = (turn + round) % entrants.length;
      await (round === 0 ? new Timings() : timings[n]).add(entrants[n].name, (clock) =>
        trial(entrants[n], clock, round),
      );
    }
  }
  return timings;
}

/** Starts each contender with a browser on `url`. Disposing of the result stops them all. */
export async function launched(contenders: Contender[], url: string): Promise<AsyncDisposable> {
  await using stack = new AsyncDisposableStack();
  for (const contender of contenders) {
    await stack.use(contender).start();
    await contender.launch(url);
  }
  return stack.move();
}

export function median(values: number[]): number | undefined {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted.length ? (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2 : undefined;
}

export function figure(value: number | undefined): string {
  return value?.toLocaleString("en-US", { maximumFractionDigits: value < 20 ? 1 : 0 }) ?? "–";
}

/** Ours as a share of the best, meaning the least, of the peers'. */
export function ratio(ours: number | undefined, theirs: (number | undefined)[]): string {
  const best = Math.min(...theirs.filter((value) => value !== undefined));
  return ours === undefined || best === Infinity ? "–" : `**${(ours / best).toFixed(ours / best < 0.1 ? 3 : 2)}**`;
}

/** A Markdown table whose first column holds labels and whose others hold figures. */
export function table(head: string[], rows: unknown[][]): string {
  const rule = head.map((_, n) => (n === 0 ? "---" : "--:"));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
