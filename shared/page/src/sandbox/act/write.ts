import { closest, contains, focused, isInput, isVisible } from "../dom.ts";
import { Fault } from "../fault.ts";
import { findVisible, type Found, type Target } from "../find/find.ts";
import { release } from "../secrets/held.ts";
import { isEditingHost, isField, isPassword, isReadOnly, valueOf } from "../see/aria.ts";
import { mention } from "../see/describe.ts";
import { editorOf, isTerminal } from "../see/editor.ts";
import { nextFrame, nextTask } from "../wait.ts";
import { action, begin, type Hit, hitOf } from "./action.ts";
import { insist, planChoice, verifySlider } from "./choose.ts";
import { caretStroke, verifyDrawn } from "./editor.ts";
import { type Point, reach, requireEnabled } from "./reach.ts";
import { type Settled, settleIfQuiet, type Settling } from "./settle.ts";
import { insert, insertAsTyped, needsKeys, pasted, type Stroke, strokes } from "./typing.ts";

export interface Writing {
  target?: Target;
  text: string;
  clear: boolean;
  keys: boolean;
  submit: boolean;
  report: Settling["report"];
  /** The documents around this frame have found it uncovered. */
  cleared?: boolean;
}

export interface Written {
  hit: Hit;
  /** Given when the field is in a frame and nothing has been typed yet. */
  point?: Point;
  value?: string | null;
  /** What is left for the server to send. */
  strokes: Stroke[];
  settled?: Settled;
}

const NOT_TEXT = ["checkbox", "radio", "button", "submit", "reset", "image", "file"];
const BACKSPACE = { chord: "Backspace" };

/** A selector may name a field's label or wrapper, or a line inside an editor. */
function fieldIn(element: Element): Element {
  const inside = (): Element[] =>
    [...(element.shadowRoot ?? element).querySelectorAll("input,textarea,select,[contenteditable]")].filter(
      (at) => isField(at) && isVisible(at),
    );
  const [field, other] = isField(element)
    ? [element]
    : [closest(element, isEditingHost) ?? element.closest("label")?.control ?? inside()].flat();
  if (field && !other && !isInput(field, ...NOT_TEXT)) return field;
  if (element.matches("[role=textbox],[role=searchbox]") && !field) return element;
  const advice = isInput(element, "file") ? "Use upload_file." : "Use interact, or name a text field or a <select>.";
  throw new Fault("wrong_element", `${mention(element)} is not a field that takes text. ${advice}`);
}

function findField(target?: Target): Found {
  const element = focused();
  if (target) {
    const found = findVisible(target);
    return { ...found, element: fieldIn(found.element) };
  }
  if (element && element !== document.body) return { element: fieldIn(element) };
  throw new Fault("wrong_element", "No field has the focus. Pass a selector.");
}

function takeFocus(element: Element): void {
  if (contains(element, focused())) return;
  (element as HTMLElement).focus({ preventScroll: true });
  if (!contains(element, focused()))
    throw new Fault("no_effect", `${mention(element)} did not take the focus, so nothing was typed.`);
}

export function placeCaret(field: Element, selectAll: boolean): void {
  const selection = getSelection();
  if (!field.matches("input,textarea")) {
    selection?.selectAllChildren(field);
    if (!selectAll) selection?.collapseToEnd();
    return;
  }
  const input = field as HTMLInputElement;
  if (selectAll) input.select();
  else if (input.selectionStart !== null) input.setSelectionRange(input.value.length, input.value.length);
  else {
    // An email or number field has no selection range, but a new value puts its caret at the end.
    const { value } = input;
    input.value = "";
    input.value = value;
  }
}

function checkText(field: Element, text: string): void {
  if (isInput(field, "number") && text.trim() && Number.isNaN(Number(text))) {
    throw new Fault("bad_value", `${mention(field)} takes a number. It was left as it was.`);
  }
}

/** The written field's value, or null for a password. */
function value(): string | null {
  const { written } = action;
  return !written || isPassword(written) ? null : (valueOf(written) ?? written.textContent);
}

function verifier(field: Element, text: string): () => string | null {
  const before = valueOf(field);
  let heard = false;
  field.addEventListener("input", () => (heard = true), { once: true });
  return () => {
    const untouched =
      !heard && !action.mutated && field.isConnected && valueOf(field) === before && before !== undefined;
    if (untouched && text !== before && contains(field, focused()))
      throw new Fault("no_effect", `${mention(field)} refused the text, and is as it was.`);
    return value();
  };
}

