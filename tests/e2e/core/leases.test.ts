// Leases last 15 s and a turn is awaited for 20 s, so the cases run together.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, type BinaryTarget, Server, Site, until } from "../../support/index.ts";
import { holdCall, twin } from "./helpers.ts";

const site = await kept(Site.start());
const blank = site.page("<title>Blank</title>");

describe("one call at a time", { concurrency: true }, () => {
  test("a lease is renewed: another call waits 20 s, then gets a 409 that names the tool", async () => {
    await using server = await Server.start();
    await using agent = server.http();
    await agent.open({ url: blank.url, script_timeout: 120 });
    const held = await holdCall(site, agent);
    const started = Date.now();
    const waiting = agent.refused("outline");

    // Resource reads take no turn.
    assert.equal((await agent.current()).live, true);
    assert.ok(
      (
        await (
          await server.mcp({ workspace: agent.workspace })
        ).attempt("read_resource", { uri: "workspace://current" })
      ).ok,
    );

    assertError(await waiting, "409", "execute_script");
    assert.ok(Date.now() - started > 19_000);
    const next = agent.script("return 'my turn'");
    held.release();
    assert.equal((await held.reply).json.result, "released");
    assert.equal(await next, "my turn");
  });

  test("whoever takes over a dead holder's lease says that its call's outcome is unknown, once", async () => {
    await using server = await Server.start({ grid: true });
    await using agent = server.http();
    await agent.open({ url: blank.url, script_timeout: 120 });
    const held = await holdCall(site, agent);
    await server.target.restart();
    held.release();
    assert.equal((await agent.call("outline")).previous_call, "unknown");
    assert.equal((await agent.call("outline")).previous_call, undefined);
    assert.deepEqual([held.runs(), server.sessionIds().length], [1, 1]);
  });

  test("a holder that lost its lease sends no input and writes nothing", async () => {
    await using frozen = await Server.start({ target: "grid" });
    await using other = await twin(frozen);
    const { process: holder } = (frozen.target as BinaryTarget).child;
    const agent = frozen.http();
    const successor = other.http({ workspace: agent.workspace });
    const page = site.page("<title>Before</title>");
    await agent.open({ url: page.url });

    const commands = frozen.proxy.seen(/^WS /).length;
    const click = agent.attempt("interact", { action: "click", selector: "#late", wait_timeout: 120 });
    await until("the click to be waiting", () => frozen.proxy.seen(/^WS /).length > commands);
    holder.kill("SIGSTOP");
    try {
      const script = `document.body.innerHTML = '<button id="late" onclick="report(1)">Late</button>'; location.hash = "after"`;
      assert.equal((await successor.call("execute_script", { script })).previous_call, "unknown");
    } finally {
      // What it sent while it held the lease was its right.
      frozen.proxy.exchanges.splice(commands);
      holder.kill("SIGCONT");
    }
    assert.equal((await click).ok, false);
    assert.deepEqual(frozen.proxy.seen(/^WS input\./), []);
    assert.deepEqual(page.reports, []);
    assert.equal((await successor.current()).url, `${page.url}#after`);
  });
});
