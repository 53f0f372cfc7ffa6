// An outline shows a few dozen controls, and only counts the rest. In a long list, counting needs no walk.

import { VISIBLE } from "../dom.ts";
import { isControl } from "./aria.ts";
import { isFarRun, RUN } from "./far.ts";
import { isWords } from "./search.ts";
import type { Entry } from "./walk.ts";

const LONG_LIST = 4 * RUN;
const MAYBE_CONTROL = "a[href],button,input,select,textarea,summary,video,audio,[role],[contenteditable]";
/** What may stand in view wherever its row is, or adds rows that its markup does not show. */
const NEEDS_WALK = "dialog,[role$=dialog],[popover],iframe,frame";

const counts = (element: Element): boolean => element.checkVisibility(VISIBLE) && isControl(element);

function controlsIn(root: Element): number {
  let count = 0;
  root.querySelectorAll(MAYBE_CONTROL).forEach((element) => (count += +counts(element)));
  return count;
}

const listed = (entries: Entry[]): number =>
  entries.filter((entry) => !isWords(entry) && entry.kind !== "frame").length;

export class Tally {
  /** The controls in rows that were not walked. */
  counted = 0;
  readonly #shown: number;

  /** `shown` is how many rows, from the first, the reply may hold. */
  constructor(shown: number) {
    this.#shown = shown;
  }

  /**
   * Visits a long list's rows, which add to `entries`. Rows far from the view and past those shown are only counted,
   * as long as the markup of each row so far has told exactly what the walk found there. False for any other element.
   */
  visitRows(list: Element, entries: Entry[], visit: (row: Element) => void): boolean {
    const { children, childElementCount: length } = list;
    if (length < LONG_LIST || list.querySelector(NEEDS_WALK)) return false;
    let [found, inWalkedRows, hasSkipped, markupTells] = [listed(entries), 0, false, true];
    for (let start = 0; start < length; start += RUN) {
      const end = Math.min(start + RUN, length);
      const isSpare = start > 0 && markupTells && found >= this.#shown;
      if (isSpare && isFarRun(children[start] as Element, children[end - 1] as Element)) {
        hasSkipped = true;
        continue;
      }
      for (let index = start; index < end; index++) {
        const [row, before] = [children[index] as Element, entries.length];
        visit(row);
        const added = listed(entries.slice(before));
        found += added;
        if (!markupTells && !hasSkipped) continue;
        const inMarkup = controlsIn(row) + +counts(row);
        inWalkedRows += inMarkup;
        markupTells &&= added === inMarkup;
      }
    }
    if (hasSkipped) this.counted += controlsIn(list) - inWalkedRows;
    return true;
  }
}
