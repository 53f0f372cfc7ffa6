import assert from "node:assert/strict";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Server } from "./server.ts";
import { BinaryTarget } from "./targets/binary.ts";

/** The binary's own record store, for making records that no call would: old, damaged, or thousands at once. */
export function openRecords(server: Server): DatabaseSync {
  assert.ok(server.target instanceof BinaryTarget);
  return new DatabaseSync(path.join(`${server.target.env.DATA_DIR}`, "records.db"), { timeout: 30_000 });
}
