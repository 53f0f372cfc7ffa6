import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Env } from "../child.ts";
import { LeakCheck } from "../leaks.ts";
import { BINARY } from "../programs.ts";
import { testSettings } from "../settings.ts";
import { isolated } from "../targets/binary.ts";
import { type Era, McpAgent } from "./mcp.ts";

export interface StdioOptions {
  /** Without it the binary names the workspace after `cwd`. */
  workspace?: string;
  cwd?: string;
  env?: Env;
  era?: Era;
}

/** `gridwright stdio` on local drivers, with the SDK's client attached. */
export class StdioAgent extends McpAgent {
  readonly transport: StdioClientTransport;
  readonly env: Env;
  readonly #leaks: LeakCheck;
  #log = "";

  static start(options: StdioOptions = {}): Promise<StdioAgent> {
    const agent = new StdioAgent(options, new LeakCheck());
    return agent.connect(agent.transport);
  }

  private constructor({ workspace, cwd, env, era }: StdioOptions, leaks: LeakCheck) {
    super(workspace ?? "", leaks, era);
    this.#leaks = leaks;
    this.env = isolated({ ...testSettings(), ...env });
    const args = workspace ? ["stdio", "--workspace", workspace] : ["stdio"];
    this.transport = new StdioClientTransport({
      command: BINARY,
      args,
      cwd,
      env: this.env as Record<string, string>,
      stderr: "pipe",
    });
    this.transport.stderr?.on("data", (chunk) => (this.#log += chunk));
  }

  override async stop(): Promise<void> {
    await super.stop();
    this.#leaks.verify(this.#log);
  }
}
