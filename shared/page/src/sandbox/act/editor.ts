// Writing into a code editor, whose text is in no field. See ../see/editor.ts.

import { Fault } from "../fault.ts";
import { mention } from "../see/describe.ts";
import type { Stroke } from "./typing.ts";

/** An editor may draw only what is near its caret. */
const [DRAWN_LINES, DRAWN_END] = [3, 20];

/** Only the editor knows where its text begins and ends, so it is asked by its own shortcuts. */
export function caretStroke(selectAll: boolean): Stroke {
  const isMac = navigator.platform.startsWith("Mac");
  if (selectAll) return { chord: isMac ? "Meta+a" : "Control+a" };
  return { chord: isMac ? "Meta+ArrowDown" : "Control+End" };
}

/** There is no value to give, since the editor's whole text is nowhere in the page. */
export function verifyDrawn(field: Element, editor: Element, text: string): null {
  // An editor may draw its own marks for white space.
  const dense = (spaced: string): string => spaced.replace(/[^\p{L}\p{N}!-~]/gu, "");
  const last = text.trimEnd().split("\n").slice(-DRAWN_LINES);
  // A lone bracket would be found in the old text too.
  const end = dense(last.findLast((line) => /[\p{L}\p{N}]/u.test(line)) ?? last.at(-1) ?? "").slice(-DRAWN_END);
  if (!editor.isConnected || dense(editor.textContent).includes(end)) return null;
  throw new Fault(
    "no_effect",
    `${mention(field)} does not show the text that it was sent. If it refuses a paste, pass keys=true.`,
  );
}
