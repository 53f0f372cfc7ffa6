// A code editor draws its own text, and takes input through a speck of a field that holds little or none of it.

import { closest, isRendered, parentOf } from "../dom.ts";

const SPECK_PX = 3;

function isSpeck(element: Element | null): boolean {
  const box = element?.getBoundingClientRect();
  return !!box && Math.min(box.width, box.height) <= SPECK_PX;
}

function isInlet(field: Element): boolean {
  if ((field as { editContext?: object }).editContext) return true;
  // A terminal takes input in the same way, but has no text to replace.
  if (!field.matches("textarea:not(.xterm *)")) return false;
  const wrapper = parentOf(field);
  return isSpeck(field) || (!!wrapper && getComputedStyle(wrapper).overflow === "hidden" && isSpeck(wrapper));
}

/** The editor that `field` takes input for, if it is such a field. */
export const editorOf = (field: Element): Element | undefined =>
  isInlet(field) && isRendered(field) ? closest(parentOf(field), (at) => !isSpeck(at)) : undefined;
