import { onSignal } from "../signals.ts";
import { finish, hasAllowance, isLoading, resume, start, type Work } from "./work.ts";
import { wrap } from "./wrap.ts";

/** Ten frames use up an allowance, so an animation loop soon stops counting. */
const FRAME_COST = 100;
const MIN_TIMER_COST = 10;

type Scheduler = "setTimeout" | "setInterval" | "requestAnimationFrame" | "requestIdleCallback";
type Canceller = "clearTimeout" | "clearInterval" | "cancelAnimationFrame" | "cancelIdleCallback";

function trackScheduler(name: Scheduler, live: Map<number, Work>, cost: (delay: unknown) => number): void {
  const repeats = name === "setInterval";
  wrap(window, name, (proceed, args) => {
    const callback: unknown = args[0];
    if (typeof callback !== "function") return proceed();
    // An interval that a page sets as it loads is a poll or a clock.
    const work = start(repeats && isLoading() ? Infinity : cost(args[1]));
    args[0] = function (this: unknown, ...given: unknown[]): unknown {
      resume(work);
      try {
        return callback.apply(this, given);
      } finally {
        if (!repeats || !hasAllowance(work)) {
          live.delete(id);
          finish(work);
        }
      }
    };
    const id: number = proceed();
    live.set(id, work);
    return id;
  });
}

function trackCanceller(name: Canceller, live: Map<number, Work>): void {
  wrap(window, name, (proceed, args) => {
    finish(live.get(args[0]));
    live.delete(args[0]);
    return proceed();
  });
}

/** Frameworks yield between slices of rendering by posting a message to themselves. */
function trackMessages(): void {
  const { port1, port2 } = new MessageChannel();
  const post = port2.postMessage.bind(port2);
  const queue: Work[] = [];
  port1.onmessage = () => {
    const work = queue.shift();
    if (work) resume(work);
    finish(work);
  };
  wrap(MessagePort.prototype, "postMessage", (proceed) => {
    proceed();
    queue.push(start(MIN_TIMER_COST));
    post(0);
  });
}

function trackObservers(): void {
  let observing = false;
  for (const { prototype } of [ResizeObserver, IntersectionObserver]) {
    wrap(prototype, "observe", (proceed) => {
      observing = true;
      return proceed();
    });
  }
  onSignal("observing", () => observing);
}

export function trackTimers(): void {
  const delayCost = (delay: unknown): number => (Number(delay) > MIN_TIMER_COST ? Number(delay) : MIN_TIMER_COST);
  const timers = new Map<number, Work>();
  const frames = new Map<number, Work>();
  const idle = new Map<number, Work>();
  trackScheduler("setTimeout", timers, delayCost);
  trackScheduler("setInterval", timers, delayCost);
  trackScheduler("requestAnimationFrame", frames, () => FRAME_COST);
  trackScheduler("requestIdleCallback", idle, () => FRAME_COST);
  trackCanceller("clearTimeout", timers);
  trackCanceller("clearInterval", timers);
  trackCanceller("cancelAnimationFrame", frames);
  trackCanceller("cancelIdleCallback", idle);
  trackMessages();
  trackObservers();
}
