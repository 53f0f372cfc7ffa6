import { chmodSync, readFileSync } from "node:fs";
import type { Transport } from "@modelcontextprotocol/client";
import { LAUNCHER, LAUNCHER_ENV, PEERS } from "./browser.ts";
import { McpContender, onLine, type Wanted, WINDOW } from "./contender.ts";

// Its native binary, which is what its install script links in place of a Node wrapper.
const BINARY = `${PEERS}/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`;
chmodSync(BINARY, 0o755);

export class AgentBrowser extends McpContender {
  readonly name = "agent-browser";

  protected transport(): Transport {
    return this.stdio(BINARY, ["mcp"], {
      ...LAUNCHER_ENV,
      BENCH_FLAGS: `${LAUNCHER_ENV.BENCH_FLAGS} --window-size=${WINDOW.width},${WINDOW.height}`,
      AGENT_BROWSER_EXECUTABLE_PATH: LAUNCHER,
      AGENT_BROWSER_SOCKET_DIR: this.folder,
      AGENT_BROWSER_NO_VERSION_CHECK: "1",
      // Its daemon would otherwise outlive an interrupted run.
      AGENT_BROWSER_IDLE_TIMEOUT_MS: "300000",
    });
  }

  async launch(url: string): Promise<string> {
    const reply = await this.navigate(url);
    this.pids.push(Number(readFileSync(`${this.folder}/default.pid`, "utf8")));
    return reply;
  }
  close(): Promise<string> {
    return this.call("agent_browser_close");
  }
  navigate(url: string): Promise<string> {
    return this.call("agent_browser_open", { url });
  }
  outline(): Promise<string> {
    return this.call("agent_browser_snapshot");
  }
  click(selector: string): Promise<string> {
    return this.call("agent_browser_click", { selector });
  }
  fill(selector: string, text: string): Promise<string> {
    return this.call("agent_browser_fill", { selector, text });
  }
  evaluate(script: string): Promise<string> {
    return this.call("agent_browser_eval", { script });
  }
  async screenshot(): Promise<Buffer> {
    await this.call("agent_browser_screenshot");
    return this.image;
  }
  read(selector: string): Promise<string> {
    return this.call("agent_browser_get_text", { selector });
  }
  handle(reply: string, wanted: Wanted): string | undefined {
    const ref = onLine(reply, wanted, /ref=(e\d+)/);
    return ref && `@${ref}`;
  }
}
