// The entry point in the BiDi sandbox, a world that shares the page's DOM and none of its objects.

import { action, begin, setBrief, watchActions } from "./act/action.ts";
import { bringDestination, dragByEvents, grip } from "./act/drag.ts";
import { frames, frameSelector, frameWindow, through, translate } from "./act/frames.ts";
import { watchPointer } from "./act/guard.ts";
import { aim } from "./act/point.ts";
import { scroll, scrollTo } from "./act/scroll.ts";
import { isRestless, place, settle, settleOnRelease } from "./act/settle.ts";
import { chosenInput, fileInput } from "./act/upload.ts";
import { focus, focusedFrame, insertText, readBack, write } from "./act/write.ts";
import { Fault } from "./fault.ts";
import { handOver, takeHandles } from "./handles.ts";
import { counter, holds, lendCounter } from "./refs.ts";
import { expectScript, standing, watchScripts } from "./secrets/scripted.ts";
import { readySecret, typeSecret } from "./secrets/type.ts";
import { extract } from "./see/extract.ts";
import { outline } from "./see/outline.ts";
import { measure, shrink, view } from "./see/picture.ts";
import { escapeMarks, setMargin } from "./text.ts";
import { nextChange, nextFrame } from "./wait.ts";

const commands = {
  aim,
  begin: ({ frame }: { frame?: boolean }) => {
    begin();
    action.needsFrame = !!frame;
  },
  bringDestination,
  chosenInput,
  dragByEvents,
  expectScript,
  extract,
  fileInput,
  focus,
  focusedFrame: () => handOver(focusedFrame()),
  frames,
  frameSelector,
  frameWindow,
  grip,
  holds: ({ ref }: { ref: string }) => holds(ref),
  insertText,
  measure,
  nextChange: ({ within }: { within: number }) => nextChange(within),
  nextFrame,
  outline,
  place: () => null,
  readBack,
  readySecret,
  scroll,
  scrollTo,
  settle,
  settleOnRelease,
  shrink,
  standing,
  through,
  translate,
  typeSecret,
  view,
  write,
};

/** One lone surrogate would fail chromedriver's whole reply. */
const repair = (_: string, member: unknown): unknown => (typeof member === "string" ? member.toWellFormed() : member);

interface Order {
  name: keyof typeof commands;
  args: never;
  nextRef: number;
  margin: number;
  brief: boolean;
}

async function outcomeOf({ name, args }: Order): Promise<object> {
  try {
    return { ok: (await commands[name](args)) ?? null };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { fault: { code: error.code, message: error.message, restless: isRestless() } };
  }
}

/** Answers with JSON, followed by any windows and nodes that it refers to. */
async function run(sent: string): Promise<unknown> {
  const order = JSON.parse(sent) as Order;
  if (!lendCounter(order.nextRef)) return null;
  setMargin(order.margin);
  setBrief(order.brief);
  const outcome = await outcomeOf(order);
  const json = escapeMarks(JSON.stringify({ outcome, next_ref: counter(), place: place() }, repair));
  const handles = takeHandles();
  return handles.length ? [json, ...handles] : json;
}

const sandbox = globalThis as { gridwright?: typeof run };
if (!sandbox.gridwright) {
  sandbox.gridwright = run;
  watchPointer();
  watchActions();
  watchScripts();
}
