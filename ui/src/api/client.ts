import { credential } from "./credential.svelte.ts";

const TIMEOUT_MS = 30_000;

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when no reply came. */
    readonly status: number,
  ) {
    super(message);
  }
}

interface Options {
  body?: unknown;
  signal?: AbortSignal;
  /** In place of the one signed in with. */
  token?: string;
  /** Lets the request outlive the page. */
  keepalive?: boolean;
}

type Method = "GET" | "POST" | "PUT" | "DELETE";

/** Calls `/admin<path>`. A refusal of the signed-in token signs the operator out. */
export async function request<T>(method: Method, path: string, options: Options = {}): Promise<T> {
  const { body, signal, keepalive, token = credential.token } = options;
  const response = await fetch(`/admin${path}`, {
    method,
    keepalive,
    cache: "no-store",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: body === undefined ? undefined : JSON.stringify(body),
    signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
  }).catch(() => {
    throw new ApiError("The server did not answer.", 0);
  });

  const reply: unknown = await response.json().catch(() => undefined);
  if (response.ok && reply !== undefined) return reply as T;
  if (response.status === 401 && token === credential.token) credential.signOut(true);
  const said = (reply as { error?: string } | undefined)?.error;
  throw new ApiError(said ?? `The server answered ${response.status}, with no reason.`, response.status);
}

/** A template tag that keeps each value inside its own path segment or query value. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
