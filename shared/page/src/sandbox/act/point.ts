import { lacks } from "../../signals.ts";
import { boxesOf, elementAt, focused, isInput, isVisible } from "../dom.ts";
import { Fault } from "../fault.ts";
import { findVisible, type Target } from "../find/find.ts";
import { checkedState, isField } from "../see/aria.ts";
import { mention } from "../see/describe.ts";
import { nextFrame } from "../wait.ts";
import { action, begin, type Hit, hitOf } from "./action.ts";
import { arm, onReleasedElsewhere } from "./guard.ts";
import { acceptsPointer, type Point, reach, requireEnabled } from "./reach.ts";

export interface Aim {
  hit: Hit;
  /** Absent when there is nothing to do. */
  point?: Point;
  /** The page follows the pointer there, and may need a frame to catch up before the press. */
  followed?: boolean;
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

/** A field that loses the focus to a press may show a message, which moves the element from under the pointer. */
function watchForSlip(element: Element, { x, y }: Point): () => void {
  const field = focused();
  const holdsPoint = (box: DOMRect): boolean => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  let slipped = false;
  onReleasedElsewhere(() => {
    slipped =
      !!field && isField(field) && focused() !== field && isVisible(element) && !boxesOf(element).some(holdsPoint);
  });
  return () => {
    if (!slipped) return;
    const cause = "moved away as the last field lost the focus, so it got no click";
    throw new Fault("no_effect", `${mention(element)} ${cause}. See what has appeared, then click it again.`);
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
  if (!element.matches("iframe,frame,embed,object")) arm(acceptsPointer(element), hover);
  const verifyClicked = watchForSlip(element, point);
  action.verify = box ? () => verifyChecked(box, !!checked) : verifyClicked;
  return { hit, point, followed: !lacks(elementAt(point.x, point.y) ?? element, "gridwright:no-hover") };
}
