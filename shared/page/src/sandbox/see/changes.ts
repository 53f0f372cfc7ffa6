// What an action changed: the difference between a walk before it and a walk after.

import { isElement, isRendered, parentOf } from "../dom.ts";
import { knownRef } from "../refs.ts";
import { clip } from "../text.ts";
import { EVERY_MUTATION } from "../wait.ts";
import { ANNOUNCEMENT, isOrnament, roleOf } from "./aria.ts";
import { describeAll, type Item, priced, shownValue, stateOf } from "./describe.ts";
import { farTest, isLargePage, prominent } from "./far.ts";
import { isWords } from "./search.ts";
import { type Entry, walk } from "./walk.ts";

export interface Changes {
  lines: { sign: "+" | "~" | "-"; item: Item }[];
  total: number;
}

const LINES = 20;
const BADGES = 5;
const MOVES = 3;

const SORTING = "[aria-sort],[aria-sort] *";
const STATEFUL = `input,select,textarea,button,summary,[role],[contenteditable],[aria-expanded],[aria-current],[aria-disabled],[aria-label],${SORTING}`;

function signature({ kind, element, text }: Entry): string {
  const stateful = kind === "control" ? STATEFUL : kind === "clickable" && SORTING;
  if (!stateful || !element.matches(stateful)) return text;
  const options = element instanceof HTMLSelectElement && [element.length, element.item(element.length - 1)?.label];
  return [text, options, element.ariaLabel, shownValue(element), JSON.stringify(stateOf(element))].join("\n");
}

export class Baseline {
  /** On a large page, what is far from the view and untouched is not compared. */
  readonly #large = isLargePage();
  readonly #isFar = farTest();
  /** The elements that changed or are prominent, with their ancestors. */
  readonly #touched = new Set<Element>();
  readonly #observer: MutationObserver;
  readonly #before = new Map<Node, { entry: Entry; signature: string }>();
  /** It has nothing to compare with. */
  readonly watchOnly: boolean;
  hasShadowRoots = false;

  constructor(onMutation: (record: MutationRecord) => void, watchOnly: boolean) {
    this.watchOnly = watchOnly;
    this.#observer = new MutationObserver((records) => {
      for (const record of records) {
        onMutation(record);
        if (this.#large) for (const node of [record.target, ...record.addedNodes]) this.#touch(node);
      }
    });
    this.#observer.observe(document, EVERY_MUTATION);
    // The walk also finds the shadow roots to watch.
    for (const entry of this.#walk(!watchOnly))
      if (!watchOnly) this.#before.set(entry.node, { entry, signature: signature(entry) });
  }

  #touch(node: Node): void {
    for (let at = isElement(node) ? node : parentOf(node); at && !this.#touched.has(at); at = parentOf(at))
      this.#touched.add(at);
  }

