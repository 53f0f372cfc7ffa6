import { randomBytes } from "node:crypto";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { Env } from "./child.ts";
import { HttpAgent, type HttpReply, type RequestOptions } from "./clients/http.ts";
import { type Era, McpAgent } from "./clients/mcp.ts";
import { type Grid, sharedGrid } from "./grid.ts";
import { type Json, tryParse } from "./json.ts";
import { LeakCheck, TOKENS } from "./leaks.ts";
import { FaultProxy, NEW_SESSION } from "./proxy.ts";
import { Resource } from "./resource.ts";
import { testSettings } from "./settings.ts";
import { startTarget, TARGET, type Target } from "./targets/target.ts";

export interface ServerOptions {
  /** Settings, over the defaults for tests. */
  env?: Env;
  /** True for the shared Grid, or a Grid of the test's own, whatever the target. False for the binary on local drivers. */
  grid?: boolean | Grid;
  /** In place of GRIDWRIGHT_TARGET, for a test of one target alone. */
  target?: string;
}

/** What a client sends with every request. The workspace is a new one unless it is named. */
export interface Connection extends Pick<RequestOptions, "query" | "headers" | "token"> {
  workspace?: string;
}

const newWorkspace = (): string => `w-${randomBytes(4).toString("hex")}`;

/** A gridwright under test. Stopping it fails if anything forbidden was in its logs or replies. */
export class Server extends Resource {
  target!: Target;
  /** The Grid, and the proxy through which the server reaches it. Neither is set on local drivers. */
  grid!: Grid;
  proxy!: FaultProxy;
  readonly leaks = new LeakCheck();
  readonly #owned = new AsyncDisposableStack();

  static async start({ env, grid, target = TARGET }: ServerOptions = {}): Promise<Server> {
    const server = new Server();
    try {
      if (grid ?? target !== "local") await server.#useGrid(typeof grid === "object" ? grid : undefined);
      server.target = await startTarget(grid === false ? "local" : target, {
        ...testSettings(server.proxy?.url),
        ...env,
      });
      server.#owned.defer(() => server.target.stop());
      return server;
    } catch (error) {
      await server.#owned.disposeAsync();
      throw error;
    }
  }

  get url(): string {
    return this.target.url;
  }

  /** The official SDK's client, connected to `/mcp`. */
  async mcp({
    workspace = newWorkspace(),
    query,
    headers,
    token = TOKENS.caller,
    era,
  }: Connection & { era?: Era } = {}): Promise<McpAgent> {
    const url = new URL(`${this.url}/mcp?${new URLSearchParams({ workspace, ...query })}`);
    const transport = new StreamableHTTPClientTransport(url, {
      requestInit: { headers: { ...bearer(token), ...headers } },
    });
    return this.#owned.use(await new McpAgent(workspace, this.leaks, era).connect(transport));
  }

  http({ workspace = newWorkspace(), query, headers, token }: Connection = {}): HttpAgent {
    return new HttpAgent(workspace, (method, path, options) =>
      this.request(method, path, {
        token,
        ...options,
        query: { workspace, ...query, ...options?.query },
        headers: { ...headers, ...options?.headers },
      }),
    );
  }

  /** Any route. The token defaults to the admin's under `/admin/`, and to the callers' elsewhere. */
  async request(method: string, path: string, options: RequestOptions = {}): Promise<HttpReply> {
    const admin = path.startsWith("/admin/");
    const { body, query = {}, token = admin ? TOKENS.admin : TOKENS.caller, signal } = options;
    const url = new URL(this.url + path);
    for (const [name, value] of Object.entries(query)) url.searchParams.append(name, value);
    const response = await fetch(url, {
      method,
      signal,
      headers: {
        ...bearer(token),
        ...(body !== undefined && { "content-type": "application/json" }),
        ...options.headers,
      },
      body: typeof body === "string" || body instanceof Buffer ? body : JSON.stringify(body),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const text = bytes.toString();
    this.leaks.inspect(
      admin ? "admin" : response.ok ? "result" : "error",
      JSON.stringify([...response.headers]) + text,
    );
    return { ok: response.ok, status: response.status, headers: response.headers, bytes, text, json: tryParse(text) };
  }

  /** The admin's row for a workspace. */
  async row(workspace: string): Promise<Json> {
    return (await this.request("GET", `/admin/workspaces/${workspace}`)).json;
  }

  /** The `alwaysMatch` of every request for a browser that this server has sent to the Grid. */
  asked(): Json[] {
    return this.proxy.seen(NEW_SESSION).map(({ body }) => JSON.parse(body).capabilities.alwaysMatch);
  }

  /** The id of every session that the Grid has made for this server, oldest first. */
  sessionIds(): string[] {
    return this.proxy.seen(NEW_SESSION).flatMap(({ reply = "" }) => tryParse(reply)?.value?.sessionId ?? []);
  }

  /** Those of them that still hold a slot. */
  async liveSessionIds(): Promise<string[]> {
    const listed = await this.grid.sessions();
    return this.sessionIds().filter((id) => listed.includes(id));
  }

  async stop(): Promise<void> {
    await this.#owned.disposeAsync();
    for (const id of this.proxy ? this.sessionIds() : [])
      this.leaks.forbid("a Grid session id", id, ["log", "error", "result"]);
    this.leaks.verify(this.target.logs());
  }

  async #useGrid(own?: Grid): Promise<void> {
    this.grid = own ?? this.#owned.use(await sharedGrid());
    this.proxy = this.#owned.use(await FaultProxy.start(this.grid.url));
    // The server is only told the proxy's address, so this one can only have come from the Grid's replies.
    this.leaks.forbid("the node's address", new URL(this.grid.url).host, ["log", "error", "result"]);
    this.#owned.defer(
      async () => void (await Promise.all((await this.liveSessionIds()).map((id) => this.grid.quit(id)))),
    );
  }
}

function bearer(token: string | null): Record<string, string> {
  return token === null ? {} : { authorization: `Bearer ${token}` };
}
