import assert from "node:assert/strict";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { inEachBrowser, site, slowly } from "./stage.ts";

const REACT_FORM = `import { createElement, useState } from "react"; import { createRoot } from "react-dom/client";
  function Form() {
    const [text, setText] = useState("old text");
    window.state = text;
    return createElement("input", { value: text, onChange: (event) => setText(event.target.value) });
  }
  createRoot(document.getElementById("root")).render(createElement(Form));`;
const react = buildSync({
  stdin: { contents: REACT_FORM, resolveDir: import.meta.dirname },
  bundle: true,
  minify: true,
  write: false,
});
const reactScript = site.page((_, response) => void response.end(react.outputFiles[0].text));

inEachBrowser((stage) => {
  const refusedWrite = (selector: string, text: string) => stage.agent.refused("write", { selector, text });

  test("a React-controlled input takes new text, long text and no text", async () => {
    await stage.show(`<div id=root></div><script src="${reactScript.url}"></script>`);
    for (const text of ["new text", "long ".repeat(100), ""]) {
      assert.equal((await stage.write("input", text)).value, text);
      assert.equal(await stage.read("state"), text);
    }
  });

  test("fields that filter and format on keys end as they would for a person", async () => {
    await stage.show(`<input id=digits onkeydown="return event.key.length > 1 || /\\d/.test(event.key)">
      <input id=phone onkeyup="if (/^\\d{3}$/.test(value)) value += '-'"><input id=card oninput="if (/(^| )\\d{4}$/.test(value)) value += ' '">`);
    assert.equal((await stage.write("#digits", "a1b2")).value, "12");
    await stage.write("#phone", "5551234");
    await stage.write("#card", "123456");
    assert.deepEqual(await stage.read("[digits.value, phone.value, card.value]"), ["12", "555-1234", "1234 56"]);
  });

  for (const event of ["keyup", "input"]) {
    test(`six code boxes that advance on ${event} get a digit each`, async () => {
      await stage.show(
        `<div id=code>${"<input maxlength=1>".repeat(6)}</div><script>code.addEventListener("${event}", ({target}) => target.value && target.nextSibling?.focus())</script>`,
      );
      await stage.write("input:first-child", "493817");
      assert.deepEqual(await stage.read("[...code.children].map((box) => box.value)"), [..."493817"]);
    });
  }

  test("emoji, CJK, newlines and U+E003 make an exact round trip", async () => {
    await stage.show(
      `<textarea id=plain>old</textarea><textarea id=keyed onkeydown="if (event.key == 'Enter') return false">old</textarea><div id=rich contenteditable>old</div>`,
    );
    const text = "Hi 👨‍👩‍👧 漢字\n\ttwo\uE003 e\u0301 É!\n";
    for (const [id, keys] of [
      ["plain", false],
      ["plain", true],
      ["keyed", false],
    ] as const) {
      assert.equal((await stage.write(`#${id}`, text, { keys })).value, text);
      assert.equal(await stage.read(`${id}.value`), text);
    }
    await stage.write("#rich", "one 👍\ntwo");
    assert.equal((await stage.write("#rich", "!", { clear: false })).value, "one 👍\ntwo!");
  });

  test("dates, times, ranges and colours are set with events, and a bad one changes nothing", async () => {
    const values = { date: "2027-03-04", time: "14:30", range: "70", color: "#336699" };
    await stage.show(
      `<script>seen = []; oninput = onchange = (e) => seen.push(e.type + " " + e.target.value)</script>${Object.keys(
        values,
      )
        .map((type) => `<input type=${type}>`)
        .join("")}`,
    );
    for (const [type, text] of Object.entries(values)) {
      assert.equal((await stage.write(`[type=${type}]`, text)).value, text);
      assert.equal((await refusedWrite(`[type=${type}]`, "700")).code, "bad_value");
    }
    assert.deepEqual(
      await stage.read("seen"),
      Object.values(values).flatMap((value) => [`input ${value}`, `change ${value}`]),
    );
  });

  test("read-only and disabled fields are untouched, and a short one reports what it kept", async () => {
    await stage.show(
      `<input id=a readonly value=a><fieldset disabled><input id=b value=b></fieldset><input id=c maxlength=3><input id=d onkeydown="return false"><input id=e type=number value=1>`,
    );
    assert.equal((await refusedWrite("#a", "x")).code, "read_only");
    assert.equal((await refusedWrite("#b", "x")).code, "disabled");
    assert.equal((await stage.write("#c", "abcdef")).value, "abc");
    assert.equal((await refusedWrite("#d", "x")).code, "no_effect");
    assert.equal((await refusedWrite("#e", "many")).code, "bad_value");
    await stage.write("#e", "2", { clear: false });
    assert.deepEqual(await stage.read("[a, b, c, d, e].map((field) => field.value)"), ["a", "b", "abc", "", "12"]);
  });

  test("a select is set by label or value, and a miss lists its options", async () => {
    const page = await stage.show(
      `<select onchange="report(value)"><option value=fr>France<option value=de>Germany<option value=jp>Japan</select>`,
    );
    await stage.write("select", "Germany");
    assert.equal((await stage.write("select", "jp")).value, "Japan");
    assert.match((await refusedWrite("select", "Peru")).error, /France.*Germany.*Japan/);
    assert.deepEqual(await page.reported(2), ["de", "jp"]);
  });

  test("suggestions fetched 300 ms after the last key are in write's reply", async () => {
    await stage.show(`<input id=city role=combobox aria-label=City><ul id=list role=listbox></ul><script>let timer;
      city.onkeyup = () => { clearTimeout(timer); timer = setTimeout(async () => { await fetch("${slowly(50, "")}"); list.innerHTML = "<li role=option>Paris<li role=option>Parma"; }, 300); }</script>`);
    assert.match((await stage.write("#city", "Par")).block, /e\d+ option "Paris"\n\+ e\d+ option "Parma"/);
  });

  test("submit sends the form, and the reply has both the value and the next page", async () => {
    const results = site.page(({ url }) => `<title>${url.searchParams.get("q")}</title>`);
    await stage.show(`<form action="${results.url}"><label>Search <input name=q></label></form>`);
    const { value, title } = await stage.write("text=Search", "mugs", { submit: true });
    assert.deepEqual([value, title], ["mugs", "mugs"]);
  });

  test("press_key sends named keys and chords", async () => {
    await stage.show(
      `<input id=a value=abc><input id=b><script>seen = []; onkeydown = (e) => void seen.push((e.ctrlKey ? "^" : "") + e.key)</script>`,
    );
    await stage.call("press_key", { key: "Control+a", selector: "#a" });
    for (const key of ["+", "arrow_left", "x", "Tab"]) await stage.call("press_key", { key });
    assert.deepEqual(await stage.read("[seen, a.value, document.activeElement.id]"), [
      ["^Control", "^a", "+", "ArrowLeft", "x", "Tab"],
      "x+",
      "b",
    ]);
    assert.match((await stage.agent.refused("press_key", { key: "Entr" })).error, /enter/i);
  });

  test("a script may await, and what JSON cannot hold still comes back", async () => {
    await stage.show("<p id=p>");
    assert.deepEqual(
      await stage.agent.script(
        "await 0; const a = {n: NaN, p, s: new Set([1]), d: new Date(0)}; a.a = a; return a // end",
      ),
      {
        n: null,
        p: '<p id="p">',
        s: [1],
        d: "1970-01-01T00:00:00.000Z",
        a: "[circular]",
      },
    );
    for (const [script, cause] of [
      ["throw new TypeError('no')", /TypeError: no/],
      ["return (", /SyntaxError/],
    ] as const) {
      const { code, error } = await stage.agent.refused("execute_script", { script });
      assert.equal(code, "script_error");
      assert.match(error, cause);
    }
    const next = slowly(50, "<title>Next</title>");
    assert.equal((await stage.call("execute_script", { script: `location = "${next}"` })).title, "Next");
  });

  test("assert polls until true, and fails with the caller's message", async () => {
    await stage.show(`<script>polls = 0</script>`);
    assert.equal((await stage.call("assert", { script: "return ++polls > 2" })).asserted, true);
    const flicker = await stage.agent.refused("assert", {
      script: "return ++polls % 2 == 0",
      stable_for: 0.2,
      wait_timeout: 0.4,
      message: "Not steady.",
    });
    assert.equal(flicker.code, "assertion_failed");
    assert.match(flicker.error, /^Not steady\./);
  });
});
