// One workspace of the fault run: its page, and the calls that callers make there.

import { setTimeout as sleep } from "node:timers/promises";
import type { Args, BrowserName, HttpAgent, Json, McpAgent, Reply, Server, Site } from "../../support/index.ts";
import type { Random } from "../../support/stress/random.ts";
import { type Ledger, outcomeOf } from "./ledger.ts";

/** Each click takes the next button, so that the site can tell which call a click came from. */
const BUTTONS = 100;
/** A killed function's caller gets no answer from the local gateway. */
const PATIENCE_MS = 90_000;
const MIX = {
  click: 300,
  write: 150,
  script: 200,
  read: 220,
  reload: 40,
  screenshot: 20,
  download: 20,
  flow: 46,
  reopen: 2,
  end: 2,
};

// The request is synchronous, so the site has heard of an action before its call can return.
const page = (workspace: string): string => `<title>${workspace}</title><h1>${workspace}</h1>
<form onsubmit="tell(this.note.value); return false"><input name="note" aria-label="Note"></form>
${Array.from({ length: BUTTONS }, (_, n) => `<button id="b${n}" onclick="tell(id)">${n}</button>`).join("")}
<script>
  function tell(what) {
    const request = new XMLHttpRequest();
    request.open("POST", "/${workspace}/told?what=" + what, false);
    request.send();
    return document.title;
  }
  function download(name) {
    const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([name])) });
    link.click();
  }
</script>`;

type Send = (tool: string, args?: Args) => Promise<Reply>;

export class Desk {
  readonly http: HttpAgent;
  readonly browser: BrowserName;
  readonly url: string;
  /** Calls that took a turn on the browser and were answered with success. */
  acknowledged = 0;
  readonly #mcp: McpAgent;
  readonly #ledger: Ledger;
  readonly #clickOn = new Map<string, string>();
  #clicks = 0;

  constructor(server: Server, mcp: McpAgent, browser: BrowserName, site: Site, ledger: Ledger) {
    const { workspace } = mcp;
    [this.http, this.#mcp, this.browser, this.#ledger] = [server.http({ workspace }), mcp, browser, ledger];
    this.url = site.page(page(workspace), `/${workspace}`).url;
    site.page(({ url }, response) => {
      const what = url.searchParams.get("what") ?? "";
      ledger.happened.add(this.#clickOn.get(what) ?? what);
      response.end();
    }, `/${workspace}/told`);
  }

  get opening(): Args {
    return { browser: this.browser, headless: true, url: this.url };
  }

  /** One piece of a caller's work, under a name that is used nowhere else. */
  async work(random: Random, name: string, overMcp: boolean): Promise<void> {
    const kind = random.weighted(MIX);
    const send: Send = (tool, args = {}) => this.#send(tool, args, overMcp);
    const reply = await this.#perform(kind, `${kind}-${name}`, send);
    if (outcomeOf(reply) === "no_browser") await send("open_session", this.opening);
    // As a client backs off. Without it, an outage would use up the run's calls in seconds.
    else if (!reply.ok) await sleep(2000);
  }

  async #perform(kind: keyof typeof MIX, id: string, send: Send): Promise<Reply> {
    const { workspace } = this.http;
    const onPage = async (tool: string, args: Args): Promise<Reply> => {
      const reply = await send(tool, args);
      if (!reply.ok) return reply;
      this.acknowledged++;
      if (reply.json.title !== workspace)
        this.#ledger.crossings.push(`${id} in ${workspace} was on another page: ${reply.text.slice(0, 400)}`);
      for (const file of reply.json.downloads ?? []) this.#expectFile(file, (bytes) => file.name === bytes.toString());
      return reply;
    };
    const act = async (tool: string, args: Args): Promise<Reply> => {
      const reply = await onPage(tool, args);
      this.#ledger.noteAction(id, reply);
      return reply;
    };
    switch (kind) {
      case "click": {
        const button = `b${this.#clicks++ % BUTTONS}`;
        this.#clickOn.set(button, id);
        return act("interact", { action: "click", selector: `#${button}` });
      }
      case "write":
        return act("write", { selector: "input", text: id, submit: true });
      case "script":
        return act("execute_script", { script: `return tell("${id}")` });
      case "read":
        return onPage("extract", { selector: "h1" });
      case "reload":
        return onPage("navigate", { url: this.url });
      case "download":
        return act("execute_script", { script: `tell("${id}"); download("${id}.txt")` });
      case "screenshot": {
        const taken = await onPage("screenshot", { selector: "h1", filename: `${id}.png` });
        if (!taken.ok) return taken;
        const isTheImage = (bytes: Buffer): boolean => bytes.toString("base64") === taken.json.image;
        this.#expectFile(taken.json.file, isTheImage);
        const kept = await send("keep_file", { uri: taken.json.file.uri });
        if (kept.ok) this.#expectFile(kept.json, isTheImage);
        return kept;
      }
      case "flow": {
        const saved = await send("save_flow", {
          name: id,
          description: `${workspace} ${id}`,
          steps: [{ tool: "extract", args: { selector: "h1" } }],
        });
        if (saved.ok)
          this.#ledger.promised.push({
            agent: this.http,
            path: `/flows/${id}`,
            isRight: (flow) => JSON.stringify(flow).includes(`${workspace} ${id}`),
          });
        return saved;
      }
      case "reopen":
        return send("open_session", this.opening);
      case "end":
        return send("end_browser");
    }
  }

  #expectFile({ uri }: Json, isRight: (bytes: Buffer) => boolean): void {
    const matches = async ({ url }: Json): Promise<boolean> =>
      isRight(Buffer.from(await (await fetch(url)).arrayBuffer()));
    this.#ledger.promised.push({ agent: this.http, path: uri.replace("workspace:/", ""), isRight: matches });
  }

  async #send(tool: string, args: Args, overMcp: boolean): Promise<Reply> {
    const started = performance.now();
    const sent = overMcp
      ? this.#mcp.attempt(tool, args, { timeout: PATIENCE_MS })
      : this.http.attempt(tool, args, { signal: AbortSignal.timeout(PATIENCE_MS) });
    const reply = await sent.catch((error): Reply => {
      // The leak check's failure is a finding, not a lost reply.
      if (error.code === "ERR_ASSERTION") throw error;
      return { ok: false, json: {}, text: `${error}` };
    });
    this.#ledger.note(this.http.workspace, tool, reply, performance.now() - started);
    return reply;
  }
}
