// Runs a caller's script in the page's own world and answers in one round trip.

import { quote, toJson } from "./json.ts";

const ask = (name: string): boolean =>
  !performance.dispatchEvent(new Event(`gridwright:${name}`, { cancelable: true }));

/** `acts` is false for a check that is polled, whose work nobody waits for. */
export async function run(script: () => Promise<unknown>, acts: boolean): Promise<string> {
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
  return `{${outcome},"busy":${busy},"place":${toJson(place)}}`;
}
