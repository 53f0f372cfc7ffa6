import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { kept } from "../../support/hooks.ts";
import {
  BinaryTarget,
  BROWSERS,
  type HttpAgent,
  type Json,
  member,
  reaped,
  secretsFolder,
  Server,
  Site,
  until,
} from "../../support/index.ts";
import { assertNotStored, privateBlobs } from "../../support/stored.ts";
import { forbidTraces, MARK, PASSWORD, secret, summary, TRACES } from "./fixtures.ts";

const [shop, bank] = [await kept(Site.start()), await kept(Site.start({ host: "localhost" }))];
const HASTY = { REAPER_INTERVAL: "1", SESSION_IDLE_TIMEOUT: "4" };

/** Signs in to the bank in t1 and to the shop in t3, which is current, and leaves a dialog up. */
async function signInWithTabs(agent: HttpAgent, browser: string) {
  const [here, there] = [member(shop), member(bank)];
  await agent.open({ browser, url: there.signIn.url });
  await agent.call("navigate", { url: there.home.url });
  await agent.call("tab", { action: "open" });
  await agent.call("tab", { action: "open", url: here.signIn.url });
  await agent.call("tab", { action: "close", id: "t2" });
  await agent.call("execute_script", { url: `${here.home.url}?page=2#top`, script: "confirm('Still there?')" });
  return { here, there };
}

async function assertAwake(
  agent: HttpAgent,
  { here, there }: Awaited<ReturnType<typeof signInWithTabs>>,
): Promise<void> {
  const woken = await agent.call("outline");
  assert.deepEqual(
    [woken.reopened.cause, woken.url, woken.title, woken.tab, woken.opened],
    ["reaped", `${here.home.url}?page=2#top`, "cookie local session", "t3", undefined],
  );
  const { tabs } = await until("the other tab to load", async () => {
    const listed = await agent.call("tab", { action: "list" });
    return listed.tabs[0].title && listed;
  });
  assert.deepEqual(tabs.map(({ id, url, title }: Json) => [id, url, title])[0], ["t1", there.home.url, "cookie local"]);
  assert.equal(tabs.length, 2);
  assert.equal((await agent.call("interact", { action: "click", selector: "button" })).tab, "t3");
  assert.deepEqual([here.signIn.visits.length, there.signIn.visits.length], [1, 1]);
}

describe("hibernation", { concurrency: 3 }, () => {
  for (const browser of BROWSERS) {
    test(`a reaped ${browser} frees its slot and wakes signed in, on its page, with its tabs`, async () => {
      await using server = await Server.start({ grid: true, env: HASTY });
      const agent = server.http();
      const sites = await signInWithTabs(agent, browser);
      await reaped(agent);
      await until("the slot to be free", async () => (await server.liveSessionIds()).length === 0);
      const { from, tabs } = await summary(agent);
      assert.deepEqual([from, tabs], ["snapshot", 2]);
      await assertAwake(agent, sites);

      await agent.call("end_browser");
      assert.deepEqual([(await summary(agent)).from, await privateBlobs(server, agent.workspace)], [null, []]);
    });
  }

  test("a local browser is put away when the process stops, and wakes in the next", async () => {
    await using server = await Server.start({ grid: false });
    const { target } = server;
    assert.ok(target instanceof BinaryTarget);
    const agent = server.http();
    const sites = await signInWithTabs(agent, "chrome");
    await target.child.kill("SIGTERM");
    await target.restart();
    await assertAwake(agent, sites);
  });

  test("the newer of the snapshot and the saved data wins, and a failed snapshot loses neither", async () => {
    const SECRETS_DIRS = secretsFolder({ shop: { password: PASSWORD, _allowed_urls: shop.origin } });
    await using server = await Server.start({ grid: true, env: { ...HASTY, SECRETS_DIRS } });
    forbidTraces(server);
    const agent = server.http();
    const page = shop.page(
      `<form><input name="pw" type="password"></form><script>document.title = localStorage.version</script>`,
    );
    const setVersion = (version: string) => agent.script(`localStorage.version = "${version}"`);
    await agent.open({ url: page.url });
    await agent.call("write", { selector: "input", secret: secret(), submit: true });
    await setVersion("saved");
    await agent.call("save_site_data");
    {
      using _ = server.proxy.inject(/^WS storage.getCookies/, "refuse");
      await setVersion("lost");
      await reaped(agent);
    }
    const woken = await agent.call("outline");
    assert.deepEqual([woken.title, woken.url], ["saved", `${page.url}?pw=${MARK}`]);
    assert.equal(page.visits.at(-1)?.url.searchParams.get("pw"), PASSWORD);

    await setVersion("snapshot");
    await reaped(agent);
    assert.equal((await agent.open()).title, "snapshot");
    await assertNotStored(server, TRACES);
    await agent.call("end_browser");
    assert.equal((await agent.open()).title, "saved");
  });

  test("site data expires with the record", async () => {
    await using server = await Server.start({ grid: true, env: { REAPER_INTERVAL: "1", WORKSPACE_TTL: "4" } });
    const agent = server.http();
    await agent.open({ url: member(shop).signIn.url });
    await agent.call("save_site_data");
    assert.equal((await privateBlobs(server, agent.workspace)).length, 1);
    await agent.call("end_browser");
    await until("the blob to go", async () => (await privateBlobs(server, agent.workspace)).length === 0);
    assert.equal((await summary(agent)).from, null);
  });
});
