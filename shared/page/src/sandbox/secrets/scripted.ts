// Whether a caller's script has run here. One may have left a listener behind, in its own document or in any that it
// could reach, so the mark spreads to those. The page can forge the signals, but only to add marks.

import { onSignal, type Signal } from "../../signals.ts";
import { isPassword } from "../see/aria.ts";
import { anyHoldsSecret, textFields } from "./held.ts";

let scripted = false;

export const isScripted = (): boolean => scripted;

export interface Standing {
  /** The page cannot change what this world sees of it. */
  origin: string;
  scripted: boolean;
  holds: boolean;
  /** For the server to compare, since a site may send a form back with the password in it. */
  passwords: string[];
}

export function standing(): Standing {
  const passwords = textFields().flatMap((field) => (field.value && isPassword(field) ? field.value : []));
  return { origin, scripted, holds: anyHoldsSecret(), passwords };
}

/** Marks the document for a script that is about to run, unless a secret here will stop that. */
export function expectScript({ inspect }: { inspect: boolean }): Standing | null {
  const found = inspect ? standing() : null;
  if (found?.holds) return found;
  scripted = true;
  const reached = new Set<Window | null>([window]);
  for (const other of reached) {
    if (!other) continue;
    tell(other, "scripted");
    reached.add(other.parent).add(other.opener as Window | null);
    for (let index = 0; index < other.length; index++) reached.add(other[index] ?? null);
  }
  return found;
}

/** Like `signal`, in another window. One of another origin cannot be reached, by us or by a script. */
function tell(other: Window | null, name: Signal): boolean {
  try {
    return other?.performance.dispatchEvent(new CustomEvent(`gridwright:${name}`, { cancelable: true })) === false;
  } catch {
    return false;
  }
}

export function watchScripts(): void {
  scripted = [window.parent, window.opener as Window | null].some((maker) => tell(maker, "was-scripted"));
  onSignal("scripted", () => void (scripted = true));
  onSignal("was-scripted", () => scripted);
}
