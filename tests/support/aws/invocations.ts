import http, { type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { Json } from "../json.ts";
import { listen, Resource } from "../resource.ts";

/** Lambda's queue of asynchronous invocations, in front of cargo-lambda, which has only synchronous ones. */
export class InvocationQueue extends Resource {
  url = "";
  /** Every payload so far. */
  readonly payloads: Json[] = [];
  /** How many times each is delivered. Lambda promises at least once. */
  deliveries = 1;
  /** How many have been delivered and have not returned. */
  running = 0;
  /** How many have been refused since `refusing` began. */
  refused = 0;
  #refusal?: number;
  readonly #lambda: string;
  readonly #server = http.createServer((request, response) => {
    void this.#accept(request).then((status) => response.writeHead(status).end());
  });

  static async start(lambda: string): Promise<InvocationQueue> {
    const queue = new InvocationQueue(lambda);
    queue.url = `http://127.0.0.1:${await listen(queue.#server)}`;
    return queue;
  }

  private constructor(lambda: string) {
    super();
    this.#lambda = lambda;
  }

  /** Answers with this status, and queues nothing, until it is disposed of. */
  refusing(status: number): Disposable {
    [this.#refusal, this.refused] = [status, 0];
    return { [Symbol.dispose]: () => (this.#refusal = undefined) };
  }

  /** Resolves when the function has returned. */
  async deliver(name: string, payload: Json): Promise<void> {
    this.running += 1;
    const route = `${this.#lambda}/2015-03-31/functions/${name}/invocations`;
    const reply = await fetch(route, { method: "POST", body: JSON.stringify(payload) }).catch(() => undefined);
    await reply?.arrayBuffer().catch(() => undefined);
    this.running -= 1;
  }

  async stop(): Promise<void> {
    this.#server.close().closeAllConnections();
  }

  async #accept(request: IncomingMessage): Promise<number> {
    const name = /^\/2015-03-31\/functions\/(\w+)\/invocations$/.exec(request.url ?? "")?.[1];
    if (!request.headers.authorization?.includes("/lambda/aws4_request")) return 403;
    if (!name || request.headers["x-amz-invocation-type"] !== "Event") return 400;
    if (this.#refusal) {
      this.refused += 1;
      return this.#refusal;
    }
    const payload = JSON.parse(await text(request));
    this.payloads.push(payload);
    for (let count = 0; count < this.deliveries; count++) void this.deliver(name, payload);
    return 202;
  }
}
