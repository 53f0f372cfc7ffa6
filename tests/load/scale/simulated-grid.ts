import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import type { Json } from "../../support/index.ts";
import { Relay } from "../relay.ts";

const SLOTS_ON_A_NODE = 10;
/** What a command and a quit take here. A Grid on the same network is about as quick. */
const COMMAND_MS = 20;
const QUIT_MS = 100;
const SIMULATED = /^\/session\/(simulated-\d+)(.*)/;

export const simulatedId = (n: number): string => `simulated-${String(n).padStart(22, "0")}`;

/** Answers for thousands of sessions that have no browser, and passes all else to a real Grid. */
export class SimulatedGrid extends Relay {
  readonly live = new Set<string>();
  /** Their node takes requests and never answers. */
  readonly hung = new Set<string>();
  readonly pinged = new Set<string>();
  status = Buffer.alloc(0);

  /** Each simulated slot is a copy of one that is in use on the real Grid, so the listing is as large as a real one. */
  populate(count: number, real: Json): void {
    const [node] = real.nodes;
    const slot = node.slots.find((each: Json) => each.session);
    const ids = Array.from({ length: count }, (_, n) => simulatedId(n));
    const nodes = [...Map.groupBy(ids, (_, n) => Math.floor(n / SLOTS_ON_A_NODE))].map(([n, held]) => ({
      ...node,
      uri: `http://node-${n}.invalid:5555`,
      slots: held.map((sessionId) => ({ ...slot, session: { ...slot.session, sessionId } })),
    }));
    for (const id of ids) this.live.add(id);
    this.status = Buffer.from(JSON.stringify({ value: { ...real, nodes: [node, ...nodes] } }));
  }

  protected override serve(request: IncomingMessage, response: ServerResponse): void {
    if (request.url === "/status" && this.status.length > 0) return void response.end(this.status);
    const [, id, command] = SIMULATED.exec(request.url ?? "") ?? [];
    if (!id) return super.serve(request, response);
    if (this.hung.has(id)) return;
    const answer = (ms: number, status: number, value: Json): void =>
      void setTimeout(() => response.writeHead(status).end(JSON.stringify({ value })), ms);

    if (!this.live.has(id)) return answer(COMMAND_MS, 404, { error: "invalid session id", message: "" });
    if (request.method === "DELETE") {
      this.live.delete(id);
      return answer(QUIT_MS, 200, null);
    }
    if (command === "/se/files") return answer(COMMAND_MS, 200, { names: [] });
    if (command !== "/timeouts") return answer(COMMAND_MS, 404, { error: "unknown command", message: "" });
    this.pinged.add(id);
    answer(COMMAND_MS, 200, {});
  }

  protected override upgrade(request: IncomingMessage, socket: Duplex): void {
    if (!SIMULATED.test(request.url ?? "")) return super.upgrade(request, socket);
    socket.on("error", () => socket.destroy()).end("HTTP/1.1 400 Bad Request\r\ncontent-length: 0\r\n\r\n");
  }
}
