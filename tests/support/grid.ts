import { writeFileSync } from "node:fs";
import path from "node:path";
import { Child } from "./child.ts";
import type { Json } from "./json.ts";
import {
  BROWSERS,
  type BrowserName,
  browserBinary,
  driverBinary,
  majorVersion,
  program,
  SELENIUM_JAR,
} from "./programs.ts";
import { freePort, Resource, scratch } from "./resource.ts";
import { until } from "./wait.ts";

export interface GridOptions {
  /** Slots for each browser. */
  slots?: number;
  /** Seconds that a request may wait in the queue. */
  queueTimeout?: number;
  /** Idle seconds after which the Grid ends a session. */
  sessionTimeout?: number;
  /** False gives a node with no display, where only headless browsers start. */
  display?: boolean;
  /** Laid over each slot's stereotype. */
  stereotype?: Record<string, Json>;
}

/** What a slot reports about its node, in the keys that docker-selenium uses. */
export const NODE = { "se:containerName": "test-node", "se:vncEnabled": true };

/** A real Selenium Grid 4 with Chrome and Firefox. */
export class Grid extends Resource {
  readonly url: string;
  readonly #children: Child[];

  constructor(url: string, children: Child[] = []) {
    super();
    this.url = url;
    this.#children = children;
  }

  async status(): Promise<Json> {
    const reply = await fetch(`${this.url}/status`);
    return ((await reply.json()) as Json).value;
  }

  /** The ids of the sessions that hold a slot, whoever opened them. */
  async sessions(): Promise<string[]> {
    const slots: Json[] = (await this.status()).nodes.flatMap((node: Json) => node.slots);
    return slots.flatMap((slot) => slot.session?.sessionId ?? []);
  }

  /** Ends a session behind its owner's back. */
  async quit(id: string): Promise<void> {
    await (await fetch(`${this.url}/session/${id}`, { method: "DELETE" })).arrayBuffer();
    // The listing lags behind the reply.
    await until("the Grid to drop the session", async () => !(await this.sessions()).includes(id));
  }

  async stop(): Promise<void> {
    for (const child of this.#children) child.killGroup();
    await Promise.all(this.#children.map((child) => child.exited));
  }
}

/** The Grid named by TEST_GRID_URL, which stopping leaves alone; else a new one. */
export async function sharedGrid(): Promise<Grid> {
  return process.env.TEST_GRID_URL ? new Grid(process.env.TEST_GRID_URL) : startGrid();
}

/** A Grid of the caller's own, for a test that needs other timeouts or nodes. */
export async function startGrid(options: GridOptions = {}): Promise<Grid> {
  const folder = scratch("grid");
  const port = await freePort();
  const config = path.join(folder, "grid.toml");
  writeFileSync(config, gridConfig(port, options));

  const screen = process.platform === "linux" && options.display !== false ? await startDisplay() : undefined;
  const quickStart = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", `-Djava.io.tmpdir=${folder}`];
  const java = new Child(program("java"), [...quickStart, "-jar", SELENIUM_JAR, "standalone", "--config", config], {
    env: {
      ...process.env,
      // As in Selenium's images. Without it Chrome can name no file outside ASCII.
      LC_ALL: "C.UTF-8",
      DISPLAY: screen?.display,
      WAYLAND_DISPLAY: undefined,
      TMPDIR: folder,
      SE_OFFLINE: "true",
      SE_AVOID_STATS: "true",
    },
  });
  const grid = new Grid(`http://127.0.0.1:${port}`, screen ? [java, screen.xvfb] : [java]);
  await java.until(
    "the Grid was ready",
    () =>
      grid.status().then(
        (status) => status.ready,
        () => false,
      ),
    120_000,
  );
  return grid;
}

export async function startDisplay(): Promise<{ xvfb: Child; display: string }> {
  const xvfb = new Child(program("Xvfb"), [
    "-displayfd",
    "1",
    "-screen",
    "0",
    "1920x1080x24",
    "-nolisten",
    "tcp",
    "-noreset",
  ]);
  return { xvfb, display: `:${await xvfb.until("it had a display", () => /^(\d+)\n/.exec(xvfb.stdout)?.[1])}` };
}

function gridConfig(port: number, options: GridOptions): string {
  const { slots = 8, queueTimeout = 120, sessionTimeout = 300 } = options;
  const driver = (browser: BrowserName): string => {
    const stereotype = {
      browserName: browser,
      browserVersion: `${majorVersion(browser)}.0`,
      [browser === "chrome" ? "goog:chromeOptions" : "moz:firefoxOptions"]: { binary: browserBinary(browser) },
      ...NODE,
      // The node insists on this beside se:vncEnabled. No test opens VNC.
      "se:noVncPort": port,
      ...options.stereotype,
    };
    return `
[[node.driver-configuration]]
display-name = "${browser}"
max-sessions = ${slots}
webdriver-executable = ${JSON.stringify(driverBinary(browser))}
stereotype = ${JSON.stringify(JSON.stringify(stereotype))}`;
  };
  return `
[server]
host = "127.0.0.1"
bind-host = true
port = ${port}

[logging]
tracing = false

[sessionqueue]
session-request-timeout = ${queueTimeout}
session-request-timeout-period = 1

[node]
detect-drivers = false
selenium-manager = false
enable-managed-downloads = true
override-max-sessions = true
max-sessions = ${slots * BROWSERS.length}
session-timeout = ${sessionTimeout}
${BROWSERS.map(driver).join("\n")}
`;
}
