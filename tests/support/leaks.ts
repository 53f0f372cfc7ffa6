import assert from "node:assert/strict";

/** Credentials that every test server holds, or that a test passes, and that must not come back out. */
export const PLANTED = {
  /** In `session.capabilities`. */
  config: "planted-config-c41f07",
  /** The password in `GRID_URL`. */
  grid: "planted-grid-9be2d3",
  /** For a test to put in raw capabilities. The caller may read its own value back, but no error may quote it. */
  raw: "planted-raw-57a0e6",
};

export const TOKENS = { caller: "caller-token-8d1c52e7b0a94f36", admin: "admin-token-3f6b90d2c7e14a58" };

/** Where a text was seen. */
export type Channel = "log" | "error" | "result" | "admin";
const EVERYWHERE: Channel[] = ["log", "error", "result", "admin"];

/** Collects all that a server said, and fails if any of it holds something forbidden there. */
export class LeakCheck {
  readonly #said: { channel: Channel; text: string }[] = [];
  readonly #forbidden = new Map<string, { what: string; channels: Channel[] }>();

  constructor() {
    this.forbid("the credential in config", PLANTED.config);
    this.forbid("the Grid's password", PLANTED.grid);
    this.forbid("the credential in raw capabilities", PLANTED.raw, ["log", "error"]);
    this.forbid("the callers' token", TOKENS.caller, ["log", "error", "result"]);
    this.forbid("the admin's token", TOKENS.admin);
  }

  forbid(what: string, value: string, channels = EVERYWHERE): void {
    this.#forbidden.set(value, { what, channels });
  }

  /** Checks a text now, and keeps it for `verify`, by when more may be forbidden. */
  inspect(channel: Channel, text: string): void {
    this.#said.push({ channel, text });
    this.#check(channel, text);
  }

  verify(log: string): void {
    this.#check("log", log);
    for (const { channel, text } of this.#said) this.#check(channel, text);
  }

  #check(channel: Channel, text: string): void {
    for (const [value, { what, channels }] of this.#forbidden) {
      const at = channels.includes(channel) ? text.indexOf(value) : -1;
      if (at >= 0) assert.fail(`${what} leaked (${channel}): …${text.slice(Math.max(0, at - 200), at + 200)}…`);
    }
  }
}
