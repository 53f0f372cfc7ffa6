// Reads and writes an origin's web storage for saved site data. It runs in a sandbox of its own.

interface Area {
  json: string;
  items: number;
}

interface Areas {
  local: Area | null;
  session: Area | null;
}

type Order = { go: string } | { read: string } | { write: string; storage: Areas; arriving?: boolean };

function read(storage: Storage): Area | null {
  // By index, since a key may be named like one of the object's own members.
  const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
  const json = JSON.stringify(keys.map((key) => [key, storage.getItem(key)]));
  return keys.length ? { json, items: keys.length } : null;
}

/** What a page has stored in this browser is newer than anything saved. */
function fill(storage: Storage, area: Area | null): void {
  if (!area || storage.length) return;
  for (const [key, value] of JSON.parse(area.json) as [string, string][]) storage.setItem(key, value);
}

/** A site that empties its storage and goes on to its sign-in page must find it empty there. */
function cameFromThisSite(): boolean {
  const [entry] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return entry?.type === "reload" || URL.parse(document.referrer)?.origin === origin;
}

/** Null when the document is not of the origin that was meant. */
export function run(text: string): string | null {
  const order = JSON.parse(text) as Order;
  if ("go" in order) {
    location.replace(order.go);
    return "";
  }
  if (window !== window.top || origin !== ("read" in order ? order.read : order.write)) return null;
  if ("read" in order) return JSON.stringify({ local: read(localStorage), session: read(sessionStorage) });
  if (order.arriving && cameFromThisSite()) return null;
  fill(localStorage, order.storage.local);
  fill(sessionStorage, order.storage.session);
  return "";
}
