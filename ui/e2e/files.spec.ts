import { button, expect, expectAccessible, tab, test, visit } from "./fixtures.ts";

const MARKUP = `<img src=x onerror=alert(1)><script>alert(2)</script>`;

test("files can be viewed, kept and deleted, and a stranger's markup stays text", async ({
  page,
  server,
  site,
}) => {
  page.on("dialog", (dialog) =>
    expect.soft(dialog.message(), "no script of the page's may run").toBeUndefined(),
  );
  const escaped = MARKUP.replaceAll("<", "&lt;");
  const hostile = site.page(
    `<title>${escaped}</title><input><a download="${escaped}.html" href="data:text/html,${escaped}">Get</a>`,
  );
  const agent = server.http({ workspace: "papers" });
  await agent.open({ url: `${hostile.url}#${MARKUP}` });
  await agent.call("write", { selector: "input", text: "typed-in-private" });
  await agent.call("interact", { action: "click", selector: "a" });
  for (const filename of ["one.png", "two.png"]) await agent.call("screenshot", { filename });
  // A browser takes the angle brackets out of a download's name, but a caller's name keeps them.
  await agent.call("print", { format: "html", filename: "<img src=x onerror=alert(3)>.html" });
  const viewer = page.getByRole("dialog");
  const expectNoMarkup = () => expect(page.locator("body script, img[src=x], iframe")).toHaveCount(0);

  await test.step("the title and URL", async () => {
    await visit(page, server);
    await expect(page.getByRole("row", { name: "papers" })).toContainText(MARKUP);
    await expectNoMarkup();
    await page.getByRole("link", { name: "papers" }).click();
    await expect(page.getByText(MARKUP, { exact: true })).toBeVisible();
    await expect(page.getByText(`${hostile.url}#`)).toContainText("onerror=alert(1)");
    await expectNoMarkup();
  });

  await test.step("the viewer", async () => {
    await tab(page, "Files").click();
    await expect(page).toHaveURL(/#\/workspaces\/papers\/files$/);
    await page.getByRole("button", { name: "one.png" }).press("Enter");
    await expect(viewer.getByRole("img", { name: "one.png" })).toHaveJSProperty("complete", true);
    await expect(viewer.getByRole("img", { name: "one.png" })).not.toHaveJSProperty("naturalWidth", 0);
    await expectAccessible(page);
    await page.keyboard.press("ArrowRight");
    await expect(viewer.getByRole("heading")).toHaveText("two.png");
  });

  await test.step("keep and delete", async () => {
    await button(viewer, "Keep").click();
    await expect(viewer.getByRole("status")).toContainText("Kept as two.png");
    await button(viewer, "Previous file").click();
    await expect(button(viewer, "Keep")).toBeEnabled();
    await button(viewer, "Next file").click();
    await expect(button(viewer, "Keep")).toBeDisabled();
    await button(viewer, "Delete").click();
    await button(page, "Delete file").click();
    await expect(page.getByRole("list", { name: "Screenshots" }).getByRole("listitem")).toHaveText([
      /one.png/,
    ]);
    await expectAccessible(page);
    await button(page, "Kept").click();
    await expect(page.getByRole("list", { name: "Kept" }).getByRole("listitem")).toHaveText([/two.png/]);
    await button(page, "Recordings").click();
    await expect(page.getByRole("heading", { name: "Nothing in Recordings" })).toBeVisible();
  });

  await test.step("downloads", async () => {
    await button(page, "Downloads").click();
    await expect(page.getByText("<img src=x onerror=alert(3)>.html")).toBeVisible();
    await page.getByRole("button", { name: "onerror=alert(1)" }).click();
    await expect(viewer.locator("pre")).toHaveText(MARKUP);
    await expectNoMarkup();
    await page.keyboard.press("Escape");
  });

  await test.step("activity", async () => {
    await tab(page, "Activity").click();
    const calls = page.getByRole("table", { name: "Calls" });
    const tools = ["print", "screenshot", "screenshot", "interact", "write", "open_session"];
    await expect(calls.locator("td:first-child")).toHaveText(tools);
    await expect(calls.getByRole("row", { name: "write" })).toHaveText(/write\s*input\s*ok/);
    expect((await server.request("GET", "/admin/workspaces/papers/activity")).text).not.toContain(
      "typed-in-private",
    );
    await expectAccessible(page);
  });
  await agent.call("end_browser");
});
