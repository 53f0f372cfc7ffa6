// Remembers who listens to keys and to input, so that `write` presses keys only where they matter.

import type { Probe } from "../signals.ts";
import { wrap } from "./wrap.ts";

const KEY_EVENTS = ["keydown", "keypress", "keyup", "beforeinput", "textInput"];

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
  const keyTargets = new WeakSet<EventTarget>();
  const inputTargets = new WeakSet<EventTarget>();
  const keyEvents = new Set(KEY_EVENTS);
  const hearsKeys = (target: EventTarget): boolean => {
    const { onkeydown, onkeypress, onkeyup, onbeforeinput } = target as HTMLElement;
    return keyTargets.has(target) || !!(onkeydown ?? onkeypress ?? onkeyup ?? onbeforeinput);
  };
  answerProbe("gridwright:no-keys", hearsKeys);
  answerProbe("gridwright:no-own-keys", hearsKeys, true);
  answerProbe("gridwright:no-input", (target) => inputTargets.has(target) || !!(target as HTMLElement).oninput);
  wrap(EventTarget.prototype, "addEventListener", (proceed, args, self: EventTarget | undefined) => {
    proceed();
    if (keyEvents.has(args[0])) keyTargets.add(self ?? window);
    else if (args[0] === "input") inputTargets.add(self ?? window);
  });
}
