// The fields of this document that took a secret. The server recognises only a whole value, so what is left of one
// after an edit must never be read out, copied or probed.

import { focused, queryAll } from "../dom.ts";
import { Fault } from "../fault.ts";

export type TextField = HTMLInputElement | HTMLTextAreaElement;

const MASK = "-webkit-text-security";
/** A selector that can test a `value` attribute, by its name, by an escape in its name, or along with all others. */
const TESTS_VALUE = /\[\s*(\*?\|)?value|\[[^\]=]*\\|\/\*.*value|@\s*(\*|value)|attribute\s*::|@\s*node\s*\(/is;

const values: string[] = [];
const holders = new Set<TextField>();
const everHeld = new WeakSet<EventTarget>();

export const textFields = (): TextField[] => queryAll("input,textarea") as TextField[];

/** A page may move the value to another field, as some do to show a password. */
export function holdsSecret(element: Element): boolean {
  if (!values.length || !element.matches("input,textarea")) return false;
  const field = element as TextField;
  if (values.includes(field.value)) hold(field);
  return !!field.value && holders.has(field);
}

export const anyHoldsSecret = (): boolean => values.length > 0 && textFields().some(holdsSecret);

export function hold(field: TextField, value?: string): void {
  if (value) values.push(value);
  if (holders.has(field)) return;
  holders.add(field);
  everHeld.add(field);
  if (field.type !== "password") {
    field.style.setProperty(MASK, "disc");
    // Or the browser would put the value back in a later visit to this page, which knows nothing of it.
    field.autocomplete = "off";
  }
  for (const type of ["copy", "cut", "dragstart"]) addEventListener(type, refuseCopy, true);
  addEventListener("input", refuseUndo, true);
}

/** For a field whose whole text is about to be replaced. */
export function release(element: Element): void {
  const field = element as TextField;
  if (!holders.delete(field)) return;
  field.style.removeProperty(MASK);
  if (!field.value) return;
  field.value = "";
  field.dispatchEvent(new InputEvent("input", { inputType: "deleteContent", bubbles: true, composed: true }));
}

/** React copies a field's value to its attribute, where `[value^=a]` would tell it one character at a time. */
export function refuseProbe(selector: string): void {
  const isExposed = (field: TextField): boolean => field.isConnected && !!field.value && !!field.defaultValue;
  if ([...holders].some(isExposed) && TESTS_VALUE.test(selector))
    throw new Fault("bad_selector", "A field holds a secret, so no selector may test a value. Use a ref or text=.");
}

function refuseCopy(event: Event): void {
  const source = focused();
  if (source && holdsSecret(source)) event.preventDefault();
}

/** An undo, which a script can ask for too, would bring a deleted secret back. */
function refuseUndo(event: Event): void {
  const [field] = event.composedPath();
  if (field && everHeld.has(field) && (event as InputEvent).inputType?.startsWith("history"))
    (field as TextField).value = "";
}
