import assert from "node:assert/strict";
import { test } from "node:test";
import { lines, ref } from "../../support/index.ts";
import { inEachBrowser, never, otherSite, site, slowly } from "./stage.ts";

inEachBrowser((stage) => {
  test("a script whose page goes under it is not run again", async () => {
    const page = await stage.show("<title>Again</title>");
    const script = "report('ran'); location.reload(); await new Promise(() => {})";
    assert.equal((await stage.agent.refused("execute_script", { script })).code, "page_replaced");
    await stage.agent.script("report('next')");
    assert.deepEqual(await page.reported(2), ["ran", "next"]);
  });

  test("a click on a select leaves the page workable", async () => {
    const page = await stage.show(`<select><option>One<option>Two</select><p><button onclick="report(1)">Go</button>`);
    await stage.click("select");
    assert.equal((await stage.write("select", "Two")).value, "Two");
    await stage.click("button");
    assert.deepEqual(await page.reported(), [1]);
  });

  test("a dialog and a navigation inside a frame are reported", async () => {
    const next = otherSite.page("<button>Second</button>");
    const same = site.page(`<button onclick="report(confirm('Inner?'))">Ask</button>`);
    const inner = otherSite.page(`<a href="${next.url}">Next</a>`);
    const page = await stage.show(`<iframe src="${same.url}"></iframe><iframe src="${inner.url}"></iframe>`);
    assert.equal((await stage.click(ref(page.arrival, "Ask"))).dialog, "Inner?");
    await stage.call("dialog", { action: "accept" });
    assert.deepEqual(await same.reported(), [true]);
    assert.match((await stage.click(ref(page.arrival, "Next"))).block, /button "Second"/);
  });

  test("frames with no address of their own are read and worked", async () => {
    const page =
      await stage.show(`<iframe srcdoc="<button onclick='parent.report(1)'>Inline</button>"></iframe><iframe id=editor></iframe>
      <iframe sandbox srcdoc="<input aria-label=Boxed>"></iframe><script>const d = editor.contentDocument; d.open(); d.write("<body contenteditable aria-label=Story>old"); d.close()</script>`);
    const outline = await stage.call("outline");
    await stage.click(ref(outline, "Inline"));
    assert.deepEqual(await page.reported(), [1]);
    await stage.write(ref(outline, "Story"), "new");
    assert.equal(await stage.read("editor.contentDocument.body.textContent"), "new");
    assert.equal((await stage.write(ref(outline, "Boxed"), "in")).value, "in");
  });

  test("a route change shows the new view, and a jump within the page shows nothing", async () => {
    await stage.show(
      `<a id=jump href="#end">Jump</a><a id=route href="/orders" onclick="history.pushState(0, '', href); view.innerHTML = '<h1>Orders</h1>'; return false">Orders</a><div id=view></div><p id=end>`,
    );
    const jumped = await stage.click("#jump");
    assert.deepEqual([jumped.url.endsWith("#end"), jumped.block], [true, ""]);
    assert.match((await stage.click("#route")).block, /^heading "Orders"/m);
    assert.match((await stage.call("navigate", { history: "back" })).url, /#end$/);
  });

  test("a form whose field refuses the text is not sent", async () => {
    const page = await stage.show(
      `<form onsubmit="report('sent'); return false"><textarea></textarea><input onbeforeinput="return false"></form>`,
    );
    const refusal = await stage.agent.refused("write", { selector: "input", text: "x".repeat(1001), submit: true });
    assert.deepEqual(
      [refusal.code, await stage.read("document.querySelector('input').value"), page.reports],
      ["no_effect", "", []],
    );
  });

  test("changes put what the page announces first, and tell a new button from its namesakes", async () => {
    const add = `list.insertAdjacentHTML('beforeend', '<li>Tea <button>Remove</button>' + '<li>filler'.repeat(40)); note.textContent = 'Saved'`;
    await stage.show(
      `<button id=add onclick="${add}">Add</button><ul id=list><li>Milk <button>Remove</button></ul><p id=note role=status></p>`,
    );
    const { block } = await stage.click("#add");
    assert.match(block, /:\n\+ text "Saved"/);
    assert.match(block, /button "Remove" near "Tea"/);
  });

  test("a link that is answered with no content leaves the page as it was", async () => {
    const empty = site.page((_, response) => response.writeHead(204).end());
    const page = await stage.show(`<a href="${empty.url}">Ping</a>`);
    const { url, loading } = await stage.click("a");
    // Firefox never says that the navigation came to nothing.
    assert.deepEqual([url, loading, empty.visits.length], [page.url, stage.browser === "firefox" || undefined, 1]);
  });

  test("a long list is counted and paged whole, whether or not its markup shows its controls", async () => {
    const rows = (row: (n: number) => string) => Array.from({ length: 400 }, (_, n) => row(n)).join("");
    const links = rows((n) => `<li><a href="/${n}">Item ${n}</a><button hidden>Edit</button>`);
    const cards = rows((n) => `<li><span style="cursor: pointer">Item ${n}</span>`);
    for (const list of [links, cards]) {
      await stage.show(`<ul>${list}</ul><button style="position: fixed; top: 0; right: 0">Help</button>`);
      const first = await stage.call("outline");
      assert.deepEqual([first.total, /"Help"/.test(first.block)], [401, true]);
      const last = await stage.call("outline", { offset: 399 });
      assert.deepEqual([last.total, last.block.match(/Item \d+/g)], [401, ["Item 398", "Item 399"]]);
      await stage.read("document.querySelector('li:nth-child(300)').scrollIntoView()");
      assert.match((await stage.call("outline", { limit: 5 })).block, /Item 300/);
    }
  });

  test("a reload that is answered with no content returns", async () => {
    let visits = 0;
    await stage.show((_, response) => (visits++ ? response.writeHead(204).end() : "<title>Once</title>"));
    assert.equal((await stage.call("navigate", { history: "reload" })).title, "Once");
  });

  test("a field that leaves the page as it is written shows the new page", async () => {
    const next = site.page("<title>Next</title>");
    for (const leave of ["form.submit()", `location.href = '${next.url}'`]) {
      await stage.show(`<form action="${next.url}"><textarea oninput="${leave}"></textarea></form>`);
      assert.equal((await stage.write("textarea", "go")).title, "Next");
    }
  });

  test("a run that ends by answering an earlier step's dialog shows the page as it then is", async () => {
    await stage.show(`<h1>Orders</h1><p>Tea <button onclick="confirm('Sure?') && parentNode.remove()">Delete</button>`);
    const steps = [
      { tool: "interact", args: { action: "click", selector: "button" } },
      { tool: "dialog", args: {} },
    ];
    assert.match((await stage.call("run_flow", { steps })).block, /:\nheading "Orders"$/);
  });

  test("a banner in the middle of a long list is in the outline's first page", async () => {
    const banner = `<div style="position: fixed; inset: auto 0 0; height: 60px"><button>Accept</button></div>`;
    const rows = Array.from({ length: 300 }, (_, n) =>
      n === 170 ? banner : `<div><a href="/${n}">Item ${n}</a></div>`,
    );
    await stage.show(rows.join(""));
    assert.match((await stage.call("outline")).block, /button "Accept"/);
  });

  test("a link to a site that never answers says loading, and navigate gets away from it", async () => {
    await stage.show(`<a href="${never()}">Stuck</a>`);
    assert.equal((await stage.click("a")).loading, true);
    assert.equal((await stage.show("<title>Free</title>")).arrival.title, "Free");
  });

  test("a link that opens a tab only to download leaves the first tab current", async () => {
    const file = site.page(
      (_, response) => void response.writeHead(200, { "content-disposition": "attachment; filename=a.bin" }).end("x"),
    );
    await stage.show(`<title>Files</title><a target=_blank href="${file.url}">Get</a>`);
    assert.equal((await stage.click("a")).downloads[0].name, "a.bin");
    assert.equal((await stage.call("outline")).title, "Files");
  });

  test("a page that asks before it is left can be left", async () => {
    const next = slowly(0, "<title>Left</title>");
    await stage.show(`<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>`);
    await stage.click("button");
    let reply = await stage.call("navigate", { url: next });
    if (reply.dialog !== undefined) reply = await stage.call("dialog", { action: "accept" });
    assert.equal(reply.title, "Left");
  });

  test("documents that are not HTML can be read", async () => {
    const typed = (type: string, body: string) =>
      site.page((_, response) => void response.writeHead(200, { "content-type": type }).end(body)).url;
    for (const url of [
      typed("text/plain", "needle"),
      typed("application/json", '{"a": "needle"}'),
      typed("image/svg+xml", '<svg xmlns="http://www.w3.org/2000/svg"><text y="20">needle</text></svg>'),
    ]) {
      assert.match((await stage.call("extract", { url })).block, /needle/, url);
    }
    assert.equal((await stage.call("outline", { url: "about:blank" })).total, 0);
  });

  test("a strict Content-Security-Policy stops no tool", async () => {
    await stage.show((_, response) => {
      response.setHeader("content-security-policy", "default-src 'none'; require-trusted-types-for 'script'");
      return "<input aria-label=Name><div style='height:3000px'></div>";
    });
    await stage.write("input", "Ada");
    assert.equal(await stage.read("document.querySelector('input').value"), "Ada");
  });

  test("a component's hidden helpers are not listed, and its clipped slider is dragged by its thumb", async () => {
    const page =
      await stage.show(`<div role=combobox aria-label=Age>&#8203;</div><input aria-hidden=true tabindex=-1 style="opacity:0">
      <div style="position:relative;width:20px;height:20px" onpointerdown="onpointerup = (e) => (style.left = '90px', report('moved')); setPointerCapture(event.pointerId)">
      <input type=range aria-label=Volume style="position:absolute;width:100%;clip:rect(0 0 0 0)"></div>`);
    assert.deepEqual(
      lines(page.arrival)
        .slice(1)
        .map((line) => line.replace(/^e\d+ /, "")),
      ['combobox "Age"', 'slider "Volume" value="50"'],
    );
    await stage.call("drag", { selector: "role=slider", by_x: 90 });
    assert.deepEqual(await page.reported(), ["moved"]);
  });

  test("an editor that makes a paragraph of each line reads back as it was written", async () => {
    await stage.show("<div contenteditable><p>old</p></div>");
    assert.equal((await stage.write("div", "one\n\ntwo")).value, "one\n\ntwo");
  });

  test("a redrawn list reports only what is new, and its new refs", async () => {
    await stage.show(
      `<ul id=list></ul><button id=add onclick="draw(['Tea', 'Jam'])">Add</button><script>draw = (items) => list.innerHTML = items.map((item) => "<li>" + item + " <a href=#>Drop " + item + "</a>").join(""); draw(["Tea"])</script>`,
    );
    const changes = lines(await stage.click("#add")).slice(1);
    assert.deepEqual(
      changes.map((line) => line.replace(/e\d+ /, "")),
      ['+ text "Jam"', '+ link "Drop Jam"', '+ link "Drop Tea"'],
    );
  });
});
