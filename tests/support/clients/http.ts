import { Agent, type Args, type Reply } from "./agent.ts";

export interface RequestOptions {
  /** A string or bytes go as they are; anything else as JSON. */
  body?: unknown;
  query?: Record<string, string>;
  headers?: Record<string, string>;
  /** The bearer token; null sends none. */
  token?: string | null;
  signal?: AbortSignal;
}

export interface HttpReply extends Reply {
  status: number;
  headers: Headers;
  bytes: Buffer;
}

export type Requester = (method: string, path: string, options?: RequestOptions) => Promise<HttpReply>;

/** A tool's method, path and body, written out here so that the server's own table is checked, not trusted. */
function route(tool: string, args: Args): [method: string, path: string, body?: Args] {
  const { action, name, uri, ...rest } = args;
  switch (tool) {
    case "open_session":
      return ["POST", "/browser", args];
    case "end_browser":
      return ["DELETE", "/browser"];
    case "interact":
      return ["POST", `/browser/interact/${action}`, rest];
    case "execute_script":
      return ["POST", "/browser/script", args];
    case "upload_file":
      return ["POST", "/browser/upload", args];
    case "keep_file":
      return ["PUT", `${uri.replace("workspace:/", "")}/kept`];
    case "save_flow":
      return ["PUT", `/flows/${name}`, rest];
    case "delete_flow":
      return ["DELETE", `/flows/${name}`];
    case "run_flow":
      return ["POST", name ? `/flows/${name}/runs` : "/browser/steps", rest];
    default:
      return ["POST", `/browser/${tool.replaceAll("_", "-")}`, args];
  }
}

/** A script that calls the plain HTTP routes. */
export class HttpAgent extends Agent {
  readonly workspace: string;
  /** Any route, with this agent's workspace, query and headers. */
  readonly request: Requester;

  constructor(workspace: string, request: Requester) {
    super();
    this.workspace = workspace;
    this.request = request;
  }

  attempt(tool: string, args: Args = {}, options?: RequestOptions): Promise<HttpReply> {
    const [method, path, body] = route(tool, args);
    return this.request(method, path, { body, ...options });
  }

  /** `workspace://current`. */
  async current(): Promise<Reply["json"]> {
    return (await this.request("GET", "/browser")).json;
  }

  /** Frees the browser, which is all that an HTTP caller holds. */
  async stop(): Promise<void> {
    await this.attempt("end_browser");
  }
}