export function writableField(target?: Target): Found {
  const found = findField(target);
  const field = found.element;
  requireEnabled(field);
  if (!isReadOnly(field)) return found;
  const advice = field.matches("[role=combobox],[aria-haspopup]") ? " Click it, then click one of its options." : "";
  throw new Fault("read_only", `${mention(field)} is read-only, so nothing was typed.${advice}`);
}

export async function write({ target, text, clear, keys, submit, report, cleared }: Writing): Promise<Written> {
  const found = writableField(target);
  const field = found.element;
  checkText(field, text);
  const choose = planChoice(field, text, clear);
  const { point } = reach(field, { typing: true });
  const written: Written = { hit: hitOf(found), strokes: [] };
  if (window !== window.top && !cleared) return { ...written, point };
  begin(field);
  action.written = field;
  takeFocus(field);
  if (choose) {
    action.verify = isInput(field, "range") ? () => verifySlider(field, text) : value;
    return { ...written, strokes: await choose(), value: value() };
  }
  if (isTerminal(field)) return { ...written, strokes: strokes(text) };
  const editor = editorOf(field);
  if (editor) {
    action.verify = () => verifyDrawn(field, editor, text);
    const typed = keys || !text ? [...(clear ? [BACKSPACE] : []), ...strokes(text)] : [{ insert: text }];
    return { ...written, strokes: [caretStroke(clear), ...typed] };
  }
  if (clear) release(field);
  const held = valueOf(field);
  if (text || (clear && held)) action.verify = verifier(field, text);
  else action.verify = value;
  placeCaret(field, clear);
  if (!field.matches("input,textarea")) {
    // An editor learns of the selection from an event.
    await nextFrame();
    if (!contains(field, focused()))
      throw new Fault("no_effect", `${mention(field)} lost the focus, so nothing was typed.`);
  }
  if (keys || !isField(field) || needsKeys(field, text)) {
    written.strokes = [...(clear && held !== "" ? [BACKSPACE] : []), ...strokes(text)];
  } else if (text || (clear && held)) {
    await insertAsTyped(field, text);
    if (submit && valueOf(field) === held) {
      // A page that takes the text in by itself may not have drawn it yet.
      await nextFrame();
      readBack();
    }
  }
  written.value = value();
  if (!submit && !written.strokes.length && window === window.top) written.settled = await settleIfQuiet(report);
  return written;
}

/** Checks the typing before Enter is pressed, so that a form is never sent with text that was refused. */
export function readBack(): unknown {
  const { verify } = action;
  action.verify = undefined;
  action.releases = 0;
  return verify?.();
}

export async function insertText({ text }: { text: string }): Promise<void> {
  await nextTask();
  const [{ written }, field] = [action, focused()];
  if (written && isInput(written, "range")) return insist(written, text);
  if (!field || !editorOf(field) || isTerminal(field)) return insert(text);
  // Typed text would be indented, and its brackets closed.
  if (!pasted(field, text)) insert(text);
  await nextFrame();
}

/** Gets ready for `press_key`. With no target, keys go wherever the focus is. */
export function focus({ target }: { target?: Target }): Hit | undefined {
  if (!target) {
    const element = focused();
    begin();
    return element && element !== document.body ? hitOf({ element }) : undefined;
  }
  const found = findVisible(target);
  const { element } = found;
  requireEnabled(element);
  const takesFocus = (at: Element): boolean =>
    (at as HTMLElement).tabIndex >= 0 || at.hasAttribute("tabindex") || isEditingHost(at);
  const receiver = (!takesFocus(element) && element.closest("label")?.control) || closest(element, takesFocus);
  if (!element.matches("html,body")) reach(element, { typing: true });
  begin(receiver);
  if (receiver) takeFocus(receiver);
  else (focused() as HTMLElement | null)?.blur();
  // A key for a password field's label goes to the field, and must be as private.
  return { ...hitOf(found), password: isPassword(receiver ?? element) };
}

/** The frame that holds the focus, if this document has handed it on. */
export const focusedFrame = (): Window | null => (focused() as HTMLIFrameElement | null)?.contentWindow ?? null;
