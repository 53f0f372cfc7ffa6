import type { Transport } from "@modelcontextprotocol/client";
import { LAUNCHER, LAUNCHER_ENV, PEERS, VIEWPORT } from "./browser.ts";
import { McpContender, onLine, type Wanted } from "./contender.ts";

const pageId = 1;

export class DevTools extends McpContender {
  readonly name = "DevTools MCP";

  protected transport(): Transport {
    const browser = ["--headless", "--isolated", "--executablePath", LAUNCHER, "--viewport", VIEWPORT];
    const offline = ["--no-usage-statistics", "--no-performance-crux"];
    const env = { ...LAUNCHER_ENV, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" };
    return this.stdio(process.execPath, [`${PEERS}/.bin/chrome-devtools-mcp`, ...browser, ...offline], env);
  }

  launch(url: string): Promise<string> {
    return this.navigate(url);
  }
  /** It has no tool for this: its browser ends when the server does. */
  async close(): Promise<void> {}
  navigate(url: string): Promise<string> {
    return this.call("navigate_page", { pageId, url });
  }
  outline(): Promise<string> {
    return this.call("take_snapshot", { pageId });
  }
  click(uid: string, includeSnapshot = false): Promise<string> {
    return this.call("click", { pageId, uid, includeSnapshot });
  }
  fill(uid: string, value: string): Promise<string> {
    return this.call("fill", { pageId, uid, value });
  }
  evaluate(expression: string): Promise<string> {
    return this.call("evaluate_script", { pageId, function: `() => ${expression}` });
  }
  async screenshot(): Promise<Buffer> {
    await this.call("take_screenshot", { pageId });
    return this.image;
  }
  /** A snapshot is much quicker than its scripts, which wait for the page to be still. */
  read(): Promise<string> {
    return this.outline();
  }
  handle(reply: string, wanted: Wanted): string | undefined {
    return onLine(reply, wanted, /uid=(\w+)/);
  }

  override async submit(fields: [string, string][], button: string): Promise<string> {
    await this.call("fill_form", { pageId, elements: fields.map(([uid, value]) => ({ uid, value })) });
    return this.click(button, fields.length > 1);
  }
}
