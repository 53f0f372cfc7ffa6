import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { reaped, Server, Site, until } from "../../support/index.ts";
import { holdCall, twin } from "./helpers.ts";

const IDLE = 5;
const HASTY = { REAPER_INTERVAL: "1", SESSION_IDLE_TIMEOUT: `${IDLE}` };
const site = await kept(Site.start());
const home = site.page("<title>Home</title>");

describe("the reaper", { concurrency: true }, () => {
  test("ends an idle browser, and spares one in a call and one that is not ours", async () => {
    await using server = await Server.start({ grid: true, env: HASTY });
    await using stranger = await Server.start({ grid: server.grid });
    await stranger.http().open();
    const [busy, idle] = [server.http(), server.http()];
    await busy.open({ url: home.url, script_timeout: 120 });
    const held = await holdCall(site, busy);
    await idle.open({ url: home.url });
    const [busyId] = server.sessionIds().slice(-2);

    await reaped(idle);
    await until("the slot to be free", async () => (await server.liveSessionIds()).length === 1);
    assert.deepEqual(await server.liveSessionIds(), [busyId]);
    held.release();
    assert.equal((await held.reply).json.result, "released");
    assert.deepEqual(server.proxy.seen(new RegExp(stranger.sessionIds()[0])), []);

    const row = await server.row(idle.workspace);
    assert.deepEqual([row.reaped.after, row.ended], [IDLE, null]);
    const outline = await idle.call("outline");
    assert.deepEqual([outline.reopened.cause, outline.title], ["reaped", "Home"]);
  });

  test("ends an idle browser on local drivers, though a dialog is up", async () => {
    await using server = await Server.start({ grid: false, env: HASTY });
    const agent = server.http();
    await agent.open({ url: site.page(`<title>Asking</title><button onclick="confirm('Sure?')">Go</button>`).url });
    await agent.call("interact", { action: "click", selector: "button" });
    await reaped(agent);
    const outline = await agent.call("outline");
    assert.deepEqual([outline.reopened.cause, outline.title], ["reaped", "Asking"]);
  });

  test("is harmless twice over", async () => {
    await using server = await Server.start({ target: "grid", env: HASTY });
    await using other = await twin(server, HASTY);
    const agent = server.http();
    await agent.open({ url: home.url });
    await reaped(agent);
    assert.equal((await agent.call("outline")).reopened.cause, "reaped");
    assert.equal((await other.http({ workspace: agent.workspace }).call("outline")).reopened, undefined);
    assert.equal(server.sessionIds().length + other.sessionIds().length, 2);
  });

  test("believes no failed or empty listing, but marks a browser that a good one lacks", async () => {
    await using server = await Server.start({ grid: true, env: { REAPER_INTERVAL: "1" } });
    const agent = server.http();
    await agent.open({ url: home.url });
    const listings = () => server.proxy.seen(/^GET \/status/).length;
    for (const fault of [
      "refuse",
      { status: 200, body: { value: { ready: false, message: "", nodes: [] } } },
    ] as const) {
      using outage = server.proxy.inject(/^GET \/status/, fault);
      const before = listings();
      await until("two sweeps", () => listings() >= before + 2);
    }
    assert.equal((await agent.call("outline")).reopened, undefined);

    await server.grid.quit(server.sessionIds()[0]);
    await until("the reaper to mark it", async () => {
      const { attached, reaped } = await server.row(agent.workspace);
      return attached === false || reaped;
    });
    assert.ok((await agent.call("outline")).reopened);
  });
});
