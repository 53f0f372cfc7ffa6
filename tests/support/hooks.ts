import { after } from "node:test";
import type { Resource } from "./resource.ts";

/** Keeps a resource for all the tests of the file, or of the enclosing `describe`, and then stops it. */
export function kept<T extends Resource>(starting: Promise<T>): Promise<T> {
  after(async () => (await starting).stop());
  return starting;
}
