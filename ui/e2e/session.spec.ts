import { majorVersion, Server } from "../../tests/support/index.ts";
import { openRecords } from "../../tests/support/records.ts";
import { button, card, expect, expectAccessible, fact, pills, tab, test, visit } from "./fixtures.ts";

const LOCAL_TIME = String.raw`\d+ \w+ \d{4}, \d\d:\d\d:\d\d`;

test("the list leads to a live Session tab, which follows End, a reopen and the caller's end", async ({
  page,
  server,
  site,
}) => {
  const version = majorVersion("chrome");
  const agent = server.http({ workspace: "library", query: { width: "1000", height: "700" } });
  const capabilities = { "team:pool": { size: 2 }, "goog:chromeOptions": { args: ["--lang=de"] } };
  await agent.open({ headless: false, version, capabilities, url: site.page("<title>Loans</title>").url });
  const [asked, ran] = [card(page, "Workspace"), card(page, "Grid session")];

  await test.step("the list", async () => {
    await visit(page, server);
    const row = page.getByRole("row", { name: "library" });
    await expect(row.getByRole("cell")).toHaveText([
      "library",
      "live",
      /Loans/,
      `chrome ${version}`,
      /now|ago/,
    ]);
    await expectAccessible(page);
    await page.keyboard.type("/nothing");
    await expect(page.getByRole("heading", { name: "No workspace matches" })).toBeVisible();
    await page.getByRole("searchbox").fill("BRAR");
    await row.getByRole("link").press("Enter");
  });

  await test.step("live", async () => {
    await expect(tab(page, "Session")).toHaveAttribute("aria-current", "page");
    await expect(asked.getByRole("term")).toHaveText(["Browser", "Window", "Capture"]);
    await expect(fact(asked, "Browser")).toHaveText(
      new RegExp(`chrome · ${version}\\s*browser: config\\s*version: caller`),
    );
    await expect(fact(asked, "Window")).toHaveText("1000 × 700 client");
    await expect(ran.getByRole("term")).toHaveText([
      "Browser",
      "ID",
      "Node",
      "Started",
      "Idle timeout",
      "Live view",
    ]);
    await expect(ran.getByRole("definition")).toHaveText([
      new RegExp(`chrome · ${version}\\.\\d`),
      `${server.sessionIds().at(-1)}`,
      "test-node",
      new RegExp(LOCAL_TIME),
      "300 s",
      "yes",
    ]);
  });

  await test.step("capabilities", async () => {
    const sent = server.asked().at(-1);
    const entries = page.getByRole("list", { name: "Capabilities" }).getByRole("listitem");
    await expect(entries).toHaveCount(0);
    await page.getByText(`Capabilities ${Object.keys(sent).length}`).press("Enter");
    await expect(entries.locator("> :first-child")).toHaveText(Object.keys(sent));
    await expect(entries.filter({ hasText: "team:pool" })).toHaveText('team:pool {"size":2} raw');

    const vendor = entries.filter({ hasText: "goog:chromeOptions" });
    await expect(vendor.locator(".pill")).toHaveText(["flow", "config", "raw"]);
    await expect(vendor.getByText("--lang=de")).toBeHidden();
    await vendor.getByText(`args ${sent["goog:chromeOptions"].args.length} · prefs 4`).click();
    await expect(vendor.getByText("--lang=de")).toBeVisible();
    await expectAccessible(page);
  });

  await test.step("ended by the admin, who is asked first", async () => {
    await button(page, "End").click();
    await expectAccessible(page);
    await page.keyboard.press("Escape");
    await expect(button(page, "End")).toBeFocused();
    expect((await agent.current()).live).toBe(true);

    await button(page, "End").click();
    await button(page, "End browser").click();
    await expect(fact(ran, "Ended")).toHaveText(new RegExp(`${LOCAL_TIME} · ended by the admin`));
    await expect(asked.getByRole("term")).toHaveText(["Browser", "Window"]);
    await expect(button(page, "End")).toBeDisabled();
    expect(await server.grid.sessions()).not.toContain(server.sessionIds().at(-1));
  });

  await test.step("headless, then ended by the caller", async () => {
    await agent.open({ headless: true, version: "latest" });
    await expect(fact(asked, "Headless")).toHaveText("on caller");
    await expect(fact(asked, "Browser")).toContainText("chrome · latest");
    await expect(fact(ran, "Live view")).toHaveText("yes");
    await agent.call("end_browser");
    await expect(fact(ran, "Ended")).toContainText("· ended by the caller");
    await expect(fact(asked, "Headless")).toHaveText("on caller");
  });

  await test.step("a record with no sent, ran or ended", async () => {
    using records = openRecords(server);
    records.exec(
      `UPDATE items SET body = json_remove(body, '$.sent', '$.ran', '$.ended') WHERE partition = 'ws#library'`,
    );
    await expect(page.getByText("Capabilities 0")).toBeVisible();
    await expect(ran.getByRole("term")).toHaveText(["Browser", "ID", "Node", "Started", "Idle timeout"]);
  });

  await test.step("a damaged record can still be deleted", async () => {
    using records = openRecords(server);
    records.exec(`UPDATE items SET body = '{' WHERE partition = 'ws#library' AND sort = 'state'`);
    await expect(ran).toBeHidden();
    await button(page, "Delete").click();
    await button(page, "Delete workspace").click();
    await expect(page.getByRole("heading", { name: "Workspaces" })).toBeVisible();
    await page.goBack();
    await expect(page.getByRole("heading", { name: "No such workspace" })).toBeVisible();
  });
});

