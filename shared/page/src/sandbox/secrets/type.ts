// Types a secret. Key events go wherever the focus is by the time they arrive, so none are used: the last check and
// the insertion are one task, in which the page can neither navigate nor run.

import { action, begin, expectations, type Hit, hitOf } from "../act/action.ts";
import { type Point, reach } from "../act/reach.ts";
import { placeCaret, writableField } from "../act/write.ts";
import { focused, isInput, isVisible } from "../dom.ts";
import { Fault } from "../fault.ts";
import type { Target } from "../find/find.ts";
import { mention } from "../see/describe.ts";
import { nextTask } from "../wait.ts";
import { hold, type TextField, textFields } from "./held.ts";
import { isScripted } from "./scripted.ts";

const TEXT_TYPES = ["text", "password", "email", "tel", "url", "search", "number"];

let readied: TextField | undefined;

/** Finds the field and gives it the focus. The server decides from the origin whether to send the value at all. */
export function readySecret({ target }: { target?: Target }): { hit: Hit; point: Point; origin: string } {
  const found = writableField(target);
  const field = found.element as TextField;
  if (field.localName !== "textarea" && !isInput(found.element, ...TEXT_TYPES))
    throw new Fault("wrong_element", `${mention(field)} is not a plain text field, so it cannot take a secret.`);
  const { point } = reach(field, { typing: true });
  const hit = hitOf(found);
  begin(field);
  action.written = readied = field;
  field.focus({ preventScroll: true });
  return { hit, point, origin };
}

interface Typing {
  text: string;
  origin: string;
  clear: boolean;
}

/** Gives the reason if it typed nothing. */
export async function typeSecret({ text, origin: allowed, clear }: Typing): Promise<string | undefined> {
  const field = readied;
  readied = undefined;
  if (!field || origin !== allowed || isScripted()) return "the page changed just before the typing";
  if (field.localName === "input" && /[\r\n]/.test(text))
    return `it holds a line break, which ${mention(field)} cannot take. Look for a blank line at its end`;
  if (field.type === "number" && !/^-?[\d.]+$/.test(text)) return `${mention(field)} takes only a number`;
  const room = field.maxLength - (clear ? 0 : field.value.length);
  if (field.maxLength >= 0 && room < text.length) return typeInBoxes(field, text);
  // Whole, since a page that echoes each keystroke would show beginnings of it, which are not scrubbed.
  return insertInto(field, text, clear);
}

/** A code is often spread over a row of boxes. */
async function typeInBoxes(first: TextField, text: string): Promise<string | undefined> {
  const size = first.maxLength;
  const row = (): TextField[] => textFields().filter(isVisible);
  const start = row().indexOf(first);
  const count = Math.ceil(text.length / size);
  const boxes = row().slice(start, start + count);
  if (boxes.length < count || boxes.some(({ maxLength }) => maxLength !== size))
    return `${mention(first)} takes at most ${size} characters`;
  for (let index = 0; index < count; index++) {
    if (index) await nextTask();
    const box = index ? row()[start + index] : first;
    if (index) box?.focus({ preventScroll: true });
    const piece = text.slice(index * size, (index + 1) * size);
    const refusal = box?.maxLength === size ? insertInto(box, piece, true, text) : "its boxes went away";
    if (refusal) return index ? `only its start was, and then ${refusal}` : refusal;
  }
  return undefined;
}

function insertInto(field: TextField, text: string, clear: boolean, whole = text): string | undefined {
  const hindrance = (): string | undefined => {
    if (!field.isConnected || expectations().includes("navigation")) return "the page moved on just before the typing";
    return focused() === field ? undefined : `the page took the focus from ${mention(field)} just before the typing`;
  };
  const fire = (event: Event): boolean => field.dispatchEvent(event);
  const init = { bubbles: true, cancelable: true, composed: true };
  const key = { ...init, key: text.length === 1 ? text : "Unidentified" };

  let refusal = hindrance();
  if (refusal) return refusal;
  placeCaret(field, clear);
  hold(field, whole);
  // A page that cancels either event may have put the text in by itself.
  const before = field.value;
  const goesOn =
    fire(new KeyboardEvent("keydown", key)) &&
    fire(new InputEvent("beforeinput", { ...init, inputType: "insertText", data: text }));
  if (goesOn && (refusal = hindrance())) return refusal;
  const isIn = goesOn ? document.execCommand("insertText", false, text) : field.value !== before;
  fire(new KeyboardEvent("keyup", key));
  return isIn ? undefined : `${mention(field)} refused it`;
}
