// A real Grid with short timeouts and no display. The cases mostly wait, so they run together.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, BROWSERS, NEW_SESSION, Server, Site, startGrid, until } from "../../support/index.ts";

// The Grid takes no session timeout under 10 s, and its queue's clock also runs while a browser starts.
const [SESSION_TIMEOUT, QUEUE_TIMEOUT] = [10, 20];
const site = await kept(Site.start());
const grid = await kept(startGrid({ sessionTimeout: SESSION_TIMEOUT, queueTimeout: QUEUE_TIMEOUT, display: false }));

describe("a Grid with short timeouts", { concurrency: true }, () => {
  test("times out its queue", async () => {
    await using server = await Server.start({ grid });
    assertError(
      await server.http().refused("open_session", { version: "12" }),
      "503 no_node_took",
      "it asked for chrome 12",
      /troubleshooting/i,
    );
    assert.equal(server.proxy.seen(NEW_SESSION)[0].status, 500);
  });

  test("reaps a browser that is only looked at, and spares one that our reaper pings", async () => {
    await using pinging = await Server.start({ grid, env: { REAPER_INTERVAL: "1" } });
    await using silent = await Server.start({ grid, env: { REAPER_INTERVAL: "3600" } });
    const [spared, reaped] = [pinging.http(), silent.http()];
    const page = site.page("<title>Last page</title>");
    await spared.open({ url: page.url });
    await reaped.open({ url: page.url });
    assert.equal((await reaped.current()).grid_timeout, SESSION_TIMEOUT);

    await until("the Grid to reap", async () => (await reaped.current()).live === false, 90_000);
    const outline = await reaped.call("outline");
    assert.equal(outline.title, "Last page");
    assert.match(outline.reopened.cause, /^(reaped|lost)$/);
    assert.equal((await spared.call("outline")).reopened, undefined);
    assert.equal(pinging.sessionIds().length, 1);
  });

  const skip = process.platform !== "linux" && "only on Linux does a headful browser need an X display";
  for (const browser of BROWSERS) {
    test(`cannot start a headful ${browser}, and the error says that headless needs no display`, { skip }, async () => {
      await using server = await Server.start({ grid });
      assertError(
        await server.http().refused("open_session", { browser }),
        "503 node_failed",
        "headless=true",
        /display/,
      );
    });
  }
});
