import { defineConfig } from "@playwright/test";
import { browserBinary, QUIET_CHROME } from "../tests/support/programs.ts";

export default defineConfig({
  testDir: "e2e",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // These limits only turn a hang into a failure.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    locale: "en-GB",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: browserBinary("chrome"), args: QUIET_CHROME },
  },
});
