import { closest, isRendered } from "../dom.ts";
import { Fault } from "../fault.ts";
import { elementOf } from "../refs.ts";
import { refuseProbe } from "../secrets/held.ts";
import { isDisabled, nameOf, nearTexts } from "../see/aria.ts";
import { mention } from "../see/describe.ts";
import { isReachable } from "../see/walk.ts";
import { match } from "./match.ts";

export interface Target {
  selector: string;
  /** Take the first of several matches instead of refusing. */
  first: boolean;
}

export interface Found {
  element: Element;
  /** How many matched, when that was more than one. */
  matched?: number;
}

const LISTED = 8;

const isLive = (element: Element): boolean =>
  !isDisabled(element) && !closest(element, (at) => at.hasAttribute("inert"));

function ambiguous(selector: string, elements: Element[]): Fault {
  const named = elements.slice(0, LISTED).map((element) => ({ element, name: nameOf(element) }));
  const texts = nearTexts(named, 40);
  const listed = named.map(({ element }, index) => {
    const near = texts[index] ?? "";
    return mention(element) + (near && ` near ${JSON.stringify(near)}`);
  });
  const more = elements.length > LISTED ? "; …" : "";
  return new Fault(
    "ambiguous",
    `${elements.length} elements match ${selector}: ${listed.join("; ")}${more}. Use one's ref, or a narrower selector.`,
  );
}

/** The one element that `target` means. A hidden one is returned only when no visible one matches. */
export function find({ selector, first }: Target): Found {
  if (/^e\d+$/.test(selector)) return { element: elementOf(selector) };
  refuseProbe(selector);
  const tiers = match(selector);
  for (const usable of [
    (element: Element) => isReachable(element) && isLive(element),
    isReachable,
    isRendered,
    () => true,
  ]) {
    for (const tier of tiers) {
      const elements = tier.filter(usable);
      const [element, second] = elements;
      if (!element) continue;
      if (!second) return { element };
      if (first) return { element, matched: elements.length };
      if (!isRendered(element) && !isReachable(element))
        throw new Fault("not_visible", `${elements.length} elements match ${selector}, but none is visible.`);
      throw ambiguous(selector, elements);
    }
  }
  const frames = window.length
    ? " Selectors do not enter frames: use a ref from outline, or frame."
    : " Call outline to see what is there.";
  throw new Fault("not_found", `Nothing matches ${selector}.${frames}`);
}

export function findVisible(target: Target): Found {
  const found = find(target);
  if (isReachable(found.element)) return found;
  throw new Fault(
    "not_visible",
    `${mention(found.element)} is not visible. Open or hover over whatever holds it first.`,
  );
}
