// Runs a caller's script in the page's own world and answers in one round trip.

import { quote, toJson } from "./json.ts";

const ask = (name: string): boolean =>
  !performance.dispatchEvent(new Event(`gridwright:${name}`, { cancelable: true }));

function isFilled(): boolean {
  for (const tag of ["input", "textarea"] as const) {
    for (const field of document.getElementsByTagName(tag) as Iterable<HTMLInputElement>) {
      const isBox = field.type === "checkbox" || field.type === "radio";
      if (isBox ? field.checked !== field.defaultChecked : field.value !== field.defaultValue) return true;
    }
  }
  for (const { options } of document.getElementsByTagName("select")) {
    if (options.selectedIndex > 0 && !options[options.selectedIndex]?.defaultSelected) return true;
  }
  return false;
}

/**
 * `acts` is false for a check that is polled, whose work nobody waits for. In any document but `only`, if that is
 * given, nothing runs and the answer is empty.
 */
export async function run(script: () => Promise<unknown>, acts: boolean, only: number | null): Promise<string> {
  if (only !== null && Math.abs(only - performance.timeOrigin) > 0.01) return "";
  if (acts) ask("begin");
  let outcome: string;
  try {
    outcome = `"result":${toJson(await script())}`;
  } catch (error) {
    outcome = `"thrown":${quote(error instanceof Error ? `${error}` : toJson(error))}`;
  }
  const busy = acts && (ask("pending") || ask("leaving"));
  if (acts && !busy) ask("end");
  const place = { url: location.href, title: document.title, document: performance.timeOrigin };
  return `{${outcome},"busy":${busy},"filled":${acts && isFilled()},"place":${toJson(place)}}`;
}
