import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { Server, Site, TOKENS } from "../../tests/support/index.ts";

export { expect };

export const test = base.extend<object, { server: Server; site: Site }>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      await using server = await Server.start({ target: "grid" });
      await use(server);
    },
    { scope: "worker" },
  ],
  site: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      await using site = await Site.start();
      await use(site);
    },
    { scope: "worker" },
  ],
  // Every test also fails on a script error or a breach of the Content-Security-Policy.
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Signs in by the link that the server prints, and goes to a route. */
export async function visit(page: Page, server: Server, route = "/workspaces"): Promise<void> {
  await page.goto(`${server.url}/#token=${TOKENS.admin}`);
  await page.waitForURL(/#\/workspaces$/);
  await page.goto(`${server.url}/#${route}`);
}

/** Checks the page with axe in light and, on a narrow screen, in dark, where it must not scroll sideways. */
export async function expectAccessible(page: Page): Promise<void> {
  const violations = async (axe: AxeBuilder) =>
    (await axe.setLegacyMode().analyze()).violations.map(({ id, nodes }) => [
      id,
      nodes.map((node) => node.html),
    ]);
  expect(await violations(new AxeBuilder({ page }))).toEqual([]);

  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 375, height: 720 });
  const visual = ["color-contrast", "scrollable-region-focusable", "button-name"];
  expect(await violations(new AxeBuilder({ page }).withRules(visual))).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);

  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize({ width: 1280, height: 720 });
}

export function card(page: Page, title: "Workspace" | "Grid session"): Locator {
  return page.getByRole("region", { name: title, exact: true });
}

/** The value beside a label of a card, with its pills. */
export function fact(card: Locator, label: string): Locator {
  return card.locator(`dt:text-is("${label}") + dd`);
}

export function pills(scope: Page | Locator): Locator {
  return scope.getByRole("list", { name: "State" }).getByRole("listitem");
}

export function tab(page: Page, name: string): Locator {
  return page.getByRole("navigation", { name: "Workspace" }).getByRole("link", { name, exact: true });
}

export function button(scope: Page | Locator, name: string): Locator {
  return scope.getByRole("button", { name, exact: true });
}
