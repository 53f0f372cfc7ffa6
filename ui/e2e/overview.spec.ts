import { majorVersion, PLANTED } from "../../tests/support/index.ts";
import { button, expect, expectAccessible, test, visit } from "./fixtures.ts";

test("Settings shows each value with its source, and masks credentials", async ({ page, server }) => {
  await visit(page, server, "/settings");
  const cells = (key: string) =>
    page
      .getByRole("row")
      .filter({ has: page.getByText(key, { exact: true }) })
      .getByRole("cell");
  await expect(cells("grid.url")).toHaveText([/^grid.url/, /tester:\*\*\*@/, "GRID_URL", "env"]);
  await expect(cells("session.version")).toHaveText([/^session.version/, "—", "SESSION_VERSION", "default"]);
  await expect(cells("session.capabilities").nth(1)).toContainText('{"test:access_key":"***",');
  await expect(cells("admin.token").nth(1)).toHaveText("***");
  await expect(page.getByRole("main")).not.toContainText(PLANTED.grid);
  await expectAccessible(page);
});

test("the Grid page shows its nodes, says when it is down, and recovers", async ({ page, server }) => {
  {
    using _down = server.proxy.inject(/^GET \/status/, "refuse");
    await visit(page, server, "/grid");
    await expect(page.getByRole("alert")).toContainText("Could not load the Grid's state");
    await expectAccessible(page);
  }
  await button(page, "Try again").click();
  await expect(page.getByRole("table", { name: "Nodes" })).toContainText(`chrome ${majorVersion("chrome")}`);
  await expect(page.getByRole("definition")).toHaveText([/\d+ of 16/, "1 of 1", /\d+ waiting for a slot/]);
  await expectAccessible(page);
});
