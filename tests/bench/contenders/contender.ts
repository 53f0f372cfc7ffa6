import assert from "node:assert/strict";
import { Client, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { type Args, type Env, isolated, Resource, scratch } from "../../support/index.ts";
import { descendants, processes } from "../../support/processes.ts";

export const WINDOW = { width: 1280, height: 720 };

/** An element as a person would name it, with a selector for the tools that hand out no refs. */
export interface Wanted {
  role: string;
  name: string;
  css: string;
}

/** A way to drive a browser. Each method returns the text that an agent would have to read. */
export abstract class Contender extends Resource {
  abstract readonly name: string;
  /** Every reply since the list was last emptied. */
  replies: string[] = [];

  /** Starts the server, up to its list of tools, and returns that list as JSON. */
  abstract start(): Promise<string>;
  /** Starts a browser and loads a page. */
  abstract launch(url: string): Promise<string>;
  abstract close(): Promise<unknown>;
  abstract navigate(url: string): Promise<string>;
  /** The tool's own account of the page. */
  abstract outline(): Promise<string>;
  abstract click(handle: string): Promise<string>;
  abstract fill(handle: string, text: string): Promise<string>;
  abstract evaluate(expression: string): Promise<string>;
  abstract screenshot(): Promise<Buffer>;
  /** An element's text, by the cheapest means. */
  abstract read(css: string): Promise<string>;
  /** How to name an element that this reply shows. */
  abstract handle(reply: string, wanted: Wanted): string | undefined;

  /** Fills a form's fields and sends it, in as few calls as the tool allows. */
  async submit(fields: [handle: string, text: string][], button: string): Promise<string> {
    for (const [handle, text] of fields) await this.fill(handle, text);
    return this.click(button);
  }

  /** Sends a one-field form once for each text, then reads `css`. */
  async submitEach(field: string, texts: string[], button: string, css: string): Promise<string> {
    for (const text of texts) await this.submit([[field, text]], button);
    return this.read(css);
  }

  /** Handles from the last reply if it shows them all, as an agent would take them; else from an outline. */
  async find(reply: string, ...wanted: Wanted[]): Promise<string[]> {
    const view = wanted.every((element) => this.handle(reply, element)) ? reply : await this.outline();
    return wanted.map(
      (element) => this.handle(view, element) ?? assert.fail(`no "${element.name}" in ${view.slice(0, 300)}`),
    );
  }

  /** The resident memory of the server's own processes, without its browser and driver. */
  megabytes(): number | undefined {
    return undefined;
  }
}

/** One that is an MCP server, driven by the official SDK's client. */
export abstract class McpContender extends Contender {
  protected readonly client = new Client({ name: "gridwright-bench", version: "1.0.0" });
  protected readonly folder = scratch("b");
  protected pids: (number | null | undefined)[] = [];
  /** The last reply's image. */
  protected image = Buffer.alloc(0);
  toolNames: string[] = [];

  protected abstract transport(): Transport | Promise<Transport>;

  async start(): Promise<string> {
    const transport = await this.transport();
    await this.client.connect(transport);
    const { tools } = await this.client.listTools();
    if (transport instanceof StdioClientTransport) this.pids.push(transport.pid);
    this.toolNames = tools.map(({ name }) => name);
    return JSON.stringify(tools);
  }

  async call(name: string, args: Args = {}): Promise<string> {
    // Not callTool, which would add the time to check a result against its schema for the tools that have one.
    const { content, isError } = await this.client.request({ method: "tools/call", params: { name, arguments: args } });
    const text = content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
    this.image = Buffer.from(content.find((block) => block.type === "image")?.data ?? "", "base64");
    this.replies.push(text);
    assert.ok(!isError, `${name}: ${text.slice(0, 500)}`);
    return text;
  }

  protected stdio(command: string, args: string[], settings: Env): Transport {
    const env = isolated({ HOME: this.folder, ...settings }) as Record<string, string>;
    return new StdioClientTransport({ command, args, env, cwd: this.folder, stderr: "ignore", maxBufferSize: 2 ** 28 });
  }

  override megabytes(): number {
    const all = processes();
    const family = this.pids.flatMap((root) => [...all.filter(({ pid }) => pid === root), ...descendants(root, all)]);
    const own = family.filter(({ command }) => !/chromedriver|crashpad|--user-data-dir|--type=/.test(command));
    return own.reduce((sum, { residentKb }) => sum + residentKb, 0) / 1024;
  }

  async stop(): Promise<void> {
    await this.close().catch(() => "It had no browser.");
    await this.client.close();
  }
}

/** What `pattern` captures on the first line that names the element. */
export function onLine(reply: string, { role, name }: Wanted, pattern: RegExp): string | undefined {
  const line = reply.split("\n").find((line) => line.includes(`${role} "${name}`));
  return line && pattern.exec(line)?.[1];
}
