import { getAriaRole, getElementAccessibleName } from "ivya/utils";
import { closest, eachChild, isElement, isFrame, isInput, isRendered, isText, parentOf } from "../dom.ts";
import { holdsSecret } from "../secrets/held.ts";
import { clip, type Opening, opening, squash } from "../text.ts";
import { nextTask } from "../wait.ts";
import { editorOf } from "./editor.ts";

const CONTROL_ROLES = new Set(
  "button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab menuitem menuitemcheckbox menuitemradio treeitem".split(
    " ",
  ),
);
export const ANNOUNCEMENT = "[role=alert],[role=status]";
const NATIVE_CONTROLS = new Set(["button", "input", "select", "textarea", "summary"]);
const PICKERS = ["date", "time", "datetime-local", "month", "week", "color", "file"];

export const isEditingHost = (element: Element): boolean =>
  !!(element as HTMLElement).isContentEditable && !element.parentElement?.isContentEditable;

/** Whether its markup makes it something to operate. Cheap enough to ask of every element. */
export function isControl(element: Element, tag = element.localName): boolean {
  if (NATIVE_CONTROLS.has(tag)) return true;
  if (!element.hasAttributes()) return false;
  if (tag === "a" && element.hasAttribute("href")) return true;
  if (element.hasAttribute("contenteditable") && isEditingHost(element)) return true;
  if ((tag === "video" || tag === "audio") && element.hasAttribute("controls")) return true;
  return element.hasAttribute("role") && CONTROL_ROLES.has(getAriaRole(element) ?? "");
}

/** The ARIA role, or a plain word where ARIA has none that tells an agent how to work the element. */
export function roleOf(element: Element): string {
  if (isFrame(element)) return "iframe";
  if (isInput(element, ...PICKERS)) return element.type;
  const role = getAriaRole(element);
  if (role && CONTROL_ROLES.has(role)) return role;
  if (element.localName === "summary") return "button";
  if (isEditingHost(element) || isInput(element)) return "textbox";
  return role && !["generic", "none", "presentation"].includes(role) ? role : element.localName;
}

/** The text drawn inside an element, to about `limit` characters. Unlike `innerText` it crosses shadow roots. */
export function textIn(element: Element, limit: number): string {
  let text = "";
  const visit = (node: Node): void => {
    if (text.length > limit) return;
    if (isText(node)) text += node.data.replace(/\s+/g, " ");
    else if (isElement(node) && node.localName !== "textarea" && isRendered(node)) {
      const gap = getComputedStyle(node).display === "inline" && node.localName !== "br" ? "" : " ";
      text += gap + (node.localName === "img" ? (node.getAttribute("alt") ?? "") : "");
      eachChild(node, visit);
      text += gap;
    }
  };
  eachChild(element, visit);
  return squash(text);
}

/** A password inside a label or a link would otherwise become part of a name. */
function withoutPasswords(name: string): string {
  for (const field of passwordFields) if (field.value) name = name.replaceAll(field.value, "");
  return name;
}

const passwordFields = new Set<HTMLInputElement>();

/** A field stays a password after a "show" button has changed its type. */
export function isPassword(element: Element): boolean {
  if (holdsSecret(element)) return true;
  if (!isInput(element)) return false;
  // Comboboxes say `new-password` only to keep the browser's own suggestions away.
  const declared = /(current|new)-password/.test(element.autocomplete) && element.role !== "combobox";
  if (element.type === "password" || declared) passwordFields.add(element);
  return passwordFields.has(element);
}

export const isField = (element: Element): boolean =>
  ["input", "select", "textarea"].includes(element.localName) || isEditingHost(element);

export function nameOf(element: Element): string {
  const name = getElementAccessibleName(
    element,
    !isRendered(element) || !!closest(element, (at) => at.ariaHidden === "true"),
  );
  if (name) return squash(embedsField(element) ? withoutPasswords(name) : name);
  if (isField(element))
    return squash(
      element.getAttribute("placeholder") ?? element.ariaPlaceholder ?? element.getAttribute("data-placeholder") ?? "",
    );
  if (element.matches("dialog,[role$=dialog],[role=listbox]")) return "";
  return (
    textIn(element, 300) ||
    (element.querySelector("[aria-label]")?.ariaLabel ?? element.querySelector("[title]")?.getAttribute("title") ?? "")
  );
}

function embedsField(element: Element): boolean {
  const sources = [element, ...((element as HTMLInputElement).labels ?? []), ...(element.ariaLabelledByElements ?? [])];
  return (
    sources
      .flatMap((source) => [source, ...source.querySelectorAll("input")])
      .filter((at) => at !== element && isPassword(at)).length > 0
  );
}

