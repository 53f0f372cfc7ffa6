// Brings an element into view and finds a point where the pointer would land on it.

import { boxesOf, closest, contains, elementAt, isInput, isVisible, labelsOf, parentOf } from "../dom.ts";
import { Fault } from "../fault.ts";
import { isControl, isDisabled } from "../see/aria.ts";
import { mention } from "../see/describe.ts";
import { editorOf } from "../see/editor.ts";
import { walk } from "../see/walk.ts";
import { transitions } from "./settle.ts";

export interface Point {
  x: number;
  y: number;
}

export interface Reach {
  point: Point;
  scrolled: boolean;
}

const SPOTS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.04, 0.5],
  [0.96, 0.5],
  [0.04, 0.1],
  [0.96, 0.9],
] as const;
/** Something over a field that shares a wrapper no taller than this is its own dressing, such as a placeholder. */
const FIELD_WRAPPER_PX = 100;

function pointsIn(element: Element): Point[] {
  return boxesOf(element)
    .slice(0, 4)
    .flatMap((box) => {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
      return width > 0 && height > 0
        ? SPOTS.map(([x, y]) => ({ x: Math.floor(left + width * x), y: Math.floor(top + height * y) }))
        : [];
    });
}

/** Whether input that lands on `hit` works `element`. A link inside a label does not work the label's control. */
export function works(element: Element, hit: Element | null): boolean {
  if (contains(element, hit)) return true;
  const receiver = closest(hit, (at) => isControl(at) || at.localName === "label");
  return (
    !!receiver &&
    ((receiver as HTMLLabelElement).control === element || (element as HTMLLabelElement).control === receiver)
  );
}

/** What takes the pointer for an element that style keeps from it: its editor, its wrapper, or the control around it. */
function receiverOf(element: Element): Element {
  const editor = editorOf(element);
  if (editor) return editor;
  const { clip, clipPath, pointerEvents } = getComputedStyle(element);
  if (isInput(element) && (clip !== "auto" || clipPath !== "none") && !labelsOf(element).some(isVisible))
    return parentOf(element) ?? element;
  return (pointerEvents === "none" && closest(element, isControl)) || element;
}

function dresses(field: Element, hit: Element | null): boolean {
  const wrapper = hit && closest(field, (at) => contains(at, hit));
  if (!wrapper || wrapper === document.body || wrapper === document.documentElement) return false;
  const pinned = closest(hit, (at) => at === wrapper || getComputedStyle(at).position === "fixed") !== wrapper;
  return !pinned && wrapper.getBoundingClientRect().height <= FIELD_WRAPPER_PX;
}

function covered(element: Element, hit: Element | null | undefined): Fault {
  if (!hit)
    return new Fault("not_visible", `${mention(element)} is outside the view, and scrolling does not bring it in.`);
  const modal = document.querySelector(":modal");
  if (contains(hit, element) && !modal) {
    return new Fault(
      "covered",
      `${mention(element)} does not take the pointer: it is clipped, inert or has pointer-events: none.`,
    );
  }
  let cover = contains(hit, element) && modal ? modal : hit;
  for (let at: Element | null = cover; at && !contains(at, element); at = parentOf(at)) {
    if (getComputedStyle(at).position !== "static") cover = at;
  }
  const inside = walk(cover).filter(({ kind, element: at }) => kind === "control" && at !== cover);
  // A backdrop is often the sibling of its dialog.
  const controls = inside.length
    ? inside
    : walk(document.documentElement).filter(({ kind, inDialog }) => kind === "control" && inDialog);
  const ways = controls
    .slice(0, 4)
    .map((control) => mention(control.element))
    .join(", ");
  return new Fault(
    "covered",
    `${mention(element)} is covered by ${mention(cover)}, so nothing was sent. Deal with that first${ways && `: ${ways}`}.`,
  );
}

export function requireEnabled(element: Element): void {
  const control = (element as HTMLLabelElement).control ?? element;
  if (isDisabled(control)) throw new Fault("disabled", `${mention(control)} is disabled, so nothing was sent.`);
}

export const centre = (element: Element): void =>
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });

export function acceptsPointer(element: Element): (hit: Element | null) => boolean {
  const receiver = receiverOf(element);
  return (hit) => works(receiver, hit);
}

/** `typing` is for a field that needs only to be in the open, since it is focused rather than clicked. */
export function reach(element: Element, { typing = false, scroll = true } = {}): Reach {
  if (!typing && transitions().some((moving) => contains(moving, element) && moving !== element)) {
    throw new Fault("moving", `${mention(element)} is still moving.`);
  }
  const lands = acceptsPointer(element);
  const accepts = (hit: Element | null): boolean => lands(hit) || (typing && dresses(element, hit));
  const drawn = editorOf(element) ?? element;
  // The middle of a card may be a button of its own, which the caller did not name.
  const isPlain = (hit: Element | null): boolean =>
    closest(hit, (at) => at === drawn || isControl(at)) === drawn || !contains(drawn, hit);
  const surfaces = [isInput(element) ? receiverOf(element) : drawn, ...labelsOf(element)].filter(isVisible);
  let obstacle: Element | null | undefined;
  for (const scrolled of scroll ? [false, true] : [false]) {
    for (const surface of surfaces) {
      if (scrolled) centre(surface);
      let fallback: Point | undefined;
      for (const [index, point] of pointsIn(surface).entries()) {
        const hit = elementAt(point.x, point.y);
        if (!accepts(hit)) obstacle = index ? obstacle : hit;
        else if (isPlain(hit)) return { point, scrolled };
        else fallback ??= point;
      }
      if (fallback) return { point: fallback, scrolled };
    }
  }
  throw covered(element, obstacle);
}

/** Where a point of a child frame is in this document, if the frame is what the pointer would meet there. */
export function reachThrough(frame: Element, inner: Point): Reach {
  for (const scrolled of [false, true]) {
    if (scrolled) centre(frame);
    let point = pointInFrame(frame, inner);
    if (scrolled && (point.y < 0 || point.y >= innerHeight)) {
      scrollBy({ top: point.y - innerHeight / 2, behavior: "instant" });
      point = pointInFrame(frame, inner);
    }
    const hit = elementAt(point.x, point.y);
    if (hit === frame) return { point, scrolled };
    if (scrolled) throw covered(frame, hit);
  }
  throw covered(frame, undefined);
}

export function pointInFrame(frame: Element, { x, y }: Point): Point {
  const box = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = box.width / ((frame as HTMLElement).offsetWidth || 1);
  return {
    x: Math.round(box.left + (frame.clientLeft + parseFloat(paddingLeft) + x) * scale),
    y: Math.round(box.top + (frame.clientTop + parseFloat(paddingTop) + y) * scale),
  };
}
