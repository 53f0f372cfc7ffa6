import type { Transport } from "@modelcontextprotocol/client";
import { LAUNCHER, LAUNCHER_ENV, PEERS } from "./browser.ts";
import { McpContender, type Wanted, WINDOW } from "./contender.ts";

export class Selenium extends McpContender {
  readonly name = "mcp-selenium";

  protected transport(): Transport {
    const env = { ...LAUNCHER_ENV, SE_BROWSER_PATH: LAUNCHER, SE_OFFLINE: "true", SE_AVOID_STATS: "true" };
    return this.stdio(process.execPath, [`${PEERS}/.bin/mcp-selenium`], env);
  }

  async launch(url: string): Promise<string> {
    const options = { headless: true, arguments: [`--window-size=${WINDOW.width},${WINDOW.height}`] };
    await this.call("start_browser", { browser: "chrome", options });
    return this.navigate(url);
  }
  close(): Promise<string> {
    return this.call("close_session");
  }
  navigate(url: string): Promise<string> {
    return this.call("navigate", { url });
  }
  async outline(): Promise<string> {
    const [content] = (await this.client.readResource({ uri: "accessibility://current" })).contents;
    const text = "text" in content ? content.text : "";
    this.replies.push(text);
    return text;
  }
  click(value: string): Promise<string> {
    return this.call("interact", { action: "click", by: "css", value });
  }
  fill(value: string, text: string): Promise<string> {
    return this.call("send_keys", { by: "css", value, text });
  }
  evaluate(expression: string): Promise<string> {
    return this.call("execute_script", { script: `return ${expression}` });
  }
  async screenshot(): Promise<Buffer> {
    await this.call("take_screenshot");
    return this.image;
  }
  read(value: string): Promise<string> {
    return this.call("get_element_text", { by: "css", value });
  }
  /** It hands out no refs, so it is given the selector once a reply shows the element. */
  handle(reply: string, { name, css }: Wanted): string | undefined {
    return reply.includes(`"${name}"`) ? css : undefined;
  }

  /** A newline presses Enter, which saves the click. */
  override async submit(fields: [string, string][]): Promise<string> {
    let reply = "";
    for (const [n, [css, text]] of fields.entries())
      reply = await this.fill(css, n === fields.length - 1 ? `${text}\n` : text);
    return reply;
  }
}
