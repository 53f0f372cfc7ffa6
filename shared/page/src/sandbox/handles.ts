// Windows and nodes cannot travel as JSON. They go beside it, and BiDi gives the server their ids.

let handles: unknown[] = [];

/** Returns the index by which the reply's JSON refers to `value`. */
export const handOver = (value: Window | Node | null): number => handles.push(value) - 1;

export function takeHandles(): unknown[] {
  const taken = handles;
  handles = [];
  return taken;
}
