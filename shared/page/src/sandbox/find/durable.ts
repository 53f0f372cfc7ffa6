// A selector that should find the same element on a later visit, when its ref means nothing.

import { isVisible, parentOf, queryAll } from "../dom.ts";
import { isControl, nameOf, roleOf } from "../see/aria.ts";
import { byRole } from "./match.ts";

const TEST_IDS = ["data-testid", "data-test", "data-cy"];
/** Ids that a framework counts out differ from one visit to the next. */
const GENERATED = /[\d:«»]|^_r_/;
/** Proving a name unique among more elements than this would slow every action. */
const MAX_NAMESAKES = 300;

function byAttribute(element: Element, attributes: string[]): string | undefined {
  for (const attribute of attributes) {
    const value = element.getAttribute(attribute);
    if (!value || (attribute === "id" && GENERATED.test(value))) continue;
    const css =
      attribute === "id" ? `#${CSS.escape(value)}` : `${element.localName}[${attribute}=${JSON.stringify(value)}]`;
    const root = element.getRootNode();
    if ((root === document ? document.querySelectorAll(css) : queryAll(css)).length === 1) return css;
  }
  return undefined;
}

function byName(element: Element): string | undefined {
  if (!isControl(element) || document.getElementsByTagName(element.localName).length > MAX_NAMESAKES) return undefined;
  const [role, name] = [roleOf(element), nameOf(element)];
  if (!name || name.length > 80 || byRole(role, name).some((other) => other !== element && isVisible(other)))
    return undefined;
  return `role=${role}[name=${JSON.stringify(name)}]`;
}

function byPath(element: Element): string {
  const parent = element.parentElement ?? parentOf(element);
  if (!parent || element === document.body) return element.localName;
  let position = 1;
  for (let at = element.previousElementSibling; at; at = at.previousElementSibling)
    if (at.localName === element.localName) position++;
  const step = `${CSS.escape(element.localName)}:nth-of-type(${position})`;
  return `${byAttribute(parent, [...TEST_IDS, "id"]) ?? byPath(parent)}${element.getRootNode() === document ? " > " : " "}${step}`;
}

export const durableSelector = (element: Element): string =>
  byAttribute(element, [...TEST_IDS, "name"]) ?? byName(element) ?? byAttribute(element, ["id"]) ?? byPath(element);
