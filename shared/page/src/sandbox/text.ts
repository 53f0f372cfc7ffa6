export const squash = (text: string): string => text.replace(/\s+/g, " ").trim();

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

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, boundary(text, length - 1))}…`;
}
