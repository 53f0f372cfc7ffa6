// Key events cost over a millisecond each, so they are sent only where the page could tell the difference.

import { lacks } from "../../signals.ts";
import { focused } from "../dom.ts";
import { graphemes } from "../text.ts";

/** Text to press key by key, or to insert as an input method would; or one key as `press_key` names it. */
export type Stroke = { keys: string } | { insert: string } | { chord: string };

/** Masks and code boxes take short text. Past this, only a listener on the field itself brings keys. */
const SHORT_TEXT = 100;
const LONGEST_KEYED = 1000;
/** WebDriver reads U+E000 to U+E05D as named keys, and Enter or Tab would do more than type. */
const NOT_A_KEY = /[\p{Cc}\p{Co}\p{Cs}\u{10000}-\u{10ffff}]/u;

export function needsKeys(field: Element, text: string): boolean {
  // Editors close brackets and indent as keys arrive, which would change the text.
  if ((field as HTMLElement).isContentEditable) return false;
  if (text.length <= SHORT_TEXT) return !lacks(field, "gridwright:no-keys");
  return text.length <= LONGEST_KEYED && field.localName === "input" && !lacks(field, "gridwright:no-own-keys");
}

export function strokes(text: string): Stroke[] {
  const runs: { isKey: boolean; text: string }[] = [];
  for (const { segment } of graphemes(text)) {
    const isKey = segment.length === 1 && !NOT_A_KEY.test(segment);
    const last = runs.at(-1);
    if (last?.isKey === isKey) last.text += segment;
    else runs.push({ isKey, text: segment });
  }
  return runs.map((run) => (run.isKey ? { keys: run.text } : { insert: run.text }));
}

/**
 * Offers the text to an editor as a paste, and says whether it took it. An editor with a model of its own loses or
 * joins lines when the browser splits its blocks. The system's clipboard is not touched.
 */
export function pasted(editor: Element, text: string): boolean {
  const init = { clipboardData: new DataTransfer(), bubbles: true, cancelable: true, composed: true };
  init.clipboardData.setData("text/plain", text);
  // Firefox ignores `clipboardData`, and reads these two instead.
  const firefox = { dataType: "text/plain", data: text };
  return !editor.dispatchEvent(new ClipboardEvent("paste", { ...init, ...firefox }));
}

/** Replaces the selection in the focused field. The `input` event that follows is a trusted one. */
export function insert(text: string): void {
  const field = focused();
  const inputType = text ? "insertText" : "deleteContentBackward";
  // `execCommand` raises no `beforeinput`, which is where rich editors do their work.
  const announced = new InputEvent("beforeinput", {
    inputType,
    data: text || null,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  if (field?.dispatchEvent(announced) === false) return;
  if (text) document.execCommand("insertText", false, text);
  else document.execCommand("delete");
}

/** A page that formats a field or moves the focus on `input` must see one character at a time. */
export async function insertAsTyped(field: Element, text: string): Promise<void> {
  if ((field as HTMLElement).isContentEditable && text.includes("\n") && pasted(field, text)) return;
  if (!text || text.length > SHORT_TEXT || field.localName !== "input" || lacks(field, "gridwright:no-input"))
    return insert(text);
  for (const character of /^[ -~]*$/.test(text) ? text : Array.from(graphemes(text), ({ segment }) => segment)) {
    insert(character);
    // Frameworks render in a microtask.
    await Promise.resolve();
  }
}
