import type { Page } from "@playwright/test";
import { Server, startGrid } from "../../tests/support/index.ts";
import { button, card, expect, expectAccessible, fact, pills, tab, test, visit } from "./fixtures.ts";

const picture = (page: Page) => page.getByRole("img", { name: "The browser's current tab" });

test("the three reasons for no live view come in order, and live.any_node lifts the last", async ({
  page,
}) => {
  await using grid = await startGrid({ slots: 1, stereotype: { "se:vncEnabled": false } });
  await using server = await Server.start({ target: "grid", grid });
  const agent = server.http({ workspace: "unwatched" });

  async function expectReason(label: string, error: string): Promise<void> {
    await expect(tab(page, `no live view · ${label}`)).toBeVisible();
    await expect(page.getByRole("heading", { name: "No live view" })).toBeVisible();
    for (const [method, route] of [
      ["GET", "live"],
      ["POST", "control?viewer=me"],
    ]) {
      const { status, json } = await server.request(method, `/admin/workspaces/unwatched/${route}`);
      expect([status, json.error]).toEqual([404, error]);
    }
  }

  // Each state also has every later reason.
  await agent.open({ headless: true });
  await visit(page, server, "/workspaces/unwatched/live");
  await expectReason("headless", "this browser is headless: it has no live view");
  expect((await agent.refused("await_control", { message: "Help" })).error).toContain("headless");
  await agent.call("end_browser");
  await expectReason("no browser", "this workspace has no browser open");
  await agent.open({ headless: false });
  await expectReason("this Grid has no VNC", "this browser has no live view");
  await expectAccessible(page);
  await tab(page, "Session").click();
  await expect(fact(card(page, "Grid session"), "Live view")).toHaveText("no");

  await server.target.restart({ LIVE_ANY_NODE: "true" });
  await visit(page, server, "/workspaces/unwatched/live");
  await expect(picture(page)).toBeVisible();
});

for (const target of ["grid", "functions"]) {
  test(`an agent asks for help, and an operator types and hands back (${target})`, async ({
    page,
    site,
    server: binary,
  }) => {
    await using server = await Server.start({ target });
    if (target === "functions") {
      // What CloudFront does: the site's own files, on the API's origin.
      await page.route(
        (url) => !url.pathname.startsWith("/admin/"),
        async (route) =>
          route.fulfill({
            response: await route.fetch({ url: binary.url + new URL(route.request().url()).pathname }),
          }),
      );
    }
    const inside = site.page("<h1>Welcome</h1><button onclick='report(1)'>Go on</button>");
    const gate = site.page(`<form action="${inside.url}">
      <input name=code style="position:fixed;left:70%;top:70%;width:10%;height:10%">
      <button type=button onclick="report('agent')">Skip</button></form>`);
    const agent = await server.mcp({ workspace: "stuck" });
    await agent.open({ headless: false, url: gate.url, width: 1400, height: 900 });
    const waiting = (async () => {
      for (;;) {
        const answer = await agent.call("await_control", { message: "Please <b>enter</b> the code" });
        if (answer.handed_back) return answer;
      }
    })();

    await visit(page, server);
    await expect(pills(page.getByRole("row", { name: "stuck" }))).toHaveText(["live", "asking for help"]);
    await expect(page.getByText("Please <b>enter</b> the code")).toBeVisible();
    await page.getByRole("link", { name: "Open live view" }).click();
    await expect(picture(page)).toBeVisible();
    await button(page, "Take control").click();
    await expect(page.getByText("you have control")).toBeVisible();
    if (target === "grid") await expectAccessible(page);

    const refusal = await server
      .http({ workspace: "stuck" })
      .refused("interact", { action: "click", selector: "button" });
    expect(refusal).toMatchObject({ status: 409, error: expect.stringContaining("await_control") });

    // The picture is smaller than the page, so this lands only if the point is scaled.
    const screen = page.getByRole("textbox", { name: "The page under your control" });
    const { width = 0, height = 0 } = (await screen.boundingBox()) ?? {};
    await screen.click({ position: { x: width * 0.75, y: height * 0.75 } });
    await page.keyboard.type("Ab 12x");
    await page.keyboard.press("Backspace");
    await page.keyboard.insertText("-pasted é");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("region", { name: "Live view" })).toContainText(inside.url);
    expect(inside.visits.map(({ url }) => url.searchParams.get("code"))).toEqual(["Ab 12-pasted é"]);

    await page.keyboard.press("Shift+Escape");
    await button(page, "Hand back").and(page.locator(":focus")).press("Enter");
    expect(await waiting).toEqual({ handed_back: true, visited: [gate.url, inside.visits[0].url.href] });
    await expect(pills(page)).toHaveText(["live"]);

    await agent.call("interact", { action: "click", selector: "button" });
    expect([gate.reports, await inside.reported()]).toEqual([[], [1]]);
  });
}

test("a page's dialog is answered by keyboard, and signing out hands back", async ({
  page,
  server,
  site,
}) => {
  const asking = site.page(`<body style="height:100vh" onclick="report(prompt('Code?'))">`);
  await using agent = server.http();
  await agent.open({ headless: false, url: asking.url });
  await visit(page, server, `/workspaces/${agent.workspace}/live`);
  await button(page, "Take control").click();
  await page.getByRole("textbox", { name: "The page under your control" }).click();
  await expect(page.getByLabel("Answer, if it asks for one")).toBeFocused();
  await page.keyboard.type("42\n");
  expect(await asking.reported()).toEqual(["42"]);

  await button(page, "Sign out").click();
  // Sooner than control would lapse by itself.
  await expect.poll(async () => (await server.row(agent.workspace)).control, { timeout: 20_000 }).toBeNull();
});
