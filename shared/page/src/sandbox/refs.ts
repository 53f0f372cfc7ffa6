// Refs are numbered by a counter that the server keeps and lends to each command, so a number is
// never used twice, in any document, frame or browser of a workspace.

import { Fault } from "./fault.ts";

const elements = new Map<number, WeakRef<Element>>();
const numbers = new WeakMap<Element, number>();
const collected = new FinalizationRegistry<number>((number) => {
  if (!elements.get(number)?.deref()) elements.delete(number);
});
let next = 0;
let lastLent = 0;

/** False for a command that the server gave up and a later one has overtaken, which must not run. */
export function lendCounter(counter: number): boolean {
  if (counter < lastLent) return false;
  lastLent = counter;
  // Numbers from here up went out in a reply that never arrived.
  for (let number = counter; number < next; number++) {
    const element = elements.get(number)?.deref();
    if (element) numbers.delete(element);
    elements.delete(number);
  }
  next = counter;
  return true;
}

export const counter = (): number => next;

export const knownRef = (element: Element): string | undefined =>
  numbers.has(element) ? `e${numbers.get(element)}` : undefined;

export function refOf(element: Element): string {
  if (!numbers.has(element)) {
    numbers.set(element, next);
    elements.set(next, new WeakRef(element));
    collected.register(element, next++);
  }
  return `e${numbers.get(element)}`;
}

export const holds = (ref: string): boolean => elements.has(Number(ref.slice(1)));

export function elementOf(ref: string): Element {
  const element = elements.get(Number(ref.slice(1)))?.deref();
  if (element?.isConnected && element.ownerDocument === document) return element;
  const message = `${ref} is stale: its element is not in this tab's page any more. Call outline for current refs.`;
  throw new Fault(holds(ref) ? "stale_ref" : "foreign_ref", message);
}
