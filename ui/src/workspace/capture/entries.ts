import type { Tone } from "../../lib/tone.ts";

export interface Listing<Entry> {
  entries: Entry[];
  total: number;
  dropped: number;
  gaps: { from: number; to: number | null }[];
  capturing: boolean;
  /** Set when nothing has been captured. */
  note?: string;
}

export interface Message {
  id: number;
  at: number;
  level: "debug" | "info" | "warn" | "error";
  text: string;
  source?: string;
  uncaught?: boolean;
}

export interface Request {
  id: number;
  at: number;
  method: string;
  url: string;
  type: string;
  status?: number;
  error?: string;
  size?: number;
  ms?: number;
}

export interface Header {
  name: string;
  value: string;
}

export function outcome({ status, error }: Request): { label: string; tone: Tone; hint?: string } {
  if (error) return { label: "failed", tone: "bad", hint: error };
  if (status === undefined) return { label: "pending", tone: "plain" };
  return { label: String(status), tone: status >= 400 ? "bad" : status >= 300 ? "info" : "good" };
}

export function timeOfDay(at: number): string {
  return new Date(at * 1000).toLocaleTimeString();
}
