// The drawn text of an element, plain or as Markdown. `innerText` would miss shadow roots and fields.

import { eachChild, isElement, isFrame, isInput, isText } from "../dom.ts";
import { squash } from "../text.ts";
import { shownValue } from "./describe.ts";

/** Marks a line break that merges with its neighbours, and a blank line that does. */
const LINE = "\uFDD0";
const PARAGRAPH = "\uFDD1";
/** Stands for a space that must survive tidying. */
const HARD_SPACE = "\uFDD2";
const WRAPPERS: Record<string, string> = { b: "**", strong: "**", i: "*", em: "*", code: "`", del: "~~", s: "~~" };

function tidy(text: string): string {
  return text
    .replace(/[ \uFDD0\uFDD1]+/g, (gap) => (gap.includes(PARAGRAPH) ? "\n\n" : gap.includes(LINE) ? "\n" : " "))
    .replace(/ ?([\n\t]) ?/g, "$1")
    .trim();
}

const harden = (text: string): string => text.replaceAll(" ", HARD_SPACE);
const oneLine = (text: string): string => squash(tidy(text));

function markList(item: Element, inner: string): string {
  const list = item.parentElement;
  const bullet = list instanceof HTMLOListElement ? `${ordinal(item, list)}. ` : "- ";
  return LINE + harden(bullet) + tidy(inner).replace(/\n+/g, harden(`\n${" ".repeat(bullet.length)}`)) + LINE;
}

const ordinals = new WeakMap<Element, number>();

function ordinal(item: Element, list: HTMLOListElement): number {
  const previous = item.previousElementSibling && ordinals.get(item.previousElementSibling);
  const number = (item as HTMLLIElement).value || (typeof previous === "number" ? previous + 1 : list.start);
  ordinals.set(item, number);
  return number;
}

function mark(element: Element, tag: string, inner: string): string | undefined {
  if (tag === "img")
    return element.getAttribute("alt")
      ? `![${element.getAttribute("alt")}](${(element as HTMLImageElement).src.replace(/^data:.*/s, "")})`
      : "";
  if (tag === "hr") return `${PARAGRAPH}---${PARAGRAPH}`;
  if (tag === "td" || tag === "th") return ` ${oneLine(inner).replaceAll("|", "\\|")} |`;
  if (!/[^\s\uFDD0-\uFDD2]/.test(inner)) return undefined;
  if (/^h[1-6]$/.test(tag)) return `${PARAGRAPH}${"#".repeat(Number(tag[1]))} ${oneLine(inner)}${PARAGRAPH}`;
  if (tag === "a" && /^(https?|mailto|tel):/.test((element as HTMLAnchorElement).href))
    return pad(inner, `[${oneLine(inner)}](${(element as HTMLAnchorElement).href})`);
  if (tag === "li") return markList(element, inner);
  if (tag === "pre") return `${PARAGRAPH}\`\`\`\n${tidy(inner)}\n\`\`\`${PARAGRAPH}`;
  if (tag === "blockquote") return PARAGRAPH + tidy(inner).replace(/^/gm, "> ") + PARAGRAPH;
  if (tag === "table") return PARAGRAPH + inner + PARAGRAPH;
  if (tag === "tr") {
    const first = element.closest("table")?.querySelector("tr") === element;
    return `${LINE}|${inner}${first ? `${LINE}|${" --- |".repeat(element.childElementCount)}` : ""}${LINE}`;
  }
  const wrapper = WRAPPERS[tag];
  return wrapper && pad(inner, wrapper + oneLine(inner) + wrapper);
}

/** Moves the gaps at the ends of `inner` outside its markup. */
const pad = (inner: string, marked: string): string =>
  `${/^[ \uFDD0\uFDD1]/.exec(inner) ?? ""}${marked}${/[ \uFDD0\uFDD1]/.exec(inner.slice(-1)) ?? ""}`;

function render(element: Element, markdown: boolean, onFrame: (frame: HTMLIFrameElement) => string): string {
  const style = getComputedStyle(element);
  const { display } = style;
  const tag = element.localName;
  if (display === "none" || (display !== "contents" && !element.checkVisibility())) return "";
  if (tag === "br") return "\n";
  const shown = style.visibility === "visible";
  if (isFrame(element)) return shown ? LINE + harden(onFrame(element)) + LINE : "";
  if (tag === "input" || tag === "textarea" || tag === "select") {
    return shown
      ? ` ${harden(isInput(element, "button", "submit", "reset") ? element.value : (shownValue(element) ?? ""))} `
      : "";
  }
  const preformatted = style.whiteSpaceCollapse !== "collapse";
  const closed = tag === "details" && !element.hasAttribute("open");
  let inner = "";
  eachChild(element, (child) => {
    if (isElement(child)) inner += render(child, markdown && tag !== "pre", onFrame);
    else if (shown && !closed && isText(child))
      inner += preformatted ? harden(child.data) : child.data.replace(/[ \t\r\n\f]+/g, " ");
  });
  const marked = markdown ? mark(element, tag, inner) : undefined;
  if (marked !== undefined) return marked;
  if (display === "table-cell") return tidy(inner) + (element.nextElementSibling ? "\t" : "");
  if (display.startsWith("inline") || display === "contents") return tag === "button" ? ` ${inner} ` : inner;
  const gap = tag === "p" ? PARAGRAPH : LINE;
  return gap + inner + gap;
}

export function prose(element: Element, markdown: boolean, onFrame: (frame: HTMLIFrameElement) => string): string {
  return tidy(render(element, markdown, onFrame)).replaceAll(HARD_SPACE, " ");
}
