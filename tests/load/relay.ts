import http, { type IncomingMessage, type ServerResponse } from "node:http";
import { connect } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { listen, Resource } from "../support/resource.ts";

/** A steady address in front of a Grid that may be replaced. Unlike FaultProxy it keeps nothing, so it is cheap under load. */
export class Relay extends Resource {
  url = "";
  upstream: string;
  readonly #server = http
    .createServer({ keepAliveTimeout: 0 }, (request, response) => this.serve(request, response))
    .on("upgrade", (request, socket) => this.upgrade(request, socket));

  constructor(upstream: string) {
    super();
    this.upstream = upstream;
  }

  async start(): Promise<this> {
    this.url = `http://127.0.0.1:${await listen(this.#server)}`;
    return this;
  }

  async stop(): Promise<void> {
    this.#server.close().closeAllConnections();
  }

  protected serve(request: IncomingMessage, response: ServerResponse): void {
    const outgoing = http.request(this.upstream + request.url, {
      method: request.method,
      headers: request.headers,
      agent: false,
    });
    outgoing.on("response", (reply) =>
      pipeline(reply, response.writeHead(reply.statusCode ?? 502, reply.headers), () => {}),
    );
    outgoing.on("error", () => response.destroy());
    response.on("close", () => outgoing.destroy());
    request.pipe(outgoing);
  }

  protected upgrade(request: IncomingMessage, socket: Duplex): void {
    const outgoing = connect({ host: "127.0.0.1", port: Number(new URL(this.upstream).port), noDelay: true });
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    outgoing.write(`GET ${request.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    pipeline(socket, outgoing, socket, () => {});
  }
}
