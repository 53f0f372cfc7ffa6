/** Data from another process. Tests assert on its shape, so the compiler need not. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Json = any;

/** The parsed text, or undefined when it is not JSON. */
export function tryParse(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
