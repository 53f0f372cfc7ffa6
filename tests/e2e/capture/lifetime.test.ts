import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { type BinaryTarget, type Json, secretsFolder, Server, Site, until } from "../../support/index.ts";
import { finished, Puppet, read, texts } from "./helpers.ts";

const site = await kept(Site.start());
const start = (env = {}): Promise<Server> => Server.start({ target: "grid", env: { REAPER_INTERVAL: "1", ...env } });

const blobsOf = (server: Server): string => path.join((server.target as BinaryTarget).env.DATA_DIR ?? "", "blobs");

/** The contents of each blob that capture has stored. */
function stored(server: Server): string[] {
  const blobs = blobsOf(server);
  const files = readdirSync(blobs, { recursive: true, encoding: "utf8" }).filter((file) =>
    /^capture\/.*json$/.test(file),
  );
  return files.map((file) => readFileSync(path.join(blobs, file), "utf8"));
}

describe("a capture's life", { concurrency: true }, () => {
  test("a chatty page is reaped, a reopen captures again, and a later open does not", async () => {
    await using server = await start({ SESSION_IDLE_TIMEOUT: "3" });
    const agent = server.http();
    const page = site.page(`<script>console.error("loaded"); setInterval(() => console.log("chat"), 200)</script>`);
    await agent.open({ capture: true, url: page.url });
    const { id } = await finished(agent, page.url);
    await until("the reaper's end of it", async () => !(await read(agent, "console")).capturing);

    const { error } = await agent.refused("network_body", { id });
    assert.match(error, /the one that made it has ended.*opened again/);
    const again = await read(agent, "console?level=error");
    assert.deepEqual([texts(again), again.gaps], [["loaded", "loaded"], []]);

    assert.equal((await agent.open()).capture, false);
    const later = await read(agent, "console?level=error");
    assert.deepEqual([later.total, later.capturing], [2, false]);
  });

  test("entries go capture.ttl after their browser, from the store too", async () => {
    await using server = await start({ CAPTURE_TTL: "2" });
    const agent = server.http();
    await agent.open({ capture: true, url: site.page(`<script>console.log("kept")</script>`).url });
    const { at } = (await read(agent, "console")).entries[0];
    await until("more than capture.ttl to pass", () => Date.now() / 1000 > at + 3);
    assert.deepEqual(texts(await read(agent, "console")), ["kept"]);
    await agent.call("end_browser");
    const folder = path.join(blobsOf(server), "capture", agent.workspace);
    await until("the blobs' removal", () => readdirSync(folder).length === 0);
    assert.deepEqual((await read(agent, "console")).entries, []);
  });

  test("a cut socket is a gap in the listing, and capture goes on", async () => {
    await using server = await start();
    const [agent, puppet] = [server.http(), new Puppet(site)];
    await agent.open({ capture: true, url: puppet.page.url });
    await puppet.run(`console.log("before")`);
    await read(agent, "console");
    {
      using _ = server.proxy.inject(/^UPGRADE/, "refuse");
      server.proxy.dropSockets();
      await puppet.run(`await fetch("/unheard")`);
    }
    await until("the gap's end", async () => (await read(agent, "network")).gaps[0]?.to);
    await puppet.run(`console.log("after")`);
    const { entries, gaps } = await read(agent, "console");
    assert.deepEqual([texts({ entries }), gaps.length], [["after", "before"], 1]);
    assert.ok(entries[1].at <= gaps[0].from && gaps[0].to <= entries[0].at, JSON.stringify({ entries, gaps }));

    const admin = await server.request("GET", `/admin/workspaces/${agent.workspace}/console`);
    assert.deepEqual([texts(admin.json), (await server.row(agent.workspace)).capture], [["after", "before"], true]);
    assert.equal(stored(server).length, 2);
    assert.ok((await server.request("DELETE", `/admin/workspaces/${agent.workspace}`)).ok);
    assert.deepEqual([stored(server), (await read(agent, "console")).entries], [[], []]);
    await until("the monitor's socket to close", () => server.proxy.openSockets === 0);
  });

  test("a typed secret is in nothing that is stored or served", async () => {
    const value = "p@ss word/é-planted";
    const SECRETS_DIRS = secretsFolder({ shop: { pin: value, _allowed_urls: site.origin } });
    await using server = await start({ SECRETS_DIRS });
    const agent = server.http();
    const echo = site.page((visit, response) => response.end(visit.body));
    const form = site.page(`<input onchange="
      console.log(this.value, { pin: this.value }); console.log('.'.repeat(1990) + this.value);
      fetch('${echo.url}?' + encodeURIComponent(this.value), { method: 'POST', body: this.value, headers: { 'x-pin': encodeURIComponent(this.value) } })
        .then((reply) => reply.text()).then(() => report('sent'))">`);
    await agent.open({ capture: true, url: form.url });
    await agent.call("write", { selector: "input", secret: { name: "shop", key: "pin" }, submit: true });
    await form.reported();

    const { id } = await finished(agent, `${echo.url}?[secret:shop/pin]`);
    assert.equal((await agent.call("network_body", { id })).text, "[secret:shop/pin]");
    assert.equal(texts(await read(agent, "console"))[1], '[secret:shop/pin] {pin: "[secret:shop/pin]"}');
    const all: Json[] = [await read(agent, "network.har"), ...stored(server)];
    assert.doesNotMatch(JSON.stringify(all), /planted|p@ss/);
  });
});
