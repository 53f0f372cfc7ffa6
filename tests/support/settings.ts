import type { Env } from "./child.ts";
import { PLANTED, TOKENS } from "./leaks.ts";
import { browserBinary, driverBinary, QUIET_CHROME } from "./programs.ts";

/** The settings of every test server: on the Grid at `gridUrl`, or without one on local drivers. */
export function testSettings(gridUrl?: string): Env {
  const capabilities = { "test:access_key": PLANTED.config, "goog:chromeOptions": { args: QUIET_CHROME } };
  const tokens = { AUTH_TOKEN: TOKENS.caller, ADMIN_TOKEN: TOKENS.admin };
  if (gridUrl) {
    const GRID_URL = gridUrl.replace("://", `://tester:${PLANTED.grid}@`);
    return { ...tokens, GRID_URL, SESSION_CAPABILITIES: JSON.stringify(capabilities) };
  }
  return {
    ...tokens,
    // A spare would cost each test a launch that it does not use.
    LOCAL_SPARE: "false",
    LOCAL_CHROMEDRIVER: driverBinary("chrome"),
    LOCAL_GECKODRIVER: driverBinary("firefox"),
    SESSION_CAPABILITIES: JSON.stringify({
      ...capabilities,
      "moz:firefoxOptions": { binary: browserBinary("firefox") },
    }),
  };
}
