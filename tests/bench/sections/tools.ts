import assert from "node:assert/strict";
import { type Args, Site } from "../../support/index.ts";
import { tokens } from "../../support/tokens.ts";
import { Gridwright } from "../contenders/gridwright.ts";
import { figure, interleave, launched, ROUNDS, table } from "../measure.ts";
import { DOCUMENTATION, rows } from "../pages.ts";

export const title = "Each tool, on small and large pages";

/** Above each page: something for every tool to work on. Each handler leaves its mark in `last`. */
const WORKBENCH = `<button id="go" onclick="last = 'click'" onmouseenter="last = 'hover'">Go</button>
<button id="ask" onclick="last = confirm('Sure?')">Ask</button>
<input id="text" aria-label="Text" onkeydown="last = event.key"> <input id="file" type="file" onchange="last = files[0].name">
<span id="from" onmousedown="event.preventDefault()">From</span> <span id="to" onmouseup="last = 'dropped'; this.textContent = 'To ' + ++drops">To</span>
<iframe id="frame" height="30" srcdoc="Inside"></iframe><script>var last, drops = 0</script>`;

interface Case {
  tool: string;
  label?: string;
  args: Args;
  /** What the reply must match, or what `last` must then be. */
  reply?: RegExp;
  last?: string;
  /** Calls made off the clock. */
  before?: [string, Args];
  after?: [string, Args];
}

const CASES: Case[] = [
  { tool: "navigate", args: { history: "reload" }, reply: /"Go"/ },
  { tool: "outline", args: {}, reply: /"Go"/ },
  { tool: "outline", label: "text", args: { text: "Ask" }, reply: /"Ask"/ },
  { tool: "extract", args: {}, reply: /From/ },
  { tool: "extract", label: "markdown", args: { format: "markdown" }, reply: /# (Orders|Reference)|stream\.method0/ },
  { tool: "interact", label: "click", args: { action: "click", selector: "#go" }, last: "click" },
  {
    tool: "interact",
    label: "hover",
    args: { action: "hover", selector: "#go" },
    last: "hover",
    before: ["interact", { action: "hover", selector: "#to" }],
  },
  {
    tool: "write",
    args: { selector: "#text", text: "a few words" },
    reply: /a few words/,
    before: ["write", { selector: "#text", text: "old" }],
  },
  { tool: "press_key", args: { selector: "#text", key: "ArrowLeft" }, last: "ArrowLeft" },
  { tool: "drag", args: { selector: "#from", to: "#to" }, last: "dropped" },
  {
    tool: "upload_file",
    args: { selector: "#file", text: "hello", filename: "a.txt" },
    last: "a.txt",
    after: ["execute_script", { script: "file.value = ''" }],
  },
  {
    tool: "dialog",
    args: { action: "accept" },
    last: "true",
    before: ["interact", { action: "click", selector: "#ask" }],
  },
  { tool: "execute_script", args: { script: "return 6 * 7" }, reply: /"result":42/ },
  { tool: "assert", args: { script: "return !!go" }, reply: /"asserted"/ },
  {
    tool: "frame",
    args: { action: "switch", selector: "#frame" },
    reply: /"in_frame":true/,
    after: ["frame", { action: "default" }],
  },
  { tool: "tab", label: "list", args: { action: "list" }, reply: /"tabs"/ },
  {
    tool: "resize",
    args: { width: 1100, height: 700 },
    reply: /"width":1100/,
    after: ["resize", { width: 1280, height: 720 }],
  },
  { tool: "screenshot", args: {}, reply: /\.png/ },
  { tool: "print", label: "html", args: { format: "html" }, reply: /\.html/ },
];

const PAGES = {
  "10 rows": rows(10),
  "1,000 rows": rows(1000),
  "10,000 rows": rows(10_000),
  "700 KB of docs": DOCUMENTATION,
};

export async function run(): Promise<string> {
  await using site = await Site.start();
  const ours = new Gridwright();
  await using running = await launched([ours], "about:blank");

  const body = CASES.map(({ tool, label }): unknown[] => [`\`${tool}\`${label ? `, ${label}` : ""}`]);
  const outlineTokens = ["`outline`, in tokens"];
  for (const html of Object.values(PAGES)) {
    await ours.navigate(site.page(WORKBENCH + html).url);
    outlineTokens.push(figure(tokens(await ours.outline())));
    for (const [n, { tool, args, reply, last, before, after }] of CASES.entries()) {
      const [timings] = await interleave(
        [{ name: tool }],
        async (_, clock) => {
          await ours.evaluate("last = null");
          if (before) await ours.call(...before);
          const text = await clock(() => ours.call(tool, args));
          if (after) await ours.call(...after);
          if (reply) assert.match(text, reply);
          else
            assert.ok((await ours.evaluate("'<' + last + '>'")).includes(`<${last}>`), `the page did not see ${last}`);
        },
        Math.ceil(ROUNDS / 4),
      );
      body[n].push(timings);
    }
  }
  return table(["ms", ...Object.keys(PAGES)], [...body, outlineTokens]);
}
