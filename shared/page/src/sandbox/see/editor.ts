// A code editor draws its own text, and takes input through a speck of a field that holds little or none of it.

import { closest, isRendered, parentOf } from "../dom.ts";

const SPECK_PX = 3;

function isSpeck(element: Element | null): boolean {
  const box = element?.getBoundingClientRect();
  return !!box && Math.min(box.width, box.height) <= SPECK_PX;
}

/** A collapsed panel's textarea is small too, but it is neither lifted out of the layout nor kept from correction. */
function isInlet(field: Element): boolean {
  if ((field as { editContext?: object }).editContext) return !field.textContent;
  if (!field.matches("textarea[autocorrect=off][spellcheck=false]")) return false;
  return /absolute|fixed/.test(getComputedStyle(field).position) && [field, parentOf(field)].some(isSpeck);
}

/** The editor that `field` takes input for, if it is such a field. */
export function editorOf(field: Element): Element | undefined {
  const editor = isInlet(field) && isRendered(field) && closest(parentOf(field), (at) => !isSpeck(at));
  return editor && getComputedStyle(editor).position !== "static" ? editor : undefined;
}

/** It takes input as an editor does, but has no text to replace or to read back. */
export const isTerminal = (field: Element): boolean => field.matches(".xterm *");
