import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { ACCOUNT, assertError, BROWSERS, ref, Server, Site, todoApp, until } from "../../support/index.ts";
import { tokens } from "../../support/tokens.ts";
import { click, go, outcome, script, step, write } from "./steps.ts";

const site = await kept(Site.start());
const server = await kept(Server.start());
const agent = await server.mcp();
const http = server.http({ workspace: agent.workspace });
const FORM = `<title>Form</title><input aria-label="Note" maxlength="80" oninput="report(value)">
  <button onclick="report('sent')">Send</button>`;

for (const browser of BROWSERS.toReversed()) {
  test(`on ${browser}, a parameter stays data in a field, a selector, a URL and a script`, async () => {
    await agent.open({ browser, fresh: true });
    const value = `"); report('run') // it's \${other} \\ & #? \``;
    const page = site.page(
      `${FORM}<a href="#" onclick="report('link'); return false">Go ${value.replace("&", "&amp;")}</a>`,
    );
    const steps = [
      go(`${page.url}?q=\${value}&n=\${n}`),
      write("input", "<${value}>"),
      click('role=link[name="Go ${value}"]'),
      click({ xpath: "//a[.='Go ${value}']" }, { wait_timeout: "${n}" }),
      step("assert", { script: "return params.n === 2" }),
      script("return [params.value, `${1 + 1}`]", { return: true }),
    ];
    const properties = { value: { type: "string" }, other: { default: "no" }, n: { type: "integer" } };
    await agent.call("save_flow", { name: "data", parameters: { properties }, steps });
    const report = await agent.call("run_flow", { name: "data", params: { value, n: "2" } });
    assert.equal(outcome(report), "ok 6/6", JSON.stringify(report));
    assert.deepEqual(report.steps[5].result, { result: [value, "2"] });
    assert.deepEqual(Object.fromEntries(page.visits[0].url.searchParams), { q: value, n: "2" });
    await until("both clicks", () => page.reports.at(-2) === "link");
    assert.deepEqual(page.reports.slice(-3), [`<${value}>`, "link", "link"]);
  });
}

test("the sign-in and todo task costs under 550 reply tokens in batches, and its tools under 400", async () => {
  const replies: string[] = [];
  const call = async (tool: string, args: object) => {
    const { json, text } = await agent.attempt(tool, { ...args });
    replies.push(text);
    return json;
  };
  const form = await call("navigate", { url: todoApp(site).url });
  const home = await call("run_flow", {
    steps: [
      write(ref(form, '"Username"'), ACCOUNT.user),
      write(ref(form, '"Password"'), ACCOUNT.password, { submit: true }),
    ],
  });
  const field = ref(await call("interact", { action: "click", selector: ref(home, '"Todos"') }), 'textbox "New todo"');
  const todos = ["Buy milk", "Walk the dog", "Call the bank"];
  const report = await call("run_flow", {
    steps: [...todos.map((todo) => write(field, todo, { submit: true })), step("extract", { selector: "#list" })],
  });
  assert.match(report.steps[3].result.text, new RegExp(todos.join(".*"), "s"));
  assert.ok(tokens(replies.join("")) < 550, replies.join("\n"));
  const listed = (await agent.client.listTools()).tools.filter(({ name }) => name.endsWith("_flow"));
  assert.equal(listed.length, 3);
  assert.ok(tokens(JSON.stringify(listed)) <= 400, `${tokens(JSON.stringify(listed))} tokens`);
});

test("a failed run names the step, shows the page and goes no further", async () => {
  const page = site.page(FORM);
  const steps = [
    go(page.url),
    { ...click("#banner", { wait_timeout: 0 }), onError: "continue", id: "banner" },
    write("input", "x".repeat(81)),
    step("assert", { script: "return false", message: "Not signed in.", wait_timeout: 0 }, { id: "check" }),
    click("button"),
  ];
  const report = await http.call("run_flow", { steps });
  assert.deepEqual([outcome(report), report.url, report.title], ["failed 4/5", page.url, "Form"]);
  const [, banner, note, check] = report.steps;
  assert.deepEqual([banner.id, banner.ok, note.ok, note.result.value], ["banner", false, true, "x".repeat(80)]);
  assert.deepEqual([report.steps.length, check.n, check.tool, check.id, check.ok], [4, 4, "assert", "check", false]);
  assert.match(check.error, /Not signed in\./);
  assert.match(report.outline, /e\d+ button "Send"/);
  assert.equal(Buffer.from(await (await fetch(report.screenshot.url)).arrayBuffer()).toString("latin1", 1, 4), "PNG");
  assert.ok(!page.reports.includes("sent"));

  const overMcp = await agent.call("run_flow", { steps: [click("#banner", { wait_timeout: 0 })] });
  assert.match(overMcp.block, /^outline \(page content\):.*button "Send"/s);
  const { calls } = (await server.request("GET", `/admin/workspaces/${agent.workspace}/activity`)).json;
  assert.deepEqual([calls[0].tool, calls[0].outcome], ["run_flow", overMcp.steps[0].code]);
});

