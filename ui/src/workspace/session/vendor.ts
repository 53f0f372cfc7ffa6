import type { Json, Sent } from "../../api/row.ts";
import { compact } from "../../lib/format.ts";

const VENDOR_BLOCKS = ["goog:chromeOptions", "moz:firefoxOptions"];
const COUNTED = ["args", "prefs"];

export interface VendorBlock {
  /** For example `args 2 · prefs 4`. */
  summary: string;
  parts: { name: string; lines: string[] }[];
}

function linesOf(value: Json): string[] {
  if (Array.isArray(value)) return value.map(compact);
  if (value === null || typeof value !== "object") return [compact(value)];
  return Object.entries(value).map(([name, inner]) => `${name}: ${JSON.stringify(inner)}`);
}

/** A vendor block in parts. Any other capability, or a block with nothing to count, gives nothing. */
export function vendorBlock({ key, value }: Sent): VendorBlock | undefined {
  if (!VENDOR_BLOCKS.includes(key) || value === null || typeof value !== "object") return undefined;
  const parts = Object.entries(value)
    .map(([name, part]) => ({ name, lines: linesOf(part) }))
    .filter(({ lines }) => lines.length);
  const summary = COUNTED.flatMap((counted) => parts.filter(({ name }) => name === counted))
    .map(({ name, lines }) => `${name} ${lines.length}`)
    .join(" · ");
  return summary ? { summary, parts } : undefined;
}
