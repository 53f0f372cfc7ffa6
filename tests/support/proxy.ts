import http, { type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket, WebSocketServer } from "ws";
import { type Json, tryParse } from "./json.ts";
import { listen, Resource } from "./resource.ts";

/** An HTTP request, a WebSocket handshake, or a message that the client sent on a socket. */
export interface Exchange {
  /** What a rule's pattern sees: `POST /session`, `UPGRADE /session/1/se/bidi`, `WS script.callFunction`.
   * A DevTools command goes by its own name. */
  line: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** For HTTP, set once the whole reply has come. */
  status?: number;
  reply?: string;
}

export type Fault =
  /** Drop the connection; nothing is passed on. */
  | "refuse"
  /** Pass it on, then drop the connection in the middle of the reply. */
  | "cut"
  /** Pass it on after this many milliseconds, or once the promise resolves. */
  | { slow: number | Promise<unknown> }
  /** Answer an HTTP request in the upstream's place. */
  | { status: number; body: Json; headers?: Record<string, string> };

export type Match = RegExp | ((exchange: Exchange) => boolean);

/** A request to the Grid for a browser. */
export const NEW_SESSION = /^POST \/session$/;

const matches = (match: Match, exchange: Exchange): boolean =>
  match instanceof RegExp ? match.test(exchange.line) : match(exchange);

/** Stands in front of a real server, records what passes, and breaks it on request. */
export class FaultProxy extends Resource {
  url = "";
  readonly exchanges: Exchange[] = [];
  readonly #upstream: string;
  readonly #headers: Record<string, string>;
  readonly #rules = new Set<{ match: Match; fault: Fault; times: number }>();
  readonly #sockets = new WebSocketServer({ noServer: true });
  readonly #server = http
    .createServer(
      { keepAliveTimeout: 0 },
      (request, response) => void this.#forward(request, response).catch(() => response.destroy()),
    )
    .on("upgrade", (request, socket, head) => void this.#upgrade(request, socket, head));

  /** `headers` are added to each request. */
  static async start(upstream: string, headers: Record<string, string> = {}): Promise<FaultProxy> {
    const proxy = new FaultProxy(upstream, headers);
    proxy.url = `http://127.0.0.1:${await listen(proxy.#server)}`;
    return proxy;
  }

  private constructor(upstream: string, headers: Record<string, string>) {
    super();
    this.#upstream = upstream;
    this.#headers = headers;
  }

  get openSockets(): number {
    return this.#sockets.clients.size;
  }

  seen(match: Match): Exchange[] {
    return this.exchanges.filter((exchange) => matches(match, exchange));
  }

  /** Applies the fault to the next `times` matches, or until `using` or `heal()` lifts it. */
  inject(match: Match, fault: Fault, times = Infinity): Disposable {
    const rule = { match, fault, times };
    this.#rules.add(rule);
    return { [Symbol.dispose]: () => this.#rules.delete(rule) };
  }

  heal(): void {
    this.#rules.clear();
  }

  dropSockets(): void {
    for (const socket of this.#sockets.clients) socket.terminate();
  }

  async stop(): Promise<void> {
    this.dropSockets();
    this.#server.close().closeAllConnections();
  }

  /** Records the exchange, waits out any delay, and returns the fault that is left to apply. */
  async #admit(exchange: Exchange): Promise<Exclude<Fault, { slow: unknown }> | undefined> {
    this.exchanges.push(exchange);
    const rule = [...this.#rules].find(({ match, times }) => times > 0 && matches(match, exchange));
    if (!rule) return undefined;
    rule.times -= 1;
    if (typeof rule.fault === "string" || !("slow" in rule.fault)) return rule.fault;
    await (typeof rule.fault.slow === "number" ? sleep(rule.fault.slow) : rule.fault.slow);
    return undefined;
  }

  async #forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(request);
    const exchange: Exchange = {
      line: `${request.method} ${request.url}`,
      headers: request.headers,
      body: body.toString(),
    };
    const fault = await this.#admit(exchange);
    if (fault === "refuse" || response.destroyed) return void response.destroy();
    if (typeof fault === "object") {
      response.writeHead(fault.status, { "content-type": "application/json", ...fault.headers });
      return void response.end(typeof fault.body === "string" ? fault.body : JSON.stringify(fault.body));
    }

    // A connection for each request, so that the client's hanging up reaches the upstream as just that.
    const { expect, ...headers } = { ...request.headers, ...this.#headers };
    const outgoing = http.request(this.#upstream + request.url, { method: request.method, headers, agent: false });
    response.on("close", () => outgoing.destroy());
    outgoing.on("error", () => response.destroy()).end(body);
    const reply = await new Promise<IncomingMessage>((resolve) => outgoing.on("response", resolve));

    // That connection's end is not the client's, which a real service keeps alive.
    const { connection, ...replyHeaders } = reply.headers;
    response.writeHead(reply.statusCode ?? 502, replyHeaders);
    const chunks: Buffer[] = [];
    for await (const chunk of reply) {
      chunks.push(chunk);
      if (!fault) response.write(chunk);
    }
    const whole = Buffer.concat(chunks);
    exchange.status = reply.statusCode;
    exchange.reply = whole.toString();
    if (fault) response.write(whole.subarray(0, whole.length / 2), () => response.destroy());
    else response.end();
  }

  async #upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    socket.on("error", () => socket.destroy());
    if (await this.#admit({ line: `UPGRADE ${request.url}`, headers: request.headers, body: "" }))
      return void socket.destroy();
    const upstream = new WebSocket(this.#upstream.replace(/^http/, "ws") + request.url, { perMessageDeflate: false });
    socket.on("close", () => upstream.close());
    upstream.on("error", () => socket.destroy());
    upstream.on("unexpected-response", (_, reply) => {
      socket.end(`HTTP/1.1 ${reply.statusCode} ${reply.statusMessage}\r\ncontent-length: 0\r\n\r\n`);
    });
    upstream.on("open", () =>
      this.#sockets.handleUpgrade(request, socket, head, (client) => this.#relay(client, upstream)),
    );
  }

  #relay(client: WebSocket, upstream: WebSocket): void {
    const cutAt = new Set<unknown>();
    client.on("error", () => client.terminate());
    client.on("message", async (data, binary) => {
      const body = data.toString();
      const command = tryParse(body);
      const fault = await this.#admit({ line: `WS ${command?.params?.method ?? command?.method}`, headers: {}, body });
      if (fault === "cut") cutAt.add(command?.id);
      else if (fault) return client.terminate();
      upstream.send(data, { binary });
    });
    upstream.on("message", (data, binary) => {
      if (cutAt.size > 0 && cutAt.has(tryParse(data.toString())?.id)) client.terminate();
      else client.send(data, { binary });
    });
    upstream.on("close", () => client.close());
  }
}
