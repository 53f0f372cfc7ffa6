// Decides which timers and requests are an action's doing, and keeps count of those still pending.
//
// Work inherits from its cause: an input event, or the earlier work whose callback is running.
// Where the cause cannot be seen, it counts unless its call stack is known from outside any action.

import { onSignal, signal } from "../signals.ts";

export interface Work {
  /** The action it belongs to, or `BACKGROUND`. */
  action: number;
  stack: string;
  /** What one round takes from its call stack's allowance. */
  cost: number;
}

const BACKGROUND = -1;
const PAGE_LOAD = 0;
const SHORT_TIMER_MS = 1000;
/** Most real pages set timers as they load that nobody is waiting for, so a load is held for less. */
const LOAD_TIMER_MS = 500;
/** How many promise hops after a callback are still put down to it. */
const CAUSE_HOPS = 24;
const KNOWN_STACKS = 500;
const INPUT_EVENTS =
  "pointerdown pointerup pointermove mousedown mouseup mouseover click dblclick contextmenu keydown keyup input change submit focusin drop";

const Trace = Error;
const microtask = queueMicrotask.bind(window);
const pending = new Set<Work>();
const spent = new Map<string, number>();
const seenOutside = new Map<string, number>();
let action = PAGE_LOAD;
let acting = true;
let cause: Work | undefined;
let causeHops = 0;
let input: Event | undefined;

const allowance = (): number => (action === PAGE_LOAD ? LOAD_TIMER_MS : SHORT_TIMER_MS);

export const isLoading = (): boolean => action === PAGE_LOAD;
export const counts = (work: Work): boolean => acting && work.action === action;

/** Registers work that starts now. A call stack that has used up its allowance is a loop, and stops counting. */
export function start(cost: number): Work {
  const work = { action: BACKGROUND, stack: "", cost };
  const fromInput = acting && !!input?.eventPhase;
  if (cost > SHORT_TIMER_MS || (cause && !counts(cause) && !fromInput)) return work;
  work.stack = new Trace().stack ?? "";
  const sightings = seenOutside.get(work.stack) ?? 0;
  if (!acting) {
    if (seenOutside.size > KNOWN_STACKS) seenOutside.clear();
    seenOutside.set(work.stack, sightings + 1);
  } else if (fromInput || ((cause || sightings < 2) && hasAllowance(work))) {
    work.action = action;
    pending.add(work);
  }
  return work;
}

export function hasAllowance(work: Work): boolean {
  const used = spent.get(work.stack);
  return !used || used + work.cost <= allowance();
}

/** Marks `work` as the cause of whatever the running task starts next. */
export function resume(work: Work): void {
  if (counts(work)) spent.set(work.stack, (spent.get(work.stack) ?? 0) + work.cost);
  if (!cause) microtask(fadeCause);
  cause = work;
  causeHops = CAUSE_HOPS;
}

function fadeCause(): void {
  if (--causeHops > 0) microtask(fadeCause);
  else cause = undefined;
}

export function finish(work: Work | undefined): void {
  if (work && pending.delete(work) && !holds()) signal("idle");
}

function holds(): boolean {
  for (const work of pending) if (work.cost <= allowance()) return true;
  return false;
}

export function trackActions(): void {
  for (const type of INPUT_EVENTS.split(" ")) {
    addEventListener(type, noteInput, { capture: true, passive: true });
  }
  onSignal("begin", () => {
    action++;
    acting = true;
    pending.clear();
    spent.clear();
  });
  onSignal("end", () => void (acting = false));
  onSignal("answered", () => void (cause = undefined));
  onSignal("pending", holds);
  onSignal("restless", () => pending.size > 0);
}

function noteInput(event: Event): void {
  if (!event.isTrusted && cause) return;
  // A nested event ends before the one that set it off.
  if (!input?.eventPhase) input = event;
  spent.clear();
}
