import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Server } from "./server.ts";
import { BinaryTarget } from "./targets/binary.ts";
import type { FunctionsTarget } from "./targets/functions.ts";

/** Every record and blob that the server has stored, by name. */
export async function stored(server: Server): Promise<Map<string, string>> {
  if (server.target instanceof BinaryTarget) {
    const entries = readdirSync(server.target.env.DATA_DIR ?? "", { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
    // A running browser's profile is its own.
    return new Map(
      files.filter((file) => /\/(blobs\/|records\.db)/.test(file)).map((file) => [file, readOrGone(file)]),
    );
  }
  const { emulator, env } = server.target as FunctionsTarget;
  const all = new Map([["records", JSON.stringify(await emulator.items(env.RECORDS_TABLE ?? ""))]]);
  for (const key of await emulator.objectKeys(env.BLOBS_BUCKET ?? "")) {
    const reply = emulator.request("s3", `/${env.BLOBS_BUCKET}/${encodeURI(key)}`);
    all.set(
      `/${key}`,
      await reply.then(
        (found) => found.text(),
        () => "",
      ),
    );
  }
  return all;
}

function readOrGone(file: string): string {
  try {
    return readFileSync(file, "latin1");
  } catch {
    return "";
  }
}

export async function assertNotStored(server: Server, traces: string[]): Promise<void> {
  for (const [name, content] of await stored(server)) {
    for (const trace of traces) assert.ok(!name.includes(trace) && !content.includes(trace), `${trace} is in ${name}`);
  }
}

export const privateBlobs = async (server: Server, workspace: string): Promise<string[]> =>
  [...(await stored(server)).keys()].filter((name) => name.includes(`/private/${workspace}/`));
