import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Operator } from "../../support/clients/operator.ts";
import { kept } from "../../support/hooks.ts";
import { BROWSERS, Server, Site, until } from "../../support/index.ts";

const site = await kept(Site.start());
const server = await kept(Server.start({ grid: true }));

/** Rows 100 px tall, so that the nth is under the point (50, 100 n + 50). */
const rows = (html: string) =>
  site.page(
    `<style>body{margin:0} body>*{display:block;box-sizing:border-box;width:300px;height:100px}</style>${html}`,
  );

async function asking(): Promise<string[]> {
  const { json } = await server.request("GET", "/admin/workspaces?asking=true");
  return json.workspaces.map((row: { key: string }) => row.key);
}

// The waits of 30 and 45 s run beside everything else.
describe("control", { concurrency: true }, () => {
  test("control ends 30 s after its viewer goes, and a wait that nobody answers gives up", async () => {
    await using agent = server.http();
    await agent.open({ headless: false });
    const operator = new Operator(server, agent.workspace);
    await operator.take();
    const renewed = Date.now();
    assert.equal((await operator.control("PUT")).status, 200);

    await using ignored = server.http();
    await ignored.open({ headless: false });
    const unanswered = ignored.call("await_control", { message: "Anyone?" });

    assert.equal((await agent.call("await_control")).handed_back, true);
    assert.ok(Date.now() - renewed >= 29_000);
    assert.equal((await operator.input({ type: "key", key: "Enter" })).status, 409);
    assert.equal((await operator.control("PUT")).status, 409);
    await agent.call("press_key", { key: "Enter" });

    assert.deepEqual(await unanswered, { handed_back: false, visited: [] });
    assert.equal((await server.row(ignored.workspace)).help, "Anyone?");
  });

  describe("one browser after another", { concurrency: false }, () => {
    for (const browser of BROWSERS) {
      describe(browser, () => {
        const agent = server.http();
        const operator = new Operator(server, agent.workspace);
        const handBack = async () => assert.ok((await operator.control("DELETE")).ok);

        test("watching shows the page as it changes, and neither touches it nor the agent's pictures", async () => {
          const page = rows(`<p id=p style="margin-top:2000px">Far down</p><script>
            for (const type of ["pointermove", "keydown", "resize", "wheel"]) addEventListener(type, () => report(type))</script>`);
          await agent.open({ browser, headless: false, width: 800, height: 600 });
          await agent.call("navigate", { url: page.url });
          await operator.watch();
          assert.deepEqual(await operator.sees("page"), { url: page.url, scale: 1 });
          const first = await operator.sees("frame");
          assert.equal(Buffer.from(first, "base64").toString("hex", 0, 3), "ffd8ff");
          await agent.script("document.documentElement.style.background = 'teal'");
          await operator.sees("frame", (frame) => frame !== first);
          assert.deepEqual(
            page.reports.filter((type) => type !== "resize"),
            [],
          );

          const pictures = new Set();
          for (let n = 0; n < 6; n++)
            pictures.add((await agent.call("screenshot", { selector: "#p", save: false })).image);
          assert.equal(pictures.size, 1);
          assert.equal((await operator.input({ type: "key", key: "a" })).status, 409);
        });

        test("control is pending until the running call ends, and then only reads work", async () => {
          const gate = Promise.withResolvers<string>();
          const slow = site.page(() => gate.promise);
          const running = agent.script(`await fetch("${slow.url}")`);
          await until("the call to start", () => slow.visits.length);
          assert.equal((await operator.control("POST")).json.control, "pending");
          assert.equal((await server.row(agent.workspace)).control, "pending");
          assert.equal((await operator.input({ type: "key", key: "a" })).status, 409);
          gate.resolve("");
          await running;
          assert.equal((await operator.control("PUT")).json.control, "held");
          assert.equal((await new Operator(server, agent.workspace).control("POST")).status, 409);

          const actions = { press_key: { key: "a" }, outline: { url: slow.url }, open_session: {}, end_browser: {} };
          for (const [tool, args] of Object.entries(actions)) {
            const { status, error } = await agent.refused(tool, args);
            assert.ok(status === 409 && error.includes("await_control"), `${tool}: ${error}`);
          }
          assert.match((await agent.call("extract")).text, /Far down/);
          assert.equal((await agent.call("tab", { action: "list" })).tabs.length, 1);
          assert.equal((await agent.refused("tab", { action: "open" })).code, "controlled");
          await handBack();
        });

        test("the mouse, wheel, keys and pasted text arrive in order", async () => {
          const page =
            rows(`<form onsubmit="report(this.q.value); return false"><input name=q style="height:90px"></form>
            <p oncontextmenu="report(event.x + ',' + event.y); return false" style="margin:0;height:3000px"></p>
            <script>addEventListener("scroll", () => report("scrolled"), {once: true})</script>`);
          await agent.call("navigate", { url: page.url });
          await operator.take();
          await operator.click(50, 50);
          await operator.send(
            { type: "text", text: "wrong" },
            { type: "key", key: "Control+a" },
            { type: "text", text: "Zoë 日本 😀!?\n" },
            { type: "key", key: "Backspace" },
            { type: "key", key: "Enter" },
          );
          const press = ["down", "up"].map((type) => ({ type, x: 50, y: 150, button: 2 }));
          await operator.send(...press, { type: "wheel", x: 50, y: 150, by_x: 0, by_y: 300 });
          assert.deepEqual(await page.reported(3), ["Zoë 日本 😀!", "50,150", "scrolled"]);
          assert.equal((await operator.input({ type: "key", key: "Nonsense" })).status, 400);
          await handBack();
        });

        test("a person answers a dialog and works in a pop-up, and the agent hears where they went", async () => {
          const popup = rows(`<button onclick="opener.report('granted'); window.close()">Allow</button>
            <script>requestAnimationFrame(() => report("shown"))</script>`);
          const page = rows(`<button onclick="report(prompt('Code?'))">Ask</button>
            <button onclick="window.open('${popup.url}')">Sign in</button>`);
          await agent.call("navigate", { url: page.url });
          await operator.take();
          await operator.click(50, 50);
          await operator.sees("dialog", ({ message }) => message === "Code?");
          {
            await using latecomer = await new Operator(server, agent.workspace).watch();
            await latecomer.sees("dialog", ({ message }) => message === "Code?");
          }
          assert.equal((await agent.call("dialog", { action: "read" })).message, "Code?");
          assert.equal((await agent.refused("dialog")).code, "controlled");
          await operator.send({ type: "dialog", accept: true, text: "42" });
          await operator.sees("dialog", ({ message }) => message === null);

          await operator.click(50, 150);
          await operator.sees("page", ({ url }) => url === popup.url);
          await popup.reported();
          await operator.click(50, 50);
          assert.deepEqual(await page.reported(2), ["42", "granted"]);
          await operator.sees("page", ({ url }) => url === page.url);
          await handBack();
          const { visited } = await agent.call("await_control");
          assert.deepEqual(
            visited.filter((url: string) => url !== "about:blank"),
            [page.url, popup.url, page.url],
          );
        });

        test("ending the browser ends its stream, its control and the agent's wait", async () => {
          await operator.take();
          const waiting = agent.refused("await_control", { message: "Still there?" });
          await until("the request for help", async () => (await asking()).includes(agent.workspace));
          await server.request("DELETE", `/admin/workspaces/${agent.workspace}/session`);
          await operator.sees("end", ({ error }) => error === "this workspace has no browser open");
          assert.equal((await waiting).code, "ended");
          assert.ok(!(await asking()).includes(agent.workspace));
          assert.equal((await operator.control("PUT")).status, 404);
          await operator.stop();
        });
      });
    }

    test("control outlives the server, and the reaper spares its browser", async () => {
      await using server = await Server.start({ grid: true });
      const [taken, idle] = [server.http(), server.http()];
      for (const agent of [taken, idle]) await agent.open({ headless: agent === idle });
      const operator = new Operator(server, taken.workspace);
      await operator.take();
      await idle.call("outline");
      await server.target.restart({ SESSION_IDLE_TIMEOUT: "1", REAPER_INTERVAL: "1" });
      await until("the browser used later to be reaped", async () => (await server.row(idle.workspace)).reaped);
      await operator.send({ type: "key", key: "Tab" });
    });

    test("a link opens one workspace's stream, to four viewers at once", async () => {
      // The binary, because the tests' functions have too few instances for five streams.
      await using server = await Server.start({ target: "grid" });
      const agent = server.http();
      await agent.open({ headless: false });
      const { url, expires } = (await server.request("GET", `/admin/workspaces/${agent.workspace}/live`)).json;
      assert.ok(expires <= Date.now() / 1000 + 60);
      const elsewhere = await server.request("GET", url.replace(agent.workspace, "other"), { token: null });
      assert.equal(elsewhere.status, 403);

      await using stack = new AsyncDisposableStack();
      const viewers = Array.from({ length: 5 }, () => stack.use(new Operator(server, agent.workspace)));
      await Promise.all(viewers.map((viewer) => viewer.watch()));
      assert.deepEqual(
        viewers.flatMap((viewer) => viewer.seen("end")).map(({ code }) => code),
        ["busy"],
      );
    });
  });
});
