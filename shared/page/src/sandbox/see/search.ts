import { parentOf } from "../dom.ts";
import { cut, fold } from "../text.ts";
import { nameOf } from "./aria.ts";
import { shownValue, withNameCache } from "./describe.ts";
import type { Entry } from "./walk.ts";

/** An ancestor with more entries than this is a list or a page, and no longer "nearby". */
const NEIGHBOURS = 16;

export const isWords = ({ kind }: Entry): boolean => kind === "text" || kind === "heading";

/** Whether the name may say something that the element's own text does not. */
export const namedApart = (element: Element): boolean =>
  !element.textContent?.trim() ||
  element.matches("[aria-label],[aria-labelledby],input,select,textarea") ||
  (!!element.firstElementChild && !!element.querySelector("[alt],[aria-label],slot"));

function says({ kind, element, text }: Entry, wanted: string): boolean {
  if (text.toLowerCase().includes(wanted)) return true;
  return (
    kind !== "text" &&
    kind !== "scrollable" &&
    namedApart(element) &&
    fold(`${nameOf(element)} ${shownValue(element) ?? ""}`).includes(wanted)
  );
}

/** The controls in the smallest ancestor of the text at `index` that has any. */
function controlsNear(entries: Entry[], index: number): Entry[] {
  const around = entries.slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS + 1);
  for (let at = entries[index]?.element ?? null; at && at !== document.body; at = parentOf(at)) {
    const inside = around.filter(({ element }) => at.contains(element));
    if (inside.length > NEIGHBOURS) break;
    const controls = inside.filter((entry) => !isWords(entry));
    if (controls.length) return controls;
    if (at.matches("tr,li,[role=row]")) break;
  }
  return [];
}

/** The entries that say `text`, and the controls beside words that do. Frames stay, to be searched in turn. */
export function search(entries: Entry[], text: string, interactive: boolean): Entry[] {
  const wanted = fold(text);
  const found = new Set<Entry>();
  withNameCache(() =>
    entries.forEach((entry, index) => {
      if (entry.kind !== "frame" && !says(entry, wanted)) return;
      const controls = isWords(entry) ? controlsNear(entries, index) : [];
      for (const control of controls) found.add(control);
      if (!interactive || !controls.length) found.add(entry);
      // The match must be inside the part of a long text that is shown.
      const at = entry.text.toLowerCase().indexOf(wanted);
      if (at > 100)
        entry.text = `…${cut(entry.text, entry.text.lastIndexOf(" ", at - 40) + 1 || at, entry.text.length)}`;
    }),
  );
  return entries.filter((entry) => found.has(entry));
}
