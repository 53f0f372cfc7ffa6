import { mkdirSync, writeFileSync } from "node:fs";
import { scratch, Server } from "../../tests/support/index.ts";
import { button, expect, expectAccessible, tab, test, visit } from "./fixtures.ts";

test("the Secrets page lists names, keys, origins and what to mend", async ({ page, server }) => {
  await visit(page, server, "/secrets");
  await expect(page.getByRole("heading", { name: "No secrets yet" })).toBeVisible();

  const folder = scratch("secrets");
  mkdirSync(`${folder}/shop`);
  const files = {
    pin: "hunter2",
    _description: "<b>Ours</b>",
    _allowed_urls: "https://shop.test\nshop.test",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(`${folder}/shop/${name}`, text);
  await using keeper = await Server.start({ target: "local", env: { SECRETS_DIRS: folder } });
  await visit(page, keeper, "/secrets");
  await expect(page.getByRole("row", { name: /shop/ }).getByRole("cell")).toHaveText([
    "shop <b>Ours</b>",
    "pin",
    /^https:\/\/shop\.test\s*mend line 2 of _allowed_urls is not an origin/,
  ]);
  expect(await page.content()).not.toContain("hunter2");
  await expectAccessible(page);
});

test("the Site data tab shows counts, and asks before it clears them", async ({ page, server, site }) => {
  await using agent = server.http();
  await agent.open({ url: site.page(`<script>document.cookie = "a=1"; localStorage.b = 2</script>`).url });
  await agent.call("save_site_data");
  await visit(page, server, `/workspaces/${agent.workspace}`);
  await tab(page, "Site data").click();
  const cells = page.getByRole("row", { name: /127\.0\.0\.1/ }).getByRole("cell");
  await expect(cells).toHaveText(["127.0.0.1", "1", "0", "1", "0"]);
  await expectAccessible(page);

  await button(page, "Clear site data").click();
  await button(page.getByRole("dialog").or(page.getByRole("alertdialog")), "Clear").click();
  await expect(page.getByRole("heading", { name: "No site data" })).toBeVisible();
  expect((await agent.request("GET", "/browser/site-data")).json.from).toBeNull();
});
