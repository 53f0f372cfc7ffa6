import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import http, { type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import type { Json } from "./json.ts";
import { program } from "./programs.ts";
import { listen, Resource, scratch } from "./resource.ts";
import { until } from "./wait.ts";

export interface Visit {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** Returns HTML for the site to send, or answers through `response` itself and returns no string. */
export type Handler = (visit: Visit, response: ServerResponse) => unknown;

export class Page {
  readonly url: string;
  /** Every request for this page's path. */
  readonly visits: Visit[] = [];
  /** What the page passed to `report(value)` so far, in the order of the calls. */
  readonly reports: Json[] = [];
  readonly #times: number[] = [];

  constructor(url: string) {
    this.url = url;
  }

  /** Waits for at least `count` reports, and returns all there are. */
  reported(count = 1): Promise<Json[]> {
    return until(
      `${count} report(s) from ${this.url}`,
      () => this.reports.length >= count && [...this.reports],
      20_000,
    );
  }

  /** Beacons may overtake each other, so each is filed by the time it was sent. */
  receive(time: number, value: Json): void {
    const place = this.#times.findLastIndex((earlier) => earlier <= time) + 1;
    this.#times.splice(place, 0, time);
    this.reports.splice(place, 0, value);
  }
}

// A beacon, unlike a fetch, survives navigation and is not work that an action waits for. The built-ins are
// taken before the page can replace them.
const reporter = (pathname: string): string => `<script>{
  const send = navigator.sendBeacon.bind(navigator), text = JSON.stringify;
  let count = 0;
  window.report = (value) => void send(${JSON.stringify(`${pathname}?_report`)}, text([Date.now() + count++ / 1000, value]));
  document.currentScript.remove();
}</script>`;

/** One origin of fixture pages on loopback. */
export class Site extends Resource {
  origin = "";
  readonly #server: http.Server;
  readonly #routes = new Map<string, { page: Page; handler: Handler }>();

  /** Pass `host: "localhost"` for an origin that is cross-site to the default one, and `tls` for a self-signed one. */
  static async start({ host = "127.0.0.1", tls = false } = {}): Promise<Site> {
    const site = new Site(tls ? https.createServer(selfSigned()) : http.createServer());
    site.origin = `${tls ? "https" : "http"}://${host}:${await listen(site.#server)}`;
    return site;
  }

  private constructor(server: http.Server) {
    super();
    this.#server = server.on("request", (request, response) => {
      this.#serve(request, response).catch((error) => response.destroy(error));
    });
  }

  /** Serves HTML or a handler, at `pathname` or else at a new path. */
  page(content: string | Handler, pathname = `/page${this.#routes.size + 1}`): Page {
    const page = new Page(this.origin + pathname);
    this.#routes.set(pathname, { page, handler: typeof content === "string" ? () => content : content });
    return page;
  }

  async stop(): Promise<void> {
    this.#server.close().closeAllConnections();
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(this.origin + request.url);
    const route = this.#routes.get(url.pathname);
    if (!route)
      return void response.writeHead(404, { "content-type": "text/html" }).end("<title>Not found</title>Not found");
    const visit = { method: request.method ?? "", url, headers: request.headers, body: await buffer(request) };
    if (url.searchParams.has("_report")) {
      const [time, value] = JSON.parse(visit.body.toString());
      route.page.receive(time, value);
      return void response.writeHead(204).end();
    }
    route.page.visits.push(visit);
    const html = await route.handler(visit, response);
    if (typeof html !== "string") return;
    response.setHeader("content-type", "text/html; charset=utf-8").setHeader("cache-control", "no-store");
    response.end(`<!doctype html><link rel="icon" href="data:,">${reporter(url.pathname)}${html}`);
  }
}

function selfSigned(): { key: Buffer; cert: Buffer } {
  const folder = scratch("tls");
  const args = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -keyout key -out cert".split(" ");
  execFileSync(program("openssl"), args, { cwd: folder, stdio: "pipe" });
  return { key: readFileSync(path.join(folder, "key")), cert: readFileSync(path.join(folder, "cert")) };
}