export function isDisabled(element: Element): boolean {
  const control = closest(element, isControl) ?? element;
  return control.matches(":disabled") || closest(control, (at) => at.ariaDisabled)?.ariaDisabled === "true";
}

export const isReadOnly = (element: Element): boolean =>
  (element.matches("input,textarea") && (element as HTMLInputElement).readOnly) || element.ariaReadOnly === "true";

/** Inputs whose `aria-checked` has changed, with what `checked` then was. Some libraries let `checked` go stale. */
const checkedAtAriaChange = new WeakMap<Node, boolean | "unsettled">();

export function noteAriaChecked(input: HTMLInputElement): void {
  // A click that the page cancels has toggled `checked` until its event is over.
  checkedAtAriaChange.set(input, "unsettled");
  void nextTask().then(() => checkedAtAriaChange.set(input, input.checked));
}

function isAriaNewer(input: HTMLInputElement): boolean {
  const then = checkedAtAriaChange.get(input);
  return !!input.ariaChecked && (then === "unsettled" || then === input.checked);
}

/** Undefined for an element that cannot be checked. */
export function checkedState(element: Element): boolean | "mixed" | undefined {
  if (isInput(element, "checkbox", "radio") && !isAriaNewer(element))
    return element.indeterminate ? "mixed" : element.checked;
  const state = element.ariaChecked ?? element.ariaPressed;
  if (state === null) return element.matches("[role=checkbox],[role=radio],[role=switch]") ? false : undefined;
  return state === "mixed" ? state : state === "true";
}

/** `innerText` puts a blank line between paragraphs and doubles an empty block, but in an editor each is one line. */
function editedText(element: HTMLElement): string {
  const lines = [...element.childNodes].filter((node) => !isText(node) || node.data.trim());
  const isLine = (node: Node): node is HTMLElement => isElement(node) && node.matches("p,div");
  if (!lines.length || !lines.every(isLine)) return element.innerText.replace(/\n$/, "");
  return lines
    .filter((line) => line.hasChildNodes() && isRendered(line))
    .map(editedText)
    .join("\n");
}

/** What a field holds, as a person would read it. Callers must check `isPassword` before showing it. */
export function valueOf(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  if (isInput(element, "checkbox", "radio", "button", "submit", "reset", "image")) return undefined;
  if (isInput(element, "file"))
    return [...((element as HTMLInputElement).files ?? [])].map(({ name }) => name).join(", ");
  if (editorOf(element)) return undefined;
  if (element.matches("input,textarea")) return (element as HTMLInputElement).value;
  if (isEditingHost(element)) return editedText(element as HTMLElement);
  if (element.role === "combobox") return textIn(element, 100);
  return element.ariaValueText ?? element.ariaValueNow ?? undefined;
}

/** The nearest ancestor with more to say than the element and than `known`: its row, card or field group. */
function surroundingText(element: Element, own: string, known?: Opening): Opening {
  // A day in a calendar has its date as a tooltip.
  const tooltip = squash(element.getAttribute("title") ?? "");
  if (tooltip && /^\d+$/.test(own) && tooltip !== own && !known) return { text: tooltip, end: tooltip.length };
  let level = 0;
  for (let at = parentOf(element); at && at !== document.body && level < 4; at = parentOf(at), level++) {
    if (at.childElementCount > 20) break;
    const text = textIn(at.closest("td,th") === at ? (parentOf(at) ?? at) : at, 200);
    const rest = own && text.endsWith(own) ? text.slice(0, -own.length).trimEnd() : text;
    if (rest && rest !== (known && opening(known))) return { text, end: rest.length };
  }
  return known ?? { text: "", end: 0 };
}

/** The text around each element. Namesakes with the same surroundings are told apart by what lies further out. */
export function nearTexts(named: { element: Element; name: string }[], length: number): string[] {
  const found = named.map(({ element, name }) => ({ element, name, near: surroundingText(element, name) }));
  const alike = Map.groupBy(found, ({ name, near }) => `${name}\n${opening(near)}`);
  for (const group of alike.values()) {
    if (group.length < 2) continue;
    const wider = group.map(({ element, name, near }) => surroundingText(element, name, near));
    if (new Set(wider.map(opening)).size > 1)
      group.forEach((member, index) => (member.near = wider[index] ?? member.near));
  }
  return found.map(({ near }) => (near.end ? clip(near.text, length, near.end) : ""));
}

/** Text that is drawn but kept from screen readers, such as an editor's line numbers. */
export const isOrnament = (element: Element): boolean => !!element.closest("[aria-hidden=true]");
