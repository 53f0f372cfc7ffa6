import type { Row } from "../../api/row.ts";
import type { Source } from "../../components/sources.ts";
import { EMPTY, localTime } from "../../lib/format.ts";
import { isGone } from "../state.ts";

export interface Fact {
  label: string;
  value: string;
  mono?: boolean;
  setBy?: { source: Source; of?: string }[];
}

/** Who set the settings behind one value: one pill when they agree, else one for each. */
function setBy(row: Row, ...settings: string[]): Fact["setBy"] {
  const pills = settings.flatMap((of) => {
    const source = row.set_by[of];
    return source ? [{ source, of }] : [];
  });
  const source = pills[0]?.source ?? "default";
  return pills.every((pill) => pill.source === source) ? [{ source }] : pills;
}

const dotted = (...parts: (string | null)[]): string => parts.filter(Boolean).join(" · ") || EMPTY;

/** The WORKSPACE card: what was asked for. */
export function workspaceFacts(row: Row): Fact[] {
  const facts: Fact[] = [
    {
      label: "Browser",
      value: row.browser ? dotted(row.browser, row.asked_version ?? "latest") : EMPTY,
      setBy: setBy(row, "browser", "version"),
    },
    {
      label: "Window",
      value: row.window ? `${row.window.width} × ${row.window.height}` : "default window",
      setBy: setBy(row, "width", "height"),
    },
  ];
  if (row.headless) facts.push({ label: "Headless", value: "on", setBy: setBy(row, "headless") });
  if (row.live && row.recording) facts.push({ label: "Record", value: "on", setBy: setBy(row, "record") });
  if (row.live)
    facts.push({ label: "Capture", value: row.capture ? "on" : "off", setBy: setBy(row, "capture") });
  return facts;
}

/** How the browser ended, or nothing while that is not known. */
function ending(row: Row): string | undefined {
  if (row.ended) return `${localTime(row.ended.at)} · ended by the ${row.ended.by}`;
  if (!isGone(row)) return undefined;
  const idle = row.reaped?.after ?? row.grid_timeout;
  return idle ? `reaped after ${idle} s idle` : "gone from the Grid";
}

/** The GRID SESSION card: what ran. A workspace that never had a browser has no such card. */
export function gridFacts(row: Row): Fact[] | undefined {
  if (!row.started && !row.ran) return undefined;
  const facts: Fact[] = [
    { label: "Browser", value: dotted(row.browser, row.ran?.version ?? row.version) },
    { label: "ID", value: row.session_id ?? EMPTY, mono: true },
    { label: "Node", value: row.ran?.node ?? row.node ?? EMPTY, mono: true },
    { label: "Started", value: row.started ? localTime(row.started) : EMPTY },
    { label: "Idle timeout", value: row.grid_timeout ? `${row.grid_timeout} s` : EMPTY },
  ];
  if (row.live) return [...facts, { label: "Live view", value: row.ran?.live_view ? "yes" : "no" }];
  const ended = ending(row);
  return ended ? [...facts, { label: "Ended", value: ended }] : facts;
}
