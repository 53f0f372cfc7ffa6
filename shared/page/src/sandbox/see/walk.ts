// One pass over the drawn page that finds what an outline would list. It computes no names, which
// cost far more than the pass, and are needed only for the few entries that a reply shows.

import { eachChild, isCollapsed, isElement, isFrame, isText, isVisible, labelsOf, VISIBLE } from "../dom.ts";
import { squash } from "../text.ts";
import { isControl } from "./aria.ts";
import { editorOf } from "./editor.ts";
import type { Tally } from "./tally.ts";

export type Kind = "control" | "clickable" | "scrollable" | "dialog" | "frame" | "heading" | "text";

export interface Entry {
  kind: Kind;
  element: Element;
  /** What identifies it between two walks: the element, or a text's first node. */
  node: Node;
  /** Its own words, for all but fields and frames. */
  text: string;
  inDialog: boolean;
  /** Its place in the view, if the walk happened to measure it. */
  box?: DOMRect;
}

export interface WalkOptions {
  /** False when text and headings are not wanted, which makes the walk several times quicker. */
  words?: boolean;
  skip?: (element: Element) => boolean;
  onShadowRoot?: (root: ShadowRoot) => void;
  /** For a walk without words. */
  tally?: Tally;
}

const LEAVES = new Set(["input", "select", "textarea", "script", "style", "noscript", "head"]);
/** Text and table markup, which hardly ever scrolls. Most of a large page is made of it. */
const PLAIN = new Set("tr td th li p span b i em strong code small br h1 h2 h3 h4 h5 h6 dt dd".split(" "));
const MARKED = "[role],[onclick],[draggable],[contenteditable],[aria-haspopup]";
const CLICKABLE = "[onclick],[draggable=true],[aria-haspopup]:not([aria-haspopup=false])";
const HEADING = /^h[1-6]$/;

function kindOf(element: Element, tag: string, pointer: boolean, owned: boolean): Kind | undefined {
  if (isControl(element, tag)) return "control";
  if (isFrame(element)) return "frame";
  const marked = element.hasAttributes();
  const role = marked ? element.getAttribute("role") : null;
  if (tag === "dialog" || role === "dialog" || role === "alertdialog") return "dialog";
  if (owned || tag === "body" || tag === "html") return undefined;
  if (pointer || (marked && element.matches(CLICKABLE))) return "clickable";
  return HEADING.test(tag) || role === "heading" ? "heading" : undefined;
}

const scrolls = (element: Element, style: CSSStyleDeclaration): boolean =>
  /auto|scroll/.test(style.overflowY) &&
  element.scrollHeight > element.clientHeight + 1 &&
  element !== document.body &&
  element !== document.documentElement;

/** A control that is hidden behind its own label is still there to be worked. */
const standsForHiddenInput = (label: HTMLLabelElement): boolean =>
  !!label.control && !label.control.checkVisibility(VISIBLE) && labelsOf(label.control).find(isVisible) === label;

/** The input or outline that a custom field keeps for itself, hidden from assistive technology and the Tab key. */
const isDecoration = (element: Element, tag: string): boolean =>
  (tag === "input" || tag === "fieldset") &&
  element.ariaHidden === "true" &&
  (element as HTMLElement).tabIndex < 0 &&
  !labelsOf(element).length;

/** Whether it shows, or its label or its editor does. */
export const isReachable = (element: Element): boolean =>
  isVisible(element) || labelsOf(element).some(isVisible) || !!editorOf(element);

function hasSize(element: Element): boolean {
  const { offsetWidth, offsetHeight } = element as HTMLElement;
  return (offsetWidth > 0 && offsetHeight > 0) || isReachable(element);
}

