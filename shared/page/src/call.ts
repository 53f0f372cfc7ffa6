// Sent with every command, so it is kept apart from the bundle that it calls.

type Run = (...args: unknown[]) => unknown;

/** Null tells the server that the bundle is not in this document yet. With no arguments it is only a sign of life. */
export const run: Run = (...args) =>
  (args.length && (globalThis as { gridwright?: Run }).gridwright?.(...args)) || null;
