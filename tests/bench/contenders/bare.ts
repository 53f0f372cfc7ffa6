import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { WebSocket } from "ws";
import { browserBinary, Child, driverBinary, isolated, type Json } from "../../support/index.ts";
import { FLAGS } from "./browser.ts";
import { Contender, type Wanted, WINDOW } from "./contender.ts";

/** The floor: the fewest BiDi commands to chromedriver, with known selectors, no checks and no settling. */
export class BareDriver extends Contender {
  readonly name = "Bare driver";
  readonly #messages = new EventEmitter();
  #driver?: Child;
  #socket?: WebSocket;
  #session = "";
  #context = "";
  #lastId = 0;

  async start(): Promise<string> {
    return "";
  }

  async launch(url: string): Promise<string> {
    const driver = (this.#driver = new Child(driverBinary("chrome"), ["--port=0"], { env: isolated({}) }));
    const port = await driver.until("it had a port", () => /successfully on port (\d+)\./.exec(driver.stdout)?.[1]);
    const args = [
      "--headless=new",
      "--remote-debugging-pipe",
      `--window-size=${WINDOW.width},${WINDOW.height}`,
      ...FLAGS,
    ];
    const alwaysMatch = { webSocketUrl: true, "goog:chromeOptions": { binary: browserBinary("chrome"), args } };
    const reply = await fetch(`http://127.0.0.1:${port}/session`, {
      method: "POST",
      body: JSON.stringify({ capabilities: { alwaysMatch } }),
    });
    const { sessionId } = ((await reply.json()) as Json).value;
    this.#session = `http://127.0.0.1:${port}/session/${sessionId}`;
    this.#socket = new WebSocket(this.#session).on("message", (data) => {
      const message = JSON.parse(data.toString());
      this.#messages.emit(`${message.id ?? message.method}`, message);
    });
    await once(this.#socket, "open");
    this.#context = (await this.#send("browsingContext.getTree", {})).contexts[0].context;
    await this.#send("session.subscribe", { events: ["browsingContext.load"] });
    return this.navigate(url);
  }

  async close(): Promise<void> {
    this.#socket?.terminate();
    if (this.#session) await fetch(this.#session, { method: "DELETE" });
    this.#session = "";
    await this.#driver?.stop();
  }
  stop(): Promise<void> {
    return this.close();
  }

  async navigate(url: string): Promise<string> {
    return (await this.#send("browsingContext.navigate", { context: this.#context, url, wait: "complete" })).url;
  }
  outline(): Promise<string> {
    return this.evaluate(`[...document.querySelectorAll("a, button, input")].map((e) => e.textContent).join("\\n")`);
  }
  async evaluate(expression: string): Promise<string> {
    const { result } = await this.#send("script.evaluate", {
      expression,
      target: { context: this.#context },
      awaitPromise: false,
    });
    return `${result.value}`;
  }
  async screenshot(): Promise<Buffer> {
    return Buffer.from(
      (await this.#send("browsingContext.captureScreenshot", { context: this.#context })).data,
      "base64",
    );
  }
  read(css: string): Promise<string> {
    return this.evaluate(`${element(css)}.innerText`);
  }
  handle(_reply: string, { css }: Wanted): string {
    return css;
  }
  fill(css: string, text: string): Promise<string> {
    return this.evaluate(
      `${element(css)}.select(), ${element(css)}.focus(), document.execCommand("insertText", false, ${JSON.stringify(text)})`,
    );
  }

  async click(css: string): Promise<string> {
    // It knows beforehand which clicks load a page, which no real tool does.
    const probe = `((e, box = e.getBoundingClientRect()) => [box.x + 5, box.y + 5, +!!(e.href || e.form?.method === "post")])(${element(css)}).join()`;
    const [x, y, loads] = (await this.evaluate(probe)).split(",").map((part) => Math.round(Number(part)));
    const loaded = loads && once(this.#messages, "browsingContext.load");
    const actions = [
      { type: "pointerMove", x, y },
      { type: "pointerDown", button: 0 },
      { type: "pointerUp", button: 0 },
    ];
    await this.#send("input.performActions", {
      context: this.#context,
      actions: [{ type: "pointer", id: "mouse", actions }],
    });
    await loaded;
    return "";
  }

  async #send(method: string, params: object): Promise<Json> {
    const id = ++this.#lastId;
    this.#socket?.send(JSON.stringify({ id, method, params }));
    const [reply] = await once(this.#messages, `${id}`);
    assert.equal(reply.type, "success", reply.message);
    return reply.result;
  }
}

const element = (css: string): string => `document.querySelector(${JSON.stringify(css)})`;
