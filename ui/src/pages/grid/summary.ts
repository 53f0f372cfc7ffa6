export interface GridNode {
  address: string;
  /** `UP`, `DRAINING` or `DOWN`. */
  availability: string;
  browsers: { name: string; version: string | null }[];
  used: number;
  slots: number;
  /** Seconds. */
  idle_timeout: number | null;
}

export interface GridSummary {
  /** True when browsers come from this computer's own drivers. */
  local: boolean;
  nodes: GridNode[];
  used: number;
  slots: number;
  /** Null when the Grid does not say. */
  queue: number | null;
}
