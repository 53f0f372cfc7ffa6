import assert from "node:assert/strict";
import type { Transport } from "@modelcontextprotocol/client";
import { ACCOUNT, type Env, Site, todoApp } from "../../support/index.ts";
import { tokens } from "../../support/tokens.ts";
import { AgentBrowser } from "../contenders/agent-browser.ts";
import { BareDriver } from "../contenders/bare.ts";
import type { Contender } from "../contenders/contender.ts";
import { Gridwright } from "../contenders/gridwright.ts";
import { Playwright } from "../contenders/playwright.ts";
import { figure, interleave, launched, ratio, table } from "../measure.ts";

export const title = "The task in one call";

interface Entrant {
  name: string;
  contender: Contender;
  /** The whole task, with the same selectors for all. */
  batch(url: string, todos: string[]): Promise<string>;
}

class AgentBrowserWithBatch extends AgentBrowser {
  protected override stdio(command: string, args: string[], settings: Env): Transport {
    return super.stdio(command, [...args, "--tools", "core,debug"], settings);
  }
}

export const flow = (url: string, todos: string[]) => [
  { tool: "navigate", args: { url } },
  { tool: "write", args: { selector: "#user", text: ACCOUNT.user } },
  { tool: "write", args: { selector: "#password", text: ACCOUNT.password, submit: true } },
  { tool: "interact", args: { action: "click", selector: "a[href='/todos']" } },
  ...todos.map((text) => ({ tool: "write", args: { selector: "#todo", text, submit: true } })),
  { tool: "extract", return: true, args: { selector: "#list" } },
];

const playwrightCode = (url: string, todos: string[]): string => `async (page) => {
  await page.goto(${JSON.stringify(url)});
  await page.fill("#user", ${JSON.stringify(ACCOUNT.user)});
  await page.fill("#password", ${JSON.stringify(ACCOUNT.password)});
  await page.press("#password", "Enter");
  await page.click("a[href='/todos']");
  for (const todo of ${JSON.stringify(todos)}) {
    await page.fill("#todo", todo);
    await page.press("#todo", "Enter");
  }
  return page.innerText("#list");
}`;

// Its actions do not wait for the page that they lead to, so it is told what to wait for.
const agentBrowserCommands = (url: string, todos: string[]): string[][] => [
  ["open", url],
  ["fill", "#user", ACCOUNT.user],
  ["fill", "#password", ACCOUNT.password],
  ["press", "Enter"],
  ["wait", "a[href='/todos']"],
  ["click", "a[href='/todos']"],
  ["wait", "#todo"],
  ...todos.flatMap((todo) => [
    ["fill", "#todo", todo],
    ["press", "Enter"],
  ]),
  ["get", "text", "#list"],
];

export async function run(): Promise<string> {
  await using site = await Site.start();
  const app = todoApp(site);
  const [ours, playwright, agentBrowser] = [new Gridwright(), new Playwright(false), new AgentBrowserWithBatch()];
  const bare = new BareDriver();
  await using running = await launched([ours, playwright, agentBrowser, bare], "about:blank");
  const entrants: Entrant[] = [
    {
      name: "gridwright, `run_flow`",
      contender: ours,
      batch: (url, todos) => ours.call("run_flow", { steps: flow(url, todos) }),
    },
    {
      name: `${playwright.name}, \`browser_run_code_unsafe\``,
      contender: playwright,
      // The reply goes on to echo the code, where the check could find the todos.
      batch: async (url, todos) =>
        (await playwright.call("browser_run_code_unsafe", { code: playwrightCode(url, todos) })).split("### Ran")[0],
    },
    {
      name: "agent-browser, `batch`",
      contender: agentBrowser,
      // Each command is echoed before its result, and the last result is the list.
      batch: async (url, todos) =>
        (await agentBrowser.call("agent_browser_batch", { commands: agentBrowserCommands(url, todos) }))
          .split("#list")
          .at(-1) ?? "",
    },
    {
      name: bare.name,
      contender: bare,
      batch: async (url, todos) => {
        await bare.navigate(url);
        await bare.submit(
          [
            ["#user", ACCOUNT.user],
            ["#password", ACCOUNT.password],
          ],
          "button",
        );
        await bare.click("a[href='/todos']");
        return bare.submitEach("#todo", todos, "button", "#list");
      },
    },
  ];

  const timings = await interleave(entrants, async ({ contender, batch }, clock, round) => {
    const todos = ["Buy milk", "Walk the dog", "Call the bank"].map((todo) => `${todo} ${round}`);
    const signIns = app.signIns();
    await contender.navigate("about:blank");
    assert.match(await clock(() => batch(app.url, todos)), new RegExp(todos.join(".*"), "s"));
    assert.equal(app.signIns(), signIns + 1);
  });
  const times = timings.map(({ median }) => median);
  return table(
    ["", "ms", "÷ best peer", "Reply tokens"],
    entrants.map(({ name, contender }, n) => [
      name,
      timings[n],
      n === 0 ? ratio(times[0], times.slice(1, -1)) : "",
      figure(tokens(contender.replies.at(-1) ?? "") || undefined),
    ]),
  );
}
