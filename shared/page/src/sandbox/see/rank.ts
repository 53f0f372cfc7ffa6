// What an outline shows first.

import { inViewport, isVisible, labelsOf } from "../dom.ts";
import { side } from "./far.ts";
import type { Entry } from "./walk.ts";

/** Rank 0 is a dialog's, 1 is in view, 2 is the rest. */
export interface Ranked {
  entry: Entry;
  rank: number;
}

const RUN = 25;

export function rankOf({ element, inDialog }: Entry): number {
  let box = element.getBoundingClientRect();
  if (!box.width && !box.height) box = labelsOf(element).find(isVisible)?.getBoundingClientRect() ?? box;
  return (inViewport(box) ? 1 : 2) - +inDialog;
}

/** Measuring is what costs, so a run of links that are styled alike is far from the view if both its ends are. */
function isFarRun(run: Entry[]): boolean {
  const [first, last] = [run[0]?.element, run[RUN - 1]?.element];
  if (!first || !last || !run.every(({ plain, inDialog }) => plain && !inDialog)) return false;
  const [where, { className }] = [side(first), first];
  const isAlike = ({ element }: Entry): boolean => element.className === className && !element.matches("[id],[style]");
  return where !== 0 && side(last) === where && run.every(isAlike);
}

/** Best first, and otherwise in the order given. */
export function ranked(entries: Entry[]): Ranked[] {
  const ranks: Ranked[][] = [[], [], []];
  for (let start = 0; start < entries.length; start += RUN) {
    const run = entries.slice(start, start + RUN);
    const isFar = isFarRun(run);
    for (const entry of run) {
      if (!isFar && entry.plain && !isVisible(entry.element)) continue;
      const rank = isFar ? 2 : rankOf(entry);
      ranks[rank]?.push({ entry, rank });
    }
  }
  return ranks.flat();
}
