import { closest, inViewport } from "../dom.ts";
import { findVisible, type Target } from "../find/find.ts";
import { walk } from "../see/walk.ts";
import { action, begin, type Hit, hitOf } from "./action.ts";
import { centre } from "./reach.ts";

export interface Position {
  x: number;
  y: number;
  max_x: number;
  max_y: number;
  moved: boolean;
}

const page = (): Element => document.scrollingElement ?? document.documentElement;

function overflows(element: Element, sideways: boolean): boolean {
  const room = sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  const style = getComputedStyle(element);
  return room > 0 && (element === page() || /auto|scroll/.test(sideways ? style.overflowX : style.overflowY));
}

/** An application often keeps the document still and scrolls one large pane. */
function mainPane(sideways: boolean): Element {
  if (overflows(page(), sideways)) return page();
  const panes = walk(document.documentElement).flatMap(({ kind, element }) =>
    kind === "scrollable" && inViewport(element.getBoundingClientRect()) ? element : [],
  );
  const area = ({ clientWidth, clientHeight }: Element): number => clientWidth * clientHeight;
  return (
    [document.body, ...panes.sort((a, b) => area(b) - area(a))].find((pane) => overflows(pane, sideways)) ?? page()
  );
}

/** With no distance, it goes down by most of a screen. */
export function scroll({ target, x, y }: { target?: Target; x?: number; y?: number }): Hit | undefined {
  const found = target && findVisible(target);
  const sideways = !!x && !y;
  // A pane that has too little in it to scroll is still the pane that was chosen.
  const isPane = (at: Element): boolean =>
    overflows(at, sideways) || (at === found?.element && /auto|scroll/.test(getComputedStyle(at).overflow));
  const pane = found ? (closest(found.element, isPane) ?? page()) : mainPane(sideways);
  begin();
  const { scrollLeft, scrollTop } = pane;
  pane.scrollBy({ left: x, top: y ?? (x === undefined ? pane.clientHeight * 0.85 : 0), behavior: "instant" });
  const moved = pane.scrollLeft !== scrollLeft || pane.scrollTop !== scrollTop;
  action.needsFrame = true;
  action.verify = (): Position => ({
    x: Math.round(pane.scrollLeft),
    y: Math.round(pane.scrollTop),
    max_x: pane.scrollWidth - pane.clientWidth,
    max_y: pane.scrollHeight - pane.clientHeight,
    moved,
  });
  return found && hitOf(found);
}

export function scrollTo({ target }: { target: Target }): Hit {
  const found = findVisible(target);
  begin();
  centre(found.element);
  action.needsFrame = true;
  return hitOf(found);
}
