// Small pages that behave as parts of real applications do: rich editors, component libraries and admin sites.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lines, ref } from "../../support/index.ts";
import { inEachBrowser } from "./stage.ts";

inEachBrowser((stage) => {
  test("an editor with a model of its own gets every line", async () => {
    const page = await stage.show(`<div id=editor contenteditable data-placeholder=Compose><p>old</p></div><script>
      const draw = (text) => editor.replaceChildren(...text.split("\\n").map((textContent) => Object.assign(document.createElement("p"), { textContent })));
      editor.oninput = () => draw(editor.firstChild.textContent);
      editor.onpaste = (event) => { event.preventDefault(); const text = event.clipboardData.getData("text/plain"); draw(text); report(text) };
      </script>`);
    assert.equal((await stage.write(ref(page.arrival, 'textbox "Compose"'), "one\ntwo")).value, "one\ntwo");
    assert.deepEqual(await page.reported(), ["one\ntwo"]);
  });

  test("a code cell's blank line is one line, and a submenu without a role has a ref", async () => {
    const page = await stage.show(`<div contenteditable><div>a</div><div><br></div><div>b</div></div>
      <ul role=menu><li role=presentation aria-haspopup=true><div>Open With</div></ul>`);
    const { block } = await stage.call("outline");
    assert.ok(block.includes(String.raw`value="a\n\nb"`), block);
    ref(page.arrival, 'clickable "Open With"');
  });

  test("an editor that swallows the text is no success", async () => {
    await stage.show(`<div contenteditable onpaste="return false">old</div>`);
    assert.equal((await stage.agent.refused("write", { selector: "div", text: "one\ntwo" })).code, "no_effect");
  });

  test("a library's select is no password, and each option is listed once", async () => {
    const page =
      await stage.show(`<label>* Country : <input role=combobox readonly autocomplete=new-password value=Peru></label>
      <div role=listbox style="width:0;height:0;overflow:hidden"><div role=option>Japan</div></div>
      <div style="cursor:pointer" onclick="report('Japan')">Japan</div>`);
    assert.match(page.arrival.block, /combobox "\* Country :" value="Peru"/);
    assert.equal(lines(page.arrival).filter((line) => line.includes("Japan")).length, 1);
    const refusal = await stage.agent.refused("write", { selector: 'role=combobox[name="Country"]', text: "Japan" });
    assert.match(refusal.error, /Click it, then/);
    await stage.click("text=Japan");
    assert.deepEqual(await page.reported(), ["Japan"]);
  });

  test("namesakes are told apart by their row, group or tooltip", async () => {
    const row = (name: string) =>
      `<tr><td><label><span><input type=checkbox aria-label=Select></span></label><td>${name}`;
    const filter = (name: string) => `<div>${name}<ul><li><a href="?${name}">Yes</a><li>No</ul></div>`;
    const day = (date: string) => `<table><td style="cursor:pointer" title=${date}>27</table>`;
    await stage.show(
      `<table>${row("Ada")}${row("Bob")}</table>${filter("Staff")}${filter("Active")}${day("2026-12-27")}${day("2027-01-27")}`,
    );
    const { block } = await stage.call("outline");
    assert.match(block, /checkbox "Select" unchecked near "Bob"/);
    assert.match(block, /link "Yes" near "Active Yes No"/);
    assert.match(block, /clickable "27" near "2027-01-27"/);
    assert.match((await stage.refusedClick("text=Yes")).error, /near "Staff Yes No".*near "Active Yes No"/);
  });

  test("a picker's long options can be read whole, and a moved one is reported", async () => {
    const label = (n: number) => `Authentication and Authorization | user | Can view part ${n}`;
    const options = Array.from({ length: 60 }, (_, n) => `<option>${label(n)}`).join("");
    await stage.show(`<select id=offered multiple>${options}</select><select id=chosen aria-label=Chosen multiple></select>
      <button onclick="chosen.add(new Option(offered.value))">Choose</button>`);
    assert.ok(
      (await stage.agent.refused("write", { selector: "#offered", text: "part 55" })).error.includes(`["${label(55)}"`),
    );
    await stage.write("#offered", label(55));
    assert.match((await stage.click("button")).block, /~ e\d+ listbox "Chosen" options=.*part 55/);
  });

  test("a new page's own content comes before its menus and line numbers", async () => {
    const many = (item: (n: number) => string) => Array.from({ length: 45 }, (_, n) => item(n)).join(" ");
    const page = await stage.show(`<nav>${many((n) => `<a href="/${n}">Section ${n}</a>`)}</nav>
      <main><div aria-hidden=true style="display:flex">${many((n) => `<div>${n}</div>`)}</div><p>Are you sure?</p><button onclick="document.querySelector('main div').remove(); this.after('Done')">Yes</button></main>`);
    assert.match(page.arrival.block, /:\ntext "Are you sure\?"\ne\d+ button "Yes"\ne\d+ link "Section 0"/);
    assert.deepEqual(lines(await stage.click("button")).slice(1), ['+ text "Done"']);
  });

  test("a chart that follows the pointer by the frame has caught up before the click", async () => {
    const page = await stage.show(`<div id=chart onclick="report(active)"><p>Jan</p><p>Feb</p></div><script>
      chart.addEventListener("mousemove", ({ target }) => requestAnimationFrame(() => (active = target.textContent)));
      </script>`);
    const months = ["Jan", "Feb", "Jan", "Feb", "Jan", "Feb"];
    for (const month of months) await stage.click(`text=${month}`);
    assert.deepEqual(await page.reported(months.length), months);
  });

  test("a button that a field's message pushes away from the press is no success", async () => {
    const page = await stage.show(`<input onblur="note.hidden = false"><p id=note hidden>Not an address</p>
      <div><button onclick="report('saved')">Save</button></div>`);
    await stage.write("input", "ada@");
    const refusal = await stage.refusedClick("button");
    assert.deepEqual([refusal.code, page.reports], ["no_effect", []]);
    await stage.click("button");
    assert.deepEqual(await page.reported(), ["saved"]);
  });

  test("nor is a button that the field redraws, hides or disables", async () => {
    for (const change of ["bar.innerHTML += ''", "bar.hidden = true", "bar.firstChild.disabled = true"]) {
      await stage.show(`<input onblur="${change}"><p id=bar><button>Save</button></p>`);
      await stage.write("input", "ada@");
      assert.equal((await stage.refusedClick("button")).code, "no_effect", change);
    }
  });

  test("a tab or an option that acts on the press has been clicked, though it moves", async () => {
    await stage.show(`<input><p id=gap hidden>Join us</p><p role=listbox><button onmousedown="this.remove()">Peru</button>
      <p><button role=tab aria-selected=false onmousedown="this.ariaSelected = true; gap.hidden = false">Register</button>`);
    await stage.write("input", "Ada");
    assert.match((await stage.click("role=tab")).block, /tab "Register" selected/);
    await stage.write("input", "Pe");
    assert.match((await stage.click("text=Peru")).block, /- e\d+ button "Peru"/);
  });

  test("a slider gets its value though the page takes the key, and is no success if it snaps elsewhere", async () => {
    await stage.show(`<input id=other><input id=keyed type=range onkeydown="other.focus(); return false">
      <input id=marks type=range oninput="value = Math.round(value / 25) * 25">`);
    assert.equal((await stage.write("#keyed", "20")).value, "20");
    assert.equal(await stage.read("other.value"), "");
    assert.match((await stage.agent.refused("write", { selector: "#marks", text: "80" })).error, /went to 75/);
  });

  test("a textarea that is folded away is no editor", async () => {
    const page = await stage.show(`<main style="position:relative"><button onclick="report('deleted')">Delete</button>
      <div style="height:0;overflow:hidden"><textarea autocorrect=off spellcheck=false></textarea></div></main>`);
    await stage.refusedClick("textarea");
    assert.deepEqual(page.reports, []);
  });

  test("a terminal gets keys, and nothing is selected first", async () => {
    const page = await stage.show(`<div class=xterm style="position:relative;height:200px"><textarea autocorrect=off
      spellcheck=false style="position:absolute;width:0;height:0;padding:0;border:0" onkeydown="report(event.key)"></textarea></div>`);
    await stage.write("role=textbox", "l", { submit: true });
    assert.deepEqual((await page.reported(2)).sort(), ["Enter", "l"]);
  });

  test("a select that opens over itself at the press has been clicked", async () => {
    await stage.show(`<input><div role=combobox tabindex=0 onmousedown="menu.hidden = false">Country</div>
      <div id=menu hidden style="position:fixed;inset:0">Peru</div>`);
    await stage.write("input", "Ada");
    assert.match((await stage.click("role=combobox")).block, /Peru/);
  });

  test("a slider that commits at the end of a gesture gets the value, at either end too", async () => {
    const page = await stage.show(`<input type=range max=10 step=0.5 value=1 onkeyup="report(value)">`);
    const values = ["7", "0", "10"];
    for (const value of values) assert.equal((await stage.write("input", value)).value, value);
    assert.deepEqual(await page.reported(values.length), values);
  });

  test("a switch is read from whichever of checked and aria-checked its page keeps up", async () => {
    await stage.show(`<script>on = false</script>
      <input id=aria type=checkbox role=switch aria-checked=false onclick="this.ariaChecked = on = !on; return false">
      <input id=plain type=checkbox role=switch aria-checked=false>`);
    for (const action of ["check", "check", "uncheck"]) {
      for (const selector of ["#aria", "#plain"]) await stage.call("interact", { action, selector });
      assert.deepEqual(await stage.read("[on, plain.checked]"), Array(2).fill(action === "check"));
    }
    await stage.show(
      `<input id=box type=checkbox onchange="this.ariaChecked = checked"><button onclick="box.checked = false">None</button>`,
    );
    await stage.call("interact", { action: "check", selector: "#box" });
    assert.match((await stage.click("button")).block, /checkbox.* unchecked/);
  });

  test("an editor behind a speck of a textarea has its text replaced, added to, or is no success", async () => {
    await stage.show(`<div style="position:relative;height:400px">
      <textarea id=inlet autocorrect=off spellcheck=false style="position:absolute;width:0;height:1px;padding:0;border:0"></textarea>
      <pre id=code style="position:absolute;inset:0;margin:0">old</pre></div><script>
      let [isAll, isLocked] = [false, false];
      inlet.onkeydown = ({ key, ctrlKey, metaKey }) => void (isAll = key === "a" && (ctrlKey || metaKey));
      inlet.onpaste = ({ clipboardData }) => {
        if (!isLocked) code.textContent = (isAll ? "" : code.textContent) + clipboardData.getData("text/plain");
        return false;
      };
      </script>`);
    await stage.write("role=textbox", "if (a) {\n  b");
    await stage.write("role=textbox", "}", { clear: false });
    assert.equal(await stage.read("(isLocked = true, code.textContent)"), "if (a) {\n  b}");
    assert.equal((await stage.agent.refused("write", { selector: "role=textbox", text: "new\n}" })).code, "no_effect");
  });

  test("a dialog in a shadow root is awaited as it fades", async () => {
    await stage.show(`<div id=host></div><script>
      host.attachShadow({ mode: "open" }).innerHTML = "<div role=dialog><button>Yes</button></div>";
      const dialog = host.shadowRoot.firstChild;
      dialog.onclick = async () => {
        dialog.className = "closing";
        await dialog.animate({ opacity: [1, 0] }, 400).finished;
        dialog.remove();
      };</script>`);
    assert.match((await stage.click("text=Yes")).block, /- e\d+ button "Yes"/);
  });

  test("on a large page, a dialog that lives in the footer is seen", async () => {
    const html = (body: string) => `<style>body:not(.open) [role=dialog] { display: none }</style><body class="${body}">
      <button onclick="document.body.className = 'open'">Delete</button>${"<p>Row".repeat(1100)}
      <footer>Legal<div role=dialog style="position:fixed;inset:20%"><button>Confirm</button></div></footer>`;
    ref((await stage.show(html("open"))).arrival, 'button "Confirm"');
    await stage.show(html(""));
    ref(await stage.click("text=Delete"), 'button "Confirm"');
  });

  test("a sort is news, by the rows' order or by its header", async () => {
    await stage.show(`<button onclick="list.append(...[...list.children].reverse())">Flip</button>
      <ul id=list><li>Amy<li>Bob<li>Cy<li>Zed</ul>
      <div role=columnheader aria-sort=ascending onclick="this.ariaSort = 'descending'">Price</div>`);
    assert.match((await stage.click("text=Flip")).block, /~ text "Zed" moved\n~ text "Amy" moved/);
    assert.match((await stage.click("text=Price")).block, /~ e\d+ clickable "Price" descending/);
  });
});
