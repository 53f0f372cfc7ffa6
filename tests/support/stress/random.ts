import { hash } from "node:crypto";
import { SEED } from "./run.ts";

/** Choices that depend only on SEED and the stream's name, so that each actor's are the same in every run. */
export class Random {
  readonly #name: string;
  #drawn = 0;

  constructor(name: string) {
    this.#name = name;
  }

  below(limit: number): number {
    return hash("sha256", `${SEED} ${this.#name} ${this.#drawn++}`, "buffer").readUInt32BE() % limit;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  weighted<K extends string>(weights: Record<K, number>): K {
    const entries = Object.entries(weights) as [K, number][];
    let left = this.below(entries.reduce((sum, [, weight]) => sum + weight, 0));
    return entries.find(([, weight]) => (left -= weight) < 0)![0];
  }
}
