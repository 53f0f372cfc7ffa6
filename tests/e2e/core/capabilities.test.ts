import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { kept } from "../../support/hooks.ts";
import {
  assertError,
  type Json,
  majorVersion,
  NEW_SESSION,
  PLANTED,
  QUIET_CHROME,
  Server,
} from "../../support/index.ts";
import { wouldAsk } from "./helpers.ts";

const CONFIG = {
  "team:pool": "a",
  "test:access_key": PLANTED.config,
  "goog:chromeOptions": { args: QUIET_CHROME, prefs: { "intl.accept_languages": "de", "test.kept": 1 } },
};
const FLOW = { unhandledPromptBehavior: "ignore", "se:downloadsEnabled": true, webSocketUrl: true };
const server = await kept(Server.start({ grid: true, env: { SESSION_CAPABILITIES: JSON.stringify(CONFIG) } }));

/** Compares keys in order, then values. */
function assertSent(expected: object) {
  const asked = server.asked().at(-1);
  assert.deepEqual(Object.keys(asked), Object.keys(expected));
  assert.deepEqual(asked, expected);
}

describe("what reaches the Grid", () => {
  test("for Chrome, with raw capabilities over config's", async () => {
    await using agent = server.http();
    const opened = await agent.open({
      capabilities: {
        "team:zone": "z",
        "goog:chromeOptions": {
          args: ["--lang=fr", "--no-sandbox", "--disable-sync"],
          prefs: {
            "intl.accept_languages": "fr",
            credentials_enable_service: true,
            "profile.password_manager_enabled": false,
          },
        },
        "team:pool": "b",
        "cloud:token": PLANTED.raw,
      },
    });
    assertSent({
      browserName: "chrome",
      acceptInsecureCerts: false,
      "team:pool": "b",
      "test:access_key": PLANTED.config,
      "team:zone": "z",
      "cloud:token": PLANTED.raw,
      "goog:chromeOptions": {
        args: ["--no-sandbox", "--disable-dev-shm-usage", "--headless=new", ...QUIET_CHROME, "--lang=fr"],
        prefs: {
          "profile.default_content_setting_values.automatic_downloads": 1,
          credentials_enable_service: false,
          "profile.password_manager_enabled": false,
          "profile.password_manager_leak_detection": false,
          "intl.accept_languages": "fr",
          "test.kept": 1,
        },
      },
      ...FLOW,
    });
    assert.deepEqual(opened.ignored, ["goog:chromeOptions.prefs.credentials_enable_service"]);
    assert.equal(await agent.script("return navigator.languages[0]"), "fr");

    const { sent } = await server.row(agent.workspace);
    assert.deepEqual(
      sent.map(({ key, sources }: Json) => `${key} ${sources}`),
      [
        "browserName option",
        "acceptInsecureCerts option",
        "team:pool raw",
        "test:access_key config",
        "team:zone raw",
        "cloud:token raw",
        "goog:chromeOptions flow,option,config,raw",
        ...Object.keys(FLOW).map((key) => `${key} flow`),
      ],
    );
    const unmasked = sent.filter(({ key }: Json) => !/key|token|chromeOptions/.test(key));
    for (const { key, value } of unmasked) assert.deepEqual(value, server.asked().at(-1)[key]);
  });

  test("for Firefox of a version, with the other browser's block untouched", async () => {
    await using agent = server.http();
    const version = majorVersion("firefox");
    const opened = await agent.open({ browser: "firefox", version });
    assertSent({
      browserName: "firefox",
      browserVersion: version,
      acceptInsecureCerts: false,
      ...CONFIG,
      "moz:firefoxOptions": {
        args: ["-headless"],
        prefs: {
          "browser.download.folderList": 2,
          "browser.download.useDownloadDir": true,
          "browser.helperApps.neverAsk.saveToDisk": "application/pdf,image/png,application/octet-stream",
          "pdfjs.disabled": true,
          "signon.rememberSignons": false,
        },
      },
      ...FLOW,
    });
    assert.ok(!("ignored" in opened));
    assert.equal(opened.settings.version, version);
  });

  test("is alwaysMatch and nothing more, under the Grid's credentials", async () => {
    await wouldAsk(server, server.http());
    const { body, headers } = server.proxy.seen(NEW_SESSION).at(-1)!;
    // An empty firstMatch entry is the standard's default, and adds nothing.
    assert.deepEqual(JSON.parse(body), { capabilities: { alwaysMatch: server.asked().at(-1), firstMatch: [{}] } });
    assert.equal(headers.authorization, `Basic ${btoa(`tester:${PLANTED.grid}`)}`);
  });

  test("is the same for an object and for a JSON string of it", async () => {
    const capabilities = { "z:last": 1, "a:first": { nested: [true] } };
    const asked = await wouldAsk(server, server.http(), { capabilities });
    await wouldAsk(server, server.http(), { capabilities: JSON.stringify(capabilities) });
    assertSent(asked);
  });
});

describe("refusals", () => {
  async function assertRefused(capabilities: unknown, ...phrases: (string | RegExp)[]) {
    const before = server.asked().length;
    assertError(await server.http().refused("open_session", { capabilities }), "400", ...phrases);
    assert.equal(server.asked().length, before);
  }

  const remedies = {
    browserName: "use browser= instead",
    browserVersion: "use version= instead",
    acceptInsecureCerts: "use insecure=true or insecure=false instead",
    "se:recordVideo": "use record=true instead",
    "se:videoName": "use record=true instead",
    timeouts: "use page_load_timeout= and script_timeout= instead",
    unhandledPromptBehavior: /dialog/,
    "se:downloadsEnabled": /download/,
    webSocketUrl: /every action/,
  };
  for (const [key, remedy] of Object.entries(remedies)) {
    test(key, () => assertRefused({ [key]: PLANTED.raw }, `${key} cannot be sent in capabilities: `, remedy));
  }

  test("each spelling of headless, in either block", async () => {
    const rest = "cannot be sent in capabilities: use headless=true or headless=false instead";
    for (const block of ["goog:chromeOptions", "moz:firefoxOptions"]) {
      for (const arg of ["--headless", "-headless", "HEADLESS", "--headless=old"]) {
        await assertRefused({ [block]: { args: [arg] } }, `${block}.args ${arg} ${rest}`);
      }
    }
    await assertRefused(
      { "moz:firefoxOptions": { env: { MOZ_HEADLESS: "0" } } },
      `moz:firefoxOptions.env.MOZ_HEADLESS ${rest}`,
    );
  });

  test("a wrong shape", async () => {
    for (const block of ["goog:chromeOptions", "moz:firefoxOptions"]) {
      await assertRefused(
        { [block]: { args: PLANTED.raw } },
        `${block}.args in capabilities must be a list of strings`,
      );
      await assertRefused({ [block]: { args: [1] } }, `${block}.args in capabilities must be a list of strings`);
      await assertRefused({ [block]: { prefs: [PLANTED.raw] } }, `${block}.prefs in capabilities must be an object`);
      await assertRefused({ [block]: PLANTED.raw }, block, "object");
    }
  });

  test("anything but an object", async () => {
    for (const value of [[PLANTED.raw], 7, true, PLANTED.raw, "[1]", `{"proxy": "${PLANTED.raw}"`]) {
      await assertRefused(value, "capabilities must be an object");
    }
  });
});
