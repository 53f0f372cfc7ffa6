import assert from "node:assert/strict";
import { test } from "node:test";
import { kept } from "../../support/hooks.ts";
import { assertError, BROWSERS, ref, Server, Site, TARGET, until } from "../../support/index.ts";
import { twin } from "./helpers.ts";

const RACERS = 16;
const site = await kept(Site.start());
const server = await kept(Server.start({ grid: true }));
// Functions are several processes already.
const other = TARGET === "functions" ? server : await kept(twin(server));
const home = site.page("<title>Home</title>");

/** Callers of one new workspace, spread over two processes. */
function racers() {
  const { workspace } = server.http();
  return Array.from({ length: RACERS }, (_, n) => (n % 2 ? server : other).http({ workspace }));
}
const live = async () => new Set([...(await server.liveSessionIds()), ...(await other.liveSessionIds())]).size;
const made = () => new Set([...server.sessionIds(), ...other.sessionIds()]).size;

test("16 racing opens leave one browser, and 16 racing updates all land", async () => {
  const agents = racers();
  await using first = agents[0];
  await Promise.all(agents.map((agent) => agent.open({ url: home.url })));
  await until("one browser to be left", async () => (await live()) === 1);

  // Two of these at once would read the same count.
  const script =
    "const seen = window.count ?? 0; await new Promise((r) => setTimeout(r, 20)); return window.count = seen + 1";
  const counts = await Promise.all(agents.map((agent) => agent.script(script)));
  assert.deepEqual(
    counts.toSorted((a, b) => a - b),
    agents.map((_, n) => n + 1),
  );

  // The ref counter lives in the record, so a lost update would hand a ref out twice.
  const pages = agents.map((_, n) => site.page(`<button>Button ${n}</button>`));
  const outlines = await Promise.all(agents.map((agent, n) => agent.call("outline", { url: pages[n].url })));
  assert.equal(new Set(outlines.map((outline, n) => ref(outline, `"Button ${n}"`))).size, RACERS);
});

test("racing opens that differ leave one browser, and it is the one on record", async () => {
  const agents = racers().slice(0, 4);
  await using first = agents[0];
  const replies = await Promise.all(
    agents.map((agent, n) => agent.attempt("open_session", { headless: true, width: 800 + n, height: 600 })),
  );
  assert.ok(
    replies.every(({ status }) => status === 200 || status === 409),
    replies.map(({ text }) => text).join("\n"),
  );
  await until("one browser to be left", async () => (await live()) === 1);
  assert.ok((await first.script("return [outerWidth, innerWidth]")).includes((await first.current()).settings.width));
});

test("16 first navigations open one browser, and 16 calls reopen one", async () => {
  const agents = racers();
  await using first = agents[0];
  const before = made();
  await Promise.all(agents.map((agent) => agent.call("navigate", { url: home.url })));
  assert.equal(made(), before + 1);

  await server.grid.quit((await server.liveSessionIds())[0] ?? (await other.liveSessionIds())[0]);
  const outlines = await Promise.all(agents.map((agent) => agent.call("outline")));
  assert.equal(outlines.filter((outline) => outline.reopened).length, 1);
  assert.deepEqual([made(), await live()], [before + 2, 1]);
});

for (const browser of BROWSERS) {
  test(`killed between two calls, a new process carries on with the same ${browser} and refs`, async () => {
    await using agent = server.http();
    const page = site.page(
      `<input aria-label="Note" id="note"><button onclick="report(note.value); alert('Saved')">Save</button>`,
    );
    await agent.open({ browser, url: page.url });
    const outline = await agent.call("outline");
    await agent.call("write", { selector: ref(outline, '"Note"'), text: "typed before" });
    const before = made();

    await server.target.restart();
    const clicked = await agent.call("interact", { action: "click", selector: ref(outline, '"Save"') });
    assert.deepEqual([clicked.reopened, clicked.previous_call], [undefined, undefined]);
    assert.deepEqual(await page.reported(), ["typed before"]);

    // A new socket is not told of a dialog that is already up.
    await server.target.restart();
    assert.equal((await agent.call("dialog", { action: "accept" })).message, "Saved");
    assert.deepEqual([made(), page.visits.length], [before, 1]);
  });
}

test("a click whose reply is cut is not sent again", async () => {
  await using agent = server.http();
  const page = site.page(`<button onclick="window.clicks = (window.clicks ?? 0) + 1">Pay</button>`);
  await agent.open({ url: page.url });
  server.proxy.inject(/^WS Input\.dispatchMouseEvent/, "cut", 1);
  assertError(await agent.refused("interact", { action: "click", selector: "button" }), "503", /unknown|not known/);
  assert.equal(await agent.script("return window.clicks"), 1);
});
