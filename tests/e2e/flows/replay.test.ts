// A job is done once by refs, saved from the history, and replayed in the other browser.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, lines, ref, Server, Site, until } from "../../support/index.ts";
import { assertNotStored, stored } from "../../support/stored.ts";
import { click, outcome, script, write } from "./steps.ts";

const site = await kept(Site.start());
const other = await kept(Site.start({ host: "localhost" }));
const server = await kept(Server.start());
const agent = await server.mcp();
const http = server.http({ workspace: agent.workspace });
await agent.open({ browser: "chrome" });

const PASSWORD = "tr0ub4dor-and-3";
let visit = 0;
/** Ids and class names in the styles that frameworks generate, new at each visit. */
const generated = (): string => {
  const [hex, letters] = [randomBytes(3).toString("hex"), randomBytes(3).toString("hex").replace(/\d/g, "Q")];
  const styles = [`f_${hex}`, `input-${++visit}`, `:r${visit}:`, `x${letters}`];
  return `id="${styles[visit % styles.length]}" class="css-${hex}"`;
};
/** Wrappers that come and go, so that no path through the tree lasts either. */
const shifting = (html: string): string => `${"<div></div><div>".repeat(visit % 3)}${html}`;

const coupon = other.page(() => `<label>Coupon <input ${generated()} oninput="report(value)"></label>`);
const order = site.page(({ method }) =>
  method === "POST"
    ? "<title>Thanks</title><h1>Thanks</h1>"
    : shifting(`<title>Order</title><form method="post">
        <label>Note <textarea name="note" ${generated()}></textarea></label>
        <label>Size <select name="size" ${generated()}><option>Small<option>Large</select></label>
        <label><input type="checkbox" ${generated()} onchange="gift.value = checked"> Gift</label><input type="hidden" name="gift">
        <iframe title="Coupons" ${generated()} src="${coupon.url}"></iframe>
        <button type="reset" ${generated()}>Clear</button><button ${generated()}>Send</button></form>`),
);
const signIn = site.page(({ method }, response) =>
  method === "POST"
    ? response.writeHead(303, { location: order.url }).end()
    : shifting(`<title>Sign in</title><form method="post" onsubmit="report([this[0].value, this[1].value])">
        <label>User <input ${generated()}></label><label>Password <input type="password" ${generated()}></label>
        <button ${generated()}>Sign in</button></form>`),
);
const posted = (): string[] => order.visits.flatMap(({ method, body }) => (method === "POST" ? body.toString() : []));

test("a sign-in and a form done by refs replay in the other browser, after the ids have changed", async () => {
  let page = await agent.call("outline", { url: signIn.url });
  await agent.call("write", { selector: ref(page, '"User"'), text: "ada" });
  await agent.call("write", { selector: ref(page, '"Password"'), text: PASSWORD });
  await agent.refused("interact", { action: "click", selector: "e99999" });
  await agent.call("interact", { action: "click", selector: ref(page, 'button "Sign in"') });
  page = await agent.call("outline");
  const batch = [
    write(ref(page, '"Note"'), "costs $${price}"),
    write(ref(page, '"Size"'), "Large"),
    click(ref(page, '"Gift"'), { action: "check" }),
    write(ref(page, '"Coupon"'), "TEN"),
  ];
  assert.equal(outcome(await agent.call("run_flow", { steps: batch })), "ok 4/4");
  await agent.call("interact", { action: "click", selector: ref(page, '"Send"') });
  await agent.call("extract");

  const saved = await agent.call("save_flow", { name: "order", last: 8, description: "Order a gift" });
  assert.deepEqual([saved.parameters, saved.starts_on], [["password"], signIn.url]);
  const { text: stored } = await http.request("GET", "/flows/order");
  assert.doesNotMatch(stored, /"e\d+"|css-/);

  await agent.open({ browser: "firefox", fresh: true });
  assertError(await http.refused("run_flow", { name: "order" }), "400 invalid_flow", "params.password is required");
  const report = await agent.call("run_flow", { name: "order", params: { password: PASSWORD } });
  assert.deepEqual([report.status, report.title], ["ok", "Thanks"], `${JSON.stringify(report)}\n${stored}`);
  assert.deepEqual(await signIn.reported(2), Array(2).fill(["ada", PASSWORD]));
  assert.deepEqual(posted(), Array(2).fill("note=costs+%24%7Bprice%7D&size=Large&gift=true"));
  await until("both coupons", () => coupon.reports.filter((value) => value === "TEN").length === 2);
});

test("a row's button, a card and a radio are found again after the page is reordered", async () => {
  const names = ["Ada", "Grace", "Edsger"];
  const page = site.page(() => {
    names.push(names.shift()!);
    const each = (html: (name: string) => string): string => names.map(html).join("");
    return `<table>${each((name) => `<tr><td>${name}<td><button onclick="report('row ${name}')">Edit</button>`)}</table>
      ${each((name) => `<div style="cursor: pointer" onclick="report('card ${name}')"><b>Card of ${name}</b></div>`)}
      ${each((name) => `<input type="radio" name="who" value="${name}" onchange="report('radio ${name}')">`)}`;
  });
  const outline = await agent.call("outline", { url: page.url });
  const refs = lines(outline).flatMap((line) => /^\s*(e\d+) /.exec(line)?.[1] ?? []);
  await agent.call("run_flow", { steps: [click(refs[0]), click(refs[3]), click(refs[6])] });
  await agent.call("save_flow", { name: "rows", last: 3 });
  await agent.call("navigate", { url: "about:blank" });
  assert.equal(outcome(await agent.call("run_flow", { name: "rows" })), "ok 3/3");
  const once = ["row Grace", "card Grace", "radio Grace"];
  assert.deepEqual(await page.reported(6), [...once, ...once]);
});

test("a password is stored nowhere, however it was typed, and Activity shows no typed text", async () => {
  const page = await agent.call("outline", { url: signIn.url });
  await agent.call("interact", { action: "click", selector: ref(page, '"Password"') });
  await agent.call("write", { text: PASSWORD });
  await agent.call("press_key", { key: "§" });
  const saved = await agent.call("save_flow", { name: "typed", last: 3 });
  assert.deepEqual(saved.parameters, ["password", "key"]);

  const { text: activity } = await server.request("GET", `/admin/workspaces/${agent.workspace}/activity`);
  assert.match(activity, /run_flow/);
  assert.doesNotMatch(activity, new RegExp(`${PASSWORD}|costs|"ada"|§`));
  assert.ok([...(await stored(server)).values()].some((content) => content.includes("costs ${price}")));
  await assertNotStored(server, [PASSWORD]);
});

test("what the history cannot give is refused, and the flow of that name stays", async () => {
  assertError(await http.refused("save_flow", { name: "order", last: 150 }), "400", /holds only \d+ successful/);
  await agent.call("run_flow", { steps: [script("return params.a")], params: { a: 1 } });
  assertError(await http.refused("save_flow", { name: "order", last: 1 }), "400", "does not hold its script");
  assert.equal((await http.request("GET", "/flows/order")).json.description, "Order a gift");
});
