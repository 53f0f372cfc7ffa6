import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertError, type BinaryTarget, Server, Site } from "../../support/index.ts";

test("a store that fails invites a retry only while nothing has acted", async () => {
  await using site = await Site.start();
  await using server = await Server.start({ grid: false });
  const page = site.page(`<a download="a.txt" href="data:text/plain,a" onclick="report('clicked')">Get</a>`);
  const agent = server.http();
  await agent.open({ url: page.url });
  const blobs = path.join((server.target as BinaryTarget).env.DATA_DIR!, "blobs");
  rmSync(blobs, { recursive: true });
  writeFileSync(blobs, "not a folder");

  assertError(await agent.refused("screenshot"), "503 store_unavailable", "A retry may work");
  assertError(await agent.refused("interact", { action: "click", selector: "a" }), "503 not_recorded", "the call ran");
  assert.deepEqual(await page.reported(), ["clicked"]);
});
