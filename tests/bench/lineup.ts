import { BareDriver } from "./contenders/bare.ts";
import type { Contender } from "./contenders/contender.ts";
import { AgentBrowser } from "./contenders/agent-browser.ts";
import { DevTools } from "./contenders/devtools.ts";
import { Gridwright } from "./contenders/gridwright.ts";
import { Playwright } from "./contenders/playwright.ts";
import { Selenium } from "./contenders/selenium.ts";
import { figure, ratio, table, type Timings } from "./measure.ts";

/** Ours, the peers and the floor, in that order, none yet started. */
export function lineup(ours = new Gridwright()): Contender[] {
  return [
    ours,
    new Playwright(false),
    new Playwright(true),
    new DevTools(),
    new AgentBrowser(),
    new Selenium(),
    new BareDriver(),
  ];
}

/** A row with a figure for each of the lineup, where less is better, and then ours over the best peer's. */
export function compared(label: string, cells: (Timings | number | undefined)[]): unknown[] {
  const [ours, ...rest] = cells.map((cell) => (typeof cell === "object" ? cell.median : cell));
  return [
    label,
    ...cells.map((cell) => (typeof cell === "object" ? cell : figure(cell))),
    ratio(ours, rest.slice(0, -1)),
  ];
}

export function comparison(contenders: Contender[], rows: unknown[][]): string {
  return table(["", ...contenders.map(({ name }) => name), "Ours ÷ best peer"], rows);
}
