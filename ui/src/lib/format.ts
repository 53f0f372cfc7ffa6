import type { Json } from "../api/row.ts";

export const EMPTY = "—";

export function ago(at: number, now: number): string {
  const seconds = Math.floor(now - at);
  if (seconds < 5) return "just now";
  if (seconds < 60) return `${seconds} s ago`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ago`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)} h ago`;
  return `${count(Math.floor(seconds / 86_400), "day")} ago`;
}

export function localTime(at: number): string {
  return new Date(at * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function bytes(size: number): string {
  if (size < 1000) return `${size} B`;
  return size < 999_950 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A string as it is, anything else as compact JSON. */
export function compact(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** As `compact`, with a dash for a value that holds nothing. */
export function orDash(value: Json): string {
  const hollow = value === null || value === "" || (typeof value === "object" && !Object.keys(value).length);
  return hollow ? EMPTY : compact(value);
}
