import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, type Json, majorVersion, scratch, Server } from "../../support/index.ts";
import { twin } from "./helpers.ts";

const server = await kept(Server.start({ grid: false, env: { RECORDING_ENABLED: "true", LOCAL_MAX_BROWSERS: "2" } }));

test("local drivers get no se: key, and --no-sandbox only as root", async () => {
  await using agent = server.http();
  await agent.open({
    version: majorVersion("chrome"),
    capabilities: { "goog:chromeOptions": { args: ["--lang=fr"] } },
  });
  const { sent } = await server.row(agent.workspace);
  assert.deepEqual(
    sent.filter(({ key }: Json) => key.startsWith("se:")),
    [],
  );
  const { args } = sent.find(({ key }: Json) => key === "goog:chromeOptions").value;
  assert.ok(args.includes("--lang=fr"));
  assert.equal(args.includes("--no-sandbox"), process.getuid?.() === 0);
});

test("a caller cannot start a program or reach a file", async () => {
  const file = `${scratch("refused")}/nothing`;
  const attempts = [
    ["binary", { "goog:chromeOptions": { binary: file } }],
    ["binary", { "moz:firefoxOptions": { binary: file } }],
    ["--user-data-dir", { "goog:chromeOptions": { args: [`--user-data-dir=${file}`] } }],
    ["goog:chromeOptions.args", { "goog:chromeOptions": { args: [`user-data-dir=${file}`] } }],
    ["--renderer-cmd-prefix", { "goog:chromeOptions": { args: [`--renderer-cmd-prefix=${file}`] } }],
    ["env", { "moz:firefoxOptions": { env: { TEST: file } } }],
    ["-profile", { "moz:firefoxOptions": { args: ["-profile", file] } }],
    ["debuggerAddress", { "goog:chromeOptions": { debuggerAddress: new URL(server.url).host } }],
    ["download.default_directory", { "goog:chromeOptions": { prefs: { "download.default_directory": file } } }],
  ] as const;
  for (const [name, capabilities] of attempts) {
    const browser = "goog:chromeOptions" in capabilities ? "chrome" : "firefox";
    assertError(await server.http().refused("open_session", { browser, capabilities }), "400", name);
  }
});

test("an option that cannot be honoured is a 400, and costs no browser", async () => {
  await using agent = server.http();
  await agent.open();
  await agent.script("window.mark = 1");
  assertError(await agent.refused("open_session", { record: true, headless: false }), "400", "record");
  assertError(await agent.refused("open_session", { version: "12" }), "400", "12", majorVersion("chrome"));
  assert.equal(await agent.script("return window.mark"), 1);
});

test("local.max_browsers bounds the browsers, and ending one makes room", async () => {
  await using first = server.http();
  await using second = server.http();
  await using third = server.http();
  await Promise.all([first.open(), second.open()]);
  assertError(await third.refused("open_session", { headless: true }), "503", /local\.max_browsers|LOCAL_MAX_BROWSERS/);
  await first.call("end_browser");
  await third.open();
});

test("a remembered value that is now refused says how to clear it, on an open and on a reopen", async () => {
  await using onGrid = await Server.start({ target: "grid" });
  const { workspace } = await onGrid
    .http()
    .open({ capabilities: { "goog:chromeOptions": { args: [`--disk-cache-dir=${scratch("cache")}`] } } });
  await using local = await twin(onGrid, {}, false);
  await using agent = local.http({ workspace });
  for (const tool of ["outline", "open_session"]) {
    assertError(await agent.refused(tool), "400", "--disk-cache-dir", "open_session(capabilities={})");
  }
  await agent.open({ capabilities: {} });
});
