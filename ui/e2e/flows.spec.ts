import { button, expect, expectAccessible, tab, test, visit } from "./fixtures.ts";

const FLOW = `description: <b>Look</b>\nsteps:\n- {tool: navigate, args: {url: "about:blank"}}\n`;

test("a flow is written with its errors in place, moved to global and deleted", async ({ page, server }) => {
  await using agent = server.http();
  await agent.open();
  const stored = async () => (await agent.request("GET", "/flows/look?format=yaml")).json;
  await visit(page, server, `/workspaces/${agent.workspace}`);
  await tab(page, "Flows").click();
  await expect(page.getByText("No flows yet")).toBeVisible();

  await page.getByRole("link", { name: "New flow" }).click();
  await page.getByLabel("Name", { exact: true }).fill("look");
  const source = page.getByLabel("The flow, in YAML");
  await source.fill(`${FLOW}- {tool: extrct}\ntimeout: 0\n`);
  const problems = page.getByRole("list", { name: "Problems" }).getByRole("button");
  await expect(problems).toHaveText([/Line 4, step 2\s+.*did you mean extract/, /Line 5\s+timeout must be/]);
  await expect(page.locator(".marked")).toHaveText(["- {tool: extrct}", "timeout: 0"]);
  await expectAccessible(page);
  await button(page, "Save").click();
  await expect(button(page, "Save")).toBeEnabled();
  expect((await stored()).code).toBe("not_found");

  await tab(page, "Session").click();
  await expect(source).toBeHidden();
  await page.goBack();
  await expect(source).toHaveValue(/extrct/);

  await page.getByLabel("Name", { exact: true }).fill("look");
  await source.fill(FLOW);
  await button(page, "Save").click();
  await page.waitForURL(/flows\/own\/look$/);
  expect(await stored()).toEqual({ name: "look", global: false, yaml: FLOW });

  await button(page, "Move to global").click();
  await button(page.getByRole("alertdialog"), "Move").click();
  await page.waitForURL(/flows\/global\/look$/);
  expect(await stored()).toEqual({ name: "look", global: true, yaml: FLOW });
  await button(page, "All flows").click();
  await expect(page.getByRole("row").last()).toContainText(/look\s*<b>Look<\/b>\s*global/);
  await expectAccessible(page);

  await page.getByRole("link", { name: "look" }).click();
  await button(page, "Delete flow").click();
  await button(page.getByRole("alertdialog"), "Delete").click();
  await expect(page.getByText("No flows yet")).toBeVisible();
});
