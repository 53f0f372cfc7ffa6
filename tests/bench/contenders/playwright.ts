import type { Transport } from "@modelcontextprotocol/client";
import { LAUNCHER, LAUNCHER_ENV, PEERS, VIEWPORT } from "./browser.ts";
import { McpContender, onLine, type Wanted } from "./contender.ts";

export class Playwright extends McpContender {
  readonly name: string;
  readonly #args: string[];

  constructor(settle: boolean) {
    super();
    this.name = settle ? "Playwright MCP" : "Playwright MCP, settle 0";
    this.#args = settle ? [] : ["--timeout-settle", "0"];
  }

  protected transport(): Transport {
    const browser = ["--headless", "--isolated", "--executable-path", LAUNCHER, "--viewport-size", VIEWPORT];
    return this.stdio(process.execPath, [`${PEERS}/@playwright/mcp/cli.js`, ...browser, ...this.#args], LAUNCHER_ENV);
  }

  launch(url: string): Promise<string> {
    return this.navigate(url);
  }
  close(): Promise<string> {
    return this.call("browser_close");
  }
  navigate(url: string): Promise<string> {
    return this.call("browser_navigate", { url });
  }
  outline(): Promise<string> {
    return this.call("browser_snapshot");
  }
  click(target: string): Promise<string> {
    return this.call("browser_click", { target });
  }
  fill(target: string, text: string): Promise<string> {
    return this.call("browser_type", { target, text });
  }
  async evaluate(expression: string): Promise<string> {
    // The reply goes on to echo the script, where a check could find what it was looking for.
    return (await this.call("browser_evaluate", { function: `() => ${expression}` })).split("### Ran")[0];
  }
  async screenshot(): Promise<Buffer> {
    await this.call("browser_take_screenshot", { scale: "css" });
    return this.image;
  }
  read(target: string): Promise<string> {
    return this.call("browser_snapshot", { target });
  }
  handle(reply: string, wanted: Wanted): string | undefined {
    return onLine(reply, wanted, /\[ref=(\w+)\]/);
  }

  override async submit(fields: [string, string][]): Promise<string> {
    for (const [target, text] of fields.slice(0, -1)) await this.fill(target, text);
    const [target, text] = fields[fields.length - 1];
    return this.call("browser_type", { target, text, submit: true });
  }
}
