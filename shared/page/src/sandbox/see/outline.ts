import { inViewport, isVisible, labelsOf } from "../dom.ts";
import { find, type Target } from "../find/find.ts";
import { handOver } from "../handles.ts";
import { ANNOUNCEMENT, isOrnament } from "./aria.ts";
import { describeAll, type Item, type Style } from "./describe.ts";
import { farTest, isLargePage, prominent } from "./far.ts";
import { isWords, search } from "./search.ts";
import { Tally } from "./tally.ts";
import { type Entry, walk } from "./walk.ts";

export interface Query {
  target?: Target;
  text?: string;
  interactive: boolean;
  offset: number;
  limit: number;
}

/** Rank 0 is a dialog's, 1 is in view, 2 is the rest. A frame's own listing goes in place of its row. */
type Row = { rank: number } & ({ item: Item } | { frame: number });

export interface Listing {
  rows: Row[];
  /** How many rows were left out before the first. */
  skipped: number;
  total: number;
  matched?: number;
  /** The parts far from the view were not counted. */
  partial?: boolean;
}

const MAX_FRAMES = 30;
/** The head of a page has room for a little of its text, after its controls and headings. */
const HEAD = { limit: 40, words: 300 };

function rankOf({ element, inDialog, box = element.getBoundingClientRect() }: Entry): number {
  if (!box.width && !box.height) box = labelsOf(element).find(isVisible)?.getBoundingClientRect() ?? box;
  if (!inViewport(box)) return inDialog ? 1 : 2;
  return inDialog ? 0 : 1;
}

function list(entries: Entry[], offset: number, limit: number, style: Style): Listing {
  const ranked = entries.map((entry) => ({ entry, rank: rankOf(entry) })).sort((a, b) => a.rank - b.rank);
  const own = ranked.filter(({ entry }) => entry.kind !== "frame");
  const frames = ranked.filter(({ entry }) => entry.kind === "frame").slice(0, MAX_FRAMES);
  // Where frames add rows of their own, only the server can tell which rows the offset passes.
  const skipped = frames.length ? 0 : Math.min(offset, own.length);
  const shown = own.slice(skipped, offset + limit);
  const items = describeAll(
    shown.map(({ entry }) => entry),
    style,
  );
  const rows = new Map<object, Row>();
  shown.forEach((row, index) => rows.set(row, { rank: row.rank, item: items[index] as Item }));
  for (const row of frames)
    rows.set(row, { rank: row.rank, frame: handOver((row.entry.element as HTMLIFrameElement).contentWindow) });
  return { rows: ranked.flatMap((row) => rows.get(row) ?? []), skipped, total: own.length };
}

export function outline({ target, text, interactive, offset, limit }: Query): Listing {
  const { element, matched } = target ? find(target) : { element: document.documentElement, matched: undefined };
  const words = !!text || !interactive;
  const tally = words ? undefined : new Tally(offset + limit);
  const all = element ? walk(element, { words, tally }) : [];
  const entries = text ? search(all, text, interactive) : all.filter((entry) => !interactive || !isWords(entry));
  const listing = list(entries, offset, limit, { textRefs: true, near: () => !!text });
  return { ...listing, total: listing.total + (tally?.counted ?? 0), matched };
}

/** Separators, ornaments, and words that are there only for screen readers, say nothing new. */
const isFiller = ({ element, text }: Entry): boolean =>
  !/[\p{L}\p{N}]/u.test(text) || element.clientWidth === 1 || isOrnament(element);

/** What a reply shows of a page that has just loaded. */
export function head(root: Element): Listing {
  const partial = isLargePage();
  let room = HEAD.words;
  const worthShowing = (entry: Entry): boolean =>
    entry.kind !== "text" ||
    !!entry.element.closest(ANNOUNCEMENT) ||
    (room > 0 && !isFiller(entry) && rankOf(entry) < 2 && (room -= Math.min(entry.text.length, 200) + 20) > -100);
  const [isFar, inView] = [farTest(), partial ? prominent() : []];
  const skip = (element: Element): boolean => isFar(element) && !inView.some((shown) => element.contains(shown));
  const entries = walk(root, { skip: partial ? skip : undefined });
  // A site's header and menus are the same on every page, and would use up the room.
  const isOwn = ({ element }: Entry): number => +!!element.closest(`main,[role=main],${ANNOUNCEMENT}`);
  if (root.querySelector("main,[role=main]")) entries.sort((a, b) => isOwn(b) - isOwn(a));
  return { ...list(entries.filter(worthShowing), 0, HEAD.limit, {}), partial };
}
