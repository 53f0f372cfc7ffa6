import { setTimeout as sleep } from "node:timers/promises";
import { after, before, describe } from "node:test";
import { kept } from "../../support/hooks.ts";
import {
  type Args,
  type BrowserName,
  BROWSERS,
  type Handler,
  type Json,
  type McpAgent,
  type Page,
  Server,
  Site,
} from "../../support/index.ts";

export const site = await kept(Site.start());
/** Cross-site to `site`, so its frames run in another process. */
export const otherSite = await kept(Site.start({ host: "localhost" }));
export const server = await kept(Server.start());

/** One browser, and the calls that nearly every case makes. */
export class Stage {
  agent!: McpAgent;
  readonly browser: BrowserName;

  constructor(browser: BrowserName) {
    this.browser = browser;
  }

  /** Serves a page and goes to it. `arrival` is what `navigate` answered. */
  async show(content: string | Handler): Promise<Page & { arrival: Json }> {
    const page = site.page(content);
    return Object.assign(page, { arrival: await this.call("navigate", { url: page.url }) });
  }

  call(tool: string, args?: Args): Promise<Json> {
    return this.agent.call(tool, args);
  }

  click(selector: Json, args?: Args): Promise<Json> {
    return this.call("interact", { action: "click", selector, ...args });
  }

  refusedClick(selector: Json, args?: Args): Promise<Json> {
    return this.agent.refused("interact", { action: "click", selector, ...args });
  }

  write(selector: string, text: string, args?: Args): Promise<Json> {
    return this.call("write", { selector, text, ...args });
  }

  /** The value of an expression in the page. */
  read(expression: string): Promise<Json> {
    return this.agent.script(`return ${expression}`);
  }
}

/** Declares the cases once for each browser. They share it, and each loads a page of its own. */
export function inEachBrowser(cases: (stage: Stage) => void): void {
  for (const browser of BROWSERS) {
    describe(browser, () => {
      const stage = new Stage(browser);
      before(async () => {
        stage.agent = await server.mcp();
        await stage.agent.open({ browser, width: 1000, height: 800 });
      });
      after(async () => {
        await stage.call("end_browser");
        await stage.agent.stop();
      });
      cases(stage);
    });
  }
}

/** A URL that answers with `body` after `delay` ms. */
export const slowly = (delay: number, body: string): string => site.page(() => sleep(delay, body)).url;

/** A URL that never answers. */
export const never = (): string => site.page(() => undefined).url;

export const rows = (count: number): string =>
  `<table>${Array.from({ length: count }, (_, n) => `<tr><td>Order ${n} placed<td>${n * 7} kg<td><a href="#${n}" onclick="report(${n})">Open</a>`).join("")}</table>`;
