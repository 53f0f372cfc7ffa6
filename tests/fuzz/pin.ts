// Generated requests pass through here, so that none can send a browser anywhere or run anything of its own making.

import type { Random } from "../support/stress/random.ts";
import { type Json, tryParse } from "../support/index.ts";

const SCRIPTS = [
  "return true",
  "return [1, {a: null}, document.title]",
  "throw new Error('no')",
  "return (",
  "return window",
];
const CAPABILITIES = [
  {},
  '{"goog:chromeOptions": {"args": ["--lang=de"]}}',
  { browserName: "x" },
  { "goog:chromeOptions": { args: 1 } },
  [],
  7,
];
const FLOWS = ["steps: [{tool: outline}]", "steps: [{tool: extract, args: {selector: '${a}'}}]", "steps: [", "- 1", ""];
const SELECTORS = ["#name", "#file", "#box", "select", "iframe", "h1", "text=Save"];
/** Seconds. */
const LONGEST_WAIT = 0.1;

export class Pinner {
  readonly #choices: Record<string, Json[]>;
  readonly #random: Random;

  constructor(url: string, random: Random) {
    this.#choices = { url: [url], script: SCRIPTS, capabilities: CAPABILITIES, yaml: FLOWS, $ref: ["#"] };
    this.#random = random;
  }

  /** A body that is not JSON may be YAML, where a `url` could hide. */
  body(text: string): string {
    if (text === "") return text;
    const json = tryParse(text);
    return json === undefined ? this.#random.pick(FLOWS) : JSON.stringify(this.#value(json));
  }

  #value(value: Json): Json {
    // The server takes an object or a list as a JSON string too.
    if (typeof value === "string") return /^\s*[[{]/.test(value) ? this.#embedded(value) : value;
    if (Array.isArray(value)) return value.map((item) => this.#value(item));
    if (typeof value !== "object" || value === null) return value;
    const pinned = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.#field(key, item)]));
    return "selector" in pinned ? { wait_timeout: LONGEST_WAIT, ...pinned } : pinned;
  }

  #embedded(text: string): string {
    const json = tryParse(text);
    return json === undefined ? text : JSON.stringify(this.#value(json));
  }

  #field(key: string, value: Json): Json {
    if (Object.hasOwn(this.#choices, key.toLowerCase())) return this.#random.pick(this.#choices[key.toLowerCase()]);
    // These two only make the run reach further, and sooner.
    if (["wait_timeout", "stable_for"].includes(key) && value > LONGEST_WAIT && value <= 240) return LONGEST_WAIT;
    if (["selector", "to"].includes(key) && this.#random.below(3) > 0) return this.#random.pick(SELECTORS);
    return this.#value(value);
  }
}
