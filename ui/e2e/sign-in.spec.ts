import { Server, TOKENS } from "../../tests/support/index.ts";
import { button, expect, expectAccessible, test, visit } from "./fixtures.ts";

test("only the admin's token signs in, by keyboard, to the page that was asked for", async ({
  page,
  server,
}) => {
  await page.goto(`${server.url}/#/settings`);
  await expect(page.getByLabel("Admin token")).toBeFocused();
  await page.keyboard.type(`${TOKENS.caller}\n`);
  await expect(page.getByRole("alert")).toContainText("not the admin token");
  await expectAccessible(page);

  await page.getByLabel("Admin token").fill(` ${TOKENS.admin} `);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Settings" })).toBeVisible();
  expect(await page.evaluate(() => localStorage.length)).toBe(0);

  await page.reload();
  await button(page, "Sign out").click();
  await page.reload();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});

test("a link's token leaves the address bar, and a stale one leads back to sign-in", async ({
  page,
  server,
}) => {
  await page.goto(`${server.url}/#token=stale`);
  await expect(page.getByRole("alert")).toContainText("does not accept the token");
  expect(page.url()).toBe(`${server.url}/#/workspaces`);
});

test("a new server, on local drivers, shows how to connect an agent and then its workspace", async ({
  page,
}) => {
  await using server = await Server.start({ grid: false });
  await visit(page, server);
  await expect(page.getByRole("heading", { name: "Connect your first agent" })).toBeVisible();
  await expect(page.locator("pre")).toContainText(`${server.url}/mcp?workspace=my-agent`);
  await expectAccessible(page);

  await server.http({ workspace: "my-agent" }).open({ headless: false });
  await page.getByRole("link", { name: "my-agent" }).click();
  await page.getByRole("link", { name: "Live", exact: true }).click();
  await expect(page.getByRole("img", { name: "The browser's current tab" })).toBeVisible();

  await page.getByRole("link", { name: "Grid" }).click();
  await expect(page.getByText("1 of 8")).toBeVisible();
});

test("the site is sent with a strict policy", async ({ server }) => {
  const policy = (await server.request("GET", "/", { token: null })).headers.get("content-security-policy");
  expect(policy).toContain("default-src 'none'; script-src 'self'; style-src 'self';");
  expect(policy).toContain("frame-ancestors 'none'");
  expect(policy).not.toContain("unsafe");
});
