import type { Tone } from "../lib/tone.ts";

/** Every place a value can come from. A stronger layer has a louder tone, on every page. */
export const sources = {
  default: { tone: "plain", hint: "Nobody set it" },
  file: { tone: "info", hint: "From the config file" },
  env: { tone: "accent", hint: "From the environment" },
  flag: { tone: "warn", hint: "From a command-line flag" },
  secret: { tone: "accent", hint: "From AWS Secrets Manager" },
  generated: { tone: "good", hint: "Made on the first run and kept in the data folder" },

  flow: { tone: "plain", hint: "gridwright itself needs it" },
  config: { tone: "info", hint: "From the server's configuration" },
  option: { tone: "accent", hint: "From a named option of open_session" },
  raw: { tone: "warn", hint: "From the caller's own capabilities" },

  client: { tone: "accent", hint: "From the connection's query or headers" },
  caller: { tone: "warn", hint: "Passed to open_session" },
} satisfies Record<string, { tone: Tone; hint: string }>;

export type Source = keyof typeof sources;