test("a browser that the Grid lost shows the Grid's timeout, and is unknown while the Grid is down", async ({
  page,
  server,
}) => {
  await server.http({ workspace: "lost" }).open();
  {
    using _down = server.proxy.inject(/^GET \/status/, "refuse");
    await visit(page, server, "/workspaces/lost");
    await expect(pills(page)).toHaveText(["unknown", "headless"]);
    await expect(card(page, "Grid session").getByRole("term").last()).toHaveText("Idle timeout");
  }
  await server.grid.quit(`${server.sessionIds().at(-1)}`);
  await expect(fact(card(page, "Grid session"), "Ended")).toHaveText("reaped after 300 s idle");
});

test("a browser that our reaper took shows our own figure", async ({ page }) => {
  await using server = await Server.start({
    target: "grid",
    env: { SESSION_IDLE_TIMEOUT: "1", REAPER_INTERVAL: "1" },
  });
  await server.http({ workspace: "idle" }).open();
  await visit(page, server, "/workspaces/idle");
  await expect(fact(card(page, "Grid session"), "Ended")).toHaveText("reaped after 1 s idle");
  await expect(pills(page).first()).toHaveText("reaped");
});

test("the tab waits for its row, and one that never opened has no Grid session", async ({ page, server }) => {
  const capabilities = { "goog:chromeOptions": { nonsense: true } };
  await server.http({ workspace: "refused" }).refused("open_session", { capabilities });

  const arrival = Promise.withResolvers<undefined>();
  await page.route("**/admin/workspaces/refused", (route) => arrival.promise.then(() => route.continue()));
  await visit(page, server, "/workspaces/refused");
  await expect(page.getByRole("status", { name: "Loading the workspace" })).toBeVisible();
  await expect(card(page, "Workspace")).toBeHidden();
  arrival.resolve(undefined);

  await expect(pills(page)).toHaveText(["no browser"]);
  await expect(card(page, "Workspace")).toBeVisible();
  await expect(card(page, "Grid session")).toBeHidden();
  await tab(page, "Activity").click();
  await expect(page.getByRole("row", { name: "open_session" })).toContainText("node_refused");
});

test("the All view lists a workspace that holds only a flow", async ({ page, server }) => {
  const yaml = "description: Look\nsteps: [{tool: outline}]";
  await server.http({ workspace: "only-flows" }).call("save_flow", { name: "look", yaml });
  await visit(page, server);
  await page.getByRole("searchbox").fill("only-flows");
  await expect(page.getByRole("heading", { name: "No workspace matches" })).toBeVisible();
  await button(page, "All").click();
  await expect(pills(page.getByRole("row", { name: "only-flows" }))).toHaveText(["no browser"]);
  await expectAccessible(page);
});
