import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, BROWSERS, lines, loseBrowser, ref, refusalOf, Server, Site } from "../../support/index.ts";
import { holdCall } from "./helpers.ts";

const site = await kept(Site.start());
const server = await kept(Server.start({ grid: true }));
const FORM = `<title>Form</title><input aria-label="Note"><button onclick="report('sent')">Send</button>`;

for (const browser of BROWSERS) {
  test(`a lost ${browser} is opened again as it was, the call acts, and it says so once`, async () => {
    await using agent = server.http({ query: { width: "910", height: "710" } });
    const page = site.page(FORM);
    await agent.open({ browser, capabilities: { "team:pool": "a" } });
    const oldRef = ref(await agent.call("outline", { url: page.url }), '"Send"');
    const [asked, lost] = [server.asked().at(-1), server.sessionIds().at(-1)];
    await loseBrowser(server);

    // A connection without the first one's defaults: a reopen replays those too.
    const plain = server.http({ workspace: agent.workspace });
    assert.equal((await plain.current()).live, false);
    const { reopened, url } = await plain.call("interact", { action: "click", selector: "button" });
    assert.deepEqual([reopened.cause, typeof reopened.message, url], ["lost", "string", page.url]);
    assert.deepEqual(await page.reported(), ["sent"]);
    assert.equal(JSON.stringify(server.asked().at(-1)), JSON.stringify(asked));
    assert.ok((await plain.script("return [outerWidth, innerWidth]")).includes(910));
    // A dead session can still hold its slot.
    assert.ok(server.proxy.seen(new RegExp(`^DELETE /session/${lost}$`)).length > 0);

    const outline = await plain.call("outline");
    assert.equal(outline.reopened, undefined);
    assert.notEqual(ref(outline, '"Send"'), oldRef);
    assertError(await plain.refused("interact", { action: "click", selector: oldRef }), "400", oldRef);
  });
}

test("more input for a page that lost its input is a 409 with the new outline", async () => {
  await using agent = server.http();
  const page = site.page(FORM);
  await agent.open({ url: page.url });
  await agent.call("write", { selector: "input", text: "will be lost" });
  await loseBrowser(server);
  const refusal = await agent.attempt("interact", { action: "click", selector: "button" });
  assertError(refusalOf(refusal), "409 reopened");
  assert.match(refusal.text, /Note.*Send/s);
  assert.deepEqual(page.reports, []);
  assert.equal((await agent.call("write", { selector: "input", text: "again" })).reopened, undefined);

  // A read gives the page nothing, so it goes ahead.
  await loseBrowser(server);
  const outline = await agent.call("outline");
  assert.equal(outline.reopened.cause, "lost");
  assert.match(lines(outline).join(), /Send/);
});

test("a page's input is remembered while another tab is current", async () => {
  await using agent = server.http();
  const page = site.page(FORM);
  await agent.open({ url: page.url });
  await agent.call("write", { selector: "input", text: "will be lost" });
  await agent.call("tab", { action: "open", url: site.page("<p>Elsewhere").url });
  await agent.call("tab", { action: "switch", id: "t1" });
  await loseBrowser(server);
  assertError(await agent.refused("interact", { action: "click", selector: "button" }), "409 reopened");
  assert.deepEqual(page.reports, []);
});

test("input on an earlier page does not hold a reopen back", async () => {
  await using agent = server.http();
  const next = site.page(FORM);
  await agent.open({ url: site.page(`<input><a href="${next.url}">Next</a>`).url });
  await agent.call("write", { selector: "input", text: "left behind" });
  await agent.call("interact", { action: "click", selector: "a" });
  await loseBrowser(server);
  assert.equal((await agent.call("interact", { action: "click", selector: "button" })).reopened.cause, "lost");
  assert.deepEqual(await next.reported(), ["sent"]);
});

test("an action whose browser dies under it is not repeated", async () => {
  await using agent = server.http();
  await agent.open({ url: site.page(FORM).url });
  const held = await holdCall(site, agent);
  await loseBrowser(server);
  assertError(refusalOf(await held.reply), "503", /unknown/);
  assert.equal((await agent.call("outline")).reopened.cause, "lost");
  assert.equal(held.runs(), 1);
});

test("a Grid that cannot be reached has not lost the browser", async () => {
  await using agent = server.http();
  await agent.open({ url: site.page(FORM).url });
  await agent.call("write", { selector: "input", text: "still here" });
  const made = server.asked().length;
  for (const fault of ["refuse", { status: 502, body: "Bad Gateway" }, { status: 404, body: "Not Found" }] as const) {
    using outage = server.proxy.inject(/./, fault);
    server.proxy.dropSockets();
    assertError(await agent.refused("outline"), "503");
  }
  assert.equal(await agent.script("return document.querySelector('input').value"), "still here");
  assert.equal(server.asked().length, made);
});
