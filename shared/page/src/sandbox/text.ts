export const squash = (text: string): string => text.replaceAll("\u200b", "").replace(/\s+/g, " ").trim();

/** The form in which two texts are compared. */
export const fold = (text: string): string => squash(text).toLowerCase();

let segmenter: Intl.Segmenter | undefined;

export function graphemes(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text);
}

/** The start of the character, as a reader sees one, that `index` falls in. */
export function boundary(text: string, index: number): number {
  if (index >= text.length) return text.length;
  // The segmenter is slow to start, and plain Latin text does not need it.
  if (/^[ -~]*$/.test(text.slice(Math.max(0, index - 1), index + 1))) return index;
  const from = Math.max(0, index - 256);
  return from + (graphemes(text.slice(from, index + 2)).containing(index - from)?.index ?? 0);
}

/** How much goes along from each side of a cut. Until the server says, the longest secret may have been typed. */
let margin = 16_384;

export const setMargin = (length: number): void => void (margin = length);

/**
 * The text from `start` to `end`. A cut may go through a secret, and only the server can tell, so what lies on either
 * side goes along between two marks, for the server to drop.
 */
export function cut(text: string, start: number, end: number): string {
  if (!margin) return text.slice(start, end);
  const marked = (side: string): string => side && `\uFDD2${side.replace(/[\uFDD2\uFDD3]/g, "")}\uFDD3`;
  const before = text.slice(Math.max(0, start - margin), start);
  return marked(before) + text.slice(start, end) + marked(text.slice(end, end + margin));
}

/** One character beyond ASCII makes Chrome carry the whole of a long answer as UTF-16. */
export const escapeMarks = (json: string): string =>
  json.replaceAll("\uFDD2", String.raw`\ufdd2`).replaceAll("\uFDD3", String.raw`\ufdd3`);

/** What the agent will see of a text that may have been cut. */
export const shown = (text: string): string => text.replace(/\uFDD2[^\uFDD3]*\uFDD3/g, "");

/** A text that is to be shown only up to `end`. The rest is kept, since `end` may fall inside a secret. */
export interface Opening {
  text: string;
  end: number;
}

export const opening = ({ text, end }: Opening): string => text.slice(0, end);

export function clip(text: string, length: number, end = text.length): string {
  // A text that starts with a cut is clipped after it.
  const limit = length + (text.startsWith("…\uFDD2") ? text.indexOf("\uFDD3") : 0);
  return end <= limit ? cut(text, 0, end) : `${cut(text, 0, boundary(text, limit - 1))}…`;
}
