// The entry point in the BiDi sandbox, a world that shares the page's DOM and none of its objects.

import { action, begin, watchActions } from "./act/action.ts";
import { bringDestination, dragByEvents, grip } from "./act/drag.ts";
import { frames, frameSelector, frameWindow, through, translate } from "./act/frames.ts";
import { watchPointer } from "./act/guard.ts";
import { aim } from "./act/point.ts";
import { scroll, scrollTo } from "./act/scroll.ts";
import { isRestless, place, settle } from "./act/settle.ts";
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
import { sendCutOff } from "./text.ts";
import { nextChange } from "./wait.ts";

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
  outline,
  place: () => null,
  readBack,
  readySecret,
  scroll,
  scrollTo,
  settle,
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

async function outcomeOf(name: keyof typeof commands, args: string): Promise<object> {
  try {
    return { ok: (await commands[name](JSON.parse(args) as never)) ?? null };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { fault: { code: error.code, message: error.message, restless: isRestless() } };
  }
}

/** Answers with JSON, followed by any windows and nodes that it refers to. */
async function run(name: keyof typeof commands, args: string, nextRef: number, hasSecrets: boolean): Promise<unknown> {
  if (!lendCounter(nextRef)) return null;
  sendCutOff(hasSecrets);
  const outcome = await outcomeOf(name, args);
  const json = JSON.stringify({ outcome, next_ref: counter(), place: place() }, repair);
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
