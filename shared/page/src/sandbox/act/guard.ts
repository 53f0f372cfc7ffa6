// The page can move between the hit test and the input. The guard sees each pointer event before the
// page does, and swallows a press that is about to land on anything but its target.

export type Verdict = "hit" | "missed" | "unseen";

const PRESS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
/** If the server never comes back, a person's clicks must not be swallowed. */
const EXPIRY_MS = 5000;

interface Armed {
  accepts: (element: Element) => boolean;
  hover: boolean;
  until: number;
  verdict: Verdict;
  /** The left button went down on the target, and no click has followed there. */
  awaitsClick?: boolean;
}

let armed: Armed | undefined;

function inspect(event: Event): void {
  if (!armed || !event.isTrusted || performance.now() > armed.until) return;
  const target = event.composedPath()[0] as Element;
  if (armed.verdict === "hit") {
    if (event.type === "click" && armed.accepts(target)) armed.awaitsClick = false;
    return;
  }
  if (armed.hover !== (event.type === "pointermove")) return;
  if ((armed.verdict === "unseen" || armed.hover) && armed.accepts(target)) {
    armed.verdict = "hit";
    armed.awaitsClick = event.type === "pointerdown" && (event as PointerEvent).button === 0;
    return;
  }
  armed.verdict = "missed";
  if (armed.hover) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function watchPointer(): void {
  for (const type of [...PRESS, "pointermove"]) addEventListener(type, inspect, true);
}

export function arm(accepts: (element: Element) => boolean, hover: boolean): Readonly<Armed> {
  watchPointer();
  armed = { accepts, hover, until: performance.now() + EXPIRY_MS, verdict: "unseen" };
  return armed;
}

export function disarm(): Verdict | undefined {
  const verdict = armed?.verdict;
  armed = undefined;
  return verdict;
}

export const hasMissed = (): boolean => armed?.verdict === "missed";
