import type { Row } from "../api/row.ts";
import type { Tone } from "../lib/tone.ts";

export interface State {
  label: string;
  tone: Tone;
}

/** The browser went without anybody ending it. */
export function isGone(row: Row): boolean {
  return Boolean(row.reaped) || (row.attached && row.live === false);
}

function browserState(row: Row): State {
  if (row.live) return { label: "live", tone: "good" };
  if (row.running === "open_session") return { label: "opening", tone: "info" };
  if (row.running === "end_browser") return { label: "ending", tone: "plain" };
  if (row.ended) return { label: "ended", tone: "plain" };
  if (isGone(row)) return { label: "reaped", tone: "plain" };
  if (row.attached) return { label: "unknown", tone: "warn" };
  return { label: "no browser", tone: "plain" };
}

/** A workspace's pills: its browser's state, then whatever else an operator should see at a glance. */
export function statesOf(row: Row): State[] {
  const states = [browserState(row)];
  if (row.control) states.push({ label: `control ${row.control}`, tone: "accent" });
  else if (row.help) states.push({ label: "asking for help", tone: "warn" });
  if (row.live && row.recording) states.push({ label: "recording", tone: "bad" });
  if (row.headless) states.push({ label: "headless", tone: "plain" });
  if (row.insecure) states.push({ label: "insecure", tone: "warn" });
  return states;
}
