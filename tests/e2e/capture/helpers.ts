import assert from "node:assert/strict";
import type { ServerResponse } from "node:http";
import { type HttpAgent, type Json, type Page, type Site, until } from "../../support/index.ts";

/** A page that runs scripts which the test pushes to it, so that they happen between calls. */
export class Puppet {
  readonly page: Page;
  #stream?: ServerResponse;

  constructor(site: Site, html = "") {
    const orders = site.page((_, response) => {
      this.#stream = response.writeHead(200, { "content-type": "text/event-stream" });
      response.flushHeaders();
    });
    this.page = site.page(`${html}<script>
      new EventSource("${orders.url}").onmessage = async ({ data }) =>
        report(await new (async () => {}).constructor(JSON.parse(data))() ?? null);
    </script>`);
  }

  /** Runs a function body, which may await, and gives its result. */
  async run(script: string): Promise<Json> {
    const stream = await until("the page's stream", () => this.#stream?.destroyed === false && this.#stream);
    const before = this.page.reports.length;
    stream.write(`data: ${JSON.stringify(script)}\n\n`);
    await until("the script's end", () => this.page.reports.length > before, 180_000);
    return this.page.reports[before];
  }
}

/** A GET under `/browser/` that must succeed. */
export async function read(agent: HttpAgent, route: string): Promise<Json> {
  const reply = await agent.request("GET", `/browser/${route}`);
  assert.ok(reply.ok, reply.text);
  return reply.json;
}

/** A listing with the entries of all its pages. */
export async function whole(agent: HttpAgent, kind: "console" | "network"): Promise<Json> {
  const listing = await read(agent, `${kind}?limit=1000`);
  for (let { next } = listing; next !== null;) {
    const more = await read(agent, `${kind}?limit=1000&before=${next}`);
    listing.entries.push(...more.entries);
    next = more.next;
  }
  return listing;
}

/** The newest request for a URL, once it has ended. A browser may tell its page of that before it tells us. */
export function finished(agent: HttpAgent, url: string): Promise<Json> {
  return until(`the end of ${url}`, async () => {
    const entry = (await whole(agent, "network")).entries.find((request: Json) => request.url === url);
    return (entry?.status || entry?.error) && entry;
  });
}

export const texts = (listing: Json): string[] => listing.entries.map((entry: Json) => entry.text);
