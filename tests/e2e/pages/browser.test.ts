import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { kept } from "../../support/hooks.ts";
import { freePort, type Json, Site, until } from "../../support/index.ts";
import { inEachBrowser, never, site, slowly } from "./stage.ts";

const selfSigned = await kept(Site.start({ tls: true }));
const bytesOf = async (file: Json): Promise<Buffer> => Buffer.from(await (await fetch(file.url)).arrayBuffer());
const pngSize = (png: Buffer): number[] => [png.readUInt32BE(16), png.readUInt32BE(20)];

inEachBrowser((stage) => {
  test("a confirm on click stays open across calls, and the answer reaches the page", async () => {
    await stage.show(`<button onclick="this.after(confirm('Delete it?') ? 'Deleted' : 'Kept')">Delete</button>`);
    for (const [action, outcome] of [
      ["dismiss", /Kept/],
      ["accept", /Deleted/],
    ] as const) {
      assert.equal((await stage.click("button")).dialog, "Delete it?");
      assert.match((await stage.agent.refused("outline")).error, /Delete it\?/);
      assert.equal((await stage.call("dialog", { action: "read" })).message, "Delete it?");
      const answered = await stage.call("dialog", { action });
      assert.equal(answered.dialog, undefined);
      assert.match(answered.block, outcome);
    }
  });

  test("a confirm from a timer is reported, during a call or between two", async () => {
    const page = await stage.show(
      `<script>ask = (ms) => setTimeout(() => { report("asking"); report(confirm("Stay?")) }, ms)</script><button onclick="ask(200)">Soon</button>`,
    );
    assert.equal((await stage.click("button")).dialog, "Stay?");
    await stage.call("dialog", { action: "accept" });
    await stage.agent.script("ask(1100)");
    await sleep(1100);
    const refusal = await until("the dialog", async () => {
      const reply = await stage.agent.attempt("extract");
      return !reply.ok && reply.json;
    });
    assert.equal(refusal.code, "dialog_open");
    await stage.call("dialog", { action: "dismiss" });
    assert.deepEqual(await page.reported(4), ["asking", true, "asking", false]);
  });

  test("an alert on load and a prompt are answered", async () => {
    const page = await stage.show(
      `<title>Hello</title><script>alert("Welcome"); report(prompt("Name?"))</script><button>In</button>`,
    );
    assert.equal(page.arrival.dialog, "Welcome");
    assert.equal((await stage.call("dialog", { action: "accept" })).dialog, "Name?");
    assert.match((await stage.call("dialog", { action: "send_text", text: "Ada" })).block, /button "In"/);
    assert.deepEqual(await page.reported(), ["Ada"]);
    assert.equal((await stage.agent.refused("dialog", { action: "accept", wait_timeout: 0 })).code, "no_dialog");
  });

  test("a popup that alerts as it loads can be answered and read", async () => {
    const { url } = site.page(`<script>alert("Welcome")</script><p>Past the alert`);
    await stage.show(`<button onclick="window.open('${url}')">Go</button>`);
    assert.equal((await stage.click("button")).dialog, "Welcome");
    assert.equal((await stage.call("dialog", { action: "accept" })).message, "Welcome");
    assert.match((await stage.call("extract")).block, /Past the alert/);
    await stage.call("tab", { action: "close" });
  });

  test("a link's new tab that alerts as it loads can be answered and read", async () => {
    const { url } = site.page(`<script>alert("Welcome")</script><p>Past the alert`);
    await stage.show(`<a target=_blank href="${url}">Go</a>`);
    assert.equal((await stage.click("a")).dialog, "Welcome");
    assert.equal((await stage.call("dialog", { action: "accept" })).message, "Welcome");
    assert.match((await stage.call("extract")).block, /Past the alert/);
    await stage.call("tab", { action: "close" });
  });

  test("a page that the browser may have prerendered takes input after it is reached", async () => {
    const next = site.page(`<title>Next</title><button onclick="report('clicked')">Go</button>`);
    const rules = JSON.stringify({ prerender: [{ urls: [next.url], eagerness: "immediate" }] });
    await stage.show(
      `<script type=speculationrules>${rules}</script><a href="${next.url}">Next</a><img src="${slowly(500, "")}">`,
    );
    const arrival = await stage.click("a");
    assert.deepEqual([arrival.title, arrival.opened], ["Next", undefined]);
    await stage.click("button");
    assert.deepEqual(await next.reported(), ["clicked"]);
  });

  test("a new tab becomes current, and a closed one hands over to its opener", async () => {
    const popup = slowly(50, `<title>Popup</title><button onclick="window.close()">Done</button>`);
    await stage.show(
      `<title>Opener</title><a target=_blank href="${popup}">Link</a><button onclick="setTimeout(() => window.open('${popup}'), 200)">Later</button>`,
    );
    const home = (await stage.call("tab")).tab;
    const linked = await stage.click("a");
    assert.deepEqual([linked.title, linked.opened], ["Popup", [linked.tab]]);
    assert.deepEqual(
      (await stage.call("tab", { action: "list" })).tabs.map(({ title }: Json) => title),
      ["Opener", "Popup"],
    );
    assert.equal((await stage.call("tab", { action: "switch", id: home })).title, "Opener");
    const timed = await stage.click("button");
    assert.deepEqual([timed.title, timed.opened], ["Popup", [timed.tab]]);
    const closed = await stage.click("button");
    assert.deepEqual([closed.title, closed.closed, closed.tab], ["Opener", [timed.tab], home]);
    assert.equal((await stage.call("tab", { action: "close", id: linked.tab })).tabs.length, 1);
    assert.equal((await stage.call("tab", { action: "open", url: popup })).title, "Popup");
    assert.equal((await stage.call("tab", { action: "close" })).title, "Opener");
    assert.match((await stage.agent.refused("tab", { action: "close" })).error, /end_browser/);
  });

  test("a form beside an image that never loads is usable, and says it is loading", async () => {
    const page = await stage.show(
      `<img src="${never()}"><script>new EventSource("${never()}")</script><form onsubmit="report(q.value); return false"><input name=q></form>`,
    );
    assert.equal(page.arrival.loading, true);
    await stage.write("input", "works", { submit: true });
    assert.deepEqual(await page.reported(), ["works"]);
  });

  test("history goes back and forward, and url is loaded only when the browser is elsewhere", async () => {
    const first = await stage.show("<title>First</title>");
    await stage.show("<title>Second</title>");
    assert.equal((await stage.call("navigate", { history: "back" })).title, "First");
    assert.equal((await stage.call("navigate", { history: "forward" })).title, "Second");
    assert.equal((await stage.agent.refused("navigate", { history: "forward" })).code, "no_history");
    await stage.call("extract", { url: first.url });
    const visits = first.visits.length;
    assert.equal((await stage.call("outline", { url: first.url })).title, "First");
    assert.equal(first.visits.length, visits);
  });

  test("a 404 gives its status, and a site that cannot be reached gives the cause", async () => {
    const empty = site.page((_, response) => void response.writeHead(500).end());
    assert.equal((await stage.call("navigate", { url: `${site.origin}/missing` })).status, 404);
    const failed = await stage.call("navigate", { url: empty.url });
    assert.deepEqual([failed.status, failed.url], [500, empty.url]);
    const closed = `http://127.0.0.1:${await freePort()}/`;
    const refused = await stage.agent.refused("navigate", { url: closed });
    assert.deepEqual([refused.code, /connection was refused/.test(refused.error)], ["site_unreachable", true]);
    assert.match(
      (await stage.agent.refused("navigate", { url: selfSigned.page("").url })).error,
      /certificate.*insecure=true/,
    );
    await stage.show(`<a href="${closed}">Dead</a>`);
    assert.match((await stage.click("a")).page.errors[0], /connection was refused/);
  });

  test("a page 20,000 px tall gives a small inline image and a whole file", async () => {
    await stage.show(
      `<body style="margin:0"><div style="height:19900px;background:linear-gradient(red,blue)"></div><div id=end style="width:200px;height:100px"></div>`,
    );
    const shot = await stage.call("screenshot", { full_page: true });
    assert.ok(pngSize(Buffer.from(shot.image, "base64")).every((side) => side <= 2000));
    assert.match(shot.note, /2000/);
    assert.equal(pngSize(await bytesOf(shot.file))[1], 20_000);
    const part = await stage.call("screenshot", { selector: "#end", save: false });
    assert.deepEqual([pngSize(Buffer.from(part.image, "base64")), part.file], [[200, 100], undefined]);
  });

  test("resize and a sized screenshot change the view, the second only for itself", async () => {
    await stage.show("<p>Sized");
    await stage.call("resize", { width: 900, height: 700 });
    const width = await stage.read("innerWidth");
    assert.equal(await stage.read("outerWidth"), 900);
    const shot = await stage.call("screenshot", { width: 400, height: 300, save: false });
    assert.deepEqual(pngSize(Buffer.from(shot.image, "base64")), [400, 300]);
    await stage.call("assert", { script: `return innerWidth == ${width}` });
  });

  test("print saves a PDF or the HTML", async () => {
    await stage.show("<h1>Receipt</h1>");
    assert.equal((await bytesOf((await stage.call("print")).file)).subarray(0, 5).toString(), "%PDF-");
    const { file } = await stage.call("print", { format: "html", filename: "receipt" });
    assert.equal(file.name, "receipt.html");
    assert.match((await bytesOf(file)).toString(), /<h1>Receipt<\/h1>/);
  });

  test("an upload arrives under its name, through an input, a button or a detached input", async () => {
    const page =
      await stage.show(`<script>got = async ({target: {files: [file]}}) => report([file.name, [...new Uint8Array(await file.arrayBuffer())]])</script>
      <input id=file type=file hidden onchange="got(event)"><button id=a onclick="file.click()">Attach</button><button id=c>Other</button>
      <button id=b onclick="Object.assign(document.createElement('input'), {type: 'file', onchange: got}).click()">Add</button>`);
    const expected = [];
    for (const selector of ["#file", "#a", "#b"]) {
      const filename = `résumé ${selector.slice(1)}.bin`;
      assert.equal((await stage.call("upload_file", { selector, filename, content: "AP8K" })).bytes, 3);
      expected.push([filename, [0, 255, 10]]);
      assert.deepEqual(await page.reported(expected.length), expected);
    }
    assert.equal((await stage.agent.refused("upload_file", { selector: "#c", text: "x" })).code, "wrong_element");
  });

  test("a blob download and a slow attachment keep their bytes and names", async () => {
    const slow = site.page(async (_, response) => {
      response
        .writeHead(200, {
          "content-type": "application/octet-stream",
          "content-disposition": "attachment; filename=slow.bin",
        })
        .write("a".repeat(2000));
      response.end(await sleep(700, "z"));
    });
    await stage.show(
      `<a href="${slow.url}">Slow</a><button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['é,1'])), download: 'café menu.csv'}).click()">Blob</button>`,
    );
    for (const [selector, name, content] of [
      ["button", "café menu.csv", "é,1"],
      ["a", "slow.bin", `${"a".repeat(2000)}z`],
    ]) {
      const { downloads } = await stage.click(selector);
      assert.deepEqual(
        downloads.map((file: Json) => file.name),
        [name],
      );
      assert.equal((await bytesOf(downloads[0])).toString(), content);
    }
  });

  test("insecure=true loads a self-signed site", async () => {
    await stage.agent.open({ browser: stage.browser, insecure: true, fresh: true });
    assert.equal(
      (await stage.call("navigate", { url: selfSigned.page("<title>Trusted</title>").url })).title,
      "Trusted",
    );
  });
});
