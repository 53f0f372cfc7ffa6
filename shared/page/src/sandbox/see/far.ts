// On a large page, a report of what is new has no use for the parts far from the view, and walking them is slow.

import { focused } from "../dom.ts";

const LARGE_PAGE = 1000;
/** Measuring is what costs, so a run of this many siblings is judged by its two ends. */
export const RUN = 50;

export const isLargePage = (): boolean => document.getElementsByTagName("*").item(LARGE_PAGE) !== null;

/** -1 or 1 for an element more than half a screen above or below the view, else 0. */
function side(element: Element): number {
  const { top, bottom, height } = element.getBoundingClientRect();
  if (!height) return 0;
  return bottom < -innerHeight / 2 ? -1 : +(top > innerHeight * 1.5);
}

/** Whether a run of siblings lies wholly to one side of the view. */
export const isFarRun = (first: Element, last: Element): boolean => side(first) * side(last) > 0;

/** Something pinned to the view can belong to a part that is far from it. It sits at an edge or in the middle. */
export function prominent(): Element[] {
  const spots = [0.03, 0.5, 0.97];
  const hits = spots.flatMap((x) => spots.map((y) => document.elementFromPoint(innerWidth * x, innerHeight * y)));
  return [focused(), ...hits].filter((element) => !!element);
}

/** A test for far elements. One that it has found far stays so, so that two walks leave out the same parts. */
export function farTest(): (element: Element) => boolean {
  const far = new Set<Element>();
  return (element) => {
    if (far.has(element)) return true;
    if (!side(element)) return false;
    const run = [element];
    for (let next = element.nextElementSibling; next && run.length < RUN; next = next.nextElementSibling)
      run.push(next);
    for (const member of run.length === RUN && isFarRun(element, run.at(-1) ?? element) ? run : [element])
      far.add(member);
    return true;
  };
}
