// Fills a server's record store with copies of workspaces that the server itself wrote.

import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { BinaryTarget, type Json, type Target } from "../../support/index.ts";
import type { FunctionsTarget } from "../../support/targets/functions.ts";

export interface Copies {
  /** The workspace to copy. */
  of: string;
  count: number;
  /** Pairs of a text in its records and what takes its place in the nth copy. */
  changes: (n: number) => [string, string][];
}

/** What DynamoDB takes in one BatchWriteItem. */
const BATCH = 25;

/** Each workspace's state and last open, without its history. */
function* copied(items: Json[], all: Copies[]): Generator<Json> {
  for (const { of, count, changes } of all) {
    const originals = items
      .map((item) => JSON.stringify(item))
      .filter((item) => item.includes(of) && /"(state|opening#\w+)"/.test(item));
    if (originals.length !== 2) throw new Error(`expected two records for ${of}, found ${originals.length}`);
    for (let n = 0; n < count; n++) {
      for (const original of originals)
        yield JSON.parse(changes(n).reduce((item, [from, to]) => item.replaceAll(from, to), original));
    }
  }
}

export async function stock(target: Target, all: Copies[]): Promise<void> {
  if (target instanceof BinaryTarget) {
    using database = new DatabaseSync(path.join(target.env.DATA_DIR!, "records.db"), { timeout: 5000 });
    const items = database.prepare("SELECT * FROM items").all();
    const insert = database.prepare(
      `INSERT INTO items VALUES (${Object.keys(items[0]).map((column) => `:${column}`)})`,
    );
    database.exec("BEGIN IMMEDIATE");
    for (const item of copied(items, all)) insert.run(item);
    return database.exec("COMMIT");
  }
  const { emulator, env } = target as FunctionsTarget;
  const items = copied(await emulator.items(env.RECORDS_TABLE!), all);
  for (;;) {
    const batch = Array.from({ length: BATCH }).flatMap(() => items.next().value ?? []);
    if (batch.length === 0) return;
    await emulator.call("dynamodb", "BatchWriteItem", {
      RequestItems: { [env.RECORDS_TABLE!]: batch.map((Item) => ({ PutRequest: { Item } })) },
    });
  }
}
