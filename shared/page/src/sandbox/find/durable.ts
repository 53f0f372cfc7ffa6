// A selector that should find the same element on a later visit, when its ref means nothing.

import { isVisible, parentOf, queryAll } from "../dom.ts";
import { isControl, isField, nameOf, roleOf } from "../see/aria.ts";
import { byRole, match } from "./match.ts";

const TEST_IDS = ["data-testid", "data-test", "data-cy"];
const LABELS = ["aria-label", "title", "placeholder", "alt"];
/** What a framework counts out or hashes differs from one visit to the next. A form's names are held to less. */
const GENERATED: Record<string, RegExp> = { id: /[\d:«»]|^_r_/, name: /\d{3}|\d[a-z]\w*\d|[:«»]|^_r_/i };
/** Proving a selector unique among more elements than this would slow every action. */
const MAX_NAMESAKES = 300;
const MAX_TEXT = 80;

const isAmongFew = ({ localName }: Element): boolean =>
  document.getElementsByTagName(localName).length <= MAX_NAMESAKES;

const isOnly = (element: Element, found: ArrayLike<Element>): boolean => found.length === 1 && found[0] === element;

function ifUnique(element: Element, css: string): string | undefined {
  const found = element.getRootNode() === document ? document.querySelectorAll(css) : queryAll(css);
  return isOnly(element, found) ? css : undefined;
}

const having = (attribute: string, value: string, operator = "="): string =>
  `[${attribute}${operator}${JSON.stringify(value)}]`;

function byAttribute(element: Element, attributes: string[]): string | undefined {
  for (const attribute of attributes) {
    const value = element.getAttribute(attribute);
    if (!value || value.length > MAX_TEXT || GENERATED[attribute]?.test(value)) continue;
    const css = attribute === "id" ? `#${CSS.escape(value)}` : CSS.escape(element.localName) + having(attribute, value);
    const unique = ifUnique(element, css);
    if (unique) return unique;
  }
  return undefined;
}

function byName(element: Element): string | undefined {
  if (!isControl(element) || !isAmongFew(element)) return undefined;
  const [role, name] = [roleOf(element), nameOf(element)];
  if (!name || name.length > MAX_TEXT || byRole(role, name).some((other) => other !== element && isVisible(other)))
    return undefined;
  return `role=${role}[name=${JSON.stringify(name)}]`;
}

/** A choice among several of one name, a link by its target, or a frame by its address less the query. */
function byTarget(element: Element): string | undefined {
  const attribute = (name: string): string => element.getAttribute(name) ?? "";
  if (element.matches("input[type=radio][name][value],input[type=checkbox][name][value]"))
    return ifUnique(element, `input${having("name", attribute("name"))}${having("value", attribute("value"))}`);
  if (element.matches("iframe[src]"))
    return ifUnique(element, `iframe${having("src", attribute("src").replace(/[?#].*/s, ""), "^=")}`);
  return element.localName === "a" ? byAttribute(element, ["href"]) : undefined;
}

function stepTo(element: Element): [tag: string, position: number] {
  let position = 1;
  for (let at = element.previousElementSibling; at; at = at.previousElementSibling)
    if (at.localName === element.localName) position++;
  return [element.localName, position];
}

/** The first text under `holder` that an XPath string can hold. What a field holds is a value, and is passed over. */
function firstWords(holder: Element): string | undefined {
  const texts = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { textContent, parentElement } = texts.currentNode;
    const words = textContent?.replace(/[ \t\r\n]+/g, " ").replace(/^ | $/g, "") ?? "";
    const isValue = !!parentElement?.closest("textarea,select,[contenteditable],script,style");
    if (/\p{L}|\d{3}/u.test(words) && words.length <= MAX_TEXT && !words.includes('"') && !isValue) return words;
  }
  return undefined;
}

/** One row's button by that row's words, or a card by its own, so that it is still found after the list is reordered. */
function byWords(element: Element): string | undefined {
  const row = element.closest("tr,li,article,[role=row],[role=listitem]");
  const holder = row ?? (isField(element) ? null : element);
  const words = holder && isAmongFew(holder) && firstWords(holder);
  if (!words) return undefined;
  if (!row) {
    const text = `text=${JSON.stringify(words)}`;
    const found = match(text).flat();
    // A click on a card's title is a click on the card.
    const isCard = getComputedStyle(element).cursor === "pointer" && !element.querySelector("a,button,input");
    return found.length === 1 && (found[0] === element || (isCard && element.contains(found[0] ?? null)))
      ? text
      : undefined;
  }
  let inside = "";
  for (let at: Element | null = element; at && at !== row; at = at.parentElement) {
    const [tag, position] = stepTo(at);
    inside = `/${tag}[${position}]${inside}`;
  }
  const xpath = `xpath=//${row.localName}[.//text()[normalize-space()="${words}"]]${inside}`;
  return isOnly(element, match(xpath).flat()) ? xpath : undefined;
}

function byPath(element: Element): string {
  const parent = element.parentElement ?? parentOf(element);
  if (!parent || element === document.body) return element.localName;
  const [tag, position] = stepTo(element);
  const above = byAttribute(parent, [...TEST_IDS, "id"]) ?? byPath(parent);
  return `${above}${element.getRootNode() === document ? " > " : " "}${CSS.escape(tag)}:nth-of-type(${position})`;
}

const lasting = (element: Element): string | undefined =>
  byAttribute(element, [...TEST_IDS, "name"]) ??
  byName(element) ??
  byAttribute(element, LABELS) ??
  byTarget(element) ??
  byWords(element) ??
  byAttribute(element, ["id"]);

export function durableSelector(element: Element): string {
  try {
    return lasting(element) ?? byPath(element);
  } catch {
    // An odd tag name made no valid selector, which must not fail the action itself.
    return byPath(element);
  }
}
