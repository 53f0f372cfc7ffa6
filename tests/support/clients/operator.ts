import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { Json } from "../json.ts";
import { Resource } from "../resource.ts";
import type { Server } from "../server.ts";
import { until } from "../wait.ts";
import type { HttpReply } from "./http.ts";

export interface LiveEvent {
  name: string;
  /** A frame's base64, or any other event's JSON. */
  data: Json;
}

/** Does through the admin API what the Live tab does: watches one workspace, and takes control of it. */
export class Operator extends Resource {
  readonly events: LiveEvent[] = [];
  readonly #server: Server;
  readonly #base: string;
  readonly #query = { viewer: randomUUID() };
  readonly #leaving = new AbortController();
  #watching?: Promise<void>;

  constructor(server: Server, workspace: string) {
    super();
    this.#server = server;
    this.#base = `/admin/workspaces/${workspace}`;
  }

  /** Follows one stream after another, until one ends for good. Returns once the first event has come. */
  async watch(): Promise<this> {
    this.#watching = this.#follow().catch((error) => assert.ok(this.#leaving.signal.aborted, error));
    await Promise.race([this.#watching, until("the live view's first event", () => this.events.length)]);
    return this;
  }

  seen(name: string): Json[] {
    return this.events.filter((event) => event.name === name).map((event) => event.data);
  }

  /** Waits until the latest event of this name satisfies `wanted`, and returns it. */
  sees(name: string, wanted: (data: Json) => unknown = () => true): Promise<Json> {
    return until(`a ${name} event where ${wanted}`, () => this.seen(name).slice(-1).find(wanted));
  }

  /** POST takes control, PUT renews it and DELETE hands it back. */
  control(method: "POST" | "PUT" | "DELETE"): Promise<HttpReply> {
    return this.#server.request(method, `${this.#base}/control`, { query: this.#query });
  }

  async take(): Promise<void> {
    assert.equal((await this.control("POST")).status, 200);
    await until("control", async () => (await this.control("PUT")).json.control === "held");
  }

  input(...events: Json[]): Promise<HttpReply> {
    return this.#server.request("POST", `${this.#base}/control/input`, { query: this.#query, body: { events } });
  }

  /** Input that must be taken. It renews control too, since a loaded machine may need longer than control lasts. */
  async send(...events: Json[]): Promise<void> {
    await this.control("PUT");
    const reply = await this.input(...events);
    assert.ok(reply.ok, reply.text);
  }

  click(x: number, y: number): Promise<void> {
    return this.send({ type: "down", x, y, button: 0 }, { type: "up", x, y, button: 0 });
  }

  async stop(): Promise<void> {
    this.#leaving.abort();
    await this.#watching;
  }

  async #follow(): Promise<void> {
    do {
      const link = await this.#server.request("GET", `${this.#base}/live`);
      if (!link.ok) return void this.events.push({ name: "end", data: link.json });
      const { body } = await fetch(this.#server.url + link.json.url, { signal: this.#leaving.signal });
      let unread = "";
      for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
        const blocks = (unread + text).split("\n\n");
        unread = blocks.pop() ?? "";
        for (const block of blocks) {
          const [, name = "", data = ""] = /^event: (\w+)\ndata: (.*)$/.exec(block) ?? [];
          this.events.push({ name, data: name === "frame" ? data : JSON.parse(data) });
        }
      }
      // Like the site, it tries again when the browser was only slow to answer.
    } while (this.events.at(-1)?.name === "renew" || this.events.at(-1)?.data.code === "grid_unavailable");
  }
}
