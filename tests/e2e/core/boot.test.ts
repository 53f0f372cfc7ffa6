import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import {
  BinaryTarget,
  type Env,
  FaultProxy,
  PLANTED,
  run,
  scratch,
  Server,
  sharedGrid,
  testSettings,
} from "../../support/index.ts";
import { wouldAsk } from "./helpers.ts";

function file(text: string): string {
  const name = path.join(scratch("config"), "gridwright.yaml");
  writeFileSync(name, text);
  return name;
}

async function assertFails(args: string[], env: Env, ...phrases: (string | RegExp)[]) {
  const { code, output } = await run(args, env);
  assert.ok(code, `expected a failure, got: ${output}`);
  for (const phrase of phrases)
    assert.ok(typeof phrase === "string" ? output.includes(phrase) : phrase.test(output), `no ${phrase} in: ${output}`);
  assert.doesNotMatch(output, /planted-|panicked/);
}

describe("config", () => {
  test("the environment beats the file, which may have a BOM and CRLF", async () => {
    const CONFIG_FILE = file("\uFEFFsession:\r\n  browser: firefox\r\n\r\n  version: 140\r\n");
    await using server = await Server.start({ target: "grid", env: { CONFIG_FILE, SESSION_VERSION: "141" } });
    const { browserName, browserVersion } = await wouldAsk(server, server.http());
    assert.deepEqual([browserName, browserVersion], ["firefox", "141"]);
  });

  test("a flag beats the environment", async () => {
    const env = { LISTEN: "nonsense", CONFIG_FILE: file("nonsense: 1") };
    const { output } = await run(
      ["serve", "--listen", "127.0.0.1:0", "--config-file", file("session: {width: 900}")],
      env,
    );
    assert.match(output, /listening on/);
  });

  test("a bad value or an unknown key stops the boot with the key's name", async () => {
    await assertFails(["serve"], { CONFIG_FILE: file("session: {widht: 900}") }, "session.widht");
    await assertFails(["serve"], { CONFIG_FILE: file("session: {width: wide}") }, "session.width");
    await assertFails(["serve"], { SESSION_BROWSER: "netscape" }, /session\.browser|SESSION_BROWSER/);
    await assertFails(
      ["serve"],
      { SESSION_CAPABILITIES: `{"a:key": "${PLANTED.config}"` },
      /session\.capabilities|SESSION_CAPABILITIES/,
    );
    await assertFails(["serve"], { CONFIG_FILE: `${scratch("config")}/absent.yaml` }, "absent.yaml");
  });

  test("a refused capability stops the boot", async () => {
    const refused = (capabilities: object, message: string) =>
      assertFails(["serve"], { SESSION_CAPABILITIES: JSON.stringify(capabilities) }, message);
    await refused(
      { browserName: PLANTED.config },
      "browserName cannot be sent in session.capabilities: use browser= instead",
    );
    await refused(
      { "moz:firefoxOptions": { args: ["-headless"] } },
      "moz:firefoxOptions.args -headless cannot be sent in session.capabilities",
    );
    await refused(
      { "goog:chromeOptions": { prefs: 1 } },
      "goog:chromeOptions.prefs in session.capabilities must be an object",
    );
  });
});

test("a first run makes private state and tokens, prints how to connect, and keeps them", async () => {
  const DATA_DIR = path.join(scratch("first"), "new");
  const target = await new BinaryTarget({ DATA_DIR }).serve();
  try {
    const token = await target.child.until(
      "it printed a token",
      () => /Bearer ([\w.~+/=-]+)/.exec(target.child.stdout)?.[1],
    );
    assert.ok(token.length >= 32);
    assert.ok(target.child.stdout.includes(`${target.url}/mcp`));
    assert.equal(statSync(DATA_DIR).mode & 0o077, 0);
    await target.restart();
    const status = async (headers = {}) => (await fetch(`${target.url}/browser?workspace=a`, { headers })).status;
    assert.deepEqual([await status(), await status({ authorization: `Bearer ${token}` })], [401, 200]);
    assert.ok(!target.logs().includes(token));
  } finally {
    await target.stop();
  }
});

describe("doctor", () => {
  test("passes working drivers, and names the setting to mend for a missing one", async () => {
    const healthy = await run(["doctor"], testSettings());
    assert.equal(healthy.code, 0, healthy.output);
    assert.match(healthy.output, /chromedriver/);
    const absent = `${scratch("drivers")}/absent`;
    await assertFails(
      ["doctor"],
      { ...testSettings(), LOCAL_CHROMEDRIVER: absent },
      /local\.chromedriver|LOCAL_CHROMEDRIVER/,
    );
  });

  test("passes a working Grid, and names the setting for one that is down, without its password", async () => {
    await using grid = await sharedGrid();
    await using proxy = await FaultProxy.start(grid.url);
    const healthy = await run(["doctor"], testSettings(proxy.url));
    assert.equal(healthy.code, 0, healthy.output);
    assert.doesNotMatch(healthy.output, /planted-/);
    proxy.inject(/./, "refuse");
    await assertFails(["doctor"], testSettings(proxy.url), /grid\.url|GRID_URL/);
  });

  test("names bad config, and a data folder that cannot be made", async () => {
    await assertFails(["doctor"], { CONFIG_FILE: file("session: {widht: 900}") }, "session.widht");
    await assertFails(["doctor"], { ...testSettings(), DATA_DIR: `${file("")}/data` }, /data[_.]dir/i);
  });
});