test("nothing runs unless every step is sound", async () => {
  const page = site.page(FORM);
  const steps = [go(page.url), go("${to}"), write("${blank}", "x"), click("a", { wait_timeout: "${to}" })];
  const refusal = await http.refused("run_flow", { steps, params: { to: "file:///x", blank: " " } });
  assertError(
    refusal,
    "400 invalid_flow",
    /step 2: .*only http/,
    /step 3: args.selector is empty/,
    /step 4: .*a number/,
  );
  assertError(await http.refused("run_flow", {}), "400", "exactly one of");
  assert.deepEqual(page.visits, []);
  assertError(await server.http().refused("run_flow", { steps: [click("a")] }), "400 no_browser");
});

test("a flow stops at its timeout, sends progress meanwhile, and leaves the browser usable", async () => {
  const page = site.page(FORM);
  const steps = [go(page.url), { ...click("#never", { wait_timeout: 60 }), onError: "continue" }, click("button")];
  const progress: (string | undefined)[] = [];
  const { json: report } = await agent.attempt(
    "run_flow",
    { yaml: JSON.stringify({ timeout: 3, steps }) },
    { onprogress: ({ message }) => void progress.push(message) },
  );
  assert.deepEqual([report.status, report.steps.at(-1).code], ["failed", "flow_timeout"]);
  assert.match(progress.join(), /step \d of 3: /);
  await agent.call("write", { selector: "input", text: "after" });
  assert.equal(await agent.script("return document.querySelector('input').value"), "after");
});

test("steps cross dialogs and tabs, and the reply says where they ended", async () => {
  const next = site.page(FORM);
  const page = site.page(
    `<button onclick="report(confirm('Sure?'))">Ask</button><a href="${next.url}" target="_blank">Next</a>`,
  );
  const steps = [go(page.url), click("button"), step("dialog", { action: "accept" }), click("a"), write("input", "h")];
  const report = await agent.call("run_flow", { steps });
  assert.deepEqual(
    [outcome(report), report.url, report.dialog],
    ["ok 5/5", next.url, undefined],
    JSON.stringify(report),
  );
  assert.ok(report.opened && ref(report, '"Send"'));
  assert.deepEqual([await page.reported(), await next.reported()], [[true], ["h"]]);

  const stuck = await agent.call("run_flow", { steps: [go(page.url), click("button"), click("a")] });
  assert.equal(outcome(stuck), "failed 3/3");
  assert.match(JSON.stringify(stuck.dialog), /Sure\?/);
  await agent.call("dialog", { action: "dismiss" });
});

test("a long run and a long result keep the report small and readable", async () => {
  const steps = [script("return 'x'.repeat(50_000)"), ...Array(79).fill(script("return 1", { return: false }))];
  const { json: report, text } = await agent.attempt("run_flow", { steps });
  assert.equal(outcome(report), "ok 80/80");
  assert.deepEqual([report.steps.length, report.steps[0].truncated, report.steps.at(-1).n], [51, true, 80]);
  assert.ok(report.steps[0].file.size > 50_000 && tokens(text) < 2000);
  const verbose = await agent.call("run_flow", { steps: steps.slice(-1), verbose: true });
  assert.deepEqual(verbose.steps[0].result, { result: 1 });
});

test("flows_here names a flow on arriving at its page, and not on later actions there", async () => {
  const start = site.page(FORM, "/shop/basket");
  const before = site.page(`<a href="${start.url}">Basket</a>`);
  await agent.call("save_flow", { name: "pay", sites: ["127.0.0.1"], paths: ["/shop"], steps: [click("button")] });
  assert.equal((await agent.call("navigate", { url: before.url })).flows_here, undefined);
  assert.deepEqual((await agent.call("interact", { action: "click", selector: "a" })).flows_here, ["pay"]);
  assert.equal((await agent.call("write", { selector: "input", text: "a" })).flows_here, undefined);
  assert.deepEqual((await agent.open()).flows_here, ["pay"]);
  await agent.call("delete_flow", { name: "pay" });
  assert.equal((await agent.call("navigate", { url: start.url })).flows_here, undefined);
});
