import type { Row } from "../api/row.ts";

/** A live Chrome's row, for unit tests to vary. */
export function sampleRow(changes: Partial<Row> = {}): Row {
  return {
    key: "shop",
    attached: true,
    live: true,
    session_id: "abc123",
    node: "http://10.0.0.7:5555",
    started: 1_800_000_000,
    last_used: 1_800_000_060,
    browser: "chrome",
    version: "152.0",
    window: { width: 1280, height: 900 },
    url: "https://shop.test/",
    title: "Shop",
    grid_timeout: 300,
    asked_version: null,
    insecure: false,
    headless: false,
    recording: false,
    capture: false,
    set_by: {},
    sent: [],
    ran: { version: "152.0.7977.54", node: "node-1", live_view: true },
    ended: null,
    reaped: null,
    running: null,
    help: null,
    control: null,
    no_live_view: null,
    ...changes,
  };
}
