import assert from "node:assert/strict";
import { test } from "node:test";
import { lines, ref } from "../../support/index.ts";
import { tokens } from "../../support/tokens.ts";
import { inEachBrowser, otherSite, rows, server } from "./stage.ts";

const withRefs = (result: unknown): string[] => lines(result).filter((line) => /^(\W )?e\d+ /.test(line));
const bare = (result: unknown): string[] => withRefs(result).map((line) => line.replace(/e\d+ /, ""));

inEachBrowser((stage) => {
  test("a button with slotted text, two shadow roots deep, is listed once and clicked", async () => {
    const page = await stage.show(`<x-outer>Pay now</x-outer><script>
      const define = (name, html) => customElements.define(name, class extends HTMLElement {
        constructor() { super(); this.attachShadow({mode: "open"}).innerHTML = html; } });
      define("x-inner", '<button onclick="report(1)"><slot></slot></button>');
      define("x-outer", "<x-inner><slot></slot></x-inner>");</script>`);
    const outline = await stage.call("outline");
    assert.deepEqual(bare(outline), ['button "Pay now"']);
    for (const selector of [
      ref(outline, "Pay now"),
      "button",
      "x-outer button",
      "text=pay now",
      'role=button[name="Pay now"]',
    ])
      await stage.click(selector);
    assert.equal((await page.reported(5)).length, 5);
    assert.match((await stage.call("extract")).block, /Pay now/);
  });

  test("a field in a cross-origin frame and a button below it work in turn", async () => {
    const inner = otherSite.page(
      `<label>Card <input oninput="report(value)"></label><button onclick="this.after('Checked')">Check</button>`,
    );
    const page = await stage.show(
      `<div style="height:1500px"></div><iframe role=presentation src="${inner.url}"></iframe><p><button onclick="report('paid')">Pay</button>`,
    );
    const outline = await stage.call("outline");
    assert.deepEqual(bare(outline), ['textbox "Card"', 'button "Check"', 'button "Pay"']);
    assert.deepEqual(withRefs(page.arrival), withRefs(outline));
    assert.equal((await stage.write(ref(outline, "Card"), "42")).value, "42");
    await stage.click(ref(outline, "Pay"));
    await stage.agent.script("scrollTo(0, 0)");
    assert.match((await stage.click(ref(outline, "Check"))).block, /Checked/);
    assert.equal((await inner.reported(2)).at(-1), "42");
    assert.deepEqual(await page.reported(), ["paid"]);
    assert.deepEqual(bare(await stage.call("outline", { offset: 1, limit: 1 })), ['button "Check"']);
    assert.match((await stage.call("extract")).block, /Card 42.*Checked\s+Pay/s);
  });

  test("frame scopes selectors and scripts until the page goes", async () => {
    const inner = otherSite.page(`<title>Inner</title><button onclick="report('inner')">Go</button>`);
    await stage.show(`<title>Outer</title><button>Go</button><iframe src="${inner.url}"></iframe>`);
    assert.equal((await stage.call("frame", { selector: "iframe" })).in_frame, true);
    assert.equal((await stage.click("button")).title, "Outer");
    assert.deepEqual(await inner.reported(), ["inner"]);
    assert.equal(await stage.read("document.title"), "Inner");
    assert.equal((await stage.call("frame", { action: "parent" })).in_frame, false);
    await stage.call("frame", { action: "switch", index: 0 });
    await stage.call("navigate", { history: "reload" });
    assert.equal(await stage.read("document.title"), "Outer");
  });

  test("a pointer card with two spans has one ref", async () => {
    const page = await stage.show(
      `<div id=card style="cursor:pointer"><span>Blue mug</span> <span>£4</span></div><script>card.addEventListener("click", () => report(1))</script>`,
    );
    const outline = await stage.call("outline");
    assert.deepEqual(bare(outline), ['clickable "Blue mug £4"']);
    await stage.click(ref(outline, "Blue mug"));
    assert.deepEqual(await page.reported(), [1]);
  });

  for (const hiding of ["opacity:0;width:0;height:0;position:absolute", "display:none"]) {
    test(`a checkbox with ${hiding} is worked through its label`, async () => {
      await stage.show(
        `<label style="cursor:pointer"><input id=box type=checkbox style="${hiding}"><span>Gift wrap</span></label>`,
      );
      const outline = await stage.call("outline");
      assert.deepEqual(bare(outline), ['checkbox "Gift wrap" unchecked']);
      const selector = ref(outline, "Gift wrap");
      assert.match(
        (await stage.call("interact", { action: "check", selector })).block,
        /~ e\d+ checkbox "Gift wrap" checked/,
      );
      await stage.call("interact", { action: "check", selector });
      assert.equal(await stage.read("box.checked"), true);
      await stage.call("interact", { action: "uncheck", selector });
      assert.equal(await stage.read("box.checked"), false);
    });
  }

  test("10,000 rows fit the budget, and a search reaches any of them", async () => {
    const page = await stage.show(
      `${rows(10_000)}<button onclick="report('end'); this.after('Exported')">Export</button>`,
    );
    const reply = await stage.agent.attempt("outline");
    assert.ok(tokens(reply.text) < 2000, `${tokens(reply.text)} tokens`);
    assert.ok(tokens(page.arrival.block) < 400);
    assert.equal(reply.json.total, 10_001);
    assert.equal(reply.json.next_offset, reply.json.count);
    assert.match(reply.text, /offset=/);
    await stage.click(ref(await stage.call("outline", { text: "order 7345 placed" }), "link"));
    const clicked = await stage.click(ref(await stage.call("outline", { text: "Export" }), "button"));
    assert.deepEqual(
      lines(clicked).filter((line) => /^[-+~] /.test(line)),
      ['+ text "Exported"'],
    );
    assert.deepEqual(await page.reported(2), [7345, "end"]);
    assert.ok(tokens((await stage.agent.attempt("extract")).text) < 5000);
  });

  test("a 700 KB page with long names fits the budget", async () => {
    const section = (n: number) =>
      `<h2>fn method_${n}&lt;T: Into&lt;Option&lt;U&gt;&gt;&gt;</h2><p>${"Returns the value, 返回该值。 ".repeat(15)}<a href="#${n}">${"core::iter::Map<I, F> 迭代器 ".repeat(5)}${n}</a>`;
    await stage.show(Array.from({ length: 1100 }, (_, n) => section(n)).join(""));
    for (const interactive of [true, false])
      assert.ok(tokens((await stage.agent.attempt("outline", { interactive })).text) < 2000);
  });

  test("lone surrogates are replaced, and cuts fall between whole characters", async () => {
    const family = "👨‍👩‍👧";
    const page = await stage.show(
      `<body><script>document.title = "a\\ud83d"; document.body.innerHTML = "<button>b\\udc00</button><a href=#>${family.repeat(40)}</a><p>${family.repeat(700)}"</script>`,
    );
    assert.equal(page.arrival.title, "a�");
    const [button, link] = bare(await stage.call("outline"));
    assert.equal(button, 'button "b�"');
    assert.match(link, new RegExp(`^link "(${family})+…"$`));
    assert.equal(await stage.read("document.title"), "a�");
    let read = 0;
    for (let offset = 0; offset !== undefined;) {
      const part = await stage.call("extract", { selector: "p", offset });
      assert.doesNotMatch(part.block.replaceAll(family, ""), /[\u200d�\u{10000}-\u{10ffff}]/u);
      read += part.block.split(family).length - 1;
      offset = part.next_offset;
    }
    assert.equal(read, 700);
  });

  test("a password is in no reply, even once the page shows it", async () => {
    const page = await stage.show(
      `<label><input type=checkbox> Use <input id=pw type=password value=hunter2></label><button onclick="pw.type='text'">Show</button>`,
    );
    const calls: [string, object][] = [
      ["outline", { interactive: false }],
      ["extract", { format: "html" }],
      ["extract", { format: "markdown" }],
      ["extract", { selector: "#pw" }],
      ["interact", { action: "click", selector: "input" }],
      ["interact", { action: "click", selector: "button" }],
      ["write", { selector: "#pw", text: "!", clear: false }],
      ["outline", {}],
    ];
    assert.doesNotMatch(page.arrival.block, /hunter2/);
    for (const [tool, args] of calls)
      assert.doesNotMatch((await stage.agent.attempt(tool, { ...args })).text, /hunter2/);
    assert.equal((await stage.call("outline", { text: "hunter" })).total, 0);
    assert.equal(await stage.read("pw.value"), "hunter2!");
  });

  test("an old ref hits its own element or is refused as stale", async () => {
    const page = await stage.show(
      `<ul id=list></ul><script>const add = (name) => list.insertAdjacentHTML("afterbegin", '<li id=' + name + '><button onclick="report(textContent)">' + name); ["a", "b", "c"].forEach(add)</script>`,
    );
    const outline = await stage.call("outline");
    await stage.agent.script("c.remove(); add('d'); add('e')");
    await stage.click(ref(outline, '"b"'));
    assert.equal((await stage.refusedClick(ref(outline, '"c"'))).code, "stale_ref");
    const reloaded = await stage.call("navigate", { history: "reload" });
    assert.notEqual(ref(reloaded, '"b"'), ref(outline, '"b"'));
    assert.equal((await stage.refusedClick(ref(outline, '"b"'))).code, "stale_ref");
    assert.deepEqual(await page.reported(), ["b"]);
  });

  test("several matches are refused with refs, unless the selector is an object", async () => {
    const page = await stage.show(
      `<button hidden>Edit</button><p>Ann <button onclick="report('ann')">Edit</button><p>Bob <button onclick="report('bob')">Edit</button>`,
    );
    const { code, error } = await stage.refusedClick("text=Edit");
    assert.equal(code, "ambiguous");
    await stage.click(/(e\d+) button "Edit" near "Bob"/.exec(error)?.[1]);
    assert.equal((await stage.click({ css: "button" })).matched, 2);
    await stage.click("xpath=//p[2]/button");
    assert.deepEqual(await page.reported(3), ["bob", "ann", "bob"]);
    assert.equal((await stage.refusedClick("button[")).code, "bad_selector");
    assert.equal((await stage.refusedClick("#none", { wait_timeout: 0.1 })).code, "element_not_found");
  });

  test("a dialog and what is in view come first", async () => {
    await stage.show(
      `<a href=#>Top</a><div style="height:3000px"></div><a id=low href=#>Low</a><div role=dialog aria-label=Offer style="position:fixed;top:0;right:0"><button>No</button></div>`,
    );
    await stage.call("interact", { action: "scroll_to", selector: "#low" });
    assert.deepEqual(bare(await stage.call("outline")), ['dialog "Offer"', 'button "No"', 'link "Low"', 'link "Top"']);
  });

  test("extract gives text, Markdown and HTML", async () => {
    await stage.show(
      `<h1>Menu</h1><p>A <b>hot</b> <a href="https://example.org/">soup</a>.<p hidden>Off<ol><li>One<ul><li>Sub</ul><li>Two</ol><table><tr><th>Dish<th>Price<tr><td>Tea<td>2</table><pre>a\n  b</pre>`,
    );
    const extract = (args: object) => server.http({ workspace: stage.agent.workspace }).call("extract", { ...args });
    assert.equal((await extract({})).text, "Menu\n\nA hot soup.\n\nOne\nSub\nTwo\nDish\tPrice\nTea\t2\na\n  b");
    assert.equal(
      (await extract({ format: "markdown" })).text,
      "# Menu\n\nA **hot** [soup](https://example.org/).\n\n1. One\n   - Sub\n2. Two\n\n| Dish | Price |\n| --- | --- |\n| Tea | 2 |\n\n```\na\n  b\n```",
    );
    assert.equal((await extract({ format: "html", selector: "b" })).html, "<b>hot</b>");
  });

  test("a page that replaces built-ins is read and worked as any other", async () => {
    const page =
      await stage.show(`<title>Hostile</title><input aria-label=Name><button onclick="report(previousSibling.value); setTimeout(() => this.after('Done'), 100)">Send</button><script>
      const broken = () => { throw new Error("replaced"); };
      Document.prototype.querySelector = Document.prototype.querySelectorAll = Element.prototype.querySelector = JSON.stringify = Array.prototype.map = Element.prototype.getBoundingClientRect = broken;</script>`);
    await stage.write(ref(await stage.call("outline"), "Name"), "Ada");
    assert.match((await stage.click("button")).block, /Done/);
    assert.deepEqual(await page.reported(), ["Ada"]);
    assert.deepEqual(await stage.read("{list: [1, 'two'], title: document.title}"), {
      list: [1, "two"],
      title: "Hostile",
    });
  });
});