  #walk(words = true): Entry[] {
    const root = document.documentElement as Element | null;
    const onShadowRoot = (shadow: ShadowRoot): void => {
      this.hasShadowRoots = true;
      this.#observer.observe(shadow, EVERY_MUTATION);
    };
    if (this.#large) for (const element of prominent()) this.#touch(element);
    const skip = (element: Element): boolean => !this.#touched.has(element) && this.#isFar(element);
    return root ? walk(root, { words, skip: this.#large ? skip : undefined, onShadowRoot }) : [];
  }

  close(): void {
    this.#observer.disconnect();
  }

  /** `quiet` is the field whose new value the reply gives anyway. */
  changes(quiet?: Element): Changes {
    const gone = new Map(this.#before);
    const fresh: Entry[] = [];
    const now = this.#walk();
    for (const entry of now) {
      const old = gone.get(entry.node);
      gone.delete(entry.node);
      if (old?.signature !== signature(entry) && entry.element !== quiet) fresh.push(entry);
    }
    const went = [...gone.values()].map(({ entry }) => entry).filter((entry) => !this.#large || !isStillShown(entry));
    return this.#report(withoutGutters(fresh), withoutGutters(went), now);
  }

  #report(fresh: Entry[], went: Entry[], now: Entry[]): Changes {
    const vanished = Map.groupBy(went, look);
    const rewritten = new Set(fresh.filter(isWords).map(({ element }) => element));
    // A page that redraws a list replaces every node. Its words are no news; its controls have new refs.
    const redrawn = new Set(fresh.filter((entry) => vanished.get(look(entry))?.shift()));
    const news = fresh.filter((entry) => !redrawn.has(entry)).sort((a, b) => weight(b) - weight(a));
    const moved = firstMoved(
      [...this.#before.values()].map(({ entry }) => entry),
      now,
    );
    const listed = [...new Set([...news, ...moved, ...[...redrawn].filter((entry) => !isWords(entry))])];
    const lost = [...vanished.values()].flat().filter((entry) => !(isWords(entry) && rewritten.has(entry.element)));
    const shown = listed.slice(0, LINES);
    const lines: Changes["lines"] = describeAll(shown, { near: (entry) => hasNamesake(entry, now) }).map(
      (item, index) => {
        const entry = shown[index] as Entry;
        if (moved.includes(entry)) return { sign: "~", item: { ...item, moved: true } };
        return { sign: this.#before.has(entry.node) ? "~" : "+", item };
      },
    );
    for (const entry of lost.slice(0, 3)) lines.push({ sign: "-", item: priced(describeGone(entry)) });
    return { lines, total: listed.length + lost.length };
  }
}

const look = ({ kind, element, text }: Entry): string => `${kind} ${element.localName} ${text}`;

/** The first of the rows that have gone far in the page's order. Only entries that look like no other can be followed. */
function firstMoved(before: Entry[], now: Entry[]): Entry[] {
  const [was, is] = [Map.groupBy(before, look), Map.groupBy(now, look)];
  const isFollowed = (key: string): boolean => was.get(key)?.length === 1 && is.get(key)?.length === 1;
  const oldPlaces = new Map([...was.keys()].filter(isFollowed).map((key, place) => [key, place]));
  const followed = now.filter((entry) => oldPlaces.has(look(entry)));
  const distances = followed.map((entry, place) => Math.abs(place - (oldPlaces.get(look(entry)) ?? place)));
  const furthest = distances.reduce((most, distance) => Math.max(most, distance), 0);
  const moved = followed.filter((_, place) => (distances[place] ?? 0) > furthest / 2);
  const rows = Map.groupBy(moved, ({ element }) => element.closest("tr,li,[role=row]") ?? element);
  return [...rows.values()].slice(0, MOVES).flatMap((row) => row.slice(0, 1));
}

const hasNamesake = (entry: Entry, all: Entry[]): boolean =>
  !!entry.text && all.some((other) => other !== entry && other.text === entry.text && other.kind === entry.kind);

/** What the page announces, or shows in a dialog, must not be left behind "more". */
function weight(entry: Entry): number {
  if (isWords(entry) && isOrnament(entry.element)) return -1;
  return +(entry.inDialog || !!entry.element.closest(ANNOUNCEMENT));
}

/** One ornamental number may be a badge's count. Many are an editor's line numbers. */
function withoutGutters(entries: Entry[]): Entry[] {
  const rest = entries.filter((entry) => !(isWords(entry) && /^\d+$/.test(entry.text) && isOrnament(entry.element)));
  return entries.length - rest.length > BADGES ? rest : entries;
}

const isStillShown = ({ node, element }: Entry): boolean =>
  node.isConnected && isRendered(isElement(node) ? node : (parentOf(node) ?? element));

function describeGone(entry: Entry): Item {
  const { kind, element, text } = entry;
  const ref = isWords(entry) ? undefined : knownRef(element);
  return {
    ref,
    role: kind === "control" ? roleOf(element) : kind,
    name: clip(text || (element.ariaLabel ?? ""), 40),
  };
}
