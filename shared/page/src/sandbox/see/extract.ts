import { isRendered } from "../dom.ts";
import { find, type Target } from "../find/find.ts";
import { handOver } from "../handles.ts";
import { boundary, cut, squash } from "../text.ts";

import { isPassword } from "./aria.ts";
import { prose } from "./prose.ts";
import { tokenCost } from "./tokens.ts";

export interface Extraction {
  target?: Target;
  format: "text" | "markdown" | "html";
  offset: number;
  /** In tokens. With none, the text is whole. */
  budget?: number;
  /** The text of each frame, in order, once the server has read them. */
  frames?: string[];
}

export interface Extracted {
  text: string;
  next_offset?: number;
  matched?: number;
  /** The frames whose text is still wanted. */
  frames: number[];
}

function markup(element: Element): string {
  const fields = (root: Element): Element[] => [root, ...root.querySelectorAll("input")];
  const secret = fields(element).map((field) => isPassword(field) && field.hasAttribute("value"));
  if (!secret.includes(true)) return element.outerHTML;
  // In a document with no window, the copy loads nothing and runs nothing.
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  fields(copy).forEach((field, index) => secret[index] && field.removeAttribute("value"));
  return copy.outerHTML;
}

function cutPoint(text: string, offset: number, budget: number): number {
  let end = offset;
  for (let spent = 0; end < text.length && spent < budget; end++) spent += tokenCost(text.charCodeAt(end));
  if (end >= text.length) return text.length;
  const line = text.lastIndexOf("\n", end) + 1;
  return line > offset && end - line < 200 ? line : boundary(text, end);
}

function hiddenText(element: Element): string {
  if (isPassword(element)) return "";
  return element.matches("input") ? (element as HTMLInputElement).value : squash(element.textContent ?? "");
}

export function extract({ target, format, offset, budget, frames }: Extraction): Extracted {
  const whole = format === "html" ? document.documentElement : (document.body ?? document.documentElement);
  const { element, matched } = target ? find(target) : { element: whole, matched: undefined };
  const wanted: number[] = [];
  let met = 0;
  const frameText = (frame: HTMLIFrameElement): string => {
    if (frame.clientHeight <= 1) return "";
    if (!frames) wanted.push(handOver(frame.contentWindow));
    return frames?.[met++] ?? "";
  };
  let text = "";
  if (format === "html") text = markup(element);
  else if (element) text = isRendered(element) ? prose(element, format === "markdown", frameText) : hiddenText(element);
  const start = boundary(text, offset);
  const end = budget ? cutPoint(text, start, budget) : text.length;
  return { text: cut(text, start, end), next_offset: end < text.length ? end : undefined, matched, frames: wanted };
}
