import { lacks } from "../../signals.ts";
import { boxesOf, closest, elementAt, focused, isInput } from "../dom.ts";
import { Fault } from "../fault.ts";
import { findVisible, type Target } from "../find/find.ts";
import { checkedState, isDisabled, isField } from "../see/aria.ts";
import { mention } from "../see/describe.ts";
import { nextFrame } from "../wait.ts";
import { action, begin, type Hit, hitOf } from "./action.ts";
import { arm } from "./guard.ts";
import { acceptsPointer, type Point, reach, requireEnabled } from "./reach.ts";

export interface Aim {
  hit: Hit;
  /** Absent when there is nothing to do. */
  point?: Point;
  /** The page follows the pointer there, and may need a frame to catch up before the press. */
  followed?: boolean;
}

const BUTTON = ":is(a[href],button,input[type=submit],[role=button],[onclick]):not([role=listbox] *)";
const CHECKABLE = "input[type=checkbox],input[type=radio],[role=checkbox],[role=radio],[role=switch],[aria-checked]";

/** A selector may name a checkbox's label or wrapper. */
function checkableIn(element: Element): Element {
  if (checkedState(element) !== undefined) return element;
  const inside = (element.shadowRoot ?? element).querySelectorAll(CHECKABLE);
  const control =
    element.closest("label")?.control ?? element.closest(CHECKABLE) ?? (inside.length === 1 ? inside[0] : undefined);
  if (control && checkedState(control) !== undefined) return control;
  throw new Fault("wrong_element", `${mention(element)} is not a checkbox, radio button or switch. Click it instead.`);
}

function verifyChecked(box: Element, wanted: boolean): void {
  // One that the page has replaced or removed has done its work.
  if (box.isConnected && checkedState(box) !== wanted) {
    throw new Fault(
      "no_effect",
      `${mention(box)} was clicked, but the page left it ${wanted ? "unchecked" : "checked"}.`,
    );
  }
}

/**
 * A field that loses the focus to a press may move, redraw or disable a button before the release. Tabs, menus and
 * options often act on the press alone, and need no click.
 */
function clickVerifier(element: Element, { x, y }: Point, awaitsClick: () => boolean | undefined): () => void {
  const [field, button] = [focused(), closest(element, (at) => at.matches(BUTTON))];
  const state = (): string => `${button?.ariaExpanded} ${button?.ariaSelected} ${button?.ariaPressed}`;
  const before = state();
  const holdsPoint = (box: DOMRect): boolean => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  return () => {
    if (!button || !awaitsClick() || !field || !isField(field) || focused() === field || state() !== before) return;
    if (boxesOf(element).some(holdsPoint) && !isDisabled(element)) return;
    const cause = "got the press but no click: the page changed as the last field lost the focus";
    throw new Fault("no_effect", `${mention(element)} ${cause}. Look at the page before you click again.`);
  };
}

/** Everything that comes before a pointer action's input. `checked` is the state that the click must leave. */
export async function aim({
  target,
  hover,
  checked,
}: {
  target: Target;
  hover: boolean;
  checked?: boolean;
}): Promise<Aim> {
  const found = findVisible(target);
  const box = checked === undefined ? undefined : checkableIn(found.element);
  const { element } = found;
  const hit = hitOf(found);
  if (box && checkedState(box) === checked) return { hit };
  if (box && !checked && isInput(box, "radio")) {
    throw new Fault("wrong_element", `${mention(box)} is a radio button: check another of its group instead.`);
  }
  if (!hover) requireEnabled(box ?? element);
  if (!hover && element.localName === "option") {
    throw new Fault(
      "wrong_element",
      `${mention(element)} is an option of a <select>: write its label to the select instead.`,
    );
  }
  let { point, scrolled } = reach(element);
  if (scrolled) {
    // Headers stick and lists load as the page hears of the scroll.
    await nextFrame();
    ({ point } = reach(element));
  }
  begin(element);
  // Input for a frame goes to its own document.
  const guard = element.matches("iframe,frame,embed,object") ? undefined : arm(acceptsPointer(element), hover);
  action.verify = box ? () => verifyChecked(box, !!checked) : clickVerifier(element, point, () => guard?.awaitsClick);
  return { hit, point, followed: !lacks(elementAt(point.x, point.y) ?? element, "gridwright:no-hover") };
}
