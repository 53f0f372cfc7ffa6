// What every load and fuzz run has: its options, its seeded choices, and a word on the machine.

import { availableParallelism, loadavg, totalmem } from "node:os";

/** A positive whole number from the environment. */
export function option(name: string, usual: number): number {
  const value = Number(process.env[name] || usual);
  if (!Number.isInteger(value) || value < 1) throw new Error(`${name} must be a positive whole number`);
  return value;
}

export const targets = (...usual: string[]): string[] => process.env.TARGETS?.split(",") ?? usual;

export const SEED = option("SEED", 1);

export const machine = (): string =>
  `${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, load average ${loadavg()
    .map((load) => load.toFixed(1))
    .join(" ")}`;

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

/** How often each thing happened. */
export class Tally extends Map<string, number> {
  add(name: string): void {
    this.set(name, this.of(name) + 1);
  }

  of(name: string): number {
    return this.get(name) ?? 0;
  }

  override toString(): string {
    return [...this]
      .sort(([, a], [, b]) => b - a)
      .map(([name, count]) => `${name} ${count}`)
      .join(", ");
  }
}
