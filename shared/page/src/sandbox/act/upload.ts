import { isInput, queryAll } from "../dom.ts";
import { Fault } from "../fault.ts";
import { find, type Target } from "../find/find.ts";
import { handOver } from "../handles.ts";
import { mention } from "../see/describe.ts";
import { begin, type Hit, hitOf } from "./action.ts";
import { requireEnabled } from "./reach.ts";
import { chosen } from "./settle.ts";

function receive(input: Element): number {
  requireEnabled(input);
  begin();
  return handOver(input);
}

/** The file input that `target` names. `input` is absent when only a click can tell which one that is. */
export function fileInput({ target }: { target?: Target }): { hit: Hit; input?: number } {
  const only = !target && chosen?.isConnected ? { element: chosen } : undefined;
  if (!target && !only && !queryAll("input[type=file]").length)
    throw new Fault("not_found", "The page has no file input. Pass the selector of its upload button.");
  const found = only ?? find(target ?? { selector: "input[type=file]", first: false });
  const { element } = found;
  const inside = element.querySelectorAll("input[type=file]");
  const input = [element, element.closest("label")?.control, inside.length === 1 ? inside[0] : undefined].find(
    (at) => at && isInput(at, "file"),
  );
  if (!input && isInput(element) && !isInput(element, "button", "submit", "image"))
    throw new Fault("wrong_element", `${mention(element)} is not a file input.`);
  return { hit: hitOf(found), input: input ? receive(input) : undefined };
}

/** The file input that the click just made tried to open. */
export function chosenInput(): number {
  if (chosen) return receive(chosen);
  throw new Fault(
    "wrong_element",
    "That element was clicked, but it opened no file chooser. Name the file input, or the button that opens one.",
  );
}
