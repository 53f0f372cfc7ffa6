import assert from "node:assert/strict";
import type { Refusal, Reply } from "./clients/agent.ts";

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
