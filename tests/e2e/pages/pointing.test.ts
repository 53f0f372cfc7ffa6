import assert from "node:assert/strict";
import { test } from "node:test";
import { ref } from "../../support/index.ts";
import { inEachBrowser, never, otherSite, site, slowly } from "./stage.ts";

const OVERLAY = `<div id=consent style="position:fixed;inset:0;background:#0008" onclick="clicks++"><p>We use cookies <button onclick="consent.remove()">Accept</button></div>`;

inEachBrowser((stage) => {
  test("a button under an overlay is refused by the overlay's name, and neither is clicked", async () => {
    const page = await stage.show(
      `<script>clicks = 0</script><input><button id=buy onclick="clicks++; report('bought')">Buy</button>${OVERLAY}`,
    );
    const { code, error } = await stage.refusedClick("#buy");
    assert.equal(code, "covered");
    assert.match(error, /consent "We use cookies/);
    assert.equal((await stage.agent.refused("write", { selector: "input", text: "x" })).code, "covered");
    assert.equal(await stage.read("clicks"), 0);
    await stage.click(/(e\d+) button "Accept"/.exec(error)?.[1]);
    await stage.click("#buy");
    assert.deepEqual(await page.reported(), ["bought"]);
  });

  test("an overlay over a frame stops a click inside it", async () => {
    const inner = otherSite.page(`<button>Inner</button>`);
    await stage.show(`<script>clicks = 0</script><iframe src="${inner.url}"></iframe>${OVERLAY}`);
    assert.equal((await stage.refusedClick(ref(await stage.call("outline"), "Inner"))).code, "covered");
    assert.equal(await stage.read("clicks"), 0);
  });

  test("something that slips under the pointer gets no click", async () => {
    await stage.show(
      `<script>clicks = 0</script><button id=buy style="margin:200px" onpointerenter="consent.hidden = false">Buy</button>${OVERLAY}<script>consent.hidden = true</script>`,
    );
    assert.equal((await stage.refusedClick("#buy")).code, "covered");
    assert.equal(await stage.read("clicks"), 0);
  });

  test("a missing element is awaited, and a disabled one when wait_timeout is passed", async () => {
    const page = await stage.show(`<button id=a disabled onclick="report('a')">A</button>`);
    assert.equal((await stage.refusedClick("#a")).code, "disabled");
    await stage.agent.script(
      `setTimeout(() => a.disabled = false, 1100); setTimeout(() => a.insertAdjacentHTML("afterend", "<button id=b onclick=report('b')>B"), 1400)`,
    );
    await stage.click("#a", { wait_timeout: 20 });
    await stage.click("#b");
    assert.deepEqual(await page.reported(2), ["a", "b"]);
  });

  test("the first click lands far down a smooth-scrolling page with a sticky header", async () => {
    const page =
      await stage.show(`<style>html{scroll-behavior:smooth}</style><header style="position:sticky;top:0;height:200px;background:#fff"></header>
      <div style="height:4000px"></div><button onclick="report(event.isTrusted)">Far</button><div style="height:2000px"></div>`);
    await stage.click("button");
    assert.deepEqual(await page.reported(), [true]);
  });

  test("double click, right click, hover and glide reach the page", async () => {
    const page = await stage.show(
      `<style>#menu a{display:none} #menu:hover a{display:inline}</style><p id=p ondblclick="report('double')" oncontextmenu="report('right'); return false">Text<div id=menu>Menu <a href=#>Settings</a></div>`,
    );
    await stage.call("interact", { action: "double_click", selector: "#p" });
    await stage.call("interact", { action: "right_click", selector: "#p", glide: true });
    assert.match(
      (await stage.call("interact", { action: "hover", selector: "#menu" })).block,
      /\+ e\d+ link "Settings"/,
    );
    assert.deepEqual(await page.reported(2), ["double", "right"]);
  });

  test("two clicks in a row are not a double click", async () => {
    await stage.show(
      `<script>seen = []</script><button onclick="seen.push(event.detail)" ondblclick="seen.push('double')">Add</button>`,
    );
    await stage.click("button");
    await stage.click("button");
    assert.deepEqual(await stage.read("seen"), [1, 1]);
  });

  test("a checkbox that the page will not check is an error", async () => {
    await stage.show(`<input type=checkbox aria-label=Locked onclick="return false">`);
    assert.equal((await stage.agent.refused("interact", { action: "check", selector: "input" })).code, "no_effect");
  });

  test("the chosen pane scrolls, loads more, and says when it cannot move", async () => {
    const pane = (id: string) =>
      `<div id=${id} aria-label=${id} style="height:200px;overflow:auto"><div style="height:500px">${id}</div></div>`;
    await stage.show(`${pane("left")}${pane("feed")}<script>feed.onscroll = async () => { if (feed.scrollTop < 300) return; feed.onscroll = null;
      await fetch("${slowly(100, "")}"); feed.insertAdjacentHTML("beforeend", "<div style='height:100px'>Older posts</div>"); }</script>`);
    const selector = ref(await stage.call("outline"), 'scrollable "feed"');
    const scroll = (by_y: number) => stage.call("interact", { action: "scroll", selector, by_y });
    const first = await scroll(1000);
    assert.deepEqual(first.position, { x: 0, y: 300, max_x: 0, max_y: 400, moved: true });
    assert.match(first.block, /Older posts/);
    await scroll(1000);
    assert.equal((await scroll(1000)).position.moved, false);
    assert.deepEqual(await stage.read("[left.scrollTop, feed.scrollTop, scrollY]"), [0, 400, 0]);
  });

  for (const gap of [50, 3000]) {
    test(`a draggable item moves to a drop zone ${gap} px away, and elsewhere the drag fails`, async () => {
      await stage.show(`<div id=item draggable=true ondragstart="event.dataTransfer.setData('text/plain', id)">Card</div><p id=plain>Nowhere</p>
        <div id=zone style="margin-top:${gap}px;height:100px" ondragover="return false" ondrop="event.preventDefault(); this.append(document.getElementById(event.dataTransfer.getData('text/plain')))"></div>`);
      assert.equal((await stage.agent.refused("drag", { selector: "#item", to: "#plain" })).code, "no_effect");
      await stage.call("drag", { selector: "#item", to: "#zone" });
      assert.equal(await stage.read("item.parentElement.id"), "zone");
    });
  }

  test("a drag by a distance moves what follows the pointer", async () => {
    await stage.show(
      `<div id=knob style="position:absolute;left:50px;top:50px;width:40px;height:40px" onpointerdown="onpointermove = (e) => style.left = e.clientX - 20 + 'px'; setPointerCapture(event.pointerId)" onpointerup="onpointermove = null"></div><p id=still style="margin-top:200px">Still`,
    );
    const { from, to } = await stage.call("drag", { selector: "#knob", by_x: 120 });
    assert.equal(to.x - from.x, 120);
    assert.equal(await stage.read("knob.offsetLeft"), 170);
    assert.equal((await stage.agent.refused("drag", { selector: "#still", by_y: 50 })).code, "no_effect");
  });

  const load = (delay: number) => `fetch("${slowly(delay, "")}").then((reply) => reply.text()).then(done)`;
  const LATE = {
    "a 300 ms fetch": load(300),
    "a 1,500 ms fetch": load(1500),
    "a 300 ms timer and then a fetch": `setTimeout(() => ${load(50)}, 300)`,
    "an 800 ms timer and then a fetch": `setTimeout(() => ${load(50)}, 800)`,
    "an XMLHttpRequest": `Object.assign(request = new XMLHttpRequest(), {onload: () => setTimeout(done, 50)}).open("GET", "${slowly(100, "")}"); request.send()`,
    "a script that it adds": `document.head.append(Object.assign(document.createElement("script"), {src: "${slowly(100, "")}", onload: done, onerror: done}))`,
  };
  for (const [kind, code] of Object.entries(LATE)) {
    test(`a click's reply shows what changed after ${kind}`, async () => {
      await stage.show(
        `<button id=go>Go</button><p id=out>Idle</p><script>const done = () => out.textContent = "Arrived"; go.onclick = () => { ${code} }</script>`,
      );
      const reply = await stage.click("#go");
      assert.match(reply.block, /Arrived/);
      assert.equal(reply.loading, undefined);
      assert.equal(await stage.read("out.textContent"), "Arrived");
    });
  }

  test("a submit's reply shows the page that the server sends 150 ms later", async () => {
    await stage.show(
      `<form method=post action="${slowly(150, "<title>Thanks</title><h1>Order placed</h1><a href=/>Home</a>")}"><button>Order</button></form>`,
    );
    const reply = await stage.click("button");
    assert.equal(reply.title, "Thanks");
    assert.match(reply.block, /heading "Order placed"\ne\d+ link "Home"/);
  });

  test("a navigation from a timer, and a redirect by script after it, are followed", async () => {
    const hop = site.page(`<script>location.replace("${slowly(50, "<title>End</title>")}")</script>`);
    await stage.show(`<button onclick="setTimeout(() => location = '${hop.url}', 100)">Go</button>`);
    assert.equal((await stage.click("button")).title, "End");
  });

  test("polling, an open stream and endless animation do not hold a click", async () => {
    // Were any of them awaited, the click would reach its cap and say `loading`.
    await stage.show(`<style>@keyframes spin{to{rotate:1turn}}</style><p style="animation:spin 1s infinite;width:20px">*</p><button onclick="this.after('Clicked')">Go</button><script>
      setInterval(() => fetch("${slowly(300, "")}"), 200);
      (async function poll() { await fetch("${slowly(20, "")}"); setTimeout(poll, 200); })();
      (function draw() { requestAnimationFrame(draw); })();
      new EventSource("${never()}");</script>`);
    const reply = await stage.click("button");
    assert.match(reply.block, /Clicked/);
    assert.equal(reply.loading, undefined);
  });

  test("a request that never ends is given up at the cap, and the next action is free of it", async () => {
    await stage.show(`<button id=a onclick="fetch('${never()}')">A</button><button id=b>B</button>`);
    assert.equal((await stage.click("#a")).loading, true);
    assert.equal((await stage.click("#b")).loading, undefined);
  });

  test("the page's errors during an action are in its reply", async () => {
    await stage.show(`<button onclick="fetch('/missing?token=t'); null.save()">Save</button>`);
    const { errors } = (await stage.click("button")).page;
    assert.match(errors[0], /null/);
    assert.equal(errors[1], `404 from ${site.origin}/missing`);
  });
});
