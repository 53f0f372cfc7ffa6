// Remembers who listens to keys, input and hovering, so that slow input is sent only where it matters.

import type { Probe } from "../signals.ts";
import { wrap } from "./wrap.ts";

const KEY_EVENTS = ["keydown", "keypress", "keyup", "beforeinput", "textInput"];
const HOVER_EVENTS = ["mousemove", "mouseover", "mouseenter", "pointermove", "pointerover", "pointerenter"];

function answerProbe(probe: Probe, listens: (target: EventTarget) => boolean, ownOnly = false): void {
  addEventListener(
    probe,
    (event) => {
      const path = event.composedPath();
      for (const target of ownOnly ? path.slice(0, 1) : path) if (listens(target)) return;
      event.preventDefault();
    },
    true,
  );
}

export function trackListeners(): void {
  const targetsByType = new Map<string, WeakSet<EventTarget>>();
  const hearsOneOf = (types: string[]): ((target: EventTarget) => boolean) => {
    const targets = new WeakSet<EventTarget>();
    for (const type of types) targetsByType.set(type, targets);
    return (target) => {
      for (const type of types) if ((target as HTMLElement)[`on${type}` as "oninput"]) return true;
      return targets.has(target);
    };
  };
  const hearsKeys = hearsOneOf(KEY_EVENTS);
  answerProbe("gridwright:no-keys", hearsKeys);
  answerProbe("gridwright:no-own-keys", hearsKeys, true);
  answerProbe("gridwright:no-input", hearsOneOf(["input"]));
  answerProbe("gridwright:no-hover", hearsOneOf(HOVER_EVENTS));
  wrap(EventTarget.prototype, "addEventListener", (proceed, args, self: EventTarget | undefined) => {
    proceed();
    targetsByType.get(args[0])?.add(self ?? window);
  });
}
