import { freePort, Server } from "../../tests/support/index.ts";
import { OidcProvider } from "../../tests/support/provider.ts";
import { button, expect, expectAccessible, test, visit } from "./fixtures.ts";

test("a key is made, shown once, works, and is revoked", async ({ page, server }) => {
  await visit(page, server, "/keys");
  await expect(page.getByRole("heading", { name: "No keys yet" })).toBeVisible();
  await button(page, "New key").click();
  await page.getByLabel("Name").fill("<b>billing</b>");
  await page.getByLabel("Workspaces").fill("billing, billing-*");
  await page.getByLabel("Default workspace").fill("other");
  await button(page, "Make the key").click();
  await expect(page.getByRole("alert")).toContainText("default_workspace");
  await expectAccessible(page);

  await page.getByLabel("Default workspace").fill("billing");
  await button(page, "Make the key").click();
  const token = await page.getByText(/^gwk_/).innerText();
  const current = () => server.request("GET", "/browser", { token });
  expect((await current()).json.workspace).toBe("billing");
  await button(page, "Done").click();
  await expect(page.getByRole("row", { name: "<b>billing</b>" })).toContainText("billing, billing-*");
  await expect(page.getByText(/gwk_/)).toHaveCount(0);
  await expectAccessible(page);

  await button(page, "Revoke <b>billing</b>").click();
  await button(page.getByRole("alertdialog"), "Revoke").click();
  await expect(page.getByRole("heading", { name: "No keys yet" })).toBeVisible();
  expect((await current()).status).toBe(401);
});

test("an operator signs in through the provider, and an agent's account does not", async ({ page }) => {
  await using server = await Server.start({ grid: false, env: { LISTEN: `127.0.0.1:${await freePort()}` } });
  await using provider = await OidcProvider.start(server.url);
  await server.target.restart(provider.env);
  const signIn = async (login: string) => {
    await page.context().clearCookies();
    await page.getByRole("button", { name: "Sign in with" }).click();
    await page.getByLabel("Login").fill(login);
    await button(page, "Continue").click();
  };

  await page.goto(`${server.url}/?state=forged&code=stolen`);
  await expect(page.getByRole("alert")).toContainText("not started in this tab");

  await page.goto(`${server.url}/#/settings`);
  await signIn("agent");
  await expect(page.getByRole("alert")).toContainText("none of the roles");
  await signIn("operator");
  await expect(page.getByRole("row", { name: "oidc.issuer" })).toContainText(provider.issuer);
  expect(page.url()).toBe(`${server.url}/#/settings`);
});
