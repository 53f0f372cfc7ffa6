import { Client, type Transport } from "@modelcontextprotocol/client";
import { tryParse } from "../json.ts";
import type { LeakCheck } from "../leaks.ts";
import { Agent, type Args, type Reply } from "./agent.ts";

/** The newest revision that has a handshake, and the first that has none. */
export const ERAS = ["2025-11-25", "2026-07-28"] as const;
export type Era = (typeof ERAS)[number];

/** The official MCP SDK's client. */
export class McpAgent extends Agent {
  readonly workspace: string;
  readonly client: Client;
  readonly #leaks: LeakCheck;

  constructor(workspace: string, leaks: LeakCheck, era: Era = ERAS[0]) {
    super();
    this.workspace = workspace;
    this.#leaks = leaks;
    const mode = era === ERAS[0] ? "legacy" : { pin: era };
    this.client = new Client({ name: "gridwright-tests", version: "1.0.0" }, { versionNegotiation: { mode } });
  }

  async connect(transport: Transport): Promise<this> {
    await this.client.connect(transport);
    return this;
  }

  async attempt(name: string, args: Args = {}, options?: Parameters<Client["callTool"]>[1]): Promise<Reply> {
    const result = await this.client.callTool({ name, arguments: args }, { timeout: 120_000, ...options });
    this.#leaks.inspect(result.isError ? "error" : "result", JSON.stringify(result));
    const texts = result.content.flatMap((block) => (block.type === "text" ? block.text : []));
    // Not enumerable, so that a test can still compare the JSON whole.
    const json = Object.defineProperties(tryParse(texts[0]) ?? {}, {
      block: { value: texts.slice(1).join("\n") },
      image: { value: result.content.find((block) => block.type === "image")?.data },
    });
    return { ok: !result.isError, json, text: texts.join("\n") };
  }

  stop(): Promise<void> {
    return this.client.close();
  }
}