export function walk(root: Element, { words = true, skip, onShadowRoot, tally }: WalkOptions = {}): Entry[] {
  const entries: Entry[] = [];
  /** The control or heading whose name the text met now belongs to. */
  let owner: Entry | undefined;
  let run: Entry | undefined;
  let block = root;
  let inDialog = false;
  let parentPointer = false;
  let shown = true;

  const add = (kind: Kind, element: Element, node: Node = element): Entry => {
    const entry = { kind, element, node, text: "", inDialog, box: undefined };
    entries.push(entry);
    return entry;
  };

  const breakLine = (): void => {
    run = undefined;
    if (owner) owner.text += " ";
  };

  const visit = (node: Node): void => {
    if (isElement(node)) return visitElement(node);
    if (!shown || !isText(node)) return;
    const { data } = node;
    const into = owner ?? run ?? (data.trim() ? (run = add("text", block, node)) : undefined);
    if (into) into.text += data;
  };

  /** Deals with the commonest elements in a few DOM calls, when their words do not matter. */
  const passQuickly = (element: Element, tag: string): boolean => {
    if (tag === "a" && !element.firstElementChild && element.hasAttribute("href")) {
      const box = element.getBoundingClientRect();
      if (box.width && box.height && element.checkVisibility(VISIBLE)) add("control", element).box = box;
      return true;
    }
    if (!PLAIN.has(tag) || element.shadowRoot || (element.hasAttributes() && element.matches(MARKED))) return false;
    if ((getComputedStyle(element).cursor === "pointer") !== parentPointer) return false;
    for (let child = element.firstElementChild; child; child = child.nextElementSibling) visitElement(child);
    return true;
  };

  const visitChildren = (element: Element): void => {
    const mayTally = tally && !owner && !inDialog && !element.shadowRoot && element.localName !== "slot";
    if (!mayTally || !tally.visitRows(element, entries, visitElement)) eachChild(element, visit);
  };

  const visitElement = (element: Element): void => {
    if (skip?.(element)) return breakLine();
    const tag = element.localName;
    if (!words && owner?.kind !== "clickable" && passQuickly(element, tag)) return;
    if (isDecoration(element, tag)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none" || (display !== "contents" && !element.checkVisibility())) return;
    if (element.role === "listbox" && isCollapsed(element)) return;
    const outer = { owner, block, inDialog, parentPointer, shown };
    const inline = (display === "inline" || display === "contents") && tag !== "br";
    const pointer = style.cursor === "pointer";
    shown = style.visibility === "visible";
    const label = tag === "label" && (element as HTMLLabelElement).control ? (element as HTMLLabelElement) : undefined;
    const owned = !!label || (!!owner && owner.kind !== "heading");
    let kind = shown ? kindOf(element, tag, pointer && !parentPointer, owned) : undefined;
    if (kind && kind !== "dialog" && !hasSize(element)) kind = undefined;
    if (!kind && shown && !inline && scrolls(element, style)) kind = "scrollable";
    if (!inline || kind) breakLine();
    if (!inline) block = element;
    if (kind === "dialog") inDialog = true;
    const entry = kind && add(kind, element);
    const position = entries.length;
    if (kind === "dialog") owner = undefined;
    else if (entry && kind !== "scrollable") owner = entry;
    else if (label) {
      // Its words are its control's name.
      owner = { kind: "control", element, node: element, text: "", inDialog };
      if (label.control && standsForHiddenInput(label)) add("control", label.control);
    }
    parentPointer = pointer;
    if (element.shadowRoot) onShadowRoot?.(element.shadowRoot);
    if (!LEAVES.has(tag) && kind !== "frame" && !isClosedDetails(element, tag)) visitChildren(element);
    else if (tag === "details") for (const summary of element.querySelectorAll(":scope > summary")) visit(summary);
    // A mere wrapper around controls adds nothing to them.
    if (entry && (kind === "clickable" || kind === "heading") && entries.length > position && !entry.text.trim())
      entries.splice(position - 1, 1);
    ({ owner, block, inDialog, parentPointer, shown } = outer);
    if (!inline || kind) breakLine();
  };

  visitElement(root);
  for (const entry of entries) entry.text &&= squash(entry.text);
  return entries.filter(({ kind, text }) => text || (kind !== "text" && kind !== "heading"));
}

const isClosedDetails = (element: Element, tag: string): boolean =>
  tag === "details" && !(element as HTMLDetailsElement).open;
