import { isInput } from "../dom.ts";
import { Fault } from "../fault.ts";
import { findVisible, type Target } from "../find/find.ts";
import { checkedState } from "../see/aria.ts";
import { mention } from "../see/describe.ts";
import { nextFrame } from "../wait.ts";
import { action, begin, type Hit, hitOf } from "./action.ts";
import { arm } from "./guard.ts";
import { acceptsPointer, type Point, reach, requireEnabled } from "./reach.ts";

export interface Aim {
  hit: Hit;
  /** Absent when there is nothing to do. */
  point?: Point;
}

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
  if (box) action.verify = () => verifyChecked(box, !!checked);
  // Input for a frame goes to its own document.
  if (!element.matches("iframe,frame,embed,object")) arm(acceptsPointer(element), hover);
  return { hit, point };
}
