import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { driverBinary, scratch, Server } from "../../support/index.ts";

test("a chromedriver that finds its port taken is started again", async () => {
  const driver = path.join(scratch("driver"), "chromedriver");
  const failsOnce = `[ "$1" = --port=0 ] && mkdir "$0.failed" && echo "IPv4 port not available. Exiting..." && exit 1`;
  writeFileSync(driver, `#!/bin/sh\n${failsOnce}\nexec "${driverBinary("chrome")}" "$@"\n`, { mode: 0o755 });
  await using server = await Server.start({ grid: false, env: { LOCAL_CHROMEDRIVER: driver } });
  await server.http().open();
  assert.ok(existsSync(`${driver}.failed`));
});
