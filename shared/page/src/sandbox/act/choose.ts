// Fields whose value is picked rather than typed. Keys would depend on the locale, so it is set.

import { lacks } from "../../signals.ts";
import { isInput } from "../dom.ts";
import { Fault } from "../fault.ts";
import { mention, optionLabels } from "../see/describe.ts";
import { fold } from "../text.ts";
import { nextTask } from "../wait.ts";
import type { Stroke } from "./typing.ts";

/** Sets the value, and gives any keys that are still to be pressed. */
type Choice = () => Promise<Stroke[]>;

const FORMATS: Record<string, string> = {
  date: "a date such as 2027-03-04",
  time: "a time such as 14:30",
  "datetime-local": "a date and time such as 2027-03-04T14:30",
  month: "a month such as 2027-03",
  week: "a week such as 2027-W09",
  color: "a colour such as #336699",
  range: "a number",
};

const announceInput = (field: Element): boolean =>
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));

function announce(field: Element): void {
  announceInput(field);
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

function optionFor(select: HTMLSelectElement, text: string): HTMLOptionElement | undefined {
  const options = [...select.options];
  return (
    options.find(({ label }) => label === text) ??
    options.find(({ value }) => value === text) ??
    options.find(({ label }) => fold(label) === fold(text))
  );
}

function planSelect(select: HTMLSelectElement, text: string, clear: boolean): Choice {
  const several = select.multiple && !optionFor(select, text);
  const picked = (several ? text.split(/\s*[,\n]\s*/).filter(Boolean) : [text]).map((wanted) => {
    const option = optionFor(select, wanted);
    if (option?.matches(":disabled")) throw new Fault("disabled", `That option of ${mention(select)} is disabled.`);
    if (option) return option;
    const isLike = ({ label }: HTMLOptionElement): number => +fold(label).includes(fold(wanted));
    const labels = optionLabels(
      [...select.options].sort((a, b) => isLike(b) - isLike(a)),
      40,
    );
    throw new Fault("bad_value", `${mention(select)} has no such option. It has: ${JSON.stringify(labels)}.`);
  });
  return async () => {
    if (select.multiple && clear) select.selectedIndex = -1;
    for (const option of picked) option.selected = true;
    announce(select);
    return [];
  };
}

/** Sets a value, unless the field has it. */
export function insist(input: HTMLInputElement, value: string): void {
  if (input.value === value) return;
  input.value = value;
  announce(input);
}

/** Many sliders commit a value only when a gesture ends, so the last step to it is left to a real key. */
async function approach(slider: HTMLInputElement, value: string): Promise<Stroke[]> {
  const rises = Number(value) > slider.valueAsNumber;
  const beside = Object.assign(slider.cloneNode() as HTMLInputElement, { value });
  beside.stepUp(rises ? -1 : 1);
  // As in the middle of a drag, this is no `change` yet.
  slider.value = beside.value;
  announceInput(slider);
  await nextTask();
  // The page may give the key a step or a meaning of its own, so the value is then insisted on.
  return [{ chord: rises ? "ArrowUp" : "ArrowDown" }, { insert: value }];
}

const takesSteps = (input: HTMLInputElement): boolean =>
  input.type === "range" && input.step !== "any" && !lacks(input, "gridwright:no-keys");

export function verifySlider(slider: HTMLInputElement, text: string): string {
  if (!slider.isConnected || slider.valueAsNumber === Number(text)) return slider.value;
  throw new Fault("no_effect", `${mention(slider)} went to ${slider.value} instead.`);
}

function planPicker(input: HTMLInputElement, text: string): Choice {
  // A copy shows what the browser would make of the value, and leaves the real field alone.
  const trial = input.cloneNode() as HTMLInputElement;
  const wanted = text.trim();
  trial.value = wanted;
  const taken =
    input.type === "range"
      ? wanted !== "" && Number(trial.value) === Number(wanted)
      : input.type === "color"
        ? trial.value === wanted.toLowerCase()
        : !!trial.value === !!wanted;
  if (!taken) {
    const bounds =
      input.type === "range" ? ` from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}` : "";
    throw new Fault("bad_value", `${mention(input)} takes ${FORMATS[input.type]}${bounds}. It was left as it was.`);
  }
  return async () => {
    if (input.value !== trial.value && takesSteps(input)) return approach(input, trial.value);
    input.value = trial.value;
    announce(input);
    return [];
  };
}

/** Checks `text` and returns the step that sets it, or undefined for a field that is typed into. */
export function planChoice(field: Element, text: string, clear: boolean): Choice | undefined {
  if (field instanceof HTMLSelectElement) return planSelect(field, text, clear);
  return isInput(field, ...Object.keys(FORMATS)) ? planPicker(field, text) : undefined;
}
