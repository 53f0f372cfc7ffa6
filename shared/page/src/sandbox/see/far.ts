// On a large page, a report of what is new has no use for the parts far from the view, and walking them is slow.

const LARGE_PAGE = 1000;
/** Measuring is what costs, so a run of this many siblings is judged by its two ends. */
const RUN = 50;

export const isLargePage = (): boolean => document.getElementsByTagName("*").item(LARGE_PAGE) !== null;

/** -1 or 1 for an element more than half a screen above or below the view, else 0. */
export function side(element: Element): number {
  const { top, bottom, height } = element.getBoundingClientRect();
  if (!height) return 0;
  return bottom < -innerHeight / 2 ? -1 : +(top > innerHeight * 1.5);
}

/** A test for far elements. One that it has found far stays so, so that two walks leave out the same parts. */
export function farTest(): (element: Element) => boolean {
  const far = new Set<Element>();
  return (element) => {
    if (far.has(element)) return true;
    const where = side(element);
    if (!where) return false;
    const run = [element];
    for (let next = element.nextElementSibling; next && run.length < RUN; next = next.nextElementSibling)
      run.push(next);
    for (const member of run.length === RUN && side(run.at(-1) ?? element) === where ? run : [element]) far.add(member);
    return true;
  };
}
