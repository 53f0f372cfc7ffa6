export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export type Setter = "config" | "client" | "caller";
export type CapabilitySource = "flow" | "option" | "config" | "raw";
export type NoLiveView = "no_browser" | "headless" | "no_vnc";

export interface Sent {
  key: string;
  value: Json;
  sources: CapabilitySource[];
}

/** One workspace, as `GET /admin/workspaces/{key}` gives it. Times are epoch seconds. */
export interface Row {
  key: string;
  attached: boolean;
  /** Null while the Grid cannot be asked. */
  live: boolean | null;
  session_id: string | null;
  node: string | null;
  started: number | null;
  last_used: number | null;
  browser: string | null;
  version: string | null;
  window: { width: number; height: number } | null;
  url: string | null;
  title: string | null;
  grid_timeout: number | null;

  asked_version: string | null;
  insecure: boolean;
  headless: boolean;
  recording: boolean;
  capture: boolean;
  set_by: Partial<Record<string, Setter | null>>;

  sent?: Sent[];
  ran?: { version: string | null; node: string | null; live_view: boolean | null } | null;
  ended?: { at: number; by: "caller" | "admin" } | null;
  reaped?: { at: number; after: number | null } | null;

  /** The tool that has the workspace's turn. */
  running: string | null;
  /** What an agent has asked a person for. */
  help: string | null;
  control: "pending" | "held" | null;
  no_live_view: NoLiveView | null;
}
