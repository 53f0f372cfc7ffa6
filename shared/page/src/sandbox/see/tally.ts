// An outline shows a few dozen controls, and only counts the rest. In a long list, counting needs no walk.

import { VISIBLE } from "../dom.ts";
import { isControl } from "./aria.ts";
import { isFarRun, prominent, RUN } from "./far.ts";
import { isWords } from "./search.ts";
import type { Entry } from "./walk.ts";

const LONG_LIST = 4 * RUN;
/** What may stand in view wherever its row is, or holds controls that this document's markup does not show. */
const NEEDS_WALK = "dialog,[role$=dialog],[role=menu],[popover],iframe,frame";
const NOTABLE =
  "a,button,input,select,textarea,summary,video,audio,dialog,iframe,frame,[role],[contenteditable],[popover]";

/** The visible controls that the markup shows in an element and below it. NaN if the markup cannot tell. */
function controlsIn(root: Element): number {
  const count = (element: Element): number =>
    !element.checkVisibility(VISIBLE) ? 0 : isControl(element) ? 1 : element.matches(NEEDS_WALK) ? NaN : 0;
  const below = root.querySelectorAll(NOTABLE);
  let total = count(root);
  for (let index = 0, { length } = below; index < length; index++) total += count(below[index] as Element);
  return total;
}

const liesIn = (first: Element, last: Element, element: Element): boolean =>
  first === element || last.contains(element) || (isBefore(first, element) && isBefore(element, last));

const isBefore = (a: Element, b: Element): boolean =>
  !!(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);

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
    if (length < LONG_LIST) return false;
    let [found, inWalkedRows, markupTells] = [listed(entries), 0, true];
    let inAllRows = NaN;
    const inView = prominent();
    for (let start = 0; start < length; start += RUN) {
      const end = Math.min(start + RUN, length);
      const [first, last] = [children[start], children[end - 1]] as [Element, Element];
      const isSpare = inWalkedRows > 0 && markupTells && found >= this.#shown;
      if (isSpare && isFarRun(first, last) && !inView.some((element) => liesIn(first, last, element))) {
        if (Number.isNaN(inAllRows)) inAllRows = controlsIn(list);
        markupTells = !Number.isNaN(inAllRows);
        if (markupTells) continue;
      }
      for (let index = start; index < end; index++) {
        const [row, before] = [children[index] as Element, entries.length];
        visit(row);
        const added = listed(entries.slice(before));
        const inMarkup: number = markupTells || inAllRows >= 0 ? controlsIn(row) : 0;
        found += added;
        inWalkedRows += inMarkup;
        markupTells &&= added === inMarkup;
      }
    }
    if (inAllRows >= 0) this.counted += inAllRows - inWalkedRows;
    return true;
  }
}
