import { closest, elementAt, inViewport } from "../dom.ts";
import { Fault } from "../fault.ts";
import { findVisible, type Target } from "../find/find.ts";
import { mention } from "../see/describe.ts";
import { nextFrame } from "../wait.ts";
import { action, begin, type Hit, hitOf } from "./action.ts";
import { arm } from "./guard.ts";
import { acceptsPointer, type Point, reach, requireEnabled } from "./reach.ts";

export interface Grip {
  hit: Hit;
  destination?: Hit;
  from: Point;
  /** Absent while the destination is out of view. */
  to?: Point;
  /** Whether this is HTML drag and drop, rather than a page following the pointer. */
  native: boolean;
}

let held: { source: Element; destination?: Element; from: Point } | undefined;

const footprint = (element: Element): string =>
  `${JSON.stringify(element.getBoundingClientRect())} ${(element as HTMLInputElement).value}`;

function verifier(source: Element): () => void {
  const before = footprint(source);
  const seen = new Set<string>();
  const listening = new AbortController();
  for (const type of ["dragstart", "drop"])
    addEventListener(type, () => seen.add(type), { capture: true, signal: listening.signal });
  return () => {
    listening.abort();
    if (seen.has("drop")) return;
    if (seen.has("dragstart") && source.isConnected && footprint(source) === before) {
      throw new Fault("no_effect", `${mention(source)} was dragged, but nothing there accepted the drop.`);
    }
    // What a drag does to a canvas cannot be seen from here.
    if (!action.mutated && footprint(source) === before && source.localName !== "canvas") {
      throw new Fault("no_effect", `${mention(source)} was dragged, but the page did not respond.`);
    }
  };
}

export async function grip({
  target,
  to,
  by = { x: 0, y: 0 },
}: {
  target: Target;
  to?: Target;
  by?: Point;
}): Promise<Grip> {
  const found = findVisible(target);
  const source = found.element;
  const zone = to && findVisible(to);
  const destination = zone?.element;
  requireEnabled(source);
  if (destination) reach(destination);
  if (reach(source).scrolled) await nextFrame();
  const from = thumbOf(source) ?? reach(source).point;
  const end = { x: from.x + by.x, y: from.y + by.y };
  if (!destination && !elementAt(end.x, end.y))
    throw new Fault(
      "bad_value",
      `The drag would end at ${end.x}, ${end.y}, outside the view of ${innerWidth} by ${innerHeight}.`,
    );
  const visible = destination && inViewport(destination.getBoundingClientRect());
  const point = destination ? (visible ? tryReach(destination) : undefined) : end;
  held = { source, destination, from };
  begin();
  action.verify = verifier(source);
  arm(acceptsPointer(source), false);
  return { hit: hitOf(found), destination: zone && hitOf(zone), from, to: point, native: !!draggableAround(source) };
}

/** A slider is held by its thumb. */
function thumbOf(slider: Element): Point | undefined {
  if (!(slider instanceof HTMLInputElement) || slider.type !== "range" || getComputedStyle(slider).clip !== "auto")
    return undefined;
  const { left, top, width, height } = slider.getBoundingClientRect();
  const min = Number(slider.min || 0);
  const share = (slider.valueAsNumber - min) / (Number(slider.max || 100) - min || 1);
  return { x: Math.round(left + 8 + (width - 16) * share), y: Math.round(top + height / 2) };
}

function tryReach(destination: Element): Point | undefined {
  try {
    return reach(destination, { scroll: false }).point;
  } catch {
    return undefined;
  }
}

const draggableAround = (element: Element): Element | undefined =>
  closest(element, (at) => (at as HTMLElement).draggable);

/** Scrolls to a destination that was out of view, once the source is held. */
export function bringDestination(): Point {
  if (!held?.destination) throw new Fault("stale_ref", "The page changed during the drag.");
  return reach(held.destination).point;
}

/** Firefox starts a native drag from WebDriver's input but never drops it, so there the events are made here. */
export async function dragByEvents({ to }: { to?: Point }): Promise<Point> {
  const source = held && draggableAround(held.source);
  if (!held || !source) throw new Fault("stale_ref", "The page changed during the drag.");
  const dataTransfer = new DataTransfer();
  if (source instanceof HTMLAnchorElement) dataTransfer.setData("text/uri-list", source.href);
  const send = (element: Element | null, type: string, { x, y }: Point): boolean =>
    !!element?.dispatchEvent(
      new DragEvent(type, { dataTransfer, clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true }),
    );
  if (!send(source, "dragstart", held.from)) return held.from;
  await nextFrame();
  const end = to ?? bringDestination();
  send(source, "drag", end);
  send(elementAt(end.x, end.y), "dragenter", end);
  send(elementAt(end.x, end.y), "dragover", end);
  await nextFrame();
  const zone = elementAt(end.x, end.y);
  // A zone accepts a drop by cancelling `dragover`.
  send(zone, send(zone, "dragover", end) ? "dragleave" : "drop", end);
  send(source, "dragend", end);
  return end;
}
