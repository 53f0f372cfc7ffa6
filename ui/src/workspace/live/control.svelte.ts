import { type ApiError, messageOf, path, request } from "../../api/client.ts";
import { credential } from "../../api/credential.svelte.ts";
import { enqueue, type Input } from "./input.ts";

/** The server ends control 30 s after the last renewal. */
const RENEW_MS = { pending: 300, held: 5000 };
const BATCH = 100;

/** This viewer's control of a browser, handed back when its component goes. Make one while it initialises. */
export class Control {
  state = $state<"off" | "pending" | "held">("off");
  failure = $state("");
  readonly #viewer = crypto.getRandomValues(new BigUint64Array(1)).join();
  /** Kept for handing back, which comes after a sign-out has dropped it. */
  readonly #token = credential.token ?? undefined;
  readonly #path: string;
  readonly #onchange: () => void;
  #timer = 0;
  #queue: Input[] = [];
  /** Requests go one at a time: two at once could reach two instances and land out of order. */
  #turn: Promise<void> = Promise.resolve();

  constructor(workspace: string, onchange: () => void) {
    this.#path = path`/workspaces/${workspace}/control`;
    this.#onchange = onchange;
    $effect(() => {
      addEventListener("pagehide", this.handBack);
      return () => {
        removeEventListener("pagehide", this.handBack);
        this.handBack();
      };
    });
  }

  take = (): void => {
    [this.state, this.failure] = ["pending", ""];
    this.#inTurn(() => this.#claim("POST"));
  };

  handBack = (): void => {
    if (this.state === "off") return;
    this.#drop();
    this.#inTurn(async () => {
      await request("DELETE", this.#url(), { keepalive: true, token: this.#token });
      this.#onchange();
    });
  };

  send = (input: Input): void => {
    if (this.state !== "held") return;
    enqueue(this.#queue, input);
    this.#inTurn(async () => {
      const events = this.#queue.splice(0, BATCH);
      if (!events.length) return;
      try {
        await request("POST", this.#url("/input"), { body: { events } });
        this.failure = "";
      } catch (error) {
        // What follows lost input would land in the wrong place.
        this.#queue = [];
        throw error;
      }
    });
  };

  /** POST takes control. PUT only renews it, so a viewer that was away cannot take it back unasked. */
  async #claim(method: "POST" | "PUT"): Promise<void> {
    if (!this.#wanted()) return;
    try {
      const { control } = await request<{ control: "pending" | "held" }>(method, this.#url());
      if (!this.#wanted() || control === this.state) return;
      this.state = control;
      this.#onchange();
    } catch (error) {
      const { status } = error as ApiError;
      if (method === "POST" || (status >= 400 && status < 500)) this.#drop();
      throw error;
    } finally {
      clearTimeout(this.#timer);
      if (this.state !== "off") {
        this.#timer = window.setTimeout(() => this.#inTurn(() => this.#claim("PUT")), RENEW_MS[this.state]);
      }
    }
  }

  #wanted(): boolean {
    return this.state !== "off";
  }

  #drop(): void {
    clearTimeout(this.#timer);
    this.state = "off";
  }

  #inTurn(work: () => Promise<void>): void {
    this.#turn = this.#turn.then(work).catch((error: unknown) => {
      this.failure = messageOf(error);
    });
  }

  #url(tail = ""): string {
    return `${this.#path}${tail}?viewer=${this.#viewer}`;
  }
}
