import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { type HttpAgent, member, Server, Site } from "../../support/index.ts";
import { assertNotStored, privateBlobs } from "../../support/stored.ts";
import { summary } from "./fixtures.ts";

const [shop, bank] = [await kept(Site.start()), await kept(Site.start({ host: "localhost" }))];
const server = await kept(Server.start());
const blanks = [shop, bank].map((site) => site.page("", "/.gridwright-site-data"));
const title = async (agent: HttpAgent, url: string): Promise<string> => (await agent.call("navigate", { url })).title;

describe("saved site data", { concurrency: true }, () => {
  for (const [from, to] of [
    ["chrome", "firefox"],
    ["firefox", "chrome"],
  ]) {
    test(`moves from ${from} to ${to}, without loading the sites`, async () => {
      const [here, there] = [member(shop), member(bank)];
      await using agent = server.http();
      // The bank is only passed through, as a single sign-on is.
      const hop = bank.page(`<iframe src="${there.signIn.url}" onload="location = '${here.signIn.url}'"></iframe>`);
      await agent.open({ browser: from, url: hop.url });
      await agent.call("assert", { script: `return location.href === "${here.signIn.url}"` });
      const { saved, ...fields } = await agent.call("save_site_data");
      assert.deepEqual(saved, {
        sites: ["127.0.0.1", "localhost"],
        cookies: 4,
        local_storage: 4,
        session_storage: 1,
        skipped: [],
      });
      assert.deepEqual(Object.keys(fields), ["url", "title"]);
      assert.equal((await agent.call("tab", { action: "list" })).tabs.length, 1);
      const counts = { cookies: 2, http_only: 1, local_storage: 2 };
      assert.deepEqual((await summary(agent)).sites, [
        { site: "127.0.0.1", ...counts, session_storage: 1 },
        { site: "localhost", ...counts, session_storage: 0 },
      ]);
      server.leaks.forbid("an HttpOnly cookie", here.id);
      await assertNotStored(server, [here.id]);

      await agent.call("end_browser");
      const opened = await agent.open({ browser: to, url: here.home.url });
      assert.deepEqual([opened.title, opened.page], ["cookie local session", undefined]);
      assert.equal(await title(agent, there.home.url), "cookie local");
      // An origin that this browser was only given, and a page that it did not start on.
      await agent.call("save_site_data");
      assert.equal((await agent.open({ browser: to, fresh: true })).url, "about:blank");
      assert.equal(await title(agent, there.home.url), "cookie local");
      assert.equal(await title(agent, here.home.url), "cookie local");
      for (let step = 0; step < 4; step++) await agent.attempt("navigate", { history: "back" });
      assert.deepEqual(
        [here.signIn, there.signIn, ...blanks].map((page) => page.visits.length),
        [1, 1, 0, 0],
      );
    });
  }

  test("is the workspace's own, passes an insecure browser by, and goes when asked", async () => {
    const { signIn, home } = member(shop);
    await using agent = server.http();
    await using other = server.http();
    await agent.open({ url: signIn.url });
    await agent.call("save_site_data");
    assert.equal((await other.open({ url: home.url })).title, "nobody");

    assert.equal((await agent.open({ url: home.url, insecure: true })).title, "nobody");
    assert.equal((await agent.refused("save_site_data")).code, "site_data_insecure");
    const away = shop.page((_, response) => void response.writeHead(302, { location: bank.page("Away").url }).end());
    await agent.open({ url: away.url, insecure: false });
    assert.equal(await title(agent, home.url), "cookie local");

    assert.equal((await agent.open({ restore_site_data: false })).title, "nobody");
    assert.deepEqual(
      [await summary(agent), await privateBlobs(server, agent.workspace)],
      [{ from: null, at: null, tabs: 0, sites: [] }, []],
    );

    for (const route of [`/admin/workspaces/${other.workspace}/site-data`, `/admin/workspaces/${other.workspace}`]) {
      for (let times = 0; times < 2; times++) await other.call("save_site_data", { url: signIn.url });
      assert.equal((await server.request("GET", `/admin/workspaces/${other.workspace}/site-data`)).json.from, "saved");
      assert.equal((await privateBlobs(server, other.workspace)).length, 1);
      assert.ok((await server.request("DELETE", route)).ok);
      assert.deepEqual([(await summary(other)).from, await privateBlobs(server, other.workspace)], [null, []]);
    }
  });

  test("keeps 5 MB and names what it skipped, and a site that signs out on arrival stays signed out", async () => {
    const large = (site: Site) => site.page(`<script>localStorage.big ??= "x".repeat(3e6)</script>`).url;
    const after = shop.page(`<script>document.title = localStorage.length</script>`);
    const signOut = shop.page(
      `<script>report(localStorage.big.length); localStorage.clear(); location = "${after.url}"</script>`,
    );
    await using agent = server.http();
    await agent.open({ url: large(bank) });
    const { saved } = await agent.call("save_site_data", { url: large(shop) });
    assert.deepEqual(saved.skipped, [`localStorage of ${bank.origin}: over the 5 MB limit`]);
    assert.equal((await agent.open({ url: signOut.url })).title, "0");
    assert.deepEqual(await signOut.reported(), [3e6]);
  });
});

test("names that differ only in case keep their site data in folders that differ on any disk", async () => {
  await using agent = server.http({ workspace: "Shop" });
  await agent.open({ url: member(shop).signIn.url });
  await agent.call("save_site_data");
  assert.equal((await privateBlobs(server, "!Shop")).length, 1);
});
