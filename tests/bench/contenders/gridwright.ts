import assert from "node:assert/strict";
import { StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import {
  type Args,
  BINARY,
  BinaryTarget,
  type BrowserName,
  type Env,
  testSettings,
  TOKENS,
} from "../../support/index.ts";
import { McpContender, onLine, type Wanted, WINDOW } from "./contender.ts";

export interface Setup {
  name?: string;
  browser?: BrowserName;
  /** MCP over HTTP in place of stdio. */
  http?: boolean;
  gridUrl?: string;
  env?: Env;
}

export class Gridwright extends McpContender {
  readonly name: string;
  readonly #setup: Setup;
  #server?: BinaryTarget;

  constructor(setup: Setup = {}) {
    super();
    this.name = setup.name ?? "gridwright";
    this.#setup = setup;
  }

  protected async transport(): Promise<Transport> {
    // Tests turn the spare browser off. The benchmark runs the product's default.
    const env = { ...testSettings(this.#setup.gridUrl), LOCAL_SPARE: undefined, ...this.#setup.env };
    if (!this.#setup.http) return this.stdio(BINARY, ["stdio", "--workspace", "bench"], env);
    this.#server = await new BinaryTarget(env).serve();
    this.pids.push(this.#server.child.process.pid);
    const requestInit = { headers: { authorization: `Bearer ${TOKENS.caller}` } };
    return new StreamableHTTPClientTransport(new URL(`${this.#server.url}/mcp?workspace=bench`), { requestInit });
  }

  launch(url: string, options: Args = {}): Promise<string> {
    return this.call("open_session", { url, browser: this.#setup.browser, headless: true, ...WINDOW, ...options });
  }
  close(): Promise<string> {
    return this.call("end_browser");
  }
  navigate(url: string): Promise<string> {
    return this.call("navigate", { url });
  }
  outline(): Promise<string> {
    return this.call("outline");
  }
  click(selector: string): Promise<string> {
    return this.call("interact", { action: "click", selector });
  }
  fill(selector: string, text: string): Promise<string> {
    return this.call("write", { selector, text });
  }
  evaluate(expression: string): Promise<string> {
    return this.call("execute_script", { script: `return ${expression}` });
  }
  async screenshot(): Promise<Buffer> {
    await this.call("screenshot");
    return this.image;
  }
  read(selector: string): Promise<string> {
    return this.call("extract", { selector });
  }
  handle(reply: string, wanted: Wanted): string | undefined {
    return onLine(reply, wanted, /\b(e\d+) /);
  }

  override async submit(fields: [string, string][]): Promise<string> {
    let reply = "";
    for (const args of writes(fields)) reply = await this.call("write", args);
    return reply;
  }

  override async stop(): Promise<void> {
    await super.stop();
    await this.#server?.stop();
  }
}

/** The same, with each page's steps sent as one `run_flow` call. */
export class BatchedGridwright extends Gridwright {
  constructor() {
    super({ name: "gridwright, batched" });
  }

  override submit(fields: [string, string][]): Promise<string> {
    return this.#run(writes(fields).map((args) => ({ tool: "write", args })));
  }

  override submitEach(field: string, texts: string[], _button: string, selector: string): Promise<string> {
    const steps = texts.map((text) => ({ tool: "write", args: writes([[field, text]])[0] }));
    return this.#run([...steps, { tool: "extract", return: true, args: { selector } }]);
  }

  async #run(steps: Args[]): Promise<string> {
    const report = await this.call("run_flow", { steps });
    assert.match(report, /"status":"ok"/);
    return report;
  }
}

function writes(fields: [string, string][]): Args[] {
  return fields.map(([selector, text], n) => ({ selector, text, submit: n === fields.length - 1 || undefined }));
}
